"""Rolling, bouncing and soft contacts."""

from __future__ import annotations

import math

import numpy as np
from drawbar.solver import Body, Box, ContactMaterial, Material, Model, Motion, Plane, Simulation, Sphere

from .case import CLOSED_FORM, Case, G, sample

_ALONG = np.array([0.5, math.sqrt(0.75)])
_GROUND, _SLAB, _BALL = (Material(name=name) for name in ("Ground", "Slab", "Ball"))


def _on_ground(step: float, bodies: list[Body], *pairs: ContactMaterial) -> Simulation:
    ground = Body(motion=Motion.STATIC, shapes=[Plane(material=_GROUND)])
    return Simulation(Model(bodies=[*bodies, ground], contact_materials=list(pairs), step=step))


def _rolling(step: float) -> np.ndarray:
    """The mean accelerations of a pushed slab, and of the 25 balls on it."""
    slab = Body(
        shapes=[Box(size=(20, 20, 1), material=_SLAB)],
        mass=10,
        position=(0, 0, 0.5),
        force=(150 * _ALONG[0], 150 * _ALONG[1], 0),
    )
    places = [(2 * x, 2 * y, 1.5) for x in range(-2, 3) for y in range(-2, 3)]
    balls = [Body(shapes=[Sphere(radius=0.5, material=_BALL)], mass=1, position=place) for place in places]
    pairs = (ContactMaterial(first=_SLAB, second=other, friction=mu) for other, mu in ((_GROUND, 0.4), (_BALL, 0.8)))
    simulation = _on_ground(step, [slab, *balls], *pairs)
    start, end = sample(simulation, step, (0, 4), lambda: simulation.poses()[:-1, :2])
    return (end - start) / 8


def _tenth_bounce(step: float) -> float:
    ball = Body(shapes=[Sphere(radius=0.1, material=Material(restitution=1))], position=(0, 0, 5.1))
    simulation = _on_ground(step, [ball])
    times = (np.arange(-20, 21) + round(20 * math.sqrt(10 / G) / step)) * step
    return sample(simulation, step, times, lambda: simulation.poses()[0, 2]).max() - 0.1


def _hertz(step: float) -> float:
    ball = Body(shapes=[Sphere(radius=0.1, material=_BALL)], mass=100, position=(0, 0, 0.1))
    simulation = _on_ground(
        step, [ball], ContactMaterial(first=_BALL, second=_GROUND, youngs_modulus=1e7, use_contact_area=True)
    )
    return 0.1 - sample(simulation, step, 2, lambda: simulation.poses()[0, 2])[0]


CASES = (
    Case(
        "Rolling test: the slab's acceleration (m/s²)",
        "SimBenchmark",
        lambda step: _rolling(step)[0],
        0.7385 * _ALONG,
        0.01,
    ),
    Case(
        "Rolling test: each ball's acceleration (m/s²)",
        "SimBenchmark",
        lambda step: _rolling(step)[1:],
        0.211 * _ALONG,
        0.01,
    ),
    Case("Elastic ball dropped from 5 m: height after ten bounces (m)", CLOSED_FORM, _tenth_bounce, 5, 0.01),
    Case("100 kg on a soft ball: overlap (m)", "Hertz", _hertz, (75 * G / (1e7 * math.sqrt(0.1))) ** (2 / 3), 0.005),
)
