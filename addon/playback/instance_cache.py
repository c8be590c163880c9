"""Records the bodies of a rig's emitters on every frame, as the rows that their tables take."""

from __future__ import annotations

import math
from typing import NamedTuple

import bpy
import numpy as np

from ...solver import EmitterHandle, Simulation
from ...solver.math import poses
from ..emitter_readings import EmitterReading
from ..renderers.attributes import AHEAD, BEHIND, GROUP, ID, KIND, ROTATION, TURN_AHEAD, TURN_BEHIND
from ..renderers.instance_table import BYTES_PER_INSTANCE, blank_row
from ..renderers.table import Row
from ..translate.rig import Rig
from .cache_store import CacheStore

_ROUNDING = 1e-6


class Moment(NamedTuple):
    row: Row
    emitted_count: int
    emitted: float
    backlog: float


def forecast_instances(rig: Rig, first: float, last: float) -> float:
    """The sum over these frames of the bodies that are alive. With a sink, it is known only once they are simulated."""
    total = 0.0
    for emission in () if rig.model.sinks else rig.emitters.values():
        due = np.interp(np.linspace(first, last, 100), emission.frames, emission.due)
        total += np.minimum(due, emission.emitter.max_bodies).mean() * (max(last - first, 0) / rig.timeline.stretch + 1)
    return total


def _turned(rotations: np.ndarray, turns: np.ndarray) -> np.ndarray:
    halves = np.linalg.norm(turns, axis=1, keepdims=True) / 2
    return poses.multiply(np.hstack([np.cos(halves), turns / 2 * np.sinc(halves / math.pi)]), rotations)


def _turns_between(before: np.ndarray, after: np.ndarray, likely: np.ndarray) -> np.ndarray:
    """Rotation vectors. Of those that differ by whole turns, each is the one that is nearest to `likely`."""
    change = poses.multiply(after, before * (1, -1, -1, -1))
    sines = np.linalg.norm(change[:, 1:], axis=1, keepdims=True)
    axes, angles = change[:, 1:] / np.maximum(sines, 1e-20), 2 * np.arctan2(sines, change[:, :1])
    return axes * (angles + math.tau * np.rint(((axes * likely).sum(1, keepdims=True) - angles) / math.tau))


def _link(before: Row, after: Row) -> None:
    """A body that is in both rows moves straight from one to the other. The rest keep going as they were."""
    _, old, new = np.intersect1d(before[ID], after[ID], assume_unique=True, return_indices=True)
    travel = after["position"][new] - before["position"][old]
    likely = (before[TURN_AHEAD][old] + after[TURN_AHEAD][new]) / 2
    turn = _turns_between(before[ROTATION][old].astype(float), after[ROTATION][new].astype(float), likely)
    before[AHEAD][old], before[TURN_AHEAD][old] = travel, turn
    after[BEHIND][new], after[TURN_BEHIND][new] = -travel, -turn


class InstanceCache:
    """Frames are the scene's, counted from the start."""

    def __init__(self, rig: Rig, store: CacheStore) -> None:
        self._rig, self._store = rig, store
        self._seconds_per_frame = rig.timeline.stretch * rig.timeline.steps_per_frame * rig.model.step
        self.frame_count = self.byte_count = 0
        self.moments: dict[bpy.types.Object, list[Moment]] = {obj: [] for obj in rig.emitters}

    def follow(self, rig: Rig) -> None:
        """Go on with another translation of the same objects."""
        self._rig = rig

    def _row(self, handle: EmitterHandle, lead_seconds: float) -> Row:
        placed, (velocities, spins), metres = (
            handle.poses(),
            np.hsplit(handle.velocities(), 2),
            self._rig.metres_per_unit,
        )
        row = blank_row(len(placed))
        row["position"][:] = (placed[:, :3] - velocities * lead_seconds) / metres
        row[ROTATION][:] = _turned(placed[:, 3:], -spins * lead_seconds)
        row[AHEAD][:], row[TURN_AHEAD][:] = (
            velocities * self._seconds_per_frame / metres,
            spins * self._seconds_per_frame,
        )
        row[BEHIND][:], row[TURN_BEHIND][:] = -row[AHEAD], -row[TURN_AHEAD]
        row[ID][:], row[KIND][:], row[GROUP][:] = handle.ids(), handle.templates(), handle.merged_groups()
        return row

    def record(self, simulation: Simulation, step: int) -> None:
        """Called at every step. A frame is taken from the first that is not before it."""
        rig = self._rig
        while self.moments:
            lead = step - float(rig.timeline.steps_at(rig.timeline.frame_of_scene_frame(self.frame_count)))
            if lead < -_ROUNDING:
                return
            for obj, moments in self.moments.items():
                handle = simulation.emitter(rig.emitters[obj].emitter)
                row = self._row(handle, max(lead, 0.0) * rig.model.step)
                if moments:
                    _link(moments[-1].row, row)
                moments.append(Moment(self._store.keep(row), handle.count, handle.emitted, handle.backlog))
                self.byte_count += BYTES_PER_INSTANCE * len(row[ID])
            self.frame_count += 1

    def rows(self, emitter: bpy.types.Object, frames: range) -> list[Row]:
        rows = [moment.row for moment in self.moments[emitter][frames.start : frames.stop]]
        self._store.note_use(BYTES_PER_INSTANCE * sum(len(row[ID]) for row in rows))
        return rows

    def reading(self, emitter: bpy.types.Object, frame: int) -> EmitterReading:
        (row, count, emitted, backlog), kinds = self.moments[emitter][frame], self._rig.emitters[emitter].kinds
        return EmitterReading(
            count=count,
            emitted=emitted,
            backlog=backlog,
            ids=row[ID].copy(),
            templates=[kinds[kind].root for kind in row[KIND].tolist()],
            poses=np.hstack([row["position"] * self._rig.metres_per_unit, row[ROTATION]]).astype(float),
            merged_groups=row[GROUP].copy(),
        )
