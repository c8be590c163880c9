import csv
import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    FixedNode,
    Hinge,
    Model,
    ModelError,
    Motion,
    Prismatic,
    Probe,
    Recorder,
    Simulation,
    TargetSpeed,
    WinchNode,
    Wire,
)
from drawbar.solver.math import poses
from drawbar.solver.measure.readings import READINGS, kind_of
from drawbar.solver.measure.recorder import probe_problems
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, G, ball, box, floor
from test_mixed_scenes import scene


def recorded(model, seconds, **probes):
    simulation = Simulation(model)
    recorder = Recorder(simulation, [Probe(name=name, **fields) for name, fields in probes.items()])
    simulation.step(round(seconds / STEP))
    return recorder.recording()


def test_a_free_fall_follows_its_formulas_and_keeps_its_energy():
    body = box(mass=3, position=(0, 0, 10), velocity=(2, 0, 0), angular_velocity=(0, 0, 6))
    readings = ("POSITION", "SPEED", "ACCELERATION", "ENERGY", "KINETIC_ENERGY")
    got = recorded(Model(bodies=[body]), 1, **{each: {"subject": body, "reading": each} for each in readings})
    assert got.times == approx(np.arange(241) * STEP)
    assert got["POSITION"][:, 2] == approx(10 - G * got.times**2 / 2)
    assert got["SPEED"][-1] == approx(math.hypot(2, G * (1 - STEP / 2)))
    assert got["ACCELERATION"] == approx(np.tile((0, 0, -G), (241, 1)))
    assert got["KINETIC_ENERGY"][0] == approx(3 * 2**2 / 2 + 3 / 6 * 6**2 / 2)
    assert got["ENERGY"] == approx(got["KINETIC_ENERGY"][0] + 3 * G * 10, abs=3 * (G * STEP) ** 2)


@given(st.sampled_from(range(3)), st.floats(-20, 20))
def test_rotation_counts_on_past_whole_turns_about_any_axis(axis, rate):
    angles = rate * np.linspace(0, 1, 200)
    turns = np.zeros((200, 4))
    turns[:, 0], turns[:, 1 + axis] = np.cos(angles / 2), np.sin(angles / 2)
    assert READINGS["ROTATION"].finish(turns) == approx(np.outer(angles, np.eye(3)[axis]), abs=1e-6)


@given(st.lists(st.tuples(*[st.floats(-1, 1)] * 4).filter(lambda each: math.hypot(*each) > 0.1), min_size=1))
def test_euler_angles_give_the_rotation_back(listed):
    turns = np.array(listed) / np.linalg.norm(listed, axis=1, keepdims=True)
    halves = READINGS["ROTATION"].finish(turns) / 2
    x, y, z = (
        np.column_stack([np.cos(half), np.outer(np.sin(half), axis)])
        for half, axis in zip(halves.T, np.eye(3), strict=True)
    )
    assert poses.to_matrix(poses.multiply(z, poses.multiply(y, x))) == approx(poses.to_matrix(turns), abs=1e-6)


def test_contact_forces_add_up_to_the_change_of_momentum_and_can_be_told_apart():
    ground, low, high = floor(), box(mass=5, position=(0, 0, 0.5)), box(mass=200, position=(0, 0, 3))
    force = {"reading": "CONTACT_FORCE", "component": "Z"}
    got = recorded(
        Model(bodies=[high, ground, low]),
        2,
        high={"subject": high, **force},
        under={"subject": low, "other": ground, **force},
        over={"subject": low, "other": high, **force},
        count={"subject": low, "reading": "CONTACT_COUNT"},
    )
    assert got["high"][1:].sum() * STEP == approx(200 * G * 2, rel=0.005)
    assert (got["under"][-1], got["over"][-1]) == approx((205 * G, -200 * G), rel=1e-3)
    assert (got["count"][0], got["count"][-1]) == (1, 2)


def test_a_hoist_reads_its_load_and_its_work_becomes_energy():
    load = box(mass=500, position=(0, 0, -10), velocity=(0, 0, 1))
    rope = Wire(
        route=[WinchNode(position=(0, 0, 0), speed=-1, stored_length=0), FixedNode(body=load, position=(0, 0, -10))],
        radius=0.01,
    )
    lift, arm = box(mass=40, position=(5, 0, 0)), box(position=(9, 0, 0))
    ram = Prismatic(body=lift, position=(5, 0, 0), target_speed=TargetSpeed(speed=0.5))
    hinge = Hinge(body=arm, position=(9, 0, 0), target_speed=TargetSpeed(speed=4))
    got = recorded(
        Model(bodies=[load, lift, arm], wires=[rope], joints=[ram, hinge]),
        3,
        tension={"subject": rope, "reading": "TENSION", "station": 9.99},
        drum={"subject": rope, "reading": "WINCH_LENGTH"},
        power={"subject": ram, "reading": "CONTROLLER_POWER"},
        energy={"subject": lift, "reading": "ENERGY"},
        angle={"subject": hinge, "reading": "JOINT_POSITION"},
        force={"subject": ram, "reading": "CONTROLLER_FORCE"},
        own={"reading": lambda simulation: 2 * simulation.time, "unit": "m"},
    )
    assert got["tension"][240:].mean() == approx(500 * G, rel=0.01)
    assert got["power"][-1] == approx(40 * G * 0.5, rel=1e-3)
    assert got["energy"][-1] - got["energy"][240] == approx(2 * got["power"][-1], rel=1e-3)
    assert (got["drum"][-1], got["angle"][-1], got["own"][-1]) == approx((3, 12, 6), rel=0.01)
    assert [got.units[name] for name in ("tension", "angle", "force", "own")] == ["N", "rad", "N", "m"]


