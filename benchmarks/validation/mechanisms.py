"""Published mechanisms. Errors are shares of each one's size."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from drawbar.solver import (
    Ball,
    Body,
    Box,
    ContactMaterial,
    Distance,
    Hinge,
    Joint,
    Material,
    Model,
    Motion,
    Plane,
    Prismatic,
    Simulation,
    Sphere,
    TargetPosition,
    Universal,
)
from drawbar.solver.math import poses

from .case import DEFAULT_STEP, Z_TO_X, Z_TO_Y, Case, G, sample, turn

_INTEGRATED = "IFToMM benchmark, integrated separately to high accuracy"
_DOWN_Y = (0.0, -G, 0.0)


def _pendulum(step: float) -> np.ndarray:
    bob = Body(mass=1, position=(-1, 0, 0))
    rod = Distance(body=bob, position=bob.position, base_position=(0, 0, 0))
    simulation = Simulation(Model(bodies=[bob], joints=[rod], gravity=_DOWN_Y, step=step))
    return sample(simulation, step, (1, 5, 10), lambda: simulation.body(bob).position[:2])


def _double_four_bar(step: float) -> np.ndarray:
    across, along = 1 / 12, 1e-6
    cranks = [
        Body(
            mass=1,
            inertia=(across, along, across),
            position=(x, 0.5, 0),
            velocity=(0.5, 0, 0),
            angular_velocity=(0, 0, -1),
        )
        for x in range(3)
    ]
    bars = [
        Body(mass=1, inertia=(along, across, across), position=(x + 0.5, 1, 0), velocity=(1, 0, 0)) for x in range(2)
    ]
    joints: list[Joint] = [Hinge(body=crank, position=(x, 0, 0)) for x, crank in enumerate(cranks)]
    joints += [Hinge(body=bars[x], base=cranks[end], position=(end, 1, 0)) for x in range(2) for end in (x, x + 1)]
    simulation = Simulation(Model(bodies=[*cranks, *bars], joints=joints, gravity=_DOWN_Y, step=step))
    return sample(simulation, step, (1, 2, 5, 10), lambda: 2 * simulation.body(cranks[0]).position[:2])


# Per body: the point that is its origin, which of the seven angles add up to its own, its other
# points and its centre of mass in its frame, its mass and its inertia. Points are complex numbers.
_SQUEEZER: tuple[tuple[str, list[int], dict[str, complex], complex, float, float], ...] = (
    ("O", [0], {"F": 0.007}, 0.00092, 0.04325, 2.194e-6),
    ("F", [0, 1], {"E": -0.028}, -0.0115, 0.00365, 4.410e-7),
    ("B", [2], {"E": -0.035j, "D": 0.02 - 0.018j}, 0.01043 - 0.01874j, 0.02373, 5.255e-6),
    ("A", [4], {"G": 0.04}, 0.02308 + 0.00916j, 0.07050, 1.169e-5),
    ("G", [4, 3], {"E": -0.02j}, -0.00579j, 0.00706, 5.667e-7),
    ("A", [6], {"H": -0.04j}, -0.00449 - 0.01228j, 0.05498, 1.912e-5),
    ("H", [6, 5], {"E": 0.02}, 0.00579, 0.00706, 5.667e-7),
)
_SQUEEZER_GROUND = {"O": 0j, "A": -0.06934 - 0.00227j, "B": -0.03635 + 0.03273j, "C": 0.014 + 0.072j}
_SQUEEZER_START = (
    -0.0617138900142764,
    0,
    0.455279819163070,
    0.222668390165886,
    0.487364979543843,
    -0.222668390165886,
    1.23054744454982,
)
_SQUEEZER_END = (
    15.81077119629904,
    -15.75637105984298,
    0.04082224013073101,
    -0.5347301163226948,
    0.5244099658805304,
    0.5347301163226948,
    1.048080741042263,
)


def _in_space(point: complex) -> tuple[float, float, float]:
    return point.real, point.imag, 0.0


def _squeezer_points(angles: tuple[float, ...]) -> dict[str, complex]:
    points = dict(_SQUEEZER_GROUND)
    for origin, added, own, *_ in _SQUEEZER:
        points |= {
            name: points[origin] + point * np.exp(1j * np.take(angles, added).sum()) for name, point in own.items()
        }
    return points


def _squeezer(step: float) -> np.ndarray:
    points, bodies = _squeezer_points(_SQUEEZER_START), []
    users: dict[str, list[Any]] = {name: [None] * (name in _SQUEEZER_GROUND) for name in points}
    for origin, added, own, centre, mass, inertia in _SQUEEZER:
        body = Body(
            mass=mass, inertia=(inertia,) * 3, center_of_mass=_in_space(centre), position=_in_space(points[origin])
        )
        body.orientation = turn((0, 0, 1), np.take(_SQUEEZER_START, added).sum())
        bodies.append(body)
        for name in (origin, *own):
            users[name].append(body)
    bodies[0].torque = (0, 0, 0.033)
    joints: list[Joint] = [
        Hinge(body=body, base=sharing[0], position=_in_space(points[name]))
        for name, sharing in users.items()
        for body in sharing[1:]
    ]
    spring = TargetPosition(position=0.07785 - abs(points["D"] - points["C"]), stiffness=4530)
    joints.append(
        Distance(
            body=bodies[2],
            position=_in_space(points["D"]),
            base_position=_in_space(points["C"]),
            target_position=spring,
        )
    )
    simulation = Simulation(Model(bodies=bodies, joints=joints, gravity=(0, 0, 0), step=step))
    return sample(simulation, step, 0.03, lambda: simulation.poses()[[4, 6, 1], :2])[0]


def _slider_crank(step: float) -> np.ndarray:
    tip, foot = np.array([0, 0.1, 0.2]), np.array([0.2, 0, 0])
    along = (tip - foot) / 0.3
    normal = np.cross(along, (1, 0, 0)) / np.linalg.norm(np.cross(along, (1, 0, 0)))
    crank = Body(
        mass=0.12,
        inertia=(1e-4, 1e-4, 1e-5),
        position=(0, 0.1, 0.16),
        velocity=(0, -0.24, 0),
        angular_velocity=(6, 0, 0),
    )
    rod = Body(mass=0.5, inertia=4e-3 * np.eye(3) - 3.6e-3 * np.outer(along, along), position=(0.1, 0.05, 0.1))
    rod.velocity, rod.angular_velocity = (0.12, -0.24, 0), (1.92, -0.96, 0.48)
    slider = Body(mass=2, position=tuple(foot), velocity=(0.24, 0, 0))
    cross = tuple(poses.from_matrix(np.array([(1, 0, 0), normal, np.cross((1, 0, 0), normal)]).T))
    joints = [
        Hinge(body=crank, position=(0, 0.1, 0.12), orientation=Z_TO_X),
        Ball(body=rod, base=crank, position=tuple(tip)),
        Universal(body=rod, base=slider, position=slider.position, orientation=cross),
        Prismatic(body=slider, position=slider.position, orientation=Z_TO_X),
    ]
    simulation = Simulation(Model(bodies=[crank, rod, slider], joints=joints, step=step))
    return sample(
        simulation,
        step,
        (0.5, 1, 2, 5),
        lambda: (simulation.poses()[2, 0], 0.08 * simulation.joint(joints[0]).position),
    )


def _flyball_governor(step: float) -> np.ndarray:
    solid: dict[str, Any] = {"material": Material(density=3000), "enabled": False}
    shaft = Body(shapes=[Box(size=(0.01, 0.01, 1), **solid)], position=(0, 0, 0.5))
    sleeve = Body(shapes=[Box(size=(0.1, 0.1, 0.1), **solid)], position=(0, 0, 0.5))
    bodies, joints = [shaft, sleeve], [Hinge(body=shaft), Prismatic(body=sleeve, base=shaft, position=sleeve.position)]
    for side in (1, -1):
        weight = Material(density=5 / (4 / 3 * math.pi * 0.002**3))
        shapes = [
            Box(size=(1, 0.01, 0.01), **solid),
            Sphere(radius=0.002, position=(side / 2, 0, 0), material=weight, enabled=False),
        ]
        middle, eye = (side * (0.05 + math.sqrt(3) / 4), 0, 0.75), (side * 0.05, 0, 0.5)
        arm = Body(shapes=shapes, position=middle, orientation=turn((0, 1, 0), side * math.pi / 6))
        spring = TargetPosition(position=0.5 - math.dist(middle, eye), stiffness=8e5, damping=4e4)
        bodies.append(arm)
        joints.append(Hinge(body=arm, base=shaft, position=(side * 0.05, 0, 1), orientation=Z_TO_Y))
        joints.append(Distance(body=arm, base=sleeve, position=middle, base_position=eye, target_position=spring))
    simulation = Simulation(Model(bodies=bodies, joints=[*joints], step=step))
    for handle in map(simulation.body, bodies):
        handle.angular_velocity = (0, 0, math.tau)
        handle.velocity = np.cross(handle.angular_velocity, handle.center_of_mass)
    return sample(simulation, step, (0.5, 1, 2, 5, 10), lambda: simulation.body(sleeve).position[2:])


def _tippe_top(step: float) -> float:
    """The least height of its axis's unit vector: −1 when it stands on its stem."""
    wood = Material(friction=0.3)
    shapes = [
        Sphere(radius=radius, position=(0, 0, z), material=wood) for radius, z in ((0.015, 0.003), (0.005, 0.016))
    ]
    top = Body(
        shapes=[*shapes], mass=0.006, inertia=(8e-7, 8e-7, 7e-7), center_of_mass=(0, 0, 0), position=(0, 0, 0.012015)
    )
    top.orientation, top.angular_velocity = turn((1, 0, 0), 0.1), (0, -180 * math.sin(0.1), 180 * math.cos(0.1))
    # Under Hertz's pressure, a contact of radius r resists spinning with 3π/16 of μ r.
    contact = ContactMaterial(first=wood, second=wood, twisting_resistance=3 * math.pi / 16 * 0.3 * 0.0005)
    table = Body(motion=Motion.STATIC, shapes=[Plane(material=wood)])
    simulation = Simulation(Model(bodies=[top, table], contact_materials=[contact], step=step))
    return sample(
        simulation, step, np.arange(1, 100) / 20, lambda: poses.to_matrix(simulation.poses()[0, 3:])[2, 2]
    ).min()


