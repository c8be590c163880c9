"""Meshes as seen from above: the shapes that hold water, and moving surfaces."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..jit import Array, helper, kernel, zeros
from ..math.vectors import ZERO, Vec3, cross, dot, highest, is_below, lowest, with_lane
from .records import Facet, Sheet, Sheets

_EDGE_MARGIN = 1e-9
_MOST_LISTINGS_PER_FACET = 12


@helper
def _bin_at(sheet: Sheet, point: Vec3) -> tuple[int, int]:
    """The point must be within the sheet's bounds."""
    x, y = (
        (point.x - sheet.lower.x) / (sheet.upper.x - sheet.lower.x),
        (point.y - sheet.lower.y) / (sheet.upper.y - sheet.lower.y),
    )
    return min(int(x * sheet.bins_x), sheet.bins_x - 1), min(int(y * sheet.bins_y), sheet.bins_y - 1)


@helper
def look_down(sheets: Sheets, number: int, point: Vec3) -> tuple[float, float, int]:
    """The highest and the lowest of the sheet over a point, and the highest facet, or −1 if there is none."""
    sheet, top, bottom, found = sheets.sheets[number], -math.inf, math.inf, -1
    if not (sheet.lower.x <= point.x <= sheet.upper.x and sheet.lower.y <= point.y <= sheet.upper.y):
        return top, bottom, found
    x, y = _bin_at(sheet, point)
    own, flat = sheet.first_bin + x * sheet.bins_y + y, with_lane(point - sheet.lower, 2, 1.0)
    for place in range(sheets.bins[own], sheets.bins[own + 1]):
        index = sheet.first_facet + sheets.listed[sheet.first_listed + place]
        facet = sheets.facets[index]
        first, second = dot(facet.first, flat), dot(facet.second, flat)
        if min(first, second, 1.0 - first - second) >= -_EDGE_MARGIN:
            height = dot(facet.height, flat)
            top, found = (height, index) if height > top else (top, found)
            bottom = min(bottom, height)
    return top, bottom, found


@helper
def is_enclosed(sheets: Sheets, number: int, point: Vec3) -> bool:
    """For a closed sheet: whether it lies over the point an odd number of times."""
    sheet, is_inside = sheets.sheets[number], False
    if not (is_below(sheet.lower, point) and is_below(point, sheet.upper)):
        return False
    x, y = _bin_at(sheet, point)
    own, flat = sheet.first_bin + x * sheet.bins_y + y, with_lane(point - sheet.lower, 2, 1.0)
    for place in range(sheets.bins[own], sheets.bins[own + 1]):
        facet = sheets.facets[sheet.first_facet + sheets.listed[sheet.first_listed + place]]
        first, second = dot(facet.first, flat), dot(facet.second, flat)
        is_inside ^= min(first, second, 1.0 - first - second) >= 0.0 and dot(facet.height, flat) > point.z
    return is_inside


@helper
def _is_upright(a: Vec3, b: Vec3, c: Vec3) -> bool:
    normal = cross(b - a, c - a)
    return normal.z * normal.z <= 1e-12 * dot(normal, normal)


# For one wave, the mean square of the slope is k² times that of the height.
@kernel
def lay_facets(
    sheet: Sheet, vertices: Array[Vec3], drifts: Array[Vec3], triangles: Array[int], facets: Array[Facet]
) -> None:
    area = heights = squares = slopes = 0.0
    drift = ZERO
    for index in range(len(facets)):
        facet, one, two, three = facets[index], triangles[3 * index], triangles[3 * index + 1], triangles[3 * index + 2]
        a, b, c = vertices[one] - sheet.lower, vertices[two] - sheet.lower, vertices[three] - sheet.lower
        if _is_upright(a, b, c):
            continue
        flat_a, flat_b, flat_c, doubled = (
            with_lane(a, 2, 1.0),
            with_lane(b, 2, 1.0),
            with_lane(c, 2, 1.0),
            cross(b - a, c - a).z,
        )
        facet.first, facet.second = cross(flat_c, flat_a) / doubled, cross(flat_a, flat_b) / doubled
        facet.height = facet.first * (b.z - a.z) + facet.second * (c.z - a.z) + Vec3(0.0, 0.0, vertices[one].z)
        facet.drift, height = (drifts[one] + drifts[two] + drifts[three]) / 3.0, (a.z + b.z + c.z) / 3.0
        area, heights, squares = (
            area + abs(doubled),
            heights + abs(doubled) * height,
            squares + abs(doubled) * height**2,
        )
        slopes += abs(doubled) * (facet.height.x**2 + facet.height.y**2)
        drift += facet.drift * abs(doubled)
    if area > 0.0:
        sheet.mean_height, sheet.mean_drift = sheet.lower.z + heights / area, drift / area
        sheet.wavenumber = math.sqrt(slopes / max(squares - heights * heights / area, 1e-12 * area))


