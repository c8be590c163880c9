"""Hollow shapes, moving meshes, distance fields, height fields and decompositions."""

import itertools
import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Cone,
    ConvexDecomposition,
    Cylinder,
    HeightField,
    Hinge,
    HollowCone,
    HollowCylinder,
    Material,
    ModelError,
    Motion,
    SignedDistanceField,
    Sphere,
    TargetSpeed,
    TriangleMesh,
    decompose,
)
from drawbar.solver.math import poses
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx
from rigs import STEP, Z_TO_Y, G, ball, box, floor, grid_mesh, period, record, run, turn
from solids import SHAPES, channel_mesh, cube_mesh, gear_mesh, lathe_mesh, open_box_mesh, voxel_mesh


def fixed(*shapes, **body):
    return Body(motion=Motion.STATIC, shapes=list(shapes), **body)


def properties(shape):
    return Body(shapes=[shape]).mass_properties()


def test_a_cone_and_a_tube_have_the_textbook_inertia():
    mass, centre, inertia = properties(Cone(bottom_radius=2, height=3))
    assert (mass, centre[2]) == approx((1000 * math.pi * 4, -0.75))
    assert np.diag(inertia) / mass == approx([3 / 20 * 4 + 3 / 80 * 9] * 2 + [0.3 * 4])
    mass, _, inertia = properties(HollowCylinder(radius=2, height=3, thickness=1))
    assert (mass, *np.diag(inertia) / mass) == approx((1000 * math.pi * 9, 2, 2, 2.5))


def test_a_fine_mesh_of_a_funnel_weighs_as_the_funnel():
    exact = properties(HollowCone(bottom_radius=1, top_radius=2, height=2, thickness=0.3))
    meshed = properties(TriangleMesh(**lathe_mesh([(1, -1), (2, 1), (1.7, 1), (0.7, -1)], 720)))
    for value, expected in zip(meshed, exact, strict=True):
        assert value == approx(expected, rel=1e-4, abs=1e-6)


@given(st.integers(0, 2**32), st.sampled_from(["clean", "inside out", "mixed", "unwelded"]))
def test_a_mesh_weighs_the_same_however_it_is_wound_or_split(seed, state):
    random = np.random.default_rng(seed)
    cells = np.arange(4) <= random.integers(0, 4, (4, 4, 1))
    # Columns that meet only along an edge would be ambiguous once the winding is lost.
    cells = np.sort(cells, 0) if state == "mixed" else cells
    mesh = voxel_mesh(np.sort(cells, 1) if state == "mixed" else cells, (4, 4, 4))
    flips = {"inside out": 1, "mixed": 0.5}.get(state, 0) > random.random((len(mesh["triangles"]), 1))
    mesh["triangles"] = np.where(flips, mesh["triangles"][:, ::-1], mesh["triangles"])
    if state == "unwelded":
        corners = mesh["vertices"][mesh["triangles"]].reshape(-1, 3)
        mesh = {"vertices": corners, "triangles": np.arange(len(corners)).reshape(-1, 3)}
    assert properties(TriangleMesh(**mesh)).mass == approx(1000 * cells.sum())


def test_a_cavity_is_empty_and_an_open_mesh_is_a_sheet():
    cells = np.ones((3, 3, 3))
    cells[1, 1, 1] = 0
    assert properties(TriangleMesh(**voxel_mesh(cells, (3, 3, 3)))).mass == approx(26_000)
    assert properties(TriangleMesh(**open_box_mesh((2, 2, 2)))).mass == approx(1000 * 20 * 0.02)


@pytest.mark.parametrize("ground", [floor, lambda: fixed(grid_mesh(3, 7)), lambda: fixed(Box(size=(9, 9, 1e-3)))])
@pytest.mark.parametrize("flaw", ["inside out", "open", "flat", "non-manifold"])
def test_a_flawed_mesh_lands_and_carries_a_ball(flaw, ground):
    mesh = {
        "inside out": channel_mesh() | {"triangles": channel_mesh()["triangles"][:, ::-1]},
        "open": open_box_mesh(),
        "flat": {"vertices": grid_mesh(0.5, 2).vertices - (0, 0, 0.5), "triangles": grid_mesh(0.5, 2).triangles},
        "non-manifold": voxel_mesh([[[0, 1, 0]], [[1, 0, 0]], [[0, 1, 0]]]),
    }[flaw]
    body = Body(shapes=[TriangleMesh(**mesh)], position=(0, 0, 0.8), orientation=turn((1, 0.1, 0), 0.05))
    load = ball(position=(0, 0, 1.5))
    heights = run(2, ground(), body, load).poses()[1:, 2]
    assert heights == approx((0.5, 0.1 if flaw in ("open", "flat") else 0.1 + 1 / 3), abs=1.5e-3)


