"""Stands in for a simulation, and writes down how it is steered."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_type_hints

import numpy as np

from ...solver import AxisHandle, Body, ForceField, Model, Simulation, WinchHandle
from .container import MAX_UNPACKED_BYTES
from .contents import Control, refusal
from .controls import AIM


@cache
def _parameters(handle: type, call: str) -> list[str]:
    return list(inspect.signature(getattr(handle, call)).parameters)[1:]


@cache
def _handle_class(accessor: str) -> type:
    return get_type_hints(getattr(Simulation, accessor))["return"]


class _Handle:
    _note: Callable[..., None]
    _kind: type
    _target: Any
    _part: Any

    def __init__(self, note: Callable[..., None], kind: type, target: Any, part: Any = None) -> None:
        vars(self).update(_note=note, _kind=kind, _target=target, _part=part)

    def axis(self, name: str) -> _Handle:
        return _Handle(self._note, AxisHandle, self._target, name)

    def winch(self, node: Any) -> _Handle:
        return _Handle(self._note, WinchHandle, self._target, node)

    def __setattr__(self, name: str, value: Any) -> None:
        self._note(self._target, self._part, "set", {name: value})

    def __getattr__(self, call: str) -> Callable[..., None]:
        if not inspect.isfunction(getattr(self._kind, call)):
            raise refusal(self._target.name, f"how it is steered depends on its {call}, so it cannot be stored.")

        def note(*arguments: Any, **values: Any) -> None:
            values = dict(zip(_parameters(self._kind, call), arguments, strict=False)) | values
            self._note(self._target, values.pop("shape", self._part), call, values)

        return note


class Recorder:
    """Set `steps`, and `rank` for whatever steers next: within a step, lower ranks are replayed first."""

    def __init__(self, model: Model) -> None:
        self.steps = self.rank = 0
        self._model, self._byte_count = model, 0
        self._calls: dict[tuple[Any, ...], tuple[list[int], list[list[Any]]]] = {}

    @property
    def time(self) -> float:
        return self.steps * self._model.step

    def __getattr__(self, accessor: str) -> Callable[..., _Handle]:
        return lambda target=self._model.air: _Handle(self._note, _handle_class(accessor), target)

    def set_targets(self, bodies: Sequence[Body], targets: np.ndarray) -> None:
        for body, pose in zip(bodies, targets.tolist(), strict=True):
            self._note(body, None, AIM, {"position": pose[:3], "orientation": pose[3:]})

    def set_force_field(self, field: ForceField, **values: Any) -> None:
        self._note(field, None, "set", values)

    def _note(self, target: Any, part: Any, call: str, values: dict[str, Any]) -> None:
        key = (self.rank, target, part, call, tuple(values))
        steps, columns = self._calls.setdefault(key, ([], [[] for _ in values]))
        steps.append(self.steps)
        for column, value in zip(columns, values.values(), strict=True):
            row = np.array(value)
            if row.ndim > 1 and column and np.array_equal(row, column[-1]):
                row = column[-1]
            else:
                self._byte_count += row.nbytes + 128
            column.append(row)
        if self._byte_count > MAX_UNPACKED_BYTES:
            message = f"by step {self.steps:,} the controls take {MAX_UNPACKED_BYTES >> 30} GiB, which is the limit."
            raise refusal(getattr(target, "name", "Air"), f"{message} Shorten the frame range.")

    def controls(self) -> list[Control]:
        return [
            Control(
                target=target,
                part=part,
                call=call,
                steps=np.array(steps),
                values={
                    name: rows if rows[0].ndim > 1 else np.array(rows)
                    for name, rows in zip(names, columns, strict=True)
                },
            )
            for (_, target, part, call, names), (steps, columns) in sorted(
                self._calls.items(), key=lambda item: item[0][0]
            )
        ]
