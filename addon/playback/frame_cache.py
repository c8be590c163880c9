"""Steps a rig's simulation as far as it is asked to, and keeps the poses of every step."""

from __future__ import annotations

import math
import time
from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from numpy.typing import ArrayLike

from ...solver import DrawbarError, ModelError, Problem, Recorder, Simulation
from ...solver.math import poses
from ..properties import scene_settings
from ..renderers.instance_table import BYTES_PER_INSTANCE
from ..translate.rig import Rig
from . import filling
from .cache_store import PAGE_RUN_BYTES, CacheStore
from .instance_cache import InstanceCache, forecast_instances
from .instruments import attach_instruments, has_callbacks
from .line_cache import LineCache, line_bytes
from .steering import RigSteering
from .step_log import StepLog
from .terrain_cache import TerrainCache

# In memory and on disk together.
MAX_CACHE_BYTES = 256 * 2**30
MAX_STEPS = 100_000_000
_BYTES_PER_POSE = 7 * 4
_SETTLING_STEPS = 4
_LEAST_ROOM = 32
_BYTES_PER_COPY = 2**22


def memory_limit(scene: bpy.types.Scene) -> int:
    return scene_settings(scene).cache_memory * 2**20


def size_problems(rig: Rig, last_frame: float) -> list[Problem]:
    steps = math.ceil(rig.timeline.steps_at(last_frame))
    size = steps * len(rig.simulated) * _BYTES_PER_POSE + line_bytes(rig, last_frame)
    emitted = BYTES_PER_INSTANCE * forecast_instances(rig, rig.timeline.start, last_frame)
    if emitted > MAX_CACHE_BYTES - size > 0:
        message = (
            f"with its emitted bodies the cache needs {(size + emitted) / 2**30:,.1f} GiB; the limit is "
            f"{MAX_CACHE_BYTES // 2**30} GiB. Shorten the frame range, or emit fewer bodies."
        )
        return [Problem(rig.scene.name, message)]
    if size <= MAX_CACHE_BYTES and steps <= MAX_STEPS:
        return []
    message = (
        f"{steps:,} steps of {len(rig.simulated) + len(rig.lines):,} objects need {size / 2**30:,.1f} GiB; "
        f"the limits are {MAX_STEPS:,} steps and {MAX_CACHE_BYTES // 2**30} GiB. "
        "Shorten the frame range, or take fewer steps per second."
    )
    return [Problem(rig.scene.name, message)]


