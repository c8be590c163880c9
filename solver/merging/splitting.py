"""Lets merged bodies go. `arrange_groups` must follow."""

from __future__ import annotations

from ..dynamics.idling import set_idle
from ..jit import helper, kernel
from ..math.vectors import ZERO, ZERO6, dot
from .bonds import bond_wrench, next_bond, other_body
from .motion import seat_member
from .records import ASLEEP, CALM_REVIEWS, CARRIED, FOLDED, FREE, Merged, Scene

# Of a body's weight: a bond that carries more is a support, without which the body must go too.
_SUPPORTING = 0.02


@helper
def seat_if_idle(scene: Scene, merged: Merged, index: int) -> None:
    body = scene.bodies[index]
    if body.idle_run:
        group = merged.groups[body.group]
        host, lump = scene.bodies[group.host], scene.bodies[group.lump]
        seat_member(body, merged.rests[index], host, lump if lump.is_dynamic else host)


@helper
def _set_free(scene: Scene, merged: Merged, index: int) -> None:
    body, rest = scene.bodies[index], merged.rests[index]
    rest.state, rest.calm, rest.still, rest.outer, merged.ledger[0].is_changed = FREE, 0, 0, ZERO6, True
    body.is_dynamic, body.is_resting, body.is_member, body.leader, body.next_member = True, False, False, -1, -1
    body.reaction = ZERO6


@helper
def wake(scene: Scene, merged: Merged, index: int) -> None:
    """All of a sleeping body's machine, or all that is folded into one body with it."""
    state, assembly = merged.rests[index].state, merged.rests[index].assembly
    for other in range(len(merged.rests) if state in (ASLEEP, FOLDED) else 0):
        if merged.rests[other].state == state and merged.rests[other].assembly == assembly:
            _set_free(scene, merged, other)
            # What has just split for its load would split again.
            merged.rests[other].calm = -2 * CALM_REVIEWS if state == FOLDED else 0


@helper
def enqueue(merged: Merged, index: int, is_forced: bool) -> None:
    rest, ledger = merged.rests[index], merged.ledger[0]
    if rest.state == CARRIED and not rest.is_queued and (rest.may_split or is_forced):
        rest.is_queued, merged.queue[ledger.queued] = True, index
        ledger.queued += 1


@helper
def _dissolve_bonds(scene: Scene, merged: Merged, index: int) -> None:
    """Their forces stay on the other bodies as loads to be expected. Those that it holds up are queued."""
    ledger, bond = merged.ledger[0], merged.rests[index].first_bond
    while bond >= 0:
        if merged.bonds[bond].is_alive:
            other = other_body(merged, bond, index)
            rest, wrench = merged.rests[other], bond_wrench(merged, bond, other)
            merged.bonds[bond].is_alive, merged.bonds[bond].is_due = False, True
            ledger.dead_bonds += 1
            ledger.due_bonds += 1
            if rest.state == CARRIED:
                rest.expected += wrench
                rest.tested += wrench
                rest.exposed_until = ledger.step + ledger.exposure
                if -dot(wrench.linear, rest.felt) > _SUPPORTING * scene.bodies[other].mass * dot(rest.felt, rest.felt):
                    enqueue(merged, other, False)
        bond = next_bond(merged, bond, index)


@helper
def release_queued(scene: Scene, merged: Merged) -> None:
    ledger, place = merged.ledger[0], 0
    while place < ledger.queued:
        index, place = merged.queue[place], place + 1
        body, rest = scene.bodies[index], merged.rests[index]
        wake(scene, merged, merged.groups[body.group].host)
        seat_if_idle(scene, merged, index)
        _set_free(scene, merged, index)
        set_idle(body, False)
        body.group, body.is_jointed, body.held_stiffness, rest.is_queued = 0, False, ZERO, False
        _dissolve_bonds(scene, merged, index)
    ledger.queued = 0


@helper
def enqueue_bonded(merged: Merged, index: int, is_forced: bool) -> None:
    bond = merged.rests[index].first_bond
    while bond >= 0:
        if merged.bonds[bond].is_alive:
            enqueue(merged, other_body(merged, bond, index), is_forced)
        bond = next_bond(merged, bond, index)


@helper
def release_group(scene: Scene, merged: Merged, number: int, is_forced: bool) -> None:
    for index in range(len(merged.rests)):
        rest = merged.rests[index]
        if rest.state == FOLDED and rest.assembly == number and (rest.may_split or is_forced):
            wake(scene, merged, index)
        elif scene.bodies[index].group == number:
            enqueue(merged, index, is_forced)
    release_queued(scene, merged)


@helper
def release_round(scene: Scene, merged: Merged, index: int, mass: float) -> None:
    """A member, and the nearest others up to so much mass in all."""
    ledger, place = merged.ledger[0], 0
    enqueue(merged, index, False)
    while place < ledger.queued and mass > scene.bodies[merged.queue[place]].mass * (ledger.queued - place):
        mass -= scene.bodies[merged.queue[place]].mass
        enqueue_bonded(merged, merged.queue[place], False)
        place += 1
    release_queued(scene, merged)


@kernel
def release_body(scene: Scene, merged: Merged, index: int) -> None:
    """With all that is merged with it or on it."""
    wake(scene, merged, index)
    for number in range(len(merged.groups)):
        if merged.groups[number].host == index:
            release_group(scene, merged, number, True)
    enqueue(merged, index, True)
    enqueue_bonded(merged, index, merged.rests[index].state != CARRIED)
    release_queued(scene, merged)
    for place in range(scene.contact_count if merged.ledger[0].merged else 0):
        contact = scene.contacts[place]
        if contact.point_count and not contact.is_sensor and index in (contact.body_a, contact.body_b):
            wake(scene, merged, contact.body_a + contact.body_b - index)