def test_an_open_mesh_cannot_be_a_distance_field():
    with pytest.raises(ModelError, match=r"Cup: the mesh is open.*Fill its holes"):
        run(0, Body(name="Cup", shapes=[SignedDistanceField(**open_box_mesh())]))


@pytest.mark.parametrize("kind", [TriangleMesh, SignedDistanceField])
@pytest.mark.parametrize("twist", [0, 0.01, math.pi / 4])
def test_equal_mesh_cubes_stack(kind, twist):
    stack = [
        Body(
            shapes=[kind(**cube_mesh(cells=2))],
            position=(0, 0, 0.5 + 1.01 * level),
            orientation=turn((0, 0, 1), twist * level),
        )
        for level in range(4)
    ]
    assert run(3, fixed(grid_mesh(3, 5)), *stack).poses()[-1, :3] == approx((0, 0, 3.5), abs=1e-3)


def test_mesh_rings_hang_as_a_chain():
    wire = [(0.4 + 0.1 * math.cos(angle), 0.1 * math.sin(angle)) for angle in np.linspace(0, math.tau, 9)[:-1]]
    ring = lathe_mesh(wire, 16)
    upright = [Z_TO_Y, turn((0, 1, 0), math.pi / 2)]
    links = [
        Body(shapes=[TriangleMesh(**ring)], position=(0, 0, -0.55 * k), orientation=upright[k % 2]) for k in range(5)
    ]
    links[0].motion, links[-1].mass, links[-1].velocity = Motion.STATIC, 2000, (1, 0.5, 0)
    centres = run(3, *links).poses()[:, :3]
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1) == approx([0.6] * 4, abs=0.025)


@pytest.mark.parametrize(
    "peg",
    [
        Cylinder(radius=0.0199, height=0.1),
        HollowCylinder(radius=0.0199, height=0.1, thickness=0.004),
        Box(size=(0.028, 0.028, 0.1)),
        TriangleMesh(**lathe_mesh([(0, -0.05), (0.0199, -0.05), (0.0199, 0.05), (0, 0.05)])),
    ],
    ids=lambda shape: type(shape).__name__,
)
def test_a_peg_drops_into_a_hollow_cylinder(peg, solved):
    socket = fixed(HollowCylinder(radius=0.03, height=0.08, thickness=0.01, position=(0, 0, 0.04)), *floor().shapes)
    body = Body(shapes=[peg], position=(5e-5, 0, 0.14), angular_velocity=(0.01, 0, 1))
    assert solved(1, socket, body).body(body).position == approx((0, 0, 0.05), abs=3e-4)


@pytest.mark.parametrize("peg", [Cylinder(radius=0.0202, height=0.1), Box(size=(0.029, 0.029, 0.1))])
def test_a_peg_that_is_too_wide_stays_on_top(peg, solved):
    body = Body(shapes=[peg], position=(0, 0, 0.1))
    socket = fixed(HollowCylinder(radius=0.03, height=0.08, thickness=0.01))
    assert solved(1, socket, body).body(body).position == approx((0, 0, 0.09), abs=1e-4)


@pytest.mark.parametrize(("name", "inertia"), [("sphere", 0.4), ("lying cylinder", 0.5), ("lying tube", 0.905)])
def test_a_round_body_rocks_in_a_tube_with_the_textbook_period(name, inertia):
    body = Body(shapes=[SHAPES[name](0.2)], position=0.9 * np.array([math.sin(0.1), 0, -math.cos(0.1)]))
    simulation = run(0, fixed(HollowCylinder(radius=1.1, height=1, thickness=0.1, orientation=Z_TO_Y)), body)
    swing = record(simulation, 7, lambda: simulation.body(body).position[0])
    assert period(swing) == approx(math.tau * math.sqrt((1 + inertia) * 0.9 / G), rel=3e-3)
    assert swing[-600:].max() == approx(swing[0], rel=0.02)


