"""Volumes and their moments."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Solid(NamedTuple):
    """A shape of unit density: its centroid, and the integral of x xᵀ about it."""

    volume: float
    centroid: np.ndarray
    spread: np.ndarray


def centred_solid(volume: float, mean_squares: ArrayLike) -> Solid:
    return Solid(volume, np.zeros(3), np.diag(mean_squares) * volume)


def joined_solid(parts: Sequence[Solid]) -> Solid:
    volumes, centroids, spreads = map(np.array, zip(*parts, strict=True))
    centroid = volumes @ centroids / volumes.sum()
    offsets = centroids - centroid
    return Solid(volumes.sum(), centroid, spreads.sum(0) + (offsets.T * volumes) @ offsets)


# A slice has area π (R² − r²) and ∫ x² = π/4 (R⁴ − r⁴). Three Gauss points integrate them exactly.
def revolved_solid(bottom_radius: float, top_radius: float, height: float, wall: float) -> Solid:
    places, weights = np.array([-1.0, 0.0, 1.0]) * math.sqrt(0.6), np.array([5, 8, 5]) * height / 18
    outer = (bottom_radius + top_radius + places * (top_radius - bottom_radius)) / 2
    inner, z = np.maximum(outer - wall, 0.0), places * height / 2
    slices = weights * math.pi * (outer**2 - inner**2)
    middle, across = slices @ z / slices.sum(), slices @ (outer**2 + inner**2) / 4
    return Solid(slices.sum(), np.array([0.0, 0.0, middle]), np.diag([across, across, slices @ (z - middle) ** 2]))


# A simplex with k corners has  ∫ x xᵀ = V / (k (k + 1)) · (Σ vᵢvᵢᵀ + s sᵀ),  s = Σ vᵢ.
def _sum_simplices(corners: np.ndarray, volumes: np.ndarray, origin: np.ndarray, corner_count: int) -> Solid:
    sums, volume = corners.sum(1), volumes.sum()
    centroid = volumes @ sums / (corner_count * volume)
    spread = (corners * volumes[:, None, None]).reshape(-1, 3).T @ corners.reshape(-1, 3) + (sums.T * volumes) @ sums
    spread /= corner_count * (corner_count + 1)
    return Solid(volume, origin + centroid, spread - volume * np.outer(centroid, centroid))


def area_vectors(corners: np.ndarray) -> np.ndarray:
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def enclosed_solid(corners: np.ndarray) -> Solid:
    """What triangles that look outward enclose. `corners` is n × 3 × 3."""
    inside = corners.mean((0, 1))
    corners = corners - inside
    return _sum_simplices(corners, (area_vectors(corners) * corners[:, 0]).sum(1) / 3, inside, 4)


def sheet_solid(corners: np.ndarray, thickness: float) -> Solid:
    middle = corners.mean((0, 1))
    return _sum_simplices(corners - middle, np.linalg.norm(area_vectors(corners), axis=1) * thickness, middle, 3)
