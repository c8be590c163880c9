"""Keeps the modifier of an emitter's instances as its templates are."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..properties import is_instances, scene_settings
from .group_colors import GROUP_COLORS
from .instance_nodes import Look, build_instance_nodes, template_trees
from .modifier import debug_material, marked_modifier, set_input

# Holds a hash of the looks that a node group was built for.
_MARK = "drawbar_instance_looks"


def _rounded(matrix: Matrix) -> list[str]:
    """Moving a template changes the last digits, which is no reason to build its nodes again."""
    values = np.array(matrix)[:3]
    size = np.abs(values).max() or 1.0
    return [f"{size:.5g}", *(f"{value:z.5f}" for value in (values / size).flat)]


def _digest(looks: Sequence[Look]) -> str:
    matrices = [[_rounded(matrix) for _, matrix in look] for look in looks]
    return hashlib.sha256(repr(matrices).encode()).hexdigest()


def _draws(tree: Any, looks: Sequence[Look]) -> bool:
    nodes = (node for each in template_trees(tree) for node in each.nodes)
    objects = [node.inputs["Object"].default_value for node in nodes if node.bl_idname == "GeometryNodeObjectInfo"]
    return tree[_MARK] == _digest(looks) and objects == [obj for look in looks for obj, _ in look]


def _remove_if_unused(tree: Any) -> None:
    if not tree.users:
        bpy.data.batch_remove([tree, *(each for each in template_trees(tree) if each.users == 1)])


def remove_instance_modifier(obj: bpy.types.Object) -> None:
    if modifier := marked_modifier(obj, _MARK):
        tree = modifier.node_group
        obj.modifiers.remove(modifier)
        _remove_if_unused(tree)


def remove_unused_instance_nodes() -> None:
    for tree in [tree for tree in bpy.data.node_groups if tree.get(_MARK)]:
        _remove_if_unused(tree)


def ensure_instance_modifier(obj: bpy.types.Object, looks: Sequence[Look]) -> None:
    old = marked_modifier(obj, _MARK)
    if not (old and _draws(old.node_group, looks)):
        remove_instance_modifier(obj)
        modifier: Any = obj.modifiers.new("Drawbar Instances", "NODES")
        modifier.node_group = build_instance_nodes(f"Drawbar {obj.name}", looks)
        modifier.node_group[_MARK] = _digest(looks)
        obj.modifiers.move(len(obj.modifiers) - 1, 0)


def show_debug_colors(obj: bpy.types.Object, is_on: bool) -> None:
    if obj.is_editable and (modifier := marked_modifier(obj, _MARK)):
        values = {label: debug_material(label, color) if is_on else None for label, color in GROUP_COLORS.items()}
        if sum(set_input(modifier, *item) for item in (*values.items(), ("Use Colors", is_on))):
            obj.update_tag()


def recolor_instances(scene: bpy.types.Scene) -> None:
    merging = scene_settings(scene).merging
    for obj in filter(is_instances, scene.objects):
        show_debug_colors(obj, merging.enabled and merging.use_debug_colors)
