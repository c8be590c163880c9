"""The nearest points of spheres, capsules, boxes and cylinders' flanks, without a search. Everything is in a's frame.

Each answer is exact, or has a separation of NaN and a normal that is only a good guess.
"""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import clamp, inverse, rotate, unrotate
from ..math.vectors import (
    X_AXIS,
    Y_AXIS,
    Z_AXIS,
    ZERO,
    Vec3,
    add_scaled,
    copy_signs,
    cross,
    dot,
    highest,
    is_below,
    length,
    lowest,
    with_lane,
)
from .records import BOX, CAPSULE, FRUSTUM, Collider, Contact
from .support import support_point

_MAX_NEWTON_STEPS = 6
# In sizes of the pair: nearer than this, the direction between two cores is not to be trusted.
_TOO_NEAR = 1e-3
# In the same measure, by how much an axis must beat the earlier ones, so that the choice does not flicker.
_BETTER = 1e-6
_PARALLEL_SINE = 1e-3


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


# With e(t) the way from the box to  middle + t · way,  the slope  e · way  rises with t and is linear in pieces.
@helper
def _nearest_on_segment(half: Vec3, middle: Vec3, way: Vec3) -> tuple[Vec3, bool]:
    """The point for −1 ≤ t ≤ 1 that is nearest to the box, and whether Newton's method found it."""
    squares = way * way
    squared = squares.x + squares.y + squares.z
    place = clamp(-dot(middle, way) / squared, -1.0, 1.0) if squared > 0.0 else 0.0
    for _ in range(_MAX_NEWTON_STEPS):
        point = add_scaled(middle, place, way)
        offset = point - highest(-half, lowest(half, point))
        slope = dot(offset, way)
        if slope * slope <= 1e-20 * squared * dot(offset, offset) or (abs(place) == 1.0 and slope * place < 0.0):
            return point, True
        rise = squares.x * (offset.x != 0.0) + squares.y * (offset.y != 0.0) + squares.z * (offset.z != 0.0)
        place = clamp(place - slope / rise, -1.0, 1.0)
    return middle, False


@helper
def _from_segment(half: Vec3, pair: Contact, is_b: bool, half_length: float) -> tuple[Vec3, float, Vec3]:
    """Between a box and a segment along the other shape's Z: normal, distance and the point on a's."""
    middle, way = pair.position, rotate(pair.orientation, Z_AXIS * half_length)
    if not is_b:
        middle, way = unrotate(pair.orientation, -middle), unrotate(pair.orientation, Z_AXIS * half_length)
    point, is_found = _nearest_on_segment(half, middle, way)
    normal, distance = from_box(half, point)
    witness = add_scaled(point, -distance, normal)
    if not is_b:
        normal, witness = rotate(pair.orientation, -normal), pair.position + rotate(pair.orientation, point)
    is_exact = half_length == 0.0 or (is_found and distance > _TOO_NEAR * pair.size)
    return normal, distance if is_exact else math.nan, witness


@helper
def separate_rounded(a: Collider, b: Collider, pair: Contact) -> tuple[Vec3, float, Vec3]:
    """Normal, separation and a's nearest point, where one is at most a box.

    The other is a sphere, a capsule or a cylinder, which is a capsule as long as its flank is nearest.
    """
    is_b = b.kind == FRUSTUM or (b.kind <= CAPSULE and a.kind != FRUSTUM)
    box, rod = (a, b) if is_b else (b, a)
    normal, distance, witness = _from_segment(box.half_size, pair, is_b, rod.half_size.z)
    if rod.kind != FRUSTUM:
        return normal, distance - a.rounding - b.rounding, witness
    separation = distance - rod.top_radius - box.rounding
    axis = rotate(pair.orientation, Z_AXIS) if is_b else Z_AXIS
    lean, along = (
        dot(normal, axis),
        dot(add_scaled(witness, distance, normal) - pair.position, axis) if is_b else witness.z,
    )
    is_out_by_end = rod.half_size.z - abs(along) + separation < -_BETTER * pair.size
    if separation <= pair.margin and (is_out_by_end or rod.top_radius * lean * lean > _BETTER * pair.size):
        return normal, math.nan, witness
    return normal, separation, witness if is_b else add_scaled(witness, rod.top_radius, normal)


@helper
def _largest_lane(values: Vec3) -> int:
    return 0 if values.x >= max(values.y, values.z) else 1 if values.y >= values.z else 2


