"""Divides a cable's route into segments."""

from __future__ import annotations

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..math import poses
from ..math.poses import unit
from .model import Attachment, Cable

_LEAST_SEGMENTS = 16
_SAMPLES_PER_LEG = 32


class Layout(NamedTuple):
    """`joints` are the segments' ends, and `held` has the joint at each node that is attached."""

    joints: np.ndarray
    # Per segment, with Z along it. Each is the one before, turned the shortest way.
    orientations: np.ndarray
    held: dict[int, int]
    # Per node.
    directions: np.ndarray


def shortest_turn(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Between two unit vectors."""
    turn = np.array([1 + start @ end, *np.cross(start, end)])
    if turn[0] < 1e-12:
        turn = np.array([0.0, *np.cross(start, np.eye(3)[np.abs(start).argmin()])])
    return unit(turn)


def _directions(cable: Cable, corners: np.ndarray) -> np.ndarray:
    """At each node, the tangent of the circle through it and its neighbours. An open end carries its leg's arc on."""
    steps = np.diff(corners, axis=0)
    sizes, legs = np.linalg.norm(steps, axis=1, keepdims=True), unit(steps)
    between = np.roll(legs, 1, 0) * sizes + legs * np.roll(sizes, 1, 0)
    between = np.where(np.linalg.norm(between, axis=1, keepdims=True) > 1e-9 * sizes, unit(between), legs)
    directions = np.concatenate([between, between[:1] if cable.is_closed else legs[-1:]])
    if not cable.is_closed:
        directions[0] = legs[0]
    is_given = [node.is_oriented for node in [*cable.route, cable.route[0]][: len(corners)]]
    for index in np.flatnonzero(is_given):
        directions[index] = cable.route[index % len(cable.route)]._axis()
    for end, inner, leg in () if cable.is_closed else ((0, 1, legs[0]), (-1, -2, legs[-1])):
        if not is_given[end]:
            directions[end] = 2 * (directions[inner] @ leg) * leg - directions[inner]
    return directions


def _curve(cable: Cable) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points of cubic Bézier legs, the distances along them, and the direction at each node."""
    corners = np.array([node.position for node in cable.route + cable.route[: cable.is_closed]], float)
    directions, steps = _directions(cable, corners), np.diff(corners, axis=0)
    sizes = np.linalg.norm(steps, axis=1, keepdims=True)
    # With these handles, a leg whose ends lean alike from its chord is very nearly a circular arc.
    leaving, arriving = (
        side * sizes * 2 / (3 * np.maximum(1 + (side * steps / sizes).sum(1, keepdims=True), 0.5))
        for side in (directions[:-1], directions[1:])
    )
    late = np.linspace(0, 1, _SAMPLES_PER_LEG, endpoint=False)[:, None, None]
    early = 1 - late
    legs = early**3 * corners[:-1] + 3 * early**2 * late * (corners[:-1] + leaving)
    legs = legs + 3 * early * late**2 * (corners[1:] - arriving) + late**3 * corners[1:]
    line = np.concatenate([legs.transpose(1, 0, 2).reshape(-1, 3), corners[-1:]])
    return line, np.append(0.0, np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()), directions


def _stops(cable: Cable) -> list[int]:
    """The nodes at which a segment must end."""
    last = len(cable.route) - 1 + cable.is_closed
    return [0, *(index for index in range(1, last) if cable.route[index].attachment != Attachment.FREE), last]


def segment_counts(cable: Cable) -> list[int]:
    """From each attachment to the next. A segment is no shorter than the radius, unless it has to be."""
    lengths = np.diff(_curve(cable)[1][np.multiply(_stops(cable), _SAMPLES_PER_LEG)])
    per_length = min(max(cable.resolution, _LEAST_SEGMENTS / lengths.sum()), 1 / cable.radius)
    return [max(2 + cable.is_closed, math.ceil(length * per_length - 1e-6)) for length in lengths]


def lay_out(cable: Cable) -> Layout:
    line, distances, directions = _curve(cable)
    stops, counts = _stops(cable), segment_counts(cable)
    ends = distances[np.multiply(stops, _SAMPLES_PER_LEG)]
    pieces = [np.linspace(*piece, count, endpoint=False) for piece, count in zip(pairwise(ends), counts, strict=True)]
    stations = np.concatenate([*pieces, ends[-1:]])
    joints = np.stack([np.interp(stations, distances, lane) for lane in line.T], -1)
    headings, orientations = unit(np.diff(joints, axis=0)), [np.array([1.0, 0.0, 0.0, 0.0])]
    for before, heading in pairwise([np.array([0.0, 0.0, 1.0]), *headings]):
        orientations.append(unit(poses.multiply(shortest_turn(before, heading), orientations[-1])))
    places = np.append(0, np.cumsum(counts)).tolist()
    held = {
        node: place
        for node, place in zip(stops, places, strict=True)
        if node < len(cable.route) and cable.route[node].attachment != Attachment.FREE
    }
    return Layout(joints, np.array(orientations[1:]), held, directions)
