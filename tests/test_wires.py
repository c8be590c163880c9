import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    ConnectingNode,
    EyeNode,
    FixedNode,
    FreeNode,
    Model,
    ModelError,
    Motion,
    RouteProblem,
    Simulation,
    WinchNode,
    Wire,
    WirePreset,
)
from pytest import approx
from rigs import STEP, Z_TO_X, G, box, floor, kinetic_energy, period, record, run
from validation.wires import around, drum, thin_wire, tied_to

AREA = math.pi * 0.015**2
STEEL_PER_METRE, STEEL_EA = 7800 * AREA, 9.8e10 * AREA
ORIGIN = (0, 0, 0)


def start(wire, *bodies, **model):
    simulation = run(0, *bodies, wires=[wire], **model)
    return simulation, simulation.wire(wire)


def hanging(mass=100, depth=5, **winch):
    load, node = Body(mass=mass, position=(0, 0, -depth)), WinchNode(position=ORIGIN, **winch)
    simulation, wire = start(thin_wire(node, tied_to(load)), load)
    return simulation, simulation.body(load), wire.winch(node)


def test_a_heavy_pendulum_keeps_its_period_and_its_swing():
    load = Body(mass=1e5, position=(10 * math.sin(0.1), 0, -10 * math.cos(0.1)))
    simulation, _ = start(Wire(route=[FixedNode(position=ORIGIN), tied_to(load)]), load)
    simulation.step(480)
    swing = record(simulation, 40, lambda: simulation.poses()[0, 0])
    assert period(swing) == approx(math.tau * math.sqrt((10 + 1e6 * G / STEEL_EA) / G), rel=2e-3)
    assert swing[-1600:].max() == approx(swing[:1600].max(), rel=5e-3)


@pytest.mark.parametrize("length", [10, 1e4])
@pytest.mark.parametrize("snatched", [False, True])
def test_100_t_swung_or_snatched_gains_no_energy_and_needs_no_substeps(length, snatched):
    place = (1, 0, 3 - length) if snatched else (length * math.sin(1), 0, -length * math.cos(1))
    load = Body(mass=1e5, position=place)
    simulation, wire = start(Wire(route=[FixedNode(position=ORIGIN), tied_to(load)], length=length), load)

    def energy():
        own = wire.masses @ (G * wire.points[:, 2] + (wire.velocities**2).sum(1) / 2)
        return own + 1e5 * G * simulation.poses()[0, 2] + kinetic_energy(simulation, [load])

    before, readings = energy(), record(simulation, 6, lambda: (energy(), simulation._world.pace["substeps"][0]))
    assert readings[:, 0].max() - before < 1e5 * G * 0.01
    assert readings[:, 1].max() == 1
    assert wire.tensions.max() > 0.5e5 * G


def test_a_snatch_without_damping_peaks_as_an_elastic_rope_does():
    load = Body(mass=1e5, position=(0, 0, -9))
    wire = Wire(route=[FixedNode(position=ORIGIN), tied_to(load)], length=10, stretch_damping_time=0)
    simulation, handle = start(wire, load)
    peak = record(simulation, 1, lambda: handle.tension_at(5)).max()
    assert peak == approx(1e5 * G * (1 + math.sqrt(1 + 2 * STEEL_EA / 10 / (1e5 * G))), rel=0.03)


def test_the_masses_thin_out_under_load_and_come_back():
    counts = []
    for mass in (10, 1e3, 1e5):
        load = Body(mass=mass, position=(0, 0, -30))
        simulation, wire = start(Wire(route=[FixedNode(position=ORIGIN), tied_to(load)]), load)
        simulation.step(480)
        counts.append(len(wire.points))
    assert counts[0] >= counts[1] > 3 * counts[2]
    simulation.body(load).motion = Motion.KINEMATIC
    simulation.body(load).velocity = (0, 0, 0.5)
    simulation.step(720)
    assert len(wire.points) == approx(counts[0], rel=0.2)


