"""What a wire does in a substep, in the order in which it is called."""

from __future__ import annotations

from ..dynamics.rows import Rows
from ..dynamics.state import Clock
from ..dynamics.transients import Transients
from ..jit import helper, kernel
from ..math.vectors import length
from .adaptation import add_masses, is_overloaded, remove_points
from .advancing import advance
from .catching import catch_segments
from .knots import look_ahead_knot, tie_knots
from .path import cut_segment, has_segment, is_inner, note_cells, remap_velocities
from .records import EYE, MASS, WINCH, Surroundings, WireArrays
from .riders import write_carried_mass, write_friction, write_winch
from .seating import seat_contacts
from .spans import look_ahead_spans, write_bend, write_span
from .touches import write_touches

_MAX_RETRIES = 3
# A mass that turns out to bear this many times what would have had it removed spoils the solve.
_SPOILING_OVERLOAD = 3.0


@helper
def _look_ahead(around: Surroundings, arrays: WireArrays, system: Rows, clock: Clock) -> None:
    for index in range(arrays.wire[0].knot_count):
        look_ahead_knot(around, arrays, arrays.knots[index], clock.substep)
    look_ahead_spans(around, arrays, system)


@kernel
def write_wire_rows(around: Surroundings, arrays: WireArrays, room: Transients, clock: Clock) -> None:
    wire, knots = arrays.wire[0], arrays.knots
    tie_knots(around, arrays, room, clock)
    for index in range(wire.knot_count):
        knot, kind = knots[index], arrays.points[knots[index].first].kind
        if has_segment(arrays, knot.last):
            write_span(around, arrays, room, knot, knots[index + 1], clock)
        write_bend(around, arrays, room, index)
        if kind == MASS:
            write_touches(around, arrays, room, knot, clock)
        else:
            write_carried_mass(arrays, room, knot, clock)
        if kind == WINCH:
            write_winch(arrays, room, index, clock)
        elif kind >= EYE:
            write_friction(arrays, room, index)
    _look_ahead(around, arrays, room.system, clock)


@kernel
def look_ahead_wire(around: Surroundings, arrays: WireArrays, system: Rows, clock: Clock) -> None:
    _look_ahead(around, arrays, system, clock)


@kernel
def review_wire(around: Surroundings, arrays: WireArrays, system: Rows, clock: Clock) -> bool:
    """Whether the solve has outrun what the wire was laid out for. If so, it is ready for `tend_wire`."""
    wire, points, is_outrun = arrays.wire[0], arrays.points, False
    for index in range(wire.knot_count if wire.retries < _MAX_RETRIES else 0):
        knot, point = arrays.knots[index], points[arrays.knots[index].last]
        if point.kind == MASS:
            travel = length(around.bodies[knot.body].velocity) * clock.substep
            if travel > point.outlook and len(around.colliders):
                point.outlook, is_outrun = 2.0 * travel, True
            if is_inner(arrays, knot.last):
                impulse = max(system.rows[knot.span_row].impulse, system.rows[arrays.knots[index - 1].span_row].impulse)
                is_outrun |= is_overloaded(arrays, knot.last, impulse / (_SPOILING_OVERLOAD * clock.kick))
    if is_outrun:
        # A spoilt solve may have diverged. It is believed only as far as it takes to remove every mass.
        most = wire.bearable * (points[wire.point_count - 1].station - points[0].station) ** 2
        for index in range(wire.knot_count):
            knot, point = arrays.knots[index], points[arrays.knots[index].last]
            if knot.span_row >= 0:
                point.held_tension = max(point.held_tension, min(system.rows[knot.span_row].impulse / clock.kick, most))
        wire.retries += 1
        note_cells(arrays)
    return is_outrun


@kernel
def find_break(arrays: WireArrays, system: Rows, clock: Clock) -> int:
    """The segment whose tension is furthest over the limit, or −1."""
    worst, most = -1, arrays.wire[0].break_tension * clock.kick
    for index in range(arrays.wire[0].knot_count):
        knot = arrays.knots[index]
        if knot.span_row >= 0 and system.rows[knot.span_row].impulse > most:
            worst, most = knot.last, system.rows[knot.span_row].impulse
    return worst


@kernel
def cut_wire(arrays: WireArrays, index: int, share: float) -> None:
    """`tend_wire` must follow."""
    note_cells(arrays)
    cut_segment(arrays, index, share)


@kernel
def advance_wire(around: Surroundings, arrays: WireArrays, system: Rows, clock: Clock) -> float:
    """Returns the substep, with which `tend_wire` must follow."""
    arrays.wire[0].retries = 0
    advance(around, arrays, system, clock)
    return clock.substep


@kernel
def tend_wire(around: Surroundings, arrays: WireArrays, substep: float) -> int:
    """Bring the points up to a substep that has been taken, or with 0 to the present poses.

    Returns how many there are, or −1 if it must be called again with more room.
    """
    wire = arrays.wire[0]
    if substep > 0.0 and not wire.is_full:
        seat_contacts(around, arrays, substep)
    wire.is_full = False
    catch_segments(around, arrays, substep > 0.0)
    if not wire.is_full:
        remove_points(around, arrays, substep)
    if not (wire.is_full or wire.is_laying):
        add_masses(arrays)
    if wire.is_full:
        return -1
    remap_velocities(arrays)
    return wire.point_count
