"""Tracks as their kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record
from ..math.vectors import Vec3

# The rows of a hinge: three that hold its pin, two that keep its axis, and its friction and its range.
ALONG, ACROSS, OUTWARD, TWIST, SIDE_BEND, FRICTION, RANGE = range(7)
HINGE_ROWS = 7
ROWS_PER_TOUCH = 4


class TrackRecord(Record):
    first_shoe: int
    shoe_count: int
    first_wheel: int
    wheel_count: int
    length: float
    width: float
    thickness: float
    # Slack is let out gently: the hinges start with this overlap, which falls at a rate.
    overlap: float
    release_rate: float
    max_wrap: float
    max_back_bend: float
    friction_lever: float
    min_friction_tension: float
    shoes_per_segment: int
    merge_angle: float
    reduces_contacts: bool
    # How fast its fastest hinge folds.
    wrapping_spin: float
    # The highest of late. A slack run can be snatched to it within a substep.
    peak_tension: float


class Shoe(Record):
    """With the hinge at its start."""

    body: int
    collider: int
    block: int
    # Its axes and its pin, in the world; and after the substep.
    along: Vec3
    across: Vec3
    pin: Vec3
    next_along: Vec3
    next_across: Vec3
    next_pin: Vec3
    bend: float
    tension: float
    # Whether it is merged with the shoe before.
    is_fused: bool
    # Whether it is merged with the wheel that holds both its pins.
    is_carried: bool
    # The wheel whose tooth holds the pin, or −1, and the way to that tooth in the wheel's frame.
    held_by: int
    tooth: Vec3
    # Deep in the wrap it also keeps its distance from the axle.
    is_seated: bool
    seat: float
    tooth_row: int


class TrackWheelRecord(Record):
    body: int
    # In its principal frame. The centre is in the track's plane.
    centre: Vec3
    axle: Vec3
    # Of the circle that the pins run on.
    radius: float
    friction: float
    is_geared: bool
    is_guide: bool
    splits_segments: bool
    # The middle of its wrap, along and across the way to its partner wheel, and the cosines of the angles from
    # there within which its teeth drive the pins, and hold them down.
    partner: int
    middle: Vec3
    driving_cosine: float
    seating_cosine: float
    # It has a touch for each shoe.
    first_touch: int


class Touch(Record):
    forces: Vec3
    is_sliding: bool
    # Negative while it is not near.
    first_row: int
    gap: float
    normal: Vec3


class TrackArrays(NamedTuple):
    tracks: Array[TrackRecord]
    shoes: Array[Shoe]
    wheels: Array[TrackWheelRecord]
    touches: Array[Touch]
