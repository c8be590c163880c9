"""Small records by step, such as a frame's readings, of which a long run has hundreds of thousands.

Their Python objects outweigh their arrays. So beyond the memory limit each record goes to the store's files whole.
"""

from __future__ import annotations

import io
import pickle
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from .cache_store import PAGE_RUN_BYTES, CacheStore

_BYTES_PER_OBJECT = 160
_PLAIN = (bool, int, float, str, bytes, type(None), tuple, list, dict, np.ndarray, np.generic, np.dtype)


def _size_of(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return _BYTES_PER_OBJECT + value.nbytes
    if isinstance(value, dict | tuple | list):
        return _BYTES_PER_OBJECT + sum(map(_size_of, value.values() if isinstance(value, dict) else value))
    return _size_of(vars(value)) if is_dataclass(value) and hasattr(value, "__dict__") else 32


def _has_identity(value: Any) -> bool:
    """Blender's objects and a model's parts must come back as themselves."""
    is_reading = is_dataclass(value) and type(value).__module__.startswith(__name__.rsplit(".", 2)[0])
    return not (isinstance(value, _PLAIN) or callable(value) or is_reading)


class StepLog(Mapping[int, Any]):
    """Steps are added in order. Only this process ever reads the bytes, from a file that has no name."""

    def __init__(self, store: CacheStore) -> None:
        self._store = store
        self._near: dict[int, Any] = {}
        # For each record in a file: its step, and its file's number, its start and its end.
        self._steps, self._places = array("q"), array("q")
        self._files: list[Any] = []
        self._numbers: dict[Any, int] = {}
        self._originals: list[Any] = []
        self._read = lru_cache(8)(self._load)

    def add(self, step: int, record: Any) -> None:
        if self._store.fits(_size_of(record)):
            self._near[step] = record
            return
        pickler = _Writer(stream := io.BytesIO(), self._numbers, self._originals)
        pickler.dump(record)
        file, start = self._store.stow(np.frombuffer(stream.getvalue(), np.uint8))
        if not self._files or self._files[-1] is not file:
            self._files.append(file)
        self._places.extend((len(self._files) - 1, start, start + stream.tell()))
        self._steps.append(step)  # last, since another thread may be reading

    def _load(self, index: int) -> Any:
        file, start, end = self._places[3 * index : 3 * index + 3]
        data = self._files[file][start:end]
        self._store.note_use(PAGE_RUN_BYTES + len(data))
        return _Reader(io.BytesIO(data), self._originals).load()

    def __getitem__(self, step: int) -> Any:
        if step in self._near:
            return self._near[step]
        index = bisect_left(self._steps, step)
        if self._steps[index : index + 1].tolist() != [step]:
            raise KeyError(step)
        return self._read(index)

    def __iter__(self) -> Iterator[int]:
        return iter(sorted((*self._near, *self._steps)))

    def __len__(self) -> int:
        return len(self._near) + len(self._steps)


class _Writer(pickle.Pickler):
    def __init__(self, stream: io.BytesIO, numbers: dict[Any, int], originals: list[Any]) -> None:
        super().__init__(stream, 4)
        self._numbers, self._originals = numbers, originals

    def persistent_id(self, value: Any) -> int | None:
        if not _has_identity(value):
            return None
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._originals)
            self._originals.append(value)
        return self._numbers[id(value)]


class _Reader(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, originals: list[Any]) -> None:
        super().__init__(stream)
        self._originals = originals

    def persistent_load(self, number: int) -> Any:
        return self._originals[number]
