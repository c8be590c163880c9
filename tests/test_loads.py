"""Locks, damping, applied loads, force fields, sensors and switched shapes."""

import math

import numpy as np
import pytest
from drawbar.solver import Body, Box, ForceField, Hinge, ModelError, Motion, SignedDistanceField, Sphere
from pytest import approx
from rigs import STEP, Z_TO_X, Z_TO_Y, G, ball, box, floor, grid_mesh, kinetic_energy, period, record, run, turn
from solids import SHAPES, cube_mesh

NO_GRAVITY = {"gravity": (0, 0, 0)}


def test_locked_axes_stay_put_through_a_tumbling_fall(solved):
    tilt = turn((1, 2, 3), 1)
    locks = {"lock_translation": (False, True, False), "lock_rotation": (True, False, True)}
    body = box(
        (1, 0.5, 0.3), position=(0, 0.2, 2), orientation=tilt, velocity=(1, 1, 0), angular_velocity=(1, 2, 3), **locks
    )
    simulation = solved(0, floor(), body, gravity=(0, 3, -G))
    handle = simulation.body(body)
    readings = record(simulation, 3, lambda: (handle.position[1], *handle.angular_velocity))
    assert readings[:, [0, 1, 3]] == approx(np.tile((0.2, 0, 0), (len(readings), 1)), abs=1e-12)
    assert readings[0, 2] == approx(2)
    assert 0.15 < handle.position[2] < 0.6
    assert np.abs(handle.velocity).max() < 1e-3


def test_a_body_locked_in_height_glides_over_the_floor_that_it_overlaps(solved):
    body = box(position=(0, 0, 0.49), velocity=(1, 0, 0), lock_translation=(False, False, True), is_particle=True)
    assert solved(1, floor(), body).body(body).position == approx((1, 0, 0.49))


def test_a_particle_slides_where_a_ball_would_roll(solved):
    body = ball(position=(0, 0, 0.1), velocity=(3, 0, 0), is_particle=True)
    assert solved(1, floor(), body).body(body).position[0] == approx(9 / G, rel=2e-3)


def test_a_body_with_one_locked_spin_keeps_its_energy():
    body = box(
        (1, 0.5, 0.2), orientation=turn((1, 2, 3), 1), angular_velocity=(2, 1, 0), lock_rotation=(False, False, True)
    )
    simulation = run(0, body, **NO_GRAVITY)
    energies = record(simulation, 3, lambda: kinetic_energy(simulation, [body]))
    assert energies == approx(energies[0], rel=0.02)


def test_damping_acts_along_the_bodys_own_axes():
    body = ball(orientation=turn((0, 0, 1), math.pi / 2), velocity=(1, 1, 0), linear_damping=(2, 0, 4))
    decay = np.exp(-np.array([0, 2, 4]) * (1 - STEP / 2))
    assert run(1, body).body(body).velocity == approx((1, decay[1], -G / 4 * (1 - decay[2])), rel=1e-9)
    top = ball(orientation=Z_TO_X, angular_velocity=(5, 0, 0), angular_damping=(0, 0, 3))
    assert run(1, top).body(top).angular_velocity[0] == approx(5 * math.exp(-3 * (1 - STEP / 2)))


@pytest.mark.parametrize(("is_local", "direction"), [(False, (0, 0, 1)), (True, (1, 0, 0))])
def test_a_force_and_a_torque_accelerate_a_body(is_local, direction):
    body = ball(1, mass=5, orientation=Z_TO_X, force=(0, 0, 10), torque=(0, 0, 4), local_loads=is_local)
    simulation = run(1, body, **NO_GRAVITY)
    handle = simulation.body(body)
    assert handle.position == approx(np.array(direction))
    assert handle.angular_velocity == approx(2 * (1 - STEP / 2) * np.array(direction))
    handle.force = handle.torque = (0, 0, 0)
    simulation.step(240)
    assert handle.velocity == approx(2 * (1 - STEP / 2) * np.array(direction))


def test_an_impulse_off_the_centre_also_turns_a_body():
    body = ball(1, mass=5, lock_translation=(False, True, False))
    handle = run(0, body).body(body)
    handle.apply_impulse((10, 10, 0), point=(0, 1, 0), angular=(4, 0, 0))
    assert (*handle.velocity, *handle.angular_velocity) == approx((2, 0, 0, 2, 0, -5))
    with pytest.raises(ModelError, match="impulse X is nan"):
        handle.apply_impulse((math.nan, 0, 0))


def test_a_force_far_beyond_its_weight_does_not_press_a_body_into_the_floor(solved):
    body = box((0.1, 0.1, 0.1), position=(0, 0, 0.05), force=(0, 0, -1e5))
    simulation = solved(1, floor(), body)
    assert simulation.body(body).position[2] == approx(0.05, abs=1e-4)
    assert simulation.contact_forces()[1, 2] == approx(1e5 + G, rel=1e-3)


