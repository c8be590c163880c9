import math

import numpy as np
import pytest
from drawbar.solver import (
    Attachment,
    Body,
    Cable,
    CableNode,
    Elasticity,
    FixedNode,
    Model,
    ModelError,
    Motion,
    RestShape,
    Simulation,
    Wire,
)
from pytest import approx
from rigs import Z_TO_X, G, box, floor, period, record, run
from validation.cables import ring_warp

RADIUS = 0.02
AREA, MOMENT = math.pi * RADIUS**2, math.pi * RADIUS**4 / 4
NO_GRAVITY = {"gravity": (0, 0, 0)}


def loose(*corners):
    return [CableNode(position=corner, attachment=Attachment.FREE) for corner in corners]


def held_out(tip, attachment=Attachment.CLAMPED, **fields):
    route = [CableNode(position=(0, 0, 0)), CableNode(position=tip.position, body=tip, attachment=attachment)]
    cable = Cable(route=route, radius=RADIUS, **fields)
    simulation = run(0, tip, cables=[cable], **NO_GRAVITY)
    return simulation, simulation.cable(cable), simulation.body(tip)


def turn_about_x(handle):
    return 2 * math.atan2(handle.orientation[1], handle.orientation[0])


def test_stretch_bend_and_twist_each_have_their_own_modulus():
    moduli = {"stretch": 2e8, "bend": 3e9, "twist": 5e8}
    fields = {name: Elasticity(youngs_modulus=value) for name, value in moduli.items()}
    tip = Body(mass=0.1, position=(1, 0, 0))
    simulation, cable, handle = held_out(tip, poissons_ratio=0.25, linear_damping=20, **fields)
    handle.force = (500, 0, 0)
    simulation.step(240)
    assert handle.position[0] - 1 == approx(500 / (2e8 * AREA), rel=2e-3)
    assert cable.tensions == approx(500, rel=2e-3)
    handle.force, handle.torque = (0, 0, 0), (5, 0, 0)
    simulation.step(240)
    assert turn_about_x(handle) == approx(5 / (5e8 / 2.5 * 2 * MOMENT), rel=2e-3)
    assert cable.twisting_moments == approx(5, rel=2e-3)
    handle.torque = (0, 0, 3e9 * MOMENT * math.pi / 2)
    simulation.step(720)
    assert handle.position == approx((2 / math.pi, 2 / math.pi, 0), abs=2e-3)
    assert cable.bending_moments == approx(3e9 * MOMENT * math.pi / 2, rel=2e-3)


def test_a_cantilever_rings_at_its_first_frequency_and_is_damped_as_set():
    cable = Cable(
        route=[CableNode(position=(0, 0, 0)), *loose((2, 0, 0))], radius=RADIUS, bend=Elasticity(damping_time=0.005)
    )
    simulation = run(0, cables=[cable], gravity=(0, 0, -0.1))
    heights = record(simulation, 6, lambda: simulation.cable(cable).points[-1, 2])
    heights += 0.1 * 1000 * AREA * 2**4 / (8e9 * MOMENT)
    frequency = 1.8751**2 * math.sqrt(1e9 * MOMENT / (1000 * AREA * 2**4))
    assert period(heights) == approx(math.tau / frequency, rel=0.01)
    cycle = round(240 * math.tau / frequency)
    first, sixth = np.ptp(heights[cycle : 2 * cycle]), np.ptp(heights[6 * cycle : 7 * cycle])
    assert math.log(first / sixth) / (5 * math.tau) == approx(0.005 * frequency / 2, rel=0.05)


