"""Copies between a dataclass of the solver's, in SI, and the settings that mirror it field by field.

Lengths in the settings are in the scene's units. A limit that may be infinite has a `use_` switch.
"""

from __future__ import annotations

import math
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

_Values = TypeVar("_Values")
_POWERS_OF_LENGTH = {"LENGTH": 1, "VELOCITY": 1, "VOLUME": 3}
# Blender stores infinity as its largest number.
_HUGE = 1e38


def _to_si(settings: Any, name: str, metres_per_unit: float) -> float:
    return metres_per_unit ** _POWERS_OF_LENGTH.get(settings.bl_rna.properties[name].unit, 0)


def read_mirrored(settings: Any, kind: type[_Values], metres_per_unit: float) -> _Values:
    values: dict[str, Any] = {}
    for field in fields(kind):  # type: ignore[arg-type]
        value = getattr(settings, field.name)
        if is_dataclass(field.default_factory):
            value = read_mirrored(value, field.default_factory, metres_per_unit)
        elif isinstance(value, float) and (value > _HUGE or not getattr(settings, f"use_{field.name}", True)):
            value = math.inf
        elif isinstance(value, float):  # in single precision, a value at its limit can lie beyond it
            value = float(f"{value * _to_si(settings, field.name, metres_per_unit):.7g}")
        values[field.name] = value
    return kind(**values)


def write_mirrored(settings: Any, values: Any, metres_per_unit: float) -> None:
    for name, value in vars(values).items():
        has_switch = hasattr(settings, f"use_{name}")
        if has_switch:
            setattr(settings, f"use_{name}", value < math.inf)
        if is_dataclass(value):
            write_mirrored(getattr(settings, name), value, metres_per_unit)
        elif settings.bl_rna.properties[name].type != "FLOAT":
            setattr(settings, name, value)
        elif value < math.inf or not has_switch:
            setattr(settings, name, value / _to_si(settings, name, metres_per_unit))
