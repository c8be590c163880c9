"""Builds convex hulls, with coplanar triangles merged into polygons."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..collision.records import MAX_FACE_CORNERS

MAX_HULL_VERTICES = 512
# Points are snapped to this grid so that every side-of-plane test is exact in 64-bit integers.
_GRID = 2**18
# In grid cells: how far outside a point must be to be added, and how thin a hull counts as flat.
_OUTSIDE = 8.0
_FLAT = 4.0


@dataclass(frozen=True, eq=False)
class Hull:
    vertices: np.ndarray
    triangles: np.ndarray
    normals: np.ndarray
    polygons: list[np.ndarray]


def _first_tetrahedron(grid: np.ndarray) -> np.ndarray | None:
    points = grid.astype(float)
    corners = [int(np.argmax((points**2).sum(1)))]
    offsets = points - points[corners[0]]
    for _ in range(3):
        distances = np.linalg.norm(offsets, axis=1)
        corners.append(int(distances.argmax()))
        if distances[corners[-1]] < _FLAT:
            return None
        direction = offsets[corners[-1]] / distances[corners[-1]]
        offsets = offsets - np.outer(offsets @ direction, direction)
    a, b, c, d = corners
    if np.cross(grid[b] - grid[a], grid[c] - grid[a]) @ (grid[d] - grid[a]) > 0:
        b, c = c, b
    return np.array([(a, b, c), (b, a, d), (c, b, d), (a, c, d)])


def _planes(points: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    a, b, c = points[triangles].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    return normals, (normals * a).sum(1)


def _quickhull(grid: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    """Always adds the point furthest outside, so stopping at the vertex limit leaves the best part."""
    normals, offsets = _planes(grid, triangles)
    # Per point: how far it is outside, and a number that names the triangle it is outside of.
    heights, owners = np.zeros(len(grid)), np.zeros(len(grid), int)
    names = np.arange(len(triangles))
    outside, orphans, fresh = np.arange(len(grid)), np.arange(len(grid)), len(triangles)
    for added in range(4, MAX_HULL_VERTICES + 1):
        scale = np.linalg.norm(normals[-fresh:].astype(float), axis=1)
        above = (grid[orphans].astype(float) @ normals[-fresh:].T.astype(float) - offsets[-fresh:]) / scale
        heights[orphans], owners[orphans] = above.max(1, initial=0.0), names[-fresh:][above.argmax(1)]
        outside = outside[heights[outside] > 0]
        if added == MAX_HULL_VERTICES or not len(outside) or heights[outside].max() < _OUTSIDE:
            break
        apex = outside[heights[outside].argmax()]
        visible = normals @ grid[apex] > offsets
        edges = {edge for a, b, c in triangles[visible].tolist() for edge in ((a, b), (b, c), (c, a))}
        cone = np.array([(a, b, apex) for a, b in sorted(edges) if (b, a) not in edges])
        is_gone = np.zeros(names[-1] + 1, bool)
        is_gone[names[visible]] = True
        outside = outside[outside != apex]
        orphans, fresh = outside[is_gone[owners[outside]]], len(cone)
        cone_normals, cone_offsets = _planes(grid, cone)
        names = np.concatenate([names[~visible], names[-1] + 1 + np.arange(fresh)])
        triangles = np.concatenate([triangles[~visible], cone])
        normals = np.concatenate([normals[~visible], cone_normals])
        offsets = np.concatenate([offsets[~visible], cone_offsets])
    return triangles


def _outline(corners: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Coplanar hull vertices in anticlockwise order, without those that lie inside or along an edge."""
    along = corners[1] - corners[0]
    flat = ((corners - corners[0]) @ np.array([along, np.cross(normal, along)]).T).tolist()
    least_turn = 1e-7 * float(np.ptp(flat, axis=0).prod())
    order = sorted(range(len(flat)), key=flat.__getitem__)
    outline: list[int] = []
    for half in (order, order[::-1]):
        chain: list[int] = []
        for index in half:
            while len(chain) > 1:
                (ax, ay), (bx, by), (cx, cy) = flat[chain[-2]], flat[chain[-1]], flat[index]
                turn = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)
                doubles_back = (bx - ax) * (cx - bx) + (by - ay) * (cy - by) < 0
                if turn > (0.0 if doubles_back else least_turn):
                    break
                chain.pop()
            chain.append(index)
        outline += chain[:-1]
    kept = np.linspace(0, len(outline), min(len(outline), MAX_FACE_CORNERS), endpoint=False).astype(int)
    return corners[outline][kept]


def _merge_faces(vertices: np.ndarray, grid: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    scaled_normals = _planes(grid.astype(float), triangles)[0]
    areas = np.linalg.norm(scaled_normals, axis=1)
    exact_normals = _planes(vertices, triangles)[0]
    is_merged = np.zeros(len(triangles), bool)
    normals, polygons = [], []
    for index in np.argsort(-areas, kind="stable"):
        if is_merged[index]:
            continue
        in_plane = np.abs((grid - grid[triangles[index, 0]]) @ scaled_normals[index]) < _FLAT * areas[index]
        members = in_plane[triangles].all(1)
        if (members & ~is_merged).sum() > 1:
            normal = exact_normals[members & (scaled_normals @ scaled_normals[index] > 0)].sum(0)
            normal /= np.linalg.norm(normal)
            polygon = _outline(vertices[in_plane], normal)
        else:
            normal, polygon = exact_normals[index] / np.linalg.norm(exact_normals[index]), vertices[triangles[index]]
        is_merged |= members
        if len(polygon) >= 3:
            normals.append(normal)
            polygons.append(polygon)
    return np.array(normals), polygons


@lru_cache(maxsize=256)
def _hull_of(packed_points: bytes) -> Hull | None:
    points = np.frombuffer(packed_points).reshape(-1, 3)
    lower, upper = points.min(0), points.max(0)
    if not (upper - lower).max() > 0:
        return None
    grid = np.rint((points - (lower + upper) / 2) * (2 * _GRID / (upper - lower).max())).astype(np.int64)
    tetrahedron = _first_tetrahedron(grid)
    if tetrahedron is None:
        return None
    used, triangles = np.unique(_quickhull(grid, tetrahedron), return_inverse=True)
    triangles = triangles.reshape(-1, 3)
    return Hull(points[used], triangles, *_merge_faces(points[used], grid[used], triangles))


def convex_hull(points: np.ndarray) -> Hull | None:
    """None if the points enclose no volume."""
    return _hull_of(np.ascontiguousarray(points, float).tobytes()) if len(points) >= 4 else None
