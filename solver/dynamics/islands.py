"""Groups bodies that act on each other, and chooses a solver for each of their contacts."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..collision.records import Contact, ContactPoint
from ..jit import Array, Record, helper, kernel
from ..math.vectors import Vec3, dot, highest, length, lowest
from .rows import Rows
from .state import REFERENCE_GRAVITY, Clock, Rigid

# Sweeps let a body give in proportion to its load over its own weight. These are such ratios.
_SMALL_ISLAND_RATIO = 8.0
_OVERLOAD_RATIO = 25.0
# Contacts between loose bodies that an island may have solved directly: all of them, or the overloaded.
_SMALL_ISLAND_CONTACTS = 24
_OVERLOADED_CONTACTS = 300
# Sweeps leave a tall stack swaying like jelly. Its matrix is thin, so when it has been nearly at rest
# for a while without converging, a few direct substeps stop it and find the forces that hold it.
_STACK_MIN_CONTACTS, _STACK_MAX_CONTACTS = 8, 2000
_STACK_CONTACTS_PER_BODY = 3.2
_STACK_POINTS_PER_CONTACT = 3.0
_STACK_SPEED, _STACK_REST_SPEED = 0.3, 3e-6
_STACK_PATIENCE = 60
_STACK_MAX_DIRECT_SUBSTEPS = 240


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
    loose_contacts: int
    overload_ratio: float
    overloaded_contacts: int
    first_contact: int
    contact_count: int
    # For the direct solver.
    first_block: int
    first_node: int
    node_count: int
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
def _number_islands(bodies: Array[Rigid], grouping: Grouping) -> int:
    count = 0
    for index in range(len(bodies)):
        body = bodies[index]
        body.island, body.is_solved_directly = -1, False
        if not body.is_dynamic:
            continue
        root = _root(grouping.members, index)
        body.island = count if root == index else bodies[root].island
        island = grouping.islands[body.island]
        if root == index:
            count += 1
            island.mass = island.largest_radius = island.most_mass = island.top_speed = 0.0
            island.least_mass = math.inf
            island.lower = island.upper = body.position
            island.is_jointed = island.has_contacts = False
            island.body_count = island.loose_contacts = island.contact_count = island.node_count = 0
            island.first_block, island.overload_ratio = -1, _OVERLOAD_RATIO
        island.mass += body.mass
        island.body_count += 1
        island.top_speed = max(island.top_speed, length(body.last_velocity))
        island.least_mass, island.most_mass = min(island.least_mass, body.mass), max(island.most_mass, body.mass)
        island.largest_radius = max(island.largest_radius, body.radius)
        island.lower, island.upper = lowest(island.lower, body.position), highest(island.upper, body.position)
        island.is_jointed |= body.is_jointed
    return count


@helper
def _is_loose(body: Rigid) -> bool:
    return body.is_dynamic and not body.is_jointed


@helper
def _pass_weight_down(
    bodies: Array[Rigid],
    contacts: Array[Contact],
    touching: Array[int],
    count: int,
    points: Array[ContactPoint],
    clock: Clock,
    grouping: Grouping,
) -> None:
    """Share each body's load among those it rests on, top first. This foresees forces not yet solved for."""
    members, least_lean = grouping.members, 0.3 * length(clock.gravity)
    for index in range(count):
        contact = contacts[touching[index]]
        lean = dot(points[contact.first_point].normal, clock.gravity)
        upper, lower = (contact.body_a, contact.body_b) if lean > 0.0 else (contact.body_b, contact.body_a)
        if abs(lean) > least_lean and bodies[upper].is_dynamic:
            grouping.next_support[index] = members[upper].first_support
            members[upper].first_support = index
            members[upper].support_count += 1
            members[lower].waiting_for += 1
    queued = 0
    for index in range(len(bodies)):
        if members[index].waiting_for == 0:
            grouping.queue[queued] = index
            queued += 1
    while queued > 0:
        queued -= 1
        upper = grouping.queue[queued]
        support = members[upper].first_support
        while support >= 0:
            contact = contacts[touching[support]]
            lower = contact.body_a + contact.body_b - upper
            members[lower].load += members[upper].load / members[upper].support_count
            members[lower].waiting_for -= 1
            if members[lower].waiting_for == 0:
                grouping.queue[queued] = lower
                queued += 1
            support = grouping.next_support[support]


@helper
def _note_squeeze(contact: Contact, points: Array[ContactPoint], members: Array[Member], least_mass: float) -> None:
    """Count a force as load once it has lasted. An impact is over before it is counted."""
    force = 0.0
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        force += points[index].normal_force
    ceiling = 2.0 * contact.lasting_force + least_mass * REFERENCE_GRAVITY
    contact.lasting_force += 0.2 * (min(force, ceiling) - contact.lasting_force)
    a, b = members[contact.body_a], members[contact.body_b]
    load = contact.lasting_force / REFERENCE_GRAVITY
    a.load, b.load = max(a.load, load), max(b.load, load)


