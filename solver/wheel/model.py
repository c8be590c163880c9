"""Wheel joints, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum

from ..bodies import Body
from ..limits import MAX_FORCE, MAX_SIZE, MAX_SPEED
from ..problems import Checker
from ..shapes.base import Vector
from .outline import RoundPart, check_direction, unit

# What may change while a simulation runs, each with its limits and unit.
WHEEL_CONTROLS = {
    "steering_angle": (-1e6, 1e6, "rad"),
    "speed": (-MAX_SPEED, MAX_SPEED, "rad/s"),
    "max_torque": (0.0, math.inf, "N·m"),
    "brake_torque": (0.0, math.inf, "N·m"),
}


class WheelContact(StrEnum):
    SHAPES = "SHAPES"
    """The wheel's body collides like any other."""
    RAY = "RAY"
    """It touches only what lies straight below its centre, and its shapes collide with nothing."""


@dataclass(kw_only=True)
class Suspension:
    """What is None is sized from the weight that the wheel carries, and from its radius.

    `preload` is the spring's force at the start. By default it is that weight, so the vehicle rests as it was
    built. `compression` and `extension` are how far the wheel may go up and down from there.
    """

    stiffness: float | None = None
    damping: float | None = None
    preload: float | None = None
    compression: float | None = None
    extension: float | None = None

    def _check(self, check: Checker) -> None:
        for name, lowest, highest, units in (
            ("stiffness", 1e-12, MAX_FORCE, "N/m"),
            ("damping", 0.0, MAX_FORCE, "N·s/m"),
            ("preload", -MAX_FORCE, MAX_FORCE, "N"),
            ("compression", 0.0, MAX_SIZE, "m"),
            ("extension", 0.0, MAX_SIZE, "m"),
        ):
            if getattr(self, name) is not None:
                check.number(f"suspension {name}", getattr(self, name), lowest, highest, units)


@dataclass(eq=False, kw_only=True)
class Wheel(RoundPart):
    """Holds `body` on `chassis`. It spins about `axle`, and is sprung along `up` and steered about it.

    Without a `suspension` it is rigid. The motor tries for `speed` with up to `max_torque`, so by default
    the wheel runs free. With the axle pointing left, a positive speed is forward and a positive angle left.
    """

    name: str = "Wheel"
    chassis: Body
    up: Vector = (0.0, 0.0, 1.0)
    suspension: Suspension | None = field(default_factory=Suspension)
    contact: WheelContact = WheelContact.SHAPES
    steering_angle: float = 0.0
    speed: float = 0.0
    max_torque: float = 0.0
    brake_torque: float = 0.0

    def _check(self, check: Checker, members: set[Body]) -> None:
        check.require(self.chassis in members, "its chassis is no body of the model. Add that body.")
        check.require(self.chassis is not self.body, "it is its own chassis. Choose another body.")
        check.choice("contact", self.contact, WheelContact)
        for name, limits in WHEEL_CONTROLS.items():
            check.number(name.replace("_", " "), getattr(self, name), *limits)
        if self.suspension is not None and check.require(
            isinstance(self.suspension, Suspension), "suspension must be a Suspension or None."
        ):
            self.suspension._check(check)
        if self._check_circle(check, members) and check_direction(check, "up", self.up):
            check.require(
                abs(self._circle()[1] @ unit(self.up)) < 0.9,
                "its axle points up. Turn the wheel to stand on its rim, or set its axle.",
            )
