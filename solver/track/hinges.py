"""The hinges between shoes."""

from __future__ import annotations

import math

from ..dynamics.rows import OFF, SPRING, STOP, Block, Row, Rows
from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid
from ..jit import helper
from ..math.vectors import ZERO, Vec3, Vec6, add_scaled, cross, dot, length
from .records import ACROSS, ALONG, FRICTION, OUTWARD, RANGE, SIDE_BEND, TWIST, Shoe, TrackRecord

# Below these shares of the shoes' spin round the wheels, and of a shoe's own as a pendulum, friction is viscous.
_CREEP_RUNNING, _CREEP_AT_REST = 0.25, 0.05
_NEAR_LIMIT = 0.15


@helper
def _axes(along: Vec3, across: Vec3) -> tuple[Vec3, Vec3, Vec3]:
    """From the sums of two shoes' axes."""
    along, across = along / length(along), across / length(across)
    return along, across, cross(along, across)


@helper
def bend_between(before: Shoe, shoe: Shoe) -> float:
    return math.atan2(dot(cross(before.along, shoe.along), shoe.across), dot(before.along, shoe.along))


# Tension T makes the chain stiff against zigzags, which the leapfrog cannot follow once h² T l > 4 I. A damper c on
# the hinge's own rate makes up for it:  4 I + 8 h c > h² T l  for the shortest wave, and  32 m c > h³ T²  for all.
# Unlike added inertia, it does not resist the turn that all shoes round a wheel share.
@helper
def _steadying_damping(track: TrackRecord, mass: float, tension: float, substep: float) -> float:
    excess = 2.0 * substep * substep * tension * track.length - mass * track.length * track.length / 3.0
    if excess <= 0.0:
        return 0.0
    return excess / (8.0 * substep) + substep * (substep * tension) ** 2 / (16.0 * mass)


# Friction is a damper that would exert the friction's torque at the last rate, so it needs no pivoting.
@helper
def _write_friction(row: Row, track: TrackRecord, shoe: Shoe, mass: float, rate: float, substep: float) -> None:
    creep = _CREEP_RUNNING * abs(track.wrapping_spin) + _CREEP_AT_REST * math.sqrt(REFERENCE_GRAVITY / track.length)
    torque = track.friction_lever * max(abs(shoe.tension), track.min_friction_tension)
    row.damping = torque / max(abs(rate), creep) + _steadying_damping(track, mass, track.peak_tension, substep)
    row.law = SPRING if row.damping > 0.0 else OFF


@helper
def write_hinge(
    track: TrackRecord, before: Shoe, shoe: Shoe, a: Rigid, b: Rigid, system: Rows, block: Block, clock: Clock
) -> None:
    along, across, outward = _axes(before.along + shoe.along, before.across + shoe.across)
    offset = shoe.pin - add_scaled(before.pin, track.length, before.along)
    middle, tilt = add_scaled(shoe.pin, -0.5, offset), cross(before.across, shoe.across)
    rate = dot(b.last_spin - a.last_spin, across)
    is_wrapping = 2.0 * shoe.bend > track.max_wrap - track.max_back_bend
    for place in range(block.row_count):
        row, entry = system.rows[block.first_row + place], block.first_entry + 2 * place
        direction = along if place in (ALONG, TWIST) else outward if place in (OUTWARD, SIDE_BEND) else across
        if place < TWIST:
            system.jacobian[entry] = -Vec6(direction, cross(middle - a.position, direction))
            system.jacobian[entry + 1] = Vec6(direction, cross(middle - b.position, direction))
        else:
            direction = -direction if place == RANGE and is_wrapping else direction
            system.jacobian[entry], system.jacobian[entry + 1] = Vec6(ZERO, -direction), Vec6(ZERO, direction)
        if place < FRICTION:
            row.violation = dot(offset if place < TWIST else tilt, direction)
    system.rows[block.first_row + ALONG].violation += track.overlap
    _write_friction(system.rows[block.first_row + FRICTION], track, shoe, b.mass, rate, clock.substep)
    stop = system.rows[block.first_row + RANGE]
    stop.violation = track.max_wrap - shoe.bend if is_wrapping else track.max_back_bend + shoe.bend
    stop.law = STOP if stop.violation < _NEAR_LIMIT + 2.0 * abs(rate) * clock.substep else OFF


@helper
def look_ahead_hinge(
    track: TrackRecord, before: Shoe, shoe: Shoe, a: Rigid, b: Rigid, system: Rows, block: Block, clock: Clock
) -> None:
    along, across, outward = _axes(before.next_along + shoe.next_along, before.next_across + shoe.next_across)
    offset = shoe.next_pin - add_scaled(before.next_pin, track.length, before.next_along)
    tilt, rows, first = cross(before.next_across, shoe.next_across), system.rows, block.first_row
    rows[first + ALONG].next_violation = dot(offset, along) + track.overlap
    rows[first + ACROSS].next_violation, rows[first + OUTWARD].next_violation = (
        dot(offset, across),
        dot(offset, outward),
    )
    rows[first + TWIST].next_violation, rows[first + SIDE_BEND].next_violation = dot(tilt, along), dot(tilt, outward)
    for place in range(FRICTION, block.row_count):
        rate = dot(system.jacobian[block.first_entry + 2 * place + 1], b.lookahead - a.lookahead)
        rows[first + place].next_violation = rows[first + place].violation + rate * clock.substep
