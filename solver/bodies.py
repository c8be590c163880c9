"""Rigid bodies and their mass properties."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .limits import MAX_COORDINATE, MAX_FORCE, MAX_MASS, MAX_SPEED, MIN_MASS
from .materials import Material
from .math import poses
from .merging.model import MergeProperties, check_merge_properties
from .problems import Checker
from .shapes.base import Quaternion, Shape, Vector


class Motion(StrEnum):
    DYNAMIC = "DYNAMIC"
    """Moved by forces."""
    KINEMATIC = "KINEMATIC"
    """Follows its targets, or without any keeps its velocity. Nothing can stop it."""
    STATIC = "STATIC"


class MassProperties(NamedTuple):
    """In the body's frame. `inertia` is the 3 × 3 tensor about the centre of mass."""

    mass: float
    center_of_mass: np.ndarray
    inertia: np.ndarray


@dataclass(eq=False, kw_only=True)
class Body:
    """A rigid body at its start pose. Velocities are in the world, and `velocity` is the centre of mass's.

    `mass`, `center_of_mass` and `inertia` (three values along the body's axes, or a 3 × 3 tensor)
    come from the shapes unless given. While a body is kinematic, its targets are relative to its
    `carrier`, if it has one, and the two do not collide.

    Locks are about the world's axes, and a particle does not turn at all. Damping is a rate per second
    along the body's own axes. `force` acts on the centre of mass; it and `torque` are in the world, or
    along the body's axes with `local_loads`. `field_weight` scales the model's force fields.
    Without `merge_properties` it has the model's.
    """

    name: str = "Body"
    motion: Motion = Motion.DYNAMIC
    position: Vector = (0.0, 0.0, 0.0)
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    shapes: list[Shape] = field(default_factory=list)
    mass: float | None = None
    center_of_mass: Vector | None = None
    inertia: ArrayLike | None = None
    velocity: Vector = (0.0, 0.0, 0.0)
    angular_velocity: Vector = (0.0, 0.0, 0.0)
    carrier: Body | None = None
    lock_translation: tuple[bool, bool, bool] = (False, False, False)
    lock_rotation: tuple[bool, bool, bool] = (False, False, False)
    is_particle: bool = False
    linear_damping: Vector = (0.0, 0.0, 0.0)
    angular_damping: Vector = (0.0, 0.0, 0.0)
    force: Vector = (0.0, 0.0, 0.0)
    torque: Vector = (0.0, 0.0, 0.0)
    local_loads: bool = False
    field_weight: float = 1.0
    merge_properties: MergeProperties | None = None

    def _freedom(self) -> list[bool]:
        return [
            not locked
            for locked in (*self.lock_translation, *(lock or self.is_particle for lock in self.lock_rotation))
        ]

    def _massive_shapes(self) -> list[Shape]:
        return [shape for shape in self.shapes if not shape.is_sensor]

    def mass_properties(self) -> MassProperties:
        """A given mass scales the shapes' inertia. A body without shapes has that of a ball of water."""
        mass, moment, spread = 0.0, np.zeros(3), np.zeros((3, 3))
        for shape in self._massive_shapes():
            volume, centroid, own_spread = shape._solid()
            if tuple(shape.orientation) != (1, 0, 0, 0):
                rotation = poses.to_matrix(poses.pose(shape.position, shape.orientation)[3:])
                centroid, own_spread = rotation @ centroid, rotation @ own_spread @ rotation.T
            centroid = centroid + shape.position
            part = volume * shape.material.density
            mass += part
            moment += part * centroid
            spread += own_spread * shape.material.density + part * np.outer(centroid, centroid)
        total = mass if self.mass is None else self.mass
        if mass > 0:
            center = moment / mass
            spread = spread / mass - np.outer(center, center)
        else:
            center = np.zeros(3)
            spread = np.eye(3) * (3 * total / (4 * math.pi * Material.density)) ** (2 / 3) / 5
        return MassProperties(
            total,
            center if self.center_of_mass is None else np.array(self.center_of_mass, float),
            total * (np.trace(spread) * np.eye(3) - spread) if self.inertia is None else _tensor(self.inertia),
        )

    def _check(self, check: Checker) -> None:
        known = len(check.problems)
        check.choice("motion", self.motion, Motion)
        check.pose(self.position, self.orientation)
        check.vector("velocity", self.velocity, -MAX_SPEED, MAX_SPEED, "m/s")
        check.vector("angular velocity", self.angular_velocity, -MAX_SPEED, MAX_SPEED, "rad/s")
        check.vector("linear damping", self.linear_damping, 0.0, 1e9, "/s")
        check.vector("angular damping", self.angular_damping, 0.0, 1e9, "/s")
        check.vector("force", self.force, -MAX_FORCE, MAX_FORCE, "N")
        check.vector("torque", self.torque, -MAX_FORCE, MAX_FORCE, "N·m")
        check.number("field weight", self.field_weight, -1e9, 1e9)
        check_merge_properties(check, self.merge_properties)
        for name in ("lock_translation", "lock_rotation"):
            check.require(np.shape(getattr(self, name)) == (3,), f"{name} needs a flag for each of the three axes.")
        for shape in self.shapes:
            if check.require(isinstance(shape, Shape), f"{shape!r} is among its shapes. Give only shapes."):
                shape._check(check)
                check.require(
                    shape._can_be_dynamic or self.motion != Motion.DYNAMIC,
                    "a dynamic body cannot have a plane or a height field. "
                    "Choose another shape, or make the body static.",
                )
        if self.mass is not None:
            check.number("mass", self.mass, MIN_MASS, MAX_MASS, "kg")
        if self.center_of_mass is not None:
            check.vector("centre of mass", self.center_of_mass, -MAX_COORDINATE, MAX_COORDINATE, "m")
        if self.inertia is not None:
            _check_inertia(check, self.inertia)
        needs_mass = self.motion == Motion.DYNAMIC and self.mass is None and len(check.problems) == known
        shapes = self._massive_shapes() if needs_mass else []
        if needs_mass and check.require(shapes, "it has neither a solid shape nor a mass. Give it one of them."):
            mass = sum(shape._solid().volume * shape.material.density for shape in shapes)
            check.number("the mass of its shapes", mass, MIN_MASS, MAX_MASS, "kg")


def _tensor(inertia: ArrayLike) -> np.ndarray:
    array = np.array(inertia, float)
    return np.diag(array) if array.ndim == 1 else array


def _check_inertia(check: Checker, inertia: ArrayLike) -> None:
    if not check.require(np.shape(inertia) in ((3,), (3, 3)), "inertia needs three values or a 3 × 3 tensor."):
        return
    tensor = _tensor(inertia)
    if not check.require(
        np.isfinite(tensor).all() and np.allclose(tensor, tensor.T, atol=1e-9 * np.abs(tensor).max()),
        "inertia must be finite and symmetric.",
    ):
        return
    least, middle, most = np.linalg.eigvalsh(tensor)
    check.require(
        least > max(1e-30, 1e-12 * most) and most <= 1.001 * (least + middle),
        f"no real body has the principal inertias {least:g}, {middle:g} and {most:g} kg·m². "
        "Make each positive and at most the sum of the other two.",
    )
