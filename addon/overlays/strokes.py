"""Lines as the overlay's shader takes them.

Each end of a stroke is a point in a body's frame, plus an offset in pixels along that frame's axes. So strokes are
made once, and a new frame of the animation only brings new frames for the bodies.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Color = tuple[float, float, float]
# The slot of the frame that never moves.
WORLD = 0
_END = np.dtype([("point", "f4", 3), ("slot", "f4"), ("offset", "f4", 3), ("width", "f4")])
STROKE = np.dtype([("ends", _END, 2), ("color", "f4", 3), ("padding", "f4")])
NO_STROKES = np.zeros(0, STROKE)
X, Y, Z = np.eye(3)
_HEAD_LENGTH, _HEAD_WIDTH = 7.0, 9.0
_TURN_PER_SIDE = math.tau / 32


class Label(NamedTuple):
    text: str
    color: Color
    slot: int
    point: Any


def strokes(
    points: ArrayLike, color: ArrayLike, width: ArrayLike = 1.5, *, slot: ArrayLike = WORLD, offsets: ArrayLike = 0.0
) -> np.ndarray:
    """`points` and `offsets` broadcast to n × 2 × 3, and `width` and `slot` to n × 2."""
    made: Any = np.zeros(np.broadcast_shapes(np.shape(points), np.shape(offsets), (1, 2, 3))[0], STROKE)
    ends = made["ends"]
    ends["point"], ends["slot"], ends["offset"], ends["width"], made["color"] = points, slot, offsets, width, color
    return made


def joined(parts: Iterable[np.ndarray]) -> np.ndarray:
    # numpy is slow to join many arrays of records.
    return np.concatenate([part.view("f4") for part in (NO_STROKES, *parts)]).view(STROKE)


def chained(points: ArrayLike) -> np.ndarray:
    """From each to the next."""
    points = np.asarray(points)
    return np.stack([points[:-1], points[1:]], 1)


def arc(first: Any = X, second: Any = Y, start: float = 0.0, end: float = math.tau) -> np.ndarray:
    """Pairs of points about the origin, turning from the first vector towards the second."""
    angles = np.linspace(start, end, 1 + max(1, math.ceil(abs(end - start) / _TURN_PER_SIDE - 1e-6)))[:, None]
    return chained(np.cos(angles) * first + np.sin(angles) * second)


def dots(points: ArrayLike, color: ArrayLike, size: float, slot: ArrayLike = WORLD) -> np.ndarray:
    return strokes(np.reshape(points, (-1, 1, 3)), color, size, slot=slot)


def arrows(tails: ArrayLike, heads: ArrayLike, color: ArrayLike, slot: int = WORLD, width: float = 2.0) -> np.ndarray:
    """Between points."""
    ends = np.stack([np.reshape(tails, (-1, 3)), np.reshape(heads, (-1, 3))], 1)
    ways = np.diff(ends, axis=1)
    ways /= np.maximum(np.linalg.norm(ways, axis=2, keepdims=True), 1e-30)
    tips = strokes(ends[:, 1:], color, (_HEAD_WIDTH, 0), slot=slot, offsets=ways * [[0], [_HEAD_LENGTH]])
    return joined([strokes(ends, color, width, slot=slot), tips])


def pointer(point: ArrayLike, way: np.ndarray, length: float, color: Color, slot: int = WORLD) -> np.ndarray:
    """An arrow whose length is in pixels."""
    reaches = np.array([[0, length], [length, length + _HEAD_LENGTH]])
    return strokes(point, color, ((2, 2), (_HEAD_WIDTH, 0)), slot=slot, offsets=reaches[..., None] * way)


def square_to(axis: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Two unit vectors that make a right-handed frame with it."""
    axis = np.asarray(axis, float) / np.linalg.norm(axis)
    first = np.cross(np.eye(3)[np.abs(axis).argmin()], axis)
    first /= np.linalg.norm(first)
    return first, np.cross(axis, first)


def circle(centre: ArrayLike, axis: ArrayLike, radius: float, color: Color, slot: int = WORLD) -> np.ndarray:
    return strokes(radius * arc(*square_to(axis)) + centre, color, 2.0, slot=slot)


def in_world(made: np.ndarray, frames: np.ndarray, pixel: float = 0.0) -> np.ndarray:
    """Where the shader puts their ends, n × 2 × 3, if a pixel is this long."""
    ends = made["ends"]
    own = frames[ends["slot"].astype(int)]
    return np.einsum("neij,nej->nei", own[..., :3, :3], ends["point"] + pixel * ends["offset"]) + own[..., :3, 3]
