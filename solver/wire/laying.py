"""Kernels that put a wire on the right side of the shapes before it starts."""

from __future__ import annotations

import math

from ..collision.records import MESH, PLANE
from ..jit import Array, helper, kernel
from ..math.rotations import perpendicular
from ..math.vectors import ONES, ZERO, Vec3, add_scaled, cross, dot, highest, length, lowest
from .catching import add_catch, try_collider
from .path import has_room, unit
from .records import Surroundings, WireArrays
from .surfaces import clearance, find_touches, next_collider

_MAX_MARCHING_STEPS = 4000
_DIRECTIONS = 8
_MAX_PUSHES = 2000


@helper
def _runs_through(around: Surroundings, collider: int, start: Vec3, end: Vec3, radius: float) -> bool:
    """In and out again. A wire that ends inside a shape is meant to."""
    span, heading, thin = length(end - start), unit(end - start), 0.01 * radius
    is_mesh, offset = around.colliders[collider].kind == MESH, around.colliders[collider].rest_offset
    reach = 0.1 * around.colliders[collider].reach + radius if is_mesh else span
    if min(clearance(around, collider, start, radius), clearance(around, collider, end, radius)) + offset < -thin:
        return False
    at, crossings, was_on_surface = radius, 0, False
    for _ in range(_MAX_MARCHING_STEPS):
        if at > span - radius:
            break
        distance = clearance(around, collider, add_scaled(start, at, heading), reach) + offset
        if distance < -thin:
            return True
        crossings += int(distance < thin and not was_on_surface)
        at, was_on_surface = at + max(distance, thin if is_mesh else radius), distance < thin
    return is_mesh and crossings > 0 and crossings % 2 == 0


@helper
def _outside_of_bend(arrays: WireArrays, index: int) -> Vec3:
    points, last = arrays.points, arrays.wire[0].point_count - 1
    heading = unit(points[index + 1].position - points[index].position)
    before = unit(points[index].position - points[index - 1].position) if index > 0 else ZERO
    after = unit(points[index + 2].position - points[index + 1].position) if index + 1 < last else ZERO
    outward = add_scaled(before - after, -dot(before - after, heading), heading)
    return unit(outward) if length(outward) > 1e-6 else ZERO


@helper
def _push_out(around: Surroundings, arrays: WireArrays, index: int, collider: int) -> bool:
    """To the nearest side, and rather to the outside of the route's bend. Returns whether it found one."""
    start, end, shape = arrays.points[index].position, arrays.points[index + 1].position, around.colliders[collider]
    heading, first, far = unit(end - start), _outside_of_bend(arrays, index), 2.5 * (shape.reach + shape.rounding)
    favour = 0.3 if length(first) > 0.0 else 0.99
    if length(first) == 0.0:
        up = Vec3(0.0, 0.0, 1.0) - heading * heading.z
        first = unit(up) if length(up) > 1e-3 else perpendicular(heading)
    best, least = ZERO, math.inf
    for turn in range(_DIRECTIONS + 1):
        angle = math.tau * turn / _DIRECTIONS
        side = (first * math.cos(angle) + cross(heading, first) * math.sin(angle)) * far if turn < _DIRECTIONS else best
        arrays.catch[0].depth = 0.0
        try_collider(around, arrays, index, collider, start + side, end + side, False)
        if 0.0 < arrays.catch[0].depth * (favour if turn == 0 else 1.0) < least:
            best, least = side, arrays.catch[0].depth * (favour if turn == 0 else 1.0)
    return arrays.catch[0].depth > 0.0 and add_catch(around, arrays, index)


@helper
def _is_revisited(arrays: WireArrays, index: int) -> bool:
    wire, count = arrays.wire[0], 0
    for other in range(wire.point_count):
        count += int(length(arrays.points[other].position - arrays.points[index].position) < 1e-3 * wire.radius)
    return count > 2


@kernel
def push_out_of_shapes(around: Surroundings, arrays: WireArrays) -> bool:
    """Bend each segment round the shapes that it runs through. Returns False if it needs more room."""
    wire, points, index, pushes = arrays.wire[0], arrays.points, 0, 0
    # In a hollow, the pushes may lead round in a circle. That shape is then left as it is.
    wire.is_full, given_up = False, -1
    while index < wire.point_count - 1 and has_room(arrays):
        start, end, is_pushed = points[index].position, points[index + 1].position, False
        lower, upper = lowest(start, end) - ONES * wire.radius, highest(start, end) + ONES * wire.radius
        leaf = next_collider(around, 0, lower, upper)
        while leaf >= 0 and not is_pushed and pushes < _MAX_PUSHES:
            collider, leaf = around.tree[leaf].item, next_collider(around, leaf + 1, lower, upper)
            is_obstacle = around.colliders[collider].kind != PLANE and collider != given_up
            if is_obstacle and _runs_through(around, collider, start, end, wire.radius):
                is_pushed = _push_out(around, arrays, index, collider)
                given_up = collider if is_pushed and _is_revisited(arrays, index + 1) else given_up
        index, pushes = index + int(not is_pushed), pushes + int(is_pushed)
    is_done, wire.is_full = not wire.is_full, False
    return is_done


@kernel
def measure_drops(around: Surroundings, arrays: WireArrays, directions: Array[Vec3], drops: Array[float]) -> None:
    """Shorten each point's drop to where it would come to lie on a shape."""
    radius = arrays.wire[0].radius
    for index in range(arrays.wire[0].point_count):
        at, step = 0.0, drops[index]
        while at < drops[index] and step > 1e-2 * radius:
            position = add_scaled(arrays.points[index].position, at, directions[index])
            step = min(drops[index] - at, 0.05 * drops[index] + radius)
            for place in range(find_touches(around, position, step + radius, 0.0, 0.5 * radius)):
                touch = around.touches[place]
                if dot(touch.normal, directions[index]) < -0.1:
                    step = min(step, max(touch.distance - radius, 0.0) / -dot(touch.normal, directions[index]))
            at += step
        drops[index] = min(at, drops[index])
