"""Runs the collision stages and owns their buffers."""

from __future__ import annotations

from typing import Any

from ..jit import grown, zeros
from ..jit.functions import Kernel
from .broad_phase import PairFilter, find_pairs, place_colliders
from .clipping import make_scratch
from .convex import collide_convex
from .mesh import collide_meshes
from .persistence import arm_rebounds, list_stale_contacts, place_points
from .records import MESH, Bounds, Contact, ContactPoint, Geometry, TreeNode
from .tree import build_tree

KERNELS = (place_colliders, build_tree, find_pairs, list_stale_contacts, place_points, arm_rebounds, collide_convex)
MESH_KERNELS = (collide_meshes,)


class Detector:
    def __init__(self, colliders: Any, geometry: Geometry, allowed: PairFilter) -> None:
        self.colliders = colliders
        self.contacts, self.points = zeros(Contact, 0), zeros(ContactPoint, 0)
        self.contact_count = self.reserved_points = 0
        # The contacts that have points in this substep.
        self.touching = zeros(int, 0)
        self.touching_count = self.point_count = 0

        self._geometry, self._allowed = geometry, allowed
        self._narrow_phases: list[Kernel[..., None]] = [collide_convex]
        if (colliders["kind"] == MESH).any():
            self._narrow_phases += MESH_KERNELS
        self._can_bounce = bool((colliders["restitution"] > 0).any())
        self._bounds, self._nodes = zeros(Bounds, len(colliders)), zeros(TreeNode, 2 * len(colliders))
        self._spare_contacts, self._spare_points = zeros(Contact, 0), zeros(ContactPoint, 0)
        self._stale = zeros(int, 0)
        self._scratch = make_scratch()

    def detect(self, bodies: Any, clock: Any) -> None:
        if len(self.colliders) < 2:
            return
        if place_colliders(bodies, self.colliders, clock, self._bounds):
            self._find_pairs(bodies)
        colliders, contacts, count = self.colliders, self.contacts, self.contact_count
        if stale_count := count and list_stale_contacts(bodies, colliders, contacts, count, clock, self._stale):
            for collide in self._narrow_phases:
                collide(colliders, self._geometry, contacts, self.points, self._stale, stale_count, self._scratch)
        self.touching_count, self.point_count = place_points(
            bodies, colliders, contacts, count, self.points, clock, self.touching
        )

    def finish_substep(self) -> None:
        if self._can_bounce:
            arm_rebounds(self.contacts, self.touching, self.touching_count, self.points)

    def _find_pairs(self, bodies: Any) -> None:
        build_tree(self._bounds, self._nodes)
        contacts, points = self._spare_contacts, self._spare_points
        while True:
            count, reserved = find_pairs(
                bodies, self.colliders, self._nodes, self._allowed, self.contacts, self.points, contacts, points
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
