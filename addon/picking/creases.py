"""A mesh as the eye sees it: flat faces, and the creases between them, however it is cut into triangles."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

# Below this angle two triangles are one face, and two edges one line.
FLAT_COSINE = math.cos(math.radians(0.3))
# Shares of the mesh's size. Blender's coordinates have seven digits.
_WELD, _IN_PLANE = 2e-6, 2e-5


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-300)


def welded(vertices: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Imported triangles are often separate. Vertices that are in no triangle are kept."""
    cells = ((vertices - vertices.min(0)) / (_WELD * np.ptp(vertices, axis=0).max() or 1.0)).round().astype(np.int64)
    _, firsts, numbers = np.unique(cells @ (1 << 40, 1 << 20, 1), return_index=True, return_inverse=True)
    return vertices[firsts], numbers[triangles]


def nearest_shares(point: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far along each segment it is nearest, and its distance there."""
    ways = ends - starts
    shares = (((point - starts) * ways).sum(-1) / np.maximum((ways * ways).sum(-1), 1e-300)).clip(0, 1)
    return shares, np.linalg.norm(starts + shares[..., None] * ways - point, axis=-1)


class Creases:
    """`ends` has two vertices for each crease, and `sides` its two triangles. An open edge has the same one twice."""

    def __init__(self, vertices: np.ndarray, triangles: np.ndarray) -> None:
        self.vertices, triangles = welded(vertices, triangles)
        self.tolerance = _IN_PLANE * np.ptp(vertices, axis=0).max() + 2e-7 * np.abs(vertices).max()
        corners = self.vertices[triangles]
        edges = corners - np.roll(corners, 1, 1)
        areas = np.cross(edges[:, 0], edges[:, 1])
        # The normal of a sliver is mere noise.
        is_wide = np.linalg.norm(areas, axis=1) > 1e-6 * (edges**2).sum(2).max(1)
        self.triangles, self.normals = triangles[is_wide], unit(areas[is_wide])

        pairs = np.sort(self.triangles[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), 1)
        keys = pairs @ (len(self.vertices), 1)
        order = keys.argsort()
        _, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
        sides = np.stack([order[firsts], order[firsts + counts - 1]], 1) // 3
        is_bent = np.abs((self.normals[sides[:, 0]] * self.normals[sides[:, 1]]).sum(1)) < FLAT_COSINE
        is_crease = is_bent | (counts != 2)
        self.ends, self.sides = pairs[order[firsts[is_crease]]], sides[is_crease]
        self._by_vertex = self.ends.ravel().argsort(kind="stable")
        self._firsts = self.ends.ravel()[self._by_vertex].searchsorted(np.arange(len(self.vertices) + 1))

    def neighbours(self, vertex: int) -> np.ndarray:
        """The other ends of its creases."""
        return self.ends.ravel()[self._by_vertex[self._firsts[vertex] : self._firsts[vertex + 1]] ^ 1]

    def corner_beyond(self, start: int, through: int) -> int:
        """Where a crease ends that goes on straight, through any number of vertices."""
        way = unit(self.vertices[through] - self.vertices[start])
        while True:
            others = self.neighbours(through)
            cosines = unit(self.vertices[others] - self.vertices[through]) @ way
            if cosines.max() < FLAT_COSINE:
                return through
            through = int(others[cosines.argmax()])

    def border(self, point: np.ndarray, normal: np.ndarray) -> np.ndarray:
        """The creases of the faces that lie in the plane of a hit, the nearest first."""
        in_plane = np.abs((self.vertices - point) @ normal) <= self.tolerance
        found = np.flatnonzero(in_plane[self.triangles].all(1)[self.sides].any(1))
        return found[nearest_shares(point, *self.vertices[self.ends[found].T])[1].argsort(kind="stable")]

    def straight_edges(self, creases: np.ndarray) -> Iterator[tuple[int, int]]:
        """The two corners of the whole straight edge that each is a piece of. No edge comes twice."""
        seen = set()
        for start, end in self.ends[creases].tolist():
            corners = self.corner_beyond(end, start), self.corner_beyond(start, end)
            if frozenset(corners) not in seen:
                seen.add(frozenset(corners))
                yield corners
