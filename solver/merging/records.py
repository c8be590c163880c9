"""Merging as its kernels see it.

A loose body at rest is CARRIED by a host: the world, a kinematic body or a dynamic one. Its contacts within that
group are set aside as bonds. While nothing foreign is near, it is idle, and its mass is in the group's lump.
A whole machine at rest is ASLEEP. Parts at rest on a moving machine are FOLDED into the one that they hang on.
"""

from __future__ import annotations

from typing import NamedTuple

from ..collision.records import Bounds, Collider, Contact, ContactPoint, Geometry, TreeNode
from ..dynamics.rows import Rows
from ..dynamics.state import Rigid
from ..jit import Array, Record
from ..math.vectors import Quat, Vec3, Vec6

FREE, CARRIED, ASLEEP, FOLDED = range(4)
WORLD_GROUP = 1
# Per group: the most states of its host that are known to leave its members in place.
PROOFS = 16
# In reviews: how long a body must be at rest. A machine waits longer, so that its cargo is merged first.
CALM_REVIEWS, STILL_REVIEWS = 8, 12


class Rest(Record):
    """Per body: its MergeProperties, what it is, and how it is merged. Vectors are in its host's frame."""

    may_merge: bool
    may_split: bool
    normal_speed: float
    tangent_speed: float
    rolling_speed: float
    impact_speed: float
    splits_on_touch: bool
    normal_adhesion: float
    tangential_adhesion: float
    relative_speed: float
    speed_change: float
    position_change: float
    range_change: float
    force_change: float

    is_jointed: bool
    # It has rows of a feature that does not take part.
    is_restless: bool
    reach: float

    state: int
    # Reviews in a row at which it was at rest on what it touches, and in the world.
    calm: int
    still: int
    # ASLEEP: the first body of its machine. FOLDED: its group.
    assembly: int
    seat_position: Vec3
    seat_orientation: Quat
    # Gravity less its acceleration, when it merged.
    felt: Vec3
    # From all but its bonds: the load at which they are in balance, the one last found harmless, and the present one.
    expected: Vec6
    tested: Vec6
    foreign: Vec6
    outer: Vec6
    first_bond: int
    exposed_until: int
    # For a jointed body that members lean on: their load on it, about its own centre.
    is_guest: bool
    pressed: Vec6

    # From review to review, in the world; and gravity in its own frame, slowly filtered.
    last_velocity: Vec3
    acceleration: Vec3
    slow_down: Vec3
    is_tilting: bool

    # Scratch.
    is_candidate: bool
    is_pinned: bool
    is_among_loose: bool
    is_queued: bool
    parent: int
    vote: int
    vote_weight: float
    first_listed: int
    mass: float
    moment: Vec3
    change: Vec6


class Group(Record):
    """A host and all that is merged with it. Vectors are in the host's frame."""

    # Negative if the group is unused.
    host: int
    last_host: int
    lump: int
    carried: int
    folded: int
    first_node: int
    needs_tree: bool
    radius: float
    least_reach: float
    # The host's motion in the world a step ago, and its filtered rates.
    last_motion: Vec6
    felt: Vec3
    turning: Vec3
    spin: Vec3
    down: Vec3
    merged_down: Vec3
    proof_count: int
    # Of the idle members, in the world and about the host's centre.
    mass: float
    moment: Vec3
    spread_x: Vec3
    spread_y: Vec3
    spread_z: Vec3
    momentum: Vec6


class Proof(Record):
    """A host's state, as accelerations: its felt gravity, and that of its turning and of its spin at its radius."""

    pulls: Vec6
    whirl: Vec3


class Bond(Record):
    """Goes with a copy of its contact. The points' vectors are in the world as the host was turned then."""

    group: int
    turn: Quat
    next_of_a: int
    next_of_b: int
    next_listed: int
    is_alive: bool
    is_due: bool


class Prop(Record):
    """A point of a bond, while a body is tried on it."""

    arm: Vec3
    normal: Vec3
    friction: float
    adhesion: float
    grip: float
    push: float
    drag: Vec3


class RowMark(Record):
    """A lasting row as it was when its bodies merged."""

    law: int
    violation: float
    speed: float
    min_force: float
    max_force: float


class Ledger(Record):
    step: int
    step_length: float
    review_seconds: float
    # How long a body stays exposed, in steps.
    exposure: int
    world: int
    # Whether none may be idle.
    exposes_all: bool
    bonds: int
    points: int
    dead_bonds: int
    due_bonds: int
    queued: int
    merged: int
    guests: int
    loose_hosts: int
    moving_hosts: int
    # Merged bodies that are not idle.
    exposed: int
    is_changed: bool


class Merged(NamedTuple):
    ledger: Array[Ledger]
    rests: Array[Rest]
    groups: Array[Group]
    proofs: Array[Proof]
    marks: Array[RowMark]
    # For each group a tree over its members, in the host's frame.
    nodes: Array[TreeNode]
    bounds: Array[Bounds]
    queue: Array[int]
    bonds: Array[Bond]
    contacts: Array[Contact]
    points: Array[ContactPoint]
    props: Array[Prop]


class Scene(NamedTuple):
    bodies: Array[Rigid]
    colliders: Array[Collider]
    geometry: Geometry
    contacts: Array[Contact]
    contact_count: int
    points: Array[ContactPoint]
    system: Rows
    lasting_blocks: int
    block_count: int
