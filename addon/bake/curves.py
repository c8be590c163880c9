"""Writes baked F-curves, and carries the user's own edits from a baked action back to the original."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import bpy
import numpy as np

from ..animation import POSE_PATHS
from ..bones import path_prefix
from ..hashing import curve_digest
from ..keying import write_keys
from ..muting import Owner
from ..properties import bake_record

# Stored on a baked action: the keys as they were baked, and the hash of each other curve at that time.
_BAKED_KEYS = "drawbar_baked_keys"
_OTHER_CURVES = "drawbar_other_curves"
_FEW_KEYS = 4
_KEY_FIELDS = (
    "co",
    "interpolation",
    "easing",
    "type",
    "back",
    "amplitude",
    "period",
    "handle_left_type",
    "handle_right_type",
    "handle_left",
    "handle_right",
)
_GROUP = "Object Transforms"


def _name(curve: bpy.types.FCurve) -> str:
    return f"{curve.data_path} {curve.array_index}"


def _tag(owner: Owner) -> str:
    """Tells a bone's stored keys from the object's. A name may be too long for that."""
    is_bone = isinstance(owner, bpy.types.PoseBone)
    return f"{hashlib.sha256(bake_record(owner).bone_name.encode()).hexdigest()[:12]} " if is_bone else ""


def start_curves(action: bpy.types.Action, bag: Any, owners: Iterable[Owner]) -> None:
    """Make room for the baked curves of these owners, and note what else there is."""
    paths = {path_prefix(owner) + path for owner in owners for path in POSE_PATHS}
    for curve in [curve for curve in bag.fcurves if curve.data_path in paths]:
        bag.fcurves.remove(curve)
    action[_OTHER_CURVES] = json.dumps({_name(curve): curve_digest(curve) for curve in bag.fcurves})
    action[_BAKED_KEYS] = {}


def write_curves(
    action: bpy.types.Action, bag: Any, owner: Owner, frames: np.ndarray, channels: dict[str, np.ndarray]
) -> None:
    prefix, tag = path_prefix(owner), _tag(owner)
    write_keys(bag, owner.name if prefix else _GROUP, frames, {prefix + path: each for path, each in channels.items()})
    for name, values in (channels | {"frames": frames}).items():
        action[_BAKED_KEYS][tag + name] = values.astype(np.float32).ravel()


def _copy_settings(source: Any, target: Any) -> None:
    for field in source.bl_rna.properties:
        if not field.is_readonly and field.type != "POINTER":
            setattr(target, field.identifier, getattr(source, field.identifier))


def _copy_key(key: bpy.types.Keyframe, curve: bpy.types.FCurve) -> None:
    copy = curve.keyframe_points.insert(key.co.x, key.co.y, options={"FAST"})
    for field in _KEY_FIELDS:
        setattr(copy, field, getattr(key, field))


def _ensure_curve(bag: Any, like: bpy.types.FCurve) -> bpy.types.FCurve:
    curve = bag.fcurves.find(like.data_path, index=like.array_index)
    if curve is None:
        curve = bag.fcurves.new(like.data_path, index=like.array_index)
        if like.group:
            curve.group = bag.groups.get(like.group.name) or bag.groups.new(like.group.name)
    return curve


def _copy_curve(source: bpy.types.FCurve, bag: Any) -> None:
    curve = _ensure_curve(bag, source)
    curve.extrapolation, curve.mute, curve.auto_smoothing = source.extrapolation, source.mute, source.auto_smoothing
    curve.keyframe_points.clear()
    for key in source.keyframe_points:
        _copy_key(key, curve)
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    for modifier in source.modifiers:
        _copy_settings(modifier, curve.modifiers.new(modifier.type))
    curve.update()


def _edited_frames(action: bpy.types.Action, curve: bpy.types.FCurve, tag: str, path: str) -> Iterator[float]:
    """The frames on which a pose curve has a key that the bake did not write."""
    points: Any = np.empty(2 * len(curve.keyframe_points), np.float32)
    curve.keyframe_points.foreach_get("co", points)
    stored = action[_BAKED_KEYS]
    baked = np.zeros((0, 2), np.float32)
    if tag + path in stored:
        frames = np.array(stored[f"{tag}frames"], np.float32)
        baked = np.stack(
            [frames, np.array(stored[tag + path], np.float32).reshape(len(frames), -1)[:, curve.array_index]], 1
        )
    if not np.array_equal(points, baked.ravel()):
        known = set(map(tuple, baked.tolist()))
        yield from (frame for frame, value in points.reshape(-1, 2).tolist() if (frame, value) not in known)


def keep_user_edits(
    action: bpy.types.Action, bag: Any, owners: Sequence[Owner], original_bag: Callable[[], Any]
) -> None:
    """Repeat in the original action what the user has keyed in the baked one. `original_bag` may create it."""
    others = json.loads(action[_OTHER_CURVES])
    baked = {path_prefix(owner) + path: (_tag(owner), path) for owner in owners for path in POSE_PATHS}
    pose_curves = [curve for curve in bag.fcurves if curve.data_path in baked]
    for curve in bag.fcurves:
        if curve.data_path not in baked and others.pop(_name(curve), None) != curve_digest(curve):
            _copy_curve(curve, original_bag())
    if others:
        for curve in [curve for curve in original_bag().fcurves if _name(curve) in others]:
            original_bag().fcurves.remove(curve)
    # Keying a property keys all its components, also those that happen to equal the bake.
    edited = {
        (curve.data_path, frame)
        for curve in pose_curves
        for frame in _edited_frames(action, curve, *baked[curve.data_path])
    }
    key_count = max((len(values) for name, values in action[_BAKED_KEYS].items() if name.endswith("frames")), default=0)
    if len({frame for _, frame in edited}) > max(_FEW_KEYS, key_count // 2):
        return  # the bake itself was moved or scaled, and goes with it
    for curve in pose_curves if edited else ():
        if keys := [key for key in curve.keyframe_points if (curve.data_path, key.co.x) in edited]:
            original = _ensure_curve(original_bag(), curve)
            for key in keys:
                original.keyframe_points.insert(key.co.x, key.co.y)


def finest_key_spacing(action: bpy.types.Action) -> float:
    """Between the keys that a bake wrote. Infinite, if it wrote none."""
    frames = (values for name, values in action.get(_BAKED_KEYS, {}).items() if name.endswith("frames"))
    return float(min((np.diff(values).min(initial=np.inf) for values in frames), default=np.inf))
