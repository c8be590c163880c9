"""The point and the face of a convex shape that reach furthest in a direction, in the shape's own frame.

Rounding is left out throughout.
"""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import rotate
from ..math.vectors import ONES, X_AXIS, Y_AXIS, Z_AXIS, ZERO, Quat, Vec3, copy_signs, cross, dot, length, with_lane
from .records import BOX, FRUSTUM, HULL, SECTOR, SECTORS, TRIANGLE, Collider, Geometry

_CAP_CORNERS = 12
_CAP_COSINE, _CAP_SINE = math.cos(math.tau / _CAP_CORNERS), math.sin(math.tau / _CAP_CORNERS)
# A cap that is this level keeps its corners fixed on the body, so that they can be warm started.
_LEVEL_CAP_SINE = 5e-4
SECTOR_COSINE, SECTOR_SINE = math.cos(math.pi / SECTORS), math.sin(math.pi / SECTORS)


@helper
def extent(shape: Collider, orientation: Quat) -> Vec3:
    """Half the size of the box round the turned shape, with its rounding."""
    half = shape.half_size
    return (
        abs(rotate(orientation, X_AXIS * half.x))
        + abs(rotate(orientation, Y_AXIS * half.y))
        + abs(rotate(orientation, Z_AXIS * half.z))
        + ONES * shape.rounding
    )


@helper
def _furthest_vertex(vertices: Array[Vec3], first: int, count: int, direction: Vec3) -> Vec3:
    best, best_height = first, -math.inf
    for index in range(first, first + count):
        height = dot(vertices[index], direction)
        if height > best_height:
            best, best_height = index, height
    return vertices[best]


@helper
def _further(first: Vec3, second: Vec3, direction: Vec3) -> Vec3:
    return first if dot(first - second, direction) >= 0.0 else second


@helper
def _further_end(spoke: Vec3, bottom_radius: float, top_radius: float, half_height: float, direction: Vec3) -> Vec3:
    return _further(
        with_lane(spoke * top_radius, 2, half_height), with_lane(spoke * bottom_radius, 2, -half_height), direction
    )


@helper
def _inner_corner(shape: Collider, outer_radius: float) -> float:
    """A sector's inner face touches the true hole from outside, so the hole is never too small."""
    return min(outer_radius, (outer_radius - shape.wall) / SECTOR_COSINE)


@helper
def _outer_spoke(shape: Collider, direction: Vec3) -> tuple[Vec3, Vec3]:
    """Of a sector's spokes, the one nearest to `direction`, and the last one on that side."""
    across, side = with_lane(direction, 2, 0.0), cross(Z_AXIS, shape.spoke)
    last = shape.spoke * SECTOR_COSINE + side * math.copysign(SECTOR_SINE, dot(side, across))
    size = length(across)
    return across / size if dot(across, shape.spoke) > SECTOR_COSINE * size else last, last


@helper
def _sector_point(shape: Collider, direction: Vec3) -> Vec3:
    spoke, last = _outer_spoke(shape, direction)
    bottom, top, half_height = shape.bottom_radius, shape.top_radius, shape.half_size.z
    inner = _further_end(last, _inner_corner(shape, bottom), _inner_corner(shape, top), half_height, direction)
    return _further(_further_end(spoke, bottom, top, half_height, direction), inner, direction)


@helper
def support_point(shape: Collider, vertices: Array[Vec3], direction: Vec3) -> Vec3:
    if shape.kind <= BOX:
        return copy_signs(shape.half_size, direction)
    if shape.kind == SECTOR:
        return _sector_point(shape, direction)
    if shape.kind != FRUSTUM:
        return _furthest_vertex(vertices, shape.first_vertex, shape.vertex_count, direction)
    across = with_lane(direction, 2, 0.0)
    spoke = across / max(length(across), 1e-150)
    return _further_end(spoke, shape.bottom_radius, shape.top_radius, shape.half_size.z, direction)


