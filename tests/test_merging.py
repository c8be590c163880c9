import math

import numpy as np
import pytest
from drawbar.solver import (
    Ball,
    Body,
    Box,
    Cable,
    CableNode,
    ContactThresholds,
    FixedNode,
    ForceField,
    FreeNode,
    Hinge,
    JointThresholds,
    Lock,
    MergeProperties,
    ModelError,
    Motion,
    Prismatic,
    Range,
    Simulation,
    TargetPosition,
    TargetSpeed,
    Water,
    WinchNode,
    Wire,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_X, Z_TO_Y, G, ball, box, floor, kinetic_energy, record, run, turn, world_inertia
from test_random_scenes import random_shape
from validation.haulage import drive, tipper
from validation.wires import tied_to


def merging(seconds, *bodies, **model):
    return run(seconds, *bodies, **{"merging": True, **model})


def stack(count=3, base=0.0, **body):
    return [box((0.5, 0.5, 0.5), position=(0, 0, base + 0.25 + 0.5 * level), **body) for level in range(count)]


def both(scene):
    return [scene(merging=each) for each in (False, True)]


def test_a_stack_sleeps_costs_no_pairs_and_still_reports_its_forces():
    boxes = stack(mass=10)
    simulation = merging(1, floor(), *boxes)
    assert simulation.merged_groups().tolist() == [0, 1, 1, 1]
    assert simulation._world.detector.contact_count == 0
    assert simulation.contact_forces()[:, 2] == approx([-30 * G, *[10 * G] * 3], rel=1e-3)
    assert len(simulation.contacts()) == 3
    assert simulation.body(boxes[0]).motion == Motion.DYNAMIC
    assert simulation.poses()[1:, 2] == approx([0.25, 0.75, 1.25], abs=1e-3)


@pytest.mark.parametrize("how", ["disabled", "lowered", "pulled", "knocked", "impulse", "conveyor"])
def test_nothing_is_left_hanging_when_its_support_goes(how):
    motion = {
        "disabled": Motion.STATIC,
        "conveyor": Motion.STATIC,
        "lowered": Motion.KINEMATIC,
        "pulled": Motion.KINEMATIC,
    }.get(how, Motion.DYNAMIC)
    support, boxes = box((1, 1, 1), position=(0, 0, 0.5), motion=motion, friction=0.05), stack(base=1)
    hammer = ball(
        0.3,
        position=(-80, 0, 0.5),
        mass=1e5,
        velocity=(40 * (how == "knocked"), 0, 0),
        lock_translation=(False, True, True),
    )
    simulation = merging(1, floor(), support, *boxes, hammer)
    handle = simulation.body(support)
    assert simulation.merged_groups()[2:5].all()
    {
        "disabled": lambda: handle.set_shape_enabled(support.shapes[0], False),
        "lowered": lambda: setattr(handle, "velocity", (0, 0, -20)),
        "pulled": lambda: setattr(handle, "velocity", (9, 0, 0)),
        "knocked": lambda: None,
        "impulse": lambda: handle.apply_impulse((2e4, 0, 0)),
        "conveyor": lambda: handle.set_surface_velocity(support.shapes[0], (3, 0, 0)),
    }[how]()
    simulation.step(720)
    assert simulation.poses()[2, 2] < 0.36
    assert simulation.poses()[2:5, 2].max() < 1.3


@pytest.mark.parametrize("speed", [0.3, 4])
def test_a_blow_on_a_sleeping_row_goes_as_without_merging(speed):
    def scene(merging):
        row = [box((0.5, 0.5, 0.5), position=(0.5 * place, 0, 0.25), mass=10, friction=0.1) for place in range(5)]
        sledge = box((0.5, 0.5, 0.5), position=(-0.5 - speed, 0, 0.25), mass=200, friction=0, velocity=(speed, 0, 0))
        simulation = run(0.9, floor(0.1), *row, sledge, merging=merging)
        assert simulation.merged_groups()[1:6].all() == merging
        simulation.step(144)
        return simulation.poses()[1:, 0] - [each.position[0] for each in (*row, sledge)]

    plain, merged = both(scene)
    assert merged == approx(plain, rel=0.03)


@pytest.mark.parametrize(("share", "moves"), [(0.8, False), (1.2, True)])
def test_a_force_that_grows_on_a_sleeping_row_moves_it_once_friction_is_overcome(share, moves):
    row = [box((0.5, 0.5, 0.5), position=(0.5 * place, 0, 0.25), mass=10) for place in range(4)]
    ram = box((0.2, 0.2, 0.2), position=(-0.35, 0, 0.2), mass=5)
    rail = Prismatic(
        body=ram, position=ram.position, orientation=Z_TO_X, target_speed=TargetSpeed(speed=0.005, max_force=0)
    )
    simulation = merging(1, floor(), *row, ram, joints=[rail])
    assert simulation.merged_groups()[1:5].all()
    for force in np.linspace(0, share * 0.5 * 40 * G, 240):
        simulation.joint(rail).axis("slide").set_target_speed(max_force=force)
        simulation.step()
    simulation.step(480)
    assert (simulation.poses()[4, 0] - 1.5 > 0.005) == moves


def test_a_weight_that_is_set_on_a_sleeping_plank_tips_it():
    plank = box((3, 0.5, 0.1), position=(0, 0, 1.05), mass=20)
    weight = box((0.3, 0.3, 0.3), position=(1.3, 0, 1.257), mass=30, motion=Motion.KINEMATIC, velocity=(0, 0, -0.005))
    simulation = merging(1.39, floor(), box(position=(0, 0, 0.5), motion=Motion.STATIC), plank, weight)
    assert simulation.merged_groups()[2]
    simulation.body(weight).motion = Motion.DYNAMIC
    simulation.step(480)
    assert simulation.poses()[3, 2] < 0.5


@pytest.mark.parametrize("motion", [Motion.KINEMATIC, Motion.DYNAMIC])
@pytest.mark.parametrize(("count", "angle"), [(1, math.atan(0.5)), (4, math.atan(0.25))])
def test_a_load_slides_or_topples_at_its_angle_when_the_bed_tips(motion, count, angle):
    bed = box((9, 9, 0.2), position=(0, 0, -0.1), motion=motion)
    hinge = Hinge(body=bed, orientation=Z_TO_Y, target_speed=TargetSpeed())
    simulation = merging(1, bed, *stack(count), joints=[hinge] if motion == Motion.DYNAMIC else [])
    assert simulation.merged_groups().all()
    tilt = 0.0
    for step in range(1, 3000):
        speed = min(step / 4800, 0.05)
        tilt += speed * STEP
        if motion == Motion.DYNAMIC:
            simulation.joint(hinge).axis("turn").set_target_speed(speed=speed)
        else:
            simulation.set_targets([bed], [(0, 0, -0.1, *turn((0, 1, 0), tilt))])
        simulation.step()
        top = simulation.body(simulation._world.declared_bodies[count])
        if np.linalg.norm(top.velocity) > 0.05 * 0.5 * count + 0.03:
            break
    assert math.degrees(tilt) == approx(math.degrees(angle), abs=2)


@pytest.mark.parametrize(
    ("count", "gain", "stays"), [(1, 0.4, True), (1, 0.55, False), (4, 0.15, True), (4, 0.3, False)]
)
def test_a_load_stays_merged_on_a_cart_until_it_would_slide_or_topple(count, gain, stays):
    cart = box((20, 3, 0.2), position=(0, 0, -0.1))
    rail = Prismatic(body=cart, orientation=Z_TO_X, target_speed=TargetSpeed(speed=0.1))
    simulation = merging(1.5, cart, *stack(count, velocity=(0.1, 0, 0)), joints=[rail])
    groups = []
    for step in range(360):
        simulation.joint(rail).axis("slide").set_target_speed(speed=0.1 + gain * G * step * STEP)
        simulation.step()
        groups.append(simulation.merged_groups().all())
    assert all(groups) == stays
    assert (simulation.poses()[0, 0] - simulation.poses()[-1, 0] < 0.01) == stays


def test_cargo_flies_on_when_its_cart_hits_a_wall():
    cart, crate = box((9, 3, 0.2), position=(0, 0, -0.1), velocity=(3, 0, 0)), stack(1, velocity=(3, 0, 0))[0]
    simulation = merging(0.95, cart, crate, joints=[Prismatic(body=cart, orientation=Z_TO_X, range=Range(upper=3))])
    assert simulation.merged_groups().all()
    simulation.step(240)
    assert simulation.poses()[1, 0] - 3 == approx(9 / (2 * 0.5 * G), rel=0.03)


def test_a_turntable_throws_its_load_off_at_the_speed_that_friction_allows():
    table, crate = box((9, 9, 0.2), position=(0, 0, -0.1)), box((0.2, 0.2, 0.1), position=(2, 0, 0.05))
    hinge = Hinge(body=table, target_speed=TargetSpeed(speed=0.01))
    simulation, merged = merging(1, table, crate, joints=[hinge]), []
    for speed in np.arange(0.01, 3, 0.2 * STEP):
        simulation.joint(hinge).axis("turn").set_target_speed(speed=speed)
        simulation.step()
        merged.append(simulation.merged_groups()[1] > 0)
        if np.linalg.norm(simulation.poses()[1, :2]) > 2.005:
            break
    assert speed == approx(math.sqrt(0.5 * G / 2), rel=0.05)
    assert np.mean(merged) > 0.8


def momenta(simulation, bodies):
    total = np.zeros(6)
    for body in bodies:
        handle, mass = simulation.body(body), body.mass_properties().mass
        own = world_inertia(body, handle) @ handle.angular_velocity
        total += [*mass * handle.velocity, *(own + mass * np.cross(handle.center_of_mass, handle.velocity))]
    return total


def test_merging_and_splitting_on_a_sliding_sledge_keep_momentum_and_add_no_energy():
    sledge = box((4, 3, 0.2), position=(0, 0, 0.1), mass=100, velocity=(1, 0.5, 0), angular_velocity=(0, 0, 0.3))
    crates = [
        box((0.4, 0.4, 0.3), position=(x, y, 0.35), mass=30 + 9 * x, velocity=(1.2, 0.4, 0))
        for x, y in ((-1, 0), (1, 1), (0.3, -1))
    ]
    puck = box((0.4, 0.4, 0.15), position=(-4, 1.5, 0.075), mass=300, velocity=(2, 0, 0))
    bodies = [sledge, *crates, puck]
    simulation = merging(0, floor(0), *bodies)
    states = record(
        simulation,
        5,
        lambda: (
            *momenta(simulation, bodies)[[0, 1, 5]],
            kinetic_energy(simulation, bodies),
            simulation.merged_groups()[2],
        ),
    )
    assert np.count_nonzero(np.diff(states[:, 4])) >= 3
    assert states[:, :3] == approx(np.tile(states[0, :3], (len(states), 1)), rel=1e-3)
    assert (states[:, 3] - np.minimum.accumulate(states[:, 3])).max() < 1e-4 * states[0, 3]


def test_a_floating_barge_feels_its_merged_cargo():
    barge, crates = box((6, 4, 1), mass=4000, position=(0, 0, 0.25)), stack(2, base=0.75, mass=1000)
    simulation = merging(12, barge, *crates, waters=[Water()])
    assert simulation.merged_groups().min() > 1
    assert simulation.poses()[0, 2] == approx(0.25, abs=2e-3)


def test_wind_and_rising_water_wake_a_sleeper():
    wind, water, crate = ForceField(strength=0, is_wind=True, orientation=Z_TO_X), Water(level=-1), stack(1, mass=10)[0]
    simulation = merging(1, floor(), crate, force_fields=[wind], waters=[water])
    assert simulation.merged_groups()[1]
    simulation.set_force_field(wind, strength=60)
    simulation.step(240)
    assert simulation.body(crate).velocity[0] == approx(6 - 0.5 * G, rel=0.02)
    simulation.set_force_field(wind, strength=0)
    simulation.step(240)
    assert simulation.merged_groups()[1]
    simulation.water(water).set(level=1)
    simulation.step(480)
    assert simulation.poses()[1, 2] > 1


def arm(base=None, **controllers):
    links = [box((1, 0.1, 0.1), position=(0.5 + index, 0, 2)) for index in range(2)]
    joints = [
        Hinge(body=links[0], base=base, position=(0, 0, 2), orientation=Z_TO_Y, **controllers),
        Lock(body=links[1], base=links[0], position=(1, 0, 2)),
    ]
    return links, joints


CHANGES = {
    "speed": ({"target_speed": TargetSpeed()}, lambda axis: axis.set_target_speed(speed=0.5)),
    "force": ({"target_speed": TargetSpeed(max_force=1e4)}, lambda axis: axis.set_target_speed(max_force=1.0)),
    "position": ({"target_position": TargetPosition()}, lambda axis: axis.set_target_position(position=0.5)),
    "range": ({"range": Range(lower=-1, upper=0)}, lambda axis: axis.set_range(upper=0.5)),
    "enabled": ({"target_speed": TargetSpeed()}, lambda axis: axis.set_target_speed(enabled=False)),
}


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("is_moving", [False, True])
def test_a_machine_at_rest_merges_keeps_its_readings_and_splits_when_a_controller_changes(change, is_moving):
    cart = box(mass=1e4)
    links, joints = arm(cart, **CHANGES[change][0])
    joints.append(Prismatic(body=cart, orientation=Z_TO_X, target_speed=TargetSpeed(speed=1.0 * is_moving)))
    for body in (cart, *links):
        body.velocity = (1.0 * is_moving, 0, 0)
    simulation = merging(1, cart, *links, joints=joints)
    axis = simulation.joint(joints[0]).axis("turn")
    assert all(record(simulation, 1, lambda: (simulation.merged_groups() == 1 + is_moving).all()))
    assert abs(axis.controller_force) == approx(20 * G, rel=1e-3)
    CHANGES[change][1](axis)
    simulation.step(96)
    assert axis.position > 0.15
    assert simulation.poses()[0, 0] == approx(2.4 * is_moving, abs=1e-3)


def test_a_pendulum_that_is_folded_into_its_trolley_swings_when_that_speeds_up():
    def scene(merging):
        trolley, bob = box(velocity=(1, 0, 0)), ball(position=(0, 0, -2), velocity=(1, 0, 0))
        rail = Prismatic(body=trolley, orientation=Z_TO_X, target_speed=TargetSpeed(speed=1))
        simulation = run(1, trolley, bob, joints=[rail, Ball(body=bob, base=trolley)], merging=merging)
        assert simulation.merged_groups().all() == merging
        for step in range(240):
            simulation.joint(rail).axis("slide").set_target_speed(speed=1 + step * STEP)
            simulation.step()
        return np.diff(simulation.poses()[:, 0])[0]

    plain, merged = both(scene)
    assert merged == approx(plain, rel=0.03)


def test_a_swinging_pendulum_and_a_slow_motor_do_not_merge_and_a_blow_wakes_a_sleeping_one():
    bobs = [ball(position=(0.05 * (y == 0), y, -2)) for y in (0, 3, 6)]
    joints = [Hinge(body=bob, position=(0, bob.position[1], 0), orientation=Z_TO_Y) for bob in bobs]
    joints[1].target_speed = TargetSpeed(speed=0.006)
    stone = ball(position=(-6.2, 6, -2), velocity=(2, 0, 0), lock_translation=(False, True, True))
    simulation = merging(1, *bobs, stone, joints=joints)
    assert record(simulation, 1.9, simulation.merged_groups).tolist() == [[0, 0, 1, 0]] * 456
    simulation.step(36)
    assert simulation.body(bobs[2]).velocity[0] == approx(1, rel=0.03)


def test_a_crane_sleeps_with_its_wire_and_wakes_to_its_winch_and_to_a_cut():
    load, winch = box(mass=500, position=(0, 0, -4)), WinchNode(position=(0, 0, 0))
    wire = Wire(route=[winch, tied_to(load)])
    simulation = merging(2, load, wires=[wire])
    handle = simulation.wire(wire)
    assert simulation.merged_groups()[0] and simulation._world.rows.used[0] == 0
    assert handle.tensions[-1] == approx(500 * G, rel=0.02)
    handle.winch(winch).set(speed=-0.5)
    simulation.step(240)
    handle.winch(winch).set(speed=0)
    simulation.step(480)
    assert simulation.poses()[0, 2] == approx(-3.5, abs=0.01)
    assert simulation.merged_groups()[0]
    handle.cut(handle.stations[-1] - 1)
    simulation.step(120)
    assert simulation.body(load).velocity[2] == approx(-G / 2, rel=0.03)


@pytest.mark.parametrize("kind", [Wire, Cable])
def test_a_line_sleeps_on_the_ground_until_it_is_pushed(kind):
    ends = [(0, -1, 0.03), (0, 1, 0.03)]
    nodes = [FreeNode(position=end) if kind is Wire else CableNode(position=end, attachment="FREE") for end in ends]
    line, plough = (
        kind(route=nodes, radius=0.03),
        box((0.2, 4, 0.5), position=(-1.13, 0, 0.2), motion=Motion.KINEMATIC, velocity=(0.5, 0, 0)),
    )
    simulation = merging(1.5, floor(), plough, **{"wires" if kind is Wire else "cables": [line]})
    assert simulation._world.solvers.island_count == 0
    simulation.step(360)
    assert (simulation.wire if kind is Wire else simulation.cable)(line).points[:, 0] == approx(0.5, abs=0.03)


def test_a_wire_drags_a_sleeping_crate():
    crate, ends = (
        box((0.4, 0.4, 1), position=(0.3, 0, 0.5), mass=5, is_particle=True),
        [box((0.1,) * 3, position=(-0.5, y, 0.3), motion=Motion.KINEMATIC, velocity=(0.5, 0, 0)) for y in (-1, 1)],
    )
    simulation = merging(
        1,
        floor(),
        crate,
        *ends,
        wires=[Wire(route=[FixedNode(body=end, position=end.position) for end in ends], radius=0.005)],
    )
    assert simulation.merged_groups()[1]
    simulation.step(480)
    assert simulation.poses()[1, 0] > 1.1


def test_the_flags_and_thresholds_decide():
    def outcome(speed=1.0, **properties):
        crate = stack(1, mass=10, merge_properties=MergeProperties(**properties))[0]
        stone = ball(
            position=(-0.35 - speed, 0, 0.2),
            mass=100,
            velocity=(speed, 0, 0),
            lock_translation=(False, True, True),
            merge_properties=crate.merge_properties,
        )
        simulation = merging(0.9, floor(0.001), crate, stone)
        was_merged = simulation.merged_groups()[1] > 0
        simulation.step(120)
        return was_merged, simulation.poses()[1, 0] > 1e-4

    strong = {"normal_adhesion": 1e9, "tangential_adhesion": 1e9, "impact_speed": 2}
    assert outcome() == (True, True)
    assert outcome(may_merge=False) == (False, True)
    assert outcome(may_split=False) == (True, False)
    assert outcome(contact=ContactThresholds(**strong)) == (True, False)
    assert outcome(contact=ContactThresholds(**strong, splits_on_touch=True)) == (True, True)
    for name in ("normal_speed", "tangent_speed", "rolling_speed"):
        assert outcome(contact=ContactThresholds(**{name: 0})) == (False, True)


@pytest.mark.parametrize(
    ("name", "change"), [("speed_change", "speed"), ("force_change", "force"), ("range_change", "range")]
)
def test_a_change_under_a_joints_threshold_leaves_it_asleep(name, change):
    links, joints = arm(**CHANGES[change][0])
    simulation = merging(
        1, *links, joints=joints, merge_properties=MergeProperties(joint=JointThresholds(**{name: 1e5}))
    )
    CHANGES[change][1](simulation.joint(joints[0]).axis("turn"))
    simulation.step(24)
    assert simulation.merged_groups().all()


def test_a_bad_threshold_is_named():
    with pytest.raises(ModelError, match=r"Crate.*impact speed"):
        merging(0, box(name="Crate", merge_properties=MergeProperties(contact=ContactThresholds(impact_speed=-1))))


@settings(max_examples=5)
@given(st.integers(0, 10**6))
def test_a_pile_that_is_pelted_and_then_loses_its_floor_falls_whole(seed):
    random = np.random.default_rng(seed)
    places = [(*random.uniform(-0.4, 0.4, 2), 0.5 + 0.45 * index) for index in range(24)]
    bodies = [
        Body(
            shapes=[random_shape(random, 0.3)],
            position=place,
            orientation=random.normal(size=4),
            mass=10 ** random.uniform(0, 2),
        )
        for place in places
    ]
    walls = [Box(size=(0.1, 1.5, 3), position=(x, 0, 1.5)) for x in (-0.7, 0.7)] + [
        Box(size=(1.5, 0.1, 3), position=(0, y, 1.5)) for y in (-0.7, 0.7)
    ]
    bottom = Box(size=(1.5, 1.5, 0.1), position=(0, 0, -0.05))
    tub = Body(shapes=[bottom, *walls], motion=[Motion.STATIC, Motion.KINEMATIC, Motion.DYNAMIC][seed % 3], mass=500)
    simulation = merging(6, tub, *bodies, joints=[Prismatic(body=tub, orientation=Z_TO_X)] if seed % 3 == 2 else [])
    assert simulation.poses()[1:, 2].min() > -0.1
    assert simulation.merged_groups().any()
    simulation.body(tub).set_shape_enabled(bottom, False)
    simulation.step(240)
    assert simulation.poses()[1:, 2].max() < -1


@pytest.fixture(scope="module")
def loaded():
    """With merging and without: the model, and the state of a truck that has been loaded."""
    states = []
    for merges in (True, False):
        simulation = Simulation(model := tipper(150, 0.42, merging=merges))
        simulation.step(1440)
        states.append((model, simulation.snapshot()))
    return states


def resumed(model, snapshot):
    simulation = Simulation(model)
    simulation.restore(snapshot)
    return simulation


def test_a_loaded_truck_drives_off_merged_with_the_same_axle_loads_and_tipping_force(loaded):
    readings = []
    for model, snapshot in loaded:
        simulation = resumed(model, snapshot)
        drive(simulation, model, 3, 3)
        loads = [simulation.wheel(wheel).load for wheel in model.wheels]
        simulation.step(240)
        readings.append(
            [loads[0] + loads[1], loads[2] + loads[3], simulation.joint(model.joints[0]).axis("turn").controller_force]
        )
        assert simulation.emitter(model.emitters[0]).merged_groups().mean() >= 1.8 * model.merging
    assert readings[0] == approx(readings[1], rel=0.02)


def test_the_load_starts_to_slide_at_the_same_angle(loaded):
    angles = []
    for model, snapshot in loaded:
        simulation = resumed(model, snapshot)
        bed, rocks = simulation.joint(model.joints[0]).axis("turn"), simulation.emitter(model.emitters[0])
        simulation.joint(model.joints[1]).axis("turn").set_target_position(position=1.6)
        bed.set_target_position(position=-0.9)
        while np.median(np.linalg.norm(rocks.velocities()[:, :3], axis=1)) < 0.5:
            simulation.step(6)
        angles.append(math.degrees(-bed.position))
    assert angles[0] == approx(angles[1], abs=3)
