"""A model's wheel joints in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..assemblies import Assemblies
from ..dynamics.feature import Feature
from ..dynamics.probes import frictions_against
from ..dynamics.state import DIRECT
from ..dynamics.world import World
from ..jit import zeros
from ..materials import Material
from ..model import Model
from ..tire.model import Tire
from .kernels import advance_wheels, write_wheel_rows
from .model import WHEEL_CONTROLS, Wheel, WheelContact
from .outline import unit
from .rays import keep_ray_forces, write_ray_rows
from .records import BUMP_ROW, CAMBER_ROW, ROW_COUNT, SPRING_ROW, Ray, WheelRecord
from .sizing import size_wheels


class Wheels(Feature):
    kernels = (write_wheel_rows, advance_wheels, write_ray_rows, keep_ray_forces)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.wheels)

    def __init__(self, model: Model, world: World) -> None:
        self._model, self.world, self.sizings = model, world, size_wheels(model)
        self.index_of = {wheel: index for index, wheel in enumerate(model.wheels)}
        self.records = zeros(WheelRecord, len(model.wheels))
        for wheel, record in zip(model.wheels, self.records, strict=True):
            self._add_joint(wheel, record)
            self._add_suspension(wheel, record)
        self._cast = [wheel for wheel in model.wheels if wheel.contact == WheelContact.RAY]
        self.rays, self.has_transients = zeros(Ray, len(self._cast)), bool(self._cast)

    def _add_joint(self, wheel: Wheel, record: Any) -> None:
        world, (centre, axle, record["radius"]) = self.world, wheel._circle()
        chassis, body = world.index_of(wheel.chassis), world.index_of(wheel.body)
        record["block"] = world.add_block([chassis, body], [row >= CAMBER_ROW for row in range(ROW_COUNT)], DIRECT)
        world.rows.system.blocks["size"][record["block"]] = record["radius"]
        world.exclude_pair(chassis, body, is_active=True)
        record["anchor"], record["hub"] = world.point_on(chassis, centre), world.point_on(body, centre)
        record["up"] = world.direction_on(chassis, unit(wheel.up))
        record["straight_axle"], record["axle"] = world.direction_on(chassis, axle), world.direction_on(body, axle)
        for name in WHEEL_CONTROLS:
            record[name] = getattr(wheel, name)
        record["min_torque"], world.bodies["is_wheel"][body] = -wheel.max_torque, True
        carrier, own = world.bodies[chassis], world.bodies[body]
        if own["is_dynamic"] and not (own["last_velocity"].any() or own["last_spin"].any()):
            own["last_velocity"] = carrier["last_velocity"] + np.cross(
                carrier["last_spin"], centre - carrier["position"]
            )
            rolling = own["last_velocity"] @ np.cross(axle, unit(wheel.up)) / record["radius"]
            own["last_spin"] = carrier["last_spin"] + rolling * axle
        record["spin"] = (own["last_spin"] - carrier["last_spin"]) @ axle

    def rows_of(self, wheel: Wheel) -> Any:
        system = self.world.rows.system
        first = system.blocks["first_row"][self.records["block"][self.index_of[wheel]]]
        return system.rows[first : first + ROW_COUNT]

    def _add_suspension(self, wheel: Wheel, record: Any) -> None:
        rows, suspension = self.rows_of(wheel), self.sizings[wheel].suspension
        rows["min_force"], rows["max_force"] = -math.inf, math.inf
        rows["min_force"][BUMP_ROW:CAMBER_ROW] = 0.0
        if suspension:
            rows["stiffness"][SPRING_ROW], rows["damping"][SPRING_ROW] = suspension.stiffness, suspension.damping
            record["is_sprung"], record["slack_travel"] = True, -(suspension.preload or 0) / (suspension.stiffness or 1)
            record["compression"], record["extension"] = suspension.compression, suspension.extension

    def start(self) -> None:
        model, world, colliders = self._model, self.world, self.world.detector.colliders
        tires = {part: tire for tire in model.tires for part in (tire.body, tire.rim)}
        assemblies, places, frictions = Assemblies(model), dict[Any, int](), list[Any]()
        for wheel, ray in zip(self._cast, self.rays, strict=True):
            tire = tires.get(wheel.body) or Tire(body=wheel.body)
            centre, axle, ray["radius"] = (wheel if tire.body is wheel.body else tire)._circle()
            body = ray["body"] = world.index_of(tire.body)
            ray["wheel"], ray["first_row"], ray["is_sliding"] = self.index_of[wheel], -1, True
            ray["hub"], ray["axle"] = world.point_on(body, centre), world.direction_on(body, axle)
            ray["share_along"], ray["share_across"] = tire.forward_grip, tire.sideways_grip
            is_own = np.isin(colliders["body"], [body, world.index_of(wheel.body)])
            own = np.flatnonzero(is_own & ~colliders["is_sensor"])
            colliders["is_enabled"][own] = False
            sizes = colliders["reach"][own] + colliders["rounding"][own]
            ray["own_collider"] = own[sizes.argmax()] if len(own) else -1
            material, groups = next(
                ((each.material, each.groups) for each in tire.body._massive_shapes()), (Material(), ())
            )
            key = (material, tuple(groups), wheel.chassis)
            if key not in places:
                places[key] = len(frictions) * len(colliders)
                frictions.append(frictions_against(material, groups, model, world)[0])
                machine = [world.index_of(part) for part in assemblies.joined_to([wheel.chassis])]
                frictions[-1][np.isin(colliders["body"], machine)] = -1.0
            ray["first_friction"] = places[key]
        self._frictions: Any = np.concatenate([*frictions, []])
        world.rows.reserve_transient_pairs(len(self.rays), 3 * len(self.rays))

    def state(self) -> Iterator[Any]:
        yield from (self.records, self.rays)

    def write_rows(self) -> None:
        world = self.world
        write_wheel_rows(world.bodies, self.records, world.rows.system, world.clock, False)
        if self.has_transients:
            scenery = (world.detector.colliders, world.detector.tree, world.detector.geometry)
            write_ray_rows(self.rays, self.records, self._frictions, *scenery, world.rows.room, world.clock)

    def look_ahead(self) -> None:
        write_wheel_rows(self.world.bodies, self.records, self.world.rows.system, self.world.clock, True)

    def finish_substep(self) -> None:
        advance_wheels(self.world.bodies, self.records, self.world.rows.system, self.world.clock)
        if self.has_transients:
            keep_ray_forces(self.rays, self.world.rows.system)
