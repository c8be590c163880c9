"""The iterative solver: warm-started Gauss-Seidel sweeps over the contacts of piles, colour by colour."""

from __future__ import annotations

from typing import NamedTuple

from ..collision.records import Pairs
from ..jit import Array, helper, kernel
from ..jit.crews import Crew, finish_task, leave, next_ticket, wait_for
from .batches import Batches, fetch_batches, fetch_motion, finish_batch, relax_batch, start_batch
from .colouring import Plan, SweepGroup, SweepTask
from .islands import Grouping, Island
from .ordering import Node
from .row_sweeps import finish_block, join_block, relax_block, start_block
from .rows import Rows
from .state import DIRECT, ITERATIVE, REFERENCE_GRAVITY, Clock, Rigid

# For a kernel's `shared`: all the groups that are not, each on one thread.
SMALL_GROUPS = -1
_GROUPS_PER_TASK = 8
# In substeps of free fall.
_COARSE_ERROR = 0.25


class Sweeping(NamedTuple):
    plan: Plan
    batches: Batches
    # A crew that is not shared.
    alone: Array[Crew]


@kernel
def start_blocks(bodies: Array[Rigid], system: Rows, block_count: int, islands: Array[Island], clock: Clock) -> None:
    """List each island's blocks that are to be swept, and apply their last forces."""
    for index in range(block_count - 1, -1, -1):
        block, owner = system.blocks[index], -1
        if block.solve_type == DIRECT:
            continue
        for slot in range(block.first_slot, block.first_slot + block.slot_count):
            owner = max(owner, bodies[system.slots[slot].body].island)
        if owner >= 0:
            block.next_swept, islands[owner].first_swept = islands[owner].first_swept, index
            islands[owner].was_swept |= block.solve_type != ITERATIVE
            start_block(bodies, system, block, islands[owner], clock)


