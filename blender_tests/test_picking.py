"""Frames picked on meshes, against the geometry that the meshes were made from."""

import math

import bmesh
import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.picking import placing
from drawbar.addon.picking.picker import Picker
from hypothesis import given, settings
from hypothesis import strategies as st
from mathutils import Euler, Matrix, Vector
from stage import G, add, cube, floor, position_at

ANGLES = st.tuples(*[st.floats(-3, 3)] * 3)
PLACES = st.tuples(*[st.floats(-3, 3)] * 3)
SCALES = st.sampled_from([0.002, 1.0, -1.0, 300.0])
CUTS = st.sampled_from(["as made", "triangles", "loose triangles", "subdivided"])


def clear():
    bpy.data.batch_remove(list(bpy.data.objects))


def recut(obj, how):
    """As exporters leave a mesh."""
    mesh = bmesh.new()
    mesh.from_mesh(obj.data)
    if how == "subdivided":
        bmesh.ops.subdivide_edges(mesh, edges=mesh.edges, cuts=2, use_grid_fill=True)
    elif how != "as made":
        bmesh.ops.triangulate(mesh, faces=mesh.faces)
    if how == "loose triangles":
        bmesh.ops.split_edges(mesh, edges=mesh.edges)
    mesh.to_mesh(obj.data)
    mesh.free()


def pose(obj, place, angles, scale):
    obj.matrix_world = matrix = Matrix.LocRotScale(Vector(place) * abs(scale), Euler(angles), [scale] * 3)
    return matrix


def pick(matrix, origin, target, snap="AUTO"):
    """The ray is in the object's space."""
    origin, target = matrix @ Vector(origin), matrix @ Vector(target)
    return api.pick_frame(origin, target - origin, snap)[1]


def assert_frame(frame, matrix, location, axis, *, is_signed=False):
    assert (matrix.inverted() @ Vector(frame.location))[:] == pytest.approx(location, abs=2e-4)
    cosine = (matrix.to_3x3() @ Vector(axis)).normalized().dot(frame.axis)
    assert (cosine if is_signed else abs(cosine)) == pytest.approx(1, abs=1e-5)


