"""Reads and steers emitters and sinks in a running simulation."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..controls import set_controls
from ..dynamics.origins import write_listed_poses
from ..limits import MAX_SPEED
from ..problems import Checker
from .checks import check_rate
from .feature import Emitters
from .model import EMITTER_CONTROLS, Emitter, Sink


class EmitterHandle:
    """Made by `Simulation.emitter`. The arrays have a row for each of its bodies that is alive, oldest first."""

    def __init__(self, emitters: Emitters, emitter: Emitter) -> None:
        self._world, self._name, arrays = emitters.world, emitter.name, emitters.arrays
        self._record = arrays.sources[:][emitters.index_of[emitter]]
        first, end = self._record["first_kind"], self._record["first_kind"] + self._record["kind_count"]
        self._mean_amount = float(arrays.kinds["share"][first:end] @ arrays.kinds["amount"][first:end])
        self._berths = arrays.berths[slice(*np.searchsorted(arrays.berths["kind"], (first, end)))]

    def _alive(self, field: str) -> Any:
        ids = self._berths["id"]
        places = np.flatnonzero(ids >= 0)
        return self._berths[field][places[np.argsort(ids[places])]]

    def ids(self) -> np.ndarray:
        """Each is the number of bodies that were emitted before it."""
        return self._alive("id")

    def templates(self) -> np.ndarray:
        """Indices into the emitter's."""
        return self._alive("kind") - self._record["first_kind"]

    def poses(self) -> np.ndarray:
        """Rows as in `Simulation.poses`."""
        bodies = self._alive("body")
        flat: Any = np.empty(7 * len(bodies))
        self._world.refresh()
        write_listed_poses(self._world.bodies, bodies, flat)
        return flat.reshape(-1, 7)

    def velocities(self) -> np.ndarray:
        """A row of the centre of mass's velocity and the angular velocity for each."""
        self._world.refresh()
        return np.concatenate(
            [self._world.bodies[name][self._alive("body")] for name in ("last_velocity", "last_spin")], 1
        )

    def merged_groups(self) -> np.ndarray:
        """As `Simulation.merged_groups`."""
        return self._world.bodies["merged_group"][self._alive("body")]

    @property
    def count(self) -> int:
        """Of all that it has emitted."""
        return int(self._record["count"])

    @property
    def emitted(self) -> float:
        """The same in its quantity."""
        return float(self._record["emitted"])

    @property
    def backlog(self) -> float:
        """In its quantity: what is due and has found no room yet. It is emitted as soon as there is."""
        return max(float(self._record["due"] - self._record["emitted"]), 0.0)

    def set(self, **controls: Any) -> None:
        """Change `rate`, `velocity` or `spread`."""
        check, velocity = Checker(self._name), controls.pop("velocity", self._record["velocity"])
        check.vector("velocity", velocity, -MAX_SPEED, MAX_SPEED, "m/s")
        if "rate" in controls and check.number("rate", controls["rate"], *EMITTER_CONTROLS["rate"]):
            check_rate(check, controls["rate"], self._mean_amount)
        check.raise_if_failed()
        set_controls(self._name, self._record, EMITTER_CONTROLS, controls)
        self._record["velocity"] = velocity


class SinkHandle:
    """Made by `Simulation.sink`. It sums what it has taken."""

    def __init__(self, emitters: Emitters, sink: Sink) -> None:
        self._record = emitters.arrays.drains[:][emitters.index_of[sink]]

    @property
    def count(self) -> int:
        return int(self._record["count"])

    @property
    def mass(self) -> float:
        return float(self._record["mass"])

    @property
    def volume(self) -> float:
        return float(self._record["volume"])

    @property
    def enabled(self) -> bool:
        return bool(self._record["enabled"])

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._record["enabled"] = bool(enabled)
