"""The rows of knots that ride on a body: the wire's mass there, friction, and a winch's motor and brake."""

from __future__ import annotations

import math

from ..dynamics.rows import DRIVE, GRIP, GRIP_ACROSS, OFF, SPRING, STOP
from ..dynamics.state import Clock
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import helper
from ..math.rotations import clamp
from ..math.vectors import ZERO, cross, dot, length, with_lane
from .knots import kicked
from .path import unit
from .records import Knot, WireArrays
from .spans import ALONG, at_arm, room_to_shorten


# A mass m that must take the velocity u of its place, from its free velocity u₀, gives the impulse
# m (u₀ − u). That is a damper of m per kick, and it conserves momentum.
@helper
def write_carried_mass(arrays: WireArrays, room: Transients, knot: Knot, clock: Clock) -> None:
    """Three rows for each side that has a mass."""
    wire = arrays.wire[0]
    block = open_block(room, wire.spacing, True, False)
    add_body(room, block, knot.body, ZERO)
    add_body(room, block, knot.slider, ZERO)
    for side in range(2):
        mass = knot.mass_after if side else knot.mass_before
        velocity = arrays.points[knot.last].velocity_after if side else arrays.points[knot.first].velocity_before
        free = kicked(velocity, wire.linear_damping, clock)
        arm, heading = (knot.arm_after, knot.direction_after) if side else (knot.arm_before, knot.direction_before)
        for axis in range(3 if mass > 0.0 else 0):
            row = add_row(room, block, SPRING)
            row.damping, row.speed = mass * (1.0 / clock.kick + wire.linear_damping), free[axis]
            add_entry(room, block, knot.body, at_arm(arm, with_lane(ZERO, axis, 1.0)))
            add_entry(room, block, knot.slider, ALONG * heading[axis])


# The capstan law: over a turn θ, friction takes up to  1 − e^(−μθ)  of the larger tension.
# What the wire's own weight presses on adds to that.
@helper
def write_friction(arrays: WireArrays, room: Transients, index: int) -> None:
    points, knot, before = arrays.points, arrays.knots[index], arrays.knots[index - 1]
    exponent, drag, heading = 0.0, 0.0, knot.direction_before
    for place in range(knot.first, knot.last + 1):
        point, onward = points[place], unit(points[place + 1].position - points[place].position)
        turn = math.atan2(length(cross(heading, onward)), dot(heading, onward))
        friction = point.friction if points[knot.first].is_sliding else point.static_friction
        exponent, drag, heading = exponent + friction * turn, drag + friction * point.weight, onward
    if exponent + drag == 0.0:
        return
    block = open_block(room, arrays.wire[0].spacing, True, True)
    add_body(room, block, knot.slider, ZERO)
    knot.grip_row, grip = block.first_row, add_row(room, block, GRIP)
    add_entry(room, block, knot.slider, ALONG)
    add_row(room, block, GRIP_ACROSS)
    is_tauter_after = points[knot.last].tension > points[before.last].tension
    grip.rows_from_stop = knot.grip_row - (knot.span_row if is_tauter_after else before.span_row)
    grip.friction, grip.min_force = -math.expm1(-exponent), drag
    grip.force, grip.is_sliding = points[knot.first].grip, points[knot.first].is_sliding


@helper
def write_winch(arrays: WireArrays, room: Transients, index: int, clock: Clock) -> None:
    """A motor, a brake and a stop at the end of the store, all with paying out as positive."""
    wire, knot, winch = arrays.wire[0], arrays.knots[index], arrays.winches[1 if index else 0]
    stored = max(wire.total_length - knot.station if index else knot.station, 0.0)
    left = room_to_shorten(arrays, arrays.knots[index - 1] if index else knot, knot if index else arrays.knots[1])
    paying_out = ALONG * (-1.0 if index else 1.0)
    block = open_block(room, wire.spacing, True, False)
    add_body(room, block, knot.slider, ZERO)
    winch.row = block.first_row
    is_driven = winch.enabled and winch.brake_force < math.inf and winch.min_force < winch.max_force
    motor = add_row(room, block, DRIVE if is_driven else OFF)
    add_entry(room, block, knot.slider, paying_out)
    motor.speed = clamp(winch.speed, -left / clock.substep, stored / clock.substep)
    motor.min_force, motor.max_force, motor.force = winch.min_force, winch.max_force, winch.motor_force
    brake = add_row(room, block, DRIVE if winch.brake_force > 0.0 else OFF)
    add_entry(room, block, knot.slider, paying_out)
    brake.min_force, brake.max_force, brake.force = -winch.brake_force, winch.brake_force, winch.braking_force
    is_held = (is_driven and winch.min_force == -math.inf) or winch.brake_force == math.inf
    end = add_row(room, block, OFF if is_held else STOP)
    add_entry(room, block, knot.slider, -paying_out)
    end.violation, end.min_force, end.force = stored, 0.0, winch.end_force
