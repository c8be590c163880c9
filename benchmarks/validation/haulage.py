"""A tipper truck, and the rocks that an emitter loads it with. It starts at the origin and faces +X."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from drawbar.solver import (
    Body,
    Box,
    ConvexHull,
    Cylinder,
    Emitter,
    Hinge,
    Material,
    Model,
    Motion,
    Simulation,
    Suspension,
    TargetPosition,
    Template,
    Vehicle,
    Wheel,
)

from .case import Z_TO_Y
from .machines import GRIP, ground

STONE = Material(density=2600, friction=0.7)
_FLOOR, _LENGTH, _WIDTH, _SIDES = 1.4, 4.6, 2.3, 1.1


def rocks(size: float = 0.2, count: int = 4) -> list[Body]:
    random, found = np.random.default_rng(3), []
    for number in range(count):
        points = random.normal(size=(14, 3))
        points *= size / 2 * np.array([1.15, 1.0, 0.75]) / np.linalg.norm(points, axis=1, keepdims=True)
        found.append(Body(name=f"Rock {number + 1}", shapes=[ConvexHull(points=points, material=STONE)]))
    return found


def tipper(rock_count: int = 1500, size: float = 0.22, **model: Any) -> Model:
    """Its bodies are the chassis, the bed, the tailgate and four wheels. Its joints tip the bed and open the gate."""
    chassis = Body(name="Chassis", shapes=[Box(size=(6.5, 1.0, 0.4))], position=(0.6, 0, 0.95), mass=7000)
    walls: list[Any] = [
        Box(size=(_LENGTH, _WIDTH, 0.1), position=(0, 0, -0.05)),
        Box(size=(0.1, _WIDTH, _SIDES), position=(_LENGTH / 2 + 0.05, 0, _SIDES / 2)),
    ]
    walls += [
        Box(size=(_LENGTH, 0.1, _SIDES), position=(0, side * (_WIDTH / 2 + 0.05), _SIDES / 2)) for side in (-1, 1)
    ]
    bed = Body(name="Bed", shapes=walls, position=(0, 0, _FLOOR), mass=2500)
    rear = -_LENGTH / 2 - 0.05
    gate = Body(
        name="Tailgate", shapes=[Box(size=(0.1, _WIDTH, _SIDES))], position=(rear, 0, _FLOOR + _SIDES / 2), mass=250
    )
    joints: list[Any] = [
        Hinge(
            body=body,
            base=base,
            position=(rear, 0, height),
            orientation=Z_TO_Y,
            target_position=TargetPosition(max_speed=speed),
        )
        for body, base, height, speed in ((bed, chassis, _FLOOR - 0.15, 0.1), (gate, bed, _FLOOR + _SIDES, 1.0))
    ]
    tyre = Cylinder(radius=0.55, height=0.4, orientation=Z_TO_Y, material=GRIP)
    tyres = [Body(name="Tyre", shapes=[tyre], position=(x, y, 0.55), mass=200) for x in (2.8, -1.4) for y in (1, -1)]
    springs = Suspension(stiffness=1.2e6, damping=1e5)
    chute = Body(
        name="Chute", motion=Motion.STATIC, shapes=[Box(size=(4.2, 1.9, 0.6), is_sensor=True)], position=(0, 0, 2.9)
    )
    templates = [Template(body=rock) for rock in rocks(size)]
    return Model(
        bodies=[chassis, bed, gate, *tyres, chute, ground()],
        joints=joints,
        wheels=[Wheel(body=each, chassis=chassis, suspension=replace(springs)) for each in tyres],
        vehicles=[Vehicle(chassis=chassis, brake=1, top_speed=10)],
        emitters=[Emitter(body=chute, templates=templates, rate=400, maximum=rock_count, velocity=(0, 0, -1))]
        if rock_count
        else [],
        **model,
    )


def drive(simulation: Simulation, model: Model, speed: float, seconds: float) -> None:
    """Gains that speed evenly."""
    vehicle = simulation.vehicle(model.vehicles[0])
    for throttle in np.linspace(vehicle.speed, speed, round(seconds / model.step)) / model.vehicles[0].top_speed:
        vehicle.set(throttle=throttle, brake=0)
        simulation.step()
