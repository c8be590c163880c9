"""Runs the collision stages and owns their buffers."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..jit import grown, zeros
from ..jit.functions import Kernel
from .body_reduction import reduce_by_body
from .broad_phase import find_pairs, place_colliders
from .concave import collide_concave
from .convex import collide_convex
from .mesh_pairs import collide_mesh_pairs
from .pairing import Pairing
from .persistence import add_contact_forces, arm_rebounds, list_stale_contacts, place_points
from .records import MESH, Bounds, Contact, ContactPoint, Geometry, TreeNode
from .scratch import make_scratch
from .tree import build_tree

KERNELS = (
    place_colliders,
    build_tree,
    find_pairs,
    list_stale_contacts,
    place_points,
    arm_rebounds,
    add_contact_forces,
    collide_convex,
)


class Detector:
    def __init__(self, colliders: Any, geometry: Geometry, pairing: Pairing, has_moving_surfaces: bool) -> None:
        self.colliders, self.rules = colliders, pairing.rules
        self.contacts, self.points = zeros(Contact, 0), zeros(ContactPoint, 0)
        self.contact_count = self.reserved_points = 0
        # The contacts that have points in this substep.
        self.touching = zeros(int, 0)
        self.touching_count = self.point_count = 0

        self.geometry, self.pairing = geometry, pairing
        is_mesh = colliders["kind"] == MESH
        self._narrow_phases: list[Kernel[..., float]] = [collide_convex]
        if is_mesh.any() or colliders["wall"].any():
            self._narrow_phases.append(collide_concave)
        if is_mesh.any() and has_moving_surfaces:
            self._narrow_phases.append(collide_mesh_pairs)
        self._reduces_by_body = bool(self.rules["is_reduced_by_body"].any())
        self._can_bounce = bool(colliders["restitution"].any() or self.rules["restitution"].any())
        self._bounds, self.tree = zeros(Bounds, len(colliders)), zeros(TreeNode, 2 * len(colliders))
        self._spare_contacts, self._spare_points = zeros(Contact, 0), zeros(ContactPoint, 0)
        self._stale = zeros(int, 0)
        self._scratch = make_scratch()

    def place(self, bodies: Any, clock: Any) -> None:
        """Bring the colliders, their tree and the list of pairs up to the bodies' poses."""
        if len(self.colliders) and (count := place_colliders(bodies, self.colliders, clock, self._bounds)) >= 0:
            self._find_pairs(bodies, count)

    def detect(self, bodies: Any, clock: Any) -> float:
        """Returns the strain: above 1, thin concave shapes meet too fast for this substep."""
        strain = 0.0
        self.place(bodies, clock)
        colliders, contacts, count = self.colliders, self.contacts, self.contact_count
        if stale_count := count and list_stale_contacts(bodies, colliders, contacts, count, clock, self._stale):
            for collide in self._narrow_phases:
                own = collide(colliders, self.geometry, contacts, self.points, self._stale, stale_count, self._scratch)
                strain = max(strain, own)
        self.touching_count, self.point_count = place_points(
            bodies, colliders, contacts, count, self.points, clock, self.touching
        )
        if self._reduces_by_body:
            self._reduce_by_body()
        return strain

    def _reduce_by_body(self) -> None:
        touching = self.touching[: self.touching_count]
        touching[:] = touching[np.lexsort([self.contacts[name][touching] for name in ("rule", "body_a", "body_b")])]
        self.touching_count = reduce_by_body(
            self.contacts, touching, len(touching), self.points, self.rules, self._scratch
        )

    def change_exclusion(self, key: int, change: int) -> None:
        exclusions = self.pairing.exclusions
        exclusions["reasons"][np.searchsorted(exclusions["key"], key)] += change
        self.colliders["padded_lower"] = np.inf  # has the pairs found anew

    def lasting_arrays(self) -> tuple[Any, ...]:
        return self.colliders, self.tree, self.pairing.exclusions

    def finish_substep(self) -> None:
        if self._can_bounce:
            arm_rebounds(self.contacts, self.touching, self.touching_count, self.points)

    def _find_pairs(self, bodies: Any, collider_count: int) -> None:
        build_tree(self._bounds[:collider_count], self.tree)
        contacts, points = self._spare_contacts, self._spare_points
        while True:
            count, reserved = find_pairs(
                bodies, self.colliders, self.tree, self.pairing, self.contacts, self.points, contacts, points
            )
            if count <= len(contacts) and reserved <= len(points):
                break
            contacts, points = grown(contacts, count), grown(points, reserved)
        self._spare_contacts, self._spare_points = self.contacts, self.points
        self.adopt(contacts, count, points, reserved)

    def adopt(self, contacts: Any, count: int, points: Any, reserved_points: int) -> None:
        self.contacts, self.contact_count = contacts, count
        self.points, self.reserved_points = points, reserved_points
        self._stale, self.touching = grown(self._stale, count), grown(self.touching, count)
