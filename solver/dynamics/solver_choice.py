"""Chooses the direct solver or the sweeps for each contact.

Sweeps let a body give in proportion to its load over its own weight, so that ratio decides.
"""

from __future__ import annotations

import math

from ..collision.padding import sag
from ..collision.records import (
    IS_CONCAVE,
    IS_LOCKED,
    MUST_BE_DIRECT,
    MUST_BE_SWEPT,
    NEEDS_ROWS,
    ContactPoint,
    Link,
    Pairs,
)
from ..jit import Array, helper, kernel
from ..math.vectors import Vec6, cross, dot, length
from .burdens import UNEVEN_RATIO, pass_weight_down
from .colouring import DOUBLE_STEP_SWEEPS
from .contact_rows import rows_per_point
from .inertia import mobility
from .islands import Grouping, Island, Member, group_bodies
from .rows import Rows
from .settling import is_settling
from .state import REFERENCE_GRAVITY, Clock, Rigid

_TALL_RATIO = 12.0
_OVERLOAD_RATIO = 25.0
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
def _shed_impact(bodies: Array[Rigid], link: Link, points: Array[ContactPoint], limit: float, was_direct: bool) -> None:
    """The sweeps are soft, so to them an impact's force is a loaded spring. Drop it once it has done its work."""
    a, b, power = bodies[link.body_a], bodies[link.body_b], 0.0
    for index in range(link.first_point, link.first_point + link.point_count):
        point = points[index]
        parting = b.last_velocity + cross(b.last_spin, point.arm_b) - a.last_velocity - cross(a.last_spin, point.arm_a)
        power += point.normal_force * dot(parting, point.normal)
    if was_direct or power > 0.0:
        for index in range(link.first_point, link.first_point + link.point_count):
            points[index].normal_force *= limit / link.normal_force
            points[index].friction_force *= limit / link.normal_force


@helper
def _is_overloaded(a: Member, b: Member, ratio: float) -> bool:
    return (a.is_loose & (a.load > ratio * a.mass)) | (b.is_loose & (b.load > ratio * b.mass))


@helper
def _belongs_to_machine(a: Member, b: Member) -> bool:
    if a.is_loose == b.is_loose:
        return not a.is_loose
    loose, other = (a, b) if a.is_loose else (b, a)
    # To the sweeps a jointed body weighs only its own mass, whatever it is joined to.
    return other.is_dynamic and other.mass < UNEVEN_RATIO * loose.mass


@helper
def _overload_ratio(links: Array[Link], grouping: Grouping, island: Island) -> float:
    """The load ratio above which contacts are solved directly, raised until few enough are."""
    ratio, listed, first, count = _OVERLOAD_RATIO, grouping.contact_order, island.first_contact, island.contact_count
    while True:
        overloaded = 0
        for place in range(first, first + count):
            link, grouping.next_support[overloaded] = links[listed[place]], listed[place]
            overloaded += int(_is_overloaded(grouping.members[link.body_a], grouping.members[link.body_b], ratio))
        if overloaded <= _OVERLOADED_CONTACTS:
            return ratio
        ratio, listed, first, count = 4.0 * ratio, grouping.next_support, 0, overloaded


@helper
def _open_immovable_points(a: Rigid, b: Rigid, link: Link, points: Array[ContactPoint]) -> None:
    """Where the axis locks carry the load, no force could part the bodies."""
    least = 1e-8 / max(a.mass if a.is_dynamic else 0.0, b.mass if b.is_dynamic else 0.0)
    for index in range(link.first_point, link.first_point + link.point_count):
        point = points[index]
        at_a, at_b = (
            Vec6(point.normal, cross(point.arm_a, point.normal)),
            Vec6(point.normal, cross(point.arm_b, point.normal)),
        )
        if mobility(a, at_a) + mobility(b, at_b) < least:
            link.normal_force -= point.normal_force
            point.gap, point.normal_force, point.rebound = 1e6, 0.0, 0.0


