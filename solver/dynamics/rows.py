"""Constraint rows: the interface through which every feature acts on bodies.

A block is a few rows that share their bodies. Row r of a block has one Jacobian entry per body:
`jacobian[block.first_entry + r · block.slot_count + slot]`. A feature writes its part of
each row in physical terms, and reads `force` back.
"""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record, Small, helper
from ..math.vectors import ONES, ZERO6, Vec3, Vec6, dot
from .inertia import mobility
from .state import Clock, Rigid

# HOLD keeps the violation at zero, and DRIVE makes it change at `speed`. SPRING pulls it towards zero,
# and damps it towards that speed. STOP keeps it from going negative, softly if it has a stiffness.
# GRIP and GRIP_ACROSS are the friction of an earlier STOP, up to  friction · its force + min_force,
# and never over max_force. It opposes what their rate differs from their `speed`.
OFF, HOLD, STOP, DRIVE, SPRING, GRIP, GRIP_ACROSS = range(7)
AT_LOWER, FREE, AT_UPPER = -1, 0, 1
# A violation under this share of its block's size, or this angle, counts as small.
SLOP = 2e-4


class Row(Record):
    """What each of the solver's passes reads stands together."""

    law: Small
    # The solver's own. Its model of the impulse is  offset − weight · rate − coupling · partner's rate.
    bound: Small
    weight: float
    coupling: float
    offset: float
    rate: float
    impulse: float
    rigidity: float
    preload: float
    target: float
    curvature: float
    capacity: float

    # The feature's.
    min_force: float
    max_force: float
    speed: float
    friction: float
    rows_from_stop: Small
    is_square: bool
    is_angular: bool
    is_sliding: bool
    viscosity: float
    violation: float
    # The violation at the bodies' next poses, from which the solver learns how the row curves.
    next_violation: float
    stiffness: float
    damping: float
    force: float

    # The solver's own again.
    leeway: float
    recovery: float
    last_rate: float
    # The rate of the substep before that, if the row was on.
    earlier_rate: float
    has_history: bool
    swept_impulse: float
    mobility: float


class Block(Record):
    first_row: int
    row_count: int
    first_slot: int
    slot_count: int
    first_entry: int
    # The length against which violations count as small.
    size: float
    is_contact: bool
    # Whether its rows do not curve, so that they need no `next_violation`. A contact's never do.
    is_linear: bool
    is_new: bool
    # The solver's own: see grading.py, and the impulse that carries its lightest body.
    is_coarse: bool
    resting_impulse: float
    # Never AUTOMATIC.
    solve_type: int
    next_in_island: int
    next_swept: int


class Slot(Record):
    body: int
    # From the centre of mass to where the block pulls, in the world. Zero if it never pulls.
    arm: Vec3


class Rows(NamedTuple):
    blocks: Array[Block]
    slots: Array[Slot]
    rows: Array[Row]
    jacobian: Array[Vec6]


@helper
def friction_rows(system: Rows, grip: int) -> tuple[Row, Row, Row]:
    return system.rows[grip - system.rows[grip].rows_from_stop], system.rows[grip], system.rows[grip + 1]


@helper
def keep_history(row: Row, clock: Clock) -> None:
    row.earlier_rate, row.has_history = row.last_rate, row.law != OFF and clock.last_substep > 0.0


@helper
def row_rate(bodies: Array[Rigid], system: Rows, block: Block, row: int) -> float:
    rate = 0.0
    for slot in range(block.slot_count):
        body = bodies[system.slots[block.first_slot + slot].body]
        rate += dot(system.jacobian[block.first_entry + row * block.slot_count + slot], Vec6(body.velocity, body.spin))
    return rate


@helper
def row_mobility(bodies: Array[Rigid], system: Rows, block: Block, row: int) -> float:
    """The change of rate per impulse, were the bodies free."""
    total = 0.0
    for slot in range(block.slot_count):
        body = bodies[system.slots[block.first_slot + slot].body]
        total += mobility(body, system.jacobian[block.first_entry + row * block.slot_count + slot])
    return total


@helper
def lookahead_rate(bodies: Array[Rigid], system: Rows, block: Block, row: int) -> float:
    rates = ZERO6
    for slot in range(block.slot_count):
        body = bodies[system.slots[block.first_slot + slot].body]
        rates += system.jacobian[block.first_entry + row * block.slot_count + slot] * body.lookahead
    return dot(rates, Vec6(ONES, ONES))
