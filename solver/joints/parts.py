"""The parts that every joint is made of: one relative translation or rotation, with its Jacobian."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import helper
from ..math.rotations import compose, inverse, rotate, rotation_vector, turned, unrotate
from ..math.vectors import X_AXIS, Y_AXIS, Z_AXIS, ZERO, Quat, Vec3, Vec6, add_scaled, cross, dot, length, with_lane
from .paths import frame_on_path, nearest_on_path
from .records import ALONG, SLIDE, SLIDE_BACK, STRETCH, TURN, AxisRecord, JointArrays, JointRecord

_ABOUT_ALL, _ABOUT_Z = 0b111, 0b100


class Placement(NamedTuple):
    """A joint's two sides at one pair of poses. Both arms reach b's anchor, so forces have no net moment."""

    arm_a: Vec3
    arm_b: Vec3
    offset: Vec3
    frame_a: Quat
    turn: Quat
    # On a path: how far along it the anchor is, and how a's frame turns per metre there.
    distance: float
    bend: Vec3


class Part(NamedTuple):
    value: float
    jacobian_a: Vec6
    jacobian_b: Vec6


@helper
def _on_path(joint: JointRecord, arrays: JointArrays, point: Vec3) -> tuple[float, Vec3, Quat, Vec3]:
    axis, nodes = arrays.axes[joint.first_axis], arrays.nodes
    distance = nearest_on_path(joint, nodes, point, axis.origin + axis.position)
    anchor, frame = frame_on_path(joint, nodes, distance)
    reach = 1e-7 * nodes[joint.first_node + joint.node_count - 1].distance
    bend = rotation_vector(compose(frame_on_path(joint, nodes, distance + reach)[1], inverse(frame))) / reach
    return distance, anchor, frame, bend


@helper
def place(
    joint: JointRecord,
    arrays: JointArrays,
    position_a: Vec3,
    orientation_a: Quat,
    position_b: Vec3,
    orientation_b: Quat,
    time_left: float,
) -> Placement:
    """`time_left` is to the end of the step."""
    arm_b = rotate(orientation_b, joint.anchor_b)
    arm_a = position_b - position_a + arm_b
    distance, anchor, frame, bend = 0.0, joint.anchor_a, joint.frame_a, ZERO
    if joint.node_count:
        distance, anchor, frame, bend = _on_path(joint, arrays, unrotate(orientation_a, arm_a))
        bend = rotate(orientation_a, bend)
    elif joint.is_frame_moving:
        anchor, frame = (
            add_scaled(anchor, -time_left, joint.frame_velocity),
            turned(frame, joint.frame_spin * -time_left),
        )
    frame = compose(orientation_a, frame)
    turn = compose(inverse(frame), compose(orientation_b, joint.frame_b))
    offset = arm_a - rotate(orientation_a, anchor)
    return Placement(arm_a, arm_b, offset, frame, turn * math.copysign(1.0, turn.w), distance, bend)


# g = n · (p_b − p_a)        ġ = n · (v_b + ω_b × r_b − v_a − ω_a × r_a)
@helper
def _along(sides: Placement, direction: Vec3, value: float) -> Part:
    return Part(value, -Vec6(direction, cross(sides.arm_a, direction)), Vec6(direction, cross(sides.arm_b, direction)))


@helper
def _translation(sides: Placement, axis: int) -> Part:
    direction = rotate(sides.frame_a, with_lane(ZERO, axis, 1.0))
    return _along(sides, direction, dot(sides.offset, direction))


# ġ = e · (ω_b − ω_a − bend · ṡ),  where ṡ is the speed along a path
@helper
def _rotation(sides: Placement, value: float, local_axis: Vec3) -> Part:
    axis = rotate(sides.frame_a, local_axis)
    jacobian, lead = Vec6(ZERO, axis), dot(axis, sides.bend)
    if lead == 0.0:
        return Part(value, -jacobian, jacobian)
    advance = _translation(sides, 2)
    return Part(value, -jacobian - advance.jacobian_a * lead, jacobian - advance.jacobian_b * lead)


# With (w, v) the turn from a's frame to b's:   g = 2 v · e        ġ = (w e + v × e) · (ω_b − ω_a)
@helper
def _locked_rotation(sides: Placement, axis: int) -> Part:
    unit = with_lane(ZERO, axis, 1.0)
    return _rotation(sides, 2.0 * sides.turn.xyz[axis], unit * sides.turn.w + cross(sides.turn.xyz, unit))


# b's axis p stays across a's axis e:   g = p · e        ġ = (p × e) · (ω_b − ω_a)
@helper
def _squareness(sides: Placement, pin: Vec3, across: Vec3) -> Part:
    pin = rotate(sides.turn, pin)
    return _rotation(sides, dot(pin, across), cross(pin, across))


# Squareness alone would be as content with the axis p reversed. With θ its angle from z, l = z × p / sin θ
# and A = θ plus what joins it to sin θ:   g = A l · e
#   ġ = ((l · e) l + A (z × l) · e (z − p cos θ) / sin²θ) · (ω_b − ω_a)
@helper
def _wide_swing(sides: Placement, pin: Vec3, axis: int) -> Part:
    sine, angle = math.hypot(pin.x, pin.y), math.acos(max(pin.z, -1.0)) - math.pi / 3.0 + math.sin(math.pi / 3.0)
    lean = cross(Z_AXIS, pin) / sine if sine > 1e-9 else X_AXIS
    if sine < 1e-3:  # any way round will do
        return _rotation(sides, angle * lean[axis], with_lane(ZERO, axis, 1.0))
    circling = add_scaled(Z_AXIS, -pin.z, pin) * (angle * cross(Z_AXIS, lean)[axis] / (sine * sine))
    return _rotation(sides, angle * lean[axis], add_scaled(circling, lean[axis], lean))


@helper
def held_part(sides: Placement, held: int, direction: int) -> Part:
    if direction < 3:
        return _translation(sides, direction)
    if held >> 3 == _ABOUT_ALL:
        return _locked_rotation(sides, direction - 3)
    if held >> 3 == _ABOUT_Z:
        return _squareness(sides, Y_AXIS, -X_AXIS)
    pin = rotate(sides.turn, Z_AXIS)
    if pin.z < 0.5:
        return _wide_swing(sides, pin, direction - 3)
    return _squareness(sides, Z_AXIS, -Y_AXIS if direction == 3 else X_AXIS)


# The twist that is left after the shortest swing:   ġ = (z_a + z_b) / (1 + z_a · z_b) · (ω_b − ω_a)
@helper
def _twist(sides: Placement, near: float) -> Part:
    """With the number of whole turns that puts it closest to `near`."""
    angle, pin = 2.0 * math.atan2(sides.turn.z, sides.turn.w), rotate(sides.turn, Z_AXIS)
    angle += math.tau * math.floor((near - angle) / math.tau + 0.5)
    return _rotation(sides, angle, (Z_AXIS + pin) / max(1.0 + pin.z, 1e-3))


@helper
def axis_part(sides: Placement, axis: AxisRecord) -> Part:
    if axis.kind == TURN:
        return _twist(sides, axis.position)
    if axis.kind == SLIDE:
        return _translation(sides, 2)
    if axis.kind == SLIDE_BACK:
        direction = rotate(sides.frame_a, -Z_AXIS)
        return _along(sides, direction, dot(sides.offset, direction))
    if axis.kind == ALONG:
        return _along(sides, rotate(sides.frame_a, Z_AXIS), sides.distance - axis.origin)
    if axis.kind == STRETCH:
        return _along(sides, sides.offset / max(length(sides.offset), 1e-12), length(sides.offset) - axis.origin)
    pin = rotate(sides.turn, Z_AXIS)
    hinge = cross(Z_AXIS, pin)
    return _rotation(sides, math.atan2(length(hinge), pin.z), hinge / max(length(hinge), 1e-12))
