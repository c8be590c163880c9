import json
import math
import os
import random

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon import cli
from drawbar.solver import ModelError, Simulation
from mathutils import Matrix, Quaternion
from pytest import approx
from robot_files import (
    ARM,
    CORPUS,
    EXPECTED,
    collision,
    inertial,
    joint,
    limit,
    link,
    mutated,
    robot,
    visual,
    write,
)
from stage import G, floor, key, matrix_at, position_at, save_and_reopen


@pytest.fixture
def load(tmp_path):
    return lambda *elements, **options: api.import_urdf(write(tmp_path / "robot.urdf", robot(*elements)), **options)


@pytest.fixture
def arm_file(tmp_path):
    return write(tmp_path / "arm.urdf", ARM)


def axis_of(obj):
    settings = obj.drawbar.joint
    return settings.slide if settings.type == "PRISMATIC" else settings.turn


def report_of(imported):
    return "\n".join(map(str, imported.report))


def worst_error(poses):
    """In metres, at each link's origin and a metre along its axes."""
    wanted = {
        name: Matrix.LocRotScale(pose["xyz"], Quaternion(pose["quat_wxyz"]), None) for name, pose in poses.items()
    }
    return max(np.abs(np.array(bpy.data.objects[name].matrix_world - wanted[name])).max() for name in poses)


def motion_under_gravity(settling_seconds):
    """How far any body's pose varies over five seconds."""
    simulation = Simulation(api.to_model())
    simulation.step(round(240 * settling_seconds))
    return np.ptp([simulation.step() or simulation.poses().copy() for _ in range(1200)], axis=0).max()


@pytest.mark.parametrize("name", EXPECTED["urdf"])
def test_a_real_robot_stands_holds_and_reaches_its_stated_pose(scene, name):
    expected = EXPECTED["urdf"][name]
    assert bpy.ops.drawbar.import_urdf(filepath=str(CORPUS / name)) == {"FINISHED"}
    assert worst_error(expected["zero"]["link_poses"]) < 1e-5
    assert api.check() == []
    notes = [note.message for note in bpy.context.object.drawbar.robot.report]
    massless = {*expected["links_without_inertial"], *expected["links_with_zero_mass"]}
    declared = [scene.objects[each].drawbar.body.mass for each in expected["zero"]["link_poses"].keys() - massless]
    assert sum(declared) == approx(expected["total_declared_mass"], rel=1e-6)
    faulty = [
        *expected["links_with_unphysical_inertia"],
        *(mesh for mesh, path in expected["meshes"].items() if not path),
    ]
    assert all(any(each in note for note in notes) for each in faulty)
    assert motion_under_gravity(2 if any("outside its range" in note for note in notes) else 0) < 1e-4
    for each, value in expected["posed"]["joint_values"].items():
        axis_of(scene.objects[each]).target_position.position = value
    scene.use_gravity, scene.frame_end = False, 121
    scene.frame_set(121)
    assert worst_error(expected["posed"]["link_poses"]) < 1e-3


@pytest.mark.parametrize("unit", [1, 0.01])
def test_keyed_servos_move_the_links_as_the_file_says_and_bake(scene, arm_file, unit):
    scene.unit_settings.scale_length = unit
    arm = api.import_urdf(arm_file)
    assert (api.check(), [*arm.collection.objects[:3]]) == ([], [*arm.links.values()])
    key(axis_of(arm.joints["shoulder"]).target_position, "position", {1: 0, 20: -1})
    key(axis_of(arm.joints["reach"]).target_position, "position", {1: 0, 20: 0.5 / unit})
    api.bake()
    wanted = arm.description.link_poses({"shoulder": -1, "reach": 0.2})["hand"]
    assert position_at(arm.links["hand"], 25) * unit == approx(wanted[:3, 3], abs=2e-4)
    assert arm.links["base"].dimensions.z * unit == approx(0.3)


def test_a_rotated_inertial_frame_turns_the_inertia(scene, load):
    scene.use_gravity = False
    body = load(link("body", inertial(5, (1, 2, 2.5), rpy=f"0 0 {math.pi / 2}")), fixed_base=False).root
    body.drawbar.body.torque = (2, 0, 0)
    assert Matrix(matrix_at(body, 25).tolist()).to_euler()[:] == approx((0.5, 0, 0), abs=1e-4)


