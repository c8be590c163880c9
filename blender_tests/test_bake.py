import json
import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.bake.rotation_curves import euler_angles
from mathutils import Euler
from pytest import approx
from rigs import period
from stage import (
    G,
    add,
    authored_state,
    cube,
    curves,
    empty,
    floor,
    key,
    matrices,
    matrix_at,
    position_at,
    python,
    save_and_reopen,
)


def keyed_rig():
    floor()
    pusher, crate = cube("Pusher", (0, 0, 0.5)), cube("Crate", (1.5, 0.3, 0.5))
    key(pusher, "location", {1: (0, 0, 0.5), 25: (3, 0, 0.5)}, "BEZIER")
    key(crate, "color", {1: (1, 0, 0, 1), 25: (0, 0, 1, 1)}, "BEZIER")
    key(crate, "location", {1: (1.5, 0.3, 0.5)})
    api.add_body(pusher, "KINEMATIC")
    api.add_body(crate, "DYNAMIC")
    return pusher, crate


def keys_of(obj):
    return {
        (curve.data_path, curve.array_index): [point.co[:] for point in curve.keyframe_points] for curve in curves(obj)
    }


def test_baking_clearing_and_baking_again_keeps_the_users_keys_and_gives_the_same_bake(tmp_path):
    _, crate = keyed_rig()
    before = authored_state()
    assert bpy.ops.drawbar.bake() == {"FINISHED"}
    first = keys_of(crate)
    assert len(first["location", 0]) == 25
    assert first["color", 0] == [(1, 1), (25, 0)]
    crate = save_and_reopen(tmp_path / "baked.blend").objects["Crate"]
    assert api.bake_state() == "CURRENT"
    bpy.ops.drawbar.bake()
    assert keys_of(crate) == first
    bpy.ops.drawbar.bake_clear()
    assert authored_state() == before
    bpy.ops.drawbar.bake()
    assert keys_of(crate) == first


def test_objects_that_share_an_action_get_it_back():
    first, second = cube("First"), cube("Second", (3, 0, 0))
    key(first, "color", {1: (1, 0, 0, 1)})
    second.animation_data_create().action = first.animation_data.action
    second.animation_data.action_slot = first.animation_data.action.slots.new("OBJECT", "Second")
    key(second, "pass_index", {1: 3})
    for obj in (first, second):
        api.add_body(obj)
    before = authored_state()
    api.bake()
    assert [position_at(obj, 25)[0] for obj in (first, second)] == approx([0, 3])
    assert ("pass_index", 0) in keys_of(second)
    api.clear_bake()
    assert authored_state() == before


def test_keys_added_while_baked_survive_clearing(scene):
    _, crate = keyed_rig()
    plain = cube("Plain", (0, 5, 0.5))
    api.add_body(plain)
    api.bake()
    for obj in (crate, plain):
        key(obj, "pass_index", {5: 2})
    crate.color = (0, 1, 0, 1)
    crate.keyframe_insert("color", frame=12)
    assert api.bake_state() == "CURRENT"
    scene.frame_set(10)
    crate.location.z = 7
    crate.keyframe_insert("location")
    api.clear_bake()
    assert keys_of(plain) == {("pass_index", 0): [(5, 2)]}
    assert keys_of(crate)["color", 1] == [(1, 0), (12, 1), (25, 0)]
    assert keys_of(crate)["location", 2] == [(1, 0.5), (10, 7)]
    assert ("rotation_euler", 0) not in keys_of(crate)


