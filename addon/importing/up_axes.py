"""Decides whether to turn a robot's meshes upright.

A DAE file says which way is up, and in glTF it is Y. RViz ignores what a DAE says, so many robots that were made
for ROS look right only if it is ignored here too.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ..formats.meshes import UP_AXIS_TURNS
from ..formats.resources import is_in_package
from ..formats.robot import Part, Robot
from .mesh_files import MeshFile
from .primitives import full_size, primitive_patch

# One way must leave the visuals this much nearer to the collisions than the other does.
_CLEARLY_BETTER = 0.6


def _bounds(parts: Sequence[Part], files: Mapping[Path, MeshFile], is_turned: bool) -> np.ndarray | None:
    clouds = []
    for part in parts:
        geometry = part.geometry
        if geometry.type != "mesh":
            points = primitive_patch(geometry.type, np.maximum(full_size(geometry), 1e-9)).vertices
        elif file := files.get(geometry.path):
            turn = UP_AXIS_TURNS[file.up_axis if is_turned else "Z_UP"][:3, :3]
            points = np.concatenate([patch.vertices for patch in file.patches]) @ turn.T * geometry.scale
        else:
            return None
        points = points @ part.origin.matrix()[:3, :3].T + part.origin.xyz
        clouds += [points.min(0), points.max(0)]
    return np.array([np.min(clouds, 0), np.max(clouds, 0)]) if clouds else None


def should_turn(robot: Robot, files: Mapping[Path, MeshFile]) -> bool:
    """Whichever puts visuals where their collisions are. If that does not tell, only ROS's DAE files stay unturned."""
    tilted, misfits, is_for_ros = {path for path in files if files[path].up_axis != "Z_UP"}, np.zeros(2), False
    for link in robot.links.values():
        sides = (link.visuals, link.collisions)
        meshes = [[part.geometry for part in parts if part.geometry.path in tilted] for parts in sides]
        is_for_ros |= any(
            is_in_package(mesh.filename) and mesh.path.suffix.lower() == ".dae" for side in meshes for mesh in side
        )
        for is_turned in (False, True) if bool(meshes[0]) != bool(meshes[1]) else ():
            visual, collision = (_bounds(parts, files, is_turned) for parts in sides)
            if visual is not None and collision is not None:
                # The constant keeps rounding from deciding, where both ways fit.
                size = max(np.ptp([visual, collision], axis=(0, 1)).max(), 1e-9)
                misfits[int(is_turned)] += 0.01 + np.abs(visual - collision).sum() / size
    return bool(misfits.argmin()) if misfits.min() < _CLEARLY_BETTER * misfits.max() else not is_for_ros
