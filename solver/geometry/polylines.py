"""Thins out a polyline."""

from __future__ import annotations

import numpy as np


def simplified(points: np.ndarray, tolerance: float) -> np.ndarray:
    """Douglas and Peucker's method: split at the point that strays furthest, until none strays too far."""
    kept, waiting = {0, len(points) - 1}, [(0, len(points) - 1)]
    while waiting:
        first, last = waiting.pop()
        offsets, chord = points[first:last] - points[first], points[last] - points[first]
        shares = np.clip(offsets @ chord / max(chord @ chord, 1e-300), 0, 1)
        strays = np.linalg.norm(offsets - shares[:, None] * chord, axis=1)
        if strays.max(initial=0) > tolerance:
            middle = first + int(strays.argmax())
            kept.add(middle)
            waiting += [(first, middle), (middle, last)]
    return points[sorted(kept)]
