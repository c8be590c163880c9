"""Joints, controllers, actuators and readings, as they are rigged in Blender."""

import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.properties.joint import JOINT_LAYOUTS, JOINT_TYPES
from pytest import approx
from stage import G, authored_state, cube, drive, empty, key, matrices, matrix_at, position_at, save_and_reopen, select


def weight(name="Weight", location=(0, 0, 0), mass=10, **transform):
    obj = cube(name, location, **transform)
    api.add_body(obj, mass=mass)
    return obj


def circle(**options):
    bpy.ops.curve.primitive_bezier_circle_add(**options)
    return bpy.context.object


def polyline(*points):
    curve = bpy.data.curves.new("Rail", "CURVE")
    curve.dimensions, spline = "3D", curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [part for point in points for part in (*point, 1)])
    obj = bpy.data.objects.new("Rail", curve)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def switch_on(controller, **settings):
    for name, value in {"enabled": True, **settings}.items():
        setattr(controller, name, value)
    return controller


@pytest.mark.parametrize("kind", [item[0] for item in JOINT_TYPES])
@pytest.mark.parametrize("has_base", [True, False])
def test_the_operator_makes_every_joint_and_the_panels_know_what_it_holds(kind, has_base):
    body, base = cube(location=(0, 0, -2)), cube("Base", (0, 0, 3))
    if kind == "PATH":
        curve = circle(location=(1, 0, -2))
        curve.parent, curve.location.z = (base, -5) if has_base else (None, -2)
    api.add_body(base, "STATIC")
    select(body, *([curve] if kind == "PATH" else [base] * has_base))
    bpy.ops.drawbar.joint_add(type=kind)
    assert not api.check()
    (joint,) = api.to_model().joints
    axes, along, about = JOINT_LAYOUTS[kind]
    assert (joint.base is not None, tuple(joint._axes())) == (has_base, axes)
    assert joint._held == (along.upper() * (kind != "DISTANCE"), about.upper())
    assert position_at(body, 25)[2] == approx(
        -2 - G / 2 * (kind in ("PRISMATIC", "CYLINDRICAL", "ANGULAR_LOCK")), abs=1e-3
    )


def test_a_keyed_servo_follows_its_curve_and_reports_its_torque(scene):
    arm = weight(location=(2, 0, 0))
    joint = api.add_joint("HINGE", arm, location=(0, 0, 0), axis="Y")
    servo = switch_on(joint.drawbar.joint.turn.target_position, use_limit=True, max_force=5000)
    key(servo, "position", {1: 0, 49: -8}, "BEZIER")
    scene.frame_end = 60
    for frame in (10, 30):
        scene.frame_set(frame)
        assert api.joint_reading(joint).position == approx(servo.position, abs=1e-4)
    reading = api.joint_reading(joint, 60)
    assert (reading.position, reading.speed, reading.controller_force) == approx(
        (-8, 0, -20 * G * math.cos(8)), abs=0.01
    )
    assert (*reading.force, reading.torque.y) == approx((0, 0, 10 * G, reading.controller_force), abs=0.01)


def test_a_cylindrical_joint_has_two_sets_of_controllers_and_a_screw(scene):
    scene.unit_settings.scale_length = 0.01
    joint = api.add_joint("CYLINDRICAL", weight())
    settings = joint.drawbar.joint
    drive(switch_on(settings.turn.target_speed), "speed", "6.2831853")
    switch_on(settings.screw, lead=2)
    assert api.joint_reading(joint, 25, axis="slide").position == approx(0.02, rel=1e-3)
    settings.screw.enabled = False
    switch_on(settings.slide.target_position, position=50, use_max_speed=True, max_speed=10)
    assert api.joint_reading(joint, 25, axis="slide").position == approx(0.1, rel=1e-3)
    with pytest.raises(api.ModelError, match="Choose from turn, slide"):
        api.joint_reading(joint, axis="cone")


def test_an_electric_motor_runs_against_friction_and_takes_a_keyed_voltage():
    joint = api.add_joint("HINGE", weight(mass=0.1), axis="X")
    turn = joint.drawbar.joint.turn
    key(switch_on(turn.electric_motor, resistance=2), "voltage", {1: 24, 13: -10}, "CONSTANT")
    switch_on(turn.friction, coefficient=1, constant_force=1)
    drag = 2 * (1 + 0.1 * G)
    assert [api.joint_reading(joint, frame).speed for frame in (12, 25)] == approx([24 - drag, drag - 10], rel=1e-3)


