"""What it costs to show 10,000 emitted bodies on a frame, from the cache and from a bake."""

from __future__ import annotations

import os
import sys
import time
import timeit
from collections.abc import Iterable
from typing import Any

import bpy
import drawbar
import numpy as np
from drawbar import api

_COUNT, _FIRST_FULL_FRAME, _LAST_FRAME = 10_000, 6, 40


def _build() -> Any:
    """Four kinds of rock that drift without gravity, so that simulating them is quick."""
    bpy.ops.wm.read_homefile(use_empty=True)
    context: Any = bpy.context
    scene, rocks = context.scene, []
    scene.use_gravity, scene.frame_end = False, _LAST_FRAME
    for number in range(4):
        bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=1, radius=0.1 + 0.02 * number)
        rocks.append(context.object)
    bpy.ops.mesh.primitive_cube_add(size=40)
    emitter = context.object
    api.add_emitter(emitter, rocks, rate=8 * _COUNT, maximum=_COUNT)
    return emitter


def _milliseconds(frames: Iterable[float]) -> float:
    """The median of a whole frame change: Drawbar's handlers, and Blender's evaluation of the instances."""
    scene: Any = bpy.context.scene
    costs = []
    for frame in frames:
        began = time.perf_counter()
        scene.frame_set(int(frame), subframe=frame % 1)
        costs.append(time.perf_counter() - began)
    shown = sum(each.is_instance for each in bpy.context.evaluated_depsgraph_get().object_instances)
    assert shown == _COUNT, shown
    return 1000 * float(np.median(costs))


def _checking_milliseconds() -> float:
    """A script's edits fire no event, so its frame changes hash the scene. Playing and rendering do not."""
    return 1000 * float(np.median(timeit.repeat(api.bake_state, number=1, repeat=100)))


def main() -> None:
    drawbar.register()
    api.emitter_reading(_build(), _LAST_FRAME)
    frames = [*range(_FIRST_FULL_FRAME, _LAST_FRAME)] * 3
    print("\n| Measure | Result |\n|---|---|")
    print(f"| A frame of {_COUNT:,} instances, set by a script, from the cache | {_milliseconds(frames):.1f} ms |")
    print(f"| Of that, looking for edits, which playing and rendering skip | {_checking_milliseconds():.1f} ms |")
    api.bake()
    print(f"| A frame of them, baked | {_milliseconds(frames):.1f} ms |")
    print(f"| The same, between frames | {_milliseconds(np.add(frames, 0.3).tolist()):.1f} ms |")


if __name__ == "__main__":
    main()
    sys.stdout.flush()
    os._exit(0)  # bpy 4.5 may hang at exit
