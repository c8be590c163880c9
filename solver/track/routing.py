"""Lays a closed chain of equal links round circles in a plane. It runs clockwise."""

from __future__ import annotations

import math

import numpy as np

_NORMALS = np.linspace(0, math.tau, 2880, endpoint=False)
_RELAXATIONS = 40


def _heading(angles: np.ndarray) -> np.ndarray:
    """Clockwise from straight up."""
    return np.stack([np.sin(angles), np.cos(angles)], -1)


def hull_of(centres: np.ndarray, radii: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The outline, and for each circle how far it is from that and the sum of its normals there times their angle."""
    normals = _heading(_NORMALS)
    reaches = centres @ normals.T + radii[:, None]
    outermost = reaches.argmax(0)
    wraps = np.zeros((len(radii), 3))
    np.add.at(wraps, outermost, np.column_stack([normals, np.ones(len(normals))]) * (math.tau / len(normals)))
    gaps = reaches.max(0) - reaches
    is_grazed = wraps[:, 2] == 0
    wraps[is_grazed, :2] = 1e-9 * normals[gaps.argmin(1)[is_grazed]]
    return centres[outermost] + radii[outermost, None] * normals, gaps.min(1), wraps


def _lengths(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.roll(points, -1, 0) - points, axis=1)


def perimeter(points: np.ndarray) -> float:
    return float(_lengths(points).sum())


def _evenly_along(outline: np.ndarray, count: int) -> np.ndarray:
    """With equal chords."""
    stations = np.append(0.0, _lengths(outline).cumsum())
    closed, steps = np.concatenate([outline, outline[:1]]), np.ones(count)
    for _ in range(_RELAXATIONS // 2):
        places = (steps.cumsum() - steps) * stations[-1] / steps.sum()
        pins = np.stack([np.interp(places, stations, lane) for lane in closed.T], -1)
        steps = steps / np.maximum(_lengths(pins) / _lengths(pins).mean(), 0.5)
    return pins


def _lifted_off(pins: np.ndarray, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Moves the ends of each link that cuts a circle outwards, each by its share."""
    chords = np.roll(pins, -1, 0) - pins
    outward = chords[:, ::-1] * (-1, 1) / _lengths(pins)[:, None]
    offsets = centres[:, None] - pins
    shares = (offsets * chords).sum(-1) / (chords**2).sum(-1)
    depths = np.maximum(radii[:, None] + (offsets * outward).sum(-1), 0) * (shares >= 0) * (shares <= 1)
    depths /= shares**2 + (1 - shares) ** 2
    starts, ends = ((depths * share).max(0)[:, None] * outward for share in (1 - shares, shares))
    return pins + 0.6 * (starts + np.roll(ends, 1, 0))


def _equalised(pins: np.ndarray) -> np.ndarray:
    """Slides each pin along the chain."""
    lengths = _lengths(pins)
    shifts = np.append(0.0, (lengths.mean() - lengths).cumsum()[:-1])
    tangents = np.roll(pins, -1, 0) - np.roll(pins, 1, 0)
    return pins + (shifts - shifts.mean())[:, None] * tangents / np.linalg.norm(tangents, axis=1, keepdims=True)


def lay_pins(outline: np.ndarray, count: int, centres: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """On the outline, but with the links clear of these circles."""
    pins = _evenly_along(outline, count)
    for _ in range(_RELAXATIONS if len(radii) else 0):
        lifted = _lifted_off(pins, centres, radii)
        if np.abs(lifted - pins).max() < 1e-6 * radii.min():
            break
        pins = _equalised(lifted)
    return pins
