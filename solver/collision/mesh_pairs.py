"""Narrow phase for a mesh against a mesh or a plane: corners against faces, and edges against edges.

Two triangles cannot say which is on which side once they overlap. The corner or edge says it: it
must be where its mesh reaches furthest towards the other. All is in a's frame.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ..jit import Array, helper, kernel
from ..math.rotations import clamp, inverse, rotate, unrotate
from ..math.vectors import ONES, Z_AXIS, Vec3, add_scaled, cross, dot, length
from .interior import burial
from .patches import gather, gathered_as_seen_from_a, keep_gathered, reverse_view
from .records import FIELD, MESH_PAIR, PLANE, SHEET, Collider, Contact, ContactPoint, Geometry
from .scratch import Scratch
from .triangles import make_probe, next_near, outlook, triangle_at, unit_normal

# How steeply a mesh may rise from a corner or an edge that still counts as touching.
_CORNER_SLOPE, _EDGE_SLOPE = 0.3, 0.05
_PARALLEL_SINE = 0.01
# Shares of the pair's size: overlap that is always believed, that is believed at the start, and that counts as buried.
_SHALLOW, _AT_START, _BURIED = 0.02, 0.2, 0.015


class Meeting(NamedTuple):
    a: Collider
    b: Collider
    pair: Contact
    points: Array[ContactPoint]
    geometry: Geometry
    # The deepest overlap that is looked for.
    depth: float


class Facet(NamedTuple):
    first: Vec3
    second: Vec3
    third: Vec3
    normal: Vec3
    features: int


@helper
def _corner(facet: Facet, index: int) -> Vec3:
    return facet.first if index % 3 == 0 else facet.second if index == 1 else facet.third


@helper
def _features(mesh: Collider, geometry: Geometry, leaf: int) -> int:
    return geometry.features[mesh.first_triangle + geometry.nodes[leaf].item]


@helper
def _known_overlap(meeting: Meeting, point: Vec3, normal: Vec3, gap: float) -> float:
    """The deepest overlap that the pair's last points had along this normal near here, or −1 if none had it."""
    pair, overlap = meeting.pair, -1.0
    for index in range(pair.first_point, pair.first_point + pair.point_count):
        old = meeting.points[index]
        if dot(old.local_normal, normal) > 0.7:
            is_near = length(old.local_a - point) < pair.size + pair.margin + 4.0 * abs(gap)
            overlap = max(overlap, -old.gap - pair.rest_offset if is_near else 0.0, 0.0)
    return overlap


@helper
def _can_touch(meeting: Meeting, is_b: bool, point: Vec3, normal: Vec3, slope: float) -> bool:
    mesh, pair, direction = meeting.b if is_b else meeting.a, meeting.pair, normal
    if is_b:
        point, direction = unrotate(pair.orientation, point - pair.position), unrotate(pair.orientation, -normal)
    facing = outlook(mesh, meeting.geometry, point, direction, 1e-4 * pair.size, slope)
    return facing > (-2.0 if mesh.interior == SHEET else 0.01)


@helper
def _believed_side(meeting: Meeting, on_a: Vec3, on_b: Vec3, normal: Vec3, corner_of: int, only_side: float) -> float:
    """±1 if a contact along that sign of `normal` is real, else 0. `corner_of` is 0 for a, 1 for b, −1 for edges.

    Only the distance of the two points along the normal matters, so they may be anywhere on an edge.
    """
    pair, gap = meeting.pair, dot(on_b - on_a, normal)
    last_gap, shallow = gap, _AT_START * pair.size
    if pair.is_detected:
        last_on_b = pair.last_position + rotate(pair.last_orientation, unrotate(pair.orientation, on_b - pair.position))
        last_gap, shallow = dot(last_on_b - on_a, normal), _SHALLOW * pair.size
    along, against = _known_overlap(meeting, on_a, normal, gap), _known_overlap(meeting, on_a, -normal, gap)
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
def _overhang(face: Facet, point: Vec3) -> float:
    overhang = 0.0
    for index in range(3):
        edge = _corner(face, index + 1) - _corner(face, index)
        overhang = max(overhang, dot(cross(point - _corner(face, index), edge), face.normal) / length(edge))
    return overhang


