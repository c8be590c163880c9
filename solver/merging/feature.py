"""Merging in a world. It looks at each step's result, so that a snapshot holds all that it goes by."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from ..bodies import Body
from ..cable.feature import Cables
from ..collision.records import Bounds, Contact, ContactPoint, TreeNode
from ..collision.tree import build_tree
from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..jit import grown, zeros
from ..joints.feature import Joints
from ..math import poses
from ..model import Model
from .arranging import arrange_groups, list_members, seat_idle_members
from .bonds import revive_bonds
from .carrying import carry_calm_bodies
from .machines import fold_calm_parts, is_wire_roused, put_to_sleep
from .model import MergeProperties
from .records import PROOFS, WORLD_GROUP, Bond, Group, Ledger, Merged, Proof, Prop, Rest, RowMark, Scene
from .reviewing import review_bodies
from .splitting import release_body
from .watching import has_jolts, pass_on_loads, take_blows, take_jolts, watch_merged, write_host_blocks
from .wires import SleepingWires

MAX_MOVING_HOSTS = 64
_REVIEW_SECONDS, _EXPOSURE_SECONDS = 1 / 30, 0.15


def _settings(properties: MergeProperties) -> dict[str, Any]:
    thresholds = {
        each.name: getattr(part, each.name) for part in (properties.contact, properties.joint) for each in fields(part)
    }
    return thresholds | {"may_merge": properties.may_merge, "may_split": properties.may_split}


class Merging(Feature):
    kernels = (
        *(review_bodies, carry_calm_bodies, fold_calm_parts, put_to_sleep, is_wire_roused),
        *(has_jolts, take_blows, take_jolts, watch_merged, pass_on_loads, write_host_blocks, release_body),
        *(seat_idle_members, arrange_groups, list_members, revive_bonds),
    )
    has_transients = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return model.merging

    @staticmethod
    def bodies_of(model: Model) -> list[Body]:
        """A lump for each group, which stands in for its idle members."""
        count = min(MAX_MOVING_HOSTS, len(model.bodies) + 4 * len(model.emitters))
        return [Body(name="Merged bodies", mass=1.0, field_weight=0.0) for _ in range(count + 1)]

    def __init__(self, model: Model, world: World) -> None:
        self.world, self._model, count = world, model, len(world.bodies)
        rests, ledger, lumps = (
            zeros(Rest, count),
            zeros(Ledger, 1),
            [world.index_of(body) for body in world.bodies_of[Merging]],
        )
        owners: dict[MergeProperties, list[int]] = {}
        for index, own in enumerate([*(body.merge_properties for body in model.bodies), None]):
            owners.setdefault(own or model.merge_properties, []).append(index)
        for properties, indices in owners.items():
            for name, value in _settings(properties).items():
                rests[name][indices] = value
        rests["first_bond"], rests["may_merge"][-1] = -1, True
        groups = zeros(Group, len(lumps) + 1)
        groups["host"], groups["lump"][WORLD_GROUP:], groups["least_reach"] = -1, lumps, 1e30
        groups["host"][WORLD_GROUP] = groups["last_host"][WORLD_GROUP] = ledger["world"] = count - 1
        groups["felt"][WORLD_GROUP] = groups["down"][WORLD_GROUP] = model.gravity
        world.bodies["group"][world.bodies["is_static"]] = WORLD_GROUP
        self._review_steps = max(1, round(_REVIEW_SECONDS / model.step))
        ledger["step_length"], ledger["review_seconds"] = model.step, self._review_steps * model.step
        ledger["exposure"], self._ledger = max(2, round(_EXPOSURE_SECONDS / model.step)), ledger[0]
        lasting = (ledger, rests, groups, zeros(Proof, PROOFS * len(groups)), zeros(RowMark, world.rows.lasting[2]))
        scratch = (zeros(TreeNode, 2 * count), zeros(Bounds, count), zeros(int, count))
        self.merged = Merged(
            *lasting, *scratch, zeros(Bond, 0), zeros(Contact, 0), zeros(ContactPoint, 0), zeros(Prop, 1)
        )
        self._restless, self._firsts = zeros(bool, 0), zeros(int, 0)

    def start(self) -> None:
        world, rests, system = self.world, self.merged.rests, self.world.rows.system
        colliders = world.detector.colliders
        reaches = np.linalg.norm(colliders["local_position"], axis=1) + colliders["reach"] + colliders["rounding"]
        rests["reach"], rests["is_jointed"] = world.bodies["radius"], world.bodies["is_jointed"]
        np.maximum.at(rests["reach"], colliders["body"], reaches + np.maximum(colliders["rest_offset"], 0.0))
        rests["is_restless"] = world.bodies["is_minor"] | world.bodies["is_wheel"]
        for kind, blocks in world.blocks_of.items():
            if blocks and kind not in (Joints, Cables):
                first, last = system.blocks[:][blocks[0]], system.blocks[:][blocks[-1]]
                rests["is_restless"][
                    system.slots["body"][first["first_slot"] : last["first_slot"] + last["slot_count"]]
                ] = True
        self._looks_everywhere = any(feature.looks_everywhere for feature in world.features)
        self._ledger["exposes_all"], self._wires = self._looks_everywhere, SleepingWires(self._model, world)
        world.rows.reserve_transient_pairs(len(self.merged.groups), 0)
        arrange_groups(self._scene(), self.merged, world.clock)
        self._count()

    def _scene(self) -> Scene:
        rows, detector = self.world.rows, self.world.detector
        contacts = (detector.contacts, detector.contact_count, detector.points)
        return Scene(
            rows.bodies, detector.colliders, detector.geometry, *contacts, rows.system, rows.lasting[0], rows.used[0]
        )

    def state(self) -> Iterator[Any]:
        yield from self.merged[:6]

    def copy_growing_state(self) -> list[Any]:
        merged, bonds = self.merged, self._ledger["bonds"]
        return [
            merged.bonds[:bonds].copy(),
            merged.contacts[:bonds].copy(),
            merged.points[: self._ledger["points"]].copy(),
        ]

    def restore(self, growing_state: list[Any]) -> None:
        bonds, contacts, points = (array.copy() for array in growing_state)
        self.merged = self.merged._replace(
            bonds=bonds, contacts=contacts, points=points, props=zeros(Prop, len(points) + 1)
        )
        self._count()

    def kept_contacts(self) -> tuple[Any, Any]:
        merged, count = self.merged, self._ledger["bonds"]
        alive = np.flatnonzero(merged.bonds["is_alive"][:count])
        contacts, bonds = merged.contacts[alive], merged.bonds[alive]
        counts, owners = contacts["point_count"], np.repeat(np.arange(len(alive)), contacts["point_count"])
        points = merged.points[np.arange(len(owners)) + (contacts["first_point"] - counts.cumsum() + counts)[owners]]
        contacts["first_point"] = counts.cumsum() - counts
        turns = poses.multiply(
            self.world.bodies["orientation"][merged.groups["last_host"][bonds["group"]]],
            bonds["turn"] * (1, -1, -1, -1),
        )
        for name in ("normal", "arm_a", "arm_b", "friction_force", "resisting_torque"):
            points[name] = poses.rotate(turns[owners], points[name])
        return contacts, points

    def _arrange(self) -> None:
        world, merged, scene = self.world, self.merged, self._scene()
        seat_idle_members(scene, merged)
        arrange_groups(scene, merged, world.clock)
        if merged.groups["needs_tree"].any():
            list_members(scene, merged)
            for group in merged.groups[merged.groups["needs_tree"] & (merged.groups["carried"] > 0)]:
                first = group["first_node"]
                build_tree(merged.bounds[first // 2 : first // 2 + group["carried"]], merged.nodes[first:])
            merged.groups["needs_tree"] = False
        world.detector.place(world.bodies, world.clock)
        revive_bonds(self._scene(), merged)
        self._wires.follow_bodies()
        self._count()

    def _count(self) -> None:
        """Reading a record costs more than these do in a step."""
        self._counts = dict(zip(self._ledger.dtype.names, self._ledger.item(), strict=True))

    def disturb(self, body: int) -> None:
        if self._ledger["merged"]:
            release_body(self._scene(), self.merged, body)
            if self._ledger["is_changed"]:
                self._arrange()
        self._wires.rouse_all(body)

    def refresh(self) -> None:
        if self._ledger["bonds"]:
            seat_idle_members(self._scene(), self.merged)

    def begin_step(self) -> None:
        if self._wires.are_any:
            self._wires.watch(self._scene)

    def write_loads(self) -> None:
        if self._looks_everywhere or self._counts["guests"]:
            pass_on_loads(self.world.rows.bodies, self.merged.rests, self.merged.groups)

    def reacts_to_contacts(self) -> bool:
        has_split = self._counts["exposed"] > 0 and take_blows(self._scene(), self.merged, self.world.clock)
        if has_split:
            self._arrange()
        return has_split

    def write_rows(self) -> None:
        if self._counts["loose_hosts"]:
            write_host_blocks(self.merged, self.world.rows.room)

    def adapts(self) -> bool:
        clock = self.world.clock
        is_jolted = self._counts["moving_hosts"] > 0 and has_jolts(self.world.rows.bodies, self.merged.groups, clock)
        has_split = is_jolted and take_jolts(self._scene(), self.merged, clock)
        if has_split:
            self._arrange()
        return has_split

    def finish_step(self) -> None:
        steps = self.world.steps
        is_changed = self._counts["merged"] > 0 and watch_merged(self._scene(), self.merged, self.world.clock, steps)
        if steps % self._review_steps == 0:
            self._ledger["step"] = steps
            self._review()
            is_changed = self._ledger["is_changed"]
        if is_changed:
            self._arrange()

    def _review(self) -> None:
        world, count = self.world, self.world.solvers.island_count
        self._restless, self._firsts = grown(self._restless, count), grown(self._firsts, count)
        restless, scene = self._restless[:count], self._scene()
        calm, still = review_bodies(scene, self.merged, world.rows.all_bodies, restless, world.clock)
        if self._wires.review(restless) or still:
            put_to_sleep(scene, self.merged, restless, self._firsts)
            self._wires.put_to_sleep(restless, self._firsts)
        if calm:
            merged, ledger, detector = self.merged, self._ledger, world.detector
            bonds, points = ledger["bonds"] + detector.contact_count, ledger["points"] + detector.reserved_points
            self.merged = merged._replace(
                bonds=grown(merged.bonds, bonds),
                contacts=grown(merged.contacts, bonds),
                points=grown(merged.points, points),
                props=grown(merged.props, points + 1),
            )
            carry_calm_bodies(scene, self.merged, world.clock)
            fold_calm_parts(scene, self.merged, world.clock)
