"""The handles on the active shape and on the active joint's limits."""

from __future__ import annotations

from typing import Any, ClassVar

import bpy
from mathutils import Matrix, Vector

from ..addon.deferred import handles
from ..addon.properties import has_settings, is_body, is_joint, scene_settings

_AXIS_COLORS = ((1.0, 0.25, 0.3), (0.55, 0.85, 0.1), (0.2, 0.55, 1.0))
_LIMIT_PATHS = (
    *(f"{limit}.{end}" for limit in ("turn.range", "slide.range", "twist") for end in ("lower", "upper")),
    "cone.upper",
)


class _Handles(bpy.types.GizmoGroup):
    bl_space_type = "VIEW_3D"
    bl_region_type = "WINDOW"
    bl_options: ClassVar[Any] = {"3D", "PERSISTENT"}  # type: ignore[misc]
    switch: ClassVar[str]

    @staticmethod
    def suits(obj: bpy.types.Object) -> bool:
        raise NotImplementedError

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.object
        if not (obj and context.mode == "OBJECT" and cls.suits(obj) and has_settings(context.scene)):
            return False
        return obj.is_editable and obj.select_get() and getattr(scene_settings(context.scene).overlays, cls.switch)

    def add_handle(self, kind: str, color: Any, operator: str) -> tuple[Any, Any]:
        """And its operator's properties."""
        gizmo: Any = self.gizmos.new(kind)
        gizmo.color, gizmo.alpha, gizmo.color_highlight, gizmo.alpha_highlight = color, 0.9, (1, 1, 1), 1.0
        return gizmo, gizmo.target_set_operator(operator)


class DRAWBAR_GGT_shape(_Handles):
    bl_label = "Drawbar Shape"
    switch = "show_shape_gizmo"
    suits = staticmethod(is_body)

    def setup(self, context: bpy.types.Context) -> None:
        for side in range(6):
            gizmo, options = self.add_handle("GIZMO_GT_arrow_3d", _AXIS_COLORS[side // 2], "drawbar.shape_resize")
            gizmo.draw_style, gizmo.length, gizmo.scale_basis, gizmo.line_width, options.side = "BOX", 0.2, 1.6, 2, side

    def draw_prepare(self, context: bpy.types.Context) -> None:
        bounds = handles.bounds_of(context.scene, context.object)
        for gizmo in self.gizmos:
            gizmo.hide = bounds is None
        for gizmo, handle in zip(
            self.gizmos, handles.side_handles(context.object, bounds) if bounds else (), strict=False
        ):
            turn = Vector((0, 0, 1)).rotation_difference(handle.way.tolist())
            gizmo.matrix_basis = Matrix.LocRotScale(handle.origin.tolist(), turn, None)


def _pixel_at(context: bpy.types.Context, point: Any) -> float:
    """Its length there, as the overlays' shader has it."""
    view = context.region_data
    depth = abs((view.perspective_matrix @ Vector((*point, 1.0))).w)
    return 2 * context.preferences.system.ui_scale * depth / (view.window_matrix[1][1] * context.region.height)


class DRAWBAR_GGT_limits(_Handles):
    bl_label = "Drawbar Limits"
    switch = "show_limit_gizmo"
    suits = staticmethod(is_joint)

    def setup(self, context: bpy.types.Context) -> None:
        for path in _LIMIT_PATHS:
            gizmo, options = self.add_handle("GIZMO_GT_move_3d", (1.0, 0.35, 0.3), "drawbar.limit_move")
            gizmo.draw_options, gizmo.scale_basis, options.path = {"FILL", "ALIGN_VIEW"}, 0.1, path

    def draw_prepare(self, context: bpy.types.Context) -> None:
        found = handles.limit_handles(context, context.object)
        for gizmo, path in zip(self.gizmos, _LIMIT_PATHS, strict=True):
            gizmo.hide = path not in found
            if handle := found.get(path):
                gizmo.matrix_basis = Matrix.Translation(handle.place(_pixel_at(context, handle.origin)).tolist())


CLASSES = (DRAWBAR_GGT_shape, DRAWBAR_GGT_limits)