@helper
def _is_within(overhang: float, gap: float, pair: Contact) -> bool:
    """What has sunk into a valley lies beyond both of its sides, by up to its depth."""
    return overhang <= 2e-4 * pair.size + max(0.0, -gap)


@helper
def _gather_corners(meeting: Meeting, own: Facet, face: Facet, corner_of: int, scratch: Scratch, count: int) -> int:
    pair, is_sheet = meeting.pair, (meeting.a if corner_of else meeting.b).interior == SHEET
    for index in range(3):
        corner = _corner(own, index)
        height = dot(corner - face.first, face.normal)
        if own.features >> index & 1 == 0 or abs(height) > max(pair.margin, meeting.depth):
            continue
        overhang = _overhang(face, corner)
        if _is_within(overhang, -abs(height), pair):
            foot = add_scaled(corner, -height, face.normal)
            on_a, on_b, normal = (foot, corner, face.normal) if corner_of else (corner, foot, -face.normal)
            side = _believed_side(meeting, on_a, on_b, normal, corner_of, 0.0 if is_sheet else 1.0)
            if side != 0.0 and _is_within(overhang, height * side, pair):
                count = gather(scratch, count, pair, on_b, normal * side, height * side)
    return count


@helper
def _gather_edges(meeting: Meeting, of_a: Facet, of_b: Facet, scratch: Scratch, count: int) -> int:
    pair = meeting.pair
    for trial in range(9):
        i, j = trial // 3, trial % 3
        if of_a.features >> 3 + i & 1 == 0 or of_b.features >> 3 + j & 1 == 0:
            continue
        along_a, along_b = _corner(of_a, i + 1) - _corner(of_a, i), _corner(of_b, j + 1) - _corner(of_b, j)
        normal, offset = cross(along_a, along_b), _corner(of_b, j) - _corner(of_a, i)
        squared = dot(normal, normal)
        if squared <= _PARALLEL_SINE * _PARALLEL_SINE * dot(along_a, along_a) * dot(along_b, along_b):
            continue
        share_a, share_b = dot(cross(offset, along_b), normal) / squared, dot(cross(offset, along_a), normal) / squared
        normal = normal / math.sqrt(squared)
        gap = dot(offset, normal)
        overhang = max((abs(share_a - 0.5) - 0.5) * length(along_a), (abs(share_b - 0.5) - 0.5) * length(along_b))
        if abs(gap) <= max(pair.margin, meeting.depth) and _is_within(overhang, -abs(gap), pair):
            on_a = add_scaled(_corner(of_a, i), clamp(share_a, 0.1, 0.9), along_a)
            on_b = add_scaled(_corner(of_b, j), clamp(share_b, 0.1, 0.9), along_b)
            side = _believed_side(meeting, on_a, on_b, normal, -1, 0.0)
            if side != 0.0 and _is_within(overhang, gap * side, pair):
                on_b = add_scaled(_corner(of_b, j), share_b, along_b)
                count = gather(scratch, count, pair, on_b, normal * side, gap * side)
    return count


@helper
def _facet_of_b(b: Collider, pair: Contact, geometry: Geometry, leaf: int) -> Facet:
    first, second, third = triangle_at(b, geometry, leaf)
    first, second = pair.position + rotate(pair.orientation, first), pair.position + rotate(pair.orientation, second)
    third = pair.position + rotate(pair.orientation, third)
    return Facet(first, second, third, unit_normal(first, second, third), _features(b, geometry, leaf))


@helper
def _gather_surfaces(meeting: Meeting, scratch: Scratch) -> int:
    a, b, pair, geometry = meeting.a, meeting.b, meeting.pair, meeting.geometry
    count, index, end = 0, b.first_node, b.first_node + 2 * geometry.nodes[b.first_node].item_count - 1
    while index < end:
        node = geometry.nodes[index]
        centre = pair.position + rotate(pair.orientation, (node.lower + node.upper) * 0.5)
        probe = make_probe(centre, pair.orientation, (node.upper - node.lower) * 0.5, max(pair.margin, meeting.depth))
        leaf = next_near(a, geometry, a.first_node, probe)
        if leaf >= 0 and node.item_count == 1:
            of_b = _facet_of_b(b, pair, geometry, index)
            while leaf >= 0:
                first, second, third = triangle_at(a, geometry, leaf)
                of_a = Facet(first, second, third, unit_normal(first, second, third), _features(a, geometry, leaf))
                count = _gather_corners(meeting, of_b, of_a, 1, scratch, count)
                count = _gather_corners(meeting, of_a, of_b, 0, scratch, count)
                count = _gather_edges(meeting, of_a, of_b, scratch, count)
                leaf = next_near(a, geometry, leaf + 1, probe)
        index += 1 if leaf >= 0 else 2 * node.item_count - 1
    return count


