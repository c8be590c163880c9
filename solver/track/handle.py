"""Reads a track in a running simulation."""

from __future__ import annotations

import numpy as np

from ..math import poses
from .feature import Tracks
from .model import Track


class TrackHandle:
    """Made by `Simulation.track`. The arrays have a row for each shoe, in their order round the track."""

    def __init__(self, tracks: Tracks, track: Track) -> None:
        self._world, self._record = tracks.world, tracks.record_of(track)
        self._shoes, self._wheels = tracks.shoes_of(track), tracks.wheels_of(track)

    @property
    def shoe_size(self) -> np.ndarray:
        """Length, width and thickness."""
        return np.array([self._record[name] for name in ("length", "width", "thickness")])

    @property
    def shoe_poses(self) -> np.ndarray:
        """(x, y, z, qw, qx, qy, qz) of each middle, with X towards the next shoe, Y along the axle and Z outwards."""
        along, across = self._shoes["along"], self._shoes["across"]
        frames = poses.from_matrix(np.stack([along, across, np.cross(along, across)], -1))
        return poses.pose(self._shoes["pin"] + along * self._record["length"] / 2, frames)

    @property
    def tensions(self) -> np.ndarray:
        """In the hinge at each shoe's start, over the last substep."""
        return np.array(self._shoes["tension"])

    @property
    def segments(self) -> np.ndarray:
        """The index of the first shoe that each is merged with, or its own."""
        return np.maximum.accumulate(np.arange(len(self._shoes)) * ~self._shoes["is_fused"])

    def _pins_and_axles(self) -> tuple[np.ndarray, np.ndarray]:
        return np.array(self._shoes["pin"]), np.array(self._shoes["across"])

    def _wheel_centres(self) -> np.ndarray:
        bodies, indices = self._world.bodies, self._wheels["body"]
        return bodies["position"][indices] + poses.rotate(bodies["orientation"][indices], self._wheels["centre"])
