"""Bodies and blocks that last for one substep, for features whose number of them keeps changing.

They follow the lasting ones in the same arrays. The feature keeps their state, and gives them their kick.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import Array, Record, helper
from ..math.vectors import ONES, X_AXIS, ZERO, ZERO6, Vec3, Vec6, add_scaled
from .rows import Block, Row, Rows
from .state import DIRECT, Clock, Rigid


class Usage(Record):
    """How much of each array is taken."""

    bodies: int
    blocks: int
    slots: int
    rows: int
    entries: int


class Transients(NamedTuple):
    bodies: Array[Rigid]
    system: Rows
    usage: Array[Usage]
    # A dynamic body that cannot turn, and a row of zeros.
    blank_body: Array[Rigid]
    blank_row: Array[Row]


@helper
def add_particle(
    room: Transients, mass: float, radius: float, position: Vec3, velocity: Vec3, kicked: Vec3, clock: Clock
) -> int:
    """`velocity` is the last substep's, and `kicked` what it becomes without the rows."""
    index = room.usage[0].bodies
    room.usage[0].bodies += 1
    room.bodies[index] = room.blank_body[0]
    body = room.bodies[index]
    body.mass, body.inverse_mass, body.inertia, body.radius = mass, ONES / mass, ONES * (mass * radius * radius), radius
    body.position, body.last_velocity, body.velocity = position, velocity, kicked
    body.lookahead, body.next_position = Vec6(velocity, ZERO), add_scaled(position, clock.substep, velocity)
    return index


@helper
def add_slider(room: Transients, mass: float, radius: float, position: Vec3, speed: float, clock: Clock) -> int:
    """One unknown speed, as a particle's along X."""
    return add_particle(room, mass, radius, position, X_AXIS * speed, X_AXIS * speed, clock)


@helper
def open_block(room: Transients, size: float, is_linear: bool, is_contact: bool) -> Block:
    """Give it all its bodies first, and then its rows."""
    usage = room.usage[0]
    block = room.system.blocks[usage.blocks]
    usage.blocks += 1
    block.first_row, block.first_slot, block.first_entry = usage.rows, usage.slots, usage.entries
    block.row_count = block.slot_count = 0
    block.size, block.is_linear, block.is_contact, block.is_new = size, is_linear, is_contact, True
    block.solve_type = DIRECT
    return block


@helper
def _place_of(system: Rows, block: Block, body: int) -> int:
    place = 0
    while place < block.slot_count and system.slots[block.first_slot + place].body != body:
        place += 1
    return place


@helper
def add_body(room: Transients, block: Block, body: int, arm: Vec3) -> None:
    """Here and in `add_entry`, −1 stands for no body."""
    if body >= 0 and _place_of(room.system, block, body) == block.slot_count:
        slot = room.system.slots[block.first_slot + block.slot_count]
        slot.body, slot.arm = body, arm
        block.slot_count += 1
        room.usage[0].slots += 1


@helper
def add_row(room: Transients, block: Block, law: int) -> Row:
    """Unbounded, and with a Jacobian of zeros."""
    usage = room.usage[0]
    room.system.rows[usage.rows] = room.blank_row[0]
    row = room.system.rows[usage.rows]
    row.law, row.min_force, row.max_force = law, -math.inf, math.inf
    for entry in range(usage.entries, usage.entries + block.slot_count):
        room.system.jacobian[entry] = ZERO6
    block.row_count += 1
    usage.rows += 1
    usage.entries += block.slot_count
    return row


@helper
def add_entry(room: Transients, block: Block, body: int, entry: Vec6) -> None:
    """To the Jacobian of the block's last row."""
    if body >= 0:
        room.system.jacobian[room.usage[0].entries - block.slot_count + _place_of(room.system, block, body)] += entry