@helper
def _gather_on_plane(b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    half, turn = 2.0 * b.reach + abs(pair.position.z), inverse(pair.orientation)
    probe = make_probe(rotate(turn, Z_AXIS * (-half - pair.position.z)), turn, ONES * half, pair.margin)
    count, leaf = 0, next_near(b, geometry, b.first_node, probe)
    while leaf >= 0:
        facet = _facet_of_b(b, pair, geometry, leaf)
        for index in range(3):
            corner = _corner(facet, index)
            if facet.features >> index & 1 and corner.z <= pair.margin:
                count = gather(scratch, count, pair, corner, Z_AXIS, corner.z)
        leaf = next_near(b, geometry, leaf + 1, probe)
    return count


@helper
def _gather_buried_in(solid: Collider, other: Collider, view: Contact, geometry: Geometry, scratch: Scratch) -> int:
    """The corners and middles of the other mesh's triangles, if one is deep. They all take its way out."""
    turn = inverse(view.orientation)
    probe = make_probe(rotate(turn, -view.position), turn, solid.half_size, 0.0)
    count, way_out, least = 0, Z_AXIS, -_BURIED * view.size
    leaf = next_near(other, geometry, other.first_node, probe) if solid.interior >= FIELD else -1
    while leaf >= 0:
        facet = _facet_of_b(other, view, geometry, leaf)
        for index in range(4):
            if index == 3 or facet.features >> index & 1:
                point = _corner(facet, index) if index < 3 else (facet.first + facet.second + facet.third) / 3.0
                distance, outward = burial(solid, geometry, point)
                if distance < 0.0:
                    count = gather(scratch, count, view, point, outward, distance)
                if distance < least:
                    way_out, least = outward, distance
        leaf = next_near(other, geometry, leaf + 1, probe)
    kept = 0
    for index in range(count if least < -_BURIED * view.size else 0):
        if dot(scratch.gathered[index].normal, way_out) > 0.5:
            scratch.gathered[kept] = scratch.gathered[index]
            kept += 1
    return kept


@helper
def _gather_buried(a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    count = _gather_buried_in(a, b, pair, geometry, scratch)
    if count == 0:
        count = _gather_buried_in(b, a, reverse_view(pair, scratch.views, 0), geometry, scratch)
        gathered_as_seen_from_a(pair, scratch, count)
    return count


@kernel
def collide_mesh_pairs(
    colliders: Array[Collider],
    geometry: Geometry,
    contacts: Array[Contact],
    points: Array[ContactPoint],
    stale: Array[int],
    stale_count: int,
    scratch: Scratch,
) -> float:
    strain = 0.0
    for index in range(stale_count):
        pair = contacts[stale[index]]
        if pair.phase != MESH_PAIR:
            continue
        a, b, count = colliders[pair.collider_a], colliders[pair.collider_b], 0
        if a.kind == PLANE:
            count = _gather_on_plane(b, pair, geometry, scratch)
        else:
            if pair.is_sensor or not pair.is_detected or pair.separation < -_BURIED * pair.size:
                count = _gather_buried(a, b, pair, geometry, scratch)
            depth = _AT_START * pair.size
            if pair.is_detected:
                turn = 2.0 * length(pair.orientation - pair.last_orientation)
                depth = length(pair.position - pair.last_position) + turn * b.reach - pair.separation
            if count == 0:
                count = _gather_surfaces(Meeting(a, b, pair, points, geometry, depth), scratch)
        blow = keep_gathered(pair, points, scratch, count)
        if a.kind != PLANE:
            strain = max(strain, blow / pair.size)
    return strain
