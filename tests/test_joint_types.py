"""What each type of joint allows, and frames, breaking and couplings."""

import math

import numpy as np
import pytest
from drawbar.solver import (
    AngularLock,
    Axis,
    Ball,
    Body,
    Coupling,
    Cylindrical,
    Direction,
    Distance,
    Hinge,
    Lock,
    ModelError,
    Motion,
    Path,
    Planar,
    Prismatic,
    Range,
    Screw,
    TargetPosition,
    TargetSpeed,
    Universal,
)
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_X, Z_TO_Y, G, ball, box, kinetic_energy, period, record, run, turn

NO_GRAVITY = {"gravity": (0, 0, 0)}
FREEDOMS = {
    Hinge: "     z",
    Prismatic: "  z   ",
    Cylindrical: "  z  z",
    Ball: "   xyz",
    Lock: "      ",
    AngularLock: "xyz   ",
    Planar: "xy   z",
    Universal: "   xy ",
}


@pytest.mark.parametrize("solve_type", ["AUTO", "ITERATIVE", "DIRECT_AND_ITERATIVE"])
@pytest.mark.parametrize("kind", FREEDOMS, ids=lambda kind: kind.__name__)
def test_a_joint_keeps_only_the_motion_that_it_allows(kind, solve_type):
    frame, motion = np.array(turn((1, 2, 3), 1)), 1e-3 * np.array([[1, 2, 3], [4, 5, 6]])
    velocity, spin = poses.rotate(frame, motion)
    body = ball(1, velocity=velocity, angular_velocity=spin)
    handle = run(0.2, body, joints=[kind(body=body, orientation=frame, solve_type=solve_type)], **NO_GRAVITY).body(body)
    kept = poses.rotate(frame * (1, -1, -1, -1), np.array([handle.velocity, handle.angular_velocity]))
    assert kept.ravel() == approx(motion.ravel() * [letter != " " for letter in FREEDOMS[kind]], abs=1e-5)


@pytest.mark.parametrize("kind", [*FREEDOMS, Distance], ids=lambda kind: kind.__name__)
def test_two_free_bodies_on_a_joint_keep_their_energy_and_momentum(kind):
    base, body = (
        box((1, 0.5, 0.3), angular_velocity=(1, 2, 0.5)),
        box((0.3, 0.4, 1), position=(1, 0.3, 0.2), velocity=(0, 1, 1)),
    )
    frames = {"base_position": (0.2, 0, 0)} if kind is Distance else {}
    simulation = run(
        0.1, base, body, joints=[kind(body=body, base=base, position=(0.6, 0.1, 0), **frames)], **NO_GRAVITY
    )
    energies = record(simulation, 3, lambda: kinetic_energy(simulation, [base, body]))
    assert energies == approx(energies[0], rel=2e-3)
    assert 150 * simulation.body(base).velocity + 120 * simulation.body(body).velocity == approx(
        (0, 120, 120), abs=1e-6
    )


def test_a_bent_universal_joint_turns_its_output_as_cardan_found():
    bend = turn((1, 0, 0), 0.6)
    driver, driven = ball(), ball()
    bearings = [Hinge(body=driver, target_speed=TargetSpeed(speed=2)), Hinge(body=driven, orientation=bend)]
    simulation = run(0, driver, driven, joints=[*bearings, Universal(body=driven, base=driver, orientation=bend)])
    given, taken = record(simulation, 4, lambda: [simulation.joint(hinge).position for hinge in bearings]).T
    assert taken == approx(np.unwrap(np.arctan2(np.sin(given) * math.cos(0.6), np.cos(given))), abs=1e-4)


def test_a_ball_joint_stops_at_its_cone_and_its_twist():
    body = box(position=(0, 0, 1), torque=(0, 0, 30), local_loads=True, orientation=turn((1, 1, 0), 0.01))
    joint = Ball(body=body, cone=Range(upper=0.7), twist=Range(lower=-1, upper=0.4))
    body.angular_damping = body.linear_damping = (3, 3, 3)
    simulation = run(10, body, joints=[joint], gravity=(0.5, 0.2, -G))
    assert [simulation.joint(joint).axis(name).position for name in ("cone", "twist")] == approx([0.7, 0.4], abs=5e-4)
    assert simulation.body(body).position[2] == approx(math.cos(0.7), abs=5e-4)