@pytest.mark.parametrize("seed", [0, 3])
def test_every_reading_is_finite_and_watching_changes_nothing(seed):
    model = scene(seed)[0]
    parts = [None, model.bodies[-1], *model.joints[:2], *model.wires, *model.cables, *model.terrains, *model.shovels]
    probes = [
        Probe(name=f"{name} {index}", subject=part, reading=name)
        for index, part in enumerate([*parts, *model.emitters, *model.sinks])
        for name, reading in READINGS.items()
        if kind_of(part) in reading.kinds
    ]
    plain, watched = Simulation(model), Simulation(model)
    recorder = Recorder(watched, [probe for probe in probes if not probe_problems([probe])])
    for moment in ("CONTACT", "SENSOR"):
        watched.add_callback(moment, lambda *_: None)
    plain.step(60)
    watched.step(60)
    assert (plain.poses() == watched.poses()).all()
    assert len(recorder.recording()) > 15
    assert all(np.isfinite(values).all() for values in recorder.recording().values())


def test_merged_bodies_count_once_in_the_energy():
    stack = [box(mass=10, position=(0, 0, 0.5 + level)) for level in range(3)]
    simulation = Simulation(Model(bodies=[floor(), *stack], merging=True))
    simulation.step(360)
    assert simulation.merged_groups()[1:].all()
    assert simulation.energy().total == approx(10 * G * 4.5, rel=1e-3)


def test_events_come_when_a_ball_passes_a_sensor_and_bounces():
    gate = Body(name="Gate", motion=Motion.STATIC, shapes=[Box(size=(1, 1, 0.2), is_sensor=True)], position=(0, 0, 1.5))
    ground, body = floor(), ball(restitution=0.9, position=(0, 0, 2.1), mass=1)
    model = Model(bodies=[body, gate, ground])
    simulation, contacts, sensed = Simulation(model), [], []
    recorder = Recorder(simulation, [Probe(name="In", subject=gate, reading="OVERLAP_COUNT")])
    simulation.add_callback("CONTACT", lambda _, event: contacts.append(event))
    simulation.add_callback("SENSOR", lambda _, event: sensed.append(event))
    simulation.step(180)
    assert [(each.has_begun, each.sensor_body, each.body) for each in sensed] == [
        (True, gate, body),
        (False, gate, body),
    ]
    assert [each.time for each in sensed] == approx(np.sqrt(2 * np.array([0.4, 0.8]) / G), abs=2 * STEP)
    assert recorder.recording()["In"].sum() * STEP == approx(sensed[1].time - sensed[0].time)
    assert [(each.has_begun, each.body_a, each.body_b) for each in contacts] == [
        (True, body, ground),
        (False, body, ground),
    ]
    assert contacts[0].time == approx(math.sqrt(4 / G), abs=2 * STEP)
    assert contacts[0].force[2] < 0
    assert contacts[0].position == approx((0, 0, 0), abs=0.03)


def test_a_callback_closes_a_loop_until_it_is_removed():
    body = box(mass=2)
    simulation, times = Simulation(Model(bodies=[body])), []

    def hover(simulation):
        handle = simulation.body(body)
        handle.force = (0, 0, 2 * G + 200 * (1 - handle.position[2]) - 40 * handle.velocity[2])

    simulation.add_callback("BEFORE_STEP", hover)
    simulation.add_callback("AFTER_STEP", lambda simulation: times.append(simulation.time))
    simulation.step(48)
    assert simulation.body(body).position[2] == approx(1 - 3 * math.exp(-2), abs=0.01)
    assert times == approx(np.arange(1, 49) * STEP)
    simulation.remove_callback(hover)
    force = simulation.body(body).force
    simulation.step(10)
    assert (simulation.body(body).force == force).all()
    simulation.add_callback("AFTER_STEP", Simulation.step)
    with pytest.raises(ModelError, match="steps the simulation that calls it"):
        simulation.step()


def test_a_recorder_follows_a_restore_and_can_be_stopped():
    body = box()
    simulation = Simulation(Model(bodies=[body]))
    recorder = Recorder(simulation, [Probe(name="z", subject=body, reading="POSITION", component="Z")])
    simulation.step(10)
    snapshot = simulation.snapshot()
    simulation.step(10)
    simulation.restore(snapshot)
    simulation.step(5)
    recorder.stop()
    simulation.step(5)
    assert recorder.recording()["z"] == approx(-G * (np.arange(16) * STEP) ** 2 / 2)


def test_a_table_has_units_reads_back_exactly_and_keeps_names_as_text(tmp_path):
    body = box(velocity=(-1 / 3, 0, 0))
    got = recorded(Model(bodies=[body]), 0.1, **{'=SUM(1,"é")': {"subject": body, "reading": "VELOCITY"}})
    got.write_csv(tmp_path / "out.csv")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8").splitlines())
    assert header == ["time [s]", *(f'\'=SUM(1,"é").{axis} [m/s]' for axis in "xyz")]
    assert (np.array(rows, float) == np.column_stack([got.times, *got.values()])).all()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"reading": "TENSION"}, "taken on a wire, a cable or a track"),
        ({"reading": "COLOUR"}, "Choose from POSITION"),
        ({"reading": "SPEED", "component": "X"}, "no components"),
        ({"reading": "POSITION", "axis": "turn"}, "takes no axis"),
        ({"reading": "OVERLAP_COUNT"}, "has no sensor"),
        ({"reading": "CONTACT_FORCE", "other": box(name="Stranger")}, "Stranger: it is not a body of this"),
    ],
)
def test_a_bad_probe_is_named(fields, words):
    body = box()
    with pytest.raises(ModelError, match=words):
        Recorder(Simulation(Model(bodies=[body])), [Probe(subject=body, **fields)])
