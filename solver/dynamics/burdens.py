"""Foresees the mass that rests on each body, before any force has been solved for."""

from __future__ import annotations

from ..collision.records import Link
from ..jit import Array, helper
from ..math.vectors import length
from .islands import Grouping, Member
from .state import Clock, Rigid, next_body

UNEVEN_RATIO = 8.0
_LANDING_SECONDS = 0.02


@helper
def _landing_load(upper: Member, lower: Member, gravity: float) -> float:
    """What a much heavier body adds to its mass by coming down on another."""
    if not lower.is_loose or upper.mass < UNEVEN_RATIO * lower.mass:
        return 0.0
    return upper.mass * max(upper.falling - lower.falling, 0.0) / (gravity * gravity * _LANDING_SECONDS)


@helper
def pass_weight_down(
    bodies: Array[Rigid], links: Array[Link], touching: Array[int], count: int, clock: Clock, grouping: Grouping
) -> None:
    """Share each body's load among those it rests on, top first."""
    members, gravity, supports, used = grouping.members, length(clock.gravity), grouping.next_support, 0
    for index in range(count):
        link = links[touching[index]]
        upper, lower = (link.body_a, link.body_b) if link.lean > 0.0 else (link.body_b, link.body_a)
        if abs(link.lean) > 0.3 * gravity and members[upper].is_dynamic:
            supports[used], supports[used + 1] = members[upper].first_support, lower
            members[upper].first_support, used = used, used + 2
            members[upper].support_count += 1
            members[lower].waiting_for += 1
    queued = 0
    index = next_body(bodies, -1) if used else len(bodies)
    while index < len(bodies):
        grouping.queue[queued] = index
        queued += int(members[index].waiting_for == 0)
        index = next_body(bodies, index)
    # First in, first out: neighbours in the queue do not wait for each other.
    done = 0
    while done < queued:
        carried = members[grouping.queue[done]]
        support, done = carried.first_support, done + 1
        while support >= 0:
            carrier = members[supports[support + 1]]
            carrier.load += (carried.load + _landing_load(carried, carrier, gravity)) / carried.support_count
            carrier.waiting_for -= 1
            grouping.queue[queued] = supports[support + 1]
            queued += int(carrier.waiting_for == 0)
            support = supports[support]
