"""The rows between knots: stretch, bending, and what keeps short or light spans steady."""

from __future__ import annotations

import math

from ..dynamics.inertia import mobility
from ..dynamics.rows import SPRING, STOP, Block, Rows
from ..dynamics.state import REFERENCE_GRAVITY, Clock
from ..dynamics.transients import Transients, add_body, add_entry, add_row, open_block
from ..jit import helper
from ..math.rotations import perpendicular, rotate
from ..math.vectors import X_AXIS, ZERO, Vec3, Vec6, add_scaled, cross, dot, length
from .path import is_inner, rest_length, segment_length, unit
from .records import CONNECTING, CONTACT, MASS, Knot, Point, Surroundings, WireArrays

ALONG = Vec6(X_AXIS, ZERO)
# In weights of a mass: two masses keep their distance up to this push, so that slack buckles and coils.
_STRUT = 20.0
# In radii: the least wire between two nodes of the route.
_SHORTEST_SPAN = 4.0
# Bending that is this small beside the tension or the weight is left out.
_NEGLIGIBLE = 1e-3


@helper
def at_arm(arm: Vec3, direction: Vec3) -> Vec6:
    return Vec6(direction, cross(arm, direction))


@helper
def room_to_shorten(arrays: WireArrays, a: Knot, b: Knot) -> float:
    """Endless if one of the two knots would rather go."""
    for index in (a.last, b.first):
        kind = arrays.points[index].kind
        if kind == CONTACT or (kind == MASS and is_inner(arrays, index)):
            return math.inf
    return max(b.station - a.station - _SHORTEST_SPAN * arrays.wire[0].radius, 0.0)


@helper
def _open_span(room: Transients, a: Knot, b: Knot, size: float, is_linear: bool) -> Block:
    block = open_block(room, size, is_linear, False)
    add_body(room, block, a.body, a.pivot_after)
    add_body(room, block, b.body, b.pivot_before)
    add_body(room, block, a.slider, ZERO)
    add_body(room, block, b.slider, ZERO)
    return block


@helper
def _may_be_pushed(around: Surroundings, point: Point) -> bool:
    return point.kind == MASS or (point.kind == CONTACT and not around.bodies[point.body].is_dynamic)


# g = (rest length) − (path length) ≥ 0.   With t the span's direction and s the slips:
# ġ = t · (v_a − v_b) + s_a − s_b.   A wrap passes on as much as it takes in, even if it meets a sheave at
# two radii. So both its sides run at their mean speed, or the sheave would make energy.
@helper
def _write_stretch(around: Surroundings, arrays: WireArrays, room: Transients, a: Knot, b: Knot, clock: Clock) -> None:
    wire, start, rest = arrays.wire[0], arrays.points[a.last], b.station - a.station
    block = _open_span(room, a, b, wire.spacing, False)
    a.span_row, row = block.first_row, add_row(room, block, STOP)
    add_entry(room, block, a.body, at_arm(a.arm_after, a.direction_after) + Vec6(ZERO, a.evening))
    add_entry(room, block, b.body, Vec6(ZERO, b.evening) - at_arm(b.arm_before, a.direction_after))
    add_entry(room, block, a.slider, ALONG)
    add_entry(room, block, b.slider, -ALONG)
    row.violation = rest - a.half_length - segment_length(arrays.points, a.last) - b.half_length
    row.stiffness = wire.stretch_stiffness / max(rest, _SHORTEST_SPAN * wire.radius)
    row.damping, row.force, row.min_force = row.stiffness * wire.stretch_damping_time, start.tension, 0.0
    if not (around.bodies[a.body].is_dynamic or around.bodies[b.body].is_dynamic or max(a.slider, b.slider) >= 0):
        row.force = max(-row.stiffness * row.violation, 0.0)  # the solver never sees it
        row.impulse = row.force * clock.kick
    if _may_be_pushed(around, start) and _may_be_pushed(around, arrays.points[b.first]) and a.distance > 0.01 * rest:
        row.min_force = -_STRUT * REFERENCE_GRAVITY * wire.mass_per_length * wire.spacing


# Tension T across a distance l acts sideways as a spring T/l, which the leapfrog follows only between
# masses above h²T/l. What they lack of that is made up by damping.
@helper
def _steady(around: Surroundings, arrays: WireArrays, room: Transients, a: Knot, b: Knot, clock: Clock) -> None:
    wire, one, other = arrays.wire[0], around.bodies[a.body], around.bodies[b.body]
    needed = clock.substep * clock.substep * arrays.points[a.last].held_tension / max(a.distance, wire.radius)
    lightest = min(one.mass if one.is_dynamic else math.inf, other.mass if other.is_dynamic else math.inf)
    if needed < 0.2 * lightest or a.body == b.body:
        return
    side = perpendicular(a.direction_after)
    lacking = needed - 0.5 / (mobility(one, Vec6(side, ZERO)) + mobility(other, Vec6(side, ZERO)))
    if lacking > 0.0:
        block = _open_span(room, a, b, wire.spacing, True)
        for _ in range(2):
            add_row(room, block, SPRING).damping = lacking / clock.kick
            add_entry(room, block, a.body, at_arm(a.pivot_after, side))
            add_entry(room, block, b.body, -at_arm(b.pivot_before, side))
            side = cross(a.direction_after, side)


