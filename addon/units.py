"""From a scene's units to SI."""

from __future__ import annotations

import bpy
from mathutils import Vector

from .animation import action_curves

_BLENDERS_GRAVITY = Vector((0.0, 0.0, -9.81))


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def start_gravity(scene: bpy.types.Scene) -> Vector:
    """In Blender's units."""
    gravity = scene.gravity.copy()
    for curve in action_curves(scene):
        if curve.data_path == "gravity":
            gravity[curve.array_index] = curve.evaluate(scene.frame_start)
    return gravity if scene.use_gravity else Vector()


def assumes_earth(scene: bpy.types.Scene) -> bool:
    """Blender leaves gravity at 9.81 units per second squared when the unit changes, which nobody means."""
    return metres_per_unit(scene) != 1.0 and start_gravity(scene) == _BLENDERS_GRAVITY


def gravity_in_si(scene: bpy.types.Scene) -> tuple[float, float, float]:
    gravity, scale = start_gravity(scene), 1.0 if assumes_earth(scene) else metres_per_unit(scene)
    return gravity.x * scale, gravity.y * scale, gravity.z * scale
