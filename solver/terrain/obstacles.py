"""The colliders that soil meets, at their bodies' present poses."""

from __future__ import annotations

import math

from ..collision.distances import from_solid
from ..collision.records import MESH, Collider
from ..collision.tree import next_overlap
from ..collision.triangles import nearest_to_origin, triangle_at
from ..jit import helper
from ..math.rotations import compose, rotate, unrotate
from ..math.vectors import ONES, Z_AXIS, Quat, Vec3, length
from .records import Ground, Scenery

# In cells: soil that rose nearer to a shape than this would lift it, by the triangles round the node.
_KEPT_CLEAR = 1.0
_ON_TOP = 0.7


@helper
def pose_of(scenery: Scenery, shape: Collider) -> tuple[Vec3, Quat]:
    body = scenery.bodies[shape.body]
    position = body.position + rotate(body.orientation, shape.local_position)
    return position, compose(body.orientation, shape.local_orientation)


@helper
def next_obstacle(scenery: Scenery, ground: Ground, start: int, lower: Vec3, upper: Vec3) -> int:
    """The first leaf of the tree from `start` on whose collider this ground's soil can meet in the box, or −1."""
    leaf = next_overlap(scenery.tree, 0, start, lower, upper)
    while leaf >= 0:
        index = scenery.tree[leaf].item
        if scenery.frictions[ground.first_friction + index] >= 0.0 and scenery.colliders[index].is_enabled:
            break
        leaf = next_overlap(scenery.tree, 0, leaf + 1, lower, upper)
    return leaf


@helper
def _from_mesh(scenery: Scenery, mesh: Collider, point: Vec3, reach: float) -> tuple[Vec3, float]:
    way, lower, upper = Z_AXIS, point - ONES * reach, point + ONES * reach
    leaf = next_overlap(scenery.geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, scenery.geometry, leaf)
        offset = -nearest_to_origin(a - point, b - point, c - point)
        if length(offset) < reach:
            way, reach = offset / max(length(offset), 1e-300), length(offset)
        leaf = next_overlap(scenery.geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
    return way, reach


@helper
def headroom(scenery: Scenery, ground: Ground, point: Vec3) -> float:
    """How far the surface may rise at a point of it. Static shapes are simply buried."""
    clear = _KEPT_CLEAR * ground.cell
    reach, room = 2.0 * clear, math.inf
    lower, upper = point - ONES * reach, point + ONES * reach
    leaf = next_obstacle(scenery, ground, 0, lower, upper)
    while leaf >= 0 and room > 0.0:
        shape = scenery.colliders[scenery.tree[leaf].item]
        if not scenery.bodies[shape.body].is_static:
            position, orientation = pose_of(scenery, shape)
            local = unrotate(orientation, point - position)
            if shape.kind == MESH:
                way, distance = _from_mesh(scenery, shape, local, reach)
            else:
                way, distance = from_solid(scenery.geometry, shape, local, 0.0)
            if distance < reach and rotate(orientation, way).z < _ON_TOP:
                room = min(room, distance - clear)
        leaf = next_obstacle(scenery, ground, leaf + 1, lower, upper)
    return room
