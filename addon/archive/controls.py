"""Makes the calls that controls describe. Only the public setters of the solver's handles can be named."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, get_type_hints

import numpy as np

from ...solver import (
    Air,
    AxisHandle,
    Body,
    DrawbarError,
    ForceField,
    Joint,
    Shape,
    Simulation,
    WinchHandle,
    WinchNode,
    Wire,
)
from ...solver.problems import Checker
from .contents import MAX_STEPS, Control, refusal

# Besides those whose names start with "set".
_ACTIONS = ("apply_impulse", "cut", "cut_at_share", "move_surface", "pour")
# `Simulation` itself takes these.
AIM = "set_target"
_FIELD_SETTINGS = {"strength", "position", "orientation"}


@cache
def _accessor(kind: type) -> Callable[..., Any] | None:
    """The method of `Simulation` that gives the handle for this kind of part."""
    names = (re.sub(r"\B(?=[A-Z])", "_", base.__name__).lower() for base in kind.__mro__)
    return next(filter(None, (getattr(Simulation, name, None) for name in names)), None)


@cache
def _handle_class(target: type, part: type) -> type | None:
    if issubclass(part, str | WinchNode):
        return AxisHandle if issubclass(part, str) else WinchHandle
    return get_type_hints(accessor)["return"] if (accessor := _accessor(target)) else None


@cache
def _properties(handle: type) -> set[str]:
    return {name for name, member in inspect.getmembers(handle) if isinstance(member, property) and member.fset}


@cache
def _calls(handle: type) -> list[str]:
    methods = [name for name, _ in inspect.getmembers(handle, inspect.isfunction)]
    return [name for name in methods if name.partition("_")[0] == "set" or name in _ACTIONS]


def _has_part(target: Any, part: Any) -> bool:
    if isinstance(part, str):
        return isinstance(target, Joint) and part in target._axes()
    if isinstance(part, Shape):
        return isinstance(target, Body) and part in target.shapes
    return part is None or (isinstance(target, Wire) and part in target.route)


def _call_fault(control: Control) -> str | None:
    names, call = set(control.values), control.call
    if isinstance(control.target, ForceField):
        return None if call == "set" and names <= _FIELD_SETTINGS else "can only set strength, position or orientation."
    if isinstance(control.target, Body) and call == AIM:
        return None if names == {"position", "orientation"} else "needs a position and an orientation."
    if (handle := _handle_class(type(control.target), type(control.part))) is None:  # type: ignore[arg-type]
        return "has a target that nothing can steer."
    if call == "set" and call not in _calls(handle) and _properties(handle):
        return None if names <= _properties(handle) else f"can only set {', '.join(sorted(_properties(handle)))}."
    if call not in _calls(handle):
        return f"has the call {call!r:.60}. Its target has {', '.join(_calls(handle)) or 'none'}."
    try:
        shape = [control.part] * isinstance(control.part, Shape)
        inspect.signature(getattr(handle, call)).bind(None, *shape, **dict.fromkeys(names))
    except TypeError as error:
        return f"does not fit {call}: {error!s:.100}."
    return None


def _fault(control: Control, members: set[int]) -> str | None:
    steps = np.asarray(control.steps)
    if id(control.target) not in members:
        return "has a target that is not in the model. Add that, or remove the control."
    if not _has_part(control.target, control.part):
        return "has a part that is no axis, winch or shape of its target."
    if steps.ndim != 1 or (steps.size and (steps.dtype.kind not in "iu" or steps.min() < 0 or steps.max() > MAX_STEPS)):
        return f"needs a list of whole steps from 0 to {MAX_STEPS:,}."
    if (steps[1:] < steps[:-1]).any():
        return "has steps that are out of order."
    for name, rows in control.values.items():
        if not isinstance(rows, Sequence | np.ndarray) or getattr(rows, "ndim", 1) == 0 or len(rows) != len(steps):
            return f"needs a row of {name:.60} for each of its {len(steps)} steps."
    return _call_fault(control)


def check_controls(check: Checker, controls: Sequence[Control], members: set[int]) -> None:
    for index, control in enumerate(controls):
        if fault := _fault(control, members):
            check.require(False, f"controls[{index}] {fault}")


def _assign(handle: Any, **values: Any) -> None:
    for name, value in values.items():
        setattr(handle, name, value)


def _bind(simulation: Simulation, control: Control) -> Callable[..., None]:
    target, part = control.target, control.part
    if isinstance(target, ForceField):
        return partial(simulation.set_force_field, target)
    accessor: Any = _accessor(type(target))  # type: ignore[arg-type]
    handle: Any = simulation.air() if isinstance(target, Air) else accessor(simulation, target)
    if isinstance(part, str | WinchNode):
        handle = handle.axis(part) if isinstance(part, str) else handle.winch(part)
    call = getattr(handle, control.call, None) or partial(_assign, handle)
    return partial(call, part) if isinstance(part, Shape) else call


def _row(rows: Any, index: int) -> Any:
    row = rows[index]
    return row.tolist() if isinstance(row, np.ndarray | np.generic) and row.ndim < 2 else row


class Steering:
    """Within a step, calls are made in the order of the controls."""

    def __init__(self, controls: Sequence[Control]) -> None:
        self._controls = list(controls)
        counts = [np.size(control.steps) for control in controls]
        steps = np.concatenate([np.zeros(0, int), *(np.asarray(control.steps, int) for control in controls)])
        self._order = np.argsort(steps, kind="stable")
        self._steps, self._firsts = steps[self._order], np.cumsum([0, *counts])
        self._owners = np.repeat(np.arange(len(controls)), counts)[self._order]

    def apply(self, simulation: Simulation, step: int) -> None:
        """What is due before the next step, after this many."""
        due = slice(*self._steps.searchsorted((step, step + 1)))
        aims: dict[Body, np.ndarray] = {}
        for owner, place in zip(self._owners[due].tolist(), self._order[due].tolist(), strict=True):
            control = self._controls[owner]
            values = {name: _row(rows, place - self._firsts[owner]) for name, rows in control.values.items()}
            try:
                if control.call == AIM:
                    aims[control.target] = np.reshape([*values["position"], *values["orientation"]], 7).astype(float)
                else:
                    _bind(simulation, control)(**values)
            except DrawbarError:
                raise
            except (TypeError, ValueError, IndexError) as error:
                name = getattr(control.target, "name", type(control.target).__name__)
                raise refusal(name, f"its control {control.call} has an unfit value at step {step}: {error}.") from None
        simulation.set_targets(list(aims), list(aims.values()))
