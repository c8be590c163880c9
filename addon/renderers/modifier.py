"""Keeps a line's modifier as its renderer settings say."""

from __future__ import annotations

from typing import Any

import bpy

from ..properties import is_line, line_settings
from .line_nodes import build_line_nodes
from .table import holds_own_geometry

_NAME = "Drawbar Line"
_MARK, _LAYOUT = "drawbar_line_layout", 1


def _is_ours(tree: bpy.types.NodeTree | None) -> bool:
    return tree is not None and tree.get(_MARK) == _LAYOUT


def _node_group() -> bpy.types.NodeTree:
    tree = next((tree for tree in bpy.data.node_groups if _is_ours(tree) and not tree.library), None)
    if tree is None:
        tree = build_line_nodes(_NAME)
        tree[_MARK] = _LAYOUT
    return tree


def _set_input(modifier: Any, label: str, value: Any) -> bool:
    """Returns whether that changed it."""
    identifier = modifier.node_group.interface.items_tree[label].identifier
    if hasattr(modifier, "properties"):
        holder = getattr(modifier.properties.inputs, identifier)
        if is_new := holder.value != value:
            holder.value = value
    elif is_new := modifier.get(identifier) != value:  # older Blenders
        modifier[identifier] = value
    return is_new


def _modifier_of(obj: bpy.types.Object) -> Any:
    return next((each for each in obj.modifiers if _is_ours(getattr(each, "node_group", None))), None)


def _add_modifier(obj: bpy.types.Object) -> Any:
    modifier: Any = obj.modifiers.new(_NAME, "NODES")
    modifier.node_group = _node_group()
    obj.modifiers.move(len(obj.modifiers) - 1, 0)
    return modifier


def remove_modifier(obj: bpy.types.Object) -> None:
    if modifier := _modifier_of(obj):
        obj.modifiers.remove(modifier)


def ensure_modifier(obj: bpy.types.Object) -> None:
    if not (is_line(obj) and obj.is_editable) or holds_own_geometry(obj):
        return
    modifier = _modifier_of(obj) or _add_modifier(obj)
    renderer = line_settings(obj).renderer
    link = renderer.link if renderer.style == "LINKS" and renderer.link != obj else None
    values = {
        "Use Links": link is not None,
        "Sides": renderer.sides,
        "Link": link,
        "Pitch": renderer.link_pitch,
        "Twist": renderer.link_twist,
    }
    if sum(_set_input(modifier, label, value) for label, value in values.items()):
        obj.update_tag()
