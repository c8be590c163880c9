"""The room in an emitter, and the points of a template that must lie in it."""

from __future__ import annotations

from itertools import product

import numpy as np

from ..fluid.model import Tessellation
from ..fluid.tessellation import FINENESS, solids_of
from ..geometry.reduction import volume_of
from ..geometry.union import contains
from ..math import poses
from .model import Emitter, Template

_WAYS = np.array([way for way in product((-1.0, 0.0, 1.0), repeat=3) if any(way)])
_TRIALS = 400


def room_of(emitter: Emitter) -> list[np.ndarray]:
    """Solids in its body's frame."""
    sensors = (shape for shape in emitter.body.shapes if shape.is_sensor)
    return [solid for shape in sensors for solid in solids_of(shape, FINENESS[Tessellation.MEDIUM])]


def outline_of(template: Template) -> np.ndarray:
    """Its furthest points in 26 directions, in its frame."""
    solids = [
        solid for shape in template.body._massive_shapes() for solid in solids_of(shape, FINENESS[Tessellation.LOW])
    ]
    points = np.concatenate(solids).reshape(-1, 3)
    return np.unique(points[(points @ (_WAYS / np.ptp(points, axis=0)).T).argmax(0)], axis=0)


def own_orientation(template: Template) -> np.ndarray:
    return poses.pose((0, 0, 0), template.body.orientation)[3:]


def fits(room: list[np.ndarray], template: Template) -> bool:
    """Turned as it is. Half the trials are near a solid's middle, which finds a tight fit."""
    points, random = poses.rotate(own_orientation(template), outline_of(template)), np.random.default_rng(0)
    for solid in room:
        lower, upper = solid.min((0, 1)) - points.min(0), solid.max((0, 1)) - points.max(0)
        if (lower < upper).all():
            places = lower + (upper - lower) * (
                0.5 + random.uniform(-0.5, 0.5, (_TRIALS, 3)) * np.linspace(0, 1, _TRIALS)[:, None]
            )
            for some in (places[:1], places):
                if contains(solid, (some[:, None] + points).reshape(-1, 3)).reshape(len(some), -1).all(1).any():
                    return True
    return False


def volume_of_room(room: list[np.ndarray]) -> float:
    return sum(map(volume_of, room))
