"""The surface of the union of closed solids, each an n × 3 × 3 array of triangles that look outward."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .solids import area_vectors

# In sizes of the whole: nearer than this, two faces are in one plane.
_FLUSH = 1e-6
_PAIRS_AT_ONCE = 2_000_000
_ASKEW = np.array([(1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.1372819, 0.0791453, 1.0)])


def unit_normals(corners: np.ndarray) -> np.ndarray:
    areas = area_vectors(corners)
    return areas / np.maximum(np.linalg.norm(areas, axis=1, keepdims=True), 1e-300)


def _overlapping(lower: np.ndarray, upper: np.ndarray, other_lower: np.ndarray, other_upper: np.ndarray) -> np.ndarray:
    """The pairs of boxes, as two rows of indices."""
    near, found = np.flatnonzero(((lower <= other_upper.max(0)) & (upper >= other_lower.min(0))).all(1)), []
    for part in np.array_split(near, 1 + len(near) * len(other_lower) // _PAIRS_AT_ONCE):
        own, other = np.nonzero((lower[part, :1] <= other_upper[:, 0]) & (upper[part, :1] >= other_lower[:, 0]))
        overlaps = ((lower[part[own]] <= other_upper[other]) & (upper[part[own]] >= other_lower[other])).all(1)
        found.append(np.stack([part[own], other])[:, overlaps])
    return np.concatenate(found, 1)


def heights_over(corners: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each triangle that a point's vertical meets: the point, how far above it that is, and ±1 as it faces."""
    own, other = _overlapping(points[:, :2], points[:, :2], corners.min(1)[:, :2], corners.max(1)[:, :2])
    rays = corners[other] - points[own, None]
    after, before = np.roll(rays, -1, 1), np.roll(rays, 1, 1)
    weights = after[..., 0] * before[..., 1] - after[..., 1] * before[..., 0]
    totals = weights.sum(1)
    is_met = ((weights >= 0).all(1) | (weights <= 0).all(1)) & (totals != 0)
    return own[is_met], (weights * rays[..., 2]).sum(1)[is_met] / totals[is_met], np.sign(totals[is_met])


def contains(solid: np.ndarray, points: np.ndarray) -> np.ndarray:
    """By the crossings of a ray, which is askew so that it meets no edge of a tidy model."""
    near = np.flatnonzero(((points > solid.min((0, 1))) & (points < solid.max((0, 1)))).all(1))
    own, heights, sides = heights_over(solid @ _ASKEW, points[near] @ _ASKEW)
    return np.bincount(near[own], sides * (heights > 0), len(points)) > 0


def _heights(corners: np.ndarray, planes: np.ndarray, flush: float) -> np.ndarray:
    heights = np.einsum("tci,ti->tc", corners - planes[:, :1], unit_normals(planes))
    return np.where(np.abs(heights) < flush, 0.0, heights)


def _cross(pieces: np.ndarray, cutters: np.ndarray, flush: float) -> np.ndarray:
    """Whether each cutter may run through its piece."""
    own, other = _heights(pieces, cutters, flush), _heights(cutters, pieces, flush)
    overlaps = ((pieces.min(1) <= cutters.max(1) + flush) & (cutters.min(1) <= pieces.max(1) + flush)).all(1)
    return overlaps & (own.min(1) < 0) & (own.max(1) > 0) & (other.min(1) <= 0) & (other.max(1) >= 0)


def _halves(pieces: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """Three triangles for each, none of which crosses the plane. One may have no area."""
    signs = np.sign(heights)
    alone = ((signs != 0) & (signs != np.roll(signs, 1, 1)) & (signs != np.roll(signs, -1, 1))).argmax(1)
    rows, order = np.arange(len(pieces))[:, None], (alone[:, None] + np.arange(3)) % 3
    (a, b, c), (at_a, at_b, at_c) = pieces[rows, order].transpose(1, 0, 2), heights[rows, order].T[:, :, None]
    p, q = a + (b - a) * (at_a / (at_a - at_b)), a + (c - a) * (at_a / (at_a - at_c))
    return np.stack([a, p, q, p, b, c, p, c, q], 1).reshape(-1, 3, 3)


def _split(pieces: np.ndarray, cutters: np.ndarray, flush: float) -> np.ndarray:
    own, other = _overlapping(pieces.min(1), pieces.max(1), cutters.min(1) - flush, cutters.max(1) + flush)
    done = []
    while len(pieces):
        crosses = _cross(pieces[own], cutters[other], flush)
        cut, firsts, parents = np.unique(own[crosses], return_index=True, return_inverse=True)
        done.append(np.delete(pieces, cut, 0))
        other = other[crosses]
        pieces = _halves(pieces[cut], _heights(pieces[cut], cutters[other[firsts]], flush))
        own = (3 * np.delete(parents, firsts)[:, None] + np.arange(3)).ravel()
        other = np.repeat(np.delete(other, firsts), 3)
        own, other = own[order := np.argsort(own, kind="stable")], other[order]
    pieces = np.concatenate(done) if done else pieces
    return pieces[np.linalg.norm(area_vectors(pieces), axis=1) > flush * flush]


def outer_parts(solids: Sequence[np.ndarray], gap: float) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each solid, what is left of its surface, and which of that has no other solid within `gap` before it.

    Of two flush faces, the earlier solid keeps its own.
    """
    lower, upper = (np.array([bound(solid, (0, 1)) for solid in solids]) for bound in (np.min, np.max))
    flush, parts = _FLUSH * np.ptp(np.concatenate([lower, upper]), axis=0).max(), []
    for index, pieces in enumerate(solids):
        near = np.flatnonzero(((lower <= upper[index] + gap) & (upper >= lower[index] - gap)).all(1))
        for other in near[near != index]:
            pieces = _split(pieces, solids[other], flush)
            middles, step = pieces.mean(1), 2 * flush * unit_normals(pieces)
            is_covered = contains(solids[other], middles + step)
            pieces = pieces[~(is_covered | contains(solids[other], middles - step) if other < index else is_covered)]
        is_open, ahead = np.ones(len(pieces), bool), pieces.mean(1) + gap * unit_normals(pieces)
        for other in near[near != index]:
            is_open &= ~contains(solids[other], ahead)
        parts.append((pieces, is_open))
    return parts
