"""Narrow phase for a mesh against a mesh or a plane, in a's frame."""

from __future__ import annotations

import math

from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..jit.crews import Crew, next_task, tasks_for
from ..math.rotations import inverse, rotate
from ..math.vectors import ONES, Z_AXIS, add_scaled, dot, length
from .interior import burial
from .mesh_features import (
    SHALLOW,
    Facet,
    Meeting,
    Pose,
    corner_of_facet,
    facet_of_b,
    features_at,
    gather_corners,
    gather_edges,
    known_overlap,
    overhang_of,
)
from .patches import gather, gathered_as_seen_from_a, keep_gathered, reverse_view
from .persistence import is_stale, place_points
from .records import CONTACTS_PER_TASK, FIELD, MESH_PAIR, PLANE, SHEET, Collider, Contact, ContactPoint, Geometry, Pairs
from .scratch import Scratch
from .triangles import make_probe, next_near, triangle_at, unit_normal
from .watching import list_watched, take_watched

# The overlap that counts as buried, as a share of the pair's size.
_BURIED = 0.004


@helper
def _gather_piercing(meeting: Meeting, of_a: Facet, of_b: Facet, scratch: Scratch, count: int) -> int:
    """The far end of each of b's edges that passes through a's face."""
    pair, normal, shallow = meeting.pair, of_a.normal, SHALLOW * meeting.pair.size
    if meeting.a.interior == SHEET:
        along, against = known_overlap(meeting, normal), known_overlap(meeting, -normal)
        normal *= math.copysign(1.0, dot(pair.position - of_a.first, normal) if along == against else along - against)
    for index in range(3):
        start, end = corner_of_facet(of_b, index), corner_of_facet(of_b, index + 1)
        before, after = dot(start - of_a.first, normal), dot(end - of_a.first, normal)
        if min(before, after) < -shallow <= max(before, after):
            crossing = add_scaled(start, (before + shallow) / (before - after), end - start)
            if overhang_of(of_a, crossing) == 0.0:
                count = gather(scratch, count, pair, start if before < after else end, normal, min(before, after))
    return count


@helper
def _gather_surfaces(meeting: Meeting, scratch: Scratch, only_piercing: bool) -> int:
    a, b, pair, geometry = meeting.a, meeting.b, meeting.pair, meeting.geometry
    reach = SHALLOW * pair.size if only_piercing else max(pair.margin, meeting.depth)
    count, index, end = 0, b.first_node, b.first_node + 2 * geometry.nodes[b.first_node].item_count - 1
    while index < end:
        node = geometry.nodes[index]
        centre = pair.position + rotate(pair.orientation, (node.lower + node.upper) * 0.5)
        probe = make_probe(centre, pair.orientation, (node.upper - node.lower) * 0.5, reach)
        leaf = next_near(a, geometry, a.first_node, probe)
        if leaf >= 0 and node.item_count == 1:
            of_b = facet_of_b(b, pair, geometry, index)
            while leaf >= 0:
                first, second, third = triangle_at(a, geometry, leaf)
                of_a = Facet(first, second, third, unit_normal(first, second, third), features_at(a, geometry, leaf))
                if only_piercing:
                    count = _gather_piercing(meeting, of_a, of_b, scratch, count)
                else:
                    count = gather_corners(meeting, of_b, of_a, 1, scratch, count)
                    count = gather_corners(meeting, of_a, of_b, 0, scratch, count)
                    count = gather_edges(meeting, of_a, of_b, scratch, count)
                leaf = next_near(a, geometry, leaf + 1, probe)
        index += 1 if leaf >= 0 else 2 * node.item_count - 1
    return count


@helper
def _gather_meeting(meeting: Meeting, scratch: Scratch) -> int:
    """Corners that start deep or sink deep are out of sight, but their edges cross the face. If all the faces
    that are crossed agree on a way out, it is taken."""
    pair = meeting.pair
    if not pair.is_detected or (pair.is_pierced and pair.separation < 0.0):
        count, agree = _gather_surfaces(meeting, scratch, True), True
        for index in range(count):
            agree &= dot(scratch.gathered[index].normal, scratch.gathered[0].normal) > 0.9
        pair.is_pierced = count > 0 and agree
        if pair.is_pierced:
            return count
    return _gather_surfaces(meeting, scratch, False)


@helper
def _gather_on_plane(b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    half, turn = 2.0 * b.reach + abs(pair.position.z), inverse(pair.orientation)
    probe = make_probe(rotate(turn, Z_AXIS * (-half - pair.position.z)), turn, ONES * half, pair.margin)
    count, leaf = 0, next_near(b, geometry, b.first_node, probe)
    while leaf >= 0:
        facet = facet_of_b(b, pair, geometry, leaf)
        for index in range(3):
            corner = corner_of_facet(facet, index)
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
        facet = facet_of_b(other, view, geometry, leaf)
        for index in range(4):
            if index == 3 or facet.features >> index & 1:
                point = corner_of_facet(facet, index) if index < 3 else (facet.first + facet.second + facet.third) / 3.0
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


@helper
def _detect(
    a: Collider,
    b: Collider,
    pair: Contact,
    last: Pose,
    points: Array[ContactPoint],
    geometry: Geometry,
    scratch: Scratch,
) -> float:
    """Returns the strain."""
    if a.kind == PLANE:
        keep_gathered(pair, points, scratch, _gather_on_plane(b, pair, geometry, scratch))
        return 0.0
    count, depth = 0, SHALLOW * pair.size
    if pair.is_sensor or not pair.is_detected or pair.separation < -_BURIED * pair.size:
        count = _gather_buried(a, b, pair, geometry, scratch)
    if pair.is_detected:
        turn = 2.0 * length(pair.orientation - last.orientation)
        depth = length(pair.position - last.position) + turn * b.reach - pair.separation
    if count == 0:
        count = _gather_meeting(Meeting(a, b, pair, points, geometry, depth, last), scratch)
    return keep_gathered(pair, points, scratch, count) / pair.size


@kernel
def collide_mesh_pairs(
    bodies: Array[Rigid], pairs: Pairs, count: int, geometry: Geometry, clock: Clock, scratch: Scratch, crew: Crew
) -> float:
    strain, tasks = 0.0, tasks_for(count, CONTACTS_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        watched = list_watched(pairs, task, count, MESH_PAIR, scratch.watched)
        for place in range(watched):
            index = take_watched(bodies, pairs, scratch.watched, place, watched)
            pair = pairs.contacts[index]
            a, b = pairs.colliders[pair.collider_a], pairs.colliders[pair.collider_b]
            last = Pose(pair.position, pair.orientation)
            if is_stale(bodies, pair, a, b, clock):
                strain = max(strain, _detect(a, b, pair, last, pairs.points, geometry, scratch))
            place_points(bodies, pairs, index, clock)
        task = next_task(crew, task, tasks)
    return strain
