"""A car and a tracked vehicle, on ground of friction 0.8."""

from __future__ import annotations

import math
from functools import partial

import numpy as np
from drawbar.solver import Body, Model, Simulation, Suspension, Tire
from drawbar.solver.math import poses
from scipy import optimize

from .case import CLOSED_FORM, Case, G, sample
from .machines import GAUGE, GRIP, TYRE_RADIUS, WHEELBASE, car, tracked_vehicle

_BALANCE = "Force balance on the measured loads"
_SPRING, _TYRE, _STEERING, _BRAKING_SPEED = 30_000.0, 3.5e5, 0.8, 20.0


def _run(model: Model, step: float, seconds: float) -> Simulation:
    model.step = step
    simulation = Simulation(model)
    simulation.step(round(seconds / step))
    return simulation


def _sag(contact: str, step: float) -> float:
    model = car(contact=contact, suspension=Suspension(stiffness=_SPRING, preload=0))
    return 0.6 - _run(model, step, 4).poses()[0, 2]


def _turning_radius(contact: str, step: float) -> float:
    """Of the circle through three places of the rear axle's middle."""
    simulation = _run(car(contact=contact, throttle=0.05, steering=_STEERING), step, 2)
    rear = np.array([-WHEELBASE / 2, 0, 0])
    a, b, c = sample(simulation, step, (2, 7, 12), lambda: poses.transform(simulation.poses()[0], rear))
    return math.dist(a, b) * math.dist(b, c) * math.dist(c, a) / (2 * math.hypot(*np.cross(b - a, c - a)))


def _stopping_distance(contact: str, step: float) -> float:
    return _run(car(contact=contact, speed=_BRAKING_SPEED, brake=1), step, 5).poses()[0, 0]


def with_soft_tyres(model: Model, **tire: float) -> Model:
    """Each wheel becomes a tyre of 10 kg on a rim of 15 kg."""
    for wheel in model.wheels:
        wheel.position, wheel.axle, wheel.radius = wheel.body.position, (0, 1, 0), TYRE_RADIUS
        rim = Body(name="Rim", position=wheel.body.position, mass=15, inertia=(0.2, 0.3, 0.2))
        model.tires.append(Tire(body=wheel.body, rim=rim, **tire))  # type: ignore[arg-type]
        wheel.body.mass, wheel.body = 10, rim
        model.bodies.append(rim)
    return model


def _tyre_sag(speed: float, step: float) -> float:
    simulation = _run(with_soft_tyres(car(speed=speed, throttle=speed / 20)), step, 4)
    heights = simulation.poses()[:, 2]
    return heights[1:5].mean() - heights[-4:].mean()


def _track_speed(speed: float, step: float) -> float:
    simulation = _run(tracked_vehicle(speed=speed, throttle=speed / 8), step, 1)
    return np.diff(sample(simulation, step, (1, 3), lambda: simulation.poses()[0, 0]))[0] / 2


# A point that slips at u is held back by  μ N A² u / |A u|,  with A = diag(1, sideways grip). The sum of these is
# the centripetal force, and they have no moment about the centre of mass.
def _balanced_yaw_rate(points: np.ndarray, loads: np.ndarray, speed: float, turn_rate: float, grip: float) -> float:
    (x, y), shares = points.T, np.array([[1.0], [grip]])
    belts = speed - turn_rate * np.sign(y) * GAUGE / 2

    def residual(motion: np.ndarray) -> list[float]:
        onward, sideways, yaw = motion
        slips = shares * [onward - yaw * y - belts, sideways + yaw * x]
        along, across = -GRIP.friction * loads * shares * slips / np.hypot(np.hypot(*slips), 1e-6)
        return [along.sum() + sideways * yaw / G, across.sum() - onward * yaw / G, x @ across - y @ along]

    return optimize.least_squares(residual, [speed, 0.0, 0.8 * turn_rate]).x[2]


def skid_turn(speed: float, turn_rate: float, step: float) -> tuple[float, float]:
    """The mean yaw rate, and that of the force balance."""
    model = tracked_vehicle(speed=speed, throttle=speed / 8, steering=turn_rate)
    simulation, yaws, points, loads = _run(model, step, 1.5), [], [], []
    for _ in range(90):
        simulation.step(round(1 / 60 / step))
        yaws.append(simulation.vehicle(model.vehicles[0]).turn_rate)
        for contact in simulation.contacts():
            points += list(poses.transform(poses.invert(simulation.poses()[0]), contact.positions)[:, :2])
            loads += list(np.abs(contact.forces[:, 2]))
    shares = np.divide(loads, sum(loads))
    return float(np.mean(yaws)), _balanced_yaw_rate(
        np.array(points), shares, speed, turn_rate, model.tracks[0].sideways_grip
    )


def _yaw_over_balance(speed: float, turn_rate: float, step: float) -> float:
    measured, balanced = skid_turn(speed, turn_rate, step)
    return measured / balanced


_CONTACTS = {"SHAPES": "colliding wheels", "RAY": "rays"}
_RADIUS = WHEELBASE / math.tan(_STEERING * math.radians(35))
_STOP = _BRAKING_SPEED**2 / (2 * GRIP.friction * G)
CASES = (
    *(
        Case(f"Car on {label}, {name}", CLOSED_FORM, partial(measure, contact), reference, 0.03)
        for name, measure, reference in (
            ("sag of its springs, m", _sag, 1400 * G / 4 / _SPRING),
            ("turning radius at 1 m/s, m", _turning_radius, _RADIUS),
            ("stop from 20 m/s with locked wheels, m", _stopping_distance, _STOP),
        )
        for contact, label in _CONTACTS.items()
    ),
    *(
        Case(
            f"Sag of a two-body tyre at {speed} m/s, m",
            CLOSED_FORM,
            partial(_tyre_sag, speed),
            (350 + 15) * G / _TYRE,
            0.02,
        )
        for speed in (0, 15)
    ),
    *(
        Case(f"20 t on tracks, speed when set to {speed} m/s", CLOSED_FORM, partial(_track_speed, speed), speed, 0.02)
        for speed in (0.5, 8)
    ),
    *(
        Case(
            f"20 t on tracks, yaw rate {name}, as a ratio", _BALANCE, partial(_yaw_over_balance, speed, rate), 1.0, 0.1
        )
        for name, speed, rate in (("in a pivot", 0, 0.5), ("at 2 m/s", 2, 0.3))
    ),
)
