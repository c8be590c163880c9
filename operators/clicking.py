"""What the tools share that work by clicks in the viewport."""

from __future__ import annotations

from typing import Any, ClassVar, NamedTuple

import bpy

from ..addon.deferred import pointing, solver
from ..addon.sketching import sketches
from .base import DrawbarOperator

_SNAP_KEYS: dict[str, Any] = {"A": "AUTO", "S": "SURFACE", "E": "EDGE", "H": "ROUND"}
_SNAP_NAMES = {"AUTO": "Auto", "SURFACE": "Surface", "EDGE": "Edge", "ROUND": "Hole or Pin"}
_DIRECTION_KEYS = {"X": "X", "Y": "Y", "Z": "Z", "N": "NORMAL"}
_NAVIGATION = ("MIDDLEMOUSE", "WHEEL", "NUMPAD_", "TRACKPAD", "NDOF_", "MOUSEROTATE", "MOUSESMARTZOOM", "HOME")


class Step(NamedTuple):
    """What the next click gives: an object, or a frame. `label` names it in the viewport."""

    prompt: str
    label: str
    is_frame: bool = False
    # Whether a click on nothing counts: as the world, or as a point in the air.
    takes_nothing: bool = False


def show_keys(context: bpy.types.Context, prompt: str, keys: list[tuple[tuple[Any, ...], str]]) -> None:
    """In the status bar. Each key is its icons and what it does."""

    def draw(header: Any, _: bpy.types.Context) -> None:
        header.layout.label(text=prompt, translate=False)
        for icons, text in keys:
            row = header.layout.row(align=True)
            for icon in icons:
                row.label(icon=icon)
                if icon in {"EVENT_ESC", "EVENT_CTRL", "EVENT_BACKSPACE", "EVENT_SPACEKEY"}:  # wider than their place
                    row.separator(factor=2.0)
            row.label(text=text)

    context.workspace.status_text_set(draw)


def redraw_viewports(context: bpy.types.Context) -> None:
    for area in context.screen.areas:
        if area.type in {"VIEW_3D", "PROPERTIES"}:
            area.tag_redraw()


