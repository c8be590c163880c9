"""Servos, brakes, friction, electric motors, and how directions give."""

import math

import numpy as np
import pytest
from drawbar.solver import (
    Ball,
    Body,
    Direction,
    ElectricMotor,
    Friction,
    Hinge,
    Lock,
    ModelError,
    Prismatic,
    Range,
    SolverSettings,
    TargetPosition,
    TargetSpeed,
)
from pytest import approx
from rigs import STEP, Z_TO_X, Z_TO_Y, G, box, period, record, run


def lift(seconds=0, mass=10, settings=None, **joint):
    slider = Prismatic(body=Body(mass=mass), **joint)
    simulation = run(seconds, slider.body, joints=[slider], settings=settings or SolverSettings())
    return simulation, simulation.joint(slider)


@pytest.mark.parametrize("max_force", [math.inf, 2000])
def test_a_servo_follows_a_moving_target_with_the_torque_that_takes(max_force):
    arm = Body(mass=20, inertia=(1, 1, 1), position=(1, 0, 0))
    shoulder = Hinge(body=arm, orientation=Z_TO_Y, target_position=TargetPosition(max_force=max_force))
    simulation = run(0, arm, joints=[shoulder])
    handle = simulation.joint(shoulder)
    for time in STEP * np.arange(1, 481):
        handle.set_target_position(position=1 - math.cos(3 * time))
        simulation.step()
        assert handle.position == approx(1 - math.cos(3 * time), abs=2e-5)
    time -= STEP
    assert handle.controller_force == approx(
        21 * 9 * math.cos(3 * time) - 20 * G * math.cos(1 - math.cos(3 * time)), abs=0.5
    )


@pytest.mark.parametrize("target", [2, -2])
@pytest.mark.parametrize("max_force", [150, 400, 1e4])
def test_a_limited_servo_reaches_a_distant_target_within_its_force_and_settles(target, max_force):
    simulation, handle = lift(target_position=TargetPosition(position=target, max_force=max_force))
    positions, forces = record(simulation, 6, lambda: (handle.position, handle.controller_force)).T
    assert np.abs(forces).max() <= max_force
    assert positions[-120:] == approx(target, abs=1e-4)
    assert np.abs(positions).max() < (2.02 if max_force > 150 or target > 0 else 5)


def test_a_servo_keeps_to_its_speed_and_an_unlimited_one_approaches_calmly():
    assert lift(1, target_position=TargetPosition(position=5, max_force=1e5, max_speed=0.3))[1].position == approx(
        0.3, rel=1e-3
    )
    simulation, handle = lift(0.1, target_position=TargetPosition())
    handle.set_target_position(position=2)
    assert record(simulation, 2.2, lambda: handle.speed).max() == approx(1, rel=0.01)
    assert handle.position == approx(2, abs=1e-5)


def test_a_weak_servo_sags_and_a_range_stops_a_strong_one():
    assert lift(1, target_position=TargetPosition(max_force=5 * G))[1].position == approx(-G / 4, rel=0.01)
    assert lift(2, target_position=TargetPosition(position=1), range=Range(upper=0.4))[1].position == approx(
        0.4, abs=1e-4
    )


@pytest.mark.parametrize(("locks", "returns"), [(True, True), (False, False)])
def test_a_motor_locked_at_zero_speed_goes_back_after_a_blow(locks, returns):
    simulation, handle = lift(1, target_speed=TargetSpeed(speed=0.5, max_force=300, lock_at_zero=locks))
    handle.set_target_speed(speed=0)
    simulation.step(120)
    stopped = handle.position
    simulation.body(handle._joint.body).apply_impulse((0, 0, -30))
    simulation.step(480)
    assert stopped == approx(0.5, abs=0.01)
    assert handle.position - stopped == approx(0 if returns else -9 / (2 * (30 - G)), abs=0.01)


@pytest.mark.parametrize(
    ("motor", "settings"),
    [({"compliance": 1e-3}, {}), ({"damping": 1000}, {}), ({}, {"linear_velocity_loss": 1e-3})],
)
def test_a_motor_loses_speed_under_load(motor, settings):
    handle = lift(1, target_speed=TargetSpeed(speed=1, **motor), settings=SolverSettings(**settings))[1]
    assert handle.speed == approx(1 - 0.01 * G, rel=1e-6)


