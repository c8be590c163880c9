"""Reads a cable in a running simulation."""

from __future__ import annotations

import numpy as np

from ..dynamics.world import World
from ..math import poses
from .feature import Rod
from .kernels import BEND, STRETCH, TWIST


class CableHandle:
    """Made by `Simulation.cable`. Loads are means over the last substep, and have a value for each point."""

    def __init__(self, world: World, rod: Rod, is_closed: bool) -> None:
        self._world, self._rod, self._is_closed = world, rod, is_closed

    @property
    def segment_poses(self) -> np.ndarray:
        """A row (x, y, z, qw, qx, qy, qz) for the middle of each segment, with Z along it."""
        bodies = self._world.bodies[self._rod.first_body : self._rod.first_body + len(self._rod.rows)]
        origins = poses.pose(bodies["origin_position"], bodies["origin_orientation"])
        return poses.compose(poses.pose(bodies["position"], bodies["orientation"]), origins)

    def _at_points(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """From values at the two ends of each segment."""
        first, last = [(starts[:1] + ends[-1:]) / 2] * 2 if self._is_closed else (starts[:1], ends[-1:])
        return np.concatenate([first, (starts[1:] + ends[:-1]) / 2, last])

    @property
    def points(self) -> np.ndarray:
        """The ends of the segments, in the world. A closed cable's last is its first."""
        segments = self.segment_poses
        halves = poses.rotate(segments[:, 3:], np.outer(np.diff(self._rod.stations) / 2, (0, 0, 1)))
        return self._at_points(segments[:, :3] - halves, segments[:, :3] + halves)

    @property
    def stations(self) -> np.ndarray:
        """How far along the cable each point was at the start."""
        return self._rod.stations.copy()

    @property
    def rest_length(self) -> float:
        """At the start."""
        return float(self._rod.stations[-1])

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.points, axis=0), axis=1).sum())

    def _loads(self, row: int) -> np.ndarray:
        rows = self._rod.rows
        return np.where(rows >= 0, -self._world.rows.system.rows["force"][rows + row], 0.0)

    @property
    def tensions(self) -> np.ndarray:
        """Negative where it is compressed."""
        loads = self._loads(STRETCH)
        return self._at_points(*np.where(self._rod.rows >= 0, loads, loads[:, ::-1]).T)

    @property
    def bending_moments(self) -> np.ndarray:
        return self._at_points(*np.hypot(self._loads(BEND), self._loads(BEND + 1)).T)

    @property
    def twisting_moments(self) -> np.ndarray:
        return self._at_points(*self._loads(TWIST).T)
