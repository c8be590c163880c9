"""The inverse kinematics of the excavator's arm.

A point in the arm's plane is the complex number X + iZ, so multiplying by a unit number turns it.
"""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

BOOM, STICK, ROCKER, LINK = 5.7, 2.9, 0.62, 0.6
# On the house, whose origin is on the ground.
BOOM_FOOT, BOOM_RAM_FOOT = 0.15 + 1.9j, 0.7 + 1.3j
# On the boom and on the stick, each of which lies along X from its own foot.
BOOM_RAM_EYE, STICK_RAM_FOOT = 2.35 + 0.95j, 2.6 + 1.5j
STICK_RAM_EYE, BUCKET_RAM_FOOT, ROCKER_FOOT = -0.75 + 0.3j, 0.35 + 0.62j, 2.47 + 0.03j
# On the bucket, from its pin, with its floor level and its lip towards the machine.
BUCKET_EAR, BUCKET_LIP = 0.44 - 0.14j, -0.9 - 1.2j


class Frame(NamedTuple):
    origin: complex
    angle: float

    @classmethod
    def between(cls, origin: complex, end: complex) -> Frame:
        return cls(origin, cmath.phase(end - origin))

    def at(self, point: complex) -> complex:
        return self.origin + point * cmath.rect(1, self.angle)


def _elbow(start: complex, first: float, second: float, end: complex) -> complex:
    """Where two bars of these lengths meet, on the left of the line from `start` to `end`."""
    span, direction = cmath.polar(end - start)
    return start + cmath.rect(first, direction + math.acos((first**2 + span**2 - second**2) / (2 * first * span)))


class ArmPose(NamedTuple):
    """The stick, the rocker, the link and the bucket are a four-bar linkage, which the ram drives at its knuckle."""

    boom: Frame
    stick: Frame
    rocker: Frame
    link: Frame
    bucket: Frame

    @classmethod
    def reaching(cls, lip: complex, tilt: float) -> ArmPose:
        """`tilt` is how far the bucket's floor points down, in radians."""
        bucket = Frame(lip - BUCKET_LIP * cmath.rect(1, tilt), tilt)
        boom_head = _elbow(BOOM_FOOT, BOOM, STICK, bucket.origin)
        stick = Frame.between(boom_head, bucket.origin)
        rocker_foot, ear = stick.at(ROCKER_FOOT), bucket.at(BUCKET_EAR)
        knuckle = _elbow(rocker_foot, ROCKER, LINK, ear)
        boom = Frame.between(BOOM_FOOT, boom_head)
        return cls(boom, stick, Frame.between(rocker_foot, knuckle), Frame.between(knuckle, ear), bucket)

    def ram_lengths(self) -> dict[str, float]:
        return {
            "Boom": abs(self.boom.at(BOOM_RAM_EYE) - BOOM_RAM_FOOT),
            "Stick": abs(self.stick.at(STICK_RAM_EYE) - self.boom.at(STICK_RAM_FOOT)),
            "Bucket": abs(self.link.origin - self.stick.at(BUCKET_RAM_FOOT)),
        }
