"""Finds the rods that a segment has swept into or past, and puts contacts on them.

A straight wire can meet a shape only on an edge or a round side. The segment's old and new places
span a quadrilateral, and whatever pierces that has been passed, however thin it is and however fast.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..collision.records import BOX, CAPSULE, FRUSTUM, HULL, MESH, PLANE, Collider
from ..collision.triangles import Probe, next_near, triangle_at
from ..jit import helper
from ..math.rotations import clamp, compose, inverse, perpendicular, rotate, rotation_vector, turned, unrotate
from ..math.vectors import (
    IDENTITY,
    ONES,
    X_AXIS,
    Z_AXIS,
    Vec3,
    add_scaled,
    cross,
    dot,
    highest,
    length,
    lowest,
    with_lane,
)
from .outlines import is_in_groove_of, is_within, line_of, piece_at, radius_at, sense_of, take_piece
from .path import has_room, has_segment, insert_after, segment_length, share_out, unit
from .records import CONTACT, STAYING, Point, Surroundings, WireArrays
from .seating import idle_spin, seat
from .surfaces import clearance, next_collider, pose_of

_RIM_EDGES = 32
_RIM_COSINE, _RIM_SINE = math.cos(math.tau / _RIM_EDGES), math.sin(math.tau / _RIM_EDGES)
# How deep a rod may lie in the wire without a contact, in radii of the wire and of the rod.
_WIRE_TOLERANCE, _ROD_TOLERANCE = 0.1, 1e-3
# In radii of the wire: two contacts this near are one.
COINCIDENT = 0.2
_MAX_CATCHES_PER_SEGMENT = 64


class Sweep(NamedTuple):
    """The part of a segment that is near one collider, in that one's frame."""

    start: Vec3
    end: Vec3
    old_start: Vec3
    old_end: Vec3
    radius: float
    # The furthest that it has moved.
    travel: float
    collider: int
    # The shares of the whole segment at which it starts and ends.
    first_share: float
    last_share: float


@helper
def _piercing(a: Vec3, b: Vec3, c: Vec3, axis: Vec3) -> tuple[int, float]:
    """The sense, or 0, in which the line along `axis` through the origin passes the triangle, and where."""
    at_c, at_a, at_b = dot(cross(a, b), axis), dot(cross(b, c), axis), dot(cross(c, a), axis)
    area = at_a + at_b + at_c
    if min(at_a * area, at_b * area, at_c * area) < 0.0 or abs(area) <= 1e-14 * (dot(a, a) + dot(c, c)):
        return 0, 0.0
    return 1 if area > 0.0 else -1, dot(a * at_a + b * at_b + c * at_c, axis) / area


@helper
def _keep(
    around: Surroundings,
    arrays: WireArrays,
    sweep: Sweep,
    depth: float,
    share: float,
    start: Vec3,
    outward: Vec3,
    axis: Vec3,
) -> None:
    found, catch = arrays.templates[1], arrays.catch[0]
    catch.depth, catch.share = (
        depth,
        sweep.first_share + clamp(share, 0.0, 1.0) * (sweep.last_share - sweep.first_share),
    )
    arrays.templates[1] = arrays.templates[0]
    found.kind, found.collider, found.body = CONTACT, sweep.collider, around.colliders[sweep.collider].body
    found.friction, found.static_friction = around.frictions[sweep.collider], around.static_frictions[sweep.collider]
    found.rod_start, found.rod_axis, found.outward = start, axis, outward


@helper
def _is_outside(around: Surroundings, sweep: Sweep, on_edge: Vec3, outward: Vec3) -> bool:
    """False for a flat or hollow edge, and for one that is met from within the shape."""
    shape, step = around.colliders[sweep.collider], 0.01 * sweep.radius
    origin, orientation = pose_of(around, shape)
    if shape.kind == FRUSTUM:  # from the polygon to the true rim
        across, rim = math.hypot(on_edge.x, on_edge.y), shape.top_radius if on_edge.z > 0.0 else shape.bottom_radius
        scale = (rim - shape.wall if across < (rim - 0.5 * shape.wall) * _RIM_COSINE else rim) / across
        on_edge *= Vec3(scale, scale, 1.0)
    probe = origin + rotate(orientation, add_scaled(on_edge, step, outward))
    return clearance(around, sweep.collider, probe, step - shape.rest_offset) + shape.rest_offset > 0.85 * step


