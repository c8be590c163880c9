"""Chooses the direct solver or the sweeps for each contact.

Sweeps let a body give in proportion to its load over its own weight, so that ratio decides.
"""

from __future__ import annotations

import math

from ..collision.records import CONVEX_PAIR, Contact, ContactPoint, ContactRule
from ..jit import Array, helper, kernel
from ..math.vectors import Vec6, cross, dot, length
from .contact_rows import rows_per_point
from .inertia import mobility
from .islands import Grouping, Island, Member, group_bodies
from .rows import Rows
from .settling import is_settling
from .state import AUTOMATIC, ITERATIVE, REFERENCE_GRAVITY, Clock, Rigid, next_body

_UNEVEN_RATIO = 8.0
_TALL_RATIO = 12.0
_OVERLOAD_RATIO = 25.0
_LANDING_SECONDS = 0.02
# Concave shapes thinner than this share of their size have no room for the overlap that sweeps leave.
_THIN_WALL = 0.1
# Contacts of loose bodies that an island may have solved directly: all of them, or the overloaded ones.
_SMALL_ISLAND_CONTACTS = 24
_OVERLOADED_CONTACTS = 300
# In a pile, how far a body may sink in one substep under its load, as a share of its radius.
_PILE_GIVE = 0.04
# A column has about one contact a body, and factorises in no time however tall it is.
_COLUMN_CONTACTS_PER_BODY = 1.1


@helper
def _is_loose(body: Rigid) -> bool:
    return body.is_dynamic and not body.is_jointed


@helper
def _landing_load(upper: Rigid, lower: Rigid, clock: Clock) -> float:
    """What a much heavier body adds to its mass by coming down on another."""
    if not _is_loose(lower) or upper.mass < _UNEVEN_RATIO * lower.mass:
        return 0.0
    falling = dot(upper.last_velocity - lower.last_velocity, clock.gravity) / dot(clock.gravity, clock.gravity)
    return upper.mass * max(falling, 0.0) / _LANDING_SECONDS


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
    index = next_body(bodies, -1)
    while index < len(bodies):
        member = members[index]
        member.load, member.first_support = bodies[index].mass, -1
        member.support_count = member.waiting_for = 0
        index = next_body(bodies, index)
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
    index = next_body(bodies, -1)
    while index < len(bodies):
        if members[index].waiting_for == 0:
            grouping.queue[queued] = index
            queued += 1
        index = next_body(bodies, index)
    while queued > 0:
        queued -= 1
        upper = grouping.queue[queued]
        support = members[upper].first_support
        while support >= 0:
            contact = contacts[touching[support]]
            lower = contact.body_a + contact.body_b - upper
            load = members[upper].load + _landing_load(bodies[upper], bodies[lower], clock)
            members[lower].load += load / members[upper].support_count
            members[lower].waiting_for -= 1
            if members[lower].waiting_for == 0:
                grouping.queue[queued] = lower
                queued += 1
            support = grouping.next_support[support]


@helper
def _normal_force(contact: Contact, points: Array[ContactPoint]) -> float:
    force = 0.0
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        force += points[index].normal_force
    return force


@helper
def _shed_impact(
    bodies: Array[Rigid], contact: Contact, points: Array[ContactPoint], members: Array[Member], was_direct: bool
) -> None:
    """The sweeps are soft, so to them an impact's force is a loaded spring. Drop it once it has done its work."""
    load = min(members[contact.body_a].load, members[contact.body_b].load) * REFERENCE_GRAVITY
    limit, force = 2.0 * max(load, contact.lasting_force), _normal_force(contact, points)
    if force <= limit:
        return
    a, b, power = bodies[contact.body_a], bodies[contact.body_b], 0.0
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = points[index]
        parting = b.last_velocity + cross(b.last_spin, point.arm_b) - a.last_velocity - cross(a.last_spin, point.arm_a)
        power += point.normal_force * dot(parting, point.normal)
    if was_direct or power > 0.0:
        for index in range(contact.first_point, contact.first_point + contact.point_count):
            points[index].normal_force *= limit / force
            points[index].friction_force *= limit / force


@helper
def _note_lasting_force(contact: Contact, points: Array[ContactPoint], least_mass: float) -> None:
    """Count a force as load once it has lasted. An impact is over before it is counted."""
    ceiling = 2.0 * contact.lasting_force + least_mass * REFERENCE_GRAVITY
    contact.lasting_force += 0.2 * (min(_normal_force(contact, points), ceiling) - contact.lasting_force)


@helper
def _load_ratio(bodies: Array[Rigid], members: Array[Member], contact: Contact) -> float:
    """The larger of the two bodies', counting only loose ones."""
    a, b = bodies[contact.body_a], bodies[contact.body_b]
    ratio_a = members[contact.body_a].load / a.mass if _is_loose(a) else 0.0
    return max(ratio_a, members[contact.body_b].load / b.mass if _is_loose(b) else 0.0)


@helper
def _belongs_to_machine(a: Rigid, b: Rigid) -> bool:
    if _is_loose(a) == _is_loose(b):
        return not _is_loose(a)
    loose, other = (a, b) if _is_loose(a) else (b, a)
    # To the sweeps a jointed body weighs only its own mass, whatever it is joined to.
    return other.is_dynamic and other.mass < _UNEVEN_RATIO * loose.mass


