"""The shovel panels of the Physics tab. They also show for a part of a shovel, whose edges may be picked there."""

from __future__ import annotations

import bpy

from ..addon.deferred import readings, shovels
from ..addon.parts import shovel_of
from ..addon.properties import object_settings, shovel_settings
from ..addon.properties.shovel import FACES
from ..addon.units import format_mass
from .common import (
    NOT_SIMULATED,
    ClosedPanel,
    PropertiesPanel,
    draw_fields,
    draw_optional,
    draw_problems,
    draw_reading,
    draw_text,
    format_vector,
    shown_player,
)
from .presets import WithPresets


class DRAWBAR_PT_shovel(PropertiesPanel):
    bl_label = "Shovel"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return shovel_of(context.object) is not None

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.operator("drawbar.shovel_remove", text="", icon="X", emboss=False)

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj, player = self.layout, shovel_of(context.object), shown_player(context)
        errors = [problem for problem in player.problems if problem.subject == obj.name and problem.is_error]
        if obj != context.object:
            draw_problems(layout, context, errors, named=True)
        if errors and obj in player.rig.shovels and shovels.mistakes_of(player.rig.shovels[obj]):
            layout.operator("drawbar.shovel_fix", icon="ARROW_LEFTRIGHT")
        row = layout.row(align=True)
        for name in ("guess", "swap", "turn_round"):
            row.operator(f"drawbar.shovel_{name}")
        if context.mode == "EDIT_MESH":
            layout.label(text="Use the selected edges as")
            layout.row(align=True).operator_enum("drawbar.shovel_edge_set", "edge")
        else:
            row = layout.row(align=True)
            for target, text in (("CUTTING", "Cutting Edge"), ("TOP", "Top Edge"), ("DIRECTION", "Direction")):
                row.operator("drawbar.frame_pick", text=text, icon="SNAP_ON").target = target


class _Detail(ClosedPanel):
    bl_parent_id = "DRAWBAR_PT_shovel"


class DRAWBAR_PT_shovel_edges(_Detail):
    bl_label = "Edges"

    def draw(self, context: bpy.types.Context) -> None:
        layout, shovel = self.split_layout(), object_settings(shovel_of(context.object)).shovel
        for title, edge in (("Cutting", shovel.cutting_edge), ("Top", shovel.top_edge)):
            for end in ("left", "right"):
                layout.prop(edge, end, text=f"{title} {end.title()}")
        layout.prop(shovel, "cutting_direction", text="Direction")


class DRAWBAR_PT_shovel_settings(WithPresets, _Detail):
    bl_label = "Teeth and Digging"
    preset_kind = "SHOVEL"

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj = self.split_layout(), shovel_of(context.object)
        settings = shovel_settings(obj)
        layout.prop(object_settings(obj).shovel, "shared_from")
        draw_fields(layout, settings, "tooth_count", "tooth_length", "tooth_tip_radius", "tooth_base_radius")
        draw_fields(layout, settings, "digs_from_tips", "penetration_depth", "penetration_scale")
        draw_optional(layout, settings, "use_max_penetration_force", "max_penetration_force")
        layout.separator()
        draw_fields(layout, settings, "no_merge_distance", "merge_clearance", "min_submerged_share", "deadload_limit")
        draw_fields(layout, settings, "bears_on_ground", "outside_makes_particles")
        for face in FACES:
            row = layout.row(heading=face.title(), align=True)
            for name in ("enabled", "keeps_soil", "feels_force"):
                row.prop(getattr(settings, face), name, toggle=True)


class DRAWBAR_PT_shovel_readings(_Detail):
    bl_label = "Readings"

    def draw(self, context: bpy.types.Context) -> None:
        layout, player = self.layout.column(align=True), shown_player(context)
        reading = readings.cached_reading("shovels", player, shovel_of(context.object), player.frame)
        if not reading:
            draw_text(layout, context, NOT_SIMULATED)
            return
        draw_reading(layout, "Soil Force", format_vector(reading.force, "N"))
        draw_reading(layout, "On the Teeth", format_vector(reading.penetration_force, "N"))
        draw_reading(layout, "Cutting", format_vector(reading.separation_force, "N"))
        draw_reading(layout, "Load", format_mass(context.scene, reading.load))
        draw_reading(layout, "Depth", format_vector([reading.depth], "m"))


CLASSES = (DRAWBAR_PT_shovel, DRAWBAR_PT_shovel_edges, DRAWBAR_PT_shovel_settings, DRAWBAR_PT_shovel_readings)
