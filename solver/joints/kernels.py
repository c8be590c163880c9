"""Writes the rows of all joints."""

from __future__ import annotations

import math

from ..dynamics.rows import DRIVE, HOLD, OFF, SLOP, SPRING, STOP, Block, Rows
from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import clamp
from .parts import Part, Placement, locked_rotation, place, tilt, translation, twist
from .records import LOWER_STOP_ROW, MOTOR_ROW, NO_AXIS, SPRING_ROW, TURNS, UPPER_STOP_ROW, JointRecord


@helper
def _put(system: Rows, block: Block, index: int, part: Part, sign: float, zero: float, is_ahead: bool) -> None:
    """Let a row measure  sign · (part − zero),  now or at the next poses."""
    row = system.rows[block.first_row + index]
    if is_ahead:
        row.next_violation = sign * (part.value - zero)
        return
    row.violation = sign * (part.value - zero)
    system.jacobian[block.first_entry + 2 * index] = part.jacobian_a * sign
    system.jacobian[block.first_entry + 2 * index + 1] = part.jacobian_b * sign


@helper
def _measure(joint: JointRecord, sides: Placement, system: Rows, block: Block, is_ahead: bool) -> None:
    held = joint.held_translations + joint.held_rotations
    for index in range(held):
        axis = index - joint.held_translations
        if axis < 0:
            part = translation(sides, index)
        else:
            part = locked_rotation(sides, axis) if joint.held_rotations == 3 else tilt(sides, axis)
        _put(system, block, index, part, 1.0, 0.0, is_ahead)
    if joint.free_axis == NO_AXIS:
        return
    part = twist(sides, joint.position) if joint.free_axis == TURNS else translation(sides, 2)
    joint.position = part.value
    if block.row_count > held:
        _put(system, block, held + LOWER_STOP_ROW, part, 1.0, joint.range_lower, is_ahead)
        _put(system, block, held + UPPER_STOP_ROW, part, -1.0, joint.range_upper, is_ahead)
        _put(system, block, held + MOTOR_ROW, part, 1.0, 0.0, is_ahead)
        _put(system, block, held + SPRING_ROW, part, 1.0, joint.spring_position, is_ahead)


@helper
def _set_controllers(joint: JointRecord, system: Rows, block: Block, first: int, clock: Clock) -> None:
    lower, upper = system.rows[first + LOWER_STOP_ROW], system.rows[first + UPPER_STOP_ROW]
    motor, spring = system.rows[first + MOTOR_ROW], system.rows[first + SPRING_ROW]
    lower.law = STOP if joint.range_enabled and joint.range_lower > -math.inf else OFF
    upper.law = STOP if joint.range_enabled and joint.range_upper < math.inf else OFF
    lower.min_force = upper.min_force = 0.0
    lower.max_force = upper.max_force = joint.range_max_force

    motor.law = DRIVE if joint.target_speed_enabled else OFF
    motor.min_force, motor.max_force = -joint.target_speed_max_force, joint.target_speed_max_force
    motor.speed = joint.target_speed_speed
    if joint.range_enabled and joint.range_max_force >= motor.max_force:
        # The stops win, even against a motor of unlimited force. A limited one may lean on them.
        lean = 0.0 if motor.max_force == math.inf else SLOP * (1.0 if motor.is_angular else block.size)
        motor.speed = clamp(
            motor.speed, -(lower.violation + lean) / clock.substep, (upper.violation + lean) / clock.substep
        )
        if min(lower.violation, upper.violation) < -2.0 * SLOP * (1.0 if motor.is_angular else block.size):
            motor.law = OFF

    spring.law = SPRING if joint.spring_enabled and joint.spring_stiffness + joint.spring_damping > 0.0 else OFF
    spring.min_force, spring.max_force = -joint.spring_max_force, joint.spring_max_force
    spring.stiffness, spring.damping = joint.spring_stiffness, joint.spring_damping


@kernel
def write_joint_rows(
    bodies: Array[Rigid], joints: Array[JointRecord], system: Rows, clock: Clock, only_ahead: bool
) -> None:
    for index in range(len(joints)):
        joint = joints[index]
        block = system.blocks[joint.block]
        slot_a, slot_b = system.slots[block.first_slot], system.slots[block.first_slot + 1]
        a, b = bodies[slot_a.body], bodies[slot_b.body]
        if not only_ahead:
            sides = place(joint, a.position, a.orientation, b.position, b.orientation)
            _measure(joint, sides, system, block, False)
            slot_a.arm, slot_b.arm = sides.arm_a, sides.arm_b
            held = joint.held_translations + joint.held_rotations
            for row_index in range(block.first_row, block.first_row + held):
                row = system.rows[row_index]
                row.law, row.min_force, row.max_force = HOLD, -math.inf, math.inf
            if block.row_count > held:
                _set_controllers(joint, system, block, block.first_row + held, clock)
        sides = place(joint, a.next_position, a.next_orientation, b.next_position, b.next_orientation)
        _measure(joint, sides, system, block, True)
