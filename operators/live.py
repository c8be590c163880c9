"""Live mode, its keys and its takes."""

from __future__ import annotations

import time
from collections.abc import Sequence
from typing import Any, ClassVar

import bpy

from ..addon.deferred import live_bindings, live_runs, live_windows, settling, solver
from ..addon.playback.handlers import is_rendering, redraw_panels
from ..addon.properties import object_settings, scene_settings
from .base import DrawbarOperator
from .clicking import redraw_viewports, show_keys

_TICK_SECONDS = 1 / 120
_STATUS_SECONDS = 0.25


def _report_notes(operator: bpy.types.Operator, notes: Sequence[solver.Problem], summary: str) -> None:
    for note in notes:
        operator.report({"WARNING"}, str(note))
    if summary and not notes:
        operator.report({"INFO"}, summary)


def _stop(operator: bpy.types.Operator, run: live_runs.LiveRun) -> None:
    summary = f"Recorded frames {run.scene.frame_start} to {run.frame}" if run.is_recording else ""
    _report_notes(operator, run.stop(), summary)


def _key_hint(keys: tuple[str, ...], text: str) -> tuple[tuple[Any, ...], str]:
    """Keys that have no icon are named."""
    layout: Any = bpy.types.UILayout
    known = layout.bl_rna.functions["label"].parameters["icon"].enum_items
    icons = {key: "EVENT_SPACEKEY" if key == "SPACE" else f"EVENT_{key}" for key in keys if key != "NONE"}
    names = [key.replace("_", " ").title() for key, icon in icons.items() if icon not in known]
    return tuple(icon for icon in icons.values() if icon in known), " ".join([*names, text])


