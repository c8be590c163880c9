"""Remembers which of an object's or a bone's constraints and drivers its bake has muted."""

from __future__ import annotations

import json
from typing import Any

import bpy

from .animation import POSE_PATHS, drivers
from .bones import path_prefix
from .properties import bake_record

Owner = bpy.types.Object | bpy.types.PoseBone


def note_what_to_mute(obj: Owner) -> bool:
    """All that would override keys on its pose. Returns whether there is any."""
    constraints = [(index, each.name) for index, each in enumerate(obj.constraints) if each.enabled]
    paths = {path_prefix(obj) + path: path for path in POSE_PATHS}
    block: Any = obj.id_data
    curves = [(paths[curve.data_path], curve.array_index) for curve in drivers(block) if curve.data_path in paths]
    bake_record(obj).muted = (
        json.dumps({"constraints": constraints, "drivers": curves}) if constraints or curves else ""
    )
    return bool(constraints or curves)


def _noted(obj: Owner, kind: str) -> list[Any]:
    noted = bake_record(obj).muted
    return json.loads(noted)[kind] if noted else []


def muted_constraints(obj: Owner) -> list[bpy.types.Constraint]:
    """By name, or if that has been changed, by place."""
    stack = obj.constraints
    found = (
        stack.get(name) or (stack[index] if index < len(stack) else None) for index, name in _noted(obj, "constraints")
    )
    return [constraint for constraint in found if constraint]


def muted_drivers(obj: Owner) -> list[bpy.types.FCurve]:
    block: Any = obj.id_data
    noted = _noted(obj, "drivers") if block.animation_data else []
    found = (block.animation_data.drivers.find(path_prefix(obj) + path, index=index) for path, index in noted)
    return [curve for curve in found if curve]
