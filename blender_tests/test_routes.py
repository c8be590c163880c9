import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.solver import Cable, Wire
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx
from stage import G, add, cube, curves, drawn_points, empty, floor, hang, key, position_at, select


def types(line):
    return [node.type for node in (line.drawbar.wire.route or line.drawbar.cable.route)]


def places(line):
    model = api.to_model()
    return np.array([node.position for node in (model.wires + model.cables)[0].route])


def node_problems():
    return [(problem.subject, problem.node, problem.is_error, problem.message) for problem in api.check()]


def poly_curve(points, is_closed=False):
    curve = bpy.data.objects.new("Curve", bpy.data.curves.new("Curve", "CURVE"))
    bpy.context.collection.objects.link(curve)
    curve.data.dimensions = "3D"
    spline = curve.data.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for point in points for value in (*point, 1)])
    spline.use_cyclic_u = is_closed
    return curve


def test_selected_objects_become_a_hoist(scene):
    sheave = add("cylinder", "Sheave", radius=0.3, depth=0.2, location=(0, 0, 6), rotation=(math.pi / 2, 0, 0))
    api.add_body(sheave, "DYNAMIC", mass=30)
    axle = api.add_joint("HINGE", sheave)
    load, drum = cube("Load", (0.31, 0, -3)), empty("Drum", location=(-4, 0, 4))
    api.add_body(load, "DYNAMIC", mass=2000)
    select(load, sheave, drum)
    bpy.ops.drawbar.wire_add(diameter=0.02, use_winch=True)
    wire = bpy.context.object
    assert types(wire) == ["WINCH", "AROUND", "FIXED"]
    wire.drawbar.wire.route[0].speed = -0.5
    scene.frame_end = 73
    assert position_at(load, 73) - position_at(load, 49) == approx((0, 0, 0.5), abs=5e-3)
    assert api.joint_reading(axle, 73).speed == approx(0.5 / 0.31, rel=0.01)
    assert api.wire_reading(wire, 73).tensions[-1] == approx(2000 * G, rel=0.01)


@pytest.mark.parametrize("angle", [0.2, 0.8, 2.0])
def test_a_sheave_with_its_rotation_applied_is_fitted_about_its_own_axis(angle):
    sheave = add("cylinder", radius=0.3, depth=0.1, location=(0, 0, 4), rotation=(math.pi / 2, 0, angle))
    bpy.ops.object.transform_apply(location=False)
    across = np.array([math.cos(angle), math.sin(angle), 0])
    load = cube("Load", 0.315 * across)
    api.add_body(load, "DYNAMIC", mass=100)
    api.add_wire([(-3 * across).tolist(), sheave, load])
    assert position_at(load, 25) == approx(0.315 * across, abs=0.05)


def test_one_selected_object_is_hung_up():
    load = cube()
    api.add_body(load, "DYNAMIC", mass=500)
    bpy.ops.drawbar.wire_add()
    assert position_at(load, 25) == approx((0, 0, 0), abs=1e-3)


@pytest.mark.parametrize("operator", ["wire_add", "cable_add"])
def test_a_curve_gives_the_route_and_its_end_is_tied_to_the_body_that_it_touches(operator):
    load = cube(location=(4, 0, 0))
    api.add_body(load, "DYNAMIC", mass=5)
    select(poly_curve([(0, 0, 3), (1, 0, 3), (2, 0, 3), (4, 0, 2), (4, 0, 0.5)]))
    getattr(bpy.ops.drawbar, operator)()
    line = bpy.context.object
    assert places(line) == approx(np.array([(0, 0, 3), (2, 0, 3), (4, 0, 2), (4, 0, 0.5)]))
    assert [node.parent for node in line.drawbar.wire.route or line.drawbar.cable.route] == [None, None, None, load]


def test_a_closed_curve_gives_a_ring_that_falls():
    floor()
    bpy.ops.curve.primitive_bezier_circle_add(location=(0, 0, 1))
    reading = api.cable_reading(api.add_cable(bpy.context.object), 25)
    assert reading.rest_length == approx(math.tau, rel=0.01)
    assert reading.points[:, 2] == approx(0.05, abs=2e-3)


@pytest.mark.parametrize("kind", [Wire, Cable])
def test_defaults_are_those_of_the_solver(kind):
    (api.add_wire if kind is Wire else api.add_cable)([(0, 0, 0), (1, 0, 0)])
    model, plain = api.to_model(), kind(route=[])
    line = (model.wires + model.cables)[0]
    for ours, theirs in ((line, plain), (line.material, plain.material)):
        numbers = {name: value for name, value in vars(theirs).items() if isinstance(value, int | float)}
        assert {name: getattr(ours, name) for name in numbers} == approx(numbers)


@pytest.mark.parametrize("preset", ["STEEL_ROPE", "FIBRE_ROPE", "CHAIN"])
def test_presets_are_those_of_the_solver(preset):
    select(api.add_wire([(0, 0, 0), (1, 0, 0)], preset="FIBRE_ROPE"))
    bpy.ops.drawbar.wire_preset_set(preset=preset)
    found, wanted = (
        (wire.material.density, wire.material.friction, wire.stretch_modulus, wire.bend_modulus)
        for wire in (api.to_model().wires[0], Wire.from_preset(preset, route=[]))
    )
    assert found == approx(wanted)