def test_a_distance_joint_is_a_rod_a_rope_or_a_spring():
    def hung(**controllers):
        body = Body(mass=10, position=(0, 0, -2))
        joint = Distance(body=body, position=body.position, base_position=(0, 0, 0), **controllers)
        return run(3, body, joints=[joint]).joint(joint)

    assert (hung().position, hung().force[2]) == approx((0, 10 * G), abs=1e-4)
    assert hung(range=Range(upper=1)).position == approx(1, abs=1e-4)
    assert hung(range=Range(upper=1, enabled=False)).position == approx(0, abs=1e-4)
    assert hung(target_position=TargetPosition(stiffness=1000, damping=200)).position == approx(0.01 * G, rel=1e-4)
    assert hung(translation=(None, None, Direction(compliance=1e-4))).position == approx(1e-3 * G, rel=1e-2)
    wound_in = hung(target_speed=TargetSpeed(speed=-1))
    assert (wound_in.position, wound_in.speed, wound_in.force[2]) == approx((-1.96, 0, 10 * G), abs=1e-3)
    assert hung(target_speed=TargetSpeed(speed=-0.5)).position == approx(-1.5, rel=1e-4)


def circle(radius, count=48):
    angles = np.linspace(0, math.tau, count, endpoint=False)
    return radius * np.stack([np.sin(angles), 0 * angles, -np.cos(angles)], 1)


@pytest.mark.parametrize(("follows", "inertia"), [(False, 1), (True, 1 + 0.4 * 0.25)])
def test_a_bead_on_a_hoop_swings_as_a_pendulum(follows, inertia):
    bead = ball(0.5, position=(math.sin(0.1), 0, -math.cos(0.1)))
    hoop = Path(body=bead, position=bead.position, points=circle(1), is_closed=True, follow_rotation=follows)
    simulation = run(0, bead, joints=[hoop])
    swing = record(simulation, 8, lambda: simulation.joint(hoop).position) + 0.1
    assert period(swing) == approx(math.tau * math.sqrt(inertia / G) * (1 + 0.01 / 16), rel=2e-4)
    assert np.abs(swing[-600:]).max() == approx(0.1, rel=2e-3)


def test_a_motor_drives_laps_of_a_path_that_rides_on_a_moving_body():
    table = Body(motion=Motion.KINEMATIC, velocity=(1, 0, 0), angular_velocity=(0, 0, 0.5))
    car = box((0.2, 0.2, 0.2), position=(0, 0, -2))
    track = Path(
        body=car, base=table, position=car.position, points=circle(2), is_closed=True, target_speed=TargetSpeed(speed=6)
    )
    simulation = run(5, table, car, joints=[track])
    local = poses.compose(poses.invert(simulation.poses()[0]), simulation.poses()[1])
    assert simulation.joint(track).position == approx(30, rel=1e-5)
    assert local[:3] == approx((2 * math.sin(15), 0, -2 * math.cos(15)), abs=1e-3)
    assert abs(local[3:] @ turn((0, -1, 0), 15)) == approx(1, abs=1e-6)


@settings(max_examples=12)
@given(st.integers(0, 2**32))
def test_a_body_coasts_down_any_open_path_with_the_energy_of_its_fall_and_stops_at_the_end(seed):
    random = np.random.default_rng(seed)
    points = np.column_stack([random.uniform(-0.6, 0.6, (6, 2)), -np.arange(6)])
    car = box((0.1, 0.2, 0.3), position=points[0])
    simulation = run(0, car, joints=[Path(body=car, position=car.position, points=points)])
    handle = simulation.body(car)
    heights, energies = record(simulation, 3, lambda: (handle.position[2], kinetic_energy(simulation, [car]) / 6)).T
    falling = slice(np.argmax(heights < -4.5))
    assert energies[falling] + G * (heights[falling] + np.append(0, heights[falling][:-1])) / 2 == approx(
        0, abs=0.02 * 5 * G
    )
    assert handle.position == approx(points[-1], abs=1e-3)


def test_a_path_rolls_its_body_as_its_normals_do():
    rolls = np.linspace(0, 4, 9)
    car = ball()
    rail = Path(
        body=car, points=np.outer(rolls, (0, 0, 1)), normals=[(math.cos(roll), math.sin(roll), 0) for roll in rolls]
    )
    rail.target_position = TargetPosition(position=3)
    assert run(4, car, joints=[rail]).body(car).orientation == approx(turn((0, 0, 1), 3), abs=1e-4)


