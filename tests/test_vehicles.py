import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Capsule,
    ConvexHull,
    Cylinder,
    Driver,
    HeightField,
    Hinge,
    Material,
    Model,
    ModelError,
    Motion,
    Plane,
    Simulation,
    Sphere,
    Suspension,
    Tire,
    TriangleMesh,
    Wheel,
)
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_Y, G, box, grid_mesh, period, record, turn
from solids import CORNERS, cube_mesh
from validation.machines import GRIP, TRACK_WIDTH, TYRE_RADIUS, WHEELBASE, car, ground, tracked_vehicle
from validation.vehicles import with_soft_tyres

CONTACTS = pytest.mark.parametrize("contact", ["SHAPES", "RAY"])
TYRES = pytest.mark.parametrize("fit", [lambda model: model, with_soft_tyres], ids=["rigid", "soft"])


def running(model, seconds=0):
    simulation = Simulation(model)
    simulation.step(round(seconds / model.step))
    return simulation


def on(model, *shapes, **body):
    model.bodies[5] = Body(**{"motion": Motion.STATIC, "shapes": list(shapes)} | body)
    return model


def uprightness(simulation):
    return poses.rotate(simulation.poses()[0, 3:], np.array([0, 0, 1.0]))[2]


def stand(**fields):
    """One wheel on a fixed post, without gravity."""
    post, disc = (
        Body(motion=Motion.STATIC),
        Body(shapes=[Cylinder(radius=0.3, height=0.2, orientation=Z_TO_Y)], mass=20),
    )
    return Model(bodies=[disc, post], wheels=[Wheel(body=disc, chassis=post, **fields)], gravity=(0, 0, 0))


@CONTACTS
@pytest.mark.parametrize("centre", [(0, 0, 0), (0.6, -0.2, 0)])
def test_an_automatic_suspension_carries_it_as_it_was_built(contact, centre):
    model = car(contact=contact)
    model.bodies[0].center_of_mass = centre
    model.bodies.append(box((1, 1, 0.2), mass=600, position=(-1, 0, 1)))
    model.joints.append(Hinge(body=model.bodies[-1], base=model.bodies[0], position=(-1, 0, 1)))
    simulation = running(model, 3)
    wheels = [simulation.wheel(wheel) for wheel in model.wheels]
    assert [wheel.travel for wheel in wheels] == approx([0] * 4, abs=1e-3)
    assert sum(wheel.load for wheel in wheels) == approx(2000 * G, rel=1e-3)
    assert wheels[0].load / wheels[0].suspension.stiffness == approx(0.35 * TYRE_RADIUS, rel=0.01)


def test_spring_and_damper_ring_as_they_should():
    model = stand(suspension=Suspension(stiffness=2000, damping=20, preload=0))
    model.bodies[0].velocity = (0, 0, 0.5)
    simulation = running(model)
    travel = record(simulation, 3, lambda: simulation.wheel(model.wheels[0]).travel)
    assert period(travel, STEP) == approx(math.tau / math.sqrt(100 - 0.25), rel=2e-3)
    assert travel[-160:].max() / travel.max() == approx(math.exp(-0.5 * 4 * math.tau / 10), rel=0.02)


def test_the_stops_end_its_travel():
    model = stand(suspension=Suspension(stiffness=10, damping=0, preload=0, compression=0.1, extension=0.05))
    for force, travel in ((5000, 0.1), (-5000, -0.05)):
        model.bodies[0].force = (0, 0, force)
        wheel = running(model, 1).wheel(model.wheels[0])
        assert (wheel.travel, wheel.load) == approx((travel, force), rel=2e-3)


def test_motor_brake_and_steering_of_a_lone_wheel():
    model = stand(speed=20, max_torque=9, steering_angle=0.5)
    simulation = running(model, 1)
    wheel = simulation.wheel(model.wheels[0])
    assert (wheel.speed, wheel.torque) == approx((10, 9), rel=0.01)
    assert simulation.body(model.bodies[0]).angular_velocity == approx(
        wheel.speed * np.array([-math.sin(0.5), math.cos(0.5), 0]), abs=1e-3
    )
    simulation.step(480)
    assert wheel.speed == approx(20)
    wheel.set(max_torque=0, brake_torque=4.5)
    simulation.step(240)
    assert wheel.speed == approx(15, rel=0.01)


@CONTACTS
@TYRES
def test_it_survives_a_drop_of_two_metres(contact, fit):
    simulation = running(fit(car(contact=contact, lift=2)))
    heights = record(simulation, 4, lambda: simulation.poses()[0, 2])
    assert heights[200:].max() < 1.3
    assert simulation.poses()[0] == approx((0, 0, 0.595, 1, 0, 0, 0), abs=0.01)


