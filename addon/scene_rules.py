"""Brings a rig's contact materials and disabled pairs along when it is appended or linked.

They belong to the scene, which stays behind. So each is also noted, for saving, on its first material or collection.
"""

from __future__ import annotations

import json
from collections.abc import Iterable
from typing import Any

import bpy

from .properties import FORMAT_VERSION, scene_settings

_NOTE = "drawbar_rules"
# The scene's lists, and the data-blocks that they pair.
_LISTS = {"contact_materials": "materials", "disabled_pairs": "collections"}


def _values(rule: Any) -> dict[str, Any]:
    """Data-blocks are named, since a reference would drag them into the other file."""
    names = (name for name in rule.keys() if name in rule.bl_rna.properties)  # noqa: SIM118
    values = {name: getattr(rule, name) for name in names}
    return {
        name: value.name if isinstance(value, bpy.types.ID) else value[:] if hasattr(value, "__len__") else value
        for name, value in values.items()
        if value is not None
    }


def note_rules() -> None:
    notes: dict[Any, list[dict[str, Any]]] = {}
    for scene in filter(lambda scene: scene.is_property_set("drawbar", ghost=False), bpy.data.scenes):
        for rule in (rule for name in _LISTS for rule in getattr(scene_settings(scene), name)):
            if rule.first and rule.second and (home := rule.first if rule.first.is_editable else rule.second):
                notes.setdefault(home, []).append(_values(rule))
    for block, rules in notes.items():
        if block.is_editable:
            block[_NOTE] = json.dumps({"version": FORMAT_VERSION, "rules": rules})


def drop_notes() -> None:
    for blocks in _LISTS.values():
        for block in getattr(bpy.data, blocks, ()):
            if _NOTE in block and block.is_editable:
                del block[_NOTE]


def _noted_rules(block: bpy.types.ID) -> list[dict[str, Any]]:
    try:
        note = json.loads(block.get(_NOTE, "{}"))
        return list(map(dict, note["rules"])) if note["version"] <= FORMAT_VERSION else []
    except (KeyError, TypeError, ValueError):
        return []


def _adopt(rules: Any, values: dict[str, Any], arrived: dict[tuple[str, str], Any], kind: str) -> None:
    pair = {arrived.get((kind, str(values.get(side)))) for side in ("first", "second")}
    if None in pair or any({rule.first, rule.second} == pair for rule in rules):
        return
    rule = rules.add()
    for name, value in values.items():
        field = rule.bl_rna.properties.get(name)
        if field and field.type == "POINTER":
            setattr(rule, name, arrived.get((field.fixed_type.identifier.upper(), value)))
        elif field:
            setattr(rule, name, value)


def adopt_rules(scene: bpy.types.Scene, items: Iterable[Any]) -> None:
    """`items` are those of an import, which know their names in the other file. The scene's own rules win."""
    arrived = {(item.id_type, item.name): item.id for item in items if item.id}
    if not scene.is_editable or any(kind == "SCENE" for kind, _ in arrived):
        return
    for (kind, _), block in arrived.items():
        name = {"MATERIAL": "contact_materials", "COLLECTION": "disabled_pairs"}.get(kind)
        for values in _noted_rules(block) if name else ():
            _adopt(getattr(scene_settings(scene), name), values, arrived, kind)
