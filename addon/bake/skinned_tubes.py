"""A wire's or a cable's tube as a mesh with a bone for each ring, which is how glTF and FBX can bend it."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...solver.math import poses
from ...solver.math.poses import unit
from ..properties import line_settings
from ..renderers.attributes import NORMAL, PIECE, STATION, UV_MAP
from ..renderers.table import Row, read_rows
from .rotation_curves import quaternions

# The scale of what is not there. At zero, a matrix would lose its rotation.
ABSENT = 1e-4
# A ring's columns.
_CENTRE, _TANGENT, _NORMAL, _STATION, _SCALE = slice(0, 3), slice(3, 6), slice(6, 9), 9, 10


def _rings(row: Row) -> np.ndarray:
    """Each side of a cut gets a second ring of no size, so that nothing shows between them."""
    points, is_cut = row["position"].astype(float), np.diff(row[PIECE]) != 0
    headings = np.pad(unit(np.diff(points, axis=0)) * ~is_cut[:, None], ((1, 1), (0, 0)))
    rings = np.column_stack([points, headings[:-1] + headings[1:], row[NORMAL], row[STATION], np.ones(len(points))])
    cuts = np.flatnonzero(is_cut)
    ends = rings[np.column_stack([cuts, cuts + 1]).ravel()]
    ends[:, _SCALE] = ABSENT
    return np.insert(rings, np.repeat(cuts + 1, 2), ends, axis=0)


def with_ring_count(rings: np.ndarray, count: int) -> np.ndarray:
    """All of them, and more on the straight parts between, in proportion to their lengths."""
    lengths = np.append(0.0, np.linalg.norm(np.diff(rings[:, _CENTRE], axis=0), axis=1).cumsum())
    lengths += 1e-9 * np.arange(len(rings))
    slots = np.arange(len(rings)) + np.round((count - len(rings)) * lengths / lengths[-1])
    return np.column_stack([np.interp(np.arange(count), slots, column) for column in rings.T])


def _rotations(rings: np.ndarray) -> np.ndarray:
    """From a ring round Z with its seam on X."""
    matrices = (
        Matrix(np.column_stack([x, np.cross(z, x), z]).tolist())
        for z, normal in zip(unit(rings[:, _TANGENT]), rings[:, _NORMAL], strict=True)
        for x in [unit(normal - (normal @ z) * z)]
    )
    return np.array([matrix.to_quaternion()[:] for matrix in matrices])


def _tube_mesh(obj: bpy.types.Object, rings: np.ndarray, rotations: np.ndarray, radius: float) -> bpy.types.Mesh:
    sides, count = line_settings(obj).renderer.sides, len(rings)
    angles = np.arange(sides) * math.tau / sides
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    vertices = rings[:, None, _CENTRE] + poses.rotate(rotations[:, None], circle[None])
    quads = [((r, s), (r, s + 1), (r + 1, s + 1), (r + 1, s)) for r in range(count - 1) for s in range(sides)]
    faces = [*quads, [(0, s) for s in reversed(range(sides))], [(count - 1, s) for s in range(sides)]]
    mesh: Any = bpy.data.meshes.new(obj.name)
    mesh.from_pydata(vertices.reshape(-1, 3).tolist(), [], [[r * sides + s % sides for r, s in face] for face in faces])
    mesh.polygons.foreach_set("use_smooth", [True] * len(quads) + [False] * 2)
    uvs = [(s / sides, rings[r, _STATION] / (math.tau * radius)) for face in faces for r, s in face]
    mesh.uv_layers.new(name=UV_MAP).data.foreach_set("uv", np.ravel(uvs))
    for slot in obj.material_slots[:1]:
        mesh.materials.append(slot.material)
    return mesh


def _add_bones(armature: Any, heads: np.ndarray, length: float) -> list[str]:
    """With the world's axes. Other selected armatures would go into Edit Mode too."""
    objects, selected = bpy.context.view_layer.objects, list(bpy.context.view_layer.objects.selected)
    active, objects.active = objects.active, armature
    for obj in selected:
        obj.select_set(False)
    try:
        bpy.ops.object.mode_set(mode="EDIT")
        root = armature.data.edit_bones.new("Root")
        root.tail = (0, length, 0)
        for number, head in enumerate(heads):
            bone = armature.data.edit_bones.new(f"Ring {number}")
            bone.head, bone.tail, bone.parent = head, head + np.array([0, length, 0]), root
        bpy.ops.object.mode_set(mode="OBJECT")
    finally:
        objects.active = active
        for obj in selected:
            obj.select_set(True)
    return [f"Ring {number}" for number in range(len(heads))]


def add_skinned_tube(
    obj: bpy.types.Object, frames: np.ndarray, home: bpy.types.Collection
) -> tuple[bpy.types.Object, bpy.types.Object, dict[str, np.ndarray]] | None:
    """The tube, its armature, which is in `home`, and the armature's channels. None if the line draws nothing."""
    rows, radius = read_rows(obj, frames)
    if not rows or min(len(row[PIECE]) for row in rows) < 2:
        return None
    uneven = list(map(_rings, rows))
    count = max(map(len, uneven))
    rings = np.array([with_ring_count(each, count) for each in uneven])
    rotations = np.array(list(map(_rotations, rings)))
    armature = bpy.data.objects.new(f"{obj.name} Bones", bpy.data.armatures.new(f"{obj.name} Bones"))
    home.objects.link(armature)
    names = _add_bones(armature, rings[0, :, _CENTRE], max(4 * radius, 0.01))
    tube = bpy.data.objects.new(obj.name, _tube_mesh(obj, rings[0], rotations[0], radius))
    modifier: Any = tube.modifiers.new("Armature", "ARMATURE")
    tube.parent = modifier.object = armature
    turns, sides = poses.multiply(rotations, rotations[:1] * (1, -1, -1, -1)), line_settings(obj).renderer.sides
    channels = {}
    for number, name in enumerate(names):
        tube.vertex_groups.new(name=name).add(range(number * sides, (number + 1) * sides), 1.0, "REPLACE")
        own, path = rings[:, number], f'pose.bones["{name}"]'
        channels[f"{path}.location"] = own[:, _CENTRE] - own[0, _CENTRE]
        channels[f"{path}.rotation_quaternion"] = quaternions(turns[:, number], (1, 0, 0, 0))
        channels[f"{path}.scale"] = np.outer(own[:, _SCALE], np.ones(3))
    return tube, armature, channels