@helper
def _next_groups(shared: int, count: int, crew: Crew, first: int) -> tuple[int, int]:
    """The range that this thread is to work on after the one that began at `first`, which starts at −1."""
    if shared != SMALL_GROUPS:
        return shared, shared + int(first < 0)
    first = _GROUPS_PER_TASK * next_ticket(crew, first // _GROUPS_PER_TASK)
    return first, min(first + _GROUPS_PER_TASK, count)


@kernel
def start_sweeps(
    bodies: Array[Rigid],
    pairs: Pairs,
    grouping: Grouping,
    work: Sweeping,
    clock: Clock,
    count: int,
    shared: int,
    crew: Crew,
) -> None:
    """Pack the points that have no rows, and apply their last forces."""
    plan, inner = work.plan, work.alone[0] if shared == SMALL_GROUPS else crew
    first, end = _next_groups(shared, count, crew, -1)
    while first < end:
        for index in range(first, end):
            group = plan.groups[index]
            end_batch = plan.tasks[group.first_task + group.task_count - 1].end_batch
            ticket = next_ticket(inner, -1) if index == shared or not group.is_shared else group.task_count
            while ticket < group.task_count:
                task = plan.tasks[group.first_task + ticket]
                wait_for(inner, task.waits_for)
                for batch in range(task.first_batch, task.end_batch):
                    fetch_batches(bodies, pairs.links, pairs.points, plan, batch, end_batch)
                    start_batch(bodies, pairs.links, pairs.points, grouping.members, plan, work.batches, batch, clock)
                finish_task(inner)
                ticket = next_ticket(inner, ticket)
        first, end = _next_groups(shared, count, crew, first)
    leave(crew)


@helper
def _sweep_rows(
    bodies: Array[Rigid],
    system: Rows,
    nodes: Array[Node],
    island: Island,
    clock: Clock,
    number: int,
    is_converged: bool,
) -> float:
    """Returns the square of the largest speed by which a row was wrong."""
    worst, block = 0.0, island.first_swept
    while block >= 0 and number == 0:
        join_block(bodies, system, system.blocks[block])
        block = system.blocks[block].next_swept
    block = island.first_swept
    while block >= 0:
        if is_converged:
            finish_block(bodies, system, system.blocks[block], nodes, clock)
        else:
            worst = max(worst, relax_block(bodies, system, system.blocks[block], clock))
        block = system.blocks[block].next_swept
    return worst


@helper
def _count_unconverged(pairs: Pairs, grouping: Grouping, island: Island, is_converged: bool) -> None:
    for place in range(island.first_contact, island.first_contact + island.contact_count * int(island.may_settle)):
        contact = pairs.contacts[grouping.contact_order[place]]
        contact.unconverged_substeps = 0 if is_converged else contact.unconverged_substeps + 1


@helper
def _has_joints(islands: Array[Island], group: SweepGroup) -> bool:
    has_joints = False
    for index in range(group.first_island, group.end_island):
        has_joints |= islands[index].node_count > 0
    return has_joints


@helper
def _sweep_group(
    bodies: Array[Rigid],
    pairs: Pairs,
    system: Rows,
    nodes: Array[Node],
    grouping: Grouping,
    work: Sweeping,
    group: SweepGroup,
    clock: Clock,
    crew: Crew,
) -> None:
    """The pass after the last sweep finishes. The batches of one that must be the last are finished as they go."""
    fall, plan = REFERENCE_GRAVITY * clock.substep, work.plan
    island, has_joints = grouping.islands[group.first_island], _has_joints(grouping.islands, group)
    ticket, number, start = next_ticket(crew, -1), 0, 0
    while True:
        while ticket >= start + group.task_count:
            number, start = number + 1, start + group.task_count
        task: SweepTask = plan.tasks[group.first_task + ticket - start]
        wait_for(crew, start + task.waits_for)
        is_converged, is_wrong = group.last_wrong < number - 1, False
        is_coarse = group.fine_sweeps <= min(number + 1, group.max_sweeps - 1)
        tolerance = max(clock.sweep_tolerance, _COARSE_ERROR * int(is_coarse)) * fall
        is_over = is_converged or number == group.max_sweeps
        if (
            group.last_wrong < number - 2
            or number > group.max_sweeps
            or (number == group.max_sweeps and ticket > start)
        ):
            finish_task(crew)
            return
        if ticket == start:
            is_wrong = _sweep_rows(bodies, system, nodes, island, clock, number, is_over) > tolerance * tolerance
            if is_over:
                has_met_tolerance = is_converged and (number < group.fine_sweeps or not is_coarse)
                _count_unconverged(pairs, grouping, island, has_met_tolerance)
        for batch in range(task.first_batch, task.end_batch):
            fetch_motion(bodies, plan, min(batch + 1, task.end_batch - 1))
            if not is_over:
                is_wrong |= relax_batch(bodies, plan, work.batches, batch, tolerance)
            if is_over or number == group.max_sweeps - 1:
                finish_batch(bodies, pairs.points, plan, work.batches, batch, clock, has_joints, island.may_settle)
        if is_wrong and group.last_wrong < number:
            group.last_wrong = number
        finish_task(crew)
        ticket = next_ticket(crew, ticket)


@kernel
def sweep(
    bodies: Array[Rigid],
    pairs: Pairs,
    system: Rows,
    nodes: Array[Node],
    grouping: Grouping,
    work: Sweeping,
    clock: Clock,
    count: int,
    shared: int,
    crew: Crew,
) -> None:
    inner = work.alone[0] if shared == SMALL_GROUPS else crew
    first, end = _next_groups(shared, count, crew, -1)
    while first < end:
        for index in range(first, end):
            group = work.plan.groups[index]
            if index == shared or not group.is_shared:
                _sweep_group(bodies, pairs, system, nodes, grouping, work, group, clock, inner)
        first, end = _next_groups(shared, count, crew, first)
    leave(crew)
