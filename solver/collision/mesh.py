"""A convex shape against one triangle of a mesh, in the mesh's frame. Triangles are two-sided."""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import ZERO, Vec3, add_scaled, cross, dot, length, with_lane
from .clipping import clip_faces, face_of_b
from .closed_forms import from_box
from .records import BOX, HULL, SPHERE, Collider, Contact, Geometry
from .scratch import Scratch, add_candidate
from .separation import best_separation, separation_along, would_stop
from .support import support_point
from .triangles import nearest_to_origin, outlook, unit_normal

_INNER_EDGE_SLOPE = 1e-3
_PARALLEL_COSINE = 0.999
# In sizes of the pair.
_SUSPECT_DEPTH = 0.1


@helper
def _is_inner_edge(mesh: Collider, geometry: Geometry, pair: Contact, point: Vec3, normal: Vec3) -> bool:
    return outlook(mesh, geometry, point, normal, 1e-4 * pair.size, _INNER_EDGE_SLOPE) < -1.0


@helper
def _collide_sphere(
    mesh: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch, face: Vec3
) -> int:
    first, centre, vertices = scratch.parts[0].first_vertex, pair.position, geometry.vertices
    offset = -nearest_to_origin(vertices[first] - centre, vertices[first + 1] - centre, vertices[first + 2] - centre)
    distance = length(offset)
    normal, gap = offset / distance if distance > 1e-9 * b.rounding else face, distance - b.rounding
    if gap > pair.margin:
        return 0
    if dot(normal, face) < 1.0 - 1e-12:
        if _is_inner_edge(mesh, geometry, pair, centre - offset, normal):
            return 0
        if (
            would_stop(pair, normal, gap)
            and best_separation(scratch.parts[0], b, pair, vertices, normal)[1] > pair.margin
        ):
            return 0
    return add_candidate(scratch.found, 0, add_scaled(centre, -b.rounding, normal), normal, gap)


@helper
def _collide_face(
    b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch, face: Vec3, least_gap: float
) -> int:
    """Along the triangle's own normal. What lies far behind it is not touching it."""
    triangle, kept = scratch.parts[0], 0
    separation = separation_along(triangle, b, pair, geometry.vertices, face)
    for index in range(clip_faces(triangle, b, pair, geometry, scratch, face, separation, face, False)):
        if scratch.found[index].gap > least_gap:
            scratch.found[kept] = scratch.found[index]
            kept += 1
    return kept


@helper
def _collide_under_face(b: Collider, pair: Contact, vertices: Array[Vec3], scratch: Scratch, face: Vec3) -> bool:
    """Whether the triangle lies wholly under one side of a box. Its corners are then the three candidates."""
    side = from_box(b.half_size, unrotate(pair.orientation, vertices[scratch.parts[0].first_vertex] - pair.position))[0]
    normal = -rotate(pair.orientation, side)
    if dot(normal, face) < 0.9:
        return False
    for index in range(3):
        corner = vertices[scratch.parts[0].first_vertex + index]
        own_side, gap = from_box(b.half_size, unrotate(pair.orientation, corner - pair.position))
        if abs(own_side.x) + abs(own_side.y) + abs(own_side.z) > 1.0 or dot(own_side, side) < 1.0:
            return False
        add_candidate(scratch.found, index, add_scaled(corner, gap, normal), normal, gap)
    return True


@helper
def _collide_lying_flat(b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch, face: Vec3) -> int:
    """For a small triangle under a face that is parallel to it, clipping says all. Otherwise −1."""
    first, vertices = scratch.parts[0].first_vertex, geometry.vertices
    if length(vertices[first + 1] - vertices[first]) + length(vertices[first + 2] - vertices[first]) > 0.5 * b.reach:
        return -1
    outward = face_of_b(b, pair, geometry, face, scratch.face_b)[1]
    # One that reaches above the face could meet the shape's side.
    level = min(dot(vertices[first], outward), dot(vertices[first + 1], outward), dot(vertices[first + 2], outward))
    if dot(outward, face) > -_PARALLEL_COSINE or dot(scratch.face_b[0], outward) - level > pair.slack:
        return -1
    return _collide_face(b, pair, geometry, scratch, face, -math.inf)


