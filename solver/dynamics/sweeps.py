"""The iterative solver: warm-started Gauss-Seidel sweeps over the contacts of piles."""

from __future__ import annotations

import math

from ..collision.records import Contact, ContactPoint
from ..jit import Array, Record, helper, kernel
from ..math.rotations import clamp, perpendicular
from ..math.vectors import Vec3, add_scaled, cross, dot, length
from .inertia import spin_from
from .islands import Grouping, Island
from .ordering import Node
from .row_sweeps import finish_block, join_block, relax_block, start_block
from .rows import Rows
from .state import DIRECT, ITERATIVE, REFERENCE_GRAVITY, Clock, Rigid

# An island sweeps until it converges or has visited this many points, so small ones are exact.
_POINT_VISITS = 400
_STRETCHES = 4
# Overlap that is left alone, as a share of the smaller shape's size, and how the rest is removed.
_SLOP = 4e-4
_PUSH_SHARE = 0.4
_PUSH_SIZES_PER_SECOND = 10.0


class SweepPoint(Record):
    """A contact point, packed in the order of the sweep."""

    body_a: int
    body_b: int
    normal: Vec3
    arm_a: Vec3
    arm_b: Vec3
    normal_mass: float
    slip_mass: float
    # The relative velocity that is wanted, along the normal and across it.
    target: Vec3
    friction: float
    normal_impulse: float
    friction_impulse: Vec3
    push_speed: float
    source: int


class SweepGroup(Record):
    island: int
    first: int
    end: int
    max_sweeps: int


@helper
def _apply(a: Rigid, b: Rigid, point: SweepPoint, impulse: Vec3) -> None:
    a.velocity -= a.inverse_mass * impulse
    a.spin -= spin_from(a, cross(point.arm_a, impulse))
    b.velocity += b.inverse_mass * impulse
    b.spin += spin_from(b, cross(point.arm_b, impulse))


@helper
def _response(a: Rigid, b: Rigid, point: ContactPoint, impulse: Vec3) -> Vec3:
    """The relative velocity at the point that an impulse there causes."""
    turning = cross(spin_from(a, cross(point.arm_a, impulse)), point.arm_a)
    turning += cross(spin_from(b, cross(point.arm_b, impulse)), point.arm_b)
    return turning + (a.inverse_mass + b.inverse_mass) * impulse


@helper
def _weigh(point: ContactPoint, a: Rigid, b: Rigid) -> None:
    along = perpendicular(point.normal)
    across = cross(point.normal, along)
    point.normal_mass = 1.0 / max(dot(_response(a, b, point, point.normal), point.normal), 1e-100)
    # One mass for both directions, the smallest, makes friction oppose the slip exactly.
    response = _response(a, b, point, along)
    first, mixed, second = dot(response, along), dot(response, across), dot(_response(a, b, point, across), across)
    spread = math.sqrt((first - second) * (first - second) + 4.0 * mixed * mixed)
    point.slip_mass = 2.0 / max(first + second + spread, 1e-100)


@helper
def _pack(packed: SweepPoint, point: ContactPoint, contact: Contact, clock: Clock) -> None:
    normal = point.normal
    packed.body_a, packed.body_b, packed.friction = contact.body_a, contact.body_b, point.friction
    packed.normal, packed.arm_a, packed.arm_b = normal, point.arm_a, point.arm_b
    packed.normal_mass, packed.slip_mass = point.normal_mass, point.slip_mass
    parting = point.rebound if point.rebound > 0.0 else -max(point.gap, 0.0) / clock.substep
    packed.target = add_scaled(point.belt, parting, normal)
    overlap = -point.gap - _SLOP * contact.size
    packed.push_speed = min(_PUSH_SHARE * overlap / clock.substep, _PUSH_SIZES_PER_SECOND * contact.size)
    duration = clock.kick if clock.warm_start else 0.0
    packed.normal_impulse = point.normal_force * duration
    packed.friction_impulse = add_scaled(point.friction_force, -dot(point.friction_force, normal), normal) * duration


@helper
def _start_blocks(bodies: Array[Rigid], system: Rows, block_count: int, islands: Array[Island], clock: Clock) -> None:
    for index in range(block_count - 1, -1, -1):
        block, owner = system.blocks[index], -1
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            owner = max(owner, bodies[system.slots[slot].body].island)
        if block.solve_type != DIRECT and owner >= 0:
            block.next_swept, islands[owner].first_swept = islands[owner].first_swept, index
            islands[owner].was_swept |= block.solve_type != ITERATIVE
            start_block(bodies, system, block, islands[owner], clock)


