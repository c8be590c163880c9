"""The links of cables: six springs between two frames, of which stretch, bend and twist may yield."""

from __future__ import annotations

import math

from ..dynamics.rows import HOLD, SPRING, Block, Rows
from ..dynamics.state import Rigid
from ..jit import Array, Record, helper, kernel
from ..math.rotations import clamp, compose, inverse, rotate, rotation_vector, turned, unrotate
from ..math.vectors import IDENTITY, X_AXIS, Y_AXIS, Z_AXIS, ZERO, Quat, Vec3, Vec6, cross, dot, length, with_lane

# The rows of a link. A pin has only the first three.
STRETCH, BEND, TWIST = 2, 3, 5


class Link(Record):
    """The two frames are in their bodies' frames. They coincide when nothing is strained, with Z along the cable."""

    block: int
    is_pin: bool
    anchor_a: Vec3
    frame_a: Quat
    anchor_b: Vec3
    frame_b: Quat
    # The elastic stretch, bend and twist at which it yields.
    limits: Vec3
    # In frame a, the axis of the first bending row. It follows the bend if that can yield.
    bend_axis: Vec3


@helper
def _strain(link: Link, position_a: Vec3, turn_a: Quat, position_b: Vec3, turn_b: Quat) -> tuple[Vec3, Vec3, Quat]:
    """The step between the anchors in the world, the rotation vector in frame a, and the frame half way."""
    frame = compose(turn_a, link.frame_a)
    offset = position_b - position_a + rotate(turn_b, link.anchor_b) - rotate(turn_a, link.anchor_a)
    if link.is_pin:
        return offset, ZERO, IDENTITY
    rotation = rotation_vector(compose(inverse(frame), compose(turn_b, link.frame_b)))
    return offset, rotation, compose(frame, turned(IDENTITY, rotation * 0.5))


@helper
def _turning_axis(link: Link, row: int) -> Vec3:
    return link.bend_axis if row == BEND else Z_AXIS if row == TWIST else cross(Z_AXIS, link.bend_axis)


# Forces act half way between the anchors, so they have no net moment. A rotation vector θ changes along e by
# (e + θ × e / 2 + c θ × (θ × e)) · (ω_b − ω_a)  in frame a,  with  c = 1/12 + θ²/720 + θ⁴/30240.
@helper
def _write_link(link: Link, a: Rigid, b: Rigid, system: Rows, block: Block) -> None:
    offset, rotation, middle = _strain(link, a.position, a.orientation, b.position, b.orientation)
    arm_a = rotate(a.orientation, link.anchor_a) + offset * 0.5
    arm_b = rotate(b.orientation, link.anchor_b) - offset * 0.5
    system.slots[block.first_slot].arm, system.slots[block.first_slot + 1].arm = arm_a, arm_b
    bend = with_lane(rotation, 2, 0.0)
    if length(bend) > 0.5 * link.limits.y:
        link.bend_axis = bend / length(bend)
    squared, frame = dot(rotation, rotation), compose(a.orientation, link.frame_a)
    for place in range(block.row_count):
        row, entry = system.rows[block.first_row + place], block.first_entry + 2 * place
        row.law = HOLD if link.is_pin else SPRING
        if place < BEND:
            direction = rotate(middle, X_AXIS if place == 0 else Y_AXIS if place == 1 else Z_AXIS)
            row.violation = dot(offset, direction)
            system.jacobian[entry] = -Vec6(direction, cross(arm_a, direction))
            system.jacobian[entry + 1] = Vec6(direction, cross(arm_b, direction))
        else:
            axis = _turning_axis(link, place)
            row.violation, lean = dot(rotation, axis), cross(rotation, axis)
            axis += lean * 0.5 + cross(rotation, lean) * (1 / 12 + squared * (1 / 720 + squared / 30240))
            system.jacobian[entry + 1] = Vec6(ZERO, rotate(frame, axis))
            system.jacobian[entry] = -system.jacobian[entry + 1]


@kernel
def write_cable_rows(bodies: Array[Rigid], links: Array[Link], system: Rows, only_ahead: bool) -> None:
    for index in range(len(links)):
        link = links[index]
        block = system.blocks[link.block]
        a, b = bodies[system.slots[block.first_slot].body], bodies[system.slots[block.first_slot + 1].body]
        if not only_ahead:
            _write_link(link, a, b, system, block)
        offset, rotation, middle = _strain(
            link, a.next_position, a.next_orientation, b.next_position, b.next_orientation
        )
        offset = unrotate(middle, offset)
        for place in range(block.row_count):
            value = offset[place] if place < BEND else dot(rotation, _turning_axis(link, place))
            system.rows[block.first_row + place].next_violation = value


@kernel
def yield_links(bodies: Array[Rigid], links: Array[Link], system: Rows) -> None:
    """Move the frames by the strain that is beyond the limits, which makes it the rest shape."""
    for index in range(len(links)):
        link = links[index]
        if link.is_pin or min(link.limits.x, link.limits.y, link.limits.z) == math.inf:
            continue
        first_slot = system.blocks[link.block].first_slot
        a, b = bodies[system.slots[first_slot].body], bodies[system.slots[first_slot + 1].body]
        offset, rotation, middle = _strain(link, a.position, a.orientation, b.position, b.orientation)
        stretch, bend = unrotate(middle, offset).z, with_lane(rotation, 2, 0.0)
        excess = rotate(middle, Z_AXIS) * (0.5 * (stretch - clamp(stretch, -link.limits.x, link.limits.x)))
        link.anchor_a += unrotate(a.orientation, excess)
        link.anchor_b -= unrotate(b.orientation, excess)
        kept = bend * min(1.0, link.limits.y / max(length(bend), 1e-150))
        kept = with_lane(kept, 2, clamp(rotation.z, -link.limits.z, link.limits.z))
        if length(kept - rotation) > 0.0:
            link.frame_a = compose(inverse(a.orientation), compose(middle, turned(IDENTITY, kept * -0.5)))
            link.frame_b = compose(inverse(b.orientation), compose(middle, turned(IDENTITY, kept * 0.5)))
