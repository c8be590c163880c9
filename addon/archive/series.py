"""Long runs of an archive, which yield the share done as they go."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from pathlib import Path

from ...solver.problems import Checker
from .files import write_archive
from .runs import Run

MAX_FILES = 100_000
_SLICE_SECONDS = 0.1


def advance(run: Run, last_step: int) -> Iterator[float]:
    first, deadline = run.steps, time.perf_counter() + _SLICE_SECONDS
    while run.steps < last_step:
        run.step()
        if time.perf_counter() > deadline:
            yield (run.steps - first) / (last_step - first)
            deadline = time.perf_counter() + _SLICE_SECONDS


def frames_due(run: Run, last_step: int, every: int) -> range:
    """Every nth whole frame from the run's present one to that of `last_step`."""
    timing, step = run.archive.timing, run.model.step
    first = math.floor(timing.frame_at(max(run.steps, timing.warm_up_steps), step) + 1e-6)
    first += first < timing.first_frame - 1e-6 or timing.steps_at(first, step) < run.steps
    return range(first, math.floor(timing.frame_at(last_step, step) + 1e-6) + 1, every)


def write_series(run: Run, last_step: int, every: int, path: Path, written: list[Path]) -> Iterator[float]:
    """An archive with the state for every nth frame, numbered as rendered frames are."""
    frames, check = frames_due(run, last_step, every), Checker(str(path))
    check.require(len(frames) <= MAX_FILES, f"that makes {len(frames):,} files; the limit is {MAX_FILES:,}.")
    check.raise_if_failed()
    for index, frame in enumerate(frames):
        for done in advance(run, run.archive.timing.steps_at(frame, run.model.step)):
            yield (index + done) / len(frames)
        numbered = path.with_stem(f"{path.stem}_{frame:04d}")
        write_archive(run.to_archive(), numbered)
        written.append(numbered)
        yield (index + 1) / len(frames)