def test_a_screw_is_driven_round_by_its_load():
    nut = Body(mass=10, inertia=(1, 1, 0.1))
    joint = Cylindrical(body=nut, screw=Screw(lead=0.2), slide=Axis(range=Range(lower=-1)))
    simulation = run(1, nut, joints=[joint])
    slide = simulation.joint(joint).axis("slide")
    assert slide.position == approx(-G / 2 / (1 + 0.01 * (math.tau / 0.2) ** 2), rel=1e-4)
    simulation.step(480)
    assert simulation.joint(joint).axis("turn").position == approx(-5 * math.tau, rel=1e-3)


def test_gears_share_a_torque_by_their_ratio_and_a_clutch_lets_go():
    case = Body(motion=Motion.KINEMATIC)
    small, large = (
        Body(mass=1, inertia=(1, 1, 1), torque=(0, 0, 2)),
        Body(mass=1, inertia=(9, 9, 9), position=(1, 0, 0)),
    )
    shafts = [Hinge(body=body, base=case, position=body.position) for body in (small, large)]
    gears = Coupling(leader=shafts[0], follower=shafts[1], ratio=-1 / 3)
    simulation = run(4, case, small, large, joints=shafts, couplings=[gears])
    assert [simulation.joint(shaft).position for shaft in shafts] == approx([8, -8 / 3], rel=1e-4)
    assert simulation.coupling(gears).force == approx(-3, rel=1e-4)
    simulation.coupling(gears).set(enabled=False)
    simulation.step(240)
    assert [simulation.joint(shaft).speed for shaft in shafts] == approx([6, -4 / 3], rel=2e-3)
    simulation.coupling(gears).set(enabled=True)
    simulation.step(24)
    assert [simulation.joint(shaft).speed for shaft in shafts] == approx([5.1, -1.7], rel=2e-3)


def test_a_pinion_on_a_carriage_climbs_its_rack():
    carriage, pinion = Body(mass=100), Body(mass=1)
    lift, axle = (
        Prismatic(body=carriage),
        Hinge(body=pinion, base=carriage, orientation=Z_TO_Y, target_speed=TargetSpeed(speed=4)),
    )
    simulation = run(
        2,
        carriage,
        pinion,
        joints=[lift, axle],
        couplings=[Coupling(leader=axle, follower=lift, ratio=0.05, offset=0.1)],
    )
    assert simulation.joint(lift).position == approx(0.5, abs=1e-4)
    assert simulation.joint(axle).controller_force == approx(101 * G * 0.05, rel=1e-3)


@pytest.mark.parametrize("kind", FREEDOMS, ids=lambda kind: kind.__name__)
@pytest.mark.parametrize("angle", [0.5, 2.0, 3.0])
def test_a_joint_that_starts_far_apart_closes_without_gaining_speed(kind, angle):
    base, body = box(mass=1000), box(mass=1, position=(2, 1, 3))
    joint = kind(body=body, base=base, position=body.position, orientation=turn((1, 2, 0.5), angle))
    joint.base_position, joint.base_orientation = (0, 0, 1), (1, 0, 0, 0)
    simulation = run(0, base, body, joints=[joint], **NO_GRAVITY)
    assert record(simulation, 4, lambda: kinetic_energy(simulation, [base, body])).max() < 1e-3
    frames = poses.compose(simulation.poses(), np.array([(0, 0, 1, 1, 0, 0, 0), (0, 0, 0, *joint.orientation)]))
    relative = poses.compose(poses.invert(frames[0]), frames[1])
    held = [letter == " " for letter in FREEDOMS[kind]]
    assert relative[:3][held[:3]] == approx(0, abs=1e-3)
    assert (
        poses.to_matrix(relative[3:])[0, 1] == approx(0, abs=1e-3)
        if kind is Universal
        else relative[4:][held[3:]] == approx(0, abs=1e-3)
    )


def test_a_moving_base_frame_carries_its_body_with_real_speed_and_force():
    body = box(mass=10, position=(1, 0, 0))
    mount = Lock(body=body)
    simulation = run(0, body, joints=[mount])
    for time in STEP * np.arange(1, 241):
        simulation.joint(mount).set_base_frame((0, 0, time**2), turn((0, 0, 1), 2 * time))
        simulation.step()
    assert simulation.body(body).position == approx((math.cos(2), math.sin(2), 1), abs=1e-4)
    assert simulation.joint(mount).force == approx((-40 * math.cos(2), -40 * math.sin(2), 10 * (G + 2)), abs=0.5)
    simulation.step(24)
    assert simulation.body(body).velocity == approx(0, abs=1e-3)