def test_a_one_way_force_range_makes_a_ratchet():
    simulation, handle = lift(1, target_speed=TargetSpeed(min_force=0))
    simulation.body(handle._joint.body).apply_impulse((0, 0, 30))
    simulation.step(240)
    assert handle.position == approx(9 / (2 * G), abs=0.01)


def test_an_electric_motor_spins_up_with_its_time_constant_and_obeys_its_limit():
    def speed(seconds, **more):
        rotor = Body(mass=1, inertia=(0.1, 0.1, 0.1))
        axle = Hinge(body=rotor, electric_motor=ElectricMotor(voltage=12, resistance=2, torque_constant=0.5, **more))
        return run(seconds, rotor, joints=[axle]).joint(axle).speed

    assert speed(1) == approx(24 * (1 - math.exp(-1.25 * (1 - STEP / 2))), rel=1e-4)
    assert speed(1, max_force=1) == approx(10 * (1 - STEP / 2))
    assert speed(8, damping=0.125) == approx(12, rel=1e-4)
    assert speed(1, compliance=8) == approx(24 * (1 - math.exp(-0.625 * (1 - STEP / 2))), rel=1e-4)


@pytest.mark.parametrize(("push", "acceleration"), [(0.28, 0), (0.5, 0.2 * G)])
def test_friction_on_a_slider_follows_its_load(push, acceleration):
    slider = Prismatic(body=Body(mass=10), orientation=Z_TO_X, friction=Friction(coefficient=0.3))
    handle = run(2, slider.body, joints=[slider], gravity=(push * G, 0.6 * G, -0.8 * G)).joint(slider)
    assert handle.position == approx(2 * acceleration, rel=5e-3, abs=1e-3)


def test_friction_in_a_bearing_brakes_a_wheel():
    wheel = Body(mass=10, inertia=(1, 2, 1), angular_velocity=(0, 5, 0))
    axle = Hinge(body=wheel, orientation=Z_TO_Y, friction=Friction(coefficient=0.01, constant_force=1))
    assert run(6, wheel, joints=[axle]).joint(axle).position == approx(25 / (0.1 * G + 1), rel=2e-3)


def test_compliant_friction_gives_before_it_slips_and_keeps_what_it_slipped():
    simulation, handle = lift(2, friction=Friction(constant_force=200, stiffness=1e4, damping=600))
    assert handle.position == approx(-1e-3 * G, rel=1e-3)
    simulation.body(handle._joint.body).apply_impulse((0, 0, -30))
    simulation.step(480)
    assert handle.position == approx(-9 / (2 * (20 - G)), abs=0.03)


@pytest.mark.parametrize("direction", range(6))
def test_each_held_direction_gives_by_its_own_compliance(direction):
    loads = np.full(6, 5.0)
    body = box(mass=1, force=loads[:3], torque=loads[3:])
    given = [Direction(compliance=1e-3, damping_time=0.05) if index == direction else None for index in range(6)]
    pose = run(2, body, joints=[Lock(body=body, translation=given[:3], rotation=given[3:])], gravity=(0, 0, 0)).poses()[
        0
    ]
    assert (*pose[:3], *2 * pose[4:]) == approx(5e-3 * np.eye(6)[direction], abs=3e-5)


def test_a_stiffness_alone_rings_and_a_held_direction_slips_past_its_force():
    body = box(mass=1)
    simulation = run(0, body, joints=[Lock(body=body, translation=(None, None, Direction(stiffness=100)))])
    heights = record(simulation, 5, lambda: simulation.body(body).position[2]) + G / 100
    assert (period(heights), heights[-200:].max()) == approx((math.tau / 10, G / 100), rel=1e-3)
    slipping = Lock(body=body, translation=(None, None, Direction(max_force=G / 2)))
    assert run(1, body, joints=[slipping]).body(body).position[2] == approx(-G / 4, rel=1e-3)


