"""Brings the bodies' records into line with who is merged with whom, and who is exposed."""

from __future__ import annotations

import math

from ..dynamics.idling import count_idle_runs, set_idle
from ..dynamics.inertia import along_axes
from ..dynamics.merging import merge
from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..math.rotations import rotate, turned
from ..math.vectors import (
    IDENTITY,
    ONES,
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    ZERO6,
    Quat,
    Vec3,
    Vec6,
    cross,
    dot,
    with_lane,
)
from .bonds import bond_wrench
from .records import ASLEEP, CARRIED, FOLDED, FREE, WORLD_GROUP, Group, Merged, Scene
from .splitting import seat_if_idle

_JACOBI_TURNS = 12


@helper
def _product(x: Vec3, y: Vec3, z: Vec3, vector: Vec3) -> Vec3:
    return x * vector.x + y * vector.y + z * vector.z


# Jacobi's method: turn about one axis after another, so that the tensor has no product across it.
@helper
def _principal_axes(x: Vec3, y: Vec3, z: Vec3) -> tuple[Quat, Vec3]:
    frame, moments = IDENTITY, ZERO
    for turn in range(_JACOBI_TURNS):
        one, other = (
            rotate(frame, with_lane(ZERO, (turn + 1) % 3, 1.0)),
            rotate(frame, with_lane(ZERO, (turn + 2) % 3, 1.0)),
        )
        first, second, mixed = (
            dot(one, _product(x, y, z, one)),
            dot(other, _product(x, y, z, other)),
            dot(one, _product(x, y, z, other)),
        )
        angle = 0.5 * math.atan(2.0 * mixed / (first - second)) if first != second else 0.25 * math.pi
        frame = turned(frame, cross(one, other) * angle)
    for axis in range(3):
        way = rotate(frame, with_lane(ZERO, axis, 1.0))
        moments = with_lane(moments, axis, dot(way, _product(x, y, z, way)))
    return frame, moments


@helper
def _inertia_line(body: Rigid, arm: Vec3, way: Vec3) -> Vec3:
    return along_axes(body.orientation, body.inertia, way) + cross(arm, cross(way, arm)) * body.mass


@helper
def _add_to_lump(group: Group, body: Rigid, host: Rigid) -> None:
    arm, momentum = body.position - host.position, body.last_velocity * body.mass
    group.mass += body.mass
    group.moment += arm * body.mass
    group.spread_x += _inertia_line(body, arm, X_AXIS)
    group.spread_y += _inertia_line(body, arm, Y_AXIS)
    group.spread_z += _inertia_line(body, arm, Z_AXIS)
    group.momentum += Vec6(momentum, cross(arm, momentum) + along_axes(body.orientation, body.inertia, body.last_spin))


@helper
def _make_lump(bodies: Array[Rigid], group: Group) -> None:
    """It has the idle members' mass, inertia and both momenta."""
    lump, arm = bodies[group.lump], group.moment / group.mass
    x = group.spread_x - cross(arm, cross(X_AXIS, arm)) * group.mass
    y = group.spread_y - cross(arm, cross(Y_AXIS, arm)) * group.mass
    z = group.spread_z - cross(arm, cross(Z_AXIS, arm)) * group.mass
    lump.orientation, lump.inertia = _principal_axes(x, y, z)
    lump.mass, lump.position, lump.radius = (
        group.mass,
        bodies[group.host].position + arm,
        math.sqrt(1.5 * dot(lump.inertia, ONES) / group.mass),
    )
    lump.velocity = lump.last_velocity = group.momentum.linear / group.mass
    turning = group.momentum.angular - cross(arm, group.momentum.linear)
    lump.spin = lump.last_spin = along_axes(lump.orientation, ONES / lump.inertia, turning)
    lump.is_dynamic = lump.is_jointed = True
    set_idle(lump, False)
    merge(bodies, group.host, group.lump)


@helper
def _place_member(scene: Scene, merged: Merged, index: int) -> None:
    """Exposed on a dynamic host, it rides along in the direct solver with its own mass."""
    body, rest, ledger = scene.bodies[index], merged.rests[index], merged.ledger[0]
    group = merged.groups[body.group]
    host, is_exposed = scene.bodies[group.host], ledger.exposes_all or rest.exposed_until > ledger.step
    group.carried += 1
    set_idle(body, not is_exposed)
    body.is_dynamic = body.is_jointed = is_exposed and host.is_dynamic
    body.is_resting, body.leader, body.next_member = not body.is_dynamic, -1, -1
    body.merged_group = body.group if merged.rests[group.host].state != ASLEEP else WORLD_GROUP
    if not host.is_dynamic:
        body.velocity = body.last_velocity = host.last_velocity + cross(host.last_spin, body.position - host.position)
        body.spin = body.last_spin = host.last_spin
    if body.is_dynamic:
        merge(scene.bodies, group.host, index)
    elif is_exposed and not host.is_static:
        body.leader = group.host
    elif host.is_dynamic:
        _add_to_lump(group, body, host)
    body.seat_position, body.seat_orientation = rest.seat_position, rest.seat_orientation


