"""Reads joints, and breaks those that are overloaded."""

from __future__ import annotations

from ..dynamics.rows import OFF, Block, Rows
from ..dynamics.state import ITERATIVE, Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.vectors import ZERO, ZERO6, Vec3, Vec6, add_scaled, cross, dot, length, with_lane
from .parts import axis_part, place
from .records import RANGE, JointArrays, JointReading


@helper
def _wrench(system: Rows, block: Block, kick: float) -> tuple[Vec3, Vec3]:
    """On the body, about its anchor: as last accepted, or with a `kick` as just solved."""
    total = ZERO6
    for index in range(block.row_count):
        row = system.rows[block.first_row + index]
        if row.law != OFF:
            force = row.impulse / kick if kick > 0.0 and block.solve_type != ITERATIVE else row.force
            total = add_scaled(total, force, system.jacobian[block.first_entry + 2 * index + 1])
    return total.linear, total.angular - cross(system.slots[block.first_slot + 1].arm, total.linear)


@kernel
def break_joints(arrays: JointArrays, system: Rows, clock: Clock) -> int:
    """Mark the joint that is furthest past its limits as broken, and return it, or −1. The others may then hold."""
    worst, worst_excess = -1, 1.0
    for index in range(len(arrays.joints)):
        joint = arrays.joints[index]
        force, torque = _wrench(system, system.blocks[joint.block], clock.kick)
        excess = max(length(force) / max(joint.break_force, 1e-300), length(torque) / max(joint.break_torque, 1e-300))
        if joint.is_acting and excess > worst_excess:
            worst, worst_excess = index, excess
    if worst >= 0:
        arrays.joints[worst].is_broken = True
    return worst


@kernel
def read_joints(
    bodies: Array[Rigid], arrays: JointArrays, system: Rows, first: int, readings: Array[JointReading]
) -> None:
    for number in range(len(readings)):
        joint, reading = arrays.joints[first + number], readings[number]
        block = system.blocks[joint.block]
        a, b = bodies[system.slots[block.first_slot].body], bodies[system.slots[block.first_slot + 1].body]
        reading.force, reading.torque = _wrench(system, block, 0.0)
        reading.is_broken = joint.is_broken
        reading.positions = reading.speeds = reading.controller_forces = ZERO
        sides = place(joint, arrays, a.position, a.orientation, b.position, b.orientation, 0.0)
        for lane in range(joint.axis_count):
            axis = arrays.axes[joint.first_axis + lane]
            part = axis_part(sides, axis)
            speed = dot(part.jacobian_a, Vec6(a.last_velocity, a.last_spin)) + dot(
                part.jacobian_b, Vec6(b.last_velocity, b.last_spin)
            )
            reading.positions, reading.speeds = (
                with_lane(reading.positions, lane, part.value),
                with_lane(reading.speeds, lane, speed),
            )
        for index in range(joint.first_controller, joint.first_controller + joint.controller_count):
            controller = arrays.controllers[index]
            force, lane = system.rows[controller.row].force, controller.axis - joint.first_axis
            force -= system.rows[controller.row + 1].force if controller.kind == RANGE else 0.0
            reading.controller_forces += with_lane(ZERO, lane, force)
