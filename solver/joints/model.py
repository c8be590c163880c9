"""Joints and controllers, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from ..bodies import Body
from ..limits import MAX_COORDINATE, MAX_SPEED
from ..problems import Checker
from ..shapes.base import Quaternion, Vector
from . import records


@dataclass(kw_only=True)
class Controller:
    """Acts along a joint's free axis, in metres and newtons, or in radians and newton metres."""

    enabled: bool = True
    max_force: float = math.inf

    _label: ClassVar[str]
    _limits: ClassVar[dict[str, tuple[float, float]]]

    def _check(self, check: Checker) -> None:
        for name in ("max_force", *self._limits):
            self._check_value(check, name, getattr(self, name))

    @classmethod
    def _check_value(cls, check: Checker, name: str, value: float) -> None:
        check.number(f"{cls._label} {name.replace('_', ' ')}", value, *cls._limits.get(name, (0.0, math.inf)))


@dataclass(kw_only=True)
class Range(Controller):
    """Stops the joint at two positions. Angles count whole turns."""

    lower: float = -math.inf
    upper: float = math.inf

    _label = "range"
    _limits: ClassVar = {"lower": (-math.inf, MAX_COORDINATE), "upper": (-MAX_COORDINATE, math.inf)}

    def _check(self, check: Checker) -> None:
        known = len(check.problems)
        super()._check(check)
        if len(check.problems) == known:
            check.require(
                self.lower <= self.upper, f"the range runs from {self.lower:g} down to {self.upper:g}. Swap its ends."
            )


@dataclass(kw_only=True)
class TargetSpeed(Controller):
    """A motor. At zero speed it is a brake that does not creep."""

    speed: float = 0.0

    _label = "motor"
    _limits: ClassVar = {"speed": (-MAX_SPEED, MAX_SPEED)}


@dataclass(kw_only=True)
class Spring(Controller):
    """Pulls towards `position`. Stiffness is force per unit of travel, damping force per unit of speed."""

    position: float = 0.0
    stiffness: float
    damping: float = 0.0

    _label = "spring"
    _limits: ClassVar = {
        "position": (-MAX_COORDINATE, MAX_COORDINATE),
        "stiffness": (0.0, 1e18),
        "damping": (0.0, 1e18),
    }


@dataclass(eq=False, kw_only=True)
class Joint:
    """The base of all joints. It joins `body` to `base`, or to the world if that is None.

    The pose is the joint's frame in the world at the start, and its axis is that frame's Z.
    Positions and speeds are those of `body` relative to `base`, and start at zero.
    """

    name: str = "Joint"
    body: Body
    base: Body | None = None
    position: Vector = (0.0, 0.0, 0.0)
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    collide: bool = False

    # How many of the frame's axes, from X on, are held in translation and in rotation.
    _held: ClassVar[tuple[int, int]]
    _free_axis: ClassVar[int] = records.NO_AXIS

    def _controllers(self) -> dict[str, Controller | None]:
        return {}

    def _check(self, check: Checker) -> None:
        check.require(hasattr(self, "_held"), "Joint is only a base class. Use Hinge, Prismatic, Ball or Lock.")
        check.pose(self.position, self.orientation)
        if self.body is self.base and self.base is not None:
            check.require(False, f"it joins {self.base.name} to itself. Choose another body, or none for the world.")
        for name, controller in self._controllers().items():
            kind = CONTROLLER_KINDS[name]
            if controller is not None and check.require(
                isinstance(controller, kind), f"{name} must be a {kind.__name__}."
            ):
                controller._check(check)


CONTROLLER_KINDS: dict[str, type[Controller]] = {"range": Range, "target_speed": TargetSpeed, "spring": Spring}


@dataclass(eq=False, kw_only=True)
class _OneAxisJoint(Joint):
    range: Range | None = None
    target_speed: TargetSpeed | None = None
    spring: Spring | None = None

    def _controllers(self) -> dict[str, Controller | None]:
        return {name: getattr(self, name) for name in CONTROLLER_KINDS}


class Hinge(_OneAxisJoint):
    """Turns about Z."""

    _held = (3, 2)
    _free_axis = records.TURNS


class Prismatic(_OneAxisJoint):
    """Slides along Z."""

    _held = (2, 3)
    _free_axis = records.SLIDES


class Ball(Joint):
    """Turns freely about a point."""

    _held = (3, 0)


class Lock(Joint):
    """Allows no motion."""

    _held = (3, 3)
