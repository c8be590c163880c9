"""How deep a point is buried in a distance field or under a height field, and the way out."""

from __future__ import annotations

import math

from ..jit import helper
from ..math.vectors import ONES, Z_AXIS, ZERO, Vec3, cross, dot, is_below, length, with_lane
from .records import GROUND, Collider, Field, Geometry
from .tree import next_overlap
from .triangles import nearest_to_origin, triangle_at, unit_normal


@helper
def nearest_surface(mesh: Collider, geometry: Geometry, point: Vec3, reach: float) -> tuple[float, Vec3]:
    """The signed distance to a closed mesh and its gradient; `reach` if the mesh is further than that."""
    lower, upper = point - ONES * reach, point + ONES * reach
    least, side, outward = reach, 1.0, Z_AXIS
    leaf = next_overlap(geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, geometry, leaf)
        offset = -nearest_to_origin(a - point, b - point, c - point)
        distance, normal = length(offset), unit_normal(a, b, c)
        lean = dot(offset, normal) / max(distance, 1e-300)
        # Of the triangles that share the nearest edge, the one that faces the point best knows the side.
        if distance < least * (1.0 - 1e-9) or (distance <= least * (1.0 + 1e-9) and abs(lean) > abs(side)):
            least, side, outward = distance, lean, normal
            lower, upper = point - ONES * (1.001 * least), point + ONES * (1.001 * least)
        leaf = next_overlap(geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
    return math.copysign(least, side), outward


@helper
def _interpolate(field: Field, geometry: Geometry, point: Vec3) -> tuple[float, Vec3]:
    """Trilinear, with the gradient. Infinite outside the grid."""
    place = (point - field.lower) / field.cell
    if not (is_below(ZERO, place) and is_below(place, field.counts - ONES * 1.001)):
        return math.inf, Z_AXIS
    x, y, z = int(place.x), int(place.y), int(place.z)
    share, distance, gradient = place - Vec3(float(x), float(y), float(z)), 0.0, ZERO
    for corner in range(8):
        i, j, k = corner >> 2, corner >> 1 & 1, corner & 1
        node = ((x + i) * int(field.counts.y) + y + j) * int(field.counts.z) + z + k
        value, signs = geometry.distances[field.first_distance + node], Vec3(2.0 * i, 2.0 * j, 2.0 * k) - ONES
        weights = (ONES - signs) * 0.5 + signs * share
        distance += value * weights.x * weights.y * weights.z
        gradient += signs * Vec3(weights.y * weights.z, weights.x * weights.z, weights.x * weights.y) * value
    return distance, gradient / length(gradient) if length(gradient) > 1e-6 * field.cell else Z_AXIS


@helper
def _above_ground(mesh: Collider, geometry: Geometry, point: Vec3) -> tuple[float, Vec3]:
    lower, upper = point, with_lane(point, 2, math.inf)
    leaf = next_overlap(geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, geometry, leaf)
        a, b, c = a - point, b - point, c - point
        if min(cross(a, b).z, cross(b, c).z, cross(c, a).z) >= 0.0:
            normal = unit_normal(a, b, c)
            return -dot(a, normal), normal
        leaf = next_overlap(geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
    return math.inf, Z_AXIS


@helper
def burial(mesh: Collider, geometry: Geometry, point: Vec3) -> tuple[float, Vec3]:
    """The signed distance, which only means something when negative, and the outward direction."""
    if mesh.interior == GROUND:
        return _above_ground(mesh, geometry, point)
    field = geometry.fields[mesh.field]
    distance, outward = _interpolate(field, geometry, point)
    if abs(distance) < field.cell:
        return nearest_surface(mesh, geometry, point, 3.0 * field.cell)
    return distance, outward
