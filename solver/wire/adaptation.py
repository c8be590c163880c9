"""Adds and removes points, so that the wire has as many masses as its tension allows.

Tension T pulls a mass back into line in a way that the stepper takes explicitly. Between rest lengths
l₁ and l₂ that is stable while the Courant number  C = h √(T / (ρ l₁ l₂))  is under 1 (Servin et al. 2011).
A mass is added if its C would be under the scale constant, and removed at √2 times that.
"""

from __future__ import annotations

from ..jit import helper
from ..math.rotations import clamp
from ..math.vectors import ZERO, Vec3, add_scaled, length
from .catching import COINCIDENT, catch_segments
from .path import has_room, has_segment, insert_after, is_inner, remove, rest_length, segment_length, share_out, unit
from .records import CONTACT, EYE, LEAVING, MASS, SPARED, STAYING, Point, Surroundings, WireArrays, WireRecord
from .seating import split_sharp_contacts
from .surfaces import find_touches

# In spacings: a longer segment is halved, and a mass that comes nearer to its neighbour goes.
_LONGEST, _SHORTEST = 1.5, 0.2
_WARNING_SECONDS = 0.2


@helper
def is_overloaded(arrays: WireArrays, index: int, tension: float) -> bool:
    before, after = rest_length(arrays.points, index - 1), rest_length(arrays.points, index)
    return tension > 2.0 * arrays.wire[0].bearable * before * after


@helper
def _least_rest(wire: WireRecord, neighbour: Point, closing: float, substep: float) -> float:
    """A mass may lie close to a contact for as long as it stays. Were it removed, the wire would never rest."""
    closing, shortest = max(closing, 0.0), _SHORTEST * wire.spacing
    if neighbour.kind == CONTACT:
        shortest = min(shortest, wire.radius + closing * _WARNING_SECONDS)
    return shortest + 2.0 * closing * substep


@helper
def _fate_of(arrays: WireArrays, index: int, substep: float) -> int:
    wire, points = arrays.wire[0], arrays.points
    before, point, after = points[index - 1], points[index], points[index + 1]
    if point.kind == MASS:
        is_crowded = rest_length(points, index - 1) < _least_rest(wire, before, -before.slip, substep)
        is_crowded |= rest_length(points, index) < _least_rest(wire, after, after.slip, substep)
        tension = max(before.held_tension, point.held_tension)
        return SPARED if is_crowded or is_overloaded(arrays, index, tension) else point.fate
    if point.kind >= EYE:
        shortest = wire.radius + 2.0 * abs(point.slip) * substep
        for side in range(2):
            end = index - 1 + 2 * side
            is_free_end = points[end].kind == MASS and not is_inner(arrays, end)
            if is_free_end and rest_length(points, index - 1 + side) < shortest:
                return LEAVING
    is_doubled = before.kind == CONTACT and length(point.position - before.position) < COINCIDENT * wire.radius
    return SPARED if point.kind == CONTACT and point.fate == STAYING and is_doubled else point.fate


@helper
def _apex(around: Surroundings, arrays: WireArrays, index: int) -> Vec3:
    """From where the wire is pulled straight when the point goes.

    A contact that its body has pinched against another may be just inside that one, so it counts from further out.
    """
    points, point, radius = arrays.points, arrays.points[index], arrays.wire[0].radius
    for place in range(find_touches(around, point.position, radius, 0.0, 4.0 * radius) if point.kind == CONTACT else 0):
        if around.colliders[around.touches[place].collider].body != point.body:
            away = unit(point.position - points[index - 1].position) + unit(point.position - points[index + 1].position)
            return add_scaled(point.position, 3.0 * radius, unit(away))
    return point.position


@helper
def _detour(start: Vec3, corner: Vec3, end: Vec3) -> float:
    return length(corner - start) + length(end - corner) - length(end - start)


@helper
def _leave_mass(around: Surroundings, arrays: WireArrays, station: float, apex: Vec3) -> None:
    """Where a taut wire has slipped off a shape. Without one, its slack would vanish into a straight line."""
    points, index = arrays.points, 0
    while index < arrays.wire[0].point_count - 2 and points[index + 1].station < station:
        index += 1
    before, after = points[index], points[index + 1]
    start, end, old_length = before.position, after.position, segment_length(points, index)
    share = clamp((station - before.station) / max(after.station - before.station, 1e-150), 0.0, 1.0)
    foot, gain = add_scaled(start, share, end - start), _detour(start, apex, end)
    if has_segment(arrays, index) and gain > 0.0 and has_room(arrays):
        before.tension = before.held_tension = 0.0
        point = insert_after(arrays, index, 0)
        point.position = add_scaled(foot, min(arrays.wire[0].released / gain, 1.0), apex - foot)
        point.slip, gain = 0.0, _detour(start, point.position, end)
        share_out(points, index, old_length + gain)
        before.swept_from, before.swept_to, before.is_swept = start, foot, False
        point.swept_from, point.swept_to, arrays.wire[0].released = foot, end, 0.0
        catch_segments(around, arrays, False)


@helper
def remove_points(around: Surroundings, arrays: WireArrays, substep: float) -> None:
    """No two neighbours go in one pass, so each new segment has swept only a triangle."""
    wire, is_done, passes = arrays.wire[0], False, 0
    most, station, outermost = 0.0, 0.0, ZERO
    while not is_done and passes < 16:
        is_done, passes, index = True, passes + 1, 1
        while index < arrays.wire[0].point_count - 1:
            fate = _fate_of(arrays, index, substep) if is_inner(arrays, index) else STAYING
            if fate != STAYING:
                before, apex = arrays.points[index - 1], _apex(around, arrays, index)
                released, own_station = wire.released, arrays.points[index].station
                is_contact = arrays.points[index].kind == CONTACT
                remove(arrays, index, fate == SPARED)
                if is_contact and wire.released - released > most:
                    most, station, outermost = wire.released - released, own_station, apex
                before.swept_from = before.swept_to = apex
                is_done = False
            index += 1
        if not is_done:
            catch_segments(around, arrays, False)
    if min(most, wire.released) > max(_SHORTEST * wire.spacing, 4.0 * wire.radius) and not wire.is_laying:
        _leave_mass(around, arrays, station, outermost)
    wire.released = 0.0
    split_sharp_contacts(around, arrays)


@helper
def _middle(start: Point, end: Point) -> Vec3:
    """Of the path, which at a contact cuts the corner. The chord's would leave one half slack and one stretched."""
    step = end.position - start.position
    shift = 0.25 * (start.shortcut - end.shortcut) / max(length(step), 1e-150)
    return add_scaled(start.position, clamp(0.5 + shift, 0.25, 0.75), step)


@helper
def add_masses(arrays: WireArrays) -> None:
    wire, points, index = arrays.wire[0], arrays.points, 0
    out = points[wire.point_count - 1].station - points[0].station
    wire.spacing = max(wire.least_spacing, out / wire.max_masses)
    while index < wire.point_count - 1:
        rest = rest_length(points, index)
        is_due = rest > _LONGEST * wire.spacing and points[index].held_tension < 0.25 * wire.bearable * rest * rest
        if is_due and has_segment(arrays, index) and has_room(arrays):
            old_length, middle = segment_length(points, index), _middle(points[index], points[index + 1])
            point = insert_after(arrays, index, 0)
            point.position, point.is_swept, point.slip = middle, True, 0.0
            share_out(points, index, old_length)
            point.station = points[index].station + 0.5 * rest
        else:
            index += 1
