"""Thins out the contact points that shoes stand on."""

from __future__ import annotations

import math

from ..collision.manifold import hand_over
from ..collision.records import Collider, Contact, ContactPoint
from ..jit import Array, helper
from ..math.vectors import ZERO, cross, dot
from .records import Shoe, TrackArrays, TrackRecord

_SAME_NORMAL = 0.9999
# In thicknesses: how much deeper than the points that stand in for it an idle point may be.
_DEPTH_TOLERANCE = 2e-3


@helper
def _contact_like(contact: Contact, shoe: Shoe, colliders: Array[Collider], contacts: Array[Contact]) -> int:
    index = colliders[shoe.collider].first_contact
    while index >= 0 and contacts[index].collider_a != contact.collider_a:
        index = contacts[index].next_of_b
    return index


@helper
def _farthest_along(
    point: ContactPoint, track: TrackRecord, shoe: Shoe, contact: Contact, points: Array[ContactPoint], sign: float
) -> int:
    """Of the shoe's points that lie in line with this one of a neighbour's, and face the same way."""
    found, best = -1, -math.inf
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        other = points[index]
        is_in_line = abs(other.local_b.y - point.local_b.y) < 0.02 * track.width
        if is_in_line and dot(other.normal, point.normal) > _SAME_NORMAL and sign * other.local_b.x > best:
            found, best = index, sign * other.local_b.x
    return found


@helper
def _rest(point: ContactPoint, heir: ContactPoint) -> None:
    if point.normal_force > 0.0:
        hand_over(point, heir)
    point.is_idle, point.normal_force, point.friction_force, point.resisting_torque = True, 0.0, ZERO, ZERO


@helper
def thin_segment(
    arrays: TrackArrays,
    track: TrackRecord,
    colliders: Array[Collider],
    contacts: Array[Contact],
    points: Array[ContactPoint],
    first: int,
    end: int,
) -> None:
    """A point is idle if it lies between one of the first shoe and one of the last, and no deeper."""
    for index in range(first, end):
        place = colliders[arrays.shoes[index].collider].first_contact
        while place >= 0:
            contact, place = contacts[place], contacts[place].next_of_b
            rear = _contact_like(contact, arrays.shoes[first], colliders, contacts)
            front = _contact_like(contact, arrays.shoes[end - 1], colliders, contacts)
            for number in range(contact.first_point, contact.first_point + contact.point_count):
                point = points[number]
                if rear < 0 or front < 0:
                    continue
                behind = _farthest_along(point, track, arrays.shoes[first], contacts[rear], points, -1.0)
                ahead = _farthest_along(point, track, arrays.shoes[end - 1], contacts[front], points, 1.0)
                if min(behind, ahead) < 0 or number in (behind, ahead):
                    continue
                start = points[behind].local_b.x
                span = (end - 1 - first) * track.length + points[ahead].local_b.x - start
                share = ((index - first) * track.length + point.local_b.x - start) / span
                level = points[behind].gap + share * (points[ahead].gap - points[behind].gap)
                if point.gap > level - _DEPTH_TOLERANCE * track.thickness:
                    _rest(point, points[behind if share < 0.5 else ahead])


@helper
def thin_hinge(
    track: TrackRecord,
    before: Shoe,
    shoe: Shoe,
    colliders: Array[Collider],
    contacts: Array[Contact],
    points: Array[ContactPoint],
) -> None:
    """Two shoes that lie flat have their corners in the same places, and one set of them is enough."""
    place = colliders[shoe.collider].first_contact
    while place >= 0:
        contact, place = contacts[place], contacts[place].next_of_b
        other = _contact_like(contact, before, colliders, contacts) if contact.point_count else -1
        for number in range(contact.first_point, contact.first_point + (contact.point_count if other >= 0 else 0)):
            point = points[number]
            if point.is_idle or point.local_b.x > -0.49 * track.length:
                continue
            twin = _farthest_along(point, track, before, contacts[other], points, 1.0)
            if twin < 0 or points[twin].is_idle or points[twin].local_b.x < 0.49 * track.length:
                continue
            is_flat = abs(shoe.bend) < 0.05 and dot(point.normal, cross(shoe.along, shoe.across)) < -0.999
            if is_flat and point.gap > points[twin].gap - _DEPTH_TOLERANCE * track.thickness:
                _rest(point, points[twin])
