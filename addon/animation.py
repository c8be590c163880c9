"""Finds the F-curves that animate a data-block."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy

# The number of that interpolation. Those below it, too, ignore handles.
LINEAR = 1
ROTATION_PATHS = ("rotation_euler", "rotation_quaternion", "rotation_axis_angle")
POSE_PATHS = ("location", *ROTATION_PATHS)
DELTA_PATHS = ("delta_location", "delta_rotation_euler", "delta_rotation_quaternion", "delta_scale")
TRANSFORM_PATHS = (*POSE_PATHS, "scale", *DELTA_PATHS)


def channelbag(action: bpy.types.Action | None, slot: bpy.types.ActionSlot | None) -> Any:
    if action is None or slot is None or not action.layers or not action.layers[0].strips:
        return None
    strip: Any = action.layers[0].strips[0]
    return strip.channelbag(slot)


def ensure_channelbag(action: bpy.types.Action, slot: bpy.types.ActionSlot) -> Any:
    layer = action.layers[0] if action.layers else action.layers.new("Layer")
    strip: Any = layer.strips[0] if layer.strips else layer.strips.new(type="KEYFRAME")
    return strip.channelbag(slot, ensure=True)


def find_slot(action: bpy.types.Action | None, handle: int) -> bpy.types.ActionSlot | None:
    return next((slot for slot in action.slots if slot.handle == handle), None) if action else None


def slot_curves(action: bpy.types.Action | None, slot: bpy.types.ActionSlot | None) -> list[bpy.types.FCurve]:
    bag = channelbag(action, slot)
    return list(bag.fcurves) if bag else []


def _animation_data(block: bpy.types.ID) -> bpy.types.AnimData | None:
    return getattr(block, "animation_data", None)


def action_curves(block: bpy.types.ID) -> list[bpy.types.FCurve]:
    data = _animation_data(block)
    return slot_curves(data.action, data.action_slot) if data else []


def strip_curves(block: bpy.types.ID) -> list[bpy.types.FCurve]:
    def within(strips: Any) -> Iterator[bpy.types.FCurve]:
        for strip in strips:
            yield from slot_curves(strip.action, strip.action_slot)
            yield from within(strip.strips)

    data = _animation_data(block)
    return [curve for track in data.nla_tracks if not track.mute for curve in within(track.strips)] if data else []


def drivers(block: bpy.types.ID) -> list[bpy.types.FCurve]:
    data = _animation_data(block)
    return [curve for curve in data.drivers if not curve.mute] if data else []


def live_curves(block: bpy.types.ID) -> list[bpy.types.FCurve]:
    """All that change a value of the data-block over time."""
    if _animation_data(block) is None:
        return []
    keyed = (*action_curves(block), *strip_curves(block))
    return [curve for curve in keyed if not curve.mute and not curve.is_empty] + drivers(block)


def is_animated(block: bpy.types.ID, paths: str | tuple[str, ...]) -> bool:
    """Whether a curve's path starts with one of `paths`."""
    return any(curve.data_path.startswith(paths) for curve in live_curves(block))
