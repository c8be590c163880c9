"""Tyres, as a model describes them."""

from __future__ import annotations

from dataclasses import dataclass

from ..bodies import Body
from ..limits import MAX_FORCE
from ..problems import Checker
from ..wheel.outline import RoundPart

TIRE_MODES = ("radial", "lateral", "bending", "torsional")


@dataclass(eq=False, kw_only=True)
class Tire(RoundPart):
    """Gives `body` few contact points, and friction that is aligned with its rolling and scaled by the two grips.

    With a `rim`, on which the wheel joint then acts, the tyre hangs on that by springs. Radial and lateral
    ones are in N/m and N·s/m, bending and torsional ones in N·m/rad and N·m·s/rad.
    """

    name: str = "Tire"
    rim: Body | None = None
    forward_grip: float = 1.0
    sideways_grip: float = 1.0
    radial_stiffness: float = 3.5e5
    radial_damping: float = 7e3
    lateral_stiffness: float = 3e5
    lateral_damping: float = 5e3
    bending_stiffness: float = 3e5
    bending_damping: float = 5e3
    torsional_stiffness: float = 3e5
    torsional_damping: float = 5e3

    def _check(self, check: Checker, members: set[Body]) -> None:
        self._check_circle(check, members)
        check.require(
            self.rim is None or (self.rim in members and self.rim is not self.body),
            "its rim must be another body of the model.",
        )
        check.number("forward grip", self.forward_grip, 1e-3, 1e3)
        check.number("sideways grip", self.sideways_grip, 1e-3, 1e3)
        for mode in TIRE_MODES:
            check.number(f"{mode} stiffness", getattr(self, f"{mode}_stiffness"), 1e-12, MAX_FORCE)
            check.number(f"{mode} damping", getattr(self, f"{mode}_damping"), 0.0, MAX_FORCE)
