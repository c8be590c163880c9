"""Remembers which of an object's constraints and drivers its bake has muted."""

from __future__ import annotations

import json
from typing import Any

import bpy

from .animation import POSE_PATHS, drivers
from .properties import bake_record


def note_what_to_mute(obj: bpy.types.Object) -> bool:
    """All that would override keys on its pose. Returns whether there is any."""
    constraints = [(index, each.name) for index, each in enumerate(obj.constraints) if each.enabled]
    curves = [(curve.data_path, curve.array_index) for curve in drivers(obj) if curve.data_path in POSE_PATHS]
    bake_record(obj).muted = (
        json.dumps({"constraints": constraints, "drivers": curves}) if constraints or curves else ""
    )
    return bool(constraints or curves)


def _noted(obj: bpy.types.Object, kind: str) -> list[Any]:
    noted = bake_record(obj).muted
    return json.loads(noted)[kind] if noted else []


def muted_constraints(obj: bpy.types.Object) -> list[bpy.types.Constraint]:
    """By name, or if that has been changed, by place."""
    stack = obj.constraints
    found = (
        stack.get(name) or (stack[index] if index < len(stack) else None) for index, name in _noted(obj, "constraints")
    )
    return [constraint for constraint in found if constraint]


def muted_drivers(obj: bpy.types.Object) -> list[bpy.types.FCurve]:
    noted = _noted(obj, "drivers") if obj.animation_data else []
    return [curve for path, index in noted if (curve := obj.animation_data.drivers.find(path, index=index))]
