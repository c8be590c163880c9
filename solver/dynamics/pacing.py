"""Chooses how long substeps are: a step is divided where motion is hard, and two are taken as one by a calm crowd."""

from __future__ import annotations

import math
from typing import Any

from ..jit import Record, zeros

# The substeps are halved after this many steps in a row whose strain would have allowed it.
_CALM_STEPS = 6
_CALM_STRAIN = 0.35
# In steps: how long a crowd must have been fit for double steps, and how much longer after one has failed.
_FIT_STEPS, _BACKOFF = 4, 60


class Pace(Record):
    steps: int
    substeps: int
    calm_steps: int
    fit_steps: int
    # The bodies have yet to make the second half of a double step's motion.
    is_halfway: int


_STEPS, _SUBSTEPS, _CALM, _FIT, _IS_HALFWAY = range(5)


class Pacer:
    def __init__(self, max_substeps: int) -> None:
        self.pace = zeros(Pace, 1)
        self.pace["substeps"] = 1
        # Substeps are halved and doubled.
        self.max_substeps = 1 << (int(max_substeps).bit_length() - 1)
        # Every step reads and writes these, and numpy is slow to find a field by its name.
        self._fields: Any = self.pace.view(int).data

    @property
    def steps(self) -> int:
        return self._fields[_STEPS]

    @property
    def substeps(self) -> int:
        return self._fields[_SUBSTEPS]

    @property
    def is_halfway(self) -> bool:
        return bool(self._fields[_IS_HALFWAY])

    @property
    def is_due_to_double(self) -> bool:
        """Double steps begin on even ones, so that most frames fall on their ends."""
        return self._fields[_FIT] >= _FIT_STEPS and self._fields[_STEPS] % 2 == 0

    def division_for(self, strain: float, substeps: int) -> int:
        """Into how many a substep with this strain is to be divided."""
        return min(2 ** math.ceil(math.log2(min(strain, self.max_substeps))), self.max_substeps // substeps)

    def count_step(self, substeps: int, worst_strain: float) -> None:
        fields = self._fields
        fields[_STEPS] += 1
        if substeps > 1:
            calm_steps = fields[_CALM] + 1 if worst_strain < _CALM_STRAIN else 0
            fields[_SUBSTEPS], fields[_CALM] = (
                (substeps // 2, 0) if calm_steps == _CALM_STEPS else (substeps, calm_steps)
            )

    def count_half(self, *, is_first: bool) -> None:
        self._fields[_STEPS] += 1
        self._fields[_IS_HALFWAY] = is_first

    def note_fitness(self, is_fit: bool) -> None:
        fields = self._fields
        fields[_FIT] = min(fields[_FIT] + 1, _FIT_STEPS if is_fit and fields[_SUBSTEPS] == 1 else 0)

    def back_off(self) -> None:
        self._fields[_FIT] = -_BACKOFF

    def interrupt(self) -> None:
        """The next step is solved, from where the bodies are. Halfway, their velocities belong to that moment."""
        self._fields[_FIT] = self._fields[_IS_HALFWAY] = 0
