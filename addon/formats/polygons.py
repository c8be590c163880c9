"""Cuts polygons into triangles."""

from __future__ import annotations

import numpy as np

# Clipping ears takes the square of this. A larger polygon stays a fan.
_MAX_CLIPPED_CORNERS = 1000


def _clip_ears(points: np.ndarray, normal: np.ndarray) -> list[tuple[int, ...]]:
    # Twice the area of the triangle a, b, c, seen from the normal, is turns[a, b] + turns[b, c] + turns[c, a].
    turns, left, triangles = np.cross(normal, points) @ points.T, list(range(len(points))), []
    index = misses = 0
    while len(left) > 3 and misses < len(left):
        a, b, c = ear = tuple(left[(index + step) % len(left)] for step in (-1, 0, 1))
        depths = np.min([turns[p, q] + turns[q, left] + turns[left, p] for p, q in ((a, b), (b, c), (c, a))], 0)
        is_corner = (points[left][:, None] == points[list(ear)]).all(2).any(1)
        if turns[a, b] + turns[b, c] + turns[c, a] > 0 and (is_corner | (depths < 0)).all():
            triangles.append(ear)
            index, misses = left.index(b), 0
            left.remove(b)
        else:
            index, misses = index + 1, misses + 1
    # More than three are left only of a polygon that crosses itself, or has no area.
    return triangles + [(left[0], left[step], left[step + 1]) for step in range(1, len(left) - 1)]


def triangulate(points: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Rows of three indices into `points`, which are the corners of one polygon after another."""
    starts, fans = np.cumsum(counts) - counts, np.maximum(counts - 2, 0)
    polygons, first_triangles = np.repeat(np.arange(len(counts)), fans), np.cumsum(fans) - fans
    steps = np.arange(len(polygons)) - first_triangles[polygons]
    corners = starts[polygons, None] + np.stack([0 * steps, steps + 1, steps + 2], 1)
    areas = np.cross(points[corners[:, 1]] - points[corners[:, 0]], points[corners[:, 2]] - points[corners[:, 0]])
    normals = np.stack([np.bincount(polygons, areas[:, axis], len(counts)) for axis in range(3)], 1)
    # A fan folds over itself where its polygon is concave.
    for polygon in np.unique(polygons[(areas * normals[polygons]).sum(1) < 0]):
        if counts[polygon] <= _MAX_CLIPPED_CORNERS:
            start, first = starts[polygon], first_triangles[polygon]
            outline = points[start : start + counts[polygon]] - points[start]
            corners[first : first + fans[polygon]] = start + np.array(_clip_ears(outline, normals[polygon]))
    return corners