@helper
def _best_across_edges(triangle: Collider, b: Collider, pair: Contact, vertices: Array[Vec3]) -> tuple[Vec3, float]:
    """The triangle's plane may cut through a thin shape that only touches its edge, and seem to be the way out."""
    best, best_gap, first = pair.normal, -math.inf, triangle.first_vertex
    for trial in range(18):
        edge = vertices[first + (trial + 1) % 3] - vertices[first + trial % 3]
        axis = cross(edge, rotate(pair.orientation, with_lane(ZERO, trial // 3 % 3, math.copysign(1.0, trial - 8.5))))
        if length(axis) > 1e-6 * length(edge):
            gap = separation_along(triangle, b, pair, vertices, axis / length(axis))
            if gap > best_gap:
                best, best_gap = axis / length(axis), gap
    return best, best_gap


@helper
def _lies_over(vertices: Array[Vec3], first: int, point: Vec3) -> bool:
    a, b, c = vertices[first] - point, vertices[first + 1] - point, vertices[first + 2] - point
    normal = cross(b - a, c - a)
    return min(dot(cross(a, b), normal), dot(cross(b, c), normal), dot(cross(c, a), normal)) > 0.0


@helper
def _points_at(vertices: Array[Vec3], first: int, centre: Vec3, tip: Vec3, face: Vec3) -> bool:
    """A tip that is behind the triangle must have come through it, and not round its edge."""
    depth, drop = dot(vertices[first] - tip, face), dot(centre - tip, face)
    return _lies_over(vertices, first, tip) and (
        depth <= 0.0 or _lies_over(vertices, first, add_scaled(tip, depth / drop, centre - tip))
    )


@helper
def collide_triangle(mesh: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    """Fill `scratch.found` for the triangle in `scratch.parts[0]`."""
    triangle, vertices = scratch.parts[0], geometry.vertices
    first = triangle.first_vertex
    face = unit_normal(vertices[first], vertices[first + 1], vertices[first + 2])
    face *= math.copysign(1.0, dot(face, pair.position - vertices[first]))
    if b.kind == SPHERE:
        return _collide_sphere(mesh, b, pair, geometry, scratch, face)
    if b.kind == BOX and _collide_under_face(b, pair, vertices, scratch, face):
        return 3
    found = _collide_lying_flat(b, pair, geometry, scratch, face) if BOX <= b.kind <= HULL else -1
    if found >= 0:
        return found
    tip = pair.position + rotate(pair.orientation, support_point(b, vertices, unrotate(pair.orientation, -face)))
    height = dot(tip - vertices[first], face)
    if height - b.rounding > pair.margin:
        return 0
    if height - b.rounding > -_SUSPECT_DEPTH * pair.size and _points_at(vertices, first, pair.position, tip, face):
        return clip_faces(triangle, b, pair, geometry, scratch, face, height - b.rounding, tip - face * height, True)
    # For a triangle that is small beside b, b's own side is the better guess.
    middle = (vertices[first] + vertices[first + 1] + vertices[first + 2]) / 3.0
    guess = -rotate(pair.orientation, from_box(b.half_size, unrotate(pair.orientation, middle - pair.position))[0])
    if separation_along(triangle, b, pair, vertices, face) >= separation_along(triangle, b, pair, vertices, guess):
        guess = face
    normal, separation, witness = best_separation(triangle, b, pair, vertices, guess)
    if separation < -_SUSPECT_DEPTH * pair.size:
        guess, across_edge = _best_across_edges(triangle, b, pair, vertices)
        if across_edge > separation:
            normal, separation, witness = best_separation(triangle, b, pair, vertices, guess)
    if separation > pair.margin:
        return 0
    if dot(normal, face) > 1.0 - 1e-9 or not _is_inner_edge(mesh, geometry, pair, witness, normal):
        return clip_faces(triangle, b, pair, geometry, scratch, normal, separation, witness, True)
    least_gap = min(0.0, 2.0 * separation) - 0.02 * pair.size
    # A plane that cuts deep into b is not what b rests on.
    if separation_along(triangle, b, pair, vertices, face) < 5.0 * least_gap:
        return 0
    return _collide_face(b, pair, geometry, scratch, face, least_gap)