@kernel
def fill_bins(sheet: Sheet, vertices: Array[Vec3], triangles: Array[int], bins: Array[int], listed: Array[int]) -> int:
    """Returns the room needed. With less it has only counted."""
    total = 0
    for stage in range(3):
        for index in range(len(triangles) // 3):
            a, b, c = (
                vertices[triangles[3 * index]],
                vertices[triangles[3 * index + 1]],
                vertices[triangles[3 * index + 2]],
            )
            if _is_upright(a, b, c):
                continue
            first_x, first_y = _bin_at(sheet, lowest(lowest(a, b), c))
            last_x, last_y = _bin_at(sheet, highest(highest(a, b), c))
            total += (last_x + 1 - first_x) * (last_y + 1 - first_y) if stage == 0 else 0
            for x in range(first_x, last_x + 1 if stage else 0):
                for y in range(first_y, last_y + 1):
                    bins[x * sheet.bins_y + y] += 1 if stage == 1 else -1
                    if stage == 2:
                        listed[bins[x * sheet.bins_y + y]] = index
        if total > len(listed):
            break
        for index in range(1, len(bins) if stage == 1 else 0):
            bins[index] += bins[index - 1]
    return total


def _as_records(points: np.ndarray) -> Any:
    records = zeros(Vec3, len(points))
    records["lanes"] = points
    return records


def make_sheet(points: np.ndarray, triangles: np.ndarray, drifts: np.ndarray | None = None) -> Sheets:
    sheet, facets, vertices = zeros(Sheet, 1), zeros(Facet, len(triangles)), _as_records(points)
    indices: Any = np.ascontiguousarray(triangles, np.int64).ravel()
    sheet["lower"], sheet["upper"] = points.min(0), np.maximum(points.max(0), points.min(0) + 1e-6)
    lay_facets(sheet, vertices, _as_records(0 * points if drifts is None else drifts), indices, facets)
    extent, listed = (sheet["upper"] - sheet["lower"])[0, :2], zeros(int, _MOST_LISTINGS_PER_FACET * len(facets))
    counts = np.clip(extent / math.sqrt(2 * extent.prod() / max(len(facets), 1)), 1, max(len(facets), 1))
    while True:
        sheet["bins_x"], sheet["bins_y"] = counts
        bins = zeros(int, int(counts[0]) * int(counts[1]) + 1)
        if (total := fill_bins(sheet, vertices, indices, bins, listed)) <= len(listed):
            return Sheets(sheet, facets, bins, listed[:total])
        counts = np.maximum(counts / 2, 1)


def pooled(parts: list[Sheets]) -> Sheets:
    whole = Sheets(
        *(zeros(kind, sum(len(part[place]) for part in parts)) for place, kind in enumerate((Sheet, Facet, int, int)))
    )
    arrays: tuple[Any, ...] = whole
    for place, name in enumerate(("", "first_facet", "first_bin", "first_listed") if parts else ()):
        own: list[Any] = [part[place] for part in parts]
        np.concatenate(own, out=arrays[place])
        if name:
            whole.sheets[name] = np.cumsum([0, *map(len, own[:-1])])
    return whole
