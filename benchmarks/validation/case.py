"""What a validation case is, and what its scenes share."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from drawbar.solver import Model, Simulation
from numpy.typing import ArrayLike

G = 9.81
DEFAULT_STEP = Model().step
CLOSED_FORM = "Closed form"


@dataclass(frozen=True)
class Case:
    """`measure(step)` gives numbers like `reference`, or rows of coordinates. The last is the one shown.

    The error is the largest distance from the reference, over `scale`, by default the reference's size.
    It must be under `tolerance` at the last of `steps`, and fall from each step to the next.
    """

    name: str
    source: str
    measure: Callable[[float], ArrayLike]
    reference: ArrayLike
    tolerance: float
    steps: tuple[float, ...] = (DEFAULT_STEP,)
    scale: float | None = None

    def error(self, measured: ArrayLike) -> float:
        distances = np.linalg.norm(np.atleast_2d(np.subtract(measured, self.reference)), axis=1)
        return float(distances.max() / (self.scale or np.linalg.norm(self.reference)))


def turn(axis: Sequence[float], angle: float) -> Any:
    return (math.cos(angle / 2), *(math.sin(angle / 2) * np.divide(axis, np.linalg.norm(axis))))


Z_TO_X, Z_TO_Y = turn((0, 1, 0), math.pi / 2), turn((1, 0, 0), -math.pi / 2)


def sample(simulation: Simulation, step: float, times: ArrayLike, reading: Callable[[], ArrayLike]) -> np.ndarray:
    """Between two steps, it interpolates."""
    values = []
    for time in np.atleast_1d(times):
        steps = (time - simulation.time) / step
        simulation.step(math.floor(steps + 1e-6))
        values.append(np.array(reading(), float))
        if (share := steps - math.floor(steps + 1e-6)) > 1e-6:
            simulation.step()
            values[-1] += share * (np.array(reading()) - values[-1])
    return np.array(values)


def period(signal: np.ndarray, step: float) -> float:
    """From the first and the last upward zero crossing."""
    rising = np.flatnonzero((signal[:-1] < 0) & (signal[1:] >= 0))
    times = (rising + signal[rising] / (signal[rising] - signal[rising + 1])) * step
    return (times[-1] - times[0]) / (len(times) - 1)
