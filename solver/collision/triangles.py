"""Questions about the triangles of a mesh, in the mesh's frame."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import helper
from ..math.rotations import clamp, rotate
from ..math.vectors import (
    ONES,
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Quat,
    Vec3,
    add_scaled,
    cross,
    dot,
    highest,
    length,
    lowest,
)
from .records import Collider, Geometry
from .tree import next_overlap


class Probe(NamedTuple):
    """All that lies within `distance` of a turned box."""

    centre: Vec3
    axis_x: Vec3
    axis_y: Vec3
    axis_z: Vec3
    half: Vec3
    extent: Vec3
    distance: float


@helper
def make_probe(centre: Vec3, orientation: Quat, half: Vec3, distance: float) -> Probe:
    x, y, z = rotate(orientation, X_AXIS), rotate(orientation, Y_AXIS), rotate(orientation, Z_AXIS)
    return Probe(centre, x, y, z, half, abs(x * half.x) + abs(y * half.y) + abs(z * half.z), distance)


@helper
def triangle_at(mesh: Collider, geometry: Geometry, leaf: int) -> tuple[Vec3, Vec3, Vec3]:
    first = mesh.first_vertex + 3 * geometry.nodes[leaf].item
    return geometry.vertices[first], geometry.vertices[first + 1], geometry.vertices[first + 2]


@helper
def unit_normal(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    normal = cross(b - a, c - a)
    return normal / length(normal)


@helper
def along_probe(probe: Probe, vector: Vec3) -> Vec3:
    return Vec3(dot(probe.axis_x, vector), dot(probe.axis_y, vector), dot(probe.axis_z, vector))


@helper
def _is_beyond(gaps: Vec3, distance: float) -> bool:
    gaps = highest(gaps, ZERO)
    return dot(gaps, gaps) > distance * distance


@helper
def _misses_box(probe: Probe, lower: Vec3, upper: Vec3) -> bool:
    offset, half = (lower + upper) * 0.5 - probe.centre, (upper - lower) * 0.5
    if _is_beyond(abs(offset) - half - probe.extent, probe.distance):
        return True
    turned = Vec3(dot(abs(probe.axis_x), half), dot(abs(probe.axis_y), half), dot(abs(probe.axis_z), half))
    return _is_beyond(abs(along_probe(probe, offset)) - turned - probe.half, probe.distance)


@helper
def _misses_triangle(probe: Probe, a: Vec3, b: Vec3, c: Vec3) -> bool:
    a, b = along_probe(probe, a - probe.centre), along_probe(probe, b - probe.centre)
    c = along_probe(probe, c - probe.centre)
    if _is_beyond(highest(lowest(lowest(a, b), c), -highest(highest(a, b), c)) - probe.half, probe.distance):
        return True
    normal = cross(b - a, c - a)
    return abs(dot(normal, a)) - dot(abs(normal), probe.half) > probe.distance * length(normal)


@helper
def next_near(mesh: Collider, geometry: Geometry, start: int, probe: Probe) -> int:
    """The first leaf from node `start` on whose triangle may reach into the probe, or −1."""
    end = mesh.first_node + 2 * geometry.nodes[mesh.first_node].item_count - 1
    while start < end:
        node = geometry.nodes[start]
        if _misses_box(probe, node.lower, node.upper):
            start += 2 * node.item_count - 1
            continue
        if node.item_count == 1:
            a, b, c = triangle_at(mesh, geometry, start)
            if not _misses_triangle(probe, a, b, c):
                return start
        start += 1
    return -1


@helper
def nearest_to_origin(a: Vec3, b: Vec3, c: Vec3) -> Vec3:
    normal, nearest, least = cross(b - a, c - a), a, math.inf
    for _ in range(3):
        if dot(cross(a, b), normal) < 0.0:
            edge = b - a
            point = add_scaled(a, clamp(-dot(a, edge) / dot(edge, edge), 0.0, 1.0), edge)
            if dot(point, point) < least:
                nearest, least = point, dot(point, point)
        a, b, c = b, c, a
    return nearest if least < math.inf else normal * (dot(a, normal) / dot(normal, normal))


@helper
def outlook(mesh: Collider, geometry: Geometry, point: Vec3, direction: Vec3, tolerance: float, slope: float) -> float:
    """How nearly some triangle through `point` looks along `direction`, as a cosine.

    It is −2 if one of them rises that way more steeply than `slope`, so that nothing can touch there.
    Asking the tree instead of a table of neighbours also serves unwelded meshes and T-junctions.
    """
    lower, upper, best = point - ONES * tolerance, point + ONES * tolerance, -1.0
    leaf = next_overlap(geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, geometry, leaf)
        leaf = next_overlap(geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
        a, b, c = a - point, b - point, c - point
        if length(nearest_to_origin(a, b, c)) > tolerance:
            continue
        best = max(best, dot(unit_normal(a, b, c), direction))
        for _ in range(3):
            # A point on an edge sees the triangle rise across that edge, however long the edge is.
            base = add_scaled(b, -dot(b, c - b) / dot(c - b, c - b), c - b)
            away = a - base
            if length(base) < tolerance < min(length(b), length(c)):
                away = add_scaled(away, -dot(away, c - b) / dot(c - b, c - b), c - b)
            else:
                away = a
            if dot(away, direction) > tolerance + slope * length(away):
                return -2.0
            a, b, c = b, c, a
    return best
