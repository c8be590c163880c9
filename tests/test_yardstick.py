import harness
import numpy as np
import pytest
from bars import misses
from drawbar.solver import Simulation
from peer_drawbar import Drawbar, build_model
from rigs import G, kinetic_energy
from scenes import SCENES, heavy_chain

_FOR_BENCHMARKS = {"pile_10k", "ten_vehicles", "cube_pyramid", "convex_on_mesh"}


@pytest.mark.parametrize("name", [name for name in SCENES if name not in _FOR_BENCHMARKS])
def test_the_accuracy_bar_is_met_at_default_settings(name):
    assert misses(name, harness.measure(Drawbar, SCENES[name]())) == []


@pytest.mark.parametrize("load", [0.1, 1, 10, 100])
def test_a_chain_with_a_light_load_keeps_its_energy(load):
    # From velocities: the links whip too fast for differences between frames to follow.
    scene = heavy_chain(load)
    model = build_model(scene)
    simulation, moving, energies = Simulation(model), model.bodies[1:], []
    for _ in range(50):
        simulation.step(24)
        energies.append(
            kinetic_energy(simulation, moving) + G * simulation.poses()[1:, 2] @ [body.mass for body in moving]
        )
    assert np.abs(energies).max() < 0.02 * scene["reference"]["potential_drop"]
