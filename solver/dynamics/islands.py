"""Groups bodies that act on each other."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..collision.records import Contact
from ..jit import Array, Record, helper
from ..math.vectors import Vec3, highest, length, lowest
from .rows import Rows
from .state import Rigid, next_body


class Island(Record):
    mass: float
    least_mass: float
    most_mass: float
    largest_radius: float
    lower: Vec3
    upper: Vec3
    is_jointed: bool
    body_count: int
    top_speed: float
    first_contact: int
    contact_count: int
    # The blocks that the sweeps visit, and whether they have changed rows of the direct solver's.
    first_swept: int
    was_swept: bool
    # For the direct solver.
    first_block: int
    first_node: int
    node_count: int
    # The first of its nodes, which are not members of a merged group.
    leader_count: int
    has_contacts: bool
    needs_recovery: bool
    is_unresolved: bool
    last_error: float
    load: float


class Member(Record):
    """Per body: the union-find forest, and the mass that rests on it."""

    parent: int
    load: float
    support_count: int
    waiting_for: int
    first_support: int


class Grouping(NamedTuple):
    islands: Array[Island]
    members: Array[Member]
    queue: Array[int]
    next_support: Array[int]
    # The touching contacts, island by island.
    contact_order: Array[int]


@helper
def _root(members: Array[Member], body: int) -> int:
    while members[body].parent != body:
        members[body].parent = members[members[body].parent].parent
        body = members[body].parent
    return body


@helper
def _unite(bodies: Array[Rigid], members: Array[Member], a: int, b: int) -> None:
    if bodies[a].is_dynamic and bodies[b].is_dynamic:
        a, b = _root(members, a), _root(members, b)
        members[max(a, b)].parent = min(a, b)


@helper
def _open_island(island: Island, body: Rigid) -> None:
    island.mass = island.largest_radius = island.most_mass = island.top_speed = 0.0
    island.least_mass = math.inf
    island.lower = island.upper = body.position
    island.is_jointed = island.has_contacts = island.was_swept = False
    island.body_count = island.contact_count = island.node_count = 0
    island.first_block = island.first_swept = -1


@helper
def _add_to_island(island: Island, body: Rigid) -> None:
    island.mass += body.mass
    island.body_count += 1
    island.top_speed = max(island.top_speed, length(body.last_velocity))
    island.least_mass, island.most_mass = min(island.least_mass, body.mass), max(island.most_mass, body.mass)
    island.largest_radius = max(island.largest_radius, body.radius)
    island.lower, island.upper = lowest(island.lower, body.position), highest(island.upper, body.position)
    island.is_jointed |= body.is_jointed


@helper
def _number_islands(bodies: Array[Rigid], grouping: Grouping) -> int:
    count, index = 0, next_body(bodies, -1)
    while index < len(bodies):
        body = bodies[index]
        body.island, body.is_solved_directly = -1, False
        if body.is_dynamic:
            root = _root(grouping.members, index)
            body.island = count if root == index else bodies[root].island
            if root == index:
                _open_island(grouping.islands[count], body)
                count += 1
            _add_to_island(grouping.islands[body.island], body)
        index = next_body(bodies, index)
    return count


@helper
def island_of(bodies: Array[Rigid], islands: Array[Island], contact: Contact) -> Island:
    return islands[max(bodies[contact.body_a].island, bodies[contact.body_b].island)]


@helper
def group_bodies(
    bodies: Array[Rigid],
    system: Rows,
    block_count: int,
    contacts: Array[Contact],
    touching: Array[int],
    count: int,
    grouping: Grouping,
) -> int:
    """Number the islands and sort the touching contacts by them. Returns how many islands there are."""
    members, islands = grouping.members, grouping.islands
    index = next_body(bodies, -1)
    while index < len(bodies):
        members[index].parent = index
        index = next_body(bodies, index)
    index = next_body(bodies, -1)
    while index < len(bodies):
        if bodies[index].leader >= 0:
            _unite(bodies, members, index, bodies[index].leader)
        index = next_body(bodies, index)
    for index in range(block_count):
        block = system.blocks[index]
        for slot in range(block.first_slot + 1, block.first_slot + block.slot_count):
            for other in range(block.first_slot, slot):
                _unite(bodies, members, system.slots[slot].body, system.slots[other].body)
    for index in range(count):
        _unite(bodies, members, contacts[touching[index]].body_a, contacts[touching[index]].body_b)
    island_count = _number_islands(bodies, grouping)
    for index in range(count):
        island_of(bodies, islands, contacts[touching[index]]).contact_count += 1
    end = 0
    for index in range(island_count):
        end += islands[index].contact_count
        islands[index].first_contact = end
    for index in range(count - 1, -1, -1):
        island = island_of(bodies, islands, contacts[touching[index]])
        island.first_contact -= 1
        grouping.contact_order[island.first_contact] = touching[index]
    return island_count
