import math
from dataclasses import fields

import bpy
import numpy as np
import pytest
from drawbar import api, solver
from pytest import approx
from stage import G, add, cube, floor, key, matrix_at, position_at, python, save_and_reopen, select


def disc(name, x, y, z, radius=0.35):
    return add("cylinder", name, radius=radius, depth=0.2, location=(x, y, z), rotation=(math.pi / 2, 0, 0))


def rigged_car(**options):
    floor(400).drawbar.body.shapes[0].friction = 0.8
    wheels = [disc("Wheel", x, y, 0.35) for x in (1.3, -1.3) for y in (0.9, -0.9)]
    select(*wheels, cube("Car", (0, 0, 0.8), scale=(4, 1.6, 0.8)))
    bpy.ops.drawbar.vehicle_add(mass=1500, **options)
    return bpy.context.object, wheels


def conveyor(speed=2):
    wheels = [disc("Sprocket", 0, 0, 0, 0.4), disc("Idler", 3, 0, 0, 0.4)]
    select(*wheels)
    bpy.ops.drawbar.track_add(shoe_count=48)
    track = bpy.context.object
    motors = [api.add_joint("HINGE", wheel, axis=(0, 1, 0)).drawbar.joint.turn.target_speed for wheel in wheels]
    motors[0].enabled, motors[0].speed = True, speed
    return track, wheels


def instances(track, frame):
    """Each one's matrix, the corners of its mesh's box, and its first face's material."""
    matrix_at(track, frame)
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance and each.parent.original == track:
            mesh = each.object.data
            points, slots = np.array([vertex.co for vertex in mesh.vertices]), list(mesh.materials)
            material = slots[mesh.polygons[0].material_index] if slots else None
            found.append(
                (np.array(each.matrix_world), np.array([points.min(0), points.max(0)]), material and material.name)
            )
    return found


def shoe_matrices(track, frame):
    return np.array([matrix for matrix, *_ in instances(track, frame)])


@pytest.mark.parametrize("contact", ["SHAPES", "RAY"])
@pytest.mark.parametrize(("tire_model", "sag"), [("ONE_BODY", 0), ("TWO_BODY", 0.011)])
def test_one_operator_gives_a_car_that_drives_and_stops_by_its_keys(scene, contact, tire_model, sag):
    chassis, wheels = rigged_car(contact=contact, tire_model=tire_model)
    scene.frame_end, vehicle = 130, chassis.drawbar.vehicle
    vehicle.top_speed, vehicle.throttle = 12, 0.5
    key(vehicle, "brake", {96: 0, 97: 1}, "CONSTANT")
    assert api.check() == []
    assert api.vehicle_reading(chassis, 97).speed == approx(6, rel=0.01)
    assert position_at(chassis, 97)[2] == approx(0.8 - sag, abs=2e-3)
    assert position_at(wheels[0], 130)[0] - position_at(wheels[0], 97)[0] == approx(36 / (1.6 * G), rel=0.03)
    assert sum(body.mass_properties().mass for body in api.to_model().bodies[1:]) == approx(1500)


def test_flip_takes_the_other_end_as_the_front():
    chassis, _ = rigged_car(flip=True)
    chassis.drawbar.vehicle.throttle, chassis.drawbar.vehicle.steering = 0.5, 1
    assert (position_at(chassis, 25)[:2] < -0.2).all()


def test_a_lone_wheel_joint_takes_keys():
    wheel, post = disc("Wheel", 0, 0, 0), cube("Post")
    api.add_body(post, "STATIC")
    select(wheel, post)
    bpy.ops.drawbar.wheel_add(use_suspension=False)
    settings = wheel.drawbar.wheel
    settings.max_torque = 1e6
    key(settings, "speed", {1: 0, 25: 4})
    key(settings, "steering_angle", {1: 0, 25: 0.5})
    reading = api.wheel_reading(wheel, 25)
    assert (reading.speed, reading.steering_angle, reading.suspension) == (
        approx(4, rel=0.01),
        approx(0.5, rel=0.01),
        None,
    )


