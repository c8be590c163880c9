"""What is wrong with a model or a run, in words for the user."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .limits import MAX_COORDINATE

_NUMBERS = (float, int, np.number)


@dataclass(frozen=True)
class Problem:
    """`subject` names the body, joint or setting. An error prevents simulating; a warning does not."""

    subject: str
    message: str
    is_error: bool = field(default=True, kw_only=True)

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}"


class DrawbarError(Exception):
    """The base of the errors that Drawbar raises about a model, a scene or a run."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class ModelError(DrawbarError, ValueError):
    """The input cannot be simulated."""


class SimulationError(DrawbarError, ArithmeticError):
    """A step gave no finite result. The bodies stay where they were before it failed."""


class Checker:
    """Collects the problems of one subject. Each check returns whether the value passed."""

    def __init__(self, subject: str, problems: list[Problem] | None = None) -> None:
        self.subject = subject
        self.problems = [] if problems is None else problems

    def require(self, condition: Any, message: str) -> bool:
        if not condition:
            self.problems.append(Problem(self.subject, message))
        return bool(condition)

    def warn_unless(self, condition: Any, message: str) -> None:
        if not condition:
            self.problems.append(Problem(self.subject, message, is_error=False))

    def number(
        self, label: str, value: Any, lowest: float = -math.inf, highest: float = math.inf, unit: str = ""
    ) -> bool:
        if not isinstance(value, _NUMBERS):
            return self.require(False, f"{label} is {value!r}. Give a number.")
        if lowest <= value <= highest:
            return True
        unit = f" {unit}" if unit else ""
        wanted = f"from {lowest:g} to {highest:g}{unit}" if highest < math.inf else f"of at least {lowest:g}{unit}"
        return self.require(False, f"{label} is {value:g}{unit}. Give a value {wanted}.")

    def whole_number(self, label: str, value: Any, lowest: int, highest: int) -> bool:
        is_whole = isinstance(value, int | np.integer)
        return self.require(is_whole, f"{label} is {value!r}. Give a whole number.") and self.number(
            label, value, lowest, highest
        )

    def choice(self, label: str, value: Any, options: Iterable[str]) -> bool:
        names = list(options)
        return self.require(value in names, f"{label} is {value!r}. Choose from {', '.join(names)}.")

    def vector(self, label: str, value: Any, lowest: float, highest: float, unit: str = "", count: int = 3) -> bool:
        if not (hasattr(value, "__len__") and len(value) == count):
            return self.require(False, f"{label} is {value!r}. Give {count} numbers.")
        for part in value:  # the usual case, without making labels
            if type(part) is not float or not lowest <= part <= highest:
                break
        else:
            return True
        return all(
            self.number(f"{label} {axis}", part, lowest, highest, unit)
            for axis, part in zip("WXYZ" if count == 4 else "XYZ"[:count], value, strict=True)
        )

    def pose(self, position: Any, orientation: Any) -> bool:
        return (
            self.vector("position", position, -MAX_COORDINATE, MAX_COORDINATE, "m")
            and self.vector("orientation", orientation, -1e6, 1e6, count=4)
            and self.require(
                math.hypot(*orientation) > 1e-9, "orientation is all zeros. Give a quaternion (w, x, y, z)."
            )
        )

    def raise_if_failed(self) -> None:
        if self.problems:
            raise ModelError(self.problems)