def test_products_of_inertia_keep_their_signs(load):
    body = load(link("body", inertial(5, (1, 2, 2.5), "1 2 3", "0.3 0.5 0.7")), fixed_base=False)
    turn = body.description.links["body"].inertial.origin.matrix()[:3, :3]
    _, centre, inertia = api.to_model().bodies[0].mass_properties()
    assert (*centre, *(inertia @ turn[:, 1])) == approx((1, 2, 3, *2 * turn[:, 1]), abs=1e-6)


def test_frame_links_add_no_mass_and_ride_along(load):
    frames = [link(n) + joint(f"j{n}", "fixed", "base", n, xyz=f"{n} 0 0") for n in range(4)]
    imported = load(link("base", inertial(10)), *frames, fixed_base=False)
    assert [body.mass for body in api.to_model().bodies] == [10]
    assert position_at(imported.links["3"], 25) == approx((3, 0, -G / 2), abs=1e-4)


def test_a_massless_first_link_still_carries_the_robot(load):
    floor()
    imported = load(
        *(link("footprint"), link("body", inertial(10)), link("bumper", collision()), link("lamp", inertial(2))),
        joint("a", "fixed", "footprint", "body", xyz="0 0 0.5"),
        joint("b", "fixed", "body", "bumper"),
        joint("c", "fixed", "footprint", "lamp", xyz="0 0 0.4"),
        fixed_base=False,
    )
    imported.root.location.x = 3
    assert sum(body.mass or 0 for body in api.to_model().bodies) == approx(12)
    assert position_at(imported.root, 25) == approx((3, 0, -0.35), abs=1e-3)
    assert api.contact_force(imported.links["body"]).z == approx(12 * G, rel=1e-2)


@pytest.mark.parametrize("written", ["", inertial(0), inertial(-1), inertial("nan")])
def test_a_moving_link_without_mass_gets_a_reported_estimate(load, written):
    imported = load(
        *(link("base"), link("gimbal"), link("arm", written, collision())),
        joint("pan", "continuous", "base", "gimbal", axis="0 0 1"),
        joint("tilt", "continuous", "gimbal", "arm"),
    )
    arm = imported.links["arm"].drawbar.body
    assert (arm.mass, *arm.inertia) == approx((6, 0.065, 0.05, 0.025))
    assert "line 4: link arm has" in report_of(imported) and "link gimbal has no mass" in report_of(imported)
    assert motion_under_gravity(0) < 1e-4


@pytest.mark.parametrize(
    ("moments", "repaired"),
    [
        ((0, 0, 0), (0.13, 0.1, 0.05)),
        ((1, -1, 1), (0.13, 0.1, 0.05)),
        ((1, 2, 5), (3, 2, 5)),
        ((2, 2, 0), (2, 2, 2e-4)),
    ],
)
def test_an_impossible_inertia_is_repaired_and_the_mass_kept(load, moments, repaired):
    imported = load(link("body", inertial(12, moments), collision()), fixed_base=False)
    body = imported.root.drawbar.body
    assert (body.mass, *np.sort(body.inertia)) == approx((12, *np.sort(repaired)))
    assert "inertia" in report_of(imported)
    assert api.check() == []


def pendulum(*inside, kind="revolute", axis="0 1 0"):
    """2 kg hanging half a metre below the joint."""
    return link("base"), link("bob", inertial(2, xyz="0 0 -0.5")), joint("j", kind, "base", "bob", *inside, axis=axis)


@pytest.mark.parametrize(("effort", "is_raised"), [(0, True), (9, True), (11, False)])
def test_an_effort_that_cannot_hold_the_robot_in_every_pose_is_raised(load, effort, is_raised):
    imported = load(*pendulum(limit(effort=effort)))
    servo = axis_of(imported.joints["j"]).target_position
    assert ("effort limit" in report_of(imported), servo.max_force != effort) == (is_raised, is_raised)
    servo.position = math.pi / 2
    reading = api.joint_reading(imported.joints["j"], 200)
    assert (reading.position, reading.controller_force) == approx((math.pi / 2, G), rel=1e-3)