class FrameCache:
    """Poses are those of `rig.simulated`, in its order and in Blender's units.

    While `fill_ahead` has a thread step it, it can be read as usual: all is stored before `steps` counts it.
    """

    def __init__(self, rig: Rig, steering: RigSteering | None = None) -> None:
        self.rig = rig
        self.steps = 0
        self.solve_seconds = 0.0
        self.failure: DrawbarError | None = None
        # Cleared by whatever makes a step touch Blender's data.
        self.can_fill_ahead = not has_callbacks(rig.scene)
        self.recorder: Recorder | None = None
        self.store = CacheStore(memory_limit(rig.scene), bpy.app.tempdir)
        self.lines = LineCache(rig, self.store)
        self.terrains = TerrainCache(rig, self.store)
        self.instances = InstanceCache(rig, self.store)
        self._scene_name = rig.scene.name
        self._fill_end = 0
        self._indices = np.array([simulated.index for simulated in rig.simulated.values()], int)
        self._to_units = np.array([1 / rig.metres_per_unit] * 3 + [1.0] * 4)
        self._poses = self.store.empty((1, len(self._indices), 7), np.float32)
        self._steering = steering or RigSteering(rig)
        # No force is known before a step, and a rigid joint takes a few to settle under its load.
        self._first_gauged = max(1, min(_SETTLING_STEPS, int(rig.timeline.steps_per_frame / 2)))
        self._gauged = StepLog(self.store)
        try:
            self._simulation = Simulation(rig.model)
            self.recorder = attach_instruments(rig, self._simulation)
        except DrawbarError as error:  # a wire may prove impossible only as it is laid
            self.failure = error
            self._poses[0] = self._to_units * np.reshape(
                [(*rig.bodies[obj].position, *rig.bodies[obj].orientation) for obj in rig.simulated], (-1, 7)
            )
        else:
            self._record(0)

    @property
    def simulation(self) -> Simulation:
        filling.stop()
        return self._simulation

    def progress_to(self, frame: float) -> float:
        return min(1.0, (self.steps + 1) / (self._steps_to(frame) + 1))

    def has_failed_by(self, frame: float) -> bool:
        return self.failure is not None and (self.steps == 0 or self.progress_to(frame) < 1)

    def advance_to(self, frame: float, seconds: float = math.inf) -> bool:
        """Returns False if the time ran out first. After a failure the last good pose stands for all later ones."""
        return self.step_to(max(self._first_gauged, self._steps_to(frame)), seconds)

    def step_to(self, wanted: int, seconds: float = math.inf) -> bool:
        deadline = time.perf_counter() + seconds
        if self.steps >= wanted:
            return True
        filling.stop()
        self._make_room(wanted, self.rig.timeline.frame_at(wanted))
        while self.steps < wanted and not self.failure:
            self._steering.prepare(self.steps)
            self._step()
            if time.perf_counter() > deadline:
                return False
        return True

    def fill_ahead(self, frame: float) -> bool:
        """Have a thread go on towards the frame. Returns whether this must be called again to get there.

        The thread stops where animation has to be read from Blender.
        """
        if filling.is_running(self._step_ahead):
            return True
        if self.failure or not self.can_fill_ahead or self.steps >= self._steps_to(frame):
            return False
        self._fill_end = self._steps_to(frame)
        self._make_room(self.steps + 1, frame)
        self._steering.prepare(self.steps)
        filling.start(self._step_ahead)
        return True

    def poses_at(self, frames: ArrayLike, members: int | slice = slice(None)) -> np.ndarray:
        """Several frames of one member, or one frame of several."""
        steps = np.minimum(self.rig.timeline.steps_at(frames), self.steps)
        before = steps.astype(int)
        self.store.note_use(before.size * (self._poses[0, members].nbytes + PAGE_RUN_BYTES))
        start = self._poses[before, members].astype(float)
        if (steps == before).all():
            return start
        end = self._poses[np.minimum(before + 1, self.steps), members].astype(float)
        return poses.interpolate(start, end, np.asarray(steps - before)[..., None])

    def turns_between(self, frames: np.ndarray) -> np.ndarray:
        """How far each member turns from each frame to the next, along its real path. A row per member."""
        steps = np.minimum(self.rig.timeline.steps_at(frames), self.steps)
        turns = np.zeros((len(self._indices), len(frames) - 1))
        for index, (first, last) in enumerate(pairwise(steps.tolist())):
            # The solver's quaternions change continuously, so their chords measure the turn.
            change = np.diff(self._poses[int(first) : math.ceil(last) + 1, :, 3:], axis=0)
            self.store.note_use(2 * change.nbytes)
            chords = np.sqrt(np.einsum("smq,smq->sm", change, change))
            turns[:, index] = 4 * np.arcsin(np.minimum(chords / 2, 1)).sum(0) * (last - first) / max(len(change), 1)
        return turns

    def gauge(self, name: str, frame: float) -> Any:
        """What one of the rig's gauges read on the nearest whole frame, or None if that is not cached."""
        return self._gauged.get(max(self._first_gauged, self._steps_to(round(frame))), {}).get(name)

    def _steps_to(self, frame: float) -> int:
        return math.ceil(self.rig.timeline.steps_at(frame) - 1e-6)

    def _last_frame_step(self, step: int) -> int:
        return self._steps_to(math.floor(self.rig.timeline.frame_at(step) + 1e-6))

    def _make_room(self, step: int, frame: float) -> None:
        if step < len(self._poses) or self.failure:
            return
        if problems := size_problems(self.rig, frame):
            raise ModelError(problems)
        old, count = self._poses, self.steps + 1
        try:
            larger = self.store.empty((max(step + 1 + len(old) // 2, _LEAST_ROOM), *old.shape[1:]), np.float32)
        except OSError as error:
            self._fail_to_store(error)
            return
        rows = max(1, _BYTES_PER_COPY // max(old[0].nbytes, 1))
        for first in range(0, count, rows):
            part = slice(first, min(first + rows, count))
            larger[part] = old[part]
            self.store.note_use(2 * _BYTES_PER_COPY)
        self._poses = larger
        self.store.release(old)

    def _fail_to_store(self, error: OSError) -> None:
        message = (
            f"on frame {math.floor(self.rig.timeline.frame_at(self.steps))} the cache is over its memory limit, and "
            f"cannot go on in {self.store.folder}: {error.strerror}. Raise the limit, or make room there."
        )
        self.failure = ModelError([Problem(self._scene_name, message)])

    def _record(self, step: int) -> None:
        simulation = self._simulation
        in_metres = simulation.poses().take(self._indices, 0)
        self._poses[step] = in_metres if self.rig.metres_per_unit == 1 else in_metres * self._to_units
        self.store.note_use(self._poses[step].nbytes)
        try:
            for cache in (self.lines, self.terrains, self.instances):
                cache.record(simulation, step)
            if step in (self._first_gauged, self._last_frame_step(step)) and step:
                self._gauged.add(step, {name: read(simulation) for name, read in self.rig.gauges.items()})
        except OSError as error:
            self._fail_to_store(error)
            return
        self.steps = step
        # How much soil will move, and how many bodies the sinks will take, is not known beforehand.
        if self.terrains.byte_count + self.instances.byte_count > MAX_CACHE_BYTES:
            culprit, remedy = (
                ("terrains", "use larger cells or particles")
                if self.terrains.byte_count > self.instances.byte_count
                else ("emitted bodies", "emit fewer")
            )
            message = (
                f"by frame {math.floor(self.rig.timeline.frame_at(self.steps))}, its {culprit} have filled the cache's "
                f"{MAX_CACHE_BYTES // 2**30} GiB. Shorten the frame range, or {remedy}."
            )
            self.failure = ModelError([Problem(self._scene_name, message)])

    def _step_ahead(self) -> bool:
        if self.failure or self.steps >= min(self._fill_end, len(self._poses) - 1):
            return False
        if is_prepared := self._steering.is_prepared(self.steps):
            try:
                self._step()
            except BaseException:  # or the thread would be started again and again
                self.can_fill_ahead = False
                raise
        return is_prepared

    def _step(self) -> None:
        began = time.perf_counter()
        try:
            for _, steer in self._steering.due(self.steps):
                steer(self._simulation)
            self._simulation.step()
        except DrawbarError as error:
            frame = self.rig.timeline.frame_at(self.steps)
            stopped = f"The simulation stopped on frame {math.floor(frame)}."
            self.failure = type(error)(
                Problem(problem.subject, f"{problem.message} {stopped}") for problem in error.problems
            )
            return
        self.solve_seconds += time.perf_counter() - began
        self._record(self.steps + 1)
