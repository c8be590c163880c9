import math

import bmesh
import bpy
import numpy as np
import pytest
from drawbar import api
from earthworks import OUTLINES, WIDTH, small_terrain, tool
from mathutils import Euler, Matrix, Vector
from pytest import approx
from sightings import picture, points
from stage import add, cube, empty, key, select

BUCKETS = [kind for kind in OUTLINES if "bucket" in kind]


def edges(obj):
    shovel = obj.drawbar.shovel
    return np.array([(edge.left, edge.right) for edge in (shovel.cutting_edge, shovel.top_edge)])


def assert_fits(obj, kind, to_model=None):
    face, matrix = np.array(OUTLINES[kind]), np.array(to_model or Matrix.Identity(3))
    wanted = [[(x, side * WIDTH / 2, z) for side in (1, -1)] for x, z in face[[0, -1]]]
    assert edges(obj) @ matrix.T == approx(np.array(wanted), abs=0.04)
    x, _, z = Vector(matrix @ obj.drawbar.shovel.cutting_direction).normalized()
    assert np.dot((x, z), face[0] - face[1]) / math.dist(*face[:2]) > math.cos(0.2)


def errors():
    return [problem.message for problem in api.check() if problem.is_error]


@pytest.mark.parametrize("build", [{}, {"has_fittings": True}, {"has_fittings": True, "is_in_parts": True}], ids=str)
@pytest.mark.parametrize("kind", OUTLINES)
def test_edges_are_guessed_from_the_mesh(kind, build):
    obj = tool(kind, **build)
    api.add_shovel(obj)
    assert_fits(obj, kind)
    assert errors() == []
    assert (obj.drawbar.shovel.settings.tooth_count > 0) == (kind in BUCKETS)


@pytest.mark.parametrize("kind", [*BUCKETS, "curved blade"])
def test_the_guess_holds_at_any_rotation_and_scale(kind):
    """A bucket is known by its teeth, and a blade by which lip is lower."""
    random = np.random.default_rng(1)
    for _ in range(4):
        obj, askew = tool(kind, has_fittings=True), Euler(random.uniform(-3, 3, 3)).to_matrix()
        obj.data.transform(askew.to_4x4())
        turn = Euler(random.uniform(-1, 1, 3) * (3 if kind in BUCKETS else (0.5, 0.5, 3))).to_matrix()
        obj.rotation_euler, obj.scale = (turn @ askew.transposed()).to_euler(), [10 ** random.uniform(-1, 1)] * 3
        obj.location = random.uniform(-50, 50, 3)
        api.add_shovel(obj)
        assert_fits(obj, kind, askew.transposed())
    assert errors() == []


@pytest.mark.parametrize("pitch", [-2.5, -1, 1, 2.5])
@pytest.mark.parametrize("kind", BUCKETS)
def test_a_bucket_without_teeth_is_known_by_its_floor_and_its_hinge(kind, pitch):
    obj = tool(kind)
    obj.rotation_euler.y = pitch
    x, z = OUTLINES[kind][-1]
    api.add_joint("HINGE", obj, location=obj.matrix_basis @ Vector((x, 0, z + 0.1)), axis="Y")
    api.add_shovel(obj)
    assert_fits(obj, kind)


@pytest.mark.parametrize("scale", [(2, 0.5, 1), (1, -1, 1), (-1, 2, 1)])
def test_stretching_and_mirroring_carry_the_edges_along(scene, scale):
    scene.unit_settings.scale_length = 0.5
    obj = tool("loader bucket")
    api.add_shovel(obj)
    obj.scale = scale
    assert errors() == []
    (shovel,) = api.to_model().shovels
    assert math.dist(*shovel.cutting_edge) == approx(0.5 * WIDTH * abs(scale[1]), rel=0.02)
    assert shovel.settings.tooth_length == approx(0.15)
    api.guess_shovel_edges(obj)
    assert_fits(obj, "loader bucket")
    arrows = arrows_of(obj)
    assert arrows["Cutting edge"].y * scale[0] < 0 < arrows["Front"].x * scale[0]


def arrows_of(obj):
    select(obj)
    drawn = picture()
    shafts = points(drawn, "shovels").reshape(-1, 4, 3)
    return {label.text: Vector(ends[1] - ends[0]) for label, ends in zip(drawn.labels, shafts, strict=True)}


def front_of(obj):
    return arrows_of(obj)["Front"].normalized()[:]


def test_an_upright_plate_faces_the_way_it_goes_or_away_from_its_machine():
    keyed = cube(scale=(2, 0.05, 0.8))
    key(keyed, "location", {1: (0, 0, 0), 25: (0, -3, 0)})
    held, sheet = cube(location=(-3, 9, 0), scale=(0.05, 0.5, 1)), add("plane", rotation=(0, math.pi / 2, 0))
    api.add_joint("LOCK", held, cube(location=(0, 9, 0)))
    for obj, front in ((keyed, (0, -1, 0)), (held, (-1, 0, 0)), (sheet, (1, 0, 0))):
        api.add_shovel(obj)
        assert front_of(obj) == approx(front, abs=1e-5)
        assert (obj.matrix_world.to_3x3() @ obj.drawbar.shovel.cutting_direction).normalized().z == approx(-1)
    select(held)
    bpy.ops.drawbar.shovel_turn_round()
    assert (front_of(held), errors()) == (approx((1, 0, 0), abs=1e-5), [])


@pytest.mark.parametrize("kind", ["cube", "uv_sphere", "cylinder", "cone", "torus", "plane", "monkey"])
def test_any_mesh_gets_edges_that_can_be_simulated(kind):
    api.add_shovel(add(kind))
    assert errors() == []


