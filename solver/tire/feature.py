"""A model's tyres in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..assemblies import Assemblies
from ..dynamics.feature import Feature
from ..dynamics.rows import SPRING
from ..dynamics.state import DIRECT
from ..dynamics.world import World
from ..jit import zeros
from ..math import poses
from ..model import Model
from ..wheel.outline import unit
from .kernels import Carcass, write_tire_rows
from .model import Tire

_ROW_MODES = ("radial", "radial", "lateral", "bending", "bending", "torsional")
# Three still carry a tyre that lies on its side.
_POINTS_PER_PATCH = 3


class Tires(Feature):
    kernels = (write_tire_rows,)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.tires)

    def __init__(self, model: Model, world: World) -> None:
        self._world, self._tires = world, list(model.tires)
        sprung = [(tire, tire.rim) for tire in model.tires if tire.rim]
        self._carcasses, assemblies = zeros(Carcass, len(sprung)), Assemblies(model)
        for (tire, rim), carcass in zip(sprung, self._carcasses, strict=True):
            self._add_springs(tire, carcass)
            for part in assemblies.carrying([rim]):
                world.exclude_pair(world.index_of(part), world.index_of(tire.body), is_active=True)

    def _add_springs(self, tire: Tire, carcass: Any) -> None:
        world, (centre, axle, radius) = self._world, tire._circle()
        rim, body = sides = [world.index_of(tire.rim), world.index_of(tire.body)]
        block = carcass["block"] = world.add_block(sides, [row >= 3 for row in range(6)], DIRECT)
        carcass["hub"], carcass["centre"] = world.point_on(rim, centre), world.point_on(body, centre)
        carcass["axle"] = world.direction_on(rim, axle)
        carcass["spoke"] = unit(np.cross(axle, np.eye(3)[np.abs(axle).argmin()]))
        carcass["seat"] = poses.multiply(
            world.bodies["orientation"][rim] * (1, -1, -1, -1), world.bodies["orientation"][body]
        )
        system = world.rows.system
        rows, system.blocks["size"][block] = system.rows[system.blocks["first_row"][block] :][:6], radius
        rows["law"], rows["min_force"], rows["max_force"] = SPRING, -math.inf, math.inf
        for name in ("stiffness", "damping"):
            rows[name] = [getattr(tire, f"{mode}_{name}") for mode in _ROW_MODES]
        world.bodies["is_wheel"][sides] = True
        speeds = ("last_velocity", "last_spin")
        if world.bodies["is_dynamic"][body] and not any(world.bodies[name][body].any() for name in speeds):
            for name in speeds:
                world.bodies[name][body] = world.bodies[name][rim]

    def start(self) -> None:
        world, colliders = self._world, self._world.detector.colliders
        for tire in self._tires:
            body = world.index_of(tire.body)
            own = colliders["body"] == body
            colliders["points_per_patch"][own] = _POINTS_PER_PATCH
            if (tire.forward_grip, tire.sideways_grip) != (1, 1):
                colliders["has_tread"][own], colliders["tread_axis"][own] = (
                    True,
                    world.direction_on(body, tire._circle()[1]),
                )
                colliders["share_along"][own], colliders["share_across"][own] = tire.forward_grip, tire.sideways_grip

    def state(self) -> Iterator[Any]:
        yield self._carcasses

    def write_rows(self) -> None:
        if len(self._carcasses):
            write_tire_rows(self._world.bodies, self._carcasses, self._world.rows.system, False)

    def look_ahead(self) -> None:
        if len(self._carcasses):
            write_tire_rows(self._world.bodies, self._carcasses, self._world.rows.system, True)
