import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Capsule,
    Cone,
    ContactMaterial,
    ConvexHull,
    Cylinder,
    FixedNode,
    FreeNode,
    HeightField,
    Hinge,
    HollowCylinder,
    Material,
    Motion,
    Sphere,
    TriangleMesh,
    WinchNode,
    Wire,
)
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import Z_TO_Y, G, ball, box, floor, grid_mesh, record, run, turn
from solids import CORNERS, cube_mesh, lathe_mesh
from validation.wires import around, drum, thin_wire, tied_to

GROOVE = [(0.01, -0.1), (0.3, -0.1), (0.3, -0.08), (0.22, 0), (0.3, 0.08), (0.3, 0.1), (0.01, 0.1)]
SLOT = [(0.3 - 0.08 * math.sin(angle), -0.08 * math.cos(angle)) for angle in np.linspace(0, math.pi, 9)]
ROPE_SLOT = [
    (0.26 - 0.0108 * math.sin(angle), -0.0108 * math.cos(angle)) for angle in np.linspace(0.4, math.pi - 0.4, 9)
]
ROPE_GROOVE = [*GROOVE[:2], (0.3, -0.028), *ROPE_SLOT, (0.3, 0.028), *GROOVE[-2:]]
# Each with the radius at which a wire of 10 mm radius runs on it.
SHEAVES = {
    "cylinder": ([drum(0.25, 0.5)], 0.26),
    "mesh": ([drum(0.25, 0.5, 32)], 0.26),
    "fine mesh": ([drum(0.25, 0.5, 256)], 0.26),
    "capsule": ([Capsule(radius=0.2, height=1, orientation=Z_TO_Y)], 0.21),
    "tube": ([HollowCylinder(radius=0.3, height=1, thickness=0.05, orientation=Z_TO_Y)], 0.31),
    "two cones": (
        [
            Cone(bottom_radius=radii[0], top_radius=radii[1], height=0.08, position=(0, y, 0), orientation=Z_TO_Y)
            for y, radii in ((-0.04, (0.3, 0.22)), (0.04, (0.22, 0.3)))
        ],
        0.22 + 0.01 * math.sqrt(2),
    ),
    "V groove": ([TriangleMesh(**lathe_mesh(GROOVE), orientation=Z_TO_Y)], 0.22 + 0.01 * math.sqrt(2)),
    "round groove": ([TriangleMesh(**lathe_mesh([*GROOVE[:2], *SLOT, *GROOVE[-2:]]), orientation=Z_TO_Y)], 0.23),
    "groove as wide as the wire": ([TriangleMesh(**lathe_mesh(ROPE_GROOVE), orientation=Z_TO_Y)], 0.2592),
}
BARS = {
    "box": Box(size=(0.01, 1, 0.01)),
    "hull": ConvexHull(points=CORNERS * (0.01, 1, 0.3)),
    "cylinder": Cylinder(radius=0.005, height=1, orientation=Z_TO_Y),
    "cap": Cylinder(radius=0.2, height=0.01),
    "ball": Sphere(radius=0.2),
    "mesh": drum(0.02, 0.5, 8),
    "sheet": grid_mesh(0.2, 3),
}


def still(*shapes, **body):
    return Body(motion=Motion.STATIC, shapes=list(shapes), **body)


def hoist_over(sheave, **model):
    load = Body(mass=5000, position=(-0.25, 0.02, -6), linear_damping=(1, 1, 0))
    wire = Wire(route=[tied_to(load), around(0, 0, 0.3), WinchNode(position=(3, 0.1, -3), speed=-0.5)], radius=0.01)
    simulation = run(2, sheave, load, wires=[wire], **model)
    return simulation, simulation.wire(wire)


