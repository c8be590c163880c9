"""Narrow phase for a mesh or a hollow shape against a convex or a hollow one, part by part."""

from __future__ import annotations

import math

from ..dynamics.state import Clock, Rigid
from ..jit import Array, helper, kernel
from ..jit.crews import Crew, next_task, tasks_for
from ..math.rotations import rotate, unrotate
from ..math.vectors import X_AXIS, Vec3, add_scaled, dot
from .closed_forms import from_box
from .convex import collide_along
from .hollows import first_sector, is_exposed, is_on_wall, nearest_side, turn_sector
from .interior import burial
from .mesh import collide_triangle
from .patches import gather, gathered_as_seen_from_a, keep_gathered, reverse_view
from .persistence import is_stale, place_points
from .records import (
    CONCAVE_PAIR,
    CONTACTS_PER_TASK,
    FIELD,
    MESH,
    SECTOR,
    SECTORS,
    TRIANGLE,
    Collider,
    Contact,
    ContactPoint,
    Geometry,
    Pairs,
)
from .scratch import Scratch
from .slabs import next_touchable, swept_bounds
from .support import support_point
from .watching import list_watched, take_watched


@helper
def _collide_parts(a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch, guess: Vec3) -> int:
    """A mesh stands for the triangle in `scratch.parts[0]`."""
    if a.kind == MESH:
        return collide_triangle(a, b, pair, geometry, scratch)
    return collide_along(a, b, pair, geometry, scratch, guess)


@helper
def _gather_found(a: Collider, b: Collider, pair: Contact, scratch: Scratch, found: int, count: int) -> int:
    for index in range(found):
        candidate = scratch.found[index]
        is_free = a.kind != SECTOR or is_exposed(a, candidate.normal)
        is_free &= b.kind != SECTOR or is_exposed(b, unrotate(pair.orientation, candidate.normal))
        if is_free or pair.is_sensor:
            count = gather(scratch, count, pair, candidate.point, candidate.normal, candidate.gap)
    return count


@helper
def _gather_part(
    a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch, guess: Vec3, count: int
) -> int:
    """One convex part of a against all of b."""
    found = _collide_parts(a, b, pair, geometry, scratch, guess)
    needs_sectors = False
    for index in range(found if b.wall > 0.0 else 0):
        candidate = scratch.found[index]
        needs_sectors |= not is_on_wall(b, unrotate(pair.orientation, candidate.point - pair.position), candidate.gap)
    if not needs_sectors:
        return _gather_found(a, b, pair, scratch, found, count)
    part, view = scratch.parts[0] if a.kind == MESH else a, reverse_view(pair, scratch.views, 1)
    sector = first_sector(b, part, view, scratch.parts, 1)
    for _ in range(SECTORS):
        side, may_touch = nearest_side(sector, part, view, geometry.vertices)
        if may_touch:
            found = _collide_parts(a, sector, pair, geometry, scratch, rotate(pair.orientation, -side))
            count = _gather_found(a, sector, pair, scratch, found, count)
        turn_sector(sector)
    return count


@helper
def _gather_mesh(mesh: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    if mesh.interior >= FIELD:
        core = rotate(pair.orientation, X_AXIS * (0.5 * (b.bottom_radius + b.top_radius - b.wall) * (b.wall > 0.0)))
        distance, outward = burial(mesh, geometry, pair.position + core)
        if distance < 0.0:
            tip = rotate(pair.orientation, support_point(b, geometry.vertices, unrotate(pair.orientation, -outward)))
            tip = add_scaled(tip, -b.rounding, outward)
            point = add_scaled(pair.position, dot(tip, outward), outward)
            return gather(scratch, 0, pair, point, outward, distance + dot(tip - core, outward))
    triangle, count = scratch.parts[0], 0
    triangle.kind, triangle.vertex_count, triangle.rounding = TRIANGLE, 3, 0.0
    lower, upper = swept_bounds(b, pair)
    leaf = next_touchable(mesh, b, pair, geometry, mesh.first_node, lower, upper)
    while leaf >= 0:
        triangle.first_vertex = mesh.first_vertex + 3 * geometry.nodes[leaf].item
        count = _gather_part(mesh, b, pair, geometry, scratch, pair.normal, count)
        leaf = next_touchable(mesh, b, pair, geometry, leaf + 1, lower, upper)
    return count


@helper
def _gather_hollow(a: Collider, b: Collider, pair: Contact, geometry: Geometry, scratch: Scratch) -> int:
    """Either of the two may be the hollow one."""
    count = _gather_part(a, b, pair, geometry, scratch, from_box(a.half_size, pair.position)[0], 0)
    needs_sectors = False
    for index in range(count if a.wall > 0.0 else 0):
        candidate = scratch.gathered[index]
        needs_sectors |= not is_on_wall(a, add_scaled(candidate.point, -candidate.gap, candidate.normal), candidate.gap)
    if not needs_sectors:
        return count
    sector, count = first_sector(a, b, pair, scratch.parts, 0), 0
    for _ in range(SECTORS):
        side, may_touch = nearest_side(sector, b, pair, geometry.vertices)
        if may_touch:
            count = _gather_part(sector, b, pair, geometry, scratch, side, count)
        turn_sector(sector)
    return count


@helper
def _detect(
    a: Collider, b: Collider, pair: Contact, points: Array[ContactPoint], geometry: Geometry, scratch: Scratch
) -> float:
    """Returns the strain."""
    view, is_reversed = pair, b.kind == MESH
    if is_reversed:
        a, b, view = b, a, reverse_view(pair, scratch.views, 0)
    if a.kind == MESH:
        count = _gather_mesh(a, b, view, geometry, scratch)
    else:
        count = _gather_hollow(a, b, view, geometry, scratch)
    if is_reversed:
        gathered_as_seen_from_a(pair, scratch, count)
    blow = keep_gathered(pair, points, scratch, count)
    if a.wall + b.wall > 0.0:
        return blow / pair.size
    # It is b's centre that says which side of a triangle b is on.
    return blow / b.thickness if a.thickness < math.inf else 0.0


@kernel
def collide_concave(
    bodies: Array[Rigid], pairs: Pairs, count: int, geometry: Geometry, clock: Clock, scratch: Scratch, crew: Crew
) -> float:
    strain, tasks = 0.0, tasks_for(count, CONTACTS_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        watched = list_watched(pairs, task, count, CONCAVE_PAIR, scratch.watched)
        for place in range(watched):
            index = take_watched(bodies, pairs, scratch.watched, place, watched)
            pair = pairs.contacts[index]
            a, b = pairs.colliders[pair.collider_a], pairs.colliders[pair.collider_b]
            if is_stale(bodies, pair, a, b, clock):
                strain = max(strain, _detect(a, b, pair, pairs.points, geometry, scratch))
            place_points(bodies, pairs, index, clock)
        task = next_task(crew, task, tasks)
    return strain
