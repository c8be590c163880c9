"""What merging shoes saves, on the 20 t vehicle of the validation cases."""

from __future__ import annotations

import time
from typing import Any

import numpy as np
from drawbar.solver import Simulation
from validation.machines import bumpy_course, ground, tracked_vehicle

_SECONDS, _STEPS_IN_TURN = 10, 24
_RUNS: dict[str, tuple[dict[str, float], bool]] = {
    "Straight at 0.5 m/s": ({"throttle": 0.0625}, False),
    "Straight at 3 m/s": ({"throttle": 0.375}, False),
    "Straight at 8 m/s": ({"throttle": 1.0}, False),
    "Turning at 2 m/s": ({"throttle": 0.25, "steering": 0.3}, False),
    "Over 0.2 m bumps at 3 m/s": ({"throttle": 0.375}, True),
}


def _measure(controls: dict[str, Any], is_bumpy: bool) -> tuple[np.ndarray, np.ndarray]:
    """Seconds of CPU and metres driven, without merging and with it. The two take turns, to share the noise."""
    models = [tracked_vehicle(merge=merge, **controls) for merge in (False, True)]
    for model in models if is_bumpy else ():
        model.bodies[-1] = ground(*bumpy_course())
    simulations, costs, distances = [Simulation(model) for model in models], np.zeros(2), np.zeros(2)
    for _ in range(round(_SECONDS / models[0].step / _STEPS_IN_TURN)):
        for index, simulation in enumerate(simulations):
            before, began = simulation.poses()[0, :2], time.process_time()
            simulation.step(_STEPS_IN_TURN)
            costs[index] += time.process_time() - began
            distances[index] += np.linalg.norm(simulation.poses()[0, :2] - before)
    return costs, distances


def main() -> None:
    print("\n| Run | Unmerged, times real time | Merged | Cost saved | Distance changed |\n|---|---|---|---|---|")
    for name, run in _RUNS.items():
        (plain, merged), distances = _measure(*run)
        paces = f"{_SECONDS / plain:.1f} | {_SECONDS / merged:.1f}"
        print(
            f"| {name} | {paces} | {1 - merged / plain:.0%} | {abs(distances[1] / distances[0] - 1):.2%} |", flush=True
        )


if __name__ == "__main__":
    main()