class DRAWBAR_OT_live_start(DrawbarOperator):
    """Run the simulation in real time. Drag bodies with the mouse, and work the machine with keys"""

    bl_idname = "drawbar.live_start"
    bl_label = "Play Live"
    bl_options: ClassVar[Any] = {"UNDO"}  # type: ignore[misc]

    record: bpy.props.BoolProperty(
        name="Record", description="On stopping, write the input as keys", options={"SKIP_SAVE"}
    )

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return "Play live, and on stopping write the input as keys, which replay and bake" if properties.record else ""

    def run(self, context: bpy.types.Context) -> None:
        message = "it needs a window. Scripts have start_live."
        raise solver.ModelError([solver.Problem(self.bl_label, message)])

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        if bpy.app.background:
            return self.execute(context)
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        try:
            self._live = live_windows.LiveWindow(live_runs.start_live(context.scene, record=self.record))
        except solver.DrawbarError as error:
            return self.report_error(error)
        self._next_status = 0.0
        self._timer = context.window_manager.event_timer_add(_TICK_SECONDS, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        run = self._live.run
        if not run.is_running:
            self.cancel(context)
            return {"CANCELLED", "PASS_THROUGH"}
        is_left = context.scene != run.scene or context.screen.is_animation_playing
        if is_left or (event.type == "ESC" and event.value == "PRESS"):
            _stop(self, run)
            self.cancel(context)
            return {"FINISHED"} if run.is_recording else {"CANCELLED"}
        try:
            return {"RUNNING_MODAL"} if self._takes(context, event) else {"PASS_THROUGH"}
        except solver.DrawbarError as error:
            self.report_error(error)
            self._live.let_go()
            return {"RUNNING_MODAL"}
        except BaseException:
            self.cancel(context)
            raise

    def _takes(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        live, kind, is_press = self._live, event.type, event.value == "PRESS"
        if kind == "TIMER" and not is_rendering():
            live.tick(context.screen)
            self._show_status(context)
        elif kind == "MOUSEMOVE":
            live.move(event.mouse_x, event.mouse_y)
        elif kind == "WINDOW_DEACTIVATE":
            live.release_all()
        elif kind == "LEFTMOUSE" and event.value == "RELEASE":
            return live.let_go()
        elif kind == "LEFTMOUSE" and is_press and not event.alt:
            return live.grab(context.screen, event.mouse_x, event.mouse_y)
        elif kind == "Z" and is_press and (event.ctrl or event.oskey):
            self.report({"INFO"}, "Stop live mode to undo")
            return True
        elif kind in live.bound_keys and not (is_press and (event.ctrl or event.oskey)):
            (live.run.press if is_press else live.run.release)(kind)
            return True
        return False

    def _show_status(self, context: bpy.types.Context) -> None:
        if time.monotonic() > self._next_status:
            self._next_status = time.monotonic() + _STATUS_SECONDS
            keys: list[Any] = [(("EVENT_ESC",), "Stop")]
            keys += [(("MOUSE_LMB_DRAG",), "Drag")] * scene_settings(context.scene).live.use_mouse_spring
            keys += [_key_hint(*hint) for hint in self._live.key_hints()]
            show_keys(context, self._live.status(), keys)
            redraw_panels()

    def cancel(self, context: bpy.types.Context) -> None:
        context.window_manager.event_timer_remove(self._timer)
        self._live.close(context.screen)
        self._live.run.stop()
        if context.window and context.screen:
            context.workspace.status_text_set(None)
            redraw_viewports(context)


class DRAWBAR_OT_live_stop(DrawbarOperator):
    """Leave live mode, and go back to the first frame. A recording is written as keys"""

    bl_idname = "drawbar.live_stop"
    bl_label = "Stop Live Mode"
    bl_options: ClassVar[Any] = {"UNDO"}  # type: ignore[misc]

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return live_runs.run_of(context.scene) is not None

    def run(self, context: bpy.types.Context) -> None:
        _stop(self, live_runs.run_of(context.scene))


class DRAWBAR_OT_poses_keep(DrawbarOperator):
    """Have the bodies start, at rest, where they are now. This ends live mode, and drops a recording"""

    bl_idname = "drawbar.poses_keep"
    bl_label = "Keep Poses as Start"
    bl_options: ClassVar[Any] = {"UNDO"}  # type: ignore[misc]

    def run(self, context: bpy.types.Context) -> None:
        _report_notes(self, settling.keep_poses(context.scene), "The bodies now start from these poses")


class DRAWBAR_OT_take_remove(DrawbarOperator):
    """Delete the keys that recordings have written"""

    bl_idname = "drawbar.take_remove"
    bl_label = "Remove Take"

    def run(self, context: bpy.types.Context) -> None:
        live_runs.remove_take(context.scene)


class _OnObject(DrawbarOperator):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None and context.object.is_editable


class DRAWBAR_OT_binding_add(_OnObject):
    """Have keys work this object's motor or winch, or strike it, in live mode"""

    bl_idname = "drawbar.binding_add"
    bl_label = "Bind Keys"

    def run(self, context: bpy.types.Context) -> None:
        live_bindings.add_binding(context.object)


class DRAWBAR_OT_binding_remove(_OnObject):
    """Unbind these keys"""

    bl_idname = "drawbar.binding_remove"
    bl_label = "Unbind Keys"
    bl_options: ClassVar[Any] = {"UNDO", "INTERNAL"}  # type: ignore[misc]

    index: bpy.props.IntProperty(name="Index", description="Which of the object's bindings", min=0)

    def run(self, context: bpy.types.Context) -> None:
        obj, bindings = context.object, object_settings(context.object).live.bindings
        if self.index >= len(bindings):
            raise solver.ModelError([solver.Problem(obj.name, f"it has no binding {self.index}.")])
        try:
            bindings.remove(self.index)
        except TypeError:
            message = "these keys come from its library. Switch them off instead."
            raise solver.ModelError([solver.Problem(obj.name, message)]) from None
        obj.update_tag()


CLASSES = (
    DRAWBAR_OT_live_start,
    DRAWBAR_OT_live_stop,
    DRAWBAR_OT_poses_keep,
    DRAWBAR_OT_take_remove,
    DRAWBAR_OT_binding_add,
    DRAWBAR_OT_binding_remove,
)