@pytest.mark.parametrize(
    ("settings", "force"),
    [
        ({}, (6, 0, 8)),
        ({"is_wind": True}, (0, 0, 10)),
        ({"shape": "LINE"}, (10, 0, 0)),
        ({"shape": "PLANE", "power": 2, "min_distance": 1, "falloff_length": 3}, (0, 0, 2.5)),
        ({"max_distance": 4.9}, (0, 0, 0)),
        ({"side": -1}, (0, 0, 0)),
    ],
)
def test_a_force_field_pushes_in_newtons(settings, force):
    bodies = [Body(mass=2, position=(3, 0, 4), field_weight=weight) for weight in (1, 0.5)]
    simulation = run(STEP, *bodies, force_fields=[ForceField(strength=10, **settings)], **NO_GRAVITY)
    for body in bodies:
        assert 2 * simulation.body(body).velocity / (STEP / 2) == approx(np.multiply(force, body.field_weight))


def test_a_field_can_be_changed_and_a_snapshot_holds_it():
    body, wind = Body(mass=1), ForceField(strength=1, is_wind=True)
    simulation = run(0, body, force_fields=[wind], **NO_GRAVITY)
    simulation.set_force_field(wind, strength=4, orientation=Z_TO_X)
    snapshot = simulation.snapshot()
    simulation.set_force_field(wind, strength=0)
    simulation.restore(snapshot)
    simulation.step(240)
    assert simulation.body(body).position == approx((2, 0, 0))


@pytest.mark.parametrize("name", SHAPES)
@pytest.mark.parametrize(
    "sensor",
    [Box(size=(2, 2, 1), is_sensor=True), SignedDistanceField(**cube_mesh((2, 2, 1)), is_sensor=True)],
    ids=["box", "field"],
)
def test_a_sensor_reports_a_passing_body_and_leaves_it_alone(name, sensor):
    gate = Body(motion=Motion.STATIC, shapes=[sensor])
    body = Body(shapes=[SHAPES[name](0.2)], position=(0.1, 0.2, 1), velocity=(0, 0, -1))
    simulation = run(0, gate, body, **NO_GRAVITY)
    counts = record(simulation, 1, lambda: len(simulation.overlaps()))
    assert simulation.overlaps() == [(gate, sensor, body, body.shapes[0])]
    assert not simulation.contacts()
    counts = np.append(counts, record(simulation, 1, lambda: len(simulation.overlaps())))
    assert counts.sum() * STEP == approx(1.2, abs=2.1 * STEP)
    assert simulation.body(body).velocity == approx((0, 0, -1))


def test_a_sensor_on_a_kinematic_body_weighs_nothing_and_finds_a_static_mesh():
    probe = Body(
        motion=Motion.KINEMATIC, shapes=[Sphere(radius=0.1, is_sensor=True)], position=(0, 0, 1), velocity=(0, 0, -1)
    )
    ground = Body(motion=Motion.STATIC, shapes=[grid_mesh(1, 3)])
    assert [len(run(seconds, probe, ground).overlaps()) for seconds in (0.8, 1)] == [0, 1]
    assert Body(shapes=[Box(size=(1, 1, 1)), *probe.shapes]).mass_properties().mass == approx(1000)


def test_a_disabled_shape_keeps_its_mass_and_lets_things_through():
    hatch, body = floor(), ball(position=(0, 0, 0.1))
    simulation = run(1, hatch, body)
    simulation.body(hatch).set_shape_enabled(hatch.shapes[0], False)
    simulation.step(240)
    assert simulation.body(body).velocity[2] == approx(-G, rel=1e-3)
    assert Body(shapes=[Box(size=(1, 1, 1), enabled=False)]).mass_properties().mass == approx(1000)


def test_a_jointed_part_of_a_millimetre_and_a_milligram_and_a_half_swings_true():
    part = box((0.001,) * 3, mass=1.5e-6, position=0.001 * np.array([math.sin(0.1), 0, -math.cos(0.1)]))
    hinge = Hinge(body=part, orientation=Z_TO_Y)
    simulation = run(0, part, joints=[hinge])
    places = record(simulation, 2, lambda: simulation.body(part).position)
    assert np.linalg.norm(places, axis=1) == approx(0.001, rel=1e-4)
    assert period(places[:, 0]) == approx(math.tau * math.sqrt(0.001 * 7 / 6 / G), rel=0.01)
    assert places[-100:, 0].max() == approx(1e-4, rel=0.03)


def test_a_damped_body_weighs_as_much_as_any():
    crate = box(mass=10, position=(0, 0, 0.5), linear_damping=(20, 20, 20))
    assert run(1, crate, floor()).contact_forces()[0, 2] == approx(10 * G, rel=1e-4)
