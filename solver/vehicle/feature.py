"""A model's vehicles in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..dynamics.feature import Feature
from ..dynamics.state import REFERENCE_GRAVITY
from ..dynamics.world import World
from ..jit import zeros
from ..limits import MIN_SIZE
from ..model import Model
from ..wheel.feature import Wheels
from .kernels import work_vehicles
from .model import VEHICLE_CONTROLS, Driver, SteeringType, ThrottleMode, Vehicle
from .records import Corner, DriverRecord, VehicleArrays, VehicleRecord, Waypoint
from .roles import Roles, assign_roles

# Over the load on the driven wheels. Tyres keep some grip for cornering, and tracks need all theirs to turn.
_STEERED_DRIVE, _SKID_DRIVE = 0.65, 1.2
# Over the load. That locks a front wheel on dry ground.
_BRAKE = 2.0
# Of the speed √(g r).
_SLIP = 0.1


def _waypoints(driver: Driver | None) -> Any:
    if driver is None:
        return zeros(Waypoint, 0)
    points = np.asarray(driver.points, float)
    points = np.concatenate([points, points[: int(driver.is_closed)]])
    points = points[np.append(True, np.linalg.norm(np.diff(points, axis=0), axis=1) > 1e-6 * MIN_SIZE)]
    waypoints = zeros(Waypoint, len(points))
    waypoints["point"], waypoints["distance"][1:] = points, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()
    return waypoints


def _seat(driver: Driver, record: Any, waypoints: Any, roles: Roles, forward: np.ndarray) -> None:
    """It joins the path at the nearest place, and of two that are as near, at the one that leads its way."""
    record["enabled"], record["speed"], record["is_closed"] = driver.enabled, driver.speed, driver.is_closed
    record["look_ahead"], record["point_count"] = driver.look_ahead or 0.0, len(waypoints)
    chords, offsets = np.diff(waypoints["point"], axis=0), roles.origin - waypoints["point"][:-1]
    lengths = np.linalg.norm(chords, axis=1)
    shares = np.clip((offsets * chords).sum(1) / lengths**2, 0, 1)
    costs = (
        np.linalg.norm(offsets - shares[:, None] * chords, axis=1) - 0.1 * roles.length * (chords @ forward) / lengths
    )
    lateness = 0.0 if driver.is_closed else 0.5 * roles.length * waypoints["distance"][:-1] / waypoints["distance"][-1]
    record["segment"] = (costs + lateness).argmin()


class Vehicles(Feature):
    kernels = (work_vehicles,)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.vehicles)

    def __init__(self, model: Model, world: World) -> None:
        self._model, self.world = model, world
        self.index_of = {vehicle: index for index, vehicle in enumerate(model.vehicles)}

    def start(self) -> None:
        wheels, vehicles = self.world.feature(Wheels), self._model.vehicles
        assert wheels
        self._wheels, corners, paths = wheels, [], [_waypoints(vehicle.driver) for vehicle in vehicles]
        records, drivers = zeros(VehicleRecord, len(vehicles)), zeros(DriverRecord, len(vehicles))
        for vehicle, record, driver, path in zip(vehicles, records, drivers, paths, strict=True):
            roles = assign_roles(vehicle, self._model)
            self._describe(vehicle, roles, record)
            corners.append(self._corners(vehicle, roles, record))
            if vehicle.driver:
                _seat(vehicle.driver, driver, path, roles, vehicle._axes()[0])
        records["first_corner"] = records["corner_count"].cumsum() - records["corner_count"]
        drivers["first_point"] = drivers["point_count"].cumsum() - drivers["point_count"]
        self.arrays = VehicleArrays(records, np.concatenate(corners), drivers, np.concatenate(paths))

    def _describe(self, vehicle: Vehicle, roles: Roles, record: Any) -> None:
        world, (forward, left, _) = self.world, vehicle._axes()
        chassis = record["chassis"] = world.index_of(vehicle.chassis)
        record["origin"] = world.point_on(chassis, roles.origin)
        record["forward"], record["left"] = world.direction_on(chassis, forward), world.direction_on(chassis, left)
        for name in (*VEHICLE_CONTROLS, "top_speed", "acceleration", "max_steering_angle", "max_turn_rate"):
            record[name] = getattr(vehicle, name)
        record["corner_count"], record["length"], record["wheelbase"] = len(roles.wheels), roles.length, roles.wheelbase
        record["half_track"] = max(np.abs(roles.places[:, 1]).max(), np.abs(roles.radii).min())
        record["is_skidding"] = vehicle.steering_type == SteeringType.SKID
        record["holds_speed"] = vehicle.throttle_mode == ThrottleMode.SPEED
        record["slip_speed"] = _SLIP * math.sqrt(REFERENCE_GRAVITY * np.abs(roles.radii).mean())
        record["speed"] = world.bodies["last_velocity"][chassis] @ forward

    def _corners(self, vehicle: Vehicle, roles: Roles, record: Any) -> Any:
        """Wheels on the ground get their forces by their loads, and sprockets share the rest of the weight."""
        sizings, corners = self._wheels.sizings, zeros(Corner, len(roles.wheels))
        corners["wheel"] = [self._wheels.index_of[wheel] for wheel in roles.wheels]
        corners["ahead"], corners["leftward"] = roles.places.T
        corners["radius"], corners["is_driven"], corners["is_steered"] = roles.radii, roles.is_driven, roles.is_steered
        corners["pace"] = 1.0
        mass = max(sum(sizings[wheel].ground_mass for wheel in vehicle._wheels_in(self._model)), 1e-12)
        masses = np.array([sizings[wheel].ground_mass for wheel in roles.wheels])
        masses[roles.is_driven] += (mass - masses.sum()) / roles.is_driven.sum()
        masses = np.maximum(masses, 0.1 * masses.mean())
        drive = (_SKID_DRIVE if record["is_skidding"] else _STEERED_DRIVE) * REFERENCE_GRAVITY
        drive = drive if vehicle.drive_force is None else vehicle.drive_force / masses[roles.is_driven].sum()
        brake = _BRAKE * REFERENCE_GRAVITY if vehicle.brake_force is None else vehicle.brake_force / masses.sum()
        corners["drive_force"], corners["brake_force"] = drive * masses, brake * masses
        record["response_per_speed"] = mass / max(corners["drive_force"][roles.is_driven].sum(), 1e-300)
        return corners

    def state(self) -> Iterator[Any]:
        yield from (self.arrays.vehicles, self.arrays.corners, self.arrays.drivers)

    def begin_step(self) -> None:
        work_vehicles(self.world.bodies, self.arrays, self._wheels.records, self.world.step_length)
