"""Stretch, sheaves, tackles, capstans and catenaries."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from drawbar.solver import (
    AroundNode,
    Body,
    Cylinder,
    FixedNode,
    Hinge,
    Material,
    Model,
    Motion,
    Plane,
    Shape,
    Simulation,
    TriangleMesh,
    WinchNode,
    Wire,
    WireNode,
)

from .case import CLOSED_FORM, Z_TO_Y, Case, G, sample

_STEEL_AREA = math.pi * 0.015**2
_CAPSTAN_FRICTION = 0.25


def thin_wire(*route: WireNode, friction: float = 0.0, **fields: Any) -> Wire:
    """Of steel's stiffness and next to no mass."""
    return Wire(route=list(route), radius=0.001, material=Material(density=10, friction=friction), **fields)


def tied_to(body: Body) -> FixedNode:
    return FixedNode(position=body.position, body=body)


def around(x: float, z: float, radius: float, **fields: Any) -> AroundNode:
    return AroundNode(position=(x, 0, z), orientation=Z_TO_Y, radius=radius, **fields)


def drum(radius: float, friction: float, sides: int = 0, width: float = 0.4) -> Shape:
    """About Y. With `sides` it is a mesh."""
    placement: dict[str, Any] = {"orientation": Z_TO_Y, "material": Material(friction=friction)}
    if not sides:
        return Cylinder(radius=radius, height=width, **placement)
    angles, a = np.linspace(0, math.tau, sides, endpoint=False), np.arange(sides)
    ring, b = np.stack([np.cos(angles), np.sin(angles), 0 * angles], -1) * radius, (a + 1) % sides
    vertices = np.concatenate([ring, ring]) + np.repeat([(0, 0, -width / 2), (0, 0, width / 2)], sides, 0)
    faces = [(a, b, b + sides), (a, b + sides, a + sides), (0 * a, b, a), (0 * a + sides, a + sides, b + sides)]
    return TriangleMesh(
        vertices=vertices, triangles=np.concatenate([np.stack(face, -1) for face in faces]), **placement
    )


def _stretch(length: float, step: float) -> float:
    """The load is damped about critically, since a long wire would bounce for many minutes."""
    frequency = math.sqrt(Wire.stretch_modulus * _STEEL_AREA / length / 1e5)
    load = Body(mass=1e5, position=(0, 0, -length), linear_damping=(0, 0, 2 * frequency))
    wire = Wire(route=[FixedNode(position=(0, 0, 0)), tied_to(load)])
    simulation = Simulation(Model(bodies=[load], wires=[wire], step=step))
    return -sample(simulation, step, 20 / frequency, lambda: simulation.poses()[0, 2])[0] - length


def _elastic_stretch(length: float) -> float:
    return (1e5 + 7800 * _STEEL_AREA * length / 2) * G * length / (Wire.stretch_modulus * _STEEL_AREA)


def _over_sheave(step: float) -> tuple[float, float, float]:
    """The arc, the acceleration and the tension."""
    light, heavy = Body(mass=2, position=(-0.05, 0, -2)), Body(mass=3, position=(0.05, 0, -2))
    wire = thin_wire(tied_to(light), around(0, 0, 0.049), tied_to(heavy))
    sheave = Body(motion=Motion.STATIC, shapes=[drum(0.049, 0)])
    simulation = Simulation(Model(bodies=[light, heavy, sheave], wires=[wire], step=step))
    handle = simulation.wire(wire)
    speeds = sample(simulation, step, (0.5, 1), lambda: simulation.body(light).velocity[2])
    return handle.rest_length - 4, 2 * (speeds[1] - speeds[0]), float(handle.tension_at(1.0))


def _tackle(falls: int, step: float) -> tuple[float, float]:
    """How far 100 kg rises on free sheaves when 1 m is wound in, and the line's tension meanwhile."""
    pitch, radius, count = 0.1, 0.049, falls // 2
    block = Body(mass=100 - 0.1 * count, position=((falls - 1) * pitch / 2, 0, -3), inertia=(1, 1, 1))
    places = [((index + 0.5) * pitch, 0.0 if index % 2 else -3.0) for index in range(falls - 1)]
    sheaves = [Body(shapes=[drum(radius, 0.5)], mass=0.1, position=(x, 0, z)) for x, z in places]
    block.center_of_mass = (0, 0, -0.5)
    axles = [
        Hinge(body=sheave, base=None if index % 2 else block, position=sheave.position, orientation=Z_TO_Y)
        for index, sheave in enumerate(sheaves)
    ]
    winch = WinchNode(position=(0, 0, 0))
    ends = FixedNode(position=((falls - 1) * pitch, 0, 0))
    wire = thin_wire(winch, *(around(x, z, radius) for x, z in places), ends, friction=0.5)
    simulation = Simulation(Model(bodies=[block, *sheaves], joints=list(axles), wires=[wire], step=step))
    handle = simulation.wire(wire)
    start = sample(simulation, step, 1, lambda: simulation.poses()[0, 2])[0]
    handle.winch(winch).set(speed=-0.5)
    tension = sample(simulation, step, 3, lambda: handle.tensions[0])[0]
    handle.winch(winch).set(speed=0.0)
    return sample(simulation, step, 4, lambda: simulation.poses()[0, 2])[0] - start, tension


