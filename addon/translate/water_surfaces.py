"""Reads the mesh that water lies under, at the start and as it moves."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...solver import Simulation, Water, WaterSurface
from ..animation import live_curves
from ..fingerprint import fingerprint_of
from ..properties import water_settings
from ..sampling import GEOMETRY, POSE, sampler
from .rig import Rig
from .start import read_evaluated_mesh

# These step from frame to frame, so between frames and out of order they are right only once baked.
_STATEFUL_MODIFIERS = {"CLOTH", "SOFT_BODY", "DYNAMIC_PAINT", "FLUID"}
_TIMED_MODIFIERS = {
    *_STATEFUL_MODIFIERS,
    "WAVE",
    "BUILD",
    "EXPLODE",
    "PARTICLE_INSTANCE",
    "MESH_CACHE",
    "MESH_SEQUENCE_CACHE",
}
_TIMED_NODES = {"GeometryNodeInputSceneTime", "GeometryNodeSimulationOutput", "GeometryNodeBake"}
# Meshes are read ahead, which spreads the cost of setting up a sampler.
_MOST_AHEAD, _TRIANGLES_AHEAD = 15, 1_000_000


def _read_surfaces(rig: Rig, obj: bpy.types.Object, blocks: list[bpy.types.ID], steps: range) -> list[WaterSurface]:
    surfaces = []
    with sampler(rig.scene, blocks, [(obj, GEOMETRY), (obj, POSE)]) as evaluate:
        for step in steps:
            evaluated = obj.evaluated_get(evaluate(rig.timeline.frame_at(step)))
            matrix, mesh = np.array(evaluated.matrix_world)[:3] * rig.metres_per_unit, read_evaluated_mesh(evaluated)
            surfaces.append(
                WaterSurface(vertices=mesh.vertices @ matrix[:, :3].T + matrix[:, 3], triangles=mesh.triangles)
            )
    return surfaces


@dataclass
class _MovingSurface:
    rig: Rig
    obj: bpy.types.Object
    blocks: list[bpy.types.ID]
    water: Water
    interval: int
    count_ahead: int
    # By the step on which each is to be reached.
    ahead: dict[int, WaterSurface] = field(default_factory=dict)

    def is_prepared(self, step: int) -> bool:
        return step % self.interval != 0 or step + self.interval in self.ahead

    def prepare(self, step: int) -> None:
        if not self.is_prepared(step):
            steps = range(step + self.interval, step + (self.count_ahead + 1) * self.interval, self.interval)
            self.ahead = dict(zip(steps, _read_surfaces(self.rig, self.obj, self.blocks, steps), strict=True))

    def apply(self, simulation: Simulation, step: int) -> None:
        if step % self.interval == 0:
            surface, seconds = self.ahead.pop(step + self.interval), self.interval * self.rig.model.step
            simulation.water(self.water).move_surface(surface.vertices, seconds, surface.triangles)


def _changes_with_time(block: Any) -> bool:
    if any(not curve.data_path.startswith("drawbar.") for curve in live_curves(block)):
        return True
    if isinstance(block, bpy.types.Object):
        return (
            block.rigid_body is not None
            or any(each.type in _TIMED_MODIFIERS or getattr(each, "is_cached", False) for each in block.modifiers)
            or any(each.type == "TRANSFORM_CACHE" for each in block.constraints)
        )
    if isinstance(block, bpy.types.NodeTree):
        return any(node.bl_idname in _TIMED_NODES for node in block.nodes)
    return isinstance(block, bpy.types.Image) and block.source in {"MOVIE", "SEQUENCE"}


def _warn_of_other_looks(rig: Rig, obj: bpy.types.Object, blocks: list[bpy.types.ID]) -> None:
    for modifier in obj.modifiers:
        own: Any = modifier
        if own.show_viewport != own.show_render or (own.type == "OCEAN" and own.viewport_resolution != own.resolution):
            rig.warn(
                obj,
                f"its modifier {modifier.name} is set differently for renders, and bodies ride the viewport's "
                "surface. Set both alike.",
            )
    nodes = (node for block in blocks if isinstance(block, bpy.types.NodeTree) for node in block.nodes)
    if any(modifier.type in _STATEFUL_MODIFIERS for modifier in obj.modifiers) or any(
        node.bl_idname == "GeometryNodeSimulationOutput" for node in nodes
    ):
        rig.warn(obj, "its surface is one of Blender's own simulations, which is read right only once it is baked.")


def translate_surface(rig: Rig, obj: bpy.types.Object, water: Water) -> None:
    blocks = fingerprint_of(obj).blocks
    rig.fail_if_simulated(obj, {block for block in blocks if isinstance(block, bpy.types.Object)})
    _warn_of_other_looks(rig, obj, blocks)
    (water.surface,) = _read_surfaces(rig, obj, blocks, range(1))
    triangle_count = np.shape(water.surface.triangles)[0]
    if not triangle_count:
        rig.fail(obj, "its surface has no faces. Give it some, or realize its instances.")
    elif any(map(_changes_with_time, blocks)):
        interval = max(1, round(1 / (water_settings(obj).sample_rate * rig.model.step)))
        count_ahead = max(1, min(_MOST_AHEAD, _TRIANGLES_AHEAD // triangle_count))
        rig.feeds.append(_MovingSurface(rig, obj, blocks, water, interval, count_ahead))