def test_defaults_are_those_of_the_solver():
    track, wheels = conveyor()
    api.add_tire(wheels[0])
    model = api.to_model()
    for ours, theirs in (
        (model.tracks[0].properties, solver.TrackProperties()),
        (model.tracks[0].material, solver.Track(wheels=[]).material),
        (model.tires[0], solver.Tire(body=None)),
    ):
        names = [each.name for each in fields(theirs) if isinstance(getattr(theirs, each.name), int | float)]
        assert [getattr(ours, name) for name in names] == approx([getattr(theirs, name) for name in names])
    assert track.drawbar.track.sideways_grip == approx(solver.Track.sideways_grip)


def test_a_wheels_circle_and_model_can_be_overridden():
    track, (sprocket, _) = conveyor()
    circle = sprocket.drawbar.circle
    circle.use_radius, circle.radius, circle.use_center, circle.center, circle.axle = True, 0.3, True, (0.05, 0, 0), "Z"
    track.drawbar.track.wheels[0].model = track.drawbar.track.wheels[1].model = "IDLER"
    [wheel] = [each for each in api.to_model().tracks[0].wheels if each.body.name == "Sprocket"]
    assert (wheel.model, wheel.radius, wheel.position) == ("IDLER", approx(0.3), approx((0.05, 0, 0)))


def test_properties_are_shared_from_another_track():
    track, wheels = conveyor()
    other = api.add_track(wheels)
    other.drawbar.track.shared_from, track.drawbar.track.properties.hinge_friction = track, 3
    track.drawbar.track.shared_from = None
    assert [each.properties.hinge_friction for each in api.to_model().tracks] == [3, 3]
    track.drawbar.track.shared_from = other
    assert api.check() == []


def test_shoes_are_drawn_where_the_solver_has_them():
    track, _ = conveyor()
    track.data.materials.append(bpy.data.materials.new("Steel"))
    reading, drawn = api.track_reading(track, 13), instances(track, 13)
    matrices = np.array([matrix for matrix, *_ in drawn])
    assert matrices[:, :3, 3] == approx(reading.shoe_poses[:, :3], abs=1e-3)
    assert matrices[:, :3, :3] == approx(solver.math.poses.to_matrix(reading.shoe_poses[:, 3:]), abs=0.01)
    assert np.ptp(drawn[0][1], axis=0)[1:] == approx(reading.shoe_size[1:], rel=0.03)
    assert {material for *_, material in drawn} == {"Steel"}


def test_between_frames_the_shoes_stay_on_the_sprocket(scene):
    track, _ = conveyor(speed=10)
    places = shoe_matrices(track, 20.5)[:, :3, 3]
    assert np.hypot(*places[places[:, 0] < -0.1][:, ::2].T) == approx(0.4 + 0.032, abs=0.012)


def test_a_users_shoe_is_fitted_or_placed_by_hand():
    track, _ = conveyor()
    renderer, size = track.drawbar.track.renderer, api.track_reading(track, 1).shoe_size
    renderer.shoe = add("cube", size=2, location=(9, 9, 9))
    assert instances(track, 1)[0][1] == approx(np.outer((-0.5, 0.5), size), abs=1e-3)
    renderer.use_bounds, renderer.bounds_min, renderer.bounds_max = True, (-1, -1, -1), (0.6, 1, 1)
    assert instances(track, 1)[0][1][:, 0] == approx(np.multiply((-0.5, 0.75), size[0]), abs=1e-3)
    renderer.use_auto_fit, renderer.scale, renderer.offset = False, (0.1, 0.2, 0.3), (0, 0, 1)
    assert instances(track, 1)[0][1] == approx(np.array([(-0.1, -0.2, 0.7), (0.1, 0.2, 1.3)]), abs=1e-5)


def test_debug_colours_show_wheel_models_and_segments():
    track, _ = conveyor()
    track.drawbar.track.renderer.use_debug_colors = track.drawbar.track.properties.merge_shoes = True
    names = [material for *_, material in instances(track, 10)]
    assert (names.count("Drawbar Sprocket"), names.count("Drawbar Idler"), names.count("Drawbar Roller")) == (2, 2, 0)
    segments = api.track_reading(track, 10).segments
    assert sum("Segment" in (name or "") for name in names) == (np.bincount(segments)[segments] > 1).sum() > 20


