"""A 20 t carrier crosses logs, climbs a step, goes down a ramp and pivots."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import bpy

from ..properties import body_settings, is_track, track_settings
from ..rigging import add_body
from ..vehicles import add_vehicle
from .workshop import Example, Workshop, add_bosses, add_box, add_prism, add_rod

_HULL = ((-2.2, 0.45), (1.7, 0.45), (2.5, 1.15), (1.5, 1.85), (-2.35, 1.85), (-2.4, 0.9))
# Each wheel's name, X, Z and radius.
_WHEELS = (
    ("Sprocket", -2.1, 0.75, 0.33),
    ("Idler", 2.1, 0.75, 0.33),
    *(("Road Wheel", 0.7 * place, 0.35, 0.3) for place in range(-2, 3)),
    *(("Return Roller", x, 0.94, 0.13) for x in (-0.7, 0.7)),
)
_PLATEAU = ((12, 0), (12, 0.4), (15, 0.4), (17.5, 1.1), (20, 1.1), (23, 0))
_LOGS = ((4.5, 1.1), (6.3, -1.1), (8.1, 1.1))
_THROTTLE = {0: 0.3, 4: 0.3, 4.6: 0.2, 6: 0.2, 6.6: 0.3, 12.2: 0.3, 13: 0}
_STEERING = {13: 0, 13.6: 0.8, 15.4: 0.8, 16: 0}


def _fill_sprocket(geometry: Any, radius: float) -> None:
    corners = [(radius * (1 if step % 4 < 2 else 0.85), math.tau * step / 56) for step in range(56)]
    add_prism(geometry, [(reach * math.cos(angle), reach * math.sin(angle)) for reach, angle in corners], 0.25)


def _build_carrier(shop: Workshop) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    paint, dark = (
        shop.material("Carrier Yellow", (0.8, 0.45, 0.02), roughness=0.45),
        shop.material("Wheel Grey", (0.08,) * 3),
    )
    hull = shop.place("Hull", shop.mesh("Hull", paint, partial(add_prism, outline=_HULL, width=1.85)))
    shop.attach("Fenders", hull, paint, partial(add_box, size=(4.7, 2.75, 0.06), centre=(0, 0, 1.25)))
    shop.attach(
        "Cab", hull, dark, partial(add_prism, outline=((0.2, 1.85), (1.4, 1.85), (1.1, 2.3), (0.2, 2.3)), width=1.5)
    )
    wheels = []
    for side, y in (("Left", 1.15), ("Right", -1.15)):
        for name, x, z, radius in _WHEELS:
            disc = partial(add_rod, start=(0, -0.125, 0), end=(0, 0.125, 0), radius=radius, segments=32)
            fill: Any = partial(_fill_sprocket, radius=radius) if name == "Sprocket" else disc
            wheels.append(shop.place(f"{side} {name}", shop.mesh(name, dark, fill, smooth=True), (x, y, z)))
            shop.attach("Hub", wheels[-1], paint, partial(add_bosses, radius=0.8 * radius, width=0.27, count=5))
    return hull, wheels


def _build_course(shop: Workshop) -> None:
    concrete, timber = shop.material("Concrete", (0.42, 0.42, 0.4)), shop.material("Timber", (0.25, 0.12, 0.05))
    slab = partial(add_box, size=(400, 400, 1), centre=(0, 0, -0.5))
    solids = [
        shop.place("Ground", shop.mesh("Ground", shop.material("Earth", (0.27, 0.22, 0.16)), slab)),
        shop.place("Plateau", shop.mesh("Plateau", concrete, partial(add_prism, outline=_PLATEAU, width=5))),
    ]
    log = partial(add_rod, start=(0, -0.9, 0), end=(0, 0.9, 0), radius=0.14, segments=24)
    solids += [shop.place("Log", shop.mesh("Log", timber, log, smooth=True), (x, y, 0.08)) for x, y in _LOGS]
    for solid in solids:
        add_body(solid, "STATIC")
        body_settings(solid).shapes[0].friction = 0.8


def _build(shop: Workshop) -> None:
    _build_course(shop)
    hull, wheels = _build_carrier(shop)
    vehicle = add_vehicle(hull, wheels, "TRACKED", mass=20_000, forward=(1, 0, 0))
    steel = shop.material("Track Steel", (0.13, 0.12, 0.11), metallic=0.7, roughness=0.5)
    for track in filter(is_track, shop.collection.objects):
        track_settings(track).shoe_count = 64
        track.data.materials.append(steel)  # type: ignore[union-attr]
    shop.key(vehicle, "throttle", _THROTTLE)
    shop.key(vehicle, "steering", _STEERING)
    shop.light_and_frame(eye=(4.6, -9.5, 2.3), target=(0.2, 0, 1.15), focal_length=48)
    shop.follow_with_camera(hull)


EXAMPLE = Example(_build, seconds=16.5, picture_seconds=5.6)
