"""The merging panels of the Physics and Scene tabs."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.properties import is_body, is_line, merge_thresholds, object_settings, scene_settings
from ..addon.templates import is_template
from .common import ClosedPanel, draw_fields, draw_text
from .presets import WithPresets

_FIELDS = {
    "contact": (
        *("normal_speed", "tangent_speed", "rolling_speed", "impact_speed"),
        *("splits_on_touch", "normal_adhesion", "tangential_adhesion"),
    ),
    "joint": ("relative_speed", "speed_change", "position_change", "range_change", "force_change"),
}


def _draw_thresholds(layout: bpy.types.UILayout, settings: Any) -> None:
    for kind, names in _FIELDS.items():
        layout.label(text=settings.bl_rna.properties[kind].name)
        draw_fields(layout.column(), getattr(settings, kind), *names)


class DRAWBAR_PT_merging(ClosedPanel):
    bl_label = "Merging"
    bl_parent_id = "DRAWBAR_PT_object"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return is_body(context.object) or is_line(context.object) or is_template(context.scene, context.object)

    def draw(self, context: bpy.types.Context) -> None:
        layout, own = self.split_layout(), object_settings(context.object).merging
        layout.use_property_decorate = False
        if not scene_settings(context.scene).merging.enabled:
            draw_text(layout, context, "Merging is off. Turn it on in the Scene tab.")
            layout = layout.column()
            layout.active = False
        draw_fields(layout, own, "may_merge", "may_split", "shared_from", *["use_thresholds"] * (not own.shared_from))
        thresholds = merge_thresholds(context.scene, context.object)
        if isinstance(thresholds.id_data, bpy.types.Object):
            _draw_thresholds(layout, thresholds)


class DRAWBAR_PT_scene_merging(WithPresets, ClosedPanel):
    bl_label = "Merging"
    preset_kind = "MERGING"
    bl_context = "scene"
    bl_parent_id = "DRAWBAR_PT_simulation"

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(scene_settings(context.scene).merging, "enabled", text="")

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.split_layout(), scene_settings(context.scene).merging
        layout.use_property_decorate, layout.active = False, settings.enabled
        layout.prop(settings, "use_debug_colors")
        _draw_thresholds(layout, settings)


CLASSES = (DRAWBAR_PT_merging, DRAWBAR_PT_scene_merging)
