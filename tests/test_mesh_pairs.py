"""Meshes that are thin, that fit closely into each other, or that start sunk in."""

import math

import numpy as np
import pytest
from drawbar.solver import Body, Box, Motion, TriangleMesh
from pytest import approx
from rigs import grid_mesh, run, turn
from solids import lathe_mesh, voxel_mesh

FLOORS = {"mesh": lambda: grid_mesh(10, 1), "box": lambda: Box(size=(20, 20, 1), position=(0, 0, -0.5))}


@pytest.fixture(params=FLOORS)
def ground(request):
    return Body(motion=Motion.STATIC, shapes=[FLOORS[request.param]()])


def ring(major, minor, **body):
    wire = [(major + minor * math.sin(angle), minor * math.cos(angle)) for angle in np.linspace(0, math.tau, 7)[:-1]]
    return Body(shapes=[TriangleMesh(**lathe_mesh(wire, 24))], **body)


@pytest.mark.parametrize("minor", [0.001, 0.002])
@pytest.mark.parametrize("seed", range(5))
def test_a_thin_ring_that_is_dropped_comes_to_lie_on_the_floor(minor, seed, ground):
    body = ring(0.02, minor, position=(0.3, 0.1, 1), orientation=np.random.default_rng(seed).normal(size=4))
    body.angular_damping = (2, 2, 2)
    handle = run(4, ground, body).body(body)
    assert handle.position[2] == approx(minor, abs=1e-4)
    assert np.abs(handle.velocity).max() < 1e-3


@pytest.mark.parametrize("sunk", [0.05, 0.1, 0.25, 0.45])
@pytest.mark.parametrize("tilt", [0, 0.01])
def test_a_ring_that_starts_sunk_in_the_floor_comes_up(sunk, tilt, ground):
    body = ring(1, 0.25, position=(0.3, 0.1, 0.25 - 0.5 * sunk), orientation=turn((1, 0, 0), tilt))
    assert run(2, ground, body).body(body).position[2] == approx(0.25, abs=1e-3)


@pytest.mark.parametrize("wall", [0.001, 0.003])
def test_thin_cups_rest_in_each_other(wall, ground):
    profile = [(0, 0), (0.03, 0), (0.045, 0.1), (0.045 - wall, 0.1), (0.03 - 0.85 * wall, wall), (0, wall)]
    pitch = wall / 0.15
    cups = [
        Body(shapes=[TriangleMesh(**lathe_mesh(profile, 24))], position=(0, 0, 1.05 * pitch * level))
        for level in range(3)
    ]
    simulation = run(1, ground, *cups)
    assert simulation.poses()[1:, 2] == approx(pitch * np.arange(3), abs=2e-4)
    assert np.abs([simulation.body(cup).velocity for cup in cups]).max() < 1e-3


@pytest.mark.parametrize("motion", [Motion.STATIC, Motion.DYNAMIC])
def test_combs_that_fit_into_each_other_with_a_small_clearance_feel_nothing(motion):
    cells = np.ones((15, 12, 1), bool)
    cells[::2, -1] = False
    first = voxel_mesh(cells, (0.06, 0.048, 0.1))
    second = {"vertices": first["vertices"] * (1, -1, 1) + (0.004, 0.0442, 0.01), "triangles": first["triangles"]}
    # Each tooth is narrowed by a tenth of a millimetre a side.
    for mesh, shift in ((first, 0), (second, 1)):
        columns = np.rint((mesh["vertices"][:, 0] + 0.03) / 0.004) - shift
        mesh["vertices"][:, 0] += 1e-4 * (2 * (columns % 2) - 1)
    combs = Body(motion=motion, shapes=[TriangleMesh(**first)]), Body(shapes=[TriangleMesh(**second)])
    assert run(0.2, *combs, gravity=(0, 0, 0)).poses()[:, :3] == approx(0, abs=1e-9)