def test_adapting_conserves_mass_length_and_momentum():
    a, b = Body(mass=2e4, velocity=(0, 3, 1)), Body(mass=1e4, position=(20, 0, 0), velocity=(8, -2, 0))
    wire = Wire(route=[tied_to(a), FreeNode(position=(10, 6, 0)), tied_to(b)])
    simulation, handle = start(wire, a, b, gravity=ORIGIN)

    def totals():
        momentum = handle.masses @ handle.velocities + 2e4 * simulation.body(a).velocity
        return (
            *momentum + 1e4 * simulation.body(b).velocity,
            handle.masses.sum(),
            handle.rest_length,
            len(handle.points),
        )

    before, readings = totals(), record(simulation, 4, totals)
    assert readings[:, -1].min() < before[-1] / 3 < readings[-1, -1] / 2
    assert readings[:, :3] == approx(np.tile(before[:3], (len(readings), 1)), abs=1e-3)
    assert readings[:, 3] == approx(STEEL_PER_METRE * 2 * math.hypot(10, 6), rel=1e-12)
    assert readings[:, 4] == approx(2 * math.hypot(10, 6), rel=1e-12)


def test_it_goes_slack_and_never_pushes():
    thrown = Body(mass=1, position=(3, 0, 0), velocity=(-2, 0, 0))
    simulation, wire = start(thin_wire(FixedNode(position=ORIGIN), tied_to(thrown)), thrown, gravity=ORIGIN)
    simulation.step(240)
    assert simulation.body(thrown).velocity == approx((-2, 0, 0), abs=1e-3)
    assert wire.tensions.max() < 0.01


def test_the_tension_along_a_hanging_wire_is_the_weight_below():
    load, top = Body(mass=200, position=(0, 0, -50)), FixedNode(position=ORIGIN)
    simulation, wire = start(Wire(route=[top, tied_to(load)]), load)
    simulation.step(480)
    assert wire.tensions == approx(G * (200 + STEEL_PER_METRE * (50 - wire.stations)), rel=1e-3)
    assert wire.force_on(top) == approx((0, 0, -G * (200 + STEEL_PER_METRE * 50)), rel=1e-3, abs=1e-3)


def test_a_wire_that_is_stretched_between_two_walls_keeps_its_tension():
    route = [FixedNode(position=ORIGIN), FixedNode(position=(2, 0, 0))]
    simulation, wire = start(Wire(route=route, length=1.98))
    simulation.step(240)
    assert record(simulation, 1, lambda: wire.tension_at(1)) == approx(STEEL_EA * 0.02 / 1.98, rel=1e-3)


def test_a_plucked_wire_has_the_frequency_of_a_string():
    route = [FixedNode(position=ORIGIN), FreeNode(position=(25, 0.01, 0)), FixedNode(position=(50, 0, 0))]
    simulation, wire = start(Wire(route=route, length=49.998), gravity=ORIGIN)
    middle = record(simulation, 20, lambda: np.interp(25, *wire.points.T[:2]))
    assert period(middle) == approx(100 / math.sqrt(STEEL_EA * 4e-5 / STEEL_PER_METRE), rel=0.01)


def test_linear_damping_sets_the_speed_of_a_falling_wire():
    simulation, wire = start(Wire(route=[FreeNode(position=ORIGIN), FreeNode(position=(5, 0, 0))], linear_damping=4))
    simulation.step(720)
    assert wire.velocities[:, 2] == approx(-G / 4, rel=1e-3)


def test_a_connecting_node_holds_a_stiff_wire_out_as_a_cantilever():
    route = [ConnectingNode(position=ORIGIN, orientation=Z_TO_X), FreeNode(position=(1, 0, 0))]
    simulation, wire = start(Wire(route=route, bend_modulus=2e10, resolution=20, linear_damping=10))
    simulation.step(720)
    assert -wire.points[-1, 2] == approx(STEEL_PER_METRE * G / (8 * 2e10 * AREA * 0.015**2 / 4), rel=0.02)


def test_a_connecting_node_turns_its_body_to_follow_the_wire():
    load = box((0.1,) * 3, mass=1, position=(0, 0, -1), angular_damping=(20,) * 3)
    end = ConnectingNode(position=load.position, orientation=(math.cos(0.3), math.sin(0.3), 0, 0), body=load)
    simulation, _ = start(Wire(route=[FixedNode(position=ORIGIN), end], linear_damping=10), load)
    simulation.step(1200)
    assert simulation.body(load).orientation == approx((math.cos(0.3), -math.sin(0.3), 0, 0), abs=0.01)


@pytest.mark.parametrize("friction", [0, 0.2])
def test_an_eye_lets_the_wire_through_by_the_capstan_law(friction):
    load, winch = Body(mass=10, position=(0, 0, -3)), WinchNode(position=(4, 0, 0), speed=-0.5)
    eye = EyeNode(position=ORIGIN, friction=friction)
    simulation, wire = start(thin_wire(tied_to(load), eye, winch), load)
    simulation.step(480)
    pull = 10 * G * math.exp(friction * math.pi / 2)
    assert simulation.body(load).velocity[2] == approx(0.5, rel=1e-3)
    assert wire.winch(winch).motor_force == approx(-pull, rel=2e-3)
    assert wire.force_on(eye) == approx((pull, 0, -10 * G), rel=2e-3, abs=1e-6)


