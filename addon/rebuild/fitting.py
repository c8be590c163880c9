"""Fits few keys to many samples, so that the animation can be edited."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

# Of the values' range, and of their size for the rounding of Blender's single precision.
_TOLERANCE, _ROUNDING = 2e-6, 2e-7


class Segment(NamedTuple):
    """From the sample at `first`. Its two handles' values are at a third and two thirds; a straight one has none."""

    first: int
    handles: tuple[float, float] | None


def _fit(times: np.ndarray, values: np.ndarray, tolerance: float) -> tuple[bool, tuple[float, float] | None]:
    """v(s) = line(s) + 3 s (1 − s)² a + 3 s² (1 − s) b,  by least squares."""
    shares, rise = (times - times[0]) / (times[-1] - times[0]), values[-1] - values[0]
    offsets = values - values[0] - shares * rise
    if np.abs(offsets).max() <= tolerance:
        return True, None
    # A cubic passes through any four samples, whatever it does between them.
    if len(times) < 6:
        return False, None
    basis = 3 * shares * (1 - shares) * np.array([1 - shares, shares])
    a, b = np.linalg.lstsq(basis.T, offsets, rcond=None)[0]
    handles = (values[0] + rise / 3 + a, values[0] + 2 * rise / 3 + b)
    return bool(np.abs(offsets - (a, b) @ basis).max() <= tolerance), handles


def fit_segments(times: np.ndarray, values: np.ndarray) -> list[Segment]:
    """Each is as long as it can be. The last one only marks the end."""
    tolerance, last = _TOLERANCE * np.ptp(values) + _ROUNDING * np.abs(values).max(), len(times) - 1
    segments, first = [], 0
    while first < last:
        good, bad, handles = 1, last - first + 1, None
        reach = min(5, last - first)
        while bad - good > 1:
            fits, found = _fit(times[first : first + reach + 1], values[first : first + reach + 1], tolerance)
            good, bad, handles = (reach, bad, found) if fits else (good, reach, handles)
            reach = min(2 * good, bad - 1) if bad > last - first else (good + bad) // 2
        segments.append(Segment(first, handles))
        first += good
    return [*segments, Segment(last, None)]
