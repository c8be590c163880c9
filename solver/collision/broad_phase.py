"""Finds the pairs of colliders that may touch. Padded boxes keep the list valid for several steps."""

from __future__ import annotations

import math

from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import compose, rotate
from ..math.vectors import ONES, ZERO, Vec3, highest, is_below, length, lowest
from .pairing import AUTOMATIC_OFFSET, Pairing, begin_contact, may_collide, room_for
from .records import PLANE, Bounds, Collider, Contact, ContactPoint, TreeNode, next_collider
from .support import extent
from .tree import next_overlap

_PADDING_SECONDS = 1 / 50
_PADDING_SHARE = 0.15


@helper
def sag(clock: Clock) -> float:
    """The gap that bodies at rest could close in one substep, once other contacts push on them."""
    return 2.0 * REFERENCE_GRAVITY * clock.substep * clock.substep


@helper
def _resting_padding(collider: Collider, body: Rigid, clock: Clock) -> float:
    offsets = max(collider.rest_offset, 0.0) + max(collider.contact_offset, 0.0)
    return offsets + (
        0.0
        if body.is_static
        else 2.0 * AUTOMATIC_OFFSET * min(collider.thickness, collider.reach + collider.rounding) + sag(clock)
    )


@helper
def _swept_box(collider: Collider, travel: Vec3, padding: float) -> tuple[Vec3, Vec3]:
    half = extent(collider, collider.orientation) + ONES * padding
    return collider.position - half + lowest(travel, ZERO), collider.position + half + highest(travel, ZERO)


@kernel
def place_colliders(bodies: Array[Rigid], colliders: Array[Collider], clock: Clock, bounds: Array[Bounds]) -> int:
    """If any collider is leaving its padded box, pad them all anew, list them in `bounds` and count them. Else −1."""
    has_left, count = clock.are_pairs_stale, 0
    index = next_collider(colliders, -1)
    while index < len(colliders):
        collider = colliders[index]
        body = bodies[collider.body]
        collider.position = body.position + rotate(body.orientation, collider.local_position)
        collider.orientation = compose(body.orientation, collider.local_orientation)
        turn = min(2.0, length(body.spin) * clock.substep)
        collider.swing = turn * (collider.reach + length(collider.local_position))
        if collider.kind != PLANE and not has_left:
            padding = collider.swing + _resting_padding(collider, body, clock)
            lower, upper = _swept_box(collider, body.velocity * clock.substep, padding)
            has_left = not (is_below(collider.padded_lower, lower) and is_below(upper, collider.padded_upper))
        has_left |= collider.padded_lower.x == math.inf
        index = next_collider(colliders, index)
    if not has_left:
        return -1
    clock.are_pairs_stale = False
    substeps_ahead = max(2.0, _PADDING_SECONDS / clock.substep)
    index = next_collider(colliders, -1)
    while index < len(colliders):
        collider = colliders[index]
        body = bodies[collider.body]
        travel = body.velocity * (clock.substep * substeps_ahead)
        padding = max(collider.swing, min(collider.swing * substeps_ahead, collider.reach)) + 0.1 * length(travel)
        padding += _resting_padding(collider, body, clock)
        if not body.is_static:
            padding += _PADDING_SHARE * min(collider.thickness, collider.reach + collider.rounding)
        lower, upper = _swept_box(collider, travel, padding if collider.kind != PLANE else 1e30)
        collider.padded_lower, collider.padded_upper = lower, upper
        bounds[count].lower, bounds[count].upper, bounds[count].item = lower, upper, index
        count += 1
        index = next_collider(colliders, index)
    return count


@kernel
def find_pairs(
    bodies: Array[Rigid],
    colliders: Array[Collider],
    nodes: Array[TreeNode],
    pairing: Pairing,
    old_contacts: Array[Contact],
    old_points: Array[ContactPoint],
    contacts: Array[Contact],
    points: Array[ContactPoint],
) -> tuple[int, int]:
    """List the pairs, carrying known ones over. Returns the room needed; with less, nothing else changes."""
    count = point_count = 0
    index_b = next_collider(colliders, -1)
    while index_b < len(colliders):
        b = colliders[index_b]
        leaf = next_overlap(nodes, 0, 0, b.padded_lower, b.padded_upper) if b.kind != PLANE else -1
        while leaf >= 0:
            index_a = nodes[leaf].item
            a = colliders[index_a]
            leaf = next_overlap(nodes, 0, leaf + 1, b.padded_lower, b.padded_upper)
            if not may_collide(a, b, bodies, pairing):
                continue
            room = room_for(a, b, pairing)
            if count < len(contacts) and point_count + room <= len(points):
                contact = contacts[count]
                begin_contact(contact, a, b, pairing)
                for old in range(b.first_contact, b.first_contact + b.contact_count):
                    if old_contacts[old].collider_a == index_a:
                        contacts[count] = old_contacts[old]
                        for point in range(contact.point_count):
                            points[point_count + point] = old_points[contact.first_point + point]
                contact.collider_a, contact.collider_b, contact.first_point = index_a, index_b, point_count
            count += 1
            point_count += room
        index_b = next_collider(colliders, index_b)
    if count <= len(contacts) and point_count <= len(points):
        index = next_collider(colliders, -1)
        while index < len(colliders):
            colliders[index].contact_count = 0
            index = next_collider(colliders, index)
        for index in range(count - 1, -1, -1):
            b = colliders[contacts[index].collider_b]
            b.first_contact = index
            b.contact_count += 1
    return count, point_count
