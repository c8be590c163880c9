"""What each of a vehicle's wheels does."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..bodies import Body
from ..problems import Checker
from ..track.layout import plan_wheels
from ..track.model import TrackWheelModel
from ..track.routing import perimeter
from ..wheel.model import Wheel
from .model import Axles, SteeringType, Vehicle

if TYPE_CHECKING:
    from ..model import Model

_MAX_TOE = math.radians(30)


class Roles(NamedTuple):
    """The arrays have a row for each wheel that the vehicle works."""

    wheels: list[Wheel]
    # The point that does not move sideways in a slow turn, in the world, and each wheel's way forward and left from it.
    origin: np.ndarray
    places: np.ndarray
    # Travel per radian, negative if the axle points to the right.
    radii: np.ndarray
    is_driven: np.ndarray
    is_steered: np.ndarray
    # From the origin to the axle whose angle the steering gives.
    wheelbase: float
    length: float


def _track_radii(model: Model) -> dict[Body, float | None]:
    """For a sprocket, the chords of its pins per radian. None for a track's other wheels."""
    radii: dict[Body, float | None] = {}
    for track in model.tracks:
        plan = plan_wheels(track)
        pitch = perimeter(plan.outline) / track.shoe_count
        for wheel, radius in zip(track.wheels, plan.radii, strict=True):
            is_sprocket = wheel._model() == TrackWheelModel.SPROCKET
            radii[wheel.body] = pitch / (2 * math.asin(min(pitch / (2 * radius), 1.0))) if is_sprocket else None
    return radii


def _on_axles(axles: Axles, ahead: np.ndarray, tolerance: float) -> np.ndarray:
    """Front and rear are the two halves of the vehicle's length. A single axle is both."""
    ahead = ahead - (ahead.max() + ahead.min()) / 2
    if axles == Axles.ALL or ahead.max() < tolerance:
        return np.ones(len(ahead), bool)
    return ahead > tolerance if axles == Axles.FRONT else ahead < tolerance


def assign_roles(vehicle: Vehicle, model: Model) -> Roles:
    axes, on_tracks, everyone = vehicle._axes(), _track_radii(model), vehicle._wheels_in(model)
    wheels = [wheel for wheel in everyone if on_tracks.get(wheel.body, 1.0)]
    if not wheels:
        none = np.zeros(0)
        return Roles([], none, none, none, none, none, 0.0, 0.0)
    tires = {tire.rim: tire for tire in model.tires}
    circles = [(tires.get(wheel.body) or wheel)._circle() for wheel in wheels]
    centres, _, radii = map(np.array, zip(*circles, strict=True))
    # A tyre's axle may point either way, and it is the wheel joint's that says which spin is positive.
    axles = np.array([wheel._circle()[1] for wheel in wheels])
    is_tracked = np.array([wheel.body in on_tracks for wheel in wheels])
    radii = np.array([on_tracks.get(wheel.body) or radius for wheel, radius in zip(wheels, radii, strict=True)])
    places, tolerance = centres @ axes.T, 0.5 * radii.min()
    is_driven = is_tracked if is_tracked.any() else _on_axles(vehicle.driven_axles, places[:, 0], tolerance)
    is_steered = _on_axles(vehicle.steered_axles, places[:, 0], tolerance) & ~is_tracked
    is_steered &= vehicle.steering_type == SteeringType.ACKERMANN
    steered = {wheel for wheel, steers in zip(wheels, is_steered, strict=True) if steers}
    spread = np.array([wheel._circle()[0] for wheel in everyone]) @ axes.T
    fixed = spread[[wheel not in steered for wheel in everyone]]
    origin = (fixed if len(fixed) else spread).mean(0)
    origin[1] = (spread[:, 1].max() + spread[:, 1].min()) / 2
    places = (places - origin)[:, :2]
    wheelbase = float(np.abs(places[is_steered, 0]).max(initial=0.0))
    length = float(max(np.ptp(spread, axis=0).max(), 2 * radii.max()))
    return Roles(
        wheels, origin @ axes, places, radii * np.sign(axles @ axes[1]), is_driven, is_steered, wheelbase, length
    )


def check_vehicle(vehicle: Vehicle, check: Checker, model: Model, members: set[Body]) -> None:
    """The model's wheels, tyres and tracks must be sound."""
    if not vehicle._check_settings(check, model, members):
        return
    for wheel in vehicle._wheels_in(model):
        if not check.require(
            abs(wheel._circle()[1] @ vehicle._axes()[0]) < math.sin(_MAX_TOE),
            f"{wheel.name} does not roll in the vehicle's forward direction. Turn the wheel, or change that direction.",
        ):
            return
    roles = assign_roles(vehicle, model)
    if check.require(roles.wheels, "none of its wheels can drive it. Make one of each track's wheels a sprocket."):
        check.require(
            vehicle.steering_type == SteeringType.SKID or roles.wheelbase > 0.5 * np.abs(roles.radii).min(),
            "it has no axle that can steer. Choose skid steering.",
        )
