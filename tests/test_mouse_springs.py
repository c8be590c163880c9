import math

import numpy as np
import pytest
from drawbar.solver import Hinge, Model, ModelError, MouseSpring, Simulation
from drawbar.solver.math import poses
from rigs import STEP, G, ball, box, floor, period, record

WEIGHTLESS = {"gravity": (0, 0, 0)}


def pulled(body, others=(), model=None, **settings):
    spring = MouseSpring(body=body, **settings)
    simulation = Simulation(Model(bodies=[body, *others], mouse_springs=[spring], **(model or {})))
    return simulation, simulation.body(body), simulation.mouse_spring(spring)


def test_it_swings_and_decays_as_a_damped_oscillator():
    mass, stiffness, damping = 2.0, 300.0, 1.0
    simulation, body, _ = pulled(ball(mass=mass, position=(1, 0, 0)), (), WEIGHTLESS, stiffness=300, damping=damping)
    places = record(simulation, 3, lambda: body.position[0])
    rate, times = damping / (2 * mass), STEP * np.arange(1, len(places) + 1)
    frequency = math.sqrt(stiffness / mass - rate**2)
    assert period(places) == pytest.approx(math.tau / frequency, rel=2e-3)
    expected = np.exp(-rate * times) * (np.cos(frequency * times) + rate / frequency * np.sin(frequency * times))
    assert np.abs(places - expected).max() < 0.01


@pytest.mark.parametrize(("mass", "stiffness_per_mass"), [(1e-3, 100.0), (1e5, 100.0), (1e5, 1e5), (1e-3, 1e9)])
def test_a_body_held_by_a_corner_comes_to_hang_from_it(mass, stiffness_per_mass):
    stiffness, corner, target = mass * stiffness_per_mass, np.full(3, 0.5), np.array([0.6, 0.5, 0.7])
    simulation, body, spring = pulled(
        box(mass=mass, angular_damping=(6, 6, 6)),
        anchor=corner,
        target=target,
        stiffness=stiffness,
        damping=2 * math.sqrt(stiffness * mass),
    )
    simulation.step(3600)
    forces = record(simulation, 1, lambda: spring.force)
    held = body.position + poses.rotate(body.orientation, corner)
    assert held == pytest.approx(target - (0, 0, G / stiffness_per_mass), abs=1e-3)
    assert body.position == pytest.approx(held - (0, 0, math.sqrt(0.75)), abs=5e-3)
    assert forces.mean(0) == pytest.approx((0, 0, mass * G), abs=0.01 * mass * G)


@pytest.mark.parametrize("stiffness", [1e3, 1e6, 1e12])
def test_without_damping_it_gains_no_energy(stiffness):
    corner = (0.5, 0.5, 0.5)
    simulation, body, _ = pulled(box(mass=1), anchor=corner, target=corner, stiffness=stiffness, damping=0)
    heights = record(simulation, 5, lambda: body.position[2])
    assert heights.min() < -0.3 and heights.max() < 0.01


def test_a_moving_target_is_followed_without_lag():
    simulation, body, spring = pulled(ball(mass=1), (), WEIGHTLESS, velocity=(2, 0, 0), stiffness=400, damping=40)
    simulation.step(480)
    assert spring.target == pytest.approx((4, 0, 0))
    assert body.position == pytest.approx((4, 0, 0), abs=1e-4)


def test_it_drags_a_merged_body_against_friction():
    crate = box(mass=10, position=(0, 0, 0.5))
    simulation, _, spring = pulled(crate, [floor()], {"merging": True}, enabled=False, stiffness=1e3, damping=200)
    simulation.step(480)
    assert simulation.merged_groups()[0]
    spring.set(enabled=True, target=(0, 0, 0.5), velocity=(0.5, 0, 0))
    simulation.step(720)
    assert spring.force[0] == pytest.approx(0.5 * 10 * G, rel=0.02)


def test_one_that_is_off_changes_no_bit():
    def run(has_springs):
        bodies = [box(position=(0.1 * level, 0, 0.6 + 1.1 * level)) for level in range(4)]
        springs = [MouseSpring(body=body, enabled=False) for body in bodies] * has_springs
        joints = [Hinge(body=bodies[3], base=bodies[2], position=(0, 0, 3.4))]
        simulation = Simulation(Model(bodies=[floor(), *bodies], joints=joints, mouse_springs=springs, merging=True))
        simulation.step(300)
        return simulation.poses()

    assert np.array_equal(run(True), run(False))


def test_a_snapshot_resumes_a_pull_exactly():
    simulation, _, spring = pulled(box(mass=3), anchor=(0.5, 0, 0), velocity=(0, 1, 0))
    simulation.step(20)
    snapshot = simulation.snapshot()
    simulation.step(20)
    expected = simulation.poses()
    spring.set(enabled=False)
    simulation.restore(snapshot)
    simulation.step(20)
    assert np.array_equal(simulation.poses(), expected)


def test_bad_settings_are_refused_by_name():
    _, _, spring = pulled(box(), name="Hand")
    with pytest.raises(ModelError, match=r"Hand: .*stiffness is -1"):
        spring.set(target=(1, 0, 0), stiffness=-1)
    assert not spring.target.any()
    with pytest.raises(ModelError, match="not static"):
        pulled(floor())
