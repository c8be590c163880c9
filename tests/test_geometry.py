"""Hulls, the broad phase and the narrow phase, against brute force."""

import itertools

import numpy as np
import pytest
from drawbar.solver import Body, Box, Capsule, ConvexHull, Cylinder, Model, Simulation, Sphere
from drawbar.solver.geometry.hull import MAX_HULL_VERTICES, convex_hull
from drawbar.solver.math import poses
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, spatial

SEEDS = st.integers(0, 2**32)


def cloud(random, kind):
    count = random.integers(8, 200)
    points = random.normal(size=(count, 3))
    if kind == "lattice":
        points = np.vstack([random.integers(-2, 3, (count, 3)), np.eye(3), (0, 0, 0)])
    elif kind == "prism":
        angles = np.linspace(0, 2 * np.pi, count // 3 + 1, endpoint=False)
        points = np.array([(np.cos(angle), np.sin(angle), z) for angle in angles for z in (-1, 0, 1)])
    scaled = points * 10 ** random.uniform(-1, 1, 3) * 10 ** random.uniform(-3, 2)
    return poses.rotate(poses.pose((0, 0, 0), random.normal(size=4))[3:], scaled).astype(np.float32).astype(float)


@given(SEEDS, st.sampled_from(["normal", "lattice", "prism"]))
def test_a_hull_agrees_with_qhull(seed, kind):
    points = cloud(np.random.default_rng(seed), kind)
    hull, size = convex_hull(points), np.ptp(points, axis=0).max()
    mass = Body(shapes=[ConvexHull(points=points)]).mass_properties().mass
    assert mass == approx(1000 * spatial.ConvexHull(points).volume, rel=5e-3)
    for normal, polygon in zip(hull.normals, hull.polygons, strict=True):
        assert polygon @ normal == approx((points @ normal).max(), abs=3e-4 * size)
        assert np.cross(polygon - polygon[0], np.roll(polygon, -1, 0) - polygon[0]).sum(0) @ normal > 0


def test_coplanar_triangles_become_one_face():
    lattice = np.array(list(itertools.product(range(4), repeat=3)), float)
    assert [len(polygon) for polygon in convex_hull(lattice).polygons] == [4] * 6


def test_a_dense_hull_is_thinned():
    points = np.random.default_rng(0).normal(size=(20_000, 3))
    hull = convex_hull(points / np.linalg.norm(points, axis=1, keepdims=True))
    assert len(hull.vertices) == MAX_HULL_VERTICES
    assert min(polygon[0] @ normal for normal, polygon in zip(hull.normals, hull.polygons, strict=True)) > 0.99


def random_shape(random, kind):
    """A shape, and how far it reaches along each row of unit directions."""
    a, b, c = random.uniform(0.2, 1, 3)
    points = random.normal(size=(12, 3)) * 0.4
    return {
        "box": (Box(size=(2 * a, 2 * b, 2 * c)), lambda n: np.abs(n) @ (a, b, c)),
        "sphere": (Sphere(radius=a), lambda n: np.full(len(n), a)),
        "capsule": (Capsule(radius=a, height=2 * (a + b)), lambda n: a + b * np.abs(n[:, 2])),
        "cylinder": (Cylinder(radius=a, height=2 * b), lambda n: a * np.hypot(n[:, 0], n[:, 1]) + b * np.abs(n[:, 2])),
        "hull": (ConvexHull(points=points), lambda n: (n @ points.T).max(1)),
    }[kind]


def detected(bodies):
    """The contacts at the start poses."""
    simulation = Simulation(Model(bodies=bodies, gravity=(0, 0, 0)))
    simulation.step()
    detector = simulation._world.detector
    return detector.contacts[: detector.contact_count], detector.points


@pytest.mark.parametrize(
    "kinds",
    list(itertools.combinations_with_replacement(["box", "sphere", "capsule", "cylinder", "hull"], 2)),
    ids="-".join,
)
def test_every_pair_of_shapes_finds_the_true_gap(kinds):
    random = np.random.default_rng(len("".join(kinds)))
    grazes = 0
    for _ in range(25):
        (first, reach_first), (second, reach_second) = (random_shape(random, kind) for kind in kinds)
        turns = poses.pose(np.zeros((2, 3)), random.normal(size=(2, 4)))[:, 3:]
        matrices = poses.to_matrix(turns)

        def gaps(directions, offset, matrices=matrices, reach_first=reach_first, reach_second=reach_second):
            unit = directions / np.linalg.norm(directions, axis=1, keepdims=True)
            return unit @ offset - reach_first(unit @ matrices[0]) - reach_second(-unit @ matrices[1])

        def best_direction(offset, gaps=gaps):
            trials = random.normal(size=(3000, 3))
            direction = trials[gaps(trials, offset).argmax()]
            for _ in range(2):
                direction = optimize.minimize(
                    lambda n: -gaps(n[None], offset)[0], direction, method="Nelder-Mead", options={"fatol": 1e-7}
                ).x
            return direction / np.linalg.norm(direction)

        offset = random.normal(size=3)
        offset *= 4 / np.linalg.norm(offset)
        normal, wanted = best_direction(offset), random.uniform(-2e-3, 1.5e-3)
        offset -= normal * (gaps(normal[None], offset)[0] - wanted)
        (contact,), points = detected(
            [Body(shapes=[first], orientation=turns[0]), Body(shapes=[second], orientation=turns[1], position=offset)]
        )
        points = points[contact["first_point"] :][: contact["point_count"]]
        if not len(points):
            grazes += 1
            continue
        found = points["normal"][0] * (1 if contact["body_a"] == 0 else -1)
        assert points["gap"].min() == approx(gaps(found[None], offset)[0], abs=5e-4)
        assert points["gap"].min() > wanted - 5e-4
    # Corners of flat faces that barely overlap are let past each other on purpose.
    assert grazes <= (6 if {"box", "hull"}.issuperset(kinds) else 0)


@given(SEEDS)
def test_the_broad_phase_misses_no_touching_pair(seed):
    random = np.random.default_rng(seed)
    centres, radii = random.uniform(0, 3, (60, 3)), 10 ** random.uniform(-1.5, 0, 60)
    contacts, _ = detected(
        [Body(shapes=[Sphere(radius=radius)], position=centre) for centre, radius in zip(centres, radii, strict=True)]
    )
    pairs = [tuple(sorted(pair)) for pair in contacts[["body_a", "body_b"]][contacts["point_count"] > 0].tolist()]
    gaps = spatial.distance.cdist(centres, centres) - radii - radii[:, None]
    assert len(pairs) == len(set(pairs))
    assert {(a, b) for a, b in np.argwhere(gaps < 0).tolist() if a < b} <= set(pairs)
    assert all(gaps[pair] < 0.03 for pair in pairs)


@given(SEEDS)
def test_rotations_survive_the_trip_through_a_matrix(seed):
    rotations = poses.pose(np.zeros((20, 3)), np.random.default_rng(seed).integers(-1, 2, (20, 4)) + 1e-9)[:, 3:]
    matrices = spatial.transform.Rotation.from_quat(rotations[:, [1, 2, 3, 0]]).as_matrix()
    assert poses.to_matrix(rotations) == approx(matrices, abs=1e-12)
    assert np.abs((poses.from_matrix(matrices) * rotations).sum(1)) == approx(1)
