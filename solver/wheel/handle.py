"""Reads and steers a wheel joint in a running simulation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..controls import set_controls
from .feature import Wheels
from .model import WHEEL_CONTROLS, Suspension, Wheel
from .records import BRAKE_ROW, BUMP_ROW, DRIVE_ROW, DROOP_ROW, SPRING_ROW


class WheelHandle:
    """Made by `Simulation.wheel`. Speeds and forces are means over the last substep."""

    def __init__(self, wheels: Wheels, wheel: Wheel) -> None:
        self._wheels, self._wheel = wheels, wheel
        self._record: Any = wheels.records[wheels.index_of[wheel]]

    def _force(self, row: int) -> float:
        return float(self._wheels.rows_of(self._wheel)["force"][row])

    @property
    def suspension(self) -> Suspension | None:
        """With all that was left to be sized filled in."""
        sized = self._wheels.sizings[self._wheel].suspension
        return sized and replace(sized)

    @property
    def travel(self) -> float:
        """Upwards from the start."""
        return float(self._record["travel"])

    @property
    def load(self) -> float:
        """With which it holds the chassis up, through the spring, the damper and the stops."""
        return self._force(BUMP_ROW) - self._force(DROOP_ROW) - self._force(SPRING_ROW)

    @property
    def speed(self) -> float:
        return float(self._record["spin"])

    @property
    def steering_angle(self) -> float:
        return float(self._record["steered"])

    @property
    def torque(self) -> float:
        """Of the motor and the brake together."""
        return self._force(DRIVE_ROW) + self._force(BRAKE_ROW)

    def set(self, **controls: float) -> None:
        """Change `steering_angle`, `speed`, `max_torque` or `brake_torque`. A vehicle overrides what it controls."""
        set_controls(self._wheel.name, self._record, WHEEL_CONTROLS, controls)
        self._record["min_torque"] = -self._record["max_torque"]
