"""How a joint's directions give, and the controllers that act along its free axes.

Along an axis, values are in metres and newtons; about one, in radians and newton metres.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from ..limits import MAX_COORDINATE, MAX_FORCE, MAX_SPEED
from ..problems import Checker

_ELASTIC = ("compliance", "damping_time", "stiffness", "damping")


@dataclass(kw_only=True)
class Direction:
    """Rigid and unlimited, unless it or the model's settings say otherwise.

    Give either `compliance` (travel per force) or `stiffness` (force per travel), and either
    `damping_time` (damping over stiffness, in seconds) or `damping` (force per speed). A stiffness
    without either is undamped. The force stays between `min_force`, by default −`max_force`, and that.
    """

    compliance: float | None = None
    damping_time: float | None = None
    stiffness: float | None = None
    damping: float | None = None
    min_force: float | None = None
    max_force: float = math.inf

    _label: ClassVar[str] = "a direction's"
    _limits: ClassVar[dict[str, tuple[float, float]]] = {}
    _unused: ClassVar[tuple[str, ...]] = ()

    def _check(self, check: Checker) -> bool:
        known, label = len(check.problems), self._label
        for name in _ELASTIC:
            if getattr(self, name) is not None:
                check.number(f"{label} {name.replace('_', ' ')}", getattr(self, name), 0.0, MAX_FORCE)
                check.require(
                    name not in self._unused, f"{label} {name.replace('_', ' ')} has no meaning. Leave it out."
                )
        for first, second in (("compliance", "stiffness"), ("damping_time", "damping")):
            check.require(
                getattr(self, first) is None or getattr(self, second) is None,
                f"{label} {first.replace('_', ' ')} and {second} say the same. Give one of them.",
            )
        is_symmetric = self.min_force is None
        if check.number(f"{label} max force", self.max_force, 0.0 if is_symmetric else -MAX_FORCE) and not is_symmetric:
            check.number(f"{label} min force", self.min_force, -math.inf, min(self.max_force, MAX_FORCE))
        for name, limits in self._limits.items():
            check.number(f"{label} {name.replace('_', ' ')}", getattr(self, name), *limits)
        return len(check.problems) == known


@dataclass(kw_only=True)
class Controller(Direction):
    enabled: bool = True


@dataclass(kw_only=True)
class Range(Controller):
    """Stops the joint at two positions. Angles count whole turns."""

    lower: float = -math.inf
    upper: float = math.inf

    _label = "range"
    _limits: ClassVar = {"lower": (-math.inf, MAX_COORDINATE), "upper": (-MAX_COORDINATE, math.inf)}

    def _check(self, check: Checker) -> bool:
        return super()._check(check) and check.require(
            self.lower <= self.upper, f"the range runs from {self.lower:g} down to {self.upper:g}. Swap its ends."
        )


@dataclass(kw_only=True)
class TargetSpeed(Controller):
    """A motor. Its `compliance` is the speed that it loses per force, and its `damping` the inverse.

    At zero speed it is a brake, which does not creep unless it loses speed. With `lock_at_zero` it
    then holds its position instead, and goes back there after being forced away.
    """

    speed: float = 0.0
    lock_at_zero: bool = False

    _label = "motor"
    _limits: ClassVar = {"speed": (-MAX_SPEED, MAX_SPEED)}


@dataclass(kw_only=True)
class TargetPosition(Controller):
    """A servo, or with a compliance or stiffness a spring.

    A servo follows a moving `position` exactly, as far as its force and `max_speed` allow, and brakes in
    time for one that is far away. Without a force limit, it approaches that at one turn or 1 m a second.
    """

    position: float = 0.0
    max_speed: float = math.inf

    _label = "servo"
    _limits: ClassVar = {"position": (-MAX_COORDINATE, MAX_COORDINATE), "max_speed": (0.0, math.inf)}


@dataclass(kw_only=True)
class ElectricMotor(Controller):
    """Exerts  torque_constant · (voltage − torque_constant · speed) / resistance,  less `damping` · speed.

    Its `compliance` is a further loss of speed per force.
    """

    voltage: float = 24.0
    resistance: float = 1.0
    torque_constant: float = 1.0

    _label = "electric motor"
    _limits: ClassVar = {"voltage": (-1e9, 1e9), "resistance": (1e-9, 1e12), "torque_constant": (1e-9, 1e9)}
    _unused = ("stiffness", "damping_time")


@dataclass(kw_only=True)
class Friction(Controller):
    """Resists with `constant_force`, plus `coefficient` times the force that the joint carries across its axis.

    About an axis, the coefficient includes the axle's radius. With a compliance it gives before it slips.
    """

    coefficient: float = 0.0
    constant_force: float = 0.0

    _label = "friction"
    _limits: ClassVar = {"coefficient": (0.0, 1e6), "constant_force": (0.0, MAX_FORCE)}


@dataclass(kw_only=True)
class Screw(Controller):
    """Advances by `lead` in a turn; positive is right-handed. Its force is along the axis."""

    lead: float

    _label = "screw"
    _limits: ClassVar = {"lead": (-MAX_COORDINATE, MAX_COORDINATE)}


@dataclass(eq=False, kw_only=True)
class Axis:
    """The controllers of one free axis."""

    range: Range | None = None
    target_speed: TargetSpeed | None = None
    target_position: TargetPosition | None = None
    electric_motor: ElectricMotor | None = None
    friction: Friction | None = None

    def _controllers(self) -> dict[str, Controller]:
        return {name: getattr(self, name) for name in AXIS_CONTROLLERS if getattr(self, name) is not None}


# A range comes first, since the others must know how far it lets them go.
AXIS_CONTROLLERS: dict[str, type[Controller]] = {
    "range": Range,
    "target_speed": TargetSpeed,
    "target_position": TargetPosition,
    "electric_motor": ElectricMotor,
    "friction": Friction,
}
