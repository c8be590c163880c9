"""Kinetic and gravitational energy."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..dynamics.world import World
from ..math import poses
from ..merging.feature import Merging
from ..terrain.feature import Terrains
from ..wire.feature import Wires
from ..wire.handle import WireHandle


class Energy(NamedTuple):
    """In joules. `potential` is that of gravity, and is zero at the world's origin."""

    kinetic: float
    potential: float

    @property
    def total(self) -> float:
        return self.kinetic + self.potential


# Velocities belong to the middle of the last substep, so heights are taken there too. Then a free fall keeps its sum:
#   T = ½ m v²,   V = −m g · (x − v h / 2)
def _of_points(world: World, masses: np.ndarray, positions: np.ndarray, velocities: np.ndarray) -> np.ndarray:
    clock: Any = world.clock[0]
    middles = positions - velocities * (clock["last_substep"] / 2)
    return np.array([masses @ (velocities**2).sum(1) / 2, -masses @ (middles @ clock["gravity"])])


def energy_of_bodies(world: World, indices: np.ndarray) -> Energy:
    world.refresh()
    mass, inertia, position, orientation, velocity, spin = (
        world.bodies[name][indices]
        for name in ("mass", "inertia", "position", "orientation", "last_velocity", "last_spin")
    )
    kinetic, potential = _of_points(world, mass, position, velocity).tolist()
    own_spin = poses.rotate(orientation * (1, -1, -1, -1), spin)
    return Energy(kinetic + float((inertia * own_spin**2).sum()) / 2, potential)


def total_energy(world: World) -> Energy:
    """Of all dynamic bodies, cables, shoes, wires and loose soil."""
    bodies, wires, terrains = world.bodies, world.feature(Wires), world.feature(Terrains)
    is_counted = (bodies["is_dynamic"] & (bodies["idle_run"] == 0)) | bodies["is_resting"]
    if lumps := world.bodies_of.get(Merging):  # they repeat their members
        is_counted[world.index_of(lumps[0]) : world.index_of(lumps[-1]) + 1] = False
    energy = np.array(energy_of_bodies(world, np.flatnonzero(is_counted)))
    for wire in map(WireHandle, wires.strands.values() if wires else ()):
        energy += _of_points(world, wire.masses, wire.points, wire.velocities)
    if terrains:
        soil = terrains.loose.particles[: terrains.tally["particles"]]
        energy += _of_points(world, soil["mass"], soil["position"], soil["travel"])
    return Energy(*energy.tolist())