@helper
def _least_direct_ratio(pairs: Pairs, clock: Clock, grouping: Grouping, island: Island) -> tuple[float, float]:
    """The load ratio above which contacts go to the direct solver, and a pile's greatest such ratio over a radius."""
    members, is_uneven = grouping.members, island.is_jointed or island.most_mass > UNEVEN_RATIO * island.least_mass
    loose_contacts, point_count, top_ratio, softest, has_thin_walls, was_direct = 0, 0, 0.0, 0.0, False, False
    closing_speed = 0.0
    for place in range(island.first_contact, island.first_contact + island.contact_count):
        link = pairs.links[grouping.contact_order[place]]
        for member in (members[link.body_a], members[link.body_b]):
            if is_uneven:
                member.load = max(member.load, link.lasting_force * (1.0 / REFERENCE_GRAVITY))
            if member.is_loose and member.load > top_ratio * member.mass:
                top_ratio = member.load / member.mass
            bounded = min(member.load, _OVERLOAD_RATIO * member.mass)
            if member.is_loose and bounded > softest * member.mass * member.radius:
                softest = bounded / (member.mass * member.radius)
        has_thin_walls |= link.traits & IS_CONCAVE > 0 and link.size < _THIN_WALL * island.largest_radius
        loose_contacts += int(members[link.body_a].is_loose or members[link.body_b].is_loose)
        closing_speed = max(closing_speed, link.speed)
        point_count, was_direct = point_count + link.point_count, was_direct or link.is_solved_directly
    island.machine_contacts = island.contact_count - loose_contacts
    is_tall, island.closing_speed = top_ratio > _TALL_RATIO, math.inf if island.is_jointed else closing_speed
    if loose_contacts <= _SMALL_ISLAND_CONTACTS:
        is_all_direct = island.is_jointed or has_thin_walls or island.mass > UNEVEN_RATIO * island.least_mass
        softest = 0.0
    elif is_tall and island.contact_count <= _COLUMN_CONTACTS_PER_BODY * island.body_count:
        is_all_direct = True
    else:
        is_all_direct = is_settling(island, pairs, grouping.contact_order, point_count, clock, is_tall, was_direct)
    if is_all_direct:
        return -1.0, softest
    return _overload_ratio(pairs.links, grouping, island) if top_ratio > _OVERLOAD_RATIO else math.inf, softest


@helper
def _note_sliding(link: Link, points: Array[ContactPoint]) -> None:
    """Rows need to know, and the sweeps do not say."""
    for index in range(link.first_point, link.first_point + link.point_count):
        point = points[index]
        point.is_sliding = length(point.friction_force) > 0.999 * point.friction * point.normal_force


@helper
def _choose(
    bodies: Array[Rigid], pairs: Pairs, index: int, members: Array[Member], island: Island, least: float
) -> bool:
    """Returns whether the contact is to have rows."""
    link = pairs.links[index]
    a, b, was_direct = members[link.body_a], members[link.body_b], link.is_solved_directly
    is_direct = island.is_jointed and _belongs_to_machine(a, b)
    is_direct |= least < 0.0 or (least < math.inf and _is_overloaded(a, b, least))
    if link.traits & (MUST_BE_DIRECT | MUST_BE_SWEPT):
        is_direct = link.traits & MUST_BE_DIRECT > 0
    if is_direct != was_direct:
        link.is_solved_directly = pairs.contacts[index].is_solved_directly = is_direct
        if is_direct and not (link.is_new or link.traits & NEEDS_ROWS):
            _note_sliding(link, pairs.points)
    if link.traits & IS_LOCKED:
        _open_immovable_points(bodies[link.body_a], bodies[link.body_b], link, pairs.points)
    limit = 2.0 * max(min(a.load, b.load) * REFERENCE_GRAVITY, link.lasting_force)
    if link.normal_force > limit and not is_direct:
        _shed_impact(bodies, link, pairs.points, limit, was_direct)
    return is_direct or link.traits & NEEDS_ROWS > 0


@kernel
def choose_solvers(
    bodies: Array[Rigid],
    system: Rows,
    block_count: int,
    pairs: Pairs,
    touching: Array[int],
    count: int,
    clock: Clock,
    grouping: Grouping,
) -> tuple[int, int, int, int, float]:
    """Returns the number of islands, of the contacts' blocks and rows, of direct contacts, and the piles' strain."""
    island_count, active_count = group_bodies(
        bodies, system, block_count, pairs.links, touching, count, clock, grouping
    )
    pass_weight_down(pairs.links, touching, count, active_count, clock, grouping)
    softest, blocks, rows, direct_contacts = 0.0, 0, 0, 0
    for island_index in range(island_count):
        island = grouping.islands[island_index]
        least, own_softest = _least_direct_ratio(pairs, clock, grouping, island)
        softest, reach = max(softest, own_softest), 2.0 * island.closing_speed * clock.substep + sag(clock)
        for place in range(island.first_contact, island.first_contact + island.contact_count):
            index = grouping.contact_order[place]
            has_rows, link = _choose(bodies, pairs, index, grouping.members, island, least), pairs.links[index]
            link.is_packed = (not has_rows) & ((link.normal_force != 0.0) | (link.least_gap < reach))
            swept_points = link.point_count * int(link.is_packed | (has_rows & (not link.is_solved_directly)))
            island.swept_points += swept_points
            island.new_points += swept_points * int(link.is_new)
            if has_rows:
                grouping.with_rows[blocks], blocks = index, blocks + 1
                rows += link.point_count * rows_per_point(pairs.rules[pairs.contacts[index].rule])
                direct_contacts += int(link.is_solved_directly)
    give = softest * length(clock.gravity) * clock.substep * clock.substep
    if clock.is_double:
        give /= DOUBLE_STEP_SWEEPS
    return island_count, blocks, rows, direct_contacts, math.sqrt(give / _PILE_GIVE)
