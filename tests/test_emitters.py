import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Capsule,
    Cone,
    ContactMaterial,
    Cylinder,
    Emitter,
    Hinge,
    HollowCylinder,
    Material,
    Model,
    ModelError,
    Motion,
    Plane,
    Simulation,
    SimulationError,
    Sink,
    SolveType,
    Sphere,
    Template,
    TriangleMesh,
    Water,
)
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_Y, G, ball, box, floor, record, run, turn
from solids import lathe_mesh
from test_random_scenes import random_shape
from validation.haulage import rocks

SMALL, LARGE = ball(0.05, name="Small", mass=1), box((0.2, 0.2, 0.2), name="Large", mass=3)


def chute(shape=None, **body):
    shape = shape or Box(size=(2, 2, 1))
    shape.is_sensor = True
    return Body(**{"name": "Chute", "motion": Motion.STATIC, "shapes": [shape], "position": (0, 0, 3), **body})


def emitting(*bodies, source=None, templates=(SMALL,), weights=(1, 1, 1, 1), model=None, **fields):
    emitter = Emitter(
        body=source or chute(),
        templates=[Template(body=each, weight=weight) for each, weight in zip(templates, weights, strict=False)],
        **fields,
    )
    simulation = run(0, emitter.body, *bodies, emitters=[emitter], **model or {})
    return simulation, simulation.emitter(emitter)


@pytest.mark.parametrize(("quantity", "rate", "largest"), [("COUNT", 73, 1), ("MASS", 200, 3), ("VOLUME", 0.3, 0.008)])
def test_the_emitted_quantity_stays_within_a_body_of_rate_times_time(quantity, rate, largest):
    simulation, handle = emitting(templates=(SMALL, LARGE), quantity=quantity, rate=rate)
    amounts = np.array({"COUNT": (1, 1), "MASS": (1, 3), "VOLUME": (math.pi / 6000, 0.008)}[quantity])
    emitted = record(simulation, 2, lambda: amounts[handle.templates()].sum())
    assert emitted == approx(rate * STEP * np.arange(1, 481), abs=largest)
    assert handle.emitted == approx(emitted[-1])
    handle.set(rate=rate / 4)
    simulation.step(240)
    assert handle.emitted == approx(2.25 * rate, abs=largest)


@pytest.mark.parametrize(
    ("quantity", "amounts"), [("COUNT", (1, 1)), ("MASS", (1, 3)), ("VOLUME", (math.pi / 6000, 0.008))]
)
def test_the_mix_follows_the_weights(quantity, amounts):
    simulation, handle = emitting(
        templates=(SMALL, LARGE, SMALL), weights=(1, 3, 0), weight_quantity=quantity, rate=300
    )
    simulation.step(480)
    small, large = np.bincount(handle.templates()) * amounts
    assert large / small == approx(3, rel=0.03)


def test_it_stops_at_its_maximum():
    simulation, handle = emitting(templates=(LARGE,), quantity="MASS", maximum=31)
    simulation.step(240)
    assert (handle.count, handle.emitted) == (10, 30)


def test_a_seed_repeats_exactly_and_another_differs():
    def outcome(seed):
        simulation, handle = emitting(floor(), templates=rocks(), seed=seed)
        simulation.step(300)
        return handle.poses().tobytes() + handle.templates().tobytes()

    assert outcome(5) == outcome(5) != outcome(6)


def test_the_velocity_is_in_the_emitters_frame_and_on_top_of_its_motion():
    source = chute(motion=Motion.KINEMATIC, velocity=(0, 0, 4), orientation=turn((0, 0, 1), math.pi / 2))
    simulation, handle = emitting(
        source=source, velocity=(3, 0, 0), spread=0.5, rate=500, turns=False, model={"gravity": (0, 0, 0)}
    )
    simulation.step(120)
    offsets = np.linalg.norm(handle.velocities()[:, :3] - (0, 3, 4), axis=1)
    assert handle.velocities().mean(0)[:3] == approx([0, 3, 4], abs=0.05)
    assert 0.45 < np.percentile(offsets, 95) < 0.5
    assert np.median(np.abs(handle.poses()[:, 3:] @ source.orientation)) == approx(1)


ROOMS = {
    "sphere": (lambda: Sphere(radius=0.8), lambda x, y, z: x * x + y * y + z * z < 0.81**2),
    "cone": (lambda: Cone(bottom_radius=1, height=2), lambda x, y, z: np.hypot(x, y) < 0.51 - z / 2),
    "tube": (
        lambda: HollowCylinder(radius=1, height=1, thickness=0.4),
        lambda x, y, z: np.abs(np.hypot(x, y) - 0.8) < 0.22,
    ),
    "mesh": (
        lambda: TriangleMesh(**lathe_mesh([(0.5, 0), (1, 0), (1, 1), (0.5, 1)])),
        lambda x, y, z: (np.hypot(x, y) > 0.47) & (z > 0),
    ),
}


