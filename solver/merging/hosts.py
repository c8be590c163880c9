"""Whether a group's members stay put as their host speeds up, turns and tilts."""

from __future__ import annotations

from ..dynamics.state import Clock
from ..jit import helper
from ..math.rotations import unrotate
from ..math.vectors import ZERO, ZERO6, Vec3, Vec6, cross, length
from .holding import add_props, can_take, member_holds
from .motion import contact_load, distance_from_proof, felt_at, follow_host, root_of, state_of, unite
from .records import CARRIED, FOLDED, PROOFS, WORLD_GROUP, Merged, Scene
from .splitting import enqueue, release_group, release_queued, wake

# In radians. A tilt lasts, and a pile gives way to it as a whole, which only its real contacts can tell.
MOST_TILT = 0.035
# In gravities: how far the host may be from a proven state, how far ahead a proof looks, and where none is believed.
_TRUSTED, _AHEAD, _TOO_FAR = 0.04, 0.1, 0.6


@helper
def group_for(scene: Scene, merged: Merged, host: int, gravity: Vec3, acceleration: Vec3) -> int:
    """The one that it has or a new one, or zero if all are taken."""
    body, unused = scene.bodies[host], 0
    if body.is_static:
        return WORLD_GROUP
    for number in range(len(merged.groups) - 1, WORLD_GROUP, -1):
        if merged.groups[number].host == host:
            return number
        unused = number if merged.groups[number].host < 0 else unused
    if unused:
        group, merged.ledger[0].is_changed = merged.groups[unused], True
        group.host, group.last_host, group.radius, group.least_reach = host, host, 0.0, 1e30
        group.last_motion, group.turning, group.proof_count = Vec6(body.last_velocity, body.last_spin), ZERO, 0
        group.down = group.merged_down = unrotate(body.orientation, gravity)
        group.felt, group.spin = (
            unrotate(body.orientation, gravity - acceleration),
            unrotate(body.orientation, body.last_spin),
        )
    return unused


@helper
def add_proof(merged: Merged, number: int, beyond: Vec3) -> None:
    """The present state, with its felt gravity that much further. The first is the one that they merged in."""
    group = merged.groups[number]
    proof = merged.proofs[PROOFS * number + (1 + (group.proof_count - 1) % (PROOFS - 1) if group.proof_count else 0)]
    proof.pulls, proof.whirl = state_of(group)
    proof.pulls += Vec6(beyond, ZERO)
    group.proof_count += 1


@helper
def _distance(merged: Merged, number: int, count: int) -> float:
    base, (pulls, whirl), least = merged.proofs[PROOFS * number], state_of(merged.groups[number]), 1e30
    for place in range(min(count, PROOFS)):
        least = min(least, distance_from_proof(base, merged.proofs[PROOFS * number + place], pulls, whirl))
    return least


@helper
def _is_member(scene: Scene, merged: Merged, index: int, number: int) -> bool:
    return merged.rests[index].state == CARRIED and scene.bodies[index].group == number


@helper
def _gather_heaps(scene: Scene, merged: Merged, number: int) -> None:
    """Members that press on each other form a heap. Its root gets its mass, its load, and its bonds with the rest."""
    group, rests = merged.groups[number], merged.rests
    for bond in range(merged.ledger[0].bonds):
        contact = merged.contacts[bond]
        if (
            merged.bonds[bond].is_alive
            and merged.bonds[bond].group == number
            and length(contact_load(contact, merged.points)) > 0.0
            and rests[contact.body_a].state == rests[contact.body_b].state == CARRIED
        ):
            unite(merged, contact.body_a, contact.body_b)
    for index in range(len(rests)):
        if _is_member(scene, merged, index, number):
            rest, root, mass = rests[index], rests[root_of(merged, index)], scene.bodies[index].mass
            force = (felt_at(group, rest.seat_position) - rest.felt) * mass
            root.mass, root.moment = root.mass + mass, root.moment + rest.seat_position * mass
            root.change += Vec6(force, cross(rest.seat_position, force))
    for bond in range(merged.ledger[0].bonds):
        a, b = merged.contacts[bond].body_a, merged.contacts[bond].body_b
        if merged.bonds[bond].is_alive and merged.bonds[bond].group == number and rests[a].state != rests[b].state:
            root = rests[root_of(merged, a if rests[a].state == CARRIED else b)]
            merged.bonds[bond].next_listed, root.first_listed = root.first_listed, bond