@pytest.mark.parametrize("kind", ["stretch", "bend", "twist"])
@pytest.mark.parametrize("share", [0.9, 1.2])
def test_it_stays_deformed_only_beyond_its_yield_stress(kind, share):
    tip = Body(mass=1, position=(1, 0, 0), inertia=(0.1,) * 3, linear_damping=(200 * (kind == "stretch"), 0, 0))
    tip.angular_damping = (60,) * 3
    simulation, _, handle = held_out(tip, linear_damping=5, **{kind: Elasticity(yield_stress=2e6)})
    load = share * 2e6 * {"stretch": AREA, "bend": MOMENT / RADIUS, "twist": 2 * MOMENT / RADIUS}[kind]
    for ramp in np.concatenate([np.linspace(0, 1, 480), np.ones(120), np.linspace(1, 0, 240), np.zeros(720)]):
        handle.force = (ramp * load * (kind == "stretch"), 0, 0)
        handle.torque = (
            ramp * load * (kind == "twist"),
            0.6 * ramp * load * (kind == "bend"),
            0.8 * ramp * load * (kind == "bend"),
        )
        simulation.step()
    left = np.linalg.norm(handle.position - (1, 0, 0)) + np.linalg.norm(handle.orientation[1:])
    assert left > 0.03 if share > 1 else left < 1e-3
    assert np.linalg.norm(handle.velocity) < 1e-3


def test_a_yielding_cantilever_carries_its_yield_moment_and_stays_bent():
    tip = Body(motion=Motion.KINEMATIC, mass=0.1, position=(1, 0, 0), velocity=(0, 0, -0.02))
    soft = Elasticity(youngs_modulus=1e6)
    simulation, cable, handle = held_out(
        tip, Attachment.PINNED, bend=Elasticity(yield_stress=2e6), stretch=soft, linear_damping=10
    )
    simulation.step(2400)
    assert cable.bending_moments[0] == approx(2e6 * MOMENT / RADIUS, rel=0.01)
    handle.motion = Motion.DYNAMIC
    simulation.step(720)
    assert -0.17 < handle.position[2] < -0.1


@pytest.mark.parametrize(("rest_shape", "span"), [(RestShape.STRAIGHT, math.pi), (RestShape.AS_ROUTED, 2)])
def test_a_half_circle_straightens_or_keeps_its_shape(rest_shape, span):
    cable = Cable(route=loose((-1, 0, 0), (0, 1, 0), (1, 0, 0)), radius=RADIUS, rest_shape=rest_shape, linear_damping=8)
    points = run(8, cables=[cable], **NO_GRAVITY).cable(cable).points
    assert math.dist(points[0], points[-1]) == approx(span, rel=0.01)


@pytest.mark.parametrize(("share", "buckles"), [(0.9, False), (1.1, True)])
def test_michells_ring_buckles_only_beyond_its_critical_twist(share, buckles):
    growth = ring_warp(share * math.tau * math.sqrt(3) * 4 / 3, 1 / 240)
    assert growth > 2 if buckles else growth < 0.8


def test_attachments_along_it_hold_their_places_and_directions():
    arm = Body(motion=Motion.KINEMATIC, position=(2, 0, 0), angular_velocity=(0, 0, 0.25))
    route = [
        CableNode(position=(0, 0, 0), is_oriented=True),
        CableNode(position=(1, 0, 0.6), attachment=Attachment.PINNED),
        CableNode(position=(2, 0, 0), body=arm, orientation=Z_TO_X, is_oriented=True),
        *loose((2.5, 0, 0)),
    ]
    cable = Cable(route=route, radius=RADIUS, resolution=20)
    points = run(2, arm, cables=[cable], **NO_GRAVITY).cable(cable).points
    assert max(np.linalg.norm(points - node.position, axis=1).min() for node in route[:3]) < 1e-3
    assert (points[1] - points[0]) / np.linalg.norm(points[1] - points[0]) == approx((0, 0, 1), abs=0.1)
    assert points[-1] == approx((2 + 0.5 * math.cos(0.5), 0.5 * math.sin(0.5), 0), abs=5e-3)


def test_a_hanging_cable_carries_ten_tonnes_from_inside_the_load():
    load = box((1, 1, 1), mass=1e4, position=(0.3, 0, -3))
    route = [CableNode(position=(0, 0, 0), attachment=Attachment.PINNED), CableNode(position=load.position, body=load)]
    cable = Cable(route=route, radius=RADIUS, stretch=Elasticity(youngs_modulus=1e11))
    simulation = run(2, load, cables=[cable])
    tensions = record(simulation, 3.5, lambda: simulation.cable(cable).tensions[0])
    assert tensions.mean() == approx(1e4 * G, rel=0.01)
    assert not simulation.contacts()