def test_a_weak_effort_can_be_kept(load):
    imported = load(*pendulum(limit(effort=5), '<dynamics damping="2"/>'), raise_efforts=False)
    axis_of(imported.joints["j"]).target_position.position = math.pi / 2
    assert api.joint_reading(imported.joints["j"], 150).position == approx(math.asin(5 / G), abs=1e-3)


def test_legs_too_weak_for_a_free_body_are_raised_until_it_stands(load):
    floor()
    foot = collision('<sphere radius="0.05"/>', '<origin xyz="0.5 0 -0.3"/>')
    legs = [
        link(n, inertial(0.1), foot) + joint(f"j{n}", "revolute", "body", n, limit(effort=2), rpy=f"0 0 {n * 2.0944}")
        for n in range(3)
    ]
    body = load(link("body", inertial(30, (1, 1, 1))), *legs, fixed_base=False).root
    body.location.z = 0.35
    assert position_at(body, 49)[2] == approx(0.35, abs=1e-3)


def test_the_velocity_limit_holds(load):
    imported = load(*pendulum(limit(velocity=0.5)))
    axis_of(imported.joints["j"]).target_position.position = 2
    assert api.joint_reading(imported.joints["j"], 25).position == approx(0.5, abs=1e-2)


def test_damping_and_friction_give_the_terminal_speed(load):
    dynamics = '<dynamics damping="40" friction="5"/>'
    slider = load(*pendulum(limit(), dynamics, kind="prismatic", axis="0 0 -1")).joints["j"]
    axis_of(slider).target_position.enabled = False
    assert api.joint_reading(slider, 25).speed == approx((2 * G - 5) / 40, rel=1e-3)


def test_a_joint_moves_gently_into_a_range_that_leaves_out_zero(load):
    hinge = load(*pendulum(limit(1, 2, velocity=20))).joints["j"]
    assert [api.joint_reading(hinge, frame).position for frame in (13, 49)] == [approx(0.5, rel=0.1), approx(1)]


def test_followers_keep_to_multiplier_times_leader_plus_offset(load):
    gripper = load(
        *(link(name, inertial(0.1, xyz="0.1 0 0")) for name in "abcd"),
        joint("lead", "revolute", "a", "b", limit()),
        joint("turn", "revolute", "a", "c", limit(0, 0.1), '<mimic joint="lead" multiplier="-2" offset="0.3"/>'),
        joint("slide", "prismatic", "c", "d", '<mimic joint="turn" multiplier="0.1" offset="0.02"/>', axis="1 0 0"),
    )
    key(axis_of(gripper.joints["lead"]).target_position, "position", {1: 0, 25: 1})
    for frame in (1, 13, 25):
        angle = 0.3 - 2 * (frame - 1) / 24
        wanted = (0.1 * angle + 0.02) * np.array([math.cos(angle), 0, -math.sin(angle)])
        assert position_at(gripper.links["d"], frame) == approx(wanted, abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "axis", "fall"),
    [("floating", "0 0 1", 1), ("planar", "0 0 1", 0), ("planar", "1 0 0", 1), ("spherical", "0 0 1", 0)],
)
def test_joints_with_several_axes_are_free_along_them(load, kind, axis, fall):
    imported = load(*pendulum(kind=kind, axis=axis))
    assert position_at(imported.links["bob"], 25) == approx((0, 0, -fall * G / 2), abs=1e-3)


def test_a_typed_mass_survives_switching_a_shape(load):
    body = load(link("body", inertial(), collision()), fixed_base=False).root.drawbar.body
    body.mass = 50
    for is_enabled in (False, True):
        body.shapes[0].enabled = is_enabled
        assert api.to_model().bodies[0].mass_properties().mass == 50


def test_links_collide_only_if_asked_and_never_with_their_neighbours(load):
    slide = limit(-1, 1)
    imported = load(
        *(link(name, inertial(), collision()) for name in "abc"),
        joint("out", "prismatic", "a", "b", slide, xyz="0.05 0 0", axis="1 0 0"),
        joint("back", "prismatic", "b", "c", slide, xyz="0.45 0 0", axis="-1 0 0"),
    )
    axis_of(imported.joints["back"]).target_position.position = 0.5
    axis_of(imported.joints["back"]).target_position.max_force = 20
    assert position_at(imported.links["c"], 49)[0] == approx(0, abs=1e-3)
    imported.root.drawbar.robot.self_collision = True
    assert position_at(imported.links["c"], 49)[0] == approx(0.1, abs=2e-3)


