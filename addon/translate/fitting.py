"""Fits the solver's shapes to points, and recognises meshes that are primitives."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ...solver import Box, Capsule, ConvexHull, Cylinder, Plane, Shape, Sphere, TriangleMesh

_HALF_ROOT = math.sqrt(0.5)
_Z_ALONG = ((_HALF_ROOT, 0.0, _HALF_ROOT, 0.0), (_HALF_ROOT, -_HALF_ROOT, 0.0, 0.0), (1.0, 0.0, 0.0, 0.0))
# How far the middle of a facet may lie inside a round surface, as a share of the radius. This
# admits a circle of 16 segments, and leaves an octagonal bar what it is.
_FACET_DEPTH = 0.04
_FLAT_DEPTH = 1e-4


def enclosed_volume(points: np.ndarray, triangles: np.ndarray) -> float:
    """Meaningful only for a closed mesh, whichever way its faces look."""
    return abs(float(np.linalg.det((points - (points.min(0) + points.max(0)) / 2)[triangles]).sum())) / 6


def _radii(centred: np.ndarray, axis: int) -> np.ndarray:
    return np.hypot(centred[:, axis - 1], centred[:, axis - 2])


def _roundest_axis(centred: np.ndarray) -> int:
    """The one about which a cylinder is smallest. Z wins ties."""
    volumes = [_radii(centred, axis).max() ** 2 * centred[:, axis].max() for axis in range(3)]
    return 2 if volumes[2] <= 1.001 * min(volumes) else int(np.argmin(volumes))


def _longest_axis(half: np.ndarray) -> int:
    return 2 if half[2] >= 0.999 * half.max() else int(half.argmax())


def recognise(points: np.ndarray, triangles: np.ndarray) -> str | None:
    """The type of primitive whose surface the mesh is, if any."""
    centred = points - (points.min(0) + points.max(0)) / 2
    half = centred.max(0)
    if not len(triangles) or not np.isfinite(half).all() or half.min() <= 1e-6 * half.max():
        return None
    volume, middles = enclosed_volume(points, triangles), centred[triangles].mean(1)
    on_side = np.abs(middles) > half * (1 - _FLAT_DEPTH)
    if on_side.any(1).all() and abs(volume / (8 * half.prod()) - 1) < 1e-3:
        return "BOX"

    def is_round(distances: np.ndarray, radius: float, solid: float) -> bool:
        return bool((np.abs(distances / radius - 1) < _FACET_DEPTH).all() and 0.9 < volume / solid < 1.02)

    surface = np.concatenate([middles, centred])
    if is_round(np.linalg.norm(surface, axis=1), half.max(), 4 / 3 * math.pi * half.max() ** 3):
        return "SPHERE"
    axis = _roundest_axis(centred)
    radius = max(half[axis - 1], half[axis - 2])
    tube = 2 * math.pi * radius**2 * half[axis]
    if _radii(centred, axis).max() < 1.01 * radius and is_round(_radii(middles[~on_side[:, axis]], axis), radius, tube):
        return "CYLINDER"
    axis = _longest_axis(half)
    radius = max(half[axis - 1], half[axis - 2])
    beyond = np.maximum(np.abs(surface[:, axis]) - (half[axis] - radius), 0)
    capsule = 2 * math.pi * radius**2 * (half[axis] - radius / 3)
    return "CAPSULE" if is_round(np.hypot(_radii(surface, axis), beyond), radius, capsule) else None


def fit(kind: str, points: np.ndarray, triangles: np.ndarray) -> Shape:
    """A shape of this type in the points' frame."""
    if kind == "MESH":
        return TriangleMesh(vertices=points, triangles=triangles)
    if kind == "CONVEX_HULL" or not len(points) or not np.isfinite(points).all():
        return ConvexHull(points=points)
    centre = (points.min(0) + points.max(0)) / 2
    half = points.max(0) - centre
    position: Any = tuple(centre)
    if kind == "BOX":
        return Box(size=tuple(2 * half), position=position)
    if kind == "SPHERE":
        return Sphere(radius=half.max(), position=position)
    if kind == "PLANE":
        return Plane(position=(centre[0], centre[1], centre[2] + half[2]))
    axis = _longest_axis(half) if kind == "CAPSULE" else _roundest_axis(points - centre)
    radius = max(half[axis - 1], half[axis - 2])
    if kind == "CAPSULE":
        return Capsule(radius=radius, height=2 * max(half[axis], radius), position=position, orientation=_Z_ALONG[axis])
    return Cylinder(radius=radius, height=2 * half[axis], position=position, orientation=_Z_ALONG[axis])
