"""Imports an archive as a rig, or updates the rig that it was imported as."""

from __future__ import annotations

import json
import math
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import bpy

from ..solver import DrawbarError, ModelError, Problem
from ..solver.measure.recorder import probe_problems
from ..solver.problems import Checker
from .archive.contents import Archive, refusal
from .archive.files import read_archive
from .archive.restarting import restarted
from .bake import job
from .playback.player import player_of
from .properties import is_baked, rig_objects, scene_settings
from .properties.archive import origin_of
from .rebuild import draft_rig
from .rebuild.drafts import Plan
from .rebuild.objects import read_record, rig_members, write_objects
from .rebuild.properties import MARK, Writer, mark_of
from .sampling import handlers_paused
from .timeline import Timeline, time_stretch
from .units import metres_per_unit
from .versions import mark_version

_RIG_LISTS = ("contact_materials", "disabled_pairs", "recording")
_MAX_FRAME = 1_048_574


@dataclass(frozen=True)
class ImportedArchive:
    """`problems` are warnings about what the rig cannot hold."""

    collection: bpy.types.Collection
    is_update: bool
    problems: tuple[Problem, ...]


def _read(path: Path, *, use_state: bool) -> tuple[Archive, list[Problem]]:
    archive = read_archive(path)
    if errors := [problem for problem in archive.model.check() if problem.is_error] or probe_problems(archive.probes):
        raise ModelError(errors)
    return restarted(archive) if use_state and archive.state else (replace(archive, state=None), [])


def _earlier_rig(scene: bpy.types.Scene, plan: Plan, path: Path) -> str | None:
    """The one from this file, or else one of the archive's name that has at least half of its objects."""
    origins = [origin for obj in scene.objects if obj.is_editable and (origin := origin_of(obj))]
    files = dict.fromkeys((origin.rig, origin.filepath) for origin in origins)
    same = (rig for rig, file in files if Path(bpy.path.abspath(file)).resolve() == path)
    keys = {origin.key for origin in origins if origin.rig == plan.archive.name}
    is_alike = keys and 2 * len(keys & {draft.key for draft in plan.drafts}) >= len(keys)
    return next(same, plan.archive.name if is_alike else None)


def _unused_name(name: str) -> str:
    taken = {origin.rig for obj in bpy.data.objects if (origin := origin_of(obj))}
    marks = (block.get(MARK, "") for block in (*bpy.data.materials, *bpy.data.collections))
    taken |= {mark.partition("\n")[0] for mark in marks}
    stem = " ".join(name.split()) or "Archive"
    names = (f"{stem}.{number:03d}" if number else stem for number in range(len(taken) + 1))
    return next(name for name in names if name not in taken)


def _home(scene: bpy.types.Scene, rig: str) -> Any:
    marked = (home for home in scene.collection.children_recursive if home.get(MARK) == mark_of(rig, "home"))
    if (home := next(marked, None)) is None:
        home = bpy.data.collections.new(rig)
        home[MARK] = mark_of(rig, "home")
        scene.collection.children.link(home)
    return home


def _take_timing(scene: bpy.types.Scene, archive: Archive) -> None:
    timing, render = archive.timing, scene.render
    render.fps = min(math.ceil(timing.frames_per_second - 1e-3) or 1, 32767)
    render.fps_base = render.fps / timing.frames_per_second
    scene_settings(scene).time_scale = timing.time_scale / time_stretch(scene)
    scene.frame_start = min(max(round(timing.first_frame), 0), _MAX_FRAME)


def _writer(scene: bpy.types.Scene, archive: Archive, rig: str) -> Writer:
    """Keys fall at the archive's times in seconds, whatever the scene's frame rate."""
    timeline, settings = Timeline.of(scene), scene_settings(scene)
    frames_per_step = archive.model.step * settings.steps_per_second / timeline.steps_per_frame
    return Writer(
        rig,
        metres_per_unit(scene),
        lambda steps: timeline.start + (steps - archive.timing.warm_up_steps) * frames_per_step,
    )


def _write_scene(scene: bpy.types.Scene, plan: Plan, writer: Writer, home: Any, *, use_settings: bool) -> None:
    """Contact materials, disabled pairs and probes only concern the rig, so they are always written."""
    lists = {name: value for name, value in plan.scene.settings.items() if name in _RIG_LISTS}
    before = read_record(home.get("drawbar_scene"))
    if not use_settings:
        before = {"drawbar": {name: own for name, own in before.get("drawbar", {}).items() if name in lists}}
    record = writer.write(scene, plan.scene.values if use_settings else {"drawbar": lists}, before)
    home["drawbar_scene"] = json.dumps(record)


def _rig_to_update(scene: bpy.types.Scene, update: Any, plan: Plan, path: Path) -> str | None:
    if isinstance(update, bool):
        return _earlier_rig(scene, plan, path) if update else None
    check = Checker(getattr(update, "name", "update"))
    objects = update.all_objects if isinstance(update, bpy.types.Collection) else [update]
    rigs = [origin.rig for obj in objects if isinstance(obj, bpy.types.Object) and (origin := origin_of(obj))]
    check.require(rigs and rig_members(scene, rigs[0]), "it is no editable part of a rig that came from an archive.")
    check.raise_if_failed()
    return rigs[0]


def import_archive(
    path: str | os.PathLike[str],
    *,
    update: bool | bpy.types.Object | bpy.types.Collection = True,
    use_state: bool = True,
    use_scene_settings: bool = True,
) -> ImportedArchive:
    """Build an archive's rig in a new collection of the current scene.

    With `update`, a rig that came from this archive is changed instead, and keeps the user's materials and additions.
    An object or the collection of a rig names the one to update. With `use_state`, the rig starts in the archive's
    state, if it has one. `use_scene_settings` takes over gravity, the air and the solver's settings, and makes room
    for the run's frames.
    """
    scene, file = bpy.context.scene, Path(bpy.path.abspath(os.fspath(path))).resolve()
    archive, problems = _read(file, use_state=use_state)
    try:
        plan = draft_rig(archive, metres_per_unit(scene))
    except (TypeError, ValueError, KeyError, IndexError) as error:
        if isinstance(error, DrawbarError):
            raise
        raise refusal(file, f"one of its controls has an unfit value ({error!s:.100}).") from None
    earlier = _rig_to_update(scene, update, plan, file)
    rig, is_first, player = earlier or _unused_name(archive.name), not rig_objects(scene), player_of(scene)
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    if earlier and any(map(is_baked, rig_members(scene, rig).values())):
        job.clear_bake(scene)
        problems.append(Problem(scene.name, "its bake was cleared, since the rig has changed.", is_error=False))
    player.remove_display()
    if is_first and use_scene_settings:
        _take_timing(scene, archive)
    writer, home = _writer(scene, archive, rig), _home(scene, rig)
    with handlers_paused():
        write_objects(scene, plan, writer, home, str(file))
        _write_scene(scene, plan, writer, home, use_settings=use_scene_settings)
    if use_scene_settings and archive.step_count:
        last = min(math.floor(writer.frame_at(archive.step_count) / time_stretch(scene) + 1e-3), _MAX_FRAME)
        scene.frame_end = max(last, scene.frame_start if is_first else scene.frame_end)
    scene.render.use_lock_interface = True
    mark_version(scene, rig_members(scene, rig).values())
    player.sync()  # which draws its wires, tracks and terrains
    scene.frame_set(scene.frame_start)
    return ImportedArchive(
        home, earlier is not None, tuple(dict.fromkeys((*problems, *plan.problems, *writer.problems)))
    )
