"""Recognises a wheel in a cloud of points."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

_ANGLES = np.linspace(0, math.tau, 60, endpoint=False) + 0.013
_SPOKES = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)
_MAX_POINTS = 200_000


class Disc(NamedTuple):
    centre: np.ndarray
    axis: np.ndarray
    radius: float
    width: float
    # Its least radius over its largest: 1 for a circle, and 0.71 for a square.
    roundness: float


def _disc_about(points: np.ndarray, frame: np.ndarray) -> Disc:
    """The reach of a circle in each direction is its radius, plus a sine wave whose amplitude is its centre."""
    local = points @ frame.T
    reaches = np.array([(local[:, :2] @ spoke).max() for spoke in _SPOKES])
    middle = 2 * reaches @ _SPOKES / len(_SPOKES)
    boxed = (local.max(0) + local.min(0)) / 2
    radii = [np.linalg.norm(local[:, :2] - each, axis=1).max() for each in (boxed[:2], middle)]
    centre = boxed if radii[0] <= radii[1] else np.append(middle, boxed[2])
    roundness = (reaches - _SPOKES @ centre[:2]).min() / max(min(radii), 1e-300)
    return Disc(centre @ frame, frame[2], float(min(radii)), float(np.ptp(local[:, 2])), float(roundness))


def fit_disc(points: np.ndarray, hint: np.ndarray | None = None) -> Disc:
    """About the roundest of the coordinate and the principal axes. Of equally round ones, the nearest to `hint`."""
    points = np.unique(points[:: 1 + len(points) // _MAX_POINTS], axis=0)
    offsets = points - points.mean(0)
    bases = (np.eye(3), np.linalg.eigh(offsets.T @ offsets)[1].T)
    discs = [_disc_about(points, np.roll(basis, shift, 0)) for basis in bases for shift in range(3)]
    best = max(disc.roundness for disc in discs)
    leans = np.zeros(3) if hint is None else hint
    return max(
        (disc for disc in discs if disc.roundness > best - 0.02),
        key=lambda disc: (round(abs(disc.axis @ leans), 2), round(disc.roundness, 3)),
    )
