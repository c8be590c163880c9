import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.fingerprint import fingerprint
from drawbar.addon.playback import player
from mathutils import Matrix
from pytest import approx
from stage import (
    G,
    add,
    authored_state,
    cube,
    drive,
    empty,
    floor,
    key,
    lowest_point,
    matrices,
    matrix_at,
    position_at,
    save_and_reopen,
    select,
)


def falling_cube(**transform):
    obj = cube(**transform)
    api.add_body(obj)
    return obj


def tumbling_scene():
    floor()
    objects = [
        falling_cube(name=f"Cube {index}", location=(0.3 * index, 0, 1 + 1.2 * index), rotation_euler=(index, 0.3, 0))
        for index in range(3)
    ]
    motor = api.add_joint("HINGE", objects[2], objects[1]).drawbar.joint.turn.target_speed
    motor.enabled = True
    key(motor, "speed", {1: 0, 25: 4}, "BEZIER")
    return objects


@pytest.mark.parametrize(("fps", "base", "start"), [(24, 1, 1), (24, 1.001, 1001), (60, 1, 0), (7, 1, -20)])
def test_a_fall_takes_the_same_time_at_any_frame_rate_and_start(scene, fps, base, start):
    scene.render.fps, scene.render.fps_base = fps, base
    if start < 0:
        bpy.context.preferences.edit.use_negative_frames = True
    scene.frame_start = start
    scene.frame_end = scene.frame_start + fps
    assert position_at(falling_cube(), scene.frame_end)[2] == approx(-G * base**2 / 2, abs=5e-5)


def test_time_scale_warm_up_step_rate_and_gravity_all_act(scene):
    obj = falling_cube()
    scene.drawbar.time_scale = 0.5
    assert position_at(obj, 25)[2] == approx(-G / 8, abs=1e-5)
    scene.drawbar.warm_up = 1
    assert position_at(obj, 1)[2] == approx(-G / 2, abs=1e-5)
    scene.gravity = (2, 0, 0)
    assert position_at(obj, 25) == approx((2.25, 0, 0), abs=1e-5)
    scene.drawbar.steps_per_second = 10
    assert position_at(obj, 1 + 2.4)[0] == approx((1 + 1.1**2) / 2, abs=1e-5)
    scene.use_gravity = False
    assert position_at(obj, 25) == approx(0)


def test_time_stretching_slows_the_simulation_like_any_animation(scene):
    scene.render.frame_map_old, scene.render.frame_map_new, scene.frame_start, scene.frame_end = 50, 100, 2, 50
    obj = falling_cube()
    assert position_at(obj, 50)[2] == approx(-G / 2, abs=1e-4)
    api.bake()
    assert position_at(obj, 50)[2] == approx(-G / 2, abs=1e-4)


def test_playback_can_be_switched_off(scene):
    obj = falling_cube()
    position_at(obj, 10)
    scene.drawbar.use_playback = False
    assert position_at(obj, 10) == approx(0)


@pytest.mark.parametrize(("gravity", "fall"), [(-9.81, 100 * G / 2), (-100, 50)])
def test_unit_scale_converts_lengths_and_gravity(scene, gravity, fall):
    scene.unit_settings.scale_length, scene.gravity.z = 0.01, gravity
    obj = falling_cube(scale=(10, 10, 10))
    obj.drawbar.body.velocity = (30, 0, 0)
    assert api.to_model().bodies[0].mass_properties().mass == approx(1)
    assert position_at(obj, 25) == approx((30, 0, -fall), rel=1e-5)


def test_the_order_of_frames_does_not_matter(tmp_path):
    names = [obj.name for obj in tumbling_scene()]
    frames = np.arange(1, 25.1, 0.75)
    in_order = matrices([bpy.data.objects[name] for name in names], frames)
    save_and_reopen(tmp_path / "scene.blend")
    order = np.random.default_rng(1).permutation(len(frames))
    assert (matrices([bpy.data.objects[name] for name in names], frames[order]) == in_order[order]).all()


