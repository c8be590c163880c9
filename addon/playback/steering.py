"""Reads a rig's animation ahead of the simulation, and says what is due on each step."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import bpy
import numpy as np

from ...solver import Simulation
from ..sampling import sampler
from ..translate.rig import Rig

# Controls are read this many steps ahead, which spreads the cost of setting up a sampler.
_STEPS_PER_READING = 240


class _Readings(NamedTuple):
    """Of one control: a row for the start of each step, and one more."""

    steps: range
    values: np.ndarray
    # A step that has the same readings at its ends as the one before needs no steering.
    is_news: list[bool]


_UNREAD = _Readings(range(0), np.empty(0), [])


class RigSteering:
    """Playing, baking and exporting all steer through this, so they make the same calls and give the same bits.

    Only `prepare` touches Blender. Where one reading ends and the next begins has no effect on the calls.
    """

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        # By the control's place in the rig.
        self._readings: dict[int, _Readings] = {}
        # On this step every control is due.
        self._first_step = 0

    def is_prepared(self, step: int) -> bool:
        return not self._unread(step) and all(feed.is_prepared(step) for feed in self._rig.feeds)

    def prepare(self, step: int) -> None:
        """Read from Blender what the step will need."""
        if unread := self._unread(step):
            self._read(unread, range(step, step + _STEPS_PER_READING))
        for feed in self._rig.feeds:
            feed.prepare(step)

    def due(self, step: int) -> Iterator[tuple[int, Callable[[Simulation], None]]]:
        """What steers a prepared step, each after its place among the rig's controls and feeds."""
        controls = self._rig.controls
        for place, control in enumerate(controls):
            steps, values, is_news = self._readings[place]
            row = step - steps.start
            if is_news[row] or step == self._first_step:
                yield place, partial(control.apply, before=values[row], after=values[row + 1])
        for place, feed in enumerate(self._rig.feeds, len(controls)):
            yield place, partial(feed.apply, step=step)

    def _unread(self, step: int) -> list[int]:
        places = range(len(self._rig.controls))
        return [place for place in places if step not in self._readings.get(place, _UNREAD).steps]

    def _read(self, places: Sequence[int], steps: range) -> None:
        rig = self._rig
        sources = [source for place in places for source in rig.controls[place].sources]
        with sampler(rig.scene, rig.blocks, sources) as evaluate:
            self._keep(places, steps, map(evaluate, self._frames_around(steps)))

    def _frames_around(self, steps: range) -> list[float]:
        return [self._rig.timeline.frame_at(step) for step in range(steps.start - 1, steps.stop + 1)]

    def _keep(self, places: Sequence[int], steps: range, depsgraphs: Iterable[bpy.types.Depsgraph]) -> None:
        """`depsgraphs` are on `_frames_around` the steps."""
        controls = [self._rig.controls[place] for place in places]
        rows = [[control.read(depsgraph) for control in controls] for depsgraph in depsgraphs]
        for place, column in zip(places, zip(*rows, strict=True), strict=True):
            values = np.array(column, float)
            changes = (values[1:] != values[:-1]).any(1)
            self._readings[place] = _Readings(steps, values[1:], (changes[1:] | changes[:-1]).tolist())
