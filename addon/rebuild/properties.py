"""Writes a draft's values to Blender's properties, in the scene's units.

What was written is kept as a record, with the same nesting as the values. An update uses it to take back what the
archive no longer says, and leaves alone all that is not in it, since that is the user's.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...solver import Problem
from ..keyed_lists import rearrange
from .drafts import Draft, Items, Keyed, Values
from .keys import remove_keys, write_keys

# On materials, collections and the items of lists: the rig's name and their key.
MARK = "drawbar_archive"
Record = dict[str, Any]
_PLAIN, _KEYED = 0, 1
_POWERS_OF_LENGTH = {"LENGTH": 1, "VELOCITY": 1, "ACCELERATION": 1, "VOLUME": 3}
_LARGEST = 3e38


def mark_of(rig: str, key: str) -> str:
    return f"{rig}\n{key}"


@dataclass
class Writer:
    rig: str
    metres_per_unit: float
    # From a time in steps.
    frame_at: Callable[[Any], Any]
    blocks: dict[Draft, Any] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def write(self, owner: Any, values: Values, before: Record) -> Record:
        for name in before.keys() - values.keys():
            self._take_back(owner, name, before[name])
        return {name: self._write(owner, name, value, before.get(name)) for name, value in values.items()}

    def _take_back(self, owner: Any, name: str, before: Any) -> None:
        kind = owner.bl_rna.properties.get(name)
        if kind is None or getattr(owner, name) is None:
            return
        if kind.type == "COLLECTION":
            self._write_items(getattr(owner, name), Items(), before)
        elif isinstance(before, dict):
            self.write(getattr(owner, name), {}, before)
        elif not self._is_users_material(getattr(owner, name)):
            if before == _KEYED:
                remove_keys(owner.id_data, owner.path_from_id(name))
            if kind.type == "POINTER":
                setattr(owner, name, None)
            for each in {name, f"use_{name}"} & {*owner.bl_rna.properties.keys()}:
                owner.property_unset(each)

    def _write(self, owner: Any, name: str, value: Any, before: Any) -> Any:
        if isinstance(value, dict):
            write: Any = self._write_items if isinstance(value, Items) else self.write
            return write(getattr(owner, name), value, before if isinstance(before, dict) else {})
        if before == _KEYED or isinstance(value, Keyed):
            remove_keys(owner.id_data, owner.path_from_id(name))
        kind = owner.bl_rna.properties[name]
        if kind.type == "POINTER":
            if name != "material" or not self._is_users_material(getattr(owner, name)):
                setattr(owner, name, value(self) if callable(value) else self.blocks.get(value))
            return _PLAIN
        if not isinstance(value, Keyed):
            self._set(owner, kind, value(self) if callable(value) else value)
            return _PLAIN
        self._set(owner, kind, value.values[0].tolist())
        rows = np.clip(value.values.astype(float) * self._factor(kind), -_LARGEST, _LARGEST)
        write_keys(owner.id_data, owner.path_from_id(name), self.frame_at(value.times), rows, holds=value.holds)
        return _KEYED

    def _is_users_material(self, value: Any) -> bool:
        return isinstance(value, bpy.types.Material) and not value.get(MARK, "").startswith(mark_of(self.rig, ""))

    def _factor(self, kind: Any) -> float:
        return self.metres_per_unit ** -_POWERS_OF_LENGTH.get(kind.unit, 0)

    def _set(self, owner: Any, kind: Any, value: Any) -> None:
        name = kind.identifier
        if f"use_{name}" in owner.bl_rna.properties:
            is_on = value is not None and not (isinstance(value, float) and math.isinf(value))
            setattr(owner, f"use_{name}", is_on)
            if not is_on:
                return
        if kind.type not in ("FLOAT", "INT"):
            setattr(owner, name, str(value) if kind.type in ("ENUM", "STRING") else np.asarray(value, bool).tolist())
            return
        wanted = np.clip(np.asarray(value, float) * self._factor(kind), -_LARGEST, _LARGEST)
        allowed = np.clip(wanted, kind.hard_min, kind.hard_max)
        setattr(owner, name, allowed.astype(int if kind.type == "INT" else float).tolist())
        if not np.allclose(allowed, wanted, 1e-5, 0) and np.abs(allowed).max() < 1e15:
            message = f"its {kind.name.lower()} is {wanted}, and a rig allows {allowed}."
            self.problems.append(Problem(owner.id_data.name, message, is_error=False))

    def _write_items(self, items: Any, wanted: Items, before: Record) -> Record:
        """The user's own items go after the archive's, or in a route before its end."""
        marks, prefix = [item.get(MARK, "") for item in items], mark_of(self.rig, "")
        present = {mark.removeprefix(prefix): index for index, mark in enumerate(marks) if mark.startswith(prefix)}
        if present.keys() != wanted.keys():
            users = [index for index, mark in enumerate(marks) if not mark.startswith(prefix)]
            for key in [key for key in wanted if key not in present]:
                items.add()[MARK] = mark_of(self.rig, key)
                present[key] = len(items) - 1
            own = [present[key] for key in wanted]
            split = len(own) - ("last" in wanted)
            order = [*own[:split], *users, *own[split:]]
            rearrange(items, order)
            places = {old: new for new, old in enumerate(order)}
            present = {key: places[present[key]] for key in wanted}
        return {key: self.write(items[present[key]], own, before.get(key, {})) for key, own in wanted.items()}