def test_playing_and_saving_at_any_frame_damage_nothing(tmp_path):
    obj = tumbling_scene()[0]
    before, shown = authored_state(), matrix_at(obj, 17)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert (np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world) == shown).all()
    assert authored_state() == before
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "scene.blend")) as (stored, _):
        assert sorted(stored.objects) == before["blocks"][0]
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    assert authored_state() == before


def test_moving_a_body_at_any_frame_edits_its_start():
    obj = falling_cube()
    position_at(obj, 13)
    obj.location.x = 3
    assert position_at(obj, 25) == approx((3, 0, -G / 2), abs=1e-5)


def test_edits_to_meshes_modifiers_and_materials_are_noticed():
    ground, obj = floor(), falling_cube(location=(0, 0, 2))
    assert position_at(obj, 25)[2] == approx(0.5, abs=1e-3)
    obj.data.transform(Matrix.Scale(0.5, 4))
    assert position_at(obj, 25)[2] == approx(0.25, abs=1e-3)
    modifier = ground.modifiers.new("Lift", "DISPLACE")
    assert position_at(obj, 25)[2] == approx(0.75, abs=1e-3)
    modifier.strength = 2
    assert position_at(obj, 25)[2] == approx(1.25, abs=1e-3)
    obj.drawbar.body.shapes[0].restitution = 1
    assert position_at(obj, 1 + 48 * math.sqrt(1.5 / G))[2] == approx(2, abs=0.01)


def test_an_edit_to_a_geometry_nodes_tree_is_noticed():
    ground, obj = floor(), falling_cube(location=(0, 0, 3))
    select(ground)
    bpy.ops.node.new_geometry_nodes_modifier()
    tree = ground.modifiers[0].node_group
    move = tree.nodes.new("GeometryNodeTransform")
    tree.links.new(tree.nodes["Group Input"].outputs[0], move.inputs[0])
    tree.links.new(move.outputs[0], tree.nodes["Group Output"].inputs[0])
    for height in (1, 2):
        move.inputs["Translation"].default_value.z = height
        assert position_at(obj, 25)[2] == approx(height + 0.5, abs=1e-3)


def test_duplicating_and_deleting_mid_simulation(scene):
    obj = falling_cube()
    position_at(obj, 10)
    bpy.ops.object.duplicate()
    twin = bpy.context.object
    twin.location.x = 5
    assert [position_at(each, 25)[0] for each in (obj, twin)] == approx([0, 5])
    bpy.data.objects.remove(obj)
    assert position_at(twin, 25) == approx((5, 0, -G / 2), abs=1e-5)
    assert authored_state()["blocks"][0] == [twin.name]


def keyed(pusher):
    key(pusher, "location", {1: (0, 0, 0.5), 25: (2, 0, 0.5)})


def driven(pusher):
    drive(pusher, "location", "(frame - 1) / 12", 0)


def driven_by_the_scene(pusher):
    scene = bpy.context.scene
    scene["travel"] = 0.0
    for frame, travel in ((1, 0.0), (25, 2.0)):
        scene["travel"] = travel
        scene.keyframe_insert('["travel"]', frame=frame)
    variable = drive(pusher, "location", "travel", 0).variables.new()
    variable.name, variable.targets[0].id_type = "travel", "SCENE"
    variable.targets[0].id, variable.targets[0].data_path = scene, '["travel"]'


def constrained(pusher):
    target = empty()
    keyed(target)
    pusher.constraints.new("COPY_LOCATION").target = target


def parented(pusher):
    pusher.parent = empty()
    key(pusher.parent, "location", {1: (0, 0, 0), 25: (2, 0, 0)})


def on_a_bone(pusher):
    bpy.ops.object.armature_add()
    pusher.parent, pusher.parent_type, pusher.parent_bone = bpy.context.object, "BONE", "Bone"
    pusher.location = (0, -0.5, 0)
    key(pusher.parent.pose.bones[0], "location", {1: (0, 0, 0), 25: (2, 0, 0)})


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("animate", [keyed, driven, driven_by_the_scene, constrained, parented, on_a_bone])
def test_animated_objects_push_others(animate, hidden):
    floor().drawbar.body.shapes[0].friction = 2
    pusher, crate = cube("Pusher", (0, 0, 0.5)), falling_cube(location=(1.5, 0, 0.2), scale=(1, 1, 0.4))
    pusher.modifiers.new("Triangles", "TRIANGULATE")
    animate(pusher)
    api.add_body(pusher, "KINEMATIC")
    pusher.hide_viewport = pusher.hide_render = hidden
    before = authored_state()
    played = position_at(crate, 24)
    assert played[0] == approx(2.96, abs=0.1)
    assert authored_state() == before
    api.bake()
    assert position_at(crate, 24) == approx(played, abs=1e-5)


