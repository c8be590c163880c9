"""The shape panels of the Physics tab."""

from __future__ import annotations

import re
from typing import Any

import bpy

from ..addon.parts import loose_parts
from ..addon.properties import body_settings, material_settings, object_settings, scene_settings
from ..addon.properties.shape import MESH_TYPES
from .common import ClosedPanel, PropertiesPanel, draw_fields, draw_optional, draw_reading, translated_body
from .presets import WithPresets

_FIT_FIELDS = {"OBJECT": ("source",), "MANUAL": ("size", "location", "rotation")}
_TYPE_FIELDS = {
    "HOLLOW_CYLINDER": ("wall",),
    "HOLLOW_CONE": ("wall",),
    "HEIGHT_FIELD": ("height_resolution",),
    "DISTANCE_FIELD": ("field_resolution",),
}


def _active_shape(context: bpy.types.Context) -> Any:
    body = body_settings(context.object)
    return body.shapes[body.active_shape_index] if body.active_shape_index < len(body.shapes) else None


class DRAWBAR_UL_shapes(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        layout.prop(item, "name", text="", emboss=False, icon_value=layout.enum_item_icon(item, "type", item.type))
        layout.prop(item, "enabled", text="")


class DRAWBAR_MT_shapes(bpy.types.Menu):
    bl_label = "Shapes"

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.operator_menu_enum("drawbar.shapes_from_visuals", "type")
        self.layout.operator("drawbar.visuals_from_shapes")
        self.layout.separator()
        self.layout.operator("drawbar.settings_copy", text="Copy Shapes to Selected").kind = "SHAPES"
        self.layout.operator("drawbar.settings_copy", text="Copy Material to Selected").kind = "MATERIAL"


class DRAWBAR_PT_shapes(PropertiesPanel):
    bl_label = "Shapes"
    bl_parent_id = "DRAWBAR_PT_body"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body, translated = self.split_layout(), body_settings(context.object), translated_body(context)
        row = layout.row()
        row.template_list("DRAWBAR_UL_shapes", "", body, "shapes", body, "active_shape_index", rows=2)
        buttons = row.column(align=True)
        buttons.operator("drawbar.shape_add", text="", icon="ADD")
        buttons.operator("drawbar.shape_remove", text="", icon="REMOVE")
        buttons.operator("drawbar.shape_add", text="", icon="RESTRICT_SELECT_OFF").from_selected = True
        buttons.menu("DRAWBAR_MT_shapes", text="", icon="DOWNARROW_HLT")
        attached = len(translated.shapes) - len(body.shapes) if translated else 0
        layout.prop(body, "attach_children", text="Attach Children" + f" ({attached})" * (attached > 0))
        shape = _active_shape(context)
        if shape is None:
            return
        layout.prop(shape, "type")
        if shape.type == "AUTO" and translated and attached >= 0:
            kind = type(translated.shapes[body.active_shape_index]).__name__
            draw_reading(layout, "Collides As", re.sub("(?<=.)(?=[A-Z])", " ", kind))
        draw_fields(layout, shape, "fit", *_FIT_FIELDS.get(shape.fit, ()), *_TYPE_FIELDS.get(shape.type, ()))
        if shape.fit == "MANUAL" and shape.type.endswith("CONE"):
            layout.prop(shape, "taper")
        layout.prop(shape, "is_sensor")
        if shape.type not in {*MESH_TYPES - {"AUTO"}, "PLANE", "HEIGHT_FIELD"}:
            layout.prop(scene_settings(context.scene).overlays, "show_shape_gizmo", text="Resize Handles")


class _ShapePanel(PropertiesPanel):
    bl_parent_id = "DRAWBAR_PT_shapes"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        shape = _active_shape(context)
        return shape is not None and cls.suits(shape)

    @staticmethod
    def suits(shape: Any) -> bool:
        return True


class DRAWBAR_PT_shape_material(WithPresets, _ShapePanel):
    bl_label = "Material"
    preset_kind = "MATERIAL"

    @staticmethod
    def suits(shape: Any) -> bool:
        return not shape.is_sensor

    def draw(self, context: bpy.types.Context) -> None:
        layout, shape = self.split_layout(), _active_shape(context)
        layout.use_property_decorate = False
        row = layout.row(align=True)
        row.prop(shape, "material", text="Shared")
        row.operator_menu_enum("drawbar.material_add", "preset", text="", icon="ADD")
        values = material_settings(shape.material) if shape.material else shape
        if shape.material:
            layout.prop(shape.material, "name")
        if body_settings(context.object).motion == "DYNAMIC":
            layout.prop(values, "density")
        layout.prop(values, "friction")
        draw_optional(layout, values, "use_static_friction", "static_friction")
        layout.prop(values, "restitution")


class DRAWBAR_PT_shape_mesh(_ShapePanel, ClosedPanel):
    bl_label = "Collision Mesh"

    @staticmethod
    def suits(shape: Any) -> bool:
        return shape.type in MESH_TYPES and shape.fit != "MANUAL"

    def draw(self, context: bpy.types.Context) -> None:
        layout, shape = self.split_layout(), _active_shape(context)
        stored = shape.generated
        draw_optional(layout, shape, "use_reduction", "reduction_ratio")
        if shape.type == "DECOMPOSITION":
            layout.prop(shape, "decomposition_resolution")
        if shape.use_reduction or shape.type == "DECOMPOSITION" or stored.mesh:
            row = layout.row(align=True)
            row.operator("drawbar.shape_generate", icon="MOD_DECIM")
            row.operator("drawbar.shape_reset", icon="X")
        if stored.mesh:
            parts = f" in {stored.part_count:,} parts" if stored.part_count else ""
            draw_reading(layout, "Triangles", f"{stored.source_triangles:,} to {len(stored.mesh.polygons):,}{parts}")


class DRAWBAR_PT_shape_conveyor(_ShapePanel, ClosedPanel):
    bl_label = "Conveyor"

    @staticmethod
    def suits(shape: Any) -> bool:
        return not shape.is_sensor

    def draw(self, context: bpy.types.Context) -> None:
        self.split_layout().prop(_active_shape(context), "surface_velocity")


def draw_part_conveyor(layout: bpy.types.UILayout, part: bpy.types.Object, body: bpy.types.Object) -> None:
    """The setting is on the body's shape that fits the part, if there is one."""
    fitted = [shape for shape in body_settings(body).shapes if shape.fit == "OBJECT" and shape.source == part]
    is_loose = object_settings(part).is_attached and loose_parts(body, [part])
    for settings in [object_settings(part).part] if is_loose else [shape for shape in fitted if not shape.is_sensor]:
        column = layout.column()
        column.use_property_split = True
        column.prop(settings, "surface_velocity")


class DRAWBAR_PT_shape_offsets(_ShapePanel, ClosedPanel):
    bl_label = "Offsets"

    def draw(self, context: bpy.types.Context) -> None:
        layout, shape = self.split_layout(), _active_shape(context)
        layout.prop(shape, "rest_offset")
        draw_optional(layout, shape, "use_contact_offset", "contact_offset")


CLASSES = (
    DRAWBAR_UL_shapes,
    DRAWBAR_MT_shapes,
    DRAWBAR_PT_shapes,
    DRAWBAR_PT_shape_material,
    DRAWBAR_PT_shape_mesh,
    DRAWBAR_PT_shape_conveyor,
    DRAWBAR_PT_shape_offsets,
)
