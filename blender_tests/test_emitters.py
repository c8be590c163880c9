import bpy
import numpy as np
import pytest
from drawbar import api
from hopper import drawn, hopper, instances_of
from mathutils import Matrix
from pytest import approx
from stage import add, authored_state, cube, empty, floor, key, matrix_at, position_at, select


def errors():
    return [str(problem) for problem in api.check() if problem.is_error]


def test_the_button_makes_the_active_object_emit_the_selected_ones(scene):
    floor()
    brick, chute = cube("Brick", (0, 0, 0.1), scale=(0.2, 0.1, 0.06)), cube("Chute", (0, 0, 2), scale=(2, 2, 1))
    before = authored_state()
    select(brick, chute)
    bpy.ops.drawbar.emitter_add()
    assert api.check() == []
    reading = api.emitter_reading(chute, 25)
    assert reading.count == approx(100, abs=1) and set(reading.templates) == {brick}
    assert len(drawn(chute, 25)) == reading.count and len(drawn(chute, 1)) == 0
    assert chute.hide_render and len(scene.objects) == 4
    bpy.ops.drawbar.emitter_remove()
    assert authored_state() == before and not bpy.data.node_groups
    assert (chute.hide_render, chute.display_type, chute.drawbar.body.enabled) == (False, "TEXTURED", False)


@pytest.mark.parametrize("kind", ["plane", "empty", "body"])
def test_what_has_no_volume_to_give_gets_a_box(kind):
    brick = cube("Brick", (5, 0, 0), scale=(0.1,) * 3)
    chute = {"plane": lambda: add("plane"), "empty": empty, "body": cube}[kind]()
    if kind == "body":
        api.add_body(chute, "STATIC")
    api.add_emitter(chute, brick, rate=24)
    assert api.check() == [] and api.emitter_reading(chute, 13).count == approx(12, abs=1)


def test_a_template_that_is_a_body_gives_its_mass_and_is_not_simulated():
    chute, brick = hopper(rate=48, quantity="MASS")
    api.add_body(brick, "DYNAMIC", mass=4)
    assert api.emitter_reading(chute, 25).count == approx(12, abs=1)
    assert position_at(brick, 25) == approx((9, 0, 1))
    assert [body.name for body in api.to_model().bodies] == ["Chute"]


def test_a_collection_gives_each_of_its_objects_and_weights_set_the_mix(scene):
    chute, brick = hopper(rate=300)
    stones = bpy.data.collections.new("Stones")
    for name in "AB":
        stone = add("ico_sphere", name, radius=0.05, subdivisions=1)
        scene.collection.objects.unlink(stone)
        stones.objects.link(stone)
    api.add_template(chute, stones, weight=2)
    reading = api.emitter_reading(chute, 25)
    assert [reading.templates.count(obj) for obj in (brick, *stones.objects)] == approx([100] * 3, abs=25)
    assert [name for name, _ in drawn(chute, 25).values()] == [obj.name for obj in reading.templates]
    stones.objects[0].scale.x = 2
    assert not np.array_equal(api.emitter_reading(chute, 25).poses, reading.poses)


@pytest.mark.parametrize("unit", [1, 0.01])
def test_a_compound_is_drawn_as_it_collides_wherever_its_origin_is(scene, unit):
    scene.unit_settings.scale_length, scene.frame_end = unit, 49
    floor(100 / unit)
    root = empty("Step", location=np.divide((7, 0, 3), unit), scale=np.divide((-0.2, 0.2, 0.2), unit))
    for name, location in (("Low", (4, 0, 0)), ("High", (4.5, 0, 1))):
        cube(name, location).parent = root
    scene.objects["High"].modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 1, 0)
    chute = cube("Chute", (0, 0, 0.6 / unit), scale=np.divide((1, 1, 1), unit))
    api.add_emitter(chute, root, maximum=1)
    assert api.to_model().emitters[0].templates[0].body.mass_properties().mass == approx(24, rel=1e-4)
    matrix_at(chute, 49)
    heights = [
        (each.matrix_world @ vertex.co).z * unit
        for each in bpy.context.evaluated_depsgraph_get().object_instances
        if each.is_instance and each.object.type == "MESH"
        for vertex in each.object.data.vertices
    ]
    assert len(heights) == 24 and min(heights) == approx(0, abs=2e-3)


def test_many_templates_are_each_drawn_as_themselves():
    chute, _ = hopper()
    for number in range(14):
        api.add_template(chute, cube(f"Chip {number}", scale=(0.05,) * 3))
    names = [obj.name for obj in api.emitter_reading(chute, 25).templates]
    assert [name for name, _ in drawn(chute, 25).values()] == names and len(set(names)) == 15


def test_keys_steer_the_rate_and_the_velocity_along_the_axes_on_screen(scene):
    scene.use_gravity = False
    chute, _ = hopper()
    chute.scale.x, chute.rotation_euler.z = -2, np.pi / 2
    emitter = chute.drawbar.emitter
    emitter.spread = 0
    key(emitter, "rate", {1: 0, 7: 24, 19: 0}, "CONSTANT")
    key(emitter, "velocity", {1: (0, 0, 0), 7: (3, 0, 0)}, "CONSTANT")
    assert [api.emitter_reading(chute, frame).count for frame in (6, 25)] == approx([0, 12], abs=1)
    before, after = (api.emitter_reading(chute, frame).poses[0, :3] for frame in (8, 9))
    assert (after - before) * 24 == approx((0, -3, 0), abs=1e-3)


