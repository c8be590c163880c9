import math

import bpy
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.live.channels import Channel
from drawbar.addon.live.chase import towed_offset
from drawbar.addon.live.pace import Pace
from drawbar.addon.live.take import Track, channelbag_of, curve_time
from drawbar.addon.playback.player import player_of
from hypothesis import given
from hypothesis import strategies as st
from mathutils import Vector
from stage import G, add, authored_state, cube, curves, drive, empty, floor, hang, key, matrices, position_at


def shown(obj):
    return np.array(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world)


def all_poses(scene):
    cache = player_of(scene).cache
    return cache._poses[: cache.steps + 1].copy()


def stop_and_replay(run):
    """Every step of every body has the same bits."""
    scene, last, live = run.scene, run.frame, all_poses(run.scene)
    assert [str(note) for note in run.stop() if "differs" in note.message] == []
    scene.frame_set(last)
    assert np.flatnonzero((all_poses(scene)[: len(live)] != live).any((1, 2)))[:1].tolist() == []


def hold(run, name, frames):
    run.press(name)
    run.advance(frames)
    run.release(name)


def crate(name="Crate", location=(0, 0, 0.5), mass=10):
    obj = cube(name, location)
    api.add_body(obj, "DYNAMIC", mass=mass)
    return obj


def car():
    floor(400)
    chassis = cube("Chassis", (0, 0, 0.8), scale=(3, 1.4, 0.5))
    wheels = [
        add("cylinder", radius=0.4, depth=0.25, location=(x, y, 0.4), rotation=(math.pi / 2, 0, 0))
        for x in (-1.1, 1.1)
        for y in (-0.9, 0.9)
    ]
    api.add_vehicle(chassis, wheels)
    return chassis


def rotor():
    arm = crate("Arm", (1, 0, 0))
    return api.add_joint("HINGE", arm, location=(0, 0, 0)), arm


@pytest.mark.parametrize(("fps", "merging"), [(24, False), (25, True)])
def test_a_drive_replays_and_bakes_as_it_was_played(scene, fps, merging):
    chassis = car()
    crate(location=(4, 0.5, 0.5))
    scene.render.fps, scene.drawbar.merging.enabled, scene.drawbar.warm_up = fps, merging, 0.2
    run = api.start_live(record=True)
    run.press("W")
    run.advance(20)
    hold(run, "A", 20)
    run.advance(12)
    hold(run, "SPACE", 30)
    end = shown(chassis)
    stop_and_replay(run)
    assert end[0, 3] > 4
    assert end[1, 0] > 0.2
    assert scene.frame_end == 83
    # It still rocks on its springs, though the throttle is down.
    assert abs(api.vehicle_reading(chassis, 83).speed) < 0.05 * api.vehicle_reading(chassis, 53).speed
    steering = next(curve for curve in curves(chassis) if curve.data_path.endswith("steering"))
    assert [steering.evaluate(frame) for frame in (21, 27, 41, 45, 53)] == pytest.approx(
        [0, 6 / fps / 0.6, 1, 1 - 4 / fps / 0.4, 0], abs=1e-5
    )
    api.bake()
    assert matrices([chassis], [83])[0, 0] == pytest.approx(end, abs=1e-5)


def test_a_run_that_is_not_recorded_leaves_no_trace():
    chassis = car()
    key(chassis.drawbar.vehicle, "throttle", {1: 0, 10: 0.5})
    before, played = authored_state(), position_at(chassis, 10)
    run = api.start_live()
    run.grab(chassis)
    run.drag((0, 0, 3))
    hold(run, "S", 30)
    run.stop()
    assert authored_state() == before
    assert (position_at(chassis, 10) == played).all()


def test_a_take_can_be_replaced_and_removed():
    chassis = car()
    before = authored_state()
    for name in ("W", "S"):
        run = api.start_live(record=True)
        hold(run, name, 12)
        stop_and_replay(run)
    assert position_at(chassis, 13)[0] < -0.1
    api.remove_take()
    assert authored_state()["Chassis"] == before["Chassis"]


