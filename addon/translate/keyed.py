"""Settings whose keys go straight to a handle of the simulation."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...solver import Simulation
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..sampling import Source
from .rig import Rig
from .start import Start

Setter = Callable[[Simulation], Callable[..., None]]


@dataclass
class _Keyed:
    obj: bpy.types.Object
    prefix: str
    # By name, what turns each into SI.
    factors: dict[str, float]
    setter: Setter
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        evaluated: Any = self.obj.evaluated_get(depsgraph)
        return [evaluated.path_resolve(self.prefix + name) * factor for name, factor in self.factors.items()]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        self.setter(simulation)(**dict(zip(self.factors, before.tolist(), strict=True)))


def keyed_values(
    rig: Rig, start: Start, obj: bpy.types.Object, prefix: str, factors: dict[str, float], setter: Setter
) -> dict[str, Any]:
    """Returns their values at the start, and has the animated ones steer the simulation."""
    animated = {name: factor for name, factor in factors.items() if (obj, prefix + name) in start.animated_values}
    if animated:
        rig.controls.append(_Keyed(obj, prefix, animated, setter, [(obj, prefix + name) for name in animated]))
        rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, prefix)))
    return {name: start.value(obj, prefix + name) * factor for name, factor in factors.items()}
