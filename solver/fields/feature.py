"""Builds a model's force fields into a world."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..jit import zeros
from ..math import poses
from ..model import Model
from ..problems import Checker
from .kernels import FieldRecord, write_field_loads
from .model import FieldShape, ForceField

_COPIED = ("position", "strength", "is_wind", "power", "falloff_length", "min_distance", "max_distance", "side")


class ForceFields(Feature):
    kernels = (write_field_loads,)
    looks_everywhere = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.force_fields)

    def __init__(self, model: Model, world: World) -> None:
        self._world = world
        self.index_of = {field: index for index, field in enumerate(model.force_fields)}
        self._records = zeros(FieldRecord, len(model.force_fields))
        self._weights: Any = np.array([body.field_weight for body in model.bodies], float)
        world.bodies["is_loaded"][:-1] |= self._weights != 0
        for record, field in zip(self._records, model.force_fields, strict=True):
            for name in _COPIED:
                record[name] = getattr(field, name)
            record["orientation"] = poses.pose(field.position, field.orientation)[3:]
            record["shape"] = list(FieldShape).index(field.shape)

    def change(self, field: ForceField, settings: dict[str, Any]) -> None:
        check = Checker(field.name)
        changed = replace(field, **settings)
        changed._check(check)
        check.raise_if_failed()
        record = self._records[self.index_of[field]]
        for name, value in settings.items():
            record[name] = poses.pose(changed.position, value)[3:] if name == "orientation" else value

    def state(self) -> Iterator[Any]:
        yield self._records

    def write_loads(self) -> None:
        write_field_loads(self._world.bodies, self._weights, self._records)