@CONTACTS
@TYRES
def test_it_survives_fifty_metres_a_second_on_rough_ground(contact, fit):
    heights = np.random.default_rng(1).uniform(-0.06, 0, (501, 61))
    rough = HeightField(heights=heights, size=(250, 30), position=(120, 0, 0), material=GRIP)
    model = fit(on(car(contact=contact, speed=50, top_speed=50, throttle=1), rough))
    simulation = running(model)
    readings = record(simulation, 4.5, lambda: (simulation.poses()[0, 2], uprightness(simulation)))
    assert readings[:, 0].min() > 0.5 and readings[:, 0].max() < 0.75 and readings[:, 1].min() > 0.99
    assert simulation.vehicle(model.vehicles[0]).speed == approx(50, rel=0.02)


@CONTACTS
@TYRES
@pytest.mark.parametrize("controls", [{"brake": 1}, {}])
def test_it_stays_parked_on_a_slope(contact, fit, controls):
    model = fit(car(contact=contact, **controls))
    model.gravity = (G * math.sin(math.radians(5)), 0, -G * math.cos(math.radians(5)))
    simulation = running(model, 4)
    start = simulation.poses()[0, :3]
    simulation.step(7200)
    assert math.dist(simulation.poses()[0, :3], start) < 1e-3


@CONTACTS
@pytest.mark.parametrize("friction", [0.05, 0.45])
def test_it_skids_by_the_friction_of_the_ground(contact, friction):
    model = on(car(contact=contact, speed=5, brake=1), Plane(material=Material(friction=friction)))
    assert running(model, 3).poses()[0, 0] == approx(25 / (2 * G * math.sqrt(0.8 * friction)), rel=0.01)


@CONTACTS
@pytest.mark.parametrize(("velocity", "grip"), [((6, 0, 0), 0.75), ((0, 6, 0), 0.5)])
def test_a_tyre_grips_by_its_direction(contact, velocity, grip):
    model = car(contact=contact, brake=1)
    model.bodies[0].velocity = velocity
    model.tires = [Tire(body=wheel.body, forward_grip=0.75, sideways_grip=0.5) for wheel in model.wheels]
    assert math.hypot(*running(model, 3).poses()[0, :2]) == approx(36 / (2 * G * 0.8 * grip), rel=0.02)


def test_a_tyre_has_few_points_on_a_fine_mesh():
    model = on(car(), grid_mesh(3, 300))
    model.tires = [Tire(body=wheel.body) for wheel in model.wheels]
    assert max(len(contact.gaps) for contact in running(model, 0.2).contacts()) <= 3


@pytest.mark.parametrize(
    ("load", "mode", "lane"),
    [
        ({"force": (300, 0, 0)}, "radial", 0),
        ({"force": (0, 300, 0)}, "lateral", 1),
        ({"torque": (300, 0, 0)}, "bending", 4),
        ({"torque": (0, 300, 0)}, "torsional", 5),
    ],
)
def test_each_mode_of_a_two_body_tyre_has_its_stiffness_and_damping(load, mode, lane):
    rim, tyre = (
        Body(motion=Motion.STATIC),
        Body(shapes=[Cylinder(radius=0.3, height=0.2, orientation=Z_TO_Y)], mass=1, **load),
    )
    tire = Tire(body=tyre, rim=rim, **{f"{mode}_stiffness": 1e4, f"{mode}_damping": 5e3})
    strain = running(Model(bodies=[tyre, rim], tires=[tire], gravity=(0, 0, 0)), 1).poses()[0, lane] * (
        2 if lane > 3 else 1
    )
    assert strain == approx(0.03 * (1 - math.exp(-2)), rel=0.01)


def test_soft_tyres_roll_without_loss():
    model = with_soft_tyres(car(speed=15, throttle_mode="FORCE"))
    assert running(model, 10).vehicle(model.vehicles[0]).speed == approx(15, rel=2e-3)


RAY_GROUNDS = {
    "box": Box(size=(9, 9, 2), position=(0, 0, -1)),
    "hull": ConvexHull(points=CORNERS * (9, 9, 2), position=(0, 0, -1)),
    "mesh": TriangleMesh(**cube_mesh((9, 9, 2)), position=(0, 0, -1)),
    "cylinder": Cylinder(radius=5, height=2, position=(0, 0, -1)),
    "sphere": Sphere(radius=5000, position=(0, 0, -5000)),
    "capsule": Capsule(radius=5000, height=12_000, position=(0, 0, -5000), orientation=Z_TO_Y),
}


