"""The mesh of an emitter or a sink would hide what is inside it, so it shows as wire and is not rendered."""

from __future__ import annotations

import bpy

from .properties import object_settings


def is_veiled(obj: bpy.types.Object) -> bool:
    return bool(object_settings(obj).veil.display_type)


def add_veil(obj: bpy.types.Object) -> None:
    veil = object_settings(obj).veil
    veil.display_type, veil.hide_render = obj.display_type, obj.hide_render
    obj.display_type, obj.hide_render = "WIRE", True


def lift_veil(obj: bpy.types.Object) -> None:
    if is_veiled(obj):
        veil = object_settings(obj).veil
        obj.display_type, obj.hide_render, veil.display_type = veil.display_type, veil.hide_render, ""
