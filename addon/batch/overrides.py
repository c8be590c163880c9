"""Sets properties from their text, and refuses what Blender would silently clamp."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import bpy

from ...solver import ModelError, Problem
from ..animation import live_curves
from ..keyed_lists import curve_lists
from ..properties import emitter_settings, has_own_parameters, is_emitter, scene_settings
from .assignments import MAX_SEED, Assignment, split_items, unquoted
from .property_paths import Target, find_target

_FLAGS = dict.fromkeys(("true", "on", "yes", "1"), True) | dict.fromkeys(("false", "off", "no", "0"), False)
_CUSTOM_TYPES = {bool: "BOOLEAN", int: "INT", float: "FLOAT", str: "STRING"}


def _number(text: str, definition: Any, *, is_whole: bool) -> float:
    digits = text.removesuffix("deg").removesuffix("°")
    try:
        value = float(digits)
    except ValueError:
        raise ValueError(f"{text!r} is not a number. Give one, without a unit.") from None
    if digits != text:
        if definition and definition.unit != "ROTATION":
            raise ValueError("it is no angle. Give a plain number.")
        value = math.radians(value)
    largest = 2**31 - 1 if is_whole else 3.4e38
    low, high = (definition.hard_min, definition.hard_max) if definition else (-largest, largest)
    slack = 0.0 if is_whole else 1e-6  # the limits are stored in single precision
    if not low - slack * abs(low) <= value <= high + slack * abs(high):
        raise ValueError(f"{text} is out of range. Give a value from {low:g} to {high:g}.")
    if is_whole and not value.is_integer():
        raise ValueError(f"{text} is not a whole number.")
    return int(value) if is_whole else value


def _option(text: str, definition: Any) -> str:
    names = [item.identifier for item in definition.enum_items if item.identifier]
    fitting = [name for name in names if name.lower() == text.lower().replace(" ", "_")]
    # Blender's own may have options that it lists only when one is set.
    if not fitting and definition.is_runtime:
        raise ValueError(f"{text!r} is not one of its options. Choose from {', '.join(names)}.")
    return fitting[0] if fitting else text


def _block(text: str, definition: Any) -> bpy.types.ID | None:
    kind = definition.fixed_type.identifier
    listed = (each for each in bpy.data.bl_rna.properties if each.type == "COLLECTION")
    for each in listed:
        if each.fixed_type.identifier == kind and text in getattr(bpy.data, each.identifier):  # type: ignore[attr-defined]
            return getattr(bpy.data, each.identifier)[text]
    if text.lower() not in ("", "none"):
        raise ValueError(f"the file has no {kind.lower()} named {text!r}.")
    return None


def _single(text: str, definition: Any, like: Any) -> Any:
    kind, text = definition.type if definition else _CUSTOM_TYPES.get(type(like)), unquoted(text)
    if kind == "BOOLEAN":
        if text.lower() not in _FLAGS:
            raise ValueError(f"{text!r} is neither true nor false.")
        return _FLAGS[text.lower()]
    if kind in ("INT", "FLOAT"):
        return _number(text, definition, is_whole=kind == "INT")
    if kind == "ENUM":
        return (
            {_option(item, definition) for item in split_items(text)}
            if definition.is_enum_flag
            else _option(text, definition)
        )
    if kind == "POINTER":
        return _block(text, definition)
    if kind != "STRING":
        raise ValueError("a property of its kind cannot be set from text.")
    return text


def _parsed(target: Target, text: str) -> Any:
    present = target.value()
    if isinstance(present, str | set | bpy.types.ID) or not hasattr(present, "__len__"):
        return _single(text, target.definition, present)
    values = list(present)
    if target.component is not None:
        values[target.component] = _single(text, target.definition, values[target.component])
        return values
    items = split_items(text.strip("()[] "))
    if len(items) != len(values):
        raise ValueError(f"it takes {len(values)} values. Write them as ({','.join('0' * len(values))}).")
    return [_single(item, target.definition, like) for item, like in zip(items, values, strict=True)]


def _mute_animation(target: Target) -> bool:
    def is_own(curve: bpy.types.FCurve) -> bool:
        return curve.data_path == target.path and target.component in (None, curve.array_index)

    if not any(map(is_own, live_curves(target.block))):
        return False
    for curve in (curve for curves in curve_lists(target.block) for curve in curves if is_own(curve)):
        curve.mute = True
    return True


def _set(target: Target, text: str) -> None:
    if not target.block.is_editable:
        raise ValueError(f"{target.block.name} is linked from another file. Make a library override.")
    value = _parsed(target, text)
    try:
        if target.definition:
            setattr(target.owner, target.name, value)
        else:
            target.owner[target.name] = value
    except (TypeError, AttributeError, RuntimeError) as error:
        raise ValueError(f"Blender refuses it: {str(error).strip().rstrip('.')}.") from None
    if isinstance(value, int | bpy.types.ID) and target.value() != value:
        raise ValueError(f"Blender does not accept {text} here.")
    target.block.update_tag()


def _notes(target: Target, is_muted: bool) -> list[str]:
    notes = ["its keys and drivers are muted, so that the value holds."] if is_muted else []
    is_ours = target.path.startswith("drawbar.")
    if is_ours and not getattr(target.owner, f"use_{target.name}", True):
        setattr(target.owner, f"use_{target.name}", True)
        notes.append(f"use_{target.name} is switched on, so that the value counts.")
    return notes


def apply_overrides(scene: bpy.types.Scene, assignments: Iterable[Assignment]) -> list[Problem]:
    """Returns warnings about what else had to change, and about values that will have no effect."""
    notes, targets = [], {}
    for path, text in assignments:
        target = targets[path] = find_target(scene, path)
        try:
            _set(target, text)
        except ValueError as error:
            raise ModelError([Problem(path, str(error))]) from None
        notes += [(path, note) for note in _notes(target, _mute_animation(target))]
    for path, target in targets.items():
        switch = f"{target.path.rpartition('.')[0]}.enabled"
        is_off = target.path.startswith("drawbar.") and not getattr(target.owner, "enabled", True)
        if (
            is_off
            and target.name != "enabled"
            and all(curve.data_path != switch for curve in live_curves(target.block))
        ):
            notes.append((path, f"it has no effect while {switch} is off."))
    return [Problem(path, note, is_error=False) for path, note in notes]


def apply_seed(scene: bpy.types.Scene, seed: int) -> None:
    """It is added to the seeds of the air and of each emitter, so those that differed still do."""
    seeded = [emitter_settings(obj) for obj in scene.objects if is_emitter(obj)]
    air = scene_settings(scene).air
    if any(has_own_parameters(obj, "aerodynamics") for obj in scene.objects):
        seeded.append(air)
    if not seeded:
        raise ModelError([Problem(scene.name, "nothing in it is random. Seeds vary emitters and gusts of wind.")])
    for settings in seeded:
        settings.seed = (settings.seed + seed) % (MAX_SEED + 1)
