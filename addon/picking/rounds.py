"""Finds the hole or the pin that a point on a mesh belongs to."""

from __future__ import annotations

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from .creases import FLAT_COSINE, Creases, unit

# A hexagon passes for a circle, and a rounded end does, but neither a square nor a rounded corner.
_SHARPEST_COSINE, _LEAST_SWEEP, _LEAST_SIDES = math.cos(math.radians(61)), math.radians(149), 4
# As a share of the radius.
_OFF_CIRCLE = 4e-3
_MOST_TRIED = 32


class Ring(NamedTuple):
    centre: np.ndarray
    axis: np.ndarray
    radius: float

    def distance_to(self, point: np.ndarray) -> np.ndarray:
        offsets = point - self.centre
        heights = offsets @ self.axis
        return np.hypot(heights, np.linalg.norm(offsets - heights[..., None] * self.axis, axis=-1) - self.radius)

    def shares_axis_with(self, other: Ring) -> bool:
        aside = np.linalg.norm(np.cross(other.centre - self.centre, self.axis))
        return bool(abs(self.axis @ other.axis) > FLAT_COSINE and aside < 0.02 * self.radius)


class Round(NamedTuple):
    """A rim has one ring. A wall has one at each end, unless it is a ball's or a tyre's."""

    rings: list[Ring]
    is_wall: bool


def _fit_ring(points: np.ndarray, axis: np.ndarray | None = None) -> Ring:
    """By least squares, as seen along the axis."""
    middle = points.mean(0)
    offsets = points - middle
    axis = np.linalg.eigh(offsets.T @ offsets)[1][:, 0] if axis is None else axis
    plane = np.linalg.svd(axis[None])[2][1:]
    flat = offsets @ plane.T
    size = np.abs(flat).max() or 1.0
    fitted = np.linalg.lstsq(np.column_stack([2 * flat, np.full(len(flat), size)]), (flat**2).sum(1), None)[0]
    return Ring(middle + fitted[:2] @ plane, axis, float(np.linalg.norm(flat - fitted[:2], axis=1).mean()))


def _onward(mesh: Creases, before: int, corner: int) -> list[int]:
    """The corners that may come next on a circle, the straightest way first."""
    way, others = unit(mesh.vertices[corner] - mesh.vertices[before]), mesh.neighbours(corner)
    cosines = unit(mesh.vertices[others] - mesh.vertices[corner]) @ way
    ahead = [int(others[index]) for index in (-cosines).argsort() if cosines[index] > _SHARPEST_COSINE]
    return [mesh.corner_beyond(corner, other) for other in ahead]


def _follow(mesh: Creases, corners: list[int]) -> None:
    """Adds corners for as long as they are on the circle of those before."""
    seen, ring = set(corners), _fit_ring(mesh.vertices[corners])
    while True:
        ahead = [
            corner
            for corner in _onward(mesh, *corners[-2:])
            if corner not in seen and ring.distance_to(mesh.vertices[corner]) < _OFF_CIRCLE * ring.radius
        ]
        if not ahead:
            return
        corners.append(ahead[0])
        seen.add(ahead[0])
        if len(corners) < 8 or not len(corners) % 8:
            ring = _fit_ring(mesh.vertices[corners])


def _sweep(points: np.ndarray, ring: Ring) -> float:
    """The angle that they cover: a whole turn, less the widest gap."""
    x, y = np.linalg.svd(ring.axis[None])[2][1:] @ (points - ring.centre).T
    angles = np.sort(np.arctan2(y, x))
    return math.tau - float(np.diff(angles, append=angles[0] + math.tau).max())


def _ring_through(mesh: Creases, edge: tuple[int, int]) -> tuple[Ring, list[int]] | None:
    for start, end in (edge, edge[::-1]):
        for third in _onward(mesh, start, end):
            corners = [start, end, third]
            for _ in range(2):
                _follow(mesh, corners)
                corners.reverse()
            ring = _fit_ring(mesh.vertices[corners])
            if len(corners) > _LEAST_SIDES and _sweep(mesh.vertices[corners], ring) > _LEAST_SWEEP:
                return ring, corners
    return None


def _cut_wall(mesh: Creases, crease: int) -> list[Ring]:
    """For a wall whose ends are no circles, as a hole across a shaft has. Its creases run along its axis."""
    ways = unit(np.diff(mesh.vertices[mesh.ends], axis=1)[:, 0])
    normals = mesh.normals[mesh.sides]
    is_gentle = np.abs((normals[:, 0] * normals[:, 1]).sum(1)) > _SHARPEST_COSINE
    axis = ways[crease]
    is_along = np.abs(mesh.normals @ axis) < 0.01
    candidates = np.flatnonzero((np.abs(ways @ axis) > FLAT_COSINE) & is_gentle & is_along[mesh.sides].all(1))
    if crease not in candidates:
        return []
    # Seen along the axis, each crease is a point, and a facet leads from one to the next.
    places = mesh.vertices[mesh.ends[candidates, 0]]
    places = places - np.outer(places @ axis, axis)
    found = [int(candidates.searchsorted(crease))]
    for member in found:
        offsets = places - places[member]
        distances = np.linalg.norm(offsets, axis=1)
        for normal in normals[candidates[member]]:
            shares_facet = (np.abs(normals[candidates] @ normal).max(1) > FLAT_COSINE) & (distances > mesh.tolerance)
            reach = np.where(shares_facet & (np.abs(offsets @ normal) < 4 * mesh.tolerance), distances, np.inf)
            if reach.min() < np.inf and reach.argmin() not in found:
                found.append(int(reach.argmin()))
    points, ring = places[found], _fit_ring(places[found], axis)
    if len(found) <= _LEAST_SIDES or ring.distance_to(points).max() > _OFF_CIRCLE * ring.radius:
        return []
    heights = mesh.vertices[mesh.ends[candidates[found]]] @ axis
    ends = [ring._replace(centre=ring.centre + height * axis) for height in (heights.min(), heights.max())]
    return ends if _sweep(points, ring) > _LEAST_SWEEP else []


def round_at(mesh: Creases, normal: np.ndarray, border: np.ndarray) -> Round | None:
    """Of a flat face, the nearest circle on its border. Of a facet of something round, its largest circles."""
    rings: list[Ring] = []
    followed: list[set[int]] = []
    for edge in islice(mesh.straight_edges(border), _MOST_TRIED):
        if not any(corners.issuperset(edge) for corners in followed) and (found := _ring_through(mesh, edge)):
            if abs(found[0].axis @ normal) > FLAT_COSINE:
                return Round([found[0]], is_wall=False)
            rings.append(found[0])
            followed.append(set(found[1]))
    if rings:
        largest = max(ring.radius for ring in rings)
        lead = next(ring for ring in rings if ring.radius > 0.99 * largest)
        return Round([ring for ring in rings if lead.shares_axis_with(ring)], is_wall=True)
    ends = next(filter(None, (_cut_wall(mesh, crease) for crease in border[:4].tolist())), None)
    return Round(ends, is_wall=True) if ends else None