def test_an_emitter_rides_on_a_body_and_a_seed_repeats(scene):
    scene.use_gravity = False
    chute, _ = hopper(rate=24)
    chute.parent = cart = cube("Cart", (0, 0, -5))
    api.add_body(cart, "DYNAMIC").velocity = (10, 0, 0)
    first = api.emitter_reading(chute, 25).poses
    assert first[:, 0] == approx(10, abs=1.2)
    for seed in (1, 0):
        chute.drawbar.emitter.seed = seed
        assert np.array_equal(api.emitter_reading(chute, 25).poses, first) == (seed == 0)


def test_a_sink_takes_its_templates_while_it_is_open(scene):
    chute, brick = hopper(rate=48, maximum=12)
    api.add_template(chute, ball := add("uv_sphere", "Ball", radius=0.05, location=(8, 0, 0)))
    pit = cube("Pit", (0, 0, -30), scale=(9, 9, 60))
    select(pit)
    bpy.ops.drawbar.sink_add()
    select(brick, pit)
    bpy.ops.drawbar.template_add(role="SINK")
    key(pit.drawbar.sink, "is_open", {1: False, 23: True})
    bricks = api.emitter_reading(chute, 22).templates.count(brick)
    assert api.sink_reading(pit, 22).count == 0 and bricks
    assert set(api.emitter_reading(chute, 25).templates) == {ball}
    taken = api.sink_reading(pit, 25)
    assert (taken.count, taken.mass, taken.volume) == approx((bricks, 1.2 * bricks, 1.2e-3 * bricks), rel=1e-4)
    bpy.ops.drawbar.template_remove(role="SINK")
    assert "does nothing" in api.check()[0].message
    bpy.ops.drawbar.sink_remove()
    assert not pit.hide_render and api.check() == []


def test_a_duplicated_emitter_gets_instances_of_its_own_and_a_deleted_one_leaves_none(scene):
    chute, _ = hopper(rate=24)
    select(chute)
    bpy.ops.object.duplicate()
    twin = bpy.context.object
    twin.location.x = 5
    api.check()
    assert min(matrix[0, 3] for _, matrix in drawn(twin, 13).values()) > 3 and len(drawn(chute, 13)) == 12
    left = instances_of(twin)
    bpy.ops.object.delete()
    assert len(drawn(chute, 14)) == 13 and not left.data.vertices


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda chute, _: api.remove_template(chute, 0), "Chute: it has no templates"),
        (lambda _, brick: setattr(brick, "scale", (3, 3, 3)), "Chute: it is too small for Brick"),
        (lambda chute, _: setattr(chute.drawbar.emitter, "rate", 1e7), "Chute: its rate comes to 10,000,000 bodies a"),
        (lambda chute, _: key(chute.drawbar.emitter, "rate", {1: 1, 20: 1e6}), "Chute: its rate comes to 1,000,000"),
        (lambda _, brick: bpy.data.objects.remove(brick), "Chute: its template 1 is not set, or was deleted"),
        (lambda _, brick: (select(brick), bpy.ops.object.delete()), "Chute: its template 1 is not set, or was deleted"),
        (lambda _, brick: brick.data.clear_geometry(), "Brick: it is a template without a solid shape"),
        (lambda _, brick: brick.data.transform(Matrix.Scale(0, 4, (0, 0, 1))), "Brick: "),
        (lambda _, brick: api.add_joint("HINGE", brick), "Brick Hinge: Brick is a template"),
        (lambda chute, brick: setattr(chute, "parent", brick), "Chute: it is itself a part of its template Brick"),
    ],
)
def test_what_is_wrong_is_said_once(spoil, message):
    chute, brick = hopper()
    assert errors() == []
    spoil(chute, brick)
    (error,) = errors()
    assert error.startswith(message)
    assert len(drawn(chute, 5)) == 0


def test_too_many_bodies_are_refused_before_simulating(scene):
    chute, _ = hopper(rate=50_000)
    scene.frame_end = 250
    assert "bodies by the last frame" in errors()[0]
    chute.drawbar.emitter.rate = 1000
    scene.frame_end = 1500
    with pytest.raises(api.ModelError, match="emitted bodies need"):
        api.bake()
    chute.drawbar.emitter.rate, scene.frame_end = 30, 79_000
    assert "the cache needs" in errors()[0]


def test_room_grows_with_the_frames_unless_it_is_set(scene):
    chute, _ = hopper(rate=240)
    scene.frame_end = 1001
    assert api.to_model().emitters[0].max_bodies >= 10_000
    chute.drawbar.emitter.use_max_bodies, chute.drawbar.emitter.max_bodies = True, 20
    with pytest.raises(api.SimulationError, match="no room for more"):
        api.emitter_reading(chute, 10)


@pytest.mark.parametrize("arguments", [{"templates": "Brick"}, {"rate": -1}, {"quantity": "TONNES"}])
def test_bad_arguments_change_nothing(scene, arguments):
    chute = cube()
    with pytest.raises(api.ModelError):
        api.add_emitter(chute, **arguments)
    assert not chute.drawbar.body.enabled and len(scene.objects) == 1
