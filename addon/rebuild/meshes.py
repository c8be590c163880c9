"""Meshes of shapes, to fit them to and to show bodies that have no looks of their own."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import solver
from ...solver import Shape
from ...solver.geometry.hull import convex_hull
from ...solver.math import poses
from .drafts import MeshDraft

PLANE_SIZE = (100.0, 100.0, 0.1)
_SIDES, _RINGS = 32, 8


def grid_triangles(rows: int, columns: int) -> np.ndarray:
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = (part.ravel() for part in (index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]))
    return np.stack([a, b, c, a, c, d], 1).reshape(-1, 3)


def grid_mesh(heights: ArrayLike, size: Sequence[float]) -> MeshDraft:
    z = np.asarray(heights, float)
    x, y = np.meshgrid(*(np.linspace(-0.5, 0.5, count) * side for count, side in zip(z.shape, size, strict=True)))
    return MeshDraft(vertices=np.stack([x.T, y.T, z], -1).reshape(-1, 3), triangles=grid_triangles(*z.shape))


def _turned(profile: Any, *, is_smooth: bool = False) -> MeshDraft:
    """Its rows are a radius and a height."""
    (radii, heights), angles = np.transpose(profile), np.arange(_SIDES + 1) % _SIDES * math.tau / _SIDES
    points = np.stack(
        np.broadcast_arrays(np.outer(np.cos(angles), radii), np.outer(np.sin(angles), radii), heights), -1
    )
    vertices, welded = np.unique(points.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)
    triangles = welded.ravel()[grid_triangles(*points.shape[:2])]
    triangles = triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]
    return MeshDraft(vertices=vertices, triangles=triangles, is_smooth=np.full(len(triangles), is_smooth))


def _hull(points: ArrayLike) -> MeshDraft:
    hull = convex_hull(np.asarray(points, float))
    return MeshDraft(vertices=hull.vertices, triangles=hull.triangles)


def _box(size: Sequence[float], drop: float = 0.0) -> MeshDraft:
    return _hull(np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size - (0, 0, drop))


def joined(meshes: Sequence[MeshDraft]) -> MeshDraft:
    counts = [len(mesh.vertices) for mesh in meshes]
    firsts = np.cumsum([0, *counts[:-1]])
    smooth = [np.zeros(len(mesh.triangles), bool) if mesh.is_smooth is None else mesh.is_smooth for mesh in meshes]
    return MeshDraft(
        vertices=np.concatenate([mesh.vertices for mesh in meshes]),
        triangles=np.concatenate([mesh.triangles + first for mesh, first in zip(meshes, firsts, strict=True)]),
        is_smooth=np.concatenate(smooth),
        parts=np.repeat(np.arange(len(meshes)), counts),
    )


def end_radii(shape: Any) -> tuple[float, float]:
    """At the bottom and at the top of a cylinder or a cone."""
    return (shape.bottom_radius, shape.top_radius) if isinstance(shape, solver.Cone) else (shape.radius,) * 2


def shape_mesh(shape: Any) -> MeshDraft:
    """In the shape's own frame."""
    if isinstance(shape, solver.Box):
        return _box(shape.size)
    if isinstance(shape, solver.Plane):
        return _box(PLANE_SIZE, PLANE_SIZE[2] / 2)
    if isinstance(shape, solver.Sphere | solver.Capsule):
        angles, reach = np.linspace(0, math.pi / 2, _RINGS + 1), getattr(shape, "height", 2 * shape.radius) / 2
        cap = np.stack([shape.radius * np.sin(angles), shape.radius * (1 - np.cos(angles)) - reach], 1).round(14)
        return _turned(np.concatenate([cap, cap[::-1] * (1, -1)]), is_smooth=True)
    if isinstance(shape, solver.Cylinder | solver.Cone):
        (bottom, top), half, wall = end_radii(shape), shape.height / 2, getattr(shape, "thickness", math.inf)
        inner = [(max(top - wall, 0), half), (max(bottom - wall, 0), -half)]
        return _turned([inner[1], (bottom, -half), (top, half), *inner])
    if isinstance(shape, solver.ConvexHull):
        return _hull(shape.points)
    if isinstance(shape, solver.ConvexDecomposition):
        return joined([_hull(part) for part in shape.parts])
    if isinstance(shape, solver.HeightField):
        return grid_mesh(shape.heights, shape.size)
    return MeshDraft(vertices=np.asarray(shape.vertices, float), triangles=np.asarray(shape.triangles, int))


def placed_mesh(shape: Shape) -> MeshDraft:
    """In its body's frame."""
    mesh = shape_mesh(shape)
    mesh.vertices = poses.transform(poses.pose(shape.position, shape.orientation), mesh.vertices)
    return mesh
