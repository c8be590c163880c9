"""Collects the vertices, faces, trees and fields that colliders share."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..geometry.hull import Hull
from ..geometry.surface import Surface
from ..jit import zeros
from ..math.vectors import Vec3
from .distance_field import lay_out_grid
from .records import CLOSED, FIELD, GROUND, HULL, MESH, SHEET, Bounds, Face, Field, Geometry, Slab, TreeNode
from .slabs import fit_slabs
from .tree import build_tree

# Knowing where a mesh bends saves time against other meshes, but for a large still one it takes too long.
_MAX_STUDIED_TRIANGLES = 100_000
_ALL_FEATURES = 63


def _as_vectors(points: np.ndarray) -> Any:
    return np.ascontiguousarray(points).reshape(-1, 3).view(zeros(Vec3, 0).dtype).ravel()


class _Pool:
    def __init__(self, item: type) -> None:
        self._chunks, self._count = [zeros(item, 0)], 0

    def add(self, chunk: Any) -> int:
        """Returns where it starts."""
        self._chunks.append(chunk)
        self._count += len(chunk)
        return self._count - len(chunk)

    def joined(self) -> Any:
        return self._chunks[1] if len(self._chunks) == 2 else np.concatenate(self._chunks)


class GeometryBuilder:
    """Each method gives the fields of a collider. `is_dynamic` says what the next shape's body is."""

    def __init__(self) -> None:
        self.is_dynamic = False
        self._pools = [_Pool(item) for item in (Vec3, Face, TreeNode, Slab, int, Field, float)]
        self._vertices, self._faces, self._nodes, self._slabs, self._features, self._fields, self._distances = (
            self._pools
        )
        self._known: dict[object, dict[str, Any]] = {}

    def _once(self, key: object, make: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        if key not in self._known:
            self._known[key] = make()
        return dict(self._known[key])

    def _add_vertices(self, points: np.ndarray) -> int:
        return self._vertices.add(_as_vectors(points))

    def _add_hull(self, hull: Hull) -> dict[str, Any]:
        lower, upper = hull.vertices.min(0), hull.vertices.max(0)
        centre = (lower + upper) / 2
        heights = (hull.vertices - centre) @ hull.normals.T
        faces = zeros(Face, len(hull.normals))
        faces["normal"], faces["offset"] = hull.normals, heights.max(0)
        faces["first_corner"] = [self._add_vertices(polygon - centre) for polygon in hull.polygons]
        faces["corner_count"] = [len(polygon) for polygon in hull.polygons]
        return {
            "kind": HULL,
            "centre": centre,
            "half_size": (upper - lower) / 2,
            "thickness": np.ptp(heights, axis=0).min() / 2,
            "first_vertex": self._add_vertices(hull.vertices - centre),
            "vertex_count": len(hull.vertices),
            "first_face": self._faces.add(faces),
            "face_count": len(faces),
        }

    def _add_mesh(self, surface: Surface, interior: int) -> dict[str, Any]:
        is_solid = interior in (CLOSED, FIELD)
        is_studied = is_solid or self.is_dynamic or len(surface.triangles) <= _MAX_STUDIED_TRIANGLES
        mesh = surface.topology if is_studied else surface
        corners = mesh.vertices[mesh.triangles]
        bounds, nodes = zeros(Bounds, len(corners)), zeros(TreeNode, 2 * len(corners) - 1)
        lowers = np.minimum(np.minimum(corners[:, 0], corners[:, 1]), corners[:, 2])
        uppers = np.maximum(np.maximum(corners[:, 0], corners[:, 1]), corners[:, 2])
        lower, upper = lowers.min(0), uppers.max(0)
        if interior == GROUND:  # the broad phase looks this far down for what is buried
            lower[2] -= (upper - lower).max()
        centre = (lower + upper) / 2
        bounds["lower"], bounds["upper"], bounds["item"] = lowers - centre, uppers - centre, np.arange(len(corners))
        build_tree(bounds, nodes)
        corners, slabs = corners[bounds["item"]] - centre, zeros(Slab, len(nodes))
        fit_slabs(_as_vectors(corners), nodes, slabs)
        self._slabs.add(slabs)
        features = surface.topology.features[bounds["item"]] if is_studied else np.full(len(corners), _ALL_FEATURES)
        return {
            "kind": MESH,
            "interior": interior,
            "centre": centre,
            "half_size": (upper - lower) / 2,
            "thickness": surface.thickness if self.is_dynamic else math.inf,
            "first_vertex": self._add_vertices(corners),
            "vertex_count": 3 * len(corners),
            "first_node": self._nodes.add(nodes),
            "first_triangle": self._features.add(features.astype(np.int64)),
        }

    def _add_field(self, surface: Surface, resolution: int) -> dict[str, Any]:
        values, field = self._add_mesh(surface, FIELD), zeros(Field, 1)
        field["first_distance"] = self._distances.add(np.zeros(lay_out_grid(field[0], values["half_size"], resolution)))
        return values | {"field": self._fields.add(field)}

    def hull(self, hull: Hull) -> dict[str, Any]:
        return self._once(hull, lambda: self._add_hull(hull))

    def mesh(self, surface: Surface) -> dict[str, Any]:
        """One that is not dynamic may be a room or a drum, so it is taken for a sheet."""
        interior = CLOSED if self.is_dynamic and surface.topology.is_closed else SHEET
        return self._once((surface, self.is_dynamic), lambda: self._add_mesh(surface, interior))

    def field(self, surface: Surface, resolution: int) -> dict[str, Any]:
        return self._once((surface, self.is_dynamic, resolution), lambda: self._add_field(surface, resolution))

    def ground(self, surface: Surface) -> dict[str, Any]:
        return self._once(surface, lambda: self._add_mesh(surface, GROUND))

    def blank_ground(self, triangle_count: int) -> dict[str, Any]:
        """Room for a mesh whose owner writes its triangles, tree and slabs."""
        self._slabs.add(zeros(Slab, 2 * triangle_count - 1))
        return {
            "kind": MESH,
            "interior": GROUND,
            "thickness": math.inf,
            "first_vertex": self._vertices.add(zeros(Vec3, 3 * triangle_count)),
            "vertex_count": 3 * triangle_count,
            "first_node": self._nodes.add(zeros(TreeNode, 2 * triangle_count - 1)),
            "first_triangle": self._features.add(np.full(triangle_count, _ALL_FEATURES)),
        }

    def geometry(self) -> Geometry:
        """The fields are not filled yet."""
        return Geometry(*(pool.joined() for pool in self._pools))
