"""Polylines, turned shapes and the curves that are drawn for lines."""

import numpy as np
from drawbar.solver.geometry.polylines import simplified
from drawbar.solver.geometry.turned import envelope, find_turned
from drawbar.solver.math import poses
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from solids import cube_mesh, distance_from_polyline, lathe_mesh

SEEDS = st.integers(0, 2**32)


def placed(mesh, random):
    pose = poses.pose(random.normal(size=3), random.normal(size=4))
    return poses.transform(pose, np.array(mesh["vertices"]))[mesh["triangles"]], pose


@given(SEEDS, st.floats(1e-3, 3))
def test_a_simplified_polyline_keeps_its_ends_and_stays_near(seed, tolerance):
    points = np.random.default_rng(seed).normal(size=(60, 3)).cumsum(0)
    kept = simplified(points, tolerance)
    assert kept[[0, -1]] == approx(points[[0, -1]])
    assert distance_from_polyline(points, kept).max() <= tolerance


@settings(max_examples=25)
@given(SEEDS)
def test_a_turned_shape_gives_its_axis_and_outline_however_it_lies(seed):
    random = np.random.default_rng(seed)
    heights, radii = np.linspace(-0.1, 0.1, 6), random.uniform(0.3, 0.5, 6)
    triangles, pose = placed(lathe_mesh([(0.01, -0.1), *zip(radii, heights, strict=True), (0.01, 0.1)]), random)
    turned, axis = find_turned(triangles), poses.rotate(pose[3:], np.array([0, 0, 1.0]))
    assert np.cross(turned.axis, axis) == approx(0, abs=1e-6)
    assert np.cross(turned.origin - pose[:3], axis) == approx(0, abs=1e-6)
    along = (pose[:3] + heights[1:-1, None] * axis - turned.origin) @ turned.axis
    assert envelope(turned.edges, np.sort(along)) == approx(radii[1:-1][np.argsort(along)], abs=1e-4)


@settings(max_examples=25)
@given(SEEDS)
def test_a_box_is_not_turned(seed):
    random = np.random.default_rng(seed)
    assert find_turned(placed(cube_mesh(random.choice([1, 1, 2, 0.2], 3)), random)[0]) is None
