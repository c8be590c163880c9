"""Groups bodies that act on each other."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..collision.records import Link
from ..jit import Array, Record, Small, helper
from ..jit.atomics import prefetch
from ..math.vectors import Vec3, dot, highest, length, lowest
from .rows import Rows
from .state import Clock, Rigid, next_body

_FETCH_AHEAD = 10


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
    # Of the points that the direct solver does not have: how many, and how many of them are new.
    swept_points: int
    new_points: int
    # Whether its contacts count the substeps in which the sweeps did not converge; see settling.py.
    may_settle: bool
    # Its contacts without a loose body.
    machine_contacts: int
    # No two of its bodies that touch move faster against each other.
    closing_speed: float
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
    strain: float
    factorisations: int


class Member(Record):
    """Per body, in one cache line: the union-find forest, the mass that rests on it, and its contacts' colours."""

    parent: Small
    island: Small
    support_count: Small
    waiting_for: Small
    first_support: Small
    is_dynamic: bool
    # Dynamic, and without a joint.
    is_loose: bool
    load: float
    mass: float
    radius: float
    # Its velocity along gravity, times gravity.
    falling: float
    colours: int


class Grouping(NamedTuple):
    islands: Array[Island]
    members: Array[Member]
    queue: Array[int]
    next_support: Array[Small]
    # The touching contacts, island by island, and those of them that have rows.
    contact_order: Array[Small]
    with_rows: Array[Small]


@helper
def _root(members: Array[Member], body: int) -> int:
    while members[body].parent != body:
        members[body].parent = members[members[body].parent].parent
        body = members[body].parent
    return body


@helper
def _unite(members: Array[Member], a: int, b: int) -> None:
    a, b = _root(members, a), _root(members, b)
    members[max(a, b)].parent = min(a, b)


@helper
def _fetch(body: Rigid) -> None:
    prefetch(body, "mass")
    prefetch(body, "position")
    prefetch(body, "last_velocity")


@helper
def _enrol(bodies: Array[Rigid], members: Array[Member], clock: Clock, active: Array[int]) -> int:
    count, has_leaders, index = 0, False, next_body(bodies, -1)
    while index < len(bodies):
        body, member = bodies[index], members[index]
        member.parent, member.first_support = index, -1
        member.support_count = member.waiting_for = member.colours = 0
        member.is_dynamic, member.is_loose = body.is_dynamic, body.is_dynamic and not body.is_jointed
        member.load = member.mass = body.mass
        member.radius, member.falling = body.radius, dot(body.last_velocity, clock.gravity)
        has_leaders |= body.leader >= 0
        active[count], count = index, count + 1
        _fetch(bodies[min(index + _FETCH_AHEAD, len(bodies) - 1)])
        index = next_body(bodies, index)
    clock.has_leaders, clock.has_failed = has_leaders, False
    return count


@helper
def _open_island(island: Island, body: Rigid) -> None:
    island.mass = island.largest_radius = island.most_mass = island.top_speed = 0.0
    island.least_mass = math.inf
    island.lower = island.upper = body.position
    island.is_jointed = island.has_contacts = island.was_swept = island.may_settle = False
    island.body_count = island.contact_count = island.node_count = island.swept_points = island.new_points = 0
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
def _squared_haste(body: Rigid) -> float:
    if not body.is_dynamic:
        return 0.0 if body.is_static else math.inf
    travel = dot(body.last_velocity, body.last_velocity) / (body.radius * body.radius)
    return max(travel, dot(body.last_spin, body.last_spin))


@helper
def _number_islands(bodies: Array[Rigid], grouping: Grouping, clock: Clock) -> int:
    count, index, members, haste = 0, next_body(bodies, -1), grouping.members, 0.0
    while index < len(bodies):
        body, number = bodies[index], -1
        if body.is_dynamic:
            root = _root(members, index)
            number = count if root == index else members[root].island
            if root == index:
                _open_island(grouping.islands[count], body)
                count += 1
            _add_to_island(grouping.islands[number], body)
        body.island = members[index].island = number
        body.is_solved_directly, haste = False, max(haste, _squared_haste(body))
        _fetch(bodies[min(index + _FETCH_AHEAD, len(bodies) - 1)])
        index = next_body(bodies, index)
    clock.haste = math.sqrt(haste)
    return count


@helper
def _sort_contacts(links: Array[Link], touching: Array[int], count: int, grouping: Grouping, island_count: int) -> None:
    members, islands, owners = grouping.members, grouping.islands, grouping.next_support
    for index in range(count):
        link = links[touching[index]]
        owners[index] = max(members[link.body_a].island, members[link.body_b].island)
        islands[owners[index]].contact_count += 1
    end = 0
    for index in range(island_count):
        end += islands[index].contact_count
        islands[index].first_contact = end
    for index in range(count - 1, -1, -1):
        island = islands[owners[index]]
        island.first_contact -= 1
        grouping.contact_order[island.first_contact] = touching[index]


@helper
def group_bodies(
    bodies: Array[Rigid],
    system: Rows,
    block_count: int,
    links: Array[Link],
    touching: Array[int],
    count: int,
    clock: Clock,
    grouping: Grouping,
) -> tuple[int, int]:
    """Number the islands and sort the touching contacts by them.

    Returns how many islands there are, and how many bodies the queue lists: those that are not idle.
    """
    members = grouping.members
    active_count = _enrol(bodies, members, clock, grouping.queue)
    index = next_body(bodies, -1) if clock.has_leaders else len(bodies)
    while index < len(bodies):
        leader = bodies[index].leader
        if leader >= 0 and bodies[index].is_dynamic and bodies[leader].is_dynamic:
            _unite(members, index, leader)
        index = next_body(bodies, index)
    for index in range(block_count):
        block, first = system.blocks[index], -1
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            body = system.slots[slot].body
            if bodies[body].is_dynamic:
                first = body if first < 0 else first
                _unite(members, body, first)
    for index in range(count):
        link = links[touching[index]]
        prefetch(links[touching[min(index + _FETCH_AHEAD, count - 1)]], "body_a")
        if members[link.body_a].is_dynamic and members[link.body_b].is_dynamic:
            _unite(members, link.body_a, link.body_b)
    island_count = _number_islands(bodies, grouping, clock)
    _sort_contacts(links, touching, count, grouping, island_count)
    return island_count, active_count
