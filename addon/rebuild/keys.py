"""Writes and removes the keys of a rebuilt rig."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..animation import LINEAR, channelbag, ensure_channelbag
from .fitting import fit_segments

_CONSTANT, _BEZIER, _FREE_HANDLE = 0, 2, 0


def remove_keys(block: Any, path: str) -> None:
    data = block.animation_data
    bag = data and channelbag(data.action, data.action_slot)
    for curve in [curve for curve in bag.fcurves if curve.data_path == path] if bag else ():
        bag.fcurves.remove(curve)


def _curves(block: Any) -> Any:
    data = block.animation_data or block.animation_data_create()
    if data.action is None:
        data.action = bpy.data.actions.new(f"{block.name}Action")
    if data.action_slot is None:
        data.action_slot = data.action.slots.new(block.id_type, block.name)
    return ensure_channelbag(data.action, data.action_slot).fcurves


def _smooth_keys(frames: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, ...]:
    """The keys, their left and right handles, and their interpolations."""
    segments = fit_segments(frames, values)
    keys = np.stack([frames, values], 1)[[segment.first for segment in segments]]
    thirds = np.diff(keys, axis=0) / 3
    left, right = keys - np.vstack([thirds[0] * (1, 0), thirds]), keys + np.vstack([thirds, thirds[-1] * (1, 0)])
    for index, segment in enumerate(segments):
        if segment.handles:
            right[index, 1], left[index + 1, 1] = segment.handles
    return keys, left, right, np.array([_BEZIER if segment.handles else LINEAR for segment in segments])


def write_keys(block: Any, path: str, frames: np.ndarray, rows: np.ndarray, *, holds: bool) -> None:
    """A part of a vector that never changes gets no curve."""
    for index, values in enumerate(rows.reshape(len(rows), -1).astype(float).T):
        changes = np.append(True, np.diff(values) != 0)
        if changes.sum() == 1:
            continue
        if holds:
            keys = left = right = np.stack([frames, values], 1)[changes]
            kinds = np.full(len(keys), _CONSTANT)
        else:
            keys, left, right, kinds = _smooth_keys(frames, values)
        curve = _curves(block).new(path, index=index)
        points = curve.keyframe_points
        points.add(len(keys))
        for name in ("handle_left_type", "handle_right_type"):
            points.foreach_set(name, np.full(len(keys), _FREE_HANDLE, np.int32))
        points.foreach_set("interpolation", kinds.astype(np.int32))
        for name, own in (("co", keys), ("handle_left", left), ("handle_right", right)):
            points.foreach_set(name, own.astype(np.float32).ravel())
        curve.update()
