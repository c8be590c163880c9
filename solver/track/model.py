"""Tracks, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from enum import StrEnum

from ..bodies import Body
from ..limits import MAX_FORCE, MAX_SHOES, MAX_SIZE, MAX_TRACK_WHEELS, MIN_SIZE
from ..materials import Material
from ..problems import Checker
from ..wheel.outline import RoundPart

MIN_SHOES, MAX_SHOES_PER_SEGMENT = 3, 32


class TrackWheelModel(StrEnum):
    SPROCKET = "SPROCKET"
    """Has teeth, which hold and guide the track. A vehicle drives and brakes it."""
    IDLER = "IDLER"
    """Has teeth, and runs free."""
    ROLLER = "ROLLER"
    """Only touches."""

    @classmethod
    def from_name(cls, name: str) -> TrackWheelModel:
        return next((model for model in cls if model.lower() in name.lower()), cls.ROLLER)


@dataclass(eq=False, kw_only=True)
class TrackWheel(RoundPart):
    """Its radius reaches to the shoes' inner face. Without a `model`, that comes from the body's name."""

    model: TrackWheelModel | None = None

    def _model(self) -> TrackWheelModel:
        return TrackWheelModel(self.model) if self.model else TrackWheelModel.from_name(self.body.name)


@dataclass(eq=False, kw_only=True)
class TrackProperties:
    """How the shoes are hinged, held and merged. Compliances are those of one hinge, in m/N and rad/(N·m).

    Without a `stretch_compliance`, the weight of the whole machine would stretch the track by 1%. The other
    three are by default next to rigid. A hinge folds by `max_wrap` round a wheel, and by `max_back_bend` the other way.
    Its friction is a torque of `hinge_friction` · a hundredth of the pitch · the tension, which counts as at
    least `min_friction_tension`. Teeth hold the pins in the share `engagement` of a wheel's wrap.

    With `merge_shoes`, runs of up to `shoes_per_segment` move as one body while the hinges round them are
    within `merge_angle` of straight, and with `reduce_contacts` they stand on their corners only. Shoes that
    are seated on a sprocket or an idler move as one body with it.
    """

    stretch_compliance: float | None = None
    side_compliance: float | None = None
    twist_compliance: float | None = None
    side_bend_compliance: float | None = None
    damping_time: float = 0.01
    max_wrap: float = math.radians(120)
    max_back_bend: float = math.radians(20)
    hinge_friction: float = 1.0
    min_friction_tension: float = 0.0
    engagement: float = 0.8
    merge_shoes: bool = False
    shoes_per_segment: int = 16
    merge_angle: float = math.radians(4)
    reduce_contacts: bool = True

    def _compliances(self) -> dict[str, float | None]:
        return {name: getattr(self, f"{name}_compliance") for name in ("stretch", "side", "twist", "side_bend")}

    def _check(self, check: Checker) -> None:
        for name, compliance in self._compliances().items():
            if compliance is not None:
                check.number(f"{name.replace('_', ' ')} compliance", compliance, 1e-15, 1e6)
        for names, highest, unit in (
            (("damping_time",), 1e3, "s"),
            (("max_wrap", "max_back_bend"), math.pi + 1e-6, "rad"),
            (("hinge_friction",), 1e3, ""),
            (("min_friction_tension",), MAX_FORCE, "N"),
            (("engagement",), 1.0, ""),
            (("merge_angle",), 0.5, "rad"),
        ):
            for name in names:
                check.number(name.replace("_", " "), getattr(self, name), 0.0, highest, unit)
        check.whole_number("shoes per segment", self.shoes_per_segment, 2, MAX_SHOES_PER_SEGMENT)


@dataclass(eq=False, kw_only=True)
class Track:
    """Runs round the hull of its wheels, in the plane of the first sprocket, or else idler, or else roller.

    The tension at the start is `tension`, or comes from shortening each shoe by `tension_distance`, which is
    negative for slack. With neither it is a tenth of the machine's weight, and at least the track's own.
    Across the track, friction is `sideways_grip` times that along it.
    """

    name: str = "Track"
    wheels: list[TrackWheel]
    shoe_count: int = 64
    width: float = 0.35
    thickness: float = 0.05
    material: Material = field(default_factory=lambda: Material(density=7800.0, friction=0.8))
    sideways_grip: float = 0.6
    tension: float | None = None
    tension_distance: float | None = None
    properties: TrackProperties = field(default_factory=TrackProperties)
    groups: tuple[str, ...] = ()

    def _check_settings(self, check: Checker, members: set[Body]) -> bool:
        known = len(check.problems)
        check.whole_number("the number of shoes", self.shoe_count, MIN_SHOES, MAX_SHOES)
        check.number("width", self.width, MIN_SIZE, MAX_SIZE, "m")
        check.number("thickness", self.thickness, MIN_SIZE, MAX_SIZE, "m")
        check.number("sideways grip", self.sideways_grip, 1e-3, 1e3)
        if self.tension is not None:
            check.number("tension", self.tension, 0.0, MAX_FORCE, "N")
        if self.tension_distance is not None:
            check.number("tension distance", self.tension_distance, -MAX_SIZE, MAX_SIZE, "m")
            check.require(self.tension is None, "tension and tension distance say the same. Give one of them.")
        check.require(not isinstance(self.groups, str), f"groups is {self.groups!r}. Give a tuple of names.")
        for part, kind in ((self.material, Material), (self.properties, TrackProperties)):
            if check.require(isinstance(part, kind), f"{part!r} is no {kind.__name__}."):
                part._check(check)
        count = len(self.wheels)
        check.require(count, "it has no wheels. Add those that it runs round.")
        if check.require(count <= MAX_TRACK_WHEELS, f"it has {count:,} wheels; the limit is {MAX_TRACK_WHEELS:,}."):
            for wheel in self.wheels:
                if check.require(isinstance(wheel, TrackWheel), f"{wheel!r} is among its wheels. Give TrackWheels."):
                    wheel._check_circle(check, members)
                    if wheel.model is not None:
                        check.choice("a wheel's model", wheel.model, TrackWheelModel)
        return len(check.problems) == known
