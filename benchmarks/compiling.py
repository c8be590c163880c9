"""Prints how long the compiler is waited for. Each row is a new process with an empty cache, on two cores."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import drawbar
from drawbar.solver.jit import store

_SCRIPT = """
from drawbar.solver import Body, Box, Hinge, Model, Motion, Plane, Simulation
box = Body(shapes=[Box(size=(1, 1, 1))], position=(0, 0, 1))
Simulation(Model(bodies=[Body(motion=Motion.STATIC, shapes=[Plane()]), box], joints={joints})).step(100)
"""
# As in a window, where the caller only looks on.
_BACKGROUND = """
import time
from drawbar.solver.features import ALL_KERNELS
from drawbar.solver.jit.background import BackgroundCompilation
compilations = [BackgroundCompilation(ALL_KERNELS), BackgroundCompilation(ALL_KERNELS[::-1])]
while any([compilation.is_running for compilation in compilations]):
    time.sleep(0.1)
assert all(kernel.is_compiled for kernel in ALL_KERNELS)
"""


def _row(label: str, arguments: list[str], cache: Path, folder: Path) -> None:
    before, began = os.times(), time.perf_counter()
    environment = os.environ | {"DRAWBAR_CACHE_DIR": str(cache)}
    subprocess.run([sys.executable, *arguments], check=True, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
    waited, after = time.perf_counter() - began, os.times()
    worked = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"| {label} | {waited:.1f} | {worked:.1f} |", flush=True)


def main() -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    plain, jointed = (["-c", _SCRIPT.format(joints=joints)] for joints in ("[]", "[Hinge(body=box)]"))
    bake = ["-m", "drawbar.addon.cli", "example", "wrecking_ball", "-o", "example.blend"]
    print("\n| From starting Python to the result | Wait, s | Processor time, s |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _row("A script with rigid bodies", plain, folder / "plain", folder)
        _row("The same with a joint", jointed, folder / "jointed", folder)
        _row("`drawbar example wrecking_ball`, bake included", bake, folder / "bake", folder)
        _row("Every feature, in the background", ["-c", _BACKGROUND], folder / "all", folder)
        # Python looks in the working folder first, so it finds this copy, which is laid out as in the zip.
        source, copy = Path(drawbar.__file__).parent, folder / "drawbar"
        shutil.copytree(source / "solver", copy / "solver")
        (copy / "__init__.py").touch()
        shutil.copytree(folder / "all", copy / store.SHIPPED.relative_to(source))
        _row("The script with a joint, and the zip's kernels", jointed, folder / "unused", folder)


if __name__ == "__main__":
    main()
