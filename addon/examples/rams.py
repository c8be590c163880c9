"""Hydraulic rams: linear actuators with the size and the strength that their bores give."""

from __future__ import annotations

import math
from dataclasses import dataclass

import bpy
from mathutils import Matrix

from ..actuators import add_actuator
from ..properties import joint_settings
from .bodywork import Bodyshop
from .workshop import Point, Workshop

# A body, and a place in its own frame.
Mount = tuple[bpy.types.Object, Point]
_BARREL_WALL = 0.025


def _add_pin(shop: Workshop, name: str, mount: Mount) -> bpy.types.Object:
    empty = shop.place(name, None, mount[1], (math.pi / 2, 0, 0))
    empty.parent, empty.empty_display_size = mount[0], 0.1 * shop.units_per_metre
    return empty


@dataclass(frozen=True)
class Ram:
    """In SI units. `closed` is the distance between its pins when the rod is in."""

    bore: float
    rod: float
    closed: float
    stroke: float
    pressure: float
    max_speed: float

    def add(self, bodyshop: Bodyshop, name: str, barrel: Mount, rod: Mount, lengths: dict[float, float]) -> None:
        """`lengths` are from pin to pin by the second, and begin with the one that the machine is modelled with."""
        shop, units, start = bodyshop.shop, bodyshop.shop.units_per_metre, lengths[0]
        pins = _add_pin(shop, f"{name} Foot", barrel), _add_pin(shop, f"{name} Eye", rod)
        extension = (start - self.closed) / self.stroke
        joint = joint_settings(add_actuator(*pins, stroke=self.stroke * units, extension=extension, name=name))
        for tube, across, paint in (
            (joint.base, self.bore + 2 * _BARREL_WALL, "Black"),
            (joint.body, self.rod, "Chrome"),
        ):
            scale = across * units / (2 * tube.data.vertices[0].co.xy.length)
            tube.data.transform(Matrix.Diagonal((scale, scale, 1, 1)))
            tube.data.materials.append(bodyshop.paints[paint])
        joint.slide.target_speed.enabled, servo = False, joint.slide.target_position
        servo.enabled = servo.use_limit = servo.use_min_force = servo.use_max_speed = True
        servo.max_speed = self.max_speed * units
        # A ram pulls less than it pushes, since the rod takes up a part of the piston.
        servo.max_force = self.pressure * math.pi / 4 * self.bore**2
        servo.min_force = -self.pressure * math.pi / 4 * (self.bore**2 - self.rod**2)
        shop.key(servo, "position", {seconds: (length - start) * units for seconds, length in lengths.items()})