@helper
def _is_left_to_groove(around: Surroundings, sweep: Sweep, on_rod: Vec3, outward: Vec3) -> bool:
    groove = around.grooves[sweep.collider]
    height = dot(add_scaled(on_rod, sweep.radius, outward) - groove.origin, groove.axis)
    return is_within(around, groove, height) and length(cross(groove.axis, on_rod - groove.origin)) > groove.core_radius


@helper
def _try_groove(around: Surroundings, arrays: WireArrays, sweep: Sweep, index: int) -> None:
    """As `_try_rod`, with the outline's radius where segment `index` passes nearest the axis."""
    groove = around.grooves[sweep.collider]
    axis, a, b = groove.axis, sweep.start - groove.origin, sweep.end - groove.origin
    across = cross(axis, b - a)
    if not dot(across, across) > 1e-8 * dot(b - a, b - a):
        return
    share, side = -dot(cross(axis, a), across) / dot(across, across), across / length(across)
    old_a, old_b = sweep.old_start - groove.origin, sweep.old_end - groove.origin
    first_sense, first_height = _piercing(a, old_a, old_b, axis)
    second_sense, second_height = _piercing(a, old_b, b, axis)
    is_passed = first_sense + second_sense != 0
    height = dot(add_scaled(a, share, b - a), axis)
    if is_passed:
        height = first_height if first_sense else second_height
    if not (is_passed or 0.0 < share < 1.0):
        return
    # A wire that leaves a groove at an angle is let through its flank, where a contact would be pressed to and fro.
    for end in (arrays.points[index], arrays.points[index + 1]):
        if is_in_groove_of(around, end, sweep.collider):
            own = end.along * sense_of(around, end)
            if not is_within(around, groove, height) or radius_at(around, groove, height) > radius_at(
                around, groove, own
            ):
                height = own
    if not is_within(around, groove, height):
        return
    piece, offset = piece_at(around, groove, height), dot(a, side)
    base, slope = line_of(around, piece)
    path_radius, steepness = base + slope * height, math.sqrt(1.0 + slope * slope)
    nearest_end = min(length(cross(axis, a)), length(cross(axis, b)))
    tolerance = _WIRE_TOLERANCE * sweep.radius + _ROD_TOLERANCE * path_radius
    depth = path_radius + abs(offset) if is_passed else min(path_radius, nearest_end) - abs(offset)
    is_met = is_passed or tolerance < depth < steepness * (3.0 * sweep.radius + 3.0 * tolerance + sweep.travel)
    if is_met and depth > arrays.catch[0].depth and nearest_end > 0.8 * path_radius - steepness * sweep.radius:
        outward = side * (math.copysign(1.0, offset) * (-1.0 if is_passed else 1.0))
        sense = math.copysign(1.0, dot(cross(axis, outward), b - a))
        _keep(around, arrays, sweep, depth, share, groove.origin, outward, axis * sense)
        found = arrays.templates[1]
        found.rod_length, found.along, found.lift = math.inf, height * sense, path_radius
        take_piece(around, found, piece)


@helper
def _try_rod(
    around: Surroundings, arrays: WireArrays, sweep: Sweep, start: Vec3, end: Vec3, radius: float, end_radius: float
) -> None:
    size, a, b = length(end - start), sweep.start - start, sweep.end - start
    axis = (end - start) / size
    across = cross(axis, b - a)
    if not dot(across, across) > 1e-8 * dot(b - a, b - a):
        return
    share, side = -dot(cross(axis, a), across) / dot(across, across), across / length(across)
    offset, slope = dot(a, side), (end_radius - radius) / size
    if abs(offset) > max(radius, end_radius) + sweep.radius * math.sqrt(1.0 + slope * slope) + sweep.travel:
        return
    old_a, old_b = sweep.old_start - start, sweep.old_end - start
    first_sense, first_along = _piercing(a, old_a, old_b, axis)
    second_sense, second_along = _piercing(a, old_b, b, axis)
    along = first_along if first_sense else second_along
    is_passed = first_sense + second_sense != 0 and -1e-9 * size <= along <= (1.0 + 1e-9) * size
    if not is_passed:
        along = dot(add_scaled(a, share, b - a), axis)
        if not (0.0 < share < 1.0 and 0.0 <= along <= size):
            return
    own = radius + slope * along
    path_radius = own + sweep.radius * math.sqrt(1.0 + slope * slope)
    nearest_end = min(length(cross(axis, a)), length(cross(axis, b)))
    tolerance = _WIRE_TOLERANCE * sweep.radius + _ROD_TOLERANCE * own
    depth = path_radius + abs(offset) if is_passed else min(path_radius, nearest_end) - abs(offset)
    # A wire that ends in a rod, or lies deeper than it has moved, came in from the rod's end.
    if nearest_end < 0.8 * own or not (
        is_passed or tolerance < depth < 3.0 * sweep.radius + 3.0 * tolerance + sweep.travel
    ):
        return
    outward = side * (math.copysign(1.0, offset) * (-1.0 if is_passed else 1.0))
    margin = min(0.1 * sweep.radius, 0.5 * size)
    if (
        depth <= arrays.catch[0].depth
        or _is_left_to_groove(around, sweep, add_scaled(add_scaled(start, along, axis), own, outward), outward)
        or (
            radius + end_radius == 0.0
            and not _is_outside(around, sweep, add_scaled(start, clamp(along, margin, size - margin), axis), outward)
        )
    ):
        return
    is_reversed = dot(cross(axis, outward), b - a) < 0.0
    _keep(around, arrays, sweep, depth, share, end if is_reversed else start, outward, -axis if is_reversed else axis)
    found = arrays.templates[1]
    found.rod_length, found.lift = size, path_radius
    found.along = clamp(size - along if is_reversed else along, 0.0, size)
    found.rod_radius, found.rod_slope = (end_radius, -slope) if is_reversed else (radius, slope)


