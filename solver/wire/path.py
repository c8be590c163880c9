"""Edits to the list of points. They move no material: each keeps the stations in order, and the momentum."""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import clamp
from ..math.vectors import ZERO, Vec3, add_scaled, length
from .records import MASS, Point, WireArrays


@helper
def unit(vector: Vec3) -> Vec3:
    return vector / max(length(vector), 1e-150)


@helper
def segment_length(points: Array[Point], index: int) -> float:
    start, end = points[index], points[index + 1]
    return length(end.position - start.position) - 0.5 * (start.shortcut + end.shortcut) + start.spare


@helper
def rest_length(points: Array[Point], index: int) -> float:
    return max(points[index + 1].station - points[index].station, 0.0)


@helper
def has_segment(arrays: WireArrays, index: int) -> bool:
    return 0 <= index < arrays.wire[0].point_count - 1 and not arrays.points[index].is_cut


@helper
def is_inner(arrays: WireArrays, index: int) -> bool:
    return has_segment(arrays, index - 1) and has_segment(arrays, index)


@helper
def has_room(arrays: WireArrays) -> bool:
    wire = arrays.wire[0]
    wire.is_full |= wire.point_count + 2 > len(arrays.points)
    return not wire.is_full


@helper
def insert_after(arrays: WireArrays, index: int, template: int) -> Point:
    """A copy of a template, with the tension of the segment that it divides. `share_out` must follow."""
    wire, points = arrays.wire[0], arrays.points
    for place in range(wire.point_count, index + 1, -1):
        points[place] = points[place - 1]
    wire.point_count += 1
    points[index + 1] = arrays.templates[template]
    before, point, after = points[index], points[index + 1], points[index + 2]
    point.node, point.tension, point.held_tension = -1, before.tension, before.held_tension
    point.slip = before.slip if before.kind != MASS else after.slip
    return point


@helper
def share_out(points: Array[Point], index: int, old_length: float) -> None:
    """Give the two segments from `index` on the length and the strain of the one they replace."""
    before, point, after = points[index], points[index + 1], points[index + 2]
    before.spare = point.spare = 0.0
    first, second = max(segment_length(points, index), 0.0), max(segment_length(points, index + 1), 0.0)
    share = first / max(first + second, 1e-150)
    point.station = before.station + share * (after.station - before.station)
    before.spare, point.spare = share * (old_length - first - second), (1.0 - share) * (old_length - first - second)


@helper
def remove(arrays: WireArrays, index: int, keeps_length: bool) -> None:
    """The new segment is yet to be swept."""
    wire, points = arrays.wire[0], arrays.points
    before, point = points[index - 1], points[index]
    old_length = segment_length(points, index - 1) + segment_length(points, index)
    before.is_swept = False
    before.tension, before.held_tension = (
        0.5 * (before.tension + point.tension),
        max(before.held_tension, point.held_tension),
    )
    before.spare += point.spare
    wire.point_count -= 1
    for place in range(index, wire.point_count):
        points[place] = points[place + 1]
    shortening = old_length - segment_length(points, index - 1)
    if keeps_length:
        before.spare += shortening
    else:
        wire.released += max(shortening, 0.0)


@helper
def cut_segment(arrays: WireArrays, index: int, share: float) -> None:
    """Put two free ends into it. There must be room."""
    points, old_length = arrays.points, segment_length(arrays.points, index)
    start, end = points[index].position, points[index + 1].position
    insert_after(arrays, index, 0).position = add_scaled(start, clamp(share, 0.02, 0.98), end - start)
    share_out(points, index, old_length)
    first, second = points[index + 1], insert_after(arrays, index + 1, 0)
    second.position, second.station, second.spare = first.position, first.station, first.spare
    first.is_cut, first.spare = True, 0.0
    for place in range(index, index + 3):
        points[place].is_swept = True
    for place in range(arrays.wire[0].point_count):
        points[place].tension = points[place].held_tension = 0.0


@helper
def note_cells(arrays: WireArrays) -> None:
    wire, points, station = arrays.wire[0], arrays.points, arrays.points[0].station
    for index in range(wire.point_count - 1):
        start, end = arrays.cells[2 * index], arrays.cells[2 * index + 1]
        end.station = max(station, points[index + 1].station)
        start.station, station = 0.5 * (station + end.station), end.station
        start.velocity, end.velocity = points[index].velocity_after, points[index + 1].velocity_before
    wire.cell_count = 2 * (wire.point_count - 1)


@helper
def _mean_velocity(arrays: WireArrays, cell: int, start: float, end: float) -> tuple[Vec3, int]:
    """Over these stations, of the cells from `cell` on. Also returns the cell in which they end."""
    cells, last, momentum, at = arrays.cells, arrays.wire[0].cell_count - 1, ZERO, start
    while cell < last and cells[cell].station < end:
        if cells[cell].station > at:
            momentum, at = add_scaled(momentum, cells[cell].station - at, cells[cell].velocity), cells[cell].station
        cell += 1
    if at == start:
        return cells[cell].velocity, cell
    return add_scaled(momentum, end - at, cells[cell].velocity) / (end - start), cell


@helper
def remap_velocities(arrays: WireArrays) -> None:
    """Each half segment gets the momentum that its material had in `note_cells`. Mixing adds no energy."""
    points, cell, station = arrays.points, 0, arrays.points[0].station
    for index in range(arrays.wire[0].point_count - 1):
        end = max(station, points[index + 1].station)
        points[index].velocity_after, cell = _mean_velocity(arrays, cell, station, 0.5 * (station + end))
        points[index + 1].velocity_before, cell = _mean_velocity(arrays, cell, 0.5 * (station + end), end)
        station = end
