"""Two threads against one: the time on the clock, and whether the poses have the same bits."""

from __future__ import annotations

import time

from peer_drawbar import Drawbar
from scenes import SCENES

_FRAMES_PER_TURN = 10


def _row(name: str) -> str:
    scene = SCENES[name]()
    runs, seconds = [Drawbar(scene, threads) for threads in (1, 2)], [0.0, 0.0]
    for _ in range(round(scene["duration"] / Drawbar.frame_time / _FRAMES_PER_TURN)):
        for index, run in enumerate(runs):
            start = time.perf_counter()
            run.simulation.step(_FRAMES_PER_TURN * run.steps)
            seconds[index] += time.perf_counter() - start
    is_same = runs[0].poses().tobytes() == runs[1].poses().tobytes()
    return f"| `{name}` | {seconds[0] / seconds[1]:.2f}× | {'yes' if is_same else '**no**'} |"


if __name__ == "__main__":
    print("\n| Scene | Speed on two threads | Same bits |\n|---|---|---|")
    for name in ("pile_10k", "ten_vehicles", "cube_pyramid", "convex_on_mesh"):
        print(_row(name), flush=True)
