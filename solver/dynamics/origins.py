"""Converts between the frames that users know bodies by and the principal frames that the solver moves."""

from __future__ import annotations

from ..jit import Array, helper, kernel
from ..limits import MAX_COORDINATE
from ..math.rotations import compose, inverse, rotate
from ..math.vectors import Quat, Vec3, length
from .state import Rigid


@helper
def _write_pose(body: Rigid, poses: Array[float], index: int) -> None:
    position = body.position + rotate(body.orientation, body.origin_position)
    orientation = compose(body.orientation, body.origin_orientation)
    for lane in range(3):
        poses[7 * index + lane] = position[lane]
    for lane in range(4):
        poses[7 * index + 3 + lane] = orientation[lane]


@kernel
def write_origin_poses(bodies: Array[Rigid], count: int, poses: Array[float]) -> None:
    for index in range(count):
        _write_pose(bodies[index], poses, index)


@kernel
def write_listed_poses(bodies: Array[Rigid], indices: Array[int], poses: Array[float]) -> None:
    for index in range(len(indices)):
        _write_pose(bodies[indices[index]], poses, index)


@helper
def _read_pose(poses: Array[float], index: int) -> tuple[Vec3, Quat]:
    first = 7 * index
    position = Vec3(poses[first], poses[first + 1], poses[first + 2])
    orientation = Quat(poses[first + 3], poses[first + 4], poses[first + 5], poses[first + 6])
    return position, orientation / length(orientation)


@kernel
def aim_bodies(bodies: Array[Rigid], indices: Array[int], targets: Array[float]) -> int:
    """Returns −1, or, without changing anything, the place of the first body or target that will not do."""
    for place in range(len(indices)):
        body = bodies[indices[place]]
        position, orientation = _read_pose(targets, place)
        if (
            body.is_dynamic
            or body.is_resting
            or body.is_static
            or not (length(position) <= MAX_COORDINATE and length(orientation) > 0.5)
        ):
            return place
    for place in range(len(indices)):
        body = bodies[indices[place]]
        carrier = bodies[body.carrier]
        position, orientation = _read_pose(targets, place)
        orientation = compose(orientation, inverse(body.origin_orientation))
        position -= rotate(orientation, body.origin_position)
        body.target_position = carrier.origin_position + rotate(carrier.origin_orientation, position)
        body.target_orientation = compose(carrier.origin_orientation, orientation)
        body.has_target = True
    return -1
