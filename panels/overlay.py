"""Draws the overlays in the 3D Viewport, and their switches in its popovers."""

from __future__ import annotations

from typing import Any

import bpy

from ..addon.deferred import pictures
from ..addon.properties import has_settings, scene_settings
from ..addon.sketching import sketches
from .common import shown_player
from .painter import paint_labels, paint_layers, paint_rows

# What was drawn in space, for the text that follows it.
_unlabelled: list[Any] = []


def _draw_in_space() -> None:
    context: Any = bpy.context
    view, is_wanted = context.region_data, context.space_data.overlay.show_overlays and has_settings(context.scene)
    picture = pictures.picture_of(context, shown_player(context)) if is_wanted else None
    _unlabelled[:] = filter(None, (picture, *sketches))
    for each in _unlabelled:
        scale = context.preferences.system.ui_scale
        paint_layers(each.layers.values(), each.frames, view.view_matrix, view.window_matrix, scale)


def _draw_text() -> None:
    while _unlabelled:
        picture = _unlabelled.pop(0)
        paint_labels(bpy.context, picture.labels, picture.frames)
        paint_rows(bpy.context, picture.rows)


def _draw_switches(layout: bpy.types.UILayout, settings: Any, *names: str) -> Any:
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for name in names:
        grid.prop(settings, f"show_{name}")
    return grid


class _InPopover(bpy.types.Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_label = "Drawbar"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return has_settings(context.scene)


class DRAWBAR_PT_overlays(_InPopover):
    bl_parent_id = "VIEW3D_PT_overlay"
    bl_label = ""

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(scene_settings(context.scene).overlays, "enabled")

    def draw(self, context: bpy.types.Context) -> None:
        layout, settings = self.layout.column(), scene_settings(context.scene)
        shown = settings.overlays
        layout.active = shown.enabled
        layout.row().prop(shown, "scope", expand=True)
        _draw_switches(layout, shown, "shapes", "centers", "joints", "routes", "wheels", "shovels")
        layout.label(text="While Simulating")
        grid = _draw_switches(layout, shown, "contacts", "forces", "tension", "statistics")
        if settings.merging.enabled:
            grid.prop(settings.merging, "use_debug_colors", text="Merged Groups")
        if shown.show_forces:
            layout.prop(shown, "full_force")
        if shown.show_tension:
            layout.prop(shown, "full_tension")


class DRAWBAR_PT_gizmos(_InPopover):
    bl_parent_id = "VIEW3D_PT_gizmo_display"

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        column.prop(scene_settings(context.scene).overlays, "show_shape_gizmo")
        column.prop(scene_settings(context.scene).overlays, "show_limit_gizmo")


CLASSES = (DRAWBAR_PT_overlays, DRAWBAR_PT_gizmos)
OVERLAYS: tuple[tuple[Any, Any], ...] = ((_draw_in_space, "POST_VIEW"), (_draw_text, "POST_PIXEL"))
