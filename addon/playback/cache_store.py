"""Holds a frame cache's arrays: in memory up to a limit, and beyond it in temporary files that are mapped."""

from __future__ import annotations

import errno
import math
import mmap
import os
import shutil
import tempfile
import weakref
from dataclasses import is_dataclass
from typing import Any

import numpy as np

# Small arrays share files, which grow by halves so that few are open.
_SMALLEST_FILE = 2**22
_ALIGNMENT = 16
_BYTES_BETWEEN_TRIMS = 2**23
# Reading one byte makes this many resident.
PAGE_RUN_BYTES = 2**16


class CacheStore:
    """Raises `OSError` if the folder has no room. A file goes when the last array in it does."""

    def __init__(self, limit: int, folder: str) -> None:
        self.limit, self.folder = limit, folder or tempfile.gettempdir()
        self.memory_bytes = self.disk_bytes = 0
        self._maps: list[weakref.ref[mmap.mmap]] = []
        self._shared: mmap.mmap | None = None
        self._shared_bytes = self._offset = self._touched = 0

    def empty(self, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
        """A large array, which `release` takes back."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if self.fits(size):
            return np.empty(shape, dtype)
        array: np.ndarray = np.ndarray(shape, dtype, self._map(size))
        self.disk_bytes += size
        return array

    def release(self, array: np.ndarray) -> None:
        if isinstance(array.base, mmap.mmap):
            self.disk_bytes -= array.nbytes
        else:
            self.memory_bytes -= array.nbytes

    def keep(self, value: Any) -> Any:
        """Gives an equal value. Arrays are found in dictionaries, named tuples and the fields of dataclasses."""
        if isinstance(value, np.ndarray):
            return value if value.dtype.hasobject or self.fits(value.nbytes) else self._stowed(value)
        if isinstance(value, dict):
            return {key: self.keep(item) for key, item in value.items()}
        if isinstance(value, tuple) and hasattr(value, "_make"):
            return value._make(map(self.keep, value))
        if is_dataclass(value) and hasattr(value, "__dict__"):
            fields = vars(value)
            fields |= {name: self.keep(item) for name, item in fields.items() if isinstance(item, np.ndarray)}
        return value

    def note_use(self, byte_count: int) -> None:
        """Pages that were used count as the process's memory until they are handed back. Their content stays."""
        self._touched += byte_count
        if self._touched > _BYTES_BETWEEN_TRIMS and hasattr(mmap, "MADV_DONTNEED"):
            self._touched = 0
            for reference in self._maps:
                if (mapped := reference()) is not None:
                    mapped.madvise(mmap.MADV_DONTNEED)

    def fits(self, size: int) -> bool:
        """If so, that much memory is counted as taken."""
        if size and self.memory_bytes + size > self.limit:
            return False
        self.memory_bytes += size
        return True

    def stow(self, array: np.ndarray) -> tuple[mmap.mmap, int]:
        """Copies it into a file, and returns that and where in it."""
        size = -(-array.nbytes // _ALIGNMENT) * _ALIGNMENT
        if self._shared is None or self._offset + size > len(self._shared):
            self._shared, self._offset = self._map(max(size, _SMALLEST_FILE, self._shared_bytes // 2)), 0
            self._shared_bytes += len(self._shared)
        start, self._offset = self._offset, self._offset + size
        np.ndarray(array.shape, array.dtype, self._shared, start)[...] = array
        self.disk_bytes += size
        self.note_use(size)
        return self._shared, start

    def _stowed(self, array: np.ndarray) -> np.ndarray:
        copy: np.ndarray = np.ndarray(array.shape, array.dtype, *self.stow(array))
        return copy if type(array) is np.ndarray else copy.view(type(array))

    def _map(self, size: int) -> mmap.mmap:
        """The room is claimed first, since writing to a mapping on a full disk ends the process."""
        if shutil.disk_usage(self.folder).free < size:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        with tempfile.TemporaryFile(prefix="drawbar-cache-", dir=self.folder) as file:
            file.truncate(size)
            if hasattr(os, "posix_fallocate"):
                os.posix_fallocate(file.fileno(), 0, size)
            mapped = mmap.mmap(file.fileno(), size)
        self._maps = [*(each for each in self._maps if each() is not None), weakref.ref(mapped)]
        return mapped
