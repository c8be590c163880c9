"""Fitting shapes, attaching parts, and generated collision meshes."""

import math

import bpy
import numpy as np
import pytest
from drawbar import api
from pytest import approx
from solids import channel_mesh, lathe_mesh, open_box_mesh
from stage import add, authored_state, cube, empty, floor, key, mesh_object, position_at, save_and_reopen


def shapes_of(obj):
    return next(body for body in api.to_model().bodies if body.name == obj.name).shapes


def kinds(obj):
    return [type(shape).__name__ for shape in shapes_of(obj)]


def ball_at(*location):
    obj = add("uv_sphere", "Ball", radius=0.1, location=location)
    api.add_body(obj)
    return obj


def messages():
    return " ".join(problem.message for problem in api.check())


@pytest.mark.parametrize(
    ("build", "kind", "sizes"),
    [
        (lambda: add("cone"), "Cone", {"bottom_radius": 1, "top_radius": 0, "height": 2}),
        (lambda: add("cone", radius1=0.2, radius2=0.5, depth=0.1), "Cone", {"bottom_radius": 0.2, "top_radius": 0.5}),
        (
            lambda: mesh_object(lathe_mesh([(1, -2), (1, 2), (0.7, 2), (0.7, -2)])),
            "HollowCylinder",
            {"radius": 1, "thickness": 0.3, "height": 4},
        ),
        (
            lambda: mesh_object(lathe_mesh([(0.4, 0), (1, 1), (0.9, 1), (0.3, 0)])),
            "HollowCone",
            {"bottom_radius": 0.4, "top_radius": 1, "thickness": 0.1},
        ),
        (lambda: add("cone", vertices=4), "ConvexHull", {}),
        (lambda: add("torus"), "TriangleMesh", {}),
        (lambda: add("monkey"), "TriangleMesh", {}),
        (
            lambda: mesh_object(lathe_mesh([(0, 0), (1, 0), (1, 2), (0.998, 2), (0.998, 0.002), (0, 0.002)])),
            "TriangleMesh",
            {},
        ),
    ],
)
@pytest.mark.parametrize("turned", [False, True])
def test_the_automatic_shape_is_the_simplest_that_is_true(build, kind, sizes, turned):
    obj = build()
    if turned:
        obj.rotation_euler.y = math.pi / 2
        bpy.ops.object.transform_apply()
    api.add_body(obj)
    (shape,) = shapes_of(obj)
    assert type(shape).__name__ == kind
    assert {name: getattr(shape, name) for name in sizes} == approx(sizes, abs=1e-4)
    assert not api.check()


@pytest.mark.parametrize("is_solidified", [False, True])
def test_a_dynamic_bucket_stays_hollow(is_solidified):
    floor()
    bucket = mesh_object(open_box_mesh(), location=(0, 0, 0.6))
    if is_solidified:
        bucket.modifiers.new("Wall", "SOLIDIFY").thickness = 0.004
    api.add_body(bucket)
    assert position_at(ball_at(0.1, 0, 2), 25)[2] == approx(0.1, abs=5e-3)
    assert ("weighs as a sheet 10 mm thick" in messages()) != is_solidified


def test_a_hook_catches_a_ring(scene):
    hook = add("torus", "Hook", major_segments=24, minor_segments=8, rotation=(math.pi / 2, 0, 0))
    ring = add(
        "torus", "Ring", major_segments=24, minor_segments=8, location=(0, 0, -1.2), rotation=(0, math.pi / 2, 0)
    )
    api.add_joint("BALL", hook, location=(0, 0, 1))
    api.add_body(ring)
    assert position_at(ring, 25) == approx((0, 0, -1.5), abs=0.05)


def test_manual_cones_and_tubes():
    obj = empty()
    api.add_body(obj)
    for kind in ("CONE", "HOLLOW_CYLINDER", "HOLLOW_CONE"):
        shape = api.add_shape(obj, kind)
        shape.size, shape.taper, shape.wall = (4, 4, 1), 0.25, 0.1
    cone, tube, funnel = shapes_of(obj)
    assert (cone.bottom_radius, cone.top_radius, cone.height) == approx((2, 0.5, 1))
    assert (tube.radius, tube.thickness, funnel.top_radius, funnel.thickness) == approx((2, 0.2, 0.5, 0.2))


