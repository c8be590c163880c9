"""How bodies move against each other, and what a host's motion does to its members."""

from __future__ import annotations

import math

from ..collision.records import Contact, ContactPoint
from ..dynamics.state import Rigid
from ..jit import Array, helper
from ..math.rotations import clamp, compose, rotate, unrotate
from ..math.vectors import ZERO, Vec3, Vec6, cross, dot, length
from .records import Group, Merged, Proof, Rest, Scene

# In sizes of the pair.
TOUCHING = 0.01
_FILTER_SECONDS = 0.04


@helper
def motion_of(body: Rigid) -> Vec6:
    """In a substep, a kinematic body's is already that of the substep."""
    return Vec6(body.last_velocity, body.last_spin) if body.is_dynamic else Vec6(body.velocity, body.spin)


@helper
def relative_velocity(bodies: Array[Rigid], contact: Contact, point: ContactPoint) -> Vec3:
    a, b = motion_of(bodies[contact.body_a]), motion_of(bodies[contact.body_b])
    return b.linear + cross(b.angular, point.arm_b) - a.linear - cross(a.angular, point.arm_a)


@helper
def contact_load(contact: Contact, points: Array[ContactPoint]) -> Vec3:
    """On b."""
    force = ZERO
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        force += points[index].normal * points[index].normal_force + points[index].friction_force
    return force


@helper
def wrench_on(contact: Contact, points: Array[ContactPoint], body: int) -> Vec6:
    """About its centre."""
    force = torque = ZERO
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = points[index]
        own = point.normal * point.normal_force + point.friction_force
        force += own
        torque += cross(point.arm_b if body == contact.body_b else point.arm_a, own) + point.resisting_torque
    return Vec6(force, torque) * (1.0 if body == contact.body_b else -1.0)


@helper
def is_at_rest(scene: Scene, merged: Merged, contact: Contact) -> bool:
    """At all its points that touch. A conveyor and soft ground never are."""
    a, b = merged.rests[contact.body_a], merged.rests[contact.body_b]
    spin = motion_of(scene.bodies[contact.body_b]).angular - motion_of(scene.bodies[contact.body_a]).angular
    is_resting = length(spin) * contact.size < min(a.rolling_speed, b.rolling_speed)
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = scene.points[index]
        if point.normal_force != 0.0 or point.gap < TOUCHING * contact.size:
            velocity = relative_velocity(scene.bodies, contact, point)
            is_resting &= abs(dot(velocity, point.normal)) < min(a.normal_speed, b.normal_speed)
            is_resting &= length(cross(velocity, point.normal)) < min(a.tangent_speed, b.tangent_speed)
            is_resting &= dot(point.belt, point.belt) == 0.0
    return is_resting and not (
        scene.colliders[contact.collider_a].is_soft or scene.colliders[contact.collider_b].is_soft
    )


@helper
def in_host(host: Rigid, wrench: Vec6) -> Vec6:
    return Vec6(unrotate(host.orientation, wrench.linear), unrotate(host.orientation, wrench.angular))


@helper
def seat_member(body: Rigid, rest: Rest, host: Rigid, mover: Rigid) -> None:
    """It takes its velocity from `mover`, which has its momentum."""
    body.position = host.position + rotate(host.orientation, rest.seat_position)
    body.orientation = compose(host.orientation, rest.seat_orientation)
    body.velocity = body.last_velocity = mover.last_velocity + cross(mover.last_spin, body.position - mover.position)
    body.spin = body.last_spin = mover.last_spin


@helper
def follow_host(group: Group, host: Rigid, gravity: Vec3, seconds: float) -> None:
    motion = Vec6(host.last_velocity, host.last_spin)
    rates, share = in_host(host, (motion - group.last_motion) / seconds), -math.expm1(-seconds / _FILTER_SECONDS)
    group.last_motion, group.spin = motion, unrotate(host.orientation, host.last_spin)
    group.down = unrotate(host.orientation, gravity)
    group.felt += (group.down - rates.linear - group.felt) * share
    group.turning += (rates.angular - group.turning) * share


# g − a − α × r − ω × (ω × r)
@helper
def felt_at(group: Group, seat: Vec3) -> Vec3:
    return group.felt - cross(group.turning, seat) - cross(group.spin, cross(group.spin, seat))


@helper
def state_of(group: Group) -> tuple[Vec6, Vec3]:
    return Vec6(group.felt, group.turning * group.radius), group.spin * (length(group.spin) * group.radius)


@helper
def distance_from_proof(base: Proof, proof: Proof, pulls: Vec6, whirl: Vec3) -> float:
    """The loads that friction can hold form a convex set, so all between two that are proven is too."""
    way, way_whirl = proof.pulls - base.pulls, proof.whirl - base.whirl
    pulls, whirl = pulls - base.pulls, whirl - base.whirl
    share = clamp(
        (dot(pulls, way) + dot(whirl, way_whirl)) / max(dot(way, way) + dot(way_whirl, way_whirl), 1e-300), 0.0, 1.0
    )
    return math.hypot(length(pulls - way * share), length(whirl - way_whirl * share))


@helper
def root_of(merged: Merged, body: int) -> int:
    rests = merged.rests
    while rests[body].parent != body:
        rests[body].parent = rests[rests[body].parent].parent
        body = rests[body].parent
    return body


@helper
def unite(merged: Merged, a: int, b: int) -> None:
    a, b = root_of(merged, a), root_of(merged, b)
    merged.rests[max(a, b)].parent = min(a, b)
