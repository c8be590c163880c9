"""What is measured on emitters and sinks."""

from __future__ import annotations

from dataclasses import dataclass

import bpy
import numpy as np

from ..solver import SinkHandle


@dataclass(frozen=True, eq=False)
class EmitterReading:
    """In SI units, as an `EmitterHandle` gives them. The lists have an item for each body that is alive.

    `templates` are the objects that they are copies of, and `poses` are those of their centres of mass.
    """

    count: int
    emitted: float
    backlog: float
    ids: np.ndarray
    templates: list[bpy.types.Object]
    poses: np.ndarray
    merged_groups: np.ndarray


@dataclass(frozen=True)
class SinkReading:
    """What it has taken so far, in SI units."""

    count: int
    mass: float
    volume: float


def read_sink(handle: SinkHandle) -> SinkReading:
    return SinkReading(handle.count, handle.mass, handle.volume)
