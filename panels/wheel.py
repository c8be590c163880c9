"""The wheel joint and tyre panels of the Physics tab."""

from __future__ import annotations

import math

import bpy

from ..addon.deferred import readings
from ..addon.properties import is_tire, is_vehicle, is_wheel, object_settings
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_pickable,
    draw_reading,
    draw_text,
    format_vector,
    shown_player,
)
from .presets import WithPresets

_MODES = ("radial", "lateral", "bending", "torsional")


def draw_circle(layout: bpy.types.UILayout, obj: bpy.types.Object) -> None:
    circle = object_settings(obj).circle
    draw_pickable(layout, circle, "axle", "frame", "WHEEL")
    draw_fields(layout, circle, *["direction"] * (circle.axle == "CUSTOM"))
    draw_optional(layout, circle, "use_radius", "radius")
    draw_optional(layout, circle, "use_center", "center")


class DRAWBAR_PT_wheel(PropertiesPanel):
    bl_label = "Wheel Joint"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_wheel(context.object)

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.operator("drawbar.wheel_remove", text="", icon="X", emboss=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout, wheel = self.split_layout(), object_settings(context.object).wheel
        draw_pickable(layout, wheel, "chassis", "object", "CHASSIS")
        layout.row().prop(wheel, "contact", expand=True)
        draw_circle(layout, context.object)
        draw_optional(layout, wheel, "use_up", "up")
        if wheel.chassis and is_vehicle(wheel.chassis):
            draw_text(layout, context, f"{wheel.chassis.name} drives, brakes and steers it.")
        else:
            draw_fields(layout, wheel, "steering_angle", "speed", "max_torque", "brake_torque")
        if not is_tire(context.object):
            layout.operator("drawbar.tire_add", icon="MESH_TORUS")


class DRAWBAR_PT_suspension(WithPresets, PropertiesPanel):
    bl_label = "Suspension"
    preset_kind = "SUSPENSION"
    bl_parent_id = "DRAWBAR_PT_wheel"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(object_settings(context.object).wheel.suspension, "enabled", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, suspension = self.split_layout(), object_settings(context.object).wheel.suspension
        layout.active = suspension.enabled
        for name in ("stiffness", "damping", "preload"):
            draw_optional(layout, suspension, f"use_{name}", name)
        draw_optional(layout, suspension, "use_travel", "compression", "extension")


class DRAWBAR_PT_wheel_readings(ClosedPanel):
    bl_label = "Readings"
    bl_parent_id = "DRAWBAR_PT_wheel"

    def draw(self, context: bpy.types.Context) -> None:
        layout, player = self.layout.column(align=True), shown_player(context)
        reading = readings.cached_reading("wheels", player, context.object, player.frame)
        if not reading:
            draw_text(layout, context, NOT_SIMULATED)
            return
        draw_reading(layout, "Load", format_vector([reading.load], "N"))
        draw_reading(layout, "Travel", f"{1000 * reading.travel:z,.1f} mm")
        draw_reading(layout, "Speed", f"{reading.speed * 60 / math.tau:z,.1f} rpm")
        draw_reading(layout, "Torque", format_vector([reading.torque], "N·m"))
        draw_reading(layout, "Steering", f"{math.degrees(reading.steering_angle):z.1f}°")
        if reading.suspension:
            draw_reading(layout, "Stiffness", format_vector([reading.suspension.stiffness], "N/m"))
            draw_reading(layout, "Damping", format_vector([reading.suspension.damping], "N·s/m"))


class DRAWBAR_PT_tire(WithPresets, PropertiesPanel):
    bl_label = "Tire"
    preset_kind = "TIRE"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_tire(context.object)

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        WithPresets.draw_header_preset(self, context)
        self.layout.operator("drawbar.tire_remove", text="", icon="X", emboss=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout, tire = self.split_layout(), object_settings(context.object).tire
        layout.row().prop(tire, "model", expand=True)
        draw_fields(layout, tire, "forward_grip", "sideways_grip")
        if not is_wheel(context.object):
            draw_circle(layout, context.object)
        if tire.model == "TWO_BODY":
            layout.prop(tire, "rim")
            for kind in ("stiffness", "damping"):
                layout.label(text=kind.title())
                draw_fields(layout.column(align=True), tire, *(f"{mode}_{kind}" for mode in _MODES))


CLASSES = (DRAWBAR_PT_wheel, DRAWBAR_PT_suspension, DRAWBAR_PT_wheel_readings, DRAWBAR_PT_tire)
