"""Turns the calls of controls back into values over time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..archive.contents import Control, refusal
from .drafts import Keyed, Values

# Where in its step a value was read from the animation.
START, MIDDLE, END = 0.0, 0.5, 1.0
# A switch is keyed this far ahead of its step, so that a frame's rounding cannot put it behind.
_AHEAD = 0.25
# A long wait gets samples at these shares of it, which keep a curve from wandering.
_WAITS = np.array([0.0, 0.25, 0.5, 0.75, 1.0])


def samples(controls: list[Control], name: str) -> tuple[np.ndarray, np.ndarray] | None:
    """The steps on which a value is set, and the last value on each."""
    own = [control for control in controls if name in control.values]
    if not own:
        return None
    steps = np.concatenate([np.asarray(control.steps, int) for control in own])
    try:
        values = np.concatenate([np.asarray(control.values[name]) for control in own])
        if name == "motion":
            values = values == "KINEMATIC"
        is_sound = values.dtype.kind in "biuf" and values.ndim <= 2 and not np.isnan(values.astype(float)).any()
    except ValueError:
        is_sound = False
    if not is_sound:
        raise refusal(getattr(own[0].target, "name", "Air"), f"its control {own[0].call} has an unfit {name}.")
    order = np.argsort(steps, kind="stable")
    is_last = np.append(np.diff(steps[order]) > 0, True)
    return steps[order][is_last], values[order][is_last]


def keyed(steps: np.ndarray, values: np.ndarray, start: Any, phase: float = START) -> Any:
    """A plain value if it never changes. Between two calls, the first holds until the step before the second."""
    if start is not None and np.shape(start) == values.shape[1:] and (steps[0] > 0 or phase > START):
        steps, values = np.append(-phase, steps), np.concatenate([np.array([start], values.dtype), values])
    if (values == values[0]).all():
        return values[0].tolist()
    if values.dtype == bool or not np.isfinite(values).all():
        return Keyed(steps - _AHEAD, values, holds=True)
    waits = np.flatnonzero(np.diff(steps) > 1)
    extra = steps[waits, None] + 1 + _WAITS * (np.diff(steps)[waits, None] - 2)
    times = np.concatenate([steps, extra.ravel()])
    times, places = np.unique(times, return_index=True)
    return Keyed(times + phase, np.concatenate([values, values[waits].repeat(len(_WAITS), 0)])[places], holds=False)


def steered(controls: list[Control], values: Values, phases: Mapping[str, float] | None = None) -> Values:
    """The values at the start, with `Keyed` ones in the place of those that the controls change."""
    result = dict(values)
    for name in dict.fromkeys(name for control in controls for name in control.values):
        steps, rows = samples(controls, name)
        start = values.get(name)
        kind = bool if isinstance(start, bool | np.bool_) or rows.dtype == bool else float
        result[name] = keyed(steps, rows.astype(kind), start, (phases or {}).get(name, START))
    return result


def mapped(value: Any, change: Callable[[np.ndarray], np.ndarray]) -> Any:
    """`change` takes one value or rows of them. What comes out as flags holds between its keys."""
    if not isinstance(value, Keyed):
        return np.asarray(change(np.asarray(value))).tolist()
    values = change(value.values)
    if (values == values[0]).all():
        return values[0].tolist()
    return Keyed(value.times, values, value.holds or values.dtype == bool)


def pulses(steps: np.ndarray) -> Any:
    """A switch that comes on at each of these steps."""
    times = np.unique(np.concatenate([[0], steps, steps + 1]))
    return Keyed(times - _AHEAD, np.isin(times, steps), holds=True)


def held(steps: np.ndarray, values: np.ndarray) -> Any:
    return values[0].tolist() if (values == values[0]).all() else Keyed(steps - _AHEAD, values, holds=True)


def moving_pose(controls: list[Control], start: np.ndarray, phase: float) -> Values:
    """The location and the rotation of an object whose controls give its position and its orientation."""
    values = steered(
        controls, {"position": start[:3], "orientation": start[3:]}, {"position": phase, "orientation": phase}
    )
    if isinstance(turns := values["orientation"], Keyed):
        flips = np.cumsum(np.append(False, (turns.values[1:] * turns.values[:-1]).sum(1) < 0)) % 2
        turns = turns._replace(values=turns.values * (1 - 2 * flips[:, None]))
    return {"rotation_mode": "QUATERNION", "location": values["position"], "rotation_quaternion": turns}


def force_limits(values: Values) -> Values:
    """The solver's limits, which may be infinite, as switches and finite numbers."""
    most, least = values["max_force"], values["min_force"]
    is_symmetric = least is None or _are_equal(mapped(least, np.negative), most)
    result = {"use_limit": mapped(most, np.isfinite), "use_min_force": not is_symmetric}
    if not is_symmetric and result["use_limit"] is False:
        result["use_limit"] = mapped(least, np.isfinite)
    if result["use_limit"] is not False:
        result["max_force"] = mapped(most, lambda force: np.minimum(force, 1e30))
        if not is_symmetric:
            result["min_force"] = mapped(least, lambda force: np.maximum(force, -1e30))
    return result


def _are_equal(first: Any, second: Any) -> bool:
    if isinstance(first, Keyed) and isinstance(second, Keyed):
        return np.array_equal(first.values, second.values)
    return not isinstance(first, Keyed) and not isinstance(second, Keyed) and first == second
