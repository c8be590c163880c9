"""Bones that drive bodies, and bodies that drive bones."""

import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import ModelError
from pytest import approx
from stage import G, authored_state, cube, curves, key, matrix_at, position_at, save_and_reopen, select

NAMES = ("Root", "Upper", 'Lower "é"', "Tip")


def arm(**transform):
    """A level chain of bones, each a metre along X."""
    bpy.ops.object.armature_add(enter_editmode=True, location=(0, 0, 5))
    obj = bpy.context.object
    bones, parent = obj.data.edit_bones, None
    bones.remove(bones[0])
    for number, name in enumerate(NAMES):
        bone = bones.new(name)
        bone.head, bone.tail, bone.roll = (number, 0, 0), (number + 1, 0, 0), number
        bone.parent, bone.use_connect, parent = parent, bool(parent), bone
    bpy.ops.object.mode_set(mode="OBJECT")
    for path, value in transform.items():
        setattr(obj, path, value)
    return obj


def bone_matrices(obj, frames):
    found = []
    for frame in frames:
        world = matrix_at(obj, frame)
        posed = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).pose
        found.append([world @ np.array(bone.matrix) for bone in posed.bones])
    return np.array(found)


def channels(obj):
    bpy.context.scene.frame_set(1)
    return [
        (np.array(bone.matrix_basis).tolist(), [(each.name, each.enabled) for each in bone.constraints])
        for bone in obj.pose.bones
    ]


def test_a_bone_pushes_with_its_body(scene):
    scene.use_gravity, obj = False, arm()
    key(obj.pose.bones["Root"], "location", {1: (0, 0, 0), 25: (0, 2, 0)})
    select(obj)
    bpy.ops.drawbar.bone_bodies_add(motion="KINEMATIC")
    box = cube("Box", (5, 0, 5))
    api.add_body(box)
    assert api.check() == []
    assert position_at(box, 25) == approx((6.5, 0, 5), abs=5e-3)


def test_a_bone_swings_as_a_pendulum(scene):
    obj = arm(rotation_euler=(0, math.pi / 2 - 0.05, 0))
    (body,) = api.add_bone_bodies(obj, ["Tip"]).values()
    scene.frame_end = 48
    solid = next(each for each in api.to_model().bodies if each.name == body.name)
    mass = solid.mass_properties()
    inertia = max(np.linalg.eigvalsh(mass.inertia)) + mass.mass * 0.5**2
    rate, frames = math.sqrt(mass.mass * G * 0.5 / inertia), np.arange(1, 49, 4)
    assert bone_matrices(obj, frames)[:, 3, 0, 1] == approx(0.05 * np.cos(rate * (frames - 1) / 24), abs=5e-4)


@pytest.mark.parametrize(
    ("mode", "transform"),
    [
        ("QUATERNION", {}),
        ("XYZ", {"scale": (2, 2, 2), "rotation_euler": (0.3, 0, 1)}),
        ("AXIS_ANGLE", {"scale": (-1, 1, 1)}),
    ],
)
def test_a_bake_goes_onto_the_armature_and_comes_off_again(scene, mode, transform, tmp_path):
    obj, frames = arm(**transform), (1, 7, 16, 25)
    for bone in obj.pose.bones:
        bone.rotation_mode = mode
    key(obj.pose.bones["Root"], "location", {1: (0, 0, 0), 25: (1, 0, 0)})
    key(obj.pose.bones["Upper"], "scale", {1: (1, 1, 1)})
    obj.pose.bones["Upper"].constraints.new("LIMIT_ROTATION")
    rest = bone_matrices(obj, [1])
    bodies = api.add_bone_bodies(obj, NAMES[1:3])
    before = authored_state(), channels(obj)
    played = bone_matrices(obj, frames)
    assert played[:1] == approx(rest, abs=1e-5) and played[2, 3, 2, 3] < 4
    for name, body in bodies.items():
        assert position_at(body, 16) == approx(played[2, NAMES.index(name), :3, 3], abs=1e-4)
    api.bake()
    assert len([curve for curve in curves(obj) if "rotation" in curve.data_path]) >= 6
    obj = save_and_reopen(tmp_path / "arm.blend").objects["Armature"]
    assert api.bake_state() == "CURRENT"
    assert bone_matrices(obj, frames) == approx(played, abs=1e-3)
    api.clear_bake()
    assert (authored_state(), channels(obj)) == before
    assert bone_matrices(obj, frames) == approx(played, abs=1e-6)


def test_a_bone_renamed_under_a_bake_keeps_its_keys():
    obj = arm()
    key(obj.pose.bones["Tip"], "rotation_quaternion", {1: (0.8, 0.6, 0, 0)})
    api.add_bone_bodies(obj, ["Tip"])
    played = bone_matrices(obj, [1, 20])
    api.bake()
    obj.data.bones["Tip"].name = "End"
    api.clear_bake()
    assert {curve.data_path for curve in curves(obj)} == {'pose.bones["End"].rotation_quaternion'}
    assert bone_matrices(obj, [1, 20]) == approx(played, abs=1e-6)


def test_a_bone_can_follow_any_body_and_a_connected_one_says_that_it_cannot_leave():
    obj, box = arm(), cube("Box", (9, 0, 0))
    obj.pose.bones["Tip"].drawbar.body = box
    assert "not a dynamic body" in (api.add_body(cube("Other", (20, 0, 0))) and api.check()[0].message)
    api.add_body(box)
    assert "Turn off Connected" in api.bake().problems[0].message
    api.clear_bake()
    select(obj)
    bpy.ops.object.mode_set(mode="EDIT")
    obj.data.edit_bones["Tip"].use_connect = False
    bpy.ops.object.mode_set(mode="OBJECT")
    assert api.bake().problems == ()
    assert bone_matrices(obj, [25])[0, 3, :3, 3] == approx((3, 0, 5 - G / 2), abs=1e-4)


def test_what_is_no_bone_is_refused():
    obj, before = arm(), len(bpy.data.objects)
    with pytest.raises(ModelError, match="no bone named 'Tail'"):
        api.add_bone_bodies(obj, ["Tip", "Tail"])
    assert len(bpy.data.objects) == before
    with pytest.raises(ModelError, match="not an armature"):
        api.add_bone_bodies(cube())
