"""Reads and steers water and air in a running simulation."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..controls import set_controls
from ..jit import zeros
from ..limits import MAX_SPEED, MIN_STEP
from ..math import poses
from ..math.vectors import Vec3
from ..problems import Checker
from .feature import Fluids
from .model import AIR_LIMITS, WATER_CONTROLS, Water, WaterSurface
from .probing import probe_water, probe_wind
from .records import ADDED, MATRIX_LINES, Flow


@dataclass(frozen=True, eq=False)
class Immersion:
    """What the fluids did to a body in the last substep, in the world and about its centre of mass.

    `force` and `torque` leave out what the 6 × 6 `added_mass` takes to follow the body's own acceleration.
    """

    displaced_volume: float
    force: np.ndarray
    torque: np.ndarray
    added_mass: np.ndarray


def immersion_of(fluids: Fluids | None, index: int) -> Immersion:
    volume, load, added = 0.0, np.zeros(6), np.zeros((6, 6))
    for place in np.flatnonzero(fluids.hulls.floaters["body"] == index) if fluids else ():
        assert fluids is not None
        floater, body = fluids.hulls.floaters[:][place], fluids.world.bodies[index]
        turn = poses.to_matrix(poses.multiply(body["orientation"], floater["local_orientation"]))
        arm = poses.rotate(body["orientation"], floater["local_centre"])
        shift = np.block([[turn, np.zeros((3, 3))], [np.cross(arm, turn.T).T, turn]])
        lines = fluids.hulls.matrices[MATRIX_LINES * place + ADDED :][:6]
        added += shift @ np.hstack([lines["linear"], lines["angular"]]) @ shift.T
        volume, load = volume + floater["volume"] * (not floater["is_in_air"]), load + floater["load"]
    return Immersion(float(volume), load[:3], load[3:], added)


def fluid_loads(fluids: Fluids | None, count: int) -> np.ndarray:
    rows = np.zeros((count, 7))
    if fluids:
        floaters = fluids.hulls.floaters[fluids.hulls.floaters["body"] < count]
        np.add.at(
            rows, floaters["body"], np.column_stack([floaters["volume"] * ~floaters["is_in_air"], floaters["load"]])
        )
    return rows


def _set(name: str, record: Any, limits: dict[str, Any], vector: str, values: dict[str, Any]) -> None:
    check = Checker(name)
    if vector in values:
        check.vector(vector, values[vector], -MAX_SPEED, MAX_SPEED, "m/s")
    check.raise_if_failed()
    set_controls(name, record, limits, {key: value for key, value in values.items() if key != vector})
    record[vector] = values.get(vector, record[vector])


def _points(name: str, positions: ArrayLike) -> tuple[Any, tuple[int, ...]]:
    array, check = np.asarray(positions, float), Checker(name)
    check.require(array.shape[-1:] == (3,) and np.isfinite(array).all(), "positions must be rows of three numbers.")
    check.raise_if_failed()
    points = zeros(Vec3, array.size // 3)
    points["lanes"] = array.reshape(-1, 3)
    return points, array.shape


class WaterHandle:
    """Made by `Simulation.water`."""

    def __init__(self, fluids: Fluids, water: Water) -> None:
        self._fluids, self._name, self._number = fluids, water.name, fluids.index_of[water]
        self._record = fluids.media.waters[:][self._number]

    def set(self, **controls: Any) -> None:
        """Change `current`, `density`, `wave_scale`, or the `level` of a water that has one."""
        check = Checker(self._name)
        check.require("level" not in controls or self._record["has_level"], "it has no level to change. Give it one.")
        check.raise_if_failed()
        _set(self._name, self._record, WATER_CONTROLS, "current", controls)

    def move_surface(self, vertices: ArrayLike, seconds: float, triangles: ArrayLike | None = None) -> None:
        """Have the surface go from its last target to this one in so many seconds, and stay. It may be a new mesh."""
        check, mesh = Checker(self._name), self._fluids.mesh_of(self._number)
        check.require(mesh, "it has no surface to move. Give it one.")
        check.number("the time to move its surface in", seconds, MIN_STEP, 1e9, "s")
        check.raise_if_failed()
        assert mesh is not None
        surface = WaterSurface(vertices=vertices, triangles=mesh[1] if triangles is None else triangles)
        surface._check(check)
        check.raise_if_failed()
        points = np.array(vertices, float, order="C")
        self._fluids.move_surface(self._number, points, np.array(surface.triangles, np.int64, order="C"), seconds)

    def _probe(self, positions: ArrayLike) -> tuple[Any, tuple[int, ...]]:
        fluids, (points, shape) = self._fluids, _points(self._name, positions)
        flows, media = zeros(Flow, len(points) + 1), fluids.media._replace(weather=fluids.media.weather.copy())
        media.weather["time"] = fluids.world.time
        probe_water(media, fluids.world.bodies, self._number, points, flows)
        return flows[1:], shape

    def depth_at(self, positions: ArrayLike) -> Any:
        """Of points under its top, which is negative above it, and NaN beside or under the water."""
        flows, shape = self._probe(positions)
        return np.where(flows["is_inside"], flows["depth"], np.nan).reshape(shape[:-1])[()]

    def velocity_at(self, positions: ArrayLike) -> np.ndarray:
        """The current and the waves' motion. Above the top it is that at the top."""
        flows, shape = self._probe(positions)
        return np.where(flows["is_inside"][:, None], flows["velocity"], np.nan).reshape(shape)


class AirHandle:
    """Made by `Simulation.air`."""

    def __init__(self, fluids: Fluids) -> None:
        self._fluids = fluids

    def set(self, **controls: Any) -> None:
        """Change `wind`, `density`, `gustiness` or `gust_time`."""
        _set("Air", self._fluids.media.weather[:][0], AIR_LIMITS, "wind", controls)

    def velocity_at(self, positions: ArrayLike) -> np.ndarray:
        """The wind with its gusts."""
        points, shape = _points("Air", positions)
        probe_wind(self._fluids.media, points)
        return points["lanes"].reshape(shape)
