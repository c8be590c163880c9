"""Owns the arrays of bodies and rows: first the lasting ones, then the transient ones, then the contacts' rows."""

from __future__ import annotations

from collections.abc import Sequence
from operator import add
from typing import Any

from ..jit import grown, zeros
from ..math.vectors import Vec6
from .rows import Block, Row, Rows, Slot
from .state import Rigid
from .transients import Transients, Usage


def _blank_particle() -> Any:
    body = zeros(Rigid, 1)
    body["is_dynamic"] = body["may_be_dynamic"] = body["is_jointed"] = body["is_locked"] = True
    body["orientation"] = body["next_orientation"] = body["origin_orientation"] = (1.0, 0.0, 0.0, 0.0)
    body["freedom"] = (1.0, 1.0, 1.0, 0.0, 0.0, 0.0)
    body["leader"] = body["next_member"] = -1
    return body


class RowStore:
    def __init__(self, bodies: Any) -> None:
        self.system = Rows(zeros(Block, 0), zeros(Slot, 0), zeros(Row, 0), zeros(Vec6, 0))
        # The lasting bodies, and those with the transient ones. The arrays move when they grow.
        self.bodies = self.all_bodies = bodies
        # How many blocks, slots, rows and Jacobian entries last, and how many the features have in this substep.
        self.lasting = self.used = (0, 0, 0, 0)
        self._usage, self._reserved = zeros(Usage, 1), [0, 0, 0, 0]
        self._reserved_bodies = 0
        self.room = Transients(bodies, self.system, self._usage, _blank_particle(), zeros(Row, 1))

    def _reserve(self, used: Sequence[int], extra: Sequence[int]) -> None:
        self.system = Rows(
            *(grown(array, taken + more) for array, taken, more in zip(self.system, used, extra, strict=True))
        )
        self.room = self.room._replace(system=self.system)

    def add_block(self, bodies: Sequence[int], angular: Sequence[bool], size: float, solve_type: int) -> int:
        """Reserve a row for each item of `angular`, which says whether it measures an angle."""
        index, slot, row, entry = self.lasting
        self._reserve(self.lasting, (1, len(bodies), len(angular), len(bodies) * len(angular)))
        block: Any = self.system.blocks[index]
        block["first_row"], block["row_count"] = row, len(angular)
        block["first_slot"], block["slot_count"] = slot, len(bodies)
        block["first_entry"], block["size"], block["solve_type"] = entry, size, solve_type
        self.system.slots["body"][slot : slot + len(bodies)] = bodies
        self.system.rows["is_angular"][row : row + len(angular)] = angular
        self.lasting = (index + 1, slot + len(bodies), row + len(angular), entry + len(bodies) * len(angular))
        self.used = self.lasting
        return index

    def reserve_transient_pairs(self, blocks: int, rows: int) -> None:
        """In a feature's `start`: the most blocks of two bodies, and rows in all, that it adds in a substep."""
        self._reserved = list(map(add, self._reserved, (blocks, 2 * blocks, rows, 2 * rows)))
        self._reserve(self.lasting, self._reserved)

    def reserve_transient_bodies(self, count: int) -> None:
        """In a feature's `start`: the most that it adds in a substep."""
        self._reserved_bodies += count
        self.make_room_for_transients(0, 0, 0, 0, 0)

    def make_room_for_transients(self, bodies: int, blocks: int, slots: int, rows: int, entries: int) -> None:
        """Room for this many in a substep, beside the lasting and the reserved ones."""
        self._reserve(self.lasting, list(map(add, self._reserved, (blocks, slots, rows, entries))))
        storage = grown(self.room.bodies, len(self.bodies) + self._reserved_bodies + bodies)
        self.bodies, self.all_bodies = storage[: len(self.bodies)], storage[: len(self.all_bodies)]
        self.room = self.room._replace(bodies=storage)

    def drop_transients(self) -> None:
        self._usage[0] = (len(self.bodies), *self.lasting)

    def count_transients(self) -> None:
        usage = self._usage.item(0)
        self.all_bodies, self.used = self.room.bodies[: usage[0]], usage[1:]

    def make_room_for_contacts(self, contact_count: int, row_count: int) -> None:
        blocks, slots, rows, jacobian = self.system
        used_blocks, used_slots, used_rows, used_entries = self.used
        if (
            used_blocks + contact_count > len(blocks)
            or used_slots + 2 * contact_count > len(slots)
            or used_rows + row_count > len(rows)
            or used_entries + 2 * row_count > len(jacobian)
        ):
            self._reserve(self.used, (contact_count, 2 * contact_count, row_count, 2 * row_count))

    def lasting_arrays(self) -> list[Any]:
        arrays: tuple[Any, ...] = self.system
        return [array[:used] for array, used in zip(arrays, self.lasting, strict=True)]
