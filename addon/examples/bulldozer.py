"""A 20 t bulldozer cuts through a bank, pushes the soil into a heap, and backs off."""

from __future__ import annotations

import cmath
import math

import bpy

from ..groups import disable_collisions
from ..joining import add_joint
from ..shovels import add_shovel
from . import bulldozer_looks as looks
from .bodywork import Bodyshop
from .building_site import add_site
from .crawler import Crawler
from .rams import Ram
from .workshop import Example, Workshop

_CRAWLER = Crawler(wheelbase=3.1, gauge=1.95, shoe_width=0.56, shoe_count=42, roller_count=5, top_speed=2.0)
_LIFT_RAM = Ram(bore=0.11, rod=0.065, closed=1.15, stroke=0.95, pressure=21e6, max_speed=0.4)
_THROTTLE = {0: 0, 0.8: 0.5, 11: 0.5, 12: 0, 12.6: 0, 13.6: -0.8, 17: -0.8, 18: 0}
# Of the cutting edge, over the plane that the tracks stand on.
_EDGE_HEIGHTS = {0: looks.EDGE[1], 1.5: -0.03, 10.6: -0.03, 12.6: 0.35, 15: 0.6}


def _bank(x: float, y: float) -> float:
    """It lies across the machine's way, and slopes out to level ground on all sides."""
    along, across = (x - 7.5) / 4, y / 7
    return 0.23 * max(0.0, 1 - along**4) ** 2 * max(0.0, 1 - across**4) ** 2


def _ram_length(edge_height: float) -> float:
    """Points are X + iZ. The blade and its arms turn as one about the trunnions."""
    trunnion, foot = complex(*looks.TRUNNION), complex(*looks.RAM_FOOT)
    edge, eye = (complex(*looks.EDGE) + complex(*point) - trunnion for point in ((0, 0), looks.RAM_EYE))
    lift = math.asin((edge_height - trunnion.imag) / abs(edge)) - cmath.phase(edge)
    return abs(trunnion + eye * cmath.rect(1, lift) - foot)


def _build_tractor(bodyshop: Bodyshop) -> bpy.types.Object:
    look = {**looks.TRACTOR, "Yellow": (*looks.TRACTOR["Yellow"], *_CRAWLER.frames())}
    tractor = bodyshop.add_part("Tractor", look, 17_300)
    bodyshop.add_box_shape(tractor, (3.9, 1.3, 1.3), (-0.25, 0, 1.1))
    bodyshop.shop.key(_CRAWLER.rig(bodyshop, tractor, 17_300), "throttle", _THROTTLE)
    return tractor


def _build_blade(bodyshop: Bodyshop, tractor: bpy.types.Object) -> bpy.types.Object:
    blade = bodyshop.add_part("Blade", looks.BLADE_FITTINGS, 1800, (looks.EDGE[0], 0, looks.EDGE[1]))
    bodyshop.add_plates(blade, "Steel", looks.BLADE_PLATES)
    lengths = {seconds: _ram_length(height) for seconds, height in _EDGE_HEIGHTS.items()}
    (foot_x, foot_z), (eye_x, eye_z), arms = looks.RAM_FOOT, looks.RAM_EYE, []
    for name, side in (("Left", 1), ("Right", -1)):
        trunnion = (looks.TRUNNION[0], side * looks.ARM_OFFSET, looks.TRUNNION[1])
        arms.append(bodyshop.add_part(f"{name} Push Arm", looks.PUSH_ARM, 400, trunnion))
        bodyshop.add_box_shape(arms[-1], *looks.ARM_BEAM)
        add_joint("HINGE", arms[-1], tractor, axis="Y", name=f"{name} Trunnion")
        add_joint("LOCK", arms[-1], blade, location=blade.location[:], name=f"{name} Brace")
        y = side * looks.RAM_OFFSET
        _LIFT_RAM.add(bodyshop, f"{name} Lift Ram", (tractor, (foot_x, y, foot_z)), (blade, (eye_x, y, eye_z)), lengths)
    disable_collisions([tractor, blade, *arms])
    return blade


def _make_shovel(shop: Workshop, blade: bpy.types.Object) -> None:
    (heel_x, heel_z), (edge_x, edge_z) = looks.BLADE_PROFILE[-2:]
    edge, top = (
        [shop.point((x, side * looks.BLADE_WIDTH / 2, z)) for side in (1, -1)]
        for x, z in (looks.BLADE_PROFILE[-1], looks.BLADE_PROFILE[0])
    )
    add_shovel(blade, cutting_edge=edge, top_edge=top, cutting_direction=(edge_x - heel_x, 0, edge_z - heel_z))


def _build(shop: Workshop) -> None:
    add_site(shop, size=(28, 16), centre=(8, 0, 0), relief=_bank)
    bodyshop = Bodyshop(shop)
    _make_shovel(shop, _build_blade(bodyshop, _build_tractor(bodyshop)))
    shop.light_and_frame(eye=(19, -9, 4.8), target=(9.8, 0, 0.6), focal_length=36, sun_angles=(60, 105))


EXAMPLE = Example(_build, seconds=18.5, picture_seconds=10.6)