def test_a_ball_joint_keeps_to_its_cone_and_twist():
    body = weight(location=(0, 0, 1))
    body.drawbar.body.force, body.drawbar.body.torque, body.drawbar.body.local_loads = (30, 0, 0), (0, 0, 20), True
    joint = api.add_joint("BALL", body, location=(0, 0, 0))
    switch_on(joint.drawbar.joint.cone, upper=0.3)
    switch_on(joint.drawbar.joint.twist, upper=0.2)
    assert [api.joint_reading(joint, 25, axis=axis).position for axis in ("cone", "twist")] == approx(
        [0.3, 0.2], abs=1e-3
    )


def test_directions_give_by_stiffness_or_compliance_and_slip_past_a_limit(scene):
    scene.frame_end, body = 73, weight()
    along = api.add_joint("LOCK", body).drawbar.joint.translation_z
    along.give, along.stiffness, along.damping = "STIFFNESS", 1000, 200
    assert position_at(body, 73)[2] == approx(-G / 100, rel=1e-3)
    along.give, along.shown_compliance, along.damping_time = "COMPLIANCE", 500, 0.1
    assert position_at(body, 73)[2] == approx(-G / 200, rel=1e-3)
    along.give, along.use_limit, along.use_min_force, along.min_force, along.max_force = (
        "DEFAULT",
        True,
        True,
        -1e6,
        5 * G,
    )
    assert position_at(body, 25)[2] == approx(-G / 4, rel=1e-3)


def test_a_load_is_let_go_by_a_key_or_by_breaking():
    dropped, torn = weight("Dropped"), weight("Torn", (3, 0, 0))
    key(api.add_joint("LOCK", dropped).drawbar.joint, "engaged", {1: True, 13: False})
    weak = api.add_joint("LOCK", torn)
    weak.drawbar.joint.use_break_force, weak.drawbar.joint.break_force = True, 10 * G + 50
    key(torn.drawbar.body, "force", {1: (0, 0, 0), 25: (0, 0, -100)})
    assert position_at(dropped, 25)[2] == approx(-G / 8, abs=0.015)
    assert [api.joint_reading(weak, frame).is_broken for frame in (12, 14)] == [False, True]


@pytest.mark.parametrize("is_animated", [False, True])
def test_a_separate_frame_pulls_the_body_to_it_on_a_simulated_base(scene, is_animated):
    scene.use_gravity = False
    base, body = weight("Base", mass=1e8, rotation_euler=(0, 0, 1)), weight(location=(3, 0, 0))
    base.drawbar.body.velocity = body.drawbar.body.velocity = (0, 1, 0)
    select(api.add_joint("LOCK", body, base))
    bpy.ops.drawbar.joint_separate_frames()
    key(bpy.context.object, "location", {1: (3, 0, 0), 20: (3, 0, 2)} if is_animated else {1: (3, 0, 2)}, "BEZIER")
    assert position_at(body, 25) == approx((3, 1, 2), abs=1e-3)
    live = matrices([body], (5, 10))
    api.bake()
    api.bake()
    assert matrices([body], (5, 10)) == approx(live, abs=1e-4)


def test_a_distance_joint_to_the_world_hangs_from_the_cursor(scene):
    scene.cursor.location, bob = (0, 0, 2), weight(location=(2, 0, 2))
    bpy.ops.drawbar.joint_add(type="DISTANCE")
    places = matrices([bob], range(2, 26))[:, 0, :3, 3]
    assert np.linalg.norm(places - (0, 0, 2), axis=1) == approx(2, abs=1e-4)
    assert places[:, 2].min() < 0.05


def test_a_car_laps_a_scaled_curve_that_rides_on_a_keyed_body(tmp_path):
    track, car = circle(radius=1), weight("Car", (-3, 0, 0))
    track.scale = (3, 3, 3)
    key(track, "location", {1: (0, 0, 0), 25: (0, 0, 2)})
    joint = api.add_joint("PATH", car, track, name="Wheels")
    assert "Make that a kinematic body" in api.check()[0].message
    api.add_body(track)
    switch_on(joint.drawbar.joint.slide.target_speed, speed=7.5 * math.pi)
    before = authored_state()
    api.bake()
    assert not api.check()
    objects = save_and_reopen(tmp_path / "lap.blend").objects
    assert matrix_at(objects["Car"], 25)[:3] == approx(np.array([(0, 1, 0, 0), (-1, 0, 0, 3), (0, 0, 1, 2)]), abs=0.015)
    api.clear_bake()
    assert authored_state() == before
    assert len(bpy.data.curves) == 1
    objects["BézierCircle"].data.splines[0].bezier_points[1].co.z = 1
    api.bake()
    assert position_at(objects["Car"], 25)[2] > 3


