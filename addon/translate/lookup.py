"""Finds the part of a model that an object became."""

from __future__ import annotations

from typing import Any

import bpy

from ...solver import Cable, Track, Wire
from .rig import Rig

_LINES = {"wire": Wire, "cable": Cable, "track": Track}


def part_of(rig: Rig, obj: bpy.types.Object, kind: str) -> Any:
    """`kind` names the `Simulation` method that gives the part's handle. Returns None if the object is no such part."""
    model = rig.model
    if kind in _LINES:
        subject = rig.lines[obj].subject if obj in rig.lines else None
        return subject if isinstance(subject, _LINES[kind]) else None
    if kind == "emitter":
        return rig.emitters[obj].emitter if obj in rig.emitters else None
    named: dict[str, list[Any]] = {
        "coupling": model.couplings,
        "vehicle": model.vehicles,
        "sink": model.sinks,
        "water": model.waters,
    }
    if kind in named:
        return next((part for part in named[kind] if part.name == obj.name), None)
    mapped: dict[str, dict[bpy.types.Object, Any]] = {
        "body": rig.bodies,
        "joint": rig.joints,
        "wheel": rig.wheels,
        "terrain": rig.terrains,
        "shovel": rig.shovels,
    }
    return mapped[kind].get(obj)


def first_part_of(rig: Rig, obj: bpy.types.Object, kinds: tuple[str, ...]) -> Any:
    return next(filter(None, (part_of(rig, obj, kind) for kind in kinds if kind)), None)
