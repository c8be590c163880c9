"""From a point on a mesh to a frame: on its surface, on an edge, or on the axis of a hole or a pin."""

from __future__ import annotations

from typing import Literal, NamedTuple

import numpy as np

from .creases import Creases, nearest_shares, unit
from .rounds import Round, round_at

Snap = Literal["AUTO", "SURFACE", "EDGE", "ROUND"]
# An edge's ends and middle attract from this share of its length, or from the reach if that is further.
_ATTRACTION = 0.1


class PickedFrame(NamedTuple):
    """In the world. `kind` is SURFACE, EDGE or ROUND, and `axis` the normal, the edge's direction or the round's axis.

    `normal` is that of the surface which was hit. `edge` has an edge's two ends, or those of a round's axis.
    """

    kind: str
    location: np.ndarray
    axis: np.ndarray
    normal: np.ndarray
    edge: np.ndarray | None = None
    radius: float = 0.0


def _leaning(axis: np.ndarray, towards: np.ndarray) -> np.ndarray:
    """So that the sign does not depend on how the mesh is numbered."""
    lean = axis @ towards
    return axis if (lean if abs(lean) > 1e-3 else axis[np.abs(axis).argmax()]) > 0 else -axis


def _along(ends: np.ndarray, point: np.ndarray, attraction: float) -> np.ndarray:
    share = float(nearest_shares(point, *ends)[0])
    stop = round(2 * share) / 2
    is_near = abs(share - stop) * np.linalg.norm(ends[1] - ends[0]) <= attraction
    return ends[0] + (stop if is_near else share) * (ends[1] - ends[0])


def _edge_frame(ends: np.ndarray, point: np.ndarray, normal: np.ndarray, reach: float, is_free: bool) -> PickedFrame:
    axis = _leaning(unit(ends[1] - ends[0]), normal)
    ends = ends[np.argsort(ends @ axis)]
    attraction = 0.0 if is_free else max(reach, _ATTRACTION * float(np.linalg.norm(ends[1] - ends[0])))
    return PickedFrame("EDGE", _along(ends, point, attraction), axis, normal, ends)


def _round_frame(found: Round, point: np.ndarray, normal: np.ndarray, is_free: bool) -> PickedFrame:
    axis = _leaning(found.rings[0].axis, np.zeros(3) if found.is_wall else normal)
    centres = np.array([ring.centre for ring in found.rings])
    ends = centres[np.argsort(centres @ axis)[[0, -1]]]
    radius = max(ring.radius for ring in found.rings)
    return PickedFrame("ROUND", _along(ends, point, 0.0 if is_free else np.inf), axis, normal, ends, radius)


def _is_meant(found: Round, point: np.ndarray, reach: float, edge_distance: float) -> bool:
    """On its wall, on its end, or on the face round it and nearer to it than to any edge."""
    ring = found.rings[0]
    distance = float(ring.distance_to(point))
    is_close = distance < max(2 * reach, 0.5 * ring.radius) and distance < edge_distance + 0.14 * ring.radius
    return bool(found.is_wall or is_close or np.linalg.norm(point - ring.centre) < ring.radius)


def frame_at(
    mesh: Creases, point: np.ndarray, normal: np.ndarray, snap: Snap, reach: float, *, is_free: bool = False
) -> PickedFrame | None:
    """`reach` is how near an edge must be for AUTO to take it. With `is_free`, ends and middles do not attract."""
    on_surface = PickedFrame("SURFACE", point, normal, normal)
    border = mesh.border(point, normal) if snap != "SURFACE" else np.zeros(0, int)
    if not len(border):
        return on_surface if snap in ("AUTO", "SURFACE") else None
    ends = mesh.vertices[list(next(mesh.straight_edges(border[:1])))]
    distance = float(nearest_shares(point, *ends)[1])
    found = None if snap == "EDGE" else round_at(mesh, normal, border)
    if found and (snap == "ROUND" or _is_meant(found, point, reach, distance)):
        return _round_frame(found, point, normal, is_free)
    if snap == "EDGE" or (snap == "AUTO" and distance <= reach):
        return _edge_frame(ends, point, normal, reach, is_free)
    return on_surface if snap == "AUTO" else None