def test_the_list_is_edited_and_the_tube_follows(scene):
    wire = api.add_wire([(0, 0, 0), (4, 0, 0)])
    select(wire)
    bpy.ops.drawbar.route_node_add()
    assert types(wire) == ["FIXED", "FREE", "FIXED"]
    bpy.ops.drawbar.route_node_add(place="BEFORE")
    assert places(wire)[:, 0] == approx([0, 4, 5, 6])
    scene.cursor.location = (2, 0, 3)
    bpy.ops.drawbar.route_node_place()
    bpy.ops.drawbar.route_node_move(direction="UP")
    assert places(wire)[:, 0] == approx([0, 2, 4, 6])
    assert drawn_points(wire, 1)[:, 2].max() == approx(3, abs=0.3)
    bpy.ops.drawbar.route_node_remove()
    assert drawn_points(wire, 1)[:, 2].max() == approx(0.015, abs=1e-3)


@pytest.mark.parametrize("index", [0, 2])
def test_adding_an_end_and_removing_it_leaves_the_wire_tied(index):
    wire = api.add_wire([empty(), cube("Post", (4, 0, 0))])
    api.add_route_node(wire, index=index)
    api.remove_route_node(wire, index)
    assert (types(wire), api.check()) == (["FIXED", "FIXED"], [])


def test_a_new_parent_keeps_the_place_and_then_carries_the_node():
    wire, post = api.add_wire([(0, 0, 0), (4, 0, 0)]), cube("Post", (1, 1, 1), scale=(2, -3, 1))
    select(post, wire)
    bpy.ops.drawbar.route_node_parent_set()
    assert places(wire)[0] == approx((0, 0, 0), abs=1e-6)
    post.location.z += 2
    assert drawn_points(wire, 1)[:, 2].max() == approx(2, abs=0.02)


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["add", "remove", "move"]), st.integers(0, 9), st.integers(0, 9))))
def test_keys_stay_with_their_nodes(edits):
    wire = api.add_wire([(x, 0, 0) for x in range(5)])
    route = wire.drawbar.wire.route
    for number, node in enumerate(route, 1):
        key(node, "speed", {1: number})
    for edit, one, other in edits:
        if edit == "add" or not route:
            api.add_route_node(wire, index=one % (len(route) + 1))
        elif edit == "remove":
            api.remove_route_node(wire, one % len(route))
        else:
            api.move_route_node(wire, one % len(route), other % len(route))
    keyed = {curve.data_path: curve.evaluate(1) for curve in curves(wire)}
    assert keyed == {node.path_from_id("speed"): node.speed for node in route if node.speed}
    api.remove_line(wire)


@pytest.mark.parametrize("make", [api.add_wire, api.add_cable])
def test_a_route_of_one_node_is_reported(make):
    make([(0, 0, 0)], name="Line")
    with pytest.raises(api.ModelError, match="Line: its route has 1 node"):
        api.bake()


@pytest.mark.parametrize("make", [api.add_wire, api.add_cable])
def test_coincident_nodes_are_reported_on_the_second(make):
    line = make([(0, 0, 0), (2, 0, 0), (2, 0, 0), (4, 0, 0)], name="Line")
    [(*place, message)] = node_problems()
    assert place == ["Line", 2, True]
    assert "same place" in message
    assert np.ptp(drawn_points(line, 10)[:, 0]) == approx(4, abs=0.02)


def test_a_fixed_node_in_the_middle_is_reported_on_that_node():
    api.add_wire([(0, 0, 0), (2, 0, 0), (4, 0, 0)]).drawbar.wire.route[1].type = "FIXED"
    [(*place, message)] = node_problems()
    assert place == ["Wire", 1, True]
    assert "node 2: only the first and the last node" in message


@pytest.mark.parametrize("is_unlinked", [False, True])
def test_a_deleted_parent_is_reported_on_its_node(is_unlinked):
    wire, load = hang()
    if is_unlinked:
        select(load)
        bpy.ops.object.delete()
    else:
        bpy.data.objects.remove(load)
    [(*place, message)] = node_problems()
    assert place == ["Wire", 1, True]
    assert "parent was deleted" in message
    api.set_route_node_parent(wire, 1, None)
    api.place_route_node(wire, 1, (0, 0, -4))
    assert api.check() == []


def test_an_empty_winch_warns_and_holds():
    wire, load = hang(speed=1)
    wire.drawbar.wire.route[0].stored_length = 0
    [(*place, message)] = node_problems()
    assert place == ["Wire", 0, False]
    assert "winch is empty" in message
    assert position_at(load, 25)[2] == approx(-5, abs=2e-3)


@pytest.mark.parametrize(
    "call",
    [
        lambda wire: api.add_wire([(0, 0, 0), (1, 0, 0)], diameter=-1),
        lambda wire: api.add_wire([(0, 0, 0), (1, 0, math.nan)]),
        lambda wire: api.add_wire([(0, 0, 0), (1, 0, 0)], preset="SILK"),
        lambda wire: api.add_wire([(0, 0, 0), wire]),
        lambda wire: api.add_wire([(0, 0, 0), "Load"]),
        lambda wire: api.add_wire(None),
        lambda wire: api.add_cable(bpy.data.objects["Load"]),
        lambda wire: api.add_route_node(wire, "CLAMPED"),
        lambda wire: api.add_route_node(wire, index=7),
        lambda wire: api.remove_route_node(wire, 2),
        lambda wire: api.move_route_node(wire, 0, -1),
        lambda wire: api.remove_line(bpy.data.objects["Load"]),
        lambda wire: api.cable_reading(wire),
    ],
)
def test_bad_arguments_are_refused_and_change_nothing(call):
    wire, _ = hang()
    with pytest.raises(api.ModelError):
        call(wire)
    assert (len(bpy.data.objects), types(wire)) == (2, ["FIXED", "FIXED"])


def test_a_mesh_of_the_users_is_never_overwritten():
    obj = cube()
    obj.drawbar.wire.enabled = True
    bpy.context.scene.frame_set(5)
    assert any("its own geometry" in problem.message for problem in api.check())
    api.remove_line(obj)
    assert (len(obj.data.polygons), api.check()) == (6, [])
