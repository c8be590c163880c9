"""Guesses a shovel's edges from its triangles. They are the two lips of the mouth of its section."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..solver.math.poses import unit
from .shovel_sections import Sections, cross_2d, cut_sections, find_width_axis

# In lengths of the mouth: how much of the plate behind a lip gives its direction, and what counts as at the lip.
_PLATE_REACH, _NEAR = 0.25, 0.04
# The depths, over that length, up to which it is a blade, and from which it is a bucket.
_BLADE_DEPTH, _BUCKET_DEPTH = 0.2, 0.35
_SAME_DIRECTION = np.cos(np.radians(4))
_LEAST_TEETH = 3


class Clues(NamedTuple):
    """In the triangles' frame, whose own origin and Z are weaker clues."""

    up: np.ndarray
    # The way that it probably works, of a length that says how probably.
    ahead: np.ndarray
    # Where its joints hold it.
    pivot: np.ndarray | None


class Edges(NamedTuple):
    cutting: np.ndarray
    top: np.ndarray
    direction: np.ndarray


class _Mouth(NamedTuple):
    lips: np.ndarray
    length: float
    outward: np.ndarray
    depth: float


class _Lip(NamedTuple):
    place: np.ndarray
    direction: np.ndarray
    # Over the mouth's length: how far its plate runs straight, and how thick that is at the lip.
    run: float
    thickness: float


def _depths(segments: np.ndarray, starts: np.ndarray, way: np.ndarray, slack: float) -> np.ndarray:
    """How far each ray goes before it meets a segment, or zero."""
    spans, offsets = segments[:, 1] - segments[:, 0], segments[:, 0] - starts[:, None]
    with np.errstate(divide="ignore", invalid="ignore"):
        depths, shares = cross_2d(offsets, spans) / cross_2d(way, spans), cross_2d(offsets, way) / cross_2d(way, spans)
    nearest = np.where((np.abs(shares - 0.5) <= 0.5 + 1e-9) & (depths > -slack), depths, np.inf).min(1)
    return np.where(nearest < np.inf, nearest, 0.0)


def _find_mouth(sections: Sections, front: np.ndarray) -> _Mouth:
    """The side of the hull that is longest and has most room behind it. `front` decides between a plate's two."""
    sides = np.stack([sections.hull, np.roll(sections.hull, -1, 0)], 1)
    lengths = np.linalg.norm(sides[:, 1] - sides[:, 0], axis=1)
    mouths, merits = [], []
    for lips, length in zip(sides, lengths.tolist(), strict=True):
        if length > 0.3 * lengths.max():
            outward = (lips[1] - lips[0])[::-1] * (1, -1) / length
            starts = lips[0] + np.outer(np.linspace(0.03, 0.97, 24), lips[1] - lips[0])
            depths = _depths(sections.plain, starts, -outward, 0.01 * length)
            mouths.append(_Mouth(lips, length, outward, depths.max()))
            # The shallow hollows beside a rib on a blade's back must not count as a bucket's.
            room = 0.3 * depths.mean() + 3 * max(0.0, depths.mean() - _BUCKET_DEPTH * length)
            merits.append(length * (1 + 0.01 * outward @ front) + room)
    return mouths[int(np.argmax(merits))]


def _measure_lip(segments: np.ndarray, place: np.ndarray, mouth: _Mouth) -> _Lip:
    spans = segments[:, 1] - segments[:, 0]
    lengths, count = np.linalg.norm(spans, axis=1), 600
    stations = (np.arange(count) + 0.5) / count * lengths.sum()
    owners = np.searchsorted(ends := np.cumsum(lengths), stations)
    tangents = spans[owners] / lengths[owners, None]
    offsets = (segments[owners, 1] - tangents * (ends[owners] - stations)[:, None] - place) / mouth.length
    distances = np.linalg.norm(offsets, axis=1)
    near = tangents[distances <= max(_PLATE_REACH, distances.min())]
    cosines = near @ near.T
    agreeing = np.where(np.abs(cosines) > _SAME_DIRECTION, np.sign(cosines), 0.0)
    direction = unit(agreeing[np.abs(agreeing).sum(1).argmax()] @ near)
    if direction @ offsets[distances <= distances.min() + 2 * _PLATE_REACH].mean(0) > 0:
        direction = -direction
    behind, beside = -offsets @ direction, cross_2d(direction, offsets)
    is_plate = (np.abs(tangents @ direction) > _SAME_DIRECTION) & (np.abs(beside) < 2 * _NEAR)
    corners = (segments.reshape(-1, 2) - place) / mouth.length
    corners = corners[(np.linalg.norm(corners, axis=1) < 0.15) & (corners @ direction > -_NEAR / 2)]
    thickness = np.ptp(cross_2d(direction, corners)) if len(corners) else 0.0
    return _Lip(place, direction, behind[is_plate].max(initial=0), thickness)


