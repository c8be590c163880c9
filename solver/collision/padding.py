"""Moves the colliders with their bodies. Padded boxes round them keep the list of pairs valid for several steps."""

from __future__ import annotations

import math

from ..dynamics.state import BODIES_PER_TASK, REFERENCE_GRAVITY, Clock, Rigid
from ..jit import Array, helper, kernel
from ..jit.atomics import prefetch
from ..jit.crews import Crew, next_task, tasks_for
from ..math.rotations import compose, rotate
from ..math.vectors import ONES, ZERO, Vec3, highest, is_below, length, lowest
from .pairing import AUTOMATIC_OFFSET
from .records import PLANE, Bounds, Collider, next_collider
from .support import extent

# What has become of the padded boxes.
ALL_FIT, SOME_LEAVE, ALL_VOID = range(3)
_PADDING_SECONDS = 1 / 50
_PADDING_SHARE = 0.15
_FETCH_AHEAD = 4


@helper
def sag(clock: Clock) -> float:
    """The gap that bodies at rest could close in one substep, once other contacts push on them."""
    return 2.0 * REFERENCE_GRAVITY * clock.substep * clock.substep


@helper
def _resting_padding(collider: Collider, body: Rigid, clock: Clock) -> float:
    offsets = max(collider.rest_offset, 0.0) + max(collider.contact_offset, 0.0)
    return offsets + (
        0.0
        if body.is_static
        else 2.0 * AUTOMATIC_OFFSET * min(collider.thickness, collider.reach + collider.rounding) + sag(clock)
    )


@helper
def _swept_box(collider: Collider, travel: Vec3, padding: float) -> tuple[Vec3, Vec3]:
    half = extent(collider, collider.orientation) + ONES * padding
    return collider.position - half + lowest(travel, ZERO), collider.position + half + highest(travel, ZERO)


@helper
def padded_box(collider: Collider, body: Rigid, clock: Clock) -> tuple[Vec3, Vec3]:
    substeps_ahead = max(2.0, _PADDING_SECONDS / clock.substep)
    travel = body.velocity * (clock.substep * substeps_ahead)
    padding = max(collider.swing, min(collider.swing * substeps_ahead, collider.reach)) + 0.1 * length(travel)
    padding += _resting_padding(collider, body, clock)
    if not body.is_static:
        padding += _PADDING_SHARE * min(collider.thickness, collider.reach + collider.rounding)
    return _swept_box(collider, travel, padding if collider.kind != PLANE else 1e30)


@helper
def _follow(collider: Collider, body: Rigid, clock: Clock) -> float:
    """Returns the collider's lead."""
    position = body.position + rotate(body.orientation, collider.local_position)
    orientation = compose(body.orientation, collider.local_orientation)
    collider.odometer += length(position - collider.position)
    collider.odometer += 2.0 * length(orientation - collider.orientation) * collider.reach
    collider.position, collider.orientation = position, orientation
    turn = min(2.0, length(body.spin) * clock.substep)
    collider.swing = turn * (collider.reach + length(collider.local_position))
    if collider.kind == PLANE and not body.is_static:
        return math.inf
    return collider.odometer + length(body.velocity) * clock.substep + collider.swing + 0.5 * sag(clock)


@helper
def _fetch(bodies: Array[Rigid], colliders: Array[Collider], index: int) -> None:
    """The records are too far apart for the processor to see that they are read in a row."""
    later = colliders[min(index + 2 * _FETCH_AHEAD, len(colliders) - 1)]
    body = bodies[colliders[min(index + _FETCH_AHEAD, len(colliders) - 1)].body]
    prefetch(later, "kind")
    prefetch(later, "half_size")
    prefetch(later, "odometer")
    prefetch(later, "local_orientation")
    prefetch(later, "padded_upper")
    prefetch(body, "velocity")
    prefetch(body, "position")
    prefetch(body, "orientation")


@kernel
def place_colliders(
    bodies: Array[Rigid],
    colliders: Array[Collider],
    leads: Array[float],
    is_leaving: Array[bool],
    clock: Clock,
    crew: Crew,
) -> int:
    outcome, tasks = ALL_VOID if clock.are_pairs_stale else ALL_FIT, tasks_for(len(colliders), BODIES_PER_TASK)
    task = next_task(crew, -1, tasks)
    while task < tasks:
        index = next_collider(colliders, task * BODIES_PER_TASK - 1)
        while index < min((task + 1) * BODIES_PER_TASK, len(colliders)):
            _fetch(bodies, colliders, index)
            collider = colliders[index]
            body = bodies[collider.body]
            leads[index] = _follow(collider, body, clock)
            padding = collider.swing + _resting_padding(collider, body, clock)
            lower, upper = _swept_box(collider, body.velocity * clock.substep, padding)
            if collider.padded_lower.x == math.inf:
                outcome = ALL_VOID
            elif not (is_below(collider.padded_lower, lower) and is_below(upper, collider.padded_upper)):
                is_leaving[index], outcome = True, max(outcome, SOME_LEAVE)
            index = next_collider(colliders, index)
        task = next_task(crew, task, tasks)
    return outcome


@kernel
def pad_all(
    bodies: Array[Rigid], colliders: Array[Collider], is_leaving: Array[bool], clock: Clock, bounds: Array[Bounds]
) -> int:
    """List the new boxes in `bounds`, and count them."""
    clock.are_pairs_stale, count = False, 0
    index = next_collider(colliders, -1)
    while index < len(colliders):
        collider = colliders[index]
        lower, upper = padded_box(collider, bodies[collider.body], clock)
        collider.padded_lower, collider.padded_upper, collider.growths, is_leaving[index] = lower, upper, 0, False
        bounds[count].lower, bounds[count].upper, bounds[count].item = lower, upper, index
        count += 1
        index = next_collider(colliders, index)
    return count
