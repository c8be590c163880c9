"""A crane hoists 5 t on a four-fall hook block, slews, luffs by a second wire, and sets the load down."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise, product
from typing import Any

import bpy

from ..joining import add_joint
from ..lines import add_wire
from ..properties import joint_settings, line_settings
from ..rigging import add_body, add_shape
from .workshop import Example, Point, Workshop, add_box, add_chain_link, add_rod

_DECK, _FOOT, _GANTRY = 2.0, (0.9, 0, 2.6), (-1.7, 0, 6.2)
_BOOM, _ELEVATION = 10.0, math.radians(48)
_TIP = (_FOOT[0] + _BOOM * math.cos(_ELEVATION), 0, _FOOT[2] + _BOOM * math.sin(_ELEVATION))
_SHEAVE, _GROOVE, _FLANGE, _SPACING = 0.3, 0.05, 0.06, 0.16
_LOAD, _BLOCK_HEIGHT, _HOOK = (1.8, 1.3, 0.9), 3.5, 0.95
_SLEW = math.radians(75)
_LANDING, _LANDING_REACH = 0.9, 6.3


def _fill_house(geometry: Any) -> None:
    add_rod(geometry, (0, 0, 0), (0, 0, 0.25), 1.05, 32)
    add_box(geometry, (3.4, 1.9, 0.3), (-0.6, 0, 0.35))
    add_box(geometry, (0.9, 1.9, 0.9), (-1.85, 0, 0.95))
    add_box(geometry, (1.1, 0.7, 1.3), (0.5, -1.05, 1.1))
    add_rod(geometry, (-0.6, -0.45, 0.9), (-0.6, 0.45, 0.9), 0.32, 24)
    top = (_GANTRY[0], 0, _GANTRY[2] - _DECK)
    add_rod(geometry, (top[0], -0.3, top[2]), (top[0], 0.3, top[2]), 0.2, 24)
    for side, foot in product((-1, 1), (-2.2, 0.2)):
        add_rod(geometry, (foot, 0.8 * side, 0.5), (top[0], 0.3 * side, top[2]), 0.07)


def _fill_boom(geometry: Any) -> None:
    bays = 10
    halves = [0.12, *[0.33] * (bays - 1), 0.12]
    rings = [
        [(_BOOM * bay / bays, y * 0.33, z * half) for y, z in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        for bay, half in enumerate(halves)
    ]
    for bay, (near, far) in enumerate(pairwise(rings)):
        for corner in range(4):
            add_rod(geometry, near[corner], far[corner], 0.045)
            if bay < bays - 1 or corner % 2:
                add_rod(geometry, near[corner - bay % 2], far[corner - 1 + bay % 2], 0.022)
    for along in (0, _BOOM):
        add_rod(geometry, (along, -0.4, 0), (along, 0.4, 0), 0.14 if along == 0 else 0.06, 16)
    for side in (-0.33, 0.33):
        add_box(geometry, (0.4, 0.1, 0.36), (_BOOM, side, 0))


def _fill_block(geometry: Any) -> None:
    for side in (-0.19, 0.19):
        add_rod(geometry, (0, side - 0.02, 0), (0, side + 0.02, 0), 0.24, 32)
        add_box(geometry, (0.3, 0.04, 0.5), (0, side, -0.3))
    add_box(geometry, (0.3, 0.42, 0.14), (0, 0, -0.5))
    angles = [math.radians(degrees) for degrees in range(90, -181, -30)]
    bend = [(0.11 * math.cos(angle), 0, 0.06 - _HOOK + 0.11 * math.sin(angle)) for angle in angles]
    for start, end in pairwise([(0, 0, -0.5), *bend]):
        add_rod(geometry, start, end, 0.04)


def _fill_sheave(geometry: Any) -> None:
    add_rod(geometry, (0, 0, -_GROOVE / 2), (0, 0, _GROOVE / 2), _SHEAVE, 48)
    for side in (-1, 1):
        add_rod(geometry, (0, 0, side * _GROOVE / 2), (0, 0, side * (_GROOVE / 2 + 0.02)), _SHEAVE + _FLANGE, 48)


def _add_sheave(shop: Workshop, name: str, mesh: bpy.types.Mesh, place: Point, base: bpy.types.Object) -> Any:
    """Three cylinders are quicker to collide with than its mesh."""
    sheave = shop.place(name, mesh, place, (math.pi / 2, 0, 0))
    add_body(sheave, "DYNAMIC", shape=None, mass=25)
    for side in (0, -1, 1):
        shape, across = add_shape(sheave, "CYLINDER"), 2 * (_SHEAVE + _FLANGE * abs(side))
        shape.fit, shape.size = "MANUAL", shop.point((across, across, 0.02 if side else _GROOVE))
        shape.location = shop.point((0, 0, side * (_GROOVE / 2 + 0.01)))
    add_joint("HINGE", sheave, base, name=f"{name} Pin")
    return sheave


def _add_frame(shop: Workshop, obj: bpy.types.Object, mass: float, size: Point, centre: Point) -> None:
    shape = add_body(obj, "DYNAMIC", shape="BOX", mass=mass).shapes[0]
    shape.fit, shape.size, shape.location = "MANUAL", shop.point(size), shop.point(centre)


def _add_winch(shop: Workshop, name: str, route: list[Any], speeds: dict[float, float]) -> bpy.types.Object:
    wire = add_wire(route, diameter=0.026 * shop.units_per_metre, name=name)
    winch = line_settings(wire).route[0]
    winch.type, winch.stored_length = "WINCH", 30 * shop.units_per_metre
    winch.use_limit, winch.max_force = True, 250_000
    shop.key(winch, "speed", {seconds: speed * shop.units_per_metre for seconds, speed in speeds.items()})
    return wire


def _build_crane(shop: Workshop, steel: bpy.types.Material) -> bpy.types.Object:
    paint = shop.material("Crane Red", (0.6, 0.04, 0.02), roughness=0.4)
    column = partial(add_rod, start=(0, 0, 0), end=(0, 0, _DECK), radius=0.9, segments=48)
    pedestal = shop.place("Pedestal", shop.mesh("Pedestal", steel, column, smooth=True))
    add_body(pedestal, "STATIC")
    house = shop.place("House", shop.mesh("House", paint, _fill_house, smooth=True), (0, 0, _DECK))
    _add_frame(shop, house, 12_000, (3.4, 1.9, 0.5), (-0.6, 0, 0.25))
    slew = joint_settings(add_joint("HINGE", house, pedestal, name="Slew")).turn.target_position
    slew.enabled, slew.use_limit, slew.max_force = True, True, 400_000
    shop.key(slew, "position", {2: 0, 13: _SLEW})
    boom = shop.place("Boom", shop.mesh("Boom", paint, _fill_boom, smooth=True), _FOOT, (0, -_ELEVATION, 0))
    _add_frame(shop, boom, 1800, (_BOOM - 2, 0.7, 0.5), (_BOOM / 2 - 0.5, 0, -0.05))
    add_joint("HINGE", boom, house, axis="Y", name="Boom Foot")

    yellow = shop.material("Block Yellow", (0.85, 0.55, 0.02), roughness=0.4)
    block = shop.place(
        "Hook Block", shop.mesh("Hook Block", yellow, _fill_block, smooth=True), (_TIP[0], 0, _BLOCK_HEIGHT)
    )
    _add_frame(shop, block, 250, (0.3, 0.42, 0.3), (0, 0, -0.55))
    mesh = shop.mesh("Sheave", steel, _fill_sheave, smooth=True)
    route: list[Any] = [(house, shop.point((-0.8, -0.75 * _SPACING, _DECK + 1.15)))]
    for number in range(2):
        for name, base, height, side in (("Head", boom, _TIP[2], -0.75), ("Block", block, _BLOCK_HEIGHT, -0.5)):
            place = (_TIP[0], (number + side) * _SPACING, height)
            route.append(_add_sheave(shop, f"{name} Sheave {number + 1}", mesh, place, base))
    route.append((boom, shop.point((_TIP[0] - _SHEAVE, 0.9 * _SPACING, _TIP[2] - 0.45))))
    hoist = _add_winch(
        shop, "Hoist Wire", route, {0.3: 0, 1.3: -2, 3.5: -2, 4.5: 0, 11.5: 0, 12.5: 2.2, 15.6: 2.2, 16.6: 0}
    )
    pendant = [(house, shop.point(_GANTRY)), (boom, shop.point((_TIP[0] - 0.7, 0, _TIP[2] - 0.35)))]
    luff = _add_winch(shop, "Luffing Wire", pendant, {3: 0, 6: -0.13, 9: -0.13, 12: 0})
    for wire in (hoist, luff):
        wire.data.materials.append(steel)  # type: ignore[union-attr]
    return block


def _sling_load(shop: Workshop, block: bpy.types.Object, steel: bpy.types.Material) -> None:
    mesh = shop.mesh("Load", shop.material("Load Blue", (0.03, 0.16, 0.4), roughness=0.5), partial(add_box, size=_LOAD))
    load = shop.place("Load", mesh, (_TIP[0], 0, _LOAD[2] / 2))
    add_body(load, "DYNAMIC", mass=5000)
    link = shop.place(
        "Chain Link",
        shop.mesh("Chain Link", steel, partial(add_chain_link, pitch=0.08, wire_radius=0.011), smooth=True),
    )
    link.hide_render = link.hide_viewport = True
    for number, side in enumerate((-1, 1), 1):
        lugs = [(_TIP[0] + end * 0.45 * _LOAD[0], end * side * 0.45 * _LOAD[1], _LOAD[2]) for end in (-1, 1)]
        stops = [(load, lugs[0]), (block, (_TIP[0], 0, _BLOCK_HEIGHT - _HOOK)), (load, lugs[1])]
        route = [(parent, shop.point(place)) for parent, place in stops]
        sling = line_settings(
            add_wire(route, diameter=0.07 * shop.units_per_metre, preset="CHAIN", name=f"Sling {number}")
        )
        sling.route[1].type, sling.route[1].friction = "EYE", 0.5
        sling.renderer.style, sling.renderer.link = "LINKS", link


def _build(shop: Workshop) -> None:
    concrete = shop.material("Quay", (0.3, 0.29, 0.27))
    add_body(
        shop.place("Ground", shop.mesh("Ground", concrete, partial(add_box, size=(400, 400, 1), centre=(0, 0, -0.5)))),
        "STATIC",
    )
    landing = partial(add_box, size=(3.4, 4.5, _LANDING), centre=(_LANDING_REACH, 0, _LANDING / 2))
    timber = shop.material("Timber", (0.35, 0.2, 0.09))
    add_body(shop.place("Landing", shop.mesh("Landing", timber, landing), rotation=(0, 0, _SLEW)), "STATIC")
    steel = shop.material("Steel", (0.07, 0.07, 0.08), metallic=0.6, roughness=0.45)
    _sling_load(shop, _build_crane(shop, steel), steel)
    shop.light_and_frame(eye=(21, -15, 5), target=(2.6, 1.5, 5.0), focal_length=35)


EXAMPLE = Example(_build, seconds=18.0, picture_seconds=6.0)
