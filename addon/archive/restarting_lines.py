"""Routes wires and cables along the points of a portable state."""

from __future__ import annotations

import math
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from ...solver import AroundNode, Attachment, Cable, CableNode, FreeNode, WinchNode, Wire
from ...solver.cable.layout import lay_out
from ...solver.limits import MAX_ROUTE_NODES
from .contents import LineState
from .moves import Moves, as_tuple


def _threaded(points: np.ndarray, held: dict[int, Any], spacing: float, free: Callable[..., Any]) -> list[Any]:
    """The held nodes, by the index of their points, with free ones at the points between that are far enough apart."""
    route: list[Any] = []
    places = sorted(held)
    for index, point in enumerate(points):
        following = bisect(places, index)
        neighbours = [*route[-1:], *(held[place] for place in places[following : following + 1])]
        if index in held:
            route.append(held[index])
        elif all(math.dist(point, node.position) > spacing for node in neighbours):
            route.append(free(position=as_tuple(point)))
    return route


def _move_nodes(nodes: Sequence[Any], moves: Moves) -> None:
    for node in nodes:
        node.position, node.orientation = moves.pose(node.body, node.position, node.orientation)


def _held_nodes(wire: Wire, points: np.ndarray) -> dict[int, Any]:
    held: dict[int, Any] = {}
    for node in wire.route:
        if not isinstance(node, FreeNode | AroundNode):
            start = min(max(held, default=-1) + 1, len(points) - 1)
            distances = np.linalg.norm(points[start:] - node.position, axis=1)
            nearest = start + int(np.argmax(distances <= distances.min() + 1e-3 * wire.radius))
            held[len(points) - 1 if node is wire.route[-1] else nearest] = node
    return held


def move_wire(wire: Wire, state: LineState, moves: Moves) -> list[Wire]:
    """Returns its pieces, of which a cut wire has several. The first is the wire itself."""
    points, stations = np.asarray(state.points, float), np.asarray(state.stations, float)
    _move_nodes(wire.route, moves)
    for node, stored in ((wire.route[0], float(stations[0])), (wire.route[-1], state.stored_length)):
        if isinstance(node, WinchNode):
            node.stored_length = max(stored, 0.0)
    held, pieces = _held_nodes(wire, points), list[Wire]()
    for first, end in pairwise([0, *sorted(cut + 1 for cut in state.cuts), len(points)]):
        own = {place - first: node for place, node in held.items() if first <= place < end}
        for place in (first, end - 1):
            own.setdefault(place - first, FreeNode(position=as_tuple(points[place])))
        length = float(stations[end - 1] - stations[first])
        route = _threaded(points[first:end], own, max(wire.radius, 2 * length / MAX_ROUTE_NODES), FreeNode)
        if len(route) > 1 and length > wire.radius:
            pieces.append(replace(wire, name=f"{wire.name} piece {len(pieces) + 1}", route=route, length=length))
    if pieces:
        wire.route, wire.length = pieces[0].route, pieces[0].length
    return [wire, *pieces[1:]]


def move_cable(cable: Cable, state: LineState, moves: Moves) -> None:
    layout, points = lay_out(cable), np.asarray(state.points, float)
    held = {place: cable.route[node] for node, place in layout.held.items()}
    _move_nodes(cable.route, moves)
    loose = len(points) - cable.is_closed
    cable.route = _threaded(
        points[:loose],
        held,
        0.2 * cable.radius,
        lambda position: CableNode(position=position, attachment=Attachment.FREE),
    )
