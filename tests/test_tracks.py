import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    ContactMaterial,
    ConvexHull,
    Cylinder,
    HeightField,
    Hinge,
    Material,
    Model,
    ModelError,
    Motion,
    Plane,
    Simulation,
    TargetSpeed,
    Track,
    TrackProperties,
    TrackWheel,
    TrackWheelModel,
)
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_Y, G, box, record, turn
from solids import lathe_mesh
from validation.machines import GRIP, bumpy_course, ground, tracked_vehicle
from validation.vehicles import skid_turn

BOTH = pytest.mark.parametrize("merge", [False, True])
MASSES = pytest.mark.parametrize(("mass", "merge"), [(20_000, False), (20_000, True), (5, False), (60_000, True)])


def size_of(mass):
    return (mass / 20_000) ** (1 / 3)


def running(model, seconds=0):
    simulation = Simulation(model)
    simulation.step(round(seconds / model.step))
    return simulation


def on_slope(model, degrees):
    model.gravity = (-G * math.sin(math.radians(degrees)), 0, -G * math.cos(math.radians(degrees)))
    return model


def ends_of(handle):
    shoes = handle.shoe_poses
    half = poses.rotate(shoes[:, 3:], np.array([handle.shoe_size[0] / 2, 0, 0]))
    return shoes[:, :3] - half, shoes[:, :3] + half


def depth_of_wheels(handle, centres, radii):
    """How far each wheel reaches into the shoes, over the pitch."""
    starts, ends = ends_of(handle)
    chords, offsets = ends - starts, np.array(centres)[:, None] - starts
    shares = np.clip((offsets * chords).sum(-1) / (chords**2).sum(-1), 0, 1)
    distances = np.linalg.norm(offsets - shares[..., None] * chords, axis=-1).min(1)
    angles = np.arctan2(*(starts - np.array(centres)[:, None])[..., ::2].T)
    turns = ((np.diff(angles, axis=0, append=angles[:1]) + math.pi) % math.tau - math.pi).sum(0) / math.tau
    assert np.abs(turns) == approx(1), "a wheel is outside the track"
    return (np.array(radii) + handle.shoe_size[2] / 2 - distances) / handle.shoe_size[0]


def assert_tracks_are_on(simulation, model):
    to_hull = poses.invert(simulation.poses()[0])
    for track in model.tracks:
        handle = simulation.track(track)
        starts, ends = ends_of(handle)
        assert np.linalg.norm(ends - np.roll(starts, -1, 0), axis=1).max() < 0.02 * handle.shoe_size[0]
        assert poses.transform(to_hull, starts)[:, 1] == approx(
            track.wheels[0].body.position[1], abs=0.03 * track.width
        )
        centres = [simulation.body(wheel.body).position for wheel in track.wheels]
        if abs(simulation.poses()[0, 3]) > 0.9:
            assert (
                depth_of_wheels(handle, centres, [wheel.body.shapes[0].radius for wheel in track.wheels]).max() < 0.08
            )


def wheel(name, x, z, radius, y=0, **body):
    return Body(name=name, position=(x, y, z), shapes=[Cylinder(radius=radius, height=0.2, orientation=Z_TO_Y)], **body)


def conveyor(*bodies, speed=1, **track):
    """The first wheel is driven."""
    bodies = list(bodies) or [wheel("Sprocket", 0, 0, 0.4), wheel("Idler", 3, 0, 0.4)]
    joints = [Hinge(body=body, position=body.position, orientation=Z_TO_Y) for body in bodies]
    joints[0].target_speed = TargetSpeed(speed=speed)
    return Model(
        bodies=bodies, joints=joints, tracks=[Track(wheels=[TrackWheel(body=body) for body in bodies], **track)]
    )


def errors_of(model):
    return [str(problem) for problem in model.check() if problem.is_error]


@MASSES
@pytest.mark.parametrize("throttle", [0.0625, 0.4, 1])
def test_it_holds_its_speed_and_rides_smoothly(mass, merge, throttle):
    speed = 8 * throttle * size_of(mass)
    simulation = running(tracked_vehicle(mass=mass, merge=merge, throttle=throttle, speed=speed), 1.5)
    seconds = 6 if throttle < 0.1 else 1.5  # for some twenty shoes to pass
    path = record(simulation, seconds, lambda: simulation.poses()[0, :3])
    assert np.ptp(path[:, 0]) / (seconds - STEP) == approx(speed, rel=0.02)
    assert np.ptp(path[:, 2]) < 0.005 * size_of(mass)