@helper
def separate_over_face(
    a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], guess: Vec3
) -> tuple[Vec3, float, Vec3]:
    """For a box and any convex shape: exact if the shape's lowest point lies over the face that the guess picks."""
    is_a = a.kind == BOX
    box, other = (a, b) if is_a else (b, a)
    turn = pair.orientation if is_a else inverse(pair.orientation)
    centre = pair.position if is_a else rotate(turn, -pair.position)
    outward = guess if is_a else rotate(turn, -guess)
    axis = _largest_lane(abs(outward))
    face = with_lane(ZERO, axis, math.copysign(1.0, outward[axis]))
    tip = centre + rotate(turn, support_point(other, vertices, unrotate(turn, -face)))
    height = dot(tip, face) - box.half_size[axis]
    if height < -_TOO_NEAR * pair.size or not is_below(with_lane(abs(tip), axis, 0.0), box.half_size):
        return guess, math.nan, ZERO
    separation = height - a.rounding - b.rounding
    if is_a:
        return face, separation, add_scaled(tip, -height, face)
    return unrotate(turn, -face), separation, unrotate(turn, tip - centre)


@helper
def _best_edge_axis(half_a: Vec3, half_b: Vec3, offset: Vec3, x: Vec3, y: Vec3, z: Vec3) -> tuple[float, int, int]:
    """The separation along the best cross product of a's axis and b's, and the numbers of the two."""
    best, best_a, best_b = -math.inf, 0, 0
    ahead, behind = Vec3(half_a.y, half_a.z, half_a.x), Vec3(half_a.z, half_a.x, half_a.y)
    for axis in range(3):  # lane i stands for a's axis i
        span = ahead * abs(Vec3(x.z, x.x, x.y)) + behind * abs(Vec3(x.y, x.z, x.x))
        span += abs(z) * half_b.y + abs(y) * half_b.z
        squares = y * y + z * z
        sines = Vec3(math.sqrt(squares.x), math.sqrt(squares.y), math.sqrt(squares.z))
        gaps = (abs(cross(x, offset)) - span) / sines
        for own in range(3):
            if sines[own] > _PARALLEL_SINE and gaps[own] > best:
                best, best_a, best_b = gaps[own], own, axis
        x, y, z, half_b = y, z, x, Vec3(half_b.y, half_b.z, half_b.x)
    return best, best_a, best_b


# The separating axis test. An axis gives the true distance if the features that it picks face each other.
@helper
def separate_boxes(half_a: Vec3, half_b: Vec3, pair: Contact) -> tuple[Vec3, float, Vec3]:
    """Normal, separation and a's nearest point. A separation past the margin only says that they will not touch."""
    offset, turn, tolerance = pair.position, pair.orientation, _BETTER * pair.size
    x, y, z = rotate(turn, X_AXIS), rotate(turn, Y_AXIS), rotate(turn, Z_AXIS)
    gaps = abs(offset) - half_a - abs(x) * half_b.x - abs(y) * half_b.y - abs(z) * half_b.z
    seen_by_b = Vec3(dot(x, offset), dot(y, offset), dot(z, offset))
    gaps_b = abs(seen_by_b) - half_b - Vec3(dot(abs(x), half_a), dot(abs(y), half_a), dot(abs(z), half_a))
    face, face_b = _largest_lane(gaps), _largest_lane(gaps_b)
    is_b_face = gaps_b[face_b] > gaps[face] + tolerance
    separation = gaps_b[face_b] if is_b_face else gaps[face]
    normal = (x if face_b == 0 else y if face_b == 1 else z) if is_b_face else with_lane(ZERO, face, 1.0)
    edge_gap, edge, edge_b = (-math.inf, 0, 0)
    if separation <= pair.margin:
        edge_gap, edge, edge_b = _best_edge_axis(half_a, half_b, offset, x, y, z)
    along, along_b = with_lane(ZERO, edge, 1.0), x if edge_b == 0 else y if edge_b == 1 else z
    is_edge = edge_gap > separation + tolerance
    if is_edge:
        normal, separation = cross(along, along_b) / length(cross(along, along_b)), edge_gap
    normal *= math.copysign(1.0, dot(normal, offset))
    if separation > pair.margin:
        return normal, separation, ZERO
    tip, tip_b = copy_signs(half_a, normal), copy_signs(half_b, -Vec3(dot(x, normal), dot(y, normal), dot(z, normal)))
    if is_edge:
        tip = with_lane(tip, edge, 0.0)
        step = offset + rotate(turn, with_lane(tip_b, edge_b, 0.0)) - tip
        cosine = along_b[edge]
        place = (step[edge] - cosine * dot(step, along_b)) / (1.0 - cosine * cosine)
        is_facing = abs(place) <= half_a[edge] and abs(place * cosine - dot(step, along_b)) <= half_b[edge_b]
        return normal, separation if is_facing else math.nan, with_lane(tip, edge, place)
    on_b = offset + rotate(turn, tip_b)
    on_a = add_scaled(on_b, -separation, normal)
    if is_below(abs(on_a), half_a + Vec3(tolerance, tolerance, tolerance)):
        return normal, separation, on_a
    beside = unrotate(turn, add_scaled(tip, separation, normal) - offset)
    return (
        normal,
        separation if is_below(abs(beside), half_b + Vec3(tolerance, tolerance, tolerance)) else math.nan,
        tip,
    )
