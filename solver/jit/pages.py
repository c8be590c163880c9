"""Asks Linux for huge pages, as numpy does for its large arrays, but not for those that it makes of zeros.

Contacts reach all over their arrays, and with small pages a large pile spends much of its time looking them up.
"""

from __future__ import annotations

import ctypes
import mmap

import numpy as np

# Beyond the upper bound they gain nothing, and the room that is never written to would come to take memory.
_LEAST_BYTES, _MOST_BYTES = 4 * 2**20, 128 * 2**20


def ask_for_huge_pages(memory: np.ndarray) -> None:
    """A refusal changes nothing but the speed."""
    advice = getattr(mmap, "MADV_HUGEPAGE", None)
    if advice is None or not _LEAST_BYTES <= memory.nbytes <= _MOST_BYTES:
        return
    address = memory.__array_interface__["data"][0]
    skipped = -address % mmap.PAGESIZE
    ctypes.CDLL(None).madvise(ctypes.c_void_p(address + skipped), ctypes.c_size_t(memory.nbytes - skipped), advice)