@MASSES
def test_it_pivots_on_the_spot(mass, merge):
    model = tracked_vehicle(mass=mass, merge=merge, steering=0.6)
    simulation = running(model, 4)
    assert np.abs(simulation.poses()[0, :2]).max() < 0.2 * size_of(mass)
    assert 2 * math.acos(simulation.poses()[0, 3]) > 1.5
    assert_tracks_are_on(simulation, model)


def test_the_yaw_rate_hardly_depends_on_the_step():
    assert skid_turn(2, 0.3, STEP / 2)[0] == approx(skid_turn(2, 0.3, STEP)[0], rel=0.05)


@MASSES
def test_it_climbs_thirty_degrees(mass, merge):
    simulation = running(on_slope(tracked_vehicle(mass=mass, merge=merge, throttle=0.125), 30), 3)
    assert np.ptp(record(simulation, 3, lambda: simulation.poses()[0, 0])) == approx(3 * size_of(mass), rel=0.03)


@MASSES
def test_it_climbs_a_step(mass, merge):
    model, size = tracked_vehicle(mass=mass, merge=merge, throttle=0.2), size_of(mass)
    step = Box(size=(20 * size, 9 * size, 0.4 * size), position=(13 * size, 0, 0.2 * size), material=GRIP)
    model.bodies[-1] = ground(Plane(material=GRIP), step)
    simulation = running(model, 5)
    assert simulation.poses()[0, 2] == approx(1.35 * size, abs=0.02 * size)
    assert_tracks_are_on(simulation, model)


@MASSES
def test_it_stays_parked_on_twenty_degrees(mass, merge):
    simulation = running(on_slope(tracked_vehicle(mass=mass, merge=merge, brake=1), 20), 6)
    assert np.ptp(record(simulation, 3, lambda: simulation.poses()[0, 0])) < 1e-3 * size_of(mass)


@pytest.mark.parametrize(
    ("mass", "merge", "seconds"), [(20_000, False, 60), (20_000, True, 15), (5, True, 10), (60_000, False, 10)]
)
def test_it_keeps_its_tracks_over_bumps(mass, merge, seconds):
    model = tracked_vehicle(mass=mass, merge=merge, throttle=0.375)
    model.bodies[-1] = ground(*bumpy_course(size_of(mass)))
    simulation = running(model)
    for _ in range(2 * seconds):
        simulation.step(120)
        assert_tracks_are_on(simulation, model)
    assert simulation.poses()[0, 0] > 0.9 * 3 * size_of(mass) * seconds


@pytest.mark.parametrize("steering", [0, 0.3])
def test_merging_halves_the_bodies_and_keeps_the_distance(steering):
    models = [tracked_vehicle(merge=merge, throttle=0.3, steering=steering) for merge in (False, True)]
    runs = [running(model) for model in models]
    paths = [record(simulation, 8, lambda each=simulation: each.poses()[0, :2]) for simulation in runs]
    plain, merged = (np.linalg.norm(np.diff(path, axis=0), axis=1).sum() for path in paths)
    assert merged == approx(plain, rel=0.02)
    counts = [
        len(set(simulation.track(model.tracks[0]).segments)) for simulation, model in zip(runs, models, strict=True)
    ]
    assert counts[0] == 64 and counts[1] <= 32
    assert_tracks_are_on(runs[1], models[1])


@settings(max_examples=8)
@given(st.integers(0, 10_000))
def test_any_size_and_tension_survives_wild_driving_on_rough_ground(seed):
    random = np.random.default_rng(seed)
    mass = 10 ** random.uniform(0.7, 4.8)
    model, size, count = tracked_vehicle(mass=mass, merge=seed % 3 > 0), size_of(mass), int(random.integers(48, 110))
    for track in model.tracks:
        track.shoe_count, track.material = count, Material(density=10 ** random.uniform(3.2, 4.1), friction=0.8)
        track.tension_distance = random.uniform(-0.015, 0.003) * 9.5 * size / count
    heights = random.uniform(-0.25, 0, (41, 41)) * size
    model.bodies[-1] = ground(HeightField(heights=heights, size=(40 * size, 40 * size), material=GRIP))
    simulation = running(model)
    for _ in range(3):
        simulation.vehicle(model.vehicles[0]).set(throttle=random.uniform(-1, 1), steering=random.uniform(-1, 1))
        simulation.step(240)
        assert_tracks_are_on(simulation, model)


