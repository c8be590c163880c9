"""The surfaces of the solver's shapes as meshes, in each shape's own frame and in SI."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ..solver import Box, Capsule, ConvexDecomposition, ConvexHull, HeightField, Plane, Shape, Sphere, TriangleMesh

SIDES = 32
BOX_CORNERS = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_BOX_FACES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
# An endless plane is shown as a square of this side.
PLANE_METRES = 10.0


class Polygons(NamedTuple):
    vertices: np.ndarray
    faces: list[list[int]]


def profile_of(shape: Any) -> np.ndarray | None:
    """Of a shape of revolution, rows of (radius, height) from the bottom up its outside. A tube's is a loop."""
    if isinstance(shape, Sphere | Capsule):
        core = shape.height / 2 - shape.radius if isinstance(shape, Capsule) else 0.0
        angles = np.linspace(0, math.pi / 2, SIDES // 4 + 1)
        cap = np.stack([np.cos(angles).round(12), np.sin(angles)], 1) * shape.radius + (0, core)
        return np.concatenate([cap[::-1] * (1, -1), cap[int(core <= 0) :]])
    if not hasattr(shape, "_radii"):
        return None
    (bottom, top), half, wall = shape._radii(), shape.height / 2, shape._wall()
    rows = [(max(bottom - wall, 0), -half), (bottom, -half), (top, half), (max(top - wall, 0), half)]
    rows = list(dict.fromkeys(rows))
    return np.array(rows + rows[: int(wall < math.inf)])


def _turned(profile: np.ndarray) -> Polygons:
    angles = np.arange(SIDES) * math.tau / SIDES
    rings: dict[tuple[float, float], list[int]] = {}
    vertices: list[tuple[float, float, float]] = []
    for radius, height in dict.fromkeys(map(tuple, profile)):
        count = SIDES if radius else 1
        rings[radius, height] = [len(vertices) + side % count for side in range(SIDES + 1)]
        vertices += [(radius * math.cos(angle), radius * math.sin(angle), height) for angle in angles[:count]]
    numbers = [rings[tuple(row)] for row in profile]
    faces = [
        list(dict.fromkeys((below[side], below[side + 1], above[side + 1], above[side])))
        for below, above in zip(numbers, numbers[1:], strict=False)  # noqa: RUF007
        for side in range(SIDES)
    ]
    return Polygons(np.array(vertices), faces)


def polygons_of(shape: Shape) -> Polygons:
    """The shape must be free of errors."""
    if isinstance(shape, Box):
        return Polygons(BOX_CORNERS * shape.size, _BOX_FACES)
    if isinstance(shape, Plane):
        return Polygons(BOX_CORNERS[[0, 4, 6, 2]] * (PLANE_METRES, PLANE_METRES, 0), [[0, 1, 2, 3]])
    if isinstance(shape, ConvexHull | ConvexDecomposition):
        hulls = shape._hulls()
        firsts = np.cumsum([0, *(len(hull.vertices) for hull in hulls)])
        faces = np.concatenate([hull.triangles + first for hull, first in zip(hulls, firsts, strict=False)]).tolist()
        return Polygons(np.concatenate([hull.vertices for hull in hulls]), faces)
    if isinstance(shape, TriangleMesh | HeightField):
        surface = shape._surface()
        return Polygons(surface.vertices, surface.triangles.tolist())
    return _turned(profile_of(shape))
