"""Emitters and sinks, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from ..bodies import Body
from ..limits import MAX_SPEED
from ..shapes.base import Vector

EMITTER_CONTROLS = {"rate": (0.0, 1e30, "/s"), "spread": (0.0, MAX_SPEED, "m/s")}
# Each template has room for this much more than its share of the bodies, and for so many besides.
_SPARE_SHARE, _SPARE_BODIES = 1.25, 8


class Quantity(StrEnum):
    COUNT = "COUNT"
    VOLUME = "VOLUME"
    MASS = "MASS"


@dataclass(eq=False, kw_only=True)
class Template:
    """Copies of `body` are emitted, as dynamic bodies. It need not be in the model, and its velocity is ignored."""

    body: Body
    weight: float = 1.0

    def _amount(self, quantity: Quantity) -> float:
        if quantity == Quantity.VOLUME:
            return sum(shape._solid().volume for shape in self.body._massive_shapes())
        return self.body.mass_properties().mass if quantity == Quantity.MASS else 1.0


@dataclass(eq=False, kw_only=True)
class Emitter:
    """Makes bodies wholly inside the sensor shapes of `body`, where they overlap nothing.

    `rate` is per second, and like `maximum` it is of `quantity`: bodies, m³ or kg. The templates' weights are shares
    of `weight_quantity`. A new body has `velocity`, along the axes of `body` and on top of its motion, and a random
    one of up to `spread`. It is turned at random if `turns` is set, and else as its template is in the world, taken
    along the axes of `body`. The run fails if about `max_bodies` are alive and another is due.
    """

    body: Body
    templates: list[Template] = field(default_factory=list)
    rate: float = 100.0
    quantity: Quantity = Quantity.COUNT
    maximum: float = math.inf
    weight_quantity: Quantity = Quantity.COUNT
    velocity: Vector = (0.0, 0.0, 0.0)
    spread: float = 0.1
    turns: bool = True
    seed: int = 0
    max_bodies: int = 5000

    @property
    def name(self) -> str:
        return getattr(self.body, "name", "Emitter")

    def _shares(self) -> np.ndarray:
        """Of the count."""
        shares = np.array([template.weight / template._amount(self.weight_quantity) for template in self.templates])
        return shares / shares.sum()

    def _amounts(self) -> np.ndarray:
        return np.array([template._amount(self.quantity) for template in self.templates])

    def _capacities(self) -> list[int]:
        shares = self._shares()
        most = min(self.max_bodies, self.maximum / (shares @ self._amounts()))
        return [
            min(math.ceil(most * share * _SPARE_SHARE + _SPARE_BODIES), self.max_bodies) if share else 0
            for share in shares
        ]


@dataclass(eq=False, kw_only=True)
class Sink:
    """Takes the emitted bodies that touch a shape of `body`: all, or those whose template's body is listed."""

    body: Body
    templates: list[Body] | None = None
    enabled: bool = True

    @property
    def name(self) -> str:
        return getattr(self.body, "name", "Sink")