def test_it_lies_on_the_ground_on_another_cable_and_on_itself():
    limp = {
        "radius": RADIUS,
        "bend": Elasticity(youngs_modulus=1e6),
        "twist": Elasticity(youngs_modulus=1e6),
        "resolution": 15,
    }
    lower = Cable(route=loose((3, -1, 0.03), (3, 1, 0.03)), **limp)
    loop = [
        (-1, -0.5, 0.03),
        (0, 0, 0.03),
        (0.6, 0.6, 0.06),
        (0, 1.2, 0.1),
        (-0.6, 0.6, 0.15),
        (0, 0, 0.2),
        (1, -0.3, 0.2),
        (4, 0, 0.2),
    ]
    upper = Cable(route=loose(*loop), rest_shape=RestShape.AS_ROUTED, **limp)
    simulation = run(3, floor(), cables=[lower, upper])
    points = simulation.cable(upper).points
    assert points[:, 2].min() == approx(RADIUS, abs=1e-3)
    for crossing in ((0, 0), (3, -0.15)):
        assert points[np.linalg.norm(points[:, :2] - crossing, axis=1) < 0.2, 2].max() == approx(3 * RADIUS, abs=8e-3)


def test_groups_let_it_through_and_damping_slows_it():
    cable = Cable(route=loose((0, 0, 1), (2, 0, 1)), groups=("hose",), linear_damping=5)
    ground = floor()
    ground.shapes[0].groups = ("ground",)
    simulation = run(3, ground, cables=[cable], disabled_pairs=[("hose", "ground")])
    heights = record(simulation, 1, lambda: simulation.cable(cable).points[0, 2])
    assert heights[0] - heights[-1] == approx(G / 5, rel=0.01)


def test_angular_damping_resists_a_steady_twirl():
    handle = Body(motion=Motion.KINEMATIC, angular_velocity=(3, 0, 0))
    cable = Cable(route=[CableNode(position=(0, 0, 0), body=handle), *loose((2, 0, 0))], angular_damping=4)
    moment = run(1, handle, cables=[cable], **NO_GRAVITY).cable(cable).twisting_moments[0]
    assert -moment == approx(4 * 3 * 1000 * 2 * math.pi * 0.05**4 / 2, rel=0.02)


def test_a_wire_hangs_over_a_cable_and_a_resumed_run_agrees_to_the_bit():
    cable = Cable(route=[CableNode(position=(x, 0, 0)) for x in (-1, 1)], bend=Elasticity(yield_stress=5e6))
    loads = [Body(mass=30, position=(0.05, y, 0.3)) for y in (-1, 1)]
    wire = Wire(route=[FixedNode(position=load.position, body=load) for load in loads], radius=0.005)
    simulation, resumed = (run(seconds, *loads, cables=[cable], wires=[wire]) for seconds in (0.6, 0))
    resumed.restore(simulation.snapshot())
    simulation.step(480)
    resumed.step(480)
    assert simulation.poses()[:, 2].min() > -1.3
    assert np.array_equal(simulation.cable(cable).points, resumed.cable(cable).points)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"route": loose((0, 0, 0))}, "has 1 node"),
        ({"route": loose((0, 0, 0), (0, 0, 0), (1, 0, 0))}, "node 2: it is in the same place"),
        ({"is_closed": True}, "needs three nodes"),
        ({"radius": 0}, "radius is 0 m"),
        ({"bend": Elasticity(youngs_modulus=-1)}, "bend Young's modulus is -1 Pa"),
        ({"radius": 1e-5, "resolution": 1e5}, "100,000 segments; the limit is 10,000"),
        ({"initial_twist": 100}, "too much for 16 segments"),
    ],
)
def test_a_bad_cable_is_refused_by_name(fields, words):
    with pytest.raises(ModelError, match=f"Hose: .*{words}"):
        Simulation(Model(cables=[Cable(name="Hose", **({"route": loose((0, 0, 0), (1, 0, 0))} | fields))]))