@pytest.mark.parametrize("is_grid", [True, False])
def test_a_height_field_follows_a_landscape(is_grid):
    land = add("grid", size=10, x_subdivisions=10, y_subdivisions=6, location=(1, 0, 2))
    for vertex in land.data.vertices:
        vertex.co.x += 0 if is_grid else 0.1 * math.sin(3 * vertex.co.y)
        vertex.co.z = 0.1 * vertex.co.x
    api.add_body(land, "STATIC", shape="HEIGHT_FIELD").shapes[0].height_resolution = 50
    buried = cube(location=(4, 1, 1), scale=(0.2, 0.2, 0.2))
    api.add_body(buried)
    bpy.context.scene.frame_end = 73
    x, _, z = position_at(buried, 73)
    assert z == approx(2 + 0.1 * (x - 1) + 0.1 * math.hypot(1, 0.1), abs=1e-3)
    assert shapes_of(land)[0].heights.shape == ((11, 7) if is_grid else (51, 50))


def test_children_attach_to_the_nearest_body_above():
    top, arm = cube("Top"), cube("Arm", (5, 0, 0))
    leg = cube("Leg", (0, 0, -2), parent=empty(parent=top))
    arm.parent, finger = top, cube("Finger", (2, 0, 0), parent=arm)
    api.add_body(top).shapes[0].density = 500
    api.add_body(arm)
    assert [shape.position for shape in shapes_of(top)] == [(0, 0, 0), (0, 0, -2)]
    assert [shape.material.density for shape in shapes_of(top)] == [500, 500]
    assert len(shapes_of(arm)) == 2
    api.bake()
    leg.location.z = -3
    assert api.bake_state() == "OUTDATED"
    leg.drawbar.is_attached = False
    arm.drawbar.body.attach_children = False
    assert (len(shapes_of(top)), len(shapes_of(arm))) == (1, 1)
    api.bake()
    finger.location.x = 3
    assert api.bake_state() == "CURRENT"


def test_a_shape_fits_an_object_with_its_descendants_or_a_proxy():
    top = cube("Top", scale=(2, 1, 1))
    cube("Leg", (1, 0, -2), parent=top)
    shape = api.add_body(top, shape="BOX").shapes[0]
    shape.fit = "DESCENDANTS"
    (box,) = shapes_of(top)
    assert (*box.size, *box.position) == approx((4, 1, 3, 1, 0, -1))
    shape.type, shape.fit, shape.source = "AUTO", "OBJECT", add("uv_sphere", location=(0, 3, 0))
    shape.source.hide_viewport = True
    assert kinds(top) == ["Sphere", "Box"]


def test_a_reduced_mesh_is_stored_flagged_and_reset(tmp_path):
    obj = add("torus", "Ring")
    before, shape = authored_state(), api.add_body(obj).shapes[0]
    shape.use_reduction, shape.reduction_ratio = True, 0.25
    assert "not generated" in messages()
    bpy.ops.drawbar.shape_generate()
    obj = save_and_reopen(tmp_path / "ring.blend").objects["Ring"]
    shape = obj.drawbar.body.shapes[0]
    assert (shape.generated.source_triangles, len(shapes_of(obj)[0].triangles)) == (1152, 288)
    obj.location.x = obj.scale.x = 2
    assert not api.check()
    obj.location.x, obj.scale.x, shape.reduction_ratio = 0, 1, 0.5
    assert "options" in messages()
    obj.data.vertices[0].co.x += 1
    assert "source of the collision mesh" in messages()
    obj.data.vertices[0].co.x -= 1
    bpy.ops.drawbar.shape_reset()
    assert (api.check(), len(bpy.data.meshes), len(shapes_of(obj)[0].triangles)) == ([], 1, 1152)
    assert authored_state() == before


