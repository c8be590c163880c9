"""Rotations and poses on numpy arrays. A pose is (x, y, z, qw, qx, qy, qz); leading axes broadcast."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

IDENTITY_POSE = np.array([0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0])
_CONJUGATE = np.array([1.0, -1.0, -1.0, -1.0])


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def unit(vectors: np.ndarray) -> np.ndarray:
    """Along the last axis. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)


def pose(position: ArrayLike, orientation: ArrayLike) -> np.ndarray:
    rotation = np.asarray(orientation, float)
    return np.concatenate(
        [np.asarray(position, float), rotation / np.linalg.norm(rotation, axis=-1, keepdims=True)], -1
    )


def rotate(rotation: np.ndarray, vector: np.ndarray) -> np.ndarray:
    twice = 2 * _cross(rotation[..., 1:], vector)
    return vector + rotation[..., :1] * twice + _cross(rotation[..., 1:], twice)


def multiply(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    scalar = outer[..., :1] * inner[..., :1] - (outer[..., 1:] * inner[..., 1:]).sum(-1, keepdims=True)
    vector = outer[..., :1] * inner[..., 1:] + inner[..., :1] * outer[..., 1:] + _cross(outer[..., 1:], inner[..., 1:])
    return np.concatenate([scalar, vector], -1)


def transform(frame: np.ndarray, point: np.ndarray) -> np.ndarray:
    return frame[..., :3] + rotate(frame[..., 3:], point)


def compose(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    return np.concatenate([transform(outer, inner[..., :3]), multiply(outer[..., 3:], inner[..., 3:])], -1)


def invert(frame: np.ndarray) -> np.ndarray:
    rotation = frame[..., 3:] * _CONJUGATE
    return np.concatenate([-rotate(rotation, frame[..., :3]), rotation], -1)


def interpolate(start: np.ndarray, end: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    """Straight and at a constant spin, the short way round."""
    turn = multiply(end[..., 3:], start[..., 3:] * _CONJUGATE)
    turn = np.where(turn[..., :1] < 0, -turn, turn)
    sine = np.linalg.norm(turn[..., 1:], axis=-1, keepdims=True)
    half_angle = share * np.arctan2(sine, turn[..., :1])
    partial = np.concatenate([np.cos(half_angle), turn[..., 1:] * np.sin(half_angle) / np.maximum(sine, 1e-300)], -1)
    position = start[..., :3] + share * (end[..., :3] - start[..., :3])
    return np.concatenate([position, multiply(partial, start[..., 3:])], -1)


def to_matrix(rotation: np.ndarray) -> np.ndarray:
    w, x, y, z = np.moveaxis(rotation, -1, 0)
    halves = np.array(
        [
            [0.5 - y * y - z * z, x * y - w * z, x * z + w * y],
            [x * y + w * z, 0.5 - x * x - z * z, y * z - w * x],
            [x * z - w * y, y * z + w * x, 0.5 - x * x - y * y],
        ]
    )
    return 2 * np.moveaxis(halves, (0, 1), (-2, -1))


def from_matrix(matrix: np.ndarray) -> np.ndarray:
    """Shepperd's method: of the four rows of 4·q·qᵀ, normalise the one with the largest diagonal."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(matrix, (-2, -1), (0, 1))
    products = np.array(
        [
            [1 + xx + yy + zz, zy - yz, xz - zx, yx - xy],
            [zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx],
            [xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy],
            [yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz],
        ]
    )
    products = np.moveaxis(products, (0, 1), (-2, -1))
    best = np.diagonal(products, axis1=-2, axis2=-1).argmax(-1)
    rotation = np.take_along_axis(products, best[..., None, None], -2)[..., 0, :]
    return rotation / np.linalg.norm(rotation, axis=-1, keepdims=True)
