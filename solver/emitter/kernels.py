"""Emits the bodies that are due, and takes those that touch a sink."""

from __future__ import annotations

import math

from ..collision.records import Collider, Contact, ContactPoint
from ..dynamics.idling import count_idle_runs, set_idle
from ..dynamics.state import Clock, Rigid
from ..fluid.sheets import is_enclosed
from ..jit import Array, helper, kernel
from ..math.rotations import compose, rotate
from ..math.vectors import ONES, ZERO, ZERO6, Quat, Vec3, cross, highest, is_below, length, lowest
from .clearance import Surroundings, is_clear
from .records import Berth, Emitting, Kind, Source

# For each body in a step. The last few are turned as the template is, which is known to fit.
_TRIALS, _UNTURNED_TRIALS = 60, 15
_MODULUS = 2**31 - 1
# In sizes of the pair: a solid sink never gets overlapped.
_TOUCHING = 2e-3


# Lehmer's generator, which is the same everywhere and is a single number to save.
@helper
def _draw(source: Source) -> float:
    source.random = source.random * 48271 % _MODULUS
    return source.random / _MODULUS


@helper
def _draw_in_ball(source: Source) -> Vec3:
    point = ONES * 2.0
    while length(point) > 1.0:
        point = Vec3(_draw(source), _draw(source), _draw(source)) * 2.0 - ONES
    return point


# Shoemake 1992.
@helper
def _draw_orientation(source: Source) -> Quat:
    share, first, second = _draw(source), math.tau * _draw(source), math.tau * _draw(source)
    one, other = math.sqrt(1.0 - share), math.sqrt(share)
    return Quat(one * math.sin(first), one * math.cos(first), other * math.sin(second), other * math.cos(second))


@helper
def _draw_kind(emitting: Emitting, source: Source) -> int:
    """By how far each is behind its share, so the order is random and the mix is right from the start."""
    total, chosen = 0.0, source.first_kind
    for index in range(source.first_kind, source.first_kind + source.kind_count):
        kind = emitting.kinds[index]
        behind = max(kind.share * (source.count + 1) - kind.count, 0.0)
        total += behind
        chosen = index if _draw(source) * total < behind else chosen
    return chosen


@helper
def _try_pose(emitting: Emitting, source: Source, kind: Kind, frame: Rigid, body: Rigid, may_turn: bool) -> bool:
    room, pick = source.first_room, _draw(source)
    while emitting.room_shares[room] < pick and room + 1 < source.first_room + source.room_count:
        room += 1
    turn, sheet = _draw_orientation(source) if may_turn else kind.orientation, emitting.rooms.sheets[room]
    lower, upper = ONES * math.inf, ONES * -math.inf
    for index in range(kind.first_point, kind.first_point + kind.point_count):
        lower, upper = (
            lowest(lower, rotate(turn, emitting.points[index])),
            highest(upper, rotate(turn, emitting.points[index])),
        )
    lower, upper = sheet.lower - lower, sheet.upper - upper
    place = lower + (upper - lower) * Vec3(_draw(source), _draw(source), _draw(source))
    is_inside = is_below(lower, upper)
    for index in range(kind.first_point, kind.first_point + kind.point_count):
        is_inside = is_inside and is_enclosed(emitting.rooms, room, place + rotate(turn, emitting.points[index]))
    axes = compose(frame.orientation, frame.origin_orientation)
    body.position = frame.position + rotate(frame.orientation, frame.origin_position) + rotate(axes, place)
    body.orientation = compose(axes, turn)
    return is_inside


@helper
def _launch(emitting: Emitting, source: Source, frame: Rigid, berth: Berth, body: Rigid) -> None:
    own = (
        rotate(compose(frame.orientation, frame.origin_orientation), source.velocity)
        + _draw_in_ball(source) * source.spread
    )
    body.last_velocity = (
        own + frame.last_velocity + cross(frame.last_spin, body.position - frame.position)
    ) * body.freedom.linear
    body.last_spin, body.reaction, body.outer_loads, body.is_dynamic = ZERO, ZERO6, ZERO6, True
    body.held_stiffness = body.added_inertia = body.smooth_spin = ZERO
    set_idle(body, False)
    kind, roll = emitting.kinds[berth.kind], emitting.roll[0]
    kind.first_free, berth.next_free, roll.newest = berth.next_free, roll.newest, kind.first_free
    berth.id, source.next_kind = source.count, -1
    source.emitted += kind.amount
    source.count += 1
    source.alive += 1
    kind.count += 1


