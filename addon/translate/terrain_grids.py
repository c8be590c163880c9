"""Lays a level grid of heights over a plane or a landscape, however that is turned, tilted or scaled."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...solver.limits import MAX_COORDINATE, MAX_MESH_TRIANGLES
from ...solver.problems import Checker
from ...solver.terrain.model import MIN_POINTS
from .height_fields import sample_heights
from .start import MeshData

_STEEPEST_DEGREES = 80
# A little under what the solver takes.
_MAX_CELL_ASPECT = 1.999
# Every edit translates the scene again, and sampling a landscape takes a while.
_REMEMBERED = 4
_sampled: dict[bytes, np.ndarray] = {}


class Grid(NamedTuple):
    """The fields of a `Terrain` that say where its surface is."""

    heights: np.ndarray
    size: tuple[float, float]
    position: tuple[float, float, float]
    rotation: float


def _heading(matrix: np.ndarray) -> tuple[float, np.ndarray]:
    """That of the X axis, or of Y if X is upright, and the matrix that turns the world back by it."""
    x, y = matrix[:3, 0], matrix[:3, 1]
    along = x if math.hypot(*x[:2]) > 1e-3 * abs(x[2]) else y
    angle = math.atan2(along[1], along[0])
    cos, sin = math.cos(angle), math.sin(angle)
    return angle, np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])


def point_counts(size: Sequence[float], resolution: Sequence[int], max_aspect: float = _MAX_CELL_ASPECT) -> list[int]:
    """Cells that are too narrow become square."""
    cells = [side / (count - 1) for side, count in zip(size, resolution, strict=True)]
    if max(cells) <= max_aspect * min(cells):
        return list(resolution)
    return [max(MIN_POINTS, 1 + round(side / max(cells))) for side in size]


def plane_grid(check: Checker, matrix: np.ndarray, size: Sequence[float], resolution: Sequence[int]) -> Grid | None:
    """`matrix` takes the plane, of this size along X and Y, to the world in metres."""
    sides = matrix[:3, :2] * size
    normal = np.cross(*sides.T) if np.isfinite(matrix).all() else np.zeros(3)
    if not check.require(normal.any(), "its size or its scale is zero, or not a number. Correct it, or its parent's."):
        return None
    tilt = math.degrees(math.atan2(math.hypot(*normal[:2]), abs(normal[2])))
    if not check.require(
        tilt <= _STEEPEST_DEGREES, f"it is tilted by {tilt:.0f}°. Keep it under {_STEEPEST_DEGREES}°."
    ):
        return None
    rotation, unturn = _heading(matrix)
    extent, normal = np.abs(np.diag(unturn @ sides)), unturn @ normal
    xs, ys = (
        np.linspace(-0.5, 0.5, count) * side * -part / normal[2]
        for count, side, part in zip(point_counts(extent, resolution), extent, normal, strict=False)
    )
    return Grid(np.add.outer(xs, ys), tuple(extent.tolist()), tuple(matrix[:3, 3].tolist()), rotation)


def _nearest_in_column(heights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nearest height that is known along the first axis, and how far off it is."""
    count, is_known = len(heights), ~np.isnan(heights)
    places = np.arange(count)[:, None]
    before = np.maximum.accumulate(np.where(is_known, places, -2 * count))
    after = np.minimum.accumulate(np.where(is_known, places, 3 * count)[::-1])[::-1]
    nearest = np.where(places - before <= after - places, before, after)
    gaps = np.abs(nearest - places)
    return np.take_along_axis(heights, nearest.clip(0, count - 1), 0), np.where(gaps < count, gaps, np.inf)


def _without_gaps(heights: np.ndarray, lowest: float) -> np.ndarray:
    """Beyond a landscape's outline and in its holes the ground goes on level, since a cliff there would slump."""
    if np.isnan(heights).all():
        return np.full_like(heights, lowest)
    reach = 1
    while np.isnan(heights).any():
        (along_x, gaps_x), (along_y, gaps_y) = _nearest_in_column(heights), _nearest_in_column(heights.T)
        nearest = np.where(gaps_x <= gaps_y.T, along_x, along_y.T)
        heights, reach = np.where(np.minimum(gaps_x, gaps_y.T) <= reach, nearest, np.nan), 2 * reach
    return heights


def _sample(points: np.ndarray, triangles: np.ndarray, counts: list[int]) -> np.ndarray:
    key = hashlib.sha256(b"".join(array.tobytes() for array in (points, triangles, np.array(counts)))).digest()
    heights = _sampled.pop(key, None)
    if heights is None:
        heights = _without_gaps(sample_heights(points, triangles, counts), points[:, 2].min())
    _sampled[key] = heights
    if len(_sampled) > _REMEMBERED:
        del _sampled[next(iter(_sampled))]
    return heights.copy()


def landscape_grid(
    check: Checker, name: str, matrix: np.ndarray, mesh: MeshData, resolution: Sequence[int]
) -> Grid | None:
    """Over the upper side of the mesh, which `matrix` takes to the world in metres."""
    count = len(mesh.triangles)
    if not (
        check.require(count, f"its source {name} has no faces. Choose a landscape's mesh.")
        and check.require(
            count <= MAX_MESH_TRIANGLES,
            f"its source {name} has {count:,} triangles; the limit is {MAX_MESH_TRIANGLES:,}. Simplify it.",
        )
        and check.require(
            (np.abs(matrix) <= MAX_COORDINATE).all() and np.isfinite(mesh.vertices).all(),
            f"a vertex of its source {name}, or its transform, is not a number. Correct it.",
        )
    ):
        return None
    rotation, unturn = _heading(matrix)
    used, triangles = np.unique(mesh.triangles, return_inverse=True)
    points = mesh.vertices[used] @ (unturn @ matrix[:3, :3]).T
    extent, middle = np.ptp(points, axis=0), (points.min(0) + points.max(0)) / 2 * (1, 1, 0)
    if not check.require(
        extent[:2].min() > 1e-5 * extent.max(), f"its source {name} covers no ground, seen from above. Lay it flat."
    ):
        return None
    heights = _sample(points, triangles.reshape(-1, 3), point_counts(extent[:2], resolution, 1.0))
    return Grid(heights, tuple(extent[:2].tolist()), tuple((matrix[:3, 3] + middle @ unturn).tolist()), rotation)
