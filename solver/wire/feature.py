"""A model's wires in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..model import Model
from .grooves import find_wheels
from .kernels import advance_wire, cut_wire, find_break, look_ahead_wire, review_wire, tend_wire, write_wire_rows
from .laying import measure_drops, push_out_of_shapes
from .model import AroundNode, FreeNode, Wire
from .start import lay
from .strand import Strand

# The most that one point adds to a substep, in water and air too: bodies, blocks, slots, rows and Jacobian entries.
_USAGE_PER_POINT = (1, 9, 22, 22, 54)


class Wires(Feature):
    kernels = (
        tend_wire,
        write_wire_rows,
        advance_wire,
        push_out_of_shapes,
        look_ahead_wire,
        review_wire,
        find_break,
        cut_wire,
        measure_drops,
    )
    has_transients = True
    looks_everywhere = True

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.wires)

    def __init__(self, model: Model, world: World) -> None:
        self._model, self._world, self._room = model, world, 0
        self.strands: dict[Wire, Strand] = {}
        held = (node for wire in model.wires for node in wire.route if not isinstance(node, FreeNode | AroundNode))
        world.bodies["is_jointed"][[world.index_of(node.body) for node in held]] = True

    def start(self) -> None:
        world = self._world
        world.detector.place(world.bodies, world.clock)
        wheels = find_wheels(world.detector.colliders, world.detector.geometry, self._model.wires)
        self.strands = {wire: Strand(wire, self._model, world, wheels) for wire in self._model.wires}
        self._strands = list(self.strands.values())
        self._breakable = [strand for strand in self._strands if strand.wire.break_tension < math.inf]
        for strand in self._strands:
            lay(strand)

    def state(self) -> Iterator[Any]:
        for strand in self._strands:
            yield from (strand.arrays.wire, strand.arrays.winches)

    def copy_growing_state(self) -> list[Any]:
        return [strand.points.copy() for strand in self._strands]

    def restore(self, growing_state: list[Any]) -> None:
        for strand, points in zip(self._strands, growing_state, strict=True):
            strand.make_room(len(points) + 16)
            strand.count = len(points)
            strand.points[:] = points

    def _make_room(self, count: int) -> None:
        self._room = count + count // 4
        self._world.rows.make_room_for_transients(*(self._room * usage for usage in _USAGE_PER_POINT))
        for strand in self._strands:
            strand.around = strand.around._replace(bodies=self._world.rows.room.bodies)

    def write_rows(self) -> None:
        count, self._awake = 0, [strand for strand in self._strands if not strand.record["is_asleep"]]
        for strand in self._awake:
            count += strand.count
        if count > self._room:
            self._make_room(count)
        for strand in self._awake:
            write_wire_rows(strand.around, strand.arrays, self._world.rows.room, self._world.clock)

    def look_ahead(self) -> None:
        for strand in self._awake:
            look_ahead_wire(strand.around, strand.arrays, self._world.rows.system, self._world.clock)

    def adapts(self) -> bool:
        has_adapted = False
        for strand in self._awake:
            if review_wire(strand.around, strand.arrays, self._world.rows.system, self._world.clock):
                strand.tend(0.0)
                has_adapted = True
        return has_adapted

    def rejects_substep(self) -> bool:
        for strand in self._breakable:
            if not (strand.record["is_broken"] or strand.record["is_asleep"]):
                segment = find_break(strand.arrays, self._world.rows.system, self._world.clock)
                if segment >= 0:
                    strand.record["is_broken"] = True
                    strand.cut(segment, 0.5)
                    return True
        return False

    def finish_substep(self) -> None:
        clock = self._world.clock
        for strand in self._awake:
            strand.tend(advance_wire(strand.around, strand.arrays, self._world.rows.system, clock))

    def owner_of(self, transient_body: int) -> str | None:
        owners = (
            each for each in self._strands if each.record["first_body"] <= transient_body < each.record["end_body"]
        )
        return next((strand.wire.name for strand in owners), None)
