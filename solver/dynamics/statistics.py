"""What a simulation holds, and where its time goes."""

from __future__ import annotations

import time
from dataclasses import dataclass

STAGES = ("features", "collision", "solving", "integration")
FEATURES, COLLISION, SOLVING, INTEGRATION = range(4)


@dataclass(frozen=True, kw_only=True)
class Statistics:
    """Counts are those of the last substep."""

    body_count: int
    contact_count: int
    point_count: int
    row_count: int
    substeps: int
    # By stage, since the statistics were last asked for. Timing starts with the first request.
    stage_seconds: dict[str, float]


class Stopwatch:
    def __init__(self) -> None:
        self._seconds, self._since = [0.0] * len(STAGES), 0.0

    def start(self) -> None:
        self._since = time.perf_counter()

    def lap(self, stage: int) -> None:
        """Charge the time since the last lap to this stage."""
        now = time.perf_counter()
        self._seconds[stage] += now - self._since
        self._since = now

    def take(self) -> dict[str, float]:
        seconds, self._seconds = self._seconds, [0.0] * len(STAGES)
        return dict(zip(STAGES, seconds, strict=True))
