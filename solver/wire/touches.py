"""The contacts of a mass with the surfaces that it lies on or is about to hit."""

from __future__ import annotations

from ..collision.records import PLANE
from ..dynamics.inertia import look_ahead
from ..dynamics.rows import GRIP, GRIP_ACROSS, STOP, Rows
from ..dynamics.state import REFERENCE_GRAVITY, Clock
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import helper
from ..math.rotations import perpendicular
from ..math.vectors import ZERO, Vec6, add_scaled, cross, dot, length
from .path import has_segment
from .records import MAX_TOUCHES, Knot, Surroundings, Touch, WireArrays
from .spans import at_arm
from .surfaces import clearance, find_touches

# A mass looks ahead for this much more than its speed, in m/s. If it gains even more, the substep is tried again.
_SPEED_MARGIN = 2.0
_STEEP = 0.3


@helper
def _is_threaded(around: Surroundings, arrays: WireArrays, index: int, touch: Touch) -> bool:
    """Whether the wire runs into the shape there, to a node inside it. A mass must then be let through."""
    point, radius = arrays.points[index], arrays.wire[0].radius
    for side in range(2 if around.colliders[touch.collider].kind != PLANE else 0):
        if has_segment(arrays, index - 1 + side):
            step = arrays.points[index - 1 + 2 * side].position - point.position
            depth = -dot(step, touch.normal)
            if depth > _STEEP * length(step) and depth > touch.distance + radius:
                entry = add_scaled(point.position, touch.distance / depth, step)
                if clearance(around, touch.collider, entry, radius) < 0.5 * radius:
                    return True
    return False


@helper
def _write_touch(around: Surroundings, arrays: WireArrays, room: Transients, knot: Knot, touch: Touch) -> None:
    point, radius, index = arrays.points[knot.first], arrays.wire[0].radius, around.colliders[touch.collider].body
    block, arm = open_block(room, 4.0 * radius, True, True), touch.position - around.bodies[index].position
    block.is_new = length(point.support) == 0.0
    add_body(room, block, knot.body, ZERO)
    add_body(room, block, index, ZERO)
    friction = (around.frictions if point.is_sliding else around.static_frictions)[touch.collider]
    side, is_bearing = perpendicular(touch.normal), touch.distance < 1.01 * radius
    for place in range(3 if friction > 0.0 else 1):
        direction = touch.normal if place == 0 else side if place == 1 else cross(touch.normal, side)
        row = add_row(room, block, STOP if place == 0 else GRIP if place == 1 else GRIP_ACROSS)
        add_entry(room, block, knot.body, Vec6(direction, ZERO))
        add_entry(room, block, index, -at_arm(arm, direction))
        row.violation, row.min_force = touch.distance - radius, 0.0
        row.friction, row.rows_from_stop, row.is_sliding = friction, 1, point.is_sliding
        if is_bearing:
            row.force = dot(point.drag, direction) if place else max(dot(point.support, direction), 0.0)


@helper
def write_touches(around: Surroundings, arrays: WireArrays, room: Transients, knot: Knot, clock: Clock) -> None:
    point, radius, touches = arrays.points[knot.first], arrays.wire[0].radius, around.touches
    speed = 1.5 * length(around.bodies[knot.body].velocity) + _SPEED_MARGIN + REFERENCE_GRAVITY * clock.substep
    point.outlook = max(point.outlook, speed * clock.substep)
    count = find_touches(around, point.position, radius + point.outlook, clock.substep, 0.5 * radius)
    for place in range(count):  # `clearance` uses the first ones
        touches[MAX_TOUCHES + 1 + place] = touches[place]
    knot.first_touch_block = room.usage[0].blocks
    for place in range(MAX_TOUCHES + 1, MAX_TOUCHES + 1 + count):
        if not _is_threaded(around, arrays, knot.first, touches[place]):
            body = around.bodies[around.colliders[touches[place].collider].body]
            if body.is_dynamic and not body.is_jointed:
                look_ahead(body, body.last_velocity, body.last_spin, clock.substep)
            _write_touch(around, arrays, room, knot, touches[place])
            knot.touch_count += 1


@helper
def read_touches(arrays: WireArrays, system: Rows, knot: Knot) -> None:
    point = arrays.points[knot.first]
    point.support = point.drag = ZERO
    point.is_sliding, point.outlook = False, 0.0
    for index in range(knot.first_touch_block, knot.first_touch_block + knot.touch_count):
        block = system.blocks[index]
        for place in range(block.row_count):
            row = system.rows[block.first_row + place]
            force = system.jacobian[block.first_entry + 2 * place].linear * row.force
            if place:
                point.drag += force
                point.is_sliding |= place == 1 and row.is_sliding and length(force) > 0.0
            else:
                point.support += force
