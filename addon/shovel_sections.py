"""Finds which way a bucket or a blade is wide, and cuts across it. Triangles have three corners each."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from mathutils.bvhtree import BVHTree

from ..solver.geometry.solids import area_vectors

_SAMPLES, _SECTIONS, _LARGEST_FACES = 400, 47, 4
# Of the sections, the share at each end that may be in a side wall.
_SIDE_SHARE = 0.15
# How an axis is judged as the width, besides by symmetry and by how like an extrusion the mesh is along it.
_LEVEL_WEIGHT, _LENGTH_WEIGHT = 0.15, 0.1
_ASYMMETRY = 0.03


class Sections(NamedTuple):
    """In the plane whose axes are the columns of `plane`. A section is a list of segments, with two ends each."""

    plane: np.ndarray
    all: list[np.ndarray]
    # One that misses the side walls, teeth and brackets, and the corners of its hull, anticlockwise.
    plain: np.ndarray
    hull: np.ndarray


def cross_2d(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _spread_points(triangles: np.ndarray, areas: np.ndarray) -> np.ndarray:
    chosen = np.searchsorted(np.cumsum(areas), (np.arange(_SAMPLES) + 0.5) / _SAMPLES * areas.sum())
    return np.einsum("pc,pcx->px", np.random.default_rng(0).dirichlet((1, 1, 1), _SAMPLES), triangles[chosen])


def _candidate_axes(triangles: np.ndarray, normals: np.ndarray, areas: np.ndarray) -> np.ndarray:
    """The body's own, and for a mesh that is askew in it, those of its largest flats and of its spread."""
    flats: list[np.ndarray] = []
    left = areas.copy()
    while len(flats) < _LARGEST_FACES and left.any():
        flats.append(normals[left.argmax()])
        left[np.abs(normals @ flats[-1]) > 0.999] = 0
    creases = [np.cross(one, other) for index, one in enumerate(flats) for other in flats[:index]]
    corners = triangles - areas @ triangles.mean(1) / areas.sum()
    sums = corners.sum(1)
    spread = np.einsum("t,tcx,tcy->xy", areas, corners, corners) + (sums.T * areas) @ sums
    axes = np.array([*np.eye(3), *flats, *creases, *np.linalg.eigh(spread)[1].T])
    return axes / np.linalg.norm(axes, axis=1, keepdims=True)


def find_width_axis(triangles: np.ndarray, up: np.ndarray) -> np.ndarray:
    """A shovel is its own mirror image across its width, and its faces lie along that or square to it."""
    vectors = area_vectors(triangles)
    areas = np.linalg.norm(vectors, axis=1)
    triangles, normals, areas = triangles[areas > 0], vectors[areas > 0] / areas[areas > 0, None], areas[areas > 0]
    corners, samples = triangles.reshape(-1, 3), _spread_points(triangles, areas)
    tree = BVHTree.FromPolygons(corners.tolist(), np.arange(len(corners)).reshape(-1, 3).tolist())
    axes = _candidate_axes(triangles, normals, areas)
    lengths = np.array([np.ptp(corners @ axis) for axis in axes])

    def merit(axis: np.ndarray, length: float) -> float:
        mirrored = samples - 2 * np.outer(samples @ axis - (corners @ axis).min() - length / 2, axis)
        gap = np.mean([tree.find_nearest(point)[3] for point in mirrored.tolist()])
        facing = np.abs(normals @ axis)
        slant = areas @ np.minimum(1, 4 * facing * np.sqrt(np.maximum(1 - facing**2, 0))) / areas.sum()
        # A plate passes both tests along its thickness too, but then it is all side walls.
        walls = max(0.0, areas @ facing**2 / areas.sum() - 0.6)
        faults = min(1.0, gap / (_ASYMMETRY * lengths.max())) + slant + 5 * walls
        return _LENGTH_WEIGHT * length / lengths.max() - _LEVEL_WEIGHT * abs(axis @ up) - faults

    merits = np.array([merit(axis, length) for axis, length in zip(axes, lengths, strict=True)])
    return axes[np.argmax(merits > merits.max() - 1e-4)]


def _cut(flat: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """`offsets` are those of the triangles' corners from the cutting plane."""
    is_over = offsets > 0
    triangle, corner = np.nonzero(is_over != np.roll(is_over, -1, 1))
    near, far = (triangle, corner), (triangle, (corner + 1) % 3)
    share = offsets[near] / (offsets[near] - offsets[far])
    return (flat[near] + share[:, None] * (flat[far] - flat[near])).reshape(-1, 2, 2)


def _hull(points: np.ndarray, tolerance: float) -> np.ndarray:
    """Each side is split at the point furthest beyond it."""

    def beyond(start: np.ndarray, end: np.ndarray, among: np.ndarray) -> list[np.ndarray]:
        gaps = cross_2d(among - start, end - start) / np.linalg.norm(end - start)
        if not len(among) or gaps.max() <= tolerance:
            return [start]
        among, gaps = among[gaps > tolerance], gaps[gaps > tolerance]
        peak = among[np.argmax(gaps + 1e-4 * (among - start) @ (end - start) / np.linalg.norm(end - start))]
        return beyond(start, peak, among) + beyond(peak, end, among)

    first = points[np.linalg.norm(points - points[0], axis=1).argmax()]
    last = points[np.linalg.norm(points - first, axis=1).argmax()]
    return np.array(beyond(first, last, points) + beyond(last, first, points))


def cut_sections(triangles: np.ndarray, across: np.ndarray) -> Sections | None:
    """The plane's first axis, its second and `across` are right-handed. None if nothing is there to cut."""
    first = np.cross(np.eye(3)[np.abs(across).argmin()], across)
    plane = np.stack([first, np.cross(across, first)], 1) / np.linalg.norm(first)
    flat, along = triangles @ plane, triangles @ across
    tolerance = 1e-4 * np.ptp(flat.reshape(-1, 2), axis=0).max()
    shares = (np.arange(_SECTIONS) + 0.5) / _SECTIONS
    sections = [_cut(flat, along - along.min() - share * np.ptp(along)) for share in shares]
    inner = [
        section
        for section, share in zip(sections, shares, strict=True)
        if _SIDE_SHARE < share < 1 - _SIDE_SHARE and len(section) and np.ptp(section, axis=(0, 1)).max() > tolerance
    ]
    if not inner:
        return None
    hulls = [_hull(section.reshape(-1, 2), tolerance) for section in inner]
    rounds = np.array([np.linalg.norm(hull - np.roll(hull, 1, 0), axis=1).sum() for hull in hulls])
    lengths = np.array([np.linalg.norm(np.diff(section, axis=1), axis=2).sum() for section in inner])
    # A section through an arm alone would be smaller still.
    best = int(np.where(rounds > 0.5 * np.median(rounds), rounds + 0.01 * lengths, np.inf).argmin())
    return Sections(plane, sections, inner[best], hulls[best])
