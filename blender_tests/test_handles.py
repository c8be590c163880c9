"""What dragging the gizmos' handles does."""

import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.picking import handles
from hypothesis import given, settings
from hypothesis import strategies as st
from stage import add, cube


def bounds(obj):
    assert api.check() == []
    bpy.context.view_layer.update()
    return handles.bounds_of(bpy.context.scene, obj)


def sides(obj):
    return np.array([handle.origin for handle in handles.side_handles(obj, bounds(obj))])


@settings(max_examples=40)
@given(
    st.sampled_from(["BOX", "SPHERE", "CYLINDER", "CAPSULE", "CONE", "HOLLOW_CYLINDER"]),
    st.sampled_from([(1, 1, 1), (-2, 2, 2), (0.5, 0.7, 3), (3, 1, 1)]),
    st.integers(0, 5),
    st.booleans(),
    st.sampled_from([1, 0.001]),
)
def test_a_side_follows_its_handle_and_the_opposite_stays_or_mirrors_it(kind, scale, side, is_symmetric, unit):
    bpy.data.batch_remove(list(bpy.data.objects))
    bpy.context.scene.unit_settings.scale_length = unit
    obj = add("cylinder", radius=10, depth=120, location=(3, 2, 1), rotation=(0.3, 1, 2))
    obj.scale = scale
    api.add_body(obj, "STATIC", shape=kind)
    before, way = sides(obj), handles.side_handles(obj, bounds(obj))[side].way
    handles.set_bounds(obj, handles.resized(bounds(obj), side, 0.0, is_symmetric))
    assert sides(obj) == pytest.approx(before, abs=1e-3)
    travel = 2 if side >= 4 else -2
    handles.set_bounds(obj, handles.resized(bounds(obj), side, travel, is_symmetric))
    moved = sides(obj) - before
    assert moved[side] == pytest.approx(travel * way, abs=1e-3)
    assert moved[side ^ 1] == pytest.approx(-travel * way * is_symmetric, abs=1e-3)


def test_a_cone_on_its_tip_keeps_its_form_and_no_shape_turns_inside_out():
    obj = add("cone", radius1=0.25, radius2=1, depth=2)
    api.add_body(obj)
    before = api.to_model().bodies[0].mass_properties()
    handles.set_bounds(obj, bounds(obj))
    after = api.to_model().bodies[0].mass_properties()
    assert (after.mass, *after.center_of_mass) == pytest.approx(
        (before.mass, *before.center_of_mass), abs=1e-4, rel=1e-5
    )
    assert handles.resized(bounds(obj), 5, -50, False).size[2] > 0


def drag(obj, path, to):
    """Seen from a slant, so that the ray is along no axis."""
    bpy.context.view_layer.update()
    api.check()
    handle, way = handles.limit_handles(bpy.context, obj)[path], np.array([0.3, 0.5, -1])
    reading = 0.0
    for point in to:
        reading = handle.reading(np.array(point) - 9 * way, way, reading)
    return handles.set_limit(obj, path, obj.drawbar.joint.path_resolve(path) + reading)


def test_a_hinges_limit_turns_to_the_mouse_through_whole_turns_and_stops_at_the_other():
    joint = api.add_joint("HINGE", cube(location=(1, 2, 3)))
    joint.drawbar.joint.turn.range.enabled, joint.drawbar.joint.turn.range.upper = True, 0.5
    round_it = [(1 + math.cos(angle), 2 + math.sin(angle), 3) for angle in range(1, 9)]
    assert drag(joint, "turn.range.upper", round_it) == pytest.approx(8)
    joint.drawbar.joint.turn.range.upper = 0.5
    assert drag(joint, "turn.range.lower", round_it[:2]) == 0.5


def test_a_sliders_limit_and_a_cone_go_to_the_mouse():
    slider, ball = api.add_joint("PRISMATIC", cube(), axis=(1, 0, 0)), api.add_joint("BALL", cube())
    slider.drawbar.joint.slide.range.enabled = ball.drawbar.joint.cone.enabled = True
    assert drag(slider, "slide.range.lower", [(-2.5, 0, 0)]) == pytest.approx(-2.5)
    assert drag(ball, "cone.upper", [(math.sin(1), 0, math.cos(1))]) == pytest.approx(1)


def test_a_paths_limits_sit_on_its_curve():
    bpy.ops.curve.primitive_bezier_circle_add(radius=2)
    curve = bpy.context.object
    joint = api.add_joint("PATH", cube(location=(2, 0, 0)), curve)
    limit = joint.drawbar.joint.slide.range
    limit.enabled, limit.upper = True, math.pi
    bpy.context.view_layer.update()
    api.check()
    handle = handles.limit_handles(bpy.context, joint)["slide.range.upper"]
    assert np.abs([handle.origin, handle.way]) == pytest.approx(np.array([(0, 2, 0), (1, 0, 0)]), abs=0.06)