@helper
def _box_face(half: Vec3, direction: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    lean = abs(direction)
    axis = 0 if lean.x >= max(lean.y, lean.z) else 1 if lean.y >= lean.z else 2
    normal = with_lane(ZERO, axis, math.copysign(1.0, direction[axis]))
    along = with_lane(ZERO, (axis + 1) % 3, 1.0)
    centre, across = normal * half, cross(normal, along) * half
    along *= half
    corners[0], corners[1] = centre + along + across, centre - along + across
    corners[2], corners[3] = centre - along - across, centre + along - across
    return 4, normal


@helper
def flank_normal(shape: Collider, spoke: Vec3) -> Vec3:
    normal = with_lane(spoke * (2.0 * shape.half_size.z), 2, shape.bottom_radius - shape.top_radius)
    return normal / length(normal)


@helper
def _flank(shape: Collider, spoke: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    corners[0] = with_lane(spoke * shape.top_radius, 2, shape.half_size.z)
    corners[1] = with_lane(spoke * shape.bottom_radius, 2, -shape.half_size.z)
    return 2, flank_normal(shape, spoke)


@helper
def _frustum_face(shape: Collider, direction: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    across = with_lane(direction, 2, 0.0)
    sine = length(across)
    spoke = across / sine if sine > _LEVEL_CAP_SINE else X_AXIS
    radius = shape.top_radius if direction.z > 0.0 else shape.bottom_radius
    if radius == 0.0 or dot(flank_normal(shape, spoke), direction) > abs(direction.z):
        return _flank(shape, spoke, corners)
    normal = Z_AXIS * math.copysign(1.0, direction.z)
    for corner in range(_CAP_CORNERS):
        corners[corner] = spoke * radius + normal * shape.half_size.z
        spoke = spoke * _CAP_COSINE + cross(normal, spoke) * _CAP_SINE
    return _CAP_CORNERS, normal


@helper
def _sector_face(shape: Collider, direction: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    """Never one of the two that it shares with its neighbours."""
    spoke, inward = _outer_spoke(shape, direction)[0], -flank_normal(shape, shape.spoke)
    inner_lean, cap_lean = dot(inward, direction), abs(direction.z)
    if dot(flank_normal(shape, spoke), direction) > max(inner_lean, cap_lean):
        return _flank(shape, spoke, corners)
    cap = Z_AXIS * math.copysign(1.0, direction.z)
    middle, side, height = shape.spoke * SECTOR_COSINE, cross(cap, shape.spoke) * SECTOR_SINE, cap * shape.half_size.z
    near, far = (shape.top_radius, shape.bottom_radius) if cap.z > 0.0 else (shape.bottom_radius, shape.top_radius)
    corners[0] = (middle + side) * _inner_corner(shape, near) + height
    corners[1] = (middle - side) * _inner_corner(shape, near) + height
    if cap_lean >= inner_lean:
        corners[2], corners[3] = (middle - side) * near + height, shape.spoke * near + height
        corners[4] = (middle + side) * near + height
        return 5, cap
    corners[2] = (middle + side) * _inner_corner(shape, far) - height
    corners[3] = (middle - side) * _inner_corner(shape, far) - height
    corners[0], corners[1] = corners[1], corners[0]
    return 4, inward


@helper
def _hull_face(shape: Collider, geometry: Geometry, direction: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    """Of the faces that meet at the furthest vertex, the one that looks most nearly along `direction`."""
    tip = support_point(shape, geometry.vertices, direction)
    best, best_score = geometry.faces[shape.first_face], -math.inf
    for index in range(shape.first_face, shape.first_face + shape.face_count):
        face = geometry.faces[index]
        score = dot(face.normal, direction)
        if face.offset - dot(face.normal, tip) > 1e-4 * shape.reach:
            score -= 2.0
        if score > best_score:
            best, best_score = face, score
    for corner in range(best.corner_count):
        corners[corner] = geometry.vertices[best.first_corner + corner]
    return best.corner_count, best.normal


@helper
def _triangle_face(vertices: Array[Vec3], first: int, direction: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    a, b, c = vertices[first], vertices[first + 1], vertices[first + 2]
    normal = cross(b - a, c - a)
    if dot(normal, direction) < 0.0:
        b, c, normal = c, b, -normal
    corners[0], corners[1], corners[2] = a, b, c
    return 3, normal / length(normal)


@helper
def support_face(shape: Collider, geometry: Geometry, direction: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    """Write a point, a segment or an anticlockwise polygon. Returns its corner count and outward normal."""
    if shape.kind == BOX:
        return _box_face(shape.half_size, direction, corners)
    if shape.kind == FRUSTUM:
        return _frustum_face(shape, direction, corners)
    if shape.kind == SECTOR:
        return _sector_face(shape, direction, corners)
    if shape.kind == HULL:
        return _hull_face(shape, geometry, direction, corners)
    if shape.kind == TRIANGLE:
        return _triangle_face(geometry.vertices, shape.first_vertex, direction, corners)
    corners[0], corners[1] = shape.half_size, -shape.half_size
    return 2 if shape.half_size.z > 0.0 else 1, direction
