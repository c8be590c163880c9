"""Reads probes after every step of a simulation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..problems import Checker, ModelError, Problem
from .probes import Probe
from .readings import handle_of
from .recording import Recording, Series

if TYPE_CHECKING:
    from ..simulation import Simulation

MAX_PROBES = 1_000
MAX_RECORDED_VALUES = 250_000_000


def count_problems(count: int) -> list[Problem]:
    message = f"it has {count:,} probes; the limit is {MAX_PROBES:,}. Use fewer."
    return [Problem("Recording", message)] if count > MAX_PROBES else []


def probe_problems(probes: Sequence[Probe], steps: int = 0) -> list[Problem]:
    """What keeps these from being recorded for so many steps."""
    check = Checker("Recording", count_problems(len(probes)))
    if check.problems:
        return check.problems
    for probe in probes:
        if check.require(isinstance(probe, Probe), f"{probe!r} is not a Probe."):
            probe._check(Checker(probe._title(), check.problems))
    if not check.problems:
        for name, count in Counter(probe._title() for probe in probes).items():
            Checker(name, check.problems).require(count == 1, f"{count} probes have this name. Give each its own.")
        values = steps * sum(len(probe._reading().parts) or 1 for probe in probes)
        check.require(
            values <= MAX_RECORDED_VALUES,
            f"it would hold {values:,} values; the limit is {MAX_RECORDED_VALUES:,}. Use fewer probes or steps.",
        )
    return check.problems


class Recorder:
    """Records from the simulation's present time on. After a `restore`, what lies past that time is forgotten."""

    def __init__(self, simulation: Simulation, probes: Iterable[Probe]) -> None:
        given = list(probes)
        if problems := probe_problems(given):
            raise ModelError(problems)
        self._probes, self._simulation, self._world = list(map(replace, given)), simulation, simulation._world
        for part in (part for probe in given for part in (probe.subject, probe.other) if part is not None):
            handle_of(simulation, part)
        readings = [probe._reading() for probe in given]
        gauges = [reading.make_gauge(simulation, probe) for reading, probe in zip(readings, self._probes, strict=True)]
        firsts = [np.ravel(gauge()) for gauge in gauges]
        ends = np.cumsum([len(first) for first in firsts], dtype=int).tolist()
        self._places = [slice(end - len(first), end) for first, end in zip(firsts, ends, strict=True)]
        placed = list(zip(self._places, gauges, readings, strict=True))
        self._gauges = [(place, gauge) for place, gauge, reading in placed if not reading.is_mean]
        self._mean_gauges = [(place, gauge) for place, gauge, reading in placed if reading.is_mean]
        # A row for each step from the first.
        self._rows = np.concatenate([np.zeros(0), *firsts])[None]
        self._first, self._count = self._world.steps, 1
        self._means = np.zeros(self._rows.shape[1])
        self._is_running = True
        simulation._recorders.append(self)
        self._world.substep_observers.append(self._read_substep)

    def stop(self) -> None:
        """What has been recorded stays."""
        if self._is_running:
            self._is_running = False
            self._simulation._recorders.remove(self)
            self._world.substep_observers.remove(self._read_substep)

    def recording(self) -> Recording:
        """A copy of all so far, with a sample for the start and for each step."""
        series = {}
        for probe, place in zip(self._probes, self._places, strict=True):
            reading, values = probe._reading(), self._rows[: self._count, place].copy()
            if reading.needs_a_step and self._first == 0 and len(values) > 1:
                values[0] = values[1]
            if reading.finish and len(values):
                values = reading.finish(values)
            if probe.component == "LENGTH":
                values = np.linalg.norm(values, axis=1, keepdims=True)
            elif probe.component:
                values = values[:, ["XYZ".index(probe.component)]]
            parts = probe._parts()
            series[probe._title()] = Series(values if parts else values[:, 0], probe._unit(), parts, reading.is_count)
        return Recording((self._first + np.arange(self._count)) * self._world.step_length, None, series)

    def _read_substep(self) -> None:
        for place, gauge in self._mean_gauges:
            self._means[place] += gauge() * min(self._world.clock["substep"][0] / self._world.step_length, 1.0)

    def _read_step(self) -> None:
        if self._count == len(self._rows):
            if problems := probe_problems(self._probes, self._count + 1):
                raise ModelError(problems)
            room = min(2 * self._count, max(MAX_RECORDED_VALUES // max(len(self._means), 1), self._count + 1024))
            self._rows = np.resize(self._rows, (room, len(self._means)))
        row = self._rows[self._count]
        row[:], self._means[:] = self._means, 0.0
        for place, gauge in self._gauges:
            row[place] = gauge()
        self._count += 1

    def _follow_restore(self) -> None:
        self._means[:] = 0.0
        if self._first <= self._world.steps < self._first + self._count:
            self._count = self._world.steps - self._first + 1
        else:
            self._first, self._count = self._world.steps, 1
            for place, gauge in (*self._gauges, *self._mean_gauges):
                self._rows[0, place] = gauge()

    def _so_far(self) -> np.ndarray:
        return self._rows[: self._count]

    def _go_on_from(self, rows: np.ndarray) -> None:
        """`rows` are what another recorder of the same probes had, up to the simulation's present step."""
        self._rows, self._count, self._first = rows, len(rows), self._world.steps + 1 - len(rows)
