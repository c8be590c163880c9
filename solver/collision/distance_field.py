"""Fills the grid of a signed distance field."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..jit import Array, helper, kernel
from ..math.vectors import Vec3, cross, dot, highest, lowest, with_lane
from .interior import nearest_surface
from .records import Collider, Field, Geometry

# In cells, and uneven, so that no line of the grid runs along an edge of a regular mesh.
_BORDER = np.array([1.4142, 1.3183, 1.5772])


def lay_out_grid(field: Any, half_size: np.ndarray, resolution: int) -> int:
    """Returns the number of nodes."""
    field["cell"] = cell = 2 * half_size.max() / resolution
    field["lower"], field["counts"] = -half_size - _BORDER * cell, np.ceil(2 * half_size / cell + _BORDER) + 2
    return int(field["counts"].prod())


@helper
def _node(field: Field, place: Vec3) -> int:
    return int((place.x * field.counts.y + place.y) * field.counts.z + place.z)


@kernel
def count_crossings(mesh: Collider, geometry: Geometry, axis: int, crossings: Array[int]) -> None:
    """Where a line of the grid along `axis` enters the mesh, add 1 to the next node; where it leaves, −1."""
    field, first, second = geometry.fields[mesh.field], (axis + 1) % 3, (axis + 2) % 3
    for corner in range(mesh.first_vertex, mesh.first_vertex + mesh.vertex_count, 3):
        a = (geometry.vertices[corner] - field.lower) / field.cell
        b = (geometry.vertices[corner + 1] - field.lower) / field.cell
        c = (geometry.vertices[corner + 2] - field.lower) / field.cell
        lower, upper, normal = lowest(lowest(a, b), c), highest(highest(a, b), c), cross(b - a, c - a)
        for i in range(int(lower[first]) + 1, int(upper[first]) + 1):
            for j in range(int(lower[second]) + 1, int(upper[second]) + 1):
                line = with_lane(with_lane(a, first, float(i)), second, float(j))
                sides = Vec3(
                    cross(a - line, b - line)[axis], cross(b - line, c - line)[axis], cross(c - line, a - line)[axis]
                )
                sides *= normal[axis]
                if min(sides.x, sides.y, sides.z) > 0.0:
                    along = min(max(a[axis] + dot(a - line, normal) / normal[axis], lower[axis]), upper[axis])
                    crossings[_node(field, with_lane(line, axis, float(int(along) + 1)))] -= int(
                        math.copysign(1.0, normal[axis])
                    )


# Godunov's solution of |∇d| = 1 from the least neighbour along each axis, for fast sweeping (Zhao 2005).
@helper
def _from_neighbours(nearest: Vec3, cell: float) -> float:
    least, most = min(nearest.x, nearest.y, nearest.z), max(nearest.x, nearest.y, nearest.z)
    middle = max(min(nearest.x, nearest.y), min(max(nearest.x, nearest.y), nearest.z))
    if least + cell <= middle:
        return least + cell
    distance = 0.5 * (least + middle + math.sqrt(2.0 * cell * cell - (middle - least) ** 2))
    if distance <= most:
        return distance
    total = least + middle + most
    return (total + math.sqrt(max(0.0, total * total - 3.0 * (dot(nearest, nearest) - cell * cell)))) / 3.0


@kernel
def fill_distances(mesh: Collider, geometry: Geometry, is_inside: Array[bool], distances: Array[float]) -> None:
    """Exact next to the surface. From there the distance spreads, so faces within the solid do not count."""
    field = geometry.fields[mesh.field]
    width, depth, height = int(field.counts.x), int(field.counts.y), int(field.counts.z)
    far = field.cell * (width + depth + height)
    for node in range(len(distances)):
        distances[node] = far if is_inside[node] else 2.0 * field.cell
    for sweep in range(9):
        for i in range(1, width - 1):
            for j in range(1, depth - 1):
                for k in range(1, height - 1):
                    x, y = width - 1 - i if sweep & 4 else i, depth - 1 - j if sweep & 2 else j
                    place = Vec3(float(x), float(y), float(height - 1 - k if sweep & 1 else k))
                    node, nearest, is_at_surface = _node(field, place), place, False
                    for axis in range(3):
                        step = depth * height if axis == 0 else height if axis == 1 else 1
                        nearest = with_lane(nearest, axis, min(distances[node - step], distances[node + step]))
                        is_at_surface |= not is_inside[node - step] == is_inside[node] == is_inside[node + step]
                    if is_at_surface and sweep == 0:
                        point = field.lower + place * field.cell
                        distances[node] = abs(nearest_surface(mesh, geometry, point, field.cell)[0])
                    elif is_inside[node] and not is_at_surface and sweep > 0:
                        distances[node] = min(distances[node], _from_neighbours(nearest, field.cell))
    for node in range(len(distances)):
        if is_inside[node]:
            distances[node] = -distances[node]


KERNELS = (count_crossings, fill_distances)


def fill_field(mesh: Any, geometry: Geometry) -> None:
    """`mesh` is an array of one collider. Two of the three axes decide what is inside, so small holes do no harm."""
    field: Any = geometry.fields[int(mesh["field"][0])]
    counts = field["counts"].astype(int)
    votes = np.zeros(counts, np.int8)
    for axis in range(3):
        crossings: Any = np.zeros(counts.prod(), np.int64)
        count_crossings(mesh, geometry, axis, crossings)
        votes += crossings.reshape(counts).cumsum(axis) > 0
    is_inside: Any = np.pad(votes[1:-1, 1:-1, 1:-1] >= 2, 1).ravel()
    fill_distances(mesh, geometry, is_inside, geometry.distances[field["first_distance"] :][: counts.prod()])
