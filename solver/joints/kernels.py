"""Writes the rows of all joints and couplings."""

from __future__ import annotations

import math

from ..dynamics.rows import HOLD, OFF, SLOP, SPRING, Block, Rows
from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..jit.crews import Crew, finish_task, next_task, tasks_for, wait_for
from ..math.rotations import compose, inverse, rotate, rotation_vector
from ..math.vectors import ZERO6, Vec6, add_scaled, cross, dot, length
from .laws import approach_speed, elasticity, hold, set_controller, set_range, target_of
from .parts import Placement, axis_part, held_part, place
from .records import (
    COUPLING,
    RANGE,
    ROD,
    SCREW,
    STRETCH,
    TARGET_POSITION,
    AxisRecord,
    ControllerRecord,
    JointArrays,
    JointRecord,
)

_JOINTS_PER_TASK = 48


@helper
def _set_jacobian(system: Rows, block: Block, row: int, of_a: Vec6, of_b: Vec6) -> None:
    entry = block.first_entry + 2 * (row - block.first_row)
    system.jacobian[entry], system.jacobian[entry + 1] = of_a, of_b


@helper
def _frame_motion(joint: JointRecord, base: Rigid, sides: Placement) -> Vec6:
    """The motion of the base that would move the joint's frame as it moves on the base."""
    spin = rotate(base.orientation, joint.frame_spin)
    return Vec6(rotate(base.orientation, joint.frame_velocity) - cross(spin, sides.arm_a - sides.offset), spin)


@helper
def _write_held(joint: JointRecord, base: Rigid, sides: Placement, system: Rows, block: Block) -> None:
    index = block.first_row
    for direction in range(6):
        if joint.held >> direction & 1:
            part, row = held_part(sides, joint.held, direction), system.rows[index]
            _set_jacobian(system, block, index, part.jacobian_a, part.jacobian_b)
            row.law = HOLD if row.stiffness == math.inf else SPRING if row.stiffness + row.damping > 0.0 else OFF
            row.violation = part.value
            row.speed = -dot(part.jacobian_a, _frame_motion(joint, base, sides)) if joint.is_frame_moving else 0.0
            index += 1


@helper
def _ratio(controller: ControllerRecord) -> float:
    return controller.lead / math.tau if controller.kind == SCREW else controller.ratio


@helper
def _write_link(controller: ControllerRecord, arrays: JointArrays, system: Rows) -> None:
    """A screw or a coupling: one axis less a multiple of another."""
    own, leader = arrays.axes[controller.axis], arrays.axes[controller.leader]
    block, row, ratio = system.blocks[controller.block], system.rows[controller.row], _ratio(controller)
    row.violation = own.position - ratio * leader.position - controller.offset - controller.anchor
    hold(row, controller)
    if not (controller.enabled and arrays.joints[own.joint].is_acting and arrays.joints[leader.joint].is_acting):
        row.law = OFF
        controller.anchor += row.violation
    for slot in range(block.slot_count):
        body, entry = system.slots[block.first_slot + slot].body, ZERO6
        for side in range(4):
            axis = own if side < 2 else leader
            if system.slots[system.blocks[arrays.joints[axis.joint].block].first_slot + (side & 1)].body == body:
                entry = add_scaled(entry, 1.0 if side < 2 else -ratio, axis.jacobian_b if side & 1 else axis.jacobian_a)
        system.jacobian[block.first_entry + (controller.row - block.first_row) * block.slot_count + slot] = entry


