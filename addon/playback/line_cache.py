"""Keeps the traces of a rig's lines at the steps on each side of every frame."""

from __future__ import annotations

import math
from functools import lru_cache

import bpy

from ...solver import Simulation
from ..renderers.table import Row, make_row
from ..renderers.traces import Trace, smoothed, travel
from ..translate.rig import Rig
from .cache_store import CacheStore
from .step_log import StepLog

# Of two traces and a reading.
_BYTES_PER_POINT = 220
_ROUNDING = 1e-6


def line_bytes(rig: Rig, last_frame: float) -> int:
    points = sum(line.point_count for line in rig.lines.values())
    return int(_BYTES_PER_POINT * points * (1 + rig.timeline.scene_frames_to(last_frame)))


class LineCache:
    """Frames are the scene's, counted from the start."""

    def __init__(self, rig: Rig, store: CacheStore) -> None:
        self._store = store
        self._rig, self._next_frame, self._last_step = rig, 0, -1
        self._traces = StepLog(store)
        # A frame is needed for its own row and for its neighbours'.
        self._trace_at = lru_cache(4 * len(rig.lines))(self._blend)

    def follow(self, rig: Rig) -> None:
        """Go on with another translation of the same objects."""
        self._rig = rig

    def _steps_at(self, frame: int) -> float:
        return float(self._rig.timeline.steps_at(self._rig.timeline.frame_of_scene_frame(frame)))

    def record(self, simulation: Simulation, step: int) -> None:
        """Called at every step."""
        if not self._rig.lines or step + 1 <= self._steps_at(self._next_frame) + _ROUNDING:
            return
        before = self._traces.get(self._last_step, {})
        traces = {obj: line.trace(simulation, before.get(obj)) for obj, line in self._rig.lines.items()}
        self._traces.add(step, traces)
        self._last_step = step
        while self._steps_at(self._next_frame) <= step + _ROUNDING:
            self._next_frame += 1

    @property
    def traces(self) -> dict[int, dict[bpy.types.Object, Trace]]:
        """All of them, for a checkpoint."""
        return dict(self._traces)

    @traces.setter
    def traces(self, traces: dict[int, dict[bpy.types.Object, Trace]]) -> None:
        self._traces = StepLog(self._store)
        for step in sorted(traces):
            self._traces.add(step, traces[step])

    @property
    def frame_count(self) -> int:
        return self._next_frame

    def _blend(self, obj: bpy.types.Object, frame: int) -> Trace:
        steps = self._steps_at(frame)
        before = math.floor(steps + _ROUNDING)
        trace = smoothed(self._traces[before][obj])
        if steps - before <= _ROUNDING:
            return trace
        return trace._replace(
            points=trace.points + (steps - before) * travel(trace, smoothed(self._traces[before + 1][obj]))
        )

    def row(self, obj: bpy.types.Object, frame: int, last_frame: int) -> Row:
        """The line stands still before the first frame and after the last."""
        last = min(last_frame, self.frame_count - 1)
        return make_row(lambda index: self._trace_at(obj, min(max(index, 0), last)), frame, self._rig.metres_per_unit)
