"""Named sets of values: the built-in ones, and the user's, which are JSON files in Blender's presets folder."""

from __future__ import annotations

import contextlib
import json
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import bpy

from ..solver.atomic import replacing
from ..solver.problems import Checker
from .setting_kinds import PRESET_KINDS
from .setting_values import plain_values, set_plain_values, suits
from .units import metres_per_unit

_VERSION, _MAX_BYTES, _MAX_NAME_BYTES = 1, 2**20, 64


def _folder(kind: str) -> Path:
    check = Checker("Preset")
    check.choice("the kind", kind, PRESET_KINDS)
    check.raise_if_failed()
    return Path(bpy.utils.user_resource("SCRIPTS"), "presets", "drawbar", kind.lower())


def _path(kind: str, name: str) -> Path:
    check = Checker(f"Preset {name!r}")
    if check.require(isinstance(name, str) and name.strip(), "it has no name. Give it one."):
        check.require(len(name.encode()) <= _MAX_NAME_BYTES, f"its name is over {_MAX_NAME_BYTES} bytes. Shorten it.")
    check.raise_if_failed()
    return _folder(kind) / f"{quote(name, safe=' ')}.json"


def saved_names(kind: str) -> list[str]:
    return sorted((unquote(path.stem) for path in _folder(kind).glob("*.json")), key=str.casefold)


def preset_names(kind: str) -> list[str]:
    """The built-in ones, and then the user's. One of the user's replaces a built-in one of its name."""
    saved = saved_names(kind)
    return [name for name in PRESET_KINDS[kind].built_in or () if name not in saved] + saved


def _settings(kind: str, obj: bpy.types.Object | None, scene: bpy.types.Scene) -> tuple[Any, dict[str, Any]]:
    """And the values that a preset would hold."""
    preset, check = PRESET_KINDS[kind], Checker((obj or scene).name)
    settings = preset.find(obj, scene)
    check.require(settings, f"it has no {preset.label.lower()} settings. Choose an object that has.")
    check.raise_if_failed()
    values = plain_values(settings, metres_per_unit(scene), preset.skipped)
    return settings, {path: value for path, value in values.items() if path in (preset.only or values)}


def _read(path: Path, check: Checker) -> dict[str, Any]:
    content: Any = None
    try:
        if check.require(path.stat().st_size <= _MAX_BYTES, "it is over 1 MiB, so it is no preset. Delete it."):
            content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        check.require(False, f"it cannot be read: {getattr(error, 'strerror', None) or error}. Save the preset again.")
    check.raise_if_failed()
    is_preset = isinstance(content, dict) and type(content.get("version")) is int
    if is_preset:
        check.require(content["version"] <= _VERSION, "it was saved by a newer Drawbar. Update Drawbar.")
    check.raise_if_failed()
    check.require(is_preset and isinstance(content.get("values"), dict), "it is no preset. Save the preset again.")
    check.raise_if_failed()
    return content["values"]


def apply_preset(kind: str, name: str, obj: bpy.types.Object | None = None) -> None:
    """To the object's settings of that kind, or the scene's. Settings that it shares change for all who share them."""
    path, scene = _path(kind, name), bpy.context.scene
    (settings, present), check = _settings(kind, obj, scene), Checker(str(path))
    own = Checker(settings.id_data.name)
    own.require(settings.id_data.is_editable, "it is linked from another file. Make a library override first.")
    own.choice("the preset", name, preset_names(kind))
    own.raise_if_failed()
    values = _read(path, check) if name in saved_names(kind) else PRESET_KINDS[kind].built_in[name]
    values = {key: value for key, value in values.items() if key in present}
    check.require(values, f"it holds no {PRESET_KINDS[kind].label.lower()} settings. Save the preset again.")
    for key, value in values.items():
        check.require(suits(settings, key, value), f"{key} cannot be {value!r:.60}. Correct it.")
    check.raise_if_failed()
    set_plain_values(settings, values, metres_per_unit(scene))


def save_preset(kind: str, name: str, obj: bpy.types.Object | None = None) -> None:
    """Keep the object's settings of that kind, or the scene's, for use in any file."""
    path = _path(kind, name)
    content = {"version": _VERSION, "values": _settings(kind, obj, bpy.context.scene)[1]}
    with contextlib.suppress(OSError):  # writing will say what is wrong
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(json.dumps(content, indent=2).encode() + b"\n")


def remove_preset(kind: str, name: str) -> None:
    path, check = _path(kind, name), Checker(f"Preset {name!r}")
    try:
        path.unlink()
    except OSError as error:
        check.require(False, f"it cannot be removed: {error.strerror}. Only presets that you saved can be.")
    check.raise_if_failed()
