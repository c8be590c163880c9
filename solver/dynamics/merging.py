"""Bodies that move as one. Members ride on a leader, and the direct solver has the leader's unknowns only.

A member keeps its own mass, shapes, rows and velocity, so no feature needs to know of it. With r the way
from the leader's centre to the member's, its motion is  X V = (v + ω × r, ω),  and an impulse on it is
Xᵀ p on the leader. Merging is an inelastic impact, which keeps both momenta. Blocks that lie within one
group are left out, and keep their last forces.
"""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import compose, inverse, rotate, unrotate
from ..math.vectors import Vec3, Vec6, cross, dot
from .rows import Block, Rows
from .state import Rigid


@helper
def leader_of(bodies: Array[Rigid], index: int) -> int:
    return index if bodies[index].leader < 0 else bodies[index].leader


@helper
def merge(bodies: Array[Rigid], leader_index: int, member_index: int) -> None:
    """Before a solve. Both must be dynamic, jointed and free of axis locks, and the member in no group yet."""
    leader, member = bodies[leader_index], bodies[member_index]
    member.leader, member.next_member, leader.next_member = leader_index, leader.next_member, member_index
    member.seat_position = unrotate(leader.orientation, member.position - leader.position)
    member.seat_orientation = compose(inverse(leader.orientation), member.orientation)


@helper
def split(bodies: Array[Rigid], leader_index: int) -> None:
    """Before a solve. The members go on at the speeds that they have."""
    index = leader_index
    while index >= 0:
        body = bodies[index]
        index, body.leader, body.next_member = body.next_member, -1, -1


@helper
def leave(bodies: Array[Rigid], member_index: int) -> None:
    """As `split`, for one member."""
    member, before = bodies[member_index], bodies[member_index].leader
    while bodies[before].next_member != member_index:
        before = bodies[before].next_member
    bodies[before].next_member, member.leader, member.next_member = member.next_member, -1, -1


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
    """Along the chord of its arc, as a joint would take it. The tangent would lose energy.

    The arc is that of the last spin, which keeps the solve linear.
    """
    arm, turn = member.position - leader.position, leader.last_spin * substep
    tangent, squared = cross(leader.last_spin, arm), min(dot(turn, turn), 1.0)
    bend = cross(turn, tangent) * (0.5 - squared / 24.0) - tangent * (squared / 6.0)
    member.velocity = leader.velocity + cross(leader.spin, arm) + bend
    member.spin = leader.spin


@helper
def take_seat(member: Rigid, leader: Rigid) -> None:
    member.position = leader.position + rotate(leader.orientation, member.seat_position)
    member.orientation = compose(leader.orientation, member.seat_orientation)
