"""Finds a route along a Blender curve, or through the selected objects."""

from __future__ import annotations

import math
from typing import Any

import bpy
import numpy as np

from ..solver.geometry.polylines import simplified
from .joining import matrices_at_start
from .parts import GEOMETRY_TYPES
from .properties import is_body, is_drawn
from .transforms import lineage
from .translate.paths import read_curve
from .units import metres_per_unit

# As shares of the curve's size: how far it may stray from the nodes' polyline, and an end from a body.
_TOLERANCE, _TOUCHING = 0.004, 0.01
_DEFAULT_METRES = 3.0


def curve_corners(curve: bpy.types.Object) -> tuple[np.ndarray, bool]:
    """Of its first spline, in the world, and whether that is closed. Then the last corner is the first."""
    if not curve.data.splines:  # type: ignore[union-attr]
        return np.zeros((0, 3)), False
    data, matrix = read_curve(curve.data), np.array(matrices_at_start([curve])[curve])
    points = data.points @ matrix[:3, :3].T + matrix[:3, 3]
    if len(points) < 2:
        return points, False
    points = np.concatenate([points, points[: int(data.is_closed)]])
    return simplified(points, _TOLERANCE * np.ptp(points, axis=0).max()), data.is_closed


def body_at(point: np.ndarray, corners: np.ndarray, curve: bpy.types.Object) -> bpy.types.Object | None:
    """The smallest part of a body whose box the point is in, or very near."""
    parts = [
        obj
        for obj in bpy.context.scene.objects
        if obj.type in GEOMETRY_TYPES and obj != curve and not is_drawn(obj) and any(map(is_body, lineage(obj)))
    ]
    found, least, reach = None, math.inf, _TOUCHING * np.ptp(corners, axis=0).max()
    for obj, start in matrices_at_start(parts).items():
        box, matrix = np.array(obj.bound_box), np.array(start)
        local = (np.array(start.inverted_safe()) @ (*point, 1))[:3]
        gap = np.linalg.norm(matrix[:3, :3] @ (local - np.clip(local, box.min(0), box.max(0))))
        size = np.linalg.norm(matrix[:3, :3] @ np.ptp(box, axis=0))
        if gap <= reach and size < least:
            found, least = obj, float(size)
    return found


def selected_route(context: bpy.types.Context) -> Any:
    """A lone curve, or the objects from the active one on, each time to the nearest. A lone object is hung up."""
    waiting = [obj for obj in context.selected_objects if not is_drawn(obj) and obj.type not in {"CAMERA", "LIGHT"}]
    length = _DEFAULT_METRES / metres_per_unit(context.scene)
    if len(waiting) == 1 and waiting[0].type == "CURVE" and not is_body(waiting[0]):
        return waiting[0]
    places = {obj: np.array(matrix.translation) for obj, matrix in matrices_at_start(waiting).items()}
    if not waiting:
        cursor = np.array(context.scene.cursor.location)
        return [cursor.tolist(), np.add(cursor, (length, 0, 0)).tolist()]
    if len(waiting) == 1:
        return [np.add(places[waiting[0]], (0, 0, length + waiting[0].dimensions.z / 2)).tolist(), waiting[0]]
    route = [context.active_object if context.active_object in waiting else waiting[0]]
    while waiting := [obj for obj in waiting if obj != route[-1]]:
        route.append(min(waiting, key=lambda obj: math.dist(places[obj], places[route[-1]])))
    return route
