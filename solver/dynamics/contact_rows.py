"""Writes contacts as rows, by their contact materials, and takes their forces back."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..collision.records import (
    CONE,
    CONSTANT_NORMAL_FORCE,
    FIRST_BODY,
    LAGGED_BOX,
    Collider,
    Contact,
    ContactPoint,
    ContactRule,
    Pairs,
)
from ..jit import Array, Small, helper, kernel
from ..jit.crews import Crew, next_task, tasks_for
from ..math.rotations import compose, perpendicular, rotate
from ..math.vectors import ZERO, Vec3, Vec6, add_scaled, cross, dot, length
from .contact_springs import point_stiffness
from .inertia import look_ahead
from .rows import GRIP, GRIP_ACROSS, STOP, Block, Row, Rows
from .state import AUTOMATIC, DIRECT, ITERATIVE, REFERENCE_GRAVITY, Clock, Rigid

# A gap under this share of the pair's size counts as touching.
_TOUCHING = 1e-3
# In substeps of free fall.
_STILL_SPEED = 2e-3
_CONTACTS_PER_TASK = 32


class Sharing(NamedTuple):
    """What a contact's points divide among themselves."""

    load: float
    touching: int
    stiffness: float
    direction: Vec3
    # A tread's shares of the friction, along that direction and across it.
    primary: float
    secondary: float


@helper
def rows_per_point(rule: ContactRule) -> int:
    """A normal, and a pair for sliding. Rolling and twisting take a pair each, half of the last one idle."""
    return 7 if rule.rolling_resistance + rule.twisting_resistance > 0.0 else 3


@helper
def _write_row(system: Rows, block: Block, place: int, law: int, point: ContactPoint, pull: Vec3, turn: Vec3) -> Row:
    entry, row = block.first_entry + 2 * place, system.rows[block.first_row + place]
    system.jacobian[entry] = -Vec6(pull, cross(point.arm_a, pull) + turn)
    system.jacobian[entry + 1] = Vec6(pull, cross(point.arm_b, pull) + turn)
    known = dot(point.friction_force, pull) + dot(point.resisting_torque, turn)
    row.law, row.force = law, known / max(dot(pull, pull) + dot(turn, turn), 1e-300)
    row.is_angular, row.is_square, row.is_sliding = False, False, point.is_sliding or law != GRIP
    row.min_force, row.max_force = 0.0, math.inf
    row.speed, row.stiffness, row.damping, row.viscosity = dot(point.belt, pull), 0.0, 0.0, 0.0
    return row


@helper
def _primary_direction(bodies: Array[Rigid], contact: Contact, rule: ContactRule, a: Collider) -> Vec3:
    index = rule.direction_body
    if index < 0:
        index = contact.body_a if (a.material_class == rule.first_class) == (index == FIRST_BODY) else contact.body_b
    return rotate(compose(bodies[index].orientation, bodies[index].origin_orientation), rule.direction)


@helper
def _share_out(
    bodies: Array[Rigid], contact: Contact, points: Array[ContactPoint], rule: ContactRule, a: Collider, b: Collider
) -> Sharing:
    load, touching = 0.0, 0
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        load += max(points[index].normal_force, 0.0)
        touching += int(points[index].gap < _TOUCHING * contact.size)
    stiffness = point_stiffness(contact, points, rule, a, b) if rule.youngs_modulus > 0.0 else 0.0
    return Sharing(load, max(touching, 1), stiffness, _primary_direction(bodies, contact, rule, a), 1.0, 1.0)


@helper
def _with_tread(sharing: Sharing, bodies: Array[Rigid], tread: Collider) -> Sharing:
    axis = rotate(bodies[tread.body].orientation, tread.tread_axis)
    return Sharing(sharing.load, sharing.touching, sharing.stiffness, axis, tread.share_across, tread.share_along)


