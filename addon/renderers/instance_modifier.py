"""Keeps the modifier of an emitter's instances as its templates are."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

import bpy

from ..properties import is_instances, scene_settings
from .group_colors import GROUP_COLORS
from .instance_nodes import Look, build_instance_nodes
from .modifier import debug_material, set_input

# Holds a hash of the looks that a node group was built for.
_MARK = "drawbar_instance_looks"


def _modifier_of(obj: bpy.types.Object) -> Any:
    return next((each for each in obj.modifiers if _MARK in (getattr(each, "node_group", None) or ())), None)


def _digest(looks: Sequence[Look]) -> str:
    matrices = [[[row[:] for row in matrix] for _, matrix in look] for look in looks]
    return hashlib.sha256(repr(matrices).encode()).hexdigest()


def _draws(tree: Any, looks: Sequence[Look]) -> bool:
    infos = (node.inputs["Object"] for node in tree.nodes if node.bl_idname == "GeometryNodeObjectInfo")
    objects = [socket.default_value for socket in infos if not socket.is_linked]
    return tree[_MARK] == _digest(looks) and objects == [obj for look in looks for obj, _ in look]


def remove_instance_modifier(obj: bpy.types.Object) -> None:
    if modifier := _modifier_of(obj):
        tree = modifier.node_group
        obj.modifiers.remove(modifier)
        if not tree.users:
            bpy.data.node_groups.remove(tree)


def ensure_instance_modifier(obj: bpy.types.Object, looks: Sequence[Look]) -> None:
    modifier = _modifier_of(obj)
    if not (modifier and _draws(modifier.node_group, looks)):
        remove_instance_modifier(obj)
        modifier = obj.modifiers.new("Drawbar Instances", "NODES")
        modifier.node_group = build_instance_nodes(f"Drawbar {obj.name}", looks)
        modifier.node_group[_MARK] = _digest(looks)
        obj.modifiers.move(len(obj.modifiers) - 1, 0)


def recolor_instances(scene: bpy.types.Scene) -> None:
    for obj in filter(is_instances, scene.objects):
        if obj.is_editable and (modifier := _modifier_of(obj)):
            merging = scene_settings(scene).merging
            is_on = merging.enabled and merging.use_debug_colors
            values = {label: debug_material(label, color) if is_on else None for label, color in GROUP_COLORS.items()}
            if sum(set_input(modifier, *item) for item in (*values.items(), ("Use Colors", is_on))):
                obj.update_tag()
