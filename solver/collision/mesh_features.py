"""Contacts between two triangles of different meshes: corners against faces, and edges against edges.

Two triangles cannot say which is on which side once they overlap. The corner or edge says it: it
must be where its mesh reaches furthest towards the other. All is in a's frame.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import Array, helper
from ..math.rotations import clamp, rotate, unrotate
from ..math.vectors import Quat, Vec3, add_scaled, cross, dot, length
from .patches import gather
from .records import SHEET, Collider, Contact, ContactPoint, Geometry
from .scratch import Scratch
from .triangles import nearest_to_origin, outlook, triangle_at, unit_normal

# How steeply a mesh may rise from a corner or an edge that still counts as touching.
_CORNER_SLOPE, _EDGE_SLOPE = 0.3, 0.05
_PARALLEL_SINE = 0.01
# Shares of the pair's size: overlap that is always believed, and that never is without a history.
SHALLOW, _DEEP = 0.005, 0.2


class Pose(NamedTuple):
    position: Vec3
    orientation: Quat


class Meeting(NamedTuple):
    a: Collider
    b: Collider
    pair: Contact
    points: Array[ContactPoint]
    geometry: Geometry
    # The deepest overlap that is looked for.
    depth: float
    # Of b, when the pair was last detected.
    last: Pose


class Facet(NamedTuple):
    first: Vec3
    second: Vec3
    third: Vec3
    normal: Vec3
    features: int


@helper
def corner_of_facet(facet: Facet, index: int) -> Vec3:
    return facet.first if index % 3 == 0 else facet.second if index == 1 else facet.third


@helper
def features_at(mesh: Collider, geometry: Geometry, leaf: int) -> int:
    return geometry.features[mesh.first_triangle + geometry.nodes[leaf].item]


@helper
def known_overlap(meeting: Meeting, normal: Vec3) -> float:
    """The deepest overlap that the pair's last points had along this normal, or −1 if none had the normal."""
    pair, overlap = meeting.pair, -1.0
    for index in range(pair.first_point, pair.first_point + pair.point_count):
        if dot(meeting.points[index].local_normal, normal) > 0.7:
            overlap = max(overlap, -meeting.points[index].gap - pair.rest_offset, 0.0)
    return overlap


@helper
def _outlook(meeting: Meeting, is_b: bool, point: Vec3, normal: Vec3, slope: float) -> float:
    mesh, pair, direction = meeting.b if is_b else meeting.a, meeting.pair, normal
    if is_b:
        point, direction = unrotate(pair.orientation, point - pair.position), unrotate(pair.orientation, -normal)
    return outlook(mesh, meeting.geometry, point, direction, 1e-4 * pair.size, slope)


@helper
def _can_touch(meeting: Meeting, is_b: bool, point: Vec3, normal: Vec3, slope: float) -> bool:
    is_sheet = (meeting.b if is_b else meeting.a).interior == SHEET
    return _outlook(meeting, is_b, point, normal, slope) > (-2.0 if is_sheet else 0.01)


@helper
def _believed_side(meeting: Meeting, on_a: Vec3, on_b: Vec3, normal: Vec3, corner_of: int, only_side: float) -> float:
    """±1 if a contact along that sign of `normal` is real, else 0. `corner_of` is 0 for a, 1 for b, −1 for edges.

    Only the distance of the two points along the normal matters, so they may be anywhere on an edge.
    """
    pair, gap = meeting.pair, dot(on_b - on_a, normal)
    last_gap, shallow = gap, SHALLOW * pair.size
    if pair.is_detected:
        in_b = unrotate(pair.orientation, on_b - pair.position)
        last_on_b = meeting.last.position + rotate(meeting.last.orientation, in_b)
        last_gap, shallow = dot(last_on_b - on_a, normal), min(shallow + pair.slack, _DEEP * pair.size)
    along, against = known_overlap(meeting, normal), known_overlap(meeting, -normal)
    side = only_side
    if side == 0.0:
        side = 1.0 if last_gap > -1e-6 * pair.size else -1.0
        if (along < 0.0) != (against < 0.0):
            side = 1.0 if against < 0.0 else -1.0
    slope = _EDGE_SLOPE if corner_of < 0 else _CORNER_SLOPE
    for _ in range(1 if only_side != 0.0 else 2):
        # An overlap is real only if it was there before, or the two have just passed through each other.
        if (
            gap * side <= pair.margin
            and max(gap * side, last_gap * side) >= -shallow - 1.5 * max(along if side > 0.0 else against, 0.0)
            and (corner_of == 1 or _can_touch(meeting, False, on_a, normal * side, slope))
            and (corner_of == 0 or _can_touch(meeting, True, on_b, normal * side, slope))
        ):
            return side
        side = -side
    return 0.0


