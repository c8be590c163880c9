"""A mesh, and what is worked out from it. Equal meshes share that work."""

from __future__ import annotations

import hashlib
from functools import cached_property

import numpy as np

from .solids import Solid, area_vectors, enclosed_solid, sheet_solid
from .topology import Topology, find_topology

SHEET_THICKNESS = 0.01
_REMEMBERED_TRIANGLES = 2_000_000
_remembered: dict[bytes, Surface] = {}


class Surface:
    def __init__(self, vertices: np.ndarray, triangles: np.ndarray) -> None:
        """Keeps the triangles that have an area."""
        edge, other = (vertices[triangles[:, corner]] - vertices[triangles[:, 0]] for corner in (1, 2))
        normals = np.cross(edge, other)
        squares = [np.einsum("ti,ti->t", vectors, vectors) for vectors in (normals, edge, other)]
        self.vertices, self.triangles = vertices, triangles[squares[0] > 1e-20 * squares[1] * squares[2]]

    @cached_property
    def topology(self) -> Topology:
        return find_topology(self.vertices, self.triangles)

    @cached_property
    def solid(self) -> Solid:
        corners = self.topology.vertices[self.topology.triangles]
        if self.topology.is_closed:
            return enclosed_solid(corners)
        return sheet_solid(corners, SHEET_THICKNESS * np.ptp(corners, axis=(0, 1)).max())

    @cached_property
    def thickness(self) -> float:
        """The length that tolerances are shares of: half a cube's side, or a plate's thickness and a half."""
        corners = self.topology.vertices[self.topology.triangles]
        return 3 * self.solid.volume / float(np.linalg.norm(area_vectors(corners), axis=1).sum())


def surface_of(vertices: np.ndarray, triangles: np.ndarray) -> Surface:
    vertices, triangles = np.array(vertices, float, order="C"), np.array(triangles, np.int64, order="C")
    key = hashlib.sha256(vertices.data).digest() + hashlib.sha256(triangles.data).digest()
    if key not in _remembered:
        if sum(len(surface.triangles) + 2000 for surface in _remembered.values()) > _REMEMBERED_TRIANGLES:
            _remembered.clear()
        _remembered[key] = Surface(vertices, triangles)
    return _remembered[key]