@helper
def _write_controller(
    controller: ControllerRecord, axis: AxisRecord, joint: JointRecord, system: Rows, rate: float, clock: Clock
) -> None:
    block, row = system.blocks[joint.block], system.rows[controller.row]
    _set_jacobian(system, block, controller.row, axis.jacobian_a, axis.jacobian_b)
    row.law = OFF
    if controller.kind == RANGE:
        _set_jacobian(system, block, controller.row + 1, -axis.jacobian_a, -axis.jacobian_b)
        upper = system.rows[controller.row + 1]
        row.violation = axis.position - controller.lower + controller.slack
        upper.violation, upper.law = controller.upper - axis.position + controller.slack, OFF
        if controller.enabled:
            set_range(controller, axis, system, block, clock)
    else:
        row.violation = axis.position - target_of(controller, axis, clock)
        if controller.enabled:
            set_controller(controller, axis, system, block, joint.held, rate, clock)
    axis.is_controlled |= controller.enabled and controller.kind != ROD and not controller.is_built_in


@helper
def _take_up_slack(stops: ControllerRecord, joint: JointRecord, arrays: JointArrays) -> None:
    """Stops that threw the joint in would jolt all that weak servos hold. So they follow it, as a ratchet does."""
    position, is_driven_in = arrays.axes[stops.axis].position, False
    for index in range(joint.first_controller, joint.first_controller + joint.controller_count):
        servo = arrays.controllers[index]
        if servo.kind == TARGET_POSITION and servo.axis == stops.axis and servo.enabled:
            is_rigid = elasticity(servo)[0] == math.inf and servo.max_force > 0.0 and servo.max_speed > 0.0
            is_driven_in = is_rigid and stops.lower <= servo.position <= stops.upper
    outside = max(stops.lower - position, position - stops.upper, 0.0)
    stops.slack = min(stops.slack, outside) if is_driven_in and outside > SLOP else 0.0


@helper
def _write_joint(joint: JointRecord, arrays: JointArrays, a: Rigid, b: Rigid, system: Rows, clock: Clock) -> None:
    block = system.blocks[joint.block]
    sides = place(joint, arrays, a.position, a.orientation, b.position, b.orientation, clock.step_left)
    system.slots[block.first_slot].arm, system.slots[block.first_slot + 1].arm = sides.arm_a, sides.arm_b
    _write_held(joint, a, sides, system, block)
    for index in range(joint.first_axis, joint.first_axis + joint.axis_count):
        axis = arrays.axes[index]
        axis.position, axis.jacobian_a, axis.jacobian_b = axis_part(sides, axis)
        axis.least_speed, axis.most_speed, axis.stop_force = -math.inf, math.inf, math.inf
        axis.is_controlled = axis.is_range_soft = False
        if axis.kind == STRETCH:
            system.slots[block.first_slot].arm = sides.arm_a - sides.offset
    for index in range(joint.first_controller, joint.first_controller + joint.controller_count):
        controller = arrays.controllers[index]
        axis = arrays.axes[controller.axis]
        if controller.kind == RANGE and controller.slack > 0.0:
            _take_up_slack(controller, joint, arrays)
        if controller.kind == SCREW:
            _write_link(controller, arrays, system)
        else:
            rate = dot(axis.jacobian_a, a.lookahead) + dot(axis.jacobian_b, b.lookahead)
            _write_controller(controller, axis, joint, system, rate, clock)
    for index in range(block.first_row, block.first_row + (0 if joint.is_acting else block.row_count)):
        system.rows[index].law = OFF


@helper
def _look_ahead(joint: JointRecord, arrays: JointArrays, a: Rigid, b: Rigid, system: Rows, clock: Clock) -> None:
    time_left, index = clock.step_left - clock.substep, system.blocks[joint.block].first_row
    sides = place(joint, arrays, a.next_position, a.next_orientation, b.next_position, b.next_orientation, time_left)
    for direction in range(6):
        if joint.held >> direction & 1:
            row = system.rows[index]
            # The row's speed already stands for the frame's own motion.
            row.next_violation = held_part(sides, joint.held, direction).value + row.speed * clock.substep
            index += 1
    for index in range(joint.first_axis, joint.first_axis + joint.axis_count):
        if arrays.axes[index].has_rows:
            arrays.axes[index].next_position = axis_part(sides, arrays.axes[index]).value


