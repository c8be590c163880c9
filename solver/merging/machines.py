"""Puts machines that are at rest to sleep, and folds parts that are at rest into the body that they hang on."""

from __future__ import annotations

from ..collision.records import next_collider
from ..dynamics.state import Clock, next_body
from ..jit import Array, helper, kernel
from ..math.vectors import ONES, ZERO, highest, is_below, length, lowest
from ..wire.records import MASS, WireArrays
from .carrying import may_lead
from .hosts import add_proof, group_for
from .motion import contact_load, motion_of, root_of, unite
from .records import ASLEEP, CALM_REVIEWS, FOLDED, FREE, STILL_REVIEWS, Merged, Scene

# A body that is tied to several others, or to one that cannot lead.
_TORN = -2


@helper
def _mark_rows(scene: Scene, merged: Merged) -> None:
    """Those of the candidates, which have just merged."""
    system = scene.system
    for place in range(scene.lasting_blocks):
        block, is_new = system.blocks[place], False
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            is_new |= merged.rests[system.slots[slot].body].is_candidate
        for index in range(block.first_row, block.first_row + (block.row_count if is_new else 0)):
            row, mark = system.rows[index], merged.marks[index]
            mark.law, mark.violation, mark.speed = row.law, row.violation, row.speed
            mark.min_force, mark.max_force = row.min_force, row.max_force


@kernel
def put_to_sleep(scene: Scene, merged: Merged, restless: Array[bool], firsts: Array[int]) -> None:
    """Leaves in `firsts` each sleeping island's first body, or −1, and marks the other islands as restless."""
    bodies, rests = scene.bodies, merged.rests
    for island in range(len(restless)):
        firsts[island] = -1
    for stage in range(3):
        index = next_body(bodies, -1)
        while index < len(bodies):
            body, rest = bodies[index], rests[index]
            if stage == 0 and body.is_dynamic and body.island >= 0:
                restless[body.island] |= rest.still < STILL_REVIEWS
                firsts[body.island] = (
                    index if firsts[body.island] < 0 and body.is_jointed and body.leader < 0 else firsts[body.island]
                )
            elif stage == 1:
                rest.is_candidate = (
                    body.is_dynamic and body.island >= 0 and not restless[body.island] and firsts[body.island] >= 0
                )
                rest.is_candidate &= rest.state == FOLDED or body.leader < 0
            elif stage == 2 and rest.is_candidate:
                rest.state, rest.assembly, rest.expected, merged.ledger[0].is_changed = (
                    ASLEEP,
                    firsts[body.island],
                    rest.outer,
                    True,
                )
                body.is_dynamic, body.is_resting, body.has_target, body.leader, rest.is_candidate = (
                    False,
                    True,
                    False,
                    -1,
                    False,
                )
                body.velocity = body.last_velocity = body.spin = body.last_spin = ZERO
            index = next_body(bodies, index)
        if stage == 1:
            _mark_rows(scene, merged)


@helper
def _tie(scene: Scene, merged: Merged, a: int, b: int, is_voting: bool) -> None:
    """Candidates that are tied go together, and then note the one other body that they are tied to."""
    rests = merged.rests
    if rests[a].is_candidate and rests[b].is_candidate and not is_voting:
        unite(merged, a, b)
    elif rests[a].is_candidate != rests[b].is_candidate and is_voting:
        root, other = (rests[root_of(merged, a)], b) if rests[a].is_candidate else (rests[root_of(merged, b)], a)
        other = scene.bodies[other].leader if rests[other].state == FOLDED else other
        can_lead = scene.bodies[other].is_dynamic and rests[other].is_jointed and may_lead(scene, merged, other)
        root.vote = other if can_lead and root.vote in (-1, other) else _TORN


@helper
def _tie_all(scene: Scene, merged: Merged, is_voting: bool) -> None:
    slots = scene.system.slots
    for place in range(scene.lasting_blocks):
        block = scene.system.blocks[place]
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            for other in range(block.first_slot, slot):
                _tie(scene, merged, slots[slot].body, slots[other].body, is_voting)
    for place in range(scene.contact_count):
        contact = scene.contacts[place]
        if contact.point_count and not contact.is_sensor and length(contact_load(contact, scene.points)) > 0.0:
            _tie(scene, merged, contact.body_a, contact.body_b, is_voting)


@kernel
def fold_calm_parts(scene: Scene, merged: Merged, clock: Clock) -> None:
    """Parts that are tied to nothing else fold into their first."""
    bodies, rests = scene.bodies, merged.rests
    for stage in range(3):
        index = next_body(bodies, -1)
        while index < len(bodies):
            body, rest = bodies[index], rests[index]
            if stage == 0:
                is_plain = not (body.is_locked or body.group or length(body.loads) + length(body.damping) > 0.0)
                rest.is_candidate = rest.calm >= CALM_REVIEWS and rest.state == FREE and rest.is_jointed and is_plain
                rest.parent, rest.vote = index, -1
            elif stage == 1 and rest.is_candidate:
                root = root_of(merged, index)
                leader = root if rests[root].vote == -1 else rests[root].vote
                is_steady = leader >= 0 and leader != index and not rests[leader].is_tilting
                number = group_for(scene, merged, leader, clock.gravity, rests[leader].acceleration) if is_steady else 0
                rest.is_candidate = number > 0
                if number:
                    group = merged.groups[number]
                    rest.state, rest.assembly, rest.expected, merged.ledger[0].is_changed = (
                        FOLDED,
                        number,
                        rest.outer,
                        True,
                    )
                    group.radius, group.proof_count = (
                        max(group.radius, length(body.position - bodies[leader].position) + rest.reach),
                        0,
                    )
                    add_proof(merged, number, ZERO)
            elif stage == 2:
                rest.is_candidate = False
            index = next_body(bodies, index)
        if stage == 0:
            _tie_all(scene, merged, False)
            _tie_all(scene, merged, True)
        elif stage == 1:
            _mark_rows(scene, merged)


@kernel
def is_wire_roused(scene: Scene, arrays: WireArrays, frictions: Array[float], speed: float) -> bool:
    """Whether a sleeping wire's bodies are moving, or anything that moves is near it."""
    points, wire = arrays.points, arrays.wire[0]
    lower = upper = points[0].position
    for index in range(wire.point_count):
        body = scene.bodies[points[index].body]
        lower, upper = lowest(lower, points[index].position), highest(upper, points[index].position)
        if points[index].kind != MASS and (body.is_dynamic or length(motion_of(body)) > 0.0):
            return True
    index, margin = next_collider(scene.colliders, -1), ONES * (2.0 * wire.radius)
    while index < len(scene.colliders):
        shape = scene.colliders[index]
        near, far = shape.padded_lower - margin, shape.padded_upper + margin
        is_near = frictions[index] >= 0.0 and is_below(highest(lower, near), lowest(upper, far))
        for place in range(
            wire.point_count - 1 if is_near and length(motion_of(scene.bodies[shape.body])) > speed else 0
        ):
            start, end = points[place].position, points[place + 1].position
            if is_below(highest(lowest(start, end), near), lowest(highest(start, end), far)):
                return True
        index = next_collider(scene.colliders, index)
    return False
