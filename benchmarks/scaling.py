"""What ten times as much of something costs in time and in memory. Each size is a process of its own."""

from __future__ import annotations

import json
import math
import sys
import time
import tracemalloc
from collections.abc import Callable

import scenes
from drawbar.solver import Body, FixedNode, Model, Simulation, Wire
from peer_drawbar import build_model
from processes import result_of
from validation.earthworks import level_terrain

_SECONDS = 2.0
_PARTICLES_PER_HEAP, _PARTICLE_MASS = 100, 21.0


def _start(model: Model) -> Simulation:
    model.settings.threads = 1
    return Simulation(model)


def bodies(count: int) -> Simulation:
    """The pile is ten layers deep, whatever its width."""
    return _start(build_model(scenes.pile(count, round(math.sqrt(count / 10)))))


def wire(length: int) -> Simulation:
    load = Body(mass=length / 10, position=(0.6 * length, 0, -0.8 * length))
    rope = Wire(route=[FixedNode(position=(0, 0, 0)), FixedNode(position=load.position, body=load)], max_masses=2000)
    return _start(Model(bodies=[load], wires=[rope]))


def vehicles(count: int) -> Simulation:
    return _start(build_model(scenes.tracked_vehicle([4 * lane - 2 * count for lane in range(count)])))


def particles(count: int) -> Simulation:
    heaps = count // _PARTICLES_PER_HEAP
    terrain = level_terrain(size=(5 * heaps, 5), cell=0.25)
    simulation = _start(Model(terrains=[terrain]))
    ground = simulation.terrain(terrain)
    for heap in range(heaps):
        ground.pour((5 * (heap + 0.5 - heaps / 2), 0, 2), _PARTICLES_PER_HEAP * _PARTICLE_MASS)
    return simulation


_CASES: list[tuple[Callable[[int], Simulation], str, int]] = [
    (bodies, "bodies", 1000),
    (bodies, "bodies", 10_000),
    (wire, "m of wire", 100),
    (vehicles, "tracked vehicles", 1),
    (particles, "soil particles", 1000),
]


def _peak_bytes() -> int:
    """Of the whole process."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def _measure(start: Callable[[int], Simulation], size: int) -> dict[str, float]:
    simulation, began = start(size), time.process_time()
    simulation.step(round(_SECONDS / Model.step))
    seconds, peak = time.process_time() - began, _peak_bytes()
    del simulation
    # Tracing slows Python, so memory has a run of its own.
    tracemalloc.start()
    start(size).step(round(_SECONDS / Model.step))
    return {"seconds": seconds, "allocated": tracemalloc.get_traced_memory()[1], "peak": peak}


def main() -> None:
    print("\n| From | To | Time | Memory | The larger one's process |\n|---|---|---|---|---|")
    for case, (_, unit, size) in enumerate(_CASES):
        small, large = (result_of("scaling.py", str(case), str(each)) for each in (size, 10 * size))
        ratios = " | ".join(f"{large[key] / small[key]:.1f}×" for key in ("seconds", "allocated"))
        print(f"| {size:,} | {10 * size:,} {unit} | {ratios} | {large['peak'] / 1e9:.2f} GB |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(_measure(_CASES[int(sys.argv[1])][0], int(sys.argv[2]))))
    else:
        main()
