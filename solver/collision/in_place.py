"""Reorders contacts without a second set of them. That is slower, and halves the memory of a very large scene."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..jit import renewed

_LINE = np.dtype((np.void, 64))
# Room that is never written to takes no memory, and growing takes as much again.
_HEADROOM = 3


def with_room(array: Any, used: int, needed: int) -> Any:
    if len(array) >= needed:
        return array
    larger = renewed(array, _HEADROOM * needed)
    larger[:used] = array[:used]
    return larger


def _lines(records: Any) -> np.ndarray:
    return records.view(_LINE).reshape(len(records), records.itemsize // _LINE.itemsize)


def pack_points(finds: Any, contacts: Any, points: Any) -> Any:
    """Returns those of the contacts that have been found again, which now refer to them."""
    sources = finds["old"][finds["old"] >= 0]
    counts = contacts["point_count"][sources]
    starts = np.cumsum(counts) - counts
    places = np.repeat(contacts["first_point"][sources] - starts, counts) + np.arange(counts.sum())
    contacts["first_point"][sources] = starts
    packed = renewed(points[:0], len(places))
    np.take(_lines(points), places, axis=0, out=_lines(packed[: len(places)]), mode="clip")
    return packed


def move_into_order(finds: Any, contacts: Any) -> None:
    """Each known contact goes to the place of its find."""
    known = np.flatnonzero(finds["old"] >= 0)
    sources, lines = finds["old"][known], _lines(contacts)
    for column in range(lines.shape[1]):
        lines[known, column] = lines[sources, column]
    finds["old"][known] = known