@helper
def _nearest_share(start: Vec3, end: Vec3) -> float:
    """Of the point of a segment that is nearest the origin."""
    return clamp(-dot(start, end - start) / max(dot(end - start, end - start), 1e-300), 0.0, 1.0)


@helper
def _try_ball(around: Surroundings, arrays: WireArrays, sweep: Sweep, centre: Vec3, radius: float) -> None:
    a, b, old_a, old_b = sweep.start - centre, sweep.end - centre, sweep.old_start - centre, sweep.old_end - centre
    share, path_radius, heading = _nearest_share(a, b), radius + sweep.radius, unit(b - a)
    now, then = add_scaled(a, share, b - a), add_scaled(old_a, _nearest_share(old_a, old_b), old_b - old_a)
    then = add_scaled(then, -dot(then, heading), heading)
    nearest = min(path_radius, length(a), length(b)) - _WIRE_TOLERANCE * sweep.radius - _ROD_TOLERANCE * radius
    if not 0.0 < share < 1.0 or length(add_scaled(then, _nearest_share(then, now), now - then)) >= nearest:
        return
    outward = unit(then if dot(now, then) <= 0.0 else now)
    depth = path_radius - dot(now, outward)
    if depth > arrays.catch[0].depth and min(length(a), length(b)) > 0.8 * radius and length(outward) > 0.5:
        _keep(around, arrays, sweep, depth, share, centre, outward, cross(outward, heading))
        arrays.templates[1].rod_radius, arrays.templates[1].lift = radius, path_radius


@helper
def _try_edge(around: Surroundings, arrays: WireArrays, sweep: Sweep, start: Vec3, end: Vec3) -> None:
    lower = lowest(lowest(sweep.start, sweep.end), lowest(sweep.old_start, sweep.old_end))
    upper = highest(highest(sweep.start, sweep.end), highest(sweep.old_start, sweep.old_end))
    gaps = highest(lowest(start, end) - upper, lower - highest(start, end))
    if max(gaps.x, gaps.y, gaps.z) < sweep.radius:
        _try_rod(around, arrays, sweep, start, end, 0.0, 0.0)


@helper
def _try_rim(around: Surroundings, arrays: WireArrays, sweep: Sweep, radius: float, height: float) -> None:
    heights = (sweep.start.z, sweep.end.z, sweep.old_start.z, sweep.old_end.z)
    if radius <= 0.0 or min(heights) - height > sweep.radius or height - max(heights) > sweep.radius:
        return
    a, b, reach = with_lane(sweep.start, 2, 0.0), with_lane(sweep.end, 2, 0.0), sweep.radius + sweep.travel
    if (
        length(add_scaled(a, _nearest_share(a, b), b - a)) > radius + reach
        or max(length(a), length(b)) < 0.99 * radius - reach
    ):
        return
    spoke = X_AXIS * radius
    for _ in range(_RIM_EDGES):
        onward = spoke * _RIM_COSINE + cross(Z_AXIS, spoke) * _RIM_SINE
        _try_edge(around, arrays, sweep, with_lane(spoke, 2, height), with_lane(onward, 2, height))
        spoke = onward


