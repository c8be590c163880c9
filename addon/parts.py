"""Which objects' geometry belongs to which body."""

from __future__ import annotations

from collections.abc import Iterable

import bpy

from .properties import body_settings, has_settings, is_body, is_drawn, is_shovel, object_settings
from .transforms import lineage

GEOMETRY_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def owner_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The nearest body above an object that has geometry and is no body itself."""
    if obj.parent is None or obj.type not in GEOMETRY_TYPES or is_body(obj) or is_drawn(obj):
        return None
    return next(filter(is_body, lineage(obj.parent)), None)


def shovel_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The shovel that the object is, or is a part of."""
    body = obj and (owner_of(obj) or obj)
    return body if body and is_shovel(body) else None


def parts_by_body(objects: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, list[bpy.types.Object]]:
    parts: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    for obj in objects:
        owner = owner_of(obj)
        if owner and (not has_settings(obj) or object_settings(obj).is_attached):
            parts.setdefault(owner, []).append(obj)
    return parts


def loose_parts(body: bpy.types.Object, parts: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those that no shape fits, and that get one of their own."""
    settings = body_settings(body)
    if not (parts and settings.attach_children) or any(shape.fit == "DESCENDANTS" for shape in settings.shapes):
        return []
    fitted = {shape.source for shape in settings.shapes if shape.fit == "OBJECT"}
    return [part for part in parts if part not in fitted]


def used_parts(body: bpy.types.Object, parts: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those whose geometry is read although no shape names them."""
    return (
        parts if any(shape.fit == "DESCENDANTS" for shape in body_settings(body).shapes) else loose_parts(body, parts)
    )
