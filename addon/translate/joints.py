"""Translates joints and their controllers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import Ball, Body, Hinge, Joint, Lock, Prismatic, Range, Simulation, Spring, TargetSpeed
from ..animation import live_curves
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..properties import is_joint, joint_settings
from ..properties.joint import CONTROLLER_FIELDS
from ..sampling import Source
from ..transforms import pose_in_si, rigid_part
from .rig import Rig
from .start import Start

_JOINTS: dict[str, type[Joint]] = {"HINGE": Hinge, "PRISMATIC": Prismatic, "BALL": Ball, "LOCK": Lock}
_CONTROLLERS: dict[str, Any] = {"target_speed": TargetSpeed, "range": Range, "spring": Spring}


@dataclass
class _ControllerReader:
    obj: bpy.types.Object
    joint: Joint
    name: str
    metres_per_unit: float
    sources: Sequence[Source]

    def settings(self, value_at: Callable[[str], Any]) -> dict[str, Any]:
        """The solver's fields, given a function from a property's path to its value."""
        prefix, turns = f"drawbar.joint.{self.name}.", isinstance(self.joint, Hinge)
        limit = (
            value_at(prefix + ("max_torque" if turns else "max_force")) if value_at(prefix + "use_limit") else math.inf
        )
        fields = {
            field: value_at(prefix + angular)
            if turns
            else value_at(prefix + linear) * (self.metres_per_unit if is_length else 1)
            for field, (angular, linear, is_length) in CONTROLLER_FIELDS[self.name].items()
        }
        return {"enabled": value_at(prefix + "enabled"), "max_force": limit, **fields}

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        return list(self.settings(self.obj.evaluated_get(depsgraph).path_resolve).values())

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        (enabled, max_force, *first), (_, _, *last) = before.tolist(), after.tolist()
        means = {
            name: (start + end) / 2 for name, start, end in zip(CONTROLLER_FIELDS[self.name], first, last, strict=True)
        }
        getattr(simulation.joint(self.joint), f"set_{self.name}")(enabled=bool(enabled), max_force=max_force, **means)


def _joined_body(rig: Rig, obj: bpy.types.Object, role: str) -> Body | None:
    target = getattr(joint_settings(obj), role)
    if target is None or target.name not in rig.scene.objects:
        remedy = "Choose one, or turn on Join to World." if role == "base" else "Choose one, or delete the joint."
        rig.fail(obj, f"its {role} is not set, or was deleted from the scene. {remedy}")
    elif target not in rig.bodies:
        rig.fail(obj, f"its {role}, {target.name}, is not a body. Make it one.")
    return rig.bodies.get(target)


def _add_controllers(rig: Rig, start: Start, obj: bpy.types.Object, joint: Joint) -> None:
    paths = [curve.data_path for curve in live_curves(obj) if (obj, curve.data_path) in start.animated_values]
    for name, kind in _CONTROLLERS.items():
        prefix = f"drawbar.joint.{name}."
        reader = _ControllerReader(
            obj, joint, name, rig.metres_per_unit, [(obj, path) for path in paths if path.startswith(prefix)]
        )
        settings = reader.settings(lambda path: start.value(obj, path))
        if settings["enabled"] or prefix + "enabled" in paths:
            setattr(joint, name, kind(**settings))
            if reader.sources:
                rig.controls.append(reader)
                rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, prefix)))
        elif reader.sources:
            label = joint_settings(obj).bl_rna.properties[name].name.lower()
            rig.warn(obj, f"its {label} is animated but switched off. Switch it on.")


def translate_joints(rig: Rig, start: Start) -> None:
    for obj in filter(is_joint, rig.objects):
        settings = joint_settings(obj)
        body, base = _joined_body(rig, obj, "body"), None if settings.to_world else _joined_body(rig, obj, "base")
        if body is None or (base is None and not settings.to_world):
            continue
        frame = rigid_part(start.matrices[obj])
        if settings.type == "HINGE" and start.matrices[obj].is_negative:  # a mirror reverses the sense of a turn
            frame @= Matrix.Diagonal((1, -1, -1, 1))
        position, orientation = pose_in_si(frame, rig.metres_per_unit)
        joint = _JOINTS[settings.type](
            name=obj.name, body=body, base=base, position=position, orientation=orientation, collide=settings.collide
        )
        if isinstance(joint, Hinge | Prismatic):
            _add_controllers(rig, start, obj, joint)
        rig.model.joints.append(joint)
