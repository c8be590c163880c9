"""The pose that a baked object was authored in, which its baked keys hide."""

from __future__ import annotations

from typing import Any

import bpy
from mathutils import Euler, Matrix, Quaternion

from .animation import POSE_PATHS
from .properties import bake_record


def read_pose(channels: Any) -> Matrix:
    """Location and rotation, of an object or of its bake record."""
    mode = channels.rotation_mode
    if mode == "QUATERNION":
        rotation = Quaternion(channels.rotation_quaternion).normalized()
    elif mode == "AXIS_ANGLE":
        rotation = Quaternion(channels.rotation_axis_angle[1:], channels.rotation_axis_angle[0])
    else:
        rotation = Euler(channels.rotation_euler, mode).to_quaternion()
    return Matrix.LocRotScale(channels.location[:], rotation, None)


def write_pose(channels: Any, pose: Matrix) -> None:
    mode, rotation = channels.rotation_mode, pose.to_quaternion()
    channels.location = pose.translation
    if mode == "QUATERNION":
        channels.rotation_quaternion = rotation
    elif mode == "AXIS_ANGLE":
        channels.rotation_axis_angle = (rotation.angle, *rotation.axis[:])
    else:
        channels.rotation_euler = rotation.to_euler(mode, Euler(channels.rotation_euler, mode))


def store_rest_pose(obj: bpy.types.Object | bpy.types.PoseBone) -> None:
    for path in (*POSE_PATHS, "rotation_mode"):
        setattr(bake_record(obj), path, getattr(obj, path))


def restore_rest_pose(obj: bpy.types.Object | bpy.types.PoseBone) -> None:
    record = bake_record(obj)
    for path in POSE_PATHS:
        setattr(obj, path, getattr(record, path))
    if record.rotation_mode != obj.rotation_mode:
        write_pose(obj, read_pose(record))


def rest_basis(obj: bpy.types.Object) -> Matrix:
    """What `matrix_basis` is without the bake."""
    rest, now = read_pose(bake_record(obj)), read_pose(obj)
    basis = obj.matrix_basis
    delta = (
        basis.to_3x3() @ Matrix.Diagonal((obj.scale * obj.delta_scale)[:]).inverted_safe() @ now.to_3x3().transposed()
    )
    linear = delta @ rest.to_3x3() @ Matrix.Diagonal((obj.scale * obj.delta_scale)[:])
    return Matrix.Translation((rest.translation + obj.delta_location)[:]) @ linear.to_4x4()


def has_rest_pose(obj: bpy.types.Object) -> bool:
    """The bake of a wire or a cable stores none, since it leaves the object's transform alone."""
    return bool(bake_record(obj).rotation_mode)
