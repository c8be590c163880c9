"""A track at one moment, as a trace: its pins with the first once more, and then two points for each wheel.

A point's piece is its mark. A pin's is 0 if the shoe that it starts is loose, and 1 or 2 in turn if that is merged.
A wheel's centre has the mark of its model, and is followed by a point one radius along its axle.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...solver import TrackWheelModel
from .attributes import END_MARK, WHEEL_MARKS
from .traces import Trace


def track_trace(
    pins: np.ndarray,
    axles: np.ndarray,
    tensions: np.ndarray,
    segments: np.ndarray,
    centres: np.ndarray,
    radii: Sequence[Any],
    models: Sequence[TrackWheelModel],
) -> Trace:
    is_merged = np.bincount(segments)[segments] > 1
    marks = is_merged * (1 + np.cumsum(is_merged & (segments == np.arange(len(segments)))) % 2)
    wheel_marks = [mark for model in models for mark in (WHEEL_MARKS[model], END_MARK)]
    rims = np.stack([centres, centres + np.outer(radii, axles[0])], 1).reshape(-1, 3)
    points, extra = np.concatenate([pins, pins[:1], rims]), len(rims) + 1
    return Trace(
        points,
        np.arange(len(points), dtype=float),
        np.concatenate([tensions, np.zeros(extra)]),
        np.concatenate([marks, [END_MARK], wheel_marks]),
        np.concatenate([axles, np.tile(axles[0], (extra, 1))]),
        np.zeros(len(points)),
    )
