"""Long work is a generator that yields the share done, so that a window can redraw between its slices."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import closing
from typing import TypeVar

_Result = TypeVar("_Result")


def run_slices(slices: Generator[float, None, _Result], progress: Callable[[float], object] | None) -> _Result:
    with closing(slices):
        while True:
            try:
                share = next(slices)
            except StopIteration as end:
                return end.value
            if progress:
                progress(share)