@pytest.mark.parametrize("name", SHEAVES)
def test_it_turns_a_free_sheave_and_loses_nothing_to_it(name):
    sheave = Body(shapes=SHEAVES[name][0], mass=30)
    axle = Hinge(body=sheave, orientation=Z_TO_Y)
    simulation, wire = hoist_over(sheave, joints=[axle])
    pulls = record(simulation, 2, lambda: (wire.tensions[-1], simulation.body(sheave).angular_velocity[1]))
    assert pulls.mean(0) == approx((5000 * G, 0.5 / SHEAVES[name][1]), rel=0.01)
    assert np.ptp(pulls[:, 0]) < (0.05 if "mesh" in name or "groove" in name else 0.002) * 5000 * G
    along = np.array([3, 0, -3]) - wire.points[wire.points[:, 0] < 0.4][-1]
    expected = 5000 * G * (along / np.linalg.norm(along) - (0, 0, 1)) - (0, 0, 30 * G)
    assert -simulation.joint(axle).force[::2] == approx(expected[::2], rel=0.03)


@pytest.mark.parametrize("speed", [0.8, -0.8])
def test_new_masses_beside_a_sheave_do_not_jerk_a_light_load(speed):
    sheave, load = Body(shapes=[drum(0.25, 0.5)], mass=20), Body(mass=60, position=(-0.26, 0, -6))
    wire = Wire(route=[tied_to(load), around(0, 0, 0.25), WinchNode(position=(0.26, 0, -6), speed=speed)], radius=0.01)
    simulation = run(1, sheave, load, wires=[wire], joints=[Hinge(body=sheave, orientation=Z_TO_Y)])
    pulls = record(simulation, 3, lambda: simulation.wire(wire).tensions[0])
    assert pulls == approx(60 * G, rel=0.1)


def test_a_contact_material_sets_the_friction():
    rope, post = Wire(route=[]).material, drum(0.25, 0.5)
    _, wire = hoist_over(still(post), contact_materials=[ContactMaterial(first=post.material, second=rope, friction=0)])
    assert wire.tensions[-1] == approx(5000 * G, rel=5e-3)


@pytest.mark.parametrize(("share", "slips"), [(0.9, False), (1.1, True)])
def test_friction_holds_unequal_weights_without_creep_up_to_the_capstan_limit(share, slips):
    light = Body(mass=1, position=(-0.101, 0, -2))
    heavy = Body(mass=share * math.exp(0.3 * math.pi), position=(0.101, 0, -2))
    wire = thin_wire(tied_to(light), around(0, 0, 0.1), tied_to(heavy), friction=0.3)
    simulation = run(0.5, light, heavy, still(drum(0.1, 0.3)), wires=[wire])
    height = simulation.poses()[0, 2]
    simulation.step(240)
    assert simulation.poses()[0, 2] - height > 0.3 if slips else simulation.poses()[0, 2] == approx(height, abs=1e-5)


@pytest.mark.parametrize("name", BARS)
@pytest.mark.parametrize("speed", [2, 60])
def test_a_thin_fast_shape_does_not_pass_through_a_loaded_wire_and_lets_go_again(name, speed):
    bar = Body(shapes=[BARS[name]], motion=Motion.KINEMATIC, position=(-1, 0, -5), velocity=(speed, 0, 0))
    load = Body(mass=1e4, position=(0, 0, -10))
    wire = Wire(route=[FixedNode(position=(0, 0, 0)), tied_to(load)], radius=0.01)
    simulation = run(1.5 / speed, bar, load, wires=[wire])
    assert simulation.wire(wire).points[:, 0].max() > 0.5
    simulation.body(bar).velocity = (-3, 0, 0)
    simulation.step(600)
    points = simulation.wire(wire).points
    assert np.linalg.norm(np.cross(points, points[-1] / 10), axis=1).max() < 0.02


def test_two_wires_carry_a_log_that_is_dropped_on_them():
    log = Body(shapes=[Cylinder(radius=0.3, height=3, orientation=Z_TO_Y)], mass=2000, position=(0, 0, 1))
    log.linear_damping = (2, 2, 2)
    wires = [Wire(route=[FixedNode(position=(x, y, 0)) for x in (-2, 2)], length=4.5, radius=0.01) for y in (-1, 1)]
    simulation = run(6, log, wires=wires)
    ends = [(simulation.wire(wire), node) for wire in wires for node in wire.route]
    carried = record(simulation, 2, lambda: sum(wire.force_on(node) for wire, node in ends)).mean(0)
    assert carried[2] == approx(-G * (2000 + 9 * 7800 * math.pi * 1e-4), rel=2e-3)