@pytest.mark.parametrize(("use_preview", "count"), [(True, 60), (False, 48)])
def test_the_preview_follows_edits_unless_it_is_off(use_preview, count):
    track, _ = conveyor()
    track.drawbar.track.renderer.use_preview = use_preview
    assert len(instances(track, 1)) == 48
    track.drawbar.track.shoe_count = 60
    assert [len(instances(track, frame)) for frame in (1, 5, 1)] == [count, 60, 60]


def test_a_bake_shows_what_played_and_knows_when_it_is_out_of_date(tmp_path):
    track, _ = conveyor()
    frames = (25, 3, 12.4, 1)
    live = [shoe_matrices(track, frame) for frame in frames]
    api.bake()
    objects = save_and_reopen(tmp_path / "baked.blend").objects
    for frame, matrices in zip(frames, live, strict=True):
        assert shoe_matrices(objects["Track"], frame) == approx(matrices, abs=1e-5)
    objects["Track"].drawbar.track.renderer.use_debug_colors = True
    assert api.bake_state() == "CURRENT"
    objects["Idler"].drawbar.circle.use_radius = True
    assert api.bake_state() == "OUTDATED"


WITHOUT_THE_ADD_ON = """
import bpy, os, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
assert not hasattr(bpy.context.scene, "drawbar")
bpy.context.scene.frame_set(17)
instances = bpy.context.evaluated_depsgraph_get().object_instances
print("x", *(each.matrix_world[0][3] for each in instances if each.is_instance), flush=True)
os._exit(0)
"""


def test_a_baked_track_runs_without_the_add_on(tmp_path):
    track, _ = conveyor()
    wanted = api.track_reading(track, 17).shoe_poses[:, 0]
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "track.blend"))
    result = python("-c", WITHOUT_THE_ADD_ON, tmp_path / "track.blend")
    [line] = [line for line in result.stdout.splitlines() if line.startswith("x ")]
    assert np.array(line.split()[1:], float) == approx(wanted, abs=1e-3)


def test_a_track_obeys_collision_groups():
    track, _ = conveyor(speed=0)
    crate = cube("Crate", (1.5, 0, 0.6), scale=(0.2, 0.2, 0.2))
    api.add_body(crate)
    assert position_at(crate, 25)[2] > 0.2
    api.disable_collisions([track, crate])
    assert position_at(crate, 25)[2] < -4


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda track, wheels: track.drawbar.track.wheels.clear(), "it has no wheels"),
        (lambda track, wheels: setattr(wheels[1].location, "y", 1), "Idler is 1 m out of the plane of Sprocket"),
        (lambda track, wheels: setattr(track.drawbar.track, "shoe_count", 9), "9 shoes are too few"),
        (lambda track, wheels: bpy.data.objects.remove(wheels[1]), "is not set, or was deleted"),
    ],
)
def test_bad_tracks_are_reported_on_the_track(spoil, message):
    spoil(*conveyor())
    assert message in next(problem.message for problem in api.check() if problem.subject == "Track")
    with pytest.raises(api.ModelError):
        api.bake()


def test_removing_a_vehicle_leaves_plain_bodies(scene):
    api.add_example("tracked_vehicle")
    select(scene.objects["Hull"])
    bpy.ops.drawbar.vehicle_remove()
    model = api.to_model()
    assert (model.tracks, model.wheels, model.vehicles, "Left Track" in scene.objects) == ([], [], [], False)


def test_the_carrier_gets_over_its_course_and_pivots(scene):
    api.add_example("tracked_vehicle")
    assert api.check() == []
    hull = scene.objects["Hull"]
    assert max(position_at(hull, frame)[2] for frame in range(200, 260, 5)) > 1
    end = matrix_at(hull, scene.frame_end)
    assert end[0, 3] > 25 and end[2, 2] > 0.999 and math.atan2(end[1, 0], end[0, 0]) > 1


def test_the_car_follows_its_road_to_the_end(scene):
    api.add_example("car")
    assert api.check() == []
    readings = [api.vehicle_reading(scene.objects["Car"], frame) for frame in range(1, scene.frame_end + 1, 4)]
    assert max(abs(reading.path_offset) for reading in readings) < 0.3
    assert readings[25].speed == approx(4.5, rel=0.1)
    assert readings[-1].progress > 100
    assert max(api.wheel_reading(scene.objects["Front Left Wheel"], frame).travel for frame in range(60, 130)) > 0.05
