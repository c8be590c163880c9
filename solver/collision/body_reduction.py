"""Thins the contact points between two bodies across all their shapes, where a contact material asks for it."""

from __future__ import annotations

import math

from ..jit import Array, helper, kernel
from ..math.vectors import dot, length
from .manifold import hand_over
from .patches import gather, thin_patches
from .records import Contact, ContactPoint, Link, Pairs
from .scratch import Scratch


@helper
def _keep_chosen(contact: Contact, points: Array[ContactPoint], scratch: Scratch, chosen: int) -> None:
    """A dropped point hands its force to the nearest chosen one, and is marked by an infinite gap."""
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point, heir, least = points[index], index, math.inf
        for place in range(chosen):
            candidate = scratch.gathered[place]
            distance = -1.0 if candidate.source == index else length(points[candidate.source].arm_b - point.arm_b)
            if distance < least and dot(points[candidate.source].normal, point.normal) > 0.7:
                heir, least = candidate.source, distance
        if least >= 0.0:
            if heir != index:
                hand_over(point, points[heir])
            point.gap = math.inf


@helper
def _remove_dropped(contact: Contact, link: Link, points: Array[ContactPoint]) -> None:
    kept, link.normal_force = 0, 0.0
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        if points[index].gap < math.inf:
            points[contact.first_point + kept] = points[index]
            kept, link.normal_force = kept + 1, link.normal_force + points[index].normal_force
    link.point_count = kept
    # The dropped ones may be needed in the next substep.
    contact.point_count, contact.is_detected = kept, contact.is_detected and kept == contact.point_count


@kernel
def reduce_by_body(pairs: Pairs, touching: Array[int], count: int, scratch: Scratch) -> int:
    """`touching` must be sorted by bodies and rule. Returns how many contacts are left in it."""
    contacts, points, rules = pairs.contacts, pairs.points, pairs.rules
    first = left = 0
    while first < count:
        lead, end, gathered = contacts[touching[first]], first, 0
        while end < count:
            contact = contacts[touching[end]]
            if contact.body_a != lead.body_a or contact.body_b != lead.body_b or contact.rule != lead.rule:
                break
            end += 1
        if rules[lead.rule].is_reduced_by_body and end > first + 1:
            for place in range(first, end):
                contact = contacts[touching[place]]
                for index in range(contact.first_point, contact.first_point + contact.point_count):
                    gathered = gather(
                        scratch, gathered, lead, points[index].arm_b, points[index].normal, points[index].gap
                    )
                    scratch.gathered[gathered - 1].source = index
                    scratch.gathered[gathered - 1].least_gap = points[index].gap
            chosen = thin_patches(scratch.gathered, gathered, lead)
            for place in range(first, end):
                _keep_chosen(contacts[touching[place]], points, scratch, chosen)
            for place in range(first, end):
                _remove_dropped(contacts[touching[place]], pairs.links[touching[place]], points)
        for place in range(first, end):
            if contacts[touching[place]].point_count:
                touching[left] = touching[place]
                left += 1
        first = end
    return left
