"""Exports a scene as archives."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ..solver import ModelError, Problem
from ..solver.problems import Checker
from .archive.contents import MAX_STEPS, Archive, Timing
from .archive.files import check_destination, write_archive
from .archive.recorder import Recorder
from .archive.runs import Run
from .archive.series import advance, write_series
from .bake import job
from .bake.objects import put_back
from .fingerprint import fingerprint
from .playback import compiling
from .playback.copies import outdated_copies_aside
from .playback.instruments import has_callbacks
from .playback.player import player_of
from .playback.steering import RigSteering
from .properties import scene_settings
from .slices import run_slices
from .timeline import time_stretch
from .translate import translate
from .translate.rig import Rig
from .translate.visuals import read_visuals

_STEPS_PER_SLICE = 240
# Of the work, where there is also a state to simulate.
_SAMPLING_SHARE = 0.2


@dataclass(frozen=True)
class ExportResult:
    """`problems` are warnings."""

    paths: tuple[Path, ...]
    problems: tuple[Problem, ...]


class _Finished(Exception):
    pass


@contextmanager
def _authored_rig(scene: bpy.types.Scene) -> Iterator[Rig]:
    """A bake's keys hide the animation that steers the run, so they are lifted meanwhile."""
    player, lifted = player_of(scene), job._lift_all(scene)
    player.is_baking = True
    try:
        # Outdated copies of instances come back only after a failure, and an export must leave them too.
        with suppress(_Finished), outdated_copies_aside(scene):
            player.remove_display()
            player.sync()
            # The player's own rig remembers which of its switches were on.
            rig = translate(scene, fingerprint(scene).blocks)
            if rig.errors:
                raise ModelError(rig.errors)
            if not (rig.model.bodies or rig.has_motion or rig.model.waters):
                raise ModelError([Problem(scene.name, "it has nothing to export. Add a body in the Physics tab.")])
            yield rig
            raise _Finished
    finally:
        for obj in lifted:
            put_back(obj)
        player.is_baking = False
        job._refresh(scene)


def _timing(rig: Rig) -> Timing:
    """In the scene's frames."""
    scene = rig.scene
    return Timing(
        first_frame=scene.frame_start,
        frames_per_second=scene.render.fps / scene.render.fps_base,
        time_scale=scene_settings(scene).time_scale * time_stretch(scene),
        warm_up_steps=rig.timeline.warm_up_steps,
    )


def _sample(rig: Rig, name: str, share: float, *, visuals: bool) -> Generator[float, None, Archive]:
    count = math.ceil(rig.timeline.steps_at(rig.scene.frame_end * time_stretch(rig.scene)) - 1e-6)
    check = Checker(rig.scene.name)
    check.require(count <= MAX_STEPS, f"it takes {count:,} steps; the limit is {MAX_STEPS:,}. Shorten the frame range.")
    check.raise_if_failed()
    steering = RigSteering(rig)
    recorder: Any = Recorder(rig.model)
    for step in range(count if rig.controls or rig.feeds else 0):
        steering.prepare(step)
        for place, steer in steering.due(step):
            recorder.steps, recorder.rank = step, place
            steer(recorder)
        if step % _STEPS_PER_SLICE == 0:
            yield share * step / count
    return Archive(
        name=name,
        step_count=count,
        timing=_timing(rig),
        model=rig.model,
        controls=recorder.controls(),
        probes=rig.probes,
        visuals=read_visuals(rig) if visuals else [],
    )


def export_in_slices(
    path: str | os.PathLike[str], scene: bpy.types.Scene, frame: float | None, every: int | None, *, visuals: bool
) -> Generator[float, None, ExportResult]:
    """Yields the share done."""
    target, check = Path(bpy.path.abspath(os.fspath(path))), Checker(scene.name)
    check.require(frame is None or every is None, "give a frame to export, or every nth, but not both.")
    if frame is not None:
        check.number("the frame to export", frame, scene.frame_start, scene.frame_end)
    if every is not None:
        check.whole_number("every", every, 1, MAX_STEPS)
    check.raise_if_failed()
    check_destination(target)
    share = 1.0 if frame is None and every is None else _SAMPLING_SHARE
    with _authored_rig(scene) as rig:
        archive = yield from _sample(rig, target.stem, share, visuals=visuals)
    problems = list(rig.problems)
    if has_callbacks(scene):
        problems.append(
            Problem(scene.name, "its callbacks are not stored, so the archive runs without them.", is_error=False)
        )
    if share == 1:
        write_archive(archive, target)
        return ExportResult((target,), tuple(problems))
    compiling.choose_cache_folder()
    run, paths = Run(archive), list[Path]()
    if every is None:
        work = advance(run, archive.timing.steps_at(frame, archive.model.step))
    else:
        work = write_series(run, archive.step_count, every, target, paths)
    for done in work:
        yield share + (1 - share) * done
    if every is None:
        write_archive(run.to_archive(), target)
    return ExportResult(tuple(paths or [target]), tuple(problems))


def export_archive(
    path: str | os.PathLike[str],
    scene: bpy.types.Scene | None = None,
    *,
    frame: float | None = None,
    every: int | None = None,
    visuals: bool = True,
    progress: Callable[[float], object] | None = None,
) -> ExportResult:
    """Write the scene's model, and its controls over the frame range. The scene stays as it is.

    With `frame`, the archive also holds the state on that frame. With `every`, one is written for every nth frame,
    with the frame's number after its name. `progress` is as for `bake`.
    """
    return run_slices(export_in_slices(path, scene or bpy.context.scene, frame, every, visuals=visuals), progress)