@helper
def overhang_of(face: Facet, point: Vec3) -> float:
    overhang = 0.0
    for index in range(3):
        edge = corner_of_facet(face, index + 1) - corner_of_facet(face, index)
        overhang = max(overhang, dot(cross(point - corner_of_facet(face, index), edge), face.normal) / length(edge))
    return overhang


@helper
def _is_within(overhang: float, gap: float, pair: Contact) -> bool:
    """What has sunk into a valley lies beyond both of its sides, by up to its depth."""
    return overhang <= 2e-4 * pair.size + max(0.0, -gap)


@helper
def _is_held(meeting: Meeting, overhang: float, gap: float, is_b: bool, brink: Vec3, normal: Vec3) -> bool:
    """Beyond the `brink` of a face or an edge, there must be such a valley and not a drop."""
    if _is_within(overhang, 0.0, meeting.pair):
        return True
    return _is_within(overhang, gap, meeting.pair) and _outlook(meeting, is_b, brink, normal, _EDGE_SLOPE) < -1.0


@helper
def gather_corners(meeting: Meeting, own: Facet, face: Facet, corner_of: int, scratch: Scratch, count: int) -> int:
    pair, is_sheet = meeting.pair, (meeting.a if corner_of else meeting.b).interior == SHEET
    for index in range(3):
        corner = corner_of_facet(own, index)
        height = dot(corner - face.first, face.normal)
        if own.features >> index & 1 == 0 or abs(height) > max(pair.margin, meeting.depth):
            continue
        overhang = overhang_of(face, corner)
        if _is_within(overhang, -abs(height), pair):
            foot = add_scaled(corner, -height, face.normal)
            on_a, on_b, normal = (foot, corner, face.normal) if corner_of else (corner, foot, -face.normal)
            side = _believed_side(meeting, on_a, on_b, normal, corner_of, 0.0 if is_sheet else 1.0)
            brink = foot + nearest_to_origin(face.first - foot, face.second - foot, face.third - foot)
            if side != 0.0 and _is_held(meeting, overhang, height * side, corner_of == 0, brink, normal * side):
                count = gather(scratch, count, pair, on_b, normal * side, height * side)
    return count


@helper
def gather_edges(meeting: Meeting, of_a: Facet, of_b: Facet, scratch: Scratch, count: int) -> int:
    pair = meeting.pair
    for trial in range(9):
        i, j = trial // 3, trial % 3
        if of_a.features >> 3 + i & 1 == 0 or of_b.features >> 3 + j & 1 == 0:
            continue
        along_a, along_b = (
            corner_of_facet(of_a, i + 1) - corner_of_facet(of_a, i),
            corner_of_facet(of_b, j + 1) - corner_of_facet(of_b, j),
        )
        normal, offset = cross(along_a, along_b), corner_of_facet(of_b, j) - corner_of_facet(of_a, i)
        squared = dot(normal, normal)
        if squared <= _PARALLEL_SINE * _PARALLEL_SINE * dot(along_a, along_a) * dot(along_b, along_b):
            continue
        share_a, share_b = dot(cross(offset, along_b), normal) / squared, dot(cross(offset, along_a), normal) / squared
        normal = normal / math.sqrt(squared)
        gap = dot(offset, normal)
        past_a, past_b = (abs(share_a - 0.5) - 0.5) * length(along_a), (abs(share_b - 0.5) - 0.5) * length(along_b)
        if abs(gap) <= max(pair.margin, meeting.depth) and _is_within(max(past_a, past_b), -abs(gap), pair):
            on_a = add_scaled(corner_of_facet(of_a, i), clamp(share_a, 0.1, 0.9), along_a)
            on_b = add_scaled(corner_of_facet(of_b, j), clamp(share_b, 0.1, 0.9), along_b)
            side = _believed_side(meeting, on_a, on_b, normal, -1, 0.0)
            end_a, end_b = corner_of_facet(of_a, i + int(share_a > 0.5)), corner_of_facet(of_b, j + int(share_b > 0.5))
            if (
                side != 0.0
                and _is_held(meeting, past_a, gap * side, False, end_a, normal * side)
                and _is_held(meeting, past_b, gap * side, True, end_b, normal * side)
            ):
                on_b = add_scaled(corner_of_facet(of_b, j), share_b, along_b)
                count = gather(scratch, count, pair, on_b, normal * side, gap * side)
    return count


@helper
def facet_of_b(b: Collider, pair: Contact, geometry: Geometry, leaf: int) -> Facet:
    first, second, third = triangle_at(b, geometry, leaf)
    first, second = pair.position + rotate(pair.orientation, first), pair.position + rotate(pair.orientation, second)
    third = pair.position + rotate(pair.orientation, third)
    return Facet(first, second, third, unit_normal(first, second, third), features_at(b, geometry, leaf))
