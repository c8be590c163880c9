"""Keeps a live run to the clock. Time that it cannot make up at once is dropped, so it slows down and never lags."""

from __future__ import annotations

import time
from collections.abc import Callable

# The window is redrawn, and takes input, at least this often.
_WORK_SECONDS = 0.05
# A longer gap between two calls is a hitch, and is not made up for.
_LONGEST_GAP = 0.25
_AVERAGING_SECONDS = 1.0


class Pace:
    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock, self._last = clock, clock()
        self._owed = 0.0
        self._frames_done = self._frames_due = 1.0

    @property
    def speed(self) -> float:
        """The share of real time that it has lately reached."""
        return min(1.0, self._frames_done / self._frames_due)

    def keep_up(self, frames_per_second: float, work: Callable[[float], bool]) -> int:
        """`work` spends at most so many seconds on the next frame, and says if it is done. Returns how many were."""
        now = self._clock()
        gap, self._last, count = now - self._last, now, 0
        self._owed += min(gap, _LONGEST_GAP) * frames_per_second
        while self._owed >= 1 and (left := now + _WORK_SECONDS - self._clock()) > 0 and work(left):
            self._owed, count = self._owed - 1, count + 1
        self._owed = min(self._owed, 1.0)
        fading = _AVERAGING_SECONDS / (_AVERAGING_SECONDS + gap)
        self._frames_done = self._frames_done * fading + count
        self._frames_due = self._frames_due * fading + gap * frames_per_second
        return count
