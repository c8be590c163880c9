"""Decides whether two colliders meet, and by which rules."""

from __future__ import annotations

import math
from typing import NamedTuple

from ..dynamics.state import Rigid
from ..jit import Array, Record, helper
from .records import (
    CAPSULE,
    CONCAVE_PAIR,
    CONVEX_PAIR,
    MAX_PATCHES,
    MESH,
    MESH_PAIR,
    PLANE,
    Collider,
    Contact,
    ContactRule,
)

# A shape's contact offset unless it is given, as a share of the pair's size.
AUTOMATIC_OFFSET = 0.01


class Exclusion(Record):
    """Sorted by the key, which is  low body · body count + high body."""

    key: int
    reasons: int


class Pairing(NamedTuple):
    # Row-major over filter classes.
    classes_collide: Array[bool]
    class_count: int
    exclusions: Array[Exclusion]
    # Row-major over material classes.
    rule_numbers: Array[int]
    material_count: int
    rules: Array[ContactRule]


@helper
def classes_collide(a: Collider, b: Collider, pairing: Pairing) -> bool:
    return pairing.classes_collide[a.filter_class * pairing.class_count + b.filter_class]


@helper
def may_collide(a: Collider, b: Collider, bodies: Array[Rigid], pairing: Pairing) -> bool:
    """a has the higher rank."""
    if b.kind == PLANE or a.body == b.body or 0 < a.family == b.family:
        return False
    if (a.is_soft and b.is_tool) or (a.is_tool and b.is_soft):
        return False
    body_a, body_b = bodies[a.body], bodies[b.body]
    if body_a.group == body_b.group and (body_a.is_member or body_b.is_member) and not (a.is_sensor or b.is_sensor):
        return False
    if a.is_sensor or b.is_sensor:
        if (a.is_sensor and b.is_sensor) or (body_a.is_static and body_b.is_static):
            return False
    elif not (body_a.may_be_dynamic or body_b.may_be_dynamic):
        return False
    if not classes_collide(a, b, pairing):
        return False
    key = min(a.body, b.body) * len(bodies) + max(a.body, b.body)
    low, high = 0, len(pairing.exclusions)
    while low < high:
        middle = (low + high) // 2
        if pairing.exclusions[middle].key == key:
            return pairing.exclusions[middle].reasons == 0
        if pairing.exclusions[middle].key < key:
            low = middle + 1
        else:
            high = middle
    return True


@helper
def _phase(a: Collider, b: Collider) -> int:
    if b.kind == MESH and a.kind >= MESH:
        return MESH_PAIR
    is_concave = a.kind == MESH or b.kind == MESH or a.wall + b.wall > 0.0
    return CONCAVE_PAIR if is_concave and a.kind != PLANE else CONVEX_PAIR


@helper
def _rule_number(a: Collider, b: Collider, pairing: Pairing) -> int:
    return pairing.rule_numbers[a.material_class * pairing.material_count + b.material_class]


@helper
def room_for(a: Collider, b: Collider, pairing: Pairing) -> int:
    """A sphere touches a convex shape in one point, and a capsule in two."""
    per_patch, simplest = pairing.rules[_rule_number(a, b, pairing)].points_per_patch, min(a.kind, b.kind)
    if _phase(a, b) != CONVEX_PAIR:
        return MAX_PATCHES * per_patch
    return min(per_patch, simplest + 1) if simplest <= CAPSULE else per_patch


@helper
def begin_contact(contact: Contact, a: Collider, b: Collider, pairing: Pairing) -> None:
    contact.body_a, contact.body_b, contact.phase = a.body, b.body, _phase(a, b)
    contact.is_sensor = a.is_sensor or b.is_sensor
    contact.is_detected = contact.is_solved_directly = contact.has_belt = False
    contact.lasting_force, contact.room = 0.0, room_for(a, b, pairing)
    contact.point_count = contact.unconverged_substeps = contact.direct_substeps_left = 0
    contact.size = min(a.thickness, b.thickness, b.reach + b.rounding)
    contact.rule = _rule_number(a, b, pairing)
    rule, automatic = pairing.rules[contact.rule], AUTOMATIC_OFFSET * contact.size
    contact.points_per_patch, contact.has_tread = rule.points_per_patch, a.has_tread or b.has_tread
    if not contact.rule and a.points_per_patch + b.points_per_patch:
        contact.points_per_patch = min(rule.points_per_patch, max(a.points_per_patch, b.points_per_patch))
    contact.rest_offset = a.rest_offset + b.rest_offset
    contact.contact_offset = automatic if a.contact_offset < 0.0 else a.contact_offset
    contact.contact_offset += automatic if b.contact_offset < 0.0 else b.contact_offset
    if contact.rule:
        contact.friction, contact.static_friction = rule.friction, rule.static_friction
        contact.restitution = rule.restitution
    else:
        contact.friction = math.sqrt(a.friction * b.friction)
        contact.static_friction = math.sqrt(a.static_friction * b.static_friction)
        contact.restitution = max(a.restitution, b.restitution)
