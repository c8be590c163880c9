"""What an animator, a visualiser and a robotics engineer would each try first, by the tools that they would find."""

import math
from itertools import pairwise

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.picking import placing
from mathutils import Matrix, Vector
from robot_files import collision, inertial, joint, limit, link, robot, write
from stage import G, add, cube, curves, empty, floor, key, matrices, position_at, python, select

LYING = (math.pi / 2, 0, 0)


def adopt(parent, *children):
    bpy.context.view_layer.update()
    for child in children:
        child.parent, child.matrix_parent_inverse = parent, parent.matrix_world.inverted()


def click(point, way=(0, 1, 0), back=3.0):
    return placing.Stop(*api.pick_frame(Vector(point) - back * Vector(way), way))


def click_hinge(body, base, pivot):
    sides = placing.sides_for(body.parent, base.parent)
    return placing.join_picked("HINGE", *sides, location=pivot.frame.location, axis=pivot.frame.axis)


def key_servo(hinge, degrees):
    servo = hinge.drawbar.joint.turn.target_position
    servo.enabled = True
    key(servo, "position", {frame: math.radians(angle) for frame, angle in degrees.items()}, "BEZIER")


def test_an_animator_keys_a_crane_changes_a_key_and_sends_it_to_a_farm(scene, tmp_path):
    floor()
    api.add_body(add("cylinder", "Tower", location=(0, 0, 2), depth=4), "STATIC")
    jib, load = cube("Jib", (1.5, 0, 4.2), scale=(7, 0.4, 0.4)), cube("Load", (5.5, 0, 0.5))
    adopt(jib, add("cylinder", "Sheave", radius=0.5, depth=0.6, location=(5, 0, 4.4), rotation=LYING))
    slew = click_hinge(click((5.1, 0, 4.5)), click((0, 0, 1)), click((0.1, 0, 3.9)))
    down = (0, 0, -1)
    wire = placing.route_through("WINCH", [click((-1.5, 0, 4.4), down), click((5.1, 0, 4.5)), click((5.5, 0, 0), down)])
    api.add_body(load, mass=5000)
    scene.frame_end = 96
    key_servo(slew, {24: 0, 96: 20})
    key(wire.drawbar.wire.route[0], "speed", {1: 0, 13: -0.5, 61: -0.5, 73: 0})
    assert (slew.drawbar.joint.body, api.check()) == (jib, [])
    bpy.ops.drawbar.bake()
    assert position_at(load, 96)[2] == pytest.approx(0.5 + 1.25, abs=0.05)

    curves(slew)[0].keyframe_points[1].co_ui.y *= -1
    assert api.bake_state() == "OUTDATED"
    bpy.ops.drawbar.bake()
    place = position_at(load, 96)
    assert math.degrees(math.atan2(place[1], place[0])) == pytest.approx(-20, abs=4)
    scene.frame_set(1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "farm.blend"))
    farm = f"""
import bpy, os
bpy.ops.wm.open_mainfile(filepath={str(tmp_path / "farm.blend")!r}, use_scripts=False)
bpy.context.scene.frame_set(96)
wire = bpy.data.objects["Wire"].evaluated_get(bpy.context.evaluated_depsgraph_get())
print(*bpy.data.objects["Load"].matrix_world.translation, min(v.co.z for v in wire.data.vertices), flush=True)
os._exit(0)
"""
    assert [*map(float, python("-c", farm).stdout.split()[-4:])] == pytest.approx([*place, place[2] + 0.5], abs=0.03)


def cad_part(assembly, name, start, end, width, side=0, kind="cube"):
    """In millimetres, with its origin at the machine's. With a side, it has a mirrored twin that shares its mesh."""
    part, (start, end) = add(kind, name), (Vector((x, side, z)) for x, z in (start, end))
    if kind == "cube":
        turn = Vector((1, 0, 0)).rotation_difference(end - start)
        part.data.transform(Matrix.LocRotScale((start + end) / 2, turn, ((end - start).length / 2, *width)))
    else:
        part.data.transform(Matrix.LocRotScale(start, Matrix.Rotation(math.pi / 2, 3, "X"), (70, 70, width)))
    part.parent = assembly
    if side:
        twin = part.copy()
        twin.scale.y = -1
        bpy.context.collection.objects.link(twin)


def cad_excavator():
    root = empty("EX-200")
    boom = empty("Boom", parent=root)
    stick = empty("Stick", parent=boom)
    bucket = empty("Bucket", parent=stick)
    cad_part(root, "House", (-2500, 1500), (1000, 1500), (1200, 600))
    cad_part(root, "Crawler", (-2000, 450), (2000, 450), (300, 450), 1100)
    for assembly, start, end, side in (
        (boom, (1300, 1800), (4500, 3200), 250),
        (stick, (4500, 3200), (5500, 1200), 150),
    ):
        cad_part(assembly, f"{assembly.name} Plate", start, end, (30, 200), side)
        cad_part(assembly, f"{assembly.name} Pin", start, start, 400, kind="cylinder")
    cad_part(bucket, "Bucket Pin", (5500, 1200), (5500, 1200), 600, kind="cylinder")
    for start, end in (((5200, 1100), (5900, 1100)), ((5900, 1100), (5900, 650)), ((5900, 650), (5350, 100))):
        cad_part(bucket, "Shell", start, end, (500, 20))
    cad_part(bucket, "Cheek", (5400, 800), (5900, 800), (20, 300), 500)
    return root, boom, stick, bucket


