"""What splits merged bodies: blows, changed loads, changed controllers, and their hosts' motion."""

from __future__ import annotations

import math

from ..collision.records import Contact
from ..dynamics.rows import DRIVE, OFF, STOP, Block, Row
from ..dynamics.state import REFERENCE_GRAVITY, Clock, Rigid, next_body
from ..dynamics.transients import Transients, add_body, open_block
from ..jit import Array, helper, kernel
from ..math.rotations import compose, inverse, rotate, rotation_vector, unrotate
from ..math.vectors import ZERO, ZERO6, Vec6, add_scaled, cross, dot, length
from .exposing import expose_members
from .holding import bond_strength, member_holds
from .hosts import watch_host
from .motion import TOUCHING, in_host, is_at_rest, relative_velocity, wrench_on
from .records import CARRIED, FREE, WORLD_GROUP, Group, Merged, Rest, RowMark, Scene
from .splitting import enqueue, enqueue_bonded, release_group, release_queued, release_round, wake

# A blow frees as much mass as it takes to bring it down to this speed.
_SPENT_SPEED = 0.1
# A load is looked into once it has changed by this share of the body's weight.
_NOTICED = 0.03
# Beyond this share of what its bonds carry, a load concerns the bodies behind them too.
_PASSED_ON = 0.5
# In sizes of the smallest member: how far a body that they lean on may move.
_GUEST_SLACK = 0.03
# A host that is jolted by more gravities than this, and by more metres a second, loses its load at once.
_JOLT, _JOLT_SPEED = 2.0, 0.08


@helper
def _are_one(scene: Scene, merged: Merged, a: int, b: int) -> bool:
    one, other = scene.bodies[a], scene.bodies[b]
    if one.is_dynamic or other.is_dynamic:
        return (one.leader if one.leader >= 0 else a) == (other.leader if other.leader >= 0 else b)
    return (one.is_static or one.merged_group == WORLD_GROUP) and (other.is_static or other.merged_group == WORLD_GROUP)


@helper
def _blow(scene: Scene, merged: Merged, contact: Contact, substep: float) -> float:
    """The speed that calls for a split, or −1. Between two that cannot give, any motion does."""
    a, b, speed = merged.rests[contact.body_a], merged.rests[contact.body_b], -1.0
    is_solved = scene.bodies[contact.body_a].is_dynamic or scene.bodies[contact.body_b].is_dynamic
    for index in range(contact.first_point, contact.first_point + contact.point_count):
        point = scene.points[index]
        approach, is_touching = (
            -dot(relative_velocity(scene.bodies, contact, point), point.normal),
            point.gap < TOUCHING * contact.size,
        )
        is_first_touch = is_touching and point.normal_force == 0.0 and (a.splits_on_touch or b.splits_on_touch)
        if (
            approach > (0.0 if is_first_touch else min(a.impact_speed, b.impact_speed))
            and point.gap < approach * substep
        ):
            speed = max(speed, approach)
        elif is_touching and not (is_solved or is_at_rest(scene, merged, contact)):
            speed = max(speed, 0.0)
    return speed


@kernel
def take_blows(scene: Scene, merged: Merged, clock: Clock) -> bool:
    """Before the solve. Returns whether any body has split."""
    for place in range(scene.contact_count):
        contact = scene.contacts[place]
        is_merged = (
            contact.point_count > 0 and merged.rests[contact.body_a].state + merged.rests[contact.body_b].state != FREE
        )
        if not is_merged or contact.is_sensor or _are_one(scene, merged, contact.body_a, contact.body_b):
            continue
        speed = _blow(scene, merged, contact, clock.substep)
        for side in range(2 if speed >= 0.0 else 0):
            index, other = (contact.body_a, contact.body_b) if side else (contact.body_b, contact.body_a)
            striker = scene.bodies[other]
            mass = striker.mass if striker.is_dynamic and not striker.is_jointed else math.inf
            if merged.rests[index].state == CARRIED:
                release_round(scene, merged, index, mass * speed / _SPENT_SPEED if speed > 0.0 else 0.0)
            elif merged.rests[index].may_split:
                wake(scene, merged, index)
    return merged.ledger[0].is_changed


@helper
def _is_jolted(bodies: Array[Rigid], group: Group, clock: Clock) -> bool:
    host = bodies[max(group.host, 0)]
    jolt = length(host.velocity - host.last_velocity) + length(host.spin - host.last_spin) * group.radius
    return group.host >= 0 and jolt > max(_JOLT * REFERENCE_GRAVITY * clock.kick, _JOLT_SPEED)


@kernel
def has_jolts(bodies: Array[Rigid], groups: Array[Group], clock: Clock) -> bool:
    """After the solve. It is asked in every substep, so it takes few arguments."""
    has_any = False
    for number in range(WORLD_GROUP + 1, len(groups)):
        has_any |= _is_jolted(bodies, groups[number], clock)
    return has_any


@kernel
def take_jolts(scene: Scene, merged: Merged, clock: Clock) -> bool:
    """Returns whether any body has split."""
    for number in range(WORLD_GROUP + 1, len(merged.groups)):
        if _is_jolted(scene.bodies, merged.groups[number], clock):
            release_group(scene, merged, number, False)
    return merged.ledger[0].is_changed


@kernel
def pass_on_loads(bodies: Array[Rigid], rests: Array[Rest], groups: Array[Group]) -> None:
    """Notes the features' loads on merged bodies, and has guests bear their members' push."""
    index = next_body(bodies, -1)
    while index < len(bodies):
        body, rest = bodies[index], rests[index]
        rest.outer = body.outer_loads
        if body.is_resting:
            body.outer_loads = ZERO6
        elif rest.is_guest and body.is_dynamic:
            host = bodies[groups[body.group].host]
            force, torque = (
                rotate(host.orientation, rest.pressed.linear),
                rotate(host.orientation, rest.pressed.angular),
            )
            body.outer_loads += Vec6(force, torque)
            if host.is_dynamic:
                host.outer_loads -= Vec6(force, torque + cross(body.position - host.position, force))
                host.is_loaded = True
        index = next_body(bodies, index)


