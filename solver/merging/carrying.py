"""Merges calm loose bodies with what carries them."""

from __future__ import annotations

from ..collision.records import Contact
from ..dynamics.state import Clock, Rigid, next_body
from ..jit import helper, kernel
from ..math.rotations import compose, inverse, unrotate
from ..math.vectors import ZERO, ZERO6, Vec3, dot, length
from .bonds import add_bond
from .hosts import add_proof, group_for
from .motion import contact_load, felt_at, in_host, is_at_rest, root_of, unite, wrench_on
from .records import CALM_REVIEWS, CARRIED, FOLDED, FREE, Merged, Rest, Scene

# Of a body's weight: a contact that lifts it by more supports it.
_SUPPORTING = 0.02
# A loose body is a host only when it is this many times faster than at rest, or else it is part of a settling pile.
_MOVING = 10.0
_MAX_PASSES = 200


@helper
def take_seat(body: Rigid, rest: Rest, host: Rigid) -> None:
    rest.seat_position = unrotate(host.orientation, body.position - host.position)
    rest.seat_orientation = compose(inverse(host.orientation), body.orientation)


@helper
def may_lead(scene: Scene, merged: Merged, index: int) -> bool:
    body, rest = scene.bodies[index], merged.rests[index]
    return rest.may_merge and not (
        rest.is_guest or body.is_minor or rest.state == FOLDED or (body.is_dynamic and body.is_locked)
    )


@helper
def _host_behind(scene: Scene, merged: Merged, index: int) -> int:
    """The one that a body would merge with by resting on this, or −1."""
    body, rest = scene.bodies[index], merged.rests[index]
    if rest.state == CARRIED or rest.is_guest:
        return merged.groups[body.group].host
    if body.is_static:
        return merged.ledger[0].world if rest.may_merge else -1
    is_settling = body.is_dynamic and not (body.is_jointed or body.is_stirred)
    is_settling &= length(body.last_velocity) < _MOVING * rest.tangent_speed or merged.rests[index].is_among_loose
    return index if may_lead(scene, merged, index) and not is_settling else -1


@helper
def _is_bearing(contact: Contact) -> bool:
    return contact.point_count > 0 and not contact.is_sensor


@helper
def _lift(scene: Scene, contact: Contact, index: int, gravity: Vec3) -> float:
    """In weights of the body."""
    load = -dot(contact_load(contact, scene.points), gravity) * (1.0 if index == contact.body_b else -1.0)
    return load / (scene.bodies[index].mass * max(dot(gravity, gravity), 1e-300))


@helper
def _drop_unsupported(scene: Scene, merged: Merged, gravity: Vec3) -> None:
    """What rests on a body that stays loose, or presses on another host's cargo from above, stays loose too."""
    rests = merged.rests
    for _ in range(_MAX_PASSES):
        has_dropped = False
        for place in range(scene.contact_count):
            contact = scene.contacts[place]
            for side in range(
                2
                if _is_bearing(contact) and rests[contact.body_a].is_candidate != rests[contact.body_b].is_candidate
                else 0
            ):
                index, other = (contact.body_a, contact.body_b) if side else (contact.body_b, contact.body_a)
                if rests[index].is_candidate and _lift(scene, contact, index, gravity) > _SUPPORTING:
                    host, chosen = _host_behind(scene, merged, other), rests[index].vote
                    if host < 0 or not (chosen < 0 or host == chosen or _may_be_guest(scene, merged, other, chosen)):
                        rests[index].is_candidate, has_dropped = False, True
        if not has_dropped:
            break


@helper
def _may_be_guest(scene: Scene, merged: Merged, index: int, host: int) -> bool:
    body, rest = scene.bodies[index], merged.rests[index]
    return (
        scene.bodies[host].is_dynamic
        and body.is_dynamic
        and rest.is_jointed
        and rest.state == FREE
        and body.group == 0
        and not body.is_minor
        and rest.may_merge
    )


@helper
def _choose_hosts(scene: Scene, merged: Merged, gravity: Vec3) -> None:
    """Candidates that press on each other go together, to the host that bears most of them (Boyer and Moore)."""
    rests = merged.rests
    for place in range(scene.contact_count):
        contact = scene.contacts[place]
        are_candidates = (
            _is_bearing(contact) and rests[contact.body_a].is_candidate and rests[contact.body_b].is_candidate
        )
        if are_candidates and length(contact_load(contact, scene.points)) > 0.0:
            unite(merged, contact.body_a, contact.body_b)
    for place in range(scene.contact_count):
        contact = scene.contacts[place]
        if _is_bearing(contact) and rests[contact.body_a].is_candidate != rests[contact.body_b].is_candidate:
            index, other = (
                (contact.body_a, contact.body_b)
                if rests[contact.body_a].is_candidate
                else (contact.body_b, contact.body_a)
            )
            host, root = _host_behind(scene, merged, other), rests[root_of(merged, index)]
            weight = scene.bodies[index].mass * _lift(scene, contact, index, gravity)
            if host >= 0 and weight > 0.0:
                root.vote_weight += weight if host == root.vote else -weight
                root.vote, root.vote_weight = host if root.vote_weight < 0.0 else root.vote, abs(root.vote_weight)


