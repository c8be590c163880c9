"""Runs the sweeps' kernels and owns their buffers."""

from __future__ import annotations

from typing import Any

from ..collision.records import Pairs
from ..jit import Small, renewed, zeros
from ..jit.team import ALONE, Team
from ..math.packs import WIDTH
from .batches import Batches, Mobility, PointPack
from .colouring import BUCKETS, LANES_PER_BATCH, Plan, SweepGroup, SweepTask, plan_sweeps
from .islands import Grouping
from .rows import Rows
from .sweeps import SMALL_GROUPS, Sweeping, start_sweeps, sweep

# With less work than this for it, waking a thread costs more than it saves.
_PACKS_PER_THREAD = 200


def _make_plan(contacts: int, islands: int) -> Plan:
    return Plan(
        groups=zeros(SweepGroup, islands),
        shared=zeros(int, islands),
        tasks=zeros(SweepTask, contacts + islands),
        first_packs=zeros(Small, contacts + 1),
        lanes=zeros(Small, contacts * LANES_PER_BATCH),
        traits=zeros(Small, contacts),
        sorted_links=zeros(Small, contacts),
        bucket_ends=zeros(int, BUCKETS),
    )


class Sweeper:
    def __init__(self, clock: Any, team: Team) -> None:
        self._clock, self._team = clock, team
        self._work = Sweeping(
            _make_plan(0, 0), Batches(zeros(Mobility, 0), zeros(PointPack, 0), zeros(Small, 0)), ALONE
        )
        self._group_count, self._threads, self._parts = 0, 1, list[int]()

    def start(self, bodies: Any, pairs: Pairs, grouping: Grouping, contact_count: int, island_count: int) -> None:
        """Before the direct solver: apply the last forces."""
        plan, batches, _ = self._work
        if contact_count > len(plan.sorted_links) or island_count > len(plan.groups):
            plan = _make_plan(max(2 * contact_count, len(plan.sorted_links)), len(grouping.islands))
            self._work = Sweeping(plan, batches, ALONE)
        count, shared, batch_count, pack_count = plan_sweeps(pairs.links, grouping, island_count, self._clock, plan)
        if 2 * batch_count > len(batches.sides) or pack_count > len(batches.packs):
            packs = renewed(batches.packs, pack_count)
            batches = Batches(renewed(batches.sides, 2 * batch_count), packs, zeros(Small, WIDTH * len(packs)))
            self._work = Sweeping(plan, batches, ALONE)
        self._group_count, self._threads = count, pack_count // _PACKS_PER_THREAD
        self._parts = plan.shared[:shared].tolist() + [SMALL_GROUPS] * (count > shared)
        for part in self._parts:
            self._team.run(
                self._threads_for(part), start_sweeps, bodies, pairs, grouping, self._work, self._clock, count, part
            )

    def sweep(self, bodies: Any, pairs: Pairs, system: Rows, nodes: Any, grouping: Grouping) -> None:
        for part in self._parts:
            scene = (bodies, pairs, system, nodes, grouping, self._work, self._clock)
            self._team.run(self._threads_for(part), sweep, *scene, self._group_count, part)

    def _threads_for(self, part: int) -> int:
        return min(self._threads, self._group_count // WIDTH) if part == SMALL_GROUPS else self._threads
