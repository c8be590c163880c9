"""Readings over time."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .tables import heading, write_table

# In steps. A time this near to a sample is that sample's.
_ROUNDING = 1e-6


class Series(NamedTuple):
    values: np.ndarray
    unit: str
    # A letter for each column, unless it has only one.
    parts: str
    is_count: bool


class Column(NamedTuple):
    name: str
    unit: str
    values: np.ndarray


class Recording(Mapping[str, np.ndarray]):
    """By its name, each probe's values in SI: one for each of `times`, or a row for each if it reads a vector.

    `frames` are those of the same samples in a Blender scene, and None otherwise.
    """

    def __init__(self, times: np.ndarray, frames: np.ndarray | None, series: dict[str, Series]) -> None:
        self.times, self.frames, self._series = times, frames, series
        self.units = {name: each.unit for name, each in series.items()}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._series:
            raise KeyError(f"no probe is named {name!r}. There are: {', '.join(self)}")
        return self._series[name].values

    def __iter__(self) -> Iterator[str]:
        return iter(self._series)

    def __len__(self) -> int:
        return len(self._series)

    def at(self, times: ArrayLike) -> Recording:
        """Interpolated at other times. Counts hold until their next sample, and so do the ends."""
        wanted = np.atleast_1d(np.asarray(times, float))
        places = np.interp(wanted, self.times, np.arange(len(self.times)))
        before = (places + _ROUNDING).astype(int)
        after = np.minimum(before + 1, len(self.times) - 1)
        shares = np.where(places - before > _ROUNDING, places - before, 0.0)
        series = {}
        for name, each in self._series.items():
            change = 0.0 if each.is_count else ((each.values[after] - each.values[before]).T * shares).T
            series[name] = each._replace(values=each.values[before] + change)
        return Recording(wanted, None if self.frames is None else np.interp(wanted, self.times, self.frames), series)

    def write_csv(self, path: str | os.PathLike[str]) -> None:
        """A row for each sample, under a header such as `time [s],Load position.x [m]`."""
        columns = self._clocks() + self._columns()
        rows = (row.tolist() for row in np.stack([column.values for column in columns], 1))
        write_table(Path(path), [heading(column.name, column.unit) for column in columns], rows)

    def _clocks(self) -> list[Column]:
        return [Column("time", "s", self.times), *([] if self.frames is None else [Column("frame", "", self.frames)])]

    def _columns(self) -> list[Column]:
        return [
            Column(f"{name}.{part}" if part else name, each.unit, each.values[:, index] if part else each.values)
            for name, each in self._series.items()
            for index, part in enumerate(each.parts or [""])
        ]
