"""Terrains, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..limits import MAX_COORDINATE, MAX_SIZE, MAX_TERRAIN_POINTS, MIN_CELL_SIZE
from ..materials import Material
from ..problems import Checker
from ..shapes.base import Vector
from .soil import Soil

MIN_POINTS = 3
_MAX_CELL_ASPECT = 2.0
PROPERTY_LIMITS = {
    "particle_size": (0.5, 10.0, "cells"),
    "growth_rate": (0.01, 1e3, "/s"),
    "merge_speed": (0.0, math.inf, "m/s"),
    "merge_rate": (0.0, 1e3, "/s"),
    "merge_threshold": (0.1, 1.0, ""),
    "particle_lifetime": (0.0, math.inf, "s"),
    "max_wedge_volume": (0.0, math.inf, "m³"),
    "feedback_time": (0.02, 10.0, "s"),
    "avalanche_share": (0.0, 0.5, ""),
    "avalanche_threshold": (1e-3, 10.0, "cells"),
    "max_avalanche_speed": (0.0, math.inf, "m/s"),
    "activation_speed": (0.0, math.inf, "m/s"),
    "penetration_speed_factor": (0.0, 1e6, "s²/m²"),
}


@dataclass(eq=False, kw_only=True)
class TerrainProperties:
    """How a terrain gives way, and how its loose soil behaves. docs/soil.md explains each."""

    deforms: bool = True
    compacts: bool = True
    locks_border: bool = False

    keeps_dug_soil: bool = True
    makes_particles: bool = True
    particle_size: float = 1.0
    growth_rate: float = 3.0
    merge_speed: float = 4.0
    merge_rate: float = 9.0
    merge_threshold: float = 0.3
    particle_lifetime: float = math.inf
    deletes_strays: bool = False
    max_wedge_volume: float = math.inf
    feedback_time: float = 0.05

    avalanches: bool = True
    avalanche_share: float = 0.1
    avalanche_threshold: float = 0.05
    max_avalanche_speed: float = math.inf

    activation_speed: float = 0.1
    penetration_speed_factor: float = 0.0

    def _check(self, check: Checker) -> None:
        for name, limits in PROPERTY_LIMITS.items():
            check.number(name.replace("_", " "), getattr(self, name), *limits)


def check_grid_size(check: Checker, rows: int, columns: int) -> bool:
    side = math.isqrt(MAX_TERRAIN_POINTS)
    return check.require(
        rows * columns <= MAX_TERRAIN_POINTS,
        f"its grid has {rows:,} × {columns:,} points; the limit is {MAX_TERRAIN_POINTS:,}, or {side:,} × {side:,}. "
        "Use larger cells, or a smaller area.",
    )


@dataclass(eq=False, kw_only=True)
class Terrain:
    """Soil on a level grid. `heights[i, j]` is over `position`, with i along X and j along Y.

    The grid is `size` long along the two, centred on `position`, and turned about Z by `rotation`. It can be
    dug to `max_depth` below these heights. Bodies meet it, and its particles, by `material` and `groups`.
    """

    name: str = "Terrain"
    heights: ArrayLike = field(default_factory=lambda: np.zeros((257, 257)))
    size: tuple[float, float] = (60.0, 60.0)
    position: Vector = (0.0, 0.0, 0.0)
    rotation: float = 0.0
    max_depth: float = 20.0
    soil: Soil = field(default_factory=Soil)
    properties: TerrainProperties = field(default_factory=TerrainProperties)
    material: Material = field(default_factory=lambda: Material(friction=0.8))
    groups: tuple[str, ...] = ()

    def _spacing(self) -> np.ndarray:
        return np.divide(self.size, np.subtract(np.shape(self.heights), 1))

    def _cell(self) -> float:
        return math.sqrt(self._spacing().prod())

    def _check(self, check: Checker) -> None:
        check.vector("position", self.position, -MAX_COORDINATE, MAX_COORDINATE, "m")
        check.number("rotation", self.rotation, -1e6, 1e6, "rad")
        check.number("max depth", self.max_depth, 0.0, MAX_SIZE, "m")
        check.require(not isinstance(self.groups, str), f"groups is {self.groups!r}. Give a tuple of names.")
        for name, kind in (("soil", Soil), ("properties", TerrainProperties), ("material", Material)):
            part = getattr(self, name)
            if check.require(isinstance(part, kind), f"its {name} is {part!r}. Give a {kind.__name__}."):
                part._check(check)
        self._check_grid(check)

    def _check_grid(self, check: Checker) -> None:
        try:
            heights = np.asarray(self.heights)
        except ValueError:
            heights = np.zeros(0)
        is_sound = (
            check.vector("size", self.size, MIN_CELL_SIZE, MAX_SIZE, "m", count=2)
            and check.require(
                heights.ndim == 2 and min(heights.shape) >= MIN_POINTS,
                f"heights have shape {heights.shape}. Give at least {MIN_POINTS} × {MIN_POINTS}.",
            )
            and check_grid_size(check, *heights.shape)
            and check.require(
                heights.dtype.kind in "fiu" and (np.abs(heights) <= MAX_COORDINATE).all(),
                f"a height is not a number within {MAX_COORDINATE:g} m. Correct it.",
            )
        )
        if is_sound:
            short, long = sorted(self._spacing())
            check.number("the cell size", short, MIN_CELL_SIZE, math.inf, "m")
            check.require(
                long <= _MAX_CELL_ASPECT * short,
                f"its cells are {short:.3g} by {long:.3g} m. Make them no more than twice as long as wide.",
            )
