"""Collision groups, and the pairs of them that do not collide."""

from __future__ import annotations

from collections.abc import Iterable

import bpy

from ..solver.problems import Checker
from .instancing import originals
from .properties import has_settings, object_settings, scene_settings
from .transforms import lineage
from .versions import mark_version

Group = bpy.types.Collection


def disabled_pairs(scene: bpy.types.Scene) -> list[tuple[Group, Group]]:
    return [(pair.first, pair.second) for pair in scene_settings(scene).disabled_pairs if pair.first and pair.second]


def _own_groups(obj: bpy.types.Object) -> list[tuple[Group, bool]]:
    entries = object_settings(obj).groups if has_settings(obj) else ()
    return [(entry.group, entry.propagate) for entry in entries if entry.group]


def known_groups(scene: bpy.types.Scene) -> list[Group]:
    named = {group for obj in scene.objects for group, _ in _own_groups(obj)}
    return sorted(named.union(*disabled_pairs(scene)), key=lambda group: group.name_full)


class Memberships:
    """Of the groups that some disabled pair names. They are numbered in the order of those pairs."""

    def __init__(self, scene: bpy.types.Scene) -> None:
        pairs = disabled_pairs(scene)
        self.groups = list(dict.fromkeys(group for pair in pairs for group in pair))
        self._numbers = {group: number for number, group in enumerate(self.groups)}
        self.pairs = [(self._numbers[first], self._numbers[second]) for first, second in pairs]
        self._linked: dict[bpy.types.Object, set[Group]] = {}
        for group in self.groups:
            for obj in group.all_objects:
                self._linked.setdefault(obj, set()).add(group)

    def of(self, *objects: bpy.types.Object) -> list[int]:
        found: set[Group] = set()
        for obj in objects if self.groups else ():
            found.update(group for original in originals(obj) for group in self._linked.get(original, ()))
            found.update(group for link in lineage(obj) for group, passes in _own_groups(link) if passes or link == obj)
        return sorted(self._numbers[group] for group in found if group in self._numbers)


def _find(group: Group | str) -> Group:
    """A name that no collection has makes one, which is in no scene."""
    if not isinstance(group, str):
        return group
    check = Checker("Collision group")
    check.require(group.strip(), "its name is empty. Give it one.")
    check.raise_if_failed()
    return bpy.data.collections.get(group) or bpy.data.collections.new(group)


def _check_editable(objects: Iterable[bpy.types.Object]) -> None:
    for obj in objects:
        check = Checker(obj.name)
        check.require(obj.is_editable, "it is linked from another file. Make a library override first.")
        check.raise_if_failed()


def add_to_group(obj: bpy.types.Object, group: Group | str, *, propagate: bool = False) -> Group:
    """`group` is a collection or its name. With `propagate`, the object's descendants are in it too."""
    _check_editable([obj])
    found, entries = _find(group), object_settings(obj).groups
    entry = next((entry for entry in entries if entry.group == found), None) or entries.add()
    entry.group, entry.propagate = found, propagate
    mark_version(bpy.context.scene, [obj])
    obj.update_tag()
    return found


def remove_from_group(obj: bpy.types.Object, group: Group | str | None) -> None:
    _check_editable([obj])
    entries = object_settings(obj).groups
    for index, entry in reversed(list(enumerate(entries))):
        if group in (entry.group, entry.group and entry.group.name):
            entries.remove(index)
    obj.update_tag()


def set_collisions(
    first: Group | str, second: Group | str, enabled: bool, scene: bpy.types.Scene | None = None
) -> None:
    """Whether the members of two groups, which may be the same one, collide."""
    scene = scene or bpy.context.scene
    for group in (first, second):
        check = Checker(str(group))
        check.require(
            not isinstance(group, str) or group in bpy.data.collections,
            "there is no such group. Add an object to it first.",
        )
        check.raise_if_failed()
    pairs, groups = scene_settings(scene).disabled_pairs, (_find(first), _find(second))
    for index, pair in reversed(list(enumerate(pairs))):
        if {pair.first, pair.second} == set(groups):
            pairs.remove(index)
    if not enabled:
        pair = pairs.add()
        pair.first, pair.second = groups
    scene.update_tag()


def disable_collisions(objects: Iterable[bpy.types.Object], scene: bpy.types.Scene | None = None) -> Group:
    """Put the objects in a new group that does not collide with itself, and return that."""
    members = list(objects)
    _check_editable(members)
    group = bpy.data.collections.new("No Collisions")
    for obj in members:
        add_to_group(obj, group)
    set_collisions(group, group, False, scene)
    return group
