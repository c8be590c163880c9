"""Single numbers among a scene's keyable settings."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any, NamedTuple

import bpy

from ..animation import live_curves
from ..properties import has_settings, object_settings, scene_settings

_HOLDER_AND_NAME = re.compile(r'(.*?)(?:\.?(\w+)|\["((?:[^"\\]|\\.)*)"\])')


class Channel(NamedTuple):
    owner: Any
    path: str
    # Of a vector. None for a single number.
    lane: int | None = None

    @property
    def element_path(self) -> str:
        return self.path if self.lane is None else f"{self.path}[{self.lane}]"

    @property
    def is_alive(self) -> bool:
        """False once its object, or its item of a list, is deleted."""
        try:
            self.read()
        except (ReferenceError, ValueError):
            return False
        return True

    def is_on(self, curve: bpy.types.FCurve) -> bool:
        return curve.data_path == self.path and curve.array_index == (self.lane or 0)

    def curves(self) -> list[bpy.types.FCurve]:
        return list(filter(self.is_on, live_curves(self.owner)))

    def read(self) -> Any:
        return self.owner.path_resolve(self.element_path)

    def write(self, value: float) -> None:
        present = self.read()
        if present == value:
            return
        path, name, custom = _HOLDER_AND_NAME.fullmatch(self.path).groups()
        holder, value = self.owner.path_resolve(path) if path else self.owner, type(present)(value)
        if self.lane is not None:
            self.owner.path_resolve(self.path)[self.lane] = value
        elif name:
            setattr(holder, name, value)
        else:
            holder[bpy.utils.unescape_identifier(custom)] = value


def lanes(owner: Any, path: str, vector: Iterable[float]) -> dict[Channel, float]:
    return {Channel(owner, path, lane): part for lane, part in enumerate(vector)}


@contextmanager
def restoring(channels: Iterable[Channel]) -> Iterator[None]:
    """Whatever is written to these meanwhile is undone."""
    before = {channel: channel.read() for channel in channels}
    try:
        yield
    finally:
        write_all(before)


def write_all(values: Mapping[Channel, float]) -> None:
    for channel, value in values.items():
        channel.write(value)


@cache
def _kinds_of_fields(kind: Any) -> tuple[dict[str, Any], set[str]]:
    """The defaults of those that are keyable, and the names of those that hold more settings."""
    fields = kind.bl_rna.properties
    keyable = (each for each in fields if each.is_animatable and each.type in {"BOOLEAN", "INT", "FLOAT"})
    nested = (each for each in fields if each.type in {"POINTER", "COLLECTION"})
    return (
        {each.identifier: each.default_array[:] if each.is_array else each.default for each in keyable},
        {each.identifier for each in nested},
    )


def _changed_defaults(settings: Any, path: str) -> Iterator[tuple[str, int | None, float]]:
    defaults, nested = _kinds_of_fields(type(settings))  # type: ignore[arg-type]
    for name in settings.keys():  # noqa: SIM118 (only those that are stored)
        if name in defaults:
            value = getattr(settings, name)
            if isinstance(defaults[name], tuple):
                yield from ((f"{path}.{name}", lane, part) for lane, part in enumerate(value))
            else:
                yield f"{path}.{name}", None, value
        elif name in nested:
            member = getattr(settings, name)
            if isinstance(member, bpy.types.PropertyGroup):
                yield from _changed_defaults(member, f"{path}.{name}")
            elif member is not None and not isinstance(member, bpy.types.ID):
                for index, item in enumerate(member):
                    yield from _changed_defaults(item, f"{path}.{name}[{index}]")


def _stored_values(block: Any) -> Iterator[tuple[str, int | None, float]]:
    if isinstance(block, bpy.types.Scene):
        yield from _changed_defaults(scene_settings(block).air, "drawbar.air")
    elif isinstance(block, bpy.types.Object):
        if has_settings(block):
            yield from _changed_defaults(object_settings(block), "drawbar")
        if block.field and block.field.type != "NONE":
            yield "field.strength", None, block.field.strength
        # Drivers may pass these on.
        custom: Any = block.items()
        for name, value in custom:
            if isinstance(value, int | float):
                yield f'["{bpy.utils.escape_identifier(name)}"]', None, value


def unkeyed_values(blocks: Iterable[Any]) -> dict[Channel, float]:
    """The keyable settings that have no animation. Those that were never set are left out."""
    values = {}
    for block in blocks:
        animated = {(curve.data_path, curve.array_index) for curve in live_curves(block)}
        for path, lane, value in _stored_values(block):
            if (path, lane or 0) not in animated:
                values[Channel(block, path, lane)] = value
    return values


def definition_of(channel: Channel) -> Any:
    """Blender's description of the setting, or None for a custom property."""
    path, name, _ = _HOLDER_AND_NAME.fullmatch(channel.path).groups()
    holder = channel.owner.path_resolve(path) if path else channel.owner
    return holder.bl_rna.properties[name] if name else None


def first_value(channel: Channel) -> float:
    """Before any of its keys."""
    curve = next(iter(channel.curves()), None)
    return channel.read() if curve is None else curve.evaluate(curve.range()[0])


def default_of(channel: Channel) -> float:
    if (field := definition_of(channel)) is None:
        return channel.read()
    return field.default if channel.lane is None else field.default_array[channel.lane]
