"""What to record."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..bodies import Motion
from ..joints.model import Coupling
from ..limits import MAX_WIRE_LENGTH
from ..problems import Checker
from ..wire.model import WinchNode
from .readings import READINGS, SOLIDS, Reading, kind_of, winches_of

_COMPONENTS = ("X", "Y", "Z", "LENGTH")


def either(kinds: tuple[str, ...]) -> str:
    names = [f"{'an' if kind[0] == 'e' else 'a'} {kind}" if kind else "the whole simulation" for kind in kinds]
    return " or ".join(filter(None, (", ".join(names[:-1]), names[-1])))


@dataclass(eq=False, kw_only=True)
class Probe:
    """One reading of one part of a model, or of the whole if `subject` is None.

    `reading` is a name such as "TENSION", or a function that takes the simulation and gives a number in `unit`.
    `component` picks "X", "Y", "Z" or "LENGTH" from a vector. Contacts and overlaps can be limited to those with one
    `other`. A joint is read along its first axis, a wire on its first winch, and a line's load where it is largest,
    unless `axis`, `winch` or a `station` in metres along the line says otherwise.
    """

    reading: str | Callable[[Any], float]
    subject: Any = None
    name: str = ""
    component: str | None = None
    other: Any = None
    axis: str | None = None
    station: float | None = None
    winch: WinchNode | None = None
    unit: str = ""

    def _title(self) -> str:
        words = getattr(self.reading, "__name__", str(self.reading)).replace("_", " ").lower()
        return self.name or " ".join(filter(None, (getattr(self.subject, "name", ""), words)))

    def _reading(self) -> Reading:
        if callable(function := self.reading):
            return Reading(("",), self.unit, lambda simulation, _: lambda: float(function(simulation)))
        return READINGS[function]

    def _parts(self) -> str:
        return "" if self.component else self._reading().parts

    def _unit(self) -> str:
        reading, joint, axis = self._reading(), self.subject, self.axis
        if reading.angular_unit is None:
            return reading.unit
        if isinstance(joint, Coupling):
            axis, joint = joint.follower_axis, joint.follower
        return reading.unit if (axis or next(iter(joint._axes()))) == "slide" else reading.angular_unit

    def _check(self, check: Checker) -> None:
        if not callable(self.reading) and not check.choice("its reading", self.reading, READINGS):
            return
        reading, kind, subject = self._reading(), kind_of(self.subject), self.subject
        if not check.require(kind in reading.kinds, f"this reading is taken on {either(reading.kinds)}. Choose one."):
            return
        check.require(callable(self.reading) or not self.unit, "a named reading has its own unit. Leave it out.")
        for option in ("other", "axis", "station", "winch"):
            is_heeded = option == reading.option and not (option == "station" and kind == "track")
            check.require(is_heeded or getattr(self, option) is None, f"this reading takes no {option}. Leave it out.")
        if self.component is not None and check.require(reading.parts == "xyz", "this reading has no components."):
            check.choice("its component", self.component, _COMPONENTS)
        if self.other is not None:
            check.require(kind_of(self.other) in SOLIDS, f"its other side must be {either(SOLIDS)}.")
            check.require(self.other is not subject, "its other side is its own subject. Choose another.")
        if self.station is not None:
            check.number("its station", self.station, 0.0, MAX_WIRE_LENGTH, "m")
        if reading.option == "axis" and check.require(subject._axes(), f"{subject.name} has no free axis to read."):
            check.choice("its axis", self.axis or next(iter(subject._axes())), subject._axes())
        if reading.option == "winch":
            check.require(winches_of(subject), f"{subject.name} has no winch. Make one of its ends a winch.")
        if self.reading == "OVERLAP_COUNT":
            has_sensor = any(shape.is_sensor for shape in subject.shapes)
            check.require(has_sensor, f"{subject.name} has no sensor. Make one of its shapes a sensor.")
        if reading.unit == "J" and kind == "body":
            check.require(subject.motion != Motion.STATIC, f"{subject.name} is static, so it has no energy.")
