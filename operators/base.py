"""What the operators share."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any, ClassVar

import bpy

from ..addon.deferred import solver
from ..addon.playback.handlers import redraw_panels
from ..addon.slices import run_slices

_MAX_REPORTED = 8


def select_only(context: bpy.types.Context, obj: bpy.types.Object) -> None:
    for other in context.selected_objects:
        other.select_set(False)
    context.view_layer.update()
    if obj.name in context.view_layer.objects:
        obj.select_set(True)
        context.view_layer.objects.active = obj


class DrawbarOperator(bpy.types.Operator):
    """Undoable. Subclasses implement `run`, and Drawbar's errors become reports."""

    bl_options: ClassVar[Any] = {"REGISTER", "UNDO"}  # type: ignore[misc]

    def run(self, context: bpy.types.Context) -> None:
        raise NotImplementedError

    def report_error(self, error: solver.DrawbarError) -> Any:
        lines = [str(problem) for problem in error.problems[:_MAX_REPORTED]]
        if len(error.problems) > _MAX_REPORTED:
            lines.append(f"…and {len(error.problems) - _MAX_REPORTED} more.")
        self.report({"ERROR"}, "\n".join(lines))
        return {"CANCELLED"}

    def execute(self, context: bpy.types.Context) -> Any:
        try:
            self.run(context)
        except solver.DrawbarError as error:
            return self.report_error(error)
        return {"FINISHED"}


class SlicedOperator(DrawbarOperator):
    """In a window it works between redraws, shows its progress, and stops on Esc."""

    activity: ClassVar[str]

    def slices(self, context: bpy.types.Context) -> Generator[float, None, Any]:
        raise NotImplementedError

    def waiting_status(self) -> str | None:
        """Why the work cannot go on yet, if it cannot."""
        return None

    def report_result(self, result: Any) -> None:
        raise NotImplementedError

    def run(self, context: bpy.types.Context) -> None:
        self.report_result(run_slices(self.slices(context), None))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        if bpy.app.background:
            return self.execute(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._slices = self.slices(context)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        """Swallows all input, since the scene must not change under the work."""
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, f"{self.activity} was cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        try:
            status = self.waiting_status() or f"{self.activity}: {next(self._slices):.0%}"
        except StopIteration as end:
            self.cancel(context)
            self.report_result(end.value)
            return {"FINISHED"}
        except Exception as error:
            self.cancel(context)
            if isinstance(error, solver.DrawbarError):
                return self.report_error(error)
            raise
        context.workspace.status_text_set(f"{status}. Esc cancels.")
        redraw_panels()
        return {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        self._slices.close()
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)
        redraw_panels()
