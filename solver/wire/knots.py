"""Groups the points into knots, and gives each the unknowns that the solver needs.

A mass is a particle. A winch, an eye or a wrap round one body has one unknown: how fast the wire runs
through it. So a wrap costs the solver the same however many contacts it has.
"""

from __future__ import annotations

from ..collision.records import Collider
from ..dynamics.inertia import look_ahead
from ..dynamics.state import Clock, Rigid
from ..dynamics.transients import Transients, add_particle, add_slider
from ..jit import helper
from ..math.rotations import perpendicular, rotate, turned, unrotate
from ..math.vectors import IDENTITY, ZERO, Quat, Vec3, add_scaled, cross, dot, length
from .path import has_segment, rest_length, segment_length, unit
from .records import CONTACT, MASS, SPARE_FADING, WINCH, Knot, Point, Surroundings, WireArrays
from .seating import idle_spin_under, local_position, rod_centre

# The slip's own inertia, as a share of the mass that it moves. It only keeps the matrix regular.
_SLIDER_MASS = 0.01
# In gravities. A wire that stands exactly upright needs a side to fall to.
_NUDGE = 1e-3


@helper
def kicked(velocity: Vec3, damping: float, clock: Clock) -> Vec3:
    return add_scaled(velocity, clock.kick, clock.gravity) / (1.0 + damping * clock.kick)


@helper
def unspin(shape: Collider, point: Point, spin: Vec3, substep: float) -> Quat:
    """The turn in the collider's frame that undoes its idle spin."""
    return turned(IDENTITY, idle_spin_under(shape, point, unrotate(shape.orientation, spin)) * -substep)


@helper
def _hub(point: Point) -> Vec3:
    """A place on the axis of its idle spin, in its collider's frame."""
    return point.rod_start if point.is_in_groove else ZERO


@helper
def _carrying(around: Surroundings, point: Point, direction: Vec3) -> Vec3:
    """Its product with the body's spin is the speed along the wire at which the surface turns on under a contact."""
    if point.kind != CONTACT:
        return ZERO
    shape = around.colliders[point.collider]
    lever = cross(local_position(point) - _hub(point), unrotate(shape.orientation, direction))
    return rotate(shape.orientation, idle_spin_under(shape, point, lever))


@helper
def _next_position(around: Surroundings, point: Point, body: Rigid, substep: float) -> Vec3:
    if point.kind != CONTACT:
        return body.next_position + rotate(body.next_orientation, point.anchor)
    shape = around.colliders[point.collider]
    local = _hub(point) + rotate(
        unspin(shape, point, body.lookahead.angular, substep), local_position(point) - _hub(point)
    )
    return body.next_position + rotate(
        body.next_orientation, shape.local_position + rotate(shape.local_orientation, local)
    )


@helper
def look_ahead_knot(around: Surroundings, arrays: WireArrays, knot: Knot, substep: float) -> None:
    first, last, body = arrays.points[knot.first], arrays.points[knot.last], around.bodies[knot.body]
    knot.next_before = knot.next_after = body.next_position
    knot.next_station = knot.station
    if first.kind != MASS:
        knot.next_before, knot.next_after = (
            _next_position(around, first, body, substep),
            _next_position(around, last, body, substep),
        )
    if knot.slider >= 0:
        knot.next_station -= substep * (
            around.bodies[knot.slider].lookahead[0] + dot(knot.carrying, body.lookahead.angular)
        )


@helper
def _pivot(around: Surroundings, point: Point) -> Vec3:
    if point.kind != CONTACT:
        return point.position
    shape = around.colliders[point.collider]
    return shape.position + rotate(shape.orientation, rod_centre(point))


