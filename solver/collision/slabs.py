"""Finds the few triangles of a dense mesh that a convex shape can touch in this substep.

Boxes alone would pass every triangle under the shape. A slab follows a sloping surface closely, and
each node is tested along the way from the shape to it, which is the direction that parts them best.
"""

from __future__ import annotations

import math

from ..jit import Array, helper, kernel
from ..math.rotations import clamp, rotate, unrotate
from ..math.vectors import (
    ONES,
    X_AXIS,
    Z_AXIS,
    ZERO,
    Vec3,
    add_scaled,
    cross,
    dot,
    highest,
    is_below,
    length,
    lowest,
    with_lane,
)
from .closed_forms import from_box
from .records import FRUSTUM, HULL, Collider, Contact, Geometry, Slab, TreeNode
from .support import extent, flank_normal

_MAX_SLAB_TRIANGLES = 4096
_MAX_SEARCHED_FACES = 64


@kernel
def fit_slabs(corners: Array[Vec3], nodes: Array[TreeNode], slabs: Array[Slab]) -> None:
    """The triangles must be in the order of the leaves, which are renumbered to match."""
    first = 0
    for index in range(len(nodes)):
        node, slab, normal = nodes[index], slabs[index], ZERO
        centre, end = (node.lower + node.upper) * 0.5, first + 3 * node.item_count
        least, most = node.lower.z - centre.z, node.upper.z - centre.z
        if node.item_count <= _MAX_SLAB_TRIANGLES:
            for corner in range(first, end, 3):
                area = cross(corners[corner + 1] - corners[corner], corners[corner + 2] - corners[corner])
                normal = add_scaled(normal, math.copysign(1.0, dot(normal, area)), area)
            normal, least, most = normal / length(normal), math.inf, -math.inf
            for corner in range(first, end):
                height = dot(corners[corner] - centre, normal)
                least, most = min(least, height), max(most, height)
        else:
            normal = Z_AXIS
        slab.normal, slab.half_thickness = normal, 0.5 * (most - least)
        slab.middle = add_scaled(centre, 0.5 * (most + least), normal)
        if node.item_count == 1:
            node.item, first = first // 3, end


@helper
def _from_frustum(shape: Collider, point: Vec3) -> tuple[Vec3, float]:
    across = with_lane(point, 2, 0.0)
    spoke = across / length(across) if length(across) > 1e-9 * shape.reach else X_AXIS
    bottom, top = (
        with_lane(spoke * shape.bottom_radius, 2, -shape.half_size.z),
        with_lane(spoke * shape.top_radius, 2, shape.half_size.z),
    )
    flank, beyond_cap = flank_normal(shape, spoke), abs(point.z) - shape.half_size.z
    beyond_flank = dot(point - bottom, flank)
    is_over_cap = beyond_cap > 0.0 and length(across) < (shape.top_radius if point.z > 0.0 else shape.bottom_radius)
    if is_over_cap or 0.0 >= beyond_cap >= beyond_flank:
        return Z_AXIS * math.copysign(1.0, point.z), beyond_cap
    share = dot(point - bottom, top - bottom) / dot(top - bottom, top - bottom)
    if 0.0 < share < 1.0 or max(beyond_cap, beyond_flank) <= 1e-9 * shape.reach:
        return flank, beyond_flank
    offset = point - add_scaled(bottom, clamp(share, 0.0, 1.0), top - bottom)
    return offset / length(offset), length(offset)


@helper
def away_from(shape: Collider, geometry: Geometry, point: Vec3) -> tuple[Vec3, float]:
    """The normal of a plane that the shape lies behind, and the point's height over it."""
    if shape.kind == FRUSTUM:
        return _from_frustum(shape, point)
    direction, distance = from_box(shape.half_size, point)
    if shape.kind != HULL or shape.face_count > _MAX_SEARCHED_FACES:
        return direction, distance - shape.rounding
    distance = -math.inf
    for index in range(shape.first_face, shape.first_face + shape.face_count):
        face = geometry.faces[index]
        if dot(face.normal, point) - face.offset > distance:
            direction, distance = face.normal, dot(face.normal, point) - face.offset
    return direction, distance


@helper
def _is_clear(node: TreeNode, slab: Slab, b: Collider, pair: Contact, geometry: Geometry) -> bool:
    offset, half = slab.middle - pair.position, (node.upper - node.lower) * 0.5
    direction, distance = away_from(b, geometry, unrotate(pair.orientation, offset))
    direction = rotate(pair.orientation, direction)
    lean = dot(direction, slab.normal)
    spread = dot(abs(add_scaled(direction, -lean, slab.normal)), half) + abs(lean) * slab.half_thickness
    closing = dot(direction, pair.travel + cross(pair.turn, offset)) + length(pair.turn) * min(
        length(half), 2.0 * b.reach
    )
    return distance - spread > pair.slack + max(closing, 0.0)


@helper
def swept_bounds(b: Collider, pair: Contact) -> tuple[Vec3, Vec3]:
    half = extent(b, pair.orientation) + ONES * (pair.slack + length(pair.turn) * b.reach)
    return pair.position - half + lowest(pair.travel, ZERO), pair.position + half + highest(pair.travel, ZERO)


@helper
def next_touchable(
    mesh: Collider, b: Collider, pair: Contact, geometry: Geometry, start: int, lower: Vec3, upper: Vec3
) -> int:
    """The first such leaf from node `start` on, within b's swept bounds, or −1."""
    end = mesh.first_node + 2 * geometry.nodes[mesh.first_node].item_count - 1
    size = length(upper - lower)
    while start < end:
        node = geometry.nodes[start]
        is_worth_testing = node.item_count == 1 or length(node.upper - node.lower) < size
        if not is_below(highest(node.lower, lower), lowest(node.upper, upper)) or (
            is_worth_testing and _is_clear(node, geometry.slabs[start], b, pair, geometry)
        ):
            start += 2 * node.item_count - 1
        elif node.item_count == 1:
            return start
        else:
            start += 1
    return -1
