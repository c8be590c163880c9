"""Bake and clear."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import compiling, job, scenes, solver
from ..addon.playback.handlers import redraw_panels
from .base import DrawbarOperator


class DRAWBAR_OT_bake(DrawbarOperator):
    """Simulate the scene's frame range and store it as keyframes, which play without Drawbar"""

    bl_idname = "drawbar.bake"
    bl_label = "Bake to Keyframes"

    def run(self, context: bpy.types.Context) -> None:
        self._report_result(scenes.bake(context.scene))

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        if bpy.app.background:
            return self.execute(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self._slices = job.bake_in_slices(context.scene)
        self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        """Swallows all input, since the scene must not change under the bake."""
        if event.type == "ESC":
            self.cancel(context)
            self.report({"INFO"}, "Bake cancelled")
            return {"CANCELLED"}
        if event.type != "TIMER":
            return {"RUNNING_MODAL"}
        try:
            status = (
                f"Baking: {next(self._slices):.0%}"
                if compiling.is_ready()
                else f"Compiling the solver: {compiling.progress() or 0:.0%}"
            )
        except StopIteration as end:
            self.cancel(context)
            self._report_result(end.value)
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

    def _report_result(self, result: job.BakeResult) -> None:
        summary = f"Baked {result.body_count} bodies over frames {result.frame_start} to {result.frame_end}"
        for problem in result.problems:
            self.report({"WARNING"}, str(problem))
        if not result.problems:
            self.report({"INFO"}, summary)


class DRAWBAR_OT_bake_clear(DrawbarOperator):
    """Remove the baked keyframes and restore the scene. Your own keys stay"""

    bl_idname = "drawbar.bake_clear"
    bl_label = "Clear Bake"

    def run(self, context: bpy.types.Context) -> None:
        scenes.clear_bake(context.scene)


CLASSES = (DRAWBAR_OT_bake, DRAWBAR_OT_bake_clear)
