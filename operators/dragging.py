"""What the gizmos' handles start: resizing a shape, and moving a joint's limit."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import bpy
from bpy.props import IntProperty, StringProperty
from bpy_extras import view3d_utils

from ..addon.deferred import handles
from ..addon.properties import joint_settings
from ..addon.sketching import sketches
from ..addon.units import format_length, metres_per_unit
from .clicking import redraw_viewports, show_keys

_ANGLE_STEP = math.radians(5)


def _length(context: bpy.types.Context, units: float) -> str:
    return format_length(context.scene, units * metres_per_unit(context.scene))


class _Dragging(bpy.types.Operator):
    bl_options: ClassVar[Any] = {"UNDO", "INTERNAL", "BLOCKING"}  # type: ignore[misc]
    modifier: ClassVar[tuple[tuple[str], str]]

    def begin(self, context: bpy.types.Context) -> handles.Handle | None:
        raise NotImplementedError

    def drag(self, context: bpy.types.Context, event: bpy.types.Event, travel: float) -> str:
        """Returns the value, for the status bar."""
        raise NotImplementedError

    def end(self, context: bpy.types.Context, is_confirmed: bool) -> None:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return bool(context.region_data and context.object and context.object.is_editable)

    def _read(self, context: bpy.types.Context, event: bpy.types.Event, last: float) -> float:
        view = context.region, context.region_data, (event.mouse_region_x, event.mouse_region_y)
        ray = view3d_utils.region_2d_to_origin_3d(*view), view3d_utils.region_2d_to_vector_3d(*view)
        return self._handle.reading(*ray, last)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        self._handle = self.begin(context)
        if self._handle is None:
            return {"CANCELLED"}
        self._first = self._last = self._read(context, event, 0.0)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> Any:
        is_released = (event.type, event.value) == ("LEFTMOUSE", "RELEASE")
        if is_released or event.type in {"ESC", "RIGHTMOUSE"}:
            is_confirmed = is_released and self._last != self._first
            self.end(context, is_confirmed)
            sketches.clear()
            context.workspace.status_text_set(None)
            redraw_viewports(context)
            return {"FINISHED" if is_confirmed else "CANCELLED"}
        if event.type == "MOUSEMOVE" or event.type.endswith(("SHIFT", "CTRL")):
            self._last = self._read(context, event, self._last)
            value = self.drag(context, event, self._last - self._first)
            show_keys(context, value, [(("EVENT_ESC",), "Cancel"), self.modifier])
            redraw_viewports(context)
        return {"RUNNING_MODAL"}


class DRAWBAR_OT_shape_resize(_Dragging):
    """Drag to move this side of the shape. Shift moves the opposite side too"""

    bl_idname = "drawbar.shape_resize"
    bl_label = "Resize Shape"
    modifier = (("EVENT_SHIFT",), "Symmetric")

    side: IntProperty(name="Side", description="Counted −X, +X, −Y, +Y, −Z, +Z", min=0, max=5)

    def begin(self, context: bpy.types.Context) -> handles.Handle | None:
        self._bounds = self._resized = handles.bounds_of(context.scene, context.object)
        return self._bounds and handles.side_handles(context.object, self._bounds)[self.side]

    def drag(self, context: bpy.types.Context, event: bpy.types.Event, travel: float) -> str:
        self._resized = handles.resized(self._bounds, self.side, travel, event.shift)
        sketches[:] = [handles.bounds_sketch(context.object.matrix_world, self._resized)]
        return " × ".join(_length(context, side) for side in self._resized.size)

    def end(self, context: bpy.types.Context, is_confirmed: bool) -> None:
        if is_confirmed:
            handles.set_bounds(context.object, self._resized)


class DRAWBAR_OT_limit_move(_Dragging):
    """Drag to move this limit of the joint. Ctrl moves it in steps"""

    bl_idname = "drawbar.limit_move"
    bl_label = "Move Limit"
    modifier = (("EVENT_CTRL",), "Steps")

    path: StringProperty(name="Path", description="Of the limit in the joint's settings, such as turn.range.upper")

    def begin(self, context: bpy.types.Context) -> handles.Handle | None:
        handle = handles.limit_handles(context, context.object).get(self.path)
        self._before: Any = handle and joint_settings(context.object).path_resolve(self.path)
        return handle

    def drag(self, context: bpy.types.Context, event: bpy.types.Event, travel: float) -> str:
        is_angle, value = self._handle.spoke is not None, self._before + travel
        step = _ANGLE_STEP if is_angle else 10 ** math.floor(math.log10(context.region_data.view_distance / 20))
        value = handles.set_limit(context.object, self.path, step * round(value / step) if event.ctrl else value)
        return f"{math.degrees(value):z.1f}°" if is_angle else _length(context, value)

    def end(self, context: bpy.types.Context, is_confirmed: bool) -> None:
        way, _, name = self.path.rpartition(".")
        if not is_confirmed:
            setattr(joint_settings(context.object).path_resolve(way), name, self._before)
            context.object.update_tag()


CLASSES = (DRAWBAR_OT_shape_resize, DRAWBAR_OT_limit_move)
