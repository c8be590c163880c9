"""The centre line of a wire or a cable at one moment, and the smooth curve that is drawn for it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...solver import CableHandle, WireHandle
from ...solver.math import poses
from ...solver.math.poses import unit

_TURN_PER_POINT = 0.12
_STRAIGHT = 2e-3
_TINY = 1e-12


class Trace(NamedTuple):
    """In SI, with a row for each point."""

    points: np.ndarray
    # The unstretched length before the point. A place in the material keeps its station.
    stations: np.ndarray
    tensions: np.ndarray
    # Counts the cuts before the point.
    pieces: np.ndarray
    # Across the line, where its texture's seam is. With only one row, the line has no twist.
    normals: np.ndarray
    # How far from a corner its rounding begins. It is at most half way to the next, which gives a spline.
    reaches: np.ndarray


def _any_normals(headings: np.ndarray) -> np.ndarray:
    return unit(np.cross(headings, np.eye(3)[np.abs(headings).argmin(-1)]))


def plain_trace(points: np.ndarray, reach: float) -> Trace:
    count = len(points)
    stations = np.append(0.0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())[:count]
    return Trace(points, stations, np.zeros(count), np.zeros(count, int), np.zeros((1, 3)), np.full(count, reach))


def wire_trace(wire: WireHandle, before: Trace | None) -> Trace:
    """The seam is carried on from the trace before, so that the texture never jumps round the wire."""
    points = wire.points
    heading = unit(points[1] - points[0])
    normal = _any_normals(heading) if before is None else before.normals[0]
    normal = unit(normal - (normal @ heading) * heading)
    pieces = np.searchsorted(wire.cuts, np.arange(len(points)))
    return Trace(points, wire.stations, wire.tensions, pieces, normal[None], wire._corner_reaches())


def cable_trace(cable: CableHandle, is_closed: bool) -> Trace:
    across = poses.rotate(cable.segment_poses[:, 3:], np.array([1.0, 0.0, 0.0]))
    normals = np.concatenate([across[:1], across[1:] + across[:-1], across[-1:]])
    columns = [cable.points, cable.stations, cable.tensions, unit(normals)]
    if is_closed:  # its ends must meet in the middle of a segment, where there is no corner to round
        columns = [np.concatenate([[each[:2].mean(0)], each[1:], [each[:2].mean(0)]]) for each in columns]
        columns[1][-1] += cable.rest_length
    points, stations, tensions, normals = columns
    return Trace(points, stations, tensions, np.zeros(len(points), int), normals, np.full(len(points), np.inf))


def _carried_normals(points: np.ndarray, is_joined: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Parallel transport: each is the one before, turned the shortest way."""
    steps = np.diff(points, axis=0)
    is_real = is_joined & (np.linalg.norm(steps, axis=1) > _TINY)
    if not is_real.any():
        return np.tile([1.0, 0.0, 0.0], (len(points), 1))
    headings = unit(steps[is_real])
    x = _any_normals(headings)
    y = np.cross(headings, x)
    halfway = unit(headings[:-1] + headings[1:])
    moved = np.concatenate([[first], x[:-1] - 2 * (x[:-1] * halfway).sum(1, keepdims=True) * halfway])
    angles = np.arctan2((moved * y).sum(1), (moved * x).sum(1)).cumsum()[:, None]
    normals, places = x * np.cos(angles) + y * np.sin(angles), np.append(0, is_real.cumsum())
    return unit(normals[np.maximum(places - 1, 0)] + normals[np.minimum(places, len(normals) - 1)])


def smoothed(trace: Trace) -> Trace:
    """Each corner becomes a rational quadratic Bézier curve, which round a shape is the true arc."""
    if len(trace.points) < 2:
        return trace._replace(normals=np.zeros_like(trace.points))
    is_twisted = len(trace.normals) > 1
    if is_twisted and not trace.reaches.any():
        return trace
    columns = np.column_stack([trace.points, trace.stations, trace.tensions, *[trace.normals] * is_twisted])
    steps = np.diff(columns, axis=0) * (np.diff(trace.pieces) == 0)[:, None]
    back, on = (np.concatenate(parts) for parts in ([0 * steps[:1], -steps], [steps, 0 * steps[:1]]))
    sizes = np.linalg.norm([back[:, :3], on[:, :3]], axis=2)
    turns = np.arccos(np.clip(-(unit(back[:, :3]) * unit(on[:, :3])).sum(1), -1, 1)) * (sizes.min(0) > _TINY)
    shares = np.minimum(trace.reaches / np.maximum(sizes, _TINY), 0.499)
    counts = np.where((turns > _STRAIGHT) & (trace.reaches > 0), 1 + np.ceil(turns / _TURN_PER_POINT), 1).astype(int)
    corner = np.repeat(np.arange(len(counts)), counts)
    late = (np.arange(len(corner)) - (counts.cumsum() - counts)[corner]) / np.maximum(counts - 1, 1)[corner]
    middle = 2 * late * (1 - late) * np.where(np.isfinite(trace.reaches), np.cos(turns / 2), 1.0)[corner]
    weights = np.array([(1 - late) ** 2, late**2])
    weights *= shares[:, corner] * (counts > 1)[corner] / (weights.sum(0) + middle)
    rows = columns[corner] + weights[0, :, None] * back[corner] + weights[1, :, None] * on[corner]
    # Two roundings that meet share a point.
    is_kept = np.ones(len(rows), bool)
    is_kept[counts.cumsum()[:-1]] = ~((counts[1:] > 1) & (counts[:-1] > 1) & (shares[1, :-1] + shares[0, 1:] > 0.99))
    rows, pieces = rows[is_kept], trace.pieces[corner][is_kept]
    points = rows[:, :3]
    normals = unit(rows[:, 5:]) if is_twisted else _carried_normals(points, np.diff(pieces) == 0, trace.normals[0])
    return Trace(points, rows[:, 3], rows[:, 4], pieces, normals, np.zeros(len(rows)))


def travel(start: Trace, end: Trace) -> np.ndarray:
    """Where the material at each point of `start` has gone. An end stays an end, whatever a winch does."""
    stations, cuts = start.stations.copy(), np.flatnonzero(np.diff(start.pieces))
    stations[cuts] -= 1e-9 * stations[-1]
    stations[cuts + 1] += 1e-9 * stations[-1]
    later = np.stack([np.interp(stations, end.stations, lane) for lane in end.points.T], -1)
    later[[0, -1]] = end.points[[0, -1]]
    return later - start.points
