"""Builds a linear actuator between two pins."""

from __future__ import annotations

import math
from typing import Any

import bmesh
import bpy
from mathutils import Matrix, Vector

from ..solver.problems import Checker
from .joining import add_joint, link_beside, matrices_at_start
from .properties import is_body, joint_settings
from .rigging import add_body, require_kind
from .transforms import axes, lineage

# The barrel's radius over the closed length, and the rod's over the barrel's.
_BARREL_RADIUS, _ROD_RADIUS = 0.06, 0.55
_STEEL = 7800
# The barrel is mostly oil.
_BARREL_DENSITY = 3000


def _add_tube(
    name: str, pin: bpy.types.Object, frame: Matrix, radius: float, length: float, density: float
) -> bpy.types.Object:
    """From the frame's origin along its Z, or against it for a negative length."""
    mesh, geometry = bpy.data.meshes.new(name), bmesh.new()
    middle = Matrix.Translation((0, 0, length / 2))
    bmesh.ops.create_cone(
        geometry, cap_ends=True, segments=32, radius1=radius, radius2=radius, depth=abs(length), matrix=middle
    )
    geometry.to_mesh(mesh)
    geometry.free()
    mesh.shade_smooth()
    mesh.set_sharp_from_angle(angle=math.radians(60))
    obj = bpy.data.objects.new(name, mesh)
    obj.matrix_basis = frame
    link_beside(obj, pin)
    shape = add_body(obj, "DYNAMIC").shapes[0]
    # Pins usually sit inside the parts that they move.
    shape.density, shape.enabled = density, False
    return obj


def add_actuator(
    barrel_pin: bpy.types.Object,
    rod_pin: bpy.types.Object,
    *,
    stroke: float | None = None,
    extension: float = 0.5,
    speed: float = 0.0,
    max_force: float = 100_000.0,
    name: str = "Actuator",
) -> bpy.types.Object:
    """A barrel and a rod between two objects, each on the nearest body above it or on the world.

    `stroke` is half the pins' distance unless given, and `extension` is the share of it that is out
    at the start. Lengths and the speed are in Blender's units. Returns the prismatic joint's empty.
    """
    for end_pin in (barrel_pin, rod_pin):
        require_kind(end_pin, bpy.types.Object)
    check, matrices = Checker(name), matrices_at_start((barrel_pin, rod_pin))
    base, body = (next(filter(is_body, lineage(pin)), None) for pin in (barrel_pin, rod_pin))
    start, end = matrices[barrel_pin].translation, matrices[rod_pin].translation
    distance = (end - start).length
    stroke = distance / 2 if stroke is None else stroke
    check.require(
        base != body, "its pins are not on two different bodies. Parent each to its body; one may stay on the world."
    )
    check.number("speed", speed, -1e6, 1e6)
    check.number("max force", max_force, 0.0, 1e18, "N")
    if check.require(distance > 0, "its pins are at the same place. Move one.") and check.number(
        "extension", extension, 0.0, 1.0
    ):
        check.number(
            "the stroke, which must fit into the barrel,",
            stroke,
            1e-6 * distance,
            0.9 * distance / (1 + 0.9 * extension),
        )
    check.raise_if_failed()

    along, closed = (end - start).normalized(), distance - extension * stroke
    # The barrel swings about its pin's Z, and must not spin about itself.
    pin: Any = axes(matrices[barrel_pin])[2].normalized()
    across = along.cross(pin) if along.cross(pin).length > 0.1 else along.orthogonal()  # type: ignore[union-attr]
    across = Vector(across).normalized()  # type: ignore[arg-type]
    rotation = Matrix((across.cross(along), across, along)).transposed()  # type: ignore[arg-type]
    radius = _BARREL_RADIUS * closed
    barrel = _add_tube(
        f"{name} Barrel",
        barrel_pin,
        Matrix.LocRotScale(start[:], rotation, None),
        radius,
        0.95 * closed,
        _BARREL_DENSITY,
    )
    rod = _add_tube(
        f"{name} Rod", rod_pin, Matrix.LocRotScale(end[:], rotation, None), _ROD_RADIUS * radius, -0.98 * closed, _STEEL
    )
    add_joint("UNIVERSAL", barrel, base, name=f"{name} Barrel Pin").rotation_euler = rotation.to_euler()
    add_joint("BALL", rod, body, name=f"{name} Rod Pin")
    slider = add_joint("PRISMATIC", rod, barrel, location=(start + along * (0.95 * closed))[:], name=name)
    limits, motor = joint_settings(slider).slide.range, joint_settings(slider).slide.target_speed
    limits.enabled, limits.lower, limits.upper = True, -extension * stroke, (1 - extension) * stroke
    motor.enabled, motor.speed, motor.use_limit, motor.max_force = True, speed, True, max_force
    return slider
