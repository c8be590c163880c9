import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import ModelError, TriangleMesh
from pytest import approx
from robot_files import (
    CORPUS,
    CUBE,
    EXPECTED,
    ascii_stl,
    binary_stl,
    collision,
    dae,
    inertial,
    link,
    mesh,
    robot,
    visual,
    write,
)
from stage import add, cube, floor, position_at


def bounds(*objects):
    points = np.array([(obj.matrix_world @ vertex.co)[:] for obj in objects for vertex in obj.data.vertices])
    return np.array([points.min(0), points.max(0)])


@pytest.fixture
def load(tmp_path):
    """A robot of one link."""
    return lambda *inside, **options: api.import_urdf(
        write(tmp_path / "robot.urdf", robot(link("body", inertial(), *inside))), **options
    )


@pytest.mark.parametrize("name", EXPECTED["stl"])
def test_a_real_stl_has_its_triangles_and_bounds(scene, name):
    expected = EXPECTED["stl"][name]
    bpy.ops.drawbar.import_stl(filepath=str(CORPUS / name))
    assert sum(len(obj.data.polygons) for obj in scene.objects) == expected["triangles"]
    assert bounds(*scene.objects) == approx(np.array([expected["bounds_min"], expected["bounds_max"]]), rel=2e-7)


@pytest.mark.parametrize("content", [binary_stl(header=b"solid cube"), ascii_stl().upper()], ids=["binary", "capitals"])
def test_a_cube_is_the_same_in_either_form(tmp_path, content):
    (obj,) = api.import_stl(write(tmp_path / "cube.stl", content))
    assert (len(obj.data.polygons), bounds(obj).tolist()) == (12, [[0, 0, 0], [1, 1, 1]])
    assert not obj.data.validate()


def test_a_solids_own_unit_wins_and_the_scenes_unit_is_followed(scene, tmp_path):
    scene.unit_settings.scale_length = 0.01
    file = write(tmp_path / "two.stl", ascii_stl(name="Pin <stl unit = MM>") + ascii_stl(name=""))
    bpy.ops.drawbar.import_stl(filepath=str(file), unit="IN")
    assert {obj.name: obj.dimensions.x for obj in bpy.context.selected_objects} == approx({"Pin": 0.1, "two": 2.54})


@pytest.mark.parametrize(
    ("fold", "options", "is_smooth"), [(25, {}, 1), (27, {}, 0), (27, {"smoothing_angle": 0.5}, 1)]
)
def test_edges_are_smooth_up_to_the_angle(tmp_path, fold, options, is_smooth):
    tip = (-math.cos(math.radians(fold)), 0, math.sin(math.radians(fold)))
    corners = np.array([[(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 0, 0), (0, 1, 0), tip]])
    (obj,) = api.import_stl(write(tmp_path / "roof.stl", binary_stl(corners)), **options)
    assert (obj.data.corner_normals[0].vector.x > 0.1) == is_smooth


def test_an_stl_can_be_a_body_that_collides_as_its_mesh(tmp_path):
    (obj,) = api.import_stl(write(tmp_path / "box.stl", binary_stl(CUBE + 1)), unit="DM", motion="DYNAMIC")
    (body,) = api.to_model().bodies
    assert (type(body.shapes[0]), body.mass_properties().mass) == (TriangleMesh, approx(1))
    floor()
    assert position_at(obj, 25)[2] == approx(-0.1, abs=1e-3)


def test_one_damaged_stl_of_several_leaves_nothing_behind(tmp_path):
    with pytest.raises(ModelError, match=r"b\.stl"):
        api.import_stl([write(tmp_path / "a.stl", binary_stl()), write(tmp_path / "b.stl", binary_stl()[:-9])])
    assert not bpy.data.meshes


def test_a_dae_in_millimetres_with_two_nodes_is_seen_where_it_collides(tmp_path, load):
    nodes = "".join(f'<node><translate>{x} 0 0</translate><instance_geometry url="#cube"/></node>' for x in (-300, 200))
    write(tmp_path / "parts.dae", dae(nodes, size=100, metres=0.001))
    body = load(visual(mesh("parts.dae")), collision(mesh("parts.dae"))).root
    (shape,), wanted = api.to_model().bodies[0].shapes, approx(np.array([(-0.3, 0, 0), (0.3, 0.1, 0.1)]), abs=1e-6)
    assert (len(body.data.polygons), len(shape.triangles)) == (24, 24)
    assert bounds(body) == wanted
    assert np.array([shape.vertices.min(0), shape.vertices.max(0)]) + shape.position == wanted


UPRIGHT, UNTURNED = (1, 3, 2), (1, 2, 3)


@pytest.mark.parametrize(
    ("name", "box", "up_axis", "size"),
    [
        ("y.dae", None, "AUTO", UPRIGHT),
        ("y.dae", None, "Z", UNTURNED),
        ("y.dae", UNTURNED, "AUTO", UNTURNED),
        ("package://p/y.dae", None, "AUTO", UNTURNED),
        ("package://p/y.dae", None, "FILE", UPRIGHT),
        ("package://p/y.dae", UPRIGHT, "AUTO", UPRIGHT),
    ],
)
def test_the_up_axis_follows_the_option_then_the_collisions_then_ros(tmp_path, load, name, box, up_axis, size):
    write(
        tmp_path / "y.dae",
        dae('<node><translate>-.5 -1 -1.5</translate><instance_geometry url="#cube"/></node>', UNTURNED, up="Y_UP"),
    )
    hull = collision('<box size="{} {} {}"/>'.format(*box)) if box else ""
    assert load(visual(mesh(name)), hull, up_axis=up_axis).root.dimensions[:] == approx(size)


