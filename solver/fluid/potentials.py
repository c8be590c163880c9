"""A hull's panels, with the potentials that give its added mass, by boundary elements.

For each unit motion with the normal speeds N, the pressure per density and acceleration ψ on the hull obeys

    2π ψ(x) − ∫ ψ dΩ = ∫ N / r dA,

with Ω the solid angle under which x sees the outside. The added mass is ρ ∫ N ψᵀ dA over the wet panels.
"""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..geometry.solids import area_vectors
from ..jit import Array, helper, kernel, zeros
from ..math.vectors import ZERO6, Vec3, Vec6, add_scaled, cross, dot, length
from .hulls import Hull
from .records import Panel

# In square roots of its area and lengths of its side: from further away, a panel is a point.
_FAR = 6.0


@helper
def _side_term(start: Vec3, end: Vec3, normal: Vec3) -> float:
    side, reach = length(end - start), length(start) + length(end)
    return dot(cross(start, end), normal) / side * math.log((reach + side) / max(reach - side, 1e-12 * side))


@helper
def _influence(vertices: Array[Vec3], panel: Panel, point: Vec3) -> tuple[float, float]:
    """Its solid angle, and the integral of 1/r."""
    a, b, c = vertices[panel.a] - point, vertices[panel.b] - point, vertices[panel.c] - point
    normal, distance = panel.entry.linear, length(panel.middle - point)
    height = -dot(a, normal)
    if distance * distance > _FAR * _FAR * max(dot(b - a, b - a), dot(c - a, c - a)):
        return panel.area * height / distance**3, panel.area / distance
    to_a, to_b, to_c = length(a), length(b), length(c)
    angle = 2.0 * math.atan2(
        2.0 * panel.area * height, to_a * to_b * to_c + dot(a, b) * to_c + dot(b, c) * to_a + dot(c, a) * to_b
    )
    angle = angle if distance > 0.0 else 0.0
    return angle, _side_term(a, b, normal) + _side_term(b, c, normal) + _side_term(c, a, normal) - abs(height * angle)


@kernel
def solve_potentials(
    vertices: Array[Vec3],
    panels: Array[Panel],
    groups: Array[int],
    leaders: Array[int],
    matrix: Array[float],
    sums: Array[Vec6],
) -> None:
    """The panels of a group share one ψ, found at its leader. Those of group −1 are left out."""
    count = len(leaders)
    for row in range(count):
        sums[row], matrix[row * count + row] = ZERO6, 2.0 * math.pi
        for index in range(len(panels)):
            if groups[index] >= 0:
                angle, nearness = _influence(vertices, panels[index], panels[leaders[row]].middle)
                matrix[row * count + groups[index]] -= angle
                sums[row] = add_scaled(sums[row], nearness, panels[index].entry)
    # Elimination is done here, since a threaded library would not give the same bits every time.
    for pivot in range(count):
        for row in range(pivot + 1, count):
            factor = matrix[row * count + pivot] / matrix[pivot * count + pivot]
            for column in range(pivot + 1, count):
                matrix[row * count + column] -= factor * matrix[pivot * count + column]
            sums[row] = add_scaled(sums[row], -factor, sums[pivot])
    for row in range(count - 1, -1, -1):
        for column in range(row + 1, count):
            sums[row] = add_scaled(sums[row], -matrix[row * count + column], sums[column])
        sums[row] = sums[row] / matrix[row * count + row]
    for index in range(len(panels)):
        panels[index].potential = sums[groups[index]] if groups[index] >= 0 else ZERO6


def _grouped(panels: Any, is_exposed: np.ndarray, most: int) -> tuple[Any, Any]:
    """Neighbours that face the same way. Returns each panel's group, and each group's most central panel."""
    own, groups = panels[is_exposed], np.full(len(panels), -1, np.int64)
    members, cell = np.arange(len(own)), math.sqrt(own["area"].sum() / most)
    sides = np.rint(own["entry"][:, :3] * 1.2).astype(np.int64) @ (9, 3, 1) + 13
    while members.max() >= max(most, 27):
        cells = np.floor(own["middle"] / cell + 512).astype(np.int64) @ (1 << 45, 1 << 25, 1 << 5)
        members, cell = np.unique(cells + sides, return_inverse=True)[1], 1.15 * cell
        if cell > 1e3 * math.sqrt(own["area"].sum()):
            break
    middles = np.stack([np.bincount(members, lane * own["area"]) for lane in own["middle"].T], 1)
    distances = np.linalg.norm(own["middle"] - (middles / np.bincount(members, own["area"])[:, None])[members], axis=1)
    order = np.lexsort((distances, members))
    groups[is_exposed] = members
    return groups, np.flatnonzero(is_exposed)[order[np.unique(members[order], return_index=True)[1]]].astype(np.int64)


def panels_of(hull: Hull) -> tuple[Any, Any]:
    """Its vertices and panels."""
    if hull.panels is None:
        points, indices = np.unique(hull.corners.reshape(-1, 3), axis=0, return_inverse=True)
        vertices, panels, areas = zeros(Vec3, len(points)), zeros(Panel, len(hull.corners)), area_vectors(hull.corners)
        vertices["lanes"], (panels["a"], panels["b"], panels["c"]) = points, indices.reshape(-1, 3).T
        panels["area"], panels["middle"] = np.maximum(np.linalg.norm(areas, axis=1), 1e-300), hull.corners.mean(1)
        normals = areas / panels["area"][:, None]
        panels["entry"] = np.concatenate([normals, np.cross(panels["middle"], normals)], 1)
        panels["pressure_drag"], panels["viscous_drag"], panels["lift"] = hull.coefficients.T
        groups, leaders = _grouped(
            panels, hull.is_exposed & (panels["area"] > 1e-9 * panels["area"].max()), hull.unknowns
        )
        solve_potentials(vertices, panels, groups, leaders, zeros(float, len(leaders) ** 2), zeros(Vec6, len(leaders)))
        hull.panels = vertices, panels
    return hull.panels