def test_a_wire_sweeps_a_loose_box_along():
    crate = box(mass=50, position=(0, 0, 0.5))
    tugs = [Body(motion=Motion.KINEMATIC, position=(-1, y, 0.2), velocity=(1, 0, 0)) for y in (-2, 2)]
    wire = Wire(route=[tied_to(tug) for tug in tugs], radius=0.005)
    simulation = run(3, crate, *tugs, floor(), wires=[wire])
    assert simulation.body(crate).velocity == approx((1, 0, 0), abs=0.02)


@pytest.mark.parametrize("sides", [0, 16])
def test_without_friction_it_slides_off_a_sloping_bar(sides):
    bar = still(drum(0.1, 0, sides, width=1), orientation=turn((1, 0, 0), 0.3))
    loads = [Body(mass=10, position=(x, 0, -1)) for x in (-0.1, 0.1)]
    wire = thin_wire(tied_to(loads[0]), FreeNode(position=(0, 0, 0.3)), tied_to(loads[1]))
    simulation = run(3, bar, *loads, wires=[wire])
    assert simulation.wire(wire).points[:, 2].max() < -3


@pytest.mark.parametrize("sides", [0, 32])
@pytest.mark.parametrize("has_flanges", [False, True])
def test_flanges_stop_it_at_the_end_of_a_sloping_drum(sides, has_flanges):
    slope = turn((1, 0, 0), 0.2)
    bar = still(drum(0.1, 0, sides), orientation=slope)
    loads = [Body(mass=10, position=(x, 0, -1), linear_damping=(3, 3, 3)) for x in (-0.1, 0.1)]
    node = around(0, 0, 0.1, has_flanges=has_flanges)
    node.orientation = tuple(poses.multiply(np.array(slope), np.array(Z_TO_Y)))
    wire = thin_wire(tied_to(loads[0]), node, tied_to(loads[1]))
    handle = run(4, bar, *loads, wires=[wire]).wire(wire)
    top = handle.points[handle.points[:, 2].argmax()]
    if has_flanges:
        assert top @ (0, math.cos(0.2), math.sin(0.2)) == approx(-0.2, abs=0.002)
        assert handle.tensions == approx(10 * G, rel=0.02)
    else:
        assert top[2] < -3


@pytest.mark.parametrize(("count", "noise"), [(1, 0.01), (20, 0.15)])
def test_it_carries_a_load_steadily_while_it_slides_along_an_edge(count, noise):
    places = (np.arange(count) + 0.5) * 6 / count - 3
    beam = still(*(Box(size=(0.4, 6 / count, 0.4), position=(0, y, 0)) for y in places))
    load = Body(mass=1000, position=(0.215, -1, -3), linear_damping=(1, 1, 0))
    truck = Body(motion=Motion.KINEMATIC, position=(-3, -1, 0.1), velocity=(0, 0.5, 0))
    wire = Wire(route=[tied_to(truck), *(FreeNode(position=(x, -1, 0.215)) for x in (-0.215, 0.215)), tied_to(load)])
    simulation = run(1, beam, load, truck, wires=[wire])
    pulls = record(simulation, 6, lambda: simulation.wire(wire).tensions[-1]) / (1000 * G)
    assert pulls.std() < noise
    assert pulls.max() < 2


@pytest.mark.parametrize("shape", [Cylinder(radius=0.2, height=1, orientation=Z_TO_Y), Box(size=(0.3, 1, 0.3))])
def test_a_sling_keeps_its_length_when_a_heavy_load_slips_out(shape):
    load = Body(mass=50_000, shapes=[shape], position=(0, 0.1, -3))
    wire = Wire(route=[FixedNode(position=(-0.6, 0, 0)), around(0, -3, 0.25), FixedNode(position=(0.6, 0, 0))])
    simulation = run(0, load, wires=[wire])
    handle = simulation.wire(wire)
    assert record(simulation, 3, lambda: handle.length).min() > 0.7 * handle.rest_length
    assert simulation.body(load).position[2] < -10


