"""Seeded scenes that mix every shape and joint. Nothing drives them, so their energy cannot grow."""

import numpy as np
import pytest
from drawbar.solver import (
    Ball,
    Body,
    Box,
    Capsule,
    ConvexHull,
    Cylinder,
    Hinge,
    Lock,
    Material,
    Motion,
    Prismatic,
    Range,
    Sphere,
    TargetSpeed,
)
from rigs import G, floor, grid_mesh, kinetic_energy, run


def random_shape(random, size):
    a, b, c = size * random.uniform(0.1, 0.5, 3)
    material = Material(friction=random.uniform(0, 1.2))
    return [
        Box(size=(2 * a, 2 * b, 2 * c), material=material),
        Sphere(radius=a, material=material),
        Capsule(radius=a, height=2 * (a + b), material=material),
        Cylinder(radius=a, height=2 * b, material=material),
        ConvexHull(points=random.uniform(-1, 1, (10, 3)) * (a, b, c), material=material),
    ][random.integers(5)]


def random_joint(random, body, base):
    kind = random.choice([Hinge, Hinge, Prismatic, Ball, Ball, Lock])
    settings = {}
    if kind is Prismatic or (kind is Hinge and random.random() < 0.5):
        settings["range"] = Range(lower=-0.05, upper=0.02) if kind is Prismatic else Range(lower=-1, upper=0.5)
    if kind in (Hinge, Prismatic) and random.random() < 0.3:
        settings["target_speed"] = TargetSpeed(max_force=body.mass)
    middle = np.mean([body.position, base.position], 0)
    return kind(body=body, base=base, position=middle, orientation=random.normal(size=4), **settings)


def energy_gain(seed):
    """The largest rise in energy, as a share of what the scene starts with."""
    random = np.random.default_rng(seed)
    size, decades, count = 10 ** random.uniform(-1.3, 0.5), random.uniform(0, 5), random.integers(2, 20)
    places = [2.1 * size * np.array([index % 2, index // 2 % 2, 1 + index // 4]) for index in range(count)]
    bodies = [
        Body(
            shapes=[random_shape(random, size)],
            mass=10 ** random.uniform(0, decades),
            position=place,
            orientation=random.normal(size=4),
        )
        for place in places
    ]
    pairs = [
        (index, max(0, index - random.integers(1, 5)))
        for index in range(1, count)
        for _ in range(2)
        if random.random() < 0.35
    ]
    joints = [random_joint(random, bodies[body], bodies[base]) for body, base in pairs]
    bumps = grid_mesh(30 * size, 40, lambda x, y: 0.3 * size * (1 + np.sin(x / size) * np.cos(y / size)))
    simulation = run(0, floor(), Body(motion=Motion.STATIC, shapes=[bumps] if seed % 2 else []), *bodies, joints=joints)
    energies = []
    for _ in range(30):
        heights = [simulation.body(body).center_of_mass[2] for body in bodies]
        assert min(heights) > 0
        energies.append(kinetic_energy(simulation, bodies) + G * np.dot(heights, [body.mass for body in bodies]))
        simulation.step(16)
    return (energies - np.minimum.accumulate(energies)).max() / energies[0]


@pytest.mark.parametrize("seed", range(24))
def test_energy_does_not_grow_and_nothing_falls_through(seed):
    # Velocities lag positions by half a step, which alone reads as up to 2% at the smallest size.
    assert energy_gain(seed) < 0.03
