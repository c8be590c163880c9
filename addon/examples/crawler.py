"""The tracked undercarriage of the earthmoving machines."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import bpy

from ..properties import is_track, object_settings, track_settings
from ..vehicles import add_vehicle
from .bodywork import Bodyshop, Look, Solid, box, pin, prism
from .workshop import add_bosses

_SHOE_THICKNESS, _WHEEL_WIDTH = 0.07, 0.22
_END_RADIUS, _ROLLER_RADIUS = 0.36, 0.14
# The ends stand clear of the ground, so that the rollers carry the machine.
_END_HEIGHT = _SHOE_THICKNESS + _END_RADIUS + 0.03
# In a unit cube: a plate, its grouser and the two rails of the chain.
_SHOE: Look = {
    "Steel": (
        box((0.94, 1, 0.35), (0, 0, -0.1)),
        prism(((-0.42, 0), (-0.12, 0), (-0.2, 0.65), (-0.34, 0.65)), 1),
        *(box((1.05, 0.07, 0.7), (0, side * 0.23, -0.6)) for side in (-1, 1)),
    )
}


def _sprocket() -> Solid:
    corners = [(_END_RADIUS * (1 if step % 4 < 2 else 0.86), math.tau * step / 48) for step in range(48)]
    return prism([(reach * math.cos(angle), reach * math.sin(angle)) for reach, angle in corners], _WHEEL_WIDTH)


@dataclass(frozen=True)
class Crawler:
    """It stands on the origin and faces +X. `wheelbase` is from the sprocket to the idler."""

    wheelbase: float
    gauge: float
    shoe_width: float
    shoe_count: int
    roller_count: int
    top_speed: float

    def frames(self) -> list[Solid]:
        """The beams that hold each side's wheels."""
        end = self.wheelbase / 2 - 0.3
        outline = ((-end + 0.15, 0.23), (end - 0.15, 0.23), (end, 0.4), (end, 0.58), (-end, 0.58), (-end, 0.4))
        return [prism(outline, _WHEEL_WIDTH + 0.14, side * self.gauge / 2) for side in (-1, 1)]

    def _add_wheels(self, bodyshop: Bodyshop) -> list[bpy.types.Object]:
        end, spacing = self.wheelbase / 2, (self.wheelbase - 1.1) / (self.roller_count - 1)
        rollers = [spacing * (index - (self.roller_count - 1) / 2) for index in range(self.roller_count)]
        places = (
            ("Sprocket", -end, _END_HEIGHT, _END_RADIUS),
            ("Idler", end, _END_HEIGHT, _END_RADIUS),
            *(("Roller", x, _SHOE_THICKNESS + _ROLLER_RADIUS, _ROLLER_RADIUS) for x in rollers),
            ("Carrier Roller", 0, _END_HEIGHT + _END_RADIUS - _ROLLER_RADIUS, _ROLLER_RADIUS),
        )
        wheels = []
        for name, x, z, radius in places:
            disc = _sprocket() if name == "Sprocket" else pin(0, 0, radius, _WHEEL_WIDTH)
            hub = partial(add_bosses, radius=0.75 * radius, width=_WHEEL_WIDTH + 0.04, count=6)
            mesh = bodyshop.mesh(name, {"Black": [disc], "Steel": [hub]})
            for side, y in (("Left", self.gauge / 2), ("Right", -self.gauge / 2)):
                wheels.append(bodyshop.shop.place(f"{side} {name}", mesh, (x, y, z)))
        return wheels

    def rig(self, bodyshop: Bodyshop, chassis: bpy.types.Object, mass: float) -> Any:
        """`mass` is that of the chassis, the wheels and the tracks. Returns the vehicle's settings."""
        shop, wheels = bodyshop.shop, self._add_wheels(bodyshop)
        vehicle = add_vehicle(chassis, wheels, "TRACKED", mass=mass, forward=(1, 0, 0))
        vehicle.top_speed = self.top_speed * shop.units_per_metre
        for wheel in wheels:
            object_settings(wheel).wheel.suspension.enabled = False
        shoe = shop.place("Track Shoe", bodyshop.mesh("Track Shoe", _SHOE))
        shoe.hide_render = shoe.hide_viewport = True
        width, thickness = shop.point((self.shoe_width, _SHOE_THICKNESS))
        for track in map(track_settings, filter(is_track, shop.collection.objects)):
            track.density *= track.width * track.thickness / (width * thickness)  # which keeps its mass
            track.shoe_count, track.width, track.thickness = self.shoe_count, width, thickness
            track.renderer.shoe, track.renderer.use_bounds = shoe, True
            track.renderer.bounds_min, track.renderer.bounds_max = shop.point((-0.5,) * 3), shop.point((0.5,) * 3)
        return vehicle