@helper
def _tie_mass(arrays: WireArrays, room: Transients, knot: Knot, clock: Clock) -> None:
    wire, point = arrays.wire[0], arrays.points[knot.first]
    mass = knot.mass_before + knot.mass_after
    velocity = point.velocity_after
    if knot.mass_before > 0.0:
        velocity = add_scaled(velocity, knot.mass_before / mass, point.velocity_before - velocity)
    free = kicked(velocity, wire.linear_damping, clock)
    if point.tension < 0.0 and length(cross(knot.direction_after, clock.gravity)) < _NUDGE * length(clock.gravity):
        side = _NUDGE * length(clock.gravity) * clock.kick * (knot.first % 3 - 0.9)
        free = add_scaled(free, side, perpendicular(knot.direction_after))
    # Implicit damping resists the rows' impulses too.
    mass = max(mass, 1e-6 * wire.mass_per_length * wire.spacing) * (1.0 + wire.linear_damping * clock.kick)
    knot.body = add_particle(room, mass, wire.spacing, point.position, velocity, free, clock)
    knot.arm_before = knot.arm_after = knot.pivot_before = knot.pivot_after = knot.evening = ZERO


@helper
def _tie_rider(around: Surroundings, arrays: WireArrays, room: Transients, knot: Knot, clock: Clock) -> None:
    wire, first, last = arrays.wire[0], arrays.points[knot.first], arrays.points[knot.last]
    body = around.bodies[first.body]
    knot.body, knot.arm_before, knot.arm_after = (
        first.body,
        first.position - body.position,
        last.position - body.position,
    )
    knot.pivot_before, knot.pivot_after = _pivot(around, first) - body.position, _pivot(around, last) - body.position
    before, after = _carrying(around, first, knot.direction_before), _carrying(around, last, knot.direction_after)
    knot.carrying, knot.evening = (before + after) * 0.5, (before - after) * 0.5
    if body.is_dynamic and not body.is_jointed:
        look_ahead(body, body.last_velocity, body.last_spin, clock.substep)
    if first.kind >= WINCH:
        mass = _SLIDER_MASS * max(knot.mass_before + knot.mass_after, wire.mass_per_length * wire.radius)
        knot.slider = add_slider(room, mass, wire.spacing, first.position, 0.5 * (first.slip + last.slip), clock)


@helper
def tie_knots(around: Surroundings, arrays: WireArrays, room: Transients, clock: Clock) -> None:
    wire, points, index = arrays.wire[0], arrays.points, 0
    wire.knot_count, wire.first_body = 0, room.usage[0].bodies
    fading = clock.substep / (clock.substep + SPARE_FADING)
    while index < wire.point_count:
        knot, first, inner = arrays.knots[wire.knot_count], points[index], 0.0
        wire.knot_count += 1
        knot.first, spare = index, 0.0
        while first.kind == CONTACT and points[index + 1].kind == CONTACT and points[index + 1].body == first.body:
            inner, spare = inner + segment_length(points, index), spare + points[index].spare
            index += 1
        last = points[index]
        knot.last, knot.half_length, knot.station = index, 0.5 * inner, 0.5 * (first.station + last.station)
        knot.mass_before = knot.mass_after = 0.5 * wire.mass_per_length * max(last.station - first.station, 0.0)
        knot.direction_before = knot.direction_after = ZERO
        knot.fading = (0.5 * spare + last.spare) * fading
        if has_segment(arrays, knot.first - 1):
            knot.mass_before += 0.5 * wire.mass_per_length * rest_length(points, knot.first - 1)
            knot.direction_before = arrays.knots[wire.knot_count - 2].direction_after
            arrays.knots[wire.knot_count - 2].fading += 0.5 * spare * fading
        if has_segment(arrays, index):
            knot.mass_after += 0.5 * wire.mass_per_length * rest_length(points, index)
            step = points[index + 1].position - last.position
            knot.distance, knot.direction_after = length(step), unit(step)
        knot.slider = knot.span_row = knot.bend_row = knot.grip_row = -1
        knot.touch_count = 0
        if first.kind == MASS:
            _tie_mass(arrays, room, knot, clock)
        else:
            _tie_rider(around, arrays, room, knot, clock)
        index += 1
    wire.end_body = room.usage[0].bodies
