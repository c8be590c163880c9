"""Where a track's shoes start, how taut they are, and what is wrong with its route."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ..assemblies import Assemblies, mass_and_moment
from ..bodies import Body
from ..dynamics.state import REFERENCE_GRAVITY
from ..math import poses
from ..problems import Checker, Problem
from ..shapes.primitives import Box
from ..wheel.outline import unit
from .model import Track, TrackWheelModel
from .routing import hull_of, lay_pins, perimeter

# Of the machine's weight: the automatic tension, and the force per strain.
_TENSION, _RIGIDITY = 0.1, 100.0
_MAX_TILT = math.radians(3)
# A shoe may span this angle of a wheel that the track wraps.
_MAX_PITCH_ANGLE = math.radians(60)
_MAX_SHORTENING = 0.1


class Plan(NamedTuple):
    """The wheels in the track's plane, whose X and Z are the first and the last column of `axes`."""

    origin: np.ndarray
    axes: np.ndarray
    reference: int
    centres: np.ndarray
    # Turned to agree with the plane's Y.
    axles: np.ndarray
    # Of the circles that the pins run on.
    radii: np.ndarray
    is_geared: np.ndarray
    outline: np.ndarray
    gaps: np.ndarray
    # The angle of each wheel that the track wraps, and the sum of the normals over that, in the world.
    wraps: np.ndarray
    bearings: np.ndarray

    def in_world(self, flat: np.ndarray) -> np.ndarray:
        return self.origin + flat @ self.axes[:, ::2].T


class Belt(NamedTuple):
    plan: Plan
    bodies: list[Body]
    # Each shoe starts at its pin.
    pins: np.ndarray
    middles: np.ndarray
    orientations: np.ndarray
    shoe_length: float
    shoe_mass: float
    # How much shorter than the route's pitch a shoe is.
    shortening: float
    compliance: float
    # The force of the tension on each wheel.
    pulls: np.ndarray


def plan_wheels(track: Track) -> Plan:
    centres, axles, radii = map(np.array, zip(*(wheel._circle() for wheel in track.wheels), strict=True))
    ranks = [list(TrackWheelModel).index(wheel._model()) for wheel in track.wheels]
    reference = int(np.argmin(ranks))
    axle = axles[reference]
    level = unit(np.cross(axle, (0.0, 0.0, 1.0) if abs(axle[2]) < 0.9 else (1.0, 0.0, 0.0)))
    axes, radii = np.column_stack([level, axle, np.cross(level, axle)]), radii + track.thickness / 2
    outline, gaps, wraps = hull_of((centres - centres[reference]) @ axes[:, ::2], radii)
    axles = axles * np.where(axles @ axle < 0, -1, 1)[:, None]
    is_geared = np.array([wheel._model() != TrackWheelModel.ROLLER for wheel in track.wheels])
    bearings = wraps[:, :2] @ axes[:, ::2].T
    return Plan(
        centres[reference], axes, reference, centres, axles, radii, is_geared, outline, gaps, wraps[:, 2], bearings
    )


def flat_pins(plan: Plan, count: int) -> np.ndarray:
    rollers = ~plan.is_geared
    return lay_pins(plan.outline, count, (plan.centres[rollers] - plan.origin) @ plan.axes[:, ::2], plan.radii[rollers])


def lay_belt(track: Track, assemblies: Assemblies) -> Belt:
    plan, bodies = plan_wheels(track), [wheel.body for wheel in track.wheels]
    pins = plan.in_world(flat_pins(plan, track.shoe_count))
    chords, pitch = np.roll(pins, -1, 0) - pins, perimeter(pins) / track.shoe_count
    along = chords / np.linalg.norm(chords, axis=1, keepdims=True)
    across = np.broadcast_to(plan.axes[:, 1], along.shape)
    orientations = poses.from_matrix(np.stack([along, across, np.cross(along, across)], -1))
    line_mass = track.material.density * track.width * track.thickness
    own_weight = line_mass * perimeter(pins) * REFERENCE_GRAVITY
    weight = max(
        mass_and_moment(assemblies.joined_to(bodies))[0] * REFERENCE_GRAVITY + 2 * own_weight, own_weight / _TENSION
    )
    compliance = track.properties.stretch_compliance or pitch / (_RIGIDITY * weight)
    shortening = track.tension_distance
    if shortening is None:
        shortening = compliance * (_TENSION * weight if track.tension is None else track.tension)
    length, pulls = pitch - shortening, -plan.bearings * max(shortening, 0.0) / compliance
    return Belt(
        plan, bodies, pins, pins + chords / 2, orientations, length, line_mass * length, shortening, compliance, pulls
    )


def make_shoes(track: Track, belt: Belt) -> list[Body]:
    """X runs along the track, Y along the axle, and Z outwards."""
    shape = Box(size=(belt.shoe_length, track.width, track.thickness), material=track.material, groups=track.groups)
    return [
        Body(name=track.name, position=tuple(middle), orientation=tuple(orientation), shapes=[shape], field_weight=0.0)
        for middle, orientation in zip(belt.middles.tolist(), belt.orientations.tolist(), strict=True)
    ]


def _check_plane(check: Checker, track: Track, plan: Plan) -> bool:
    known, reference = len(check.problems), track.wheels[plan.reference].body.name
    for wheel, centre, axle in zip(track.wheels, plan.centres, plan.axles, strict=True):
        tilt, offset = math.acos(min(axle @ plan.axes[:, 1], 1.0)), abs((centre - plan.origin) @ plan.axes[:, 1])
        if check.require(
            tilt <= _MAX_TILT,
            f"the axle of {wheel.body.name} is {math.degrees(tilt):.0f}° from that of {reference}. Make them parallel.",
        ):
            check.require(
                offset <= track.width / 2,
                f"{wheel.body.name} is {offset:.3g} m out of the plane of {reference}, which is more than half the "
                "track's width. Move it in line, or give it another track.",
            )
    return len(check.problems) == known


def _check_count(check: Checker, track: Track, plan: Plan) -> bool:
    """A wheel that the track only grazes may be small."""
    widest = min(_MAX_PITCH_ANGLE, 0.8 * track.properties.max_wrap)
    radii = np.where(plan.wraps > widest, plan.radii, np.inf)
    pitch = min(2 * radii.min() * math.sin(widest / 2), 2 * plan.radii.max())
    needed = math.ceil(perimeter(plan.outline) / max(pitch, 1e-300))
    return check.require(
        track.shoe_count >= needed,
        f"{track.shoe_count} shoes are too few to bend round {track.wheels[radii.argmin()].body.name}. "
        + (f"Give it at least {needed:,}." if widest == _MAX_PITCH_ANGLE else "Give it more, or a wider wrap angle."),
    )


def check_track(track: Track, check: Checker, assemblies: Assemblies) -> None:
    """Its settings must be sound."""
    plan = plan_wheels(track)
    if not (_check_plane(check, track, plan) and _check_count(check, track, plan)):
        return
    belt = lay_belt(track, assemblies)
    share = belt.shortening / (belt.shoe_length + belt.shortening)
    check.require(
        abs(share) <= _MAX_SHORTENING,
        f"its tension changes each shoe's length by {abs(share):.0%}. Keep that within {_MAX_SHORTENING:.0%}.",
    )
    for wheel, gap, is_geared in zip(track.wheels, plan.gaps, plan.is_geared, strict=True):
        if is_geared and gap > 0.5 * belt.shoe_length:
            message = f"{wheel.body.name} lies {gap:.3g} m inside it, so its teeth do not reach. Move it outwards."
            check.problems.append(Problem(track.name, message, is_error=False))