@helper
def _advance(controller: ControllerRecord, arrays: JointArrays, system: Rows) -> None:
    row, axis = system.rows[controller.row], arrays.axes[controller.axis]
    change = axis.next_position - axis.position
    if controller.kind >= SCREW:
        leader = arrays.axes[controller.leader]
        change -= _ratio(controller) * (leader.next_position - leader.position)
    elif controller.kind == RANGE:
        system.rows[controller.row + 1].next_violation = system.rows[controller.row + 1].violation - change
    row.next_violation = row.violation + change


@kernel
def write_joint_rows(
    bodies: Array[Rigid], arrays: JointArrays, system: Rows, clock: Clock, only_ahead: bool, crew: Crew
) -> None:
    """The controllers are the last task, since a coupling needs the axes of two joints."""
    count = tasks_for(len(arrays.joints), _JOINTS_PER_TASK)
    task = next_task(crew, -1, count)
    while task < count:
        for index in range(task * _JOINTS_PER_TASK, min((task + 1) * _JOINTS_PER_TASK, len(arrays.joints))):
            joint = arrays.joints[index]
            first_slot = system.blocks[joint.block].first_slot
            a, b = bodies[system.slots[first_slot].body], bodies[system.slots[first_slot + 1].body]
            if not only_ahead:
                _write_joint(joint, arrays, a, b, system, clock)
            _look_ahead(joint, arrays, a, b, system, clock)
        finish_task(crew)
        task = next_task(crew, task, count)
    if task > count:
        return
    wait_for(crew, count)
    for index in range(len(arrays.controllers)):
        controller = arrays.controllers[index]
        if controller.kind == COUPLING and not only_ahead:
            _write_link(controller, arrays, system)
        _advance(controller, arrays, system)


@kernel
def begin_joint_step(arrays: JointArrays, system: Rows, step: float) -> None:
    """Take the rates of servos' targets and of moving frames from how they have changed since the last step."""
    for index in range(len(arrays.controllers)):
        servo = arrays.controllers[index]
        if servo.kind == TARGET_POSITION:
            rate = servo.target_rate = (servo.position - servo.last_position) / step
            # A rate that comes out of nowhere is a jump, to be approached like any distant target.
            if abs(rate) > abs(servo.given_rate) + approach_speed(system.rows[servo.row]):
                servo.target_rate = servo.given_rate if servo.given_rate * rate > 0.0 else 0.0
            servo.last_position, servo.given_rate = servo.position, rate
    for index in range(len(arrays.joints)):
        joint = arrays.joints[index]
        if joint.is_frame_moving:
            joint.frame_velocity = (joint.next_anchor - joint.anchor_a) / step
            joint.frame_spin = rotation_vector(compose(joint.next_frame, inverse(joint.frame_a))) / step
            joint.anchor_a, joint.frame_a = joint.next_anchor, joint.next_frame
            joint.is_frame_moving = length(joint.frame_velocity) + length(joint.frame_spin) > 0.0


@kernel
def seat_on_paths(bodies: Array[Rigid], arrays: JointArrays, system: Rows) -> None:
    """Once, from the nearest node: let each path joint's position and turn be zero where it starts."""
    for index in range(len(arrays.joints)):
        joint = arrays.joints[index]
        if joint.node_count == 0:
            continue
        first_slot, axis = system.blocks[joint.block].first_slot, arrays.axes[joint.first_axis]
        a, b = bodies[system.slots[first_slot].body], bodies[system.slots[first_slot + 1].body]
        sides = place(joint, arrays, a.position, a.orientation, b.position, b.orientation, 0.0)
        axis.origin, joint.frame_b = sides.distance, compose(inverse(b.orientation), sides.frame_a)
        if not joint.is_closed:
            ends = arrays.controllers[joint.first_controller]
            ends.lower -= axis.origin
            ends.upper -= axis.origin
