"""Drawbar at its defaults against each tuned peer. The engines take turns, so that they share the machine's noise."""

from __future__ import annotations

import sys
from statistics import median
from typing import Any

from bars import BARS, TARGETS, TUNED, misses
from chart import Bar, draw_chart
from processes import HERE, result_of

_PEERS = {"mujoco": "MuJoCo", "jolt": "Jolt", "rapier": "Rapier", "blender": "Blender"}
_ROUNDS = 3
_PAGE = HERE.parent / "docs" / "performance.md"
_CHART = _PAGE.parent / "images" / "yardstick.svg"
_HEADING = f"| Scene | Drawbar's accuracy | Drawbar | {' | '.join(_PEERS.values())} | Over the cheapest | Target |"

Runs = dict[str, list[dict[str, Any]]]


def _race(scene: str, peers_python: str) -> Runs:
    runs: Runs = {}
    for _ in range(_ROUNDS):
        for engine, settings in {"drawbar": "", **TUNED[scene]}.items():
            python = sys.executable if engine in ("drawbar", "blender") else peers_python
            runs.setdefault(engine, []).append(result_of(f"peer_{engine}.py", scene, *settings.split(), python=python))
    return runs


def _judge(scene: str, runs: Runs) -> tuple[str, Bar | None]:
    """The scene's row and, if a peer is accurate enough to compare with, its bar in the chart."""
    costs = {engine: median(run["ms_per_frame"] for run in own) for engine, own in runs.items()}
    cells = {engine: f"{cost:.3g}" for engine, cost in costs.items()}
    for engine in runs:
        if misses(scene, runs[engine][0]):
            cells[engine] += ", misses the bar"
            del costs[engine]
    accuracy = ", ".join(f"{metric} {runs['drawbar'][0].get(metric, float('nan')):.2g}" for metric in BARS[scene])
    ours, target, bar, verdict = costs.pop("drawbar", None), TARGETS.get(scene), None, ""
    if ours and costs:
        cheapest = min(costs, key=costs.__getitem__)
        bar = Bar(scene, _PEERS[cheapest], ours / costs[cheapest], target)
        verdict = f"**{bar.ratio:.2f}, a miss**" if bar.is_miss else f"{bar.ratio:.2f}"
    row = [f"`{scene}`", accuracy, *(cells.get(engine, "") for engine in ("drawbar", *_PEERS))]
    return f"| {' | '.join([*row, verdict, f'{target:g}' if target else ''])} |", bar


def _publish(table: list[str], bars: list[Bar]) -> None:
    before, _, rest = _PAGE.read_text(encoding="utf-8").partition(_HEADING)
    page = before + "\n".join(table) + "\n\n" + rest.partition("\n\n")[2]
    for path, text in ((_PAGE, page), (_CHART, draw_chart(bars))):
        unfinished = path.with_suffix(".tmp")
        unfinished.write_text(text, encoding="utf-8")
        unfinished.replace(path)


def compare(scenes: list[str], peers_python: str) -> bool:
    """Returns whether Drawbar met every accuracy bar. A run of all scenes rewrites the docs' table and chart."""
    table, bars, is_accurate = [_HEADING, "|---" * (len(_PEERS) + 5) + "|"], [], True
    print(*table, sep="\n", flush=True)
    for scene in scenes:
        runs = _race(scene, peers_python)
        row, bar = _judge(scene, runs)
        print(row, flush=True)
        table.append(row)
        bars += [bar] if bar else []
        is_accurate &= not misses(scene, runs["drawbar"][0])
    if set(scenes) == set(BARS):
        _publish(table, bars)
    return is_accurate
