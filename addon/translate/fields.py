"""Translates Blender's Wind and Force fields. Their strength is taken as newtons."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...solver import FieldShape, ForceField, Simulation
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..sampling import POSE, Source
from ..transforms import lineage, moves_in_parent, pose_in_si, rigid_part
from .rig import Rig
from .start import Start

_STRENGTH = "field.strength"
_SIDES = {"BOTH": 0, "POSITIVE": 1, "NEGATIVE": -1}


@dataclass
class _FieldReader:
    obj: bpy.types.Object
    field: ForceField
    metres_per_unit: float

    @property
    def sources(self) -> Sequence[Source]:
        return [(self.obj, POSE), (self.obj, _STRENGTH)]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        evaluated = self.obj.evaluated_get(depsgraph)
        position, orientation = pose_in_si(rigid_part(evaluated.matrix_world), self.metres_per_unit)
        return (evaluated.field.strength, *position, *orientation)

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        values: Any = tuple(before.tolist())
        simulation.set_force_field(self.field, strength=values[0], position=values[1:4], orientation=values[4:])


def _unused_settings(start: Start, obj: bpy.types.Object) -> list[str]:
    field = obj.field
    unused = {
        "shape": field.shape not in {"POINT", "LINE", "PLANE"},
        "falloff shape": field.falloff_type != "SPHERE",
        "noise": field.noise > 0,
        "absorption": field.use_absorption,
        "gravitation": field.type == "FORCE" and field.use_gravity_falloff,
        "keys on other than its strength": any(path != _STRENGTH for _, path in start.sources(obj, "field.")),
    }
    return [name for name, is_set in unused.items() if is_set]


def translate_fields(rig: Rig, start: Start) -> None:
    metres = rig.metres_per_unit
    for obj in rig.fields:
        settings: Any = obj.field
        if settings.type not in {"WIND", "FORCE"}:
            label = settings.bl_rna.properties["type"].enum_items[settings.type].name
            rig.warn(obj, f"a {label} field is ignored. Only Wind and Force fields act on bodies.")
            continue
        if unused := _unused_settings(start, obj):
            rig.warn(
                obj, f"its {', '.join(unused)} will be ignored. It acts as a steady field that falls off with distance."
            )
        position, orientation = pose_in_si(rigid_part(start.matrices[obj]), metres)
        field = ForceField(
            name=obj.name,
            position=position,
            orientation=orientation,
            strength=start.value(obj, _STRENGTH),
            is_wind=settings.type == "WIND",
            shape=FieldShape.__members__.get(settings.shape, FieldShape.POINT),
            power=settings.falloff_power,
            falloff_length=metres,
            min_distance=settings.distance_min * metres if settings.use_min_distance else 0.0,
            max_distance=settings.distance_max * metres if settings.use_max_distance else math.inf,
            side=_SIDES[settings.z_direction],
        )
        if not settings.apply_to_location:
            continue
        rig.model.force_fields.append(field)
        rig.fail_if_simulated(obj, all_pose_inputs({obj} | poses_read_by_drivers(obj, _STRENGTH)))
        if start.sources(obj, _STRENGTH) or any(map(moves_in_parent, lineage(obj))):
            rig.controls.append(_FieldReader(obj, field, metres))
