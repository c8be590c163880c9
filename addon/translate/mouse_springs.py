"""Translates the mouse springs of bodies, which a take keys."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np

from ...solver import Motion, MouseSpring, Simulation
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..properties import body_settings
from ..properties.live import MOUSE_SPRING_PATH
from ..sampling import Source
from .rig import Rig
from .start import Start


@dataclass
class _Pull:
    obj: bpy.types.Object
    spring: MouseSpring
    # From the object's space to the body's frame.
    to_body: np.ndarray
    metres_per_unit: float
    step: float
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        own = body_settings(self.obj.evaluated_get(depsgraph)).mouse_spring
        return (own.enabled, own.stiffness, own.damping, *own.anchor, *own.target)

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        handle = simulation.mouse_spring(self.spring)
        if not before[0]:
            handle.set(enabled=False)
            return
        # A spring that is let go, or that takes hold elsewhere, does not sweep to where its target jumps.
        is_held = after[0] and (before[3:6] == after[3:6]).all()
        handle.set(
            enabled=True,
            stiffness=before[1],
            damping=before[2],
            anchor=self.to_body @ before[3:6],
            target=before[6:] * self.metres_per_unit,
            velocity=(after[6:] - before[6:]) * (self.metres_per_unit / self.step * is_held),
        )


def add_mouse_spring(rig: Rig, obj: bpy.types.Object) -> MouseSpring:
    """It is off until a control steers it."""
    rig.model.mouse_springs.append(MouseSpring(name=obj.name, body=rig.bodies[obj], enabled=False))
    return rig.model.mouse_springs[-1]


def steer_mouse_spring(rig: Rig, obj: bpy.types.Object, spring: MouseSpring, sources: Sequence[Source]) -> None:
    to_body = np.array(rig.simulated[obj].stretch.to_3x3()) * rig.metres_per_unit
    rig.controls.append(_Pull(obj, spring, to_body, rig.metres_per_unit, rig.model.step, sources))


def pullable_objects(rig: Rig) -> list[bpy.types.Object]:
    return [obj for obj in rig.simulated if rig.bodies[obj].motion == Motion.DYNAMIC]


def translate_mouse_springs(rig: Rig, start: Start) -> None:
    for obj in pullable_objects(rig):
        settings, sources = body_settings(obj), start.sources(obj, MOUSE_SPRING_PATH)
        if sources or (settings.is_property_set("mouse_spring", ghost=False) and settings.mouse_spring.enabled):
            steer_mouse_spring(rig, obj, add_mouse_spring(rig, obj), sources)
            rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, MOUSE_SPRING_PATH)))
