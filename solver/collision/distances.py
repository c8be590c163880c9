"""How far a point is from a collider that is no mesh, in the collider's frame."""

from __future__ import annotations

import math

from ..jit import helper
from ..math.rotations import clamp
from ..math.vectors import ONES, X_AXIS, Z_AXIS, Vec3, add_scaled, dot, length, with_lane
from .closed_forms import from_box
from .records import BOX, FRUSTUM, HULL, Collider, Geometry
from .triangles import nearest_to_origin


@helper
def _from_frustum(shape: Collider, point: Vec3) -> tuple[Vec3, float]:
    """By its outline in the plane of the axis, where X is the distance from that."""
    across, height, wall = math.hypot(point.x, point.y), shape.half_size.z, shape.wall
    spoke, flat = with_lane(point, 2, 0.0) / across if across > 0.0 else X_AXIS, Vec3(across, 0.0, point.z)
    a, b = Vec3(shape.bottom_radius, 0.0, -height), Vec3(shape.top_radius, 0.0, height)
    c, d = (
        Vec3(b.x - wall if wall > 0.0 else -1.0 - b.x, 0.0, height),
        Vec3(a.x - wall if wall > 0.0 else -1.0 - a.x, 0.0, -height),
    )
    side, deepest, nearest = Z_AXIS, -math.inf, ONES * 1e100
    for _ in range(4):
        edge = b - a
        normal = Vec3(edge.z, 0.0, -edge.x) / length(edge)
        offset = flat - add_scaled(a, clamp(dot(flat - a, edge) / dot(edge, edge), 0.0, 1.0), edge)
        if dot(flat - a, normal) > deepest:
            side, deepest = normal, dot(flat - a, normal)
        if dot(offset, offset) < dot(nearest, nearest):
            nearest = offset
        a, b, c, d = b, c, d, a
    if deepest > 0.0:
        side, deepest = nearest / length(nearest), length(nearest)
    return with_lane(spoke * side.x, 2, side.z), deepest


@helper
def _from_hull(geometry: Geometry, shape: Collider, point: Vec3, reach: float) -> tuple[Vec3, float]:
    normal, height = Z_AXIS, -math.inf
    for index in range(shape.first_face, shape.first_face + shape.face_count):
        face = geometry.faces[index]
        if dot(face.normal, point) - face.offset > height:
            normal, height = face.normal, dot(face.normal, point) - face.offset
    if not 0.0 < height < reach:
        return normal, height
    nearest = ONES * 1e100
    for index in range(shape.first_face, shape.first_face + shape.face_count):
        face, first = geometry.faces[index], geometry.faces[index].first_corner
        for corner in range(first + 2, first + (face.corner_count if dot(face.normal, point) > face.offset else 0)):
            a, b, c = geometry.vertices[first], geometry.vertices[corner - 1], geometry.vertices[corner]
            offset = -nearest_to_origin(a - point, b - point, c - point)
            if dot(offset, offset) < dot(nearest, nearest):
                nearest = offset
    return (nearest / length(nearest), length(nearest)) if height * 1.001 < length(nearest) < 1e99 else (normal, height)


@helper
def from_solid(geometry: Geometry, shape: Collider, point: Vec3, reach: float) -> tuple[Vec3, float]:
    """The way from the shape to the point, and how far it is; negative inside. Beyond `reach` it may be too little."""
    if shape.kind <= BOX:
        normal, distance = from_box(shape.half_size, point)
        return normal, distance - shape.rounding
    if shape.kind == FRUSTUM:
        return _from_frustum(shape, point)
    return _from_hull(geometry, shape, point, reach) if shape.kind == HULL else (Z_AXIS, point.z)
