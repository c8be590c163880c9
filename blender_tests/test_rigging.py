import math

import bpy
import drawbar
import numpy as np
import pytest
from drawbar import api, solver
from pytest import approx
from stage import add, authored_state, cube, empty, floor, key, position_at, python, save_and_reopen, select


def only_body():
    (body,) = api.to_model().bodies
    return body


@pytest.mark.parametrize(
    ("kind", "options", "scale", "shape", "volume"),
    [
        ("cube", {}, (1, 2, -0.5), solver.Box, 8),
        ("uv_sphere", {}, (2, 2, 2), solver.Sphere, 32 / 3 * math.pi),
        ("cylinder", {}, (1, 1, 0.1), solver.Cylinder, 0.2 * math.pi),
        ("cylinder", {"vertices": 6}, (1, 1, 1), solver.ConvexHull, 3 * math.sqrt(3)),
        ("cone", {"vertices": 4}, (1, 1, 1), solver.ConvexHull, 4 / 3),
    ],
)
def test_a_new_body_gets_a_fitting_shape_and_mass(kind, options, scale, shape, volume):
    add(kind, **options).scale = scale
    assert bpy.ops.drawbar.body_add(motion="DYNAMIC") == {"FINISHED"}
    assert [type(each) for each in only_body().shapes] == [shape]
    assert only_body().mass_properties().mass == approx(1000 * volume, rel=1e-5)


def test_a_cylinder_is_recognised_along_any_axis():
    wheel = add("cylinder", depth=0.4, rotation=(math.pi / 2, 0, 0))
    bpy.ops.object.transform_apply()
    api.add_body(wheel)
    inertia = np.diag(only_body().mass_properties().inertia)
    assert isinstance(only_body().shapes[0], solver.Cylinder)
    assert inertia[1] / inertia[0] == approx(0.5 / (0.25 + 0.4**2 / 12))


def test_a_static_container_stays_hollow():
    crate = add(size=2)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="DESELECT")
    bpy.ops.object.mode_set(mode="OBJECT")
    max(crate.data.polygons, key=lambda face: face.center.z).select = True
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.delete(type="FACE")
    bpy.ops.object.mode_set(mode="OBJECT")
    api.add_body(crate, "STATIC")
    ball = add("uv_sphere", radius=0.2, location=(0, 0, 1.5))
    api.add_body(ball)
    assert position_at(ball, 25) == approx((0, 0, -0.8), abs=1e-3)


@pytest.mark.parametrize(
    ("kind", "shape"),
    [
        ("BOX", solver.Box),
        ("SPHERE", solver.Sphere),
        ("CAPSULE", solver.Capsule),
        ("CYLINDER", solver.Cylinder),
        ("PLANE", solver.Plane),
        ("CONVEX_HULL", solver.ConvexHull),
        ("MESH", solver.TriangleMesh),
    ],
)
def test_every_shape_type_carries_a_ball_on_top_of_the_object(kind, shape):
    api.add_body(cube("Post", scale=(1, 1, 3)), "STATIC", shape=kind)
    assert isinstance(only_body().shapes[0], shape)
    ball = add("uv_sphere", radius=0.1, location=(0, 0, 1.7))
    api.add_body(ball)
    assert position_at(ball, 10)[2] == approx(1.6, abs=1e-3)


def test_motion_is_guessed_from_the_object():
    ground, mover, crate = add("plane"), cube("Mover"), cube("Crate")
    key(mover, "location", {1: (0, 0, 0), 10: (1, 0, 0)})
    bpy.ops.object.light_add()
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.drawbar.body_add()
    assert [obj.drawbar.body.motion for obj in (ground, mover, crate)] == ["STATIC", "KINEMATIC", "DYNAMIC"]
    assert len(api.to_model().bodies) == 3
    assert bpy.context.scene.render.use_lock_interface


def test_an_empty_takes_its_parts_as_shapes():
    root = empty(location=(5, 0, 0))
    for x in (-1, 3):
        cube(location=(x, 0, 0), parent=root)
    api.add_body(root)
    mass, centre, _ = only_body().mass_properties()
    assert (mass, *centre) == approx((2000, 1, 0, 0))


def test_shapes_are_added_and_removed_by_operators():
    body, part = cube(), cube("Part", (2, 0, 0))
    api.add_body(body)
    select(part, body)
    bpy.ops.drawbar.shape_add(from_selected=True)
    bpy.ops.drawbar.shape_add(type="SPHERE")
    manual = body.drawbar.body.shapes[2]
    manual.fit, manual.size, manual.location, manual.density = "MANUAL", (2, 2, 2), (0, 0, 5), 1
    assert [shape.position for shape in only_body().shapes] == [(0, 0, 0), (2, 0, 0), (0, 0, 5)]
    assert only_body().mass_properties().mass == approx(2000 + 4 / 3 * math.pi)
    bpy.ops.drawbar.shape_remove()
    assert len(only_body().shapes) == 2


def test_mass_properties_can_be_overridden_on_a_mirrored_object():
    settings = api.add_body(cube(scale=(-2, 1, 1)), mass=50)
    settings.use_center_of_mass, settings.center_of_mass = True, (0.25, 0, 0)
    settings.use_inertia, settings.inertia, settings.inertia_products = True, (2, 3, 4), (0.1, 0.2, 0.3)
    mass, centre, inertia = only_body().mass_properties()
    assert (mass, *centre) == approx((50, -0.5, 0, 0))
    assert inertia == approx(np.array([(2, -0.1, -0.2), (-0.1, 3, 0.3), (-0.2, 0.3, 4)]))


