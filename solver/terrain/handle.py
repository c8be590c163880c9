"""Reads terrains and shovels in a running simulation."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..jit import zeros
from ..limits import MAX_COORDINATE, MAX_MASS, MAX_SOIL_PARTICLES, MIN_MASS
from ..math import poses
from ..math.vectors import Vec3
from ..problems import Checker
from ..shapes.base import Vector
from .changes import columns_of
from .feature import Terrains
from .model import Terrain
from .particles import pour_particles
from .records import LAYERS
from .tool_records import FACES


class TerrainHandle:
    """Made by `Simulation.terrain`. Grids are laid out as `Terrain.heights`, and particles are those dug from it.

    `ground_mass`, `particle_mass` and `lost_mass`, summed over all terrains, come to what has been poured.
    """

    def __init__(self, terrains: Terrains, terrain: Terrain) -> None:
        self._terrains, self._site, self._name = terrains, terrains.site, terrain.name
        self._number = terrains.index_of[terrain]
        self._ground = terrains.site.grounds[:][self._number]
        self._shape = (int(self._ground["count_x"]), int(self._ground["count_y"]))
        self._first = int(self._ground["first_column"])
        self._columns = terrains.site.columns[self._first : self._first + math.prod(self._shape)]

    def heights(self) -> np.ndarray:
        return (self._columns["height"] - self._ground["corner"][2]).reshape(self._shape)

    def compaction(self) -> np.ndarray:
        """Of the soil at the surface: its density over that of undisturbed soil."""
        return self._top_compaction(self._first + np.arange(len(self._columns))).reshape(self._shape)

    def disturbed(self) -> np.ndarray:
        """Where soil has been cut away or has landed."""
        return self._columns["is_disturbed"].reshape(self._shape).copy()

    def height_at(self, x: ArrayLike, y: ArrayLike) -> Any:
        """The world's Z of the surface over points of the world, and NaN beside the terrain."""
        ground, heights = self._ground, self._columns["height"].reshape(self._shape)
        offsets = np.stack(np.broadcast_arrays(x, y), -1) - ground["corner"][:2]
        places = offsets @ np.stack([ground[f"axis_{axis}"][:2] / ground[f"spacing_{axis}"] for axis in "xy"], 1)
        last = np.subtract(self._shape, 1)
        is_inside = ((places > -1e-9) & (places < last + 1e-9)).all(-1)
        cells = np.clip(np.nan_to_num(places), 0, last - 1).astype(int)
        (i, j), (along, across) = np.moveaxis(cells, -1, 0), np.moveaxis(places - cells, -1, 0)
        near, far = heights[i, j], heights[i + 1, j + 1]
        side = np.where(along > across, heights[i + 1, j], heights[i, j + 1])
        height = near + np.maximum(along, across) * (side - near) + np.minimum(along, across) * (far - side)
        return np.where(is_inside, height, np.nan)[()]

    def particle_poses(self) -> np.ndarray:
        """Rows as in `Simulation.poses`."""
        terrains, particles = self._terrains, self._particles()
        steps = terrains.world.steps
        seconds = ((steps - 1) % terrains.steps_per_round + 1) * terrains.world.step_length if steps else 0.0
        half = particles["spin"] * (seconds / 2)
        angle = np.linalg.norm(half, axis=1, keepdims=True)
        turn = np.concatenate([np.cos(angle), half * np.sinc(angle / np.pi)], 1)
        position = particles["position"] + particles["travel"] * seconds
        return np.concatenate([position, poses.multiply(turn, particles["orientation"])], 1)

    def particle_radii(self) -> np.ndarray:
        return self._particles()["radius"].copy()

    def particle_masses(self) -> np.ndarray:
        return self._particles()["mass"].copy()

    def particle_velocities(self) -> np.ndarray:
        """A row of velocity and angular velocity for each."""
        particles = self._particles()
        return np.concatenate([particles["travel"], particles["spin"]], 1)

    def particle_ids(self) -> np.ndarray:
        """They ascend, and each particle keeps its own."""
        return self._particles()["id"].copy()

    @property
    def ground_mass(self) -> float:
        """What the ground has gained since the start, from its heights and its layers' densities."""
        indices = self._changed_columns(1)
        columns, layers = self._site.columns[indices], self._site.layers[LAYERS * indices[:, None] + np.arange(LAYERS)]
        excess = (layers["thickness"] * (layers["compaction"] - 1))[np.arange(LAYERS) < columns["layer_count"][:, None]]
        return float(
            ((columns["height"] - columns["start_height"]).sum() + excess.sum()) * self._ground["mass_per_height"]
        )

    @property
    def particle_mass(self) -> float:
        """With the soil at the shovels that is too little for a particle yet."""
        tools = self._terrains.tools
        spare = tools.faces["spare_mass"].reshape(-1, FACES)[tools.tools["ground"] == self._number]
        return float(self.particle_masses().sum() + spare.sum())

    @property
    def lost_mass(self) -> float:
        """What the settings have had deleted, and what has fallen off the world."""
        return float(self._ground["lost_mass"])

    def pour(self, position: Vector, mass: float) -> None:
        """Let this much loose soil fall from a point of the world."""
        check, terrains = Checker(self._name), self._terrains
        check.vector("the position to pour at", position, -MAX_COORDINATE, MAX_COORDINATE, "m")
        check.number("the mass to pour", mass, MIN_MASS, MAX_MASS, "kg")
        check.raise_if_failed()
        count = max(1, round(mass / self._ground["particle_mass"]))
        check.require(
            terrains.tally["particles"] + count <= MAX_SOIL_PARTICLES,
            f"pouring {mass:g} kg takes {count:,} more particles; the limit is {MAX_SOIL_PARTICLES:,} in all. "
            "Pour less at a time, or use larger particles.",
        )
        check.raise_if_failed()
        point = zeros(Vec3, 1)
        point["lanes"] = position
        terrains.make_room(count)
        pour_particles(self._site, terrains.loose.particles, self._number, point, float(mass), count)

    def _particles(self) -> Any:
        particles = self._terrains.loose.particles[: self._terrains.tally["particles"]]
        return particles if len(self._site.grounds) == 1 else particles[particles["ground"] == self._number]

    def _top_compaction(self, indices: np.ndarray) -> np.ndarray:
        counts = self._site.columns["layer_count"][indices]
        compaction, layered = np.ones(len(indices)), np.flatnonzero(counts)
        compaction[layered] = self._site.layers["compaction"][LAYERS * indices[layered] + counts[layered] - 1]
        return compaction

    def _changed_columns(self, first_round: int) -> np.ndarray:
        first, count = self._ground["first_tile"], self._ground["tiles_x"] * self._ground["tiles_y"]
        changed = np.flatnonzero(self._site.tiles["changed_in"][first : first + count] >= first_round)
        return columns_of(self._site, first + changed)

    def _changes_since(self, mark: int) -> tuple[int, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """The next mark; then the flat indices of nodes that may have changed, and their three values."""
        indices = self._changed_columns(mark + 1)
        columns, compaction = self._site.columns[indices], self._top_compaction(indices)
        heights = columns["height"] - self._ground["corner"][2]
        return int(self._terrains.tally["round"]), indices - self._first, heights, compaction, columns["is_disturbed"]


class ShovelHandle:
    """Made by `Simulation.shovel`. Forces act on the shovel, in the world, and are those of the last substep."""

    def __init__(self, terrains: Terrains | None, body: int) -> None:
        self._terrains, self._body = terrains, body

    def _sum(self, name: str) -> Any:
        if self._terrains is None:
            return np.zeros(3)
        tools = self._terrains.tools.tools
        return tools[name][tools["body"] == self._body].sum(0)

    @property
    def penetration_force(self) -> np.ndarray:
        """On its teeth and plate, against the cutting direction."""
        return self._sum("penetration_force")

    @property
    def separation_force(self) -> np.ndarray:
        """Of the wedges that it pushes."""
        return self._sum("separation_force")

    @property
    def force(self) -> np.ndarray:
        """Those two, the ground under it, and the particles that it carries or pushes."""
        cargo = self._terrains.cargoes["force"][self._body] if self._terrains else 0.0
        return self.penetration_force + self.separation_force + self._sum("bearing_force") + cargo

    @property
    def load(self) -> float:
        """The mass of the particles that rest on it."""
        if self._terrains is None:
            return 0.0
        particles = self._terrains.loose.particles[: self._terrains.tally["particles"]]
        return float(particles["mass"][particles["carrier"] == self._body].sum())

    @property
    def depth(self) -> float:
        """Of its cutting edge under the surface ahead, as a mean along the edge."""
        return float(self._sum("depth")) if self._terrains else 0.0