@pytest.mark.parametrize("solve_type", ["AUTO", "ITERATIVE"])
@pytest.mark.parametrize("limit", ["break_force", "break_torque"])
@pytest.mark.parametrize("share", [0.98, 1.02])
def test_a_joint_breaks_only_above_its_limit(limit, share, solve_type):
    body = box(mass=10, position=(0.2, 0, 0))
    joint = Lock(body=body, solve_type=solve_type, **{limit: share * 10 * G * (1 if limit == "break_force" else 0.2)})
    simulation = run(1, body, joints=[joint])
    assert simulation.joint(joint).is_broken == (share < 1)
    assert simulation.body(body).position[2] == approx(-G / 2 * (share < 1), abs=0.1)


def test_a_weak_joint_does_not_stop_a_blow():
    target, bullet = box(mass=1), ball(mass=99, position=(-1, 0, 0), velocity=(10, 0, 0))
    simulation = run(0.2, target, bullet, joints=[Lock(body=target, break_force=100)], **NO_GRAVITY)
    assert simulation.body(bullet).velocity[0] == approx(9.9, rel=1e-3)


def test_a_load_that_is_let_go_collides_with_its_base_and_can_be_picked_up_again():
    table, load = box((3, 3, 1), motion=Motion.STATIC), box(position=(0, 0, 2))
    hook = Lock(body=load, base=table, position=load.position)
    simulation = run(0.5, table, load, joints=[hook])
    before = simulation.snapshot()
    simulation.joint(hook).enabled = False
    simulation.step(240)
    assert (simulation.body(load).position[2], *simulation.joint(hook).force) == approx((1, 0, 0, 0), abs=1e-3)
    simulation.joint(hook).enabled = True
    assert record(simulation, 1, lambda: simulation.body(load).position[2]).max() == approx(2, abs=1e-3)
    simulation.joint(hook).enabled = False
    simulation.restore(before)
    assert simulation.joint(hook).enabled


def test_a_resumed_run_of_servos_paths_and_breaking_joints_gives_the_same_bits():
    bodies = [ball(position=(x, 0, -1)) for x in (0, 3, 6)]
    joints = [
        Path(
            body=bodies[0],
            position=(0, 0, -1),
            points=circle(1),
            is_closed=True,
            target_position=TargetPosition(position=9, max_force=90),
        ),
        Prismatic(
            body=bodies[1], orientation=Z_TO_X, target_position=TargetPosition(position=1, stiffness=50, damping=3)
        ),
        Hinge(body=bodies[2], position=(5, 0, -1), orientation=Z_TO_Y, break_force=100),
    ]
    first, second = (run(seconds, *bodies, joints=joints) for seconds in (0.3, 0))
    second.restore(first.snapshot())
    for simulation in (first, second):
        simulation.step(300)
    assert second.joint(joints[2]).is_broken
    assert (first.poses() == second.poses()).all()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda body: Distance(body=body), "two ends are at the same place"),
        (lambda body: Path(body=body, points=[(0, 0, 0)] * 3), "no length"),
        (lambda body: Path(body=body, points=[(0, 0, 0), (1, 0, 0)], is_closed=True), "closed but straight"),
        (lambda body: Path(body=body, points=[(0, 0, 0), (math.nan, 0, 0)]), "not a number"),
        (lambda body: Lock(body=body, solve_type="SPLIT"), "Choose from"),
        (lambda body: Lock(body=body, rotation=Direction()), "three entries"),
        (lambda body: Lock(body=body, rotation=(Direction(compliance=1, stiffness=1),) * 3), "Give one of them"),
        (lambda body: Hinge(body=body, target_speed=TargetSpeed(min_force=2, max_force=1)), "min force is 2"),
        (lambda body: Cylindrical(body=body, turn=Range()), "must be an Axis"),
    ],
)
def test_a_bad_joint_is_named_with_the_cause(make, words):
    body = ball()
    with pytest.raises(ModelError, match=f"^Joint: .*{words}"):
        run(0, body, joints=[make(body)])


@pytest.mark.parametrize(
    ("other", "words"), [(Lock, "no axis to couple"), (Cylindrical, "Choose from turn, slide"), (None, "itself")]
)
def test_a_bad_coupling_is_named_with_the_cause(other, words):
    body = ball()
    joints = [Hinge(body=body), *([other(body=body)] if other else [])]
    with pytest.raises(ModelError, match=f"^Coupling: .*{words}"):
        run(0, body, joints=joints, couplings=[Coupling(leader=joints[0], follower=joints[-1])])
