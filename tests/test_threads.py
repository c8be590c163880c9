"""The number of threads, and how contacts are held, change what a scene costs and nothing else."""

import threading

import numpy as np
import pytest
from drawbar.solver import Simulation
from drawbar.solver.collision import detector
from drawbar.solver.jit import team
from peer_drawbar import build_model
from scenes import convex_on_mesh, cube_pyramid, pile, tracked_vehicle


def _stepped(scene, threads, steps):
    model = build_model(scene)
    model.settings.threads = threads
    simulation = Simulation(model)
    simulation.step(steps)
    return simulation


def _lowered(scene, by):
    for body in scene["bodies"][1:]:
        body["pos"] = (*body["pos"][:2], body["pos"][2] - by(body["pos"]))
    return scene


def _packed_pyramid():
    return _lowered(cube_pyramid(12), lambda position: 0.2 * (position[2] - 1))


@pytest.mark.parametrize(
    ("scene", "steps", "kernels"),
    [
        (lambda: pile(3200, 28), 130, {"kick_bodies", "place_colliders", "find_pairs", "sweep", "move_bodies"}),
        (_packed_pyramid, 15, {"collide_convex", "start_sweeps", "sweep"}),
        (lambda: _lowered(convex_on_mesh(), lambda _: 4.5), 220, {"collide_concave"}),
        (lambda: tracked_vehicle((0, 4, 8)), 15, {"solve_directly", "write_joint_rows"}),
    ],
    ids=["pile", "pyramid", "mesh", "vehicles"],
)
def test_any_number_of_threads_gives_the_same_bits(scene, steps, kernels, monkeypatch):
    shared, share = set(), team._share
    monkeypatch.setattr(team, "_share", lambda kernel, calls: shared.add(kernel.name) or share(kernel, calls))
    alone = _stepped(scene(), 1, steps)
    assert not shared
    assert np.array_equal(_stepped(scene(), 3, steps).poses(), alone.poses())
    assert kernels <= shared


def test_simulations_on_threads_of_their_own_do_not_disturb_each_other():
    results = []
    runs = [threading.Thread(target=lambda: results.append(_stepped(_packed_pyramid(), 2, 8).poses())) for _ in "ab"]
    for run in runs:
        run.start()
    expected = _stepped(_packed_pyramid(), 1, 8).poses()
    for run in runs:
        run.join()
    assert [np.array_equal(result, expected) for result in results] == [True, True]


def test_reordering_contacts_in_place_gives_the_same_bits(monkeypatch):
    expected = _stepped(pile(400, 7), 1, 300).poses()
    monkeypatch.setattr(detector, "_MOST_PAIRS_HELD_TWICE", 100)
    assert np.array_equal(_stepped(pile(400, 7), 2, 300).poses(), expected)
