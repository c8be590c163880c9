"""Writes the meshes and curves of a rebuilt rig."""

from __future__ import annotations

import hashlib
import math
from typing import Any

import numpy as np

from ..translate.paths import read_curve
from ..translate.shapes import PART_ATTRIBUTE
from .drafts import CurveDraft, MeshDraft
from .keys import remove_keys, write_keys
from .properties import Writer

# Smooth faces still meet in a crease beyond this.
_SHARP_ANGLE = math.radians(40)


def geometry_digest(data: MeshDraft | CurveDraft | None, metres_per_unit: float) -> str:
    digest = hashlib.sha256(repr(metres_per_unit).encode())
    for name, value in vars(data).items() if data else ():
        if name != "paints" and value is not None:
            digest.update(np.ascontiguousarray(value, float))
    return digest.hexdigest()[:20]


def _flat(rows: Any, kind: type = np.float32) -> np.ndarray:
    return np.ascontiguousarray(rows, kind).ravel()


def _write_poses(obj: Any, draft: MeshDraft, writer: Writer) -> None:
    """As shape keys that follow one another."""
    for vertices in (draft.vertices, *draft.poses):
        key = obj.shape_key_add(from_mix=False)
        key.data.foreach_set("co", _flat(vertices / writer.metres_per_unit))
        key.interpolation = "KEY_LINEAR"
    keys = obj.data.shape_keys
    keys.use_relative = False
    remove_keys(keys, "eval_time")
    places = np.array([key.frame for key in keys.key_blocks])
    write_keys(keys, "eval_time", writer.frame_at(draft.pose_times), places, holds=False)


def write_mesh(obj: Any, draft: MeshDraft, writer: Writer) -> None:
    mesh, count = obj.data, len(draft.triangles)
    obj.shape_key_clear()
    mesh.clear_geometry()
    mesh.vertices.add(len(draft.vertices))
    mesh.vertices.foreach_set("co", _flat(draft.vertices / writer.metres_per_unit))
    mesh.loops.add(3 * count)
    mesh.loops.foreach_set("vertex_index", _flat(draft.triangles, np.int32))
    mesh.polygons.add(count)
    mesh.polygons.foreach_set("loop_start", np.arange(0, 3 * count, 3, np.int32))
    mesh.polygons.foreach_set("use_smooth", np.zeros(count, bool) if draft.is_smooth is None else draft.is_smooth)
    if draft.paint_indices is not None:
        mesh.polygons.foreach_set("material_index", _flat(draft.paint_indices, np.int32))
    if draft.parts is not None:
        mesh.attributes.new(PART_ATTRIBUTE, "INT", "POINT").data.foreach_set("value", _flat(draft.parts, np.int32))
    mesh.update(calc_edges=True)
    # Blender's tools assume that no face repeats a vertex, and a file may say otherwise.
    mesh.validate()
    if draft.is_smooth is not None and draft.is_smooth.any():
        mesh.set_sharp_from_angle(angle=_SHARP_ANGLE)
        if len(mesh.polygons) == count:
            mesh.polygons.foreach_set("use_smooth", draft.is_smooth)
    if draft.poses:
        _write_poses(obj, draft, writer)


def _tilts(curve: Any, points: np.ndarray, normals: np.ndarray) -> np.ndarray:
    """The angles that turn the curve's own normals into these."""
    own = read_curve(curve)
    own_way, way = (
        np.cumsum(np.linalg.norm(np.diff(each, axis=0, prepend=each[:1]), axis=1)) for each in (own.points, points)
    )
    nearest = np.searchsorted(own_way, way).clip(0, len(own_way) - 1)
    present, along = own.normals[nearest], np.gradient(points, axis=0)
    sines = (np.cross(present, normals) * along).sum(1) / np.maximum(np.linalg.norm(along, axis=1), 1e-30)
    return np.unwrap(np.arctan2(sines, (present * normals).sum(1)))


def write_curve(curve: Any, draft: CurveDraft, metres_per_unit: float) -> None:
    curve.splines.clear()
    curve.dimensions, points = "3D", draft.points / metres_per_unit
    spline = curve.splines.new("BEZIER" if draft.is_smooth else "POLY")
    spline.use_cyclic_u = draft.is_closed
    own = spline.bezier_points if draft.is_smooth else spline.points
    own.add(len(points) - 1)
    own.foreach_set("co", _flat(points if draft.is_smooth else np.column_stack([points, np.ones(len(points))])))
    for point in own if draft.is_smooth else ():
        point.handle_left_type = point.handle_right_type = "AUTO"
    if draft.normals is not None:
        own.foreach_set("tilt", _flat(_tilts(curve, points, draft.normals)))
