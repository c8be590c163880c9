"""Whether a body that is to be emitted would overlap anything."""

from __future__ import annotations

from typing import NamedTuple

from ..collision.distances import from_solid
from ..collision.interior import burial
from ..collision.pairing import Pairing, classes_collide
from ..collision.records import FIELD, MESH, PLANE, Collider, Contact, Geometry, TreeNode
from ..collision.separation import best_separation
from ..collision.tree import next_overlap
from ..collision.triangles import nearest_to_origin, triangle_at
from ..dynamics.state import Rigid
from ..jit import Array, helper
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import ONES, Vec3, length
from .records import Berth, Emitting

# In sizes of the new collider: how far it starts from all else.
_CLEARANCE = 0.05


class Surroundings(NamedTuple):
    bodies: Array[Rigid]
    colliders: Array[Collider]
    tree: Array[TreeNode]
    geometry: Geometry
    pairing: Pairing
    # Scratch: one at rest.
    pair: Array[Contact]


@helper
def place_collider(collider: Collider, body: Rigid) -> None:
    collider.position = body.position + rotate(body.orientation, collider.local_position)
    collider.orientation = compose(body.orientation, collider.local_orientation)


@helper
def _reaches_mesh(geometry: Geometry, mesh: Collider, centre: Vec3, radius: float) -> bool:
    lower, upper = centre - ONES * radius, centre + ONES * radius
    leaf = next_overlap(geometry.nodes, mesh.first_node, mesh.first_node, lower, upper)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, geometry, leaf)
        if length(nearest_to_origin(a - centre, b - centre, c - centre)) < radius:
            return True
        leaf = next_overlap(geometry.nodes, mesh.first_node, leaf + 1, lower, upper)
    return mesh.interior >= FIELD and burial(mesh, geometry, centre)[0] < 0.0


@helper
def _overlaps(around: Surroundings, new: Collider, other: Collider) -> bool:
    """Against what is not convex, and if it is a mesh itself, it counts as the ball round it."""
    if other.is_sensor or not (other.is_enabled and classes_collide(new, other, around.pairing)):
        return False
    body, gap, pair = around.bodies[other.body], _CLEARANCE * new.thickness, around.pair[0]
    turn, radius = compose(body.orientation, other.local_orientation), new.reach + new.rounding + gap
    centre = unrotate(turn, new.position - body.position - rotate(body.orientation, other.local_position))
    if other.kind == MESH:
        return _reaches_mesh(around.geometry, other, centre, radius) or (
            not body.is_static and body.may_be_dynamic and length(centre) < min(other.reach, radius)
        )
    way, distance = from_solid(around.geometry, other, centre, 0.0)
    if distance >= radius or other.kind == PLANE or other.wall > 0.0 or new.kind == MESH:
        return distance < radius
    pair.position, pair.orientation, pair.margin = centre, compose(inverse(turn), new.orientation), gap
    pair.size = min(new.thickness, other.thickness)
    return distance < 0.0 or best_separation(other, new, pair, around.geometry.vertices, way)[1] < gap


@helper
def is_clear(around: Surroundings, emitting: Emitting, berth: Berth) -> bool:
    """At its body's pose."""
    for index in range(berth.first_collider, berth.first_collider + berth.collider_count):
        new = around.colliders[index]
        place_collider(new, around.bodies[berth.body])
        if new.is_sensor:
            continue
        half = ONES * (new.reach + new.rounding + _CLEARANCE * new.thickness)
        leaf = next_overlap(around.tree, 0, 0, new.position - half, new.position + half)
        while leaf >= 0:
            other = around.colliders[around.tree[leaf].item]
            if other.body != berth.body and not other.idle_run and _overlaps(around, new, other):
                return False
            leaf = next_overlap(around.tree, 0, leaf + 1, new.position - half, new.position + half)
        fresh = emitting.roll[0].newest
        while fresh >= 0:
            sibling = emitting.berths[fresh]
            for place in range(sibling.first_collider, sibling.first_collider + sibling.collider_count):
                other = around.colliders[place]
                if length(other.position - new.position) < half.x + other.reach + other.rounding and _overlaps(
                    around, new, other
                ):
                    return False
            fresh = sibling.next_free
    return True
