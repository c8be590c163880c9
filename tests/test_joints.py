import math

import numpy as np
import pytest
from drawbar.solver import Ball, Body, Hinge, Lock, Motion, Prismatic, Range, TargetPosition, TargetSpeed
from pytest import approx
from rigs import STEP, Z_TO_Y, G, box, floor, period, record, run, turn
from scipy.special import ellipk


@pytest.mark.parametrize("kind", [Hinge, Ball])
def test_a_rod_released_level_has_the_elliptic_period(kind):
    rod = box((1, 0.02, 0.02), mass=1, position=(0.5, 0, 0))
    simulation = run(0, rod, joints=[kind(body=rod, orientation=Z_TO_Y)])
    sideways = record(simulation, 10, lambda: simulation.body(rod).position[0])
    inertia = 1 / 3 + 0.02**2 / 12
    assert period(sideways) == approx(4 * math.sqrt(inertia / (G * 0.5)) * ellipk(0.5), rel=2e-4)


def test_the_error_falls_with_the_square_of_the_step():
    def error(step):
        rod = box((1, 0.02, 0.02), mass=1, position=(-0.5, 0, 0))
        simulation = run(0, rod, joints=[Hinge(body=rod, orientation=Z_TO_Y)], step=step)
        sideways = record(simulation, 5, lambda: simulation.body(rod).position[0], step)
        return abs(period(sideways, step) / (4 * math.sqrt((1 / 3 + 0.02**2 / 12) / (G * 0.5)) * ellipk(0.5)) - 1)

    assert error(1 / 480) < error(1 / 240) / 3


def test_a_slider_on_a_slope_accelerates_along_its_axis_only():
    body = box(angular_velocity=(0, 0, 0), center_of_mass=(0.3, 0.2, 0))
    slider = Prismatic(body=body, orientation=turn((0, 1, 0), 2.0))
    simulation = run(2, body, joints=[slider])
    assert simulation.joint(slider).position == approx(-G * math.cos(2.0) * 2, rel=1e-5)
    assert simulation.body(body).orientation == approx((1, 0, 0, 0), abs=1e-5)


def test_a_cantilever_reports_its_moment():
    beam = box((2, 0.1, 0.1), mass=50, position=(1, 0, 0))
    clamp = Lock(body=beam, orientation=turn((1, 2, 3), 1))
    assert run(1, beam, joints=[clamp]).joint(clamp).torque == approx((0, -50 * G, 0), abs=1e-2)


def test_two_hinges_on_one_door_share_its_weight():
    door = box((1, 0.05, 2), mass=30, position=(0.5, 0, 0), angular_velocity=(0, 0, 1), velocity=(0, 0.5, 0))
    hinges = [Hinge(body=door, position=(0, 0, z), orientation=turn((1, 0, 0), 1e-7 * z)) for z in (-0.8, 0.8)]
    simulation = run(3, door, joints=hinges)
    assert [simulation.joint(hinge).force[2] for hinge in hinges] == approx([15 * G] * 2, rel=1e-3)
    assert simulation.joint(hinges[0]).position == approx(3, rel=1e-3)


def test_a_torque_limit_spins_up_a_flywheel_until_it_reaches_the_target():
    wheel = Body(mass=1, inertia=(1.5, 1.5, 2))
    axle = Hinge(body=wheel, target_speed=TargetSpeed(speed=-5, max_force=4))
    simulation = run(2, wheel, joints=[axle])
    assert simulation.joint(axle).position == approx(-4, rel=1e-4)
    simulation.step(480)
    assert simulation.joint(axle).speed == approx(-5, rel=1e-6)


@pytest.mark.parametrize(("share", "holds"), [(1.01, True), (0.99, False)])
def test_a_motor_at_zero_speed_holds_what_its_limit_allows_without_creep(share, holds):
    load = box(mass=1000)
    hoist = Prismatic(body=load, target_speed=TargetSpeed(max_force=share * 1000 * G))
    fallen = run(10, load, joints=[hoist]).joint(hoist).position
    assert fallen == approx(0 if holds else -0.01 * G * 50, rel=1e-3, abs=1e-5)


@pytest.mark.parametrize("max_force", [math.inf, 1e9, 500])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_driven_hinge_stops_at_limits_beyond_half_a_turn(sign, max_force):
    wheel = box(mass=10)
    limits = Range(lower=-math.radians(270), upper=math.radians(270))
    axle = Hinge(body=wheel, range=limits, target_speed=TargetSpeed(speed=3 * sign, max_force=max_force))
    assert run(4, wheel, joints=[axle]).joint(axle).position == approx(sign * math.radians(270), abs=1e-3)


@pytest.mark.parametrize("speed", [math.tau, 1000.0])
def test_a_free_hinge_counts_whole_turns(speed):
    wheel = box(angular_velocity=(0, 0, speed))
    axle = Hinge(body=wheel)
    assert run(2, wheel, joints=[axle]).joint(axle).position == approx(2 * speed, rel=1e-6)


def test_a_falling_slider_stops_dead_at_its_range():
    body = box()
    slider = Prismatic(body=body, range=Range(lower=-1, upper=0.5))
    simulation = run(0, body, joints=[slider])
    positions = record(simulation, 2, lambda: simulation.joint(slider).position)
    assert positions.min() == approx(-1, abs=3e-4)
    assert positions[120:] == approx(-1, abs=3e-4)


