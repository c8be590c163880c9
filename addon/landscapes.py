"""Hides the landscape that a terrain stands in for, and shows it again."""

from __future__ import annotations

import bpy

from .properties import terrain_settings


def _is_in_view_layer(obj: bpy.types.Object) -> bool:
    bpy.context.view_layer.update()
    return bpy.context.view_layer.objects.get(obj.name) == obj


def stand_in_for_source(obj: bpy.types.Object) -> None:
    """The source alone says where the terrain lies, so the terrain's own transform is locked while it has one."""
    source, record = terrain_settings(obj).source, terrain_settings(obj).renderer
    if record.hidden_in_viewport and _is_in_view_layer(record.hidden_in_viewport):
        record.hidden_in_viewport.hide_set(False)
    if record.hidden_in_renders:
        record.hidden_in_renders.hide_render = False
    record.hidden_in_viewport = record.hidden_in_renders = None
    for lock in ("lock_location", "lock_rotation", "lock_scale"):
        setattr(obj, lock, (source is not None,) * 3)
    if source in (None, obj):
        return
    if _is_in_view_layer(source) and not source.hide_get():
        source.hide_set(True)
        record.hidden_in_viewport = source
    if source.is_editable and not source.hide_render:
        source.hide_render, record.hidden_in_renders = True, source
