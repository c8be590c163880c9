"""Keeps contact points from one substep to the next, for as long as their shapes barely move."""

from __future__ import annotations

import math

from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot, length
from .broad_phase import sag
from .records import BOX, HULL, MESH, Collider, Contact, ContactPoint

# Shares of the smaller shape's size. A point kept on a round shape would act as a flat spot.
_KEEP_FLAT = 4e-3
_KEEP_ROUND = 2e-5
# Slower impacts, in substeps of free fall, do not bounce, so that bouncing comes to an end.
_BOUNCE_THRESHOLD = 2.0
# A point that slips more slowly than this, in the same measure, still has static friction.
_STICKING_SPEED = 0.02


@helper
def _can_push(pusher: Rigid, body: Rigid, body_index: int) -> bool:
    """A kinematic body that pushed its own carrier would drive it along for ever."""
    return body.is_dynamic and (pusher.is_dynamic or pusher.carrier != body_index)


@helper
def _is_faceted(shape: Collider) -> bool:
    return BOX <= shape.kind <= HULL or shape.kind >= MESH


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
        a, b = colliders[contact.collider_a], colliders[contact.collider_b]
        can_push = _can_push(body_a, body_b, contact.body_b) or _can_push(body_b, body_a, contact.body_a)
        if not (
            a.is_enabled and b.is_enabled and (can_push or contact.is_sensor or body_a.is_resting or body_b.is_resting)
        ):
            contact.point_count, contact.is_detected = 0, False
            continue
        position = unrotate(a.orientation, b.position - a.position)
        orientation = compose(inverse(a.orientation), b.orientation)
        # a's surface matters only near b, however large a is.
        closing = body_b.velocity - body_a.velocity - cross(body_a.spin, b.position - body_a.position)
        swing = b.swing + length(body_a.spin) * clock.substep * b.reach
        margin = contact.contact_offset + max(contact.rest_offset, 0.0) + sag(clock)
        margin += length(closing) * clock.substep + swing
        dynamic_sides = int(body_a.is_dynamic) + 2 * int(body_b.is_dynamic)
        kept_within = (_KEEP_FLAT if _is_faceted(a) and _is_faceted(b) else _KEEP_ROUND) * contact.size
        if contact.is_detected and contact.dynamic_sides == dynamic_sides:
            turn = 2.0 * length(orientation - contact.orientation)
            moved = length(position - contact.position) + turn * (b.reach + b.rounding)
            if moved < kept_within and margin < 1.25 * contact.margin:
                continue
            if contact.point_count == 0 and contact.separation - moved > margin:
                continue
        contact.last_position, contact.last_orientation = contact.position, contact.orientation
        contact.position, contact.orientation, contact.margin = position, orientation, margin
        contact.dynamic_sides = dynamic_sides
        contact.slack = kept_within + max(contact.rest_offset, 0.0) + sag(clock)
        contact.slack += max(a.contact_offset, 0.0) + max(b.contact_offset, 0.0)
        contact.travel = unrotate(
            a.orientation, (closing + cross(body_b.spin, b.position - body_b.position)) * clock.substep
        )
        contact.turn = unrotate(a.orientation, (body_b.spin - body_a.spin) * clock.substep)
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


@helper
def _is_slipping(point: ContactPoint, a: Rigid, b: Rigid, clock: Clock) -> bool:
    """A point can be at its limit while its neighbours hold the body still, so speed decides too."""
    slip = b.last_velocity + cross(b.last_spin, point.arm_b) - a.last_velocity - cross(a.last_spin, point.arm_a)
    return (
        point.is_sliding
        and length(cross(slip - point.belt, point.normal)) > _STICKING_SPEED * REFERENCE_GRAVITY * clock.substep
    )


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
    """Bring the points into the world. Lists the solid contacts that have any; returns how many of each."""
    touching_count = point_count = 0
    for index in range(count):
        contact = contacts[index]
        if contact.point_count == 0:
            continue
        body_a, body_b = bodies[contact.body_a], bodies[contact.body_b]
        if not contact.is_sensor and (body_a.is_dynamic or body_b.is_dynamic):
            touching[touching_count] = index
            touching_count += 1
            point_count += contact.point_count
        a, b = colliders[contact.collider_a], colliders[contact.collider_b]
        belt = a.surface_velocity - b.surface_velocity
        if dot(a.surface_velocity, a.surface_velocity) + dot(b.surface_velocity, b.surface_velocity) > 0.0:
            belt = rotate(a.orientation, a.surface_velocity) - rotate(b.orientation, b.surface_velocity)
        for point_index in range(contact.first_point, contact.first_point + contact.point_count):
            point = points[point_index]
            point.normal = rotate(a.orientation, point.local_normal)
            point.arm_a = a.position - body_a.position + rotate(a.orientation, point.local_a)
            point.arm_b = b.position - body_b.position + rotate(b.orientation, point.local_b)
            point.gap = dot(body_b.position - body_a.position + point.arm_b - point.arm_a, point.normal)
            point.gap -= contact.rest_offset
            point.belt, point.friction = add_scaled(belt, -dot(belt, point.normal), point.normal), contact.friction
            if contact.static_friction > contact.friction and not _is_slipping(point, body_a, body_b, clock):
                point.friction = contact.static_friction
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


@kernel
def add_contact_forces(contacts: Array[Contact], count: int, points: Array[ContactPoint], forces: Array[Vec3]) -> None:
    for index in range(count):
        contact = contacts[index]
        for point_index in range(contact.first_point, contact.first_point + contact.point_count):
            point = points[point_index]
            force = point.normal * point.normal_force + point.friction_force
            forces[contact.body_a] -= force
            forces[contact.body_b] += force
