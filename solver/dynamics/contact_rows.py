"""Hands contacts to the direct solver as rows, and takes their forces back."""

from __future__ import annotations

import math

from ..collision.records import Contact, ContactPoint
from ..jit import Array, helper, kernel
from ..math.rotations import perpendicular
from ..math.vectors import ZERO, Vec3, Vec6, cross, dot
from .inertia import look_ahead
from .rows import GRIP, GRIP_ACROSS, STOP, Rows
from .state import Clock, Rigid

ROWS_PER_POINT = 3


@helper
def _write_row(
    system: Rows, row: int, entry: int, law: int, point: ContactPoint, direction: Vec3, force: float
) -> None:
    system.jacobian[entry] = -Vec6(direction, cross(point.arm_a, direction))
    system.jacobian[entry + 1] = Vec6(direction, cross(point.arm_b, direction))
    system.rows[row].law, system.rows[row].is_angular, system.rows[row].force = law, False, force


@kernel
def write_contact_rows(
    bodies: Array[Rigid],
    contacts: Array[Contact],
    touching: Array[int],
    count: int,
    points: Array[ContactPoint],
    clock: Clock,
    system: Rows,
    start: tuple[int, int, int, int],
) -> None:
    """`start` is the first free block, slot, row and Jacobian entry."""
    block_index, slot, row, entry = start
    for index in range(count):
        contact = contacts[touching[index]]
        if not contact.is_solved_directly:
            continue
        block = system.blocks[block_index]
        block_index += 1
        block.first_row, block.row_count = row, ROWS_PER_POINT * contact.point_count
        block.first_slot, block.slot_count, block.first_entry = slot, 2, entry
        block.size, block.is_contact, block.is_new = contact.size, True, contact.is_new
        for body_index in (contact.body_a, contact.body_b):
            system.slots[slot].body, system.slots[slot].arm = body_index, ZERO
            slot += 1
            body = bodies[body_index]
            if body.is_dynamic and not body.is_jointed:
                look_ahead(body, body.last_velocity, body.last_spin, clock.substep)
        for point_index in range(contact.first_point, contact.first_point + contact.point_count):
            point = points[point_index]
            along = perpendicular(point.normal)
            across = cross(point.normal, along)
            _write_row(system, row, entry, STOP, point, point.normal, point.normal_force)
            _write_row(system, row + 1, entry + 2, GRIP, point, along, dot(point.friction_force, along))
            _write_row(system, row + 2, entry + 4, GRIP_ACROSS, point, across, dot(point.friction_force, across))
            stop, grip = system.rows[row], system.rows[row + 1]
            stop.violation, stop.speed = 0.0 if point.rebound > 0.0 else point.gap, point.rebound
            stop.min_force, stop.max_force = 0.0, math.inf
            grip.friction, grip.is_sliding = contact.friction, point.is_sliding
            row += ROWS_PER_POINT
            entry += 2 * ROWS_PER_POINT


@kernel
def read_contact_rows(
    contacts: Array[Contact], touching: Array[int], count: int, points: Array[ContactPoint], system: Rows, row: int
) -> None:
    for index in range(count):
        contact = contacts[touching[index]]
        if not contact.is_solved_directly:
            continue
        for point_index in range(contact.first_point, contact.first_point + contact.point_count):
            point, grip = points[point_index], system.rows[row + 1]
            along = perpendicular(point.normal)
            point.normal_force, point.is_sliding = system.rows[row].force, grip.is_sliding
            point.friction_force = along * grip.force + cross(point.normal, along) * system.rows[row + 2].force
            row += ROWS_PER_POINT
