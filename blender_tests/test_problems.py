import math

import bpy
import pytest
from drawbar import api
from pytest import approx
from stage import add, authored_state, cube, drive, empty, key, position_at, save_and_reopen, select


def body(name="Part"):
    obj = cube(name)
    api.add_body(obj)
    return obj


def hinge():
    return api.add_joint("HINGE", body(), body("Base"), name="Pin")


def zero_mass():
    api.add_body(body(), mass=1).mass = 0


def zero_density():
    body().drawbar.body.shapes[0].density = 0


def mass_not_a_number():
    api.add_body(body(), mass=1).mass = math.nan


def impossible_inertia():
    settings = body().drawbar.body
    settings.use_inertia, settings.inertia = True, (1, 1, 5)


def zero_size():
    shape = api.add_shape(body(), "BOX")
    shape.fit, shape.size = "MANUAL", (1, 0, 1)


def zero_scale():
    body().scale.z = 0


def vertex_not_a_number():
    body().data.vertices[0].co.x = math.nan


def far_away():
    body().location.x = 1e9


def empty_mesh():
    body().data.clear_geometry()


def flat_mesh():
    api.add_body(add("plane", "Part"), "DYNAMIC")


def static_mesh_without_faces():
    api.add_body(add("circle", "Part"), "STATIC")


def dynamic_height_field():
    body().drawbar.body.shapes[0].type = "HEIGHT_FIELD"


def no_shape_and_no_mass():
    api.remove_shape(body(), 0)


def deleted_shape_source():
    source = cube("Source")
    api.add_shape(body(), source=source)
    bpy.data.objects.remove(source)


def removed_base():
    bpy.data.objects.remove(hinge().drawbar.joint.base)


def body_deleted_in_the_viewport():
    select(hinge().drawbar.joint.body)
    bpy.ops.object.delete()


def base_no_longer_a_body():
    api.remove_body(hinge().drawbar.joint.base)


def joined_to_itself():
    joint = hinge().drawbar.joint
    joint.base = joint.body


def backwards_range():
    limits = hinge().drawbar.joint.turn.range
    limits.enabled, limits.lower = True, 2


def motor_driven_by_a_simulated_body():
    joint = hinge().drawbar.joint
    joint.turn.target_speed.enabled = True
    variable = drive(joint.turn.target_speed, "speed", "var").variables.new()
    variable.type, variable.targets[0].id = "TRANSFORMS", joint.base


def constrained_to_a_simulated_body():
    follower = cube("Part")
    follower.constraints.new("COPY_LOCATION").target = empty(parent=body("Leader"))
    api.add_body(follower)


def also_a_built_in_rigid_body():
    body()
    bpy.ops.rigidbody.object_add()


def from_a_newer_version():
    body().drawbar.format_version = 99


def too_long():
    bpy.context.scene.frame_end, bpy.context.scene.drawbar.steps_per_second = 1_000_000, 10_000


@pytest.mark.parametrize(
    ("spoil", "subject", "words"),
    [
        (zero_mass, "Part", "mass is 0 kg"),
        (zero_density, "Part", "density is 0"),
        (mass_not_a_number, "Part", "mass is nan"),
        (impossible_inertia, "Part", "no real body"),
        (zero_size, "Part", "box size Y is 0"),
        (zero_scale, "Part", "scale is zero"),
        (vertex_not_a_number, "Part", "not a number"),
        (far_away, "Part", "position X is 1e+09"),
        (empty_mesh, "Part", "mesh is empty"),
        (flat_mesh, "Part", "mesh is flat"),
        (static_mesh_without_faces, "Part", "no faces"),
        (dynamic_height_field, "Part", "dynamic body cannot"),
        (no_shape_and_no_mass, "Part", "neither a solid shape nor a mass"),
        (deleted_shape_source, "Part", "was deleted"),
        (removed_base, "Pin", "its base is not set, or was deleted"),
        (body_deleted_in_the_viewport, "Pin", "its body is not set, or was deleted"),
        (base_no_longer_a_body, "Pin", "Base, is not a body"),
        (joined_to_itself, "Pin", "Part to itself"),
        (backwards_range, "Pin", "Swap its ends"),
        (motor_driven_by_a_simulated_body, "Pin", "depend on the simulated Base"),
        (constrained_to_a_simulated_body, "Part", "depend on the simulated Leader"),
        (also_a_built_in_rigid_body, "Part", "Blender's own rigid bodies"),
        (from_a_newer_version, "Part", "newer Drawbar"),
        (too_long, "Scene", "the limits are"),
    ],
)
def test_bad_input_is_named_and_leaves_the_scene_as_it_was(spoil, subject, words):
    sound = body("Sound")
    spoil()
    before = repr(authored_state())
    (error,) = [problem for problem in api.check() if problem.is_error]
    assert error.subject == subject
    assert words in error.message
    assert position_at(sound, 10) == approx(0)
    with pytest.raises(RuntimeError, match=subject):
        bpy.ops.drawbar.bake()
    assert repr(authored_state()) == before


