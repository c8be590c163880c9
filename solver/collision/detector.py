"""Runs the collision stages and owns their buffers."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..jit import grown, renewed, zeros
from ..jit.functions import Kernel
from ..jit.team import Team
from .body_reduction import reduce_by_body
from .broad_phase import FINDS_PER_TASK, NODES_PER_TASK, Find, Search, begin_pairs, find_pairs, grow_boxes, list_pairs
from .concave import collide_concave
from .convex import collide_convex
from .in_place import move_into_order, pack_points, with_room
from .mesh_pairs import collide_mesh_pairs
from .padding import ALL_FIT, SOME_LEAVE, pad_all, place_colliders
from .pairing import Pairing
from .persistence import add_contact_forces, arm_rebounds, list_touching
from .records import MESH, Bounds, Contact, ContactPoint, Geometry, Link, Pairs, TreeNode, Watch
from .scratch import make_scratch
from .tree import build_tree

KERNELS = (
    *(collide_convex, place_colliders, pad_all, build_tree, find_pairs, list_pairs, grow_boxes, begin_pairs),
    *(list_touching, arm_rebounds, add_contact_forces),
)
# With less work than this for it, waking a thread costs more than it saves.
_COLLIDERS_PER_THREAD, _SEARCHES_PER_THREAD, _PAIRS_PER_THREAD = 450, 300, 350
_MOST_PAIRS_HELD_TWICE = 200_000


class Detector:
    def __init__(
        self, colliders: Any, geometry: Geometry, pairing: Pairing, has_moving_surfaces: bool, team: Team
    ) -> None:
        self.colliders, self.rules, self._team = colliders, pairing.rules, team
        self.geometry, self.pairing = geometry, pairing
        self.contacts, self.points = zeros(Contact, 0), zeros(ContactPoint, 0)
        self.contact_count = self.reserved_points = 0
        self.pairs = Pairs(
            colliders,
            zeros(float, len(colliders)),
            self.contacts,
            zeros(Watch, 0),
            zeros(Link, 0),
            self.points,
            self.rules,
        )
        # The contacts that have points in this substep.
        self.touching, self.touching_count = zeros(int, 1), 0

        is_mesh = colliders["kind"] == MESH
        self._narrow_phases: list[Kernel[..., float]] = [collide_convex]
        if is_mesh.any() or colliders["wall"].any():
            self._narrow_phases.append(collide_concave)
        if is_mesh.any() and has_moving_surfaces:
            self._narrow_phases.append(collide_mesh_pairs)
        self._reduces_by_body = bool(self.rules["is_reduced_by_body"].any())
        self._can_bounce = bool(colliders["restitution"].any() or self.rules["restitution"].any())
        self._bounds, self.tree = zeros(Bounds, len(colliders)), zeros(TreeNode, 2 * len(colliders))
        self._is_leaving, self.listed_count = zeros(bool, len(colliders)), len(colliders)
        tasks = 2 * len(colliders) // NODES_PER_TASK + 1
        drafts = zeros(Find, tasks * FINDS_PER_TASK)
        self._search = Search(colliders, self.tree, drafts, zeros(int, tasks), zeros(Find, 0))
        self._spare_contacts, self._spare_points = zeros(Contact, 0), zeros(ContactPoint, 0)
        self._scratches = [make_scratch()]

    @property
    def point_count(self) -> int:
        """Of the touching contacts."""
        return int(self.pairs.links["point_count"][self.touching[: self.touching_count]].sum())

    def place(self, bodies: Any, clock: Any) -> None:
        """Bring the colliders, their tree and the list of pairs up to the bodies' poses."""
        if not len(self.colliders):
            return
        moved = (bodies, self.colliders, self.pairs.leads, self._is_leaving, clock)
        outcome = self._team.run(self.listed_count // _COLLIDERS_PER_THREAD, place_colliders, *moved)
        if outcome != ALL_FIT and not (outcome == SOME_LEAVE and self._add_pairs(bodies, clock)):
            self._find_pairs(bodies, clock)

    def detect(self, bodies: Any, clock: Any) -> float:
        """Returns the strain: above 1, thin concave shapes meet too fast for this substep."""
        self.place(bodies, clock)
        strain, count, self.touching_count = 0.0, self.contact_count, 0
        if not count:
            return strain
        threads = min(count // _PAIRS_PER_THREAD, self._team.size)
        while len(self._scratches) < threads:
            self._scratches.append(make_scratch())
        for collide in self._narrow_phases:
            own = self._team.run(threads, collide, bodies, self.pairs, count, self.geometry, clock, own=self._scratches)
            strain = max(strain, own)
        self.touching_count = list_touching(self.pairs.watches, count, self.touching)
        if self._reduces_by_body:
            self._reduce_by_body()
        return strain

    def _reduce_by_body(self) -> None:
        touching = self.touching[: self.touching_count]
        touching[:] = touching[np.lexsort([self.contacts[name][touching] for name in ("rule", "body_a", "body_b")])]
        self.touching_count = reduce_by_body(self.pairs, touching, len(touching), self._scratches[0])

    def change_exclusion(self, key: int, change: int) -> None:
        exclusions = self.pairing.exclusions
        exclusions["reasons"][np.searchsorted(exclusions["key"], key)] += change
        self.colliders["padded_lower"] = np.inf  # has the pairs found anew

    def forget_pairs(self) -> None:
        self.adopt(self.contacts[:0], 0, self.points[:0], 0)
        self.colliders["padded_lower"], self.colliders["first_contact"] = np.inf, -1

    def lasting_arrays(self) -> tuple[Any, ...]:
        return self.colliders, self.tree, self.pairing.exclusions

    def finish_substep(self) -> None:
        if self._can_bounce:
            arm_rebounds(self.pairs, self.touching, self.touching_count)

    def _make_room_for_finds(self, count: int) -> None:
        if count >= len(self._search.finds):
            self._search = self._search._replace(finds=renewed(self._search.finds, count + 1))

    def _add_pairs(self, bodies: Any, clock: Any) -> bool:
        known = self.contact_count
        self._make_room_for_finds(int(clock["pair_budget"][0]) - known)
        added, reserved = grow_boxes(
            bodies, self._search, self.pairing, self._is_leaving, clock, known, self.reserved_points
        )
        if added > 0:
            if known + added > _MOST_PAIRS_HELD_TWICE:
                contacts = with_room(self.contacts, known, known + added)
                points = with_room(self.points, self.reserved_points, reserved)
            else:
                contacts, points = grown(self.contacts, known + added), grown(self.points, reserved)
            self._use(contacts, known + added, points, reserved)
            self._begin_pairs(added, self.contacts, self.points, known)
        return added >= 0

    def _find_pairs(self, bodies: Any, clock: Any) -> None:
        listed = self.listed_count = pad_all(bodies, self.colliders, self._is_leaving, clock, self._bounds)
        build_tree(self._bounds[:listed], self.tree)
        contacts, points, tasks = self.contacts, self.points, (2 * listed - 2) // NODES_PER_TASK + 1
        self._team.run(listed // _SEARCHES_PER_THREAD, find_pairs, bodies, self._search, self.pairing, contacts)
        self._make_room_for_finds(sum(self._search.counts[:tasks].tolist()))
        count, reserved = list_pairs(bodies, self._search, self.pairing, contacts, tasks, clock)
        if count > _MOST_PAIRS_HELD_TWICE:
            del contacts, points
            self._renew_in_place(count, reserved)
            return
        # With room for the pairs that will be added until the next time, so that they need no copy.
        budget = int(clock["pair_budget"][0])
        room = renewed(self._spare_points, reserved * budget // max(count, 1))
        self._use(renewed(self._spare_contacts, budget), count, room, reserved)
        self._spare_contacts, self._spare_points = contacts, points
        if count:
            self._begin_pairs(count, contacts, points, 0)

    def _renew_in_place(self, count: int, reserved: int) -> None:
        self._spare_contacts, self._spare_points = zeros(Contact, 0), zeros(ContactPoint, 0)
        finds = self._search.finds[:count]
        packed = pack_points(finds, self.contacts, self.points)
        # A new buffer gives back the old one's memory now, and takes its own only as it is written to.
        self.points = with_room(self._spare_points, 0, reserved)
        self.pairs = self.pairs._replace(points=self.points)
        contacts = with_room(self.contacts, self.contact_count, count)
        move_into_order(finds, contacts)
        self._use(contacts, count, self.points, reserved)
        self._begin_pairs(count, contacts, packed, 0)

    def _begin_pairs(self, count: int, old_contacts: Any, old_points: Any, first: int) -> None:
        known = (self._search.finds, count, self.pairing, old_contacts, old_points, self.pairs, first)
        self._team.run(count // _PAIRS_PER_THREAD, begin_pairs, *known)

    def _use(self, contacts: Any, count: int, points: Any, reserved_points: int) -> None:
        self.contacts, self.contact_count = contacts, count
        self.points, self.reserved_points = points, reserved_points
        self.touching, pairs = grown(self.touching, count + 1), self.pairs
        watches, links = grown(pairs.watches, count), renewed(pairs.links, count)
        self.pairs = Pairs(self.colliders, pairs.leads, contacts, watches, links, points, self.rules)

    def adopt(self, contacts: Any, count: int, points: Any, reserved_points: int) -> None:
        """From a snapshot."""
        self._use(contacts, count, points, reserved_points)
        self.touching_count, self.pairs.watches["is_touching"] = 0, False
        for name in ("quiet_until", "collider_a", "collider_b", "phase"):
            self.pairs.watches[name][:count] = contacts[name][:count]
