"""Translates the surface velocities of shapes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...solver import Body, Shape, Simulation
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..sampling import Source
from ..transforms import rigid_part
from .rig import Rig
from .start import Start


@dataclass
class _Conveyor:
    owner: bpy.types.Object
    path: str
    body: Body
    shape: Shape
    to_shape: np.ndarray
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        evaluated: Any = self.owner.evaluated_get(depsgraph)
        return evaluated.path_resolve(self.path)[:]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.body(self.body).set_surface_velocity(self.shape, self.to_shape @ before)


def seen_axes(matrix: Matrix, frame: Matrix) -> np.ndarray:
    """Takes a vector along an object's axes as they show, mirrored or not, to a rigid frame. Scale is left out."""
    return np.array(frame.to_3x3().transposed() @ matrix.to_3x3().normalized())


def translate_conveyor(
    rig: Rig,
    start: Start,
    obj: bpy.types.Object,
    body: Body,
    setting: tuple[bpy.types.Object, str],
    along: bpy.types.Object,
) -> None:
    """For the body's last shape. The velocity in `setting` is along the axes of `along`."""
    shape, sources, velocity = body.shapes[-1], start.sources(*setting), start.value(*setting)[:]
    if shape.is_sensor or not (sources or any(velocity)):
        return
    frame = rigid_part(start.matrices[obj]) @ Quaternion(shape.orientation).to_matrix().to_4x4()
    to_shape = seen_axes(start.matrices[along], frame) * rig.metres_per_unit
    shape.surface_velocity = tuple(to_shape @ velocity)
    if sources:
        rig.controls.append(_Conveyor(*setting, body, shape, to_shape, sources))
        rig.fail_if_simulated(setting[0], all_pose_inputs(poses_read_by_drivers(*setting)))