def test_a_mass_is_shown_in_blenders_units_at_any_scale(scene):
    scene.unit_settings.scale_length = 0.01
    settings = api.add_body(cube(), mass=5)
    assert settings.shown_mass * 0.01**3 == approx(5)
    settings.shown_mass *= 2
    assert only_body().mass == approx(10)


def test_the_joint_operator_joins_the_selection_to_the_active_object(scene):
    post, door = cube("Post"), cube("Door", (2, 0, 0))
    api.add_body(post, "STATIC")
    scene.cursor.location = (1, 0, 0)
    select(door, post)
    bpy.ops.drawbar.joint_add(type="HINGE", pivot="CURSOR", axis="Y")
    joint = bpy.context.object.drawbar.joint
    assert (joint.body, joint.base) == (door, post)
    assert np.linalg.norm(position_at(door, 12) - (1, 0, 0)) == approx(1, abs=1e-4)
    assert position_at(door, 12)[2] < -0.5
    bpy.ops.drawbar.joint_remove()
    assert sorted(scene.objects.keys()) == ["Door", "Post"]


def test_a_joint_added_mid_simulation_is_placed_in_the_start_pose():
    upper, lower = cube("Upper", (0, 0, 5)), cube("Lower", (0, 0, 3))
    for obj in (upper, lower):
        api.add_body(obj)
    position_at(upper, 20)
    api.add_joint("BALL", lower, upper)
    assert api.to_model().joints[0].position == approx((0, 0, 3))


def test_removing_a_body_mid_simulation_restores_it():
    obj = cube()
    before = authored_state()
    api.add_body(obj)
    position_at(obj, 20)
    bpy.ops.drawbar.body_remove()
    assert position_at(obj, 20) == approx(0)
    assert authored_state() == before


def test_operators_can_be_undone(scene):
    cube()
    bpy.ops.ed.undo_push()
    for step in (bpy.ops.drawbar.body_add, bpy.ops.drawbar.bake):
        step()
        bpy.ops.ed.undo_push()
    bpy.ops.ed.undo()
    assert api.bake_state() == "NONE"
    assert position_at(bpy.data.objects["Cube"], 25)[2] == approx(-9.81 / 2, abs=1e-4)
    bpy.ops.ed.undo()
    assert position_at(bpy.data.objects["Cube"], 25)[2] == 0
    assert list(bpy.data.objects.keys()) == ["Cube"]


def test_unrelated_objects_get_no_settings():
    bystander = cube("Bystander")
    api.add_body(cube())
    api.bake()
    assert not bystander.is_property_set("drawbar", ghost=False)


def test_every_property_and_operator_has_a_tooltip_and_settings_are_overridable():
    def check(struct):
        for field in struct.properties:
            if field.identifier not in {"rna_type", "name"}:
                assert field.description, field.identifier
                assert field.is_overridable, field.identifier
                if getattr(field, "fixed_type", None) and field.fixed_type.identifier.startswith("Drawbar"):
                    check(field.fixed_type)

    for owner in (bpy.types.Object, bpy.types.Scene, bpy.types.Material):
        check(owner.bl_rna.properties["drawbar"].fixed_type)
    for name in dir(bpy.ops.drawbar):
        operator = getattr(bpy.ops.drawbar, name).get_rna_type()
        assert operator.description, name
        shown = [field for field in operator.properties if field.identifier != "rna_type" and not field.is_hidden]
        assert [field.identifier for field in shown if not field.description] == [], name


def test_a_linked_rig_simulates_once_it_is_overridden(tmp_path):
    rig = bpy.data.collections.new("Rig")
    bpy.context.scene.collection.children.link(rig)
    bpy.context.view_layer.active_layer_collection = bpy.context.view_layer.layer_collection.children[0]
    api.add_body(cube())
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "library.blend"))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(tmp_path / "library.blend"), link=True) as (_, wanted):
        wanted.collections = ["Rig"]
    scene = bpy.context.scene
    scene.frame_end = 25
    scene.collection.children.link(wanted.collections[0])
    assert "library override" in api.check()[0].message
    scene.collection.children.unlink(wanted.collections[0])
    wanted.collections[0].override_hierarchy_create(scene, bpy.context.view_layer, do_fully_editable=True)
    scene.objects["Cube"].drawbar.body.velocity = (2, 0, 0)
    api.bake()
    scene = save_and_reopen(tmp_path / "shot.blend")
    assert position_at(scene.objects["Cube"], 25) == approx((2, 0, -9.81 / 2), abs=1e-4)
    api.clear_bake()
    assert position_at(scene.objects["Cube"], 1) == approx(0)


def test_disabling_the_addon_leaves_a_clean_scene():
    obj = cube(location=(0, 0, 3))
    floor()
    api.add_body(obj)
    before = authored_state()
    position_at(obj, 20)
    drawbar.unregister()
    assert authored_state() == before
    assert not bpy.app.handlers.frame_change_post
    assert not hasattr(obj, "drawbar")


def test_enabling_does_not_import_numba_and_the_process_can_end():
    result = python(
        "-c",
        "import bpy, drawbar, sys; drawbar.register(); print('numba' in sys.modules, 'drawbar.solver' in sys.modules)",
    )
    assert result.returncode == 0
    assert "False False" in result.stdout