@helper
def _may_ride(scene: Scene, merged: Merged, index: int, host: int) -> bool:
    """Damping and locks are against the world, and a member has neither."""
    body = scene.bodies[index]
    return host >= 0 and (
        scene.bodies[host].is_static
        or not (merged.rests[host].is_tilting or body.is_locked or length(body.damping) > 0.0)
    )


@helper
def _admit(scene: Scene, merged: Merged, index: int, gravity: Vec3) -> None:
    body, rest, ledger = scene.bodies[index], merged.rests[index], merged.ledger[0]
    number = group_for(scene, merged, rest.vote, gravity, merged.rests[rest.vote].acceleration)
    rest.is_candidate = number > 0
    if number:
        group = merged.groups[number]
        host = scene.bodies[group.host]
        take_seat(body, rest, host)
        rest.state, rest.felt, rest.exposed_until = (
            CARRIED,
            felt_at(group, rest.seat_position),
            ledger.step + ledger.exposure,
        )
        rest.expected, rest.foreign, rest.calm = in_host(host, rest.outer), ZERO6, 0
        body.group, body.is_member, ledger.is_changed = number, True, True
        group.radius, group.least_reach = (
            max(group.radius, length(rest.seat_position) + rest.reach),
            min(group.least_reach, rest.reach),
        )
        group.needs_tree, group.proof_count = True, 0
        add_proof(merged, number, ZERO)


@helper
def _bind(scene: Scene, merged: Merged, contact: Contact) -> None:
    """A new member's contact becomes a bond if the other side is of its group, or can be its guest."""
    rests = merged.rests
    index, other = (
        (contact.body_a, contact.body_b) if rests[contact.body_a].is_candidate else (contact.body_b, contact.body_a)
    )
    number, partner = scene.bodies[index].group, scene.bodies[other]
    host = scene.bodies[merged.groups[number].host]
    is_within = partner.group == number or other == merged.groups[number].host
    if (
        not is_within
        and _may_be_guest(scene, merged, other, merged.groups[number].host)
        and is_at_rest(scene, merged, contact)
    ):
        take_seat(partner, rests[other], host)
        rests[other].is_guest, partner.group, is_within = True, number, True
        merged.ledger[0].guests += 1
    if not is_within:
        for own in (index, other):
            if rests[own].is_candidate:
                rests[own].expected += in_host(
                    scene.bodies[merged.groups[scene.bodies[own].group].host], wrench_on(contact, scene.points, own)
                )
        return
    add_bond(scene, merged, contact, number)
    if rests[other].state == CARRIED and not rests[other].is_candidate:
        rests[other].expected -= in_host(host, wrench_on(contact, scene.points, other))
        rests[other].tested -= in_host(host, wrench_on(contact, scene.points, other))


@kernel
def carry_calm_bodies(scene: Scene, merged: Merged, clock: Clock) -> None:
    """There must be room for a bond of each contact."""
    bodies, rests, has_any = scene.bodies, merged.rests, False
    index = next_body(bodies, -1)
    while index < len(bodies):
        body, rest = bodies[index], rests[index]
        rest.is_candidate = rest.calm >= CALM_REVIEWS and not body.is_jointed and length(body.loads) == 0.0
        rest.parent, rest.vote, rest.vote_weight, rest.is_among_loose, has_any = (
            index,
            -1,
            0.0,
            False,
            has_any or rest.is_candidate,
        )
        index = next_body(bodies, index)
    if not has_any:
        return
    for place in range(scene.contact_count):
        contact = scene.contacts[place]
        a, b = bodies[contact.body_a], bodies[contact.body_b]
        if (
            _is_bearing(contact)
            and a.is_dynamic
            and b.is_dynamic
            and not (rests[contact.body_a].is_jointed or rests[contact.body_b].is_jointed)
        ):
            rests[contact.body_a].is_among_loose |= _lift(scene, contact, contact.body_a, clock.gravity) > _SUPPORTING
            rests[contact.body_b].is_among_loose |= _lift(scene, contact, contact.body_b, clock.gravity) > _SUPPORTING
    _drop_unsupported(scene, merged, clock.gravity)
    _choose_hosts(scene, merged, clock.gravity)
    for stage in range(3):
        index = next_body(bodies, -1)
        while index < len(bodies):
            rest = rests[index]
            if rest.is_candidate and stage == 0:
                rest.vote = rests[root_of(merged, index)].vote
                rest.is_candidate = _may_ride(scene, merged, index, rest.vote)
            elif rest.is_candidate and stage == 1:
                _admit(scene, merged, index, clock.gravity)
            elif rest.is_candidate:
                rest.tested, rest.is_candidate = rest.expected, False
            index = next_body(bodies, index)
        if stage == 0:
            _drop_unsupported(scene, merged, clock.gravity)
        for place in range(scene.contact_count if stage == 1 else 0):
            contact = scene.contacts[place]
            if _is_bearing(contact) and (rests[contact.body_a].is_candidate or rests[contact.body_b].is_candidate):
                _bind(scene, merged, contact)
