"""A crowd of loose bodies is solved once for two steps. Every step still has its poses, readings and controls."""

import numpy as np
import pytest
from drawbar.solver import Ball, Body, Box, Model, Motion, MouseSpring, Probe, Recorder, Simulation
from peer_drawbar import build_model
from pytest import approx
from rigs import STEP, G, ball, box, floor, record
from scenes import pile


def crowd(make=ball, height=0.1, count=400, **body):
    return [make(position=(3 * (index % 20), 3 * (index // 20), height), **body) for index in range(count)]


def is_halfway(simulation):
    return simulation._world.pacer.is_halfway


def halfway(model, steps=21):
    simulation = Simulation(model)
    simulation.step(steps)
    assert is_halfway(simulation)
    return simulation


def test_a_fall_is_exact_at_the_ends_of_double_steps_and_reads_gravity_throughout():
    bodies = crowd(height=0, mass=2)
    simulation = Simulation(Model(bodies=bodies))
    probes = [Probe(name=each, subject=bodies[0], reading=each) for each in ("POSITION", "ACCELERATION", "ENERGY")]
    recorder = Recorder(simulation, probes)
    assert record(simulation, 0.5, lambda: is_halfway(simulation))[10:].mean() == 0.5
    got = recorder.recording()
    error = got["POSITION"][:, 2] + G * got.times**2 / 2
    assert error[::2] == approx(0, abs=1e-12)
    assert np.abs(error).max() == approx(G * STEP**2 / 2)  # the chord of a parabola
    assert got["ACCELERATION"][:, 2] == approx(-G)
    assert np.ptp(got["ENERGY"][10:]) < 1e-9


def test_boxes_slide_as_far_as_friction_lets_them_and_press_with_their_weight():
    bodies = crowd(box, 0.5, mass=3, velocity=(3, 0, 0))
    simulation = halfway(Model(bodies=[*bodies, floor()]))
    recorder = Recorder(simulation, [Probe(name="force", subject=bodies[0], reading="CONTACT_FORCE")])
    simulation.step(240)
    assert simulation.poses()[0, 0] == approx(3**2 / (2 * 0.5 * G), abs=1e-3)
    assert recorder.recording()["force"][:, 2] == approx(3 * G, rel=0.01)


def test_balls_bounce_to_the_height_that_restitution_leaves():
    ground = box((200, 200, 1), restitution=0.6, position=(0, 0, -0.5), motion=Motion.STATIC)
    simulation = halfway(Model(bodies=[*crowd(height=1.1, restitution=0.6), ground]))
    heights = record(simulation, 0.9, lambda: simulation.poses()[0, 2] - 0.1)
    assert heights.min() > -1e-4
    assert heights[heights.argmin() :].max() == approx(0.6**2, rel=0.02)


def test_an_impulse_halfway_acts_at_once_and_the_rest_fall_on():
    bodies = crowd(height=0, mass=2)
    simulation = halfway(Model(bodies=bodies))
    simulation.body(bodies[0]).apply_impulse((4, 0, 0))
    simulation.step()
    assert simulation.poses()[0, 0] == approx(2 * STEP)
    simulation.step(98)
    assert simulation.poses()[:, 2] == approx(-G * 0.5**2 / 2, abs=G * STEP**2)
    assert simulation.energy().total == approx(2 * 2**2 / 2, abs=400 * 2 * (G * STEP) ** 2)


def test_a_mouse_spring_that_takes_hold_halfway_pulls_at_once():
    bodies = crowd(height=0)
    spring = MouseSpring(body=bodies[0], target=(1, 0, 0), enabled=False)
    simulation = halfway(Model(bodies=bodies, mouse_springs=[spring], gravity=(0, 0, 0)))
    simulation.mouse_spring(spring).set(enabled=True)
    simulation.step()
    assert simulation.poses()[0, 0] > 0
    assert not record(simulation, 0.1, lambda: is_halfway(simulation)).any()


def test_a_snapshot_from_halfway_resumes_to_the_same_bits():
    running, resumed = halfway(build_model(pile(400, 10)), 121), Simulation(build_model(pile(400, 10)))
    resumed.restore(running.snapshot())
    for simulation in (running, resumed):
        simulation.step(40)
    assert np.array_equal(running.poses(), resumed.poses())


def _with_joint(model):
    model.joints = [Ball(body=model.bodies[0])]


FAR = {"position": (0, 0, -50)}
REASONS = {
    "setting": lambda model: setattr(model.settings, "double_steps", False),
    "few": lambda model: model.bodies.pop(),
    "joint": _with_joint,
    "kinematic": lambda model: model.bodies.append(box(motion=Motion.KINEMATIC, **FAR)),
    "sensor": lambda model: model.bodies.append(
        Body(motion=Motion.STATIC, shapes=[Box(size=(1, 1, 1), is_sensor=True)], **FAR)
    ),
    "bullet": lambda model: model.bodies.append(ball(velocity=(-30, 0, 0), **FAR)),
    "top": lambda model: model.bodies.append(ball(angular_velocity=(0, 0, 150), **FAR)),
}


@pytest.mark.parametrize("reason", REASONS)
def test_what_needs_every_step_gets_it(reason):
    model = Model(bodies=crowd())
    REASONS[reason](model)
    simulation = Simulation(model)
    assert not record(simulation, 0.1, lambda: is_halfway(simulation)).any()


@pytest.mark.parametrize("double_steps", [False, True])
def test_a_deep_narrow_pile_comes_to_rest_without_overlap(double_steps):
    """Its light bodies are overloaded, so some of their contacts are solved directly, and the others are swept."""
    model = build_model(pile(600, 5))
    model.settings.double_steps = double_steps
    simulation = Simulation(model)
    simulation.step(6 * 240)
    assert min(contact.gaps.min() for contact in simulation.contacts()) > -0.01 * 0.15
