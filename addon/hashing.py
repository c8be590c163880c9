"""Hashes Blender's structs, settings and curves, without the present values of animated properties."""

from __future__ import annotations

import hashlib
import re
from functools import cache
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Quaternion, Vector

from .animation import (
    LINEAR,
    live_curves,
)

_IGNORED_FIELD = re.compile(
    r"rna_type|name|original|library.*|override_library|asset_data|preview|tag|use_fake_user|use_extra_user|animation_data"
    r"|.*active.*|.*select.*|show_expanded|open_.*|shown_.*|format_version|is_override_data.*|is_runtime_data|use_pin_to_last|panels|renderer"
    r"|use_debug_colors|threads"
)
_IGNORED_NODE_FIELDS = {"location", "location_absolute", "width", "height", "label", "color", "hide"}
_EVALUATED_VALUE = re.compile(r"(^|\.)(matrix|dimensions|head|tail|frame_)[\w\[\]]*$")
_KEY_SHAPE_LAYOUTS = (
    *((field, 2, np.float32) for field in ("handle_left", "handle_right")),
    *((field, 1, np.float32) for field in ("back", "amplitude", "period")),
    ("easing", 1, np.int32),
)
_SCALARS, _VECTORS = (int, float, str), (Vector, Euler, Quaternion)
MAX_DEPTH = 6


@cache
def _fields(kind: Any) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The names of a type's editable values, and of its references and lists."""
    ignored = _IGNORED_NODE_FIELDS if issubclass(kind, bpy.types.Node) else ()
    kept = [
        field
        for field in kind.bl_rna.properties
        if not _IGNORED_FIELD.fullmatch(field.identifier) and field.identifier not in ignored
    ]
    nested = tuple(field.identifier for field in kept if field.type in {"POINTER", "COLLECTION"})
    return tuple(field.identifier for field in kept if not field.is_readonly and field.identifier not in nested), nested


def plain_value(value: Any) -> Any:
    if value is None or isinstance(value, _SCALARS):
        return value
    if isinstance(value, _VECTORS):
        return [*value[:]]
    if isinstance(value, set):
        return sorted(value)
    return [plain_value(item) for item in value] if hasattr(value, "__len__") else None


@cache
def _defaults(kind: Any) -> dict[str, Any]:
    fields = [kind.bl_rna.properties[name] for name in _fields(kind)[0]]
    return {
        field.identifier: list(field.default_array) if getattr(field, "is_array", False) else field.default
        for field in fields
    }


def curve_digest(curve: bpy.types.FCurve) -> str:
    hasher = Hasher()
    hasher.add_curve(curve)
    return hasher.digest()


class Hasher:
    def __init__(self) -> None:
        self.blocks: list[bpy.types.ID] = []
        self.values: list[Any] = []
        self._hash = hashlib.sha256()
        self._numbers: dict[bpy.types.ID, int] = {}
        self._seen: set[tuple[int, type]] = set()
        self._animated: dict[int, dict[str, set[int]]] = {}

    def digest(self) -> str:
        self._hash.update(repr(self.values).encode())
        return self._hash.hexdigest()

    def refer_to(self, block: bpy.types.ID | None) -> None:
        """Note a reference by the order in which it was met, and queue the data-block for hashing."""
        if block is not None and block not in self._numbers:
            self._numbers[block] = len(self.blocks)
            self.blocks.append(block)
        self.values.append(None if block is None else self._numbers[block])

    def add_array(self, items: Any, field: str, width: int, dtype: type) -> np.ndarray:
        array: Any = np.empty(len(items) * width, dtype)
        items.foreach_get(field, array)
        self._hash.update(array)
        return array

    def add_values(self, struct: Any, names: tuple[str, ...]) -> None:
        animated = self._animated.get(struct.as_pointer(), {}) if self._animated else {}
        for name in names:
            value = plain_value(getattr(struct, name))
            if name in animated:
                value = (
                    [part for index, part in enumerate(value) if index not in animated[name]]
                    if isinstance(value, list)
                    else None
                )
            self.values.append(value)

    def add_struct(self, struct: Any, depth: int = 0) -> None:
        key = (struct.as_pointer(), type(struct))
        if depth > MAX_DEPTH or key in self._seen:
            return
        self._seen.add(key)
        values, nested = _fields(type(struct))  # type: ignore[arg-type]
        self.values.append(type(struct).__name__)
        self.add_values(struct, values)
        for name in nested:
            member = getattr(struct, name)
            for item in member if isinstance(member, bpy.types.bpy_prop_collection) else (member,):
                if item is None or isinstance(item, bpy.types.ID):
                    self.refer_to(item)
                else:
                    self.add_struct(item, depth + 1)

    def add_settings(self, settings: Any) -> None:
        """Our own. Those at their defaults are left out, so that new ones do not put older bakes out of date."""
        defaults, nested = _defaults(type(settings)), _fields(type(settings))[1]  # type: ignore[arg-type]
        animated = self._animated.get(settings.as_pointer(), {}) if self._animated else {}
        for name in sorted(settings.keys()):
            if name in defaults:
                value, default = plain_value(getattr(settings, name)), defaults[name]
                if name in animated and isinstance(value, list):
                    value = [default[index] if index in animated[name] else part for index, part in enumerate(value)]
                elif name in animated:
                    continue
                self.values += (name, value) if value != default else ()
            elif name in nested and (member := getattr(settings, name)) is not None:
                known = len(self.values)
                if isinstance(member, bpy.types.ID):
                    self.refer_to(member)
                elif isinstance(member, bpy.types.PropertyGroup):
                    self.add_settings(member)
                else:
                    self.add_list(member)
                self.values += (name,) if len(self.values) > known else ()

    def add_list(self, items: Any) -> None:
        for index, item in enumerate(items):
            self.add_settings(item)
            self.values.append(index)

    def add_curve(self, curve: bpy.types.FCurve) -> None:
        self.values += (curve.data_path, curve.array_index, curve.mute, curve.extrapolation)
        self.add_array(curve.keyframe_points, "co", 2, np.float32)
        if (self.add_array(curve.keyframe_points, "interpolation", 1, np.uint8) > LINEAR).any():
            for layout in _KEY_SHAPE_LAYOUTS:
                self.add_array(curve.keyframe_points, *layout)
        if curve.sampled_points:
            self.add_array(curve.sampled_points, "co", 2, np.float32)
        for modifier in curve.modifiers:
            self.add_struct(modifier)
        if curve.driver:
            self._add_driver(curve.driver)

    def _add_driver(self, driver: bpy.types.Driver) -> None:
        self.values += (driver.type, driver.expression)
        for variable in driver.variables:
            self.values += (variable.name, variable.type)
            for target in variable.targets:
                self.add_struct(target)
                block = bpy.context.scene if variable.type == "CONTEXT_PROP" else target.id
                self.refer_to(block)
                if block and variable.type in {"SINGLE_PROP", "CONTEXT_PROP"}:
                    self._add_driver_input(block, target.data_path)

    def _add_driver_input(self, block: bpy.types.ID, path: str) -> None:
        if _EVALUATED_VALUE.search(path) or any(path.startswith(curve.data_path) for curve in live_curves(block)):
            return
        try:
            self.values.append(plain_value(block.path_resolve(path)))
        except ValueError:
            self.values.append(None)