@helper
def _is_overloaded(bodies: Array[Rigid], members: Array[Member], contact: Contact, ratio: float) -> bool:
    a, b = bodies[contact.body_a], bodies[contact.body_b]
    return (_is_loose(a) and members[contact.body_a].load > ratio * a.mass) or (
        _is_loose(b) and members[contact.body_b].load > ratio * b.mass
    )


@helper
def _needs_direct(a: Rigid, b: Rigid, island: Island) -> bool:
    if island.loose_contacts <= _SMALL_ISLAND_CONTACTS:
        return island.is_jointed or island.mass > _SMALL_ISLAND_RATIO * island.least_mass
    if _is_loose(a) == _is_loose(b):
        return not _is_loose(a)
    loose, other = (a, b) if _is_loose(a) else (b, a)
    # To the sweeps a jointed body weighs only its own mass, whatever it is joined to.
    return other.is_dynamic and other.mass < _SMALL_ISLAND_RATIO * loose.mass


@helper
def _is_settling(island: Island, contacts: Array[Contact], order: Array[int], clock: Clock) -> bool:
    count = island.contact_count
    if not _STACK_MIN_CONTACTS <= count <= min(_STACK_MAX_CONTACTS, _STACK_CONTACTS_PER_BODY * island.body_count):
        return False
    point_count = waited = left = 0
    for place in range(island.first_contact, island.first_contact + count):
        contact = contacts[order[place]]
        point_count += contact.point_count
        waited += contact.unconverged_substeps
        left = max(left, contact.direct_substeps_left)
    if point_count < _STACK_POINTS_PER_CONTACT * count or island.top_speed > _STACK_SPEED:
        left = 0
    elif left > 0:
        # Forces that still brake the stack would launch it once the sweeps took them for its weight.
        left = left // 4 if island.top_speed < _STACK_REST_SPEED else left - 1
    elif clock.last_substep == 0.0 or waited >= _STACK_PATIENCE * count:
        left = _STACK_MAX_DIRECT_SUBSTEPS
    for place in range(island.first_contact, island.first_contact + count):
        contacts[order[place]].direct_substeps_left = left
        contacts[order[place]].unconverged_substeps *= int(left == 0)
    return left > 0


@helper
def _island_of(bodies: Array[Rigid], islands: Array[Island], contact: Contact) -> Island:
    return islands[max(bodies[contact.body_a].island, bodies[contact.body_b].island)]


@kernel
def find_islands(
    bodies: Array[Rigid],
    system: Rows,
    block_count: int,
    contacts: Array[Contact],
    touching: Array[int],
    count: int,
    points: Array[ContactPoint],
    clock: Clock,
    grouping: Grouping,
) -> tuple[int, int, int]:
    """Returns the number of islands, and of the contacts and points to be solved directly."""
    members, islands = grouping.members, grouping.islands
    for index in range(len(bodies)):
        member = members[index]
        member.parent, member.load, member.first_support = index, bodies[index].mass, -1
        member.support_count = member.waiting_for = 0
    for index in range(block_count):
        block = system.blocks[index]
        for slot in range(block.first_slot + 1, block.first_slot + block.slot_count):
            for other in range(block.first_slot, slot):
                _unite(bodies, members, system.slots[slot].body, system.slots[other].body)
    for index in range(count):
        _unite(bodies, members, contacts[touching[index]].body_a, contacts[touching[index]].body_b)
    island_count = _number_islands(bodies, grouping)

    _pass_weight_down(bodies, contacts, touching, count, points, clock, grouping)
    for index in range(count):
        contact = contacts[touching[index]]
        island = _island_of(bodies, islands, contact)
        island.contact_count += 1
        island.loose_contacts += int(_is_loose(bodies[contact.body_a]) or _is_loose(bodies[contact.body_b]))
        if island.is_jointed or island.most_mass > _SMALL_ISLAND_RATIO * island.least_mass:
            _note_squeeze(contact, points, members, island.least_mass)
    end = 0
    for index in range(island_count):
        end += islands[index].contact_count
        islands[index].first_contact = end
    for index in range(count - 1, -1, -1):
        island = _island_of(bodies, islands, contacts[touching[index]])
        island.first_contact -= 1
        grouping.contact_order[island.first_contact] = touching[index]

    direct_contacts = direct_points = 0
    for index in range(island_count):
        island = islands[index]
        first, end = island.first_contact, island.first_contact + island.contact_count
        while True:
            overloaded = 0
            for place in range(first, end):
                contact = contacts[grouping.contact_order[place]]
                contact.is_solved_directly = _is_overloaded(bodies, members, contact, island.overload_ratio)
                overloaded += int(contact.is_solved_directly)
            if overloaded <= _OVERLOADED_CONTACTS:
                break
            island.overload_ratio *= 4.0
        is_settling = _is_settling(island, contacts, grouping.contact_order, clock)
        for place in range(first, end):
            contact = contacts[grouping.contact_order[place]]
            if is_settling or contact.is_solved_directly or _needs_direct(bodies[contact.body_a], bodies[contact.body_b], island):
                contact.is_solved_directly = True
                direct_contacts += 1
                direct_points += contact.point_count
    return island_count, direct_contacts, direct_points
