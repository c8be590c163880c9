"""Keeps contact points from one substep to the next, for as long as their shapes barely move."""

from __future__ import annotations

import math

from ..dynamics.state import AUTOMATIC, ITERATIVE, REFERENCE_GRAVITY, Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot, length
from .padding import sag
from .records import (
    A_RESTS,
    B_RESTS,
    BOX,
    CONVEX_PAIR,
    HAS_STICTION,
    HAS_TARGET,
    HULL,
    IS_CONCAVE,
    IS_LOCKED,
    MESH,
    MUST_BE_DIRECT,
    MUST_BE_SWEPT,
    NEEDS_ROWS,
    Collider,
    Contact,
    ContactPoint,
    ContactRule,
    Pairs,
    Watch,
)

# Shares of the smaller shape's size. A point kept on a round shape would act as a flat spot.
_KEEP_FLAT = 4e-3
_KEEP_ROUND = 2e-5
# Slower impacts, in substeps of free fall, do not bounce, so that bouncing comes to an end.
_BOUNCE_THRESHOLD = 2.0
# A point that slips more slowly than this, in the same measure, still has static friction.
_STICKING_SPEED = 0.02
# A body rests on another if their normal has this share along gravity.
_LEAST_LEAN = 0.3


@helper
def _can_push(pusher: Rigid, body: Rigid, body_index: int) -> bool:
    """A kinematic body that pushed its own carrier would drive it along for ever."""
    return body.is_dynamic and (pusher.is_dynamic or pusher.carrier != body_index)


@helper
def _is_faceted(shape: Collider) -> bool:
    return BOX <= shape.kind <= HULL or shape.kind >= MESH


@helper
def _offsets(contact: Contact) -> float:
    return contact.contact_offset + max(contact.rest_offset, 0.0)


@helper
def keep_quiet(contact: Contact, a: Collider, b: Collider, separation: float) -> None:
    if contact.point_count == 0 and contact.phase == CONVEX_PAIR:
        contact.quiet_until = a.odometer + b.odometer + separation - _offsets(contact)


@helper
def is_stale(bodies: Array[Rigid], contact: Contact, a: Collider, b: Collider, clock: Clock) -> bool:
    """If so, the contact is made ready for its narrow phase."""
    contact.is_new, contact.quiet_until = False, -math.inf
    body_a, body_b = bodies[contact.body_a], bodies[contact.body_b]
    can_push = _can_push(body_a, body_b, contact.body_b) or _can_push(body_b, body_a, contact.body_a)
    if not (
        a.is_enabled and b.is_enabled and (can_push or contact.is_sensor or body_a.is_resting or body_b.is_resting)
    ):
        contact.point_count, contact.is_detected = 0, False
        return False
    position = unrotate(a.orientation, b.position - a.position)
    orientation = compose(inverse(a.orientation), b.orientation)
    # a's surface matters only near b, however large a is.
    closing = body_b.velocity - body_a.velocity - cross(body_a.spin, b.position - body_a.position)
    swing = b.swing + length(body_a.spin) * clock.substep * b.reach
    margin = _offsets(contact) + sag(clock) + length(closing) * clock.substep + swing
    dynamic_sides = int(body_a.is_dynamic) + 2 * int(body_b.is_dynamic)
    kept_within = (_KEEP_FLAT if _is_faceted(a) and _is_faceted(b) else _KEEP_ROUND) * contact.size
    if contact.is_detected and contact.dynamic_sides == dynamic_sides:
        shift, turn = length(position - contact.position), 2.0 * length(orientation - contact.orientation)
        separation = contact.separation - shift - turn * b.reach
        is_kept = shift + turn * (b.reach + b.rounding) < kept_within and margin < 1.25 * contact.margin
        if is_kept or (contact.point_count == 0 and separation > margin):
            keep_quiet(contact, a, b, separation)
            return False
    contact.position, contact.orientation, contact.margin = position, orientation, margin
    contact.dynamic_sides = dynamic_sides
    contact.slack = kept_within + max(contact.rest_offset, 0.0) + sag(clock)
    contact.slack += max(a.contact_offset, 0.0) + max(b.contact_offset, 0.0)
    contact.travel = unrotate(
        a.orientation, (closing + cross(body_b.spin, b.position - body_b.position)) * clock.substep
    )
    contact.turn = unrotate(a.orientation, (body_b.spin - body_a.spin) * clock.substep)
    return True


@helper
def _arriving_velocity(body: Rigid, arm: Vec3, clock: Clock) -> Vec3:
    """Without this substep's loads, which rows may cancel: water kicks a light body to hundreds of metres a second."""
    if body.is_loaded and body.is_dynamic:
        return add_scaled(body.last_velocity, clock.kick, clock.gravity) + cross(body.last_spin, arm)
    return body.velocity + cross(body.spin, arm)


# An impact takes two substeps: the first stops at the surface, the second leaves it. With approach
# speed u now, acceleration a and gap d, the bodies meet at √(u² + 2ad), and a·h/2 later is the
# middle of the leaving substep. Free flight then keeps the energy that restitution leaves.
@helper
def _rebound(contact: Contact, point: ContactPoint, a: Rigid, b: Rigid, clock: Clock) -> float:
    acceleration = dot(clock.gravity, point.normal) * (int(a.is_dynamic) - int(b.is_dynamic))
    closing = _arriving_velocity(a, point.arm_a, clock) - _arriving_velocity(b, point.arm_b, clock)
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


