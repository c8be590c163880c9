"""Turns each row's law into a linear model of its impulse, and revises it as bounds are met."""

from __future__ import annotations

import math

from ..jit import helper
from ..math.rotations import clamp
from ..math.vectors import length
from .islands import Island
from .rows import AT_LOWER, AT_UPPER, DRIVE, FREE, SPRING, STOP, Block, Row
from .state import Clock

# A rigid row gives by this share of the island's size under the island's whole load. Scaling the
# compliance this way bounds both the stretch and the condition of the matrix, at any mass.
_JOINT_GIVE = 2e-6
_CONTACT_GIVE = 2e-5
# The share of a small violation that one substep removes.
_CLOSING = 0.5
# Violations beyond this share of a block's size are removed by drift, at no more than these speeds.
SLOP = 2e-4
_RECOVERY_SIZES_PER_SECOND = 10.0
_RECOVERY_RADIANS_PER_SECOND = 2.0


@helper
def rigid_compliance(island: Island, block: Block, is_angular: bool) -> float:
    if block.is_contact:
        return _CONTACT_GIVE * block.size / island.load
    if is_angular:
        return _JOINT_GIVE / (island.load * (island.largest_radius + length(island.upper - island.lower)))
    return _JOINT_GIVE * island.largest_radius / island.load


@helper
def linearise(row: Row, clock: Clock) -> None:
    if row.bound == FREE:
        row.weight = row.rigidity
        row.offset = row.preload + row.rigidity * (row.target - row.curvature)
    else:
        row.weight = 0.0
        row.offset = (row.max_force if row.bound == AT_UPPER else row.min_force) * clock.kick


# With violation g, rates u before and u⁺ after, substeps h⁻ and h, and kick k, the impulse is
#   HOLD, STOP   λ = k h/(β ε) · (−β g/h − u⁺)                   ε: compliance, β: _CLOSING
#   DRIVE        λ = λ⁻ + k h/(β ε) · (speed − u⁺)               elastic, so it does not creep
#   SPRING       λ = −k [s (g + (h u⁺ − h⁻ u)/4) + c u⁺]         s: stiffness, c: damping
# The spring is Newmark's average, which is stable at any stiffness and adds no damping.
@helper
def begin_row(row: Row, block: Block, compliance: float, last_rate: float, clock: Clock) -> None:
    row.rigidity = clock.kick * clock.substep / (_CLOSING * compliance)
    row.preload = row.recovery = 0.0
    row.bound = AT_LOWER if row.force <= row.min_force else AT_UPPER if row.force >= row.max_force else FREE
    if row.law == DRIVE:
        row.preload, row.target = clamp(row.force, row.min_force, row.max_force) * clock.kick, row.speed
    elif row.law == SPRING:
        resistance = 0.25 * row.stiffness * clock.substep + row.damping
        row.rigidity, row.target = resistance * clock.kick, 0.0
        stretch = row.violation - 0.25 * clock.last_substep * (last_rate - row.curvature)
        row.preload = -row.stiffness * stretch * clock.kick
    elif row.law == STOP and row.violation > 0.0:
        row.target = row.speed - row.violation / clock.substep
    else:
        slop = SLOP * (1.0 if row.is_angular else block.size)
        near = clamp(row.violation, -slop, slop)
        row.target = row.speed - _CLOSING * near / clock.substep
        fastest = _RECOVERY_RADIANS_PER_SECOND if row.is_angular else _RECOVERY_SIZES_PER_SECOND * block.size
        row.recovery = clamp(_CLOSING * (near - row.violation) / clock.substep, -fastest, fastest)
    if row.law == STOP and row.bound == AT_LOWER:
        is_touching = block.is_new and row.violation < SLOP * block.size and last_rate < SLOP * block.size / clock.substep
        if is_touching or last_rate + row.curvature < row.target - _JOINT_GIVE * block.size / clock.substep:
            row.bound = FREE
    linearise(row, clock)


@helper
def pivot(row: Row, clock: Clock, tolerance: float, may_loosen: bool) -> bool:
    """Move the row to or from a bound if its impulse says so. Returns whether it moved.

    Without `may_loosen`, rows move one way only, so pivoting ends: stops close and limits engage.
    """
    wanted = row.preload + row.rigidity * (row.target - row.curvature - row.rate)
    least, most = row.min_force * clock.kick, row.max_force * clock.kick
    bound = row.bound
    if bound == FREE:
        if may_loosen or row.law != STOP:
            bound = AT_LOWER if wanted < least - tolerance else AT_UPPER if wanted > most + tolerance else FREE
    elif (may_loosen or row.law == STOP) and least < most:
        excess = wanted - least if bound == AT_LOWER else most - wanted
        if excess > tolerance:
            bound = FREE
    if bound == row.bound:
        return False
    row.bound = bound
    linearise(row, clock)
    return True


@helper
def is_bounded(row: Row) -> bool:
    return row.min_force > -math.inf or row.max_force < math.inf
