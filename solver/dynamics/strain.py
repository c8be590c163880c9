"""Judges whether a substep was short enough for a jointed island. Each measure grows with the substep."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import unrotate
from ..math.vectors import Vec3, dot, length
from .added_inertia import loss_and_work
from .islands import Island
from .ordering import Matrix, Node
from .rows import HOLD, Rows
from .state import Clock, Rigid

# Shares of the island's kinetic energy: what added inertia may take in a second, and what the
# joints, which ought to do no work, may give in one substep.
_LOSS_RATE = 4e-3
_GAIN = 1e-3
# A blow sets a chain ringing, which a real one would damp too. For a while, such loss counts for less.
RINGING_SECONDS = 5.0
_RINGING_WEIGHT = 0.2
# Radians in a substep: for any jointed body, for a wheel, and the mean by energy over those that swing on levers.
_TURN = 0.2
_WHEEL_TURN = 0.5
_LEVER_TURN = 0.025


@helper
def _work_of_joints(system: Rows, island: Island) -> float:
    work, index = 0.0, island.first_block
    while index >= 0 and not system.blocks[index].is_contact:
        block = system.blocks[index]
        index = block.next_in_island
        for place in range(block.first_row, block.first_row + block.row_count):
            row = system.rows[place]
            if row.law == HOLD:
                work += 0.5 * row.impulse * (row.last_rate + row.rate - 2.0 * row.speed)
    return work


@helper
def _swings_on_lever(body: Rigid, node: Node, local_spin: Vec3) -> bool:
    """Whether the joints' pull turns with the body. On a wheel's axle it does not."""
    centrifugal = dot(body.inertia * local_spin, local_spin) * dot(local_spin, local_spin)
    return dot(node.stiffness * local_spin, local_spin) > 0.02 * centrifugal


@helper
def motion_strain(
    bodies: Array[Rigid], system: Rows, island: Island, matrix: Matrix, clock: Clock
) -> tuple[float, bool]:
    """The strain, above 1 if the substep should be shorter, and whether the island is gaining energy."""
    loss = turn = swinging = 0.0
    gain = _work_of_joints(system, island)
    energy = 1e-3 * island.load * island.largest_radius
    for place in range(island.first_node, island.first_node + island.node_count):
        body, node = bodies[matrix.sequence[place]], matrix.nodes[matrix.sequence[place]]
        spin = unrotate(body.orientation, body.spin)
        own_energy = 0.5 * (body.mass * dot(body.velocity, body.velocity) + dot(body.inertia * spin, spin))
        energy += own_energy
        own_loss, work = loss_and_work(body, node)
        gain += work
        # Next to what contacts dissipate, these finer errors are not worth a shorter substep.
        if not island.has_contacts:
            loss += own_loss * (_RINGING_WEIGHT if body.ringing_seconds > 0.0 else 1.0)
            if _swings_on_lever(body, node, spin):
                swinging += own_energy * dot(spin, spin)
        if body.is_jointed:
            turn = max(turn, length(spin) / (_WHEEL_TURN if body.is_wheel else _TURN))
    swinging *= (clock.substep / _LEVER_TURN) ** 2
    squared = max(loss / (_LOSS_RATE * clock.substep), gain / _GAIN, swinging) / energy
    return max(turn * clock.substep, math.sqrt(squared)), gain > _GAIN * energy
