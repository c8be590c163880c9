"""A hose is dressed along an arm of four servo joints, with a loop at each for it to bend and twist in."""

from __future__ import annotations

from functools import partial
from typing import Any

import bpy

from ..joining import add_joint
from ..lines import add_cable
from ..properties import joint_settings, line_settings, object_settings
from ..rigging import add_body
from .workshop import Example, Point, Workshop, add_box, add_rod

_Rods = tuple[tuple[Point, Point, float], ...]
# Each link's pivot and axis, its rods as two ends and a radius from the pivot, and its angles by the second.
_LINKS: dict[str, tuple[Point, Any, _Rods, dict[float, float]]] = {
    "Turret": (
        (0, 0, 0.25),
        "Z",
        (((0, 0, 0), (0, 0, 0.25), 0.17), ((0, -0.15, 0.35), (0, 0.15, 0.35), 0.15)),
        {0.5: 0, 2.5: -0.7, 5.5: 0.7, 8: 0},
    ),
    "Upper Arm": ((0, 0, 0.6), "Y", (((0, 0, 0), (0, 0, 0.95), 0.095),), {0.5: 0, 3: 0.6, 5.5: -0.25, 8: 0}),
    "Forearm": (
        (0, 0, 1.6),
        "Y",
        (((0, -0.13, 0), (0, 0.13, 0), 0.12), ((0, 0, 0), (0.95, 0, 0), 0.075)),
        {0.5: 0, 2: -0.5, 4: 0.45, 6: -0.3, 8: 0},
    ),
    "Nozzle": (
        (1.0, 0, 1.6),
        "Y",
        (((0, -0.1, 0), (0, 0.1, 0), 0.09), ((0, 0, 0), (0.32, 0, 0), 0.05), ((0.32, 0, 0), (0.45, 0, 0), 0.02)),
        {0.5: 0, 2.5: 0.9, 5: -0.4, 8: 0},
    ),
}
# The hose's route: what it is clamped to, if anything, where, and the bracket's foot.
_ROUTE: tuple[tuple[str, Point, Point], ...] = (
    ("Floor", (-1.0, 0, 0.05), (-1.0, 0, 0)),
    ("", (-0.85, 0, 0.5), ()),
    ("", (-0.4, 0, 0.55), ()),
    ("Upper Arm", (-0.17, 0, 0.95), (0, 0, 0.95)),
    ("Upper Arm", (-0.17, 0, 1.25), (0, 0, 1.25)),
    ("", (-0.3, 0, 1.65), ()),
    ("", (-0.05, 0, 1.92), ()),
    ("Forearm", (0.35, 0, 1.75), (0.35, 0, 1.6)),
    ("Forearm", (0.65, 0, 1.75), (0.65, 0, 1.6)),
    ("", (1.05, 0, 1.95), ()),
    ("Nozzle", (1.27, 0, 1.68), (1.27, 0, 1.6)),
)
_DIAMETER = 0.05


def _fill_rods(geometry: Any, rods: _Rods) -> None:
    for rod in rods:
        add_rod(geometry, *rod, segments=32)


def _build_arm(shop: Workshop, dark: bpy.types.Material) -> dict[str, bpy.types.Object]:
    paint = shop.material("Arm White", (0.7, 0.7, 0.68), roughness=0.35)
    pedestal = partial(_fill_rods, rods=(((0, 0, 0), (0, 0, 0.25), 0.26),))
    above, links = shop.place("Pedestal", shop.mesh("Pedestal", dark, pedestal, smooth=True)), {}
    add_body(above, "STATIC")
    for name, (pivot, axis, rods, angles) in _LINKS.items():
        links[name] = shop.place(name, shop.mesh(name, paint, partial(_fill_rods, rods=rods), smooth=True), pivot)
        add_body(links[name], "DYNAMIC", shape="CONVEX_HULL")
        servo = joint_settings(add_joint("HINGE", links[name], above, axis=axis)).turn.target_position
        servo.enabled, servo.use_limit, servo.max_force = True, True, 3000
        shop.key(servo, "position", angles)
        above = links[name]
    return links


def _add_bracket(shop: Workshop, dark: bpy.types.Material, parent: bpy.types.Object, place: Point, foot: Point) -> None:
    def fill(geometry: Any) -> None:
        add_rod(geometry, foot, place, 0.014, 16)
        add_box(geometry, (0.065,) * 3, place)

    bracket = shop.place("Bracket", shop.mesh("Bracket", dark, fill, smooth=True))
    bracket.parent, bracket.location = parent, -parent.location
    object_settings(bracket).is_attached = False


def _build(shop: Workshop) -> None:
    dark = shop.material("Graphite", (0.04, 0.04, 0.045))
    slab = partial(add_box, size=(60, 60, 0.1), centre=(0, 0, -0.05))
    floor = shop.place("Floor", shop.mesh("Floor", shop.material("Floor", (0.25, 0.27, 0.3)), slab))
    add_body(floor, "STATIC")
    holders = _build_arm(shop, dark) | {"Floor": floor}
    route = [(holders[name], shop.point(place)) if name else shop.point(place) for name, place, _ in _ROUTE]
    hose = add_cable(route, diameter=_DIAMETER * shop.units_per_metre, name="Hose")
    hose.data.materials.append(shop.material("Hose Orange", (0.9, 0.2, 0.01), roughness=0.45))  # type: ignore[union-attr]
    cable = line_settings(hose)
    cable.resolution, cable.density = 12, 1100
    cable.stretch.youngs_modulus, cable.bend.youngs_modulus, cable.twist.youngs_modulus = 1e8, 8e6, 8e6
    for name, place, foot in _ROUTE:
        if name:
            _add_bracket(shop, dark, holders[name], place, foot)
    shop.light_and_frame(eye=(1.6, -4.9, 1.9), target=(0.25, 0, 1.15), focal_length=36)


EXAMPLE = Example(_build, seconds=8.5, picture_seconds=2.2)
