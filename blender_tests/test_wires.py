import math

import bpy
import numpy as np
import pytest
from drawbar import api
from pytest import approx
from stage import G, add, cube, drive, empty, floor, hang, key, position_at

AREA = math.pi * 0.015**2


@pytest.mark.parametrize("unit", [1, 0.001])
def test_a_load_stretches_it_alike_at_any_unit_scale(scene, unit):
    scene.unit_settings.scale_length, scene.frame_end = unit, 150
    load = cube("Load", (0, 0, -10 / unit))
    api.add_body(load, "DYNAMIC", mass=1e5)
    api.add_wire([(0, 0, 0), load])
    stretch = (1e5 + 7800 * AREA * 5) * G * 10 / (9.8e10 * AREA)
    assert -position_at(load, 150)[2] * unit - 10 == approx(stretch, rel=0.01)


def test_a_keyed_winch_pays_out_the_area_under_its_curve(scene):
    wire, load = hang(speed=0)
    key(wire.drawbar.wire.route[0], "speed", {1: 0, 13: 2, 25: 0})
    assert position_at(load, 25)[2] == approx(-6, abs=2e-3)
    reading = api.wire_reading(wire, 25)
    assert (reading.winches[0].stored_length, reading.rest_length) == approx((9, 6), abs=1e-4)


def test_a_driven_brake_stops_a_free_winch(scene):
    scene.frame_end = 49
    wire, _ = hang(speed=0)
    winch = wire.drawbar.wire.route[0]
    winch.use_motor, winch.brake_force = False, 3 * 1000 * G
    drive(winch, "use_brake", "frame > 13")
    assert api.wire_reading(wire, 13).winches[0].speed == approx(G / 2, rel=0.02)
    held = api.wire_reading(wire, 49)
    assert held.rest_length == approx(5 + 1.5 * G / 8, rel=0.01)
    assert -held.winches[0].brake_force == approx((1000 + 7800 * AREA * held.rest_length) * G, rel=0.01)


def test_a_limited_winch_gives_way():
    wire, load = hang(speed=-1, mass=1e4)
    winch = wire.drawbar.wire.route[0]
    winch.use_limit, winch.max_force = True, 1e4 * G / 2
    assert position_at(load, 25)[2] == approx(-5 - G / 4, abs=0.03)


def test_a_keyed_cut_drops_the_load_on_its_frame():
    wire, load = hang()
    key(wire.drawbar.wire, "use_cut", {1: False, 13: True})
    assert position_at(load, 13)[2] == approx(-5, abs=1e-3)
    assert position_at(load, 25)[2] == approx(-5 - G / 8, abs=0.03)
    reading = api.wire_reading(wire, 25)
    assert (reading.stations[reading.cuts[0]], reading.is_broken) == (approx(2.5, abs=0.03), False)


@pytest.mark.parametrize(("share", "breaks"), [(0.9, True), (2.2, False)])
def test_it_breaks_above_its_tension(share, breaks):
    wire, load = hang()
    wire.drawbar.wire.use_break, wire.drawbar.wire.break_tension = True, share * 1000 * G
    assert (api.wire_reading(wire, 25).is_broken, position_at(load, 25)[2] < -8) == (breaks, breaks)


@pytest.mark.parametrize("make", [api.add_wire, api.add_cable])
def test_an_animated_empty_carries_its_node(make):
    hook, load = empty("Hook"), cube("Load", (0, 0, -2))
    key(hook, "location", {1: (0, 0, 0), 25: (0, 0, 1)}, "BEZIER")
    api.add_body(load, "DYNAMIC", mass=10)
    make([hook, (load, (0, 0, -1.5))])
    assert position_at(load, 25) == approx((0, 0, -1), abs=2e-3)


@pytest.mark.parametrize(("make", "read"), [(api.add_wire, api.wire_reading), (api.add_cable, api.cable_reading)])
def test_collision_groups_let_it_through(make, read):
    ground, line = floor(), make([(0, 0, 1), (2, 0, 1)], diameter=0.1)
    for node in line.drawbar.wire.route or line.drawbar.cable.route:
        node.type = "FREE"
    assert read(line, 25).points[:, 2] == approx(0.05, abs=1e-3)
    api.disable_collisions([ground, line])
    assert read(line, 25).points[:, 2] == approx(1 - G / 2, abs=1e-3)


def test_slack_slings_keep_their_masses_when_a_heavy_mesh_lands_in_them(scene):
    scene.frame_end = 60
    floor()
    api.add_body(add("monkey", location=(0, 0, 2), rotation=(math.pi / 2, 0, 0)), "DYNAMIC", mass=2000)
    slings = [api.add_wire([(-0.1, y, 5), (-1.2, y, 1), (1.2, y, 1), (0.1, y, 5)], diameter=0.02) for y in (-0.5, 0.5)]
    for sling in slings:
        reading = api.wire_reading(sling, 60)
        assert reading.length == approx(reading.rest_length, rel=0.1)
        assert np.diff(reading.stations).max() < 2


def test_a_shared_material_gives_its_weight():
    wire = api.add_wire([(0, 0, 0), (0, 0, -4)])
    wire.drawbar.wire.route[1].type = "FREE"
    wire.drawbar.wire.material = api.add_material()
    wire.drawbar.wire.material.drawbar.density = 2000
    assert api.wire_reading(wire, 25).tensions[0] == approx(2000 * AREA * 4 * G, rel=1e-3)


def test_a_clamped_cable_sags_as_a_beam(scene):
    scene.frame_end = 100
    cable = api.add_cable([(0, 0, 0), (1, 0, 0)], diameter=0.04)
    cable.drawbar.cable.route[1].type, cable.drawbar.cable.bend.youngs_modulus = "FREE", 2e9
    load, rigidity = 1000 * math.pi * 0.02**2 * G, 2e9 * math.pi * 0.02**4 / 4
    reading = api.cable_reading(cable, 100)
    assert -reading.points[-1, 2] == approx(load / (8 * rigidity), rel=0.01)
    assert reading.bending_moments.max() == approx(load / 2, rel=0.01)


def test_the_crane_slews_luffs_and_sets_five_tonnes_down(scene):
    api.add_example("crane")
    assert api.check() == []
    load, hoist, end = scene.objects["Load"], scene.objects["Hoist Wire"], scene.frame_end
    path = np.array([position_at(load, frame) for frame in range(1, end + 1, 6)])
    assert path[:, 2].max() > path[0, 2] + 1.4
    assert math.atan2(path[-1, 1], path[-1, 0]) > 0.5
    assert math.hypot(*path[-1, :2]) < path[0, 0] - 0.5
    assert api.contact_force(load, end).z == approx(5000 * G, rel=0.02)
    pulls = [api.wire_reading(hoist, frame).tensions[-1] for frame in range(150, 250)]
    assert np.mean(pulls) == approx(5400 * G / 4, rel=0.04)


def test_the_hose_keeps_its_length_on_the_moving_arm(scene):
    api.add_example("hose")
    assert api.check() == []
    hose = next(obj for obj in bpy.data.objects if obj.drawbar.cable.enabled)
    readings = [api.cable_reading(hose, frame) for frame in range(1, scene.frame_end, 4)]
    assert [each.length for each in readings] == approx([readings[0].rest_length] * len(readings), rel=2e-3)
    assert np.ptp([each.points[-1] for each in readings], axis=0).max() > 0.5
