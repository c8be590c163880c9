"""How a mesh's triangles hang together: whether they enclose anything, and where they bend."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .solids import area_vectors

# Vertices within this share of the mesh's size are one, which is about the precision of a 32-bit float.
_WELD = 2.0**-20
# A mesh counts as closed if its holes are this small a share of its area.
_HOLE_SHARE = 0.025
_FLAT_ANGLE = 1e-4


class Topology(NamedTuple):
    vertices: np.ndarray
    # If closed, they look outward.
    triangles: np.ndarray
    is_closed: bool
    # Whether exactly two triangles meet at each edge.
    is_manifold: bool
    # Per triangle, bits 0 to 2 for its corners and 3 to 5 for the edges that start there: those at
    # which the surface bends or ends. Each belongs to one triangle only.
    features: np.ndarray


def _weld(vertices: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index of one vertex for each place, and the triangles over those places."""
    lower = vertices.min(0)
    cells = np.rint((vertices - lower) / (_WELD * np.ptp(vertices, axis=0).max())).astype(np.int64)
    _, kept, places = np.unique(cells @ (1 << 42, 1 << 21, 1), return_index=True, return_inverse=True)
    return kept, places[triangles]


def _components(count: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each node, the lowest one that the links lead to."""
    roots = np.arange(count)
    while len(first):
        np.minimum.at(roots, np.maximum(first, second), np.minimum(first, second))
        while not np.array_equal(jumped := roots[roots], roots):
            roots = jumped
        is_apart = roots[first] != roots[second]
        first, second = roots[first[is_apart]], roots[second[is_apart]]
    return roots


class _Edges:
    """Side 3t + k runs from corner k of triangle t to the next."""

    def __init__(self, triangles: np.ndarray) -> None:
        self.starts, self.ends = triangles.ravel(), np.roll(triangles, -1, 1).ravel()
        keys = np.minimum(self.starts, self.ends) << 32 | np.maximum(self.starts, self.ends)
        order = np.argsort(keys)
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        counts = np.diff(firsts, append=len(keys))
        # The two sides of each ordinary edge, one side of each other edge, and of those that border a hole.
        self.sides, self.partners = order[firsts[counts == 2]], order[firsts[counts == 2] + 1]
        self.odd, self.rims = order[firsts[counts != 2]], order[firsts[counts % 2 == 1]]


def _consistent_signs(edges: _Edges, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Each triangle's sheet, and ±1 to wind it as most of that sheet is wound."""
    first, second = edges.sides // 3, edges.partners // 3
    clashes = edges.starts[edges.sides] == edges.starts[edges.partners]
    if not clashes.any():
        return _components(count, first, second), np.ones(count)
    # Node 2t is triangle t as it is, and 2t + 1 the same turned over.
    links = np.concatenate([2 * second + clashes, 2 * second + ~clashes])
    roots = _components(2 * count, np.concatenate([2 * first, 2 * first + 1]), links)[::2]
    sheets, signs = roots // 2, 1.0 - 2.0 * (roots % 2)
    return sheets, signs * np.where(np.bincount(sheets, signs) < 0, -1.0, 1.0)[sheets]


def _outward_signs(corners: np.ndarray, volumes: np.ndarray, sheets: np.ndarray) -> np.ndarray:
    """±1 per triangle. A sheet within the largest, wound the other way, is a cavity and stays one."""
    totals = np.bincount(sheets, volumes)
    largest = np.abs(totals).argmax()
    outer = corners[sheets == largest]
    sticks_out = ((corners <= outer.min((0, 1))) | (corners >= outer.max((0, 1)))).any((1, 2))
    return np.where(np.bincount(sheets, sticks_out) > 0, np.sign(totals), np.sign(totals[largest]))[sheets]


def _hole_area(vertices: np.ndarray, edges: _Edges) -> float:
    starts, ends = edges.starts[edges.rims], edges.ends[edges.rims]
    loops = _components(len(vertices), starts, ends)[starts]
    # Unsigned, or the two lips of a folded sheet would cancel.
    fans = np.cross(vertices[starts] - vertices[loops], vertices[ends] - vertices[loops])
    return float(np.bincount(loops, np.linalg.norm(fans, axis=1)).max(initial=0.0) / 2)


def capped(vertices: np.ndarray, triangles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """With a fan over each hole. The vertices must be welded, and the triangles wound alike."""
    edges = _Edges(triangles)
    starts, ends = edges.starts[edges.rims], edges.ends[edges.rims]
    loops = np.unique(_components(len(vertices), starts, ends)[starts], return_inverse=True)[1]
    lengths, middles = (
        np.linalg.norm(vertices[ends] - vertices[starts], axis=1),
        np.zeros((loops.max(initial=-1) + 1, 3)),
    )
    np.add.at(middles, loops, (vertices[starts] + vertices[ends]) * lengths[:, None] / 2)
    fans = np.stack([ends, starts, len(vertices) + loops], 1)
    return np.concatenate([vertices, middles / np.bincount(loops, lengths)[:, None]]), np.concatenate([triangles, fans])


def shells_of(vertices: np.ndarray, triangles: np.ndarray) -> list[np.ndarray]:
    """The triangles of each connected part."""
    parts = _components(len(vertices), triangles[:, :2].ravel(), triangles[:, 1:].ravel())[triangles[:, 0]]
    order = np.argsort(parts, kind="stable")
    return np.split(triangles[order], np.flatnonzero(np.diff(parts[order])) + 1)


def _features(vertices: np.ndarray, triangles: np.ndarray) -> np.ndarray:
    edges, normals = _Edges(triangles), area_vectors(vertices[triangles])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-300)
    is_sharp = np.linalg.norm(normals[edges.sides // 3] - normals[edges.partners // 3], axis=1) > _FLAT_ANGLE
    sharp = np.concatenate([edges.sides[is_sharp], edges.odd])
    owners = np.full(len(vertices), -1)
    owners[edges.starts[sharp]] = sharp
    owners[edges.ends[sharp]] = sharp - sharp % 3 + (sharp + 1) % 3
    bits = np.zeros((2, triangles.size), np.int64)
    bits[0, owners[owners >= 0]], bits[1, sharp] = 1, 8
    return bits.sum(0).reshape(-1, 3) @ (1, 2, 4)


def find_topology(vertices: np.ndarray, triangles: np.ndarray) -> Topology:
    kept, welded = _weld(vertices, triangles)
    is_whole = (welded != np.roll(welded, 1, 1)).all(1)
    if is_whole.any():
        vertices, triangles = vertices[kept], welded[is_whole]
    edges, corners = _Edges(triangles), vertices[triangles] - (vertices.min(0) + vertices.max(0)) / 2
    areas = area_vectors(corners)
    sheets, signs = _consistent_signs(edges, len(triangles))
    area = np.linalg.norm(areas, axis=1).sum()
    volumes = signs * (areas * corners[:, 0]).sum(1) / 3
    is_closed = _hole_area(vertices, edges) < _HOLE_SHARE * area
    if is_closed:
        outward = _outward_signs(corners, volumes, sheets)
        is_closed = outward @ volumes > 1e-6 * area**1.5
        signs = signs * outward if is_closed else signs
    triangles = np.where(signs[:, None] < 0, triangles[:, ::-1], triangles)
    return Topology(vertices, triangles, bool(is_closed), not len(edges.odd), _features(vertices, triangles))