@helper
def _note_lasting_force(contact: Contact, force: float, a: Rigid, b: Rigid) -> None:
    """Count a force as load once it has lasted. An impact is over before it is counted."""
    least_mass = min(a.mass if a.is_dynamic else math.inf, b.mass if b.is_dynamic else math.inf)
    ceiling = 2.0 * contact.lasting_force + least_mass * REFERENCE_GRAVITY
    contact.lasting_force += 0.2 * (min(force, ceiling) - contact.lasting_force)


@helper
def _dress_points(a: Rigid, b: Rigid, pairs: Pairs, contact: Contact, belt: Vec3, clock: Clock) -> None:
    """All that plain contacts do without."""
    for place in range(contact.first_point, contact.first_point + contact.point_count):
        point = pairs.points[place]
        point.belt = add_scaled(belt, -dot(belt, point.normal), point.normal)
        if contact.static_friction > contact.friction and not _is_slipping(point, a, b, clock):
            point.friction = contact.static_friction
        if contact.restitution > 0.0:
            point.next_rebound = _rebound(contact, point, a, b, clock) if point.rebound == 0.0 else 0.0


@helper
def _traits(contact: Contact, rule: ContactRule, a: Rigid, b: Rigid, normal: Vec3, clock: Clock) -> int:
    lean = dot(normal, clock.gravity)
    is_support = lean * lean > _LEAST_LEAN**2 * dot(clock.gravity, clock.gravity)
    traits = (A_RESTS * int(a.is_dynamic) if lean > 0.0 else B_RESTS * int(b.is_dynamic)) * int(is_support)
    if rule.solve_type != AUTOMATIC:
        traits |= MUST_BE_SWEPT if rule.solve_type == ITERATIVE else MUST_BE_DIRECT
    traits |= NEEDS_ROWS * int(rule.needs_rows | contact.has_tread) | IS_CONCAVE * int(contact.phase != CONVEX_PAIR)
    traits |= IS_LOCKED * int(a.is_locked | b.is_locked) | HAS_STICTION * int(
        contact.static_friction > contact.friction
    )
    return traits | HAS_TARGET * int(contact.has_belt | (contact.restitution > 0.0))


@helper
def place_points(bodies: Array[Rigid], pairs: Pairs, index: int, clock: Clock) -> None:
    """Bring a contact's points into the world, and its watch and link up to date."""
    contact, watch, link = pairs.contacts[index], pairs.watches[index], pairs.links[index]
    watch.quiet_until, watch.is_touching = contact.quiet_until, False
    if contact.point_count == 0:
        return
    body_a, body_b = bodies[contact.body_a], bodies[contact.body_b]
    a, b = pairs.colliders[contact.collider_a], pairs.colliders[contact.collider_b]
    turn_a, turn_b, apart = a.orientation, b.orientation, body_b.position - body_a.position
    offset_a, offset_b, force, least_gap = a.position - body_a.position, b.position - body_b.position, 0.0, math.inf
    for place in range(contact.first_point, contact.first_point + contact.point_count):
        point = pairs.points[place]
        normal = rotate(turn_a, point.local_normal)
        arm_a, arm_b = offset_a + rotate(turn_a, point.local_a), offset_b + rotate(turn_b, point.local_b)
        gap = dot(apart + arm_b - arm_a, normal) - contact.rest_offset
        point.normal, point.arm_a, point.arm_b, point.gap, point.friction = normal, arm_a, arm_b, gap, contact.friction
        force, least_gap = force + point.normal_force, min(least_gap, gap)
    has_belt = dot(a.surface_velocity, a.surface_velocity) + dot(b.surface_velocity, b.surface_velocity) > 0.0
    if has_belt or contact.has_belt or contact.restitution > 0.0 or contact.static_friction > contact.friction:
        belt = rotate(turn_a, a.surface_velocity) - rotate(turn_b, b.surface_velocity)
        _dress_points(body_a, body_b, pairs, contact, belt, clock)
        contact.has_belt = has_belt
    if contact.is_sensor or not (body_a.is_dynamic or body_b.is_dynamic):
        return
    _note_lasting_force(contact, force, body_a, body_b)
    link.body_a, link.body_b, watch.is_touching = contact.body_a, contact.body_b, True
    link.first_point, link.point_count = contact.first_point, contact.point_count
    link.normal_force, link.lasting_force, link.size = force, contact.lasting_force, contact.size
    link.least_gap, link.speed = (
        least_gap,
        length(body_b.velocity - body_a.velocity) + (a.swing + b.swing) / clock.substep,
    )
    link.traits = _traits(
        contact, pairs.rules[contact.rule], body_a, body_b, pairs.points[link.first_point].normal, clock
    )
    link.is_solved_directly, link.is_new = contact.is_solved_directly, contact.is_new


@kernel
def list_touching(watches: Array[Watch], count: int, touching: Array[int]) -> int:
    touching_count = 0
    for index in range(count):
        touching[touching_count] = index
        touching_count += int(watches[index].is_touching)
    return touching_count


@kernel
def arm_rebounds(pairs: Pairs, touching: Array[int], count: int) -> None:
    """After a substep: points that stopped an approach part in the next one."""
    for index in range(count):
        link = pairs.links[touching[index]]
        for point_index in range(
            link.first_point, link.first_point + link.point_count * int(link.traits & HAS_TARGET > 0)
        ):
            point = pairs.points[point_index]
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
