"""Shapes that a few lengths describe. All are centred, and the round ones lie along Z."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..collision import records
from ..geometry.solids import Solid, centred_solid, revolved_solid
from ..limits import MAX_SIZE, MIN_SIZE
from ..problems import Checker
from .base import Shape, Vector

if TYPE_CHECKING:
    from ..collision.geometry_builder import GeometryBuilder


@dataclass(eq=False, kw_only=True)
class Box(Shape):
    """`size` is the full length of each side."""

    size: Vector

    def _check_geometry(self, check: Checker) -> None:
        check.vector("box size", self.size, MIN_SIZE, MAX_SIZE, "m")

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [{"kind": records.BOX, "half_size": np.divide(self.size, 2), "thickness": min(self.size) / 2}]

    def _solid(self) -> Solid:
        return centred_solid(math.prod(self.size), np.square(self.size) / 12)


@dataclass(eq=False, kw_only=True)
class Sphere(Shape):
    radius: float

    def _check_geometry(self, check: Checker) -> None:
        check.number("sphere radius", self.radius, MIN_SIZE, MAX_SIZE, "m")

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [{"kind": records.SPHERE, "rounding": self.radius, "thickness": self.radius}]

    def _solid(self) -> Solid:
        return centred_solid(4 / 3 * math.pi * self.radius**3, [self.radius**2 / 5] * 3)


@dataclass(eq=False, kw_only=True)
class Capsule(Shape):
    """`height` is from tip to tip."""

    radius: float
    height: float

    def _check_geometry(self, check: Checker) -> None:
        if check.number("capsule radius", self.radius, MIN_SIZE, MAX_SIZE, "m"):
            check.number("capsule height", self.height, 2 * self.radius, MAX_SIZE, "m")

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        half_core = (0.0, 0.0, self.height / 2 - self.radius)
        return [{"kind": records.CAPSULE, "half_size": half_core, "rounding": self.radius, "thickness": self.radius}]

    def _solid(self) -> Solid:
        radius, half_core = self.radius, self.height / 2 - self.radius
        tube, caps = 2 * math.pi * radius**2 * half_core, 4 / 3 * math.pi * radius**3
        across = tube * radius**2 / 4 + caps * radius**2 / 5
        along = tube * half_core**2 / 3 + caps * (radius**2 / 5 + half_core**2 + 0.75 * half_core * radius)
        return centred_solid(tube + caps, np.array([across, across, along]) / (tube + caps))


@dataclass(eq=False, kw_only=True)
class _Revolved(Shape):
    height: float

    def _radii(self) -> tuple[float, float]:
        """Outside, at the bottom and at the top."""
        raise NotImplementedError

    def _wall(self) -> float:
        return math.inf

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        (bottom, top), wall = self._radii(), self._wall()
        half = (max(bottom, top), max(bottom, top), self.height / 2)
        values = {"kind": records.FRUSTUM, "half_size": half, "bottom_radius": bottom, "top_radius": top}
        return [values | {"wall": wall if wall < math.inf else 0.0, "thickness": min(*half, wall)}]

    def _solid(self) -> Solid:
        return revolved_solid(*self._radii(), self.height, self._wall())


@dataclass(eq=False, kw_only=True)
class Cylinder(_Revolved):
    radius: float

    def _radii(self) -> tuple[float, float]:
        return self.radius, self.radius

    def _check_geometry(self, check: Checker) -> None:
        check.number("cylinder radius", self.radius, MIN_SIZE, MAX_SIZE, "m")
        check.number("cylinder height", self.height, MIN_SIZE, MAX_SIZE, "m")


@dataclass(eq=False, kw_only=True)
class Cone(_Revolved):
    """Either radius may be zero."""

    bottom_radius: float
    top_radius: float = 0.0

    def _radii(self) -> tuple[float, float]:
        return self.bottom_radius, self.top_radius

    def _check_geometry(self, check: Checker) -> None:
        check.number("cone height", self.height, MIN_SIZE, MAX_SIZE, "m")
        if all(check.number("cone radius", radius, 0.0, MAX_SIZE, "m") for radius in self._radii()):
            check.number("the cone's larger radius", max(self._radii()), MIN_SIZE, MAX_SIZE, "m")


def _check_wall(check: Checker, shape: _Revolved, known_problems: int) -> None:
    if len(check.problems) == known_problems and check.number("wall thickness", shape._wall(), MIN_SIZE, MAX_SIZE, "m"):
        check.require(
            shape._wall() < max(shape._radii()) and shape._wall() <= min(shape._radii()),
            f"a wall of {shape._wall():g} m leaves no hole in a radius of {min(shape._radii()):g} m. Make it thinner.",
        )


@dataclass(eq=False, kw_only=True)
class HollowCylinder(Cylinder):
    """A tube. `radius` is the outer one."""

    thickness: float

    def _wall(self) -> float:
        return self.thickness

    def _check_geometry(self, check: Checker) -> None:
        known = len(check.problems)
        super()._check_geometry(check)
        _check_wall(check, self, known)


@dataclass(eq=False, kw_only=True)
class HollowCone(Cone):
    """A funnel. The radii are the outer ones, and `thickness` is measured across the axis."""

    thickness: float

    def _wall(self) -> float:
        return self.thickness

    def _check_geometry(self, check: Checker) -> None:
        known = len(check.problems)
        super()._check_geometry(check)
        _check_wall(check, self, known)


@dataclass(eq=False, kw_only=True)
class Plane(Shape):
    """Endless, and solid below its local Z = 0."""

    _can_be_dynamic = False

    def _check_geometry(self, check: Checker) -> None:
        """A plane has no dimensions."""

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [{"kind": records.PLANE, "thickness": math.inf}]
