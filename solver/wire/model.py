"""A wire and the nodes of its route."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from ..bodies import Body
from ..limits import MAX_FORCE, MAX_SIZE, MAX_SPEED, MAX_WIRE_LENGTH, MAX_WIRE_MASSES, MAX_WRAP_TURNS
from ..materials import Material
from ..merging.model import MergeProperties, check_merge_properties
from ..problems import Checker
from ..routes import RouteNode, check_route, check_section


@dataclass(eq=False, kw_only=True)
class WireNode(RouteNode):
    """The base of a wire's nodes."""


@dataclass(eq=False, kw_only=True)
class _End(WireNode):
    def _check(self, check: Checker, index: int, count: int) -> None:
        super()._check(check, index, count)
        check.require(
            index in (0, count - 1),
            "only the first and the last node can hold the wire. Make it an eye, or use a wire on each side of it.",
        )


@dataclass(eq=False, kw_only=True)
class _Inner(WireNode):
    def _check(self, check: Checker, index: int, count: int) -> None:
        super()._check(check, index, count)
        check.require(0 < index < count - 1, "the wire cannot end in it. Add a node beyond it, or make it fixed.")


@dataclass(eq=False, kw_only=True)
class FreeNode(WireNode):
    """The wire starts out through here, and is not held."""


@dataclass(eq=False, kw_only=True)
class FixedNode(_End):
    """An end that is tied on, and swivels."""


@dataclass(eq=False, kw_only=True)
class ConnectingNode(_End):
    """An end that is clamped. The wire leaves along the node's Z, and passes its bending to the body."""


@dataclass(eq=False, kw_only=True)
class EyeNode(_Inner):
    """The wire slides through here. Friction follows the capstan law over the angle by which it turns."""

    friction: float = 0.0

    def _check(self, check: Checker, index: int, count: int) -> None:
        super()._check(check, index, count)
        check.number("friction", self.friction, 0.0, 1e3)


@dataclass(eq=False, kw_only=True)
class AroundNode(_Inner):
    """The wire is led round a circle about the node's Z, and pulled tight onto the shapes there.

    It takes the side that is away from the nodes before and after, or with `flip` the other one, and
    makes `turns` more whole turns. After that the shapes carry the wire. With `has_flanges`, a round shape
    there that has no groove keeps this wire from sliding off its ends.
    """

    radius: float = 0.0
    flip: bool = False
    turns: int = 0
    has_flanges: bool = False

    def _check(self, check: Checker, index: int, count: int) -> None:
        super()._check(check, index, count)
        check.number("radius", self.radius, 0.0, MAX_SIZE, "m")
        check.whole_number("turns", self.turns, 0, MAX_WRAP_TURNS)


@dataclass(eq=False, kw_only=True)
class WinchNode(_End):
    """An end with `stored_length` more wire. Speeds and forces are positive when they pay out.

    The motor's force stays between `min_force`, by default −`max_force`, and that. Without it the winch
    runs free. The brake resists any motion with up to `brake_force`, and an endless one holds the motor too.
    """

    stored_length: float = 10.0
    enabled: bool = True
    speed: float = 0.0
    min_force: float | None = None
    max_force: float = math.inf
    brake_force: float = 0.0

    def _check(self, check: Checker, index: int, count: int) -> None:
        super()._check(check, index, count)
        check.number("stored length", self.stored_length, 0.0, MAX_WIRE_LENGTH, "m")
        check.number("winch speed", self.speed, -MAX_SPEED, MAX_SPEED, "m/s")
        check.number("brake force", self.brake_force, 0.0, math.inf, "N")
        if check.number("max force", self.max_force, 0.0, math.inf, "N") and self.min_force is not None:
            check.number("min force", self.min_force, -math.inf, 0.0, "N")


class WirePreset(StrEnum):
    STEEL_ROPE = "STEEL_ROPE"
    FIBRE_ROPE = "FIBRE_ROPE"
    CHAIN = "CHAIN"


# Density, stretch modulus, bend modulus and friction, all over the full circle. A chain's diameter is
# the width of its links, 3.5 times that of their bar d: it weighs 20,000 d² kg/m and has EA = 8.5e10 d² N.
PRESETS = {
    WirePreset.STEEL_ROPE: (7800.0, 9.8e10, 1e9, 0.3),
    WirePreset.FIBRE_ROPE: (900.0, 3e9, 1e7, 0.5),
    WirePreset.CHAIN: (2080.0, 8.8e9, 0.0, 0.5),
}


def _preset_fields(preset: WirePreset) -> dict[str, Any]:
    density, stretch, bend, friction = PRESETS[preset]
    material = Material(name=preset.replace("_", " ").capitalize(), density=density, friction=friction)
    return {"material": material, "stretch_modulus": stretch, "bend_modulus": bend}


@dataclass(eq=False, kw_only=True)
class Wire:
    """A rope that stretches and bends, and has no twist. The defaults are those of a steel rope.

    It starts unstretched along its route, or with a `length` that much wire is out, and what the route
    does not need hangs down. It has about `resolution` masses a metre, and between 8 and `max_masses` in
    all. Under tension it has fewer: a wave must take over 1 / `scale_constant` steps between two.
    The damping times are damping over stiffness, and `linear_damping` is a rate per second.
    """

    route: list[WireNode]
    name: str = "Wire"
    radius: float = 0.015
    length: float | None = None
    material: Material = field(default_factory=lambda: _preset_fields(WirePreset.STEEL_ROPE)["material"])
    stretch_modulus: float = PRESETS[WirePreset.STEEL_ROPE][1]
    bend_modulus: float = PRESETS[WirePreset.STEEL_ROPE][2]
    stretch_damping_time: float = 0.05
    bend_damping_time: float = 0.1
    linear_damping: float = 0.0
    resolution: float = 1.5
    max_masses: int = 200
    scale_constant: float = 0.35
    break_tension: float = math.inf
    groups: tuple[str, ...] = ()
    merge_properties: MergeProperties | None = None

    @classmethod
    def from_preset(cls, preset: WirePreset, **fields: Any) -> Wire:
        return cls(**(_preset_fields(WirePreset(preset)) | fields))

    def _check(self, check: Checker, bodies: set[Body]) -> None:
        check_merge_properties(check, self.merge_properties)
        check.number("stretch modulus", self.stretch_modulus, 1.0, MAX_FORCE, "Pa")
        check.number("bend modulus", self.bend_modulus, 0.0, MAX_FORCE, "Pa")
        check.number("stretch damping time", self.stretch_damping_time, 0.0, 1e3, "s")
        check.number("bend damping time", self.bend_damping_time, 0.0, 1e3, "s")
        check.number("linear damping", self.linear_damping, 0.0, 1e9, "/s")
        check.number("resolution", self.resolution, 1e-6, 1e6, "/m")
        check.whole_number("max masses", self.max_masses, 8, MAX_WIRE_MASSES)
        check.number("scale constant", self.scale_constant, 0.01, 0.7)
        check.number("break tension", self.break_tension, 1e-9, math.inf, "N")
        if check_section(check, self.radius, self.material, self.groups):
            check_route(check, self.route, WireNode, bodies, self.radius)
            if self.length is not None:
                check.number("length", self.length, self.radius, MAX_WIRE_LENGTH, "m")