def test_keys_on_a_fixed_base_carry_the_robot(arm_file):
    arm = api.import_urdf(arm_file)
    start = position_at(arm.links["hand"], 1)
    key(arm.root, "location", {1: (0, 0, 0), 20: (1, 0, 0)}, "BEZIER")
    assert position_at(arm.links["hand"], 25) - start == approx((1, 0, 0), abs=1e-4)


def test_what_is_not_used_stays_on_the_objects(tmp_path, arm_file):
    api.import_urdf(arm_file)
    objects = save_and_reopen(tmp_path / "arm.blend").objects
    assert "<mu1>0.9</mu1>" in objects["hand"].drawbar.robot.source_xml
    assert 'velocity="5"' in objects["reach"].drawbar.robot.source_xml
    assert "control" in objects["base"].drawbar.robot.other_xml


@pytest.mark.parametrize("is_linked", [False, True])
def test_the_collection_is_an_asset_that_works_in_another_file(tmp_path, load, is_linked):
    imported = load(
        *(link(name, inertial(), visual(), collision()) for name in "abc"),
        *(joint(f"j{child}", "revolute", parent, child, limit()) for parent, child in ("ab", "bc")),
    )
    imported.collection.asset_mark()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=is_linked, assets_only=True) as (found, wanted):
        wanted.collections = found.collections
    (collection,), scene = wanted.collections, bpy.context.scene
    if is_linked:
        collection.override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    else:
        scene.collection.children.link(collection)
    axis_of(scene.objects["jc"]).target_position.position = 1
    assert api.check() == []
    assert matrix_at(scene.objects["c"], 25)[0, 0] == approx(math.cos(1), abs=1e-4)


def all_blocks():
    kinds = ("objects", "meshes", "materials", "collections", "images", "scenes")
    return {kind: getattr(bpy.data, kind).keys() for kind in kinds}


def test_an_import_is_one_undo_step(arm_file):
    before = all_blocks()
    bpy.ops.ed.undo_push()
    bpy.ops.drawbar.import_urdf("EXEC_DEFAULT", True, filepath=str(arm_file))
    assert bpy.context.object.name == "base"
    bpy.ops.ed.undo()
    assert all_blocks() == before


def test_a_failed_import_leaves_nothing_behind(tmp_path, arm_file):
    before, files = all_blocks(), [{"name": arm_file.name}, {"name": write(tmp_path / "cut.urdf", ARM[:200]).name}]
    with pytest.raises(RuntimeError, match=r"cut\.urdf, line 2"):
        bpy.ops.drawbar.import_urdf(directory=str(tmp_path), files=files)
    assert all_blocks() == before


def test_the_command_imports_with_its_options(tmp_path, capfd):
    file = write(tmp_path / "a.xacro", robot('<xacro:arg name="n" default="a"/>', link("$(arg n)", visual())))
    command = ["import", str(file), "-o", str(tmp_path / "a.blend")]
    assert cli.execute([*command, "--free-base", "--arg", "n:=hull", "--json"]) == 0
    result = json.loads(capfd.readouterr().out.splitlines()[-1])
    assert (result["links"], len(result["problems"])) == (["hull"], 1)
    bpy.ops.wm.open_mainfile(filepath=result["output"])
    assert bpy.data.objects["hull"].drawbar.body.motion == "DYNAMIC"
    assert cli.execute([*command, "--unit", "mm"]) == 1
    assert "--unit is not for robot files" in capfd.readouterr().err


def test_a_mutated_robot_is_refused_or_is_a_rig_without_errors(tmp_path):
    imports = 0
    for seed in range(int(os.environ.get("DRAWBAR_FUZZ", 60))):
        file = write(tmp_path / "arm.urdf", mutated(ARM.encode(), random.Random(seed)))
        try:
            api.import_urdf(file, fixed_base=bool(seed % 2))
        except ModelError:
            assert not any(blocks for kind, blocks in all_blocks().items() if kind != "scenes"), seed
        else:
            assert [problem for problem in api.check() if problem.is_error] == [], seed
            bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.collections])
            imports += 1
    assert imports