@pytest.mark.parametrize("compliance", [1e-14, 1e-8, 1e-4])
def test_the_default_compliance_and_damping_apply_to_joints_without_their_own(compliance):
    body = box(mass=100, position=(1, 0, 0))
    defaults = SolverSettings(
        linear_compliance=compliance,
        angular_compliance=2 * compliance,
        linear_damping_time=0.2,
        angular_damping_time=0.2,
    )
    sag = -run(6, body, joints=[Lock(body=body)], settings=defaults).body(body).position[2]
    assert sag == approx(3 * 100 * G * compliance, rel=0.03, abs=1e-9)


def test_a_soft_range_is_a_spring_beyond_its_end():
    handle = lift(4, range=Range(lower=-0.2, stiffness=2000, damping=200))[1]
    assert (handle.position, handle.controller_force) == approx((-0.2 - 10 * G / 2000, 10 * G), rel=1e-4)


def test_fewer_substeps_and_corrections_cost_accuracy():
    def stretch(**settings):
        body = Body(mass=1, position=(1, 0, 0), velocity=(0, 60, 0))
        simulation = run(0, body, joints=[Ball(body=body)], settings=SolverSettings(**settings), gravity=(0, 0, 0))
        return np.abs(record(simulation, 0.2, lambda: np.linalg.norm(simulation.body(body).position)) - 1).max()

    assert stretch() < 0.1 * stretch(max_substeps=1, max_position_iterations=1)
    assert stretch(max_substeps=2) < 0.7 * stretch(max_substeps=2, position_tolerance=0.1)


def test_a_bad_change_is_refused_and_changes_nothing():
    simulation, handle = lift(target_speed=TargetSpeed(speed=1))
    for settings, words in (({"speed": 2, "max_force": -1}, "max force is -1"), ({"pace": 1}, "Choose from")):
        with pytest.raises(ModelError, match=words):
            handle.set_target_speed(**settings)
    with pytest.raises(ModelError, match="it has no friction"):
        handle.set_friction(coefficient=1)
    simulation.step(240)
    assert handle.position == approx(1, rel=1e-5)


@pytest.mark.parametrize("max_force", [0.3, 1.5, 20])
def test_a_weak_servo_brakes_in_time(max_force):
    slider = Prismatic(
        body=Body(mass=1), orientation=Z_TO_X, target_position=TargetPosition(position=3, max_force=max_force)
    )
    simulation = run(0, slider.body, joints=[slider])
    positions = record(simulation, 10, lambda: simulation.joint(slider).position)
    assert (positions.max(), positions[-1]) == approx((3, 3), abs=2e-3)


def test_a_stalled_servo_keeps_pushing_and_goes_on_when_it_is_freed():
    simulation, handle = lift(2, target_position=TargetPosition(position=1, max_force=400), range=Range(upper=0.9))
    assert (handle.position, handle.force[2]) == approx((0.9, 10 * G), abs=1e-3)
    handle.set_range(enabled=False)
    simulation.step(120)
    assert handle.position == approx(1, abs=1e-3)


def test_a_servo_that_has_held_its_load_lowers_it_without_overshoot():
    simulation, handle = lift(0.5, target_position=TargetPosition(max_force=120))
    handle.set_target_position(position=-2)
    positions = record(simulation, 5, lambda: handle.position)
    assert (positions.min(), positions[-1]) == approx((-2, -2), abs=2e-3)


@pytest.mark.parametrize(("side", "max_speed"), [(1, 0.5), (-1, 20)])
def test_a_servo_takes_a_joint_into_its_range_gently_and_within_its_own_limits(side, max_speed):
    body = box()
    stops = Range(lower=min(side, 2 * side), upper=max(side, 2 * side))
    servo = TargetPosition(position=side, max_speed=max_speed, max_force=1e4)
    hinge = Hinge(body=body, range=stops, target_position=servo)
    simulation = run(0.5, body, joints=[hinge])
    assert simulation.joint(hinge).position == approx(0.5 * side * min(max_speed, 1), abs=0.03)
    simulation.step(480)
    assert simulation.joint(hinge).position == approx(side, abs=1e-4)
    simulation.joint(hinge).set_target_position(position=0)
    simulation.step(120)
    assert simulation.joint(hinge).position == approx(side, abs=1e-3)
