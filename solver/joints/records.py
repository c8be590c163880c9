"""Joints as their kernels see them."""

from __future__ import annotations

from typing import NamedTuple

from ..jit import Array, Record
from ..math.vectors import Quat, Vec3, Vec6

# What an axis measures. The first two are angles.
TURN, SWING, SLIDE, SLIDE_BACK, STRETCH, ALONG = range(6)
# A range has two rows, the others one. ROD holds a distance joint that has nothing else to do.
RANGE, TARGET_SPEED, TARGET_POSITION, ELECTRIC_MOTOR, FRICTION, ROD, SCREW, COUPLING = range(8)


class JointRecord(Record):
    block: int
    # Bit d is set if direction d is held: along X, Y and Z, then about them. Their rows come first.
    held: int
    first_axis: int
    axis_count: int
    first_controller: int
    controller_count: int
    enabled: bool
    is_broken: bool
    # Whether the rows are on.
    is_acting: bool
    # The joint's frame in each body's principal frame. Side a is the base.
    anchor_a: Vec3
    anchor_b: Vec3
    frame_a: Quat
    frame_b: Quat
    # The base's frame is to be here by the end of the step, and moves there at these rates.
    is_frame_moving: bool
    next_anchor: Vec3
    next_frame: Quat
    frame_velocity: Vec3
    frame_spin: Vec3
    first_node: int
    node_count: int
    is_closed: bool
    break_force: float
    break_torque: float


class AxisRecord(Record):
    kind: int
    joint: int
    # What it measures where its position is zero.
    origin: float
    position: float
    # Known only if some controller's row depends on it.
    next_position: float
    has_rows: bool
    jacobian_a: Vec6
    jacobian_b: Vec6
    # How fast its range lets a motor go in this substep, and the force up to which it insists.
    least_speed: float
    most_speed: float
    stop_force: float
    is_range_soft: bool
    is_controlled: bool


class ControllerRecord(Record):
    """The fields of all the controllers' dataclasses, with NaN for None."""

    kind: int
    block: int
    row: int
    axis: int
    leader: int
    is_built_in: bool
    enabled: bool
    compliance: float
    damping_time: float
    stiffness: float
    damping: float
    min_force: float
    max_force: float
    default_compliance: float
    default_damping_time: float
    default_velocity_loss: float

    lower: float
    upper: float
    speed: float
    lock_at_zero: bool
    position: float
    max_speed: float
    voltage: float
    resistance: float
    torque_constant: float
    coefficient: float
    constant_force: float
    lead: float
    ratio: float
    offset: float

    # The position that it holds, for those that take it from the joint.
    anchor: float
    # A servo's last target, its rate as given and as believed, its steady force, and acceleration per force.
    last_position: float
    given_rate: float
    target_rate: float
    load: float
    response: float
    # How far beyond a range its stops still are, while a servo brings the joint in from where it started.
    slack: float


class PathNode(Record):
    """In the base's principal frame. A closed path ends on its first point again."""

    distance: float
    point: Vec3
    tangent: Vec3
    normal: Vec3


class JointReading(Record):
    force: Vec3
    torque: Vec3
    is_broken: bool
    # A lane for each axis.
    positions: Vec3
    speeds: Vec3
    controller_forces: Vec3


class JointArrays(NamedTuple):
    joints: Array[JointRecord]
    axes: Array[AxisRecord]
    # Each joint's, and then the couplings.
    controllers: Array[ControllerRecord]
    nodes: Array[PathNode]
