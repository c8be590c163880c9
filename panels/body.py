"""The body panels of the Physics tab."""

from __future__ import annotations

import bpy

from ..addon.deferred import readings
from ..addon.parts import holder_of
from ..addon.properties import (
    body_settings,
    is_body,
    is_instances,
    is_joint,
    is_line,
    is_terrain,
    is_track,
    is_water,
    is_wire,
    object_settings,
)
from ..addon.templates import is_template
from ..addon.units import format_mass
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_object_problems,
    draw_optional,
    draw_pickable,
    draw_reading,
    draw_text,
    format_vector,
    shown_player,
    translated_body,
)
from .emitter import draw_instances
from .fluid import draw_immersion
from .shape import draw_part_conveyor

_LISTED_OVERLAPS = 8


def _draw_roles(layout: bpy.types.UILayout, obj: bpy.types.Object) -> None:
    """What a plain object can become. A body has the same in the panel's menu."""
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True)
    grid.operator_menu_enum("drawbar.vehicle_add", "type", icon="AUTO")
    grid.operator("drawbar.track_add", icon="MOD_THICKNESS")
    grid.operator("drawbar.shovel_add", icon="SCULPTMODE_HLT")
    grid.operator("drawbar.terrain_add", text="Make Terrain", icon="RNDCURVE").use_active = True
    grid.operator("drawbar.emitter_add", icon="PARTICLES")
    grid.operator("drawbar.sink_add", icon="IMPORT")
    grid.operator("drawbar.water_add", icon="MOD_FLUIDSIM")
    if obj.type == "EMPTY":
        grid.operator("drawbar.actuator_add", text="Add Actuator", icon="DRIVER_DISTANCE")


def _draw_clicking_tools(layout: bpy.types.UILayout) -> None:
    row = layout.row(align=True)
    row.operator("drawbar.joint_click", text="Joint", icon="EYEDROPPER")
    for kind in ("WINCH", "WIRE", "CABLE"):
        row.operator("drawbar.route_click", text=kind.title(), icon="EYEDROPPER").kind = kind


class DRAWBAR_PT_object(PropertiesPanel):
    bl_label = "Drawbar"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.object is not None

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.menu("DRAWBAR_MT_object", text="", icon="COLLAPSEMENU")

    def draw(self, context: bpy.types.Context) -> None:
        _draw_clicking_tools(self.layout)
        if is_line(context.object):
            kind = "Wire" if is_wire(context.object) else "Cable"
            self.layout.operator("drawbar.line_remove", text=f"Remove {kind}", icon="X")
        elif is_track(context.object):
            self.layout.operator("drawbar.track_remove", icon="X")
        elif is_terrain(context.object):
            self.layout.operator("drawbar.terrain_remove", icon="X")
        elif is_instances(context.object):
            draw_instances(self.layout, context)
        else:
            if is_template(context.scene, context.object):
                draw_text(self.layout, context, "An emitter makes copies of this, and it is not simulated itself.")
            if is_water(context.object):
                self.layout.operator("drawbar.water_remove", icon="X")
            if is_body(context.object) or not is_water(context.object):
                self._draw_rigging(context.object)
        draw_object_problems(self.layout, context)

    def _draw_rigging(self, obj: bpy.types.Object) -> None:
        row = self.layout.row()
        if is_body(obj):
            row.operator("drawbar.body_remove", icon="X")
        elif not is_joint(obj):
            row.operator("drawbar.body_add", icon="RIGID_BODY")
        if is_joint(obj):
            row.operator("drawbar.joint_remove", icon="X")
        else:
            row.operator_menu_enum("drawbar.joint_add", "type", icon="RIGID_BODY_CONSTRAINT")
        if not (is_joint(obj) or is_body(obj)):
            _draw_roles(self.layout, obj)
        if holder := holder_of(obj):
            text = f"{'Collides' if is_body(holder) else 'Holds water'} as a part of {holder.name}"
            self.layout.prop(object_settings(obj), "is_attached", text=text, translate=False)
            if is_body(holder):
                draw_part_conveyor(self.layout, obj, holder)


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
        if not body.use_mass and (translated := translated_body(context)):
            draw_reading(layout, "Mass", format_mass(context.scene, translated.mass_properties().mass))


class _DynamicPanel(ClosedPanel):
    bl_parent_id = "DRAWBAR_PT_body"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return body_settings(context.object).motion == "DYNAMIC"


class DRAWBAR_PT_inertia(_DynamicPanel):
    bl_label = "Mass Distribution"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        draw_pickable(layout, body, "use_center_of_mass", "frame", "CENTER_OF_MASS")
        draw_fields(layout, body, *["center_of_mass"] * body.use_center_of_mass)
        draw_optional(layout, body, "use_inertia", "inertia", "inertia_products")


class DRAWBAR_PT_velocity(ClosedPanel):
    bl_label = "Initial Velocity"
    bl_parent_id = "DRAWBAR_PT_body"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return body_settings(context.object).motion != "STATIC"

    def draw(self, context: bpy.types.Context) -> None:
        draw_fields(self.split_layout(), body_settings(context.object), "velocity", "angular_velocity")


class DRAWBAR_PT_locks(_DynamicPanel):
    bl_label = "Locks and Damping"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        layout.prop(body, "is_particle")
        for name in ("lock_translation", "lock_rotation")[: 1 if body.is_particle else 2]:
            row = layout.row(heading=body.bl_rna.properties[name].name, align=True)
            row.use_property_decorate = False
            for index, axis in enumerate("XYZ"):
                row.prop(body, name, index=index, text=axis, toggle=True)
        draw_fields(layout, body, *("linear_damping", "angular_damping")[: 1 if body.is_particle else 2])


class DRAWBAR_PT_loads(_DynamicPanel):
    bl_label = "Forces"

    def draw(self, context: bpy.types.Context) -> None:
        layout, body = self.split_layout(), body_settings(context.object)
        draw_fields(
            layout, body, "field_weight", "local_loads", "force", "torque", "use_impulse", "impulse", "angular_impulse"
        )


class DRAWBAR_PT_body_readings(ClosedPanel):
    bl_label = "Readings"
    bl_parent_id = "DRAWBAR_PT_body"

    def draw(self, context: bpy.types.Context) -> None:
        obj, player = context.object, shown_player(context)
        force = readings.cached_contact_force(player, obj, player.frame)
        if force is None:
            draw_text(self.layout, context, NOT_SIMULATED)
            return
        draw_reading(self.layout, "Contact Force", format_vector(force[:], "N"))
        draw_immersion(self.layout, context)
        if any(shape.is_sensor for shape in body_settings(obj).shapes):
            names = [other.name for other in readings.cached_overlaps(player, obj, player.frame)]
            draw_reading(self.layout, f"Overlaps {len(names)}", ", ".join(names[:_LISTED_OVERLAPS]))


MAIN_CLASSES = (DRAWBAR_PT_object,)
CLASSES = (DRAWBAR_PT_body,)
DETAIL_CLASSES = (DRAWBAR_PT_inertia, DRAWBAR_PT_velocity, DRAWBAR_PT_locks, DRAWBAR_PT_loads, DRAWBAR_PT_body_readings)
