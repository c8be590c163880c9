import math

import bpy
import numpy as np
import pytest
from drawbar import api
from stage import cube, empty, floor, hang, key, matrices, position_at


def body(name, location, **transform):
    obj = cube(name, location, **transform)
    api.add_body(obj, "DYNAMIC", mass=10)
    return obj


def keep(scene, objects, frame):
    """They start where they were."""
    before = matrices(objects, [frame])
    notes = api.keep_poses()
    assert scene.frame_current == 1
    assert matrices(objects, [1]) == pytest.approx(before, abs=2e-5)
    return notes


def test_a_settled_heap_stays_where_it_is(scene):
    floor()
    scene.frame_end = 72
    first = body("First", (0, 0, 1), scale=(2, 2, -0.5), rotation_euler=(0.2, 0, 0.3))
    second = body("Second", (0, 0, 3), rotation_mode="QUATERNION")
    second.parent = empty(scale=(0.5, 0.5, 0.5))
    second.parent.parent = first
    second.parent.matrix_parent_inverse = first.matrix_basis.inverted()
    second.location.z, second.drawbar.body.velocity = 5, (0.1, 0, 0)
    assert keep(scene, [first, second], 72) == []
    start, later = matrices([first, second], [1, 25])
    assert later == pytest.approx(start, abs=1e-3)


@pytest.mark.parametrize("kind", ["HINGE", "PRISMATIC", "DISTANCE"])
def test_a_joint_keeps_its_stops_where_they_were(scene, kind):
    scene.frame_end = 48
    arm = body("Arm", (1, 0, 0) if kind == "HINGE" else (0, 0, -2))
    places = {"HINGE": {"location": (0, 0, 0), "axis": "Y"}, "DISTANCE": {"base_location": (0, 0, 0)}}
    joint = api.add_joint(kind, arm, **places.get(kind, {}))
    stops = getattr(joint.drawbar.joint, "turn" if kind == "HINGE" else "slide").range
    stops.enabled, stops.lower, stops.upper = True, -0.7, 0.7
    end = position_at(arm, 48)
    keep(scene, [arm], 7)
    assert position_at(arm, 48) == pytest.approx(end, abs=1e-3)


def test_a_servo_keeps_its_whole_turns(scene):
    arm = body("Arm", (1, 0, 0))
    joint = api.add_joint("HINGE", arm, location=(0, 0, 0))
    servo = joint.drawbar.joint.turn.target_position
    servo.enabled, servo.position, scene.frame_end = True, 2.25 * math.tau, 96
    keep(scene, [arm], 96)
    assert matrices([arm], [5, 10, 20])[:, 0, :3, 3] == pytest.approx(np.tile((0, 1, 0), (3, 1)), abs=1e-3)


def test_a_live_hoist_is_kept_with_its_wire(scene):
    wire, load = hang(speed=0)
    api.add_binding(wire, "E").speed = 2
    run = api.start_live()
    run.advance()
    run.press("E")
    run.advance(24)
    run.release("E")
    run.advance(24)
    assert bpy.ops.drawbar.poses_keep() == {"FINISHED"}
    assert not run.is_running
    assert wire.drawbar.wire.route[0].stored_length == pytest.approx(12, abs=0.01)
    assert [position_at(load, frame)[2] for frame in (1, 25)] == pytest.approx([-3, -3], abs=0.01)


def test_a_keyed_body_stays_and_a_bake_is_refused(scene):
    keyed = body("Keyed", (0, 0, 0))
    key(keyed, "location", {1: (0, 0, 0), 9: (1, 0, 0)})
    scene.frame_set(10)
    assert [note.subject for note in api.keep_poses()] == ["Keyed"]
    api.bake()
    with pytest.raises(api.ModelError, match="Clear the bake"):
        api.keep_poses()