def test_a_funnel_passes_a_small_ball_and_holds_a_large_one():
    funnel = fixed(HollowCone(bottom_radius=0.15, top_radius=1.15, height=1, thickness=0.05))
    small, large = (ball(radius, friction=0, position=(0.3, 0, 1), linear_damping=(2, 2, 2)) for radius in (0.05, 0.3))
    assert run(6, funnel, small).body(small).position[2] < -1
    assert run(6, funnel, large).body(large).position == approx((0, 0, -0.6 + 0.3 * math.sqrt(2)), abs=1e-3)


@pytest.mark.parametrize("rod", [Cylinder(radius=0.05, height=2), Box(size=(0.002, 0.1, 2))], ids=["rod", "blade"])
def test_a_ring_hangs_on_a_rod(rod):
    ring = Body(shapes=[HollowCylinder(radius=0.3, height=0.1, thickness=0.05)], orientation=Z_TO_Y)
    assert run(2, fixed(rod, orientation=Z_TO_Y), ring).body(ring).position == approx((0, 0, -0.2), abs=1e-3)


@pytest.mark.parametrize("name", ["sphere", "box", "mesh", "field"])
@pytest.mark.parametrize(
    "ground",
    [
        SignedDistanceField(**cube_mesh((6, 6, 4), 2), position=(0, 0, -2)),
        HeightField(heights=np.zeros((9, 9)), size=(6, 6)),
    ],
    ids=["field", "height field"],
)
def test_what_starts_buried_comes_up_gently(name, ground, solved):
    body = Body(shapes=[SHAPES[name](0.3)], position=(0.2, 0.1, -0.9))
    simulation = solved(0, fixed(ground), body)
    heights = record(simulation, 4, lambda: simulation.body(body).center_of_mass[2])
    assert 0.1 < heights[-1] < 0.2
    assert heights.max() < 0.3


def test_a_height_field_has_its_first_index_along_x():
    slope = HeightField(heights=np.add.outer(np.linspace(1, -1, 5), np.zeros(3)), size=(20, 4))
    body = ball(friction=0, position=(0, 0, 0.1 * math.hypot(1, 0.1)))
    assert run(2, fixed(slope), body).body(body).velocity == approx(
        (2 - STEP / 2) * G * 0.1 / 1.01 * np.array([1, 0, -0.1]), abs=1e-3
    )


@pytest.mark.parametrize("kind", ["mesh", "open mesh", "field", "dynamic mesh"])
def test_two_hundred_balls_stay_in_a_moving_bucket(kind):
    mesh = lathe_mesh([(0, 0), (0.4, 0), (0.5, 1), (0.49, 1), (0.39, 0.01), (0, 0.01)], 24)
    if kind == "open mesh":
        mesh = open_box_mesh((0.7, 0.7, 1)) | {"position": (0, 0, 0.5)}
    bucket = Body(motion=Motion.KINEMATIC, shapes=[(SignedDistanceField if kind == "field" else TriangleMesh)(**mesh)])
    grid = itertools.product(range(-2, 3), range(-2, 3), range(8))
    balls = [ball(0.05, position=0.105 * np.add(place, (0.02 * place[2], 0, 0.7))) for place in grid]
    hand, joints = bucket, []
    if kind == "dynamic mesh":
        hand, bucket.motion = Body(motion=Motion.KINEMATIC), Motion.DYNAMIC
        joints = [Hinge(body=bucket, base=hand, position=(0, 0, 1), orientation=Z_TO_Y)]
    simulation = run(0.5, bucket, *balls, *[hand] * len(joints), joints=joints)
    for time in STEP * np.arange(1, 961):
        sway = 1 - math.cos(3 * time)
        simulation.set_targets([hand], [(0.3 * sway, 0.2 * sway, 0.5 * sway, *turn((1, 0, 1), 0.25 * sway))])
        simulation.step()
    frames = simulation.poses()
    inside = poses.transform(poses.invert(frames[0]), frames[1:201, :3])
    assert np.abs(inside[:, :2]).max() < 0.45
    assert 0.048 < inside[:, 2].min() < inside[:, 2].max() < 1


@pytest.fixture(scope="module")
def gears():
    return {teeth: gear_mesh(teeth, 0.01, 0.03, backlash=0.2) for teeth in (12, 18)}