def test_a_body_follows_the_corners_and_the_tilt_of_a_polyline(scene):
    scene.frame_end = 49
    rail, car = polyline((0, 0, 0), (4, 0, 0), (4, 4, 0), (4, 8, 0)), weight()
    rail.data.splines[0].points[3].tilt = 1
    joint = api.add_joint("PATH", car, rail)
    switch_on(joint.drawbar.joint.slide.target_speed, speed=8)
    assert position_at(car, 10) == approx((3, 0, 0), abs=1e-3)
    assert matrix_at(car, 49)[:3, 3] == approx((4, 8, 0), abs=1e-3)
    assert matrix_at(car, 49)[2, 2] == approx(math.cos(1), abs=0.02)


def test_coupled_joints_follow_their_leader_until_the_clutch_is_keyed_off():
    pinion, rack = api.add_joint("HINGE", weight()), api.add_joint("PRISMATIC", weight("Rack", (3, 0, 0)))
    switch_on(pinion.drawbar.joint.turn.target_speed, speed=2)
    coupling = switch_on(rack.drawbar.joint.coupling, ratio=0.25)
    assert "leader is not set" in api.check()[0].message
    coupling.leader = pinion
    key(coupling, "enabled", {1: True, 13: False})
    assert [api.joint_reading(rack, frame).position for frame in (13, 25)] == approx([0.25, 0.5 - G / 8], abs=0.015)


@pytest.mark.parametrize(("max_force", "lifts"), [(1e5, True), (500, False)])
def test_an_actuator_raises_a_boom_to_the_end_of_its_stroke_if_it_is_strong_enough(scene, max_force, lifts):
    scene.frame_end = 73
    boom = weight("Boom", (2, 0, 2), mass=500, scale=(4, 0.2, 0.2))
    pivot = api.add_joint("HINGE", boom, location=(0, 0, 2), axis="Y")
    rod_pin, barrel_pin = empty("Rod Pin", parent=boom, location=(-0.125, 0, 0)), empty("Barrel Pin")
    select(rod_pin, barrel_pin)
    bpy.ops.drawbar.actuator_add(stroke=0.8, extension=0.25, speed=0.4, max_force=max_force)
    actuator = bpy.context.object
    length = 2.5 + (0.6 if lifts else -0.2)
    assert not api.check()
    assert api.joint_reading(actuator, 73).position == approx(length - 2.5, abs=1e-3)
    assert api.joint_reading(pivot, 73).position == approx(-math.asin((length**2 - 6.25) / 6), abs=2e-3)


@pytest.mark.parametrize(
    ("options", "words"), [({"stroke": 5}, "must fit into the barrel"), ({"extension": 2}, "extension is 2")]
)
def test_a_bad_actuator_adds_nothing(options, words):
    pins = empty(parent=weight(), location=(2, 0, 0)), empty()
    before = authored_state()
    with pytest.raises(api.ModelError, match=words):
        api.add_actuator(*pins, **options)
    with pytest.raises(api.ModelError, match="two different bodies"):
        api.add_actuator(pins[1], pins[1])
    assert authored_state() == before


def test_the_robot_arm_carries_its_part_to_the_other_table_and_bakes_as_it_plays(scene):
    api.add_example("robot_arm")
    assert not api.check()
    moving = [scene.objects[name] for name in ("Part", "Left Finger", "Elbow")]
    live = matrices(moving, (90, 130, scene.frame_end))
    assert live[-1, 0, :3, 3] == approx((0.62 * math.cos(1.2), 0.62 * math.sin(1.2), 0.51), abs=1e-3)
    assert api.joint_reading(scene.objects["Left Slide"], 90).controller_force == approx(160)
    api.bake()
    assert matrices(moving, (90, 130, scene.frame_end)) == approx(live, abs=1e-5)


@pytest.mark.parametrize("kind", ["HINGE", "CYLINDRICAL", "BALL"])
def test_a_mirrored_joint_moves_as_the_mirror_image(scene, kind):
    scene.use_gravity, root = False, empty()
    body = weight(location=(1, 0, 0), parent=root)
    joint = api.add_joint(kind, body, location=(0, 0, 0))
    joint.parent, settings = root, joint.drawbar.joint
    switch_on(settings.turn.target_speed, speed=1)
    switch_on(settings.screw, lead=2)
    switch_on(settings.twist, lower=0.5, upper=0.6)
    plain = position_at(body, 25)
    root.scale.x = -1
    assert plain[1] > 0.4
    assert position_at(body, 25) == approx(plain * (-1, 1, 1), abs=1e-4)


def test_the_first_frame_reads_the_whole_weight():
    assert api.joint_reading(api.add_joint("LOCK", weight(mass=1000)), 1).force.z == approx(1000 * G, rel=1e-3)
