"""What is measured on terrains and shovels."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..solver import ShovelHandle

_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class TerrainReading:
    """In SI units, as a `TerrainHandle` gives them. The first three place the grid, as they do in a `Terrain`."""

    size: tuple[float, float]
    position: tuple[float, float, float]
    rotation: float
    heights: np.ndarray
    compaction: np.ndarray
    disturbed: np.ndarray
    particle_poses: np.ndarray
    particle_velocities: np.ndarray
    particle_radii: np.ndarray
    particle_ids: np.ndarray
    ground_mass: float
    particle_mass: float
    lost_mass: float

    def height_at(self, x: float, y: float) -> float:
        """In the world, and NaN beside the terrain."""
        cos, sin = math.cos(self.rotation), math.sin(self.rotation)
        offset = np.array([(cos, sin), (-sin, cos)]) @ np.subtract((x, y), self.position[:2])
        if not (np.abs(offset / self.size) <= 0.5 + _ROUNDING).all():
            return math.nan
        cells = np.subtract(self.heights.shape, 1)
        place = np.clip(offset / self.size + 0.5, 0, 1) * cells
        i, j = corner = np.minimum(place.astype(int), cells - 1)
        less, more = sorted(shares := place - corner)
        beside = self.heights[i + 1, j] if shares[0] > shares[1] else self.heights[i, j + 1]
        height = (1 - more) * self.heights[i, j] + (more - less) * beside + less * self.heights[i + 1, j + 1]
        return float(self.position[2] + height)


@dataclass(frozen=True, eq=False)
class ShovelReading:
    """In SI units and in the world, as a `ShovelHandle` gives them."""

    force: np.ndarray
    penetration_force: np.ndarray
    separation_force: np.ndarray
    load: float
    depth: float


def read_shovel(handle: ShovelHandle) -> ShovelReading:
    return ShovelReading(handle.force, handle.penetration_force, handle.separation_force, handle.load, handle.depth)
