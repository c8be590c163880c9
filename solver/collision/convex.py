"""Narrow phase for a convex shape against another, or against a plane."""

from __future__ import annotations

import math

from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..jit.crews import Crew, next_task
from ..math.rotations import rotate, unrotate
from ..math.vectors import Z_AXIS, ZERO, Vec3, add_scaled, highest, length, lowest, with_lane
from .clipping import clip_faces, face_of_b
from .manifold import replace_points, thin_out
from .persistence import CONTACTS_PER_TASK, is_stale, is_watched, keep_quiet, place_points
from .records import BOX, CONVEX_PAIR, PLANE, SPHERE, Collider, Contact, ContactPoint, Geometry, Pairs
from .scratch import Scratch, add_candidate
from .separation import best_separation, would_stop
from .support import support_point


@helper
def from_box(half: Vec3, point: Vec3) -> tuple[Vec3, float]:
    """The way from a box to a point, and how far it is; negative inside."""
    offset = point - highest(-half, lowest(half, point))
    distance = length(offset)
    if distance > 1e-12:
        return offset / distance, distance
    depth = abs(point) - half
    axis = 0 if depth.x >= max(depth.y, depth.z) else 1 if depth.y >= depth.z else 2
    return with_lane(ZERO, axis, math.copysign(1.0, point[axis])), depth[axis]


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
def _collide_pair(a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    if a.kind == PLANE:
        return _collide_plane(b, pair, geometry, scratch)
    normal, distance = from_box(a.half_size, pair.position)
    # The cores of spheres and capsules are boxes too, so against a sphere this is already exact.
    if b.kind == SPHERE and a.kind <= BOX and not would_stop(pair, normal, distance - a.rounding - b.rounding):
        pair.normal, pair.separation = normal, distance - a.rounding - b.rounding
        if pair.separation > pair.margin:
            return 0
        return add_candidate(scratch.found, 0, add_scaled(pair.position, -b.rounding, normal), normal, pair.separation)
    return collide_along(a, b, pair, geometry, scratch, pair.normal if pair.is_detected else normal)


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
    task = next_task(crew, -1)
    while task * CONTACTS_PER_TASK < count:
        for index in range(task * CONTACTS_PER_TASK, min((task + 1) * CONTACTS_PER_TASK, count)):
            if is_watched(pairs, index, CONVEX_PAIR):
                pair = pairs.contacts[index]
                a, b = pairs.colliders[pair.collider_a], pairs.colliders[pair.collider_b]
                if is_stale(bodies, pair, a, b, clock):
                    _detect(a, b, pair, pairs.points, geometry, scratch)
                place_points(bodies, pairs, index, clock)
        task = next_task(crew, task)
    return 0.0
