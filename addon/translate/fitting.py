"""Fits the solver's primitives to points, and recognises meshes that are primitives."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from mathutils import Vector

from ...solver import Box, Capsule, Cone, Cylinder, HollowCone, HollowCylinder, Plane, Shape, Sphere
from ...solver.geometry.discs import fit_disc

REVOLVED_TYPES = ("CYLINDER", "CONE", "HOLLOW_CYLINDER", "HOLLOW_CONE")
_HALF_ROOT = math.sqrt(0.5)
_Z_ALONG = ((_HALF_ROOT, 0.0, _HALF_ROOT, 0.0), (_HALF_ROOT, -_HALF_ROOT, 0.0, 0.0), (1.0, 0.0, 0.0, 0.0))
# How far the middle of a facet may lie inside a round surface, as a share of the radius. This
# admits a circle of 16 segments, and leaves an octagonal bar what it is. Vertices must be closer.
_FACET_DEPTH, _VERTEX_DEPTH = 0.04, 0.012
_FLAT_DEPTH = 1e-4


class _Profile(NamedTuple):
    """Of a shape of revolution. The wall is zero if the mesh shows no hole."""

    axis: int
    bottom: float
    top: float
    wall: float


def enclosed_volume(points: np.ndarray, triangles: np.ndarray) -> float:
    """Meaningful only for a closed mesh, whichever way its faces look."""
    return abs(float(np.linalg.det((points - (points.min(0) + points.max(0)) / 2)[triangles]).sum())) / 6


def _radii(centred: np.ndarray, axis: int) -> np.ndarray:
    return np.hypot(centred[:, axis - 1], centred[:, axis - 2])


def _longest_axis(half: np.ndarray) -> int:
    return 2 if half[2] >= 0.999 * half.max() else int(half.argmax())


def _profile_about(centred: np.ndarray, axis: int, tapers: bool) -> _Profile:
    half, radii, heights = centred.max(0), _radii(centred, axis), centred[:, axis]
    ends = [radii[sign * heights >= 0.99 * half[axis]] for sign in (-1, 1)]
    wide = max(ends, key=np.max)
    hole = wide.min() if 1e-3 * wide.max() < wide.min() < 0.999 * wide.max() else wide.max()
    widths = np.array([end.max() if tapers else wide.max() for end in ends]) / max(wide.max(), 1e-300)
    radius = max(half[axis - 1], half[axis - 2])
    bottom, top = np.where(widths < 1e-3, 0.0, widths) * radius if widths.any() else (radius, radius)
    return _Profile(axis, bottom, top, radius * (1 - hole / wide.max()) if hole else 0.0)


def _profile(centred: np.ndarray, tapers: bool) -> _Profile:
    """About the axis for which a cylinder is smallest. Z wins ties."""
    volumes = [_radii(centred, axis).max() ** 2 * centred[:, axis].max() for axis in range(3)]
    return _profile_about(centred, 2 if volumes[2] <= 1.001 * min(volumes) else int(np.argmin(volumes)), tapers)


def _depths(centred: np.ndarray, profile: _Profile, half_height: float) -> np.ndarray:
    """How far points are from the profile's surface, over the radius."""
    axis, bottom, top, wall = profile
    inside = (bottom + top + (top - bottom) * centred[:, axis] / half_height) / 2 - _radii(centred, axis)
    from_side = np.minimum(np.abs(inside), np.abs(inside - wall)) / max(bottom, top)
    is_on_cap = (np.abs(centred[:, axis]) > half_height * (1 - _FLAT_DEPTH)) & (inside > 0)
    return np.where(is_on_cap & ((inside < wall) | (wall == 0)), 0.0, from_side)


def _true_profile(centred: np.ndarray, triangles: np.ndarray) -> _Profile | None:
    """The profile that the mesh is the surface of, if any."""
    volume, middles = enclosed_volume(centred, triangles), centred[triangles].mean(1)
    for axis in (2, 0, 1):
        found, half_height = _profile_about(centred, axis, tapers=True), centred[:, axis].max()
        for profile in (found, found._replace(wall=0.0)):
            _, bottom, top, wall = profile
            area = wall * (bottom + top - wall) if wall else (bottom**2 + bottom * top + top**2) / 3
            if (
                wall <= min(bottom, top)
                and 0.9 * area < volume / (math.tau * half_height) < 1.02 * area
                and _depths(centred, profile, half_height).max() < _VERTEX_DEPTH
                and _depths(middles, profile, half_height).max() < _FACET_DEPTH
            ):
                return profile
    return None


