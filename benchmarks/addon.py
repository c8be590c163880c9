"""Times the add-on's own work. Usage: python addon.py NAME, which prints one line of JSON."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import drawbar


def _seconds(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def _new_scene() -> Any:
    drawbar.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


def enable() -> dict[str, str]:
    return {"Enabling the add-on": f"{_seconds(drawbar.register):.2f} s"}


def _start() -> str:
    from drawbar import api

    scene = _new_scene()
    api.add_example("wrecking_ball")
    return f"{_seconds(lambda: scene.frame_set(2)):.1f} s"


def first_start() -> dict[str, str]:
    return {"First frame of `wrecking_ball`, with an empty kernel cache": _start()}


def later_start() -> dict[str, str]:
    return {"The same in a later process": _start()}


def _pace(example: str) -> str:
    from drawbar import api

    _new_scene()
    api.add_example(example)
    result = api.bake()
    return f"{result.simulated_s / result.solve_s:.1f} times real time"


def examples() -> dict[str, str]:
    from drawbar.addon.example_list import EXAMPLES

    return {f"Solving `{name}`": _pace(name) for name, *_ in EXAMPLES}


def wire_load() -> dict[str, str]:
    from drawbar.solver import Body, FixedNode, Model, Simulation, Wire

    def swing(mass: float) -> float:
        load = Body(mass=mass, position=(6, 0, -8))
        wire = Wire(route=[FixedNode(position=(0, 0, 0)), FixedNode(position=load.position, body=load)])
        simulation = Simulation(Model(bodies=[load], wires=[wire]))
        simulation.step()
        return _seconds(partial(simulation.step, 4800))

    ratio = min(swing(1e5) for _ in range(3)) / min(swing(100) for _ in range(3))
    return {"Swinging 100 t on 10 m of wire, over the cost of 100 kg": f"{ratio:.2f}×"}


def keys() -> dict[str, str]:
    """A whole bake, with the motion already cached, against the `keyframe_insert` calls alone."""
    from drawbar import api

    scene = _new_scene()
    scene.frame_end, scene.use_gravity = 250, False
    objects = [bpy.data.objects.new(f"Body {index}", None) for index in range(1000)]
    for index, obj in enumerate(objects):
        scene.collection.objects.link(obj)
        settings = api.add_body(obj)
        settings.velocity, settings.angular_velocity = (1, index / 1000, 0), (1, 0.5, index / 1000)
    scene.frame_set(250)
    scene.frame_set(1)
    baking = _seconds(api.bake)
    api.clear_bake()

    def insert(frame: int) -> None:
        for obj in objects:
            obj.keyframe_insert("location", frame=frame)
            obj.keyframe_insert("rotation_euler", frame=frame)

    inserting = 0.0
    for frame in range(1, 251):
        for obj in objects:
            obj.location = obj.rotation_euler = (frame / 24, 0, 0)
        inserting += _seconds(partial(insert, frame))
    return {
        "Keys for 1,000 bodies × 250 frames": f"{baking:.1f} s",
        "The same by `keyframe_insert`": f"{inserting:.1f} s ({inserting / baking:.1f}×)",
    }


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]]()), flush=True)
