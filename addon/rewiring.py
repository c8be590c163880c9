"""Points a copied object's references at the other copies."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import bpy

Copies = Mapping[bpy.types.Object, bpy.types.Object]


def _rewire_struct(struct: Any, copies: Copies) -> None:
    is_ours = isinstance(struct, bpy.types.PropertyGroup)
    for field in struct.bl_rna.properties:
        name = field.identifier
        if name == "rna_type" or field.type not in {"POINTER", "COLLECTION"}:
            continue
        if is_ours and not struct.is_property_set(name, ghost=False):  # reading it would store it
            continue
        member = getattr(struct, name)
        if isinstance(member, bpy.types.Object):
            if member in copies and not field.is_readonly:
                setattr(struct, name, copies[member])
        elif field.type == "COLLECTION" and (is_ours or name == "targets"):
            for item in member:
                _rewire_struct(item, copies)
        elif isinstance(member, bpy.types.PropertyGroup):
            _rewire_struct(member, copies)


def _rewire_inputs(modifier: Any, copies: Copies) -> None:
    for item in modifier.node_group.interface.items_tree:
        if getattr(item, "socket_type", "") != "NodeSocketObject" or item.in_out != "INPUT":
            continue
        if hasattr(modifier, "properties"):
            _rewire_struct(getattr(modifier.properties.inputs, item.identifier), copies)
        elif modifier.get(item.identifier) in copies:  # older Blenders
            modifier[item.identifier] = copies[modifier[item.identifier]]


def _referrers(obj: Any) -> Iterator[Any]:
    for owner in (obj, *(obj.pose.bones if obj.pose else ())):
        yield from owner.constraints
        if owner.is_property_set("drawbar", ghost=False):
            yield owner.drawbar
    yield from obj.modifiers
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        yield from curve.driver.variables


def rewire(obj: bpy.types.Object, copies: Copies) -> None:
    """Its settings, constraints, modifiers and drivers. Its parent is left as it is."""
    for struct in _referrers(obj):
        _rewire_struct(struct, copies)
        if isinstance(struct, bpy.types.NodesModifier) and struct.node_group:
            _rewire_inputs(struct, copies)