def test_it_slips_off_a_ball_and_leaves_no_contacts_behind():
    load = Body(mass=5000, position=(-0.3, 0.1, -6))
    wire = Wire(route=[tied_to(load), around(0, 0, 0.3), WinchNode(position=(3, 0.4, -3), speed=-0.5)], radius=0.01)
    simulation = run(0, still(Sphere(radius=0.3)), load, wires=[wire])
    assert record(simulation, 4, lambda: len(simulation.wire(wire).points)).max() < 40
    assert simulation.wire(wire).points[:, 2].max() < -2.9


def test_it_winds_onto_a_turning_drum():
    barrel = Body(shapes=[drum(0.2, 0.5)], motion=Motion.KINEMATIC, angular_velocity=(0, -math.tau, 0))
    load = Body(mass=200, position=(0.205, 0, -10))
    wire = Wire(route=[FixedNode(position=(0.205, 0, 0), body=barrel), tied_to(load)], radius=0.005)
    simulation = run(5, barrel, load, wires=[wire])
    assert simulation.body(load).position[2] == approx(-10 + 5 * math.tau * 0.205, abs=0.01)


@pytest.mark.parametrize("sides", [0, 32])
def test_it_unwinds_again_without_a_jerk(sides):
    barrel = Body(shapes=[drum(0.2, 0.5, sides)], motion=Motion.KINEMATIC, angular_velocity=(0, -2, 0))
    load = Body(mass=200, position=(0.206, 0, -10))
    wire = Wire(route=[FixedNode(position=(0.206, 0, 0), body=barrel), tied_to(load)], radius=0.005)
    simulation = run(6, barrel, load, wires=[wire])
    for speed in np.linspace(-2, 2, 240):
        simulation.body(barrel).angular_velocity = (0, speed, 0)
        simulation.step()
    pulls = record(simulation, 5.5, lambda: simulation.wire(wire).tensions[-1])
    assert pulls == approx(200 * G, rel=0.25 if sides else 0.05)
    assert simulation.body(load).position[2] == approx(-10 + 0.205, abs=0.01)


GROUNDS = {
    "plane": floor(),
    "box": box((30, 30, 1), motion=Motion.STATIC, position=(0, 0, -0.5)),
    "mesh": still(grid_mesh(15, 40)),
    "height field": still(HeightField(heights=np.zeros((9, 9)), size=(30, 30))),
}


@pytest.mark.parametrize("name", GROUNDS)
def test_dragging_it_over_the_ground_takes_its_friction(name):
    tug = Body(motion=Motion.KINEMATIC, position=(0, 0, 0.015), velocity=(1, 0, 0))
    wire = Wire(route=[FreeNode(position=(-10, 0, 0.015)), tied_to(tug)], material=Material(density=7800))
    simulation = run(1, tug, GROUNDS[name], wires=[wire])
    handle = simulation.wire(wire)
    pulls = record(simulation, 1, lambda: -handle.force_on(wire.route[1])[0])
    assert pulls == approx(0.5 * G * handle.masses[:-1].sum(), rel=0.01)


def test_it_comes_to_rest_on_hills_at_its_full_length():
    hills = still(grid_mesh(15, 60, lambda x, y: 0.3 * np.sin(x) * np.cos(y)))
    wire = Wire(route=[FreeNode(position=(-8, 0, 2)), FreeNode(position=(8, 1, 3))])
    handle = run(8, hills, wires=[wire]).wire(wire)
    x, y, z = handle.points.T
    assert (z - 0.3 * np.sin(x) * np.cos(y)).min() > -0.015
    assert handle.length == approx(handle.rest_length, rel=0.005)
    assert np.abs(handle.velocities).max() < 0.02


@pytest.mark.parametrize("height", [0.015, 0.4])
def test_slack_that_cannot_hang_starts_at_rest_on_the_ground(height):
    wire = Wire(route=[FixedNode(position=(0, 0, height)), FixedNode(position=(3, 0, height))], length=6)
    simulation = run(0, floor(), wires=[wire])
    handle = simulation.wire(wire)
    readings = record(simulation, 1, lambda: (handle.length, np.abs(handle.velocities).max()))
    assert readings[:, 0] == approx(6, rel=0.01)
    assert readings[:, 1].max() < 2