@kernel
def start_sweeps(
    bodies: Array[Rigid],
    contacts: Array[Contact],
    points: Array[ContactPoint],
    system: Rows,
    block_count: int,
    grouping: Grouping,
    island_count: int,
    clock: Clock,
    packed: Array[SweepPoint],
    groups: Array[SweepGroup],
) -> int:
    """Pack the points that have no rows, and apply the last forces. Returns the number of groups."""
    _start_blocks(bodies, system, block_count, grouping.islands, clock)
    count = group_count = 0
    for island_index in range(island_count):
        island = grouping.islands[island_index]
        first, new_points, row_points = count, 0, 0
        for place in range(island.first_contact, island.first_contact + island.contact_count):
            contact = contacts[grouping.contact_order[place]]
            if not contact.is_solved_directly:
                new_points += contact.point_count * int(contact.is_new)
                row_points += contact.point_count * int(contact.has_rows)
            if contact.has_rows:
                continue
            a, b = bodies[contact.body_a], bodies[contact.body_b]
            for source in range(contact.first_point, contact.first_point + contact.point_count):
                point = packed[count]
                count += 1
                point.source = source
                if points[source].normal_mass == 0.0 or a.is_locked or b.is_locked:
                    _weigh(points[source], a, b)
                _pack(point, points[source], contact, clock)
                _apply(a, b, point, add_scaled(point.friction_impulse, point.normal_impulse, point.normal))
        if count > first or island.first_swept >= 0:
            group = groups[group_count]
            group_count += 1
            group.island, group.first, group.end = island_index, first, count
            swept_points = max(count - first + row_points, 1)
            most = max(clock.min_sweeps, clock.max_sweeps)
            group.max_sweeps = int(clamp(_POINT_VISITS / swept_points, clock.min_sweeps, most))
            if 2 * new_points > swept_points:
                group.max_sweeps = most
    return group_count


# λₙ ← max(0, λₙ + mₙ (target − uₙ)),  then  λₜ ← λₜ − mₜ uₜ  projected onto the disc |λₜ| ≤ μ λₙ
@helper
def _relax(a: Rigid, b: Rigid, point: SweepPoint) -> float:
    """Returns the square of the speed by which the point was wrong."""
    relative = b.velocity + cross(b.spin, point.arm_b) - a.velocity - cross(a.spin, point.arm_a) - point.target
    parting = dot(relative, point.normal)
    normal_impulse = max(0.0, point.normal_impulse - point.normal_mass * parting)
    if (
        normal_impulse == 0.0
        and point.normal_impulse == 0.0
        and dot(point.friction_impulse, point.friction_impulse) == 0.0
    ):
        return 0.0
    normal_change = normal_impulse - point.normal_impulse
    slip = add_scaled(relative, -parting, point.normal)
    friction_impulse = add_scaled(point.friction_impulse, -point.slip_mass, slip)
    limit, squared = point.friction * normal_impulse, dot(friction_impulse, friction_impulse)
    if squared > limit * limit:
        friction_impulse *= limit / math.sqrt(squared)
    change = add_scaled(friction_impulse - point.friction_impulse, normal_change, point.normal)
    point.normal_impulse, point.friction_impulse = normal_impulse, friction_impulse
    _apply(a, b, point, change)
    return dot(change, change) / (point.normal_mass * point.normal_mass)


@helper
def _push_apart(a: Rigid, b: Rigid, point: SweepPoint) -> None:
    relative = b.drift + cross(b.drift_spin, point.arm_b) - a.drift - cross(a.drift_spin, point.arm_a)
    push = point.normal * max(0.0, point.normal_mass * (point.push_speed - dot(relative, point.normal)))
    # A push would tear a body from its joints.
    if not a.is_solved_directly:
        a.drift -= a.inverse_mass * push
        a.drift_spin -= spin_from(a, cross(point.arm_a, push))
    if not b.is_solved_directly:
        b.drift += b.inverse_mass * push
        b.drift_spin += spin_from(b, cross(point.arm_b, push))


@kernel
def sweep(
    bodies: Array[Rigid],
    contacts: Array[Contact],
    points: Array[ContactPoint],
    system: Rows,
    nodes: Array[Node],
    grouping: Grouping,
    clock: Clock,
    packed: Array[SweepPoint],
    groups: Array[SweepGroup],
    group_count: int,
) -> None:
    tolerance = clock.sweep_tolerance * REFERENCE_GRAVITY * clock.substep
    for group_index in range(group_count):
        group = groups[group_index]
        island = grouping.islands[group.island]
        block = island.first_swept
        while block >= 0:
            join_block(bodies, system, system.blocks[block])
            block = system.blocks[block].next_swept
        # Neighbouring points share bodies. Taking them from several stretches in turn lets the
        # processor work on more than one at a time.
        stretch, is_converged = (group.end - group.first + _STRETCHES - 1) // _STRETCHES, False
        for _ in range(group.max_sweeps):
            worst, block = 0.0, island.first_swept
            while block >= 0:
                worst = max(worst, relax_block(bodies, system, system.blocks[block], clock))
                block = system.blocks[block].next_swept
            for start in range(group.first, group.first + stretch):
                index = start
                while index < group.end:
                    point = packed[index]
                    worst = max(worst, _relax(bodies[point.body_a], bodies[point.body_b], point))
                    index += stretch
            is_converged = worst < tolerance * tolerance
            if is_converged:
                break
        block = island.first_swept
        while block >= 0:
            finish_block(bodies, system, system.blocks[block], nodes, clock)
            block = system.blocks[block].next_swept
        for place in range(island.first_contact, island.first_contact + island.contact_count):
            contact = contacts[grouping.contact_order[place]]
            contact.unconverged_substeps = 0 if is_converged else contact.unconverged_substeps + 1
        for index in range(group.first, group.end):
            point = packed[index]
            if point.push_speed > 0.0:
                _push_apart(bodies[point.body_a], bodies[point.body_b], point)
            source = points[point.source]
            source.normal_force = source.swept_normal_force = point.normal_impulse / clock.kick
            source.friction_force = source.swept_friction_force = point.friction_impulse / clock.kick
            source.is_sliding = length(point.friction_impulse) > 0.999 * point.friction * point.normal_impulse
