"""Puts new objects in a collection, at poses that are given in metres."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..units import metres_per_unit


def euler_angles(pose: np.ndarray) -> tuple[float, float, float]:
    """In double precision: near a pitch of 90°, Blender's own would be out by a third of a millimetre in a metre."""
    yaw = math.atan2(pose[1, 0], pose[0, 0]) if math.hypot(pose[1, 0], pose[0, 0]) > 1e-9 else 0.0
    cos, sin = math.cos(yaw), math.sin(yaw)
    forward, left = cos * pose[0] + sin * pose[1], cos * pose[1] - sin * pose[0]
    return math.atan2(-left[2], left[1]) + 0.0, math.atan2(-pose[2, 0], forward[0]) + 0.0, yaw + 0.0


def home_collection() -> bpy.types.Collection:
    active = bpy.context.collection
    return active if active and active.is_editable and not active.override_library else bpy.context.scene.collection


class Placer:
    def __init__(self, name: str) -> None:
        self.units_per_metre = 1 / metres_per_unit(bpy.context.scene)
        self.collection = bpy.data.collections.new(name)
        self._in_world: dict[bpy.types.Object | None, np.ndarray] = {None: np.eye(4)}

    def add(
        self, name: str, mesh: bpy.types.Mesh | None, parent: bpy.types.Object | None, pose: np.ndarray
    ) -> bpy.types.Object:
        """`pose` is in the parent's frame."""
        obj: Any = bpy.data.objects.new(name, mesh)
        self.collection.objects.link(obj)
        pose = pose.copy()
        pose[:3, 3] *= self.units_per_metre
        self._in_world[obj] = self._in_world[parent] @ pose
        # Blender never works this out for a hidden object.
        obj.matrix_world = Matrix(self._in_world[obj].tolist())
        obj.parent, obj.location, obj.rotation_euler, obj.scale = parent, pose[:3, 3], euler_angles(pose), (1, 1, 1)
        return obj
