"""Bodies that move as one. Members ride on a leader, and the direct solver has the leader's unknowns only.

A member keeps its own mass, shapes, rows and velocity, so no feature needs to know of it. With r the way
from the leader's centre to the member's, its motion is  X V = (v + ω × r, ω),  and an impulse on it is
Xᵀ p on the leader. Merging is an inelastic impact, which keeps both momenta. Blocks that lie within one
group are left out, and keep their last forces.
"""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import compose, inverse, rotate, turned, unrotate
from ..math.vectors import IDENTITY, Vec3, Vec6, cross
from .rows import Block, Rows
from .state import Rigid


@helper
def leader_of(bodies: Array[Rigid], index: int) -> int:
    return index if bodies[index].leader < 0 else bodies[index].leader


@helper
def merge(bodies: Array[Rigid], leader_index: int, member_index: int) -> None:
    """Between substeps. Both must be dynamic, jointed and free of axis locks, and the member in no group yet."""
    leader, member = bodies[leader_index], bodies[member_index]
    member.leader, member.next_member, leader.next_member = leader_index, leader.next_member, member_index
    member.seat_position = unrotate(leader.orientation, member.position - leader.position)
    member.seat_orientation = compose(inverse(leader.orientation), member.orientation)


@helper
def split(bodies: Array[Rigid], leader_index: int) -> None:
    """Between substeps. The members go on at the speeds that they have."""
    index = leader_index
    while index >= 0:
        body = bodies[index]
        index, body.leader, body.next_member = body.next_member, -1, -1


@helper
def is_within_group(bodies: Array[Rigid], system: Rows, block: Block) -> bool:
    leader = leader_of(bodies, system.slots[block.first_slot].body)
    for slot in range(block.first_slot + 1, block.first_slot + block.slot_count):
        if leader_of(bodies, system.slots[slot].body) != leader:
            return False
    return block.slot_count > 1


@helper
def on_leader(arm: Vec3, impulse: Vec6) -> Vec6:
    return Vec6(impulse.linear, impulse.angular + cross(arm, impulse.linear))


@helper
def of_member(arm: Vec3, motion: Vec6) -> Vec6:
    return Vec6(motion.linear + cross(motion.angular, arm), motion.angular)


@helper
def follow_leader(member: Rigid, leader: Rigid, substep: float) -> None:
    """Along the chord of its arc, as a joint would take it. The tangent would lose energy."""
    arm = member.position - leader.position
    member.velocity = leader.velocity + (rotate(turned(IDENTITY, leader.spin * substep), arm) - arm) / substep
    member.spin = leader.spin


@helper
def take_seat(member: Rigid, leader: Rigid) -> None:
    member.position = leader.position + rotate(leader.orientation, member.seat_position)
    member.orientation = compose(leader.orientation, member.seat_orientation)
