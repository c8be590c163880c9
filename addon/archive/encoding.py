"""From dataclasses to JSON's values, with the large arrays set aside."""

from __future__ import annotations

import hashlib
import json
import math
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import Any, Literal, get_args, get_origin

import numpy as np

from ...solver import Model
from .schema import ARRAY, ID, REFERENCE, TYPE, Mismatch, accepts, field_hints, item_hints, options_of, stored_class

_MAX_INLINE_NUMBERS = 300
_LINE_WIDTH = 110
_UNFIT = object()


def _number(value: float) -> float | str:
    return value if math.isfinite(value) else str(value)


def _identity(part: Any) -> object:
    """Equal materials are one material. Without a name there is no reason to think of them so."""
    if not part.__dataclass_params__.frozen:
        return id(part)
    return part if getattr(part, "name", "") else None


class Encoder:
    """A part that occurs twice is written out once, and referred to by an id that is made from its name."""

    def __init__(self, model: Model) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self._array_names: dict[int, tuple[np.ndarray, str]] = {}
        self._nodes: dict[object, dict[str, Any]] = {}
        self._ids: set[str] = set()
        self._name_counts: Counter[str] = Counter()
        # These are written where the model lists them, even if something refers to them earlier.
        listed = (part for parts in vars(model).values() if isinstance(parts, list) for part in parts)
        self._awaited: dict[object, dict[str, Any]] = {id(part): {} for part in listed}

    def encode(self, value: Any, hint: Any, path: str = "", owner: type | None = None) -> Any:
        # Where a field allows it, a list of arrays stays one, so that equal ones are stored once.
        is_list_of_arrays = isinstance(value, list) and value and isinstance(value[0], np.ndarray)
        for option in options_of(hint)[:: -1 if is_list_of_arrays else 1]:
            if (encoded := self._encode_as(value, option, path, owner)) is not _UNFIT:
                return encoded
        raise Mismatch(path, f"is {value!r:.60}, which does not belong there.")

    def _encode_as(self, value: Any, hint: Any, path: str, owner: type | None) -> Any:
        if hint is type(None) or value is None:
            return None if value is None and hint in (type(None), Any) else _UNFIT
        if hint in (float, int, bool):
            if not isinstance(value, int | float | np.number | np.bool_) or (hint is int and float(value) % 1):
                return _UNFIT
            return _number(float(value)) if hint is float else hint(value)
        if kind := stored_class(type(value)):  # type: ignore[arg-type]
            return self._part(value, kind, path, owner) if accepts(hint, kind) else _UNFIT
        if hint is np.ndarray:
            return self._array(value)
        origin = get_origin(hint)
        if isinstance(value, str):
            is_text = hint is str or origin is Literal or (isinstance(hint, type) and issubclass(hint, Enum))
            return str(value) if is_text else _UNFIT
        if origin is dict and isinstance(value, dict):
            return {str(key): self.encode(item, get_args(hint)[1], f"{path}.{key}") for key, item in value.items()}
        if origin in (list, tuple, Sequence) and hasattr(value, "__len__"):
            if (hints := item_hints(hint, len(value))) is None:
                return _UNFIT
            return [self.encode(item, hints[index], f"{path}[{index}]", owner) for index, item in enumerate(value)]
        return _UNFIT

    def _part(self, part: Any, kind: type, path: str, owner: type | None) -> dict[str, Any]:
        identity = _identity(part)
        if identity in self._nodes:
            return self._reference(part, self._nodes[identity])
        if identity in self._awaited and owner is not Model:
            return self._reference(part, self._awaited[identity])
        node = self._awaited.pop(identity, {})
        if identity is not None:
            self._nodes[identity] = node
        node[TYPE] = kind.__name__
        for name, hint in field_hints(kind).items():
            node[name] = self.encode(getattr(part, name), hint, f"{path}.{name}", kind)
        return node

    def _reference(self, part: Any, node: dict[str, Any]) -> dict[str, str]:
        if ID not in node:
            name = stem = str(getattr(part, "name", "") or type(part).__name__)
            while name in self._ids:
                self._name_counts[stem] += 1
                name = f"{stem} ({self._name_counts[stem] + 1})"
            self._ids.add(name)
            rest = dict(node)
            node.clear()
            node.update({ID: name} | rest)
        return {REFERENCE: node[ID]}

    def _array(self, value: Any) -> Any:
        try:
            array = np.asarray(value)
        except ValueError:
            return _UNFIT
        if array.dtype.kind not in "biufU":
            return _UNFIT
        # Text would bring floats back as doubles, and an empty array without its shape.
        is_plain = array.dtype in (np.float64, np.int64, np.int32, np.bool_) and (array.size or array.ndim == 1)
        if array.dtype.kind == "U" or (is_plain and array.size <= _MAX_INLINE_NUMBERS and np.isfinite(array).all()):
            return array.tolist()
        if id(array) not in self._array_names:
            stored = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
            digest = hashlib.sha256(f"{stored.dtype.str} {stored.shape}".encode())
            digest.update(stored)
            self._array_names[id(array)] = array, f"arrays/{digest.hexdigest()[:20]}.npy"
            self.arrays[self._array_names[id(array)][1]] = stored
        return {ARRAY: self._array_names[id(array)][1]}


def model_digest(model: Model) -> str:
    """Arrays are named by their content, so the text stands for everything."""
    return hashlib.sha256(json.dumps(Encoder(model).encode(model, Model, "model")).encode()).hexdigest()


def _is_flat(items: Any) -> bool:
    return not any(isinstance(item, dict) and (TYPE in item or len(item) > 1) for item in items)


def to_text(value: Any, indent: str = "") -> str:
    """JSON with a field on each line, and numbers side by side."""
    inner = indent + " "
    if isinstance(value, dict) and value and not value.keys() & {REFERENCE, ARRAY}:
        lines = (f"{inner}{json.dumps(key, ensure_ascii=False)}: {to_text(item, inner)}" for key, item in value.items())
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], dict | list | None):
        if _is_flat(value) and len(text := json.dumps(value, ensure_ascii=False)) <= _LINE_WIDTH:
            return text
        return "[\n" + ",\n".join(inner + to_text(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