def test_warnings_do_not_stop_the_simulation():
    keyed = body("Keyed")
    key(keyed, "location", {1: (0, 0, 0), 10: (5, 0, 0)})
    api.add_body(add("torus", "Ring", location=(5, 5, 0)), shape="DECOMPOSITION")
    assert {(problem.subject, problem.is_error) for problem in api.check()} == {
        ("Keyed", False),
        ("Ring", False),
    }
    assert position_at(keyed, 25) == approx((0, 0, -9.81 / 2), abs=1e-5)


def test_a_failure_half_way_keeps_the_last_good_frame_and_names_its_cause():
    falling = body("Falling")
    falling.location.x = 5
    limits = hinge().drawbar.joint.turn.range
    limits.enabled = True
    key(limits, "lower", {1: 0, 13: 2}, "CONSTANT")
    before = authored_state()
    assert position_at(falling, 25) == approx(position_at(falling, 13), abs=0.03)
    assert "Pin: the range runs from" in str(api.check()[0])
    with pytest.raises(api.ModelError, match=r"stopped on frame 1[23]"):
        api.bake()
    assert authored_state() == before


def test_an_empty_scene_has_nothing_to_bake():
    with pytest.raises(api.ModelError, match="nothing to bake"):
        api.bake()


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda obj: api.add_body(obj, "FLYING"), "Choose from AUTO, DYNAMIC"),
        (lambda obj: api.add_body(obj, mass=-1), "mass is -1 kg"),
        (lambda obj: api.add_shape(obj), "not a body"),
        (lambda obj: api.add_joint("HINGE", obj, obj), "to itself"),
        (lambda obj: api.add_joint("HINGE", obj, axis=(0, 0, 0)), "axis is zero"),
        (lambda obj: api.add_joint("HINGE", None), "None is not one"),
        (lambda obj: api.add_actuator(obj, None), "None is not one"),
        (lambda obj: api.add_contact_material("Steel", "Wood"), "'Steel' is not one"),
        (lambda obj: api.joint_reading(obj, math.nan), "the frame is nan"),
        (lambda obj: api.set_collisions("No", "Such", False), "no such group"),
        (lambda obj: api.add_example("teapot"), "wrecking_ball"),
    ],
)
def test_a_bad_call_changes_nothing(call, words):
    obj = cube()
    before = authored_state()
    with pytest.raises(api.ModelError, match=words):
        call(obj)
    assert not obj.drawbar.body.enabled
    assert authored_state() == before


def test_files_store_their_format_version(tmp_path):
    cube().drawbar.body.enabled = True
    scene = save_and_reopen(tmp_path / "scene.blend")
    assert (scene.drawbar.format_version, scene.objects[0].drawbar.format_version) == (1, 1)


def deforming():
    obj = body()
    obj.shape_key_add()
    raised = obj.shape_key_add()
    raised.data[0].co.z += 1
    key(raised, "value", {1: 0, 25: 1})


def with_an_animated_part():
    root = empty("Part")
    key(cube("Arm", parent=root), "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    api.add_body(root, "KINEMATIC")


def under_a_growing_parent():
    obj = cube("Part", parent=empty())
    key(obj.parent, "scale", {1: (1, 1, 1), 9: (2, 2, 2)})
    api.add_body(obj)


def with_instances():
    obj = body()
    bpy.ops.node.new_geometry_nodes_modifier()
    nodes, links = obj.modifiers[0].node_group.nodes, obj.modifiers[0].node_group.links
    instance, join = nodes.new("GeometryNodeGeometryToInstance"), nodes.new("GeometryNodeJoinGeometry")
    links.new(nodes["Group Input"].outputs[0], instance.inputs[0])
    for output in (instance.outputs[0], nodes["Group Input"].outputs[0]):
        links.new(output, join.inputs[0])
    links.new(join.outputs[0], nodes["Group Output"].inputs[0])


def in_a_background_scene():
    obj = body()
    background = bpy.context.scene.background_set = bpy.data.scenes.new("Part")
    background.collection.objects.link(obj)
    bpy.context.scene.collection.objects.unlink(obj)


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (deforming, "mesh deforms"),
        (with_an_animated_part, "Arm is animated"),
        (under_a_growing_parent, "keep their first size"),
        (with_instances, "Realize Instances"),
        (in_a_background_scene, "not simulated"),
    ],
)
def test_what_is_on_screen_but_not_simulated_gets_a_warning(build, words):
    build()
    (warning,) = api.check()
    assert (warning.subject, warning.is_error) == ("Part", False)
    assert words in warning.message
