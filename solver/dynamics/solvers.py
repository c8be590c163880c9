"""Runs the two solvers over one substep and owns their buffers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..collision.detector import Detector
from ..jit import grown, zeros
from ..math.vectors import Vec6
from .contact_rows import read_contact_rows, write_contact_rows
from .direct import FINISH, REFINE, START, Report, solve_directly
from .feature import Feature
from .islands import Grouping, Island, Member
from .ordering import Edge, Matrix, Node, order_bodies
from .row_store import RowStore
from .solver_choice import choose_solvers
from .state import DIRECT
from .sweeps import SweepGroup, SweepPoint, start_sweeps, sweep

KERNELS = (solve_directly, choose_solvers, order_bodies, start_sweeps, sweep, write_contact_rows, read_contact_rows)


class Solvers:
    def __init__(
        self, clock: Any, rows: RowStore, detector: Detector, features: Sequence[Feature], refinements: int
    ) -> None:
        self.report = zeros(Report, 1)
        self._strain, self._refinements = self.report["strain"], refinements
        self._clock, self._rows, self._detector, self._features = clock, rows, detector, features
        self._make_room_for_bodies(len(rows.bodies))
        self._packed = zeros(SweepPoint, 0)
        lasting_types = rows.system.blocks["solve_type"][: rows.lasting[0]]
        self._always_sweeps = bool((lasting_types != DIRECT).any() or (detector.rules["solve_type"] > DIRECT).any())
        self.island_count = self.direct_contact_count = self._contact_blocks = 0

    def _make_room_for_bodies(self, count: int) -> None:
        self._grouping = Grouping(
            zeros(Island, count), zeros(Member, count), zeros(int, count), zeros(int, 0), zeros(int, 0)
        )
        self._matrix = Matrix(zeros(Node, count), zeros(int, count), zeros(int, 64), zeros(Vec6, 6 * 64))
        self._edges, self._groups = zeros(Edge, 256), zeros(SweepGroup, count)

    def solve(self) -> float:
        """Find this substep's velocities. Returns the strain: above 1, a shorter substep would be better."""
        detector, clock, rows = self._detector, self._clock, self._rows
        if len(rows.all_bodies) > len(self._groups):
            self._make_room_for_bodies(len(rows.room.bodies))
        pile_strain = self._choose_solvers()
        block_count, group_count = rows.used[0] + self._contact_blocks, 0
        scene = (self._rows.all_bodies, detector.contacts, detector.points, rows.system)
        if detector.touching_count > self.direct_contact_count or self._always_sweeps:
            self._packed = grown(self._packed, detector.point_count)
            group_count = start_sweeps(
                *scene, block_count, self._grouping, self.island_count, clock, self._packed, self._groups
            )
        is_direct = rows.used[0] or self.direct_contact_count
        if is_direct:
            self._order(block_count)
            self._solve_directly(START)
        if group_count:
            sweep(*scene, self._matrix.nodes, self._grouping, clock, self._packed, self._groups, group_count)
        if not is_direct:
            return pile_strain
        for _ in range(self._refinements):
            for feature in self._features:
                feature.look_ahead()
            if not self._solve_directly(REFINE):
                break
        return max(pile_strain, float(self._strain[0]))

    def accept(self) -> None:
        """Keep the forces of the last `solve`."""
        detector, rows = self._detector, self._rows
        if rows.used[0] or self.direct_contact_count:
            self._solve_directly(FINISH)
        if self._contact_blocks:
            touching = (detector.contacts, detector.touching, detector.touching_count, detector.points)
            read_contact_rows(*touching, detector.rules, rows.system, rows.used[0])

    def _choose_solvers(self) -> float:
        detector, rows = self._detector, self._rows
        count = detector.touching_count
        if count > len(self._grouping.contact_order):
            self._grouping = self._grouping._replace(
                next_support=zeros(int, 2 * count), contact_order=zeros(int, 2 * count)
            )
        touching = (detector.contacts, detector.touching, count, detector.points, detector.rules, self._clock)
        self.island_count, self._contact_blocks, row_count, self.direct_contact_count, strain = choose_solvers(
            self._rows.all_bodies, rows.system, rows.used[0], *touching, self._grouping
        )
        if self._contact_blocks:
            rows.make_room_for_contacts(self._contact_blocks, row_count)
            write_contact_rows(self._rows.all_bodies, *touching, detector.colliders, rows.system, rows.used)
        return strain

    def _order(self, block_count: int) -> None:
        system, islands = self._rows.system, self._grouping.islands
        while not order_bodies(
            self._rows.all_bodies, system, block_count, islands, self.island_count, self._matrix, self._edges
        ):
            tiles = 2 * len(self._matrix.tile_bodies)
            self._matrix = self._matrix._replace(tile_bodies=zeros(int, tiles), lines=zeros(Vec6, 6 * tiles))
            self._edges = zeros(Edge, 4 * tiles)

    def _solve_directly(self, stage: int) -> bool:
        islands = self._grouping.islands
        return solve_directly(
            self._rows.all_bodies,
            self._rows.system,
            islands,
            self.island_count,
            self._matrix,
            self._clock,
            stage,
            self.report,
        )
