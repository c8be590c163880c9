"""Decides how finely the direct solver treats a block.

The shoes of a track stand in for each other, and so do the many contacts that carry it. Solved to their own
weight, those would open and close for a dozen solves a substep, and change nothing about the machine.
"""

from __future__ import annotations

import math

from ..jit import Array, helper
from .islands import Island
from .rows import Block, Rows
from .state import REFERENCE_GRAVITY, Clock, Rigid

# A rigid contact gives by this share of the island's size under the island's whole load.
_CONTACT_GIVE = 1e-4
# A contact between jointed bodies is coarse if its island has this many, and one body has this share of its mass.
_MANY_CONTACTS, _SLIGHT_MASS = 48, 0.01
# A coarse contact shares that load with others, so each may give more.
_COARSE_GIVE = 10.0


@helper
def grade_block(bodies: Array[Rigid], system: Rows, block: Block, island: Island, clock: Clock) -> None:
    least_mass, has_minor, are_jointed = math.inf, False, True
    for slot in range(block.first_slot, block.first_slot + block.slot_count):
        body = bodies[system.slots[slot].body]
        has_minor |= body.is_minor
        if body.is_dynamic:
            least_mass, are_jointed = min(least_mass, body.mass), are_jointed and body.is_jointed
    is_slight = are_jointed and least_mass < _SLIGHT_MASS * island.mass
    block.is_coarse = has_minor or (block.is_contact and is_slight and island.machine_contacts >= _MANY_CONTACTS)
    block.resting_impulse = least_mass * REFERENCE_GRAVITY * clock.kick


@helper
def contact_slop(island: Island, block: Block) -> float:
    return _CONTACT_GIVE * min(island.largest_radius, 50.0 * block.size, 1.0)


@helper
def contact_give(island: Island, block: Block) -> float:
    return contact_slop(island, block) * (_COARSE_GIVE if block.is_coarse and block.is_contact else 1.0)
