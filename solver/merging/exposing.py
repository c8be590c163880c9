"""Finds the members that something foreign is about to reach, so that they get pairs again."""

from __future__ import annotations

from ..collision.distances import from_solid
from ..collision.records import MESH, PLANE, Collider, Geometry, TreeNode, next_collider
from ..collision.support import extent
from ..collision.tree import next_overlap
from ..dynamics.state import REFERENCE_GRAVITY, Rigid
from ..jit import helper
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import ONES, Quat, Vec3, cross, dot, highest, is_below, length, lowest
from .records import CARRIED, WORLD_GROUP, Merged, Scene

# In steps of the present motion, and in sizes of the smallest member.
_AHEAD, _MARGIN = 2.5, 0.1


@helper
def _may_reach(geometry: Geometry, shape: Collider, node: TreeNode, centre: Vec3, turn: Quat, margin: float) -> bool:
    """A leaf is a ball. A convex shape lies wholly behind the plane at its nearest point."""
    sides = (node.upper - node.lower) * 0.5
    point, radius = unrotate(turn, node.lower + sides - centre), sides.x if node.item_count == 1 else length(sides)
    if shape.kind == MESH:
        half = ONES * (radius + margin)
        return next_overlap(geometry.nodes, shape.first_node, shape.first_node, point - half, point + half) >= 0
    way, distance = from_solid(geometry, shape, point, 0.0)
    return distance < margin + (radius if shape.wall > 0.0 else min(radius, dot(sides, abs(rotate(turn, way)))))


@helper
def _expose_near(
    scene: Scene, merged: Merged, number: int, shape: Collider, centre: Vec3, turn: Quat, margin: float
) -> None:
    """The collider is at this pose in the host's frame."""
    ledger, index = merged.ledger[0], merged.groups[number].first_node
    half, end = (
        extent(shape, turn) + ONES * (margin if shape.kind != PLANE else 1e30),
        index + 2 * merged.nodes[index].item_count - 1,
    )
    while index < end:
        node = merged.nodes[index]
        is_near = is_below(highest(node.lower, centre - half), lowest(node.upper, centre + half))
        is_near = is_near and _may_reach(scene.geometry, shape, node, centre, turn, margin)
        if is_near and node.item_count == 1 and merged.rests[node.item].state == CARRIED:
            merged.rests[node.item].exposed_until = ledger.step + ledger.exposure
            ledger.is_changed |= scene.bodies[node.item].idle_run > 0
        index += 1 if is_near else 2 * node.item_count - 1


@helper
def _expose_group(scene: Scene, merged: Merged, number: int, host: Rigid, shape: Collider, body: Rigid) -> None:
    group, step = merged.groups[number], merged.ledger[0].step_length
    position = body.position + rotate(body.orientation, shape.local_position)
    closing = body.last_velocity - host.last_velocity - cross(host.last_spin, body.position - host.position)
    reach = length(shape.local_position) + shape.reach + shape.rounding
    speed = length(closing) + length(body.last_spin - host.last_spin) * reach
    if body.is_static:
        speed = length(host.last_velocity) + length(host.last_spin) * group.radius
    margin = _AHEAD * step * (speed + _AHEAD * step * REFERENCE_GRAVITY) + _MARGIN * group.least_reach
    margin += max(shape.contact_offset, 0.0) + max(shape.rest_offset, 0.0)
    if shape.kind == PLANE or length(position - host.position) < group.radius + shape.reach + shape.rounding + margin:
        turn = compose(inverse(host.orientation), compose(body.orientation, shape.local_orientation))
        _expose_near(scene, merged, number, shape, unrotate(host.orientation, position - host.position), turn, margin)


@helper
def expose_members(scene: Scene, merged: Merged) -> None:
    """Sensors count even on the host, and so do shapes that are switched off, which may stand for a ray."""
    for number in range(WORLD_GROUP, 0 if merged.ledger[0].exposes_all else len(merged.groups)):
        group = merged.groups[number]
        index = next_collider(scene.colliders, -1) if group.carried else len(scene.colliders)
        while index < len(scene.colliders):
            shape = scene.colliders[index]
            body = scene.bodies[shape.body]
            if body.group != number or (shape.is_sensor and not body.is_member):
                _expose_group(scene, merged, number, scene.bodies[group.host], shape, body)
            index = next_collider(scene.colliders, index)