@helper
def write_span(around: Surroundings, arrays: WireArrays, room: Transients, a: Knot, b: Knot, clock: Clock) -> None:
    _write_stretch(around, arrays, room, a, b, clock)
    _steady(around, arrays, room, a, b, clock)
    left = room_to_shorten(arrays, a, b)
    if max(a.slider, b.slider) >= 0 and left < arrays.wire[0].spacing:
        block = _open_span(room, a, b, arrays.wire[0].spacing, True)
        row = add_row(room, block, STOP)
        row.violation, row.min_force = left, 0.0
        add_entry(room, block, a.slider, ALONG)
        add_entry(room, block, b.slider, -ALONG)


@helper
def _directions(around: Surroundings, arrays: WireArrays, index: int, is_next: bool) -> tuple[Vec3, Vec3]:
    """Into and out of a knot. Beyond a connecting node, the wire goes on along the node's axis."""
    knots, knot = arrays.knots, arrays.knots[index]
    point, before, after = arrays.points[knot.first], knot.direction_before, knot.direction_after
    if is_next and index > 0:
        before = unit(knot.next_before - knots[index - 1].next_after)
    if is_next and index < arrays.wire[0].knot_count - 1:
        after = unit(knots[index + 1].next_before - knot.next_after)
    if point.kind != CONNECTING:
        return before, after
    body = around.bodies[knot.body]
    axis = rotate(body.next_orientation if is_next else body.orientation, point.direction)
    return (axis, after) if index == 0 else (before, -axis)


@helper
def _add_turning(room: Transients, block: Block, a: Knot, b: Knot, axis: Vec3) -> None:
    """How the direction from one knot to the next changes along `axis`."""
    lever = add_scaled(axis, -dot(axis, a.direction_after), a.direction_after) / a.distance
    add_entry(room, block, a.body, -at_arm(a.arm_after, lever))
    add_entry(room, block, b.body, at_arm(b.arm_before, lever))


# g = t_out − t_in  across their mean, with the stiffness EI over the length that the knot stands for.
@helper
def write_bend(around: Surroundings, arrays: WireArrays, room: Transients, index: int) -> None:
    wire, knots, knot = arrays.wire[0], arrays.knots, arrays.knots[index]
    point, has_before, has_after = arrays.points[knot.first], index > 0, index < wire.knot_count - 1
    if not (point.kind == CONNECTING or (point.kind == MASS and is_inner(arrays, knot.first))):
        return
    share, tension = 0.0, 0.0
    for side in range(-1 if has_before else 0, 1 if has_after else 0):
        rest = rest_length(arrays.points, knot.first + side)
        if not knots[index + side].distance > 0.5 * rest > 0.0:
            return
        share, tension = share + 0.5 * rest, max(tension, arrays.points[knot.first + side].held_tension)
    before, after = _directions(around, arrays, index, False)
    load = max(tension, wire.mass_per_length * share * REFERENCE_GRAVITY)
    if wire.bend_stiffness < _NEGLIGIBLE * load * share * share:
        return
    mean = unit(before + after) if dot(before, after) > -0.999 else perpendicular(before)
    knot.bend_axis = perpendicular(mean)
    knot.bend_across = cross(mean, knot.bend_axis)
    block = open_block(room, wire.spacing, False, False)
    for other in range(index - int(has_before), index + int(has_after) + 1):
        add_body(room, block, knots[other].body, ZERO)
    knot.bend_row = block.first_row
    for axis in (knot.bend_axis, knot.bend_across):
        row = add_row(room, block, SPRING)
        row.is_angular, row.violation, row.stiffness = True, dot(after - before, axis), wire.bend_stiffness / share
        row.damping = row.stiffness * wire.bend_damping_time
        if has_before:
            _add_turning(room, block, knots[index - 1], knot, -axis)
        if has_after:
            _add_turning(room, block, knot, knots[index + 1], axis)
        if point.kind == CONNECTING:
            add_entry(room, block, knot.body, Vec6(ZERO, cross(after, axis) if has_before else cross(axis, before)))


@helper
def look_ahead_spans(around: Surroundings, arrays: WireArrays, system: Rows) -> None:
    for index in range(arrays.wire[0].knot_count):
        a = arrays.knots[index]
        if a.span_row >= 0:
            b, row = arrays.knots[index + 1], system.rows[a.span_row]
            paid_out = (b.next_station - b.station) - (a.next_station - a.station) + a.fading
            row.next_violation = row.violation + paid_out - (length(b.next_before - a.next_after) - a.distance)
        if a.bend_row >= 0:
            before, after = _directions(around, arrays, index, True)
            system.rows[a.bend_row].next_violation = dot(after - before, a.bend_axis)
            system.rows[a.bend_row + 1].next_violation = dot(after - before, a.bend_across)
