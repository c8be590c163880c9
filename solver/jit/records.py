"""Records: one declaration gives the numpy layout, the kernels' view of it and mypy's."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_type_hints, overload

import numpy as np

from .pages import ask_for_huge_pages

_Item = TypeVar("_Item")
_CACHE_LINE = 64

if TYPE_CHECKING:
    Small = int
else:

    class Small:
        """An int that is stored in 32 bits."""


_SCALARS: dict[type, type] = {float: np.float64, int: np.int64, Small: np.int32, bool: np.bool_}

# In an array of its own, a Vec6 has the spare lanes that it has in registers, and is read and written in one piece.
_SIX_ALONE = np.dtype({"names": ["linear", "angular"], "formats": ["3f8", "3f8"], "offsets": [0, 32], "itemsize": 64})


class Record:
    """Subclass and annotate fields with float, int, Small, bool, or a vector or a pack.

    In a kernel a record is a reference into its array and its fields are values. A kernel
    parameter annotated with a record class takes an array of one such record.
    """


class Array(Generic[_Item]):
    """The annotation for a flat numpy array made by `zeros`. Indices are never negative."""

    if TYPE_CHECKING:

        @overload
        def __getitem__(self, index: int) -> _Item: ...
        @overload
        def __getitem__(self, index: str | slice | np.ndarray) -> Any: ...
        def __getitem__(self, index: Any) -> Any: ...
        def __setitem__(self, index: int | str | slice | np.ndarray, value: Any) -> None: ...
        def __len__(self) -> int: ...
        def copy(self) -> Array[_Item]: ...


@cache
def field_types(record: type) -> dict[str, type]:
    return get_type_hints(record)


@cache
def layout(item: Any) -> np.dtype:
    if item in _SCALARS:
        return np.dtype(_SCALARS[item])
    if not issubclass(item, Record):
        return _SIX_ALONE if item.width == 6 else np.dtype([("lanes", np.float64, (item.width,))])
    fields = [
        (name, _SCALARS[kind]) if kind in _SCALARS else (name, np.float64, (kind.width,))  # type: ignore[attr-defined]
        for name, kind in field_types(item).items()
    ]
    packed = np.dtype(fields, align=True)
    if packed.itemsize < 3 * _CACHE_LINE:
        return packed
    # In whole lines, the fields that are read together stay in as few as possible.
    names, formats = packed.names or (), [packed[name] for name in packed.names or ()]
    size = -(-packed.itemsize // _CACHE_LINE) * _CACHE_LINE
    return np.dtype({"names": names, "formats": formats, "itemsize": size}, align=True)


def _aligned_zeros(count: int, kind: np.dtype) -> Any:
    size = int(count) * kind.itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    ask_for_huge_pages(memory)
    start = -memory.__array_interface__["data"][0] % _CACHE_LINE
    return memory[start : start + size].view(kind)


def zeros(item: type[_Item], count: int) -> Any:
    return _aligned_zeros(count, layout(item))  # type: ignore[arg-type]


def grown(array: Any, needed: int) -> Any:
    """`array` if it holds `needed` items, else a copy with room to spare."""
    if len(array) >= needed:
        return array
    larger = renewed(array, needed)
    larger[: len(array)] = array
    return larger


def renewed(array: Any, needed: int) -> Any:
    """As `grown`, for an array whose content does not matter. Room that is never written to takes no memory."""
    return array if len(array) >= needed else _aligned_zeros(needed + needed // 2, array.dtype)


def joined(item: type, parts: list[Any]) -> Any:
    """Concatenation alone would drop the records' padding."""
    whole = zeros(item, sum(map(len, parts)))
    return np.concatenate(parts, out=whole) if parts else whole
