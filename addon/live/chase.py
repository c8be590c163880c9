"""A view that is towed behind an object, as on a rope and a pole."""

from __future__ import annotations

from typing import Any

from mathutils import Vector

_VIEW_FIELDS = ("view_location", "view_rotation", "view_distance", "view_perspective")
# The sine of the elevation from which it looks down on the object, at the least and at the most.
_LOWEST, _HIGHEST = 0.1, 0.9


def towed_offset(offset: Vector, travel: Vector, nearest: float, farthest: float) -> Vector:
    """From the object to the eye, after the object has travelled. The eye keeps its elevation."""
    rise = min(max(offset.z / (offset.length or 1.0), _LOWEST), _HIGHEST)
    run = (1 - rise**2) ** 0.5
    level = Vector((offset.x - travel.x, offset.y - travel.y, 0.0))
    way = level.normalized() if level.length > 1e-9 else Vector((0.0, -1.0, 0.0))
    distance = min(max(level.length / run, nearest), max(farthest, nearest))
    return distance * (run * way + Vector((0.0, 0.0, rise)))


class Chase:
    """It reads the eye from the view each time, so the user can still orbit."""

    def __init__(self, view: Any) -> None:
        self._view = view
        values = (getattr(view, name) for name in _VIEW_FIELDS)
        self._before = [value.copy() if hasattr(value, "copy") else value for value in values]

    def follow(self, place: Vector, nearest: float, farthest: float) -> None:
        view = self._view
        offset = view.view_rotation @ Vector((0.0, 0.0, view.view_distance))
        offset = towed_offset(offset, place - view.view_location, nearest, farthest)
        view.view_perspective, view.view_location = "PERSP", place
        view.view_rotation, view.view_distance = offset.to_track_quat("Z", "Y"), offset.length

    def put_back(self) -> None:
        for name, value in zip(_VIEW_FIELDS, self._before, strict=True):
            setattr(self._view, name, value)
