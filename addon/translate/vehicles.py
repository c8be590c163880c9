"""Translates vehicles and their drivers."""

from __future__ import annotations

import bpy
import numpy as np

from ...solver import Axles, Driver, SteeringType, ThrottleMode, Vehicle
from ...solver.vehicle.model import VEHICLE_CONTROLS
from ..properties import is_vehicle, object_settings
from ..transforms import lineage, moves_in_parent
from ..vehicle_readings import read_vehicle
from .keyed import keyed_values
from .paths import read_curve
from .rig import Rig
from .start import Start
from .wheels import along_axes_of

_DRIVER = "drawbar.vehicle.driver."


def _make_driver(rig: Rig, start: Start, obj: bpy.types.Object, vehicle: Vehicle) -> Driver | None:
    settings, metres = object_settings(obj).vehicle.driver, rig.metres_per_unit
    path = settings.path
    if not (path and path.users_scene and path.type == "CURVE" and path.data.splines):
        if start.value(obj, f"{_DRIVER}enabled") or start.sources(obj, f"{_DRIVER}enabled"):
            rig.fail(
                obj, "its driver's path is not set, is empty or was deleted. Choose a curve, or turn the driver off."
            )
        return None
    if any(link in rig.simulated or moves_in_parent(link) for link in lineage(path)):
        rig.warn(obj, f"{path.name} moves, but the driver follows it where it starts.")
    curve, matrix = read_curve(path.data), np.array(start.matrices[path])
    values = keyed_values(
        rig,
        start,
        obj,
        _DRIVER,
        {"enabled": 1, "speed": metres},
        lambda simulation: simulation.vehicle(vehicle).set_driver,
    )
    points = (curve.points @ matrix[:3, :3].T + matrix[:3, 3]) * metres
    return Driver(points=points, is_closed=curve.is_closed, look_ahead=settings.look_ahead * metres or None, **values)


def _make_vehicle(rig: Rig, start: Start, obj: bpy.types.Object) -> Vehicle:
    settings, controls = object_settings(obj).vehicle, dict.fromkeys(VEHICLE_CONTROLS, 1.0)
    vehicle: Vehicle = Vehicle(
        name=obj.name,
        chassis=rig.bodies[obj],
        forward=along_axes_of(start, obj, settings.forward),
        up=along_axes_of(start, obj, settings.up),
        steering_type=SteeringType(settings.steering_type),
        driven_axles=Axles(settings.driven_axles),
        steered_axles=Axles(settings.steered_axles),
        throttle_mode=ThrottleMode(settings.throttle_mode),
        top_speed=settings.top_speed * rig.metres_per_unit,
        acceleration=settings.acceleration * rig.metres_per_unit,
        max_steering_angle=settings.max_steering_angle,
        max_turn_rate=settings.max_turn_rate,
        drive_force=settings.drive_force if settings.use_drive_force else None,
        brake_force=settings.brake_force if settings.use_brake_force else None,
        **keyed_values(
            rig, start, obj, "drawbar.vehicle.", controls, lambda simulation: simulation.vehicle(vehicle).set
        ),
    )
    vehicle.driver = _make_driver(rig, start, obj, vehicle)
    return vehicle


def translate_vehicles(rig: Rig, start: Start) -> None:
    vehicles = {obj: _make_vehicle(rig, start, obj) for obj in filter(is_vehicle, rig.objects)}
    rig.model.vehicles += vehicles.values()
    if vehicles:
        rig.gauges["vehicles"] = lambda simulation: {
            obj: read_vehicle(simulation.vehicle(each)) for obj, each in vehicles.items()
        }
