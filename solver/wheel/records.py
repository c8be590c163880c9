"""Wheel joints as their kernels see them."""

from __future__ import annotations

from ..jit import Record
from ..math.vectors import Vec3

# The rows of a wheel joint, after two that hold it on its line.
SPRING_ROW, BUMP_ROW, DROOP_ROW, CAMBER_ROW, TOE_ROW, DRIVE_ROW, BRAKE_ROW = range(2, 9)
ROW_COUNT = 9


class WheelRecord(Record):
    block: int
    radius: float
    # In the chassis's principal frame, with the axle as it is unsteered, and then in the wheel's.
    anchor: Vec3
    up: Vec3
    straight_axle: Vec3
    hub: Vec3
    axle: Vec3

    is_sprung: bool
    # The compression at which the spring would be slack.
    slack_travel: float
    compression: float
    extension: float

    steering_angle: float
    speed: float
    min_torque: float
    max_torque: float
    # Torque per speed that is missing, or zero for a motor that holds its speed exactly.
    drive_damping: float
    brake_torque: float

    # The steering as it is, and how fast it turns in this substep.
    steered: float
    steering_rate: float
    travel: float
    spin: float


class Ray(Record):
    """The ground contact of a wheel that has no shapes."""

    body: int
    wheel: int
    # In the principal frame of the body that touches, which may be a tyre round the wheel.
    hub: Vec3
    axle: Vec3
    radius: float
    share_along: float
    share_across: float
    first_friction: int
    # The largest of the wheel's own, which is switched off, or −1; and the one that the ray last found.
    own_collider: int
    hit_collider: int
    # Negative while it touches nothing.
    first_row: int
    forces: Vec3
    is_sliding: bool
