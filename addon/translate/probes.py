"""Translates the scene's probes. One that cannot be read is left out, and does not stop the simulation."""

from __future__ import annotations

from typing import Any

from ...solver import Probe, Problem, Track
from ...solver.measure.probes import either
from ...solver.measure.readings import READINGS, SOLIDS, winches_of
from ...solver.measure.recorder import count_problems
from ...solver.problems import Checker
from ..properties import scene_settings
from .lookup import first_part_of
from .rig import Rig

# Of a custom property's name, in the oldest Blender that is supported.
MAX_NAME_BYTES = 63


def _make_probe(rig: Rig, settings: Any, check: Checker) -> Probe:
    reading, obj = READINGS[settings.reading], settings.object
    probe = Probe(name=settings.name, reading=settings.reading, subject=obj and first_part_of(rig, obj, reading.kinds))
    check.require(0 < len(probe.name.encode()) <= MAX_NAME_BYTES, f"give it a name of 1 to {MAX_NAME_BYTES} bytes.")
    check.require(all(probe.name != other.name for other in rig.probes), "another probe has this name. Rename one.")
    if not probe.subject:
        wanted = either(reading.kinds)
        check.require(not obj, f"this reading is taken on {wanted}, and {obj and obj.name} is none in this scene.")
        check.require(obj or "" in reading.kinds, f"its object is not set, or was deleted. Choose {wanted}.")
    if check.problems:
        return probe
    if reading.parts == "xyz" and settings.component != "ALL":
        probe.component = settings.component
    if reading.option == "other" and settings.other:
        probe.other = first_part_of(rig, settings.other, SOLIDS)
        check.require(probe.other, f"{settings.other.name} is not {either(SOLIDS)} in this scene. Choose one.")
    elif reading.option == "axis" and settings.axis != "FIRST":
        probe.axis = settings.axis.lower()
    elif reading.option == "station" and settings.use_station and not isinstance(probe.subject, Track):
        probe.station = settings.station * rig.metres_per_unit
    elif reading.option == "winch" and settings.winch == "LAST":
        probe.winch = next(reversed(winches_of(probe.subject)), None)
    probe._check(check)
    return probe


def translate_probes(rig: Rig) -> None:
    recording = scene_settings(rig.scene).recording
    wanted = [settings for settings in recording.probes if settings.enabled]
    rig.problems += count_problems(len(wanted))
    for settings in () if rig.errors else wanted:
        check = Checker(settings.name or "A probe")
        probe = _make_probe(rig, settings, check)
        rig.probes += [] if check.problems else [probe]
        rig.probe_problems += check.problems
    rig.problems += [
        Problem(problem.subject, f"{problem.message} It is not recorded.", is_error=False)
        for problem in rig.probe_problems
    ]
    if recording.target in rig.blocks:
        rig.warn(
            recording.target,
            "the rig depends on these recorded readings, so each bake changes the next. Close a loop with a callback.",
        )
