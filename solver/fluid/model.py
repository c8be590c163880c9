"""Water, air and how objects meet them, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bodies import Body
from ..cable.model import Cable
from ..limits import MAX_COORDINATE, MAX_SIZE, MAX_SPEED, MAX_SURFACE_TRIANGLES, MAX_WATER_SHAPES, MAX_WAVES, MIN_SIZE
from ..problems import Checker
from ..shapes.base import Shape, Vector, check_points
from ..wire.model import Wire

WATER_CONTROLS = {
    "level": (-MAX_COORDINATE, MAX_COORDINATE, "m"),
    "density": (1e-6, 1e6, "kg/m³"),
    "wave_scale": (0.0, 100.0, ""),
}
AIR_LIMITS = {"density": (0.0, 1e6, "kg/m³"), "gustiness": (0.0, 10.0, ""), "gust_time": (0.01, 1e6, "s")}
PARAMETER_LIMITS = {
    "pressure_drag": (0.0, 1e3, ""),
    "viscous_drag": (0.0, 1e3, ""),
    "lift": (0.0, 1e3, ""),
    "added_mass": (0.0, 100.0, ""),
    "max_force": (0.0, math.inf, "N"),
    "max_torque": (0.0, math.inf, "N·m"),
}
# Height over length, beyond which a real wave breaks.
_STEEPEST_WAVE = 1 / 7


class Tessellation(StrEnum):
    LOW = "LOW"
    MEDIUM = "MEDIUM"
    HIGH = "HIGH"
    ULTRA = "ULTRA"


@dataclass(eq=False, kw_only=True)
class Wave:
    """A regular wave in deep water, which runs towards `direction`, an angle from X about Z.

    With k = 2π / length, ω = √(g k), and s the distance from the world's origin along the direction, it raises the
    surface by  height / 2 · cos(k s − ω t + phase).
    """

    height: float = 0.5
    length: float = 20.0
    direction: float = 0.0
    phase: float = 0.0

    def _check(self, check: Checker) -> None:
        check.number("a wave's direction", self.direction, -1e6, 1e6, "rad")
        check.number("a wave's phase", self.phase, -1e6, 1e6, "rad")
        if check.number("a wave's length", self.length, 1e3 * MIN_SIZE, MAX_SIZE, "m") and check.number(
            "a wave's height", self.height, 0.0, MAX_SIZE, "m"
        ):
            check.warn_unless(
                self.height <= _STEEPEST_WAVE * self.length,
                f"a wave {self.height:g} m high and {self.length:g} m long would break. Make it lower or longer.",
            )


@dataclass(eq=False, kw_only=True)
class WaterSurface:
    """A mesh in the world, as it is at the start. Where it lies over itself, the highest part counts."""

    vertices: ArrayLike
    triangles: ArrayLike

    def _check(self, check: Checker) -> bool:
        triangles = np.asarray(self.triangles)
        return (
            check_points(check, self.vertices)
            and check.require(triangles.size, "its surface has no faces. Give it some.")
            and check.require(
                len(triangles) <= MAX_SURFACE_TRIANGLES,
                f"its surface has {len(triangles):,} triangles; the limit is {MAX_SURFACE_TRIANGLES:,}. Use fewer.",
            )
            and check.require(
                triangles.shape[1:] == (3,)
                and triangles.dtype.kind in "iu"
                and 0 <= triangles.min() <= triangles.max() < np.shape(self.vertices)[0],
                "its surface's triangles must be rows of three indices into the vertices.",
            )
            and check.require(
                np.ptp(np.asarray(self.vertices)[:, :2], axis=0).min() > MIN_SIZE,
                "its surface covers no area as seen from above. Lay it level.",
            )
        )


@dataclass(eq=False, kw_only=True)
class Water:
    """It is inside its `shapes`, under its `surface` and below its `level`, of which it may have any or none.

    With none, the level is zero. With a surface and a level, the level goes on beside the surface. The shapes are
    in the frame of `body`, or of the world, and collide with nothing. The `waves`, times `wave_scale`, add to the
    top. What has a group that is paired with one of `groups` in `Model.disabled_pairs` stays dry.
    """

    name: str = "Water"
    level: float | None = None
    shapes: list[Shape] = field(default_factory=list)
    body: Body | None = None
    surface: WaterSurface | None = None
    waves: list[Wave] = field(default_factory=list)
    wave_scale: float = 1.0
    density: float = 1000.0
    current: Vector = (0.0, 0.0, 0.0)
    groups: tuple[str, ...] = ()

    def _level(self) -> float | None:
        return 0.0 if self.level is None and not self.shapes and self.surface is None else self.level

    def _check(self, check: Checker, bodies: set[Body]) -> None:
        for name, limits in WATER_CONTROLS.items():
            if name != "level" or self.level is not None:
                check.number(name.replace("_", " "), getattr(self, name), *limits)
        check.vector("current", self.current, -MAX_SPEED, MAX_SPEED, "m/s")
        check.require(not isinstance(self.groups, str), f"groups is {self.groups!r}. Give a tuple of names.")
        check.require(self.body is None or self.body in bodies, "its body is not in the model. Add that body.")
        parts: tuple[tuple[str, list[Any], type, int], ...] = (
            ("shapes", self.shapes, Shape, MAX_WATER_SHAPES),
            ("waves", self.waves, Wave, MAX_WAVES),
            ("surface", [] if self.surface is None else [self.surface], WaterSurface, 1),
        )
        for label, members, kind, limit in parts:
            if check.require(len(members) <= limit, f"it has {len(members):,} {label}; the limit is {limit}."):
                for member in members:
                    if check.require(isinstance(member, kind), f"its {label} must be of the type {kind.__name__}."):
                        member._check(check)


@dataclass(eq=False, kw_only=True)
class Air:
    """It acts only on what has `Aerodynamics`.

    Gusts travel with the wind. `gustiness` is their standard deviation over its speed, and `gust_time` the
    typical time from one to the next.
    """

    density: float = 1.225
    wind: Vector = (0.0, 0.0, 0.0)
    gustiness: float = 0.0
    gust_time: float = 5.0
    seed: int = 0

    def _check(self, check: Checker) -> None:
        for name, limits in AIR_LIMITS.items():
            check.number(name.replace("_", " "), getattr(self, name), *limits)
        check.vector("wind", self.wind, -MAX_SPEED, MAX_SPEED, "m/s")
        check.whole_number("seed", self.seed, 0, 2**31 - 1)


@dataclass(eq=False, kw_only=True)
class _Parameters:
    objects: list[Body | Shape | Wire | Cable] = field(default_factory=list)
    pressure_drag: float = 0.6
    viscous_drag: float = 0.1
    lift: float = 0.01
    tessellation: Tessellation = Tessellation.MEDIUM
    added_mass: float = 1.0
    is_sealed: bool = False
    max_force: float = math.inf
    max_torque: float = math.inf

    def _check(self, check: Checker) -> None:
        for name, limits in PARAMETER_LIMITS.items():
            check.number(name.replace("_", " "), getattr(self, name), *limits)
        check.choice("tessellation", self.tessellation, Tessellation)


@dataclass(eq=False, kw_only=True)
class Hydrodynamics(_Parameters):
    """How `objects` meet water; all others have the defaults. docs/fluids.md explains each value.

    A shape's own entry gives it the three coefficients and the tessellation. The rest is its body's.
    """

    wave_damping: float = 0.08

    def _check(self, check: Checker) -> None:
        super()._check(check)
        check.number("wave damping", self.wave_damping, 0.0, 10.0)


@dataclass(eq=False, kw_only=True)
class Aerodynamics(_Parameters):
    """As `Hydrodynamics`, for air, which acts on these `objects` only."""
