"""Sizes suspensions from the weight that each wheel carries."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..assemblies import Assemblies, mass_and_moment
from ..bodies import Body
from ..dynamics.state import REFERENCE_GRAVITY
from ..track.layout import Belt, lay_belt
from .model import Suspension, Wheel
from .outline import unit

if TYPE_CHECKING:
    from ..model import Model

# In radii: how far its load compresses a spring, which on a car gives 1.5 Hz, and the travel each way.
_SAG, _COMPRESSION, _EXTENSION = 0.35, 0.6, 0.35
_DAMPING_RATIO = 0.45
# A wheel whose rim is higher than the lowest by this share of its radius does not stand on the ground.
_RAISED = 0.3
_LEAST_SHARE = 0.15


class Sizing(NamedTuple):
    # Of the chassis and what is on it, this much rests on the wheel. Then with the wheel's own mass.
    sprung_mass: float
    ground_mass: float
    suspension: Suspension | None


def _shares(centres: np.ndarray, up: np.ndarray, load: np.ndarray) -> np.ndarray:
    """The most even masses that balance the load. `load` is as `mass_and_moment` gives it."""
    middle = centres.mean(0)
    arms = np.cross(centres - middle, up)
    moment = np.cross(load[1:] - load[0] * middle, up)
    return np.maximum(load[0] / len(arms) + np.linalg.lstsq(arms.T, moment, rcond=1e-2)[0], 0.0)


def _sized(wheel: Wheel, mass: float, typical_mass: float, force: float, radius: float) -> Suspension | None:
    if (given := wheel.suspension) is None:
        return None
    mass = max(mass, _LEAST_SHARE * typical_mass)
    stiffness = given.stiffness or max(mass * REFERENCE_GRAVITY, abs(force) - mass * REFERENCE_GRAVITY) / (
        _SAG * radius
    )
    automatic = {
        "stiffness": stiffness,
        "damping": 2 * _DAMPING_RATIO * math.sqrt(stiffness * mass),
        "preload": force,
        "compression": _COMPRESSION * radius,
        "extension": _EXTENSION * radius,
    }
    return replace(given, **{name: value for name, value in automatic.items() if getattr(given, name) is None})


def _size_on_chassis(
    wheels: list[Wheel], barriers: set[Body], assemblies: Assemblies, belts: list[Belt], gravity: float
) -> dict[Wheel, Sizing]:
    centres, _, radii = map(np.array, zip(*(wheel._circle() for wheel in wheels), strict=True))
    ups = np.array([unit(wheel.up) for wheel in wheels])
    up = ups[(ups @ ups.T).sum(1).argmax()]
    bottoms = centres @ up - radii
    is_bearing = bottoms < bottoms.min() + _RAISED * radii
    own = np.array([mass_and_moment(assemblies.joined_to([wheel.body], barriers)) for wheel in wheels])
    load = mass_and_moment(assemblies.joined_to([wheels[0].chassis], barriers)) + own[~is_bearing].sum(0)
    pulls, bodies = np.zeros((len(wheels), 3)), [wheel.body for wheel in wheels]
    for belt in belts:
        places = [bodies.index(body) if body in bodies else -1 for body in belt.bodies]
        if max(places) >= 0:
            lifted = belt.middles[belt.middles @ up > bottoms.min()]
            load += belt.shoe_mass * np.append(len(lifted), lifted.sum(0))
            np.add.at(pulls, [place for place in places if place >= 0], belt.pulls[np.array(places) >= 0])
    masses = np.zeros(len(wheels))
    masses[is_bearing] = _shares(centres[is_bearing], up, load)
    forces = gravity * np.where(is_bearing, masses, -own[:, 0]) * (ups @ up) + (pulls * ups).sum(1)
    typical = max(masses[is_bearing].mean(), own[:, 0].max(), 1e-12)
    return {
        wheel: Sizing(mass, (mass + own_mass) * bears, _sized(wheel, mass, typical, force, radius))
        for wheel, mass, own_mass, bears, force, radius in zip(
            wheels,
            masses.tolist(),
            own[:, 0].tolist(),
            is_bearing.tolist(),
            forces.tolist(),
            radii.tolist(),
            strict=True,
        )
    }


def size_wheels(model: Model) -> dict[Wheel, Sizing]:
    """A chassis bears what is joined to it, short of other chassis."""
    assemblies, by_chassis = Assemblies(model), dict[Body, list[Wheel]]()
    for wheel in model.wheels:
        by_chassis.setdefault(wheel.chassis, []).append(wheel)
    barriers = {*by_chassis, *(wheel.body for wheel in model.wheels)}
    belts, gravity = [lay_belt(track, assemblies) for track in model.tracks], math.hypot(*model.gravity)
    sizings: dict[Wheel, Sizing] = {}
    for wheels in by_chassis.values():
        sizings |= _size_on_chassis(wheels, barriers, assemblies, belts, gravity)
    return sizings
