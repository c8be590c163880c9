"""A joint as its kernels see it."""

from __future__ import annotations

from ..jit import Record
from ..math.vectors import Quat, Vec3

NO_AXIS, TURNS, SLIDES = range(3)
# The rows of a joint's controllers follow its held rows, in this order.
LOWER_STOP_ROW, UPPER_STOP_ROW, MOTOR_ROW, SPRING_ROW = range(4)
CONTROLLER_ROWS = 4


class JointRecord(Record):
    block: int
    held_translations: int
    held_rotations: int
    free_axis: int
    # The joint's frame in each body's principal frame. Side a is the base.
    anchor_a: Vec3
    anchor_b: Vec3
    frame_a: Quat
    frame_b: Quat
    position: float

    range_enabled: bool
    range_lower: float
    range_upper: float
    range_max_force: float
    target_speed_enabled: bool
    target_speed_speed: float
    target_speed_max_force: float
    spring_enabled: bool
    spring_position: float
    spring_stiffness: float
    spring_damping: float
    spring_max_force: float
