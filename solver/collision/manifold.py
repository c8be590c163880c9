"""Thins candidates to the few that carry a body, and makes them a contact's points."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import unrotate
from ..math.vectors import ZERO, Vec3, add_scaled, cross, dot
from .records import Candidate, Contact, ContactPoint

# Among equally deep points the first is the one furthest this way, so the choice does not flicker.
_TIE_BREAK = Vec3(0.71e-4, 0.53e-4, 0.46e-4)
_LIKE_NORMAL = 0.7


@helper
def _worth(candidates: Array[Candidate], first: int, kept: int, candidate: Candidate) -> float:
    """Depth for the first point, then the squared distance or the area that it would add."""
    if kept == 0:
        return dot(candidate.point, _TIE_BREAK) - candidate.gap
    normal, start = candidates[first].normal, candidates[first].point
    offset = candidate.point - start
    if kept == 1:
        return dot(offset, offset)
    if kept > 3:
        nearest = dot(offset, offset)
        for index in range(first + 1, first + kept):
            offset = candidate.point - candidates[index].point
            nearest = min(nearest, dot(offset, offset))
        return nearest
    edge = candidates[first + 1].point - start
    area = dot(cross(edge, offset), normal)
    if kept == 2:
        return abs(area)
    other_edge = candidates[first + 2].point - start
    outside = -math.copysign(1.0, dot(cross(edge, other_edge), normal))
    second_area = dot(cross(other_edge - edge, offset - edge), normal)
    return max(outside * area, outside * second_area, outside * dot(cross(offset, other_edge), normal))


@helper
def swap_candidates(one: Candidate, other: Candidate) -> None:
    one.point, other.point = other.point, one.point
    one.normal, other.normal = other.normal, one.normal
    one.gap, other.gap = other.gap, one.gap
    one.least_gap, other.least_gap = other.least_gap, one.least_gap
    one.source, other.source = other.source, one.source
    one.patch, other.patch = other.patch, one.patch


@helper
def thin_out(candidates: Array[Candidate], first: int, count: int, pair: Contact, fading: float) -> int:
    """Move the deepest point and those that span the largest area to the front. Returns how many.

    A point counts for less the further it is from being the first to touch, now or after the substep,
    by `fading` per metre.
    """
    least_gap = math.inf
    for index in range(first, first + (count if fading > 0.0 else 0)):
        least_gap = min(least_gap, candidates[index].least_gap)
    for kept in range(min(count, pair.points_per_patch)):
        best, best_worth = -1, -math.inf
        for index in range(first + kept, first + count):
            worth = _worth(candidates, first, kept, candidates[index])
            if kept > 0:
                if worth <= 1e-5 * pair.size * pair.size:
                    continue
                if fading > 0.0:
                    now = candidates[index].gap - max(candidates[first].gap, 0.0)
                    worth /= (1.0 + fading * max(0.0, min(now, candidates[index].least_gap - least_gap))) ** 2
            if worth > best_worth:
                best, best_worth = index, worth
        if best < 0:
            return kept
        swap_candidates(candidates[best], candidates[first + kept])
    return min(count, pair.points_per_patch)


@helper
def hand_over(old: ContactPoint, heir: ContactPoint) -> None:
    heir.normal_force += old.normal_force
    heir.friction_force += old.friction_force
    heir.resisting_torque += old.resisting_torque
    heir.swept_normal_force += old.swept_normal_force
    heir.swept_friction_force += old.swept_friction_force
    heir.rebound = max(heir.rebound, old.rebound)
    heir.is_sliding = old.is_sliding


@helper
def _set_point(point: ContactPoint, candidate: Candidate, contact: Contact) -> None:
    point.local_normal = candidate.normal
    point.local_a = add_scaled(candidate.point, -candidate.gap, candidate.normal)
    point.local_b = unrotate(contact.orientation, candidate.point - contact.position)


@helper
def replace_points(
    contact: Contact, points: Array[ContactPoint], found: Array[Candidate], count: int, old_points: Array[ContactPoint]
) -> None:
    """Each old point hands its force to the nearest new one, so the total survives any change of points."""
    old_count = contact.point_count
    if count == old_count == 1 and dot(points[contact.first_point].local_normal, found[0].normal) > _LIKE_NORMAL:
        _set_point(points[contact.first_point], found[0], contact)
        return
    for index in range(old_count):
        old_points[index] = points[contact.first_point + index]
    contact.point_count = count
    contact.is_new = old_count == 0
    for index in range(count):
        point = points[contact.first_point + index]
        _set_point(point, found[index], contact)
        point.normal_force = point.swept_normal_force = point.rebound = point.next_rebound = 0.0
        point.friction_force = point.swept_friction_force = point.resisting_torque = point.belt = ZERO
        point.is_sliding, point.is_idle = True, False
    for old_index in range(old_count):
        old = old_points[old_index]
        heir, least = -1, math.inf
        for index in range(contact.first_point, contact.first_point + count):
            offset = points[index].local_b - old.local_b
            likeness = dot(points[index].local_normal, old.local_normal)
            distance = dot(offset, offset) + (1.0 - likeness) * contact.size * contact.size
            if distance < least and likeness > _LIKE_NORMAL:
                heir, least = index, distance
        if heir >= 0:
            hand_over(old, points[heir])
