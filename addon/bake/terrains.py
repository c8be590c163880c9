"""Bakes terrains, whose tapes then hold every frame."""

from __future__ import annotations

import bpy
import numpy as np

from ...solver import ModelError, Problem
from ..playback.frame_cache import FrameCache
from ..properties import bake_record
from ..renderers.modifier import ensure_modifier
from ..renderers.tape import make_tape, tape_length, write_tape

# An entry takes 12 bytes.
MAX_ENTRIES = 150_000_000


def plan_terrains(cache: FrameCache, first: int, last: int) -> dict[bpy.types.Object, np.ndarray]:
    """The tapes for these of the scene's frames."""
    scene = cache.rig.scene
    frames = range(max(first - scene.frame_start, 0), last - scene.frame_start + 1)
    recordings = {obj: history.recording(frames) for obj, history in cache.terrains.histories.items()}
    if (count := sum(map(tape_length, recordings.values()))) > MAX_ENTRIES:
        message = (
            f"its terrains need {12 * count / 1e9:.1f} GB; the limit is {12 * MAX_ENTRIES / 1e9:.1f} GB. "
            "Bake fewer frames, or use larger particles."
        )
        raise ModelError([Problem(scene.name, message)])
    return {obj: make_tape(recording, scene) for obj, recording in recordings.items()}


def apply_terrains(tapes: dict[bpy.types.Object, np.ndarray]) -> None:
    for obj, tape in tapes.items():
        bake_record(obj).is_baked = True
        ensure_modifier(obj)
        write_tape(obj, tape)
