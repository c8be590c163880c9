"""Shows either a collection instance or the copies that are simulated for it, never both.

An instance's copies are in a collection of their own, their home. Unless they are baked, Blender does not save it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import bpy

from ..instancing import is_suspended, shown_objects
from ..properties import object_settings

INSTANCER = "drawbar_instancer"


def _is_home(collection: bpy.types.Collection) -> bool:
    return INSTANCER in collection.keys() and collection.is_editable  # noqa: SIM118


def homes_in(scene: bpy.types.Scene) -> list[bpy.types.Collection]:
    return list(filter(_is_home, scene.collection.children))


def all_homes() -> list[bpy.types.Collection]:
    return list(filter(_is_home, getattr(bpy.data, "collections", ())))


def is_kept(home: bpy.types.Collection) -> bool:
    """Whether it is part of a bake."""
    return not home.is_runtime_data


def _set(block: Any, name: str, value: Any) -> None:
    """Even an equal value would count as an edit."""
    if getattr(block, name) != value:
        setattr(block, name, value)


def set_kept(home: bpy.types.Collection, kept: bool) -> None:
    for block in (home, *home.objects):
        _set(block, "is_runtime_data", not kept)


def resume(instancer: bpy.types.Object) -> None:
    if is_suspended(instancer):
        instancer.instance_type = "COLLECTION"
        object_settings(instancer).instancing.property_unset("is_suspended")


def show_copies(scene: bpy.types.Scene, homes: Iterable[bpy.types.Collection]) -> None:
    """They are as visible as their instances would be."""
    homes = list(homes)
    rendered = shown_objects(scene.collection, "hide_render") if homes else set()
    for home in homes:
        instancer = home[INSTANCER]
        if instancer.instance_type == "COLLECTION":
            object_settings(instancer).instancing.is_suspended, instancer.instance_type = True, "NONE"
            for copy in filter(lambda copy: copy.animation_data, home.objects):  # while hidden, they missed the frame
                copy.update_tag(refresh={"OBJECT", "TIME"})
        layers = [layer for layer in scene.view_layers if instancer.name in layer.objects]
        _set(home, "hide_viewport", not any(instancer.visible_get(view_layer=layer) for layer in layers))
        _set(home, "hide_render", instancer.hide_render or instancer not in rendered or not layers)


def show_instances(objects: Iterable[bpy.types.Object]) -> None:
    """In place of their copies, unless those are baked."""
    if suspended := set(filter(is_suspended, objects)):
        for home in [home for home in all_homes() if home[INSTANCER] in suspended]:
            if is_kept(home) and home.users:
                suspended.discard(home[INSTANCER])
            else:
                home.hide_viewport = home.hide_render = True
        for instancer in suspended:
            if instancer.is_editable:
                resume(instancer)


def delete_homes(homes: list[bpy.types.Collection]) -> None:
    """With what only their copies used."""
    copies = [obj for home in homes for obj in home.objects]
    meshes = {obj.data for obj in copies if obj.data}
    actions = {object_settings(obj).bake.action for obj in copies} - {None}
    trees = {getattr(modifier, "node_group", None) for obj in copies for modifier in obj.modifiers} - {None}
    inner = {getattr(node, "node_tree", None) for tree in trees for node in tree.nodes} - {None}
    bpy.data.batch_remove([*homes, *copies])
    for blocks in ((*meshes, *actions, *trees), inner - trees):
        bpy.data.batch_remove([block for block in blocks if not block.users])
