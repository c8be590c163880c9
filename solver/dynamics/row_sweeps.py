"""Gauss-Seidel for rows: contacts with more to them than a round cone, and whatever asks to be iterated.

A block that the direct solver has too is handed back to it afterwards, without the sweeps' impulses.
"""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import clamp
from ..math.vectors import Vec3, Vec6, dot
from .friction import capacity_under, friction_shares, keep_friction
from .inertia import response
from .islands import Island
from .ordering import Node
from .row_laws import begin_rows
from .rows import GRIP, GRIP_ACROSS, OFF, STOP, Block, Row, Rows, friction_rows, row_mobility, row_rate
from .state import ITERATIVE, REFERENCE_GRAVITY, SPLIT, Clock, Rigid, is_held_by_joints


@helper
def _is_own(block: Block, row: Row) -> bool:
    return block.solve_type == ITERATIVE or (block.solve_type == SPLIT and row.law >= GRIP)


@helper
def _push(bodies: Array[Rigid], system: Rows, block: Block, place: int, impulse: float) -> None:
    row = system.rows[block.first_row + place]
    for slot in range(block.slot_count):
        body = bodies[system.slots[block.first_slot + slot].body]
        entry = system.jacobian[block.first_entry + place * block.slot_count + slot]
        change = response(body, entry * (impulse - row.swept_impulse))
        if body.is_dynamic:  # other threads read the rest
            body.velocity += change.linear
            body.spin += change.angular
    row.swept_impulse = impulse


@helper
def start_block(bodies: Array[Rigid], system: Rows, block: Block, island: Island, clock: Clock) -> None:
    """Before the direct solver: apply the last forces of the rows that it does not have."""
    if block.solve_type == ITERATIVE:
        island.load, block.is_coarse = island.mass * REFERENCE_GRAVITY, False
        begin_rows(bodies, system, block, island, clock)
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        row.swept_impulse = 0.0
        if row.law != OFF and _is_own(block, row) and clock.warm_start:
            _push(bodies, system, block, place, row.force * clock.kick)


@helper
def join_block(bodies: Array[Rigid], system: Rows, block: Block) -> None:
    """After the direct solver: go on from its impulses."""
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        if row.law != OFF:
            row.mobility = row_mobility(bodies, system, block, place)
            if not _is_own(block, row):
                row.swept_impulse = row.impulse


@helper
def _relax_friction(bodies: Array[Rigid], system: Rows, block: Block, place: int, clock: Clock) -> float:
    stop, grip, across = friction_rows(system, block.first_row + place)
    # No direction responds more than the two together.
    mobility = grip.mobility + across.mobility
    if mobility == 0.0:
        return 0.0
    last = Vec3(grip.swept_impulse, across.swept_impulse, 0.0)
    rates = Vec3(row_rate(bodies, system, block, place), row_rate(bodies, system, block, place + 1), 0.0)
    trial = last - (rates - Vec3(grip.speed, across.speed, 0.0)) / mobility
    grip.capacity = capacity_under(stop.swept_impulse, grip, clock) if stop.swept_impulse != 0.0 else 0.0
    impulse = trial * friction_shares(grip, across, trial, 1.0 / mobility, grip.capacity, clock)
    _push(bodies, system, block, place, impulse.x)
    _push(bodies, system, block, place + 1, impulse.y)
    return dot(impulse - last, impulse - last) * mobility * mobility


# λ ← λ + (preload + r (target − u) − λ) / (1 + r · mobility),  within its bounds
@helper
def relax_block(bodies: Array[Rigid], system: Rows, block: Block, clock: Clock) -> float:
    """Returns the square of the largest speed by which a row was wrong."""
    worst = 0.0
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        if row.law == GRIP:
            worst = max(worst, _relax_friction(bodies, system, block, place, clock))
        elif row.law != OFF and row.law != GRIP_ACROSS and row.mobility > 0.0:
            last, rate = row.swept_impulse, row_rate(bodies, system, block, place)
            wanted = row.preload + row.rigidity * (row.target - row.curvature - rate)
            impulse = last + (wanted - last) / (1.0 + row.rigidity * row.mobility)
            impulse = clamp(impulse, row.min_force * clock.kick, row.max_force * clock.kick)
            _push(bodies, system, block, place, impulse)
            worst = max(worst, ((impulse - last) * row.mobility * (block.size if row.is_angular else 1.0)) ** 2)
    return worst


@helper
def _drift_apart(bodies: Array[Rigid], system: Rows, block: Block, place: int) -> None:
    row, rate = system.rows[block.first_row + place], 0.0
    first_entry = block.first_entry + place * block.slot_count
    for slot in range(block.slot_count):
        body = bodies[system.slots[block.first_slot + slot].body]
        rate += dot(system.jacobian[first_entry + slot], Vec6(body.drift, body.drift_spin))
    push = (row.recovery - rate) / row.mobility
    for slot in range(block.slot_count if push > 0.0 or row.law != STOP else 0):
        body = bodies[system.slots[block.first_slot + slot].body]
        if body.is_dynamic and not is_held_by_joints(body):
            change = response(body, system.jacobian[first_entry + slot] * push)
            body.drift += change.linear
            body.drift_spin += change.angular


@helper
def finish_block(bodies: Array[Rigid], system: Rows, block: Block, nodes: Array[Node], clock: Clock) -> None:
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        if row.law == OFF:
            row.force = 0.0
        elif not _is_own(block, row):
            for slot in range(block.slot_count):
                body = system.slots[block.first_slot + slot].body
                entry = system.jacobian[block.first_entry + place * block.slot_count + slot]
                nodes[body].solved += response(bodies[body], entry * (row.swept_impulse - row.impulse))
        elif row.law == GRIP:
            across = system.rows[block.first_row + place + 1]
            keep_friction(row, across, Vec3(row.swept_impulse, across.swept_impulse, 0.0), row.capacity, clock)
        elif row.law != GRIP_ACROSS:
            row.force = row.swept_impulse / clock.kick
            if row.recovery != 0.0 and row.mobility > 0.0:
                _drift_apart(bodies, system, block, place)
