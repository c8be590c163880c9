"""A motor lifts a 40 kg weight through two stages of spur gears, which drive each other by their teeth alone."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..joining import add_joint
from ..materials import add_contact_material
from ..properties import joint_settings, material_settings
from ..rigging import add_body
from .workshop import Example, Workshop, add_box, add_rod

_MODULE, _WIDTH, _BACKLASH = 0.01, 0.04, 0.001
_PRESSURE_ANGLE = math.radians(20)
_HEIGHT = 0.42
# Where each shaft is along X, and its gears' teeth and places along it. Each stage is 36:18 or 42:14.
_SHAFTS = {"Input": (0.0, ((18, 0.0),)), "Lay": (0.27, ((36, 0.0), (14, 0.06))), "Output": (0.55, ((42, 0.06),))}
_UPRIGHT = (math.pi / 2, 0, 0)


def _involute(base_radius: float, radius: float) -> float:
    angle = math.acos(min(1.0, base_radius / radius))
    return math.tan(angle) - angle


def _fill_gear(geometry: Any, teeth: int, place: float, phase: float) -> None:
    pitch = teeth * _MODULE / 2
    base = pitch * math.cos(_PRESSURE_ANGLE)
    lowest = max(base, pitch - _MODULE)
    radii = [pitch - 1.25 * _MODULE, *(lowest + (pitch + _MODULE - lowest) * step / 4 for step in range(5))]
    middle = math.pi / (2 * teeth) - _BACKLASH / (2 * pitch) + _involute(base, pitch)
    flank = [(radius, middle - _involute(base, radius)) for radius in radii]
    tooth = [(radius, -angle) for radius, angle in flank] + flank[::-1]
    outline = [
        (radius, angle + math.tau * (index + phase) / teeth) for index in range(teeth) for radius, angle in tooth
    ]
    face = geometry.faces.new(
        geometry.verts.new((radius * math.cos(angle), radius * math.sin(angle), place - _WIDTH / 2))
        for radius, angle in outline
    )
    lifted = [
        item
        for item in bmesh.ops.extrude_face_region(geometry, geom=[face])["geom"]
        if isinstance(item, bmesh.types.BMVert)
    ]
    bmesh.ops.transform(geometry, matrix=Matrix.Translation((0, 0, _WIDTH)), verts=lifted)
    bmesh.ops.recalc_face_normals(geometry, faces=geometry.faces)


def _add_part(shop: Workshop, shaft: bpy.types.Object, name: str, mesh: bpy.types.Mesh) -> None:
    """A child with no body of its own is a part of the shaft."""
    shop.place(name, mesh).parent = shaft


def _build(shop: Workshop) -> None:
    steel = shop.material("Steel", (0.55, 0.56, 0.6), metallic=0.9, roughness=0.35)
    brass = shop.material("Brass", (0.8, 0.55, 0.18), metallic=0.9, roughness=0.35)
    paint, red = (
        shop.material("Housing", (0.04, 0.13, 0.25), roughness=0.45),
        shop.material("Weight", (0.55, 0.04, 0.03)),
    )
    material_settings(steel).density = 7800
    add_contact_material(steel, steel, scene=shop.scene).friction = 0.08
    floor = shop.mesh(
        "Floor", shop.material("Floor", (0.3, 0.29, 0.27)), partial(add_box, size=(40, 40, 0.1), centre=(0, 0, -0.05))
    )
    add_body(shop.place("Floor", floor), "STATIC")
    housing = shop.place(
        "Housing", shop.mesh("Housing", paint, partial(add_box, size=(1.05, 0.04, 0.7), centre=(0.31, 0.09, 0.35)))
    )
    add_body(housing, "STATIC")
    rod = shop.mesh(
        "Shaft", steel, partial(add_rod, start=(0, 0, -0.07), end=(0, 0, 0.14), radius=0.022, segments=32), smooth=True
    )
    hinges = []
    for name, (x, gears) in _SHAFTS.items():
        shaft = shop.place(f"{name} Shaft", rod, (x, 0, _HEIGHT), _UPRIGHT)
        add_body(shaft, "DYNAMIC").shapes[0].material = steel
        for teeth, place in gears:
            is_driven = teeth > 20
            fill = partial(_fill_gear, teeth=teeth, place=place, phase=0.5 * is_driven)
            _add_part(shop, shaft, f"Gear {teeth}", shop.mesh("Gear", steel if is_driven else brass, fill))
        hinges.append(add_joint("HINGE", shaft, housing, name=f"{name} Bearing"))
    _add_part(
        shop, shaft, "Arm", shop.mesh("Arm", paint, partial(add_box, size=(0.05, 0.3, 0.02), centre=(0, -0.13, 0.12)))
    )
    weight = partial(add_rod, start=(0, -0.28, 0.13), end=(0, -0.28, 0.33), radius=0.09, segments=32)
    _add_part(shop, shaft, "Weight", shop.mesh("Weight", red, weight, smooth=True))
    motor = joint_settings(hinges[0]).turn.target_speed
    motor.enabled, motor.use_limit, motor.max_force = True, True, 60
    shop.key(motor, "speed", {0: 0, 1: math.tau})
    shop.light_and_frame(eye=(-0.55, -1.9, 1.05), target=(0.36, 0, 0.38), focal_length=50)


EXAMPLE = Example(_build, seconds=7.0, picture_seconds=2.4)
