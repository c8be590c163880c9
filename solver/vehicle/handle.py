"""Reads and steers a vehicle in a running simulation."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..controls import set_controls
from ..math import poses
from ..problems import ModelError, Problem
from .feature import Vehicles
from .model import DRIVER_CONTROLS, VEHICLE_CONTROLS, Vehicle


class VehicleHandle:
    """Made by `Simulation.vehicle`. Speeds are means over the last substep."""

    def __init__(self, vehicles: Vehicles, vehicle: Vehicle) -> None:
        self._world, self._name = vehicles.world, vehicle.name
        self._record: Any = vehicles.arrays.vehicles[vehicles.index_of[vehicle]]
        self._driver: Any = vehicles.arrays.drivers[vehicles.index_of[vehicle]]

    def _along(self, motion: str, direction: np.ndarray) -> float:
        chassis = self._world.bodies[self._record["chassis"]]
        return float(chassis[motion] @ poses.rotate(chassis["orientation"], direction))

    @property
    def speed(self) -> float:
        """Of the chassis, forwards."""
        return self._along("last_velocity", self._record["forward"])

    @property
    def turn_rate(self) -> float:
        """Of the chassis, to the left."""
        return self._along("last_spin", np.cross(self._record["forward"], self._record["left"]))

    @property
    def steering(self) -> float:
        """As it was last applied, by the driver if that is enabled."""
        return float(self._record["applied_steering"])

    @property
    def progress(self) -> float:
        """How far along its path the driver is."""
        return float(self._driver["progress"])

    @property
    def path_offset(self) -> float:
        """How far to the left of its path the driver is."""
        return float(self._driver["offset"])

    def set(self, **controls: float) -> None:
        """Change `throttle`, `brake` or `steering`, from the next step on."""
        set_controls(self._name, self._record, VEHICLE_CONTROLS, controls)

    def set_driver(self, **controls: float) -> None:
        """Change the driver's `speed`, or whether it is `enabled`."""
        if not self._driver["point_count"]:
            raise ModelError([Problem(self._name, "it has no driver. Give it one in the model, disabled if need be.")])
        set_controls(self._name, self._driver, DRIVER_CONTROLS, controls)
