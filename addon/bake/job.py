"""Bakes and clears a whole scene."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import bpy
import numpy as np

from ...solver import ModelError, Problem, Recording
from ...solver.measure.recorder import probe_problems
from ..fingerprint import fingerprint
from ..playback import filling
from ..playback.copies import delete_unused_copies, keep_copies, outdated_copies_aside, release_copies
from ..playback.frame_cache import size_problems
from ..playback.instance_display import forget_instances
from ..playback.instruments import has_callbacks, scene_recording
from ..playback.line_display import forget_lines
from ..playback.player import Player, player_of
from ..playback.terrain_display import forget_terrains
from ..properties import is_baked, scene_settings
from ..renderers.table import Table
from ..timeline import time_stretch
from ..translate.rig import Rig
from ..versions import mark_version, version_problems
from .bone_channels import BoneKeys, plan_bones
from .channels import KeyPlanner, Keys
from .instances import InstanceRows, apply_instances, check_instances, plan_instances
from .lines import apply_lines, check_lines, plan_lines
from .objects import apply_bake, discard, lift, put_back
from .readings import apply_readings, check_readings, clear_readings
from .terrains import apply_terrains, plan_terrains

BakeState = Literal["NONE", "CURRENT", "OUTDATED"]
# Fills the player's cache up to one of the scene's frames, and yields the share done.
Simulate = Callable[[Player, int], Generator[float, None, None]]
# Blender holds about 80 bytes a key.
MAX_KEYS = 100_000_000
_MAX_FRAME = 1_048_574
_SLICE_SECONDS = 0.1
_SIMULATING_SHARE = 0.85


@dataclass(frozen=True)
class BakeResult:
    """`solve_s` is wall time in the solver; `problems` are warnings, and what the bake had to do to objects."""

    frame_start: int
    frame_end: int
    body_count: int
    simulated_s: float
    solve_s: float
    problems: tuple[Problem, ...]


def _stamp(scene: bpy.types.Scene, digest: str) -> str:
    return f"{digest} {scene.frame_end}"


def bake_state(player: Player) -> BakeState:
    """As of the player's last `sync`."""
    if not player.is_baked:
        return "NONE"
    return (
        "CURRENT"
        if scene_settings(player.scene).bake.fingerprint == _stamp(player.scene, player.digest)
        else "OUTDATED"
    )


def _refresh(scene: bpy.types.Scene) -> None:
    player = player_of(scene)
    forget_lines()
    forget_terrains()
    forget_instances()
    player.is_dirty, player.is_baked = True, any(map(is_baked, scene.objects))
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