def drilled(obj, **drill):
    tool = add("cylinder", "Drill", **drill)
    obj.modifiers.new("Hole", "BOOLEAN").object = tool
    obj.data = bpy.data.meshes.new_from_object(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    obj.modifiers.clear()
    bpy.data.objects.remove(tool)
    return obj


@settings(max_examples=25)
@given(PLACES, ANGLES, SCALES, CUTS)
def test_a_box_gives_surfaces_and_edges_however_it_is_cut(place, angles, scale, cut):
    clear()
    box = add(size=2)
    recut(box, cut)
    matrix = pose(box, place, angles, scale)
    surface = pick(matrix, (0.2, 0.3, 5), (0.21, 0.3, 1))
    assert surface.kind == "SURFACE"
    assert_frame(surface, matrix, (0.21, 0.3, 1), (0, 0, 1), is_signed=True)
    for along, snapped in ((0.1, 0), (0.5, 0.5), (0.87, 1), (-0.87, -1)):
        assert_frame(pick(matrix, (0.97, along, 5), (0.97, along, 1), "EDGE"), matrix, (1, snapped, 1), (0, 1, 0))


@settings(max_examples=25)
@given(PLACES, ANGLES, SCALES, CUTS, st.integers(6, 96))
def test_a_pin_gives_its_axis_from_its_end_and_from_its_wall(place, angles, scale, cut, sides):
    clear()
    pin = add("cylinder", vertices=sides, radius=0.5, depth=3)
    recut(pin, cut)
    matrix = pose(pin, place, angles, scale)
    end, wall = pick(matrix, (0.1, 0.2, 5), (0.1, 0.2, 0)), pick(matrix, (4, 0.3, 0.2), (0, 0, 0.2))
    assert_frame(end, matrix, (0, 0, 1.5), (0, 0, 1), is_signed=True)
    assert_frame(wall, matrix, (0, 0, 0), (0, 0, 1))
    assert [end.radius, wall.radius] == pytest.approx([0.5 * abs(scale)] * 2, rel=1e-3)


@settings(max_examples=15)
@given(PLACES, ANGLES, SCALES, CUTS, st.integers(8, 48))
def test_the_nearer_hole_of_a_plate_is_found_from_the_face_and_from_inside(place, angles, scale, cut, sides):
    clear()
    plate = add(size=1)
    plate.data.transform(Matrix.Diagonal((6, 3, 0.6, 1)))
    for x, radius in ((-1.5, 0.6), (2, 0.3)):
        drilled(plate, vertices=sides, radius=radius, location=(x, 0.25, 0))
    recut(plate, cut)
    matrix = pose(plate, place, angles, scale)
    assert_frame(pick(matrix, (2.37, 0.27, 4), (2.37, 0.27, 0)), matrix, (2, 0.25, 0.3), (0, 0, 1))
    inside = pick(matrix, (-1.5, 0.25, 0.5), (-0.9, 0.3, 0))
    assert_frame(inside, matrix, (-1.5, 0.25, 0), (0, 0, 1))
    assert inside.radius == pytest.approx(0.6 * abs(scale), rel=1e-3)
    assert pick(matrix, (0.3, -0.5, 4), (0.3, -0.5, 0)).kind == "SURFACE"


def test_a_hole_across_a_shaft_has_an_axis_though_its_rims_are_no_circles():
    shaft = drilled(add("cylinder", depth=6), radius=0.4, depth=4, location=(0, 0, 1), rotation=(0, math.pi / 2, 0))
    assert_frame(pick(shaft.matrix_world, (0.3, 0, 1), (0.1, 0.4, 1.05)), Matrix(), (0, 0, 1), (1, 0, 0))


def test_a_square_is_no_round_and_modifiers_count():
    box = cube()
    box.modifiers.new("Array", "ARRAY").relative_offset_displace = (2, 0, 0)
    assert api.pick_frame((2, 0.1, 5), (0, 0, -1), "ROUND") is None
    assert api.pick_frame((9, 0, 5), (0, 0, -1)) is None
    assert_frame(pick(Matrix(), (2.45, 0, 5), (2.45, 0, 0), "EDGE"), Matrix(), (2.5, 0, 0.5), (0, 1, 0))
    with pytest.raises(api.ModelError, match="direction is zero"):
        api.pick_frame((0, 0, 5), (0, 0, 0))


def test_the_empty_middle_of_a_hole_keeps_the_hole():
    plate = drilled(add(size=2), radius=0.4, depth=3)
    picker = Picker([plate])
    rim = picker.pick((0.45, 0, 5), (0, 0, -1))
    assert picker.pick((0.1, 0, 5), (0, 0, -1)) is rim
    assert picker.pick((3, 0, 5), (0, 0, -1)) is None


def test_a_frame_picked_on_a_fallen_body_is_where_it_was_at_the_start(scene):
    pin = add("cylinder", location=(0, 0, 10))
    api.add_body(pin)
    assert position_at(pin, 25)[2] < 6
    assert api.pick_frame((0.1, 0, 20), (0, 0, -1))[1].location == pytest.approx((0, 0, 11), abs=1e-5)


def test_a_placed_joint_turns_about_its_pivot_and_a_flipped_one_the_other_way():
    door = cube("Door", (1, 0, 0))
    joint = api.add_joint("HINGE", door)
    joint.drawbar.joint.turn.target_speed.enabled, joint.drawbar.joint.turn.target_speed.speed = True, math.pi / 2
    api.place_joint(joint, (0, 0, 0), (0, 1, 0))
    assert position_at(door, 25) == pytest.approx((0, 0, -1), abs=0.01)
    api.flip_joint(joint)
    assert position_at(door, 25) == pytest.approx((0, 0, 1), abs=0.01)


def test_a_joint_stays_in_place_when_it_gets_another_base():
    first, second = cube("First", (0, 0, 3)), cube("Second", (4, 1, 0), rotation_euler=(1, 2, 3), scale=(2, 2, 2))
    joint = api.add_joint("HINGE", cube(), first, location=(1, 2, 3))
    for base in (second, None, first):
        placing.set_joint_side(joint, "base", base)
        assert position_at(joint, 1) == pytest.approx((1, 2, 3), abs=1e-5)
        assert (joint.parent, joint.drawbar.joint.to_world) == (base, base is None)


def stop(origin, direction):
    return placing.Stop(*api.pick_frame(origin, direction))


def test_clicks_on_a_post_a_sheave_and_a_load_make_a_hoist(scene):
    floor()
    cube("Post", (-4, 0, 1), scale=(1, 1, 2))
    add("cylinder", "Sheave", radius=0.5, depth=0.3, location=(0, 0, 5), rotation=(math.pi / 2, 0, 0))
    load = cube("Load", (0.5, 0, 0.5))
    stops = [stop((-4, 0, 9), (0, 0, -1)), stop((0.1, -5, 5.1), (0, 1, 0)), stop((0.5, 0, 3), (0, 0, -1))]
    wire = placing.route_through("WINCH", stops)
    route = wire.drawbar.wire.route
    assert [node.type for node in route] == ["WINCH", "AROUND", "FIXED"]
    route[0].speed = -0.5
    assert api.check() == []
    assert position_at(load, 25)[2] == pytest.approx(1.0, abs=0.03)
    assert api.wire_reading(wire).tensions[-1] == pytest.approx(1000 * G, rel=0.1)


def test_a_wheel_takes_a_tilted_axle_from_its_tread():
    wheel = add("cylinder", radius=0.4, depth=0.2)
    wheel.data.transform(Matrix.Translation((1, 0, 0)) @ Matrix.Rotation(1.0, 4, "X"))
    api.add_wheel(wheel, cube("Chassis", (1, 3, 0)))
    placing.place_wheel(wheel, api.pick_frame((5, 0, 0), (-1, 0, 0), "ROUND")[1])
    (made,) = api.to_model().wheels
    assert (*made.position, made.radius) == pytest.approx((1, 0, 0, 0.4), abs=1e-5)
    assert abs(np.dot(made.axle, (0, -math.sin(1), math.cos(1)))) == pytest.approx(1)


def test_a_shovel_takes_a_picked_edge():
    blade = cube("Blade", (0, 0, 1), scale=(0.1, 2, 1))
    shovel = api.add_shovel(blade)
    placing.place_shovel_edge(blade, "CUTTING", api.pick_frame((5, 0.3, 1.45), (-1, 0, 0), "EDGE")[1])
    ends = sorted(end[:] for end in (shovel.cutting_edge.left, shovel.cutting_edge.right))
    assert np.array(ends) == pytest.approx(np.array([(0.5, -0.5, 0.5), (0.5, 0.5, 0.5)]), abs=1e-5)
