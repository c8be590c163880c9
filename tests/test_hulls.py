import math

import numpy as np
import pytest
from drawbar.solver import (
    Body,
    Box,
    Capsule,
    Cone,
    ConvexDecomposition,
    ConvexHull,
    Cylinder,
    HollowCone,
    HollowCylinder,
    Hydrodynamics,
    Model,
    Simulation,
    Sphere,
    Tessellation,
    TriangleMesh,
    Water,
    hydrostatics,
)
from drawbar.solver.math import poses
from drawbar.solver.math.approximations import cosines_and_sines, fadings
from drawbar.solver.math.vectors import Vec6
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from rigs import G, grid_mesh, turn
from solids import lathe_mesh
from validation.fluids import wigley_hull

CORNERS = np.array([(x, y, z) for x in (0, 1) for y in (0, 1) for z in (0, 1)], float)
CUP = [(0, -0.02), (0.62, -0.02), (0.62, 0.8), (0.6, 0.8), (0.6, 0), (0, 0)]
SHAPES = [
    Box(size=(1, 2, 0.3)),
    Sphere(radius=0.4),
    Capsule(radius=0.2, height=1.5),
    Capsule(radius=0.2, height=0.4),
    Cylinder(radius=0.5, height=0.2),
    Cone(bottom_radius=0.5, height=1),
    HollowCylinder(radius=0.5, height=1, thickness=0.1),
    HollowCone(bottom_radius=0.2, top_radius=0.6, height=1, thickness=0.05),
    ConvexHull(points=np.random.default_rng(1).normal(size=(30, 3))),
    ConvexDecomposition(parts=[CORNERS, CORNERS + np.array([1, 0, 0.5])]),
    TriangleMesh(**lathe_mesh(CUP)),
    TriangleMesh(**lathe_mesh(CUP[::-1], 2000)),
]


def immersed(shapes, depth=50, parameters=None, **body):
    own = Body(shapes=shapes, position=(0, 0, -depth), **body)
    model = Model(bodies=[own], waters=[Water()], hydrodynamics=[Hydrodynamics(objects=[own], **parameters or {})])
    return Simulation(model).immersion(own), hydrostatics(model, own)


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
def test_a_sunken_shape_is_lifted_at_its_centroid_by_the_weight_of_its_volume(shape):
    immersion, statics = immersed([shape], orientation=(0.3, 0.5, -0.7, 0.2))
    weight = 1000 * G * shape._solid().volume
    assert immersion.force == approx([0, 0, weight], abs=2e-3 * weight)
    assert immersion.torque == approx([0, 0, 0], abs=2e-3 * weight)
    assert (immersion.displaced_volume, statics.displaced_volume) == approx([shape._solid().volume] * 2, rel=2e-3)
    assert np.linalg.eigvalsh(immersion.added_mass).min() > -1e-3 * immersion.added_mass.max()


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_boxes_on_a_grid_displace_the_cells_that_any_of_them_fills(seed):
    random, filled, boxes = np.random.default_rng(seed), np.zeros((5, 5, 5), bool), []
    for _ in range(random.integers(2, 7)):
        lower = random.integers(0, 4, 3)
        upper = random.integers(lower + 1, 6)
        filled[tuple(map(slice, lower, upper))] = True
        boxes.append(Box(size=tuple(upper - lower), position=tuple((lower + upper) / 2)))
    orientation = poses.pose((0, 0, 0), random.normal(size=4))[3:]
    immersion, _ = immersed(boxes, 1000, orientation=orientation, center_of_mass=(0, 0, 0))
    lift, centroid = np.array([0, 0, 1000 * G * filled.sum()]), np.argwhere(filled).mean(0) + 0.5
    assert immersion.force == approx(lift, abs=1e-5 * lift[2])
    assert immersion.torque == approx(np.cross(poses.rotate(orientation, centroid), lift), abs=1e-4 * lift[2])


@settings(max_examples=8)
@given(st.floats(0, 2.2), st.integers(0, 1000))
def test_two_spheres_displace_their_lens_once(distance, seed):
    random = np.random.default_rng(seed)
    place = poses.rotate(poses.pose((0, 0, 0), random.normal(size=4))[3:], np.array([distance, 0, 0]))
    immersion, _ = immersed(
        [Sphere(radius=1), Sphere(radius=1, position=place, orientation=random.normal(size=4))], 500
    )
    volume = 8 * math.pi / 3 - math.pi * (4 + distance) * max(2 - distance, 0) ** 2 / 12
    assert immersion.force / (1000 * G) == approx([0, 0, volume], abs=0.01 * volume)