@pytest.mark.parametrize(("scaled", "unit"), [(True, 1), (False, 0.1)])
def test_the_mouse_spring_stretches_by_weight_over_stiffness(scene, scaled, unit):
    scene.unit_settings.scale_length = unit
    other, box = crate("Other", (5, 0, 0.5)), crate(mass=4)
    floor()
    live = scene.drawbar.live
    live.scale_with_mass, live.stiffness, live.damping = (True, 100, 20) if scaled else (False, 400, 80)
    run = api.start_live(record=True)
    run.advance(2)
    run.grab(box)
    run.drag((1, 0, 5))
    run.advance(40)
    assert shown(box)[:3, 3] == pytest.approx((1, 0, 5 - G / 100 / unit), abs=2e-3)
    live.stiffness *= 2
    run.advance(40)
    assert shown(box)[2, 3] == pytest.approx(5 - G / 200 / unit, abs=2e-3)
    run.grab(other, (5.5, 0.5, 1))
    run.drag((5, 2, 3))
    run.advance(30)
    assert shown(box)[2, 3] == pytest.approx(0.5, abs=0.05)
    run.let_go()
    run.advance(3)
    stop_and_replay(run)


@pytest.mark.parametrize("kind", ["MOTOR", "SERVO"])
def test_keys_turn_a_joint(kind):
    joint, _ = rotor()
    api.add_binding(joint, "I", "K", type=kind).angular_speed = 1.0
    run = api.start_live(record=True)
    hold(run, "I", 24)
    hold(run, "K", 6)
    run.advance(5)
    stop_and_replay(run)
    assert api.joint_reading(joint, 36).position == pytest.approx(0.75, abs=0.01)


def test_keys_work_a_winch_beside_its_own_keys(scene):
    wire, load = hang(speed=0)
    key(wire.drawbar.wire.route[0], "max_force", {1: 1e6, 50: 2e6})
    assert api.add_binding(wire).type == "WINCH"
    run = api.start_live(record=True)
    run.advance(3)
    hold(run, "UP_ARROW", 24)
    run.advance(12)
    assert shown(load)[2, 3] == pytest.approx(-4.5, abs=0.02)
    stop_and_replay(run)


def test_each_tap_is_one_blow(scene):
    scene.use_gravity = False
    box = crate()
    api.add_binding(box, "E", "Q").impulse = (10, 0, 0)
    run = api.start_live(record=True)
    for name in "EEEQ":
        run.press(name)
        run.release(name)
        run.advance()
    run.advance(8)
    stop_and_replay(run)
    assert (position_at(box, 25) - position_at(box, 13))[0] == pytest.approx(2 * 0.5, abs=1e-5)


def test_keys_flip_a_checkbox_and_reach_drivers(scene):
    joint, arm = rotor()
    lever = empty("Lever")
    lever["push"] = 0.0
    box = crate(location=(5, 0, 0), mass=1)
    variable = drive(box.drawbar.body, "force", "push", 0).variables.new()
    variable.name, variable.targets[0].id, variable.targets[0].data_path = "push", lever, '["push"]'
    api.add_binding(joint, "E", type="SETTING").data_path = "drawbar.joint.engaged"
    api.add_binding(lever, "Q").data_path = '["push"]'
    run = api.start_live(record=True)
    hold(run, "Q", 12)
    assert shown(arm)[2, 3] == pytest.approx(0, abs=1e-4)
    hold(run, "E", 13)
    assert shown(arm)[2, 3] == pytest.approx(-G / 8, rel=0.02)
    assert shown(box)[0, 3] > 5.3
    stop_and_replay(run)


def test_a_keyable_setting_changes_at_once_and_is_recorded(scene):
    floor()
    crate("Resting", (5, 0, 0.5))
    joint, _ = rotor()
    joint.location.z = joint.drawbar.joint.body.location.z = 2
    motor = joint.drawbar.joint.turn.target_speed
    motor.enabled = True
    run = api.start_live(record=True)
    run.advance(12)
    for speed in (1.0, 2.0):
        motor.speed = speed
        run.advance(12)
    stop_and_replay(run)
    assert [api.joint_reading(joint, frame).speed for frame in (12, 16, 28)] == pytest.approx([0, 1, 2], abs=1e-3)