def _has_teeth(sections: Sections, lip: _Lip, mouth: _Mouth) -> bool:
    def sticks_out(section: np.ndarray) -> bool:
        offsets = (section.reshape(-1, 2) - lip.place) / mouth.length
        ahead = offsets @ lip.direction
        return bool(((ahead > _NEAR) & (np.abs(cross_2d(lip.direction, offsets)) < _NEAR + 0.3 * ahead)).any())

    return (np.diff([*map(int, map(sticks_out, sections.all))], prepend=0) > 0).sum() >= _LEAST_TEETH


def _cuts_better(sections: Sections, mouth: _Mouth, first: _Lip, second: _Lip, clues: Clues) -> bool:
    """A blade cuts with its lower lip. A bucket may be held any way up, so its build counts for more."""
    plane, towards = sections.plane, (first.place - second.place) / mouth.length
    pivot = np.zeros(2) if clues.pivot is None else clues.pivot @ plane
    further = (np.linalg.norm(first.place - pivot) - np.linalg.norm(second.place - pivot)) / mouth.length
    hollowness = np.interp(mouth.depth / mouth.length, (_BLADE_DEPTH, _BUCKET_DEPTH), (0, 1))
    sharper = (second.thickness - first.thickness) / (first.thickness + second.thickness + 0.01)
    build = 2.5 * (first.run - second.run) + further * (1 if clues.pivot is None else 3) - 0.5 * towards @ plane[2]
    teeth = int(_has_teeth(sections, first, mouth)) - int(_has_teeth(sections, second, mouth))
    return bool(towards @ ((0.1 * clues.ahead - clues.up) @ plane) + 0.8 * sharper + hollowness * build + 5 * teeth > 0)


def _edge_at(
    triangles: np.ndarray, sections: Sections, across: np.ndarray, place: np.ndarray, near: float
) -> np.ndarray:
    corners = triangles.reshape(-1, 3)
    along = corners @ across
    at_lip = along[np.linalg.norm(corners @ sections.plane - place, axis=1) < near]
    span = at_lip if len(at_lip) and np.ptp(at_lip) > 0.4 * np.ptp(along) else along
    return sections.plane @ place + np.outer((span.min(), span.max()), across)


def guess_edges(
    triangles: np.ndarray, clues: Clues, cutting: np.ndarray | None = None, top: np.ndarray | None = None
) -> Edges | None:
    """The rest suits the edges that are given. All run from left to right, whichever way those were given."""
    given = cutting if cutting is not None else top
    across = find_width_axis(triangles, clues.up) if given is None else unit(given[1] - given[0])
    if (sections := cut_sections(triangles, across)) is None:
        return None
    plane = sections.plane
    mouth = _find_mouth(sections, (clues.ahead + 3 * clues.up) @ plane)
    lips = [_measure_lip(sections.plain, place, mouth) for place in mouth.lips]
    if given is None:
        is_first = _cuts_better(sections, mouth, lips[0], lips[1], clues)
    else:
        gaps = np.linalg.norm(mouth.lips - given.mean(0) @ plane, axis=1)
        is_first = (gaps[0] < gaps[1]) == (cutting is not None)
    lower, upper = lips if is_first else lips[::-1]
    if cutting is None:
        cutting = _edge_at(triangles, sections, across, lower.place, _NEAR * mouth.length)
    else:
        lower = _measure_lip(sections.plain, cutting.mean(0) @ plane, mouth)
    if top is None:
        top = _edge_at(triangles, sections, across, upper.place, _NEAR * mouth.length)
    # The hull runs anticlockwise about `across`, so that points to the right if the mouth starts at the lower lip.
    right = across if is_first else -across
    cutting, top = (edge if (edge[1] - edge[0]) @ right > 0 else edge[::-1] for edge in (cutting, top))
    direction = lower.direction
    if (
        direction @ mouth.outward < -0.15 or direction @ (sections.hull.mean(0) - lower.place) > 0
    ):  # a lump, with no plate
        direction = unit(lower.place - upper.place)
    return Edges(cutting, top, plane @ direction)


def is_plain_blade(triangles: np.ndarray, cutting: np.ndarray) -> bool:
    """Whether it is too shallow for a bucket, and has no teeth on that cutting edge."""
    if (sections := cut_sections(triangles, unit(cutting[1] - cutting[0]))) is None:
        return False
    mouth = _find_mouth(sections, np.zeros(2))
    place = mouth.lips[np.linalg.norm(mouth.lips - cutting.mean(0) @ sections.plane, axis=1).argmin()]
    lip = _measure_lip(sections.plain, place, mouth)
    return mouth.depth < _BUCKET_DEPTH * mouth.length and not _has_teeth(sections, lip, mouth)
