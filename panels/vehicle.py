"""The vehicle panels of the Physics tab."""

from __future__ import annotations

import math

import bpy

from ..addon.deferred import readings
from ..addon.properties import is_vehicle, object_settings
from .common import ClosedPanel, PropertiesPanel, draw_fields, draw_optional, draw_reading, shown_player


class DRAWBAR_PT_vehicle(PropertiesPanel):
    bl_label = "Vehicle"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_vehicle(context.object)

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.operator("drawbar.vehicle_remove", text="", icon="X", emboss=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout, vehicle, player = self.split_layout(), object_settings(context.object).vehicle, shown_player(context)
        for name in ("throttle", "steering", "brake"):
            row = layout.row()
            row.active = name == "brake" or not vehicle.driver.enabled
            row.prop(vehicle, name)
        if reading := readings.cached_reading("vehicles", player, context.object, player.frame):
            column = layout.column(align=True)
            draw_reading(column, "Speed", f"{reading.speed:z,.2f} m/s, {3.6 * reading.speed:z,.1f} km/h")
            draw_reading(column, "Turning", f"{math.degrees(reading.turn_rate):z,.1f}°/s")


class DRAWBAR_PT_driver(PropertiesPanel):
    bl_label = "Driver"
    bl_parent_id = "DRAWBAR_PT_vehicle"

    def draw(self, context: bpy.types.Context) -> None:
        layout, driver = self.split_layout(), object_settings(context.object).vehicle.driver
        layout.prop(driver, "enabled", text="Follow a Curve")
        column = layout.column()
        column.active = driver.enabled
        draw_fields(column, driver, "path", "speed", "look_ahead")


class DRAWBAR_PT_drive(ClosedPanel):
    bl_label = "Drive and Steering"
    bl_parent_id = "DRAWBAR_PT_vehicle"

    def draw(self, context: bpy.types.Context) -> None:
        layout, vehicle = self.split_layout(), object_settings(context.object).vehicle
        draw_fields(layout, vehicle, "throttle_mode", "top_speed")
        if vehicle.throttle_mode == "SPEED" or vehicle.driver.path or vehicle.steering_type == "SKID":
            layout.prop(vehicle, "acceleration")
        layout.row().prop(vehicle, "driven_axles", expand=True)
        draw_optional(layout, vehicle, "use_drive_force", "drive_force")
        draw_optional(layout, vehicle, "use_brake_force", "brake_force")
        layout.separator()
        layout.row().prop(vehicle, "steering_type", expand=True)
        if vehicle.steering_type == "SKID":
            layout.prop(vehicle, "max_turn_rate")
        else:
            layout.row().prop(vehicle, "steered_axles", expand=True)
            layout.prop(vehicle, "max_steering_angle")
        layout.separator()
        draw_fields(layout, vehicle, "forward", "up")


CLASSES = (DRAWBAR_PT_vehicle, DRAWBAR_PT_driver, DRAWBAR_PT_drive)