@helper
def _write_point(
    system: Rows, block: Block, place: int, contact: Contact, point: ContactPoint, rule: ContactRule, sharing: Sharing
) -> None:
    normal, is_touching = point.normal, point.gap < _TOUCHING * contact.size
    adhesion = rule.adhesive_force / sharing.touching if is_touching else 0.0
    stop = _write_row(system, block, place, STOP, point, normal, ZERO)
    stop.violation = 0.0 if point.rebound > 0.0 else point.gap + rule.adhesive_overlap
    stop.force, stop.speed, stop.min_force = point.normal_force, point.rebound, -adhesion
    stop.stiffness, stop.damping = sharing.stiffness, sharing.stiffness * rule.damping_time

    along = add_scaled(sharing.direction, -dot(sharing.direction, normal), normal)
    along = along / length(along) if length(along) > 1e-6 else perpendicular(normal)
    across, friction, primary, secondary = cross(normal, along), point.friction, 1.0, 1.0
    if rule.secondary_friction != rule.friction:
        larger = max(rule.friction, rule.secondary_friction)
        primary, secondary = rule.friction / larger, rule.secondary_friction / larger
        friction = larger * (point.friction / rule.friction if rule.friction > 0.0 else 1.0)
    elif sharing.primary != 1.0 or sharing.secondary != 1.0:
        larger = max(sharing.primary, sharing.secondary, 1e-12)
        primary, secondary, friction = sharing.primary / larger, sharing.secondary / larger, friction * larger
    grip = _write_row(system, block, place + 1, GRIP, point, along * primary, ZERO)
    other = _write_row(system, block, place + 2, GRIP_ACROSS, point, across * secondary, ZERO)
    grip.rows_from_stop, grip.friction, grip.min_force = 1, friction, friction * adhesion
    if not rule.needs_rows:
        return
    share = max(max(point.normal_force, 0.0) / sharing.load, 1e-6) if sharing.load > 0.0 else 1.0 / sharing.touching
    grip.max_force, grip.is_square = rule.max_friction_force * share, rule.friction_model != CONE
    grip.viscosity = rule.viscosity * primary * primary / share
    other.viscosity = rule.secondary_viscosity * secondary * secondary / share
    if rule.friction_model == CONSTANT_NORMAL_FORCE:
        grip.friction, grip.min_force = 0.0, friction * rule.normal_force * share
    elif rule.friction_model == LAGGED_BOX and not contact.is_new:
        grip.friction, grip.min_force = 0.0, friction * (point.normal_force + adhesion)
    if rows_per_point(rule) > 3:
        # Scaled by the size, a turn is a speed and a torque a force.
        size = contact.size
        roll = _write_row(system, block, place + 3, GRIP, point, ZERO, along * size)
        _write_row(system, block, place + 4, GRIP_ACROSS, point, ZERO, across * size)
        twist = _write_row(system, block, place + 5, GRIP, point, ZERO, normal * size)
        _write_row(system, block, place + 6, GRIP_ACROSS, point, ZERO, ZERO)
        roll.rows_from_stop, roll.friction, roll.is_sliding = 3, rule.rolling_resistance / size, True
        twist.rows_from_stop, twist.friction, twist.is_sliding = 5, rule.twisting_resistance / size, True


# A patch that slides at u and spins at ω shares one friction between the two (Contensou 1963). With
# ρ = twisting resistance / μ  and  s = √(u² + ρ²ω²),  they get  u/s  and  ρω/s  of their limits.
@helper
def _share_with_twist(
    system: Rows, row: int, point: ContactPoint, a: Rigid, b: Rigid, clock: Clock, size: float
) -> None:
    grip, across, twist = system.rows[row + 1], system.rows[row + 2], system.rows[row + 5]
    limit, still = grip.friction * point.normal_force, _STILL_SPEED * REFERENCE_GRAVITY * clock.substep
    if limit <= 0.0:
        return
    slip = b.last_velocity + cross(b.last_spin, point.arm_b) - a.last_velocity - cross(a.last_spin, point.arm_a)
    sliding = length(cross(slip - point.belt, point.normal))
    rubbing = abs(dot(b.last_spin - a.last_spin, point.normal)) * twist.friction * size / grip.friction
    if rubbing > still:
        grip.viscosity += math.hypot(sliding, rubbing) / limit
        across.viscosity += math.hypot(sliding, rubbing) / limit
    if sliding > still:
        twist.friction *= rubbing / math.hypot(sliding, rubbing)