@helper
def _heap_holds(merged: Merged, index: int, beyond: Vec3) -> bool:
    root, count, radius = merged.rests[index], 0, merged.rests[index].reach
    centre, bond = root.moment / root.mass, root.first_listed
    while bond >= 0:
        a, b = merged.contacts[bond].body_a, merged.contacts[bond].body_b
        count, bond = (
            add_props(merged, bond, a if merged.rests[a].state == CARRIED else b, centre, count),
            merged.bonds[bond].next_listed,
        )
    for place in range(count):
        radius = max(radius, 0.7 * length(merged.props[place].arm))
    change = Vec6(root.change.linear + beyond * root.mass, root.change.angular - cross(centre, root.change.linear))
    return can_take(merged, count, root.mass, radius, change)


@helper
def _holds(scene: Scene, merged: Merged, index: int, beyond: Vec3) -> bool:
    """By itself, and with its heap if it is the root of one."""
    body, rest = scene.bodies[index], merged.rests[index]
    force = (felt_at(merged.groups[body.group], rest.seat_position) + beyond - rest.felt) * body.mass
    holds = member_holds(merged, index, body, Vec6(force, ZERO) + rest.tested - rest.expected)
    rest.is_pinned = holds and rest.mass > body.mass and not _heap_holds(merged, index, beyond)
    return holds and not rest.is_pinned


@helper
def _prove(scene: Scene, merged: Merged, number: int) -> None:
    """Splits what would not stay. If all would stay under somewhat more too, that is what is proven.

    The proof is put back by the trust that it will be given, or by half of that if the limit is near.
    """
    group, rests = merged.groups[number], merged.rests
    way = group.felt - merged.proofs[PROOFS * number].pulls.linear
    beyond, is_tight = way * (_AHEAD * length(group.down) / max(length(way), 1e-300)), False
    for index in range(len(rests)):
        rest = rests[index]
        rest.parent, rest.first_listed, rest.mass, rest.moment, rest.change, rest.is_pinned = (
            index,
            -1,
            0.0,
            ZERO,
            ZERO6,
            False,
        )
    _gather_heaps(scene, merged, number)
    for index in range(len(rests)):
        if _is_member(scene, merged, index, number):
            if not _holds(scene, merged, index, beyond):
                stays = _holds(scene, merged, index, ZERO)
                is_tight |= stays
                if not stays:
                    enqueue(merged, index, False)
            if rests[root_of(merged, index)].is_pinned:
                enqueue(merged, index, False)
    release_queued(scene, merged)
    add_proof(merged, number, beyond * (-0.5 * _TRUSTED / _AHEAD if is_tight else 1.0 - _TRUSTED / _AHEAD))


@helper
def watch_host(scene: Scene, merged: Merged, number: int, clock: Clock) -> None:
    group = merged.groups[number]
    follow_host(group, scene.bodies[group.host], clock.gravity, merged.ledger[0].step_length)
    weight = length(merged.proofs[PROOFS * number].pulls.linear) + 0.01
    if (
        length(group.down - group.merged_down) > MOST_TILT * length(group.down)
        or _distance(merged, number, 1) > _TOO_FAR * weight
    ):
        release_group(scene, merged, number, False)
        group.merged_down, group.proof_count = group.down, 0
        add_proof(merged, number, ZERO)
        return
    # A joint's rows keep their forces while it is folded, so it is let go as soon as those would differ.
    for index in range(len(merged.rests) if group.folded and _distance(merged, number, 1) > _TRUSTED * weight else 0):
        if (
            merged.rests[index].state == FOLDED
            and merged.rests[index].assembly == number
            and merged.rests[index].may_split
        ):
            wake(scene, merged, index)
    if group.carried and _distance(merged, number, group.proof_count) > _TRUSTED * weight:
        _prove(scene, merged, number)
