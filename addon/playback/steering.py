"""Reads a rig's animation ahead of the simulation, and says what is due on each step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from ...solver import Simulation
from ..sampling import sampler
from ..translate.rig import Rig

# Controls are read this many steps ahead, which spreads the cost of setting up a sampler.
_STEPS_PER_READING = 240


class RigSteering:
    """Playing, baking and exporting all steer through this, so they make the same calls and give the same bits."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._readings: list[np.ndarray] = []
        self._is_news: list[list[bool]] = []
        self._read = range(0)

    def prepare(self, step: int) -> None:
        """Read from Blender what the step will need."""
        if self._rig.controls and step not in self._read:
            self._read_controls(step - step % _STEPS_PER_READING)
        for feed in self._rig.feeds:
            feed.prepare(step)

    def due(self, step: int) -> Iterator[tuple[int, Callable[[Simulation], None]]]:
        """What steers a prepared step, each after its place among the rig's controls and feeds."""
        row, controls = step - self._read.start, self._rig.controls
        for place, (control, values, is_news) in enumerate(zip(controls, self._readings, self._is_news, strict=True)):
            if is_news[row]:
                yield place, partial(control.apply, before=values[row], after=values[row + 1])
        for place, feed in enumerate(self._rig.feeds, len(controls)):
            yield place, partial(feed.apply, step=step)

    def _read_controls(self, first: int) -> None:
        rig = self._rig
        sources = [source for control in rig.controls for source in control.sources]
        with sampler(rig.scene, rig.blocks, sources) as evaluate:
            steps = range(first, first + _STEPS_PER_READING + 1)
            depsgraphs = (evaluate(rig.timeline.frame_at(step)) for step in steps)
            rows = [[control.read(depsgraph) for control in rig.controls] for depsgraph in depsgraphs]
        self._readings = [np.array(column, float) for column in zip(*rows, strict=True)]
        # A step that has the same readings at its ends as the one before needs no steering.
        self._is_news = [
            [True, *((values[2:] != values[1:-1]) | (values[1:-1] != values[:-2])).any(1).tolist()]
            for values in self._readings
        ]
        self._read = steps[:-1]