def test_a_static_body_that_is_animated_moves_too():
    lift, crate = cube("Lift"), falling_cube(location=(0, 0, 1))
    key(lift, "location", {1: (0, 0, 0), 25: (0, 0, 1)})
    api.add_body(lift, "STATIC")
    assert position_at(crate, 25)[2] == approx(2, abs=1e-3)


def test_a_kinematic_body_without_keys_keeps_its_velocity():
    obj = cube()
    settings = api.add_body(obj, "KINEMATIC")
    settings.velocity, settings.angular_velocity = (1, 0, 0), (0, 0, 1)
    assert matrix_at(obj, 25) == approx(np.array(Matrix.Translation((1, 0, 0)) @ Matrix.Rotation(1, 4, "Z")), abs=1e-5)


def test_a_keyed_child_of_a_simulated_body_rides_along_and_pushes(scene):
    scene.use_gravity = False
    carrier, target = falling_cube(name="Carrier"), falling_cube(name="Target", location=(4, 3, 0))
    carrier.drawbar.body.velocity = (4, 0, 0)
    ram = cube("Ram", parent=carrier)
    key(ram, "location", {1: (0, 0, 0), 22: (0, 2, 0), 25: (0, 2.2, 0)})
    api.add_body(ram)
    assert api.check() == []
    assert position_at(carrier, 25) == approx((4, 0, 0), abs=1e-5)
    assert np.linalg.norm(position_at(target, 25) - (4, 3, 0)) > 0.1


def test_a_body_is_handed_from_keys_to_physics_with_its_velocity(scene):
    scene.frame_end = 49
    obj = cube()
    key(obj, "location", {1: (0, 0, 0), 25: (3, 0, 2)})
    key(api.add_body(obj, "DYNAMIC"), "follow_animation", {1: True, 25: False})
    before = authored_state()
    for _ in ("played", "baked"):
        assert position_at(obj, 13) == approx((1.5, 0, 1), abs=1e-4)
        assert position_at(obj, 49) == approx((6, 0, 4 - G / 2), abs=0.03)
        api.bake()
    api.clear_bake()
    assert authored_state() == before


@pytest.mark.parametrize("animate", ["keys", "driver"])
def test_a_motor_follows_its_keys_or_driver(animate):
    wheel = cube()
    motor = api.add_joint("HINGE", wheel).drawbar.joint.turn.target_speed
    motor.enabled = True
    if animate == "keys":
        key(motor, "speed", {1: 0, 25: 2})
    else:
        drive(motor, "speed", "(frame - 1) / 12")
    assert matrix_at(wheel, 25) == approx(np.array(Matrix.Rotation(1, 4, "Z")), abs=1e-4)


def test_keyed_limits_ranges_and_switches_act(scene):
    scene.use_gravity, scene.frame_end, scene.unit_settings.scale_length = False, 97, 0.5
    slider = cube()
    api.add_body(slider, mass=10)
    joint = api.add_joint("PRISMATIC", slider, axis=(1, 0, 0)).drawbar.joint
    joint.slide.target_speed.speed, joint.slide.target_speed.use_limit, joint.slide.target_speed.max_force = (
        100,
        True,
        10,
    )
    key(joint.slide.target_speed, "enabled", {1: False, 25: True})
    joint.slide.range.enabled = True
    key(joint.slide.range, "upper", {73: 2, 85: 3})
    assert [position_at(slider, frame)[0] for frame in (25, 49, 70, 97)] == approx([0, 1, 2, 3], abs=0.01)


def scaled(obj):
    obj.scale = (2, 0.5, 1.5)


def mirrored(obj):
    obj.scale = (-1, 2, 1)


