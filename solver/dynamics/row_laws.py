"""Turns each row's law into a linear model of its impulse, and revises it as bounds are met."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import clamp
from ..math.vectors import length
from .grading import contact_give, contact_slop
from .islands import Island
from .rows import (
    AT_LOWER,
    AT_UPPER,
    FREE,
    GRIP,
    HOLD,
    OFF,
    SLOP,
    SPRING,
    STOP,
    Block,
    Row,
    Rows,
    lookahead_rate,
    row_mobility,
)
from .state import Clock, Rigid

# A rigid row gives by this share of the island's size under the island's whole load. Scaling the
# compliance this way bounds both the stretch and the condition of the matrix, at any mass.
_JOINT_GIVE = 2e-6
# Rows are as hard in shorter substeps as in this one. Softer ones would bounce.
_RIGID_SUBSTEP = 1 / 240
_MAX_HARDENING = 1e3
_MAX_SPRING_OVER_RIGID = 1e6
# The share of a small violation that one substep removes.
_CLOSING = 0.5
# Violations beyond the slop are removed by drift, at no more than these speeds.
_FAR = 20.0
# In sizes: in a coarse block, less drift than this is not worth a solve.
_COARSE_OVERLAP = 0.01
_RECOVERY_SIZES_PER_SECOND = 10.0
_RECOVERY_RADIANS_PER_SECOND = 2.0


@helper
def _rigid_compliance(island: Island, block: Block, is_angular: bool) -> float:
    if block.is_contact:
        return contact_give(island, block) / island.load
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
#   HOLD          λ = r (−β g/h − u⁺),   r = h²/(β ε)            ε: compliance, β: _CLOSING
#   DRIVE, STOP   λ = λ⁻ + r (target − u⁺)                       elastic, so it does not creep
#   SPRING        λ = −k [s (g + (h u⁺ − h⁻ u)/4) + c (3 u⁺ + u⁻)/4]      s: stiffness, c: damping
# The spring is Newmark's average, which is stable at any stiffness and adds no damping. The damper
# takes the rate u⁻ from before u, which centres it without letting a stiff one ring.
#   soft STOP     λ = −k [s g + (c + θ s h) u⁺],   θ = x / (1 + x),   x = s h² · mobility
# A stop meets its spring between substeps, where that average would add energy. θ makes it exact
# where the substep resolves it, and implicit where it does not.
@helper
def _begin_row(row: Row, block: Block, island: Island, clock: Clock) -> None:
    last_rate = row.last_rate
    span = max(clock.substep, _RIGID_SUBSTEP)
    row.rigidity = span * span / (_CLOSING * _rigid_compliance(island, block, row.is_angular))
    row.preload = 0.0 if row.law == HOLD else clamp(row.force, row.min_force, row.max_force) * clock.kick
    row.bound = AT_LOWER if row.force <= row.min_force else AT_UPPER if row.force >= row.max_force else FREE
    row.target, row.leeway = row.speed, 0.0
    slop = contact_slop(island, block) if block.is_contact else SLOP * (1.0 if row.is_angular else block.size)
    violation = row.violation if row.law == HOLD else 0.0
    if row.law == SPRING:
        past = 0.25 if row.has_history else 0.0
        rigidity = (0.25 * row.stiffness * clock.substep + (1.0 - past) * row.damping) * clock.kick
        stretch = row.violation - 0.25 * clock.last_substep * (last_rate - row.curvature - row.speed)
        force = row.stiffness * stretch + past * row.damping * (row.earlier_rate - row.curvature - row.speed)
        share = min(1.0, _MAX_SPRING_OVER_RIGID * row.rigidity / rigidity)
        row.rigidity, row.preload = share * rigidity, -share * force * clock.kick
    elif (
        row.law == STOP
        and 0.0
        < row.stiffness * clock.substep * clock.kick
        < row.rigidity * (1.0 if block.is_contact else _MAX_HARDENING)
        and row.speed == 0.0
    ):
        sharpness = row.stiffness * clock.substep * clock.substep * row.mobility
        row.rigidity = sharpness / (1.0 + sharpness) * row.stiffness * clock.substep * clock.kick
        row.rigidity += row.damping * clock.kick if row.violation < slop else 0.0
        row.preload = -row.stiffness * row.violation * clock.kick
        if row.bound == AT_LOWER and row.violation < slop:
            row.bound = FREE
    elif row.law == STOP:
        violation = min(0.0, row.violation + slop)
        row.target -= max(0.0, row.violation) / clock.substep
        if block.is_contact:
            # Neither an impact nor the force that it leaves behind may make the contact give any more.
            impulse = max(row.preload, island.mass * (row.target - last_rate))
            row.rigidity *= clamp(impulse / (island.load * span), 1.0, _MAX_HARDENING)
        # An open stop may be overrun a little. Otherwise stops that carry nothing open and close for ever.
        row.leeway = (
            clamp(0.5 * slop + row.violation, 0.0, 0.5 * slop) / clock.substep if row.bound == AT_LOWER else 0.0
        )
        is_touching = block.is_new and row.violation < slop and last_rate * clock.substep < slop
        if row.bound == AT_LOWER and (is_touching or last_rate + row.curvature < row.target - slop / clock.substep):
            row.bound = FREE
    # Real speed spent on closing a joint from afar would stay with its free axes.
    near = 0.0 if row.law == HOLD and abs(violation) > _FAR * slop else clamp(violation, -slop, slop)
    row.target -= _CLOSING * near / span
    fastest = _RECOVERY_RADIANS_PER_SECOND if row.is_angular else _RECOVERY_SIZES_PER_SECOND * block.size
    row.recovery = clamp(_CLOSING * (near - violation) / clock.substep, -fastest, fastest)
    linearise(row, clock)


@helper
def begin_rows(bodies: Array[Rigid], system: Rows, block: Block, island: Island, clock: Clock) -> bool:
    """All but friction. Returns whether a violation is large enough to need drift."""
    needs_recovery = False
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        row.weight = row.coupling = row.offset = row.impulse = row.curvature = row.recovery = 0.0
        if row.law == OFF:
            continue
        row.rate = row.last_rate = lookahead_rate(bodies, system, block, place)
        if row.law < GRIP:
            if not (block.is_contact or block.is_linear):
                row.curvature = (row.next_violation - row.violation) / clock.substep - row.rate
            if row.law == STOP and row.stiffness > 0.0:  # a contact's points all push at once
                together = block.row_count / 3.0 if block.is_contact else 1.0
                row.mobility = row_mobility(bodies, system, block, place) * together
            _begin_row(row, block, island, clock)
            needs_recovery |= abs(row.recovery) * clock.substep > (
                _COARSE_OVERLAP * block.size if block.is_coarse else 0.0
            )
    return needs_recovery


@helper
def pivot(row: Row, clock: Clock, tolerance: float, may_loosen: bool) -> bool:
    """Move the row to or from a bound if its impulse says so. Returns whether it moved.

    Without `may_loosen`, rows move one way only, so pivoting ends: stops close and limits engage.
    """
    wanted = row.preload + row.rigidity * (row.target - row.curvature - row.rate)
    least, most = row.min_force * clock.kick, row.max_force * clock.kick
    bound = row.bound
    if bound == FREE:
        if wanted > most + tolerance:
            bound = AT_UPPER
        elif wanted < least - tolerance and (may_loosen or row.law != STOP):
            bound = AT_LOWER
    elif (may_loosen or (row.law == STOP and bound == AT_LOWER)) and least < most:
        excess = wanted - least - row.rigidity * row.leeway if bound == AT_LOWER else most - wanted
        if excess > tolerance:
            bound = FREE
    # A stop that cannot open again must not pull its gap shut, which would add energy.
    if not may_loosen and row.law == STOP and bound == FREE and row.target < 0.0:
        row.target = 0.0
    elif bound == row.bound:
        return False
    row.bound = bound
    linearise(row, clock)
    return True


@helper
def is_bounded(row: Row) -> bool:
    return row.min_force > -math.inf or row.max_force < math.inf
