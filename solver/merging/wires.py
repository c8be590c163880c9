"""Wires sleep with their machines, or by themselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..dynamics.world import World
from ..model import Model
from ..wire.feature import Wires
from ..wire.strand import Strand
from .machines import is_wire_roused
from .records import STILL_REVIEWS, Scene


class SleepingWires:
    def __init__(self, model: Model, world: World) -> None:
        wires, self._world = world.feature(Wires), world
        self._properties = {
            strand: wire.merge_properties or model.merge_properties
            for wire, strand in (wires.strands if wires else {}).items()
        }
        self._islands: dict[Strand, int] = {}
        self.are_any = wires is not None

    def review(self, restless: Any) -> bool:
        """Marks the islands that a wire keeps awake. Returns whether any wire is ready to sleep."""
        self._islands = {}
        for strand, properties in self._properties.items():
            record, winches = strand.record, strand.arrays.winches
            if record["is_asleep"]:
                continue
            knots = strand.arrays.knots[: record["knot_count"]]
            islands = set(self._world.rows.all_bodies["island"][knots["body"]].tolist()) - {-1}
            is_calm = properties.may_merge and len(islands) == 1 and not (winches["enabled"] * winches["speed"]).any()
            record["still"] = record["still"] + 1 if is_calm and not restless[min(islands)] else 0
            if record["still"] >= STILL_REVIEWS:
                self._islands[strand] = min(islands)
            else:
                restless[list(islands)] = True
        return bool(self._islands)

    def put_to_sleep(self, restless: Any, firsts: Any) -> None:
        for strand, island in self._islands.items():
            if not restless[island]:
                strand.record["is_asleep"], strand.record["is_roused"], strand.record["sleeps_with"] = (
                    True,
                    False,
                    firsts[island],
                )
                strand.points["velocity_before"] = strand.points["velocity_after"] = strand.points["slip"] = 0.0

    def _wake(self, strand: Strand) -> None:
        strand.record["is_asleep"], strand.record["still"] = False, 0
        if strand.record["sleeps_with"] >= 0 and self._world.bodies["is_resting"][strand.record["sleeps_with"]]:
            self._world.disturb(int(strand.record["sleeps_with"]))

    def follow_bodies(self) -> None:
        for strand in self._properties:
            first = strand.record["sleeps_with"]
            if strand.record["is_asleep"] and first >= 0 and not self._world.bodies["is_resting"][first]:
                self._wake(strand)

    def rouse_all(self, body: int) -> None:
        """A sleeping wire does not know what it lies on."""
        if not self._world.bodies["is_dynamic"][body]:
            for strand in self._properties:
                strand.record["is_roused"] = True

    def watch(self, scene: Callable[[], Scene]) -> None:
        for strand, properties in self._properties.items():
            if strand.record["is_asleep"] and (
                strand.record["is_roused"]
                or (
                    properties.may_split
                    and is_wire_roused(scene(), strand.arrays, strand.around.frictions, properties.contact.impact_speed)
                )
            ):
                self._wake(strand)