class ClickingOperator(DrawbarOperator):
    """Gathers clicks in `picks`, and changes nothing before the last, so that Esc leaves no trace."""

    bl_options: ClassVar[Any] = {"UNDO"}  # type: ignore[misc]
    # If it takes any number of clicks, the least with which Enter finishes.
    least_picks: ClassVar[int | None] = None
    picks: list[Any]
    _hovered: Any

    def step(self, index: int) -> Step | None:
        """None when there are enough."""
        raise NotImplementedError

    def take(self, context: bpy.types.Context) -> None:
        """Use the picks."""
        raise NotImplementedError

    def refusal(self, pick: Any) -> str:
        """Why this cannot be the next, if it cannot."""
        return ""

    def first_snap(self) -> Any:
        return "AUTO"

    def own_keys(self) -> dict[str, str]:
        """What each of the keys does that `press` takes."""
        return {}

    def press(self, key: str) -> None:
        raise NotImplementedError

    def meant_object(self, obj: bpy.types.Object | None) -> bpy.types.Object | None:
        return obj

    def meant(self, picks: list[Any]) -> list[Any]:
        """What these stand for, taken together."""
        return picks

    def run(self, context: bpy.types.Context) -> None:
        raise solver.ModelError([solver.Problem(self.bl_label, "it works by clicks. Start it in a window.")])

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        if bpy.app.background or not any(area.type == "VIEW_3D" for area in context.screen.areas):
            self.report({"ERROR"}, "This needs a 3D Viewport to click in")
            return {"CANCELLED"}
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self.picks, self._hovered, self._pointer = [], None, pointing.Pointer(context)
        self._pointer.snap = self.first_snap()
        context.window.cursor_modal_set("EYEDROPPER")
        context.window_manager.modal_handler_add(self)
        self._show(context)
        return {"RUNNING_MODAL"}

    def _hover(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        is_over, step = self._pointer.move(context, event), self.step(len(self.picks))
        if step.is_frame:
            places = [pick.frame.location for pick in self.picks if hasattr(pick, "frame")]
            depth = (places or [context.scene.cursor.location[:]])[-1] if step.takes_nothing else None
            self._hovered = self._pointer.frame(event.ctrl, depth)
        else:
            self._hovered = self.meant_object(self._pointer.object())
        return is_over

    def _show(self, context: bpy.types.Context) -> None:
        def label(index: int, pick: Any) -> str:
            obj = getattr(pick, "obj", pick)
            return f"{self.step(index).label}: {obj.name if obj else 'World'}"

        step, pointer = self.step(len(self.picks)), self._pointer
        colors = [pointing.CHOSEN] * len(self.picks) + [pointing.HOVERED]
        shown = [*self.picks, *[self._hovered] * (not (self._hovered and self.refusal(self._hovered)))]
        items = [(pick, label(index, pick), colors[index]) for index, pick in enumerate(self.meant(shown))]
        sketches[:] = [pointing.sketch(items, is_chain=True)]
        keys: list[Any] = [(("MOUSE_LMB",), "Pick"), (("EVENT_ESC",), "Cancel")]
        keys += [(("EVENT_RETURN",), "Finish")] * self._can_finish()
        keys += [(("EVENT_BACKSPACE",), "Back")] * bool(self.picks)
        keys += [((f"EVENT_{key}",), text) for key, text in self.own_keys().items()]
        if step.is_frame:
            keys += [((f"EVENT_{key}",), _SNAP_NAMES[snap]) for key, snap in _SNAP_KEYS.items() if snap != pointer.snap]
            keys += [(("EVENT_F",), "Flip"), (tuple(f"EVENT_{key}" for key in _DIRECTION_KEYS), "Axis")]
            keys += [(("EVENT_CTRL",), "Slide")]
        show_keys(context, step.prompt + f" ({_SNAP_NAMES[pointer.snap]})" * step.is_frame, keys)
        redraw_viewports(context)

    def _can_finish(self) -> bool:
        return self.least_picks is not None and len(self.picks) >= self.least_picks

    def _click(self) -> None:
        step = self.step(len(self.picks))
        if self._hovered is None and (step.is_frame or not step.takes_nothing):
            self.report({"WARNING"}, "There is nothing to pick there")
        elif refusal := self.refusal(self._hovered):
            self.report({"WARNING"}, refusal)
        else:
            self.picks.append(self._hovered)

    def _press(self, key: str) -> None:
        pointer = self._pointer
        if key in self.own_keys():
            self.press(key)
        elif key == "BACK_SPACE":
            del self.picks[-1:]
        elif key == "F":
            pointer.is_flipped = not pointer.is_flipped
        elif key in _DIRECTION_KEYS:
            pointer.direction = "" if pointer.direction == _DIRECTION_KEYS[key] else _DIRECTION_KEYS[key]
        else:
            pointer.snap = _SNAP_KEYS.get(key, pointer.snap)

    def _handle(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        key = event.type if event.value == "PRESS" else ""
        if key in {"ESC", "RIGHTMOUSE"}:
            return {"CANCELLED"}
        is_enter = key in {"RET", "NUMPAD_ENTER", "SPACE"}
        if not is_enter and (event.type.startswith((*_NAVIGATION, "TIMER")) or (key == "LEFTMOUSE" and event.alt)):
            return {"PASS_THROUGH"}
        if key == "LEFTMOUSE" and self._hover(context, event):
            self._click()
        elif key:
            self._press(key)
        if self.step(len(self.picks)) is None or (is_enter and self._can_finish()):
            self.take(context)
            return {"FINISHED"}
        if event.type != "INBETWEEN_MOUSEMOVE":
            self._hover(context, event)
            self._show(context)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        outcome = {"CANCELLED"}
        try:
            outcome = self._handle(context, event)
        except solver.DrawbarError as error:
            self.report_error(error)
        finally:
            if outcome & {"FINISHED", "CANCELLED"}:
                self.cancel(context)
        return outcome

    def cancel(self, context: bpy.types.Context) -> None:
        sketches.clear()
        if context.window:
            context.window.cursor_modal_restore()
            context.workspace.status_text_set(None)
            redraw_viewports(context)