@pytest.mark.parametrize("name", ROOMS)
def test_bodies_start_wholly_inside_any_shape(name):
    source = chute(ROOMS[name][0](), orientation=turn((1, 2, 0), 0.7))
    simulation, handle = emitting(
        source=source, templates=(LARGE,), rate=9600, maximum=40, spread=0, model={"gravity": (0, 0, 0)}
    )
    simulation.step(4)
    corners = np.array([(x, y, z) for x in (-0.1, 0.1) for y in (-0.1, 0.1) for z in (-0.1, 0.1)])
    points = poses.transform(
        poses.invert(poses.pose(source.position, source.orientation)), poses.transform(handle.poses()[:, None], corners)
    )
    assert handle.count > 25
    assert ROOMS[name][1](*points.T).all()


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_new_bodies_overlap_nothing_however_crowded_it_is(seed):
    random = np.random.default_rng(seed)
    templates = [Body(shapes=[random_shape(random, 0.25) for _ in range(count)]) for count in (1, 1, 2)]
    templates[2].shapes[1].position = (0.15, 0, 0)
    post = Body(
        motion=Motion.STATIC,
        position=(0, 0, 3),
        shapes=[Cylinder(radius=0.3, height=5), TriangleMesh(**lathe_mesh([(0.6, 0), (0.7, 0), (0.7, 0.1)]))],
    )
    simulation, handle = emitting(
        post, templates=templates, rate=20_000, spread=0, seed=seed, max_bodies=1500, model={"gravity": (0, 0, 0)}
    )
    simulation.step(6)
    assert handle.count > 50
    assert min((contact.gaps.min() for contact in simulation.contacts()), default=0) >= 0
    assert not handle.velocities().any()


def test_what_finds_no_room_is_emitted_later():
    simulation, handle = emitting(source=chute(Box(size=(0.3, 0.3, 0.3))), templates=(LARGE,), rate=50, maximum=10)
    simulation.step(48)
    assert handle.backlog > 5
    simulation.step(600)
    assert (handle.count, handle.backlog) == (10, approx(0))


@pytest.mark.parametrize("is_sensor", [True, False])
def test_a_sink_takes_what_it_is_set_to_and_counts_it(is_sensor):
    drain, crate = (
        Body(motion=Motion.STATIC, shapes=[Box(size=(90, 90, 0.2), is_sensor=is_sensor)]),
        box(position=(9, 0, 1)),
    )
    sink = Sink(body=drain, templates=[LARGE])
    simulation, handle = emitting(drain, floor(), crate, templates=(SMALL, LARGE), maximum=40, model={"sinks": [sink]})
    simulation.step(480)
    taken = simulation.sink(sink)
    assert (taken.count, taken.mass, taken.volume) == approx((20, 60, 0.16))
    assert handle.templates().tolist() == [0] * 20
    assert simulation.poses()[3, 2] > 0.4


def test_a_steady_flow_reuses_its_room_and_keeps_its_ids():
    drain = Body(motion=Motion.STATIC, shapes=[Plane(is_sensor=True)])
    sink = Sink(body=drain)
    simulation, handle = emitting(drain, templates=rocks(0.1), max_bodies=100, model={"sinks": [sink]})

    def sizes():
        detector = simulation._world.detector
        return len(simulation._world.bodies), len(detector.contacts), len(detector.points)

    simulation.step(1200)
    early, before = sizes(), dict(zip(handle.ids().tolist(), handle.poses()[:, 2], strict=True))
    simulation.step(2)
    assert all(
        0 < before[key] - z < 0.08
        for key, z in zip(handle.ids().tolist(), handle.poses()[:, 2], strict=True)
        if key in before
    )
    simulation.step(4798)
    assert (np.array(sizes()) <= 1.6 * np.array(early)).all()
    assert handle.count == 2500 == simulation.sink(sink).count + len(handle.ids())
    simulation.sink(sink).enabled = False
    with pytest.raises(SimulationError, match=r"Chute.*no room for more.*raise its max bodies"):
        simulation.step(240)


def test_emitted_bodies_float():
    simulation, handle = emitting(templates=(LARGE,), maximum=5, model={"waters": [Water()]})
    simulation.step(2400)
    assert np.abs(handle.poses()[:, 2]).max() < 0.05