def test_the_shells_of_one_mesh_and_a_shape_inside_another_count_once():
    one = lathe_mesh([(0, 0), (1, 0), (1, 1), (0, 1)])
    vertices = np.concatenate([one["vertices"], one["vertices"] * (0.5, 0.5, 1) + (0, 0, 0.5)])
    both = TriangleMesh(
        vertices=vertices, triangles=np.concatenate([one["triangles"], one["triangles"] + len(one["vertices"])])
    )
    expected = 1.125 * TriangleMesh(**one)._solid().volume
    assert immersed([both, Sphere(radius=0.3, position=(0.2, 0, 0.5))])[0].displaced_volume == approx(expected)


@settings(max_examples=20)
@given(st.integers(0, 10**6))
def test_a_partly_wet_body_is_the_same_whether_it_or_its_shape_is_turned(seed):
    random = np.random.default_rng(seed)
    size, orientation, depth = tuple(random.uniform(0.3, 2, 3)), random.normal(size=4), random.uniform(-0.1, 0.1)
    motion = {"velocity": random.normal(size=3), "angular_velocity": random.normal(size=3)}
    one, statics = immersed([Box(size=size)], depth, orientation=orientation, **motion)
    other, _ = immersed([Box(size=size, orientation=orientation)], depth, **motion)
    mirrored, _ = immersed([Box(size=size)], -depth, orientation=orientation)
    assert one.displaced_volume == approx(statics.displaced_volume)
    assert one.displaced_volume + mirrored.displaced_volume == approx(math.prod(size))
    assert [*one.force, *one.torque] == approx([*other.force, *other.torque], abs=1e-9 * one.force[2])
    assert one.added_mass == approx(other.added_mass, abs=1e-9 * one.added_mass.max())


@pytest.mark.parametrize(
    ("shape", "lane", "expected", "tolerance"),
    [
        (Sphere(radius=1), 0, 2 * math.pi / 3, 0.03),
        (Box(size=(1, 1, 1)), 1, 0.64, 0.05),
        (Cylinder(radius=1, height=0.002), 2, 8 / 3, 0.08),
        (Cylinder(radius=1, height=0.002), 3, 16 / 45, 0.15),
        (Cylinder(radius=0.1, height=10), 0, math.pi * 0.1, 0.03),
    ],
)
def test_the_added_mass_is_that_of_potential_flow(shape, lane, expected, tolerance):
    assert immersed([shape])[0].added_mass[lane, lane] == approx(1000 * expected, rel=tolerance)
    assert immersed([shape], parameters={"added_mass": 2})[0].added_mass[lane, lane] == approx(
        2000 * expected, rel=tolerance
    )


def test_a_finer_tessellation_comes_nearer_to_a_spheres_cap():
    cap = math.pi * 0.05**2 * (3 - 0.05) / 3
    errors = [
        abs(immersed([Sphere(radius=1)], -0.95, {"tessellation": level})[0].displaced_volume / cap - 1)
        for level in Tessellation
    ]
    assert errors[0] > errors[1] > errors[3] < 0.003


def test_an_open_hull_is_warned_of_and_floats_as_if_it_had_a_deck():
    boat = Body(name="Dinghy", shapes=[wigley_hull(has_deck=False)], mass=100)
    problems = Model(bodies=[boat], waters=[Water()]).check()
    assert [(each.subject, each.is_error, "open" in each.message) for each in problems] == [("Dinghy", False, True)]
    assert not Model(bodies=[boat]).check()
    for depth in (-0.5, 30):
        heeled = {"orientation": turn((1, 0, 0), 0.9), "center_of_mass": (0, 0, 0)}
        opened, closed = (immersed([wigley_hull(has_deck=each)], depth, **heeled)[0] for each in (False, True))
        assert [*opened.force, *opened.torque] == approx([*closed.force, *closed.torque], abs=1e-3)


def test_a_flat_sheet_displaces_what_it_weighs_as_and_drags_on_both_sides():
    sheet = grid_mesh(1, 4)
    immersion, _ = immersed([sheet], velocity=(0, 0, -2))
    assert immersion.displaced_volume == approx(sheet._solid().volume)
    assert immersion.force[2] - 1000 * G * immersion.displaced_volume == approx(0.5 * 1000 * 1.2 * 4 * 4, rel=0.01)


def test_a_sealed_cup_displaces_its_hollow_too():
    cup = TriangleMesh(**lathe_mesh(CUP))
    leaky, sealed = (immersed([cup], parameters={"is_sealed": each}, mass=500)[1] for each in (False, True))
    assert sealed.volume == approx(math.pi * 0.62**2 * 0.82, rel=0.01)
    assert (leaky.floats, sealed.floats) == (False, True)


@given(st.lists(st.floats(-1e5, 1e5), min_size=6, max_size=6))
def test_the_quick_functions_have_six_digits(numbers):
    cosines, sines = cosines_and_sines(Vec6.of(numbers))
    assert [*cosines.lanes, *sines.lanes] == approx([*np.cos(numbers), *np.sin(numbers)], abs=1e-6)
    exponents = np.abs(numbers) % 50
    assert fadings(Vec6.of(exponents)).lanes == approx(np.exp(-exponents), abs=1e-6)
