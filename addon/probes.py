"""Adds and removes a scene's probes."""

from __future__ import annotations

from typing import Any

import bpy

from ..solver import ModelError
from ..solver.measure.probes import either
from ..solver.measure.readings import READINGS
from ..solver.measure.recorder import count_problems
from ..solver.problems import Checker
from . import properties
from .bake.readings import match_properties
from .keyed_lists import remove_item
from .properties import joint_settings, scene_settings
from .properties.recording import AXES, COMPONENTS
from .reading_list import READING_LABELS
from .translate.probes import MAX_NAME_BYTES


def _is_kind(obj: bpy.types.Object | None, kind: str) -> bool:
    if obj is None or not kind:
        return obj is None and not kind
    if kind == "coupling":
        return properties.is_joint(obj) and joint_settings(obj).coupling.enabled
    return getattr(properties, f"is_{kind}")(obj)


def readings_of(obj: bpy.types.Object | None) -> list[str]:
    """Those that can be taken on it, or for None on the whole scene."""
    return [name for name, reading in READINGS.items() if any(_is_kind(obj, kind) for kind in reading.kinds)]


def option_fields(settings: Any) -> list[str]:
    """The properties that a probe's reading heeds."""
    reading = READINGS[settings.reading]
    fields = ["component"] if reading.parts == "xyz" else []
    if reading.option != "station":
        return fields + [reading.option] * bool(reading.option)
    is_line = settings.object and properties.is_line(settings.object)
    return fields + ["use_station", "station"][: bool(is_line) * (1 + settings.use_station)]


def _free_name(wanted: str, probes: Any) -> str:
    name, number = wanted.encode()[:MAX_NAME_BYTES].decode(errors="ignore"), 1
    while name in probes:
        number += 1
        name = f"{wanted.encode()[: MAX_NAME_BYTES - 5].decode(errors='ignore')} {number}"
    return name


def add_probe(
    obj: bpy.types.Object | None,
    reading: str,
    *,
    name: str | None = None,
    component: str = "ALL",
    other: bpy.types.Object | None = None,
    axis: str = "FIRST",
    station: float | None = None,
    scene: bpy.types.Scene | None = None,
) -> Any:
    """Record a reading of an object, or for None of the whole scene. Returns the probe's settings."""
    scene = scene or bpy.context.scene
    recording, check = scene_settings(scene).recording, Checker(getattr(obj, "name", scene.name))
    for each in (obj, other):
        check.require(each is None or isinstance(each, bpy.types.Object), f"{each!r} is not an object.")
    check.raise_if_failed()
    reading, component, axis = (str(word).upper() for word in (reading, component, axis))
    if check.choice("the reading", reading, READINGS if reading in READINGS else readings_of(obj) or READINGS):
        taken = READINGS[reading]
        check.require(reading in readings_of(obj), f"{reading} is read on {either(taken.kinds)}. Choose one.")
        check.choice("the component", component, [item[0] for item in COMPONENTS[: 5 if taken.parts == "xyz" else 1]])
        check.choice("the axis", axis, [item[0] for item in AXES[: 5 if taken.option == "axis" else 1]])
        check.require(other is None or taken.option == "other", f"{reading} has no other side. Leave it out.")
        check.require(station is None or taken.option == "station", f"{reading} has no station. Leave it out.")
        check.number("the station", station or 0, 0, 1e9)
    check.raise_if_failed()
    if problems := count_problems(len(recording.probes) + 1):
        raise ModelError(problems)
    qualifiers = [word.title() for word in (axis, component) if word not in ("FIRST", "ALL")]
    name = _free_name(
        name or " ".join([*([obj.name] if obj else []), READING_LABELS[reading], *qualifiers]), recording.probes
    )
    probe = recording.probes.add()
    probe.name, probe.object, probe.reading, probe.other = name, obj, reading, other
    probe.component, probe.axis, probe.use_station, probe.station = component, axis, station is not None, station or 0
    recording.active_probe_index = len(recording.probes) - 1
    match_properties(scene)
    return probe


def find_probe(scene: bpy.types.Scene, probe: int | str) -> int:
    probes, check = scene_settings(scene).recording.probes, Checker(scene.name)
    index = probes.find(probe) if isinstance(probe, str) else probe
    check.require(isinstance(index, int) and 0 <= index < len(probes), f"it has no probe {probe!r}.")
    check.raise_if_failed()
    return index


def remove_probe(probe: int | str, scene: bpy.types.Scene | None = None) -> None:
    """By its name or index. Its F-curves go with it."""
    scene = scene or bpy.context.scene
    recording = scene_settings(scene).recording
    remove_item(recording, "probes", "active_probe_index", find_probe(scene, probe))
    match_properties(scene)
