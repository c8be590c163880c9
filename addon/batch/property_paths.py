"""Finds the property that a path on the command line names. Nothing in it is evaluated."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy

from ...solver import ModelError, Problem
from .assignments import unquoted

_QUOTED = r"""("(?:[^"\\]|\\.)*"|'[^']*')"""
_DATA_BLOCK = re.compile(rf"(?:bpy\.data\.)?(\w+)\[{_QUOTED}\]\.?(.*)", re.DOTALL)
_SCENE = re.compile(r"(?:bpy\.context\.)?scene(?:\.|(?=\[))(.*)", re.DOTALL)
_LEAF = re.compile(r'(.*?)(?:(?:^|\.)([A-Za-z_]\w*)|\[("(?:[^"\\]|\\.)*")\])', re.DOTALL)
_COMPONENT = re.compile(r"(.*?)(?:\[(\d{1,9})\]|\.([wxyz]))", re.DOTALL)


class Target(NamedTuple):
    block: bpy.types.ID
    # From the block, as F-curves have it.
    path: str
    owner: Any
    name: str
    # None for a custom property.
    definition: Any
    component: int | None = None

    def value(self) -> Any:
        return getattr(self.owner, self.name) if self.definition else self.owner[self.name]


def _hint(word: str, known: Iterable[str]) -> str:
    near = difflib.get_close_matches(word, list(known), 1)
    return f" Is it {near[0]}?" if near else ""


def _split(scene: bpy.types.Scene, path: str) -> tuple[bpy.types.ID, str]:
    if match := _SCENE.fullmatch(path):
        return scene, match[1]
    match = _DATA_BLOCK.fullmatch(path)
    if match and isinstance(blocks := getattr(bpy.data, match[1], None), bpy.types.bpy_prop_collection):
        if (name := unquoted(match[2])) not in blocks:
            raise ModelError([Problem(path, f"the file's {match[1]} have no {name}.{_hint(name, blocks.keys())}")])
        return blocks[name], match[3]
    # A name may have dots in it, so the longest that fits is meant.
    candidates: list[Any] = [*scene.objects, *bpy.data.objects, *bpy.data.materials, scene]
    fitting = [block for block in candidates if path.startswith((f"{block.name}.", f"{block.name}["))]
    if fitting:
        block = max(fitting, key=lambda block: len(block.name))
        return block, path[len(block.name) :].removeprefix(".")
    return scene, path


def _owner(block: bpy.types.ID, path: str) -> Any:
    try:
        owner = block.path_resolve(path) if path else block
    except (ValueError, OverflowError):
        return None
    return owner if isinstance(owner, bpy.types.bpy_struct) else None


def _whole(block: bpy.types.ID, path: str) -> Target | None:
    match = _LEAF.fullmatch(path)
    if not match or (owner := _owner(block, match[1])) is None:
        return None
    if match[3]:
        try:
            return Target(block, path, owner, unquoted(match[3]), None) if unquoted(match[3]) in owner else None
        except TypeError:  # it takes no custom properties
            return None
    definition = owner.bl_rna.properties.get(match[2])
    if definition is None or definition.is_readonly:
        return None
    # An item of a list may have been reached by its name.
    return Target(block, owner.path_from_id(match[2]) if owner.id_data == block else path, owner, match[2], definition)


def _at(block: bpy.types.ID, path: str) -> Target | None:
    if target := _whole(block, path):
        return target
    match = _COMPONENT.fullmatch(path)
    target = _whole(block, match[1]) if match else None
    if not target or isinstance(target.value(), str | set) or not hasattr(target.value(), "__len__"):
        return None
    size = len(target.value())
    letters = "wxyz" if size == 4 else "xyz"
    index = int(match[2]) if match[2] else letters.find(match[3])
    return target._replace(component=index) if 0 <= index < size else None


def _role_prefixes(block: Any) -> list[str]:
    if not isinstance(block, bpy.types.Object):
        return []
    settings = block.drawbar  # type: ignore[attr-defined]
    stored = (each.identifier for each in settings.bl_rna.properties if each.type == "POINTER")
    roles = (name for name in stored if name != "rna_type" and settings.is_property_set(name))
    return [f"drawbar.{name}." for name in roles if getattr(getattr(settings, name), "enabled", False)]


def find_target(scene: bpy.types.Scene, path: str) -> Target:
    """`drawbar.` may be left out, and after it the name of what the object is, such as `body.`."""
    block, rest = _split(scene, path)
    rest = re.sub(r"\['([^'\"]*)'\]", r'["\1"]', rest)
    prefixes = ["", "drawbar.", *_role_prefixes(block)]
    found = [target for prefix in prefixes if (target := _at(block, prefix + rest))]
    if len(found) > 1 and found[0].path.startswith(tuple(prefixes[2:])):
        raise ModelError([Problem(path, f"it could be {' or '.join(each.path for each in found)}. Write one out.")])
    if found:
        return found[0]
    start, _, word = rest.rpartition(".")
    owners = (_owner(block, (prefix + start).rstrip(".")) for prefix in prefixes)
    hint = _hint(
        word, (each.identifier for owner in owners if owner for each in owner.bl_rna.properties if not each.is_readonly)
    )
    if rest == path and start:
        message = (
            f"there is no object or material that it starts with.{_hint(rest.split('.')[0], scene.objects.keys())}"
        )
        raise ModelError([Problem(path, message)])
    raise ModelError([Problem(path, f"{block.name} has no property {rest} that can be set.{hint}")])