def off_centre(obj):
    obj.data.transform(Matrix.Translation((3, 1, 0.2)))


def with_modifier(obj):
    obj.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, -1)


def under_a_turned_mirrored_parent(obj):
    obj.parent = empty(rotation_euler=(0.2, 0.1, 1), scale=(-1.5, 1.5, 1.5))


def under_a_stretched_parent(obj):
    obj.parent = empty(rotation_euler=(0.1, 0, 1), scale=(1, 2, 1.3))


def under_a_keyed_parent(obj):
    obj.parent = empty()
    key(obj.parent, "rotation_euler", {1: (0, 0, 0), 97: (0, 3, 9)})


def under_a_simulated_parent(obj):
    obj.parent = empty(parent=cube("Parent", (6, 0, 1), rotation_euler=(0.3, 0, 0)), location=(-6, 0, 0))
    api.add_body(obj.parent.parent)


def with_deltas(obj):
    obj.delta_location, obj.delta_rotation_euler, obj.delta_scale = (1, 0, 0.5), (0.3, 0.2, 0.1), (1, 2, 1)


def with_a_constraint_and_a_driver(obj):
    obj.constraints.new("COPY_ROTATION").target = empty(rotation_euler=(0.5, 0.2, 0))
    drive(obj, "location", "2", 0)


def in_quaternions(obj):
    obj.rotation_mode = "QUATERNION"


def in_axis_angle(obj):
    obj.rotation_mode = "AXIS_ANGLE"


def in_zxy(obj):
    obj.rotation_mode = "ZXY"


@pytest.mark.parametrize(
    "untidy",
    [
        scaled,
        mirrored,
        off_centre,
        with_modifier,
        under_a_turned_mirrored_parent,
        under_a_stretched_parent,
        under_a_keyed_parent,
        under_a_simulated_parent,
        with_deltas,
        with_a_constraint_and_a_driver,
        in_quaternions,
        in_axis_angle,
        in_zxy,
    ],
)
def test_an_untidy_object_lands_on_the_floor_and_bakes_as_it_plays(scene, untidy):
    scene.frame_end = 97
    floor()
    obj = cube(location=(0, 0, 4), rotation_euler=(0.4, 0.5, 0.6))
    untidy(obj)
    authored = matrix_at(obj, 1)
    api.add_body(obj, "DYNAMIC").angular_velocity = (1, 4, 2)
    before = authored_state()
    assert matrix_at(obj, 1.001) == approx(authored, abs=2e-3)
    assert lowest_point(obj, 97) == approx(0, abs=1e-3)
    frames, between = range(1, 98, 3), np.arange(1.5, 14)
    played, played_between = matrices([obj], frames), matrices([obj], between)
    assert np.linalg.det(played) == approx(np.linalg.det(authored), rel=1e-4)
    api.bake()
    assert api.bake_state() == "CURRENT"
    assert matrices([obj], frames) == approx(played, abs=1e-4)
    assert matrices([obj], between) == approx(played_between, abs=0.08)
    api.clear_bake()
    assert authored_state() == before


def test_keys_on_scale_still_show():
    obj = falling_cube()
    key(obj, "scale", {1: (1, 1, 1), 25: (2, 3, 4)})
    for _ in ("played", "baked"):
        assert matrix_at(obj, 25) == approx(np.array(Matrix.LocRotScale((0, 0, -G / 2), None, (2, 3, 4))), abs=1e-4)
        api.bake()


def render(scene, path, frame):
    scene.frame_set(frame)
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return pixels(path)


def pixels(path):
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels).reshape(-1, 4)[:, 3]


