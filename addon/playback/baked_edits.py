"""Carries transform edits on baked objects into their rest pose, before the keys overwrite them."""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy
from mathutils import Matrix

from ..animation import POSE_PATHS, action_curves
from ..properties import bake_record, has_baked_keys
from ..rest_pose import read_pose, write_pose


class Sighting(NamedTuple):
    pose: Matrix
    parenting: tuple[Any, ...]
    geometry: tuple[Any, ...]


def _sight(obj: bpy.types.Object) -> Sighting:
    vertices: Any = getattr(obj.data, "vertices", None)
    geometry = (vertices[0].co[:], vertices[-1].co[:]) if vertices else ()
    return Sighting(read_pose(obj), (obj.parent and obj.parent.session_uid, obj.matrix_parent_inverse.copy()), geometry)


def sight_baked(scene: bpy.types.Scene) -> dict[int, Sighting]:
    return {obj.session_uid: _sight(obj) for obj in scene.objects if has_baked_keys(obj)}


def _pose_curves(obj: bpy.types.Object) -> list[bpy.types.FCurve]:
    return [curve for curve in action_curves(obj) if curve.data_path in POSE_PATHS]


def _is_as_keyed(obj: bpy.types.Object, frame: float) -> bool:
    return all(getattr(obj, curve.data_path)[curve.array_index] == curve.evaluate(frame) for curve in _pose_curves(obj))


def return_to_keys(scene: bpy.types.Scene) -> None:
    """An undo step may hold an edit that was carried over already. The next evaluation would look like another."""
    frame = scene.frame_current_final
    for obj in scene.objects:
        if has_baked_keys(obj) and obj.is_editable and not _is_as_keyed(obj, frame):
            for curve in _pose_curves(obj):
                getattr(obj, curve.data_path)[curve.array_index] = curve.evaluate(frame)


def _has_moved(before: Matrix, now: Matrix) -> bool:
    """Changing the rotation mode changes the last digits."""
    return before.translation != now.translation or (before.to_3x3() - now.to_3x3()).median_scale > 1e-5


def absorb_edits(scene: bpy.types.Scene, sightings: dict[int, Sighting], frame: float) -> None:
    """`sightings` are from `frame`, and the keys have not been evaluated for another since."""
    for obj in scene.objects if sightings else ():
        before = sightings.get(obj.session_uid)
        if before is None or not has_baked_keys(obj):
            continue
        now, record = _sight(obj), bake_record(obj)
        if now.pose == before.pose or not _has_moved(before.pose, now.pose) or _is_as_keyed(obj, frame):
            continue
        rest, undo = read_pose(record), before.pose.inverted()
        if now.geometry != before.geometry:  # the origin was set or a transform applied, and the mesh stayed put
            edited = rest @ undo @ now.pose
        else:
            edited = now.pose @ undo @ rest
            if now.parenting == before.parenting:  # it was grabbed, or turned about its own origin
                edited.translation = rest.translation + (now.pose.translation - before.pose.translation)
                if now.pose.to_3x3() == before.pose.to_3x3():  # its authored angles then keep their last digits
                    record.location = edited.translation
                    continue
        write_pose(record, edited)
