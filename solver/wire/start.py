"""Lays a wire along its route, round the shapes in its way, and gives it its length and its masses."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..jit import zeros
from ..math import poses
from ..math.vectors import Vec3
from . import records
from .laying import measure_drops, push_out_of_shapes
from .model import AroundNode, ConnectingNode, EyeNode, FixedNode, WinchNode
from .route import route_line
from .strand import Strand

_KINDS = {FixedNode: records.FIXED, ConnectingNode: records.CONNECTING, WinchNode: records.WINCH, EyeNode: records.EYE}
_LEAST_MASSES = 8
# The wire starts this much outside a circle that it goes round, and is then pulled in.
_MARGIN = 0.1
_TIGHTENING_PASSES = 150


def set_winch(record: Any, node: WinchNode) -> None:
    for name in ("enabled", "speed", "max_force", "brake_force"):
        record[name] = getattr(node, name)
    record["is_symmetric"] = node.min_force is None
    record["min_force"] = -node.max_force if node.min_force is None else node.min_force


def _follow_route(strand: Strand) -> None:
    line, sources = route_line(strand.wire, _MARGIN)
    strand.make_room(len(line) + 16)
    strand.count = strand.record["point_count"] = len(line)
    points, world = strand.points, strand.world
    points["position"], points["node"] = line, -1
    for point, index in zip(points, sources.tolist(), strict=True):
        node = strand.wire.route[index]
        point["fate"] = records.LEAVING if isinstance(node, AroundNode) else records.STAYING
        if type(node) in _KINDS:
            point["kind"], point["node"], point["body"] = _KINDS[type(node)], index, world.index_of(node.body)
            body = world.bodies[point["body"]]
            to_body = poses.invert(poses.pose(body["position"], body["orientation"]))
            point["anchor"] = poses.transform(to_body, point["position"])
            point["direction"] = poses.rotate(to_body[3:], node._axis())
            point["friction"] = point["static_friction"] = getattr(node, "friction", 0.0)
        if isinstance(node, WinchNode):
            set_winch(strand.arrays.winches[int(index > 0)], node)


def _path_lengths(points: Any) -> np.ndarray:
    chords = np.linalg.norm(np.diff(points["position"], axis=0), axis=1)
    return np.maximum(chords - (points["shortcut"][1:] + points["shortcut"][:-1]) / 2, 0.0)


def _measure(strand: Strand, total: float | None = None, first: float = 0.0) -> float:
    """Make the path's own length the wire's, or spread `total` over it. Returns the path's."""
    points = strand.points
    stations = np.concatenate([[0.0], _path_lengths(points).cumsum()])
    points["station"] = first + stations * (1.0 if total is None else total / stations[-1])
    points["spare"] = 0.0
    return float(stations[-1])


def _mark_unswept(points: Any) -> None:
    points["swept_from"], points["swept_to"][:-1], points["is_swept"] = (
        points["position"],
        points["position"][1:],
        False,
    )


def _tend(strand: Strand, substep: float = 0.0) -> None:
    strand.record["cell_count"] = 1
    strand.tend(substep)


def _pull_tight(strand: Strand) -> None:
    while not push_out_of_shapes(strand.around, strand.arrays):
        strand.make_room(len(strand.arrays.points) + 16)
    strand.count = int(strand.record["point_count"])
    # Masses are neither added nor thinned out yet.
    strand.record["spacing"] = strand.record["least_spacing"] = 0.0
    strand.record["is_laying"], last = True, math.inf
    for _ in range(_TIGHTENING_PASSES):
        length = _measure(strand)
        if abs(length - last) < 1e-6 * strand.wire.radius:
            break
        _mark_unswept(strand.points)
        _tend(strand, strand.world.step_length)
        last = length
    strand.record["is_laying"] = False


def _let_sag(strand: Strand, total: float, is_sideways: bool) -> None:
    """Bow the masses between each two held points as a parabola, until the path is `total` long or all lie."""
    points = strand.points
    held = np.flatnonzero((points["kind"] != records.MASS) | np.isin(np.arange(len(points)), (0, len(points) - 1)))
    after = held[np.clip(np.searchsorted(held, np.arange(len(points)), "right"), 1, len(held) - 1)]
    before, stations, start = held[np.searchsorted(held, after) - 1], points["station"], points["position"].copy()
    spans = np.maximum(stations[after] - stations[before], 1e-12)
    shape = 4 * (stations - stations[before]) * (stations[after] - stations) / spans
    gravity, chords = strand.world.clock["gravity"][0], start[after] - start[before]
    chords /= np.maximum(np.linalg.norm(chords, axis=1, keepdims=True), 1e-300)
    down = gravity / np.linalg.norm(gravity) if gravity.any() else np.array([0.0, 0.0, -1.0])
    directions = zeros(Vec3, len(points))
    is_upright = np.linalg.norm(np.cross(chords, down), axis=1, keepdims=True) < 0.1
    lanes = np.where(is_upright, np.eye(3)[np.abs(down).argmin()], down)
    lanes = np.cross(lanes, chords) if is_sideways else lanes
    directions["lanes"] = lanes / np.maximum(np.linalg.norm(lanes, axis=1, keepdims=True), 1e-300)
    least, most = 0.0, total / spans.max()
    drops: Any = most * shape
    measure_drops(strand.around, strand.arrays, directions, drops)
    _mark_unswept(points)
    for _ in range(50):
        depth = (least + most) / 2
        points["position"] = start + directions["lanes"] * np.minimum(depth * shape, drops)[:, None]
        least, most = (depth, most) if _path_lengths(points).sum() < total else (least, depth)


def _take_up_velocities(strand: Strand) -> None:
    points, bodies = strand.points, strand.world.bodies
    held = points[points["kind"] != records.MASS]
    if len(held):
        carriers = bodies[held["body"]]
        speeds = carriers["last_velocity"] + np.cross(carriers["last_spin"], held["position"] - carriers["position"])
        lanes = [np.interp(points["station"], held["station"], lane) for lane in speeds.T]
        points["velocity_before"] = points["velocity_after"] = np.stack(lanes, -1)


def lay(strand: Strand) -> None:
    wire, record = strand.wire, strand.record
    _follow_route(strand)
    _pull_tight(strand)
    path = _measure(strand, wire.length)
    out = wire.length or path
    stored = [node.stored_length if isinstance(node, WinchNode) else 0.0 for node in (wire.route[0], wire.route[-1])]
    record["total_length"] = out + sum(stored)
    record["least_spacing"] = max(min(1 / wire.resolution, record["total_length"] / _LEAST_MASSES), 2 * wire.radius)
    _tend(strand)
    # What the ground leaves no room to hang lies to one side.
    for is_sideways in (False, True):
        if out > path + is_sideways * wire.radius:
            _let_sag(strand, out, is_sideways)
            path = _measure(strand, out)
            _tend(strand)
    _measure(strand, out, stored[0])
    _take_up_velocities(strand)
