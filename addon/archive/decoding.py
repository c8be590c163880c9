"""From JSON's values to dataclasses. Every value is checked against its field's annotation."""

from __future__ import annotations

import difflib
import json
import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, fields
from enum import Enum
from functools import cache
from typing import Any, Literal, get_args, get_origin

import numpy as np

from .schema import ARRAY, ID, REFERENCE, TYPE, Mismatch, accepts, classes, field_hints, item_hints, options_of

_UNFIT = object()
_NON_FINITE = {"inf": math.inf, "-inf": -math.inf, "infinity": math.inf, "-infinity": -math.inf, "nan": math.nan}
_WANTED = {
    float: "a number",
    int: "a whole number",
    bool: "true or false",
    str: "text",
    type(None): "null",
    np.ndarray: "rows of numbers, all of one length",
    Any: 'a part of the model, as {"$ref": its "$id"}',
}


def _choices(hint: Any) -> dict[str, Any]:
    members = get_args(hint) if get_origin(hint) is Literal else hint if accepts(Enum, _as_class(hint)) else ()
    return {str(member).lower(): member for member in members}


def _as_class(hint: Any) -> type:
    return hint if isinstance(hint, type) else object


def _wanted(hint: Any) -> str:
    if hint in _WANTED:
        return _WANTED[hint]
    if choices := _choices(hint):
        return f"one of {', '.join(choices.values())}"
    if get_origin(hint) is tuple and get_args(hint)[-1] is not ...:
        return f"a list of {len(get_args(hint))}"
    return {None: f"a {_as_class(hint).__name__}", dict: "names with their values"}.get(get_origin(hint), "a list")


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name[:100], list(known), 1)
    return f"Did you mean {close[0]!r}?" if close else "Remove it, or update Drawbar if a newer one wrote it."


@cache
def _required(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if each.init and each.default is each.default_factory is MISSING]


def _scalar(value: Any, hint: Any) -> Any:
    if hint is float and isinstance(value, str):
        return _NON_FINITE.get(value.lower(), _UNFIT)
    if isinstance(value, str):
        return value if hint is str else _choices(hint).get(value.lower(), _UNFIT)
    if hint is bool:
        return bool(value) if value in (0, 1) else _UNFIT
    if isinstance(value, bool) or (isinstance(value, int) and abs(value) > 1e300):
        return _UNFIT
    if hint is int:
        return int(value) if value % 1 == 0 and abs(value) < 2**63 else _UNFIT
    return float(value) if hint is float else _UNFIT


def _inline_array(rows: list[Any]) -> Any:
    try:
        array = np.array(rows, object)
        kinds = set(map(type, array.ravel()))
        if kinds <= {int, float, bool}:
            return array.astype(bool if kinds == {bool} else np.int64 if kinds == {int} else float)
        if kinds <= {int, float, str} and all(item in _NON_FINITE for item in array.ravel() if isinstance(item, str)):
            return array.astype(float)
        # Every row of text takes the room of the longest.
        return array.astype(str) if kinds == {str} and max(map(len, array.ravel())) <= 64 else _UNFIT
    except (ValueError, OverflowError, RuntimeError):
        return _UNFIT


class Decoder:
    """Parts are made empty when they are first met, and filled in later, so references may run any way."""

    def __init__(self, document: Any, read_array: Callable[[str], np.ndarray]) -> None:
        self._read_array = read_array
        self._parts: dict[int, Any] = {}
        self._unfilled: deque[tuple[Any, dict[str, Any], str]] = deque()
        self._by_id: dict[str, tuple[dict[str, Any], str]] = {}
        self._find_ids(document, "")

    def _find_ids(self, value: Any, path: str) -> None:
        if isinstance(value, dict):
            if ID in value:
                if not isinstance(value[ID], str) or value[ID] in self._by_id:
                    raise Mismatch(path, f'has the "$id" {value[ID]!r:.60}. Give it a name that no other part has.')
                self._by_id[value[ID]] = value, path
            for name, item in value.items():
                if isinstance(item, dict | list):
                    self._find_ids(item, f"{path}.{name[:60]}")
        else:
            for index, item in enumerate(value):
                if isinstance(item, dict):
                    self._find_ids(item, f"{path}[{index}]")

    def decode(self, node: Any, kind: type) -> Any:
        result = self._value(node, kind, "")
        while self._unfilled:
            self._fill(*self._unfilled.popleft())
        return result

    def _value(self, value: Any, hint: Any, path: str) -> Any:
        for option in options_of(hint):
            if (decoded := self._value_as(value, option, path)) is not _UNFIT:
                return decoded
        wanted = ", or ".join(map(_wanted, options_of(hint)))
        raise Mismatch(path, f"is {json.dumps(value, ensure_ascii=False):.60}. Give {wanted}.")

    def _value_as(self, value: Any, hint: Any, path: str) -> Any:
        if value is None:
            return None if hint in (type(None), Any) else _UNFIT
        if not isinstance(value, dict | list):
            return _scalar(value, hint)
        origin = get_origin(hint)
        if isinstance(value, list):
            if hint is np.ndarray:
                return _inline_array(value)
            if origin not in (list, tuple, Sequence) or (hints := item_hints(hint, len(value))) is None:
                return _UNFIT
            items = (self._value(item, hints[index], f"{path}[{index}]") for index, item in enumerate(value))
            return tuple(items) if origin is tuple else list(items)
        if ARRAY in value:
            return self._read_array(value[ARRAY]) if hint is np.ndarray and isinstance(value[ARRAY], str) else _UNFIT
        if origin is dict:
            return {name: self._value(item, get_args(hint)[1], f"{path}.{name[:60]}") for name, item in value.items()}
        return self._part(value, hint, path) if hint is Any or hasattr(hint, "__dataclass_fields__") else _UNFIT

    def _part(self, node: dict[str, Any], hint: Any, path: str) -> Any:
        if REFERENCE in node:
            if not isinstance(node[REFERENCE], str) or node[REFERENCE] not in self._by_id:
                raise Mismatch(path, f'refers to {node[REFERENCE]!r:.60}, but no part has that "$id".')
            node, path = self._by_id[node[REFERENCE]]
        if id(node) in self._parts:
            part = self._parts[id(node)]
            return part if accepts(hint, type(part)) else _UNFIT
        name = node.get(TYPE, _as_class(hint).__name__)
        if not isinstance(name, str) or name not in classes():
            if TYPE not in node:
                raise Mismatch(path, 'has no "$type". Give it one.')
            raise Mismatch(path, f"has the unknown type {name!r:.60}. {_suggestion(str(name), classes())}")
        if not accepts(hint, classes()[name]):
            return _UNFIT
        part = self._parts[id(node)] = object.__new__(classes()[name])
        self._unfilled.append((part, node, path))
        return part

    def _fill(self, part: Any, node: dict[str, Any], path: str) -> None:
        kind: Any = type(part)
        hints, given = field_hints(kind), {name: value for name, value in node.items() if name not in (TYPE, ID)}
        for name in given:
            if name not in hints:
                raise Mismatch(path, f"has the unknown field {name!r:.60}. {_suggestion(name, hints)}")
        for name in _required(kind):
            if name not in given:
                raise Mismatch(path, f"lacks the field {name!r}. Give it.")
        kind.__init__(
            part, **{name: self._value(value, hints[name], f"{path}.{name}") for name, value in given.items()}
        )
