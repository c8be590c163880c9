"""The body and shape panels of the Physics tab."""

from __future__ import annotations

import re
from typing import Any

import bpy

from ..addon.deferred import solver
from ..addon.properties import body_settings, is_body, is_joint
from .common import PropertiesPanel, draw_object_problems, draw_optional, shown_player


def _translated_body(context: bpy.types.Context) -> solver.Body | None:
    """The active object as the solver last saw it, unless it has errors."""
    rig = shown_player(context).rig
    if rig is None or any(problem.subject == context.object.name for problem in rig.errors):
        return None
    return rig.bodies.get(context.object)


def _draw_reading(layout: bpy.types.UILayout, label: str, value: str) -> None:
    split = layout.split(factor=0.4)
    name = split.row()
    name.alignment = "RIGHT"
    name.label(text=label)
    split.label(text=value)


class DRAWBAR_PT_object(PropertiesPanel):
    bl_label = "Drawbar"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None

    def draw(self, context: bpy.types.Context) -> None:
        obj, row = context.object, self.layout.row()
        if is_body(obj):
            row.operator("drawbar.body_remove", icon="X")
        elif not is_joint(obj):
            row.operator("drawbar.body_add", icon="RIGID_BODY")
        if is_joint(obj):
            row.operator("drawbar.joint_remove", icon="X")
        else:
            row.operator_menu_enum("drawbar.joint_add", "type", icon="RIGID_BODY_CONSTRAINT")
        draw_object_problems(self.layout, context)


class DRAWBAR_PT_body(PropertiesPanel):
    bl_label = "Body"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_body(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        layout.prop(body, "motion")
        if body.motion != "DYNAMIC":
            return
        layout.prop(body, "follow_animation")
        draw_optional(layout, body, "use_mass", "shown_mass")
        if not body.use_mass and (translated := _translated_body(context)):
            mass = translated.mass_properties().mass
            _draw_reading(layout, "Mass", f"{mass:,.0f} kg" if mass >= 100 else f"{mass:.3g} kg")


class DRAWBAR_UL_shapes(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        layout.prop(item, "name", text="", emboss=False, icon_value=layout.enum_item_icon(item, "type", item.type))


class DRAWBAR_PT_shapes(PropertiesPanel):
    bl_label = "Shapes"
    bl_parent_id = "DRAWBAR_PT_body"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        row = layout.row()
        row.template_list("DRAWBAR_UL_shapes", "", body, "shapes", body, "active_shape_index", rows=3)
        buttons = row.column(align=True)
        buttons.operator("drawbar.shape_add", text="", icon="ADD")
        buttons.operator("drawbar.shape_remove", text="", icon="REMOVE")
        buttons.operator("drawbar.shape_add", text="", icon="RESTRICT_SELECT_OFF").from_selected = True
        if body.active_shape_index >= len(body.shapes):
            return
        shape, translated = body.shapes[body.active_shape_index], _translated_body(context)
        layout.prop(shape, "type")
        if shape.type == "AUTO" and translated and len(translated.shapes) == len(body.shapes):
            kind = type(translated.shapes[body.active_shape_index]).__name__
            _draw_reading(layout, "Collides As", re.sub("(?<=.)(?=[A-Z])", " ", kind))
        layout.prop(shape, "fit")
        for name in {"SELF": (), "OBJECT": ("source",), "MANUAL": ("size", "location", "rotation")}[shape.fit]:
            layout.prop(shape, name)
        layout.separator()
        if body.motion == "DYNAMIC":
            layout.prop(shape, "density")
        layout.prop(shape, "friction")
        layout.prop(shape, "restitution")


class DRAWBAR_PT_inertia(PropertiesPanel):
    bl_label = "Mass Distribution"
    bl_parent_id = "DRAWBAR_PT_body"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return body_settings(context.object).motion == "DYNAMIC"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        draw_optional(layout, body, "use_center_of_mass", "center_of_mass")
        draw_optional(layout, body, "use_inertia", "inertia", "inertia_products")


class DRAWBAR_PT_velocity(PropertiesPanel):
    bl_label = "Initial Velocity"
    bl_parent_id = "DRAWBAR_PT_body"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return body_settings(context.object).motion != "STATIC"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        layout.prop(body, "velocity")
        layout.prop(body, "angular_velocity")


CLASSES = (
    DRAWBAR_PT_object,
    DRAWBAR_PT_body,
    DRAWBAR_UL_shapes,
    DRAWBAR_PT_shapes,
    DRAWBAR_PT_inertia,
    DRAWBAR_PT_velocity,
)
