"""Random scenes with every feature. DRAWBAR_JUMBLES=2000 runs that many; NUMBA_BOUNDSCHECK=1 checks each index."""

import os

import numpy as np
import pytest
from drawbar.solver import Motion, Simulation
from jumbles import DRIVEN_SPEED, SECONDS, jumble_of
from rigs import STEP, G, kinetic_energy

LOOKS = 12
# The plane under everything.
BOTTOM = -0.5


def readings(simulation, model):
    yield simulation.poses()
    yield simulation.contact_forces()
    yield from (simulation.joint(joint).force for joint in model.joints)
    for wire in map(simulation.wire, model.wires):
        yield from (wire.points, wire.tensions)
    yield from (simulation.cable(cable).points for cable in model.cables)
    yield from (simulation.track(track).shoe_poses for track in model.tracks)
    yield from (simulation.emitter(emitter).poses() for emitter in model.emitters)
    for terrain in map(simulation.terrain, model.terrains):
        yield from (terrain.heights(), terrain.particle_poses())


def run(jumble):
    """The largest share of all the energy to be had that the bodies ever hold, and the highest speed."""
    model = jumble.model
    simulation = Simulation(model)
    bodies = [body for body in model.bodies if body.motion == Motion.DYNAMIC]
    masses = np.array([body.mass_properties().mass for body in bodies])

    def heights():
        return np.array([simulation.body(body).center_of_mass[2] for body in bodies]) - BOTTOM

    def energy():
        return kinetic_energy(simulation, bodies) + G * masses @ heights()

    # Whatever else has mass may fall from above the highest body, and drives may lift and launch everything.
    available = energy() + jumble.other_mass * G * (heights().max() + 3)
    if jumble.is_driven:
        available += (masses.sum() + jumble.other_mass) * DRIVEN_SPEED * (G * SECONDS + DRIVEN_SPEED)
    share = speed = 0.0
    for look in range(LOOKS):
        for poke in jumble.pokes if look == LOOKS // 2 else ():
            poke(simulation)
        simulation.step(round(SECONDS / LOOKS / STEP))
        assert all(np.isfinite(reading).all() for reading in readings(simulation, model))
        share = max(share, energy() / available)
        speed = max(speed, *(np.linalg.norm(simulation.body(body).velocity) for body in bodies))
    return share, speed


# Bodies as light as air in water, a rebound that drags a heavy body along, and tangled wires.
HARD_SEEDS = {29, 297, 1191, 1286, 1407, 907, 383, 570, 1826}


@pytest.mark.parametrize("seed", sorted({*range(int(os.environ.get("DRAWBAR_JUMBLES", "24"))), *HARD_SEEDS}))
def test_all_stays_finite_and_no_energy_appears(seed):
    share, speed = run(jumble_of(seed))
    assert share < 1.05
    # The total would hide a gram among tonnes. Nothing falls faster than 12 m/s, and a lever may multiply that.
    assert speed < 100
