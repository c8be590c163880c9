"""Takes what a model gives in the world along with the body that it is fixed to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...solver import Body
from ...solver.math import poses


def as_tuple(values: ArrayLike) -> Any:
    return tuple(np.asarray(values, float).tolist())


def pose_of(body: Body | None) -> np.ndarray:
    return poses.IDENTITY_POSE if body is None else poses.pose(body.position, body.orientation)


class Moves:
    """From where the bodies were when this was made to where they are now. None stands for the world."""

    def __init__(self, bodies: Iterable[Body]) -> None:
        self._before = {body: pose_of(body) for body in (*bodies, None)}

    def _move(self, body: Body | None) -> np.ndarray:
        return poses.compose(pose_of(body), poses.invert(self._before[body]))

    def points(self, body: Body | None, points: ArrayLike) -> np.ndarray:
        return poses.transform(self._move(body), np.asarray(points, float))

    def directions(self, body: Body | None, directions: ArrayLike) -> np.ndarray:
        return poses.rotate(self._move(body)[3:], np.asarray(directions, float))

    def pose(self, body: Body | None, position: ArrayLike, orientation: ArrayLike) -> tuple[Any, Any]:
        moved = poses.compose(self._move(body), poses.pose(position, orientation))
        return as_tuple(moved[:3]), as_tuple(moved[3:])
