"""Meshes as plain arrays, whatever file they came from."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

# From a file's axes to Z up. With X up, its right is −Y.
UP_AXIS_TURNS = {
    "X_UP": np.array([[0.0, -1, 0, 0], [0, 0, -1, 0], [1, 0, 0, 0], [0, 0, 0, 1]]),
    "Y_UP": np.array([[1.0, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]]),
    "Z_UP": np.eye(4),
}
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)


@dataclass(frozen=True)
class Appearance:
    """`texture` is a file's name as written, and `texture_path` where it was found."""

    name: str = ""
    color: tuple[float, ...] | None = None
    texture: str | None = None
    texture_path: Path | None = None


@dataclass(frozen=True, eq=False)
class Patch:
    """Triangles of one material. `normals` and `uvs` have a row for each corner of each."""

    vertices: np.ndarray
    triangles: np.ndarray
    normals: np.ndarray | None = None
    uvs: np.ndarray | None = None
    # An Appearance, or a material that one of Blender's importers made.
    material: Any = None

    def transformed(self, matrix: np.ndarray) -> Patch:
        """A mirror leaves the faces looking outward."""
        linear = matrix[:3, :3]
        order = slice(None, None, -1 if np.linalg.det(linear) < 0 else 1)
        normals = self.normals
        if normals is not None:
            # The cofactors carry normals even where the matrix has no inverse.
            normals = normals[:, order] @ np.cross(linear.T[[1, 2, 0]], linear.T[[2, 0, 1]]) * order.step
            normals /= np.maximum(np.linalg.norm(normals, axis=2, keepdims=True), 1e-300)
        return replace(
            self,
            vertices=self.vertices @ linear.T + matrix[:3, 3],
            triangles=self.triangles[:, order],
            normals=normals,
            uvs=None if self.uvs is None else self.uvs[:, order],
        )


def weld(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Vertices and triangles from n × 3 × 3 corners. Every triangle is kept, in its order.

    Sorting one integer a corner, with a hash of its position above its number, is several times faster than
    `np.unique` over rows. Equal hashes only bring corners together; their coordinates decide.
    """
    points = (corners.astype(np.float32, copy=False) + np.float32(0)).reshape(-1, 3)  # −0 becomes 0
    words, number_bits = points.view(np.uint32), np.uint64(len(points).bit_length())
    keys = np.ndarray(len(points), np.uint64, points, strides=(12,)) * _MIXERS[0]
    keys ^= keys >> np.uint64(29)
    keys += words[:, 2]
    keys *= _MIXERS[1]
    keys >>= number_bits
    keys <<= number_bits
    keys |= np.arange(len(points), dtype=np.uint64)
    keys.sort()
    order = (keys & ((np.uint64(1) << number_bits) - np.uint64(1))).view(np.int64)
    differs = np.diff(words.take(order, axis=0), axis=0) != 0
    is_first = np.concatenate([[True], differs[:, 0] | differs[:, 1] | differs[:, 2]])
    # Vertices are numbered as the file first has them, which keeps neighbours near each other in memory.
    firsts, is_kept = order[is_first], np.zeros(len(points), bool)
    is_kept[firsts] = True
    numbers = np.empty(len(points), np.int32)
    numbers[order] = (np.cumsum(is_kept, dtype=np.int32) - 1)[firsts][np.cumsum(is_first, dtype=np.int32) - 1]
    return part_collapsed(points.compress(is_kept, axis=0), numbers.reshape(-1, 3))


def part_collapsed(vertices: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A triangle that names a vertex twice would be an invalid face in Blender, so it gets three of its own."""
    first, second, third = triangles.T
    collapsed = np.flatnonzero((first == second) | (second == third) | (third == first))
    if not len(collapsed):
        return vertices, triangles
    parted = triangles.copy()
    parted[collapsed] = len(vertices) + np.arange(3 * len(collapsed)).reshape(-1, 3)
    return np.concatenate([vertices, vertices[triangles[collapsed].ravel()]]), parted