@pytest.mark.parametrize("rise", [0.008, 0.03])
def test_a_slight_bend_at_the_first_roller_is_not_frozen_into_the_ground_run(rise):
    model = tracked_vehicle(merge=True, throttle=0.125)
    for wheel in model.wheels:
        wheel.suspension, (x, y, _) = None, wheel.body.position
        if wheel.body.name in ("Sprocket", "Idler"):
            wheel.body.position = (x, y, 0.38 + rise)
        elif wheel.body.name == "Return Roller":
            wheel.body.position = (x, y, 0.6 + rise)
    simulation = running(model, 1)
    pitches = record(simulation, 4, lambda: 2 * simulation.poses()[0, 5])
    assert np.ptp(pitches) < math.radians(0.3)


@BOTH
def test_it_resumes_to_the_same_bits(merge):
    model = tracked_vehicle(merge=merge, throttle=0.5, steering=0.2)
    first, second = running(model, 0.7), running(model, 0.1)
    second.restore(first.snapshot())
    for simulation in (first, second):
        simulation.step(60)
    assert np.array_equal(first.track(model.tracks[1]).shoe_poses, second.track(model.tracks[1]).shoe_poses)


@BOTH
def test_a_free_machine_keeps_its_momentum_while_its_tracks_start(merge):
    model = tracked_vehicle(merge=merge, throttle=0.5)
    model.gravity, model.bodies = (0, 0, 0), model.bodies[:-1]
    simulation = running(model)

    def centre():
        moment = sum(body.mass * simulation.body(body).center_of_mass for body in model.bodies)
        for handle in map(simulation.track, model.tracks):
            moment += 7800 * handle.shoe_size.prod() * handle.shoe_poses[:, :3].sum(0)
        return moment / 20_000

    assert np.ptp(record(simulation, 2, centre), axis=0) == approx(0, abs=2e-3)
    assert simulation.wheel(model.wheels[0]).speed > 10


@pytest.mark.parametrize(("direction", "friction"), [((1, 0, 0), 0.8), ((0, 1, 0), 0.8 * 0.4)])
def test_friction_differs_along_and_across_whichever_way_it_faces(direction, friction):
    model, heading = tracked_vehicle(brake=1), poses.pose((0, 0, 0), turn((0, 0, 1), 0.7))
    for body in model.bodies[:-1]:
        body.position, body.orientation = tuple(poses.transform(heading, np.array(body.position))), tuple(heading[3:])
    model.vehicles[0].forward = tuple(poses.rotate(heading[3:], np.array([1.0, 0, 0])))
    for track in model.tracks:
        track.sideways_grip = 0.4
    way = poses.rotate(heading[3:], np.array(direction, float))
    model.gravity = tuple(way * (friction + 0.1) * G - (0, 0, G))
    simulation = running(model, 2.5)
    speeds = record(simulation, 1.5, lambda: simulation.body(model.bodies[0]).velocity @ way)
    assert np.polyfit(np.arange(len(speeds)) * STEP, speeds, 1)[0] == approx(0.1 * G, rel=0.1)


def test_groups_and_contact_materials_apply_to_shoes():
    model = tracked_vehicle(throttle=0.5)
    model.contact_materials = [ContactMaterial(first=GRIP, second=model.tracks[0].material, friction=0.05)]
    assert running(model, 2).poses()[0, 0] == approx(0.05 * G * 2, rel=0.1)
    model = tracked_vehicle()
    model.bodies[-1].shapes[0].groups, model.disabled_pairs = ("ground",), [("ground", "track")]
    model.tracks[0].groups = model.tracks[1].groups = ("track",)
    assert running(model, 1).track(model.tracks[0]).shoe_poses[:, 2].min() < -0.02


@pytest.mark.parametrize("fields", [{"tension": 30_000}, {"tension_distance": 3e-4}])
def test_the_tension_is_as_given(fields):
    model = conveyor(speed=0, properties=TrackProperties(stretch_compliance=1e-8), **fields)
    model.gravity = (0, 0, 0)
    simulation = running(model, 1)
    assert np.median(simulation.track(model.tracks[0]).tensions) == approx(30_000, rel=0.03)
    assert abs(simulation.joint(model.joints[1]).force[0]) == approx(60_000, rel=0.03)


def test_a_free_run_sags_as_a_string():
    model = conveyor(speed=0, tension=20_000, properties=TrackProperties(stretch_compliance=1e-6 / 10))
    simulation = running(model, 6)
    handle = simulation.track(model.tracks[0])
    shoes = handle.shoe_poses[:, :3]
    is_middle = (np.abs(shoes[:, 0] - 1.5) < 1) & (shoes[:, 2] > 0)
    curvature = 2 * np.polyfit(shoes[is_middle, 0], shoes[is_middle, 2], 2)[0]
    assert curvature == approx(7800 * 0.35 * 0.05 * G / handle.tensions[is_middle].mean(), rel=0.03)


