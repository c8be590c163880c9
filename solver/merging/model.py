"""When bodies merge and split, as a model describes it. Of two bodies' thresholds, the stricter counts."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, fields

from ..problems import Checker


@dataclass(eq=False, kw_only=True)
class _Thresholds:
    def _check(self, check: Checker) -> None:
        for each in fields(self):
            check.number(f"the merge threshold {each.name.replace('_', ' ')}", getattr(self, each.name), 0.0, math.inf)


@dataclass(eq=False, kw_only=True)
class ContactThresholds(_Thresholds):
    """A contact is at rest below the three speeds, in m/s; the last is the relative spin times the smaller size.

    What comes faster than `impact_speed` splits a merged body, and with `splits_on_touch` anything that touches it.
    A merged contact holds the two adhesions, in newtons, more than a real one would.
    """

    normal_speed: float = 0.01
    tangent_speed: float = 0.01
    rolling_speed: float = 0.01
    impact_speed: float = 0.01
    splits_on_touch: bool = False
    normal_adhesion: float = 0.0
    tangential_adhesion: float = 0.0


@dataclass(eq=False, kw_only=True)
class JointThresholds(_Thresholds):
    """A joint is at rest below `relative_speed`. It splits when a controller's setting changes by more than these.

    They are in metres and newtons, or in radians and newton metres.
    """

    relative_speed: float = 5e-3
    speed_change: float = 1e-5
    position_change: float = 1e-5
    range_change: float = 1e-5
    force_change: float = 0.1


@dataclass(eq=False, kw_only=True)
class MergeProperties:
    """A body that may not split stays merged until a script changes it or its carrier, or a sink takes it."""

    may_merge: bool = True
    may_split: bool = True
    contact: ContactThresholds = field(default_factory=ContactThresholds)
    joint: JointThresholds = field(default_factory=JointThresholds)


def check_merge_properties(check: Checker, properties: MergeProperties | None) -> None:
    if properties is not None and check.require(
        isinstance(properties, MergeProperties)
        and isinstance(properties.contact, ContactThresholds)
        and isinstance(properties.joint, JointThresholds),
        "its merge properties must be MergeProperties, with ContactThresholds and JointThresholds.",
    ):
        properties.contact._check(check)
        properties.joint._check(check)
