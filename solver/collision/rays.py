"""The first collider that a ray meets."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot, highest, length, lowest
from .distances import from_solid
from .records import MESH, Collider, Geometry, TreeNode
from .tree import next_overlap
from .triangles import triangle_at

_MAX_ADVANCES = 16
# Of a triangle, so that no ray slips between two.
_EDGE_MARGIN = 1e-9


# Newton's method on the distance. A convex shape lies behind each tangent plane, so it never overshoots.
@helper
def _cast_on_solid(shape: Collider, geometry: Geometry, start: Vec3, heading: Vec3, reach: float) -> tuple[float, Vec3]:
    travel = 0.0
    for advance in range(_MAX_ADVANCES):
        normal, distance = from_solid(geometry, shape, add_scaled(start, travel, heading), 0.0)
        if dot(normal, heading) >= 0.0 or travel > reach or (advance == 0 and distance < 0.0):
            break
        travel -= distance / dot(normal, heading)
        if abs(distance) < 1e-9 * reach:
            return travel, normal
    return math.inf, heading


# Möller and Trumbore 1997.
@helper
def _cast_on_mesh(shape: Collider, geometry: Geometry, start: Vec3, heading: Vec3, reach: float) -> tuple[float, Vec3]:
    end, nearest, normal = add_scaled(start, reach, heading), math.inf, heading
    lower, upper = lowest(start, end), highest(start, end)
    leaf = next_overlap(geometry.nodes, shape.first_node, shape.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(shape, geometry, leaf)
        face, swept = cross(b - a, c - a), cross(start - a, heading)
        facing = -dot(face, heading)
        if facing != 0.0:
            share, other, travel = (
                dot(c - a, swept) / facing,
                -dot(b - a, swept) / facing,
                dot(start - a, face) / facing,
            )
            if min(share, other, 1.0 - share - other) >= -_EDGE_MARGIN and 0.0 <= travel < nearest:
                nearest, normal = travel, face * (math.copysign(1.0, facing) / length(face))
        leaf = next_overlap(geometry.nodes, shape.first_node, leaf + 1, lower, upper)
    return nearest, normal


@helper
def cast_on(shape: Collider, geometry: Geometry, start: Vec3, heading: Vec3, reach: float) -> tuple[float, Vec3]:
    """In the collider's frame: the distance, which is infinite for a miss, and the normal."""
    if shape.kind == MESH:
        return _cast_on_mesh(shape, geometry, start, heading, reach)
    return _cast_on_solid(shape, geometry, start, heading, reach)


@helper
def cast_ray(
    colliders: Array[Collider],
    tree: Array[TreeNode],
    geometry: Geometry,
    frictions: Array[float],
    first_friction: int,
    start: Vec3,
    heading: Vec3,
    reach: float,
) -> tuple[int, float, Vec3]:
    """The collider or −1, the distance and the normal. Colliders with a negative friction are passed."""
    end, found, normal = add_scaled(start, reach, heading), -1, heading
    lower, upper = lowest(start, end), highest(start, end)
    leaf = next_overlap(tree, 0, 0, lower, upper) if len(colliders) else -1
    while leaf >= 0:
        index = tree[leaf].item
        shape, leaf = colliders[index], next_overlap(tree, 0, leaf + 1, lower, upper)
        if frictions[first_friction + index] < 0.0 or not shape.is_enabled:
            continue
        local, way = unrotate(shape.orientation, start - shape.position), unrotate(shape.orientation, heading)
        distance, side = cast_on(shape, geometry, local, way, reach)
        if distance < reach:
            found, reach, normal = index, distance, rotate(shape.orientation, side)
    return found, reach, normal