def test_slack_sags_onto_a_return_roller_and_turns_it():
    roller = wheel("Return Roller", 1.5, 0.15, 0.15)
    model = conveyor(wheel("Sprocket", 0, 0, 0.4), wheel("Idler", 3, 0, 0.4), roller, tension_distance=-0.004, speed=-1)
    simulation = running(model, 4)
    assert record(simulation, 2, lambda: simulation.joint(model.joints[2]).speed).mean() == approx(
        -0.425 / 0.15, rel=0.05
    )


@BOTH
def test_teeth_do_not_slip_under_a_load_that_would_slide_a_roller(merge):
    model = conveyor(
        tension=2000,
        material=Material(density=2000, friction=0.1),
        properties=TrackProperties(merge_shoes=merge, stretch_compliance=1e-9),
    )
    model.bodies[1].torque = (0, -5000, 0)
    simulation = running(model, 1)
    lag = record(
        simulation, 12, lambda: simulation.joint(model.joints[0]).position - simulation.joint(model.joints[1]).position
    )
    assert abs(lag[-600:].mean() - lag[:600].mean()) < 0.02
    model.tracks[0].wheels[1].model = TrackWheelModel.ROLLER
    assert running(model, 1).joint(model.joints[1]).speed < -10


@BOTH
def test_a_conveyor_carries_a_crate(merge):
    model = conveyor(tension=60_000, properties=TrackProperties(merge_shoes=merge), speed=2)
    model.bodies.append(box((0.3, 0.3, 0.3), position=(0.5, 0, 0.6), friction=0.8))
    simulation = running(model, 1)
    assert np.ptp(record(simulation, 1, lambda: simulation.poses()[2, 0])) == approx(2 * 0.425, rel=0.02)


@pytest.mark.parametrize(
    "names", [("Sprocket",), ("Roller", "Roller"), ("Sprocket", "Roller"), ("Sprocket", "Idler", "Roller")]
)
@BOTH
def test_any_wheels_keep_a_track_on_under_a_sideways_pull(names, merge):
    places = [(0, 0), (2, 0), (1, 1.2)]
    bodies = [wheel(name, *place, 0.4) for name, place in zip(names, places, strict=False)]
    model = conveyor(*bodies, speed=3, shoe_count=24 * len(names), properties=TrackProperties(merge_shoes=merge))
    model.gravity = (0, 5, -G)
    handle = running(model, 4).track(model.tracks[0])
    assert np.abs(handle.shoe_poses[:, 1]).max() < 0.01
    assert np.abs(depth_of_wheels(handle, [body.position for body in bodies], [0.4] * len(bodies))).max() < 0.08


@BOTH
def test_a_sprocket_may_become_kinematic_while_it_carries_shoes(merge):
    model = conveyor(speed=2, properties=TrackProperties(merge_shoes=merge))
    simulation = running(model, 1)
    simulation.joint(model.joints[0]).enabled, simulation.body(model.bodies[0]).motion = False, Motion.KINEMATIC
    simulation.step(240)
    assert record(simulation, 1, lambda: simulation.joint(model.joints[1]).speed).mean() == approx(2, rel=0.01)


def test_hinges_fold_back_no_further_than_their_range():
    def sharpest_back_bend(limit):
        model = conveyor(speed=0, tension_distance=-0.012, properties=TrackProperties(max_back_bend=limit))
        model.bodies.append(
            Body(shapes=[Cylinder(radius=0.05, height=0.3, orientation=Z_TO_Y)], mass=2000, position=(1.5, 0, 0.52))
        )
        starts, ends = ends_of(running(model, 1.5).track(model.tracks[0]))
        along = (ends - starts) / np.linalg.norm(ends - starts, axis=1, keepdims=True)
        return -np.arcsin(np.cross(along, np.roll(along, -1, 0))[:, 1].min())

    assert sharpest_back_bend(0.15) == approx(0.15, abs=0.01)
    assert sharpest_back_bend(1.5) > 0.25