def test_a_range_with_a_force_limit_gives_way():
    body = box(mass=10)
    slider = Prismatic(body=body, range=Range(lower=0, max_force=5 * G))
    assert run(1, body, joints=[slider]).joint(slider).position == approx(-G / 4, rel=1e-2)


def test_a_joint_outside_its_range_moves_in_gently():
    arm = box()
    hinge = Hinge(body=arm, range=Range(lower=1, upper=2))
    handle = run(3, arm, joints=[hinge]).joint(hinge)
    assert handle.position == approx(1, abs=0.2)
    assert abs(handle.speed) < 0.05


def test_a_spring_has_the_textbook_period_sag_and_decay():
    mass, stiffness, ratio = 2.0, 80.0, 0.05
    body = box(mass=mass)
    slider = Prismatic(
        body=body, target_position=TargetPosition(stiffness=stiffness, damping=2 * ratio * math.sqrt(stiffness * mass))
    )
    simulation = run(0, body, joints=[slider])
    offsets = record(simulation, 5, lambda: simulation.joint(slider).position) + mass * G / stiffness
    natural, times = math.sqrt(stiffness / mass), STEP * np.arange(1, 1201)
    damped = natural * math.sqrt(1 - ratio**2)
    exact = np.exp(-ratio * natural * times) * (
        np.cos(damped * times) + ratio * natural / damped * np.sin(damped * times)
    )
    assert period(offsets) == approx(math.tau / damped, rel=2e-3)
    assert offsets == approx(exact * mass * G / stiffness, abs=2e-3)


def test_controllers_can_be_changed_while_running():
    wheel = box()
    axle = Hinge(
        body=wheel,
        target_speed=TargetSpeed(speed=1),
        range=Range(upper=2.5, enabled=False),
        target_position=TargetPosition(stiffness=0),
    )
    simulation = run(1, wheel, joints=[axle])
    handle = simulation.joint(axle)
    handle.set_target_speed(speed=2)
    handle.set_range(enabled=True)
    simulation.step(240)
    assert handle.position == approx(2.5, abs=1e-3)
    handle.set_target_speed(enabled=False)
    handle.set_target_position(position=-1, stiffness=1e5, damping=1e4)
    simulation.step(480)
    assert handle.position == approx(-1, abs=1e-3)


def test_a_motor_between_free_bodies_keeps_angular_momentum():
    stator, rotor = Body(mass=1, inertia=(2, 2, 3)), Body(mass=1, inertia=(1, 1, 1))
    simulation = run(1, stator, rotor, joints=[Hinge(body=rotor, base=stator, target_speed=TargetSpeed(speed=4))])
    assert [simulation.body(body).angular_velocity[2] for body in (stator, rotor)] == approx([-1, 3])


@pytest.mark.parametrize(("collide", "height"), [(False, -1), (True, 0)])
def test_jointed_bodies_collide_only_when_asked(collide, height):
    ground, body = floor(), box(position=(0, 0, 0.5))
    slider = Prismatic(body=body, base=ground, collide=collide, range=Range(lower=-1))
    assert run(1, ground, body, joints=[slider]).joint(slider).position == approx(height, abs=1e-3)


def test_a_joint_follows_a_kinematic_base():
    base, arm = Body(motion=Motion.KINEMATIC, angular_velocity=(0, 0, 3)), box(position=(2, 0, 0))
    handle = run(2, base, arm, joints=[Lock(body=arm, base=base)]).body(arm)
    assert handle.position == approx((2 * math.cos(6), 2 * math.sin(6), 0), abs=1e-3)


@pytest.mark.parametrize("load", [1e3, 1e5])
def test_a_chain_holds_when_its_load_is_snatched(load):
    links = [box((0.25, 0.05, 0.05), mass=1, position=(0.125, 0, -0.02 * index)) for index in range(10)]
    weight = box((0.3, 0.3, 0.3), mass=load, position=(0, 0, -0.4))
    bodies = [*links, weight]
    pins = [(0.25 * (index % 2), 0, -0.02 * index + 0.01) for index in range(11)]
    joints = [
        Ball(body=body, base=base, position=pin) for body, base, pin in zip(bodies, [None, *links], pins, strict=True)
    ]
    for body in bodies:
        body.shapes[0].groups = ("chain",)
    simulation = run(0, *bodies, joints=joints, disabled_pairs=[("chain", "chain")])
    heights = record(simulation, 4, lambda: simulation.body(weight).position[2])
    assert heights.min() == approx(0.01 - 10 * math.hypot(0.25, 0.02) - 0.21, rel=5e-3)
    assert heights[120:].max() < -0.4


def test_a_hub_with_many_arms_is_solved():
    hub = box(mass=100)
    arms = [
        Body(mass=1, position=(math.cos(angle), math.sin(angle), 0))
        for angle in np.linspace(0, math.tau, 300, endpoint=False)
    ]
    mount = Lock(body=hub)
    simulation = run(
        0.2, hub, *arms, joints=[mount, *(Lock(body=arm, base=hub, position=arm.position) for arm in arms)]
    )
    assert simulation.joint(mount).force[2] == approx(400 * G, rel=1e-4)