def test_other_settings_change_at_once_too(scene):
    box = crate()
    run = api.start_live(record=True)
    run.advance(24)
    scene.use_gravity = False
    run.advance(24)
    assert shown(box)[2, 3] == pytest.approx(0.5 - 1.5 * G, rel=5e-3)
    box.drawbar.body.mass = 0
    with pytest.raises(api.ModelError, match="Crate"):
        run.advance()
    box.drawbar.body.mass = 5
    run.advance(24)
    assert shown(box)[2, 3] == pytest.approx(0.5 - 2.5 * G, rel=5e-3)
    assert "differs" in run.stop()[0].message


def test_deleting_what_is_held_starts_again(scene):
    box, other = crate(), crate("Other", (3, 0, 0))
    api.add_binding(box, "E")
    run = api.start_live()
    run.grab(box)
    run.advance(10)
    bpy.data.objects.remove(box)
    run.advance(12)
    assert run.frame == 13
    assert shown(other)[2, 3] == pytest.approx(-G / 8, rel=0.02)


def test_what_cannot_be_played_is_refused(scene):
    with pytest.raises(api.ModelError, match="nothing to play"):
        api.start_live()
    ground, box = floor(), crate()
    binding = api.add_binding(box, "E", type="WINCH")
    with pytest.raises(api.ModelError, match="Crate: its keys work a winch"):
        api.start_live()
    binding.type = "SETTING"
    for binding.data_path in ("", "location[0]", "drawbar.body.mass", "drawbar.body.force", "drawbar.body.force[7]"):
        with pytest.raises(api.ModelError, match="no keyable number"):
            api.start_live()
    binding.enabled = False
    run = api.start_live()
    for wrong in (
        api.start_live,
        api.bake,
        lambda: run.grab(ground),
        lambda: run.press("w"),
        lambda: run.drag((0,) * 3),
    ):
        with pytest.raises(api.ModelError):
            wrong()
    bpy.ops.wm.read_homefile(use_empty=True)
    assert not run.is_running
    assert run.stop() == []


@pytest.mark.parametrize(("cost", "speed"), [(0.001, 1.0), (0.2, 0.2)])
def test_the_pace_slows_down_and_does_not_race_afterwards(cost, speed):
    now, costs = [0.0], [cost]

    def work(_):
        now[0] += costs[0]
        return True

    def frames_in(seconds):
        end, count = now[0] + seconds, 0
        while now[0] < end:
            now[0] += 0.005
            count += pace.keep_up(24, work)
        return count

    pace = Pace(lambda: now[0])
    assert frames_in(10) == pytest.approx(240 * speed, abs=2)
    assert pace.speed == pytest.approx(speed, abs=0.05)
    costs[0] = 0.001
    assert frames_in(1) <= 24 + 6


_VECTORS = st.tuples(*[st.floats(-50, 50)] * 3).map(Vector)


@given(_VECTORS, _VECTORS)
def test_the_chase_camera_keeps_its_distance(offset, travel):
    towed = towed_offset(offset, travel, 8, 14)
    assert 8 - 1e-4 < towed.length < 14 + 1e-4
    assert towed.z > 0


def test_a_track_has_the_bits_of_its_curve():
    obj, random = empty(), np.random.default_rng(1)
    obj.keyframe_insert("location")
    times, values = np.cumsum(random.uniform(0.02, 30, 200)), random.normal(0, 100, 200)
    track = Track(False, times.astype(np.float32).tolist(), values.astype(np.float32).tolist())
    track.write(channelbag_of(obj), Channel(obj, "scale", 0))
    for frame in (*random.uniform(0, times[-1] + 5, 500), *(times + 5e-5)):
        assert track.value_at(curve_time(frame)) == curves(obj)[-1].evaluate(curve_time(frame))
