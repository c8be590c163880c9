"""Reads and steers a mouse spring in a running simulation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..problems import Checker
from .feature import SPRING_SETTINGS, MouseSprings
from .model import MouseSpring


class MouseSpringHandle:
    """Made by `Simulation.mouse_spring`."""

    def __init__(self, springs: MouseSprings, spring: MouseSpring) -> None:
        self._springs, self._spring = springs, spring
        self._record: Any = springs.records[springs.index_of[spring]]

    @property
    def force(self) -> np.ndarray:
        """What it exerts on the body, in the world."""
        return np.array(self._record["force"])

    @property
    def target(self) -> np.ndarray:
        return np.array(self._record["target"])

    def set(self, **settings: Any) -> None:
        """Change any of its fields but the name and the body, from the next step on."""
        check, record = Checker(self._spring.name), self._record
        for name in settings:
            check.choice("a setting of its mouse spring", name, SPRING_SETTINGS)
        check.raise_if_failed()
        replace(self._spring, **settings)._check_settings(check)
        check.raise_if_failed()
        was_enabled = bool(record["enabled"])
        for name, value in settings.items():
            record[name] = value
        if record["enabled"] != was_enabled:
            record["has_history"], record["force"] = False, 0.0
            self._springs.list_pulling()
            self._springs.world.disturb(int(record["body"]))
