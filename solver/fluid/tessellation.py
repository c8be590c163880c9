"""Turns shapes into closed solids of triangles, n × 3 × 3 and looking outward, that have their volumes."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..geometry.hull import convex_hull
from ..geometry.reduction import reduced, volume_of
from ..geometry.solids import area_vectors
from ..geometry.surface import SHEET_THICKNESS, Surface
from ..geometry.topology import capped, shells_of
from ..geometry.union import unit_normals
from ..math import poses
from ..shapes.base import Shape
from ..shapes.hulls import _Hulls
from ..shapes.meshes import HeightField, TriangleMesh
from ..shapes.primitives import Box, Capsule, Sphere, _Revolved
from .model import Tessellation


class Fineness(NamedTuple):
    """Sides round a circle; triangles over a body, at least and for a mesh at most; unknowns of its added mass."""

    sides: int
    least_triangles: int
    most_triangles: int
    unknowns: int


FINENESS = {
    Tessellation.LOW: Fineness(16, 48, 600, 100),
    Tessellation.MEDIUM: Fineness(28, 300, 2500, 300),
    Tessellation.HIGH: Fineness(48, 1200, 10_000, 600),
    Tessellation.ULTRA: Fineness(80, 4800, 40_000, 1200),
}
_CUBE = np.array([(x, y, z) for x in (-0.5, 0.5) for y in (-0.5, 0.5) for z in (-0.5, 0.5)])
_CUBE_FACES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_PLANE_SIZE = 1e6
# Beyond so many shells, a mesh's own overlaps are not looked for.
_MOST_SHELLS = 200


def _box(size: np.ndarray) -> np.ndarray:
    return (_CUBE * size)[_CUBE_FACES[:, (0, 1, 2, 0, 2, 3)].reshape(-1, 3)]


def _turned(outline: np.ndarray, sides: int) -> np.ndarray:
    """Of (radius, z), anticlockwise. Neighbouring sides mirror each other, so that no way round is favoured."""
    angles = np.linspace(0, math.tau, sides + 1)[:, None]
    angles[-1] = 0.0
    rings = np.stack([outline[:, 0] * np.cos(angles), outline[:, 0] * np.sin(angles), outline[:, 1] + 0 * angles], -1)
    a, b, c, d = rings[:-1, :-1], rings[1:, :-1], rings[1:, 1:], rings[:-1, 1:]
    is_mirrored = ((np.arange(sides)[:, None] % 2 == 1) ^ (a[..., 2] + d[..., 2] > 0))[..., None, None]
    corners = np.where(is_mirrored, np.stack([a, b, d, b, c, d], 2), np.stack([a, b, c, a, c, d], 2)).reshape(-1, 3, 3)
    return corners[area_vectors(corners).any(1)]


def _round(shape: Sphere | Capsule | _Revolved, sides: int) -> np.ndarray:
    if isinstance(shape, _Revolved):
        (bottom, top), wall, half = shape._radii(), shape._wall(), shape.height / 2
        inner_bottom, inner_top = max(bottom - wall, 0.0), max(top - wall, 0.0)
        outline = np.array(
            [(inner_bottom, -half), (bottom, -half), (top, half), (inner_top, half), (inner_bottom, -half)]
        )
        corners = _turned(outline, sides)
        return corners * np.array([*[math.sqrt(shape._solid().volume / volume_of(corners))] * 2, 1.0])
    angles = np.linspace(0, math.pi / 2, sides // 4 + 1)
    cap = np.stack([np.sin(angles), -np.cos(angles)], 1)
    polygon = sides * math.sin(math.tau / sides) / math.tau
    ball = volume_of(_turned(np.concatenate([cap, cap[-2::-1] * (1, -1)]), sides)) / polygon
    cap *= shape.radius * (4 / 3 * math.pi / ball) ** (1 / 3)
    cap[-1, 1] = 0.0
    cap[:, 1] -= shape.height / 2 - shape.radius if isinstance(shape, Capsule) else 0.0
    corners = _turned(np.concatenate([cap, cap[::-1] * (1, -1)]), sides)
    return corners * np.array([*[math.sqrt(shape._solid().volume / volume_of(corners))] * 2, 1.0])


def _plate(vertices: np.ndarray, triangles: np.ndarray, thickness: float) -> np.ndarray:
    """Both sides of a sheet, and the strips between their rims."""
    normals = np.zeros_like(vertices)
    np.add.at(normals, triangles, unit_normals(vertices[triangles])[:, None])
    offsets = normals * (thickness / 2 / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300))
    front, back = vertices + offsets, vertices - offsets
    a, b = capped(vertices, triangles)[1][len(triangles) :, :2].T
    rim = np.stack([front[a], front[b], back[b], front[a], back[b], back[a]], 1).reshape(-1, 3, 3)
    return np.concatenate([front[triangles], back[triangles[:, ::-1]], rim])


def _mesh(surface: Surface, fineness: Fineness) -> list[np.ndarray]:
    """Holes are covered, and what encloses next to nothing is a thin plate. A cavity displaces like the rest."""
    vertices, triangles = surface.topology.vertices, surface.topology.triangles
    shells, solids = shells_of(vertices, triangles), []
    thickness = SHEET_THICKNESS * np.ptp(vertices[triangles], axis=(0, 1)).max()
    for shell in shells if len(shells) <= _MOST_SHELLS else [triangles]:
        points, closed = capped(vertices, shell)
        corners, volume = points[closed], volume_of(points[closed])
        is_flat = abs(volume) <= thickness * np.linalg.norm(area_vectors(vertices[shell]), axis=1).sum()
        if is_flat and len(closed) > len(shell) and not surface.topology.is_closed:
            corners = _plate(vertices, shell, thickness)
        elif volume < 0:
            corners = corners[:, ::-1]
        if volume_of(corners) > 0:
            solids.append(reduced(corners, max(fineness.most_triangles * len(shell) // len(triangles), 100)))
    return solids


def solids_of(shape: Shape, fineness: Fineness) -> list[np.ndarray]:
    """In its body's frame. A plane or a height field is a deep block."""
    if isinstance(shape, Box):
        solids = [_box(np.asarray(shape.size, float))]
    elif isinstance(shape, Sphere | Capsule | _Revolved):
        solids = [_round(shape, fineness.sides)]
    elif isinstance(shape, _Hulls):
        solids = [hull.vertices[hull.triangles] for hull in shape._hulls()]
    elif isinstance(shape, TriangleMesh):
        solids = _mesh(shape._surface(), fineness)
    elif isinstance(shape, HeightField):
        surface = shape._surface()
        floor = _box(np.array([*shape.size, 1.0])) - (0.0, 0.0, _PLANE_SIZE)
        solids = [np.concatenate([surface.vertices[surface.triangles], floor])]
    else:
        solids = [_box(np.full(3, _PLANE_SIZE)) - (0.0, 0.0, _PLANE_SIZE / 2)]
    return [poses.transform(poses.pose(shape.position, shape.orientation), solid) for solid in solids]