def recognise(points: np.ndarray, triangles: np.ndarray) -> str | None:
    """The type of primitive whose surface the mesh is, if any."""
    centred = points - (points.min(0) + points.max(0)) / 2
    half = centred.max(0)
    if not len(triangles) or not np.isfinite(half).all() or half.min() <= 1e-6 * half.max():
        return None
    volume, middles = enclosed_volume(points, triangles), centred[triangles].mean(1)
    if (np.abs(middles) > half * (1 - _FLAT_DEPTH)).any(1).all() and abs(volume / (8 * half.prod()) - 1) < 1e-3:
        return "BOX"

    def is_round(distances: np.ndarray, radius: float, solid: float) -> bool:
        return bool((np.abs(distances / radius - 1) < _FACET_DEPTH).all() and 0.9 < volume / solid < 1.02)

    surface = np.concatenate([middles, centred])
    if is_round(np.linalg.norm(surface, axis=1), half.max(), 4 / 3 * math.pi * half.max() ** 3):
        return "SPHERE"
    if profile := _true_profile(centred, triangles):
        return REVOLVED_TYPES[(not math.isclose(profile.bottom, profile.top, rel_tol=1e-3)) + 2 * (profile.wall > 0)]
    axis = _longest_axis(half)
    radius = max(half[axis - 1], half[axis - 2])
    beyond = np.maximum(np.abs(surface[:, axis]) - (half[axis] - radius), 0)
    capsule = 2 * math.pi * radius**2 * (half[axis] - radius / 3)
    return "CAPSULE" if is_round(np.hypot(_radii(surface, axis), beyond), radius, capsule) else None


def _fit_revolved(
    kind: str, centred: np.ndarray, triangles: np.ndarray, wall_share: float, taper: float | None
) -> Shape:
    profile = None if taper is not None or not len(triangles) else _true_profile(centred, triangles)
    axis, bottom, top, wall = profile or _profile(centred, tapers=kind.endswith("CONE"))
    if taper is not None and kind != "CYLINDER":
        axis, bottom = 2, centred[:, :2].max()
        top, wall = bottom * (taper if kind.endswith("CONE") else 1), 0.0
    placed: dict[str, Any] = {"height": 2 * centred[:, axis].max(), "orientation": _Z_ALONG[axis]}
    if kind == "CYLINDER":
        return Cylinder(radius=max(bottom, top), **placed)
    if kind == "CONE":
        return Cone(bottom_radius=bottom, top_radius=top, **placed)
    wall = wall or wall_share * max(bottom, top)
    if kind == "HOLLOW_CYLINDER":
        return HollowCylinder(radius=max(bottom, top), thickness=wall, **placed)
    return HollowCone(bottom_radius=max(bottom, wall), top_radius=max(top, wall), thickness=wall, **placed)


def _tilted_cylinder(points: np.ndarray) -> Shape | None:
    """For a mesh that is round, but about none of its own axes."""
    disc = fit_disc(points)
    if disc.roundness < 0.9 or np.abs(disc.axis).max() == 1:
        return None
    turn = Vector((0, 0, 1)).rotation_difference(disc.axis.tolist())
    return Cylinder(
        radius=disc.radius, height=disc.width, position=tuple(disc.centre), orientation=(turn.w, turn.x, turn.y, turn.z)
    )


def fit_primitive(
    kind: str, points: np.ndarray, triangles: np.ndarray, wall_share: float, taper: float | None
) -> Shape:
    """A shape of this type in the points' frame. With a `taper`, the points are a box placed by hand."""
    centre = (points.min(0) + points.max(0)) / 2
    half = points.max(0) - centre
    shape: Shape
    if kind == "CYLINDER" and taper is None and (tilted := _tilted_cylinder(points)):
        return tilted
    if kind == "BOX":
        shape = Box(size=tuple(2 * half))
    elif kind == "SPHERE":
        shape = Sphere(radius=half.max())
    elif kind == "PLANE":
        shape, centre = Plane(), centre + half * (0, 0, 1)
    elif kind == "CAPSULE":
        axis = _longest_axis(half)
        radius = max(half[axis - 1], half[axis - 2])
        shape = Capsule(radius=radius, height=2 * max(half[axis], radius), orientation=_Z_ALONG[axis])
    else:
        shape = _fit_revolved(kind, points - centre, triangles, wall_share, taper)
    shape.position = tuple(centre)
    return shape
