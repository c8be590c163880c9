"""Changes a part's controls while a simulation runs."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .problems import Checker


def set_controls(
    name: str, record: Any, limits: Mapping[str, tuple[float, float, str]], values: Mapping[str, Any]
) -> None:
    """All or nothing."""
    check = Checker(name)
    for control, value in values.items():
        if control in limits or check.choice("a control", control, limits):
            check.number(control.replace("_", " "), value, *limits[control])
    check.raise_if_failed()
    for control, value in values.items():
        record[control] = value
