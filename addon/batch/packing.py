"""Nested lists, dictionaries, named tuples and arrays, as JSON and a few arrays. Unpacking runs no code."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

_SMALL_ARRAYS = "small.npy"
_SMALL_BYTES = 2**20


def _title(kind: type) -> str:
    return f"{kind.__module__.rpartition('.')[2]}.{kind.__name__}"


class Packer:
    """`known` are objects that are stored by their place in that list."""

    def __init__(self, known: Sequence[Any]) -> None:
        self._places = {each: place for place, each in enumerate(known)}
        self._large: dict[str, np.ndarray] = {}
        self._small = bytearray()

    def arrays(self) -> dict[str, np.ndarray]:
        return {**self._large, _SMALL_ARRAYS: np.frombuffer(self._small, np.uint8)}

    def pack(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            if value.nbytes > _SMALL_BYTES:
                self._large[name := f"{len(self._large)}.npy"] = value
                return ["file", name]
            self._small += value.tobytes()
            return ["array", value.dtype.str, len(self._small) - value.nbytes, *value.shape]
        if isinstance(value, np.generic):
            return value.item()
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, dict):
            return ["dict", *(self.pack(part) for item in value.items() for part in item)]
        if isinstance(value, list | tuple):
            return [_title(type(value)), *map(self.pack, value)]
        return ["known", self._places[value]]


class Unpacker:
    """`tuples` are the named tuples that may occur, and `keep` gives each array its home.

    Damage raises LookupError, TypeError or ValueError.
    """

    def __init__(
        self,
        known: Sequence[Any],
        tuples: Iterable[Any],
        read_array: Callable[[str], np.ndarray],
        keep: Callable[[np.ndarray], np.ndarray],
    ) -> None:
        self._known, self._read_array, self._keep = known, read_array, keep
        self._makers = {_title(list): list, _title(tuple): tuple} | {_title(kind): kind._make for kind in tuples}

    def unpack(self, packed: Any) -> Any:
        if not isinstance(packed, list):
            return packed
        kind, *parts = packed
        if kind == "file":
            return self._keep(self._read_array(parts[0]))
        if kind == "array":
            dtype, start, *shape = parts
            flat = np.frombuffer(self._read_array(_SMALL_ARRAYS), dtype, math.prod(shape), start)
            return self._keep(flat.reshape(shape).copy())
        if kind == "known":
            return self._known[parts[0]]
        items = list(map(self.unpack, parts))
        return dict(zip(items[::2], items[1::2], strict=True)) if kind == "dict" else self._makers[kind](items)
