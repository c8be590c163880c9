import csv
import math

import bpy
import drawbar
import numpy as np
import pytest
from drawbar import api
from drawbar.addon.probes import readings_of
from drawbar.addon.reading_list import READING_LABELS
from drawbar.solver.measure.readings import READINGS
from pytest import approx
from stage import (
    G,
    add,
    authored_state,
    cube,
    curves,
    drawn_points,
    floor,
    hang,
    key,
    position_at,
    save_and_reopen,
    select,
)


def falling(name="Cube", **options):
    obj = cube(name, **options)
    api.add_body(obj, "DYNAMIC", mass=2)
    return obj


def test_the_interface_lists_every_reading():
    assert sorted(READING_LABELS) == sorted(READINGS)


@pytest.mark.parametrize("example", ["car", "gearbox", "hose"])
def test_every_reading_that_is_offered_can_be_taken_or_says_why_not(scene, example):
    api.add_example(example)
    scene.frame_end = 3
    offered = {reading: obj for obj in scene.objects for reading in readings_of(obj)}
    for reading, obj in offered.items():
        api.add_probe(obj, reading)
    for problem in api.check():
        assert any(words in problem.message for words in ("no sensor", "is static", "no free axis", "no winch")), (
            problem
        )
        api.remove_probe(problem.subject)
    assert len(recording := api.record()) > 12
    assert all(len(values) == 3 and np.isfinite(values).all() for values in recording.values())


def test_readings_are_in_si_and_in_the_scenes_own_time(scene):
    scene.unit_settings.scale_length, scene.render.fps, scene.frame_start = 0.01, 25, 5
    scene.drawbar.warm_up, scene.drawbar.time_scale = 0.5, 0.5
    api.add_probe(falling(location=(0, 0, 300)), "POSITION", name="Height", component="Z")
    by_frame, by_step = api.record(), api.record(sampling="STEPS", frames=(10, 20))
    assert by_frame.frames.tolist() == list(range(5, 26))
    assert by_frame.times == approx(np.arange(21) / 50)
    assert (len(by_step.times), by_step.frames[0], by_step.frames[-1]) == approx((49, 10, 20))
    for recording in (by_frame, by_step):
        assert recording["Height"] == approx(3 - G * (recording.times + 0.5) ** 2 / 2, abs=1e-4)


def test_a_bake_keys_readings_that_drive_a_material_and_a_text_without_drawbar(scene, tmp_path):
    wire, _ = hang(mass=1000)
    select(wire)
    bpy.ops.drawbar.probe_add(reading="TENSION")
    api.add_probe(falling(location=(5, 0, 0)), "POSITION", name='Cube "at"')
    target, material = scene.drawbar.recording.target, bpy.data.materials.new("Alarm")
    driver = material.driver_add("roughness").driver
    driver.expression, source = "var / 20000", driver.variables.new().targets[0]
    source.id, source.data_path = target, '["Wire Tension"]'
    api.add_readout('Cube "at"').data.materials.append(material)
    before = authored_state()
    api.bake()
    assert len(curves(target)) == 4
    api.clear_bake()
    assert authored_state() == before
    assert target["Wire Tension"] == 0

    scene.drawbar.recording.probes[0].name = "Pull"
    api.bake()
    assert api.bake_state() == "CURRENT"
    drawbar.unregister()
    scene = save_and_reopen(tmp_path / "baked.blend")
    text = scene.objects['Cube "at" Readout']
    assert np.ptp(drawn_points(text, 25)[:, 0]) > np.ptp(drawn_points(text, 1)[:, 0])  # by a minus sign
    scene.frame_set(25)
    assert scene.objects["Readings"]['Cube "at"'][:] == approx((5, 0, -G / 2))
    assert bpy.data.materials["Alarm"].roughness == approx(scene.objects["Readings"]["Pull"] / 20000)
    assert scene.objects["Readings"]["Pull"] == approx((1000 + 5 * math.pi * 0.015**2 * 7800) * G, rel=0.002)


def test_a_scene_without_dynamic_bodies_is_recorded_and_exported(scene, tmp_path):
    gate, mover = cube("Gate"), cube("Mover")
    api.add_body(gate, "STATIC").shapes[0].is_sensor = True
    key(mover, "location", {1: (-3, 0, 0), 25: (3, 0, 0)})
    api.add_body(mover, "KINEMATIC")
    api.add_probe(gate, "OVERLAP_COUNT", other=mover)
    bpy.ops.drawbar.readings_key()
    (curve,) = curves(scene.drawbar.recording.target)
    assert [curve.evaluate(frame) for frame in (8.9, 10, 16, 18)] == [0, 1, 1, 0]
    bpy.ops.drawbar.export_readings(filepath=str(tmp_path / "gate.csv"))
    header, *rows = csv.reader((tmp_path / "gate.csv").read_text().splitlines())
    assert (header, len(rows)) == (["time [s]", "frame", "Gate Overlap Count"], 25)
    bpy.ops.drawbar.probe_remove()
    assert sorted(scene.objects.keys()) == ["Gate", "Mover"]


