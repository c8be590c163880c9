"""Fits a height field to the upper side of a mesh."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from mathutils.bvhtree import BVHTree

from ...solver import HeightField


def _own_grid(points: np.ndarray) -> np.ndarray | None:
    """The heights, if the vertices lie on a regular grid."""
    shares = (points[:, :2] - points[:, :2].min(0)) / np.ptp(points[:, :2], axis=0)
    counts = np.array([1 + np.count_nonzero(np.diff(np.sort(lane)) > 1e-5) for lane in shares.T])
    places = shares * (counts - 1)
    if counts.prod() != len(points) or np.abs(places - places.round()).max() > 0.01:
        return None
    heights = np.full(counts, np.nan)
    heights[tuple(places.round().astype(int).T)] = points[:, 2]
    return None if np.isnan(heights).any() else heights


def sample_heights(points: np.ndarray, triangles: np.ndarray, counts: Sequence[int]) -> np.ndarray:
    """NaN where there is no mesh."""
    size = np.ptp(points, axis=0)
    tree, bottom = BVHTree.FromPolygons((points - points.min(0)).tolist(), triangles.tolist()), points[:, 2].min()
    xs, ys = (
        np.linspace(1e-5 * side, (1 - 1e-5) * side, count).tolist()
        for side, count in zip(size[:2], counts, strict=True)
    )
    top = size[2] + 0.01 * size.max()
    hits = ([tree.ray_cast((x, y, top), (0, 0, -1))[0] for y in ys] for x in xs)
    return bottom + np.array([[hit.z if hit else np.nan for hit in line] for line in hits])


def fit_height_field(points: np.ndarray, triangles: np.ndarray, resolution: int) -> HeightField:
    size, centre = np.ptp(points, axis=0), (points.min(0) + points.max(0)) / 2
    heights = _own_grid(points) if size[:2].all() else np.zeros((2, 2))
    if heights is None:
        counts = [1 + max(1, round(resolution * side / size[:2].max())) for side in size[:2]]
        heights = np.nan_to_num(sample_heights(points, triangles, counts), nan=points[:, 2].min())
    return HeightField(heights=heights, size=(size[0], size[1]), position=(centre[0], centre[1], 0.0))
