"""Writes many linear keys at once."""

from __future__ import annotations

from typing import Any

import numpy as np

from .animation import LINEAR


def write_keys(bag: Any, group_name: str, frames: np.ndarray, channels: dict[str, np.ndarray]) -> None:
    """`channels` maps each path to its values, a row per frame. Linear keys need no handles worked out."""
    group = bag.groups.get(group_name) or bag.groups.new(group_name)
    points, linear = np.empty((len(frames), 2), np.float32), np.full(len(frames), LINEAR, np.uint8)
    points[:, 0] = frames
    for path, values in channels.items():
        for index in range(values.shape[1]):
            curve = bag.fcurves.new(path, index=index)
            curve.group = group
            points[:, 1] = values[:, index]
            curve.keyframe_points.add(len(frames))
            curve.keyframe_points.foreach_set("co", points.ravel())
            curve.keyframe_points.foreach_set("interpolation", linear)