@pytest.mark.parametrize("name", RAY_GROUNDS)
def test_a_ray_finds_every_shape(name):
    assert running(on(car(contact="RAY", lift=0.3), RAY_GROUNDS[name]), 3).poses()[0, 2] == approx(0.6, abs=1e-3)


@settings(max_examples=15)
@given(st.floats(-0.4, 0.4), st.floats(0, math.tau))
def test_a_ray_wheel_stands_on_a_tilted_mesh_as_on_its_plane(tilt, heading):
    pose = {
        "orientation": tuple(poses.multiply(np.array(turn((0, 1, 0), tilt)), np.array(turn((0, 0, 1), heading)))),
        "position": (0, 0, -0.6),
    }
    shapes = (grid_mesh(9, 7, material=GRIP, **pose), Plane(material=GRIP, **pose))
    on_mesh, on_plane = (running(on(car(contact="RAY", brake=1), shape), 1).poses()[0] for shape in shapes)
    assert on_mesh == approx(on_plane, abs=1e-3)


@CONTACTS
def test_it_pushes_a_loose_deck_back(contact):
    model = on(
        car(contact=contact, throttle=0.1),
        Box(size=(30, 4, 0.2), material=GRIP),
        motion=Motion.DYNAMIC,
        mass=3000,
        position=(0, 0, -0.1),
    )
    model.bodies.append(ground(Plane(position=(0, 0, -0.2), material=Material(friction=0))))
    simulation = running(model, 3)
    assert [simulation.body(model.bodies[index]).velocity[0] for index in (0, 5)] == approx([4 / 3, -2 / 3], rel=0.02)


def test_a_ray_obeys_groups():
    model = on(car(contact="RAY"), Plane(groups=("ice",)))
    model.disabled_pairs = [("ice", "car")]
    for body in model.bodies[:5]:
        body.shapes[0].groups = ("car",)
    assert running(model, 1).poses()[0, 2] < -4


@pytest.mark.parametrize("steered", ["FRONT", "REAR", "ALL"])
def test_all_axles_meet_in_one_point(steered):
    model = car(steering=0.9, steered_axles=steered, throttle=0.05)
    simulation = running(model, 3)
    level = {"FRONT": -1, "REAR": 1, "ALL": 0}[steered] * WHEELBASE / 2
    radius = (WHEELBASE / 2 + abs(level)) / math.tan(0.9 * math.radians(35))
    for wheel in model.wheels:
        x, y, _ = wheel.body.position
        assert simulation.wheel(wheel).steering_angle == approx(math.atan((x - level) / (radius - y)))
    assert simulation.vehicle(model.vehicles[0]).turn_rate == approx(1 / radius, rel=0.01)


@pytest.mark.parametrize(("driven", "shares"), [("FRONT", [2, 2, 0, 0]), ("REAR", [0, 0, 2, 2]), ("ALL", [1, 1, 1, 1])])
def test_the_driven_axles_share_the_force(driven, shares):
    model = car(driven_axles=driven, throttle_mode="FORCE", throttle=0.5, drive_force=4000)
    simulation = running(model, 2)
    assert [simulation.wheel(wheel).torque for wheel in model.wheels] == approx(
        np.multiply(shares, 500 * TYRE_RADIUS), abs=0.5
    )
    assert simulation.vehicle(model.vehicles[0]).speed == approx(2 * 2000 / 1550, rel=0.01)


@pytest.mark.parametrize("driven", ["FRONT", "REAR", "ALL"])
@pytest.mark.parametrize("throttle", [0.5, -0.2])
def test_it_holds_its_speed_on_a_hill_and_the_brake_overrides_the_throttle(driven, throttle):
    model = car(driven_axles=driven, throttle=throttle, brake_force=9000)
    model.gravity = (-1, 0, -G)
    simulation = running(model, 9)
    vehicle = simulation.vehicle(model.vehicles[0])
    assert vehicle.speed == approx(20 * throttle, rel=0.005)
    vehicle.set(brake=0.6)
    simulation.step(1200)
    assert vehicle.speed == approx(0, abs=1e-3)


def test_skid_steering_pivots_a_car():
    model = car(steering_type="SKID", steering=1, contact="RAY")
    simulation = running(model, 3)
    share = TRACK_WIDTH**2 / (TRACK_WIDTH**2 + WHEELBASE**2)
    assert simulation.vehicle(model.vehicles[0]).turn_rate == approx(share, rel=0.03)