def test_a_body_on_an_eye_slides_to_the_middle_of_the_wire():
    rider = Body(mass=20, position=(1, 0, -1), linear_damping=(3,) * 3)
    route = (FixedNode(position=ORIGIN), EyeNode(position=rider.position, body=rider), FixedNode(position=(4, 0, 0)))
    simulation, wire = start(thin_wire(*route), rider)
    simulation.step(2400)
    assert simulation.body(rider).position == approx((2, 0, -math.sqrt(wire.length**2 / 4 - 4)), abs=2e-3)


def test_an_end_stops_at_an_eye_and_a_free_end_drops_out_of_it():
    light, heavy = Body(mass=1, position=(0, 0, -1)), Body(mass=5, position=(1, 0, -1))
    eyes = EyeNode(position=ORIGIN), EyeNode(position=(1, 0, 0))
    simulation, wire = start(thin_wire(tied_to(light), *eyes, tied_to(heavy)), light, heavy)
    simulation.step(720)
    assert simulation.poses()[:, 2] == approx((0, -2), abs=0.02)
    wire.cut(0.5)
    simulation.step(240)
    assert simulation.poses()[1, 2] == approx(-2 - G / 2, abs=0.1)
    assert wire.points[-1, 2] < -2 and not wire.force_on(eyes[1]).any()


def test_a_winch_pays_out_its_store_and_then_holds():
    simulation, load, winch = hanging(speed=1, stored_length=1.5)
    simulation.step(240)
    assert (winch.speed, winch.stored_length, winch.motor_force) == approx((1, 0.5, -100 * G), rel=2e-3)
    simulation.step(480)
    assert winch.stored_length == approx(0, abs=1e-4)
    assert load.position[2] == approx(-6.5, abs=0.03)


@pytest.mark.parametrize("settings", [{"speed": 1}, {"enabled": False}])
def test_an_empty_winch_holds_the_wire_and_can_still_wind_in(settings):
    simulation, load, winch = hanging(stored_length=0, **settings)
    simulation.step(240)
    assert load.position[2] == approx(-5, abs=0.02)
    winch.set(speed=-1, enabled=True)
    simulation.step(240)
    assert winch.stored_length == approx(1, rel=1e-3)


def test_a_winch_stops_when_the_wire_is_all_in():
    simulation, load, _ = hanging(depth=1, speed=-0.2)
    simulation.step(1800)
    assert load.position == approx(ORIGIN, abs=0.01)
    assert np.linalg.norm(load.velocity) < 0.01


@pytest.mark.parametrize(
    ("winch", "held"),
    [
        ({"speed": -1, "max_force": 600}, 600),
        ({"speed": -1, "min_force": -300}, 300),
        ({"enabled": False, "brake_force": 500}, 500),
        ({"enabled": False}, 0),
        ({"speed": 5, "brake_force": math.inf}, 100 * G),
    ],
)
def test_a_winch_that_is_too_weak_gives_way_at_its_force(winch, held):
    simulation, load, _ = hanging(**winch)
    simulation.step(120)
    before = load.velocity[2]
    simulation.step(120)
    assert 2 * (load.velocity[2] - before) == approx(held / 100 - G, abs=0.01)


def test_a_cut_lets_the_load_fall_and_leaves_both_pieces():
    load = Body(mass=5000, position=(0, 0, -10))
    simulation, wire = start(Wire(route=[FixedNode(position=ORIGIN), tied_to(load)]), load)
    simulation.step(240)
    wire.cut(4)
    simulation.step(240)
    assert simulation.body(load).velocity[2] == approx(-G, rel=0.01)
    (cut,) = wire.cuts
    assert wire.stations[cut : cut + 2] == approx(4)
    assert wire.points[cut, 2] > -4.01 and not wire.is_broken


@pytest.mark.parametrize(("share", "breaks"), [(0.9, True), (1.1, False)])
def test_it_breaks_at_its_break_tension(share, breaks):
    load = Body(mass=1000, position=(0, 0, -2), linear_damping=(0, 0, 40))
    wire = thin_wire(FixedNode(position=ORIGIN), tied_to(load), break_tension=share * 1000 * G)
    simulation, handle = start(wire, load)
    assert record(simulation, 4, lambda: handle.tensions.max()).max() <= wire.break_tension * 1.001
    assert (handle.is_broken, len(handle.cuts)) == (breaks, breaks)


