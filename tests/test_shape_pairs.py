"""Every pair of shapes in random poses, against a search through the two shapes' own distance formulas."""

import itertools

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
    HeightField,
    HollowCone,
    HollowCylinder,
    Material,
    Motion,
    Plane,
    SignedDistanceField,
    Sphere,
    TriangleMesh,
)
from drawbar.solver.math import poses
from pytest import approx
from rigs import run
from scipy import spatial
from solids import channel_mesh, channel_parts

CLOUD = np.random.default_rng(1).normal(size=(14, 3)) * 0.3
PLANES = spatial.ConvexHull(CLOUD).equations
RIDGES = np.array([0.3, -0.1, 0.2, 0.0, -0.2, 0.25, 0.1])


def box_distance(points, half):
    return (np.abs(points) - half).max(-1)


def channel_distance(points):
    return np.maximum(box_distance(points, 0.5), -box_distance(points - (0, 0, 1 / 3), (1 / 6, 9, 0.5)))


def cone_distance(bottom, top, wall=9):
    def distance(points):
        beyond = np.hypot(points[..., 0], points[..., 1]) - bottom - (top - bottom) * (points[..., 2] + 0.5)
        return np.maximum(np.maximum(beyond, -beyond - wall) / np.hypot(1, top - bottom), np.abs(points[..., 2]) - 0.5)

    return distance


def capsule_distance(points):
    return np.linalg.norm(points - np.clip(points, (0, 0, -0.4), (0, 0, 0.4)), axis=-1) - 0.15


KINDS = {
    "plane": (Plane, {}, lambda p: p[..., 2]),
    "height field": (
        HeightField,
        {"heights": np.tile(RIDGES[:, None], 7), "size": (6, 6)},
        lambda p: p[..., 2] - np.interp(p[..., 0], range(-3, 4), RIDGES),
    ),
    "box": (Box, {"size": (1, 0.6, 0.3)}, lambda p: box_distance(p, (0.5, 0.3, 0.15))),
    "sphere": (Sphere, {"radius": 0.25}, lambda p: np.linalg.norm(p, axis=-1) - 0.25),
    "capsule": (Capsule, {"radius": 0.15, "height": 1.1}, capsule_distance),
    "cylinder": (Cylinder, {"radius": 0.25, "height": 1}, cone_distance(0.25, 0.25)),
    "cone": (Cone, {"bottom_radius": 0.4, "height": 1}, cone_distance(0.4, 0)),
    "tube": (HollowCylinder, {"radius": 0.5, "height": 1, "thickness": 0.1}, cone_distance(0.5, 0.5, 0.1)),
    "funnel": (
        HollowCone,
        {"bottom_radius": 0.3, "top_radius": 0.8, "height": 1, "thickness": 0.12},
        cone_distance(0.3, 0.8, 0.12),
    ),
    "hull": (ConvexHull, {"points": CLOUD}, lambda p: (p @ PLANES[:, :3].T + PLANES[:, 3]).max(-1)),
    "mesh": (TriangleMesh, channel_mesh(), channel_distance),
    "decomposition": (ConvexDecomposition, {"parts": channel_parts()}, channel_distance),
    "field": (SignedDistanceField, channel_mesh() | {"resolution": 12}, channel_distance),
}
GROUND_ONLY = ("plane", "height field")


def clearance(random, distances, frames):
    """About the gap between two shapes, negative if they overlap: the least of the larger distance, doubled."""
    inverses = [(poses.to_matrix(frame[3:]), frame[:3]) for frame in frames]

    def larger(points):
        return np.maximum(
            *(distance((points - origin) @ axes) for distance, (axes, origin) in zip(distances, inverses, strict=True))
        )

    points = frames[1][:3] + random.uniform(-1, 1, (30_000, 3))
    points = points[larger(points).argsort()[:160:4]]
    for radius in np.geomspace(0.08, 1e-4, 50):
        # Steps along the lines between the points follow an edge that lies nearly flat.
        along = (points - points[:, None]) * random.normal(size=(40, 40, 1)) * random.integers(2, size=(40, 40, 1))
        trials = points[:, None] + (along + radius * random.normal(size=(40, 40, 3))) * np.linspace(0, 1, 40)[:, None]
        points = trials[range(40), larger(trials).argmin(1)]
    return 2 * larger(points).min()


def lowered_onto(lower, upper, seed):
    """The clearance once `upper`, free only to sink, has stopped on `lower`; None if it has slipped past."""
    random = np.random.default_rng(seed)
    shapes = [KINDS[name][0](**KINDS[name][1], material=Material(friction=0)) for name in (lower, upper)]
    tilt = (1, *random.uniform(-0.1, 0.1, 3)) if lower in GROUND_ONLY or seed % 3 == 0 else random.normal(size=4)
    fixed = Body(motion=Motion.STATIC, shapes=shapes[:1], orientation=tilt)
    sinking = Body(
        shapes=shapes[1:],
        position=(*random.uniform(-0.25, 0.25, 2), 2),
        orientation=random.normal(size=4),
        lock_translation=(True, True, False),
        is_particle=True,
        linear_damping=(4, 4, 4),
    )
    frames = run(2, fixed, sinking).poses()
    return clearance(random, (KINDS[lower][2], KINDS[upper][2]), frames) if frames[1, 2] > -1.5 else None


@pytest.mark.parametrize(
    ("lower", "upper"), [pair for pair in itertools.product(KINDS, repeat=2) if pair[1] not in GROUND_ONLY]
)
def test_a_shape_stops_where_it_touches_another(lower, upper):
    clearances = [lowered_onto(lower, upper, seed + 3 * len(lower + 2 * upper)) for seed in range(3)]
    stopped = [value for value in clearances if value is not None]
    assert stopped
    assert stopped == approx([0] * len(stopped), abs=1e-3)


@pytest.mark.parametrize("offset", [0, 0.3, 1.5, 2.85])
@pytest.mark.parametrize("is_disc_first", [True, False])
def test_a_box_glides_level_over_the_end_of_a_wide_cylinder(offset, is_disc_first):
    slick = Material(friction=0)
    disc = Body(motion=Motion.STATIC, shapes=[Cylinder(radius=3, height=1, material=slick)], position=(0, 0, -0.5))
    puck = Body(shapes=[Box(size=(0.2, 0.2, 0.2), material=slick)], position=(offset, 0, 0.1), velocity=(-1, 0, 0))
    simulation = run(0, *((disc, puck) if is_disc_first else (puck, disc)))
    for _ in range(240):
        simulation.step()
        assert simulation.body(puck).velocity == approx((-1, 0, 0), abs=2e-3)
