"""Runs the two solvers over one substep and owns their buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..collision.detector import Detector
from ..jit import Small, zeros
from ..jit.team import Team
from ..math.vectors import Vec6
from .colouring import plan_sweeps
from .contact_rows import lay_out_contact_rows, read_contact_rows, write_contact_rows
from .direct import FINISH, REFINE, START, solve_directly
from .feature import Feature, hooks
from .islands import Grouping, Island, Member
from .ordering import Edge, Matrix, Node, order_bodies
from .row_store import RowStore
from .solver_choice import choose_solvers
from .state import DIRECT
from .sweeper import Sweeper
from .sweeps import start_blocks, start_sweeps, sweep

KERNELS = (
    *(solve_directly, choose_solvers, order_bodies, plan_sweeps, start_blocks, start_sweeps, sweep),
    *(lay_out_contact_rows, write_contact_rows, read_contact_rows),
)
# With less work than this for it, waking a thread costs more than it saves.
_BLOCKS_PER_THREAD, _CONTACTS_PER_THREAD = 150, 300


class Solvers:
    def __init__(
        self, clock: Any, rows: RowStore, detector: Detector, features: Sequence[Feature], refinements: int, team: Team
    ) -> None:
        self._clock, self._rows, self._detector, self._team = clock, rows, detector, team
        self._refinements, self._look_aheads = refinements, hooks(features, "look_ahead")
        self._make_room_for_bodies(len(rows.bodies))
        self._sweeper = Sweeper(clock, team)
        lasting_types = rows.system.blocks["solve_type"][: rows.lasting[0]]
        self._always_sweeps = bool((lasting_types != DIRECT).any() or (detector.rules["solve_type"] > DIRECT).any())
        self.island_count = self.direct_contact_count = self._contact_blocks = self._direct_threads = 0

    def _make_room_for_bodies(self, count: int) -> None:
        lists = (zeros(Small, 0) for _ in range(3))
        self._grouping = Grouping(zeros(Island, count), zeros(Member, count), zeros(int, count + 1), *lists)
        self._matrix = Matrix(zeros(Node, count), zeros(int, count), zeros(int, 64), zeros(Vec6, 6 * 64))
        self._edges, self._body_room = zeros(Edge, 256), count

    def solve(self) -> float:
        """Find this substep's velocities. Returns the strain: above 1, a shorter substep would be better."""
        detector, rows = self._detector, self._rows
        bodies = rows.all_bodies
        if len(bodies) > self._body_room:
            self._make_room_for_bodies(len(rows.room.bodies))
        pile_strain, strain = self._choose_solvers(), 0.0
        block_count, grouping = rows.used[0] + self._contact_blocks, self._grouping
        is_swept = detector.touching_count > self.direct_contact_count or self._always_sweeps
        if is_swept:
            if block_count:
                start_blocks(bodies, rows.system, block_count, grouping.islands, self._clock)
            self._sweeper.start(bodies, detector.pairs, grouping, detector.touching_count, self.island_count)
        is_direct = rows.used[0] or self.direct_contact_count
        if is_direct:
            self._order(block_count)
            self._solve_directly(START)
        if is_swept:
            self._sweeper.sweep(bodies, detector.pairs, rows.system, self._matrix.nodes, grouping)
        for _ in range(self._refinements if is_direct else 0):
            for look_ahead in self._look_aheads:
                look_ahead()
            has_solved, strain = self._solve_directly(REFINE)
            if not has_solved:
                break
        return max(pile_strain, strain)

    def accept(self) -> None:
        """Keep the forces of the last `solve`."""
        rows, count = self._rows, self._contact_blocks
        if rows.used[0] or self.direct_contact_count:
            self._solve_directly(FINISH)
        if count:
            listed = (self._detector.pairs, self._grouping.with_rows, count)
            self._team.run(count // _CONTACTS_PER_THREAD, read_contact_rows, *listed, rows.system, rows.used[0])

    def _choose_solvers(self) -> float:
        detector, rows, clock = self._detector, self._rows, self._clock
        bodies, pairs, count = rows.all_bodies, detector.pairs, detector.touching_count
        if count > len(self._grouping.contact_order):
            self._grouping = self._grouping._replace(
                next_support=zeros(Small, 4 * count),
                contact_order=zeros(Small, 2 * count),
                with_rows=zeros(Small, 2 * count),
            )
        self.island_count, blocks, row_count, self.direct_contact_count, strain = choose_solvers(
            bodies, rows.system, rows.used[0], pairs, detector.touching, count, clock, self._grouping
        )
        self._contact_blocks = blocks
        if blocks:
            rows.make_room_for_contacts(blocks, row_count)
            listed = (bodies, pairs, self._grouping.with_rows, blocks, clock, rows.system)
            lay_out_contact_rows(*listed, rows.used)
            self._team.run(blocks // _CONTACTS_PER_THREAD, write_contact_rows, *listed, rows.used[0])
        return strain

    def _order(self, block_count: int) -> None:
        system, islands = self._rows.system, self._grouping.islands
        while not order_bodies(
            self._rows.all_bodies, system, block_count, islands, self.island_count, self._matrix, self._edges
        ):
            tiles = 2 * len(self._matrix.tile_bodies)
            self._matrix = self._matrix._replace(tile_bodies=zeros(int, tiles), lines=zeros(Vec6, 6 * tiles))
            self._edges = zeros(Edge, 4 * tiles)
        self._direct_threads = min(self.island_count, block_count // _BLOCKS_PER_THREAD)

    def _solve_directly(self, stage: int) -> tuple[bool, float]:
        rows, islands = self._rows, self._grouping.islands
        return self._team.run(
            self._direct_threads,
            solve_directly,
            rows.all_bodies,
            rows.system,
            islands,
            self.island_count,
            self._matrix,
            self._clock,
            stage,
        )
