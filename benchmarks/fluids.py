"""How fast a hundred hulls float."""

from __future__ import annotations

import time

import numpy as np
from drawbar.solver import Body, Model, Water, Wave
from validation.fluids import afloat, wigley_hull

_SECONDS = 5


def main() -> None:
    hull, step = wigley_hull(count=16), Model().step
    print(f"\n| 100 hulls of {len(hull._surface().triangles)} triangles | Times real time |\n|---|---|")
    seas = {"Still water": 0, "One wave": 1, "Three waves": 3}
    for name, count in seas.items():
        places = [(8.0 * (index // 10), 4.0 * (index % 10), 0.5) for index in range(100)]
        boats = [Body(shapes=[hull], position=place, mass=2300, center_of_mass=(0, 0, -0.7)) for place in places]
        waves = [Wave(height=0.3, length=25 / (1 + index), direction=index) for index in range(count)]
        simulation, began = afloat(step, *boats, waters=[Water(waves=waves)]), time.process_time()
        simulation.step(round(_SECONDS / step))
        assert np.abs(simulation.poses()[:, 2]).max() < 2
        print(f"| {name} | {_SECONDS / (time.process_time() - began):.1f} |", flush=True)


if __name__ == "__main__":
    main()
