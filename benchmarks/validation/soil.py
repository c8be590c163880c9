"""Blades against the fundamental earthmoving equation, and heaps against their angle of repose."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from drawbar.solver import Model, Prismatic, ShovelSettings, Simulation, Soil, TargetSpeed

from .case import CLOSED_FORM, Z_TO_X, Case, G
from .earthworks import blade, level_terrain, pitched

_EQUATION = "Reece's earthmoving equation, at its weakest plane"
_SPEED = 0.1


def earthmoving_draught(soil: Soil, rake: float, friction: float, depth: float, speed: float = 0.0) -> float:
    """Per metre of width. Angles are in radians."""
    planes = np.linspace(0.01, math.pi - rake - friction - soil.friction_angle - 0.01, 2000)
    cot_plane, cot_both = 1 / np.tan(planes), 1 / np.tan(planes + soil.friction_angle)
    weight = soil.density * G * depth**2 * (1 / math.tan(rake) + cot_plane) / 2
    cohesion = soil.cohesion * depth * (1 + cot_plane * cot_both)
    inertia = soil.density * speed**2 * depth * (1 / cot_plane + cot_both) / (1 + 1 / cot_plane / math.tan(rake))
    forces = (weight + cohesion + inertia) / (math.cos(rake + friction) + math.sin(rake + friction) * cot_both)
    return float(forces.min() * math.sin(rake + friction))


def blade_rig(
    preset: str, rake: float, friction: float, *, depth: float = 0.2, width: float = 1.0, **motor: Any
) -> Model:
    """A blade that starts in the ground, on a rail along X. Angles are in radians."""
    terrain = level_terrain(preset, (4, width + 1), 0.05)
    own_friction = math.tan(friction) ** 2 / terrain.material.friction
    shovel = blade(
        width,
        1.0,
        own_friction,
        ShovelSettings(penetration_scale=0),
        position=(-1, 0, -depth),
        orientation=pitched(rake),
    )
    rail = Prismatic(
        body=shovel.body,
        position=(-1, 0, 0),
        orientation=Z_TO_X,
        target_speed=TargetSpeed(**{"speed": _SPEED, **motor}),
    )
    return Model(bodies=[shovel.body], joints=[rail], terrains=[terrain], shovels=[shovel])


def draught(model: Model, step: float) -> float:
    """The rail's mean force from 1 to 3 cm of travel: after the soil has failed, and before a heap has grown."""
    model.step = step
    simulation, forces = Simulation(model), []
    rail = simulation.joint(model.joints[0]).axis("slide")
    while rail.position < 0.03:
        simulation.step()
        forces += [rail.controller_force] if rail.position > 0.01 else []
    return float(np.mean(forces))


def _blade_draught(preset: str, rake: float, friction: float, step: float) -> float:
    return draught(blade_rig(preset, rake, friction), step)


def heap_slopes(preset: str, step: float) -> np.ndarray:
    """Of 2 m³ poured at a point, in degrees: between a quarter and three quarters of its height, in 24 directions."""
    terrain = level_terrain(preset, (6, 6), 0.1)
    simulation = Simulation(Model(terrains=[terrain], step=step))
    ground = simulation.terrain(terrain)
    for _ in range(80):
        ground.pour((0, 0, ground.height_at(0, 0) + 0.3), terrain.soil.density / 40)
        simulation.step(round(0.1 / step))
    simulation.step(round(3 / step))
    radii, ways = np.linspace(3, 0, 601), np.linspace(0, 2 * math.pi, 24, endpoint=False)
    top = ground.heights().max()
    flanks = ground.height_at(np.outer(np.cos(ways), radii), np.outer(np.sin(ways), radii))
    runs = [-np.diff(np.interp([top / 4, 3 * top / 4], np.maximum.accumulate(flank), radii))[0] for flank in flanks]
    return np.degrees(np.arctan2(top / 2, runs))


def _worst_slope(preset: str, step: float) -> float:
    slopes = heap_slopes(preset, step)
    return float(slopes[np.abs(slopes - _repose(preset)).argmax()])


def _repose(preset: str) -> float:
    return math.degrees(Soil.preset(preset).friction_angle)


def _label(preset: str) -> str:
    return preset.lower().replace("_", " ")


CASES = (
    *(
        Case(
            f"Blade 0.2 m deep in {_label(preset)}, rake {rake}°, friction {friction}°: draught, N/m",
            _EQUATION,
            partial(_blade_draught, preset, math.radians(rake), math.radians(friction)),
            earthmoving_draught(Soil.preset(preset), math.radians(rake), math.radians(friction), 0.2),
            0.25,
        )
        for preset in ("SAND", "GRAVEL", "DIRT", "WET_SAND")
        for rake, friction in ((90, 0), (60, 20), (30, 20))
    ),
    *(
        Case(
            f"Poured heap of {_label(preset)}: slope in the worst direction, °",
            CLOSED_FORM,
            partial(_worst_slope, preset),
            _repose(preset),
            3 / _repose(preset),
        )
        for preset in ("SAND", "DIRT")
    ),
)
