"""The sizes in docs/limits.md that only a scene has, just past them."""

import pytest
from caps import capped
from drawbar import api
from drawbar.solver import DrawbarError
from hopper import hopper
from stage import authored_state, cube


def bodies(count):
    for index in range(count):
        api.add_body(cube(f"Cube {index}", (2 * index, 0, 0)), "DYNAMIC")


def keys(scene):
    bodies(17)
    scene.frame_end = 100_000_000 // (6 * 17) + 1


def steps(scene):
    bodies(1)
    scene.render.fps, scene.frame_end = 1, 100_000_000 // 240 + 2


def cache(scene):
    bodies(100)
    scene.render.fps, scene.drawbar.time_scale = 1, 4
    scene.frame_end = 256 * 2**30 // (28 * 100 * 4 * 240) + 2


def line_points(scene):
    api.add_cable([(0, 0, 0), (20, 0, 0)])
    scene.frame_end = 30_000_000 // 100


def emitted_bodies(scene):
    hopper(rate=100)
    scene.frame_end = 3900


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (keys, "the limit is 100,000,000"),
        (steps, "100,000,000 steps"),
        (cache, "256.0 GiB; the limits are"),
        (line_points, "the limit is 30,000,000"),
        (emitted_bodies, "its emitted bodies need"),
    ],
)
def test_a_bake_just_past_a_limit_is_refused_and_changes_nothing(scene, build, words):
    build(scene)
    before = authored_state()
    with capped(), pytest.raises(DrawbarError, match=words):
        api.bake()
    assert authored_state() == before
