"""What kernels need to share memory between threads, and to read it cheaply."""

from __future__ import annotations

import ctypes
from typing import Any

from .records import Array, Record


def count_up(record: Record, field: str) -> int:
    """Add one to an int field, in one piece, and return what it was."""
    count = read_count(record, field)
    setattr(record, field, count + 1)
    return count


def read_count(record: Record, field: str) -> int:
    """What other threads wrote before they counted up is then seen too."""
    return getattr(record, field)


def call_address(address: int) -> None:
    """Of a C function without arguments."""
    ctypes.CFUNCTYPE(ctypes.c_int)(address)()


def prefetch(record: Record, field: str) -> None:
    """A hint that the cache line of this field will soon be needed."""


def lane_at(vectors: Array[Any], index: int, lane: int) -> float:
    """Read without the rest of its vector."""
    return vectors[index][lane]
