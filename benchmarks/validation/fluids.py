"""Floating, falling and moored things, against hydrostatics, the drag law and published measurements."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from drawbar.solver import (
    Aerodynamics,
    Body,
    Box,
    FixedNode,
    Material,
    Model,
    Motion,
    Plane,
    Shape,
    Simulation,
    Sphere,
    TriangleMesh,
    Water,
    Wire,
)
from scipy import optimize

from .case import CLOSED_FORM, Case, G, period, turn

RHO, AIR = 1000.0, 1.225
# Of a sphere, from the default coefficients of pressure, viscous drag and lift.
SPHERE_DRAG = 0.6 + 3 * math.pi / 4 * 0.1 + math.pi / 4 * 0.01
_KRAMER, _OC3 = "Kramer et al. 2021, measured", "Jonkman 2010, by the elastic catenary"
# Span and fairlead tension.
OC3_SPANS = ((838.67, 697.89e3), (848.67, 911.09e3), (858.67, 1254.53e3), (868.67, 2189.18e3))


def wigley_hull(
    length: float = 6.0, beam: float = 2.0, depth: float = 1.0, count: int = 15, has_deck: bool = True
) -> TriangleMesh:
    """Its half breadth is  beam/2 · (1 − (2x/length)²)(1 − (z/depth)²),  from the keel at −depth to the deck at 0."""
    x, across = np.meshgrid(np.linspace(-1, 1, count + 1), np.linspace(-1, 1, 2 * (count // 2) + 1), indexing="ij")
    z = np.abs(across) - 1
    points = np.stack([x * length / 2, np.sign(across) * beam / 2 * (1 - x * x) * (1 - z * z), z * depth], -1)
    index = np.arange(x.size).reshape(x.shape)
    index = np.concatenate([index, index[:, :1]], 1) if has_deck else index
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    is_left = (np.arange(a.shape[1]) < count // 2)[:, None]
    triangles = np.where(is_left, np.stack([a, b, d, b, c, d], -1), np.stack([a, b, c, a, c, d], -1))
    return TriangleMesh(vertices=points.reshape(-1, 3), triangles=triangles.reshape(-1, 3))


def afloat(step: float, *bodies: Body, **model: Any) -> Simulation:
    return Simulation(Model(bodies=list(bodies), step=step, **{"waters": [Water()], **model}))


def _heights(simulation: Simulation, step: float, seconds: float, lane: int = 2) -> np.ndarray:
    values = []
    for _ in range(round(seconds / step)):
        simulation.step()
        values.append(simulation.poses()[0, lane])
    return np.array(values)


def draught(shape: Shape, keel: float, mass: float, step: float) -> float:
    """Let go with its keel on the surface, and weighted so that it stays upright."""
    simulation = afloat(
        step, Body(shapes=[shape], position=(0, 0, keel), mass=mass, center_of_mass=(0, 0, -0.9 * keel))
    )
    simulation.step(round(30 / step))
    return keel - _heights(simulation, step, 1).mean()


def _sphere_draught(share: float) -> float:
    return optimize.brentq(lambda height: height**2 * (1.5 - height) / 0.5 - share, 0, 1)


def _wigley_volume(draught: float) -> float:
    return 6 * 2 * 2 / 3 * (draught**2 - draught**3 / 3)


def roll_period_over_theory(step: float) -> float:
    """Of a barge of 30 × 10 × 3 m that draws 1.2 m. Its added inertia is taken about its roll centre."""
    length, beam, sunk = 30, 10, 1.2
    mass, centre = RHO * length * beam * sunk, (0, 0, 1.5 - sunk)
    barge = Body(shapes=[Box(size=(length, beam, 3))], mass=mass, position=centre, orientation=turn((1, 0, 0), 0.03))
    simulation = afloat(step, barge)
    added, metacentric = simulation.immersion(barge).added_mass, sunk / 2 + beam**2 / (12 * sunk) - 1.5
    inertia = barge.mass_properties().inertia[0, 0] + added[3, 3] - added[1, 3] ** 2 / (mass + added[1, 1])
    return period(_heights(simulation, step, 15, 4), step) / (math.tau * math.sqrt(inertia / (mass * G * metacentric)))


def bar_heel(share: float, step: float) -> float:
    """In degrees from lying on a face."""
    bar = Body(
        shapes=[Box(size=(1.5, 0.2, 0.2))],
        mass=RHO * 0.06 * share,
        orientation=turn((1, 0, 0), 0.4),
        position=(0, 0, 0.1 - 0.2 * share),
    )
    simulation = afloat(step, bar)
    simulation.step(round(30 / step))
    w, x = simulation.poses()[0, 3:5]
    return abs((math.degrees(2 * math.atan2(x, w)) + 45) % 90 - 45)


def sphere_decay(lift: float, step: float) -> np.ndarray:
    ball = Body(shapes=[Sphere(radius=0.15)], mass=7.056, center_of_mass=(0, 0, -0.0348), position=(0, 0, lift))
    return _heights(afloat(step, ball, waters=[Water(density=998.2)], gravity=(0, 0, -9.82)), step, 4)


def _sphere_period(lift: float, step: float) -> float:
    return period(sphere_decay(lift, step), step)


def terminal_speed(shape: Shape, density: float, is_in_air: bool, step: float) -> float:
    body = Body(shapes=[shape], mass=density * shape._solid().volume, position=(0, 0, -5))
    simulation = afloat(
        step, body, **({"waters": [], "aerodynamics": [Aerodynamics(objects=[body])]} if is_in_air else {})
    )
    simulation.step(round(10 / step))
    return -simulation.body(body).velocity[2]


def _drag_law(density: float, fluid: float, volume_over_area: float, coefficient: float) -> float:
    return math.sqrt(2 * (density - fluid) * G * volume_over_area / (fluid * coefficient))


def fairlead_tension(span: float, step: float) -> float:
    area, fairlead = math.pi * 0.045**2, FixedNode(position=(span, 0, -70))
    line = Wire(
        route=[FixedNode(position=(0, 0, -320)), fairlead],
        length=902.2,
        radius=0.045,
        material=Material(density=77.7066 / area, friction=0),
        stretch_modulus=384.243e6 / area,
        bend_modulus=0,
    )
    seabed = Body(motion=Motion.STATIC, shapes=[Plane()], position=(0, 0, -320.045))
    simulation = afloat(step, seabed, waters=[Water(density=1025)], wires=[line], gravity=(0, 0, -9.80665))
    simulation.step(round(40 / step))
    forces = []
    for _ in range(round(5 / step)):
        simulation.step()
        forces.append(np.linalg.norm(simulation.wire(line).force_on(fairlead)))
    return float(np.mean(forces))


_BALL = Sphere(radius=0.5)
CASES = (
    Case("Draught of a box, m", CLOSED_FORM, partial(draught, Box(size=(3, 2, 1)), 0.5, 2400), 0.4, 0.005),
    *(
        Case(
            f"Draught of a sphere of relative density {share}, m",
            CLOSED_FORM,
            partial(draught, _BALL, 0.5, share * RHO * math.pi / 6),
            _sphere_draught(share),
            0.005,
        )
        for share in (0.1, 0.7)
    ),
    Case(
        "Draught of a Wigley hull of 10,000 triangles, m",
        CLOSED_FORM,
        partial(draught, wigley_hull(count=70), 1, RHO * _wigley_volume(0.6)),
        0.6,
        0.005,
    ),
    Case(
        "Roll period of a barge, as a ratio", "Metacentric height and added inertia", roll_period_over_theory, 1.0, 0.05
    ),
    *(
        Case(
            f"Heel of a square bar of relative density {share}, °",
            CLOSED_FORM,
            partial(bar_heel, share),
            heel,
            0.02,
            scale=45,
        )
        for share, heel in ((0.15, 0), (0.35, 45), (0.5, 45), (0.65, 45), (0.85, 0))
    ),
    *(
        Case(
            f"Period of a floating sphere let go {lift * 1000:.0f} mm high, s",
            _KRAMER,
            partial(_sphere_period, lift),
            0.76,
            0.05,
        )
        for lift in (0.03, 0.09, 0.15)
    ),
    Case(
        "Terminal speed of a sphere in water, m/s",
        CLOSED_FORM,
        partial(terminal_speed, _BALL, 2500, False),
        _drag_law(2500, RHO, 2 / 3, SPHERE_DRAG),
        0.02,
    ),
    Case(
        "Terminal speed of a cube in water, m/s",
        CLOSED_FORM,
        partial(terminal_speed, Box(size=(1, 1, 1)), 1500, False),
        _drag_law(1500, RHO, 1, 1.6),
        0.02,
    ),
    Case(
        "Terminal speed of a beach ball in air, m/s",
        CLOSED_FORM,
        partial(terminal_speed, _BALL, 5, True),
        _drag_law(5, AIR, 2 / 3, SPHERE_DRAG),
        0.02,
    ),
    *(
        Case(
            f"OC3 mooring line over {span} m: fairlead tension, N", _OC3, partial(fairlead_tension, span), tension, 0.02
        )
        for span, tension in OC3_SPANS
    ),
)
