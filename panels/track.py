"""The track panels of the Physics tab."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import readings, solver
from ..addon.properties import is_body, is_track, track_properties, track_settings
from ..addon.properties.track import COMPLIANCES
from .common import ClosedPanel, PropertiesPanel, draw_fields, draw_optional, draw_reading, format_vector, shown_player
from .line import draw_substance
from .presets import WithPresets
from .wheel import draw_circle


class DRAWBAR_UL_track_wheels(bpy.types.UIList):
    def draw_item(  # type: ignore[override]
        self, context: Any, layout: Any, data: Any, item: Any, icon: int, active_data: Any, active: str, index: int
    ) -> None:
        name = item.object.name if item.object else ""
        model = str(solver.TrackWheelModel.from_name(name)) if item.model == "AUTO" else item.model
        row = layout.row()
        row.alert = not (item.object and is_body(item.object))
        row.label(text=f"{index + 1}  {name}", icon_value=layout.enum_item_icon(item, "model", model), translate=False)
        row.label(text=model.title())

    def draw_filter(self, context: bpy.types.Context, layout: bpy.types.UILayout) -> None:
        """The entries have no names to filter by."""


class DRAWBAR_PT_track(PropertiesPanel):
    bl_label = "Track"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_track(context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, track, player = self.split_layout(), track_settings(context.object), shown_player(context)
        draw_fields(layout, track, "shoe_count", "width", "thickness", "tension_type")
        if track.tension_type != "AUTO":
            layout.prop(track, "tension" if track.tension_type == "FORCE" else "tension_distance")
        if reading := readings.cached_reading("lines", player, context.object, player.frame):
            column = layout.column(align=True)
            draw_reading(column, "Shoe Length", format_vector(reading.shoe_size[:1], "m"))
            draw_reading(
                column, "Least, Most Tension", format_vector([reading.tensions.min(), reading.tensions.max()], "N")
            )


class DRAWBAR_PT_track_wheels(PropertiesPanel):
    bl_label = "Wheels"
    bl_parent_id = "DRAWBAR_PT_track"

    def draw(self, context: bpy.types.Context) -> None:
        track, row = track_settings(context.object), self.layout.row()
        row.template_list("DRAWBAR_UL_track_wheels", "", track, "wheels", track, "active_wheel_index", rows=4)
        buttons = row.column(align=True)
        buttons.operator("drawbar.track_wheel_add", text="", icon="ADD")
        buttons.operator("drawbar.track_wheel_remove", text="", icon="REMOVE")
        buttons.operator("drawbar.object_pick", text="", icon="RESTRICT_SELECT_OFF").target = "TRACK_WHEEL"
        if track.active_wheel_index < len(track.wheels):
            layout, item = self.split_layout(), track.wheels[track.active_wheel_index]
            draw_fields(layout, item, "object", "model", "offset")
            if item.object and is_body(item.object):
                draw_circle(layout, item.object)


class _Detail(ClosedPanel):
    bl_parent_id = "DRAWBAR_PT_track"


class DRAWBAR_PT_track_material(_Detail):
    bl_label = "Material"

    def draw(self, context: bpy.types.Context) -> None:
        layout, track = self.split_layout(), track_settings(context.object)
        draw_substance(layout, track)
        layout.prop(track, "sideways_grip")


class DRAWBAR_PT_track_properties(WithPresets, _Detail):
    bl_label = "Hinges and Merging"
    preset_kind = "TRACK"

    def draw(self, context: bpy.types.Context) -> None:
        layout, properties = self.split_layout(), track_properties(context.object)
        layout.prop(track_settings(context.object), "shared_from")
        for name in COMPLIANCES:
            draw_optional(layout, properties, f"use_{name}_compliance", f"shown_{name}_compliance")
        draw_fields(layout, properties, "damping_time", "max_wrap", "max_back_bend")
        draw_fields(layout, properties, "hinge_friction", "min_friction_tension", "engagement")
        draw_optional(layout, properties, "merge_shoes", "shoes_per_segment", "merge_angle")
        layout.prop(properties, "reduce_contacts")


class DRAWBAR_PT_track_renderer(_Detail):
    bl_label = "Rendering"

    def draw(self, context: bpy.types.Context) -> None:
        layout, renderer = self.split_layout(), track_settings(context.object).renderer
        layout.prop(renderer, "shoe")
        if renderer.shoe:
            draw_fields(layout, renderer, "rotation", "use_auto_fit")
            if renderer.use_auto_fit:
                draw_optional(layout, renderer, "use_bounds", "bounds_min", "bounds_max")
            else:
                draw_fields(layout, renderer, "scale", "offset")
        draw_fields(layout, renderer, "use_preview", "use_debug_colors")


CLASSES = (
    DRAWBAR_UL_track_wheels,
    DRAWBAR_PT_track,
    DRAWBAR_PT_track_wheels,
    DRAWBAR_PT_track_material,
    DRAWBAR_PT_track_properties,
    DRAWBAR_PT_track_renderer,
)
