"""Apply Transform and Set Origin move a terrain's placing into its mesh, which garbles the tape. This takes it back."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..properties import is_terrain, object_settings
from ..renderers.attributes import SEAL, TAPE_MARK
from ..renderers.table import holds_own_geometry


def _applied_matrix(seal: np.ndarray) -> Matrix:
    """The identity, if the vertices were changed in some other way."""
    if len(seal) == len(SEAL) and np.isfinite(seal).all():
        origin, axes = seal[0], (seal[1:4] - seal[0]) / np.max(SEAL)
        if np.abs(origin + SEAL @ axes - seal).max() < 1e-5 * np.abs(seal).max() and np.linalg.det(axes):
            return Matrix([*np.column_stack([*axes, origin]).tolist(), (0, 0, 0, 1)])
    return Matrix.Identity(4)


def reclaim_applied_transforms(scene: bpy.types.Scene) -> bool:
    """The terrain stays where it was. Its tape is lost, and with that its bake. Returns whether there was one."""
    is_found = False
    for obj in filter(is_terrain, scene.objects):
        mesh: Any = obj.data
        if holds_own_geometry(obj) or TAPE_MARK not in mesh or mesh.is_editmode or not mesh.is_editable:
            continue
        seal = np.array([vertex.co for vertex in mesh.vertices[: len(SEAL)]])
        if not np.array_equal(seal, SEAL):
            obj.matrix_basis @= _applied_matrix(seal)
            mesh.clear_geometry()
            del mesh[TAPE_MARK]
            object_settings(obj).property_unset("bake")
            is_found = True
    return is_found
