"""Reads a Blender curve as the points and normals of a path."""

from __future__ import annotations

from contextlib import ExitStack
from typing import Any, NamedTuple

import bpy
import numpy as np

from .start import read_mesh

_POINTS_PER_SEGMENT = 64
# A polyline's corners are rounded over about this share of its length.
_LONGEST_SPAN = 1 / 400


class CurveData(NamedTuple):
    """In the object's local space."""

    points: np.ndarray
    normals: np.ndarray
    is_closed: bool


def _ribbon(curve: Any) -> np.ndarray:
    """The two edges of the curve as Blender extrudes it, which follow its tilt."""
    with ExitStack() as undo:
        copy = curve.copy()
        undo.callback(bpy.data.curves.remove, copy)
        copy.dimensions, copy.fill_mode = "3D", "FULL"
        copy.bevel_mode, copy.bevel_depth, copy.taper_object, copy.offset = "ROUND", 0, None, 0
        copy.bevel_factor_start, copy.bevel_factor_end, copy.use_fill_caps = 0, 1, False
        spline = copy.splines[0]
        spline.resolution_u = _POINTS_PER_SEGMENT
        corners = [point.co[:3] for point in (*spline.points, *spline.bezier_points)]
        copy.extrude = 0.01 * np.ptp(corners, axis=0).max()
        for point in (*spline.points, *spline.bezier_points):
            point.radius = 1
        obj = bpy.data.objects.new(".Drawbar Path", copy)
        undo.callback(bpy.data.objects.remove, obj)
        undo.callback(obj.to_mesh_clear)
        vertices = read_mesh(obj.to_mesh()).vertices
        return vertices[: len(vertices) // 2 * 2].reshape(-1, 2, 3)


def read_curve(curve: Any) -> CurveData:
    """Its first spline."""
    spline, ribbon = curve.splines[0], _ribbon(curve)
    if len(ribbon) < 2 or not np.isfinite(ribbon).all():
        return CurveData(ribbon.mean(1), ribbon[:, 0], False)
    order = np.arange(len(ribbon) + spline.use_cyclic_u) % len(ribbon)
    rows = np.hstack([ribbon.mean(1), ribbon[:, 1] - ribbon[:, 0]])[order]
    spans = np.linalg.norm(np.diff(rows[:, :3], axis=0), axis=1)
    # Blender gives a straight segment only its two ends.
    is_straight = spans > 3 * np.median(spans) if spline.type != "POLY" else spans > 0
    counts = np.where(is_straight, np.ceil(spans / max(_LONGEST_SPAN * spans.sum(), 1e-30)), 1).astype(int)
    pieces = [np.linspace(rows[index], rows[index + 1], count, endpoint=False) for index, count in enumerate(counts)]
    rows = np.vstack([*pieces, *[rows[-1:]] * (not spline.use_cyclic_u)])
    return CurveData(rows[:, :3], rows[:, 3:], spline.use_cyclic_u)