def test_renders_with_motion_blur_match_the_bake(scene, tmp_path):
    scene.render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 16, False
    scene.render.resolution_x = scene.render.resolution_y = 48
    scene.render.film_transparent = scene.render.use_motion_blur = True
    scene.render.motion_blur_shutter = 1
    bpy.ops.object.camera_add(location=(0, -10, 0), rotation=(math.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    ball = add("uv_sphere", radius=0.5, location=(-3, 0, 0))
    motor = api.add_joint("PRISMATIC", ball, axis="X").drawbar.joint.slide.target_speed
    motor.enabled = True
    key(motor, "speed", {1: 20, 9: 30})
    scene.frame_end, scene.render.filepath = 6, str(tmp_path / "frame#")
    before = authored_state()
    bpy.ops.render.render(animation=True)
    assert authored_state() == before
    still = render(scene, tmp_path / "still.png", 4)
    shown = np.array(ball.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)
    assert shown == approx(matrix_at(ball, 4))
    api.bake()
    baked = render(scene, tmp_path / "baked.png", 4)
    scene.render.use_motion_blur = False
    sharp = render(scene, tmp_path / "sharp.png", 4)
    assert np.abs(sharp - baked).sum() > 0.3 * baked.sum()
    for unbaked in (still, pixels(tmp_path / "frame4.png")):
        assert np.abs(unbaked - baked).sum() < 0.05 * baked.sum()


def test_edits_to_weights_creases_and_pinned_shape_keys_are_noticed():
    ground, obj = floor(), falling_cube(location=(0, 0, 3))
    group = ground.vertex_groups.new()
    ground.modifiers.new("Lift", "DISPLACE").vertex_group = group.name
    for weight in (0.2, 1):
        group.add(range(4), weight, "REPLACE")
        assert position_at(obj, 25)[2] == approx(0.5 + weight / 2, abs=1e-3)
    ground.shape_key_add()
    raised = ground.shape_key_add()
    raised.value = 0
    for point in raised.data:
        point.co.z += 1
    assert position_at(obj, 25)[2] == approx(1, abs=1e-3)
    ground.active_shape_key_index, ground.show_only_shape_key = 1, True
    assert position_at(obj, 25)[2] == approx(2, abs=1e-3)
    obj.modifiers.new("Smooth", "SUBSURF")
    creases = obj.data.edge_creases_ensure()
    assert position_at(obj, 25)[2] < 1.95
    creases.data.foreach_set("value", [1.0] * 12)
    obj.data.update()
    assert position_at(obj, 25)[2] == approx(2, abs=1e-3)


def test_a_closed_room_holds_what_starts_inside_it():
    api.add_body(cube("Room", (0, 0, 5), scale=(10, 10, 10)), "STATIC")
    assert position_at(falling_cube(location=(1, 2, 2)), 25)[2] == approx(0.5, abs=1e-3)


@pytest.mark.parametrize("mirror", [1, -1])
def test_a_mirrored_rig_moves_as_its_mirror_image(mirror):
    root, arm = empty(), cube(location=(1, 0, 0))
    joint = api.add_joint("HINGE", arm, location=(0, 0, 0), axis="Y")
    limits = joint.drawbar.joint.turn.range
    limits.enabled, limits.lower, limits.upper = True, 0, 0.5
    arm.parent = joint.parent = root
    root.scale.x = mirror
    assert position_at(arm, 25) == approx((mirror * math.cos(0.5), 0, -math.sin(0.5)), abs=1e-3)


def _set_mass(obj):
    obj.drawbar.body.mass = 4


def _set_one_lane(obj):
    obj.drawbar.body.force[0] = 2


def _move(obj):
    obj.location.x += 1


@pytest.mark.parametrize(("edit", "expected"), [(_set_mass, 0.5), (_set_one_lane, 0.5), (_move, 2)])
def test_a_script_that_steps_through_a_large_rig_is_not_hashed_but_its_edits_count(scene, monkeypatch, edit, expected):
    scene.use_gravity = False
    objects = [empty(f"Body {index}", location=(0, index, 0)) for index in range(220)]
    for obj in objects:
        api.add_body(obj, mass=2).force = (4, 0, 0)
    for frame in range(20, 23):
        scene.frame_set(frame)
    hashed = []
    monkeypatch.setattr(player, "fingerprint", lambda scene: hashed.append(scene) or fingerprint(scene))
    scene.frame_set(23)
    scene.frame_set(24)
    assert not hashed
    edit(objects[0])
    scene.frame_set(25)
    assert [obj.matrix_world.translation.x for obj in objects[:2]] == approx([expected, 1])
    hashed.clear()
    scene.frame_set(10)
    assert hashed