def test_what_is_given_is_kept_and_the_rest_suits_it():
    obj, given = tool("box bucket"), ((-0.3, -0.5, 0.6), (-0.3, 0.5, 0.6))
    api.add_shovel(obj, cutting_edge=given)
    assert edges(obj) == approx(np.array([given, ((0, -0.6, 0), (0, 0.6, 0))]), abs=0.04)
    assert (obj.drawbar.shovel.cutting_direction[:], errors()) == (approx((1, 0, 0), abs=0.01), [])
    select(obj)
    bpy.ops.drawbar.shovel_swap()
    assert (edges(obj)[0], errors()) == (approx(np.array([(0, 0.6, 0), (0, -0.6, 0)]), abs=0.04), [])


@pytest.mark.parametrize("wrong", range(1, 8))
def test_wrong_directions_are_explained_and_fixed(wrong):
    obj = tool("excavator bucket")
    shovel = api.add_shovel(obj)
    for bit, edge in ((1, shovel.cutting_edge), (2, shovel.top_edge)):
        if wrong & bit:
            edge.left, edge.right = edge.right[:], edge.left[:]
    shovel.cutting_direction *= -1 if wrong & 4 else 1
    assert all("Reverse it" in message for message in errors() or [""])
    select(obj)
    bpy.ops.drawbar.shovel_fix()
    assert errors() == []
    assert_fits(obj, "excavator bucket")


def set_from_selection(part, edge, is_wanted):
    select(part)
    bpy.ops.object.mode_set(mode="EDIT")
    for vertex in bmesh.from_edit_mesh(part.data).verts:
        vertex.select = is_wanted(*vertex.co)
    try:
        bpy.ops.drawbar.shovel_edge_set(edge=edge)
    finally:
        bpy.ops.object.mode_set(mode="OBJECT")


def test_edges_are_set_from_a_parts_selection():
    obj = tool("box bucket", is_in_parts=True)
    obj.rotation_euler.z, obj.location.x = 1, 4
    shell = obj.children[0]
    select(obj, *obj.children)
    bpy.ops.drawbar.shovel_add()
    assert [each for each in bpy.data.objects if each.drawbar.shovel.enabled] == [obj]
    set_from_selection(shell, "CUTTING", lambda x, y, z: math.dist((x, z), (-0.3, 0.6)) < 1e-3)
    assert (edges(obj)[:, :, 2], errors()) == (approx(np.array([(0.6, 0.6), (0, 0)]), abs=0.04), [])
    set_from_selection(shell, "TOP", lambda x, y, z: math.dist((x, z), (-0.3, 0.6)) < 1e-3)
    assert_fits(obj, "box bucket")
    set_from_selection(shell, "TOP", lambda x, y, z: math.dist((x, z), (-1, 0.6)) < 1e-3)
    assert (edges(obj)[1], errors()) == (approx(np.array([(-1, 0.6, 0.6), (-1, -0.6, 0.6)]), abs=1e-5), [])
    obj.drawbar.shovel.cutting_direction = (0, 0, 0)
    set_from_selection(shell, "DIRECTION", lambda x, y, z: y > 0 and z == 0)
    assert obj.drawbar.shovel.cutting_direction[:] == approx((1, 0, 0), abs=1e-5)
    with pytest.raises(RuntimeError, match="no edge is selected"):
        set_from_selection(shell, "TOP", lambda *_: False)


def test_a_shovel_without_edges_or_terrain_says_so():
    obj = cube()
    api.add_body(obj)
    obj.drawbar.shovel.enabled = True
    assert "has no cutting edge" in errors()[0]
    api.guess_shovel_edges(obj)
    assert ["no terrain" in problem.message for problem in api.check()] == [True]
    with pytest.raises(api.ModelError, match="no terrain"):
        api.shovel_reading(obj)


def test_edges_that_the_mesh_has_left_behind_are_reported():
    small_terrain()
    obj = tool("plate")
    api.add_shovel(obj)
    obj.data.transform(Matrix.Translation((3, 0, 0)))
    assert any("2.97 m off its shapes" in problem.message for problem in api.check())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cutting_edge": (1, 2, 3)}, "Give its two ends"),
        ({"top_edge": ((0, 0, 0), (0, 0, 0))}, "has no length"),
        ({"top_edge": ((0, 0, 0), (0, math.nan, 0))}, "nan"),
        ({"cutting_direction": (0, 0, 0)}, "is zero"),
    ],
)
def test_bad_edges_are_refused(options, message):
    obj = cube()
    with pytest.raises(api.ModelError, match=message):
        api.add_shovel(obj, **options)
    assert not obj.drawbar.body.enabled


def test_an_object_without_faces_is_refused():
    for obj in (empty(), add("circle")):
        with pytest.raises(api.ModelError, match="no faces"):
            api.add_shovel(obj)
        assert not obj.drawbar.body.enabled


def test_settings_are_shared_and_removed():
    first, second = tool("plate"), tool("plate")
    api.add_shovel(first).settings.back.keeps_soil = False
    api.add_shovel(second).shared_from = first
    assert [shovel.settings.back.keeps_soil for shovel in api.to_model().shovels] == [False, False]
    select(first)
    bpy.ops.drawbar.shovel_remove()
    assert any("is no shovel" in problem.message for problem in api.check())
    api.remove_body(second)
    assert (api.to_model().shovels, second.drawbar.shovel.enabled) == ([], False)