def capstan(half_turns: int, sides: int, step: float) -> float:
    """The pull that hauls 1 kg up over a fixed drum, over its weight."""
    is_back = half_turns % 2 == 1
    load = Body(mass=1, position=(-0.101, 0, -2))
    winch = WinchNode(position=(0.101, 0, -2) if is_back else (-0.101, 0, 2), speed=-0.2)
    route = (tied_to(load), around(0, 0, 0.1, turns=half_turns // 2, flip=not is_back), winch)
    wire = thin_wire(*route, friction=_CAPSTAN_FRICTION)
    post = Body(motion=Motion.STATIC, shapes=[drum(0.1, _CAPSTAN_FRICTION, sides)])
    simulation = Simulation(Model(bodies=[load, post], wires=[wire], step=step))
    pulls = sample(simulation, step, np.arange(1.5, 2.5, 0.05), lambda: simulation.wire(wire).tensions[-1])
    return pulls.mean() / G


def _catenary(span: float, rise: float, length: float, stiffness: float, weight: float, bed: bool, step: float) -> Any:
    """The horizontal and the vertical pull at the top, once the damped line has come to rest."""
    radius, top = 0.05, FixedNode(position=(span, 0, rise))
    area, route = math.pi * radius**2, [FixedNode(position=(0, 0, 0)), top]
    wire = Wire(
        route=list(route),
        radius=radius,
        length=length,
        material=Material(density=weight / G / area, friction=0),
        stretch_modulus=stiffness / area,
        linear_damping=10 / math.sqrt(length),
    )
    seabed = Body(motion=Motion.STATIC, shapes=[Plane(position=(0, 0, -radius))])
    simulation = Simulation(Model(bodies=[seabed] * bed, wires=[wire], step=step))
    return -sample(simulation, step, 1.5 * math.sqrt(length), lambda: simulation.wire(wire).force_on(top))[0, ::2]


def _part(measure: Any, index: int) -> Any:
    return lambda step: measure(step)[index]


CASES = (
    *(
        Case(
            f"100 t on {label} of 30 mm wire: stretch (m)",
            CLOSED_FORM,
            partial(_stretch, length),
            _elastic_stretch(length),
            0.02,
        )
        for label, length in (("10 m", 10), ("10 km", 1e4))
    ),
    Case("2 kg and 3 kg over a sheave: the arc (m)", CLOSED_FORM, _part(_over_sheave, 0), 0.05 * math.pi, 0.01),
    Case("2 kg and 3 kg over a sheave: acceleration (m/s²)", CLOSED_FORM, _part(_over_sheave, 1), G / 5, 0.01),
    Case("2 kg and 3 kg over a sheave: tension (N)", CLOSED_FORM, _part(_over_sheave, 2), 2.4 * G, 0.01),
    *(
        Case(
            f"100 kg on {falls} falls: {label}", CLOSED_FORM, _part(partial(_tackle, falls), index), value / falls, 0.01
        )
        for falls in (2, 6)
        for index, (label, value) in enumerate((("rise for 1 m wound in (m)", 1), ("line tension (N)", 100 * G)))
    ),
    *(
        Case(
            f"Capstan, {label} on a {shape}, μ = {_CAPSTAN_FRICTION}: ratio of tensions",
            "Euler and Eytelwein",
            partial(capstan, half_turns, sides),
            math.exp(_CAPSTAN_FRICTION * math.pi * half_turns),
            0.05,
        )
        for shape, sides in (("cylinder", 0), ("mesh", 32))
        for label, half_turns in (("half a turn", 1), ("two turns", 4))
    ),
    *(
        Case(f"Catenary, {label}: pull at the top (N)", "MoorPy", partial(_catenary, *line), pull, 0.02)
        for label, line, pull in (
            ("500 m on a seabed", (400, 200, 500, 7.51e12, 800, True), (96643.4, 237751.8)),
            ("500 m, free", (400, 200, 500, 7.51e12, 200, False), (43694.6, 77634.4)),
            ("130 m, free", (89.9, 59.2, 130, 7.51e8, 881.05, False), (31373.2, 87886.2)),
        )
    ),
)
