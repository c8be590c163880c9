"""Lists the public surface, a promise to a line. Run it to rewrite the list that the tests hold releases to."""

from __future__ import annotations

import argparse
import dataclasses
import enum
import inspect
import os
import re
from collections.abc import Iterator
from typing import Any

import bpy
import drawbar
from drawbar import api, archive, formats, solver
from drawbar.addon.cli import make_parser
from drawbar.addon.properties.roots import OWNERS
from environments import ROOT

PINNED = ROOT / "blender_tests" / "released" / "surface.txt"
INTERNAL_SETTING = re.compile(r"bake|generated|instances|veil|instancing|archive|shown_.*")


def _arguments(name: str, function: Any) -> Iterator[str]:
    """With their places, unless they are given by keyword only."""
    arguments = [each for each in inspect.signature(function).parameters.values() if each.name not in ("self", "cls")]
    for place, each in enumerate(arguments):
        is_plain = isinstance(each.default, bool | int | float | str | tuple | None)
        default = "" if each.default is each.empty else f"={each.default!r}" if is_plain else "=…"
        yield f"{name}({'*' if each.kind == each.KEYWORD_ONLY else place}, {each.name}{default})"


def _members(name: str, kind: Any) -> Iterator[str]:
    if issubclass(kind, enum.Enum):
        yield from (f"{name}.{item.name}" for item in kind)
        return
    if dataclasses.is_dataclass(kind):
        yield from (line for line in _arguments(name, kind) if ", _" not in line)
    for owner in (owner for owner in kind.__mro__ if owner.__module__.startswith("drawbar")):
        for key in (key for key in vars(owner) if not key.startswith("_")):
            if key not in getattr(kind, "__dataclass_fields__", ()):
                yield f"{name}.{key}"
            if inspect.isroutine(member := getattr(kind, key)):
                yield from _arguments(f"{name}.{key}", member)


def _python() -> Iterator[str]:
    for module in (api, archive, formats, solver):
        for key in module.__all__:
            yield (name := f"{module.__name__}.{key}")
            if inspect.isclass(value := getattr(module, key)):
                yield from _members(name, value)
            elif inspect.isroutine(value):
                yield from _arguments(name, value)


def _properties(name: str, struct: Any, listed: set[str]) -> Iterator[str]:
    """A file stores an option's number, and leaves out what is at its default. So both are promises too."""
    for field in struct.properties:
        if not field.is_runtime or INTERNAL_SETTING.fullmatch(field.identifier):
            continue
        path = f"{name}.{field.identifier}"
        if field.type in {"POINTER", "COLLECTION"}:
            kind = field.fixed_type
            yield f"{path}: {kind.identifier}{'[]' * (field.type == 'COLLECTION')}"
            if kind.identifier.startswith("Drawbar") and kind.identifier not in listed:
                listed.add(kind.identifier)
                yield from _properties(kind.identifier, kind, listed)
            continue
        values = field.default_array[:] if getattr(field, "is_array", False) else [field.default]
        yield f"{path} = {', '.join(f'{each:.6g}' if isinstance(each, float) else repr(each) for each in values)}"
        if field.type == "ENUM" and not path.endswith("key"):  # the list of keys is Blender's
            yield from (f"{path} {item.value}: {item.identifier}" for item in field.enum_items)


def _blender() -> Iterator[str]:
    listed: set[str] = set()
    for owner, _ in OWNERS:
        yield from _properties(f"{owner.__name__}.drawbar", owner.bl_rna.properties["drawbar"].fixed_type, listed)
    operators = bpy.ops.drawbar  # type: ignore[attr-defined]
    for key in dir(operators):
        yield (name := f"bpy.ops.drawbar.{key}")
        yield from _properties(name, getattr(operators, key).get_rna_type(), listed)


def _commands() -> Iterator[str]:
    commands = next(each for each in make_parser()._actions if isinstance(each, argparse._SubParsersAction))
    for name, parser in commands.choices.items():
        yield from (f"drawbar {name} {flag}" for action in parser._actions for flag in action.option_strings)


def surface() -> set[str]:
    return {*_python(), *_blender(), *_commands()}


if __name__ == "__main__":
    drawbar.register()
    PINNED.write_text("".join(f"{line}\n" for line in sorted(surface())), encoding="utf-8")
    os._exit(0)  # bpy 4.5 may hang at exit