@kernel
def write_host_blocks(merged: Merged, room: Transients) -> None:
    """A block without rows has the direct solver take a loose host, and so its members."""
    for number in range(WORLD_GROUP + 1, len(merged.groups)):
        host = merged.groups[number].host
        if host >= 0 and not merged.rests[host].is_jointed:
            add_body(room, open_block(room, room.bodies[host].radius, True, False), host, ZERO)


@helper
def _has_changed(row: Row, mark: RowMark, rest: Rest) -> bool:
    if row.law == OFF or row.law != mark.law:
        return row.law != mark.law
    if (
        abs(row.violation - mark.violation) > (rest.range_change if row.law == STOP else rest.position_change)
        and row.law != DRIVE
    ):
        return True
    least, most = row.min_force - mark.min_force, row.max_force - mark.max_force
    return (
        abs(row.speed - mark.speed) > rest.speed_change
        or abs(least) > rest.force_change
        or abs(most) > rest.force_change
    )


@helper
def _watch_block(scene: Scene, merged: Merged, block: Block, is_lasting: bool) -> None:
    system = scene.system
    for slot in range(block.slot_count):
        index = system.slots[block.first_slot + slot].body
        if index >= len(merged.rests) or merged.rests[index].state == FREE or not merged.rests[index].may_split:
            continue
        rest = merged.rests[index]
        for place in range(block.row_count):
            row = system.rows[block.first_row + place]
            if rest.state == CARRIED and row.law != OFF:
                rest.foreign = add_scaled(
                    rest.foreign, row.force, system.jacobian[block.first_entry + place * block.slot_count + slot]
                )
            elif _has_changed(row, merged.marks[block.first_row + place], rest) if is_lasting else row.force != 0.0:
                wake(scene, merged, index)


@helper
def _watch_contact(scene: Scene, merged: Merged, contact: Contact) -> None:
    is_solved = scene.bodies[contact.body_a].is_dynamic or scene.bodies[contact.body_b].is_dynamic
    if contact.is_sensor or _are_one(scene, merged, contact.body_a, contact.body_b):
        return
    for side in range(2):
        index = contact.body_b if side else contact.body_a
        rest, wrench = merged.rests[index], wrench_on(contact, scene.points, index)
        if rest.state == CARRIED:
            rest.foreign += wrench
        elif rest.state != FREE and rest.may_split and is_solved and length(wrench) > 0.0:
            wake(scene, merged, index)


@helper
def _watch_member(scene: Scene, merged: Merged, index: int) -> None:
    body, rest = scene.bodies[index], merged.rests[index]
    load = in_host(scene.bodies[merged.groups[body.group].host], rest.foreign + rest.outer)
    news, change = load - rest.tested, load - rest.expected
    if body.is_stirred:
        enqueue(merged, index, False)
    elif length(news.linear) + length(news.angular) / rest.reach > _NOTICED * body.mass * length(rest.felt):
        carried, friction = bond_strength(merged, index)
        down = rest.felt / max(length(rest.felt), 1e-300)
        pressing, sideways = dot(change.linear, down), length(cross(change.linear, down))
        is_local = pressing < _PASSED_ON * carried + rest.normal_adhesion
        is_local &= sideways < _PASSED_ON * friction * (carried + max(pressing, 0.0)) + rest.tangential_adhesion
        rest.tested = load
        if not (is_local and member_holds(merged, index, body, change)):
            enqueue(merged, index, False)


@helper
def _watch_body(scene: Scene, merged: Merged, index: int) -> None:
    body, rest = scene.bodies[index], merged.rests[index]
    if rest.is_guest:
        group = merged.groups[body.group]
        host = scene.bodies[group.host]
        shift = unrotate(host.orientation, body.position - host.position) - rest.seat_position
        turn = rotation_vector(
            compose(compose(inverse(host.orientation), body.orientation), inverse(rest.seat_orientation))
        )
        if length(shift) + length(turn) * rest.reach > _GUEST_SLACK * group.least_reach:
            enqueue_bonded(merged, index, True)
    if rest.state == CARRIED:
        _watch_member(scene, merged, index)
    elif rest.state != FREE and rest.may_split:
        news = rest.outer - rest.expected
        if (
            body.is_stirred
            or length(news.linear) + length(news.angular) / rest.reach > 1e-3 * body.mass * REFERENCE_GRAVITY
        ):
            wake(scene, merged, index)
    rest.foreign = ZERO6


@kernel
def watch_merged(scene: Scene, merged: Merged, clock: Clock, step: int) -> bool:
    """At the end of a step. Returns whether the groups must be arranged."""
    merged.ledger[0].step = step
    for place in range(scene.contact_count):
        contact = scene.contacts[place]
        if contact.point_count and merged.rests[contact.body_a].state + merged.rests[contact.body_b].state != FREE:
            _watch_contact(scene, merged, contact)
    for place in range(scene.block_count):
        _watch_block(scene, merged, scene.system.blocks[place], place < scene.lasting_blocks)
    index = next_body(scene.bodies, -1)
    while index < len(scene.bodies):
        _watch_body(scene, merged, index)
        index = next_body(scene.bodies, index)
    release_queued(scene, merged)
    for number in range(WORLD_GROUP + 1, len(merged.groups)):
        if merged.groups[number].host >= 0:
            watch_host(scene, merged, number, clock)
    expose_members(scene, merged)
    return merged.ledger[0].is_changed