def test_a_light_shackle_between_two_wires_carries_100_t():
    shackle, load = box((0.1,) * 3, mass=1, position=(1, 0, -5)), Body(mass=1e5, position=(2, 0, -10))
    wires = [
        Wire(route=[FixedNode(position=ORIGIN), FixedNode(position=(1, 0, -4.95), body=shackle)]),
        Wire(route=[FixedNode(position=(1, 0, -5.05), body=shackle), tied_to(load)]),
    ]
    simulation = run(3, shackle, load, wires=wires)
    places = record(simulation, 7, lambda: simulation.poses()[:, :3].copy())
    assert np.linalg.norm(places[:, 0] - places[:, 1] / 2, axis=1).max() < 0.02
    assert places[:, 1, 0].max() == approx(2.03, abs=0.06)


def hoist(is_reversed):
    load, sheave = box(mass=500, position=(0.3, 0.1, -4)), Body(motion=Motion.STATIC, shapes=[drum(0.3, 0.1)])
    route = [
        WinchNode(position=(-5, 0, -3), speed=-0.5),
        EyeNode(position=(-3, 0.1, -1), friction=0.1),
        around(0, 0, 0.3),
        FixedNode(position=(0.3, 0.1, -3.5), body=load),
    ]
    return start(Wire(route=route[::-1] if is_reversed else route, radius=0.01), load, sheave)


def test_reversing_a_route_changes_nothing():
    (forward, wire), (backward, other) = hoist(False), hoist(True)
    assert wire.rest_length == approx(other.rest_length, rel=1e-6)
    forward.step(720)
    backward.step(720)
    assert forward.poses() == approx(backward.poses(), abs=1e-3)
    assert wire.tensions[[0, -1]] == approx(other.tensions[[-1, 0]], rel=5e-3)


def test_a_resumed_run_agrees_to_the_bit():
    (simulation, wire), (resumed, other) = hoist(False), hoist(False)
    simulation.step(200)
    resumed.restore(simulation.snapshot())
    for each, handle in ((simulation, wire), (resumed, other)):
        each.step(100)
        handle.cut(12)
        each.step(200)
    assert np.array_equal(simulation.poses(), resumed.poses()) and np.array_equal(wire.points, other.points)


@pytest.mark.parametrize("preset", WirePreset)
def test_a_preset_comes_to_lie_on_the_ground(preset):
    wire = Wire.from_preset(preset, route=[FreeNode(position=(0, 0, 1)), FreeNode(position=(4, 1, 3))])
    simulation, handle = start(wire, floor())
    simulation.step(round(3 / STEP))
    assert handle.points[:, 2] == approx(0.015, abs=2e-4)
    assert np.abs(handle.velocities).max() < 1e-3


@pytest.mark.parametrize(
    ("route", "node", "words"),
    [
        ([FixedNode(position=ORIGIN)], None, "has 1 node. Give it at least two"),
        ([FixedNode(position=ORIGIN), FreeNode(position=ORIGIN)], 1, "node 2: it is in the same place"),
        ([FixedNode(position=(x, 0, 0)) for x in range(3)], 1, "node 2: only the first and the last"),
        ([FixedNode(position=ORIGIN), EyeNode(position=(1, 0, 0))], 1, "node 2: the wire cannot end in it"),
        ([FixedNode(position=ORIGIN, body=Body()), FreeNode(position=(1, 0, 0))], 0, "body is not in the model"),
        ([WinchNode(position=ORIGIN, stored_length=-1), FreeNode(position=(1, 0, 0))], 0, "stored length is -1 m"),
        ([FixedNode(position=ORIGIN), FreeNode(position=(math.nan, 0, 0))], 1, "position X is nan"),
        ([FixedNode(position=ORIGIN), FreeNode(position=(2e6, 0, 0))], None, "route's length is 2e"),
    ],
)
def test_a_bad_route_names_the_wire_and_the_node(route, node, words):
    with pytest.raises(ModelError, match=f"Hoist: .*{words}") as raised:
        Simulation(Model(wires=[Wire(name="Hoist", route=route)]))
    (problem,) = raised.value.problems
    assert (problem.node if isinstance(problem, RouteProblem) else None) == node