@kernel
def lay_out_contact_rows(
    bodies: Array[Rigid],
    pairs: Pairs,
    with_rows: Array[Small],
    count: int,
    clock: Clock,
    system: Rows,
    start: tuple[int, int, int, int],
) -> None:
    """Give each contact a block. `start` is the first free block, slot, row and Jacobian entry."""
    first_block, slot, row, entry = start
    for index in range(count):
        contact, block = pairs.contacts[with_rows[index]], system.blocks[first_block + index]
        rule = pairs.rules[contact.rule]
        block.first_row, block.first_slot, block.slot_count, block.first_entry = row, slot, 2, entry
        block.size, block.is_contact, block.is_new = contact.size, True, contact.is_new
        block.solve_type = rule.solve_type
        if rule.solve_type == AUTOMATIC:
            block.solve_type = DIRECT if contact.is_solved_directly else ITERATIVE
        for body_index in (contact.body_a, contact.body_b):
            system.slots[slot].body, system.slots[slot].arm = body_index, ZERO
            slot += 1
            body = bodies[body_index]
            if body.is_dynamic and not body.is_jointed:
                look_ahead(body, body.last_velocity, body.last_spin, clock.substep)
        room = contact.point_count * rows_per_point(rule)
        row, entry = row + room, entry + 2 * room


@helper
def _write_contact(
    bodies: Array[Rigid], pairs: Pairs, contact: Contact, clock: Clock, system: Rows, block: Block
) -> None:
    rule, sharing, block.row_count = pairs.rules[contact.rule], Sharing(0.0, 1, 0.0, ZERO, 1.0, 1.0), 0
    a, b = pairs.colliders[contact.collider_a], pairs.colliders[contact.collider_b]
    if rule.needs_rows:
        sharing = _share_out(bodies, contact, pairs.points, rule, a, b)
    if contact.has_tread and length(rule.direction) == 0.0:
        sharing = _with_tread(sharing, bodies, b if b.has_tread else a)
    for number in range(contact.point_count):
        point = pairs.points[contact.first_point + number]
        if point.is_idle:
            continue
        _write_point(system, block, block.row_count, contact, point, rule, sharing)
        if rule.twisting_resistance > 0.0:
            first = block.first_row + block.row_count
            _share_with_twist(system, first, point, bodies[contact.body_a], bodies[contact.body_b], clock, contact.size)
        block.row_count += rows_per_point(rule)


@kernel
def write_contact_rows(
    bodies: Array[Rigid],
    pairs: Pairs,
    with_rows: Array[Small],
    count: int,
    clock: Clock,
    system: Rows,
    first_block: int,
    crew: Crew,
) -> None:
    tasks = tasks_for(count, _CONTACTS_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        for index in range(task * _CONTACTS_PER_TASK, min((task + 1) * _CONTACTS_PER_TASK, count)):
            contact, block = pairs.contacts[with_rows[index]], system.blocks[first_block + index]
            _write_contact(bodies, pairs, contact, clock, system, block)
        task = next_task(crew, task, tasks)


@helper
def _read_contact(contact: Contact, points: Array[ContactPoint], system: Rows, block: Block, stride: int) -> None:
    first = -stride
    for number in range(contact.first_point, contact.first_point + contact.point_count):
        point = points[number]
        if point.is_idle:
            continue
        first += stride
        point.normal_force = system.rows[block.first_row + first].force
        point.is_sliding = system.rows[block.first_row + first + 1].is_sliding
        point.friction_force = point.resisting_torque = ZERO
        for place in range(first + 1, first + stride):
            wrench = system.jacobian[block.first_entry + 2 * place + 1] * system.rows[block.first_row + place].force
            point.friction_force += wrench.linear
            if place > first + 2:
                point.resisting_torque += wrench.angular
        if block.solve_type == ITERATIVE:
            point.swept_normal_force, point.swept_friction_force = point.normal_force, point.friction_force


@kernel
def read_contact_rows(
    pairs: Pairs, with_rows: Array[Small], count: int, system: Rows, first_block: int, crew: Crew
) -> None:
    tasks = tasks_for(count, _CONTACTS_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        for index in range(task * _CONTACTS_PER_TASK, min((task + 1) * _CONTACTS_PER_TASK, count)):
            contact, block = pairs.contacts[with_rows[index]], system.blocks[first_block + index]
            _read_contact(contact, pairs.points, system, block, rows_per_point(pairs.rules[contact.rule]))
        task = next_task(crew, task, tasks)
