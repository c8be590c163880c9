"""Vehicles as their kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record
from ..math.vectors import Vec3


class VehicleRecord(Record):
    chassis: int
    # In the chassis's principal frame.
    origin: Vec3
    forward: Vec3
    left: Vec3
    first_corner: int
    corner_count: int
    length: float
    half_track: float
    wheelbase: float
    is_skidding: bool
    holds_speed: bool
    top_speed: float
    acceleration: float
    max_steering_angle: float
    max_turn_rate: float
    # The loss of speed at which a wheel pulls with all its force, at a standstill, and the time that this takes.
    slip_speed: float
    response_per_speed: float

    throttle: float
    brake: float
    steering: float

    # What the wheels are asked for, and the extra speed that makes up for their slip.
    speed: float
    turn_rate: float
    trim: float
    applied_steering: float


class Corner(Record):
    wheel: int
    ahead: float
    leftward: float
    radius: float
    is_driven: bool
    is_steered: bool
    drive_force: float
    brake_force: float
    # Its speed over that of the vehicle's origin.
    pace: float


class DriverRecord(Record):
    enabled: bool
    speed: float
    # Zero if automatic.
    look_ahead: float
    first_point: int
    point_count: int
    is_closed: bool
    segment: int
    progress: float
    offset: float
    # The extra turn rate that makes up for skidding.
    turn_trim: float


class Waypoint(Record):
    """A closed path ends on its first point again."""

    point: Vec3
    distance: float


class VehicleArrays(NamedTuple):
    vehicles: Array[VehicleRecord]
    corners: Array[Corner]
    drivers: Array[DriverRecord]
    waypoints: Array[Waypoint]
