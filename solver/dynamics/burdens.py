"""Foresees the mass that rests on each body, before any force has been solved for."""

from __future__ import annotations

from ..collision.records import A_RESTS, B_RESTS, Link
from ..jit import Array, helper
from ..math.vectors import length
from .islands import Grouping, Member
from .state import Clock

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
    links: Array[Link], touching: Array[int], count: int, active_count: int, clock: Clock, grouping: Grouping
) -> None:
    """Share each body's load among those it rests on, top first. The queue must list the bodies that are not idle."""
    members, gravity, supports, used = grouping.members, length(clock.gravity), grouping.next_support, 0
    for index in range(count):
        link = links[touching[index]]
        # Written without branches, which would be mispredicted half the time.
        rests, upper = int(link.traits & (A_RESTS | B_RESTS) > 0), link.body_a if link.traits & A_RESTS else link.body_b
        lower, carried = link.body_a + link.body_b - upper, members[upper]
        supports[used], supports[used + 1] = carried.first_support, lower
        carried.first_support, used = used if rests else carried.first_support, used + 2 * rests
        carried.support_count += rests
        members[lower].waiting_for += rests
    queued = 0
    for place in range(active_count if used else 0):
        index = grouping.queue[queued] = grouping.queue[place]
        queued += int(members[index].waiting_for == 0)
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
