"""What collection instances show: plain geometry, which a shape can fit, or a rig, which is simulated as copies."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy

from .properties import has_settings, is_baked, is_rigged, object_settings


def _stored(obj: bpy.types.Object) -> Any:
    is_stored = has_settings(obj) and object_settings(obj).is_property_set("instancing", ghost=False)
    return object_settings(obj).instancing if is_stored else None


def is_suspended(obj: bpy.types.Object) -> bool:
    return obj.instance_collection is not None and bool(_stored(obj) and _stored(obj).is_suspended)


def instanced_collection(obj: bpy.types.Object) -> bpy.types.Collection | None:
    collection = obj.instance_collection
    return collection if collection and (obj.instance_type == "COLLECTION" or is_suspended(obj)) else None


def instanced_objects(obj: bpy.types.Object) -> list[bpy.types.Object]:
    collection = instanced_collection(obj)
    return list(collection.all_objects) if collection else []


def nested_objects(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """Also those of the instances within it."""
    found = dict.fromkeys(waiting := instanced_objects(obj))
    while waiting:
        more = [member for member in instanced_objects(waiting.pop()) if member not in found]
        found.update(dict.fromkeys(more))
        waiting += more
    return list(found)


def rig_instancers(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    """Those with something to simulate. A rig that was baked in another scene or file plays as it is."""
    instancers = [obj for obj in scene.objects if obj.instance_collection and instanced_collection(obj)]
    if not instancers:
        return []
    members, unused = set(scene.objects), excluded_sources(scene)
    samples = {obj.instance_collection: obj for obj in instancers}
    wanted = set()
    for collection, sample in samples.items():
        rigged = list(filter(is_rigged, nested_objects(sample)))
        if rigged and not any(is_baked(obj) and obj not in members for obj in rigged):
            wanted.add(collection)
    return [obj for obj in instancers if obj.instance_collection in wanted and obj not in unused]


def excluded_sources(scene: bpy.types.Scene) -> set[bpy.types.Object]:
    """Objects that are in the scene only to be instanced: every view layer excludes them."""
    collections = {instanced_collection(obj) for obj in scene.objects if obj.instance_collection}
    sources = {obj for collection in collections if collection for obj in collection.all_objects}
    if not sources:
        return sources
    included = (layer.collection for each in scene.view_layers for layer in _included(each.layer_collection))
    return sources.intersection(scene.objects).difference(obj for home in included for obj in home.objects)


def _included(layer: bpy.types.LayerCollection) -> Iterator[bpy.types.LayerCollection]:
    if not layer.exclude:
        yield layer
    for child in layer.children:
        yield from _included(child)


def originals(obj: bpy.types.Object | None) -> Iterator[bpy.types.Object]:
    """The object, what it is a copy or an override of, and so on."""
    while obj is not None:
        yield obj
        source = _stored(obj) and _stored(obj).source
        obj = source or (obj.override_library.reference if obj.override_library else None)  # type: ignore[assignment]


def shown_objects(collection: bpy.types.Collection, flag: str) -> set[bpy.types.Object]:
    """Those that no collection below this one hides by `flag`, which is hide_render or hide_viewport."""
    children = (child for child in collection.children if not getattr(child, flag))
    return set(collection.objects).union(*(shown_objects(child, flag) for child in children))
