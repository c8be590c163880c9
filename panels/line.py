"""The wire and cable panels of the Physics tab."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import readings
from ..addon.properties import is_cable, is_line, is_wire, line_settings, material_settings
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_reading,
    draw_text,
    format_vector,
    shown_player,
)
from .presets import WithPresets


def draw_substance(layout: bpy.types.UILayout, line: Any, *, has_density: bool = True) -> None:
    layout.prop(line, "material", text="Shared")
    values = material_settings(line.material) if line.material else line
    draw_fields(layout, values, *["density"] * has_density, "friction")
    draw_optional(layout, values, "use_static_friction", "static_friction")


class DRAWBAR_PT_wire(WithPresets, PropertiesPanel):
    bl_label = "Wire"
    preset_kind = "WIRE"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_wire(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, wire = self.split_layout(), line_settings(context.object)
        draw_fields(layout, wire, "diameter", "length")
        draw_optional(layout, wire, "use_break", "break_tension")
        draw_fields(layout, wire, "use_cut", "cut_position")


class DRAWBAR_PT_wire_material(ClosedPanel):
    bl_label = "Material"
    bl_parent_id = "DRAWBAR_PT_wire"

    def draw(self, context: bpy.types.Context) -> None:
        layout, wire = self.split_layout(), line_settings(context.object)
        layout.operator_menu_enum("drawbar.wire_preset_set", "preset", icon="PRESET")
        draw_substance(layout, wire)
        draw_fields(layout, wire, "shown_stretch_modulus", "shown_bend_modulus")
        draw_fields(layout, wire, "stretch_damping_time", "bend_damping_time", "linear_damping")


class DRAWBAR_PT_wire_resolution(ClosedPanel):
    bl_label = "Resolution"
    bl_parent_id = "DRAWBAR_PT_wire"

    def draw(self, context: bpy.types.Context) -> None:
        draw_fields(self.split_layout(), line_settings(context.object), "resolution", "max_masses", "scale_constant")


class DRAWBAR_PT_cable(WithPresets, PropertiesPanel):
    bl_label = "Cable"
    preset_kind = "CABLE"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_cable(context.object) and not is_wire(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        names = ("diameter", "resolution", "rest_shape", "is_closed", "initial_twist")
        draw_fields(self.split_layout(), line_settings(context.object), *names)


class DRAWBAR_PT_cable_material(ClosedPanel):
    bl_label = "Material"
    bl_parent_id = "DRAWBAR_PT_cable"

    def draw(self, context: bpy.types.Context) -> None:
        layout, cable = self.split_layout(), line_settings(context.object)
        draw_substance(layout, cable)
        draw_fields(layout, cable, "linear_damping", "angular_damping")
        for name in ("stretch", "bend", "twist"):
            layout.label(text=name.title())
            column = layout.column()
            draw_fields(column, getattr(cable, name), "shown_youngs_modulus", "damping_time")
            draw_optional(column, getattr(cable, name), "use_yield", "shown_yield_stress")
        layout.prop(cable, "poissons_ratio")


class _LinePanel(PropertiesPanel):
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_line(context.object)


class DRAWBAR_PT_line_renderer(_LinePanel):
    bl_label = "Rendering"

    def draw(self, context: bpy.types.Context) -> None:
        layout, renderer = self.split_layout(), line_settings(context.object).renderer
        layout.row().prop(renderer, "style", expand=True)
        draw_fields(
            layout, renderer, *(("sides",) if renderer.style == "TUBE" else ("link", "link_pitch", "link_twist"))
        )


class DRAWBAR_PT_line_readings(_LinePanel):
    bl_label = "Readings"

    def draw(self, context: bpy.types.Context) -> None:
        layout, player = self.layout.column(align=True), shown_player(context)
        reading = readings.cached_reading("lines", player, context.object, player.frame)
        if not reading:
            draw_text(layout, context, NOT_SIMULATED)
            return
        draw_reading(layout, "Length", f"{reading.length:,.3f} m, {reading.rest_length:,.3f} at rest")
        draw_reading(layout, "Tension at Ends", format_vector(reading.tensions[[0, -1]], "N"))
        draw_reading(layout, "Highest Tension", format_vector([reading.tensions.max()], "N"))
        if not is_wire(context.object):
            draw_reading(layout, "Highest Bending", format_vector([reading.bending_moments.max()], "N·m"))
            draw_reading(layout, "Highest Twisting", format_vector([abs(reading.twisting_moments).max()], "N·m"))
            return
        for index, winch in reading.winches.items():
            draw_reading(layout, f"Winch {index + 1}", f"{winch.stored_length:,.3f} m stored, {winch.speed:z,.3f} m/s")
            draw_reading(layout, "Motor, Brake", format_vector([winch.motor_force, winch.brake_force], "N"))
        if reading.cuts:
            layout.label(text="The wire has broken" if reading.is_broken else "The wire is cut", icon="UNLINKED")


CLASSES = (
    DRAWBAR_PT_wire,
    DRAWBAR_PT_wire_material,
    DRAWBAR_PT_wire_resolution,
    DRAWBAR_PT_cable,
    DRAWBAR_PT_cable_material,
)
DETAIL_CLASSES = (DRAWBAR_PT_line_renderer, DRAWBAR_PT_line_readings)