@helper
def _try_box(around: Surroundings, arrays: WireArrays, sweep: Sweep, half: Vec3) -> None:
    for edge in range(12):
        axis = edge // 4
        signs = with_lane(with_lane(ONES, (axis + 1) % 3, 1.0 - 2.0 * (edge & 1)), (axis + 2) % 3, 1.0 - (edge & 2))
        _try_edge(around, arrays, sweep, with_lane(half * signs, axis, -half[axis]), half * signs)


@helper
def _try_mesh(around: Surroundings, arrays: WireArrays, sweep: Sweep, mesh: Collider) -> None:
    heading, half = unit(sweep.end - sweep.start), 0.5 * length(sweep.end - sweep.start)
    side = perpendicular(heading)
    centre, reach = (sweep.start + sweep.end) * 0.5, sweep.radius + sweep.travel
    probe = Probe(centre, heading, side, cross(heading, side), X_AXIS * half, abs(heading * half), reach)
    leaf = next_near(mesh, around.geometry, mesh.first_node, probe)
    while leaf >= 0:
        a, b, c = triangle_at(mesh, around.geometry, leaf)
        for _ in range(3):
            _try_edge(around, arrays, sweep, a, b)
            a, b, c = b, c, a
        leaf = next_near(mesh, around.geometry, leaf + 1, probe)


@helper
def _try_shape(around: Surroundings, arrays: WireArrays, sweep: Sweep, shape: Collider) -> None:
    top, geometry = Z_AXIS * shape.half_size.z, around.geometry
    if shape.kind <= CAPSULE:
        _try_ball(around, arrays, sweep, top, shape.rounding)
        if top.z > 0.0:
            _try_ball(around, arrays, sweep, -top, shape.rounding)
            _try_rod(around, arrays, sweep, -top, top, shape.rounding, shape.rounding)
    elif shape.kind == BOX:
        _try_box(around, arrays, sweep, shape.half_size)
    elif shape.kind == FRUSTUM:
        _try_rod(around, arrays, sweep, -top, top, shape.bottom_radius, shape.top_radius)
        for rim in range(4 if shape.wall > 0.0 else 2):
            radius = (shape.top_radius if rim & 1 else shape.bottom_radius) - (shape.wall if rim & 2 else 0.0)
            _try_rim(around, arrays, sweep, radius, top.z if rim & 1 else -top.z)
    elif shape.kind == MESH:
        _try_mesh(around, arrays, sweep, shape)
    for index in range(shape.first_face, shape.first_face + (shape.face_count if shape.kind == HULL else 0)):
        face = geometry.faces[index]
        previous = geometry.vertices[face.first_corner + face.corner_count - 1]
        for corner in range(face.first_corner, face.first_corner + face.corner_count):
            _try_edge(around, arrays, sweep, previous, geometry.vertices[corner])
            previous = geometry.vertices[corner]


@helper
def try_collider(
    around: Surroundings,
    arrays: WireArrays,
    index: int,
    collider: int,
    old_start: Vec3,
    old_end: Vec3,
    has_moved: bool,
) -> None:
    """Against segment `index`. If the bodies have moved, the old ends belong to the collider's old pose."""
    shape, radius = around.colliders[collider], arrays.wire[0].radius
    if shape.kind == PLANE:
        return
    origin, orientation = pose_of(around, shape)
    old_origin, old_orientation = origin, orientation
    if has_moved:
        turn = rotation_vector(compose(inverse(shape.orientation), orientation))
        old_origin, old_orientation = (
            shape.position,
            compose(shape.orientation, turned(IDENTITY, idle_spin(shape, turn))),
        )
    a, b = arrays.points[index].position - origin, arrays.points[index + 1].position - origin
    old_a, old_b, span = old_start - old_origin, old_end - old_origin, length(b - a)
    radius = max(radius + shape.rest_offset, 0.1 * radius)
    reach = shape.reach + shape.rounding + radius + max(length(a - old_a), length(b - old_b))
    share = _nearest_share(a, b)
    if length(add_scaled(a, share, b - a)) > reach or span == 0.0:
        return
    # A long segment would sweep far through the frame of a turning shape, but only its near part matters.
    first, last = max(share - 1.5 * reach / span, 0.0), min(share + 1.5 * reach / span, 1.0)
    start, end = unrotate(orientation, add_scaled(a, first, b - a)), unrotate(orientation, add_scaled(a, last, b - a))
    old_first = unrotate(old_orientation, add_scaled(old_a, first, old_b - old_a))
    old_last = unrotate(old_orientation, add_scaled(old_a, last, old_b - old_a))
    travel = max(length(start - old_first), length(end - old_last))
    sweep = Sweep(start, end, old_first, old_last, radius, travel, collider, first, last)
    if around.grooves[collider].end > 0:
        _try_groove(around, arrays, sweep, index)
    if not (
        is_in_groove_of(around, arrays.points[index], collider)
        or is_in_groove_of(around, arrays.points[index + 1], collider)
    ):
        _try_shape(around, arrays, sweep, shape)