def figure_of_eight():
    angles = np.linspace(0, math.tau, 200, endpoint=False)
    return np.stack([40 * np.sin(angles), 15 * np.sin(2 * angles), 0 * angles], 1) @ [
        [0.8, -0.6, 0],
        [0.6, 0.8, 0],
        [0, 0, 1],
    ]


@pytest.mark.parametrize("speed", [7, -3])
def test_a_driver_laps_a_path_that_crosses_itself(speed):
    points = figure_of_eight()
    model, lap = (
        car(driver=Driver(points=points, is_closed=True, speed=speed)),
        np.linalg.norm(points - np.roll(points, 1, 0), axis=1).sum(),
    )
    simulation = running(model)
    vehicle = simulation.vehicle(model.vehicles[0])
    progress, offsets = record(simulation, 40, lambda: (vehicle.progress, vehicle.path_offset)).T
    assert np.abs(offsets).max() < 0.15
    assert np.diff(np.unwrap(progress, period=lap)[[-4801, -1]]) == approx(20 * speed, rel=0.01)


@pytest.mark.parametrize("make", [car, lambda **fields: tracked_vehicle(merge=True, **fields)], ids=["car", "tracked"])
def test_a_driver_joins_an_open_path_and_stops_at_its_end(make):
    points = [(6, 2, 0), (14, 2, 0), (20, 6, 0), (30, 6, 0)]
    model = make(driver=Driver(points=points, speed=3))
    simulation = running(model, 16)
    vehicle = simulation.vehicle(model.vehicles[0])
    assert (vehicle.progress, vehicle.path_offset, vehicle.speed) == approx((18 + math.hypot(6, 4), 0, 0), abs=0.3)
    vehicle.set_driver(enabled=False)
    vehicle.set(throttle=-0.1)
    simulation.step(480)
    assert vehicle.speed < -0.7


@CONTACTS
def test_it_resumes_to_the_same_bits(contact):
    model = with_soft_tyres(car(contact=contact, driver=Driver(points=figure_of_eight(), speed=8)))
    first, second = running(model, 5), running(model)
    second.restore(first.snapshot())
    for simulation in (first, second):
        simulation.step(240)
    assert np.array_equal(first.poses(), second.poses())


def changed(model, part, **fields):
    vars(getattr(model, part)[0]).update(fields)
    return model


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (changed(car(), "vehicles", wheels=[]), "Vehicle: it has no wheels"),
        (car(forward=(0, 1, 0)), "Wheel does not roll in the vehicle's forward direction"),
        (car(forward=(0, 0, 1)), "points up or down"),
        (car(throttle=2), "throttle is 2"),
        (car(driver=Driver(points=[(1, 1, 0)] * 2)), "path has no length"),
        (car(driver=Driver(points=[])), "number of the driver's points is 0"),
        (car(suspension=Suspension(stiffness=0)), "suspension stiffness is 0 N/m"),
        (changed(car(), "wheels", axle=(0, 0, 1)), "its axle points up"),
        (changed(car(), "wheels", chassis=Body()), "its chassis is no body of the model"),
        (tracked_vehicle(steering_type="ACKERMANN"), "Choose skid steering"),
        (changed(tracked_vehicle(), "wheels", contact="RAY"), "cannot cast a ray"),
    ],
)
def test_bad_vehicles_get_a_clear_message(model, message):
    with pytest.raises(ModelError, match=message):
        Simulation(model)


def test_bad_controls_change_nothing():
    model = car()
    simulation = running(model)
    vehicle = simulation.vehicle(model.vehicles[0])
    for call in (
        lambda: vehicle.set(throttle=1, brake=math.nan),
        lambda: vehicle.set(gear=1),
        lambda: vehicle.set_driver(speed=1),
    ):
        with pytest.raises(ModelError):
            call()
    simulation.step(240)
    assert vehicle.speed == approx(0, abs=1e-6)


@CONTACTS
def test_a_car_drives_forwards_whichever_way_its_tyres_axles_point(contact):
    travels = []
    for sense in (1, -1):
        model = with_soft_tyres(car())
        for wheel in model.wheels:
            wheel.contact = contact
        for tire in model.tires:
            tire.axle = (0, sense, 0)
        model.vehicles[0].throttle = 0.5
        travels.append(running(model, 0.5).poses()[0, 0] - model.bodies[0].position[0])
    assert travels[0] > 0.1
    assert travels[1] == approx(travels[0], abs=1e-3)
