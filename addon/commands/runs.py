"""What `bake`, `record` and `sweep` do to a scene before it is simulated, and with its readings after."""

from __future__ import annotations

import os
import re
import runpy
import signal
import sys
import threading
import traceback
from argparse import Namespace
from pathlib import Path
from typing import Any

import bpy

from ...solver import DrawbarError
from ...solver.measure.recording import Column
from ..bake import job
from ..batch.overrides import apply_overrides, apply_seed
from ..playback.frame_cache import FrameCache
from ..playback.instruments import scene_recording
from ..plots.pictures import check_picture, write_plot
from ..probes import add_probe
from ..properties import is_baked, scene_settings
from ..recordings import recordable_rig
from .blend_files import open_blend
from .console import fail, print_problems

_PROBE = re.compile(r"(?:(.*):)?\s*([A-Za-z_ ]+?)(?:\.(\w+))?\s*", re.DOTALL)
_COMPONENTS = ("X", "Y", "Z", "LENGTH")


def _add_probe(scene: bpy.types.Scene, text: str) -> None:
    if not (match := _PROBE.fullmatch(text)):
        raise fail(text, "it is not a reading such as Rope:tension, Load:position.z or energy.")
    name, reading, part = match[1], match[2].replace(" ", "_").upper(), (match[3] or "").upper()
    if name and name not in scene.objects:
        raise fail(name, f"there is no such object in {scene.name}.")
    wanted: dict[str, Any] = {"component": "ALL", "axis": "FIRST"}
    wanted |= {"component" if part in _COMPONENTS else "axis": part} if part else {}
    obj = scene.objects[name] if name else None
    # A file that an earlier run wrote has it already.
    for probe in scene_settings(scene).recording.probes:
        is_plain = probe.enabled and not (probe.other or probe.use_station) and probe.winch == "FIRST"
        if is_plain and (probe.object, probe.reading, probe.component, probe.axis) == (obj, reading, *wanted.values()):
            return
    add_probe(obj, reading, scene=scene, **wanted)


def _run_script(path: Path) -> None:
    from ... import api

    if not path.is_file():
        raise fail(path, "there is no such file.")
    try:
        runpy.run_path(str(path), {"api": api}, "__main__")
    except DrawbarError:
        raise
    except Exception as error:
        lines = [each.lineno for each in traceback.extract_tb(error.__traceback__) if each.filename == str(path)]
        raise fail(path, f"it raised {error!r}{f' on line {lines[-1]}' if lines else ''}.") from None


def _end_with_input() -> None:
    def watch() -> None:
        os.read(0, 1)
        signal.raise_signal(signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()


def open_scene(options: Namespace) -> bpy.types.Scene:
    """As the options have it, but for its seeds."""
    open_blend(options.file, trust=options.trust)
    scene = bpy.context.scene
    if options.set and any(map(is_baked, scene.objects)):  # its keys would hide a new start pose
        job.clear_bake(scene)
    print_problems(apply_overrides(scene, options.set), sys.stderr)
    if options.script:
        _run_script(options.script)
    for text in options.record:
        _add_probe(scene, text)
    if options.every_step:
        scene_settings(scene).recording.sampling = "STEPS"
    return scene


def open_single_run(options: Namespace, *, needs_readings: bool) -> bpy.types.Scene:
    if options.as_variant:
        _end_with_input()
    scene = open_scene(options)
    if options.seed is not None:
        apply_seed(scene, options.seed)
    if needs_readings or options.plot or options.record:
        if not any(probe.enabled for probe in scene_settings(scene).recording.probes):
            raise fail(scene.name, "there is nothing to record. Add probes to it, or give --record OBJECT:READING.")
        probes = recordable_rig(scene).probes
        if options.plot:
            check_picture(options.plot, sum(len(probe._parts()) or 1 for probe in probes))
    return scene


def _summary(column: Column) -> dict[str, Any]:
    values = column.values
    figures = {"final": values[-1], "min": values.min(), "max": values.max(), "mean": values.mean()}
    return {"unit": column.unit} | {name: float(value) for name, value in figures.items()}


def write_readings(options: Namespace, cache: FrameCache, table: Path | None) -> dict[str, Any]:
    """Returns the figures of each column, which are taken over every step."""
    if cache.recorder is None:
        return {}
    rig = cache.rig
    first, last = options.frames or (rig.scene.frame_start, rig.scene.frame_end)
    dense = scene_recording(rig, cache.recorder, first, last, "STEPS")
    if table:
        scene_recording(rig, cache.recorder, first, last).write_csv(table)
    if options.plot:
        write_plot(options.plot, dense._clocks()[0], dense._columns(), options.file.stem)
    return {column.name: _summary(column) for column in dense._columns()}
