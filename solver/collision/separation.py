"""The direction in which two convex shapes are furthest apart, or overlap least.

Everything is in a's frame, with b posed as the contact says.
"""

from __future__ import annotations

import math

from ..jit import Array, helper
from ..math.rotations import clamp, rotate, unrotate
from ..math.vectors import ZERO, Vec3, add_scaled, dot, length, with_lane
from .records import Collider, Contact
from .support import support_point

_MAX_GJK_ITERATIONS = 40
_MAX_ASCENTS = 12
_MAX_ADVANCES = 6


@helper
def _support_pair(a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], normal: Vec3) -> tuple[Vec3, Vec3]:
    """a's furthest point along the normal, and the step from it to b's nearest."""
    on_a = support_point(a, vertices, normal)
    on_b = rotate(pair.orientation, support_point(b, vertices, unrotate(pair.orientation, -normal)))
    return on_a, pair.position + on_b - on_a


@helper
def separation_along(a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], normal: Vec3) -> float:
    return dot(_support_pair(a, b, pair, vertices, normal)[1], normal) - a.rounding - b.rounding


@helper
def nearest_on_triangle(apex: Vec3, second: Vec3, third: Vec3) -> tuple[float, float]:
    """Shares of the two edges from `apex` that lead nearest the origin. The third edge is not searched."""
    edge, other = second - apex, third - apex
    edge_squared, other_squared, overlap = dot(edge, edge), dot(other, other), dot(edge, other)
    along_edge, along_other = -dot(apex, edge), -dot(apex, other)
    determinant = edge_squared * other_squared - overlap * overlap
    if determinant > 1e-14 * edge_squared * other_squared:
        share = (along_edge * other_squared - along_other * overlap) / determinant
        other_share = (along_other * edge_squared - along_edge * overlap) / determinant
        if min(share, other_share) >= 0.0 and share + other_share <= 1.0:
            return share, other_share
    share = clamp(along_edge / max(edge_squared, 1e-300), 0.0, 1.0)
    other_share = clamp(along_other / max(other_squared, 1e-300), 0.0, 1.0)
    gain = share * (2.0 * along_edge - share * edge_squared)
    other_gain = other_share * (2.0 * along_other - other_share * other_squared)
    return (share, 0.0) if gain >= other_gain else (0.0, other_share)


# Gilbert, Johnson and Keerthi's distance, for shapes that `shift` is known to hold apart. The
# origin then never enters the simplex, so a triangle is enough: each new point replaces a corner.
@helper
def _closest_points(
    a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], normal: Vec3, shift: Vec3
) -> tuple[Vec3, Vec3]:
    """The shortest step from a to the shifted b, and where on a it starts."""
    witness, step = _support_pair(a, b, pair, vertices, normal)
    step += shift
    first = second = third = step
    first_on_a = second_on_a = third_on_a = witness
    for _ in range(_MAX_GJK_ITERATIONS):
        new_on_a, new = _support_pair(a, b, pair, vertices, step)
        new += shift
        best = start = dot(step, step)
        if start - dot(step, new) < 1e-9 * start:
            break
        kept, other_kept, kept_on_a, other_kept_on_a = first, second, first_on_a, second_on_a
        for _side in range(3):
            share, other_share = nearest_on_triangle(new, first, second)
            nearest = add_scaled(add_scaled(new, share, first - new), other_share, second - new)
            if dot(nearest, nearest) < best:
                step, best = nearest, dot(nearest, nearest)
                witness = new_on_a + (first_on_a - new_on_a) * share + (second_on_a - new_on_a) * other_share
                kept, other_kept, kept_on_a, other_kept_on_a = first, second, first_on_a, second_on_a
            first, second, third = second, third, first
            first_on_a, second_on_a, third_on_a = second_on_a, third_on_a, first_on_a
        if best >= start:
            break
        first, second, third = new, kept, other_kept
        first_on_a, second_on_a, third_on_a = new_on_a, kept_on_a, other_kept_on_a
    return step, witness


# Pull overlapping shapes apart along n until they are clear, and take the direction n' between
# their closest points. The separation along n' is never less than along n, and between flat
# features it is the answer at once, so no polytope needs expanding.
@helper
def _ascend(a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], normal: Vec3) -> tuple[Vec3, float, Vec3]:
    rounding = a.rounding + b.rounding
    separation = separation_along(a, b, pair, vertices, normal)
    witness = ZERO
    for _ in range(_MAX_ASCENTS):
        if separation > pair.margin:
            break
        is_clear = separation + rounding > 1e-3 * pair.size
        pull = 0.0 if is_clear else 2e-2 * pair.size - separation - rounding
        step, witness = _closest_points(a, b, pair, vertices, normal, normal * pull)
        direction = step / length(step)
        gain = separation_along(a, b, pair, vertices, direction) - separation
        if gain > 0.0:
            normal, separation = direction, separation + gain
        if is_clear or not gain > 1e-7 * pair.size:
            break
    return normal, separation, witness


@helper
def would_stop(pair: Contact, normal: Vec3, separation: float) -> bool:
    """Whether a contact that is still open would check b in this substep."""
    return 2e-3 * pair.size < separation < -dot(normal, pair.travel)


# The plane between the closest points would stop a shape that is only about to pass close by an
# edge. Conservative advancement (Mirtich 1996) tells the two apart.
@helper
def passes_by(a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], normal: Vec3, gap: float) -> bool:
    share = 0.0
    for _ in range(_MAX_ADVANCES if would_stop(pair, normal, gap) else 0):
        share += 0.9 * gap / -dot(normal, pair.travel)
        step = _closest_points(a, b, pair, vertices, normal, pair.travel * share)[0]
        gap = length(step) - a.rounding - b.rounding
        if dot(step, normal) > (1.0 - 1e-9) * length(step) or not gap > 0.0:
            break
        normal = step / length(step)
        if gap + (1.0 - share) * dot(normal, pair.travel) >= 0.0:
            return True
    return False


@helper
def best_separation(
    a: Collider, b: Collider, pair: Contact, vertices: Array[Vec3], guess: Vec3
) -> tuple[Vec3, float, Vec3]:
    """Normal, separation and a's nearest point. A separation past the margin only says that they will not touch."""
    normal, separation, witness = _ascend(a, b, pair, vertices, guess)
    if passes_by(a, b, pair, vertices, normal, separation):
        return normal, pair.margin * (1.0 + 1e-9), witness
    if separation + a.rounding + b.rounding > -1e-3 * pair.size:
        return normal, separation, witness
    # An overlap has several locally shallowest ways out; the shapes' own axes lead to the others.
    best = separation + 1e-6 * pair.size
    found = False
    for trial in range(12):
        axis = with_lane(ZERO, trial % 3, math.copysign(1.0, trial % 6 - 2.5))
        if trial >= 6:
            axis = rotate(pair.orientation, axis)
        along_axis = separation_along(a, b, pair, vertices, axis)
        if along_axis > best:
            guess, best, found = axis, along_axis, True
    if found:
        return _ascend(a, b, pair, vertices, guess)
    return normal, separation, witness
