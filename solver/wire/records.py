"""A wire as the kernels see it."""

from __future__ import annotations

from typing import NamedTuple

from ..collision.records import Collider, Geometry, TreeNode
from ..dynamics.state import Rigid
from ..jit import Array, Record
from ..math.vectors import Vec3

# Only a mass moves by itself. The others ride on a body, and from WINCH on the wire runs through them.
MASS, FIXED, CONNECTING, WINCH, EYE, CONTACT = range(6)
# What is to become of a point: LEAVING shortens the path, and SPARED hands the difference to `spare`.
STAYING, LEAVING, SPARED = range(3)
MAX_TOUCHES = 3
# In seconds: how long spare length takes to fade.
SPARE_FADING = 0.05


class Point(Record):
    """A corner of the wire's path, with the straight segment that follows it."""

    kind: int
    body: int
    position: Vec3
    # The unstretched length of wire before it, that on a winch included.
    station: float
    # Of the halves of its two segments, whose mass it carries.
    velocity_before: Vec3
    velocity_after: Vec3
    fate: int
    # Its place in the route, or −1. Such a point's anchor and direction are in its body's frame.
    node: int
    anchor: Vec3
    direction: Vec3
    friction: float
    static_friction: float

    # A contact sits on a rod, in its collider's frame: `along` it, and in the direction `outward`.
    collider: int
    rod_start: Vec3
    rod_axis: Vec3
    rod_length: float
    rod_radius: float
    rod_slope: float
    along: float
    outward: Vec3
    # In a groove, the rod is the piece of its outline from this point on, and has the wire's radius in it.
    is_in_groove: bool
    piece: int
    # It is where two tangents meet, `lift` from the axis. The arc between them is `shortcut` shorter.
    lift: float
    turn: float
    shortcut: float
    # The weight that it carries, along its normal, and the angle by which that lets it bend the wrong way.
    weight: float
    leeway: float

    # The speed of the wire through it, and the friction against that.
    slip: float
    grip: float
    is_sliding: bool
    # On a mass: the sums of the normal and friction forces, and how far ahead it has looked for surfaces.
    support: Vec3
    drag: Vec3
    outlook: float
    # What the wire exerts on a point of the route.
    force: Vec3

    # The segment.
    tension: float
    held_tension: float
    is_cut: bool
    # Length that counts as the segment's and fades, so that changes to the path do not jerk the wire.
    spare: float
    # Where its ends were when it was last known to be on the right side of everything.
    swept_from: Vec3
    swept_to: Vec3
    is_swept: bool


class Knot(Record):
    """Points that the solver sees as one: a single point, or the contacts of a wrap round one body."""

    first: int
    last: int
    # A particle for a mass, and the unknown of the slip; −1 if there is none.
    body: int
    slider: int
    station: float
    half_length: float
    mass_before: float
    mass_after: float
    # From the body's centre of mass to the first and last point, and to what they turn about.
    arm_before: Vec3
    arm_after: Vec3
    pivot_before: Vec3
    pivot_after: Vec3
    # Per spin of the body, the speed at which its surface carries the wire on. It is the mean of the two sides',
    # and `evening` more than that of the side after.
    carrying: Vec3
    evening: Vec3
    direction_before: Vec3
    direction_after: Vec3
    next_before: Vec3
    next_after: Vec3
    next_station: float
    # The spare length that fades in this substep, from its middle to that of the next knot.
    fading: float
    # The straight stretch to the next knot.
    distance: float
    # Rows and blocks of this substep, or −1.
    span_row: int
    bend_row: int
    bend_axis: Vec3
    bend_across: Vec3
    grip_row: int
    first_touch_block: int
    touch_count: int


class Cell(Record):
    """Half a segment as it was before the points changed. It ends at `station`."""

    station: float
    velocity: Vec3


class WinchRecord(Record):
    enabled: bool
    speed: float
    min_force: float
    max_force: float
    is_symmetric: bool
    brake_force: float
    motor_force: float
    braking_force: float
    end_force: float
    row: int


class WireRecord(Record):
    radius: float
    mass_per_length: float
    stretch_stiffness: float
    bend_stiffness: float
    stretch_damping_time: float
    bend_damping_time: float
    linear_damping: float
    break_tension: float
    # The distance between masses that is aimed at.
    spacing: float
    least_spacing: float
    max_masses: int
    # ρ (C/h)²: masses l₁ and l₂ from their neighbours bear this times l₁ l₂ at the Courant number C.
    bearable: float
    # The most that any segment remembers of the substeps that were kept.
    proven_tension: float
    # While points are removed: by how much that has shortened the path, less what new contacts have taken back.
    released: float
    total_length: float
    point_count: int
    knot_count: int
    cell_count: int
    first_body: int
    end_body: int
    retries: int
    is_full: bool
    is_laying: bool
    is_broken: bool
    # Asleep, it is left out of the step. It is roused by a change from outside, and wakes with this body if any.
    is_asleep: bool
    is_roused: bool
    sleeps_with: int
    still: int


class Touch(Record):
    """The nearest place on a surface. Both are in the world, and the normal points away from it."""

    collider: int
    position: Vec3
    normal: Vec3
    distance: float


class Catch(Record):
    """How deep a rod has got into a segment, and at which share of it."""

    depth: float
    share: float


class Groove(Record):
    """Per collider, in its frame. Its outline is the points from `first` up to `end`, and most have none."""

    origin: Vec3
    axis: Vec3
    first: int
    end: int
    # What lies nearer the axis, such as a bore, is no part of it.
    core_radius: float


class OutlinePoint(Record):
    """Where the wire's centre is: along the groove's axis, and from it."""

    height: float
    radius: float


class Surroundings(NamedTuple):
    bodies: Array[Rigid]
    colliders: Array[Collider]
    tree: Array[TreeNode]
    geometry: Geometry
    # Per collider, against this wire. The friction is negative if the two do not collide.
    frictions: Array[float]
    static_frictions: Array[float]
    grooves: Array[Groove]
    outlines: Array[OutlinePoint]
    touches: Array[Touch]


class WireArrays(NamedTuple):
    wire: Array[WireRecord]
    points: Array[Point]
    knots: Array[Knot]
    cells: Array[Cell]
    # At the first and the last end.
    winches: Array[WinchRecord]
    # A point of zeros, and the contact that is being looked for.
    templates: Array[Point]
    catch: Array[Catch]
