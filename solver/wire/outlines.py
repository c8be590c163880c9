"""Looks up the outline of a groove."""

from __future__ import annotations

from ..jit import helper
from ..math.vectors import dot
from .records import Groove, Point, Surroundings


@helper
def is_within(around: Surroundings, groove: Groove, height: float) -> bool:
    return groove.end > 0 and around.outlines[groove.first].height <= height <= around.outlines[groove.end - 1].height


@helper
def piece_at(around: Surroundings, groove: Groove, height: float) -> int:
    piece = groove.first
    while piece < groove.end - 2 and around.outlines[piece + 1].height < height:
        piece += 1
    return piece


@helper
def line_of(around: Surroundings, piece: int) -> tuple[float, float]:
    """Its radius at height zero, and its slope."""
    start, end = around.outlines[piece], around.outlines[piece + 1]
    slope = (end.radius - start.radius) / (end.height - start.height)
    return start.radius - slope * start.height, slope


@helper
def radius_at(around: Surroundings, groove: Groove, height: float) -> float:
    base, slope = line_of(around, piece_at(around, groove, height))
    return base + slope * height


@helper
def sense_of(around: Surroundings, point: Point) -> float:
    """A contact's rod runs along its groove's axis, or against it."""
    return 1.0 if dot(point.rod_axis, around.grooves[point.collider].axis) > 0.0 else -1.0


@helper
def take_piece(around: Surroundings, point: Point, piece: int) -> None:
    point.rod_radius, slope = line_of(around, piece)
    point.is_in_groove, point.piece, point.rod_slope = True, piece, slope * sense_of(around, point)


@helper
def is_in_groove_of(around: Surroundings, point: Point, collider: int) -> bool:
    return point.is_in_groove and around.grooves[point.collider].end == around.grooves[collider].end
