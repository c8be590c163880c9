"""Turns a model's shapes into colliders and the geometry they share."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..jit import zeros
from ..math import poses
from ..math.vectors import Vec3
from ..model import Model
from .broad_phase import PairFilter
from .hull import Hull
from .records import HULL, MESH, PLANE, Bounds, Collider, Face, Geometry, TreeNode
from .tree import build_tree


class ColliderBuilder:
    def __init__(self) -> None:
        self._vertices = [np.zeros((0, 3))]
        self._faces = [zeros(Face, 0)]
        self._nodes = [zeros(TreeNode, 0)]
        self._vertex_count = self._face_count = self._node_count = 0
        self._hulls: dict[Hull, dict[str, Any]] = {}

    def _add_vertices(self, vertices: np.ndarray) -> int:
        self._vertices.append(vertices)
        self._vertex_count += len(vertices)
        return self._vertex_count - len(vertices)

    def hull(self, hull: Hull) -> dict[str, Any]:
        if hull not in self._hulls:
            lower, upper = hull.vertices.min(0), hull.vertices.max(0)
            centre = (lower + upper) / 2
            heights = (hull.vertices - centre) @ hull.normals.T
            faces = zeros(Face, len(hull.normals))
            faces["normal"], faces["offset"] = hull.normals, heights.max(0)
            faces["first_corner"] = [self._add_vertices(polygon - centre) for polygon in hull.polygons]
            faces["corner_count"] = [len(polygon) for polygon in hull.polygons]
            self._hulls[hull] = {
                "kind": HULL,
                "centre": centre,
                "half_size": (upper - lower) / 2,
                "thickness": np.ptp(heights, axis=0).min() / 2,
                "first_vertex": self._add_vertices(hull.vertices - centre),
                "vertex_count": len(hull.vertices),
                "first_face": self._face_count,
                "face_count": len(faces),
            }
            self._faces.append(faces)
            self._face_count += len(faces)
        return dict(self._hulls[hull])

    def mesh(self, corners: np.ndarray) -> dict[str, Any]:
        lower, upper = corners.min((0, 1)), corners.max((0, 1))
        centre = (lower + upper) / 2
        corners = corners - centre
        bounds, nodes = zeros(Bounds, len(corners)), zeros(TreeNode, 2 * len(corners) - 1)
        bounds["lower"], bounds["upper"], bounds["item"] = corners.min(1), corners.max(1), np.arange(len(corners))
        build_tree(bounds, nodes)
        self._nodes.append(nodes)
        self._node_count += len(nodes)
        return {
            "kind": MESH,
            "centre": centre,
            "half_size": (upper - lower) / 2,
            "thickness": math.inf,
            "first_vertex": self._add_vertices(corners.reshape(-1, 3)),
            "first_node": self._node_count - len(nodes),
        }

    def geometry(self) -> Geometry:
        vertices = zeros(Vec3, self._vertex_count)
        vertices["lanes"] = np.concatenate(self._vertices)
        return Geometry(vertices, np.concatenate(self._faces), np.concatenate(self._nodes))


def build_colliders(model: Model, bodies: Any) -> tuple[Any, Geometry]:
    shapes = [(index, shape) for index, body in enumerate(model.bodies) for shape in body.shapes]
    colliders, centres = zeros(Collider, len(shapes)), np.zeros((len(shapes), 3))
    builder = ColliderBuilder()
    for collider, centre, (body_index, shape) in zip(colliders, centres, shapes, strict=True):
        values = shape._collider(builder)
        centre[:] = values.pop("centre", 0.0)
        values.update(body=body_index, friction=shape.material.friction, restitution=shape.material.restitution)
        for name, value in values.items():
            collider[name] = value
    if shapes:
        frames = poses.pose([shape.position for _, shape in shapes], [shape.orientation for _, shape in shapes])
        frames[:, :3] = poses.transform(frames, centres)
        owners = bodies[colliders["body"]]
        local = poses.compose(poses.pose(owners["origin_position"], owners["origin_orientation"]), frames)
        colliders["local_position"], colliders["local_orientation"] = local[:, :3], local[:, 3:]
    colliders["reach"] = np.linalg.norm(colliders["half_size"], axis=1)
    by_rank = np.lexsort((colliders["reach"] + colliders["rounding"], colliders["kind"] >= PLANE))
    colliders["rank"][by_rank] = np.arange(len(shapes))
    colliders["padded_lower"] = math.inf
    return colliders, builder.geometry()


def build_filter(model: Model, colliders: Any, excluded_keys: set[int]) -> PairFilter:
    """Shapes with the same groups share a class, so a pair is decided by one look-up."""
    classes: dict[frozenset[str], int] = {}
    colliders["filter_class"] = [
        classes.setdefault(frozenset(shape.groups), len(classes)) for body in model.bodies for shape in body.shapes
    ]
    collide = np.ones((len(classes), len(classes)), bool)
    for pair in model.disabled_pairs:
        first, second = (np.array([name in groups for groups in classes], bool) for name in pair)
        collide &= ~(np.outer(first, second) | np.outer(second, first))
    return PairFilter(collide.ravel(), len(classes), np.array(sorted(excluded_keys), np.int64))  # type: ignore[arg-type]
