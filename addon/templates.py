"""Which objects an emitter copies. They only stand for the copies, and are not simulated themselves."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy

from .instancing import excluded_sources
from .properties import emitter_settings, is_drawn, is_emitter, is_instances, is_joint, object_settings

_UNSEEN_TYPES = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}


def source_of(entry: Any) -> Any:
    """The object or the collection that an item of an emitter's or a sink's list names, unless it was deleted."""
    if entry.type == "COLLECTION":
        return entry.collection
    return entry.object if entry.object and entry.object.users_collection else None


def _descends_from(obj: bpy.types.Object | None, roots: Any) -> bool:
    while obj is not None and obj not in roots:
        obj = obj.parent
    return obj is not None


def topmost(objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """Those that could be templates, and are not below one another."""
    able = {obj: None for obj in objects if obj.type not in _UNSEEN_TYPES and not (is_drawn(obj) or is_joint(obj))}
    return [obj for obj in able if not _descends_from(obj.parent, able)]


def roots_of(entry: Any) -> list[bpy.types.Object]:
    """Each is one kind of body, together with its descendants."""
    source = source_of(entry)
    return topmost(source.all_objects if isinstance(source, bpy.types.Collection) else filter(None, [source]))


def contains_emitter(entry: Any) -> bool:
    return _descends_from(entry.id_data, roots_of(entry))


def template_families(scene: bpy.types.Scene) -> dict[bpy.types.Object, list[bpy.types.Object]]:
    """For each root of the scene's templates: itself, and then its descendants."""
    entries = (entry for obj in filter(is_emitter, scene.objects) for entry in emitter_settings(obj).templates)
    listed = ((entry.id_data, roots_of(entry)) for entry in entries)
    families = {root: [root] for emitter, roots in listed if not _descends_from(emitter, roots) for root in roots}
    for obj in bpy.data.objects if families else ():
        link = obj
        while (link := link.parent) is not None:
            if link in families and not is_drawn(obj):
                families[link].append(obj)
    return families


def without_templates(scene: bpy.types.Scene) -> Iterable[bpy.types.Object]:
    """The scene's other objects, less those that are only there for collection instances to show."""
    members = {member for family in template_families(scene).values() for member in family} | excluded_sources(scene)
    return [obj for obj in scene.objects if obj not in members] if members else scene.objects


def is_template(scene: bpy.types.Scene, obj: bpy.types.Object) -> bool:
    emitters = filter(is_emitter, scene.objects)
    return any(obj in roots_of(entry) for emitter in emitters for entry in emitter_settings(emitter).templates)


def emitter_of(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """The emitter that the object is, or whose bodies it draws."""
    if obj and is_instances(obj):
        obj = object_settings(obj).instances.emitter
    return obj if obj and is_emitter(obj) else None
