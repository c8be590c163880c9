"""Turns a run of quaternions into continuous values for each of Blender's rotation modes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...solver.math import poses

# With the middle angle this close to a right angle, only the sum of the other two is known.
_POLE_COSINE = 2e-6


def quaternions(rotations: np.ndarray, first: Sequence[float]) -> np.ndarray:
    previous = np.concatenate([[first], rotations[:-1]])
    return rotations * np.cumprod(np.where((rotations * previous).sum(1) < 0, -1, 1))[:, None]


def _wrapped(angles: np.ndarray) -> np.ndarray:
    return angles - math.tau * np.rint(angles / math.tau)


# For the order ijk, R = Rₖ(c) Rⱼ(b) Rᵢ(a), and (a + π, π − b, c + π) is the same rotation. Taking c from
# R Rᵢ(−a) keeps the result exact at the pole, where a is arbitrary and stays what it was.
def euler_angles(rotations: np.ndarray, order: str, first: Sequence[float]) -> np.ndarray:
    i, j, k = axes = ["XYZ".index(letter) for letter in order]
    sign, matrix = 1 if (j - i) % 3 == 1 else -1, poses.to_matrix(rotations)
    cosine = np.hypot(matrix[:, k, j], matrix[:, k, k])
    a = np.append(first[i], np.arctan2(sign * matrix[:, k, j], matrix[:, k, k]))
    a = a[np.maximum.accumulate(np.where(cosine > _POLE_COSINE, np.arange(1, len(a)), 0))]
    column = np.cos(a)[:, None] * matrix[:, :, j] - sign * np.sin(a)[:, None] * matrix[:, :, k]
    b, c = np.arctan2(-sign * matrix[:, k, i], cosine), np.arctan2(-sign * column[:, i], column[:, j])
    angles = np.concatenate([[[first[axis] for axis in axes]], np.stack([a, b, c], 1)])
    twins = angles * (1, -1, 1) + math.pi
    to_same, to_twin = (np.abs(_wrapped(each[1:] - angles[:-1])).sum(1) for each in (angles, twins))
    is_twin = np.append(0, np.cumsum(to_twin < to_same)) % 2 == 1
    chosen = np.where(is_twin[:, None], twins, angles)
    turns = np.cumsum(np.rint((chosen[:-1] - chosen[1:]) / math.tau), 0)
    return (chosen[1:] + math.tau * turns)[:, np.argsort(axes)]


def axis_angles(rotations: np.ndarray, first: Sequence[float]) -> np.ndarray:
    """The axis keeps its side and the angle counts whole turns, so a spinning wheel has a straight curve."""
    angle, axis, values = first[0], np.array(first[1:]), []
    for w, *vector in rotations.tolist():
        sine = math.copysign(math.hypot(*vector), float(axis @ vector))
        axis = np.divide(vector, sine) if abs(sine) > 1e-7 else axis
        wrapped = 2 * math.atan2(sine, w)
        angle = wrapped + math.tau * round((angle - wrapped) / math.tau)
        values.append((angle, *axis))
    return np.array(values)


def rotation_channel(owner: Any, rotations: np.ndarray) -> tuple[str, np.ndarray]:
    """The path and the values for an object's or a bone's rotation mode, going on from the rotation that it has."""
    if owner.rotation_mode == "AXIS_ANGLE":
        return "rotation_axis_angle", axis_angles(rotations, owner.rotation_axis_angle[:])
    if owner.rotation_mode == "QUATERNION":
        return "rotation_quaternion", quaternions(rotations, owner.rotation_quaternion[:])
    return "rotation_euler", euler_angles(rotations, owner.rotation_mode, owner.rotation_euler[:])
