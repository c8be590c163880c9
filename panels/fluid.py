"""The panels of water and air, and of how objects meet them."""

from __future__ import annotations

import math
from typing import Any, ClassVar

import bpy

from ..addon.deferred import floating, readings
from ..addon.fluid_parameters import parameters_of
from ..addon.parts import owner_of
from ..addon.properties import (
    body_settings,
    has_own_parameters,
    is_body,
    is_line,
    is_water,
    object_settings,
    scene_settings,
    water_settings,
)
from ..addon.units import format_length, format_mass, format_volume, metres_per_unit
from .common import (
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_reading,
    draw_text,
    format_vector,
    shown_player,
    translated_body,
)
from .presets import WithPresets

_COEFFICIENTS = ("pressure_drag", "viscous_drag", "lift")


class DRAWBAR_PT_water(PropertiesPanel):
    bl_label = "Water"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_water(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, water = self.split_layout(), water_settings(context.object)
        draw_fields(layout, water, "type", "density", "current")
        if water.type == "SURFACE":
            draw_fields(layout, water, "use_level_beside", "sample_rate")


class DRAWBAR_UL_waves(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active_property: str
    ) -> None:
        metres = metres_per_unit(context.scene)
        height, length = (format_length(context.scene, each * metres) for each in (item.height, item.length))
        text = f"{height} high, {length} long, to {math.degrees(item.direction):z.0f}°"
        layout.label(text=text, icon="MOD_WAVE", translate=False)


class DRAWBAR_PT_waves(PropertiesPanel):
    bl_label = "Waves"
    bl_parent_id = "DRAWBAR_PT_water"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return water_settings(context.object).type == "LEVEL"

    def draw(self, context: bpy.types.Context) -> None:
        layout, water = self.split_layout(), water_settings(context.object)
        row = layout.row()
        row.template_list("DRAWBAR_UL_waves", "", water, "waves", water, "active_wave_index", rows=3)
        buttons = row.column(align=True)
        buttons.operator("drawbar.wave_add", text="", icon="ADD")
        buttons.operator("drawbar.wave_remove", text="", icon="REMOVE")
        if water.active_wave_index < len(water.waves):
            draw_fields(layout.column(), water.waves[water.active_wave_index], "height", "length", "direction", "phase")
            layout.separator()
            layout.prop(water, "wave_scale")
        if context.object.type == "MESH":
            draw_fields(layout, water.renderer, *["detail"] * bool(water.waves), "horizon")


class DRAWBAR_PT_floating(PropertiesPanel):
    bl_label = "Floating"
    bl_parent_id = "DRAWBAR_PT_body"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        rig = shown_player(context).rig
        is_afloat = rig and rig.model.waters and context.object in rig.bodies  # which a template is not
        return bool(is_afloat and body_settings(context.object).motion == "DYNAMIC")

    def draw(self, context: bpy.types.Context) -> None:
        layout, scene, rig, body = self.layout, context.scene, shown_player(context).rig, translated_body(context)
        if body is None or floating.errors_in_floating(rig, context.object):
            draw_text(layout, context, "This shows once the body and the water have no errors.")
            return
        lie = floating.cached_hydrostatics(rig.model, body)
        if lie.water is None:
            draw_text(layout, context, "No water can wet it.")
            return
        column, mass = layout.column(align=True), body.mass_properties().mass
        draw_reading(column, "It Will", f"Float, {mass / lie.max_mass:.0%} under water" if lie.floats else "Sink")
        draw_reading(column, "Sinks Above", format_mass(scene, lie.max_mass))
        draw_reading(column, "Volume", format_volume(scene, lie.volume))
        draw_reading(column, "Start Draught", format_length(scene, lie.draught))
        displaced = f"{format_volume(scene, lie.displaced_volume)}, {format_mass(scene, lie.displaced_mass)}"
        draw_reading(column, "Displacing", displaced)
        layout.operator("drawbar.mass_from_draught", icon="MOD_OCEAN")
        if floating.has_open_hull(context.object, body):
            layout.operator("drawbar.hull_seal", icon="MESH_ICOSPHERE")


def draw_immersion(layout: bpy.types.UILayout, context: bpy.types.Context) -> None:
    player = shown_player(context)
    if immersion := readings.cached_immersion(player, context.object, player.frame):
        draw_reading(layout, "Displaced", format_volume(context.scene, immersion.displaced_volume))
        draw_reading(layout, "Fluid Force", format_vector(immersion.force[:], "N"))
        draw_reading(layout, "Fluid Torque", format_vector(immersion.torque[:], "N·m"))


def _meets_fluids(obj: bpy.types.Object) -> bool:
    return is_line(obj) or (is_body(obj) and body_settings(obj).motion != "STATIC")


class _ParameterPanel(ClosedPanel):
    bl_parent_id = "DRAWBAR_PT_object"
    kind: ClassVar[str]
    without_values: ClassVar[str]
    body_fields: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        obj = context.object
        return (
            has_own_parameters(obj, cls.kind)
            or _meets_fluids(owner_of(obj) or obj)
            or any(map(_meets_fluids, obj.children_recursive))
        )

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(getattr(object_settings(context.object), self.kind), "enabled", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj, owner = self.split_layout(), context.object, owner_of(context.object)
        layout.use_property_decorate = False
        settings = parameters_of(obj, self.kind, below=owner) or (owner and parameters_of(owner, self.kind))
        if not settings or settings.id_data != obj:
            draw_text(
                layout, context, f"It has the values of {settings.id_data.name}." if settings else self.without_values
            )
            return
        draw_fields(layout, settings, "propagate", *_COEFFICIENTS, *["tessellation"] * (not is_line(obj)))
        if owner:
            draw_text(layout, context, f"The other values are those of {owner.name}.")
            return
        draw_fields(layout, settings, "added_mass", *() if is_line(obj) else (*self.body_fields, "is_sealed"))
        draw_optional(layout, settings, "use_max_force", "max_force")
        if not is_line(obj):
            draw_optional(layout, settings, "use_max_torque", "max_torque")


class DRAWBAR_PT_hydrodynamics(WithPresets, _ParameterPanel):
    bl_label = "Hydrodynamics"
    preset_kind = "HYDRODYNAMICS"
    kind, body_fields = "hydrodynamics", ("wave_damping",)
    without_values = "Water acts on it with the default values."


class DRAWBAR_PT_aerodynamics(WithPresets, _ParameterPanel):
    bl_label = "Aerodynamics"
    preset_kind = "AERODYNAMICS"
    kind = "aerodynamics"
    without_values = "Air does not act on it. The wind is set in the Scene tab."


class DRAWBAR_PT_air(ClosedPanel):
    bl_label = "Air"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw(self, context: bpy.types.Context) -> None:
        layout, rig = self.split_layout(), shown_player(context).rig
        if not (rig and rig.model.aerodynamics):
            draw_text(layout, context, "Air acts only on what has Aerodynamics ticked in the Physics tab.")
        draw_fields(layout, scene_settings(context.scene).air, "density", "wind", "gustiness", "gust_time", "seed")


WATER_CLASSES = (DRAWBAR_PT_water, DRAWBAR_UL_waves, DRAWBAR_PT_waves)
BODY_CLASSES = (DRAWBAR_PT_floating,)
CLASSES = (DRAWBAR_PT_hydrodynamics, DRAWBAR_PT_aerodynamics, DRAWBAR_PT_air)
