"""Edits made while a scene is baked."""

import bpy
import numpy as np
import pytest
from drawbar import api
from mathutils import Matrix
from pytest import approx
from stage import (
    authored_state,
    cube,
    curves,
    drive,
    empty,
    floor,
    key,
    matrices,
    matrix_at,
    position_at,
    save_and_reopen,
    select,
)


def tumbling_cube(**transform):
    floor()
    obj = cube(location=(1, 0, 3), rotation_euler=(0.3, 0.5, 1), **transform)
    api.add_body(obj, "DYNAMIC").angular_velocity = (1, 2, 0)
    return obj


def corners_at_start(obj):
    return np.array([(*vertex.co, 1) for vertex in obj.data.vertices]) @ matrix_at(obj, 1).T


RESTATEMENTS = {
    "rotation mode": lambda obj: setattr(obj, "rotation_mode", "QUATERNION"),
    "apply transforms": lambda obj: bpy.ops.object.transform_apply(),
    "set origin": lambda obj: bpy.ops.object.origin_set(type="ORIGIN_CURSOR"),
    "clear parent": lambda obj: bpy.ops.object.parent_clear(type="CLEAR_KEEP_TRANSFORM"),
}


@pytest.mark.parametrize("frame", [1, 12])
@pytest.mark.parametrize("edit", RESTATEMENTS)
def test_restating_a_transform_keeps_the_authored_place(scene, edit, frame):
    obj = tumbling_cube(parent=empty(location=(5, 0, 0), rotation_euler=(0, 0, 1)), scale=(1, 2, 0.5))
    before = corners_at_start(obj)
    api.bake()
    scene.frame_set(frame)
    select(obj)
    RESTATEMENTS[edit](obj)
    scene.frame_set(20)
    assert api.bake_state() == "OUTDATED"
    api.clear_bake()
    assert corners_at_start(obj) == approx(before, abs=1e-4)


@pytest.mark.parametrize("frame", [1, 12])
def test_moving_a_baked_body_edits_its_start(scene, tmp_path, frame):
    tumbling_cube()
    api.bake()
    scene.frame_set(frame)
    obj = save_and_reopen(tmp_path / "baked.blend").objects["Cube"]
    obj.location.x += 4
    assert api.bake_state() == "OUTDATED"
    api.bake()
    assert position_at(obj, 1) == approx((5, 0, 3), abs=1e-5)
    assert obj.rotation_euler[:] == approx((0.3, 0.5, 1), abs=1e-5)


def test_scrubbing_a_bake_with_hidden_bodies_edits_nothing(scene):
    obj = tumbling_cube()
    before = authored_state()
    api.bake()
    for frame, hidden in ((5, True), (9, True), (14, False), (20, True), (3, False)):
        scene.frame_set(frame)
        obj.hide_viewport = hidden
        bpy.context.view_layer.update()
    assert api.bake_state() == "CURRENT"
    api.clear_bake()
    assert authored_state() == before


@pytest.mark.parametrize("edit", ["target", "driver", "original action", "baked key"])
def test_edits_to_what_a_bake_hides_make_it_out_of_date(edit):
    obj, target = tumbling_cube(), empty()
    obj.constraints.new("COPY_ROTATION").target = target
    driver = drive(obj, "location", "2", 0)
    key(obj, "rotation_euler", {1: (0, 0, 0)})
    original = curves(obj)[0]
    api.bake()
    assert api.bake_state() == "CURRENT"
    {
        "target": lambda: setattr(target.rotation_euler, "x", 1),
        "driver": lambda: setattr(driver, "expression", "3"),
        "original action": lambda: setattr(original.keyframe_points[0].co, "y", 1),
        "baked key": lambda: setattr(curves(obj)[0].keyframe_points[0].co, "y", 9),
    }[edit]()
    assert api.bake_state() == "OUTDATED"


def test_a_retimed_bake_and_a_renamed_constraint_are_still_cleared():
    obj = tumbling_cube()
    obj.constraints.new("LIMIT_LOCATION")
    before = authored_state()
    api.bake()
    obj.constraints[0].name = "Renamed"
    for curve in curves(obj):
        for point in curve.keyframe_points:
            point.co.x -= 10
    api.clear_bake()
    obj.constraints[0].name = "Limit Location"
    assert authored_state() == before


def test_a_joint_added_while_baked_is_placed_in_the_start_pose():
    obj = tumbling_cube(scale=(1, -2, 1), delta_rotation_euler=(0.2, 0, 0), delta_location=(0, 1, 0))
    start = matrix_at(obj, 1)
    api.bake(frames=(15, 25))
    joint = api.add_joint("HINGE", obj)
    assert matrix_at(joint, 1)[:3, 2:] == approx(start[:3, 2:], abs=1e-5)


def test_edit_mode_outdates_a_bake_only_once_something_is_edited():
    select(tumbling_cube())
    api.bake()
    bpy.ops.object.mode_set(mode="EDIT")
    assert api.bake_state() == "CURRENT"
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.transform.resize(value=(2, 2, 2))
    assert api.bake_state() == "OUTDATED"


def test_baking_a_shared_body_in_another_scene_outdates_the_first(scene):
    obj = tumbling_cube()
    api.bake()
    other = bpy.data.scenes.new("Other")
    other.collection.objects.link(obj)
    api.bake(other, frames=(1, 25))
    assert api.bake_state(scene) == "OUTDATED"


def test_a_helper_keeps_the_keys_on_scale():
    obj = tumbling_cube(parent=empty(scale=(1, 2, 1)))
    obj.data.transform(Matrix.Scale(0.5, 4))
    key(obj, "scale", {1: (1, 1, 1), 25: (0.1, 0.2, 0.3)})
    played = matrices([obj], (5, 25))
    api.bake()
    assert matrices([obj], (5, 25)) == approx(played, abs=1e-5)