def _adams_hinge(step: float) -> np.ndarray:
    body = Body(mass=1, inertia=(0.04, 0.1, 0.1), position=(2, 0, 0))
    model = Model(bodies=[body], joints=[Hinge(body=body, orientation=Z_TO_Y)], gravity=(0, 0, -9.80665), step=step)
    simulation = Simulation(model)
    return sample(simulation, step, (0.5, 1, 2), lambda: simulation.body(body).position[::2])


def _mechanism(name: str, source: str, measure: Any, reference: Any, size: float, finer: int = 2400) -> Case:
    return Case(name, source, measure, reference, 0.005, (DEFAULT_STEP, 1 / finer), size)


_SQUEEZED = _squeezer_points(_SQUEEZER_END)
CASES = (
    _mechanism(
        "Pendulum: the bob at 10 s (m)",
        _INTEGRATED,
        _pendulum,
        [(0.9862918, -0.1650109), (-0.9423054, -0.3347543), (-0.2750875, -0.9614192)],
        1,
    ),
    _mechanism(
        "Double four-bar: the first crank's tip at 10 s (m)",
        f"{_INTEGRATED}; agrees with Exudyn",
        _double_four_bar,
        [(-0.1950203, -0.9807992), (0.0578158, 0.9983273), (-0.8113105, -0.5846155), (0.3284581, 0.9445185)],
        2,
    ),
    _mechanism(
        "Andrews' squeezer: the crank pin at 0.03 s (m)",
        "Test Set for IVP Solvers",
        _squeezer,
        [_in_space(_SQUEEZED[name])[:2] for name in "GHF"],
        0.08,
        100_000,
    ),
    _mechanism(
        "Spatial slider-crank: the slider, and the crank pin's way, at 5 s (m)",
        _INTEGRATED,
        _slider_crank,
        np.array([(0.184953, 5.583763), (0.211722, 10.913591), (0.289085, 21.072744), (0.240720, 54.333332)])
        * (1, 0.08),
        0.3,
    ),
    _mechanism(
        "Stiff flyball governor: the sleeve at 10 s (m)",
        _INTEGRATED,
        _flyball_governor,
        [[0.743249], [0.501421], [0.505909], [0.535563], [0.619623]],
        1,
    ),
    _mechanism(
        "Hinged body: its centre at 2 s (m)",
        "MSC ADAMS, in Project Chrono's tests",
        _adams_hinge,
        [(1.66081, -1.11432), (-0.892381, -1.78988), (-1.95112, -0.439479)],
        2,
        960,
    ),
    *(
        Case("Tippe top: turns over (the axis's height)", "Leine and Glocker 2003", _tippe_top, -1, 0.1, (step,))
        for step in (DEFAULT_STEP, 1 / 2400)
    ),
)
