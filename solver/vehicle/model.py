"""Vehicles and their drivers, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from ..bodies import Body
from ..limits import MAX_FORCE, MAX_PATH_POINTS, MAX_SIZE, MAX_SPEED, MIN_SIZE
from ..problems import Checker
from ..shapes.base import Vector, check_points
from ..wheel.model import Wheel
from ..wheel.outline import check_direction, unit

if TYPE_CHECKING:
    from ..model import Model

# What may change while a simulation runs, each with its limits and unit.
VEHICLE_CONTROLS = {"throttle": (-1.0, 1.0, ""), "brake": (0.0, 1.0, ""), "steering": (-1.0, 1.0, "")}
DRIVER_CONTROLS = {"speed": (-MAX_SPEED, MAX_SPEED, "m/s"), "enabled": (0, 1, "")}


class SteeringType(StrEnum):
    ACKERMANN = "ACKERMANN"
    """Wheels turn so that all their axles meet in one point."""
    SKID = "SKID"
    """The two sides run at different speeds."""


class Axles(StrEnum):
    FRONT = "FRONT"
    REAR = "REAR"
    ALL = "ALL"


class ThrottleMode(StrEnum):
    SPEED = "SPEED"
    """Throttle is the share of the top speed to hold. At zero the vehicle stops, and stays."""
    FORCE = "FORCE"
    """Throttle is the share of the drive force to use, up to the top speed. At zero it coasts."""


@dataclass(eq=False, kw_only=True)
class Driver:
    """Works the throttle and the steering to follow `points`, n × 3 in the world, and stops at an open end.

    It aims at the place `look_ahead` further on. By default that grows with the vehicle and its speed.
    """

    points: ArrayLike
    is_closed: bool = False
    speed: float = 0.0
    look_ahead: float | None = None
    enabled: bool = True

    def _check(self, check: Checker) -> None:
        check.number("the driver's speed", self.speed, *DRIVER_CONTROLS["speed"])
        if self.look_ahead is not None:
            check.number("the driver's look-ahead", self.look_ahead, MIN_SIZE, MAX_SIZE, "m")
        count = np.shape(self.points)[0] if np.ndim(self.points) else 0
        if check.number("the number of the driver's points", count, 2, MAX_PATH_POINTS) and check_points(
            check, self.points
        ):
            extent = np.ptp(np.asarray(self.points, float), axis=0).max()
            check.require(extent >= MIN_SIZE, "the driver's path has no length. Move its points apart.")


@dataclass(eq=False, kw_only=True)
class Vehicle:
    """Drives, brakes and steers `wheels`, by default all on `chassis`. Of a track's, only sprockets are driven.

    `forward` and `up` are in the world at the start. Full `steering`, which is positive to the left, is
    `max_steering_angle` for a wheel in the middle of the steered axle, or with skid steering the
    `max_turn_rate` that the wheels would give without slip. Any `brake` overrides the throttle. The two
    forces are sums at the ground, and are sized from the weight unless given.
    """

    name: str = "Vehicle"
    chassis: Body
    wheels: list[Wheel] | None = None
    forward: Vector = (1.0, 0.0, 0.0)
    up: Vector = (0.0, 0.0, 1.0)
    steering_type: SteeringType = SteeringType.ACKERMANN
    driven_axles: Axles = Axles.ALL
    steered_axles: Axles = Axles.FRONT
    throttle_mode: ThrottleMode = ThrottleMode.SPEED
    top_speed: float = 20.0
    acceleration: float = 3.0
    max_steering_angle: float = math.radians(35)
    max_turn_rate: float = 1.0
    drive_force: float | None = None
    brake_force: float | None = None
    throttle: float = 0.0
    brake: float = 0.0
    steering: float = 0.0
    driver: Driver | None = None

    def _wheels_in(self, model: Model) -> list[Wheel]:
        return (
            [wheel for wheel in model.wheels if wheel.chassis is self.chassis] if self.wheels is None else self.wheels
        )

    def _axes(self) -> np.ndarray:
        """Forward, left and up, as rows."""
        left = unit(np.cross(self.up, self.forward))
        return np.array([np.cross(left, unit(self.up)), left, unit(self.up)])

    def _check_settings(self, check: Checker, model: Model, members: set[Body]) -> bool:
        known = len(check.problems)
        check.require(self.chassis in members, "its chassis is no body of the model. Add that body.")
        wheels = self._wheels_in(model)
        check.require(wheels, "it has no wheels. Give its chassis some wheel joints.")
        check.require(set(wheels) <= set(model.wheels), "it has a wheel that is not in the model. Add that wheel.")
        if check_direction(check, "forward", self.forward) and check_direction(check, "up", self.up):
            check.require(abs(unit(self.forward) @ unit(self.up)) < 0.9, "its forward direction points up or down.")
        for name, kind in (
            ("steering_type", SteeringType),
            ("driven_axles", Axles),
            ("steered_axles", Axles),
            ("throttle_mode", ThrottleMode),
        ):
            check.choice(name.replace("_", " "), getattr(self, name), kind)
        limits = VEHICLE_CONTROLS | {
            "top_speed": (0.0, MAX_SPEED, "m/s"),
            "acceleration": (1e-9, 1e9, "m/s²"),
            "max_steering_angle": (0.0, 1.5, "rad"),
            "max_turn_rate": (0.0, MAX_SPEED, "rad/s"),
        }
        limits |= {
            name: (0.0, MAX_FORCE, "N") for name in ("drive_force", "brake_force") if getattr(self, name) is not None
        }
        for name, limit in limits.items():
            check.number(name.replace("_", " "), getattr(self, name), *limit)
        if self.driver is not None and check.require(isinstance(self.driver, Driver), "driver must be a Driver."):
            self.driver._check(check)
        return len(check.problems) == known
