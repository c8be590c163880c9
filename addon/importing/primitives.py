"""The surfaces of URDF's boxes, cylinders, spheres and capsules."""

from __future__ import annotations

import itertools
import math

import numpy as np

from ..formats.meshes import Patch, weld
from ..formats.robot import Geometry

_SEGMENTS, _RINGS = 48, 12
_BOX_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_HALVES = [0, 1, 2, 0, 2, 3]


def full_size(geometry: Geometry) -> np.ndarray:
    """Of the box round a primitive."""
    width, length = 2 * abs(geometry.radius), abs(geometry.length)
    height = length if geometry.type == "cylinder" else length + width
    return np.abs(geometry.size) if geometry.type == "box" else np.array([width, width, height])


def _revolved(radii: np.ndarray, heights: np.ndarray) -> Patch:
    """An outline that runs upward from the axis to the axis, turned about Z."""
    rows, columns = np.meshgrid(np.arange(len(radii) - 1), np.arange(_SEGMENTS), indexing="ij")
    rows = (rows[..., None] + np.array([0, 0, 1, 1])[_HALVES]).reshape(-1, 3)
    columns = (columns[..., None] + np.array([0, 1, 1, 0])[_HALVES]).reshape(-1, 3)
    angles = columns % _SEGMENTS * (math.tau / _SEGMENTS)
    corners = np.stack([radii[rows] * np.cos(angles), radii[rows] * np.sin(angles), heights[rows]], 2)
    along = np.cumsum([0, *np.hypot(np.diff(radii), np.diff(heights))])
    has_area = (corners != np.roll(corners, 1, 1)).any(2).all(1)
    vertices, triangles = weld(corners[has_area])
    uvs = np.stack([columns / _SEGMENTS, along[rows] / along[-1]], 2)
    return Patch(vertices.astype(float), triangles, uvs=uvs[has_area])


def primitive_patch(kind: str, size: np.ndarray) -> Patch:
    if kind == "box":
        corners = np.array([*itertools.product((-0.5, 0.5), repeat=3)])
        return Patch(corners * size, _BOX_SIDES[:, _HALVES].reshape(-1, 3))
    radius, _, top = size / 2
    if kind == "cylinder":
        return _revolved(np.array([0, radius, radius, 0]), np.array([-top, -top, top, top]))
    angles = np.linspace(0, math.pi / 2, _RINGS + 1)
    radii, heights = radius * np.sin(angles), radius - top - radius * np.sin(angles[::-1])
    return _revolved(np.concatenate([radii, radii[::-1]]), np.concatenate([heights, -heights[::-1]]))
