"""Collision shapes and centres of mass."""

from __future__ import annotations

import numpy as np

from ...solver import (
    Body,
    Box,
    Capsule,
    ConvexDecomposition,
    ConvexHull,
    HeightField,
    Motion,
    Plane,
    Shape,
    Sphere,
    TriangleMesh,
)
from ...solver.problems import Checker
from ..surfaces import BOX_CORNERS, PLANE_METRES, profile_of
from .strokes import NO_STROKES, X, Y, Z, arc, chained, dots, joined, strokes
from .survey import Survey, pose_as_matrix

_COLORS = {Motion.DYNAMIC: (0.35, 1.0, 0.45), Motion.KINEMATIC: (0.85, 0.55, 1.0), Motion.STATIC: (0.45, 0.75, 1.0)}
_SENSOR, _DISABLED, _CENTRE = (1.0, 0.9, 0.3), (0.55, 0.55, 0.55), (1.0, 0.35, 0.85)
# Of a larger mesh, an even share of the triangles is drawn.
MAX_DRAWN_TRIANGLES = 20_000
_CIRCLE = arc()
BOX_EDGES = BOX_CORNERS[[(low, low | bit) for low in range(8) for bit in (1, 2, 4) if not low & bit]]
_GRID = np.array([[(x, -0.5, 0), (x, 0.5, 0)] for x in np.linspace(-0.5, 0.5, 6)])
_CENTRE_CROSS = 11 * np.array([(-axis, axis) for axis in (X, Y, Z)])


def _turned_outline(shape: Shape, profile: np.ndarray) -> np.ndarray:
    is_smooth = isinstance(shape, Sphere | Capsule)
    ringed = profile[profile[:, 0] >= (profile[:, 0].max() if is_smooth else 1e-300)]
    rings = [radius * _CIRCLE + height * Z for radius, height in dict.fromkeys(map(tuple, ringed))]
    sides = chained(profile if is_smooth or profile[0, 0] or len(profile) < 4 else profile[1:3])
    return np.concatenate([*rings, *(sides @ np.array([way, Z]) for way in (X, Y, -X, -Y))])


def outline(shape: Shape) -> np.ndarray:
    """Pairs of points, in the shape's frame and in SI."""
    if isinstance(shape, Box):
        return BOX_EDGES * shape.size
    if isinstance(shape, Plane):
        return PLANE_METRES * np.concatenate([_GRID, _GRID[..., [1, 0, 2]]])
    if (profile := profile_of(shape)) is not None:
        return _turned_outline(shape, profile)
    if isinstance(shape, ConvexHull | ConvexDecomposition):
        faces = [face for hull in shape._hulls() for face in hull.polygons]
        return np.concatenate([np.stack([np.roll(face, 1, 0), face], 1) for face in faces])
    assert isinstance(shape, TriangleMesh | HeightField), "every other kind is above"
    vertices, triangles = shape._surface().vertices, shape._surface().triangles
    pairs = triangles[:: 1 + (len(triangles) - 1) // MAX_DRAWN_TRIANGLES, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    pairs = np.sort(pairs, 1).astype(np.int64)
    return vertices[pairs[np.unique(pairs @ (len(vertices), 1), return_index=True)[1]]]


def is_sound(shape: Shape) -> bool:
    check = Checker("")
    shape._check(check)
    return not check.problems


def shape_strokes(survey: Survey, body: Body) -> np.ndarray:
    parts = []
    for shape in filter(is_sound, body.shapes) if body.name in survey.faulty else body.shapes:
        frame = pose_as_matrix(shape.position, shape.orientation) / survey.metres_per_unit
        color = _SENSOR if shape.is_sensor else _COLORS[body.motion] if shape.enabled else _DISABLED
        parts.append(strokes(outline(shape) @ frame[:3, :3].T + frame[:3, 3], color, 1.2, slot=survey.slot_of(body)))
    return joined(parts)


def center_strokes(survey: Survey, body: Body) -> np.ndarray:
    if body.motion != Motion.DYNAMIC or body.name in survey.faulty:
        return NO_STROKES
    centre, slot = body.mass_properties().center_of_mass / survey.metres_per_unit, survey.slot_of(body)
    return joined([strokes(centre, _CENTRE, slot=slot, offsets=_CENTRE_CROSS), dots(centre, _CENTRE, 7, slot)])