@helper
def _overload_ratio(bodies: Array[Rigid], contacts: Array[Contact], grouping: Grouping, island: Island) -> float:
    """The load ratio above which contacts are solved directly, raised until few enough are."""
    ratio = _OVERLOAD_RATIO
    while True:
        overloaded = 0
        for place in range(island.first_contact, island.first_contact + island.contact_count):
            overloaded += int(_load_ratio(bodies, grouping.members, contacts[grouping.contact_order[place]]) > ratio)
        if overloaded <= _OVERLOADED_CONTACTS:
            return ratio
        ratio *= 4.0


@helper
def _open_immovable_points(a: Rigid, b: Rigid, contact: Contact, points: Array[ContactPoint]) -> None:
    """Where the axis locks carry the load, no force could part the bodies."""
    least = 1e-8 / max(a.mass if a.is_dynamic else 0.0, b.mass if b.is_dynamic else 0.0)
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = points[index]
        at_a, at_b = (
            Vec6(point.normal, cross(point.arm_a, point.normal)),
            Vec6(point.normal, cross(point.arm_b, point.normal)),
        )
        if mobility(a, at_a) + mobility(b, at_b) < least:
            point.gap, point.normal_force, point.rebound = 1e6, 0.0, 0.0


@helper
def _choose(
    bodies: Array[Rigid],
    contacts: Array[Contact],
    points: Array[ContactPoint],
    rules: Array[ContactRule],
    clock: Clock,
    grouping: Grouping,
    island: Island,
) -> float:
    """Returns how far the sweeps would let a body of a pile give, as a share of its radius."""
    first, end = island.first_contact, island.first_contact + island.contact_count
    loose_contacts, top_ratio, has_thin_walls = 0, 0.0, False
    for place in range(first, end):
        contact = contacts[grouping.contact_order[place]]
        _note_lasting_force(contact, points, island.least_mass)
        if island.is_jointed or island.most_mass > _UNEVEN_RATIO * island.least_mass:
            for body in (contact.body_a, contact.body_b):
                member = grouping.members[body]
                member.load = max(member.load, contact.lasting_force / REFERENCE_GRAVITY)
        has_thin_walls |= contact.phase != CONVEX_PAIR and contact.size < _THIN_WALL * island.largest_radius
        ratio = _load_ratio(bodies, grouping.members, contact)
        loose_contacts, top_ratio = loose_contacts + int(ratio > 0.0), max(top_ratio, ratio)
    is_tall = top_ratio > _TALL_RATIO
    if loose_contacts <= _SMALL_ISLAND_CONTACTS:
        is_all_direct = island.is_jointed or has_thin_walls or island.mass > _UNEVEN_RATIO * island.least_mass
    elif is_tall and island.contact_count <= _COLUMN_CONTACTS_PER_BODY * island.body_count:
        is_all_direct = True
    else:
        is_all_direct = is_settling(island, contacts, points, grouping.contact_order, clock, is_tall)
    has_overload = top_ratio > _OVERLOAD_RATIO and not is_all_direct
    overload = _overload_ratio(bodies, contacts, grouping, island) if has_overload else 0.0
    softest = 0.0
    for place in range(first, end):
        contact = contacts[grouping.contact_order[place]]
        was_direct = contact.is_solved_directly
        contact.is_solved_directly = (
            is_all_direct
            or (island.is_jointed and _belongs_to_machine(bodies[contact.body_a], bodies[contact.body_b]))
            or (has_overload and _load_ratio(bodies, grouping.members, contact) > overload)
        )
        rule = rules[contact.rule]
        if rule.solve_type != AUTOMATIC:
            contact.is_solved_directly = rule.solve_type != ITERATIVE
        contact.has_rows = contact.is_solved_directly or rule.needs_rows or contact.has_tread
        if bodies[contact.body_a].is_locked or bodies[contact.body_b].is_locked:
            _open_immovable_points(bodies[contact.body_a], bodies[contact.body_b], contact, points)
        if not contact.is_solved_directly:
            _shed_impact(bodies, contact, points, grouping.members, was_direct)
        for body in (contact.body_a, contact.body_b):
            if loose_contacts > _SMALL_ISLAND_CONTACTS and _is_loose(bodies[body]):
                ratio = min(grouping.members[body].load / bodies[body].mass, _OVERLOAD_RATIO)
                softest = max(softest, ratio / bodies[body].radius)
    return softest * length(clock.gravity) * clock.substep * clock.substep


@kernel
def choose_solvers(
    bodies: Array[Rigid],
    system: Rows,
    block_count: int,
    contacts: Array[Contact],
    touching: Array[int],
    count: int,
    points: Array[ContactPoint],
    rules: Array[ContactRule],
    clock: Clock,
    grouping: Grouping,
) -> tuple[int, int, int, int, float]:
    """Returns the number of islands, of the contacts' blocks and rows, of direct contacts, and the piles' strain."""
    island_count = group_bodies(bodies, system, block_count, contacts, touching, count, grouping)
    _pass_weight_down(bodies, contacts, touching, count, points, clock, grouping)
    give = 0.0
    for index in range(island_count):
        give = max(give, _choose(bodies, contacts, points, rules, clock, grouping, grouping.islands[index]))
    blocks = rows = direct_contacts = 0
    for index in range(count):
        contact = contacts[touching[index]]
        if contact.has_rows:
            blocks += 1
            rows += contact.point_count * rows_per_point(rules[contact.rule])
            direct_contacts += int(contact.is_solved_directly)
    return island_count, blocks, rows, direct_contacts, math.sqrt(give / _PILE_GIVE)
