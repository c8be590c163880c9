"""Prints the tables of docs/performance.md. Every measurement is a process of its own, one at a time."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from bars import BARS, BLENDER_TUNED, misses

_TABLES = ("addon", "meshes", "tracks", "terrain", "fluids", "merging", "instances")
_HERE = Path(__file__).parent
# At its defaults, Blender would take minutes over this.
_TOO_SLOW_FOR_BLENDER = {"pile_10k"}


def _result(script: str, *arguments: str, **environment: str) -> dict[str, Any]:
    command = [sys.executable, str(_HERE / script), *arguments]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=os.environ | environment).stdout
    return json.loads(next(line for line in output.splitlines() if line.startswith("{")))


def _blender_cell(scene: str, settings: dict[str, Any] | None, ours: float) -> str:
    if settings is None or scene in _TOO_SLOW_FOR_BLENDER:
        return ""
    result = _result("peer_blender.py", scene, *(f"{name}={value}" for name, value in settings.items()))
    cost = result["ms_per_frame"]
    return f"{cost:.3g}, misses the bar" if misses(scene, result) else f"{cost:.3g} ({cost / ours:.1f}×)"


def _scene_table(scenes: list[str]) -> bool:
    print("| Scene | Drawbar's accuracy | Drawbar, ms | Blender's default, ms | Blender tuned, ms |")
    print("|---|---|---|---|---|")
    all_met = True
    for scene in scenes:
        ours = _result("peer_drawbar.py", scene)
        accuracy = ", ".join(f"{metric} {ours.get(metric, float('nan')):.3g}" for metric in BARS[scene])
        if misses(scene, ours):
            all_met, accuracy = False, f"{accuracy}: **misses the bar**"
        blender = [_blender_cell(scene, settings, ours["ms_per_frame"]) for settings in ({}, BLENDER_TUNED.get(scene))]
        print(f"| `{scene}` | {accuracy} | {ours['ms_per_frame']:.3g} | {' | '.join(blender)} |", flush=True)
    return all_met


def _addon_table() -> None:
    print("\n| Measure | Result |\n|---|---|")
    with tempfile.TemporaryDirectory() as cache:
        for name in ("enable", "first_start", "later_start", "examples", "wire_load", "keys"):
            for label, value in _result("addon.py", name, DRAWBAR_CACHE_DIR=cache).items():
                print(f"| {label} | {value} |", flush=True)


def main() -> None:
    names = sys.argv[1:] or [*BARS, *_TABLES]
    if unknown := set(names) - {*BARS, *_TABLES}:
        sys.exit(f"There is no benchmark {unknown.pop()}. Choose from {', '.join([*BARS, *_TABLES])}.")
    scenes = [name for name in names if name in BARS]
    all_met = not scenes or _scene_table(scenes)
    if "addon" in names:
        _addon_table()
    for name in _TABLES[1:]:
        if name in names:
            subprocess.run([sys.executable, _HERE / f"{name}.py"], check=True)
    sys.exit(not all_met)


if __name__ == "__main__":
    main()
