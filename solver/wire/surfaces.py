"""The surfaces near a point of a wire. Colliders are taken at their bodies' present poses."""

from __future__ import annotations

from ..collision.distances import from_solid
from ..collision.records import GROUND, MESH, Collider
from ..collision.tree import next_overlap
from ..collision.triangles import nearest_to_origin, triangle_at, unit_normal
from ..jit import helper
from ..math.rotations import compose, rotate, unrotate
from ..math.vectors import ONES, Quat, Vec3, add_scaled, dot, length
from .records import MAX_TOUCHES, Surroundings


@helper
def pose_of(around: Surroundings, collider: Collider) -> tuple[Vec3, Quat]:
    body = around.bodies[collider.body]
    return (
        body.position + rotate(body.orientation, collider.local_position),
        compose(body.orientation, collider.local_orientation),
    )


@helper
def next_collider(around: Surroundings, start: int, lower: Vec3, upper: Vec3) -> int:
    """The first leaf of the tree from `start` on whose collider the wire can meet in this box, or −1."""
    leaf = next_overlap(around.tree, 0, start, lower, upper) if len(around.colliders) else -1
    while leaf >= 0:
        index = around.tree[leaf].item
        if around.frictions[index] >= 0.0 and around.colliders[index].is_enabled:
            break
        leaf = next_overlap(around.tree, 0, leaf + 1, lower, upper)
    return leaf


@helper
def _keep_touch(around: Surroundings, count: int, index: int, point: Vec3, normal: Vec3, distance: float) -> int:
    """Of two places on one body, one that lies in or behind the other's plane cannot be reached first."""
    touches, body, position = around.touches, around.colliders[index].body, add_scaled(point, -distance, normal)
    kept, tolerance = 0, 1e-3 * abs(distance) + 1e-12
    for place in range(count):
        other = touches[place]
        is_nearer = around.colliders[other.collider].body == body and other.distance <= distance
        if is_nearer and dot(position - other.position, other.normal) < tolerance:
            return count
    for place in range(count):
        other = touches[place]
        is_further = around.colliders[other.collider].body == body and other.distance > distance
        if not (is_further and dot(other.position - position, normal) < 1e-3 * abs(other.distance) + 1e-12):
            touches[kept] = other
            kept += 1
    place = kept
    while place > 0 and touches[place - 1].distance > distance:
        touches[place] = touches[place - 1]
        place -= 1
    touch = touches[place]
    touch.collider, touch.position, touch.normal, touch.distance = index, position, normal, distance
    return min(kept + 1, MAX_TOUCHES)


@helper
def touch_collider(around: Surroundings, count: int, index: int, point: Vec3, reach: float) -> int:
    """Add what this collider has within `reach` to the `count` touches, which are kept nearest first."""
    shape, geometry = around.colliders[index], around.geometry
    position, orientation = pose_of(around, shape)
    local, reach = unrotate(orientation, point - position), reach + shape.rest_offset
    if shape.kind != MESH:
        normal, distance = from_solid(around.geometry, shape, local, reach)
        if distance < reach:
            count = _keep_touch(around, count, index, point, rotate(orientation, normal), distance - shape.rest_offset)
        return count
    lower, upper = local - ONES * reach, local + ONES * reach
    leaf = next_overlap(geometry.nodes, shape.first_node, shape.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(shape, geometry, leaf)
        offset = -nearest_to_origin(a - local, b - local, c - local)
        distance = length(offset)
        if distance < reach:
            face = unit_normal(a, b, c)
            normal = offset / distance if distance > 1e-9 * shape.reach else face
            if shape.interior == GROUND and dot(normal, face) < -0.999:
                normal, distance = face, -distance
            count = _keep_touch(around, count, index, point, rotate(orientation, normal), distance - shape.rest_offset)
        leaf = next_overlap(geometry.nodes, shape.first_node, leaf + 1, lower, upper)
    return count


@helper
def clearance(around: Surroundings, index: int, point: Vec3, reach: float) -> float:
    """The distance from one collider, or `reach` if that is less."""
    return around.touches[0].distance if touch_collider(around, 0, index, point, reach) else reach


@helper
def find_touches(around: Surroundings, point: Vec3, reach: float, substep: float, depth: float) -> int:
    """Fill the touches with what is within `reach`, or comes there in `substep`.

    A shape that holds the point deeper than `depth` is left out, unless it is the ground.
    """
    lower, upper, count = point - ONES * reach, point + ONES * reach, 0
    leaf = next_collider(around, 0, lower, upper)
    while leaf >= 0:
        index = around.tree[leaf].item
        shape, leaf = around.colliders[index], next_collider(around, leaf + 1, lower, upper)
        body = around.bodies[shape.body]
        if shape.kind < MESH:
            position, orientation = pose_of(around, shape)
            if from_solid(around.geometry, shape, unrotate(orientation, point - position), 0.0)[1] < -depth:
                continue
        travel = (length(body.velocity) + length(body.spin) * length(point - body.position)) * substep
        count = touch_collider(around, count, index, point, reach + travel)
    return count
