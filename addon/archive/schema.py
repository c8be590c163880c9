"""What a file may hold, read from the dataclasses' own annotations, so that a new field needs nothing here."""

from __future__ import annotations

import inspect
import types
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from ... import solver
from ...solver.shapes.base import Quaternion, Vector
from .contents import Archive

TYPE, ID, REFERENCE, ARRAY = "$type", "$id", "$ref", "$array"
# Some modules import these only for the type checker.
_NAMES = {name: getattr(solver, name) for name in solver.__all__} | {
    "ArrayLike": np.ndarray,
    "Vector": Vector,
    "Quaternion": Quaternion,
}


class Mismatch(Exception):
    """A value does not fit its field. The message goes on from the field's path."""

    def __init__(self, path: str, message: str) -> None:
        super().__init__(f"{path.lstrip('.') or 'it'} {message}")


@cache
def field_hints(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, localns=_NAMES)
    return {each.name: hints[each.name] for each in fields(kind) if each.init}


@cache
def options_of(hint: Any) -> tuple[Any, ...]:
    """A file cannot hold a function."""
    options = get_args(hint) if get_origin(hint) in (Union, types.UnionType) else (hint,)
    return tuple(option for option in options if get_origin(option) is not Callable)


def _classes_in(hint: Any) -> Iterator[type]:
    if isinstance(hint, type) and is_dataclass(hint):
        yield hint
        yield from (kind for kind in _NAMES.values() if isinstance(kind, type) and issubclass(kind, hint))
    for argument in get_args(hint):
        yield from _classes_in(argument)


@cache
def classes() -> dict[str, type]:
    """The only ones that reading a file can make."""
    found: list[type] = [Archive]
    for kind in found:  # grows as fields are met
        for hint in field_hints(kind).values():
            found += [each for each in dict.fromkeys(_classes_in(hint)) if each not in found]
    return {kind.__name__: kind for kind in found if not inspect.isabstract(kind)}


@cache
def stored_class(kind: type) -> type | None:
    """A script's own subclass is stored as what it derives from."""
    return next((base for base in kind.__mro__ if classes().get(base.__name__) is base), None)


def accepts(hint: Any, kind: type) -> bool:
    return hint is Any or (isinstance(hint, type) and issubclass(kind, hint))


def item_hints(hint: Any, count: int) -> tuple[Any, ...] | None:
    """For a list or a tuple. None if it cannot have so many."""
    arguments = get_args(hint)
    if get_origin(hint) is tuple and arguments[-1] is not ...:
        return arguments if len(arguments) == count else None
    return arguments[:1] * count
