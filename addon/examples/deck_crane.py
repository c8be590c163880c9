"""A moored workboat in waves heels as its crane lifts a 7 t sinker off the seabed and out of the water."""

from __future__ import annotations

import math

import bpy

from ..floating import set_mass_from_draught
from ..joining import add_joint
from ..lines import add_wire
from ..properties import body_settings, joint_settings, line_settings, water_settings
from ..rigging import add_body
from ..waters import add_sea, add_wave
from . import workboat_looks as looks
from .bodywork import Bodyshop, box
from .workshop import Example, Workshop

_DEPTH = 4.0
_PEDESTAL = (-3.0, 0.0, looks.DECK + 1.1)
_CRANE_MASS, _LOAD_MASS = 6000, 7000
# With the crane's, it lies over the centre of buoyancy.
_CENTRE_OF_MASS = (-0.85, 0.0, 0.65)
# Each one's height, length and direction in degrees. The swell comes from ahead.
_WAVES = ((0.55, 19, 176), (0.22, 8.3, 205), (0.1, 3.7, 140))


def _add_sea(works: Bodyshop) -> None:
    shop, units = works.shop, works.shop.units_per_metre
    sea = add_sea(size=90 * units, wave_height=0)
    for home in sea.users_collection:
        home.objects.unlink(sea)
    shop.collection.objects.link(sea)
    water_settings(sea).renderer.detail, water_settings(sea).current = 10, shop.point((-0.15, 0, 0))
    for number, (height, length, degrees) in enumerate(_WAVES):
        add_wave(sea, height=height * units, length=length * units, direction=math.radians(degrees), phase=2.0 * number)
    seabed = works.mesh("Seabed", {"Seabed": [box((600, 600, 1), (0, 0, -_DEPTH - 0.5))]})
    add_body(shop.place("Seabed", seabed), "STATIC")


def _add_boat(works: Bodyshop) -> bpy.types.Object:
    shop = works.shop
    boat = shop.place("Workboat", works.mesh("Workboat", looks.HULL))
    body = add_body(boat, "DYNAMIC", shape="CONVEX_HULL")
    body.attach_children = False
    body.use_center_of_mass, body.center_of_mass = True, shop.point(_CENTRE_OF_MASS)
    shop.place("Upperworks", works.mesh("Upperworks", looks.UPPERWORKS)).parent = boat
    body.mass = set_mass_from_draught(boat) - _CRANE_MASS
    return boat


def _moor(works: Bodyshop, boat: bpy.types.Object) -> None:
    shop, mesh = works.shop, works.mesh("Dolphin", looks.dolphin(_DEPTH))
    for number, bollard in enumerate(looks.BOLLARDS, 1):
        post = (math.copysign(16, bollard[0]), math.copysign(10, bollard[1]), 2.0)
        dolphin = shop.place(f"Dolphin {number}", mesh, (*post[:2], 0))
        route = [(boat, shop.point(bollard)), (dolphin, shop.point(post))]
        line = add_wire(route, diameter=0.08 * shop.units_per_metre, preset="FIBRE_ROPE", name=f"Mooring Line {number}")
        line_settings(line).length = 1.05 * math.dist(bollard, post) * shop.units_per_metre
        line.data.materials.append(works.paints["Rope"])  # type: ignore[union-attr]


def _over_the_side(point: tuple[float, float, float]) -> tuple[float, float, float]:
    """From the crane's frame, as it is slewed to starboard."""
    return _PEDESTAL[0], -point[0], _PEDESTAL[2] + point[2]


def _add_crane(works: Bodyshop, boat: bpy.types.Object) -> None:
    shop, units = works.shop, works.shop.units_per_metre
    crane = works.add_part("Crane", looks.CRANE, _CRANE_MASS, _PEDESTAL, (0, 0, -math.pi / 2))
    works.add_box_shape(crane, (2.4, 1.2, 1.6), (-0.4, 0, 0.9))
    body_settings(crane).use_center_of_mass, body_settings(crane).center_of_mass = True, shop.point((0, 0, 1.6))
    slew = joint_settings(add_joint("HINGE", crane, boat, name="Slew")).turn.target_position
    slew.enabled, slew.use_limit, slew.max_force = True, True, 300_000

    tip, rest = _over_the_side(looks.TIP), -_DEPTH + looks.SINKER[2] / 2
    load = works.add_part("Sinker", looks.LOAD, _LOAD_MASS, (*tip[:2], rest))
    works.add_box_shape(load, looks.SINKER, (0, 0, 0))
    stops = [(crane, _over_the_side(looks.DRUM)), (crane, tip), (load, (*tip[:2], rest + looks.SINKER[2] / 2 + 0.7))]
    wire = add_wire([(parent, shop.point(place)) for parent, place in stops], diameter=0.036 * units, name="Hoist Wire")
    wire.data.materials.append(works.paints["Black"])  # type: ignore[union-attr]
    hoist = line_settings(wire)
    hoist.length = (sum(math.dist(stops[1][1], place) for _, place in stops) + 0.4) * units
    hoist.route[1].type, winch = "EYE", hoist.route[0]
    winch.type, winch.use_limit, winch.max_force = "WINCH", True, 150_000
    shop.key(winch, "speed", {1: 0, 3: -0.7 * units, 11: -0.7 * units, 13: 0})


def _build(shop: Workshop) -> None:
    works = Bodyshop(shop, looks.PAINTS)
    _add_sea(works)
    boat = _add_boat(works)
    _add_crane(works, boat)
    _moor(works, boat)
    shop.light_and_frame(eye=(-36, -9.5, 6), target=(-3, -2.6, 3.3), focal_length=45, sun_angles=(50, -35))


EXAMPLE = Example(_build, seconds=22.0, picture_seconds=15.0)
