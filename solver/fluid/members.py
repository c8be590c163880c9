"""Which shapes meet which fluid, and with what parameters."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..bodies import Body
from ..shapes.base import Shape
from .model import Aerodynamics, Hydrodynamics, Tessellation, Water

if TYPE_CHECKING:
    from ..model import Model


class Member(NamedTuple):
    """A body in water or in air."""

    body: Body
    parameters: Hydrodynamics | Aerodynamics
    shapes: list[tuple[Shape, Hydrodynamics | Aerodynamics]]


class Membership:
    def __init__(self, model: Model) -> None:
        self._waters = model.waters
        self.in_water: dict[Any, Hydrodynamics] = {
            each: entry for entry in model.hydrodynamics for each in entry.objects
        }
        # An emitter's copies are known by the list of shapes that they share with their template.
        self._templates = {id(each.body.shapes): each.body for emitter in model.emitters for each in emitter.templates}
        self.in_air: dict[Any, Aerodynamics] = {each: entry for entry in model.aerodynamics for each in entry.objects}
        pairs = [way for pair in model.disabled_pairs for way in (pair, pair[::-1])]
        self._dry = {water: {second for first, second in pairs if first in water.groups} for water in model.waters}
        self.default, self.coarse = Hydrodynamics(), Hydrodynamics(tessellation=Tessellation.LOW)

    def wets(self, water: Water, groups: Collection[str]) -> bool:
        return self._dry[water].isdisjoint(groups)

    def waters_of(self, shapes: Sequence[tuple[Shape, Any]]) -> list[bool]:
        return [any(self.wets(water, shape.groups) for shape, _ in shapes) for water in self._waters]

    def afloat(self, body: Body, default: Hydrodynamics | None = None) -> Member:
        own = self.in_water.get(self._templates.get(id(body.shapes), body), default or self.default)
        shapes = [shape for shape in body._massive_shapes() if shape._can_be_dynamic]
        wet = [shape for shape in shapes if any(self.wets(water, shape.groups) for water in self._waters)]
        return Member(body, own, [(shape, self.in_water.get(shape, own)) for shape in wet])

    def aloft(self, body: Body) -> Member:
        own = self.in_air.get(self._templates.get(id(body.shapes), body))
        shapes = [(shape, self.in_air.get(shape, own)) for shape in body._massive_shapes() if shape._can_be_dynamic]
        exposed: list[tuple[Shape, Any]] = [(shape, entry) for shape, entry in shapes if entry]
        return Member(body, own or (exposed[0][1] if exposed else Aerodynamics()), exposed)