def test_paid_out_onto_the_ground_it_lies_down_instead_of_shrinking():
    wire = Wire(route=[WinchNode(position=(0, 0, 3), speed=1), FreeNode(position=(0, 0, 1))])
    handle = run(9, floor(), wires=[wire]).wire(wire)
    assert handle.length == approx(11, abs=0.5)


def test_groups_and_sensors_let_it_through():
    wire = Wire(route=[FreeNode(position=(-2, 0, 1)), FreeNode(position=(2, 0, 1))], groups=("rope",))
    shapes = still(Box(size=(1, 1, 1), groups=("deck",)), Box(size=(9, 9, 0.2), is_sensor=True))
    simulation = run(1, shapes, wires=[wire], disabled_pairs=[("deck", "rope")])
    assert simulation.wire(wire).points[:, 2] == approx(1 - G / 2, abs=1e-6)


@pytest.mark.parametrize("shape", [Box(size=(2, 2, 2)), Sphere(radius=1), TriangleMesh(**cube_mesh((2, 2, 2)))])
def test_it_runs_into_the_shapes_that_hold_its_nodes(shape):
    load = Body(shapes=[shape], mass=20, position=(0.5, 0, -12), angular_velocity=(0, 1, 0))
    wire = Wire(route=[WinchNode(position=(0, 0, 0), speed=-1), tied_to(load)])
    simulation = run(6, still(shape), load, wires=[wire])
    assert np.linalg.norm(simulation.body(load).position) == approx(math.hypot(0.5, 12) - 6, abs=0.02)


@pytest.mark.parametrize("sides", [0, 32])
def test_a_route_that_cuts_through_a_shape_is_laid_round_it(sides):
    wire = thin_wire(FixedNode(position=(-2, 0, 0.1)), FixedNode(position=(2, 0, 0.1)))
    handle = run(0, still(drum(0.5, 0.5, sides, width=2)), wires=[wire]).wire(wire)
    reach = math.hypot(2, 0.1)
    arc = math.pi - 2 * math.acos(0.501 / reach) - 2 * math.atan(0.05)
    assert handle.rest_length == approx(2 * math.sqrt(reach**2 - 0.501**2) + 0.501 * arc, rel=1e-3)


def distance_from_box(points, body, size):
    beyond = np.abs(poses.transform(poses.invert(poses.pose(body.position, body.orientation)), points)) - np.divide(
        size, 2
    )
    return np.linalg.norm(np.maximum(beyond, 0), axis=-1) + np.minimum(beyond.max(-1), 0)


@settings(max_examples=25)
@given(st.integers(0, 10_000))
def test_a_loaded_wire_stays_out_of_random_boxes(seed):
    random = np.random.default_rng(seed)
    sizes, kinds = random.uniform(0.1, 1, (4, 3)), (Box, TriangleMesh, ConvexHull, Box)
    boxes = [
        still(
            kind(**{Box: {"size": size}, TriangleMesh: cube_mesh(size), ConvexHull: {"points": CORNERS * size}}[kind]),
            position=(1.2 * index - 1.8, random.uniform(-0.3, 0.3), random.uniform(-1, 0)),
            orientation=tuple(random.normal(size=4)),
        )
        for index, (size, kind) in enumerate(zip(sizes, kinds, strict=True))
    ]
    loads = [ball(0.1, mass=10 ** random.uniform(1, 4), position=(x, random.uniform(-0.3, 0.3), 1.5)) for x in (-4, 4)]
    wire = Wire(route=[tied_to(load) for load in loads], radius=10 ** random.uniform(-2.5, -1.7))
    simulation = run(0, *boxes, *loads, wires=[wire])
    for _ in range(40):
        simulation.step(12)
        points = simulation.wire(wire).points
        along = points[:-1] + np.linspace(0, 1, 30)[:, None, None] * np.diff(points, axis=0)
        assert min(distance_from_box(along, body, size).min() for body, size in zip(boxes, sizes, strict=True)) > -0.02
