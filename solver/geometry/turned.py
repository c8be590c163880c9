"""Recognises the outside of a mesh as turned on a lathe, whatever spokes and holes it has within."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

# A polygon of 16 sides passes for a circle.
_ROUNDNESS, _WIDEST_GAP = 0.975, math.tau / 15
_SLICES = 64
_CHUNK = 2_000_000


class Turned(NamedTuple):
    """Heights are along the axis from the origin."""

    origin: np.ndarray
    axis: np.ndarray
    # Each edge's two ends, as (height, radius).
    edges: np.ndarray
    # The same for the slices in which it is not round, such as a rim with teeth.
    rough: np.ndarray


def _crossings(heights: np.ndarray, grid: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each edge and level of the grid that it passes: the two indices, and the share of the edge."""
    first = np.searchsorted(grid, heights.min(1))
    counts = (np.searchsorted(grid, heights.max(1), "right") - first) * (heights[:, 0] != heights[:, 1])
    for chunk in np.array_split(np.arange(len(counts)), 1 + counts.sum() // _CHUNK):
        edges = np.repeat(chunk, counts[chunk])
        levels = first[edges] + np.arange(len(edges)) - np.repeat(counts[chunk].cumsum() - counts[chunk], counts[chunk])
        yield edges, levels, (grid[levels] - heights[edges, 0]) / (heights[edges, 1] - heights[edges, 0])


def envelope(edges: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The largest radius at each height of the grid, or −inf where there is nothing."""
    radii = np.full(len(grid), -np.inf)
    for found, levels, shares in _crossings(edges[..., 0], grid):
        np.maximum.at(radii, levels, edges[found, 0, 1] * (1 - shares) + edges[found, 1, 1] * shares)
    return radii


def _rough_slices(ends: np.ndarray) -> np.ndarray:
    """`ends` are the edges', with the axis as Z."""
    bounds = np.linspace(ends[..., 2].min(), ends[..., 2].max(), _SLICES + 1)
    found, levels, shares = map(
        np.concatenate, zip(*_crossings(ends[..., 2], (bounds[1:] + bounds[:-1]) / 2), strict=True)
    )
    x, y = (ends[found, 0, :2] * (1 - shares[:, None]) + ends[found, 1, :2] * shares[:, None]).T
    radii, angles, rough = np.hypot(x, y), np.arctan2(y, x), []
    for level in np.unique(levels):
        outermost = radii[levels == level].max()
        outer = np.sort(angles[(levels == level) & (radii >= _ROUNDNESS * outermost)])
        if np.diff(outer, append=outer[0] + math.tau).max() > _WIDEST_GAP:
            rough.append([(bounds[level], outermost), (bounds[level + 1], outermost)])
    return np.reshape(rough, (-1, 2, 2))


def _centre(flat: np.ndarray) -> np.ndarray | None:
    """Of the circle through the outermost points, if they lie on one."""
    centre, halves = (flat.max(0) + flat.min(0)) / 2, np.ptp(flat, axis=0) / 2
    radii = np.linalg.norm(flat - centre, axis=1)
    if not 0.95 * radii.max() < halves.min():
        return None
    for share in (0.95, 0.995):
        outer = flat[radii >= share * radii.max()] - centre
        fitted, _, rank, _ = np.linalg.lstsq(np.column_stack([2 * outer, np.ones(len(outer))]), (outer**2).sum(1), None)
        if rank == 3 and np.linalg.norm(fitted[:2]) < 0.05 * radii.max():
            centre = centre + fitted[:2]
            radii = np.linalg.norm(flat - centre, axis=1)
    return centre


def _frames(triangles: np.ndarray) -> Iterator[np.ndarray]:
    """The mesh's own axes and its principal ones, each as the last row of a frame."""
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1)
    offsets = triangles - np.average(triangles.mean(1), 0, areas + 1e-300)
    corners = np.concatenate([offsets, offsets.sum(1, keepdims=True)], 1)
    for basis in (np.eye(3), np.linalg.eigh(np.einsum("t,tci,tcj->ij", areas, corners, corners))[1].T):
        yield from (np.roll(basis, shift, 0) for shift in range(3))


def find_turned(triangles: np.ndarray) -> Turned | None:
    """`triangles` has three corners for each. Of several axes that would do, this takes the roundest."""
    best = None
    for frame in _frames(triangles):
        local = triangles @ frame.T
        centre = _centre(local.reshape(-1, 3)[:, :2])
        if centre is None or np.ptp(local[..., 2]) == 0:
            continue
        local[..., :2] -= centre
        ends = np.stack([local, np.roll(local, 1, 1)], 2).reshape(-1, 2, 3)
        rough = _rough_slices(ends)
        if len(rough) < (len(best.rough) if best else _SLICES):
            edges = np.stack([ends[..., 2], np.linalg.norm(ends[..., :2], axis=2)], -1)
            distinct = np.unique(
                (edges / (1e-5 * np.abs(edges).max())).round().reshape(-1, 4), axis=0, return_index=True
            )
            best = Turned(centre @ frame[:2], frame[2], edges[distinct[1]], rough)
        if not len(rough):
            break
    return best
