"""Records: one declaration gives the numpy layout, the kernels' view of it and mypy's."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any, Generic, TypeVar, get_type_hints, overload

import numpy as np

_Item = TypeVar("_Item")
_SCALARS: dict[type, type] = {float: np.float64, int: np.int64, bool: np.bool_}


class Record:
    """Subclass and annotate fields with float, int, bool, Vec3, Quat or Vec6.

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
        return np.dtype([("lanes", np.float64, (item.width,))])
    fields = [
        (name, _SCALARS[kind]) if kind in _SCALARS else (name, np.float64, (kind.width,))  # type: ignore[attr-defined]
        for name, kind in field_types(item).items()
    ]
    return np.dtype(fields, align=True)


def zeros(item: type[_Item], count: int) -> Any:
    return np.zeros(count, layout(item))  # type: ignore[arg-type]


def grown(array: Any, needed: int) -> Any:
    """`array` if it holds `needed` items, else a copy with room to spare."""
    if len(array) >= needed:
        return array
    larger = np.zeros(needed + needed // 2, array.dtype)
    larger[: len(array)] = array
    return larger


def joined(item: type, parts: list[Any]) -> Any:
    """Concatenation alone would drop the records' padding."""
    whole = zeros(item, sum(map(len, parts)))
    return np.concatenate(parts, out=whole) if parts else whole
