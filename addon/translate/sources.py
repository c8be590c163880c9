"""The geometry that a shape is fitted to."""

from __future__ import annotations

import hashlib
import itertools
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ..properties.shape import DrawbarShape
from ..transforms import lineage, moves_in_parent, rigid_part, stretch_part
from .rig import Rig
from .start import NO_MESH, MeshData, Start

_BOX_SIDES = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
_UNIT_BOX = MeshData(
    np.array(list(itertools.product((-0.5, 0.5), repeat=3))), _BOX_SIDES[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
)


class ShapeSource(NamedTuple):
    mesh: MeshData
    # From the mesh's space to the body's rigid frame.
    to_body: Matrix
    objects: list[bpy.types.Object]


def part_source(rig: Rig, start: Start, obj: bpy.types.Object, part: bpy.types.Object) -> ShapeSource:
    links = list(lineage(part))
    if obj in links and any(map(moves_in_parent, links[: links.index(obj)])):
        rig.warn(
            obj,
            f"its part {part.name} is animated, but its shape stays where it starts. Make the part a body of its own.",
        )
    to_body = rigid_part(start.matrices[obj]).inverted_safe() @ start.matrices[part]
    return ShapeSource(start.meshes.get(part, NO_MESH), to_body, [part])


def _merged_source(rig: Rig, start: Start, obj: bpy.types.Object) -> ShapeSource:
    stretch, parts = stretch_part(start.matrices[obj]), rig.parts.get(obj, [])
    vertices, triangles = map(list, zip(start.meshes.get(obj, NO_MESH), strict=True))
    for part in parts:
        mesh, to_body, _ = part_source(rig, start, obj, part)
        matrix = np.array(stretch.inverted_safe() @ to_body)
        triangles.append(mesh.triangles + sum(map(len, vertices)))
        vertices.append(mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3])
    return ShapeSource(MeshData(np.concatenate(vertices), np.concatenate(triangles)), stretch, [obj, *parts])


def shape_source(rig: Rig, start: Start, obj: bpy.types.Object, settings: DrawbarShape) -> ShapeSource | None:
    stretch = stretch_part(start.matrices[obj])
    if settings.fit == "MANUAL":
        return ShapeSource(
            _UNIT_BOX, stretch @ Matrix.LocRotScale(settings.location, settings.rotation, settings.size), []
        )
    if settings.fit == "SELF":
        return ShapeSource(start.meshes.get(obj, NO_MESH), stretch, [obj])
    if settings.fit == "DESCENDANTS":
        return _merged_source(rig, start, obj)
    if settings.source is not None and settings.source.users_scene:
        return part_source(rig, start, obj, settings.source)
    rig.fail(obj, "the object that one of its shapes fits is not set, or was deleted. Choose one, or remove the shape.")
    return None


def source_digest(start: Start, source: ShapeSource) -> str:
    """It changes with the meshes and with how they are put together, but not as the body is moved."""
    digest = hashlib.sha256()
    for obj in source.objects:
        for array in start.meshes.get(obj, NO_MESH):
            digest.update(array.tobytes())
        for link in itertools.takewhile(lambda link: link != source.objects[0], lineage(obj)):
            digest.update(np.array(link.matrix_parent_inverse @ link.matrix_basis).tobytes())
    return digest.hexdigest()


def generation_options(settings: DrawbarShape) -> str:
    """Empty if there is nothing to generate."""
    options = [f"ratio={settings.reduction_ratio:.4f}"] * settings.use_reduction
    options += [f"resolution={settings.decomposition_resolution}"] * (settings.type == "DECOMPOSITION")
    return " ".join(options)
