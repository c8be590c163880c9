"""Measures objects that are to become wheels, before they have shapes."""

from __future__ import annotations

from collections.abc import Iterator

import bpy
import numpy as np

from ..solver.geometry.discs import Disc, fit_disc
from .joining import matrices_at_start
from .parts import GEOMETRY_TYPES
from .properties import is_body, is_drawn
from .transforms import lineage
from .translate.start import MeshData, read_evaluated_mesh

# A polygon of eight sides, or a sprocket of six teeth.
LEAST_ROUNDNESS = 0.85


def _meshes_of(obj: bpy.types.Object, others: set[bpy.types.Object]) -> Iterator[MeshData]:
    """In the world at the start, with its descendants', short of bodies and of `others`."""

    def is_part(part: bpy.types.Object) -> bool:
        links = list(lineage(part))
        is_free = not any(is_body(link) or link in others for link in links[: links.index(obj)])
        return is_free and part.type in GEOMETRY_TYPES and not is_drawn(part)

    parts, depsgraph = list(filter(is_part, [obj, *obj.children_recursive])), bpy.context.evaluated_depsgraph_get()
    for part, matrix in matrices_at_start(parts).items():
        if part in parts:
            placed, mesh = np.array(matrix), read_evaluated_mesh(part.evaluated_get(depsgraph))
            yield mesh._replace(vertices=mesh.vertices @ placed[:3, :3].T + placed[:3, 3])


def points_of(obj: bpy.types.Object, others: set[bpy.types.Object]) -> np.ndarray:
    return np.concatenate([np.zeros((0, 3)), *(mesh.vertices for mesh in _meshes_of(obj, others))])


def triangles_of(obj: bpy.types.Object, others: set[bpy.types.Object]) -> np.ndarray:
    """Three corners each."""
    return np.concatenate([np.zeros((0, 3, 3)), *(mesh.vertices[mesh.triangles] for mesh in _meshes_of(obj, others))])


def disc_of(obj: bpy.types.Object, others: set[bpy.types.Object]) -> Disc | None:
    """In the world, or None if it is not round. A ball's axis is zero."""
    start, points = np.array(matrices_at_start([obj])[obj].to_3x3().normalized()), points_of(obj, others)
    if len(points) < 4 or not np.isfinite(points).all() or abs(np.linalg.det(start)) < 0.5:
        return None
    frame = np.linalg.qr(start)[0]
    disc = fit_disc(points @ frame)
    is_round = disc.roundness >= LEAST_ROUNDNESS and disc.width > 0
    centre = frame @ disc.centre
    is_ball = disc.width > 2 * LEAST_ROUNDNESS * disc.radius and (
        LEAST_ROUNDNESS * np.linalg.norm(points - centre, axis=1).max() < disc.radius
    )
    return disc._replace(centre=centre, axis=np.zeros(3) if is_ball else frame @ disc.axis) if is_round else None
