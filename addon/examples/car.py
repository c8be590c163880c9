"""A driver takes a car along a winding road, and slows down for three humps."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import bpy

from ..properties import body_settings
from ..rigging import add_body
from ..vehicles import add_vehicle
from .workshop import Example, Workshop, add_bosses, add_box, add_prism, add_rod

_RADIUS, _WIDTH = 0.34, 0.24
_BODY = (
    *((-2.05, 0.38), (-1.8, 0.3), (-1.72, 0.62), (-1.5, 0.8), (-1.15, 0.8), (-0.93, 0.62), (-0.85, 0.27)),
    *((0.85, 0.27), (0.93, 0.62), (1.15, 0.8), (1.5, 0.8), (1.72, 0.62), (1.8, 0.3), (2.1, 0.36)),
    *((2.12, 0.72), (1.95, 0.87), (0.85, 1.0), (-1.9, 1.02), (-2.08, 0.85)),
)
_CABIN = ((-1.85, 1.0), (0.85, 0.98), (0.2, 1.46), (-1.45, 1.46))
_ROAD = ((0, 0), (14, 0), (30, 0), (46, 7), (50, 22), (38, 33), (22, 28), (6, 34))
_HUMPS = ((16, 0, 6), (20, 0.9, 1.4), (24, -0.9, 1.4))
_SPEEDS = {0: 7, 1.6: 7, 2.6: 4.5, 5.2: 4.5, 6.5: 9}


def _build_car(shop: Workshop) -> tuple[bpy.types.Object, list[bpy.types.Object]]:
    paint, rubber = shop.material("Car Red", (0.65, 0.03, 0.02), roughness=0.3), shop.material("Rubber", (0.02,) * 3)
    glass, alloy = (
        shop.material("Glass", (0.02, 0.04, 0.06), roughness=0.1),
        shop.material("Alloy", (0.7,) * 3, metallic=1, roughness=0.4),
    )
    chassis = shop.place("Car", shop.mesh("Car", paint, partial(add_prism, outline=_BODY, width=1.76)))
    shop.attach("Cabin", chassis, glass, partial(add_prism, outline=_CABIN, width=1.56))
    shop.attach("Roof", chassis, paint, partial(add_box, size=(1.72, 1.6, 0.05), centre=(-0.63, 0, 1.47)))
    tyre = partial(add_rod, start=(0, -_WIDTH / 2, 0), end=(0, _WIDTH / 2, 0), radius=_RADIUS, segments=40)
    wheels = []
    for end, x in (("Front", 1.325), ("Rear", -1.325)):
        for side, y in (("Left", 0.79), ("Right", -0.79)):
            wheels.append(
                shop.place(f"{end} {side} Wheel", shop.mesh("Tyre", rubber, tyre, smooth=True), (x, y, _RADIUS))
            )
            shop.attach("Hub", wheels[-1], alloy, partial(add_bosses, radius=0.24, width=_WIDTH + 0.02, count=5))
    return chassis, wheels


def _build_road(shop: Workshop) -> bpy.types.Object:
    """The curve, flat and wide, is the road's surface too."""
    curve: Any = bpy.data.curves.new("Road", "CURVE")
    curve.dimensions, curve.extrude, curve.twist_mode = "3D", 3 * shop.units_per_metre, "Z_UP"
    spline = curve.splines.new("BEZIER")
    spline.bezier_points.add(len(_ROAD) - 1)
    for point, place in zip(spline.bezier_points, _ROAD, strict=True):
        point.co, point.tilt = shop.point((*place, 0.004)), math.pi / 2
        point.handle_left_type = point.handle_right_type = "AUTO"
    spline.resolution_u = 32
    curve.materials.append(shop.material("Asphalt", (0.09, 0.09, 0.1)))
    return shop.place("Road", curve)


def _build(shop: Workshop) -> None:
    slab = partial(add_box, size=(600, 600, 1), centre=(0, 0, -0.5))
    solids = [shop.place("Ground", shop.mesh("Ground", shop.material("Verge", (0.16, 0.22, 0.08)), slab))]
    yellow, arc = shop.material("Hump Yellow", (0.85, 0.6, 0.03)), [math.pi * step / 12 for step in range(13)]
    for x, y, width in _HUMPS:
        hump = partial(
            add_prism, outline=[(0.5 * math.cos(angle), 0.12 * math.sin(angle) ** 2) for angle in arc], width=width
        )
        solids.append(shop.place("Hump", shop.mesh("Hump", yellow, hump, smooth=True), (x, y, 0)))
    for solid in solids:
        add_body(solid, "STATIC")
        body_settings(solid).shapes[0].friction = 0.8
    chassis, wheels = _build_car(shop)
    vehicle = add_vehicle(chassis, wheels, "CAR", mass=1400, path=_build_road(shop))
    vehicle.driven_axles = "FRONT"
    shop.key(vehicle.driver, "speed", {second: speed * shop.units_per_metre for second, speed in _SPEEDS.items()})
    shop.light_and_frame(eye=(6.2, -6.4, 2.1), target=(0, 0, 0.6), focal_length=48)
    shop.follow_with_camera(chassis)


EXAMPLE = Example(_build, seconds=17, picture_seconds=4.2)
