"""What shapes are made of, and how two materials behave in contact."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING

from .problems import Checker

if TYPE_CHECKING:
    from .bodies import Body
    from .shapes.base import Vector

_MAX_FRICTION = 1e3


@dataclass(frozen=True, kw_only=True)
class Material:
    """Two materials in contact use the geometric means of their frictions and the larger restitution.

    `friction` acts while sliding, and also at rest unless `static_friction` is given. Materials
    with equal fields are the same material, so `name` tells apart two that are otherwise alike.
    """

    name: str = ""
    density: float = 1000.0
    friction: float = 0.5
    static_friction: float | None = None
    restitution: float = 0.0

    def _check(self, check: Checker) -> None:
        check.number("density", self.density, 1e-6, 1e9, "kg/m³")
        if check.number("friction", self.friction, 0.0, _MAX_FRICTION) and self.static_friction is not None:
            check.number("static friction", self.static_friction, self.friction, _MAX_FRICTION)
        check.number("restitution", self.restitution, 0.0, 1.0)


class FrictionModel(StrEnum):
    CONE = "CONE"
    """Coulomb's law. With two coefficients, the limit is an ellipse."""
    SCALE_BOX = "SCALE_BOX"
    """Each of the two directions has a limit of its own, in proportion to the normal force."""
    BOX = "BOX"
    """As SCALE_BOX, from the normal force of the substep before."""
    CONSTANT_NORMAL_FORCE = "CONSTANT_NORMAL_FORCE"
    """As SCALE_BOX, from `ContactMaterial.normal_force`."""


class FrictionFrame(StrEnum):
    """What the primary direction turns with: the shape of the first or the second material, or nothing."""

    FIRST = "FIRST"
    SECOND = "SECOND"
    WORLD = "WORLD"


class SolveType(StrEnum):
    AUTO = "AUTO"
    DIRECT = "DIRECT"
    ITERATIVE = "ITERATIVE"
    SPLIT = "SPLIT"
    """Normal forces directly, friction iteratively. For contacts only."""
    DIRECT_AND_ITERATIVE = "DIRECT_AND_ITERATIVE"
    """Directly, and once more among the iteratively solved contacts, so that a pile feels it."""


class ReductionMode(StrEnum):
    """Over what the contact points are thinned out."""

    NONE = "NONE"
    SHAPE = "SHAPE"
    BODY = "BODY"


class ReductionLevel(StrEnum):
    """Keeps 8, 4 or 3 points for each direction in which the two touch."""

    MINIMAL = "MINIMAL"
    MODERATE = "MODERATE"
    AGGRESSIVE = "AGGRESSIVE"


@dataclass(eq=False, kw_only=True)
class ContactMaterial:
    """Overrides how `first` and `second` behave where they touch. None leaves a value to the materials.

    `direction`, in `direction_frame`, is the primary direction of friction; the secondary one lies
    across it. A viscosity is the speed of slip per force, in m/(N·s). Rolling and twisting resistance
    are torque per normal force, in metres. Forces are those of a whole pair of shapes. With a
    `youngs_modulus` the contact is a spring, and `damping_time` its damping over its stiffness.
    """

    first: Material
    second: Material
    friction: float | None = None
    static_friction: float | None = None
    restitution: float | None = None

    friction_model: FrictionModel = FrictionModel.CONE
    normal_force: float = 0.0
    max_friction_force: float = math.inf
    viscosity: float = 0.0
    direction: Vector | None = None
    direction_frame: FrictionFrame | Body = FrictionFrame.FIRST
    secondary_friction: float | None = None
    secondary_viscosity: float | None = None
    rolling_resistance: float = 0.0
    twisting_resistance: float = 0.0

    youngs_modulus: float | None = None
    damping_time: float = 0.075
    use_contact_area: bool = False
    adhesive_force: float = 0.0
    adhesive_overlap: float = 0.0

    reduction_mode: ReductionMode = ReductionMode.SHAPE
    reduction_level: ReductionLevel = ReductionLevel.MODERATE
    solve_type: SolveType = SolveType.AUTO

    @property
    def name(self) -> str:
        return " and ".join(getattr(side, "name", "") or "an unnamed material" for side in (self.first, self.second))

    def _check(self, check: Checker, bodies: set[Body]) -> None:
        check.require(
            isinstance(self.first, Material) and isinstance(self.second, Material),
            "first and second must be materials.",
        )
        for names, lowest, highest, unit in (
            (("friction", "secondary_friction"), 0.0, _MAX_FRICTION, ""),
            (("restitution",), 0.0, 1.0, ""),
            (("normal_force", "adhesive_force"), 0.0, 1e18, "N"),
            (("max_friction_force",), 0.0, math.inf, "N"),
            (("viscosity", "secondary_viscosity"), 0.0, 1e12, "m/(N·s)"),
            (("rolling_resistance", "twisting_resistance", "adhesive_overlap"), 0.0, 1e3, "m"),
            (("youngs_modulus",), 1e-3, 1e18, "Pa"),
            (("damping_time",), 0.0, 1e3, "s"),
        ):
            for name in names:
                if getattr(self, name) is not None or getattr(type(self), name) is not None:
                    check.number(name.replace("_", " "), getattr(self, name), lowest, highest, unit)
        if self.static_friction is not None and check.require(
            isinstance(self.friction, int | float), "it has a static friction but no friction. Give both."
        ):
            check.number("static friction", self.static_friction, self.friction or 0.0, _MAX_FRICTION)
        check.choice("friction model", self.friction_model, FrictionModel)
        check.choice("reduction mode", self.reduction_mode, ReductionMode)
        check.choice("reduction level", self.reduction_level, ReductionLevel)
        check.choice("solve type", self.solve_type, SolveType)
        if isinstance(self.direction_frame, str):
            check.choice("direction frame", self.direction_frame, FrictionFrame)
        else:
            check.require(self.direction_frame in bodies, "its direction turns with a body that is not in the model.")
        if self.direction is None:
            check.require(
                self.secondary_friction is None and self.secondary_viscosity is None,
                "it has secondary values but no direction. Give the primary direction.",
            )
        elif check.vector("direction", self.direction, -1e30, 1e30):
            check.require(math.hypot(*self.direction) > 1e-30, "its direction is zero. Give the primary direction.")
