"""Reads and steers a wire in a running simulation."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..limits import MAX_SPEED
from ..problems import Checker
from .model import WinchNode, WireNode
from .records import CONTACT, MASS
from .start import set_winch
from .strand import Strand

_WINCH_SETTINGS = ("enabled", "speed", "min_force", "max_force", "brake_force")


class WinchHandle:
    """Speeds and forces are means over the last substep, and are positive when they pay out."""

    def __init__(self, strand: Strand, node: WinchNode, end: int) -> None:
        self._strand, self._node, self._end = strand, node, end
        self._record: Any = strand.arrays.winches[end]

    @property
    def stored_length(self) -> float:
        station = self._strand.points["station"][-self._end]
        return max(0.0, float(self._strand.record["total_length"] - station if self._end else station))

    @property
    def speed(self) -> float:
        return float(self._strand.points["slip"][-self._end]) * (-1 if self._end else 1)

    @property
    def motor_force(self) -> float:
        return float(self._record["motor_force"])

    @property
    def brake_force(self) -> float:
        return float(self._record["braking_force"])

    def set(self, **settings: Any) -> None:
        """Change any of the node's `enabled`, `speed`, `min_force`, `max_force` and `brake_force`."""
        check, record = Checker(self._strand.wire.name), self._record
        if settings.keys() == {"speed"} and check.number(
            "winch speed", settings["speed"], -MAX_SPEED, MAX_SPEED, "m/s"
        ):
            self._strand.record["is_roused"] |= record["speed"] != settings["speed"]
            record["speed"] = settings["speed"]
            return
        for name in settings:
            check.choice("a setting of its winch", name, _WINCH_SETTINGS)
        check.raise_if_failed()
        present = {name: record[name].item() for name in _WINCH_SETTINGS}
        if record["is_symmetric"]:
            present["min_force"] = None
        changed = replace(self._node, **(present | settings))
        changed._check(check, 0, 2)
        check.raise_if_failed()
        before = record.item()
        set_winch(record, changed)
        self._strand.record["is_roused"] |= record.item() != before


class WireHandle:
    """Made by `Simulation.wire`. The arrays have a row for each corner of the path, whose number changes."""

    def __init__(self, strand: Strand) -> None:
        self._strand = strand

    @property
    def points(self) -> np.ndarray:
        """In the world. Round a shape, the corners are where tangents meet, a little outside the arc."""
        return self._strand.points["position"].copy()

    @property
    def stations(self) -> np.ndarray:
        """How much unstretched wire lies before each point, with what a winch at the first end holds."""
        return np.maximum.accumulate(self._strand.points["station"])

    @property
    def masses(self) -> np.ndarray:
        """The share of the wire that each point stands for."""
        halves = np.diff(self.stations) * self._strand.record["mass_per_length"] / 2
        return np.append(halves, 0.0) + np.append(0.0, halves)

    @property
    def velocities(self) -> np.ndarray:
        """Of the material at each point."""
        points, rests = self._strand.points, np.diff(self.stations)
        before, after = np.append(0.0, rests)[:, None], np.append(rests, 0.0)[:, None]
        return (before * points["velocity_before"] + after * points["velocity_after"]) / np.maximum(
            before + after, 1e-300
        )

    @property
    def cuts(self) -> list[int]:
        """The points after which the wire is cut or broken."""
        return np.flatnonzero(self._strand.points["is_cut"]).tolist()

    @property
    def is_broken(self) -> bool:
        """Whether it has reached its break tension."""
        return bool(self._strand.record["is_broken"])

    @property
    def rest_length(self) -> float:
        """Unstretched, of what is out of the winches."""
        stations = self._strand.points["station"]
        return float(stations[-1] - stations[0])

    @property
    def length(self) -> float:
        """Of the path, with its stretch and its arcs."""
        points = self._strand.points
        chords = np.linalg.norm(np.diff(points["position"], axis=0), axis=1)
        return float(chords[~points["is_cut"][:-1]].sum() - points["shortcut"].sum())

    @property
    def tensions(self) -> np.ndarray:
        return self.tension_at(self.stations)

    def tension_at(self, station: ArrayLike) -> np.ndarray:
        """A segment's tension is that at its middle. At a held end, it has the weight of its half too."""
        points, stations = self._strand.points, self.stations
        steps = np.diff(points["position"], axis=0)[[0, -1]] * [[1], [-1]]
        ends = (points["force"][[0, -1]] * steps).sum(1) / np.maximum(np.linalg.norm(steps, axis=1), 1e-300)
        ends *= points["kind"][[0, -1]] != MASS
        places = np.concatenate([stations[:1], (stations[1:] + stations[:-1]) / 2, stations[-1:]])
        values = np.concatenate([ends[:1], points["tension"][:-1], ends[1:]])
        return np.maximum(np.interp(np.asarray(station, float), places, values), 0.0)

    def force_on(self, node: WireNode) -> np.ndarray:
        """What the wire exerts on a node that holds it, in the world. On any other, nothing."""
        points = self._strand.points
        return points["force"][points["node"] == self._index_of(node)].sum(0)

    def winch(self, node: WinchNode) -> WinchHandle:
        check = Checker(self._strand.wire.name)
        check.require(isinstance(node, WinchNode), "that node is not a winch.")
        check.raise_if_failed()
        return WinchHandle(self._strand, node, int(self._index_of(node) > 0))

    def cut(self, station: float) -> None:
        """A station that is on a winch stands for the nearest one that is out."""
        check, stations = Checker(self._strand.wire.name), self.stations
        check.number(
            "the station of the cut", station, 0.0, float(self._strand.record["total_length"]) * (1 + 1e-9), "m"
        )
        check.raise_if_failed()
        whole = np.flatnonzero(~self._strand.points["is_cut"][:-1])
        index = whole[min(int(np.searchsorted(stations[whole + 1], station)), len(whole) - 1)]
        self._strand.cut(int(index), (station - stations[index]) / max(stations[index + 1] - stations[index], 1e-300))

    def cut_at_share(self, share: float) -> None:
        """From 0 at the first end of the wire that is out to 1 at the last."""
        self.cut(float(np.interp(share, (0, 1), self.stations[[0, -1]])))

    def _corner_reaches(self) -> np.ndarray:
        """How far from each point the wire begins to turn. At a mass, it turns all along."""
        points = self._strand.points
        arcs = points["lift"] * np.sin(np.clip(points["turn"], 0.0, 2.0) / 2)
        return np.select(
            [points["kind"] == MASS, points["kind"] == CONTACT], [np.inf, arcs], 2 * self._strand.wire.radius
        )

    def _index_of(self, node: WireNode) -> int:
        check = Checker(self._strand.wire.name)
        check.require(node in self._strand.route, "that node is not on its route.")
        check.raise_if_failed()
        return self._strand.route.index(node)
