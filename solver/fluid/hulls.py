"""A body's hull: the outside of its shapes, as panels. Equal bodies share one."""

from __future__ import annotations

import hashlib
import math
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..geometry.reduction import volume_of
from ..geometry.solids import area_vectors
from ..geometry.union import outer_parts
from ..math import poses
from ..shapes.base import Shape
from .members import Member
from .model import Tessellation
from .tessellation import FINENESS, solids_of, subdivided, wrapped

# In sizes of the body: the fluid in a narrower gap goes along with it.
_CREVICE = 0.01
_REMEMBERED_PANELS = 500_000
_UNSEEN = {each.name for each in fields(Shape)} - {"position", "orientation"}
_remembered: dict[bytes, Hull] = {}


@dataclass(eq=False)
class Hull:
    """`corners` are from `centre`, which is in its first shape's frame. `coefficients` are zero in crevices."""

    centre: np.ndarray
    corners: np.ndarray
    coefficients: np.ndarray
    is_exposed: np.ndarray
    unknowns: int
    # The records, once a simulation has needed them.
    panels: Any = None

    @cached_property
    def volume(self) -> float:
        return volume_of(self.corners)

    @cached_property
    def radius(self) -> float:
        return float(np.linalg.norm(self.corners, axis=2).max())


def _key_of(member: Member) -> bytes:
    digest = hashlib.sha256(repr((member.parameters.is_sealed, str(member.parameters.tessellation))).encode())
    for shape, own in member.shapes:
        digest.update(
            repr((type(shape), own.pressure_drag, own.viscous_drag, own.lift, str(own.tessellation))).encode()
        )
        for name in (each.name for each in fields(shape) if each.name not in _UNSEEN):
            for part in getattr(shape, name) if name == "parts" else [getattr(shape, name)]:
                digest.update(np.asarray(part, float).tobytes() + b"|")
    return digest.digest()


def _build(member: Member) -> Hull | None:
    owned = [(solid, own) for shape, own in member.shapes for solid in solids_of(shape, FINENESS[own.tessellation])]
    if not owned:
        return None
    if member.parameters.is_sealed:
        owned = [(solid, member.parameters) for solid in wrapped([solid for solid, _ in owned])]
    points = np.concatenate([solid for solid, _ in owned]).reshape(-1, 3)
    centre = (points.min(0) + points.max(0)) / 2
    size = 2 * np.linalg.norm(points - points.mean(0), axis=1).max()
    parts = outer_parts([solid - centre for solid, _ in owned], _CREVICE * size)
    area, columns = sum(np.linalg.norm(area_vectors(pieces), axis=1).sum() for pieces, _ in parts), []
    for (pieces, is_exposed), (_, own) in zip(parts, owned, strict=True):
        least = FINENESS[own.tessellation].least_triangles
        corners, sources = subdivided(pieces, area / least, 6 * size / math.sqrt(least))
        columns.append(
            (
                corners,
                np.outer(is_exposed[sources], (own.pressure_drag, own.viscous_drag, own.lift)),
                is_exposed[sources],
            )
        )
    corners, coefficients, is_exposed = map(np.concatenate, zip(*columns, strict=True))
    return Hull(
        centre, corners, coefficients, is_exposed, FINENESS[Tessellation(member.parameters.tessellation)].unknowns
    )


def hull_of(member: Member) -> tuple[Hull, np.ndarray] | None:
    """With the pose of its frame in the body's, or None if it has no shapes that meet the fluid.

    It is built as its first shape lies, so the panels are the same whether the shape or the body is turned.
    """
    if not member.shapes:
        return None
    places = poses.pose(*zip(*((shape.position, shape.orientation) for shape, _ in member.shapes), strict=True))
    relative = [poses.IDENTITY_POSE, *poses.compose(poses.invert(places[0]), places[1:])]
    shapes = [
        (replace(shape, position=tuple(place[:3]), orientation=tuple(place[3:])), own)
        for (shape, own), place in zip(member.shapes, relative, strict=True)
    ]
    key = _key_of(member := member._replace(shapes=shapes))
    if key not in _remembered:
        if (hull := _build(member)) is None:
            return None
        if sum(len(each.corners) + 200 for each in _remembered.values()) > _REMEMBERED_PANELS:
            _remembered.clear()
        _remembered[key] = hull
    return _remembered[key], np.append(poses.transform(places[0], _remembered[key].centre), places[0, 3:])