EDITS = {
    "key": lambda pusher, crate: setattr(curves(pusher)[0].keyframe_points[1].co, "y", 4),
    "friction": lambda pusher, crate: setattr(crate.drawbar.body.shapes[0], "friction", 0.1),
    "mesh": lambda pusher, crate: setattr(crate.data.vertices[0].co, "x", -1),
    "scale": lambda pusher, crate: setattr(crate.scale, "y", 2),
    "frame rate": lambda pusher, crate: setattr(bpy.context.scene.render, "fps", 30),
    "frame range": lambda pusher, crate: setattr(bpy.context.scene, "frame_end", 40),
    "new body": lambda pusher, crate: api.add_body(cube("New")),
    "deleted body": lambda pusher, crate: bpy.data.objects.remove(pusher),
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_bake_says_when_it_is_out_of_date(scene, edit):
    pusher, crate = keyed_rig()
    assert api.bake_state() == "NONE"
    api.bake()
    crate.name, crate.data.name = "Renamed", "Renamed"
    crate.select_set(False)
    crate.hide_render = True
    cube("Bystander")
    scene.frame_set(9)
    assert api.bake_state() == "CURRENT"
    EDITS[edit](pusher, crate)
    assert api.bake_state() == "OUTDATED"
    assert "out of date" in api.check()[-1].message


@pytest.mark.parametrize("baked_before", [False, True])
def test_cancelling_leaves_the_scene_and_the_old_bake(scene, baked_before):
    _, crate = keyed_rig()
    if baked_before:
        api.bake()
    scene.frame_end = 100_000
    before, shares = authored_state(), []

    def cancel(share):
        shares.append(share)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        api.bake(progress=cancel)
    assert 0 < shares[0] < 1
    assert authored_state() == before
    assert position_at(crate, 25)[0] > 3


def test_a_part_of_the_range_has_the_same_motion():
    obj = cube()
    api.add_body(obj)
    result = api.bake(frames=(13, 49))
    assert (result.simulated_s, result.body_count) == (approx(2), 1)
    heights = keys_of(obj)["location", 2]
    assert (heights[0], heights[-1]) == (approx((13, -G / 8)), approx((49, -2 * G)))


@pytest.mark.parametrize(("fps", "base"), [(24, 1.001), (24, 1), (60, 1)])
def test_a_baked_spring_has_its_period_at_any_frame_rate(scene, fps, base):
    scene.render.fps, scene.render.fps_base, scene.frame_end = fps, base, 6 * fps
    weight = cube()
    api.add_body(weight, mass=3)
    spring = api.add_joint("PRISMATIC", weight).drawbar.joint.slide.target_position
    spring.enabled, spring.give, spring.stiffness = True, "STIFFNESS", 120
    api.bake()
    heights = np.array(keys_of(weight)["location", 2])[:, 1]
    assert period(heights + 3 * G / 120, base / fps) == approx(math.tau * math.sqrt(3 / 120), rel=1e-3)


def fast_wheel(mode):
    wheel = add("cylinder", "Wheel")
    wheel.rotation_mode = mode
    motor = api.add_joint("HINGE", wheel).drawbar.joint.turn.target_speed
    motor.enabled, motor.speed = True, 1000 * math.tau / 60
    return wheel


def turn_per_frame(obj):
    axes = matrices([obj], np.arange(2, 6.01, 0.125))[:, 0, :2, 0]
    return np.degrees(np.diff(np.unwrap(np.arctan2(axes[:, 1], axes[:, 0])))) * 8


@pytest.mark.parametrize("mode", ["XYZ", "QUATERNION", "AXIS_ANGLE"])
def test_a_fast_wheel_gets_keys_between_frames_and_a_warning(mode):
    wheel, slow = fast_wheel(mode), cube("Slow", (5, 0, 0))
    api.add_body(slow)
    (warning,) = api.bake().problems
    assert warning.subject == "Wheel"
    assert "250° a frame" in warning.message
    assert turn_per_frame(wheel) == approx(250, rel=2e-3)
    assert len(keys_of(slow)["location", 0]) == 25


def test_a_fast_wheel_turns_the_right_way_after_gltf(tmp_path):
    fast_wheel("QUATERNION")
    api.bake()
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "wheel.glb"), export_force_sampling=False)
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "wheel.glb"))
    assert turn_per_frame(bpy.data.objects["Wheel"]) == approx(250, rel=2e-3)


def test_euler_keys_stay_true_through_their_pole(scene):
    scene.use_gravity, scene.frame_end = False, 49
    obj = cube()
    api.add_body(obj).angular_velocity = (0.05, 4, 0.05)
    between = np.arange(1.25, 49, 0.5)
    played = matrices([obj], between)
    api.bake()
    assert matrices([obj], between) == approx(played, abs=0.04)


def test_a_helper_object_is_announced_and_removed():
    obj = cube(rotation_euler=(0.5, 0, 0), parent=empty(scale=(1, 2, 3)))
    api.add_body(obj).angular_velocity = (1, 2, 3)
    before = authored_state()
    assert "helper object" in api.bake().problems[0].message
    api.bake()
    assert len(bpy.data.objects) == 4
    api.clear_bake()
    assert authored_state() == before


def test_a_baked_file_plays_in_a_blender_without_drawbar(tmp_path):
    _, crate = keyed_rig()
    sheared = cube("Sheared", (0, 3, 1), rotation_euler=(0.5, 0, 0), parent=empty(scale=(1, 2, 3)))
    api.add_body(sheared)
    frames = [25, 3, 17, 9]
    played = matrices([crate, sheared], frames)
    api.bake()
    matrix_at(crate, 12)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "baked.blend"))
    script = f"""
import bpy, json, sys
bpy.ops.wm.open_mainfile(filepath=sys.argv[1], use_scripts=False)
found = []
for frame in {frames}:
    bpy.context.scene.frame_set(frame)
    found.append([[list(row) for row in bpy.data.objects[name].matrix_world] for name in ("Crate", "Sheared")])
assert "drawbar" not in sys.modules
open(sys.argv[2], "w").write(json.dumps(found))
"""
    assert python("-c", script, tmp_path / "baked.blend", tmp_path / "found.json").returncode == 0
    assert np.array(json.loads((tmp_path / "found.json").read_text())) == approx(played, abs=1e-5)


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_euler_curves_are_exact_and_continuous_in_every_order(order):
    random = np.random.default_rng(0)
    for start in (random.uniform(-9, 9, 3), [math.pi / 2] * 3):
        for rates in (random.uniform(-0.1, 0.1, 3), *(0.1 * np.eye(3)), np.zeros(3)):
            wanted = [Euler(start + rates * step, order).to_quaternion() for step in range(200)]
            angles = euler_angles(np.array(wanted), order, start)
            for found, rotation in zip(angles, wanted, strict=True):
                assert np.array(Euler(found, order).to_matrix()) == approx(np.array(rotation.to_matrix()), abs=2e-5)
            assert angles[0] == approx(start, abs=1e-3)
            assert np.abs(np.diff(angles, axis=0)).max() < 0.11