def test_hinge_friction_costs_its_torque_times_the_folding():
    def torque(friction):
        model = conveyor(tension=20_000, properties=TrackProperties(hinge_friction=friction, stretch_compliance=1e-7))
        model.gravity = (0, 0, 0)
        simulation = running(model, 1)
        return record(simulation, 4, lambda: simulation.joint(model.joints[0]).controller_force).mean()

    pitch = (6 + math.tau * 0.425) / 64
    assert torque(10) - torque(0) == approx(4 * 10 * pitch / 100 * 20_000, rel=0.15)


@settings(max_examples=40)
@given(st.integers(0, 2**32))
def test_the_route_wraps_outside_every_wheel_however_they_lie(seed):
    random = np.random.default_rng(seed)
    count = random.integers(1, 9)
    centres, radii = random.uniform(-1, 1, (count, 3)) * (2, 0, 0.5), random.uniform(0.2, 0.5, count)
    names = random.choice(["Sprocket", "Idler", "Roller"], count)
    model = conveyor(*map(wheel, names, centres[:, 0], centres[:, 2], radii), shoe_count=int(random.integers(70, 130)))
    handle = running(model).track(model.tracks[0])
    starts, ends = ends_of(handle)
    assert np.linalg.norm(ends - np.roll(starts, -1, 0), axis=1).max() < 0.005 * handle.shoe_size[0]
    depths = depth_of_wheels(handle, centres, radii)
    assert depths[names == "Roller"].max(initial=0) < 0.005
    assert -0.01 < depths.max() < 0.11


def test_a_sprocket_that_overlaps_the_last_road_wheel_is_wrapped_outside_it():
    bodies = [
        wheel("Sprocket", 0.1, 0.45, 0.25),
        wheel("Road", 0, 0, 0.4),
        wheel("Road", 1, 0, 0.4),
        wheel("Idler", 2, 0.4, 0.3),
    ]
    model = conveyor(*bodies, speed=3)
    handle = running(model, 3).track(model.tracks[0])
    depths = depth_of_wheels(handle, [body.position for body in bodies], [0.25, 0.4, 0.4, 0.3])
    assert np.abs(depths[1]) < 0.01 and depths.max() < 0.08


@settings(max_examples=25)
@given(st.integers(0, 2**32))
def test_a_wheel_is_estimated_from_its_mesh_however_that_lies(seed):
    random = np.random.default_rng(seed)
    radius, width, placed = (
        random.uniform(0.2, 1),
        random.uniform(0.05, 2),
        poses.pose(random.normal(size=3), random.normal(size=4)),
    )
    points = lathe_mesh([(0.01, -width / 2), (radius, -width / 2), (radius, width / 2), (0.01, width / 2)])["vertices"]
    body = Body(name="an_idler_4", shapes=[ConvexHull(points=poses.transform(placed, np.array(points)))])
    track = Track(wheels=[TrackWheel(body=body)], shoe_count=40)
    shoes = running(Model(bodies=[body], tracks=[track])).track(track).shoe_poses
    local = poses.transform(poses.invert(placed), shoes[:, :3])
    assert local[:, 2] == approx(0, abs=1e-6)
    assert np.hypot(*local[:, :2].T) == approx((radius + 0.025) * math.cos(math.pi / 40), rel=1e-3)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Model(tracks=[Track(wheels=[])]), "Track: it has no wheels"),
        (
            conveyor(wheel("Sprocket", 0, 0, 0.4), wheel("Idler", 3, 0, 0.4, y=0.5)),
            "Idler is 0.5 m out of the plane of Sprocket",
        ),
        (
            conveyor(wheel("Sprocket", 0, 0, 0.4), wheel("Idler", 3, 0, 0.4, orientation=turn((0, 0, 1), 0.2))),
            "axle of Idler is 11°",
        ),
        (conveyor(shoe_count=12), "12 shoes are too few to bend round Sprocket. Give it at least 21."),
        (conveyor(shoe_count=10**9), "the number of shoes is 1e+09"),
        (conveyor(tension=1, tension_distance=1e-3), "Give one of them"),
        (conveyor(tension_distance=0.1), "changes each shoe's length"),
        (conveyor(width=math.nan), "width is nan"),
        (conveyor(box(name="Crate")), "Crate has no round shape"),
    ],
)
def test_bad_tracks_get_a_clear_message(model, message):
    assert message in errors_of(model)[0]
    with pytest.raises(ModelError):
        Simulation(model)


def test_the_least_number_of_shoes_that_the_message_asks_for_runs():
    model = conveyor(shoe_count=21, speed=2)
    simulation = running(model, 1)
    assert record(simulation, 4, lambda: simulation.joint(model.joints[1]).speed).mean() == approx(2, rel=0.02)