@pytest.mark.parametrize("kind", ["decomposition", "mesh", "field"])
def test_two_gears_drive_each_other_at_their_tooth_ratio(kind, gears):
    steel = Material(density=7800, friction=0.1)
    make = {
        "decomposition": lambda mesh: ConvexDecomposition(parts=decompose(**mesh), material=steel),
        "mesh": lambda mesh: TriangleMesh(**mesh, material=steel),
        "field": lambda mesh: SignedDistanceField(**mesh, material=steel),
    }[kind]
    pinion = Body(shapes=[make(gears[12])])
    wheel = Body(shapes=[make(gears[18])], position=(0.15, 0, 0), orientation=turn((0, 0, 1), math.pi / 18))
    drive = Hinge(body=pinion, target_speed=TargetSpeed(speed=3, max_force=200))
    brake = Hinge(body=wheel, position=wheel.position, target_speed=TargetSpeed(max_force=30))
    simulation = run(0, pinion, wheel, joints=[drive, brake])
    angles = record(simulation, 4, lambda: [simulation.joint(joint).position for joint in (drive, brake)])
    assert angles[-1, 0] == approx(12, rel=1e-2)
    # The backlash is 0.022 rad, the flanks' facets add a little, and a tooth is 0.35 rad.
    assert angles[:, 1] == approx(-angles[:, 0] * 12 / 18, abs=0.03)


def test_decomposing_keeps_a_hollow_and_the_outer_size_of_a_flawed_mesh():
    mesh = channel_mesh()
    mesh["triangles"] = np.vstack([mesh["triangles"], mesh["triangles"][:1]])
    shares = []
    body = Body(shapes=[ConvexDecomposition(parts=decompose(**mesh, resolution=15, progress=shares.append))])
    heights = run(1.5, floor(position=(0, 0, -0.5)), body, ball(position=(0, 0, 0.6))).poses()[1:, 2]
    assert heights[0] == approx(0, abs=1e-3)
    assert heights[1] == approx(0.1 - 1 / 6, abs=0.07)
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] < 1


def test_decomposing_can_be_cancelled_and_refuses_a_flat_mesh(gears):
    with pytest.raises(ZeroDivisionError):
        decompose(**gears[18], progress=lambda share: 1 / 0)
    with pytest.raises(ModelError, match="flat"):
        decompose(grid_mesh(1, 2).vertices, grid_mesh(1, 2).triangles)


def test_a_small_mesh_rests_on_a_large_ball():
    body = Body(shapes=[TriangleMesh(**cube_mesh((0.2, 0.2, 0.1), 5))], position=(0, 0, 3.06))
    assert run(2, fixed(Sphere(radius=3)), body).body(body).position == approx((0, 0, 3.05), abs=2e-4)


def test_a_large_box_rests_on_the_peaks_of_a_fine_rough_mesh():
    rough = grid_mesh(2, 60, lambda x, y: 0.02 * np.cos(math.tau * x / 0.4) * np.cos(math.tau * y / 0.4))
    body = box((1.5, 1.5, 1.5), position=(0.03, 0.02, 0.9))
    assert run(2, fixed(rough), body).body(body).position == approx((0.03, 0.02, 0.77), abs=5e-4)


@given(st.integers(0, 2**32))
@example(1019)
def test_a_thin_plate_that_barely_touches_a_rough_mesh_is_not_taken_to_be_inside(seed):
    random = np.random.default_rng(seed)
    rough = grid_mesh(2, 4, lambda x, y: random.uniform(-0.25, 0.25, x.shape))
    turned = poses.pose((0, 0, 0), (1, *random.normal(size=3) * (0.1, 0.1, 1)))[3:]
    plate = box((0.17, 0.35, 0.05), position=(*random.uniform(-0.15, 0.15, 2), 0.6), orientation=tuple(turned))
    plate.is_particle, plate.lock_translation = True, (True, True, False)
    simulation = run(0, Body(motion=Motion.STATIC, shapes=[rough]), plate)
    gaps = record(simulation, 0.6, lambda: min((each.gaps.min() for each in simulation.contacts()), default=1))
    # It lands at 14 mm a step. Taken to be inside, it would overlap by half its thickness.
    assert gaps.min() > -5e-3 and gaps[-1] > -2e-4
