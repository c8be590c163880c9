"""Finds which of a body's colliders are its shovel, and their convex outline as seen along the cutting edge."""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np

from ..collision.records import FRUSTUM, HULL, MESH, PLANE, Geometry
from ..math import poses
from .shovel import Frame

_DIRECTIONS = 32
_ANGLES = np.linspace(0.0, 2 * np.pi, _DIRECTIONS, endpoint=False)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)
_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_SPOKES = np.array([spoke for spoke in product((-1.0, 0.0, 1.0), repeat=3) if any(spoke)])
# In heights of the shovel: how near its middle, or else its cutting edge, a part of it lies.
_NEAR_MIDDLE, _NEAR_EDGE = 1.25, 0.2
_LEAST_THICKNESS = 0.01


def outline_points(collider: Any, geometry: Geometry) -> np.ndarray:
    """In the body's principal frame. Their hull is about the collider's."""
    if collider["kind"] in (HULL, MESH):
        first = collider["first_vertex"]
        points = geometry.vertices["lanes"][first : first + collider["vertex_count"]]
    elif collider["kind"] == FRUSTUM:
        ends = (
            (collider["bottom_radius"], -collider["half_size"][2]),
            (collider["top_radius"], collider["half_size"][2]),
        )
        points = np.concatenate([np.insert(_CIRCLE * radius, 2, height, 1) for radius, height in ends])
    else:
        rounding = collider["rounding"] * _SPOKES / np.linalg.norm(_SPOKES, axis=1, keepdims=True)
        points = ((_CORNERS * collider["half_size"])[:, None] + rounding).reshape(-1, 3)
    return poses.rotate(collider["local_orientation"], points) + collider["local_position"]


def is_part_of_shovel(frame: Frame, collider: Any, points: np.ndarray) -> bool:
    flat, along = frame.flatten(points), (points - frame.start) @ frame.across
    if collider["is_sensor"] or collider["kind"] == PLANE:
        return False
    if max(along.min() - frame.width, -along.max()) > _NEAR_EDGE * frame.height:
        return False
    lower, upper = flat.min(0), flat.max(0)
    return bool(
        np.linalg.norm((lower + upper - frame.top) / 2) < _NEAR_MIDDLE * frame.height
        or np.linalg.norm(np.clip(0.0, lower, upper)) < _NEAR_EDGE * frame.height
    )


def convex_profile(frame: Frame, points: np.ndarray) -> np.ndarray:
    """Corners (back, inward), anticlockwise.

    The edge is made sharp: a plate's thickness, and teeth, would rub on the floor that the edge has just cut.
    """
    flat, near = frame.flatten(points), _NEAR_EDGE * frame.height
    is_near = np.linalg.norm(flat, axis=1) < near
    thickness = max(0.0, -flat[is_near, 1].min(initial=0.0))
    flat[:, 1] = np.maximum(flat[:, 1], np.minimum(flat[:, 1] + thickness, 0.0))
    flat[(flat[:, 0] < 0.0) & (np.abs(flat[:, 1]) < near)] = 0.0
    lip = frame.top + _LEAST_THICKNESS * np.array([-frame.top[1], frame.top[0]])
    flat = np.concatenate([[(0.0, 0.0), frame.top, lip], flat])
    # Turned a little, so that no side faces a direction exactly and the order is never in doubt.
    ways = _CIRCLE @ np.array([[1.0, 0.01], [-0.01, 1.0]])
    corners = np.array([flat[(flat @ way).argmax()] for way in ways])
    return corners[np.linalg.norm(corners - np.roll(corners, 1, 0), axis=1) > 1e-6 * frame.height]
