"""Plans the sweeps. Contacts of one colour share no dynamic body, so they are solved eight at a time, on any thread.

A group is swept until all of it has converged. It is one island, or several small ones, which fill each other's lanes.
"""

from __future__ import annotations

from typing import NamedTuple

from ..collision.records import Link
from ..jit import Array, Record, Small, helper, kernel
from ..math.packs import WIDTH
from ..math.rotations import clamp
from .islands import Grouping, Island, Member
from .state import Clock

# A batch's lanes list its links, and their bodies: once to read, and once to write, with −1 for one that cannot move.
LINKS, READ_A, READ_B, WRITE_A, WRITE_B, LANES_PER_BATCH = range(0, 6 * WIDTH, WIDTH)
# Contacts that find no free colour get the last, and a batch each.
_COLOURS = 32
# Within a colour, contacts with as many points go together.
_SIZES = 4
BUCKETS = _COLOURS * _SIZES
_BATCHES_PER_TASK = 12
_POOLED_CONTACTS = 24
# Several threads work on a group with more contacts than this.
_SHARED_CONTACTS = 2000
# An island sweeps until it converges or has visited this many points, so small ones are exact.
_POINT_VISITS = 400
# What sweeps leave wrong goes by the substep's square over their number. So a double step may take this many
# times the least, for as long as it has coarse errors.
DOUBLE_STEP_SWEEPS = 4


class SweepTask(Record):
    """Batches of one colour. A group's first task has none, and sweeps its rows."""

    first_batch: Small
    end_batch: Small
    # How many of the group's tasks come before its colour.
    waits_for: Small


class SweepGroup(Record):
    first_island: int
    end_island: int
    first_task: int
    task_count: int
    # How many sweeps go by the tolerance, and how many it may take in all.
    fine_sweeps: int
    max_sweeps: int
    is_shared: bool
    # The last sweep in which some point was wrong by more than the tolerance.
    last_wrong: int


class Plan(NamedTuple):
    groups: Array[SweepGroup]
    # The numbers of the groups that are shared.
    shared: Array[int]
    tasks: Array[SweepTask]
    # Per batch, the first of its packs of points; the next batch's is its end.
    first_packs: Array[Small]
    lanes: Array[Small]
    # Per batch, those of any of its links.
    traits: Array[Small]
    sorted_links: Array[Small]
    bucket_ends: Array[int]


@helper
def _take_colour(a: Member, b: Member) -> int:
    taken, colour = a.colours | b.colours, 0
    free = ~taken & (taken + 1) & ((1 << (_COLOURS - 1)) - 1)
    a.colours |= free * int(a.is_dynamic)
    b.colours |= free * int(b.is_dynamic)
    for bits, mask in ((1, 0xAAAAAAAA), (2, 0xCCCCCCCC), (4, 0xF0F0F0F0), (8, 0xFF00FF00), (16, 0xFFFF0000)):
        colour += bits * int(free & mask != 0)
    return colour if free else _COLOURS - 1


@helper
def _sort_by_colour(links: Array[Link], grouping: Grouping, first: int, end: int, plan: Plan) -> int:
    """Returns the number of colours. Afterwards each bucket ends where `bucket_ends` says."""
    ends, buckets, top = plan.bucket_ends, grouping.next_support, -1
    for place in range(first, end):
        link, buckets[place] = links[grouping.contact_order[place]], -1
        if link.is_packed:
            colour = _take_colour(grouping.members[link.body_a], grouping.members[link.body_b])
            buckets[place], top = colour * _SIZES + min(link.point_count, _SIZES) - 1, max(top, colour)
            ends[buckets[place]] += 1
    start = 0
    for bucket in range((top + 1) * _SIZES):
        start, ends[bucket] = start + ends[bucket], start
    for place in range(first, end):
        if buckets[place] >= 0:
            plan.sorted_links[ends[buckets[place]]] = grouping.contact_order[place]
            ends[buckets[place]] += 1
    return top + 1


@helper
def _fill_batch(links: Array[Link], plan: Plan, batch: int, first: int, count: int) -> None:
    most = traits = 0
    for lane in range(WIDTH):
        index = plan.sorted_links[first + lane] if lane < count else -1
        plan.lanes[batch * LANES_PER_BATCH + LINKS + lane] = index
        if lane < count:
            most, traits = max(most, links[index].point_count), traits | links[index].traits
    plan.first_packs[batch + 1], plan.traits[batch] = plan.first_packs[batch] + most, traits


@helper
def _plan_group(links: Array[Link], grouping: Grouping, group: SweepGroup, plan: Plan, batch: int) -> int:
    """Returns the next free batch."""
    first, last = grouping.islands[group.first_island].first_contact, grouping.islands[group.end_island - 1]
    start, task = 0, plan.tasks[group.first_task]
    task.first_batch = task.end_batch = task.waits_for = 0
    group.task_count = 1
    for colour in range(_sort_by_colour(links, grouping, first, last.first_contact + last.contact_count, plan)):
        end, earlier = plan.bucket_ends[(colour + 1) * _SIZES - 1], group.task_count
        is_mixed = colour == _COLOURS - 1
        while start < end:
            if group.task_count == earlier or (batch - task.first_batch == _BATCHES_PER_TASK and not is_mixed):
                task = plan.tasks[group.first_task + group.task_count]
                task.first_batch, task.waits_for = batch, earlier
                group.task_count += 1
            count = 1 if is_mixed else min(WIDTH, end - start)
            _fill_batch(links, plan, batch, start, count)
            start, batch = start + count, batch + 1
            task.end_batch = batch
        for bucket in range(colour * _SIZES, (colour + 1) * _SIZES):
            plan.bucket_ends[bucket] = 0
    group.is_shared = start > _SHARED_CONTACTS
    return batch


@helper
def _max_sweeps(island: Island, clock: Clock) -> int:
    most, points = max(clock.min_sweeps, clock.max_sweeps), max(island.swept_points, 1)
    return most if 2 * island.new_points > points else int(clamp(_POINT_VISITS / points, clock.min_sweeps, most))


@helper
def _may_pool(island: Island) -> bool:
    return island.first_swept < 0 and island.contact_count <= _POOLED_CONTACTS


@kernel
def plan_sweeps(
    links: Array[Link], grouping: Grouping, island_count: int, clock: Clock, plan: Plan
) -> tuple[int, int, int, int]:
    """Returns the number of groups, of shared ones, of batches and of packs."""
    count = shared = batches = tasks = index = 0
    while index < island_count:
        island, group, pooled = grouping.islands[index], plan.groups[count], 1
        group.first_island, index = index, index + 1
        if not island.swept_points and island.first_swept < 0:
            continue
        group.max_sweeps = _max_sweeps(island, clock)
        while pooled < WIDTH and index < island_count and _may_pool(island) and _may_pool(grouping.islands[index]):
            if grouping.islands[index].swept_points:
                group.max_sweeps, pooled = (
                    max(group.max_sweeps, _max_sweeps(grouping.islands[index], clock)),
                    pooled + 1,
                )
            index += 1
        group.fine_sweeps = group.max_sweeps
        if clock.is_double:
            group.max_sweeps = max(group.max_sweeps, DOUBLE_STEP_SWEEPS * clock.min_sweeps)
        group.end_island, group.first_task, group.last_wrong = index, tasks, -1
        batches = _plan_group(links, grouping, group, plan, batches)
        plan.shared[shared] = count
        count, shared, tasks = count + 1, shared + int(group.is_shared), tasks + group.task_count
    return count, shared, batches, plan.first_packs[batches]