@pytest.mark.parametrize("millimetres_by", ["unit scale", "root scale"])
def test_a_visualiser_digs_with_a_nested_cad_excavator_and_exports_it(scene, tmp_path, millimetres_by):
    root, *_, bucket = assemblies = cad_excavator()
    mm = 1.0 if millimetres_by == "unit scale" else 0.001
    scene.unit_settings.scale_length, root.scale, scene.frame_end = 0.001 / mm, [mm] * 3, 60

    def at(x, z):
        return click((x * mm, 0, z * mm), back=3000 * mm)

    hinges = [
        click_hinge(at(3000, 2540), at(-1000, 1500), at(1310, 1800)),
        click_hinge(at(5000, 2200), at(3000, 2540), at(4510, 3200)),
        click_hinge(at(5600, 700), at(5000, 2200), at(5510, 1200)),
    ]
    assert [(each.drawbar.joint.base, each.drawbar.joint.body) for each in hinges] == [*pairwise(assemblies)]
    assert position_at(hinges[1], 1)[::2] == pytest.approx((4500 * mm, 3200 * mm))
    assert [len(body.shapes) for body in api.to_model().bodies] == [3, 3, 3, 6]
    select(bucket)
    bpy.ops.drawbar.shovel_add()
    terrain = api.add_terrain(size=(16_000 * mm, 8000 * mm), resolution=(81, 41))
    for hinge, angles in zip(hinges, ({1: 0, 20: -5, 40: -5, 60: 8}, {15: 0, 45: -15}, {25: 0, 55: -50}), strict=True):
        key_servo(hinge, angles)
    assert api.check() == []
    assert api.shovel_reading(bucket, 60).load > 50
    assert api.terrain_reading(terrain, 60).heights.min() < -0.1

    bpy.ops.drawbar.bake()

    def corners(obj):
        return np.array([matrices([obj], [60])[0, 0] @ (*vertex.co, 1) for vertex in obj.data.vertices])[:, :3]

    names = ("Cheek", "Cheek.001", "Stick Plate.001")
    before = [corners(scene.objects[name]) * 0.001 / mm for name in names]
    scene.frame_set(1)
    bpy.ops.export_scene.fbx(
        filepath=str(tmp_path / "dig.fbx"), bake_anim_use_all_actions=False, bake_anim_use_nla_strips=False
    )
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "dig.fbx"), anim_offset=0)
    assert np.array([corners(bpy.data.objects[name]) for name in names]) == pytest.approx(np.array(before), abs=0.005)


FINGER = (inertial(0.05, [1e-5] * 3), collision('<box size="0.02 0.01 0.04"/>'))
MIMIC = '<mimic joint="grip"/>'
GRIPPER = robot(
    link("world"),
    link("palm", inertial(0.5, [1e-3] * 3)),
    link("left", *FINGER),
    link("right", *FINGER),
    joint("lift", "prismatic", "world", "palm", limit(0, 0.3, 200, 1), xyz="0 0 0.025", axis="0 0 1"),
    joint("grip", "prismatic", "palm", "left", limit(0, 0.04, 20, 0.1), xyz="0 -0.045 0"),
    joint("follow", "prismatic", "palm", "right", limit(0, 0.04, 20, 0.1), MIMIC, xyz="0 0.045 0", axis="0 -1 0"),
)


def grip_and_lift(file, frames):
    """Returns the part's poses and the joints' forces on the frames."""
    bpy.ops.wm.read_homefile(use_empty=True)
    joints = api.import_urdf(file).joints
    floor()
    api.add_body(part := cube("Part", (0, 0.004, 0.015), scale=[0.03] * 3))
    key(joints["grip"].drawbar.joint.slide.target_position, "position", {1: 0, 12: 0.04})
    key(joints["lift"].drawbar.joint.slide.target_position, "position", {14: 0, 30: 0.2}, "BEZIER")
    assert api.check() == []
    return {
        frame: (
            matrices([part], [frame])[0, 0].tolist(),
            [api.joint_reading(joints[name], frame).controller_force for name in ("grip", "lift")],
        )
        for frame in frames
    }


def test_a_robotics_engineer_grips_a_small_part_twice_with_the_same_poses_and_forces(tmp_path):
    file = write(tmp_path / "gripper.urdf", GRIPPER)
    first = grip_and_lift(file, range(1, 49))
    assert first == grip_and_lift(file, range(48, 0, -1))
    pose, forces = first[48]
    assert np.array(pose)[:3, 3] == pytest.approx((0, 0, 0.215), abs=5e-4)
    assert forces == pytest.approx((20, (0.6 + 1000 * 0.03**3) * G), rel=0.01)
