"""Records a scene's probes, as arrays, as F-curves and as text."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator, Sequence
from typing import Any

import bpy

from ..solver import ModelError, Problem, Recording
from ..solver.problems import Checker
from .bake import job
from .bake.readings import apply_readings, match_properties, property_path
from .playback.instruments import scene_recording
from .playback.player import player_of
from .probes import find_probe
from .properties import scene_settings
from .properties.recording import SAMPLINGS
from .renderers.readout_nodes import make_readout_tree
from .slices import run_slices
from .translate.rig import Rig


def recordable_rig(scene: bpy.types.Scene) -> Rig:
    """Raises unless the scene has probes, and all can be read."""
    player = player_of(scene)
    player.sync()
    if player.rig and (problems := player.rig.errors or player.rig.probe_problems):
        raise ModelError(problems)
    if not (player.rig and player.rig.probes):
        raise ModelError([Problem(scene.name, "there is nothing to record. Add bodies, and probes on them.")])
    return player.rig


def record_in_slices(
    scene: bpy.types.Scene,
    frames: tuple[int, int] | None = None,
    sampling: str | None = None,
    simulate: job.Simulate = job.simulate,
) -> Generator[float, None, Recording]:
    first, last = frames or (scene.frame_start, scene.frame_end)
    check, player = Checker(scene.name), player_of(scene)
    if sampling is not None:
        check.choice("the sampling", sampling, [item[0] for item in SAMPLINGS])
    check.raise_if_failed()
    job.check_frames(scene, first, last)
    with job.bake_aside(scene):
        recordable_rig(scene)
        yield from simulate(player, last)
        return scene_recording(player.cache.rig, player.cache.recorder, first, last, sampling)


def record(
    scene: bpy.types.Scene | None = None,
    *,
    frames: tuple[int, int] | None = None,
    sampling: str | None = None,
    progress: Callable[[float], object] | None = None,
) -> Recording:
    """The probes' readings, for `sampling` "FRAMES" or "STEPS". Simulates as far as need be, and changes nothing."""
    return run_slices(record_in_slices(scene or bpy.context.scene, frames, sampling), progress)


def key_in_slices(scene: bpy.types.Scene) -> Generator[float, None, Recording]:
    job.check_reading_keys(recordable_rig(scene), scene.frame_start, scene.frame_end)
    recording = yield from record_in_slices(scene)
    apply_readings(scene, recording)
    return recording


def key_readings(scene: bpy.types.Scene | None = None) -> Recording:
    """Write the readings' F-curves as a bake does, and leave the bodies unbaked."""
    return run_slices(key_in_slices(scene or bpy.context.scene), None)


def add_readout(
    probe: int | str, *, location: Sequence[float] = (0, 0, 0), scene: bpy.types.Scene | None = None
) -> bpy.types.Object:
    """A text that shows a probe's keyed reading on each frame. It needs neither Drawbar nor scripts."""
    scene = scene or bpy.context.scene
    recording = scene_settings(scene).recording
    name = recording.probes[find_probe(scene, probe)].name
    translated = next((each for each in recordable_rig(scene).probes if each.name == name), None)
    if translated is None:
        raise ModelError([Problem(name, "it is switched off. Tick it first.")])
    match_properties(scene)
    reading, count = translated._reading(), len(translated._parts())
    unit = translated._unit().replace("^2", "²").replace("^3", "³").replace(" ", "·")
    decimals = 0 if reading.is_count or unit in ("N", "N·m", "J", "W", "kg") else 2
    tree, values = make_readout_tree(name, unit, count or 1, decimals)
    for index, value in enumerate(values):
        driver = value.driver_add("default_value").driver
        driver.type = "SUM"
        source = driver.variables.new().targets[0]
        source.id, source.data_path = recording.target, property_path(name) + (f"[{index}]" if count else "")
    obj = bpy.data.objects.new(tree.name, bpy.data.meshes.new(tree.name))
    modifier: Any = obj.modifiers.new("Readout", "NODES")
    modifier.node_group = tree
    obj.location, obj.rotation_euler.x = location, math.pi / 2
    scene.collection.objects.link(obj)
    return obj