@pytest.mark.parametrize("name", ["part.obj", "part.glb", "part.gltf"])
def test_obj_and_gltf_keep_their_places_and_materials_and_leave_nothing_else(scene, tmp_path, load, name):
    parent, child = cube("Parent", (0, 0, 2)), add("cone", "Child", radius1=0.5, depth=1, location=(0, 3, 0))
    child.parent = parent
    for obj in (parent, child):
        obj.data.materials.append(bpy.data.materials.new(obj.name))
    if name == "part.obj":
        bpy.ops.wm.obj_export(filepath=str(tmp_path / name), forward_axis="Y", up_axis="Z")
    else:
        bpy.ops.export_scene.gltf(
            filepath=str(tmp_path / name), export_format="GLB" if "glb" in name else "GLTF_SEPARATE"
        )
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials])
    scene.unit_settings.scale_length, bystander = 0.5, cube("Bystander")
    body = load(visual(mesh(name, "2 1 1")), collision(mesh(name))).root
    assert bounds(body) == approx(2 * np.array([(-1, -0.5, 1.5), (1, 3.5, 2.5)]), abs=1e-5)
    assert sorted(body.data.materials.keys()) == sorted(bpy.data.materials.keys()) == ["Child", "Parent"]
    assert (len(bpy.data.objects), len(bpy.data.meshes), len(bpy.data.scenes), len(bpy.data.collections)) == (
        3,
        3,
        1,
        1,
    )
    assert bpy.context.selected_objects == [bystander]


@pytest.mark.parametrize(
    ("geometry", "size", "volume"),
    [
        ('<box size="1 2 3"/>', (1, 2, 3), 6),
        ('<cylinder radius="1" length="2"/>', (2, 2, 2), 2 * math.pi),
        ('<cylinder radius="1" length="0.1"/>', (2, 2, 0.1), 0.1 * math.pi),
        ('<sphere radius="1"/>', (2, 2, 2), 4 / 3 * math.pi),
        ('<capsule radius="1" length="2"/>', (2, 2, 4), 10 / 3 * math.pi),
    ],
)
def test_primitives_look_and_collide_as_written(load, geometry, size, volume):
    turned = f'<origin xyz="1 0 0" rpy="0 {math.pi / 2} 0"/>'
    body = load(visual(geometry, turned), collision(geometry, turned)).root
    corners = np.array([[body.data.vertices[index].co for index in face.vertices] for face in body.data.polygons])
    assert body.dimensions[:] == approx(size[::-1])
    assert np.linalg.det(corners).sum() / 6 == approx(volume, rel=0.01)
    (shape,) = api.to_model().bodies[0].shapes
    assert (shape._solid().volume, *shape.position) == approx((volume, 1, 0, 0))
    assert np.abs(shape.orientation) == approx(np.sqrt([0.5, 0, 0.5, 0]), abs=1e-6)


def test_colours_and_textures_become_materials(tmp_path, load):
    picture = bpy.data.images.new("Skin", 2, 2)
    picture.save(filepath=str(tmp_path / "skin.png"))
    bpy.data.images.remove(picture)
    looks = ('<color rgba="1 0.5 0 0.25"/>', '<texture filename="skin.png"/>', '<texture filename="lost.png"/>')
    imported = load(*(visual(more=f'<material name="m{n}">{look}</material>') for n, look in enumerate(looks)))
    data = imported.root.data
    assert data.materials[0].diffuse_color[:] == (1, 0.5, 0, 0.25)
    assert data.materials[1].node_tree.nodes.active.image.name == "skin.png"
    assert [face.material_index for face in data.polygons] == [0] * 12 + [1] * 12 + [2] * 12
    assert {each.vector[:] for each in data.uv_layers[0].uv} == {(0, 0), (0, 1), (1, 0), (1, 1)}
    assert ["lost.png" in problem.message for problem in imported.report] == [True]


@pytest.mark.parametrize("name", ["lost.stl", "cut.stl", "cut.dae", "cut.obj", "cut.glb", "cut.step"])
def test_a_missing_or_damaged_mesh_is_reported_and_the_other_shapes_stand_in(tmp_path, load, capfd, name):
    write(tmp_path / name.replace("lost", "other"), "glTF, and no more")
    shown, hit = load(visual(mesh(name)), collision()), load(visual(), collision(mesh(name)))
    capfd.readouterr()  # Blender's own importers print their errors
    assert shown.root.dimensions[:] == approx((0.1, 0.2, 0.3))
    assert hit.root.drawbar.body.shapes[0].size[:] == approx((0.1, 0.2, 0.3))
    assert all(f"mesh {name} of link body" in each.report[0].message for each in (shown, hit))
    assert len(bpy.data.scenes) == 1
