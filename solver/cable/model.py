"""A cable and the nodes of its route."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum

from ..bodies import Body
from ..limits import MAX_CABLE_SEGMENTS, MAX_FORCE
from ..materials import Material
from ..merging.model import MergeProperties, check_merge_properties
from ..problems import Checker
from ..routes import RouteNode, check_route, check_section


class Attachment(StrEnum):
    FREE = "FREE"
    """The cable starts out through the node, and is not held."""
    PINNED = "PINNED"
    """Held in place, and free to turn."""
    CLAMPED = "CLAMPED"
    """Held in place and direction, and against twisting."""


class RestShape(StrEnum):
    STRAIGHT = "STRAIGHT"
    AS_ROUTED = "AS_ROUTED"


@dataclass(eq=False, kw_only=True)
class CableNode(RouteNode):
    """If it `is_oriented`, the cable runs through it along its Z. Otherwise the route gives the direction."""

    attachment: Attachment = Attachment.CLAMPED
    is_oriented: bool = False

    def _check(self, check: Checker, index: int, count: int) -> None:
        super()._check(check, index, count)
        check.choice("attachment", self.attachment, Attachment)


@dataclass(frozen=True, kw_only=True)
class Elasticity:
    """How a cable resists stretching, bending or twisting. `damping_time` is damping over stiffness.

    `yield_stress` is the stress, at the surface and in shear for twisting, beyond which it stays deformed.
    """

    youngs_modulus: float = 1e9
    damping_time: float = 0.04
    yield_stress: float = math.inf


@dataclass(eq=False, kw_only=True)
class Cable:
    """A round rod along a smooth curve through its nodes, of `resolution` segments a metre and at least 16.

    A cable that `is_closed` goes on from its last node to its first. It starts with `initial_twist` radians
    in it, which clamps or the ring then hold. Damping is a rate per second.
    """

    route: list[CableNode]
    name: str = "Cable"
    radius: float = 0.05
    resolution: float = 5.0
    material: Material = field(default_factory=Material)
    stretch: Elasticity = Elasticity()
    bend: Elasticity = Elasticity()
    twist: Elasticity = Elasticity()
    poissons_ratio: float = 1 / 3
    rest_shape: RestShape = RestShape.STRAIGHT
    is_closed: bool = False
    initial_twist: float = 0.0
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    groups: tuple[str, ...] = ()
    merge_properties: MergeProperties | None = None

    def _check(self, check: Checker, bodies: set[Body]) -> None:
        check_merge_properties(check, self.merge_properties)
        from .layout import segment_counts  # which needs this module

        known = len(check.problems)
        for name in ("stretch", "bend", "twist"):
            own = getattr(self, name)
            if check.require(isinstance(own, Elasticity), f"its {name} is {own!r}. Give an Elasticity."):
                check.number(f"{name} Young's modulus", own.youngs_modulus, 1e-3, MAX_FORCE, "Pa")
                check.number(f"{name} damping time", own.damping_time, 0.0, 1e3, "s")
                check.number(f"{name} yield stress", own.yield_stress, 1e-3, math.inf, "Pa")
        check.number("Poisson's ratio", self.poissons_ratio, -0.99, 0.5)
        check.number("resolution", self.resolution, 1e-6, 1e6, "/m")
        check.number("initial twist", self.initial_twist, -1e6, 1e6, "rad")
        check.number("linear damping", self.linear_damping, 0.0, 1e9, "/s")
        check.number("angular damping", self.angular_damping, 0.0, 1e9, "/s")
        check.choice("rest shape", self.rest_shape, RestShape)
        if not (
            check_section(check, self.radius, self.material, self.groups)
            and check_route(check, self.route, CableNode, bodies, self.radius)
            and len(check.problems) == known
        ):
            return
        if self.is_closed and not check.require(
            len(self.route) > 2 and math.dist(self.route[0].position, self.route[-1].position) > 0.1 * self.radius,
            "a closed cable needs three nodes, and its last apart from its first. It closes by itself.",
        ):
            return
        count = sum(segment_counts(self))
        check.require(
            count <= MAX_CABLE_SEGMENTS,
            f"it would have {count:,} segments; the limit is {MAX_CABLE_SEGMENTS:,}. Lower its resolution.",
        )
        check.require(
            abs(self.initial_twist) < count,
            f"an initial twist of {self.initial_twist:g} rad is too much for {count} segments. Raise its resolution.",
        )
