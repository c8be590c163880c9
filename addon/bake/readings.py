"""Keys recorded readings on the custom properties of an empty, where they play without Drawbar.

The empty and its properties outlive a bake, so that drivers keep their targets.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...solver import ModelError, Problem, Recording
from ...solver.measure.readings import READINGS
from ..animation import channelbag, ensure_channelbag
from ..keying import write_keys
from ..properties import scene_settings
from ..timeline import time_stretch
from ..translate.probes import MAX_NAME_BYTES

_NAME = "Readings"
# On the empty: the names of the properties that are ours. On a probe: the name of its property.
_OWN_NAMES, _KEYED_NAME = "_drawbar_readings", "keyed_name"
_CONSTANT = 0


def property_path(name: str) -> str:
    return f'["{bpy.utils.escape_identifier(name)}"]'


def _is_usable(target: bpy.types.Object | None) -> bool:
    return bool(target and target.is_editable)


def _ensure_target(scene: bpy.types.Scene) -> bpy.types.Object:
    recording = scene_settings(scene).recording
    if not _is_usable(recording.target):
        recording.target = bpy.data.objects.new(_NAME, None)
        recording.target.empty_display_size = 0.1
    if not recording.target.users_scene:
        scene.collection.objects.link(recording.target)
    return recording.target


def _curves(target: bpy.types.Object) -> Any:
    data = target.animation_data
    bag = channelbag(data.action, data.action_slot) if data else None
    return bag.fcurves if bag else ()


def _remove_curves(target: bpy.types.Object, names: list[str]) -> None:
    curves, paths, data = _curves(target), set(map(property_path, names)), target.animation_data
    doomed = [curve for curve in curves if curve.data_path in paths]
    for curve in doomed:
        curves.remove(curve)
    if doomed and not len(curves) and data.action.users == 1:
        bpy.data.actions.remove(data.action)
        if not (data.drivers or data.nla_tracks):
            target.animation_data_clear()


def _driver_targets(target: bpy.types.Object) -> Iterator[Any]:
    for user in bpy.data.user_map(subset=[target])[target] | {target}:
        for block in (user, getattr(user, "node_tree", None)):
            data = getattr(block, "animation_data", None)
            variables = (each for curve in (data.drivers if data else ()) for each in curve.driver.variables)
            yield from (each for variable in variables for each in variable.targets if each.id == target)


def _follow_renames(target: Any, renames: dict[str, str]) -> None:
    values = {new: target.pop(old) for old, new in renames.items() if old in target}
    for name, value in values.items():
        target[name] = value
    paths = {property_path(old): property_path(new) for old, new in renames.items()}
    for user in (*_curves(target), *_driver_targets(target)):
        if old := next(filter(user.data_path.startswith, paths), None):
            user.data_path = paths[old] + user.data_path.removeprefix(old)


def _blank(probe: Any) -> Any:
    parts = READINGS[probe.reading].parts
    return [0.0] * len(parts) if parts and not (parts == "xyz" and probe.component != "ALL") else 0.0


def _size(value: Any) -> int:
    return len(value) if hasattr(value, "__len__") else 0


def match_properties(scene: bpy.types.Scene) -> None:
    """Give the empty a property for each probe, and no others of ours. Drivers follow a probe that was renamed."""
    recording = scene_settings(scene).recording
    if not (recording.probes or _is_usable(recording.target)):
        return
    target: Any = _ensure_target(scene)
    probes = {
        probe.name: probe for probe in reversed(recording.probes) if 0 < len(probe.name.encode()) <= MAX_NAME_BYTES
    }
    if renames := {probe[_KEYED_NAME]: name for name, probe in probes.items() if probe.get(_KEYED_NAME, name) != name}:
        _follow_renames(target, renames)
    stale = [name for name in target.get(_OWN_NAMES, ()) if name not in probes]
    stale += [name for name, probe in probes.items() if _size(target.get(name)) != _size(_blank(probe))]
    _remove_curves(target, stale)
    for name in stale:
        target.pop(name, None)
    for name, probe in probes.items():
        target[name], probe[_KEYED_NAME] = target.get(name, _blank(probe)), name
    target[_OWN_NAMES] = list(probes)
    if not probes:
        del target[_OWN_NAMES]
        if target.type == "EMPTY" and not target.children and bpy.data.user_map(subset=[target])[target] <= {scene}:
            bpy.data.objects.remove(target)


def has_keyed_readings(scene: bpy.types.Scene) -> bool:
    target = scene_settings(scene).recording.target
    paths = set(map(property_path, target.get(_OWN_NAMES, ()))) if target else set()
    return bool(paths) and any(curve.data_path in paths for curve in _curves(target))


def clear_readings(scene: bpy.types.Scene | None = None) -> None:
    """Remove the readings' F-curves. Their properties stay, at zero."""
    target: Any = scene_settings(scene or bpy.context.scene).recording.target
    if _is_usable(target):
        names = [name for name in target.get(_OWN_NAMES, ()) if name in target]
        _remove_curves(target, names)
        for name in names:
            target[name] = [0.0] * _size(target[name]) or 0.0
        target.update_tag()


def check_readings(scene: bpy.types.Scene) -> None:
    target = scene_settings(scene).recording.target
    if target and target.animation_data and target.animation_data.use_tweak_mode:
        raise ModelError([Problem(target.name, "one of its NLA strips is being edited. Leave tweak mode first.")])


def _ensure_bag(target: bpy.types.Object) -> Any:
    data: Any = target.animation_data or target.animation_data_create()
    if not (data.action and data.action.is_editable):
        data.action = data.action.copy() if data.action else bpy.data.actions.new(target.name)
    data.action_slot = data.action_slot or data.action.slots.new("OBJECT", target.name)
    return ensure_channelbag(data.action, data.action_slot)


def apply_readings(scene: bpy.types.Scene, recording: Recording | None) -> None:
    """Replace the readings' F-curves."""
    match_properties(scene)
    clear_readings(scene)
    if not recording:
        return
    target = scene_settings(scene).recording.target
    bag, frames = _ensure_bag(target), recording.frames * time_stretch(scene)
    for name, series in recording._series.items():
        target.id_properties_ui(name).update(description=f"Recorded, in {series.unit}" if series.unit else "Recorded")
        write_keys(bag, _NAME, frames, {property_path(name): series.values.reshape(len(frames), -1)})
        if series.is_count:
            keys = bag.fcurves.find(property_path(name)).keyframe_points
            keys.foreach_set("interpolation", np.full(len(frames), _CONSTANT, np.uint8))
    for curve in bag.fcurves:  # the Graph Editor frames their handles too
        curve.update()
    target.update_tag(refresh={"OBJECT", "TIME"})