def _lift_all(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    if problems := version_problems(scene):
        raise ModelError(problems)
    player_of(scene).absorb_baked_edits()
    baked = list(filter(is_baked, scene.objects))
    for obj in baked:
        lift(obj)
    return baked


def clear_bake(scene: bpy.types.Scene) -> None:
    discard(_lift_all(scene))
    release_copies(scene)
    clear_readings(scene)
    scene_settings(scene).property_unset("bake")
    _refresh(scene)


def _check_key_count(scene: bpy.types.Scene, count: int) -> None:
    if count > MAX_KEYS:
        raise ModelError(
            [Problem(scene.name, f"the bake needs over {count:,} keys; the limit is {MAX_KEYS:,}. Bake fewer frames.")]
        )


def check_frames(scene: bpy.types.Scene, first: int, last: int) -> None:
    if not -_MAX_FRAME <= first <= last <= _MAX_FRAME:
        raise ModelError(
            [
                Problem(
                    scene.name,
                    f"cannot bake frames {first} to {last}. Give the earlier first, both within ±{_MAX_FRAME:,}.",
                )
            ]
        )
    if last < scene.frame_start:
        message = f"frames {first} to {last} end before its first frame, {scene.frame_start}. Bake later ones."
        raise ModelError([Problem(scene.name, message)])


def check_reading_keys(rig: Rig, first: int, last: int) -> None:
    check_readings(rig.scene)
    samples = last - first + 1
    if scene_settings(rig.scene).recording.sampling == "STEPS":
        samples = math.ceil(samples * rig.timeline.stretch * rig.timeline.steps_per_frame)
    _check_key_count(rig.scene, samples * sum(len(probe._parts()) or 1 for probe in rig.probes))


def _check(player: Player, first: int, last: int) -> None:
    scene, rig = player.scene, player.rig
    check_frames(scene, first, last)
    if rig and (errors := rig.errors + size_problems(rig, last * time_stretch(scene))):
        raise ModelError(errors)
    if not rig or not rig.has_motion:
        raise ModelError(
            [
                Problem(
                    scene.name, "there is nothing to bake. Add dynamic bodies, wires, cables, a terrain or an emitter."
                )
            ]
        )
    for obj in (*rig.simulated, *rig.bones):
        if obj.animation_data and obj.animation_data.use_tweak_mode:
            raise ModelError([Problem(obj.name, "one of its NLA strips is being edited. Leave tweak mode first.")])
    for obj in (*rig.lines, *rig.terrains):
        if obj.mode != "OBJECT":
            raise ModelError([Problem(obj.name, "its mesh is being edited. Go back to Object Mode.")])
    _check_key_count(scene, 6 * (len(rig.simulated) + sum(map(len, rig.bones.values()))) * (last - first + 1))
    check_lines(rig, last - first + 1)
    check_instances(rig, first, last)
    check_reading_keys(rig, first, last)


def _notes(obj: bpy.types.Object, keys: Keys | None, bones: BoneKeys | None, has_muted: bool) -> list[Problem]:
    messages = [
        f"its bone {name} is connected, so it stays behind when its body moves away. Turn off Connected."
        for name in (bones.held_back if bones else ())
    ]
    if keys and keys.needs_helper:
        messages.append("its own keys cannot hold its pose, so the bake moves it by a constraint to a helper object.")
    if has_muted:
        messages.append("the bake has muted its constraints and transform drivers. Clearing switches them on again.")
    if keys and keys.fastest_turn > math.pi:
        messages.append(
            f"it turns up to {math.degrees(keys.fastest_turn):.0f}° a frame. "
            "It has keys between frames, but an exporter "
            "that samples once a frame will turn it the wrong way. Export with more samples, or with sampling off."
        )
    return [Problem(obj.name, message, is_error=False) for message in messages]


def simulate(player: Player, last: int) -> Generator[float, None, None]:
    rig, frame = player.rig, last * time_stretch(player.scene)
    if problems := probe_problems(rig.probes, math.ceil(rig.timeline.steps_at(frame))):
        raise ModelError(problems)
    if has_callbacks(player.scene):  # what they would do now is unknown
        player.drop_cache()
    filling.stop()
    cache = player.ensure_cache()
    while not cache.advance_to(frame, _SLICE_SECONDS):
        yield _SIMULATING_SHARE * cache.progress_to(frame)
    if cache.has_failed_by(frame):
        raise cache.failure


@contextmanager
def bake_aside(scene: bpy.types.Scene) -> Iterator[None]:
    """Inside, the scene is as it was authored. Baked keys would hide those that steer the simulation."""
    player, lifted = player_of(scene), _lift_all(scene)
    player.is_baking = True
    try:
        with outdated_copies_aside(scene):
            yield
    finally:
        for obj in lifted:
            put_back(obj)
        player.is_baking = False
        _refresh(scene)


def _plan_keys(player: Player, first: int, last: int) -> Generator[float, None, list[Keys]]:
    cache = player.ensure_cache()
    frames = np.arange(first, last + 1) * time_stretch(player.scene)
    planned, key_count, deadline = [], 0, time.perf_counter() + _SLICE_SECONDS
    for keys in KeyPlanner(cache, frames).plan():
        planned.append(keys)
        key_count += sum(values.size for values in keys.channels.values())
        _check_key_count(player.scene, key_count)
        if time.perf_counter() > deadline:
            yield _SIMULATING_SHARE + (1 - _SIMULATING_SHARE) * len(planned) / len(cache.rig.simulated)
            deadline = time.perf_counter() + _SLICE_SECONDS
    return planned


def _plan_tables(player: Player, first: int, last: int) -> Generator[float, None, dict[bpy.types.Object, Table]]:
    tables: dict[bpy.types.Object, Table] = {}
    deadline = time.perf_counter() + _SLICE_SECONDS
    for _ in plan_lines(player.ensure_cache(), first, last, tables):
        if time.perf_counter() > deadline:
            yield _SIMULATING_SHARE
            deadline = time.perf_counter() + _SLICE_SECONDS
    return tables


def _write(
    rig: Rig,
    planned: list[Keys],
    bones: dict[bpy.types.Object, BoneKeys],
    tables: dict[bpy.types.Object, Table],
    tapes: dict[bpy.types.Object, np.ndarray],
    instances: InstanceRows,
    recording: Recording | None,
) -> list[Problem]:
    scene = rig.scene
    try:
        apply_lines(scene, tables)
        apply_terrains(tapes)
        apply_instances(rig, instances)
        apply_readings(scene, recording)
        keep_copies(scene)
        objects = {keys.simulated.obj: keys for keys in planned}
        plans = [(obj, objects.get(obj), bones.get(obj)) for obj in objects | bones]
        return [note for plan in plans for note in _notes(*plan, apply_bake(scene, *plan))]
    except BaseException:
        discard(_lift_all(scene))
        release_copies(scene)
        raise


def bake_in_slices(
    scene: bpy.types.Scene, frames: tuple[int, int] | None = None, simulate: Simulate = simulate
) -> Generator[float, None, BakeResult]:
    """Yields the share done. Closing it early, or an error, leaves the scene and any earlier bake as they were."""
    first, last = frames or (scene.frame_start, scene.frame_end)
    player = player_of(scene)
    if player.is_live:
        raise ModelError([Problem(scene.name, "live mode is running. Stop it, and then bake.")])
    lifted = _lift_all(scene)
    player.is_baking = True
    try:
        with outdated_copies_aside(scene):
            player.remove_display()
            player.sync()
            _check(player, first, last)
            yield from simulate(player, last)
            tables = yield from _plan_tables(player, first, last)
            planned = yield from _plan_keys(player, first, last)
            cache, keyed = player.ensure_cache(), np.arange(first, last + 1) * time_stretch(scene)
            bones = {armature: plan_bones(cache, armature, keyed) for armature in cache.rig.bones}
            tapes, instances = plan_terrains(cache, first, last), plan_instances(cache, first, last)
            recording = scene_recording(cache.rig, cache.recorder, first, last) if cache.recorder else None
        replaced, lifted = lifted, []
        discard(replaced)
        delete_unused_copies()
        notes = _write(cache.rig, planned, bones, tables, tapes, instances, recording)
        mark_version(scene, cache.rig.objects)
        record = scene_settings(scene).bake
        record.frame_start, record.frame_end = first, last
        record.fingerprint = _stamp(scene, fingerprint(scene).digest)
        simulated = cache.steps * cache.rig.model.step
        return BakeResult(first, last, len(planned), simulated, cache.solve_seconds, (*player.problems, *notes))
    finally:
        for obj in lifted:
            put_back(obj)
        player.is_baking = False
        _refresh(scene)
