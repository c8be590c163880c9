"""Simulates an archive."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Literal

from ...solver import Model, Problem, Simulation
from ...solver.problems import Checker
from . import exact
from .checks import check_archive
from .contents import Archive, ArchiveError, refusal
from .controls import Steering
from .restarting import restarted
from .states import capture_state

StateChoice = Literal["AUTO", "EXACT", "PORTABLE", "NONE"]
STATE_CHOICES = ("AUTO", "EXACT", "PORTABLE", "NONE")


class Run:
    """A simulation of an archive's model that its controls steer, from its state if it has one.

    AUTO takes the exact state where that is possible, and otherwise the portable one, with a warning in `problems`.
    The portable state makes a new model, so ask `simulation` for the parts of this `model`. `trust` admits an exact
    state that was written elsewhere.
    """

    def __init__(self, archive: Archive, *, state: StateChoice = "AUTO", trust: bool = False) -> None:
        check = Checker(archive.name, check_archive(archive, archive.name))
        check.choice("the state to start from", state, STATE_CHOICES)
        check.require(archive.state or state in ("AUTO", "NONE"), "it holds no state to go on from.")
        if check.problems:
            raise ArchiveError(check.problems)
        self.archive, self.simulation = archive, Simulation(archive.model)
        self.state_used: Literal["EXACT", "PORTABLE", "NONE"] = "NONE"
        self.problems: list[Problem] = []
        self.steps, self.solve_seconds = 0, 0.0
        if archive.state and state != "NONE":
            self._resume(state, trust)
        self._steering = Steering(self.archive.controls)

    def _resume(self, choice: StateChoice, trust: bool) -> None:
        name, state = self.archive.name, self.archive.state
        if choice != "PORTABLE":
            obstacle = exact.obstacle(state.exact, self.model, trust=trust)
            if not obstacle and exact.restore(state.exact, self.simulation, name):
                self.state_used, self.steps = "EXACT", state.steps
                return
            reason = f"its exact state cannot be used, since {obstacle or 'this machine rounds differently'}."
            if choice == "EXACT":
                raise refusal(name, reason)
            message = f"{reason} It goes on from the portable state, closely but not to the same bits."
            self.problems.append(Problem(name, message, is_error=False))
        self.archive, losses = restarted(self.archive)
        self.simulation, self.state_used = Simulation(self.model), "PORTABLE"
        self.problems += losses

    @property
    def model(self) -> Model:
        return self.archive.model

    @property
    def time(self) -> float:
        """Since the start of the first run, however it was resumed."""
        return self.archive.timing.start_time + self.simulation.time

    @property
    def steps_left(self) -> int:
        return max(self.archive.step_count - self.steps, 0)

    def step(self, count: int = 1) -> None:
        """Past their last steps, the controls stay as they are."""
        began = time.perf_counter()
        for _ in range(count):
            self._steering.apply(self.simulation, self.steps)
            self.simulation.step()
            self.steps += 1
        self.solve_seconds += time.perf_counter() - began

    def to_archive(self) -> Archive:
        """With the present state."""
        return replace(self.archive, state=capture_state(self.model, self.simulation))
