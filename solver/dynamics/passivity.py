"""Takes back energy that a solve has made from nothing, as one may whose friction or stops did not converge."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import unrotate
from ..math.vectors import Vec3, Vec6, dot
from .islands import Island
from .ordering import Matrix
from .rows import OFF, SPRING, STOP, Block, Rows
from .state import Clock, Rigid

# Errors of integration stay far below this ratio of the energy after a solve to all that was at hand.
_SUSPECT = 1.2
# In the island's load times its size.
_NEGLIGIBLE = 1e-2


@helper
def _kinetic_energy(body: Rigid, velocity: Vec3, spin: Vec3) -> float:
    local = unrotate(body.orientation, spin)
    return 0.5 * (body.mass * dot(velocity, velocity) + dot((body.inertia + body.added_inertia) * local, local))


@helper
def _most_work(bodies: Array[Rigid], system: Rows, block: Block, clock: Clock) -> tuple[float, float]:
    """What the block's motors, springs and kinematic bodies can have given, and its rebounds."""
    work = rebounds = 0.0
    for place in range(block.row_count):
        row = system.rows[block.first_row + place]
        if row.law == OFF:
            continue
        if block.is_contact and row.law == STOP:
            # A rebound gives back what stopping took, however much is joined to the body by now.
            rebounds += 2.0 * abs(row.force * row.speed) * max(clock.last_substep, clock.substep)
        else:
            work += abs(row.impulse * row.speed)
        for slot in range(block.slot_count):
            body = bodies[system.slots[block.first_slot + slot].body]
            if not body.is_dynamic:
                entry = system.jacobian[block.first_entry + place * block.slot_count + slot]
                work += abs(row.impulse * dot(entry, Vec6(body.velocity, body.spin)))
        pushed = max(row.impulse * row.rate, row.impulse * row.last_rate, 0.0)
        if row.law == SPRING:
            work += pushed
        elif row.law == STOP and row.violation < 0.0:
            work += min(pushed, 0.5 * row.stiffness * row.violation * row.violation)
    return work, rebounds


@helper
def limit_energy(bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock) -> None:
    """All speeds are scaled alike, so the joints still hold."""
    at_hand, energy, earlier, returned = _NEGLIGIBLE * island.load * island.largest_radius, 0.0, 0.0, 0.0
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        at_hand += max(
            _kinetic_energy(body, node.free.linear, node.free.angular),
            _kinetic_energy(body, body.last_velocity, body.last_spin),
        )
        energy, earlier = energy + _kinetic_energy(body, body.velocity, body.spin), earlier + body.earlier_energy
    index = island.first_block
    while index >= 0 and energy > _SUSPECT * at_hand:
        work, rebounds = _most_work(bodies, system, system.blocks[index], clock)
        at_hand, returned, index = at_hand + work, returned + rebounds, system.blocks[index].next_in_island
    at_hand += min(returned, at_hand + earlier)
    if energy > _SUSPECT * at_hand:
        for place in range(island.first_node, island.first_node + island.node_count):
            body = bodies[matrix.sequence[place]]
            body.velocity *= math.sqrt(at_hand / energy)
            body.spin *= math.sqrt(at_hand / energy)
