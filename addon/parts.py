"""Which objects' geometry belongs to which body."""

from __future__ import annotations

from collections.abc import Iterable

import bpy

from .instancing import nested_objects
from .properties import (
    body_settings,
    has_settings,
    is_body,
    is_drawn,
    is_rigged,
    is_shovel,
    is_water,
    object_settings,
    water_settings,
)
from .transforms import lineage

GEOMETRY_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}


def instanced_geometry(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """The objects that make up a collection instance's geometry. It has none if they are a rig of their own."""
    members = nested_objects(obj) if obj.instance_collection else []
    return [] if any(map(is_rigged, members)) else [member for member in members if member.type in GEOMETRY_TYPES]


def has_geometry(obj: bpy.types.Object) -> bool:
    return obj.type in GEOMETRY_TYPES or bool(instanced_geometry(obj))


def is_filled(obj: bpy.types.Object) -> bool:
    """Whether it is water inside its own mesh and its descendants'."""
    return is_water(obj) and not is_body(obj) and water_settings(obj).type == "SHAPES"


def holder_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The nearest body or filled water above an object that has geometry and is neither itself."""
    if obj.parent is None or not has_geometry(obj) or is_body(obj) or is_drawn(obj) or is_water(obj):
        return None
    return next((link for link in lineage(obj.parent) if is_body(link) or is_filled(link)), None)


def owner_of(obj: bpy.types.Object) -> bpy.types.Object | None:
    """The body that the object may be a part of."""
    holder = holder_of(obj)
    return holder if holder and is_body(holder) else None


def _is_attached(obj: bpy.types.Object) -> bool:
    return not has_settings(obj) or object_settings(obj).is_attached


def water_parts(water: bpy.types.Object, objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """A filled water itself, and its parts among the objects."""
    return [water, *(obj for obj in objects if holder_of(obj) == water and _is_attached(obj))]


def shovel_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The shovel that the object is, or is a part of."""
    body = obj and (owner_of(obj) or obj)
    return body if body and is_shovel(body) else None


def parts_by_body(objects: Iterable[bpy.types.Object]) -> dict[bpy.types.Object, list[bpy.types.Object]]:
    parts: dict[bpy.types.Object, list[bpy.types.Object]] = {}
    for obj in objects:
        owner = owner_of(obj)
        if owner and _is_attached(obj):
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