def test_recording_a_baked_scene_follows_the_authored_keys_and_keeps_the_bake():
    thrown = falling()
    key(thrown, "location", {1: (0, 0, 0), 25: (6, 0, 0)})
    key(thrown.drawbar.body, "follow_animation", {1: True, 10: False})
    api.add_probe(thrown, "POSITION")
    unbaked = api.record()
    api.bake()
    assert api.bake_state() == "CURRENT"
    assert (api.record()["Cube Position"] == unbaked["Cube Position"]).all()
    assert api.bake_state() == "CURRENT"
    assert position_at(thrown, 25) == approx(unbaked["Cube Position"][-1], abs=1e-5)
    api.add_probe(None, "ENERGY")
    assert api.bake_state() == "OUTDATED"


def test_a_probe_that_cannot_be_read_is_named_and_does_not_stop_a_bake():
    body, doomed = falling(), falling("Doomed", location=(3, 0, 0))
    with pytest.raises(api.ModelError, match="Cube: TENSION is read on a wire"):
        api.add_probe(body, "TENSION")
    assert [api.add_probe(obj, "SPEED", name="v").name for obj in (body, doomed)] == ["v", "v 2"]
    bpy.data.objects.remove(doomed)
    with pytest.raises(api.ModelError, match="v 2: its object is not set, or was deleted"):
        api.record()
    assert [problem.subject for problem in api.bake().problems] == ["v 2"]
    assert [curve.data_path for curve in curves(bpy.data.objects["Readings"])] == ['["v"]']


def hover(simulation):
    """Critically damped at 10 rad/s."""
    handle = simulation.body("Cube")
    handle.force = (0, 0, 2 * G + 200 * (1 - handle.position[2]) - 40 * handle.velocity[2])


def test_callbacks_steer_playing_and_baking_alike_until_the_file_changes(tmp_path):
    body, starts = falling(), []
    assert position_at(body, 7)[2] < 0
    api.add_callback("START", lambda simulation: starts.append((simulation.time, simulation.frame)))
    api.add_callback("BEFORE_STEP", hover)
    played = position_at(body, 7)
    assert played[2] == approx(1 - 3.5 * math.exp(-2.5), abs=0.01)
    api.bake()
    assert position_at(body, 7) == approx(played, abs=1e-6)
    assert starts == [(0, 1), (0, 1)]
    scene = save_and_reopen(tmp_path / "loop.blend")
    api.clear_bake()
    assert position_at(scene.objects["Cube"], 7)[2] < 0


def test_events_name_objects_and_a_mistake_in_a_callback_leaves_the_scene_alone():
    ground, body, events = floor(), falling(location=(0, 0, 2.5)), []
    gate = add("uv_sphere", "Gate", radius=0.2, location=(0, 0, 1.5))
    api.add_body(gate, "STATIC").shapes[0].is_sensor = True
    for moment in ("CONTACT", "SENSOR"):
        api.add_callback(moment, lambda simulation, event: events.append(event))
    api.bake()
    entered, left, landed = events
    assert (entered.sensor_body, entered.body, entered.has_begun, left.has_begun) == (gate, body, True, False)
    assert ({landed.body_a, landed.body_b}, landed.time) == ({ground, body}, approx(math.sqrt(4 / G), abs=0.01))

    def clumsy(simulation):
        return 1 / (simulation.frame < 10)

    before = authored_state()
    api.add_callback("AFTER_STEP", clumsy)
    with pytest.raises(api.DrawbarError, match=r"clumsy: .*ZeroDivisionError.* of test_recording.py.* on frame 9"):
        api.bake()
    assert authored_state() == before
    api.remove_callback(clumsy)
    api.bake()


def test_a_run_that_is_stepped_by_hand_is_recorded_and_baked():
    body = falling()
    api.add_probe(body, "POSITION", component="Z")
    simulation = api.start_simulation()
    for _ in range(65):
        hover(simulation)
        simulation.step()
    position_at(body, 3)
    assert (simulation.time, simulation.frame) == approx((65 / 240, 7.5))
    assert simulation.recording()["Cube Position Z"][-1] == approx(1 - 3.5 * math.exp(-2.5), abs=0.01)
    assert simulation.bake().frame_end == 7
    assert position_at(body, 7)[2] == approx(1 - 3.5 * math.exp(-2.5), abs=0.01)
    api.clear_bake()
    assert position_at(body, 7)[2] < 0
    simulation = api.start_simulation()
    body.location.x = 1
    with pytest.raises(api.ModelError, match="has been edited"):
        simulation.bake()
