"""What a terrain's size, and the ground already driven over, add to the cost of a step."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from drawbar.solver import Body, Lock, Model, Motion, Simulation
from validation.earthworks import bucket, dig_and_dump, follow, level_terrain, pitched
from validation.machines import car

_CELL, _CYCLES = 60 / 256, 3
_SPEED, _DISTANCE, _STRETCH = 5.0, 100.0, 10.0


def _cost(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def _digging_costs() -> np.ndarray:
    """Per simulated second, on the two grids. They take turns, to share the noise."""
    runs, costs, step = [], np.zeros(2), Model().step
    for cells in (256, 1024):
        arm = Body(motion=Motion.KINEMATIC, position=(-1.5, 0, 1), orientation=pitched(0.9))
        shovel = bucket(position=arm.position, orientation=arm.orientation)
        terrain = level_terrain(size=(cells * _CELL, cells * _CELL), cell=_CELL)
        lock = Lock(body=shovel.body, base=arm)
        runs.append(
            (Simulation(Model(bodies=[arm, shovel.body], joints=[lock], terrains=[terrain], shovels=[shovel])), arm)
        )
    for waypoint in (row for cycle in range(_CYCLES) for row in dig_and_dump(0.3 * (cycle + 1))):
        costs += [_cost(partial(follow, simulation, arm, step, [waypoint])) for simulation, arm in runs]
    return costs / runs[0][0].time


def _driving_costs() -> np.ndarray:
    """Of the first and the last stretch, each the least of three tries in turn."""
    model = car(speed=_SPEED, throttle=_SPEED / 20)
    model.bodies.pop()
    model.terrains = [level_terrain("SNOW", (_DISTANCE + 30, 6), 0.25, position=(_DISTANCE / 2 + 10, 0, 0))]
    simulation, snapshots = Simulation(model), []
    for place in (_STRETCH, _DISTANCE):
        while simulation.poses()[0, 0] < place:
            simulation.step(10)
        snapshots.append(simulation.snapshot())
    costs = []
    for snapshot in snapshots * 3:
        simulation.restore(snapshot)
        costs.append(_cost(partial(simulation.step, round(_STRETCH / _SPEED / model.step))))
    return np.reshape(costs, (3, 2)).min(0)


def main() -> None:
    (small, large), (first, last) = _digging_costs(), _driving_costs()
    print("\n| Measure | Result |\n|---|---|")
    print(f"| A bucket digs and dumps in 257 × 257 points | {1 / small:.1f} times real time |")
    print(f"| The cost in 1,025 × 1,025 points, over that | {large / small:.2f}× |")
    print(
        f"| The cost of driving after 100 m of fresh ruts, over that at the start | {last / first:.2f}× |", flush=True
    )


if __name__ == "__main__":
    main()