@helper
def _has_no_place(around: Surroundings, arrays: WireArrays, point: Point, neighbour: Point) -> bool:
    """Contacts have no mass, so they cannot keep two bodies apart. In a pinch, each would push into the other's."""
    radius, distance = arrays.wire[0].radius, length(point.position - neighbour.position)
    if neighbour.kind != CONTACT:
        return False
    if neighbour.body != point.body:
        return clearance(around, neighbour.collider, point.position, radius) < 0.5 * radius or distance < radius
    return distance < (0.05 * point.lift if neighbour.collider == point.collider else 0.0) + COINCIDENT * radius


@helper
def _doubles_back(before: Point, point: Point, after: Point) -> bool:
    """Between two contacts on its own shape. Each such one would make two more, and coil the wire on the spot."""
    is_between_own = before.kind == after.kind == CONTACT and before.collider == after.collider == point.collider
    return is_between_own and dot(point.position - before.position, after.position - point.position) < 0.0


@helper
def add_catch(around: Surroundings, arrays: WireArrays, index: int) -> bool:
    """Put the contact that was found into segment `index`. Returns whether it bends the wire."""
    points, share, old_length = arrays.points, arrays.catch[0].share, segment_length(arrays.points, index)
    before, spare = points[index], points[index].spare
    point = insert_after(arrays, index, 1)
    seat(around, points, index + 1, arrays.wire[0].radius, 0.0, True)
    if (
        point.turn <= 0.0
        or (point.rod_length == 0.0 and _doubles_back(before, point, points[index + 2]))
        or _has_no_place(around, arrays, point, before)
        or _has_no_place(around, arrays, point, points[index + 2])
    ):
        arrays.wire[0].point_count -= 1
        for place in range(index + 1, arrays.wire[0].point_count):
            points[place] = points[place + 1]
        before.spare = spare
        return False
    point.fate = STAYING
    # Where one rod takes the wire over from another, the path was never any shorter.
    gain = segment_length(points, index) + segment_length(points, index + 1) - old_length
    regained = clamp(gain, 0.0, arrays.wire[0].released)
    arrays.wire[0].released -= regained
    share_out(points, index, old_length + regained)
    point.swept_to = before.swept_to
    before.swept_to = point.swept_from = add_scaled(before.swept_from, share, before.swept_to - before.swept_from)
    return True


@helper
def catch_segments(around: Surroundings, arrays: WireArrays, has_moved: bool) -> None:
    """The deepest rod first, and then the two new segments again, which wraps the wire round the rest."""
    points, margin, index = arrays.points, ONES * arrays.wire[0].radius, 0
    # The points from `index` on that were there before, and the contacts put in since the last of them.
    known, catches = arrays.wire[0].point_count, 0
    while index < arrays.wire[0].point_count - 1:
        point = points[index]
        arrays.catch[0].depth = 0.0
        if has_segment(arrays, index) and not point.is_swept and catches < _MAX_CATCHES_PER_SEGMENT:
            start, end = point.position, points[index + 1].position
            lower = lowest(lowest(start, end), lowest(point.swept_from, point.swept_to)) - margin
            upper = highest(highest(start, end), highest(point.swept_from, point.swept_to)) + margin
            leaf = next_collider(around, 0, lower, upper)
            while leaf >= 0:
                try_collider(around, arrays, index, around.tree[leaf].item, point.swept_from, point.swept_to, has_moved)
                leaf = next_collider(around, leaf + 1, lower, upper)
        if arrays.catch[0].depth > 0.0 and not has_room(arrays):
            return
        if arrays.catch[0].depth > 0.0 and add_catch(around, arrays, index):
            catches += 1
        else:
            point.is_swept, index = True, index + 1
            if arrays.wire[0].point_count - index < known:
                known, catches = arrays.wire[0].point_count - index, 0