def wrapped(solids: list[np.ndarray]) -> list[np.ndarray]:
    hull = convex_hull(np.unique(np.concatenate(solids).reshape(-1, 3), axis=0))
    return [hull.vertices[hull.triangles]] if hull else solids


def subdivided(corners: np.ndarray, most_area: float, longest: float) -> tuple[np.ndarray, np.ndarray]:
    """By halving longest sides. Also returns the triangle that each came from."""
    sources, done = np.arange(len(corners)), []
    while True:
        sides = np.linalg.norm(np.roll(corners, -1, 1) - corners, axis=2)
        areas = np.linalg.norm(area_vectors(corners), axis=1)
        is_large = (areas > most_area * (1 + 1e-9)) | (
            (sides.max(1) > longest * (1 + 1e-9)) & (areas > 0.1 * most_area)
        )
        done.append((corners[~is_large], sources[~is_large]))
        if not is_large.any():
            return np.concatenate([each for each, _ in done]), np.concatenate([each for _, each in done])
        order = (sides[is_large].argmax(1)[:, None] + np.arange(3)) % 3
        a, b, c = corners[np.flatnonzero(is_large)[:, None], order].transpose(1, 0, 2)
        corners = np.stack([a, (a + b) / 2, c, (a + b) / 2, b, c], 1).reshape(-1, 3, 3)
        sources = np.repeat(sources[is_large], 2)
