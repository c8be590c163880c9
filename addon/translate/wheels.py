"""Translates wheel joints and tyres."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...solver import Body, Motion, Suspension, Tire, Wheel, WheelContact
from ...solver.problems import Checker
from ...solver.tire.model import TIRE_MODES
from ...solver.wheel.model import WHEEL_CONTROLS
from ...solver.wheel.outline import RoundPart
from ..properties import is_tire, is_vehicle, is_wheel, object_settings
from ..transforms import axes
from ..vehicle_readings import read_wheel
from .keyed import keyed_values
from .rig import Rig
from .start import Start

# The unseen rim's shares of the wheel's.
RIM_MASS, RIM_INERTIA = 0.5, 0.3


def along_axes_of(start: Start, obj: bpy.types.Object, direction: Sequence[float]) -> tuple[float, float, float]:
    """In the world. It mirrors with the object, but does not stretch."""
    x, y, z = (axis.normalized() * part for axis, part in zip(axes(start.matrices[obj]), direction, strict=True))
    return tuple(np.array(x + y + z))


def _left_of(rig: Rig, start: Start, chassis: bpy.types.Object | None) -> tuple[float, float, float] | None:
    if chassis not in rig.bodies or not is_vehicle(chassis):
        return None
    vehicle = object_settings(chassis).vehicle
    left = np.cross(along_axes_of(start, chassis, vehicle.up), along_axes_of(start, chassis, vehicle.forward))
    return tuple(left) if left.any() else None


def circle_fields(rig: Rig, start: Start, obj: bpy.types.Object) -> dict[str, Any]:
    """All are filled in, unless the body has errors or no round shape."""
    body, matrix, circle = rig.bodies[obj], start.matrices[obj], object_settings(obj).circle
    part, check = RoundPart(body=body), Checker(obj.name)
    if circle.use_radius:
        part.radius = circle.radius * rig.metres_per_unit
    if circle.use_center:
        part.position = (matrix @ circle.center * rig.metres_per_unit).to_tuple()
    if circle.axle == "CUSTOM":
        part.axle = along_axes_of(start, obj, circle.direction)
    elif circle.axle != "AUTO":
        part.axle = tuple(np.array(axes(matrix)["XYZ".index(circle.axle)]))
    body._check(check)
    if not check.problems and part._check_circle(check, {body}):
        if part.axle is None and not part._largest_disc().axis.any():  # a ball rolls whichever way its vehicle goes
            part.axle = _left_of(rig, start, object_settings(obj).wheel.chassis)
        centre, axle, part.radius = part._circle()
        part.position, part.axle = tuple(centre), tuple(axle)
    return vars(part)


def _suspension(settings: Any, metres_per_unit: float) -> Suspension | None:
    given = {
        name: getattr(settings, name)
        for name in ("stiffness", "damping", "preload")
        if getattr(settings, f"use_{name}")
    }
    if settings.use_travel:
        given |= {name: getattr(settings, name) * metres_per_unit for name in ("compression", "extension")}
    return Suspension(**given) if settings.enabled else None


def _add_wheel(rig: Rig, start: Start, obj: bpy.types.Object) -> None:
    settings = object_settings(obj).wheel
    if (chassis := settings.chassis) not in rig.bodies:
        rig.fail(obj, "its chassis is not set, was deleted or is no body. Choose one, or remove the wheel joint.")
        return
    fields, up = circle_fields(rig, start, obj), (0.0, 0.0, 1.0)
    if left := _left_of(rig, start, chassis):
        up = along_axes_of(start, chassis, object_settings(chassis).vehicle.up)
        if fields["axle"] and np.dot(left, fields["axle"]) < 0:
            fields["axle"] = tuple(np.negative(fields["axle"]))
    wheel: Wheel = Wheel(
        name=obj.name,
        chassis=rig.bodies[chassis],
        up=along_axes_of(start, chassis, settings.up) if settings.use_up else up,
        suspension=_suspension(settings.suspension, rig.metres_per_unit),
        contact=WheelContact(settings.contact),
        **fields,
        **keyed_values(
            rig,
            start,
            obj,
            "drawbar.wheel.",
            dict.fromkeys(WHEEL_CONTROLS, 1.0),
            lambda simulation: simulation.wheel(wheel).set,
        ),
    )
    if wheel.body.motion != Motion.DYNAMIC:
        rig.fail(obj, "it has a wheel joint, but is not dynamic. Change its motion.")
    rig.wheels[obj] = wheel
    rig.model.wheels.append(wheel)


def _unseen_rim(rig: Rig, obj: bpy.types.Object) -> Body:
    """It takes over the wheel joint, and a share of the mass."""
    tire = rig.bodies[obj]
    mass, centre, inertia = tire.mass_properties()
    placed: dict[str, Any] = {
        name: getattr(tire, name) for name in ("name", "position", "orientation", "velocity", "angular_velocity")
    }
    rim = Body(
        mass=RIM_MASS * mass, center_of_mass=tuple(centre), inertia=RIM_INERTIA * inertia, field_weight=0.0, **placed
    )
    tire.mass, tire.inertia = (1 - RIM_MASS) * mass, (1 - RIM_INERTIA) * inertia
    rig.wheels[obj].body = rim
    rig.model.bodies.append(rim)
    return rim


def _add_tire(rig: Rig, start: Start, obj: bpy.types.Object) -> None:
    settings = object_settings(obj).tire
    names = (
        "forward_grip",
        "sideways_grip",
        *(f"{mode}_{kind}" for mode in TIRE_MODES for kind in ("stiffness", "damping")),
    )
    tire = Tire(name=obj.name, **circle_fields(rig, start, obj), **{name: getattr(settings, name) for name in names})
    if settings.model == "TWO_BODY" and settings.rim in rig.bodies:
        tire.rim = rig.bodies[settings.rim]
    elif settings.model == "TWO_BODY" and (settings.rim or not is_wheel(obj)):
        rig.fail(obj, "its tyre has two bodies, but no rim that is a body. Choose one, or add a wheel joint.")
    elif settings.model == "TWO_BODY" and obj in rig.wheels and tire.position and tire.axle:
        tire.rim = _unseen_rim(rig, obj)
    rig.model.tires.append(tire)


def translate_wheels(rig: Rig, start: Start) -> None:
    for obj in filter(is_wheel, rig.objects):
        _add_wheel(rig, start, obj)
    for obj in filter(is_tire, rig.objects):
        _add_tire(rig, start, obj)
    if rig.wheels:
        rig.gauges["wheels"] = lambda simulation: {
            obj: read_wheel(simulation.wheel(wheel)) for obj, wheel in rig.wheels.items()
        }
