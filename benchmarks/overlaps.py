"""How deep the bodies of a scene lie in each other, from their poses alone."""

from __future__ import annotations

from itertools import combinations, product

import numpy as np
from scenes import Scene

_PAIRS_AT_ONCE = 400


def _core(body: Scene) -> tuple[np.ndarray, np.ndarray, float]:
    """A shape as the hull of some points, with the directions of its edges, grown by a radius."""
    half = np.divide(body["size"], 2)
    if body["shape"] == "box":
        return np.array(list(product((-1, 1), repeat=3))) * half, np.eye(3), 0.0
    if body["shape"] == "hull":
        points = np.array(body["vertices"], float)
        return points, np.array([b - a for a, b in combinations(points, 2)]), 0.0
    return np.outer((-1, 1), (0, 0, half[2] - half[0])), np.eye(3)[2:], half[0]


def _placed(vectors: np.ndarray, orientations: np.ndarray) -> np.ndarray:
    twice = 2 * np.cross(orientations[:, None, 1:], vectors)
    return vectors + orientations[:, None, :1] * twice + np.cross(orientations[:, None, 1:], twice)


def _depths(a: np.ndarray, b: np.ndarray, edges: np.ndarray, radius: float) -> np.ndarray:
    """The least overlap along any axis that could separate two cores: [pair, point or edge, coordinate]."""
    steps = (a[:, :, None] - b[:, None]).reshape(len(a), -1, 3)
    axes = [np.cross(edges[:, :, None], edges[:, None])]
    if radius:
        axes += [steps, np.cross(edges[:, :, None], np.cross(edges[:, :, None], steps[:, None]))]
    axis = np.concatenate([each.reshape(len(a), -1, 3) for each in axes], 1)
    lengths, along = np.linalg.norm(axis, axis=-1), axis @ steps.transpose(0, 2, 1)
    reach = np.minimum(along.max(-1), -along.min(-1)) / np.maximum(lengths, 1e-9)
    return radius + np.where(lengths > 1e-9, reach, np.inf).min(-1)


def _near(centres: np.ndarray, reaches: np.ndarray, others: np.ndarray, other_reaches: np.ndarray) -> np.ndarray:
    return np.array(
        [
            (index, other)
            for index, (centre, reach) in enumerate(zip(centres, reaches, strict=True))
            for other in np.flatnonzero(((others - centre) ** 2).sum(1) < (other_reaches + reach) ** 2)
        ],
        int,
    ).reshape(-1, 2)


def overlaps(scene: Scene, poses: np.ndarray, is_resting: np.ndarray) -> np.ndarray:
    """For each pair of resting bodies or triangles that meet: the depth over the smaller body's least width."""
    kinds: dict[str, list[int]] = {}
    for index in np.flatnonzero(is_resting):
        kinds.setdefault(repr((scene["bodies"][index]["shape"], scene["bodies"][index]["size"])), []).append(index)
    groups = []
    for members in kinds.values():
        body = scene["bodies"][members[0]]
        if body["shape"] == "mesh":
            points = np.array(body["vertices"])[body["triangles"]]
            groups.append((points, np.roll(points, 1, 1) - points, 0.0, np.inf))
        else:
            points, edges, radius = _core(body)
            turns, width = poses[members, 3:], min(body["size"]) if body["mass"] else np.inf
            groups.append((poses[members, None, :3] + _placed(points, turns), _placed(edges, turns), radius, width))
    spheres = [
        (points.mean(1), np.linalg.norm(points - points.mean(1, keepdims=True), axis=-1).max(1) + radius)
        for points, _, radius, _ in groups
    ]
    found = [np.zeros(1)]
    for first, second in product(range(len(groups)), repeat=2):
        (a, edges_a, radius_a, width_a), (b, edges_b, radius_b, width_b) = groups[first], groups[second]
        if first < second or min(width_a, width_b) == np.inf:
            continue
        pairs = _near(*spheres[first], *spheres[second])
        pairs = pairs[pairs[:, 0] < pairs[:, 1]] if first == second else pairs
        for start in range(0, len(pairs), _PAIRS_AT_ONCE):
            i, j = pairs[start : start + _PAIRS_AT_ONCE].T
            depths = _depths(a[i], b[j], np.hstack([edges_a[i], edges_b[j]]), radius_a + radius_b)
            found.append(depths[depths > 0] / min(width_a, width_b))
    return np.concatenate(found)
