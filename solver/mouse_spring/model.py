"""Mouse springs, as a model describes them."""

from __future__ import annotations

from dataclasses import dataclass

from ..bodies import Body, Motion
from ..limits import MAX_COORDINATE, MAX_FORCE, MAX_SPEED
from ..problems import Checker
from ..shapes.base import Vector


@dataclass(eq=False, kw_only=True)
class MouseSpring:
    """Pulls `anchor`, a point in the body's own frame, towards `target`, which moves through the world at `velocity`.

    It has no rest length. Stiffness is in N/m, and damping in N·s/m of the speed relative to the target.
    While it is not enabled, the simulation has the same bits as one without it.
    """

    name: str = "Mouse Spring"
    body: Body
    enabled: bool = True
    anchor: Vector = (0.0, 0.0, 0.0)
    target: Vector = (0.0, 0.0, 0.0)
    velocity: Vector = (0.0, 0.0, 0.0)
    stiffness: float = 300.0
    damping: float = 100.0

    def _check(self, check: Checker, members: set[Body]) -> None:
        check.require(
            self.body in members and self.body.motion != Motion.STATIC,
            "its mouse spring must pull a body of the model that is not static.",
        )
        self._check_settings(check)

    def _check_settings(self, check: Checker) -> None:
        check.vector("the mouse spring's anchor", self.anchor, -MAX_COORDINATE, MAX_COORDINATE, "m")
        check.vector("the mouse spring's target", self.target, -MAX_COORDINATE, MAX_COORDINATE, "m")
        check.vector("the mouse spring's velocity", self.velocity, -MAX_SPEED, MAX_SPEED, "m/s")
        check.number("the mouse spring's stiffness", self.stiffness, 0.0, MAX_FORCE, "N/m")
        check.number("the mouse spring's damping", self.damping, 0.0, MAX_FORCE, "N·s/m")
