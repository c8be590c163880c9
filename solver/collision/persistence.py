"""Keeps contact points from one substep to the next, for as long as their shapes barely move."""

from __future__ import annotations

import math

from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import cross, dot, length
from .broad_phase import resting_margin
from .records import BOX, HULL, PLANE, Collider, Contact, ContactPoint

# Shares of the smaller shape's size. A point kept on a round shape would act as a flat spot.
_KEEP_FLAT = 4e-3
_KEEP_ROUND = 2e-5
# Slower impacts, in substeps of free fall, do not bounce, so that bouncing comes to an end.
_BOUNCE_THRESHOLD = 2.0


@helper
def _can_push(pusher: Rigid, body: Rigid, body_index: int) -> bool:
    """A kinematic body that pushed its own carrier would drive it along for ever."""
    return body.is_dynamic and (pusher.is_dynamic or pusher.carrier != body_index)


@kernel
def list_stale_contacts(
    bodies: Array[Rigid],
    colliders: Array[Collider],
    contacts: Array[Contact],
    count: int,
    clock: Clock,
    stale: Array[int],
) -> int:
    stale_count = 0
    for index in range(count):
        contact = contacts[index]
        contact.is_new = False
        body_a, body_b = bodies[contact.body_a], bodies[contact.body_b]
        if not (_can_push(body_a, body_b, contact.body_b) or _can_push(body_b, body_a, contact.body_a)):
            contact.point_count, contact.is_detected = 0, False
            continue
        a, b = colliders[contact.collider_a], colliders[contact.collider_b]
        position = unrotate(a.orientation, b.position - a.position)
        orientation = compose(inverse(a.orientation), b.orientation)
        # a's surface matters only near b, however large a is.
        closing = body_b.velocity - body_a.velocity - cross(body_a.spin, b.position - body_a.position)
        swing = b.swing + length(body_a.spin) * clock.substep * b.reach
        margin = resting_margin(contact.size, clock) + length(closing) * clock.substep + swing
        dynamic_sides = int(body_a.is_dynamic) + 2 * int(body_b.is_dynamic)
        if contact.is_detected and contact.dynamic_sides == dynamic_sides:
            turn = 2.0 * length(orientation - contact.orientation)
            moved = length(position - contact.position) + turn * (b.reach + b.rounding)
            is_flat = (BOX <= a.kind <= HULL or a.kind >= PLANE) and BOX <= b.kind <= HULL
            if moved < (_KEEP_FLAT if is_flat else _KEEP_ROUND) * contact.size and margin < 1.25 * contact.margin:
                continue
            if contact.point_count == 0 and contact.separation - moved > margin:
                continue
        contact.position, contact.orientation, contact.margin = position, orientation, margin
        contact.dynamic_sides = dynamic_sides
        stale[stale_count] = index
        stale_count += 1
    return stale_count


# An impact takes two substeps: the first stops at the surface, the second leaves it. With approach
# speed u now, acceleration a and gap d, the bodies meet at √(u² + 2ad), and a·h/2 later is the
# middle of the leaving substep. Free flight then keeps the energy that restitution leaves.
@helper
def _rebound(contact: Contact, point: ContactPoint, a: Rigid, b: Rigid, clock: Clock) -> float:
    acceleration = dot(clock.gravity, point.normal) * (int(a.is_dynamic) - int(b.is_dynamic))
    closing = a.velocity + cross(a.spin, point.arm_a) - b.velocity - cross(b.spin, point.arm_b)
    approach = dot(closing, point.normal) - 0.5 * acceleration * clock.substep
    if approach < _BOUNCE_THRESHOLD * REFERENCE_GRAVITY * clock.substep:
        return 0.0
    impact = math.sqrt(max(0.0, approach * approach + 2.0 * acceleration * max(point.gap, 0.0)))
    return max(0.0, contact.restitution * impact - 0.5 * acceleration * clock.substep)


@kernel
def place_points(
    bodies: Array[Rigid],
    colliders: Array[Collider],
    contacts: Array[Contact],
    count: int,
    points: Array[ContactPoint],
    clock: Clock,
    touching: Array[int],
) -> tuple[int, int]:
    """Bring the points into the world. Lists the contacts that have any; returns how many of each."""
    touching_count = point_count = 0
    for index in range(count):
        contact = contacts[index]
        if contact.point_count == 0:
            continue
        touching[touching_count] = index
        touching_count += 1
        point_count += contact.point_count
        a, b = colliders[contact.collider_a], colliders[contact.collider_b]
        body_a, body_b = bodies[contact.body_a], bodies[contact.body_b]
        for point_index in range(contact.first_point, contact.first_point + contact.point_count):
            point = points[point_index]
            point.normal = rotate(a.orientation, point.local_normal)
            point.arm_a = a.position - body_a.position + rotate(a.orientation, point.local_a)
            point.arm_b = b.position - body_b.position + rotate(b.orientation, point.local_b)
            point.gap = dot(body_b.position - body_a.position + point.arm_b - point.arm_a, point.normal)
            if contact.restitution > 0.0:
                point.next_rebound = _rebound(contact, point, body_a, body_b, clock) if point.rebound == 0.0 else 0.0
    return touching_count, point_count


@kernel
def arm_rebounds(contacts: Array[Contact], touching: Array[int], count: int, points: Array[ContactPoint]) -> None:
    """After a substep: points that stopped an approach part in the next one."""
    for index in range(count):
        contact = contacts[touching[index]]
        for point_index in range(contact.first_point, contact.first_point + contact.point_count):
            point = points[point_index]
            has_bounced = point.rebound > 0.0
            point.rebound = point.next_rebound if point.normal_force > 0.0 else 0.0
            if has_bounced:
                point.normal_force = 0.0
                point.friction_force *= 0.0