@helper
def _is_due(source: Source) -> bool:
    """A body is once half of it is."""
    return (
        source.emitted + 0.5 * source.next_amount <= source.due
        and source.emitted + source.next_amount <= source.maximum * (1.0 + 1e-9)
    )


@helper
def _emit(around: Surroundings, emitting: Emitting, source: Source) -> bool:
    """Returns False if it has no berth for a body that is due."""
    while True:
        source.next_kind = source.next_kind if source.next_kind >= 0 else _draw_kind(emitting, source)
        kind, frame = emitting.kinds[source.next_kind], around.bodies[source.body]
        source.next_amount = kind.amount
        if not _is_due(source):
            return True
        if kind.first_free < 0 or source.alive >= source.max_bodies:
            return False
        berth, is_placed = emitting.berths[kind.first_free], False
        for trial in range(_TRIALS):
            may_turn = source.turns and trial < _TRIALS - _UNTURNED_TRIALS
            is_placed = _try_pose(emitting, source, kind, frame, around.bodies[berth.body], may_turn) and is_clear(
                around, emitting, berth
            )
            if is_placed:
                break
        if not is_placed:
            return True
        _launch(emitting, source, frame, berth, around.bodies[berth.body])


@kernel
def accrue(sources: Array[Source], step: float) -> bool:
    """Returns whether a body may be due."""
    may_be_due = False
    for index in range(len(sources)):
        source = sources[index]
        source.due = min(source.due + source.rate * step, source.maximum)
        may_be_due |= source.next_kind < 0 or _is_due(source)
    return may_be_due


@kernel
def emit_bodies(around: Surroundings, emitting: Emitting, clock: Clock) -> int:
    """Returns −1, or the first emitter that is full."""
    full, emitting.roll[0].newest = -1, -1
    for index in range(len(emitting.sources)):
        full = index if not _emit(around, emitting, emitting.sources[index]) and full < 0 else full
    if emitting.roll[0].newest >= 0:
        count_idle_runs(around.bodies, around.colliders, clock)
    return full


@helper
def _mark(emitting: Emitting, body: int, other: int, taken: Array[int]) -> None:
    roll, sink = emitting.roll[0], emitting.drain_of[other]
    if sink >= 0 and emitting.drains[sink].enabled and 0 <= body - roll.first_body < len(emitting.berths):
        berth = emitting.berths[body - roll.first_body]
        if berth.sink < 0 <= berth.id and emitting.takes[sink * len(emitting.kinds) + berth.kind]:
            berth.sink, taken[roll.taken] = sink, body
            roll.taken += 1


@kernel
def find_sunk_bodies(
    emitting: Emitting, contacts: Array[Contact], count: int, points: Array[ContactPoint], taken: Array[int]
) -> int:
    """Lists them, and returns how many there are."""
    emitting.roll[0].taken = 0
    for index in range(count):
        contact, is_touching = contacts[index], False
        if contact.point_count and max(emitting.drain_of[contact.body_a], emitting.drain_of[contact.body_b]) >= 0:
            for place in range(contact.first_point, contact.first_point + contact.point_count):
                is_touching |= points[place].gap < _TOUCHING * contact.size or points[place].normal_force > 0.0
        if is_touching:
            _mark(emitting, contact.body_a, contact.body_b, taken)
            _mark(emitting, contact.body_b, contact.body_a, taken)
    return emitting.roll[0].taken


@kernel
def remove_bodies(
    emitting: Emitting, bodies: Array[Rigid], colliders: Array[Collider], clock: Clock, taken: Array[int]
) -> None:
    """Those that are listed. Their berths are free again."""
    for place in range(len(taken)):
        index, body = taken[place] - emitting.roll[0].first_body, bodies[taken[place]]
        berth = emitting.berths[index]
        kind = emitting.kinds[berth.kind]
        if berth.sink >= 0:
            drain = emitting.drains[berth.sink]
            drain.count, drain.mass, drain.volume = drain.count + 1, drain.mass + kind.mass, drain.volume + kind.volume
            emitting.sources[kind.source].alive -= 1
        berth.id, berth.sink, berth.next_free, kind.first_free = -1, -1, kind.first_free, index
        body.is_dynamic, body.last_velocity, body.last_spin = False, ZERO, ZERO
        set_idle(body, True)
    count_idle_runs(bodies, colliders, clock)
