"""Simulates with checkpoints, and goes on from one that an earlier run has left."""

from __future__ import annotations

import contextlib
import math
import signal
import sys
import time
from collections.abc import Generator, Iterator
from pathlib import Path

from ...solver import DrawbarError, Problem
from ..bake import job
from ..batch.checkpoints import load_checkpoint, save_checkpoint
from ..playback.frame_cache import FrameCache
from ..playback.instruments import has_callbacks
from ..playback.player import Player
from .console import STOP_SIGNALS, print_problems

# Checkpoints grow with the run. They are spaced so that simulating takes at least this many times as long as they do.
_LEAST_SPACING = 10


@contextlib.contextmanager
def _stops_put_off() -> Iterator[list[int]]:
    """A checkpoint can be taken only between steps. A second signal stops at once."""
    received: list[int] = []

    def note(number: int, _: object) -> None:
        if received:
            raise KeyboardInterrupt(number)
        received.append(number)

    before = {number: signal.signal(number, note) for number in STOP_SIGNALS}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _warn(subject: object, message: str) -> None:
    print_problems([Problem(str(subject), message, is_error=False)], sys.stderr)


def _frame_of(cache: FrameCache) -> int:
    timeline = cache.rig.timeline
    return math.floor(timeline.frame_at(cache.steps) / timeline.stretch + 1e-6)


class ResumableRun:
    """`interval` is in seconds, and zero for no checkpoints."""

    def __init__(self, output: Path, interval: float) -> None:
        self._path, self._interval = output.with_name(f"{output.name}.checkpoint"), interval
        self._has_warned = False
        self.cache: FrameCache | None = None
        self.resumed_frame: int | None = None

    def simulate(self, player: Player, last: int) -> Generator[float, None, None]:
        if self._interval and has_callbacks(player.scene):
            _warn(player.scene.name, "it runs without checkpoints, which cannot hold what its callbacks remember.")
        if not self._interval or has_callbacks(player.scene):
            yield from job.simulate(player, last)
        else:
            if self._path.exists():
                self._resume(player)
            yield from self._simulate_and_save(player, last)
        self.cache = player.cache

    def finish(self) -> None:
        """Once the results are on the disk."""
        with contextlib.suppress(OSError):
            self._path.unlink()

    def _resume(self, player: Player) -> None:
        player.drop_cache()
        if (cache := player.ensure_cache()).failure:
            return
        try:
            load_checkpoint(self._path, cache, player.digest)
        except DrawbarError as error:
            player.drop_cache()
            _warn(self._path, f"{error.problems[0].message.partition('. ')[0].rstrip('.')}, so the run starts again.")
        else:
            self.resumed_frame = _frame_of(cache)
            print(f"Resuming from frame {self.resumed_frame} of an earlier run.", file=sys.stderr, flush=True)

    def _save(self, player: Player) -> bool:
        try:
            save_checkpoint(self._path, player.cache, player.digest)
        except DrawbarError as error:
            if not self._has_warned:
                _warn(self._path, f"{error.problems[0].message} If the run is stopped, what it has done since is lost.")
            self._has_warned = True
            return False
        return True

    def _simulate_and_save(self, player: Player, last: int) -> Generator[float, None, None]:
        began = time.monotonic()
        due = began + self._interval
        with _stops_put_off() as stops:
            for share in job.simulate(player, last):
                if stops:
                    break
                if (now := time.monotonic()) >= due and not player.cache.failure:
                    self._save(player)
                    due = time.monotonic() + max(self._interval, _LEAST_SPACING * (time.monotonic() - now))
                yield share
            is_worth_saving = stops or time.monotonic() - began > self._interval
            if is_worth_saving and not player.cache.failure and self._save(player) and stops:
                print(
                    f"Stopped on frame {_frame_of(player.cache)}. The same command goes on from there.", file=sys.stderr
                )
        if stops:
            raise KeyboardInterrupt(stops[0])
