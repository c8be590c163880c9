"""Owns the arrays of rows: first the features' lasting blocks, then each substep's contacts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..jit import grown, zeros
from ..math.vectors import Vec6
from .rows import Block, Row, Rows, Slot


class RowStore:
    def __init__(self) -> None:
        self.system = Rows(zeros(Block, 0), zeros(Slot, 0), zeros(Row, 0), zeros(Vec6, 0))
        # How many blocks, slots, rows and Jacobian entries the features have.
        self.lasting = (0, 0, 0, 0)

    def _reserve(self, extra: tuple[int, int, int, int]) -> None:
        self.system = Rows(
            *(grown(array, used + more) for array, used, more in zip(self.system, self.lasting, extra, strict=True))
        )

    def add_block(self, bodies: Sequence[int], angular: Sequence[bool], size: float, solve_type: int) -> int:
        """Reserve a row for each item of `angular`, which says whether it measures an angle."""
        index, slot, row, entry = self.lasting
        self._reserve((1, len(bodies), len(angular), len(bodies) * len(angular)))
        block: Any = self.system.blocks[index]
        block["first_row"], block["row_count"] = row, len(angular)
        block["first_slot"], block["slot_count"] = slot, len(bodies)
        block["first_entry"], block["size"], block["solve_type"] = entry, size, solve_type
        self.system.slots["body"][slot : slot + len(bodies)] = bodies
        self.system.rows["is_angular"][row : row + len(angular)] = angular
        self.lasting = (index + 1, slot + len(bodies), row + len(angular), entry + len(bodies) * len(angular))
        return index

    def make_room_for_contacts(self, contact_count: int, row_count: int) -> None:
        blocks, slots, rows, jacobian = self.system
        used_blocks, used_slots, used_rows, used_entries = self.lasting
        if (
            used_blocks + contact_count > len(blocks)
            or used_slots + 2 * contact_count > len(slots)
            or used_rows + row_count > len(rows)
            or used_entries + 2 * row_count > len(jacobian)
        ):
            self._reserve((contact_count, 2 * contact_count, row_count, 2 * row_count))

    def lasting_arrays(self) -> list[Any]:
        arrays: tuple[Any, ...] = self.system
        return [array[:used] for array, used in zip(arrays, self.lasting, strict=True)]
