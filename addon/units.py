"""From a scene's units to SI."""

from __future__ import annotations

import bpy
from mathutils import Vector

from .animation import action_curves

_BLENDERS_GRAVITY = Vector((0.0, 0.0, -9.81))
_POUND, _FOOT = 0.45359237, 0.3048
_METRIC_MASSES = {"TONNES": (1e3, "t"), "KILOGRAMS": (1.0, "kg"), "GRAMS": (1e-3, "g"), "MILLIGRAMS": (1e-6, "mg")}
_IMPERIAL_MASSES = {
    "TONNES": (2000 * _POUND, "tn"),
    "CENTUM_WEIGHTS": (100 * _POUND, "cwt"),
    "STONES": (14 * _POUND, "st"),
    "POUNDS": (_POUND, "lb"),
    "OUNCES": (_POUND / 16, "oz"),
}
_RARE = {"cwt", "st"}


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(f"{units.scale_length:.7g}")


def format_mass(scene: bpy.types.Scene, kilograms: float) -> str:
    """In the scene's unit of mass; if that is Adaptive, in the largest one of its system that fits."""
    settings = scene.unit_settings
    units = _IMPERIAL_MASSES if settings.system == "IMPERIAL" else _METRIC_MASSES
    fitting = next(
        (unit for unit in units.values() if kilograms >= unit[0] and unit[1] not in _RARE), [*units.values()][-1]
    )
    size, symbol = units.get("KILOGRAMS" if settings.system == "NONE" else settings.mass_unit, fitting)
    return f"{kilograms / size:,.0f} {symbol}" if kilograms >= 1000 * size else f"{kilograms / size:.4g} {symbol}"


def _format_in_system(scene: bpy.types.Scene, size: float, power: int, suffix: str) -> str:
    size, symbol = (size / _FOOT**power, "ft") if scene.unit_settings.system == "IMPERIAL" else (size, "m")
    return f"{size:,.0f} {symbol}{suffix}" if size >= 1000 else f"{size:z.4g} {symbol}{suffix}"


def format_length(scene: bpy.types.Scene, metres: float) -> str:
    return _format_in_system(scene, metres, 1, "")


def format_volume(scene: bpy.types.Scene, cubic_metres: float) -> str:
    return _format_in_system(scene, cubic_metres, 3, "³")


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
