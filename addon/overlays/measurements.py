"""Contacts, forces, tensions and statistics. These are made anew for each frame, in the world."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ...solver import Joint, Statistics
from .strokes import NO_STROKES, STROKE, chained, joined, strokes

_CONTACT, _CONTACT_FORCE, _JOINT_FORCE = (1.0, 0.25, 0.25), (1.0, 0.6, 0.1), (0.4, 0.8, 1.0)
# In pixels. An arrow is cut off at twice the full length.
_NORMAL_LENGTH, FULL_LENGTH = 14.0, 90.0
_HEAD_SHARE, _SHORTEST_ARROW = 0.15, 1.0
_HEAT = np.array([(0.1, 0.3, 1.0), (0.1, 0.85, 0.9), (0.2, 0.9, 0.2), (1.0, 0.9, 0.1), (1.0, 0.15, 0.1)])


def _spikes(points: np.ndarray, starts: Any, ends: np.ndarray, color: Any, widths: tuple[Any, Any]) -> np.ndarray:
    """As `strokes`, for thousands at a time. `starts` and `ends` are offsets."""
    made: Any = np.zeros(len(points), STROKE)
    made["color"] = color
    for side, offsets in enumerate((starts, ends)):
        end = made["ends"][:, side]
        end["point"], end["offset"], end["width"] = points, offsets, widths[side]
    return made


def contact_strokes(contacts: np.ndarray, metres_per_unit: float) -> np.ndarray:
    """Each is a tack, whose head is on the point. `contacts` has rows of a position, a normal and a force."""
    return _spikes(contacts[:, :3] / metres_per_unit, 0.0, _NORMAL_LENGTH * contacts[:, 3:6], _CONTACT, (6.0, 0.0))


def force_strokes(
    contacts: np.ndarray, joint_places: np.ndarray, joint_forces: np.ndarray, full: float, metres_per_unit: float
) -> tuple[np.ndarray, float]:
    """And the force that has the full length."""
    points = np.concatenate([contacts[:, :3] / metres_per_unit, joint_places], dtype=np.float32)
    forces = np.concatenate([contacts[:, 6:], joint_forces], dtype=np.float32)
    sizes = np.sqrt(np.einsum("ni,ni->n", forces, forces))
    full = full or float(sizes.max(initial=0))
    if not full:
        return NO_STROKES, 0.0
    lengths = FULL_LENGTH * np.minimum(sizes / full, 2)
    seen = np.flatnonzero(lengths >= _SHORTEST_ARROW)
    points, tips = points[seen], forces[seen] * (lengths[seen] / sizes[seen])[:, None]
    colors = np.array([_CONTACT_FORCE, _JOINT_FORCE], np.float32)[(seen >= len(contacts)).astype(int)]
    necks, widths = (1 - _HEAD_SHARE) * tips, np.minimum(2 + _HEAD_SHARE * lengths[seen], 9)
    return joined(
        [_spikes(points, 0.0, necks, colors, (2, 2)), _spikes(points, necks, tips, colors, (widths, 0))]
    ), full


def joint_places(joints: Iterable[Joint], survey: Any) -> tuple[np.ndarray, np.ndarray]:
    """Each one's body's slot, and its pivot in that frame as (x, y, z, 1)."""
    found = [(survey.slot_of(each.body), survey.local_frame(each.body, each.position)[:, 3]) for each in joints]
    return np.array([slot for slot, _ in found], int), np.reshape([place for _, place in found], (-1, 4))


def heat_colors(shares: np.ndarray) -> np.ndarray:
    return np.stack([np.interp(shares, np.linspace(0, 1, len(_HEAT)), part) for part in _HEAT.T], -1)


def _pieces(reading: Any) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of points, and the tension between each two."""
    if hasattr(reading, "shoe_poses"):
        middles = reading.shoe_poses[:, :3]
        return np.stack([np.roll(middles, 1, 0), middles], 1), reading.tensions
    pairs, tensions = chained(reading.points), reading.tensions
    if len(tensions) > len(pairs):
        tensions = (tensions[1:] + tensions[:-1]) / 2
    cuts = list(getattr(reading, "cuts", ()))
    return np.delete(pairs, cuts, 0), np.delete(tensions, cuts)


def tension_strokes(readings: Iterable[Any], full: float, metres_per_unit: float) -> tuple[np.ndarray, float]:
    """And the tension that is red."""
    pairs, tensions = map(np.concatenate, zip(*map(_pieces, readings), strict=True))
    full = full or float(tensions.max(initial=0))
    return strokes(pairs / metres_per_unit, heat_colors(tensions / (full or 1.0)), 4.0), full


def statistics_rows(statistics: Statistics) -> list[tuple[str, str]]:
    seconds = statistics.stage_seconds
    return [
        ("Bodies", f"{statistics.body_count:,}"),
        ("Contacts", f"{statistics.contact_count:,} with {statistics.point_count:,} points"),
        ("Rows", f"{statistics.row_count:,}"),
        ("Substeps", f"{statistics.substeps}"),
        ("This frame", f"{1000 * sum(seconds.values()):,.2f} ms"),
        *((f"   {stage.capitalize()}", f"{1000 * spent:,.2f} ms") for stage, spent in seconds.items()),
    ]
