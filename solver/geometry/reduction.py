"""Thins out a closed mesh, and keeps its volume and its sharp edges."""

from __future__ import annotations

import math

import numpy as np

from .solids import area_vectors

# A coarser grid is refused if it changes the volume by more than this share, as it does when a wall collapses.
_VOLUME_TOLERANCE = 0.02


def volume_of(corners: np.ndarray) -> float:
    """Of triangles that look outward, n × 3 × 3."""
    return float((area_vectors(corners) * (corners[:, 0] - corners[:1, 0])).sum() / 3)


def _sums(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    flat = values.reshape(len(values), -1)
    return np.stack([np.bincount(groups, lane) for lane in flat.T], 1).reshape(-1, *values.shape[1:])


# The vertices in a cell become the point nearest to all their triangles' planes (Lindstrom 2000).
def _clustered(corners: np.ndarray, cell: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    points, areas = corners.reshape(-1, 3), np.repeat(area_vectors(corners), 3, 0)
    keys = np.floor((points - points.min(0)) / cell).astype(np.int64) @ (1 << 42, 1 << 21, 1)
    groups = np.unique(keys, return_inverse=True)[1]
    means = _sums(groups, points) / np.bincount(groups)[:, None]
    planes = areas[:, :, None] * areas[:, None] / np.maximum(np.linalg.norm(areas, axis=1), 1e-300)[:, None, None]
    quadrics, pulls = _sums(groups, planes), _sums(groups, np.einsum("pij,pj->pi", planes, points - means[groups]))
    quadrics += np.eye(3) * (1e-3 * np.trace(quadrics, axis1=1, axis2=2) + 1e-300)[:, None, None]
    triangles = groups.reshape(-1, 3)
    shifts = np.clip(np.linalg.solve(quadrics, pulls[:, :, None])[:, :, 0], -cell, cell)
    return means + shifts, triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]


def reduced(corners: np.ndarray, budget: int) -> np.ndarray:
    """To about so many triangles, or as few more as its thin parts allow."""
    volume, extent = volume_of(corners), np.ptp(corners, axis=(0, 1))
    size = math.sqrt(2.5 * np.linalg.norm(area_vectors(corners), axis=1).sum() / budget)
    while len(corners) > budget:
        vertices, triangles = _clustered(corners, extent * (1 + 1e-9) / np.maximum(np.ceil(extent / size), 3))
        if len(triangles) > 0.7 * len(corners):
            break
        if len(triangles) and abs(lacking := volume - volume_of(vertices[triangles])) < _VOLUME_TOLERANCE * volume:
            gradient = np.zeros_like(vertices)
            np.add.at(gradient, triangles, area_vectors(vertices[triangles])[:, None] / 3)
            return (vertices + gradient * (lacking / (gradient * gradient).sum()))[triangles]
        size /= 1.6
    return corners
