"""A path: a cubic spline through points, by its own length, with a frame that has Z along it."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import Any

import numpy as np

from ..jit import Array, helper, zeros
from ..math.poses import unit
from ..math.rotations import clamp, from_axes
from ..math.vectors import Quat, Vec3, add_scaled, cross, dot, length
from .records import JointRecord, PathNode

_LEAST_NODES = 256


# Continuous curvature needs  h₊ m₋ + 2 (h₋ + h₊) m + h₋ m₊ = 3 (h₊ d₋ + h₋ d₊),  for spans h and slopes d.
# The diagonal dominates twofold, so each Jacobi iteration halves the error.
def _tangents(points: np.ndarray, spans: np.ndarray, is_closed: bool) -> np.ndarray:
    slopes, after = np.diff(points, axis=0) / spans[:, None], spans[:, None]
    before, tangents = np.roll(after, 1, 0), np.vstack([slopes, slopes[-1:]])
    for _ in range(50):
        pull = after * (3 * np.roll(slopes, 1, 0) - np.roll(tangents[:-1], 1, 0)) + before * (3 * slopes - tangents[1:])
        inner = pull / (2 * (before + after))
        # An open path ends on parabolas, which keep its curvature.
        ends = (inner[0], inner[0]) if is_closed else (2 * slopes[0] - tangents[1], 2 * slopes[-1] - tangents[-2])
        tangents = np.vstack([ends[0], inner[1:], ends[1]])
    return tangents


def _between(points: np.ndarray, tangents: np.ndarray, spans: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Hermite's cubic, at the same shares of every span."""
    t, start, end = shares[:, None], points[:-1, None], points[1:, None]
    leaving, arriving = tangents[:-1, None] * spans[:, None, None], tangents[1:, None] * spans[:, None, None]
    return start + (end - start) * t * t * (3 - 2 * t) + t * (1 - t) * (leaving * (1 - t) - arriving * t)


def _least_rolling_normals(tangents: np.ndarray, distances: np.ndarray, is_closed: bool) -> np.ndarray:
    normals = [unit(np.cross(tangents[0], np.eye(3)[np.abs(tangents[0]).argmin()]))]
    for last, tangent in pairwise(tangents):
        normals.append(normals[-1] - (last + tangent) * (normals[-1] @ tangent) / max(1 + last @ tangent, 1e-9))
    carried = unit(np.array(normals))
    # What a closed path comes back rolled by is spread along it.
    roll = is_closed * math.atan2(np.cross(carried[-1], carried[0]) @ tangents[0], carried[-1] @ carried[0])
    angles = (roll * distances / distances[-1])[:, None]
    return carried * np.cos(angles) + np.cross(tangents, carried) * np.sin(angles)


def build_path(points: np.ndarray, normals: np.ndarray | None, is_closed: bool) -> Any:
    order = np.arange(len(points) + is_closed) % len(points)
    steps = np.linalg.norm(np.diff(points[order], axis=0), axis=1)
    order = order[np.append(True, steps > 1e-7 * steps.sum())]
    points = points[order]
    spans = np.linalg.norm(np.diff(points, axis=0), axis=1)
    shares = np.linspace(0, 1, math.ceil(_LEAST_NODES / len(spans)), endpoint=False)
    points = np.vstack(
        [_between(points, _tangents(points, spans, is_closed), spans, shares).reshape(-1, 3), points[-1:]]
    )
    spans = np.linalg.norm(np.diff(points, axis=0), axis=1)
    tangents = unit(_tangents(points, spans, is_closed))
    # An arc is longer than its chord by the square of its angle over 24.
    spans *= 1 + np.square(np.diff(tangents, axis=0)).sum(1) / 24
    nodes = zeros(PathNode, len(points))
    nodes["distance"][1:], nodes["point"], nodes["tangent"] = (
        spans.cumsum(),
        points,
        _tangents(points, spans, is_closed),
    )
    nodes["normal"] = _least_rolling_normals(tangents, nodes["distance"], is_closed)
    if normals is not None:
        given, least = normals[order], nodes["normal"][:: len(shares)]
        rolls = np.arctan2((np.cross(least, given) * tangents[:: len(shares)]).sum(1), (least * given).sum(1))
        angles = np.interp(nodes["distance"], nodes["distance"][:: len(shares)], np.unwrap(rolls))[:, None]
        nodes["normal"] = nodes["normal"] * np.cos(angles) + np.cross(tangents, nodes["normal"]) * np.sin(angles)
    return nodes


@helper
def point_on_path(joint: JointRecord, nodes: Array[PathNode], distance: float) -> tuple[Vec3, Vec3, Vec3]:
    """The point, the unit tangent and roughly the normal. An open path goes straight on beyond its ends."""
    low, high = joint.first_node, joint.first_node + joint.node_count - 1
    total = nodes[high].distance
    if joint.is_closed:
        distance -= total * math.floor(distance / total)
    within = clamp(distance, 0.0, total)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if nodes[middle].distance <= within else (low, middle)
    start, end = nodes[low], nodes[high]
    span = end.distance - start.distance
    t, chord = (within - start.distance) / span, end.point - start.point
    point = (
        start.point
        + chord * (t * t * (3.0 - 2.0 * t))
        + (start.tangent * (1.0 - t) - end.tangent * t) * (span * t * (1.0 - t))
    )
    tangent = (
        chord * (6.0 * t * (1.0 - t) / span)
        + start.tangent * ((1.0 - t) * (1.0 - 3.0 * t))
        + end.tangent * (t * (3.0 * t - 2.0))
    )
    tangent = tangent / length(tangent)
    return (
        add_scaled(point, distance - within, tangent),
        tangent,
        add_scaled(start.normal, t, end.normal - start.normal),
    )


@helper
def frame_on_path(joint: JointRecord, nodes: Array[PathNode], distance: float) -> tuple[Vec3, Quat]:
    point, tangent, normal = point_on_path(joint, nodes, distance)
    side = cross(tangent, normal)
    side = side / length(side)
    return point, from_axes(cross(side, tangent), side, tangent)


@helper
def nearest_on_path(joint: JointRecord, nodes: Array[PathNode], point: Vec3, distance: float) -> float:
    """Near `distance`, so that a path may cross itself."""
    total = nodes[joint.first_node + joint.node_count - 1].distance
    for _ in range(12):
        on_path, tangent, _normal = point_on_path(joint, nodes, distance)
        step = dot(point - on_path, tangent)
        distance += step
        if abs(step) < 1e-12 * total:
            break
    return distance
