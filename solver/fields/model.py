"""Force fields, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

from ..limits import MAX_COORDINATE, MAX_FORCE
from ..problems import Checker
from ..shapes.base import Quaternion, Vector


class FieldShape(StrEnum):
    """What a field's distances are measured from: its origin, its Z axis or its XY plane."""

    POINT = "POINT"
    LINE = "LINE"
    PLANE = "PLANE"


@dataclass(eq=False, kw_only=True)
class ForceField:
    """Pushes each dynamic body's centre of mass away from the field's shape, or along Z if it `is_wind`.

    At a distance d the force is  strength / (1 + (d − min_distance) / falloff_length)^power  newtons. It is
    whole within `min_distance`, and zero beyond `max_distance`. A `side` of 1 or −1 limits it to that sign of Z.
    """

    name: str = "Field"
    position: Vector = (0.0, 0.0, 0.0)
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    strength: float
    is_wind: bool = False
    shape: FieldShape = FieldShape.POINT
    power: float = 0.0
    falloff_length: float = 1.0
    min_distance: float = 0.0
    max_distance: float = math.inf
    side: int = 0

    def _check(self, check: Checker) -> None:
        check.pose(self.position, self.orientation)
        check.number("strength", self.strength, -MAX_FORCE, MAX_FORCE, "N")
        check.choice("shape", self.shape, FieldShape)
        check.number("falloff power", self.power, 0.0, 100.0)
        check.number("falloff length", self.falloff_length, 1e-12, MAX_COORDINATE, "m")
        check.number("least distance", self.min_distance, 0.0, MAX_COORDINATE, "m")
        check.number("greatest distance", self.max_distance, 0.0, math.inf, "m")
        check.whole_number("side", self.side, -1, 1)
