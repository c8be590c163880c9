"""Takes a substep's result back from the solver into the points."""

from __future__ import annotations

import math

from ..dynamics.rows import Rows
from ..dynamics.state import Clock
from ..jit import helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot, length
from .knots import unspin
from .path import note_cells, segment_length, unit
from .records import CONTACT, MASS, SPARE_FADING, WINCH, Knot, Point, Surroundings, WireArrays
from .seating import idle_spin_under, local_position, rod_centre
from .surfaces import pose_of
from .touches import read_touches

# In seconds: how long a tension is remembered.
_TENSION_MEMORY = 0.25
# In m/s: a wire that runs more slowly still has static friction.
_STICKING_SPEED = 1e-3
_MOST_LEEWAY = 0.1
_CLEAR, _RISE_PER_TRAVEL = 1.012, 0.1


@helper
def _carried_momentum(arrays: WireArrays, knot: Knot) -> Vec3:
    before, after = arrays.points[knot.first].velocity_before, arrays.points[knot.last].velocity_after
    return before * knot.mass_before + after * knot.mass_after


@helper
def _read_rider(around: Surroundings, arrays: WireArrays, system: Rows, index: int, clock: Clock) -> None:
    points, knot = arrays.points, arrays.knots[index]
    body, first, last = around.bodies[knot.body], points[knot.first], points[knot.last]
    before = points[knot.first - 1].tension if index else 0.0
    momentum = _carried_momentum(arrays, knot)
    slip = around.bodies[knot.slider].velocity.x if knot.slider >= 0 else 0.0
    grip = system.rows[max(knot.grip_row, 0)]
    heading = knot.direction_before
    for place in range(knot.first, knot.last + 1):
        point = points[place]
        onward = knot.direction_after if place == knot.last else unit(points[place + 1].position - point.position)
        riding = body.velocity + cross(body.spin, knot.arm_before + (point.position - first.position))
        point.velocity_before, point.velocity_after = (
            add_scaled(riding, slip, heading),
            add_scaled(riding, slip, onward),
        )
        point.slip, point.grip, heading = slip, grip.force if knot.grip_row >= 0 else 0.0, onward
        point.is_sliding = abs(slip) > _STICKING_SPEED and (knot.grip_row < 0 or grip.is_sliding)
        if place < knot.last:
            point.tension = before + (last.tension - before) * (place + 1 - knot.first) / (knot.last + 1 - knot.first)
    first.force = knot.direction_after * last.tension - knot.direction_before * before
    first.force += clock.gravity * (knot.mass_before + knot.mass_after) + momentum / clock.kick
    first.force -= _carried_momentum(arrays, knot) * (1.0 / clock.kick + arrays.wire[0].linear_damping)
    if first.kind == WINCH:
        winch = arrays.winches[1 if index else 0]
        winch.motor_force, winch.braking_force = system.rows[winch.row].force, system.rows[winch.row + 1].force
        winch.end_force = system.rows[winch.row + 2].force


@helper
def _pass_material(around: Surroundings, arrays: WireArrays, knot: Knot, substep: float) -> None:
    """Inside a wrap, the wire has the mean strain of its two sides."""
    points, slider, spin = arrays.points, around.bodies[knot.slider], around.bodies[knot.body].spin
    last, carried = points[knot.last], dot(knot.carrying, spin)
    middle, path = knot.station - substep * (slider.velocity.x + slider.drift.x + carried), -knot.half_length
    tension = 0.5 * (points[max(knot.first - 1, 0)].tension + last.tension)
    for place in range(knot.first, knot.last + 1):
        points[place].station = middle + path / (1.0 + tension / arrays.wire[0].stretch_stiffness)
        path += segment_length(points, place) if place < knot.last else 0.0


@helper
def _ride(around: Surroundings, point: Point, substep: float) -> None:
    body = around.bodies[point.body]
    if point.kind != CONTACT:
        point.position = body.position + rotate(body.orientation, point.anchor)
        return
    shape = around.colliders[point.collider]
    turn = unspin(shape, point, body.spin, substep)
    if not point.is_in_groove:
        point.rod_start, point.rod_axis = rotate(turn, point.rod_start), unit(rotate(turn, point.rod_axis))
    point.outward = rotate(turn, point.outward)
    origin, orientation = pose_of(around, shape)
    point.position = origin + rotate(orientation, local_position(point))


