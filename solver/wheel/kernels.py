"""Writes the rows of wheel joints."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..dynamics.rows import DRIVE, HOLD, OFF, SPRING, STOP, Block, Row, Rows
from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import clamp, perpendicular, rotate, turned
from ..math.vectors import IDENTITY, ZERO, Quat, Vec3, Vec6, cross, dot, length
from .records import BRAKE_ROW, BUMP_ROW, CAMBER_ROW, DRIVE_ROW, DROOP_ROW, SPRING_ROW, WheelRecord

# In radians a second. A jump would take an endless torque.
_STEERING_SPEED = math.tau


class Stance(NamedTuple):
    """In the world. `forward` and `upright` are across the axle that the steering asks for."""

    offset: Vec3
    up: Vec3
    side: Vec3
    forward: Vec3
    upright: Vec3
    axle: Vec3


@helper
def _stance(wheel: WheelRecord, way: Vec3, chassis: Quat, body: Quat, steered: float) -> Stance:
    up = rotate(chassis, wheel.up)
    wanted = rotate(chassis, rotate(turned(IDENTITY, wheel.up * steered), wheel.straight_axle))
    forward = cross(wanted, up) / length(cross(wanted, up))
    offset = way + rotate(body, wheel.hub) - rotate(chassis, wheel.anchor)
    side = rotate(chassis, perpendicular(wheel.up))
    return Stance(offset, up, side, forward, cross(forward, wanted), rotate(body, wheel.axle))


@helper
def _slide_direction(stance: Stance, place: int) -> Vec3:
    if place < SPRING_ROW:
        return stance.side if place == 0 else cross(stance.up, stance.side)
    return -stance.up if place == BUMP_ROW else stance.up


@helper
def _violation(wheel: WheelRecord, stance: Stance, place: int) -> float:
    if place >= CAMBER_ROW:
        return dot(stance.axle, stance.upright if place == CAMBER_ROW else stance.forward)
    room = wheel.compression if place == BUMP_ROW else wheel.extension if place == DROOP_ROW else 0.0
    return dot(stance.offset, _slide_direction(stance, place)) + (-wheel.slack_travel if place == SPRING_ROW else room)


@helper
def _set_motor(row: Row, speed: float, least: float, most: float, damping: float) -> None:
    row.law = OFF if most <= least else SPRING if damping > 0.0 else DRIVE
    row.speed, row.min_force, row.max_force, row.damping = speed, least, most, damping


# The axle a keeps  a · d = 0  for two directions d on the chassis, whose rate is  (ω_wheel − ω_d) · (a × d).
@helper
def _write_wheel(wheel: WheelRecord, chassis: Rigid, body: Rigid, system: Rows, block: Block, clock: Clock) -> None:
    wanted = (wheel.steering_angle - wheel.steered) / clock.step_left
    wheel.steering_rate = clamp(wanted, -_STEERING_SPEED, _STEERING_SPEED)
    stance = _stance(wheel, body.position - chassis.position, chassis.orientation, body.orientation, wheel.steered)
    hub = rotate(body.orientation, wheel.hub)
    arm = body.position + hub - chassis.position
    system.slots[block.first_slot].arm, system.slots[block.first_slot + 1].arm = arm, hub
    for place in range(block.row_count):
        row, entry = system.rows[block.first_row + place], block.first_entry + 2 * place
        if place < CAMBER_ROW:
            direction = _slide_direction(stance, place)
            system.jacobian[entry] = -Vec6(direction, cross(arm, direction))
            system.jacobian[entry + 1] = Vec6(direction, cross(hub, direction))
        else:
            direction = stance.axle
            if place < DRIVE_ROW:
                direction = cross(stance.axle, stance.upright if place == CAMBER_ROW else stance.forward)
                row.speed = wheel.steering_rate * dot(stance.up, direction)
            system.jacobian[entry], system.jacobian[entry + 1] = Vec6(ZERO, -direction), Vec6(ZERO, direction)
        row.law, row.violation = HOLD, _violation(wheel, stance, place) if place < DRIVE_ROW else 0.0
        if place == SPRING_ROW and wheel.is_sprung:
            row.law = SPRING
        elif SPRING_ROW < place < CAMBER_ROW:
            row.law = STOP if wheel.is_sprung else OFF
    _set_motor(
        system.rows[block.first_row + DRIVE_ROW], wheel.speed, wheel.min_torque, wheel.max_torque, wheel.drive_damping
    )
    _set_motor(system.rows[block.first_row + BRAKE_ROW], 0.0, -wheel.brake_torque, wheel.brake_torque, 0.0)


@helper
def _look_ahead(wheel: WheelRecord, chassis: Rigid, body: Rigid, system: Rows, block: Block, clock: Clock) -> None:
    steered, way = wheel.steered + wheel.steering_rate * clock.substep, body.next_position - chassis.next_position
    stance = _stance(wheel, way, chassis.next_orientation, body.next_orientation, steered)
    spin = dot(body.lookahead.angular - chassis.lookahead.angular, rotate(body.orientation, wheel.axle))
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        if place < DRIVE_ROW:  # the row's speed already stands for the steering
            row.next_violation = _violation(wheel, stance, place) + row.speed * clock.substep
        else:
            row.next_violation = spin * clock.substep


@kernel
def write_wheel_rows(
    bodies: Array[Rigid], wheels: Array[WheelRecord], system: Rows, clock: Clock, only_ahead: bool
) -> None:
    for index in range(len(wheels)):
        wheel = wheels[index]
        block = system.blocks[wheel.block]
        chassis, body = bodies[system.slots[block.first_slot].body], bodies[system.slots[block.first_slot + 1].body]
        if not only_ahead:
            _write_wheel(wheel, chassis, body, system, block, clock)
        _look_ahead(wheel, chassis, body, system, block, clock)


@kernel
def advance_wheels(bodies: Array[Rigid], wheels: Array[WheelRecord], system: Rows, clock: Clock) -> None:
    """After the bodies have moved."""
    for index in range(len(wheels)):
        wheel = wheels[index]
        first_slot = system.blocks[wheel.block].first_slot
        chassis, body = bodies[system.slots[first_slot].body], bodies[system.slots[first_slot + 1].body]
        wheel.steered += wheel.steering_rate * clock.substep
        hub = body.position + rotate(body.orientation, wheel.hub) - chassis.position
        wheel.travel = dot(hub - rotate(chassis.orientation, wheel.anchor), rotate(chassis.orientation, wheel.up))
        wheel.spin = dot(body.last_spin - chassis.last_spin, rotate(body.orientation, wheel.axle))
