"""Plays an hour of the crane, and prints what has drifted and how much memory was taken. Usage: [MINUTES]

With its load lifted, the crane hoists and slews there and back for half of each minute, and then holds still.
"""

from __future__ import annotations

import os
import sys
import time
from pathlib import Path
from typing import Any

import bpy
import drawbar
import numpy as np

_CACHE_MEGABYTES = 16
_HOIST = {0: 0, 2: -0.5, 12: -0.5, 14: 0, 16: 0.5, 26: 0.5, 28: 0}
_SLEW = {0: 0, 14: 0.5, 28: 0}


def _resident_megabytes() -> float:
    """What the system cannot drop again, as it can the pages of a file."""
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return int(status["RssAnon"].split()[0]) / 1024


def _key(owner: Any, path: str, values: dict[int, float], minutes: int, fps: int) -> None:
    for minute in range(1, minutes + 1):
        for seconds, value in values.items():
            setattr(owner, path, value)
            owner.keyframe_insert(path, frame=1 + (60 * minute + seconds) * fps)


def _rig(scene: Any, minutes: int) -> None:
    objects, fps = scene.objects, scene.render.fps
    for name in ("Hoist Wire", "Luffing Wire", "Slew"):
        objects[name].animation_data_clear()
    winch, slew = objects["Hoist Wire"].drawbar.wire.route[0], objects["Slew"].drawbar.joint.turn.target_position
    objects["Luffing Wire"].drawbar.wire.route[0].speed = 0
    _key(winch, "speed", {-59: 0, -57: -1, -51: -1, -49: 0}, 1, fps)
    _key(winch, "speed", _HOIST, minutes, fps)
    _key(slew, "position", _SLEW, minutes, fps)
    scene.frame_end, scene.drawbar.cache_memory = 1 + 60 * fps * (minutes + 1), _CACHE_MEGABYTES


def main() -> None:
    minutes = int(sys.argv[1]) if sys.argv[1:] else 60
    drawbar.register()
    from drawbar import api

    bpy.ops.wm.read_homefile(use_empty=True)
    api.add_example("crane")
    scene: Any = bpy.context.scene
    _rig(scene, minutes)
    objects, fps = scene.objects, scene.render.fps
    print("| Minute | Load's height, m | Boom's creep in the house, mm | Hoist wire in all, m | Memory, MB | Cost, s |")
    print("|---|---|---|---|---|---|")
    first_place = None
    for minute in range(1, minutes + 1):
        began, heights = time.process_time(), []
        for seconds in range(30, 60):
            scene.frame_set(1 + (60 * minute + seconds) * fps)
            heights.append(objects["Load"].matrix_world.translation.z)
        if errors := [problem for problem in api.check() if problem.is_error]:
            sys.exit(str(errors[0]))
        place = objects["House"].matrix_world.inverted() @ objects["Boom"].matrix_world.translation
        first_place = first_place or place
        gap = (place - first_place).length
        wire = api.wire_reading(objects["Hoist Wire"])
        length = wire.rest_length + wire.winches[0].stored_length
        row = f"{minute} | {np.mean(heights):.4f} | {1000 * gap:.3f} | {length:.6f} | {_resident_megabytes():.0f}"
        print(f"| {row} | {time.process_time() - began:.1f} |", flush=True)
    os._exit(0)  # bpy 4.5 can hang at exit


if __name__ == "__main__":
    main()
