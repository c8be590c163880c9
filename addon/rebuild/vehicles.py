"""Drafts wheels, tyres, tracks and vehicles."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...solver import Suspension, Track, Vehicle, Wheel
from ...solver.math import poses
from ...solver.vehicle.model import VEHICLE_CONTROLS
from ...solver.wheel.model import WHEEL_CONTROLS
from ...solver.wheel.outline import RoundPart
from .bodies import has_unseen_rim
from .drafts import CurveDraft, Items, Plan, Values, fields_of, local_direction, local_pose
from .lines import draft_drawn
from .signals import mapped, steered

_CIRCLE = ("name", "body", "radius", "position", "axle")
# The cosine from which two axles count as one.
_PARALLEL = 1 - 1e-6


class _Circles:
    """A body has one circle, however many parts are on it. The first part sets it."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._known: dict[Any, tuple[np.ndarray, np.ndarray]] = {}

    def of(self, part: RoundPart) -> tuple[np.ndarray, np.ndarray]:
        """The centre and the axle that the rig will have, in the world."""
        draft, body = self._plan.objects[part.body], part.body
        if draft not in self._known:
            centre, axle, radius = part._circle()
            along = local_direction(body, axle)
            lane = int(np.abs(along).argmax())
            shaped = next(
                (tire.body for tire in self._plan.model.tires if tire.rim is body and has_unseen_rim(tire)), body
            )
            automatic = RoundPart(body=shaped)
            name, found = "AUTO", automatic._circle()[1]
            is_found = automatic._largest_disc().axis.any() and found @ axle > _PARALLEL
            if abs(along[lane]) > _PARALLEL and not is_found:
                name, found = "XYZ"[lane], axle * np.sign(along[lane])
            if abs(found @ axle) < _PARALLEL:
                self._plan.warn(body, "its axle is none of its own axes, so the rig takes that of its shapes.")
            own = local_pose(body, centre, body.orientation)[:3]
            draft.settings["circle"] = {"axle": name, "radius": radius, "center": own}
            self._known[draft] = centre, found
        return self._known[draft]


def _suspension(plan: Plan, wheel: Wheel, suspension: Suspension | None) -> Values:
    if suspension is None:
        return {"enabled": False}
    travel = {
        name: value for name, value in fields_of(suspension, "compression", "extension").items() if value is not None
    }
    if len(travel) == 1:
        plan.warn(wheel, "only one end of its travel is given, and a rig takes both. Check the other.")
    return (
        fields_of(suspension, "stiffness", "damping", "preload")
        | travel
        | {"enabled": True, "use_travel": bool(travel)}
    )


def _draft_wheel(plan: Plan, wheel: Wheel, circles: _Circles) -> None:
    axle = circles.of(wheel)[1]
    for vehicle in plan.model.vehicles:
        if vehicle.chassis is wheel.chassis:  # the rig turns axles to their vehicle's left
            axle = axle * np.sign(axle @ np.cross(vehicle.up, vehicle.forward))
    values = steered(plan.take(wheel), fields_of(wheel, *WHEEL_CONTROLS))
    sense = np.sign(axle @ wheel._circle()[1]) or 1.0
    plan.objects[wheel.body].settings["wheel"] = values | {
        "enabled": True,
        "chassis": plan.objects[wheel.chassis],
        "contact": wheel.contact,
        "up": local_direction(wheel.chassis, wheel.up),
        "suspension": _suspension(plan, wheel, wheel.suspension),
        "speed": mapped(values["speed"], lambda speed: speed * sense),
    }


def _draft_track(plan: Plan, track: Track, circles: _Circles) -> None:
    values = fields_of(track, "shoe_count", "width", "thickness", "sideways_grip", "properties")
    values["tension_type"] = "AUTO"
    for name, kind in (("tension_distance", "DISTANCE"), ("tension", "FORCE")):
        if getattr(track, name) is not None:
            values |= {"tension_type": kind, name: getattr(track, name)}
    values["wheels"] = Items()
    for wheel in track.wheels:
        (centre, axle), draft = circles.of(wheel), plan.objects[wheel.body]
        offset = float((wheel._circle()[0] - centre) @ axle)
        values["wheels"][draft.key] = {"object": draft, "model": wheel._model(), "offset": offset}
    draft_drawn(plan, "track", track, values)


def _draft_vehicle(plan: Plan, vehicle: Vehicle) -> None:
    draft, chassis = plan.objects[vehicle.chassis], vehicle.chassis
    values = fields_of(vehicle, without=("name", "chassis", "wheels", "driver"))
    values |= steered(plan.take(vehicle), fields_of(vehicle, *VEHICLE_CONTROLS))
    values |= {name: local_direction(chassis, values[name]) for name in ("forward", "up")} | {"enabled": True}
    mounted = {wheel for wheel in plan.model.wheels if wheel.chassis is chassis}
    if vehicle.wheels is not None and set(vehicle.wheels) != mounted:
        plan.warn(vehicle, "in a rig it drives exactly the wheels that are on its chassis.")
    if driver := vehicle.driver:
        path = plan.add(f"path of {draft.key}", f"{vehicle.name} Path")
        path.data = CurveDraft(points=np.asarray(driver.points, float), is_closed=driver.is_closed)
        path.place(poses.IDENTITY_POSE)
        own = steered(plan.take(vehicle, "set_driver"), fields_of(driver, "enabled", "speed"))
        values["driver"] = own | {"path": path, "look_ahead": driver.look_ahead or 0.0}
    draft.settings["vehicle"] = values


def draft_vehicles(plan: Plan) -> None:
    model, circles = plan.model, _Circles(plan)
    for wheel in model.wheels:
        _draft_wheel(plan, wheel, circles)
    for tire in model.tires:
        circles.of(tire)
        plan.objects[tire.body].settings["tire"] = fields_of(tire, without=(*_CIRCLE, "rim")) | {
            "enabled": True,
            "model": "TWO_BODY" if tire.rim else "ONE_BODY",
            "rim": None if has_unseen_rim(tire) else plan.objects.get(tire.rim),
        }
    for track in model.tracks:
        _draft_track(plan, track, circles)
    for vehicle in model.vehicles:
        _draft_vehicle(plan, vehicle)
