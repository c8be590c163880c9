"""Bakes emitted bodies, whose tables then hold every frame."""

from __future__ import annotations

import bpy

from ...solver import ModelError, Problem
from ..playback.frame_cache import FrameCache
from ..playback.instance_cache import forecast_instances
from ..playback.instance_display import instances_by_emitter
from ..properties import bake_record
from ..renderers.attributes import ID
from ..renderers.instance_table import BYTES_PER_INSTANCE, write_instances
from ..renderers.table import Row
from ..translate.rig import Rig

# Summed over the frames.
MAX_INSTANCES = 30_000_000
# The first of the scene's frames, counted from the start, and each emitter's rows from there on.
InstanceRows = tuple[int, dict[bpy.types.Object, list[Row]]]


def _check_count(rig: Rig, count: float) -> None:
    if count > MAX_INSTANCES:
        message = (
            f"its emitted bodies need {BYTES_PER_INSTANCE * count / 1e9:.1f} GB; the limit is "
            f"{BYTES_PER_INSTANCE * MAX_INSTANCES / 1e9:.1f} GB. Bake fewer frames, or emit fewer bodies."
        )
        raise ModelError([Problem(rig.scene.name, message)])


def check_instances(rig: Rig, first: int, last: int) -> None:
    for _, obj in instances_by_emitter(rig.scene):
        if obj.mode != "OBJECT":
            raise ModelError([Problem(obj.name, "its mesh is being edited. Go back to Object Mode.")])
    _check_count(rig, forecast_instances(rig, first * rig.timeline.stretch, last * rig.timeline.stretch))


def plan_instances(cache: FrameCache, first: int, last: int) -> InstanceRows:
    scene = cache.rig.scene
    frames = range(max(first - scene.frame_start, 0), last - scene.frame_start + 1)
    rows = {emitter: cache.instances.rows(emitter, frames) for emitter in cache.rig.emitters}
    _check_count(cache.rig, sum(len(row[ID]) for own in rows.values() for row in own))
    return frames[0], rows


def apply_instances(rig: Rig, plan: InstanceRows) -> None:
    first, rows = plan
    for emitter, obj in instances_by_emitter(rig.scene):
        if emitter in rows:
            bake_record(obj).is_baked = True
            write_instances(obj, rows[emitter], first, rig.scene)
