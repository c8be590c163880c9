"""Translates what is applied to bodies: locks, damping, loads, impulses and shapes that are switched."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np

from ...solver import Body, Motion, Shape, Simulation
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..properties import body_settings
from ..sampling import Source
from .rig import Rig
from .start import Start

_PREFIX = "drawbar.body."
_KEYABLE = tuple(_PREFIX + name for name in ("force", "torque", "impulse", "angular_impulse", "use_impulse"))


@dataclass
class _Loads:
    obj: bpy.types.Object
    body: Body
    # Forces and torques differ under a mirror.
    signs: np.ndarray
    sources: Sequence[Source]
    was_on: bool = False

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        own = body_settings(self.obj.evaluated_get(depsgraph))
        return (*own.force, *own.torque, *own.impulse, *own.angular_impulse, own.use_impulse)

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        handle = simulation.body(self.body)
        # A step's kick acts round its start.
        handle.force, handle.torque = before[:6].reshape(2, 3) * self.signs
        if before[12] and (simulation.time == 0 or not self.was_on):
            linear, angular = before[6:12].reshape(2, 3) * self.signs
            handle.apply_impulse(linear, angular=angular, is_local=self.body.local_loads)
        self.was_on = bool(before[12])


@dataclass
class ShapeSwitch:
    obj: bpy.types.Object
    body: Body
    shape: Shape
    path: str

    @property
    def sources(self) -> Sequence[Source]:
        return [(self.obj, self.path)]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        return [bool(self.obj.evaluated_get(depsgraph).path_resolve(self.path))]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.body(self.body).set_shape_enabled(self.shape, bool(before[0]))


def translate_loads(rig: Rig, start: Start) -> None:
    for obj, body in rig.bodies.items():
        settings = body_settings(obj)
        if body.motion != Motion.DYNAMIC:
            continue
        for name in ("lock_translation", "lock_rotation", "linear_damping", "angular_damping"):
            setattr(body, name, getattr(settings, name)[:])
        body.is_particle, body.local_loads, body.field_weight = (
            settings.is_particle,
            settings.local_loads,
            settings.field_weight,
        )
        is_mirrored = settings.local_loads and start.matrices[obj].is_negative
        signs = np.array([(-1, 1, 1), (1, -1, -1)]) if is_mirrored else np.ones((2, 3))
        body.force, body.torque = map(tuple, signs * [start.value(obj, path)[:] for path in _KEYABLE[:2]])
        sources = start.sources(obj, _KEYABLE)
        if sources or settings.use_impulse:
            rig.controls.append(_Loads(obj, body, signs, sources))
            rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, _KEYABLE)))