@helper
def _lift_anchor(around: Surroundings, node: Point, contact: Point, substep: float) -> None:
    """A node on a drum that turns rises just clear of the wrap. From within, no tangent would lead onto that."""
    body, shape = around.bodies[contact.body], around.colliders[contact.collider]
    origin, orientation = pose_of(around, shape)
    spin = length(idle_spin_under(shape, contact, unrotate(orientation, body.spin)))
    offset = unrotate(orientation, node.position - origin) - rod_centre(contact)
    spoke = add_scaled(offset, -dot(offset, contact.rod_axis), contact.rod_axis)
    radius = contact.lift * math.cos(0.5 * min(contact.turn, 2.0))
    rise = min(_CLEAR * radius - length(spoke), _RISE_PER_TRAVEL * spin * radius * substep)
    if rise > 0.0 and contact.rod_radius > 0.0:
        node.anchor += rotate(shape.local_orientation, unit(spoke)) * rise


@helper
def _weigh(around: Surroundings, arrays: WireArrays, index: int, clock: Clock) -> None:
    """A slack wire lies on a contact until its tension can lift it. Otherwise it would hop for ever."""
    before, point, after = arrays.points[index - 1], arrays.points[index], arrays.points[index + 1]
    normal = rotate(around.colliders[point.collider].orientation, point.outward)
    mass = 0.5 * arrays.wire[0].mass_per_length * (after.station - before.station)
    point.weight = max(-mass * dot(clock.gravity, normal), 0.0)
    point.leeway = min(point.weight / max(before.tension, point.tension, 1e-150), _MOST_LEEWAY)


@helper
def _remember_tensions(arrays: WireArrays, substep: float) -> None:
    """What only a spoilt solve has claimed is forgotten."""
    wire, fading = arrays.wire[0], 1.0 + substep / _TENSION_MEMORY
    wire.proven_tension /= fading
    for index in range(wire.point_count):
        wire.proven_tension = max(wire.proven_tension, arrays.points[index].tension)
    for index in range(wire.point_count):
        point = arrays.points[index]
        point.held_tension = max(point.tension, min(point.held_tension / fading, wire.proven_tension))


@helper
def advance(around: Surroundings, arrays: WireArrays, system: Rows, clock: Clock) -> None:
    """After the bodies have moved."""
    wire, points, knots = arrays.wire[0], arrays.points, arrays.knots
    for index in range(wire.knot_count):
        knot, point = knots[index], points[knots[index].last]
        point.tension = system.rows[knot.span_row].force if knot.span_row >= 0 else 0.0
        if point.kind == MASS:
            point.velocity_before = point.velocity_after = around.bodies[knot.body].velocity
            read_touches(arrays, system, knot)
        else:
            _read_rider(around, arrays, system, index, clock)
    _remember_tensions(arrays, clock.substep)
    note_cells(arrays)
    for index in range(wire.point_count - 1):
        for side in range(2):
            node, contact = points[index + side], points[index + 1 - side]
            if node.node >= 0 and contact.kind == CONTACT and node.body == contact.body:
                _lift_anchor(around, node, contact, clock.substep)
    for index in range(wire.knot_count):
        if knots[index].slider >= 0:
            _pass_material(around, arrays, knots[index], clock.substep)
    for index in range(wire.point_count):
        point = points[index]
        point.swept_from, point.swept_to = point.position, points[min(index + 1, wire.point_count - 1)].position
        point.is_swept = False
        point.spare /= 1.0 + clock.substep / SPARE_FADING
        if point.kind != MASS:
            _ride(around, point, clock.substep)
        if point.kind == CONTACT:
            _weigh(around, arrays, index, clock)
    for index in range(wire.knot_count):
        if points[knots[index].first].kind == MASS:
            points[knots[index].first].position = around.bodies[knots[index].body].position
