"""Narrow phase for a convex shape against another, or against a plane."""

from __future__ import annotations

import math

from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..jit.crews import Crew, next_task, tasks_for
from ..math.rotations import rotate, unrotate
from ..math.vectors import Z_AXIS, ZERO, Vec3, add_scaled, dot, highest
from .clipping import clip_faces, face_of_b
from .closed_forms import from_box, separate_boxes, separate_over_face, separate_rounded
from .manifold import replace_points, thin_out
from .persistence import is_stale, keep_quiet, place_points
from .records import (
    BOX,
    CAPSULE,
    CONTACTS_PER_TASK,
    CONVEX_PAIR,
    FRUSTUM,
    PLANE,
    SPHERE,
    Collider,
    Contact,
    ContactPoint,
    Geometry,
    Pairs,
)
from .scratch import Scratch, add_candidate
from .separation import best_separation, passes_by
from .support import support_point
from .watching import list_watched, take_watched

# A capsule that lies across a box's edge at least this obliquely meets no face within this share of the size.
_OBLIQUE_COSINE, _OBLIQUE_SPARE = 0.97, 0.1


@helper
def _collide_plane(b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    tip = support_point(b, geometry.vertices, unrotate(pair.orientation, -Z_AXIS))
    tip = pair.position + rotate(pair.orientation, tip)
    pair.normal, pair.separation = Z_AXIS, tip.z - b.rounding
    corner_count = face_of_b(b, pair, geometry, Z_AXIS, scratch.face_b)[0]
    found, lowest_corner = 0, math.inf
    for index in range(corner_count):
        corner = scratch.face_b[index] - Z_AXIS * b.rounding
        lowest_corner = min(lowest_corner, corner.z)
        if corner.z <= pair.margin:
            found = add_candidate(scratch.found, found, corner, Z_AXIS, corner.z)
    if pair.separation <= min(pair.margin, lowest_corner - 1e-3 * pair.size):
        found = add_candidate(scratch.found, found, tip - Z_AXIS * b.rounding, Z_AXIS, pair.separation)
    return found


@helper
def collide_along(a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch, guess: Vec3) -> int:
    """Fill `scratch.found`, and set the pair's normal and separation."""
    normal, separation, witness = best_separation(a, b, pair, geometry.vertices, guess)
    pair.normal, pair.separation = normal, separation
    if separation > pair.margin:
        return 0
    return clip_faces(a, b, pair, geometry, scratch, normal, separation, witness, True)


@helper
def _touch_in_one_point(a: Collider, b: Collider, pair: Contact, normal: Vec3, separation: float) -> bool:
    """For shapes that are at most boxes: whether all but the nearest points are clearly out of reach."""
    if min(a.kind, b.kind) != CAPSULE:
        return min(a.kind, b.kind) == SPHERE
    way, half = rotate(pair.orientation, Z_AXIS), b.half_size.z
    if b.kind == BOX:
        way, normal, half = unrotate(pair.orientation, Z_AXIS), unrotate(pair.orientation, normal), a.half_size.z
    spare = pair.margin - separation
    if abs(dot(way, normal)) * half > spare:
        return True
    if a.kind == b.kind:
        return 4.0 * max(a.half_size.z, half) * min(a.half_size.z, half) * math.hypot(way.x, way.y) > pair.size * half
    lean = highest(abs(way), abs(normal))
    return max(lean.x, lean.y, lean.z) < _OBLIQUE_COSINE and spare < _OBLIQUE_SPARE * pair.size


@helper
def _is_cylinder(shape: Collider) -> bool:
    return shape.kind == FRUSTUM and shape.top_radius == shape.bottom_radius


@helper
def _collide_pair(a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    if a.kind == PLANE:
        return _collide_plane(b, pair, geometry, scratch)
    is_simple = max(a.kind, b.kind) <= BOX
    if not (is_simple or (min(a.kind, b.kind) <= BOX and (_is_cylinder(a) or _is_cylinder(b)))):
        normal, separation, witness = from_box(a.half_size, pair.position)[0], math.nan, ZERO
    elif a.kind == b.kind == BOX:
        normal, separation, witness = separate_boxes(a.half_size, b.half_size, pair)
    else:
        normal, separation, witness = separate_rounded(a, b, pair)
    if math.isnan(separation) and not is_simple:
        normal = pair.normal if pair.is_detected else normal
        if a.kind == BOX or b.kind == BOX:
            normal, separation, witness = separate_over_face(a, b, pair, geometry.vertices, normal)
    if math.isnan(separation):
        return collide_along(a, b, pair, geometry, scratch, normal)
    if separation <= pair.margin and passes_by(a, b, pair, geometry.vertices, normal, separation):
        separation = pair.margin * (1.0 + 1e-9)
    pair.normal, pair.separation = normal, separation
    if separation > pair.margin:
        return 0
    if is_simple and _touch_in_one_point(a, b, pair, normal, separation):
        return add_candidate(scratch.found, 0, add_scaled(witness, a.rounding + separation, normal), normal, separation)
    return clip_faces(a, b, pair, geometry, scratch, normal, separation, witness, True)


@helper
def _detect(
    a: Collider, b: Collider, pair: Contact, points: Array[ContactPoint], geometry: Geometry, scratch: Scratch
) -> None:
    found = _collide_pair(a, b, pair, geometry, scratch)
    if found > 1:
        found = min(thin_out(scratch.found, 0, found, pair, 0.0), pair.room)
    replace_points(pair, points, scratch.found, found, scratch.old_points)
    pair.is_detected = True
    keep_quiet(pair, a, b, pair.separation)


@kernel
def collide_convex(
    bodies: Array[Rigid], pairs: Pairs, count: int, geometry: Geometry, clock: Clock, scratch: Scratch, crew: Crew
) -> float:
    tasks = tasks_for(count, CONTACTS_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        watched = list_watched(pairs, task, count, CONVEX_PAIR, scratch.watched)
        for place in range(watched):
            index = take_watched(bodies, pairs, scratch.watched, place, watched)
            pair = pairs.contacts[index]
            a, b = pairs.colliders[pair.collider_a], pairs.colliders[pair.collider_b]
            if is_stale(bodies, pair, a, b, clock):
                _detect(a, b, pair, pairs.points, geometry, scratch)
            place_points(bodies, pairs, index, clock)
        task = next_task(crew, task, tasks)
    return 0.0
