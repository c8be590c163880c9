"""Calls a script's functions round each step, and when bodies meet and part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..bodies import Body
from ..dynamics.world import World
from ..problems import Checker, ModelError, Problem
from .touches import find_overlaps, find_touches

if TYPE_CHECKING:
    from ..simulation import Simulation

MOMENTS = ("BEFORE_STEP", "AFTER_STEP", "CONTACT", "SENSOR")


@dataclass(frozen=True, eq=False)
class ContactEvent:
    """Two bodies have begun or ceased to touch in the step that ends at `time`.

    At a beginning, `position` is the middle of the touch and `force` acts on `body_b`. At an end both are None.
    """

    time: float
    has_begun: bool
    body_a: Body
    body_b: Body
    position: np.ndarray | None
    force: np.ndarray | None


@dataclass(frozen=True, eq=False)
class SensorEvent:
    """A body has entered or left the sensor shapes of another in the step that ends at `time`."""

    time: float
    has_begun: bool
    sensor_body: Body
    body: Body


class Callbacks:
    def __init__(self, world: World) -> None:
        self._world = world
        self._functions: dict[str, list[Callable[..., object]]] = {moment: [] for moment in MOMENTS}
        # Each pair of bodies is one number.
        self._touching, self._overlapping = np.zeros(0, int), np.zeros(0, int)
        self._events: list[tuple[str, ContactEvent | SensorEvent]] = []
        self._is_stepping = False

    def add(self, moment: str, function: Callable[..., object]) -> None:
        check = Checker("Callback")
        check.choice("its moment", moment, MOMENTS)
        check.require(callable(function), f"{function!r} cannot be called. Give a function.")
        check.raise_if_failed()
        self._functions[moment].append(function)
        self.take_stock()
        if self._watch not in self._world.substep_observers:
            self._world.substep_observers.append(self._watch)

    def remove(self, function: Callable[..., object]) -> None:
        check = Checker(getattr(function, "__name__", "Callback"))
        check.require(any(function in each for each in self._functions.values()), "it is not a callback here.")
        check.raise_if_failed()
        for functions in self._functions.values():
            functions[:] = [other for other in functions if other != function]

    def take_stock(self) -> None:
        """What touches now has no event for beginning to."""
        if self._functions["CONTACT"]:
            self._touching = np.unique(self._keys(find_touches(self._world).pairs))
        if self._functions["SENSOR"]:
            self._overlapping = np.unique(self._keys(find_overlaps(self._world)))

    def step(self, simulation: Simulation) -> None:
        if self._is_stepping:
            raise ModelError([Problem("Callback", "it steps the simulation that calls it. Step from outside.")])
        self._is_stepping, self._events = True, []
        try:
            self._call("BEFORE_STEP", simulation)
            self._world.step()
            for recorder in simulation._recorders:
                recorder._read_step()
            for moment, event in self._events:
                self._call(moment, simulation, event)
            self._call("AFTER_STEP", simulation)
        finally:
            self._is_stepping = False

    def _call(self, moment: str, *arguments: Any) -> None:
        for function in tuple(self._functions[moment]):
            function(*arguments)

    def _keys(self, pairs: np.ndarray) -> np.ndarray:
        return pairs[:, 0].astype(int) * len(self._world.bodies) + pairs[:, 1]

    def _changes(self, before: np.ndarray, now: np.ndarray) -> list[tuple[int, bool, Body, Body]]:
        if np.array_equal(before, now):
            return []
        bodies, count = self._world.declared_bodies, len(self._world.bodies)
        return [
            (key, has_begun, bodies[key // count], bodies[key % count])
            for has_begun, keys in ((False, np.setdiff1d(before, now)), (True, np.setdiff1d(now, before)))
            for key in keys.tolist()
        ]

    def _watch(self) -> None:
        """After every substep, since a bounce may be over within a step."""
        world = self._world
        time = (world.steps + 1) * world.step_length
        if self._functions["CONTACT"]:
            touches = find_touches(world)
            keys = self._keys(touches.pairs)
            before, self._touching = self._touching, np.unique(keys)
            for key, has_begun, a, b in self._changes(before, self._touching):
                rows = np.flatnonzero(keys == key) if has_begun else None
                where = (None, None) if rows is None else (touches.positions[rows].mean(0), touches.forces[rows].sum(0))
                self._events.append(("CONTACT", ContactEvent(time, has_begun, a, b, *where)))
        if self._functions["SENSOR"]:
            before, self._overlapping = self._overlapping, np.unique(self._keys(find_overlaps(world)))
            for _, *change in self._changes(before, self._overlapping):
                self._events.append(("SENSOR", SensorEvent(time, *change)))  # type: ignore[arg-type]
