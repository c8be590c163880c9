"""Contacts that a feature finds for itself, as transient blocks of one point."""

from __future__ import annotations

from ..jit import helper
from ..math.vectors import ZERO, Vec3, Vec6, cross
from .rows import GRIP, GRIP_ACROSS, Block, Row, Rows
from .transients import Transients, add_body, add_entry, add_row, open_block


@helper
def open_pair(room: Transients, a: int, b: int, size: float, is_contact: bool) -> Block:
    block = open_block(room, size, False, is_contact)
    add_body(room, block, a, ZERO)
    add_body(room, block, b, ZERO)
    return block


@helper
def add_point_row(room: Transients, block: Block, law: int, arm_a: Vec3, arm_b: Vec3, direction: Vec3) -> Row:
    """Its rate is that of b's point less a's, along the direction."""
    row = add_row(room, block, law)
    add_entry(room, block, room.system.slots[block.first_slot].body, -Vec6(direction, cross(arm_a, direction)))
    add_entry(room, block, room.system.slots[block.first_slot + 1].body, Vec6(direction, cross(arm_b, direction)))
    return row


@helper
def add_friction(
    room: Transients,
    block: Block,
    arm_a: Vec3,
    arm_b: Vec3,
    along: Vec3,
    across: Vec3,
    friction: float,
    forces: Vec3,
    is_sliding: bool,
) -> None:
    """Straight after the stop. `forces` are the last ones, as `touch_forces` gives them."""
    grip = add_point_row(room, block, GRIP, arm_a, arm_b, along)
    grip.rows_from_stop, grip.friction, grip.min_force = 1, friction, 0.0
    grip.force, grip.is_sliding = forces.y, is_sliding
    add_point_row(room, block, GRIP_ACROSS, arm_a, arm_b, across).force = forces.z


@helper
def touch_forces(system: Rows, stop: int) -> Vec3:
    return Vec3(system.rows[stop].force, system.rows[stop + 1].force, system.rows[stop + 2].force)
