"""Candidate contact points from the two faces that meet along a normal, in a's frame."""

from __future__ import annotations

from ..jit import Array, helper
from ..math.rotations import rotate, unrotate
from ..math.vectors import Vec3, add_scaled, cross, dot, length
from .records import BOX, HULL, Collider, Contact, Geometry
from .scratch import MAX_CLIPPED_CORNERS, Scratch, add_candidate
from .separation import separation_along
from .support import support_face

# Flat faces that overlap by less than this share of their size slide past each other, so that a
# box crosses the seam between two floor tiles.
_GRAZE = 5e-4


@helper
def face_of_b(b: Collider, pair: Contact, geometry: Geometry, normal: Vec3, corners: Array[Vec3]) -> tuple[int, Vec3]:
    count, outward = support_face(b, geometry, unrotate(pair.orientation, -normal), corners)
    for corner in range(count):
        corners[corner] = pair.position + rotate(pair.orientation, corners[corner])
    return count, rotate(pair.orientation, outward)


@helper
def _keep_inside(polygon: Array[Vec3], count: int, inward: Vec3, offset: float, kept: Array[Vec3]) -> int:
    """Sutherland and Hodgman's clip against one plane."""
    kept_count = 0
    previous = polygon[count - 1]
    previous_depth = dot(previous, inward) - offset
    for index in range(count):
        corner = polygon[index]
        depth = dot(corner, inward) - offset
        # Rounding can make a sliver cross the plane more than twice.
        if kept_count + 2 > MAX_CLIPPED_CORNERS:
            break
        if (depth >= 0.0) != (previous_depth >= 0.0):
            kept[kept_count] = add_scaled(previous, previous_depth / (previous_depth - depth), corner - previous)
            kept_count += 1
        if depth >= 0.0:
            kept[kept_count] = corner
            kept_count += 1
        previous, previous_depth = corner, depth
    return kept_count


@helper
def _clip(
    reference: Array[Vec3],
    reference_count: int,
    incident: Array[Vec3],
    count: int,
    spare: Array[Vec3],
    direction: Vec3,
    inset: float,
) -> tuple[Array[Vec3], int]:
    """The part of the incident face that lies over the reference face, seen along `direction`."""
    previous = reference[reference_count - 1]
    for index in range(reference_count):
        if count == 0:
            break
        edge = reference[index] - previous
        inward = cross(direction, edge) if reference_count > 2 else edge
        count = _keep_inside(incident, count, inward, dot(previous, inward) + inset * length(inward), spare)
        incident, spare, previous = spare, incident, reference[index]
    return incident, count


@helper
def _lie_side_by_side(first: Array[Vec3], second: Array[Vec3], size: float) -> bool:
    along, other = first[1] - first[0], second[1] - second[0]
    return length(cross(along, other)) < 0.2 * size * max(length(along), length(other))


@helper
def clip_faces(
    a: Collider,
    b: Collider,
    pair: Contact,
    geometry: Geometry,
    scratch: Scratch,
    normal: Vec3,
    separation: float,
    witness: Vec3,
    has_witness: bool,
) -> int:
    """Fill `scratch.found`. The witness is a's nearest point, used where the faces miss it."""
    count_a, outward_a = support_face(a, geometry, normal, scratch.face_a)
    count_b, outward_b = face_of_b(b, pair, geometry, normal, scratch.face_b)
    tolerance = 1e-4 * pair.size
    # A face's own normal is exact, and the same from one substep to the next.
    a_leads, is_face_on = count_a > 2, False
    if count_a > 2 and separation_along(a, b, pair, geometry.vertices, outward_a) > separation - tolerance:
        normal, is_face_on = outward_a, True
    elif count_b > 2 and has_witness:
        if separation_along(a, b, pair, geometry.vertices, -outward_b) > separation - tolerance:
            normal, is_face_on, a_leads = -outward_b, True, False
        elif a_leads:
            a_leads = dot(outward_a, normal) >= -dot(outward_b, normal)

    reference, reference_count, outward, direction = scratch.face_a, count_a, outward_a, normal
    incident, count = scratch.face_b, count_b
    if not a_leads:
        reference, reference_count, outward, direction = scratch.face_b, count_b, outward_b, -normal
        incident, count = scratch.face_a, count_a
    if reference_count == 2 and count == 2 and _lie_side_by_side(reference, incident, pair.size):
        along = reference[1] - reference[0]
        outward = add_scaled(direction, -dot(direction, along) / dot(along, along), along)
    elif reference_count <= 2 or (count == 1 and has_witness):
        count = 0
    slope = dot(outward, direction)
    may_graze = is_face_on and BOX <= a.kind <= HULL and BOX <= b.kind <= HULL
    if slope < 0.1:
        count = 0
    inset = _GRAZE * pair.size if may_graze else 0.0 if is_face_on else -tolerance
    incident, count = _clip(reference, reference_count, incident, count, scratch.clipped, direction, inset)

    found, deepest = 0, pair.margin + 1.0
    for index in range(count):
        corner = incident[index]
        distance = dot(corner - reference[0], outward) / slope
        gap = distance - a.rounding - b.rounding
        if separation - 10.0 * tolerance <= gap <= pair.margin:
            on_b = add_scaled(corner, (0.0 if a_leads else distance) - b.rounding, normal)
            found = add_candidate(scratch.found, found, on_b, normal, max(gap, separation - tolerance))
        deepest = min(deepest, gap)
    misses_deepest = found == 0 or deepest > separation + 10.0 * tolerance
    if has_witness and misses_deepest and not (may_graze and count == 0 and separation > -20.0 * tolerance):
        found = add_candidate(
            scratch.found, found, add_scaled(witness, a.rounding + separation, normal), normal, separation
        )
    return found