def test_a_decomposition_keeps_a_channel_open(tmp_path):
    floor()
    obj, shares = mesh_object(channel_mesh(), name="Channel", location=(0, 0, 0.25), scale=(2, 1, 0.5)), []
    shape = api.add_body(obj, shape="DECOMPOSITION").shapes[0]
    shape.decomposition_resolution = 30
    with pytest.raises(ZeroDivisionError):
        api.generate_shape(obj, progress=lambda share: 1 / 0)
    assert shape.generated.mesh is None
    api.generate_shape(obj, progress=shares.append)
    obj = save_and_reopen(tmp_path / "channel.blend").objects["Channel"]
    assert len(shares) > 1
    assert 3 <= len(shapes_of(obj)[0].parts) == obj.drawbar.body.shapes[0].generated.part_count
    assert position_at(ball_at(0, 0, 1), 25)[2] == approx(0.1 + 0.5 / 3, abs=0.03)


def test_what_cannot_be_generated_or_be_a_field_says_why():
    obj = mesh_object(open_box_mesh(), name="Cup")
    api.add_body(obj, shape="DISTANCE_FIELD")
    assert "Fill its holes" in messages()
    with pytest.raises(api.ModelError, match="Cup: there is nothing to generate"):
        api.generate_shape(obj)
    sheet = add("plane", "Sheet")
    api.add_body(sheet, shape="DECOMPOSITION")
    with pytest.raises(api.ModelError, match="Sheet: the mesh is flat"):
        api.generate_shape(sheet)


def test_a_keyed_shape_opens_a_trapdoor_and_keeps_a_typed_mass():
    trapdoor, crate = floor(), cube(location=(0, 0, 0.5))
    settings = api.add_body(crate, mass=50)
    settings.shapes[0].enabled = False
    settings.shapes[0].enabled = True
    key(trapdoor.drawbar.body.shapes[0], "enabled", {1: True, 13: False})
    assert api.contact_force(crate, 10)[:] == approx((0, 0, 50 * 9.81), abs=0.05)
    assert position_at(crate, 25)[2] == approx(0.5 - 9.81 / 8, abs=0.015)


def test_a_sensor_names_what_is_inside_it_also_when_baked():
    gate, ball = add("monkey", "Gate"), ball_at(0, 0, 2)
    api.add_body(gate, "STATIC").shapes[0].is_sensor = True
    api.bake()
    assert [api.overlaps(gate, frame) for frame in (1, 16, 25)] == [[], [ball], []]
    assert position_at(ball, 25)[2] == approx(2 - 9.81 / 2, abs=1e-4)
    with pytest.raises(api.ModelError, match="not one of the bodies"):
        api.overlaps(empty())


def test_offsets_follow_the_unit_scale(scene):
    scene.unit_settings.scale_length = 0.01
    floor().drawbar.body.shapes[0].rest_offset = 0.2
    crate = cube(location=(0, 0, 1))
    shape = api.add_body(crate).shapes[0]
    shape.use_contact_offset, shape.contact_offset = True, 0.5
    assert position_at(crate, 25)[2] == approx(0.7, abs=1e-3)
    assert shapes_of(crate)[0].contact_offset == approx(0.005)


def test_the_gearbox_turns_at_its_tooth_ratio(scene):
    api.add_example("gearbox")
    assert not api.check()
    shafts = [scene.objects[f"{name} Shaft"] for name in ("Input", "Lay", "Output")]
    angles = []
    for frame in range(1, 62):
        scene.frame_set(frame)
        angles.append([math.atan2(shaft.matrix_world[2][0], shaft.matrix_world[0][0]) for shaft in shafts])
    turned = np.unwrap(angles, axis=0)
    assert turned[-1, 0] == approx(2 * math.tau, rel=0.01)
    # The backlash allows 0.01 rad.
    assert turned == approx(turned[:, :1] * (1, -1 / 2, 1 / 6), abs=0.012)


@pytest.mark.parametrize("hole", [0.02, 0.15])
def test_a_thin_plate_keeps_its_hole(hole):
    plate = cube("Plate", scale=(1, 1, 0.01))
    plate.modifiers.new("Hole", "BOOLEAN").object = add("cylinder", radius=hole)
    api.add_body(plate)
    assert kinds(plate) == ["TriangleMesh"]


def test_extruded_text_is_dynamic():
    bpy.ops.object.text_add()
    bpy.context.object.data.extrude = 0.1
    assert api.add_body(bpy.context.object).motion == "DYNAMIC"
