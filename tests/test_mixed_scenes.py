"""Seeded scenes that mix emitters and merging with wires, cables, soil and water, and are poked as they run."""

from collections import defaultdict

import numpy as np
import pytest
from drawbar.solver import (
    Aerodynamics,
    Body,
    Box,
    Cable,
    CableNode,
    Emitter,
    FixedNode,
    ForceField,
    Hinge,
    MergeProperties,
    Model,
    Motion,
    Prismatic,
    Simulation,
    Sink,
    TargetPosition,
    TargetSpeed,
    Template,
    Water,
    Wave,
    WinchNode,
    Wire,
)
from rigs import Z_TO_Y, box, floor, grid_mesh
from test_random_scenes import random_joint, random_shape
from validation.earthworks import blade, bucket, level_terrain


def scene(seed):
    random = np.random.default_rng(seed)
    bodies = []
    parts = defaultdict(list)
    bodies.append(
        floor(position=(0, 0, 0)) if random.random() < 0.8 else Body(motion=Motion.STATIC, shapes=[grid_mesh(30, 20)])
    )
    if random.random() < 0.2:
        parts["terrains"] = [
            level_terrain(random.choice(["DIRT", "SAND", "SNOW"]), (3, 3), 0.2, position=(3, 0, 0.3), max_depth=0.3)
        ]
        shovel = (bucket if random.random() < 0.5 else blade)(position=(3, 0, 1.6), orientation=random.normal(size=4))
        bodies.append(shovel.body)
        parts["shovels"] = [shovel]
    cart = box(
        (3, 3, 0.2),
        position=(-3, 0, 0.5),
        motion=random.choice([Motion.KINEMATIC, Motion.DYNAMIC]),
        mass=10 ** random.uniform(1, 3),
    )
    bodies.append(cart)
    if random.random() < 0.6:
        parts["joints"].append(
            Prismatic(
                body=cart,
                position=cart.position,
                orientation=Z_TO_Y,
                target_speed=TargetSpeed(speed=random.choice([0, 0.2])),
            )
        )
    if random.random() < 0.5:
        gate = box((0.1, 2, 0.6), position=(-2.3, 0, 0.92), mass=20)
        bodies.append(gate)
        parts["joints"].append(
            Hinge(
                body=gate,
                base=cart,
                position=(-2.3, 0, 1.2),
                orientation=Z_TO_Y,
                target_position=TargetPosition(max_force=random.choice([50, np.inf])),
            )
        )
    loose = [
        Body(
            shapes=[random_shape(random, 0.6)],
            position=(random.choice([-3, 0]) + random.uniform(-0.4, 0.4), random.uniform(-0.4, 0.4), 1.2 + 0.7 * index),
            orientation=random.normal(size=4),
            mass=10 ** random.uniform(0, 2),
            merge_properties=MergeProperties(may_split=random.random() < 0.95, may_merge=random.random() < 0.9),
        )
        for index in range(random.integers(2, 12))
    ]
    bodies += loose
    parts["joints"] += [
        random_joint(random, loose[index], loose[index - 1]) for index in range(1, len(loose)) if random.random() < 0.2
    ]
    if random.random() < 0.3:
        parts["wires"].append(
            Wire(route=[WinchNode(position=(0, 2, 3)), FixedNode(body=loose[0], position=loose[0].position)], length=7)
        )
    if random.random() < 0.2:
        parts["cables"].append(Cable(route=[CableNode(position=(-3, y, 0.8), attachment="FREE") for y in (-1, 1)]))
    if random.random() < 0.3:
        parts["waters"].append(
            Water(level=random.uniform(-1, 1), waves=[Wave(height=0.1, length=5)] * int(random.integers(2)))
        )
    if random.random() < 0.2:
        parts["aerodynamics"].append(Aerodynamics(objects=loose[:2] + parts["wires"]))
    if random.random() < 0.2:
        parts["force_fields"].append(ForceField(strength=3))
    if random.random() < 0.7:
        chute = Body(
            motion=Motion.STATIC,
            position=(random.choice([-3, 0, 3]), 0, 1.6),
            shapes=[Box(size=(1.5, 1.5, 1), is_sensor=True)],
        )
        bodies.append(chute)
        parts["emitters"].append(
            Emitter(
                body=chute,
                templates=[Template(body=Body(shapes=[random_shape(random, 0.4)])) for _ in range(2)],
                rate=random.uniform(3, 60),
                maximum=40,
                seed=seed,
            )
        )
        if random.random() < 0.6:
            drain = Body(
                motion=Motion.KINEMATIC,
                position=(-6, 0, 0.5),
                velocity=(1, 0, 0),
                shapes=[Box(size=(0.2, 1, 1), is_sensor=True)],
            )
            bodies.append(drain)
            parts["sinks"].append(Sink(body=drain))
    return Model(bodies=bodies, merging=True, **parts), loose, cart


def poke(simulation, model, bodies, seed):
    random = np.random.default_rng(seed)
    for _ in range(4):
        simulation.step(int(random.integers(100, 200)))
        handle = simulation.body(bodies[random.integers(len(bodies))])
        if random.random() < 0.5:
            handle.apply_impulse(random.normal(size=3) * 5)
        else:
            handle.motion = Motion.KINEMATIC if handle.motion == Motion.DYNAMIC else Motion.DYNAMIC
            handle.velocity = handle.angular_velocity = (0, 0, 0)
        assert np.abs(simulation._world.bodies["last_velocity"]).max() < 40
    return simulation.poses().tobytes() + b"".join(
        simulation.emitter(each).poses().tobytes() for each in model.emitters
    )


@pytest.mark.parametrize("seed", [6, 9, 22, 25, 40, 46, 55, 62])
def test_nothing_runs_away_and_a_snapshot_resumes_to_the_same_bits(seed):
    model, loose, cart = scene(seed)
    first, second = Simulation(model), Simulation(model)
    poke(first, model, [cart], seed)
    second.restore(first.snapshot())
    assert poke(first, model, loose, seed) == poke(second, model, loose, seed)
