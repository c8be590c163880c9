"""The terrain panels of the Physics tab."""

from __future__ import annotations

import bpy

from ..addon.deferred import readings, terrains
from ..addon.properties import is_terrain, soil_settings, terrain_properties, terrain_settings
from ..addon.units import format_mass
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_reading,
    draw_text,
    shown_player,
)
from .line import draw_substance
from .presets import WithPresets

_CONTACT_FIELDS = ("shown_{}_youngs_modulus", "{}_friction", "{}_rolling_resistance", "{}_restitution", "{}_cohesion")


class DRAWBAR_PT_terrain(PropertiesPanel):
    bl_label = "Terrain"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_terrain(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings, rig = self.split_layout(), terrain_settings(context.object), shown_player(context).rig
        layout.prop(settings, "source")
        if settings.source:
            draw_text(layout, context, f"To move or reshape the terrain, edit {settings.source.name}.")
        draw_fields(layout, settings, *["size"] * (not settings.source), "resolution", "max_depth")
        if terrain := rig and rig.terrains.get(context.object):
            column, (rows, columns) = layout.column(align=True), terrain.heights.shape  # type: ignore[union-attr]
            draw_reading(column, "Grid", f"{rows:,} × {columns:,} points")
            draw_reading(column, "Cells", "{:.3g} × {:.3g} m".format(*terrain._spacing()))


class DRAWBAR_PT_soil(WithPresets, PropertiesPanel):
    bl_label = "Soil"
    preset_kind = "SOIL"
    bl_parent_id = "DRAWBAR_PT_terrain"

    def draw(self, context: bpy.types.Context) -> None:
        layout, soil, preset = self.split_layout(), soil_settings(context.object), terrains.preset_of(context.object)
        row = layout.row(align=True)
        name = preset.replace("_", " ").title() if preset else "Custom"
        row.operator_menu_enum("drawbar.soil_preset_set", "preset", text=name, icon="PRESET")
        row.operator("drawbar.soil_load", text="", icon="FILE_FOLDER")
        row.operator("drawbar.soil_save", text="", icon="FILE_TICK")
        layout.prop(terrain_settings(context.object), "soil_from")
        draw_fields(layout, soil, "density", "friction_angle", "cohesion", "swell_factor")


class _SoilDetail(ClosedPanel):
    bl_parent_id = "DRAWBAR_PT_soil"


class DRAWBAR_PT_soil_cutting(_SoilDetail):
    bl_label = "Cutting"

    def draw(self, context: bpy.types.Context) -> None:
        layout, soil = self.split_layout(), soil_settings(context.object)
        draw_fields(layout, soil, "repose_offset", "dilatancy_angle", "shown_youngs_modulus", "poissons_ratio")
        draw_fields(layout, soil, "wedge_stiffness", "tool_stiffness", "loading_factor", "unloading_factor")
        layout.prop(soil, "max_contact_depth")
        draw_optional(layout, soil, "use_max_wedge_force", "max_wedge_force")


class DRAWBAR_PT_soil_compaction(_SoilDetail):
    bl_label = "Compaction"

    def draw(self, context: bpy.types.Context) -> None:
        layout, soil = self.split_layout(), soil_settings(context.object)
        draw_fields(layout, soil, "max_density", "preconsolidation_stress", "compression_index", "porosity")
        draw_fields(layout, soil, "relaxation_time", "stress_cut_off", "hardening", "hardening_exponent")
        draw_fields(layout, soil, "repose_compaction_rate", "friction_compaction_rate")


class DRAWBAR_PT_soil_particles(_SoilDetail):
    bl_label = "Particle Contacts"

    def draw(self, context: bpy.types.Context) -> None:
        layout, soil = self.split_layout(), soil_settings(context.object)
        layout.prop(soil, "adhesive_overlap")
        for heading, side in (("With Each Other", "particle"), ("With the Ground", "ground")):
            layout.label(text=heading)
            draw_fields(layout.column(), soil, *(name.format(side) for name in _CONTACT_FIELDS))


class _Detail(ClosedPanel):
    bl_parent_id = "DRAWBAR_PT_terrain"


class DRAWBAR_PT_terrain_surface(_Detail):
    bl_label = "Surface"

    def draw(self, context: bpy.types.Context) -> None:
        draw_substance(self.split_layout(), terrain_settings(context.object), has_density=False)


class DRAWBAR_PT_terrain_properties(WithPresets, _Detail):
    bl_label = "Behaviour"
    preset_kind = "TERRAIN"

    def draw(self, context: bpy.types.Context) -> None:
        layout, properties = self.split_layout(), terrain_properties(context.object)
        layout.prop(terrain_settings(context.object), "shared_from")
        draw_optional(layout, properties, "deforms", "compacts", "locks_border")
        if not properties.deforms:
            return
        draw_optional(layout, properties, "avalanches", "avalanche_share", "avalanche_threshold")
        if properties.avalanches:
            draw_optional(layout, properties, "use_max_avalanche_speed", "max_avalanche_speed")
        layout.label(text="Digging")
        draw_fields(layout, properties, "keeps_dug_soil", "feedback_time", "activation_speed")
        layout.prop(properties, "penetration_speed_factor")
        draw_optional(layout, properties, "use_max_wedge_volume", "max_wedge_volume")
        layout.label(text="Particles")
        draw_fields(layout, properties, "makes_particles", "particle_size", "growth_rate")
        draw_fields(layout, properties, "merge_speed", "merge_rate", "merge_threshold", "deletes_strays")
        draw_optional(layout, properties, "use_particle_lifetime", "particle_lifetime")


class DRAWBAR_PT_terrain_renderer(_Detail):
    bl_label = "Rendering"

    def draw(self, context: bpy.types.Context) -> None:
        renderer = terrain_settings(context.object).renderer
        draw_optional(self.split_layout(), renderer, "use_particles", "particle", "particle_scale")


class DRAWBAR_PT_terrain_readings(_Detail):
    bl_label = "Readings"

    def draw(self, context: bpy.types.Context) -> None:
        layout, player = self.layout.column(align=True), shown_player(context)
        moment = readings.cached_terrain_moment(player, context.object, player.frame)
        if moment is None:
            draw_text(layout, context, NOT_SIMULATED)
            return
        draw_reading(layout, "Particles", f"{len(moment.particles.ids):,}")
        draw_reading(layout, "Their Mass", format_mass(context.scene, moment.particle_mass))
        label = "Ground Gained" if moment.ground_mass > 0 else "Ground Lost"
        draw_reading(layout, label, format_mass(context.scene, round(abs(moment.ground_mass), 3)))
        draw_reading(layout, "Deleted", format_mass(context.scene, moment.lost_mass))


CLASSES = (
    DRAWBAR_PT_terrain,
    DRAWBAR_PT_soil,
    DRAWBAR_PT_soil_cutting,
    DRAWBAR_PT_soil_compaction,
    DRAWBAR_PT_soil_particles,
    DRAWBAR_PT_terrain_surface,
    DRAWBAR_PT_terrain_properties,
    DRAWBAR_PT_terrain_renderer,
    DRAWBAR_PT_terrain_readings,
)
