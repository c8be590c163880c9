"""The parts that every joint is made of: one relative translation or rotation, with its Jacobian."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import helper
from ..math.rotations import compose, inverse, rotate
from ..math.vectors import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Quat, Vec3, Vec6, cross, dot, with_lane
from .records import JointRecord


class Placement(NamedTuple):
    """A joint's two sides at one pair of poses. Both arms reach b's anchor, so forces have no net moment."""

    arm_a: Vec3
    arm_b: Vec3
    offset: Vec3
    frame_a: Quat
    turn: Quat


class Part(NamedTuple):
    value: float
    jacobian_a: Vec6
    jacobian_b: Vec6


@helper
def place(
    joint: JointRecord, position_a: Vec3, orientation_a: Quat, position_b: Vec3, orientation_b: Quat
) -> Placement:
    arm_b = rotate(orientation_b, joint.anchor_b)
    arm_a = position_b - position_a + arm_b
    frame_a = compose(orientation_a, joint.frame_a)
    turn = compose(inverse(frame_a), compose(orientation_b, joint.frame_b))
    return Placement(
        arm_a, arm_b, arm_a - rotate(orientation_a, joint.anchor_a), frame_a, turn * math.copysign(1.0, turn.w)
    )


# g = n · (p_b − p_a)        ġ = n · (v_b + ω_b × r_b − v_a − ω_a × r_a)
@helper
def translation(sides: Placement, axis: int) -> Part:
    direction = rotate(sides.frame_a, with_lane(ZERO, axis, 1.0))
    jacobian_a = -Vec6(direction, cross(sides.arm_a, direction))
    return Part(dot(sides.offset, direction), jacobian_a, Vec6(direction, cross(sides.arm_b, direction)))


@helper
def _rotation(sides: Placement, value: float, local_axis: Vec3) -> Part:
    jacobian = Vec6(ZERO, rotate(sides.frame_a, local_axis))
    return Part(value, -jacobian, jacobian)


# With (w, v) the turn from a's frame to b's:   g = 2 v · e        ġ = (w e + v × e) · (ω_b − ω_a)
@helper
def locked_rotation(sides: Placement, axis: int) -> Part:
    unit = with_lane(ZERO, axis, 1.0)
    return _rotation(sides, 2.0 * sides.turn.xyz[axis], unit * sides.turn.w + cross(sides.turn.xyz, unit))


# b's Z stays across e, which is a's −Y or X:   g = z_b · e        ġ = (z_b × e) · (ω_b − ω_a)
@helper
def tilt(sides: Placement, axis: int) -> Part:
    across = -Y_AXIS if axis == 0 else X_AXIS
    pin = rotate(sides.turn, Z_AXIS)
    return _rotation(sides, dot(pin, across), cross(pin, across))


@helper
def twist(sides: Placement, near: float) -> Part:
    """The angle about Z, with the number of whole turns that puts it closest to `near`."""
    angle = 2.0 * math.atan2(sides.turn.z, sides.turn.w)
    return _rotation(sides, angle + math.tau * math.floor((near - angle) / math.tau + 0.5), Z_AXIS)
