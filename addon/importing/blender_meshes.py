"""Between Blender's meshes and plain arrays."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..formats.meshes import Patch, part_collapsed

SMOOTHING_ANGLE = math.radians(26)


def _read(items: Any, field: str, width: int, dtype: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty((len(items), width), dtype)
    items.foreach_get(field, values.ravel())
    return values


def _write(mesh: Any, name: str, kind: str, domain: str, values: np.ndarray) -> None:
    attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, domain)
    field, dtype = ("value", np.int32) if kind == "INT" else ("vector", np.float32)
    attribute.data.foreach_set(field, np.ascontiguousarray(values, dtype).ravel())


def triangle_mesh(name: str, vertices: np.ndarray, triangles: np.ndarray, smoothing_angle: float) -> bpy.types.Mesh:
    mesh: Any = bpy.data.meshes.new(name)
    mesh.vertices.add(len(vertices))
    mesh.loops.add(triangles.size)
    mesh.polygons.add(len(triangles))
    _write(mesh, "position", "FLOAT_VECTOR", "POINT", vertices)
    _write(mesh, ".corner_vert", "INT", "CORNER", triangles)
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    if smoothing_angle > 0:
        mesh.set_sharp_from_angle(angle=smoothing_angle)
    else:
        mesh.shade_flat()
    return mesh


def joined(patches: Sequence[Patch]) -> tuple[np.ndarray, np.ndarray]:
    """Their vertices and triangles."""
    firsts = np.cumsum([0, *(len(patch.vertices) for patch in patches[:-1])])
    triangles = [patch.triangles + first for patch, first in zip(patches, firsts, strict=True)]
    return np.concatenate([patch.vertices for patch in patches]), np.concatenate(triangles)


def _projected_uvs(patch: Patch) -> np.ndarray:
    """The whole picture on each side of the patch's box."""
    corners, lower = patch.vertices[patch.triangles], patch.vertices.min(0)
    facing = np.abs(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).argmax(1)
    shares = (corners - lower) / np.maximum(patch.vertices.max(0) - lower, 1e-30)
    return np.take_along_axis(shares, np.array([(1, 2), (0, 2), (0, 1)])[facing][:, None], 2)


def mesh_from_patches(name: str, patches: Sequence[Patch], *, is_textured: bool = False) -> bpy.types.Mesh:
    """Their materials are Blender's, or None."""
    mesh = triangle_mesh(name, *joined(patches), SMOOTHING_ANGLE)
    counts = [len(patch.triangles) for patch in patches]
    slots = {material: slot for slot, material in enumerate(dict.fromkeys(patch.material for patch in patches))}
    if any(slots):
        for material in slots:
            mesh.materials.append(material)
        _write(mesh, "material_index", "INT", "FACE", np.repeat([slots[patch.material] for patch in patches], counts))
    if is_textured or any(patch.uvs is not None for patch in patches):
        uvs = np.concatenate([_projected_uvs(patch) if patch.uvs is None else patch.uvs for patch in patches])
        mesh.uv_layers.new(do_init=False).uv.foreach_set("vector", uvs.astype(np.float32).ravel())
    if any(patch.normals is not None for patch in patches):
        normals = _read(mesh.corner_normals, "vector", 3).reshape(-1, 3, 3)
        for patch, own in zip(patches, np.split(normals, np.cumsum(counts)), strict=False):
            if patch.normals is not None:
                np.copyto(own, patch.normals, where=patch.normals.any(2, keepdims=True))
        _write(mesh, "custom_normal", "FLOAT_VECTOR", "CORNER", normals)
    return mesh


def patches_of(mesh: Any) -> list[Patch]:
    """One for each material."""
    corners, slots = (_read(mesh.loop_triangles, *each, np.int32) for each in (("loops", 3), ("material_index", 1)))
    vertices, numbers = _read(mesh.vertices, "co", 3).astype(float), _read(mesh.loops, "vertex_index", 1, np.int32)
    normals = _read(mesh.corner_normals, "vector", 3).astype(float) if mesh.has_custom_normals else None
    uvs = _read(mesh.uv_layers[0].uv, "vector", 2) if mesh.uv_layers else None
    patches = []
    for slot in np.unique(slots):
        own = corners[slots[:, 0] == slot]
        used, triangles = np.unique(numbers[own], return_inverse=True)
        material = mesh.materials[slot] if slot < len(mesh.materials) else None
        patches.append(
            Patch(
                *part_collapsed(vertices[used], triangles.reshape(-1, 3)),
                normals=None if normals is None else normals[own],
                uvs=None if uvs is None else uvs[own],
                material=material and material.original,
            )
        )
    return patches
