"""Plays and bakes `pile` in Blender, with Drawbar and with the built-in world. Each runs in a process of its own."""

from __future__ import annotations

import json
import os
import sys
import time
from typing import Any

import bpy  # isort: skip (as a module, it brings the other two)
import bmesh
import drawbar
import scenes
from mathutils import Matrix
from processes import result_of

_TASKS = {"play": "Playing", "bake": "Baking"}
_RATES = (60, 24)


def _mesh(shape: str, size: tuple[float, ...]) -> bpy.types.Mesh:
    built: Any = bmesh.new()
    if shape == "box":
        bmesh.ops.create_cube(built, size=1, matrix=Matrix.Diagonal((*size, 1)))
    else:
        bmesh.ops.create_uvsphere(built, u_segments=12, v_segments=7, radius=size[0] / 2)
        for vertex in built.verts:
            vertex.co.z += (size[2] - size[0]) / (2 if vertex.co.z > 0 else -2)
    mesh = bpy.data.meshes.new(shape)
    built.to_mesh(mesh)
    return mesh


class _Pile:
    def __init__(self, rate: int) -> None:
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene: Any = bpy.context.scene
        described = scenes.pile(1000, 10)
        self.scene.render.fps, self.scene.frame_end = rate, 1 + rate * described["duration"]
        meshes = {key: _mesh(*key) for key in {(each["shape"], tuple(each["size"])) for each in described["bodies"]}}
        self.bodies: dict[Any, scenes.Scene] = {}
        for index, body in enumerate(described["bodies"]):
            obj = bpy.data.objects.new(f"Body {index}", meshes[body["shape"], tuple(body["size"])])
            obj.location, self.bodies[obj] = body["pos"], body
            self.scene.collection.objects.link(obj)

    def play(self) -> None:
        for frame in range(1, self.scene.frame_end + 1):
            self.scene.frame_set(frame)

    def mean_height(self) -> float:
        self.scene.frame_set(self.scene.frame_end)
        heights = [obj.matrix_world.translation.z for obj, body in self.bodies.items() if body["mass"]]
        return float(sum(heights) / len(heights))


class _BuiltIn(_Pile):
    def __init__(self, rate: int) -> None:
        super().__init__(rate)
        bpy.ops.rigidbody.world_add()
        world = self.scene.rigidbody_world
        world.collection, world.point_cache.frame_end = bpy.data.collections.new("Bodies"), self.scene.frame_end
        for obj, body in self.bodies.items():
            world.collection.objects.link(obj)
            settings = obj.rigid_body
            settings.type, settings.mass = ("ACTIVE", body["mass"]) if body["mass"] else ("PASSIVE", 1)
            settings.collision_shape = body["shape"].upper()

    def bake(self) -> None:
        """Only into its point cache. Its operator for keys needs a window, and takes longer."""
        bpy.ops.ptcache.bake_all()


class _Drawbar(_Pile):
    def __init__(self, rate: int) -> None:
        from drawbar import api

        super().__init__(rate)
        for obj, body in self.bodies.items():
            motion: Any = "DYNAMIC" if body["mass"] else "STATIC"
            api.add_body(obj, motion, shape=body["shape"].upper(), mass=body["mass"] or None)

    def bake(self) -> None:
        bpy.ops.drawbar.bake()  # type: ignore[attr-defined]


def _measure(engine: str, task: str, rate: int) -> dict[str, float]:
    if engine == "drawbar":
        drawbar.register()
    pile = {"drawbar": _Drawbar, "blender": _BuiltIn}[engine](rate)
    began = time.perf_counter()
    getattr(pile, task)()
    return {"seconds": time.perf_counter() - began, "height": pile.mean_height()}


def main() -> None:
    print("\n| `pile` in Blender | Drawbar, s | Built-in, s | Faster by | Mean heights, m |\n|---|---|---|---|---|")
    for rate in _RATES:
        for task, label in _TASKS.items():
            runs = [result_of("end_to_end.py", engine, task, str(rate)) for engine in ("drawbar", "blender")]
            (ours, theirs), heights = (
                (run["seconds"] for run in runs),
                ", ".join(f"{run['height']:.2f}" for run in runs),
            )
            print(f"| {label}, {rate} fps | {ours:.2f} | {theirs:.1f} | {theirs / ours:.1f}× | {heights} |", flush=True)


if __name__ == "__main__":
    if sys.argv[1:]:
        print(json.dumps(_measure(sys.argv[1], sys.argv[2], int(sys.argv[3]))), flush=True)
    else:
        main()
    os._exit(0)  # bpy 4.5 may hang at exit
