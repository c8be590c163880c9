"""Reads, writes and copies whole groups of settings."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import Any

import bpy

# These only show another setting, or say what a list shows.
_DERIVED = ("rna_type", "shown_", "active_", "diameter", "format_version")
_LENGTH_POWERS = {"LENGTH": 1, "VELOCITY": 1, "ACCELERATION": 1, "AREA": 2, "VOLUME": 3}


def stored_fields(settings: Any, skipped: Collection[str] = ()) -> Iterator[Any]:
    for field in settings.bl_rna.properties:
        if not field.identifier.startswith(_DERIVED) and field.identifier not in skipped:
            yield field


def _is_group(field: Any) -> bool:
    return field.type == "POINTER" and field.is_readonly


def copy_values(source: Any, target: Any, skipped: Collection[str] = ()) -> None:
    """The names in `skipped` are left alone at any depth."""
    for field in stored_fields(source, skipped):
        name = field.identifier
        if not (source.is_property_set(name, ghost=False) or target.is_property_set(name, ghost=False)):
            continue
        value = getattr(source, name)
        if _is_group(field):
            copy_values(value, getattr(target, name), skipped)
        elif field.type == "COLLECTION":
            getattr(target, name).clear()
            for item in value:
                copy_values(item, getattr(target, name).add(), skipped)
        elif value is None or value != target.id_data:
            setattr(target, name, value)


def _scaled(field: Any, value: Any, metres_per_unit: float) -> Any:
    factor = metres_per_unit ** _LENGTH_POWERS.get(field.unit, 0) if field.type == "FLOAT" else 1
    if getattr(field, "is_array", False):
        return [part * factor if field.type == "FLOAT" else part for part in value]
    return value * factor if field.type == "FLOAT" else value


def plain_values(settings: Any, metres_per_unit: float, skipped: Collection[str] = ()) -> dict[str, Any]:
    """By their paths, in SI. Lists and references to data-blocks are left out."""
    values: dict[str, Any] = {}
    for field in stored_fields(settings, ("name", *skipped)):
        name = field.identifier
        if _is_group(field):
            inner = plain_values(getattr(settings, name), metres_per_unit, skipped)
            values |= {f"{name}.{path}": value for path, value in inner.items()}
        elif field.type not in {"POINTER", "COLLECTION"}:
            values[name] = _scaled(field, getattr(settings, name), metres_per_unit)
    return values


def _field_at(settings: Any, path: str) -> tuple[bpy.types.PropertyGroup, Any]:
    way, _, name = path.rpartition(".")
    owner = settings.path_resolve(way) if way else settings
    return owner, owner.bl_rna.properties[name]


def suits(settings: Any, path: str, value: Any) -> bool:
    """Whether the setting can take it. The path is one that `plain_values` gives."""
    field = _field_at(settings, path)[1]
    if field.type == "ENUM":
        return isinstance(value, str) and value in field.enum_items
    if field.type == "STRING":
        return isinstance(value, str)
    parts = value if field.is_array and isinstance(value, list) else [value]
    kinds = {"BOOLEAN": (bool,), "INT": (int,), "FLOAT": (int, float)}[field.type]
    largest = 2**31 - 1 if field.type == "INT" else 3.5e38
    return len(parts) == max(1, field.array_length) and all(
        type(part) in kinds and abs(part) <= largest for part in parts
    )


def set_plain_values(settings: Any, values: dict[str, Any], metres_per_unit: float) -> None:
    for path, value in values.items():
        owner, field = _field_at(settings, path)
        setattr(owner, field.identifier, _scaled(field, value, 1 / metres_per_unit))
    settings.id_data.update_tag()
