"""A model's mouse springs in a world."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..jit import zeros
from ..model import Model
from .kernels import SpringRecord, advance_springs, write_spring_rows

SPRING_SETTINGS = ("enabled", "anchor", "target", "velocity", "stiffness", "damping")


class MouseSprings(Feature):
    kernels = (write_spring_rows, advance_springs)
    has_transients = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.mouse_springs)

    def __init__(self, model: Model, world: World) -> None:
        self.world, self.records = world, zeros(SpringRecord, len(model.mouse_springs))
        self.index_of = {spring: index for index, spring in enumerate(model.mouse_springs)}
        self.records["body"] = [world.index_of(spring.body) for spring in model.mouse_springs]
        for name in SPRING_SETTINGS:
            self.records[name] = [getattr(spring, name) for spring in model.mouse_springs]
        self.list_pulling()

    def list_pulling(self) -> None:
        self._pulling: Any = np.flatnonzero(self.records["enabled"])

    def start(self) -> None:
        self.world.rows.reserve_transient_pairs(len(self.records), 3 * len(self.records))

    def state(self) -> Iterator[Any]:
        yield self.records

    def restore(self, growing_state: list[Any]) -> None:
        self.list_pulling()

    def needs_every_step(self) -> bool:
        return len(self._pulling) > 0

    def write_rows(self) -> None:
        if len(self._pulling):
            write_spring_rows(self.records, self._pulling, self.world.rows.room, self.world.clock, False)

    def look_ahead(self) -> None:
        if len(self._pulling):
            write_spring_rows(self.records, self._pulling, self.world.rows.room, self.world.clock, True)

    def finish_substep(self) -> None:
        if len(self._pulling):
            advance_springs(self.records, self._pulling, self.world.rows.system, self.world.clock)