@helper
def _load_guests(scene: Scene, merged: Merged) -> None:
    ledger = merged.ledger[0]
    for index in range(len(merged.rests) if ledger.guests else 0):
        if merged.rests[index].is_guest:
            merged.rests[index].is_guest, merged.rests[index].pressed, scene.bodies[index].group = False, ZERO6, 0
    count, ledger.guests = ledger.bonds if ledger.guests else 0, 0
    for bond in range(count):
        for side in range(2 if merged.bonds[bond].is_alive else 0):
            index = merged.contacts[bond].body_b if side else merged.contacts[bond].body_a
            body, rest = scene.bodies[index], merged.rests[index]
            if not (body.is_static or rest.state == CARRIED or index == merged.groups[merged.bonds[bond].group].host):
                ledger.guests += int(not rest.is_guest)
                rest.is_guest, body.group, body.is_loaded = True, merged.bonds[bond].group, True
                rest.pressed += bond_wrench(merged, bond, index)


@helper
def _close_group(scene: Scene, merged: Merged, number: int) -> None:
    group, ledger = merged.groups[number], merged.ledger[0]
    host, rest, is_used = scene.bodies[group.host], merged.rests[group.host], group.carried + group.folded > 0
    if group.mass > 0.0:
        _make_lump(scene.bodies, group)
    if number != WORLD_GROUP:
        host.is_jointed, host.group = rest.is_jointed or (is_used and host.is_dynamic), number if is_used else 0
        host.merged_group = WORLD_GROUP if rest.state == ASLEEP else host.group
        ledger.loose_hosts += int(host.is_jointed and not rest.is_jointed)
        ledger.moving_hosts += int(is_used)
        group.host = group.host if is_used else -1


@kernel
def seat_idle_members(scene: Scene, merged: Merged) -> None:
    for index in range(len(merged.rests)):
        if merged.rests[index].state == CARRIED:
            seat_if_idle(scene, merged, index)


@kernel
def arrange_groups(scene: Scene, merged: Merged, clock: Clock) -> None:
    """After `seat_idle_members`."""
    ledger, bodies = merged.ledger[0], scene.bodies
    ledger.is_changed, ledger.merged, ledger.loose_hosts, ledger.moving_hosts, ledger.exposed = False, 0, 0, 0, 0
    for number in range(WORLD_GROUP, len(merged.groups)):
        group, lump = merged.groups[number], bodies[merged.groups[number].lump]
        group.carried, group.folded, group.mass, group.momentum = 0, 0, 0.0, ZERO6
        group.moment = group.spread_x = group.spread_y = group.spread_z = ZERO
        lump.is_dynamic, lump.leader, lump.next_member = False, -1, -1
        set_idle(lump, True)
        if group.host >= 0:
            bodies[group.host].next_member = -1
    for index in range(len(merged.rests)):
        body, rest = bodies[index], merged.rests[index]
        ledger.merged += int(rest.state != FREE)
        body.merged_group = WORLD_GROUP if rest.state == ASLEEP else rest.assembly if rest.state == FOLDED else 0
        if rest.state == CARRIED:
            _place_member(scene, merged, index)
        elif rest.state == FOLDED:
            merged.groups[rest.assembly].folded += 1
            merge(bodies, merged.groups[rest.assembly].host, index)
        ledger.exposed += int(rest.state != FREE and not body.idle_run)
    _load_guests(scene, merged)
    for number in range(WORLD_GROUP, len(merged.groups)):
        if merged.groups[number].host >= 0:
            _close_group(scene, merged, number)
    count_idle_runs(bodies, scene.colliders, clock)


@kernel
def list_members(scene: Scene, merged: Merged) -> None:
    """Their boxes, group by group from `first_node` / 2 on, for the trees."""
    first = 0
    for number in range(WORLD_GROUP, len(merged.groups)):
        group = merged.groups[number]
        group.needs_tree |= group.carried > 0 and group.first_node != 2 * first
        group.first_node, first, group.carried = 2 * first, first + group.carried, 0
    for index in range(len(merged.rests)):
        rest = merged.rests[index]
        if rest.state == CARRIED:
            group = merged.groups[scene.bodies[index].group]
            box = merged.bounds[group.first_node // 2 + group.carried]
            box.lower, box.upper, box.item = (
                rest.seat_position - ONES * rest.reach,
                rest.seat_position + ONES * rest.reach,
                index,
            )
            group.carried += 1
