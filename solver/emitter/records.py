"""Emitters and sinks as their kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..fluid.records import Sheets
from ..jit import Array, Record
from ..math.vectors import Quat, Vec3


class Source(Record):
    body: int
    first_kind: int
    kind_count: int
    first_room: int
    room_count: int
    rate: float
    maximum: float
    velocity: Vec3
    spread: float
    turns: bool
    max_bodies: int

    random: int
    # Of its quantity: what the rate has come to, and what has been emitted.
    due: float
    emitted: float
    count: int
    alive: int
    # The kind that is to come next, or −1 if that is not drawn yet.
    next_kind: int
    next_amount: float


class Kind(Record):
    """A template of one emitter. Its copies are a range of slots, and the unused ones form a list."""

    source: int
    share: float
    amount: float
    count: int
    first_free: int
    # Its outline and orientation, for the principal frame.
    first_point: int
    point_count: int
    orientation: Quat
    mass: float
    volume: float


class Berth(Record):
    """A body that is kept ready to be emitted."""

    body: int
    kind: int
    first_collider: int
    collider_count: int
    # Negative while it is unused.
    id: int
    next_free: int
    # The sink that is taking it, or −1.
    sink: int


class Drain(Record):
    enabled: bool
    count: int
    mass: float
    volume: float


class Roll(Record):
    """The berths that are new in this step form a list, since no tree has them yet."""

    first_body: int
    newest: int
    taken: int


class Emitting(NamedTuple):
    roll: Array[Roll]
    sources: Array[Source]
    kinds: Array[Kind]
    berths: Array[Berth]
    points: Array[Vec3]
    # Each solid of each emitter, and the share of its emitter's volume up to and with it.
    rooms: Sheets
    room_shares: Array[float]
    drains: Array[Drain]
    # Per body, its sink or −1; and per sink and kind, whether it takes that.
    drain_of: Array[int]
    takes: Array[bool]