@pytest.mark.parametrize("rewind", [True, False])
@pytest.mark.parametrize("merging", [False, True])
def test_it_resumes_to_the_same_bits(rewind, merging):
    drain = Body(motion=Motion.STATIC, shapes=[Box(size=(0.5, 9, 1), is_sensor=True)])
    emitter = Emitter(
        body=chute(position=(0, 0, 0.8)), templates=[Template(body=rock) for rock in rocks()], rate=30, max_bodies=200
    )
    model = Model(bodies=[emitter.body, drain, floor()], emitters=[emitter], sinks=[Sink(body=drain)], merging=merging)

    def finish(simulation):
        simulation.step(300)
        return simulation.emitter(emitter).poses().tobytes()

    first = Simulation(model)
    first.step(603)
    assert first.emitter(emitter).merged_groups().any() == merging
    snapshot = first.snapshot()
    expected, second = finish(first), first if rewind else Simulation(model)
    second.restore(snapshot)
    assert finish(second) == expected


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"templates": ()}, "Chute: it has no templates"),
        (
            {"templates": (Body(name="Log", shapes=[Capsule(radius=0.1, height=3)]),)},
            "Chute: it is too small for Log, which measures 0.2",
        ),
        ({"rate": 1e7}, "Chute: its rate comes to 10,000,000 bodies a second"),
        ({"rate": 500, "quantity": "VOLUME"}, "Chute: its rate comes to 954,930 bodies a second"),
        ({"rate": -1}, "Chute: rate"),
        ({"weights": (0,)}, "Chute: its templates all have a weight of zero"),
        ({"templates": (Body(name="Ghost", mass=1),)}, "Ghost: it is a template without a solid shape"),
        ({"source": box(name="Solid")}, "Solid: it has no sensor shape"),
        ({"max_bodies": 10**7}, "Chute: max bodies"),
    ],
)
def test_a_bad_emitter_is_named_with_the_cause(fields, words):
    with pytest.raises(ModelError, match=words):
        emitting(**fields)


def test_a_rate_that_cannot_be_kept_up_is_warned_of_and_a_runaway_key_refused():
    emitter = Emitter(body=chute(), templates=[Template(body=LARGE)], rate=5000)
    assert [
        "fall behind" in problem.message for problem in Model(bodies=[emitter.body], emitters=[emitter]).check()
    ] == [True]
    with pytest.raises(ModelError, match=r"Chute.*the limit is 100,000"):
        emitting()[1].set(rate=1e9)


@pytest.mark.parametrize("solve_type", [SolveType.AUTO, SolveType.DIRECT, SolveType.ITERATIVE])
def test_a_conveyor_speeds_a_crate_up_by_friction_and_then_carries_it(solve_type):
    surface = Box(size=(40, 40, 1), surface_velocity=(2, 0, 5))
    belt = Body(motion=Motion.STATIC, shapes=[surface], position=(0, 0, -0.5), orientation=turn((0, 0, 1), math.pi / 2))
    crate = box((1, 1, 0.4), position=(0, 0, 0.2))
    rule = ContactMaterial(first=Material(), second=Material(), solve_type=solve_type, max_friction_force=1e9)
    simulation = run(0.2, belt, crate, contact_materials=[] if solve_type == SolveType.AUTO else [rule])
    assert simulation.body(crate).velocity == approx([0, 0.5 * G * 0.2, 0], abs=0.015)
    simulation.step(240)
    assert simulation.body(crate).velocity == approx([0, 2, 0], abs=1e-4)
    simulation.body(belt).set_surface_velocity(surface, (0, 1, 0))
    simulation.step(240)
    assert simulation.body(crate).velocity == approx([-1, 0, 0], abs=1e-4)


def test_a_conveyor_turns_a_wheel_and_drives_a_body_whose_own_surface_moves():
    belt = Body(motion=Motion.STATIC, shapes=[Box(size=(4, 4, 1), surface_velocity=(1, 0, 0))], position=(0, 0, -0.5))
    wheel, arm = (
        Body(shapes=[Cylinder(radius=0.25, height=0.2, orientation=Z_TO_Y)], position=(0, 0, 0.25)),
        Body(mass=1, position=(1, 0, 0.25)),
    )
    hinges = [
        Hinge(body=wheel, base=arm, position=wheel.position, orientation=Z_TO_Y),
        Hinge(body=arm, position=arm.position, orientation=Z_TO_Y),
    ]
    assert run(1, belt, wheel, arm, joints=hinges).body(wheel).angular_velocity[1] == approx(-4, rel=1e-3)
    crawler = Body(shapes=[Box(size=(1, 1, 0.2), surface_velocity=(-1, 0, 0))], position=(0, 0, 0.1))
    assert run(1, floor(), crawler).body(crawler).velocity == approx([1, 0, 0], abs=1e-4)
