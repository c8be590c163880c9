"""Everything that a probe can read: on what, in which unit, and how."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ..bodies import Body
from ..cable.model import Cable
from ..emitter.model import Emitter, Sink
from ..joints.model import Coupling, Joint
from ..math import poses
from ..terrain.model import Terrain
from ..terrain.shovel import Shovel
from ..track.model import Track
from ..vehicle.model import Vehicle
from ..wheel.model import Wheel
from ..wire.model import WinchNode, Wire
from .energy import energy_of_bodies
from .touches import find_overlaps, find_touches, members_of

if TYPE_CHECKING:
    from ..simulation import Simulation
    from .probes import Probe

# Times that differ by less than this share differ only by rounding.
_SAME_TIME = 1e-12
Gauge = Callable[[], Any]
GaugeMaker = Callable[["Simulation", "Probe"], Gauge]
# By the name of the `Simulation` method that gives its handle.
KINDS: dict[str, type] = {
    "body": Body,
    "joint": Joint,
    "coupling": Coupling,
    "wire": Wire,
    "cable": Cable,
    "track": Track,
    "wheel": Wheel,
    "vehicle": Vehicle,
    "terrain": Terrain,
    "shovel": Shovel,
    "emitter": Emitter,
    "sink": Sink,
}
SOLIDS = ("body", "track", "cable", "terrain")


@dataclass(frozen=True)
class Reading:
    # What it is read on. The empty name is the whole simulation.
    kinds: tuple[str, ...]
    unit: str
    make_gauge: GaugeMaker
    parts: str = ""
    # Along an axis that turns.
    angular_unit: str | None = None
    # Which of a probe's `other`, `axis`, `station` and `winch` it heeds.
    option: str = ""
    # It has no value before the first step.
    needs_a_step: bool = False
    is_count: bool = False
    # It is read after every substep, for its mean over the step.
    is_mean: bool = False
    # From all rows that the gauge gave, to the values.
    finish: Callable[[np.ndarray], np.ndarray] | None = None


def kind_of(subject: object) -> str | None:
    return "" if subject is None else next((name for name, kind in KINDS.items() if isinstance(subject, kind)), None)


def handle_of(simulation: Simulation, subject: object) -> Any:
    return getattr(simulation, str(kind_of(subject)))(subject)


def winches_of(wire: Wire) -> list[WinchNode]:
    return [node for node in wire.route if isinstance(node, WinchNode)]


def _handle(simulation: Simulation, probe: Probe) -> Any:
    handle = handle_of(simulation, probe.subject)
    return handle.axis(probe.axis) if probe.axis else handle


def _read(read: str | Callable[[Any], Any], find: Callable[[Simulation, Probe], Any] = _handle) -> GaugeMaker:
    """An attribute of the subject's handle, or a function of it."""

    def make(simulation: Simulation, probe: Probe) -> Gauge:
        handle = find(simulation, probe)
        return (lambda: getattr(handle, read)) if isinstance(read, str) else (lambda: read(handle))

    return make


def _winch(simulation: Simulation, probe: Probe) -> Any:
    return simulation.wire(probe.subject).winch(probe.winch or winches_of(probe.subject)[0])


def _along_line(name: str) -> GaugeMaker:
    def make(simulation: Simulation, probe: Probe) -> Gauge:
        line, station = handle_of(simulation, probe.subject), probe.station

        def largest() -> float:
            values = getattr(line, name)
            return values[np.abs(values).argmax()]

        if station is None:
            return largest
        if isinstance(probe.subject, Wire):
            return lambda: line.tension_at(station)
        return lambda: np.interp(station, line.stations, getattr(line, name))

    return make


def _immersion(name: str) -> GaugeMaker:
    return lambda simulation, probe: lambda: getattr(simulation.immersion(probe.subject), name)


def _energy(name: str) -> GaugeMaker:
    def make(simulation: Simulation, probe: Probe) -> Gauge:
        if probe.subject is None:
            return lambda: getattr(simulation.energy(), name)
        indices = np.flatnonzero(members_of(simulation._world, probe.subject))
        return lambda: getattr(energy_of_bodies(simulation._world, indices), name)

    return make


def _sides(simulation: Simulation, probe: Probe) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    """For pairs of bodies: whether each is the subject with the other, and whether the reverse."""
    is_own, is_other = (members_of(simulation._world, part) for part in (probe.subject, probe.other))
    is_other &= ~is_own
    return lambda pairs: (is_own[pairs[:, 0]] & is_other[pairs[:, 1]], is_own[pairs[:, 1]] & is_other[pairs[:, 0]])


def _contact_force(simulation: Simulation, probe: Probe) -> Gauge:
    if isinstance(probe.subject, Body) and probe.other is None:
        index = simulation._index_of(probe.subject)
        return lambda: simulation.contact_forces()[index]
    sides = _sides(simulation, probe)

    def gauge() -> np.ndarray:
        touches = find_touches(simulation._world)
        is_first, is_second = sides(touches.pairs)
        return touches.forces[is_second].sum(0) - touches.forces[is_first].sum(0)

    return gauge


def _contact_count(simulation: Simulation, probe: Probe) -> Gauge:
    sides = _sides(simulation, probe)

    def gauge() -> int:
        pairs = find_touches(simulation._world).pairs
        is_first, is_second = sides(pairs)
        return len({*pairs[is_first, 1].tolist(), *pairs[is_second, 0].tolist()})

    return gauge


def _overlap_count(simulation: Simulation, probe: Probe) -> Gauge:
    sides = _sides(simulation, probe)

    def gauge() -> int:
        pairs = find_overlaps(simulation._world)
        return len(set(pairs[sides(pairs)[0], 1].tolist()))

    return gauge


def _dated_velocity(simulation: Simulation, probe: Probe) -> Gauge:
    body, clock = simulation.body(probe.subject), simulation._world.clock
    return lambda: (*body.velocity, simulation.time - clock["last_substep"][0] / 2)


def _accelerations(rows: np.ndarray) -> np.ndarray:
    """The second half of a double step brings no newer velocity, and has the acceleration of the first."""
    changes = np.diff(rows, axis=0)
    is_newer = changes[:, 3] > _SAME_TIME * np.abs(rows[1:, 3])
    if not is_newer.any():
        return np.zeros((len(rows), 3))
    rates = changes[is_newer, :3] / changes[is_newer, 3:]
    return rates[np.maximum(np.cumsum(np.append(False, is_newer)) - 1, 0)]


def _euler_angles(orientations: np.ndarray) -> np.ndarray:
    """About X, then Y, then Z. Of the two triples for a rotation, each is the one that carries on from the last."""
    turn = poses.to_matrix(orientations)
    level = np.hypot(turn[:, 0, 0], turn[:, 1, 0])
    is_locked = level < 1e-7
    x = np.where(is_locked, np.arctan2(-turn[:, 1, 2], turn[:, 1, 1]), np.arctan2(turn[:, 2, 1], turn[:, 2, 2]))
    z = np.where(is_locked, 0.0, np.arctan2(turn[:, 1, 0], turn[:, 0, 0]))
    angles = np.stack([x, np.arctan2(-turn[:, 2, 0], level), z], 1)
    twins = math.pi + angles * (1, -1, 1)
    nearness, twin_nearness = (np.cos(each[1:] - angles[:-1]).sum(1) for each in (angles, twins))
    is_twin = np.append(0, (twin_nearness > nearness).cumsum()) % 2 == 1
    return np.unwrap(np.where(is_twin[:, None], twins, angles), axis=0)


def _plain(kind: str, unit: str, read: Any, parts: str = "", **options: Any) -> Reading:
    return Reading((kind,), unit, _read(read), parts, **options)


def _load(kind: str, unit: str, read: Any, parts: str = "", **options: Any) -> Reading:
    return _plain(kind, unit, read, parts, needs_a_step=True, **options)


def _line_load(kinds: tuple[str, ...], unit: str, name: str) -> Reading:
    return Reading(kinds, unit, _along_line(name), option="station", needs_a_step=True)


_MASSIVE = ("", "body", "track", "cable")
READINGS = {
    "POSITION": _plain("body", "m", "position", "xyz"),
    "CENTER_OF_MASS": _plain("body", "m", "center_of_mass", "xyz"),
    "ROTATION": _plain("body", "rad", "orientation", "xyz", finish=_euler_angles),
    "ORIENTATION": _plain("body", "", "orientation", "wxyz"),
    "VELOCITY": _plain("body", "m/s", "velocity", "xyz"),
    "SPEED": _plain("body", "m/s", lambda body: math.hypot(*body.velocity)),
    "ANGULAR_VELOCITY": _plain("body", "rad/s", "angular_velocity", "xyz"),
    "ACCELERATION": Reading(("body",), "m/s^2", _dated_velocity, "xyz", finish=_accelerations),
    "CONTACT_FORCE": Reading(SOLIDS, "N", _contact_force, "xyz", option="other", needs_a_step=True, is_mean=True),
    "CONTACT_COUNT": Reading(SOLIDS, "", _contact_count, option="other", needs_a_step=True, is_count=True),
    "OVERLAP_COUNT": Reading(("body",), "", _overlap_count, option="other", needs_a_step=True, is_count=True),
    "DISPLACED_VOLUME": Reading(("body",), "m^3", _immersion("displaced_volume"), needs_a_step=True),
    "FLUID_FORCE": Reading(("body",), "N", _immersion("force"), "xyz", needs_a_step=True),
    "FLUID_TORQUE": Reading(("body",), "N m", _immersion("torque"), "xyz", needs_a_step=True),
    "ENERGY": Reading(_MASSIVE, "J", _energy("total")),
    "KINETIC_ENERGY": Reading(_MASSIVE, "J", _energy("kinetic")),
    "POTENTIAL_ENERGY": Reading(_MASSIVE, "J", _energy("potential")),
    "JOINT_POSITION": _plain("joint", "m", "position", angular_unit="rad", option="axis"),
    "JOINT_SPEED": _plain("joint", "m/s", "speed", angular_unit="rad/s", option="axis"),
    "CONTROLLER_FORCE": _load("joint", "N", "controller_force", angular_unit="N m", option="axis"),
    "CONTROLLER_POWER": _load("joint", "W", lambda axis: axis.controller_force * axis.speed, option="axis"),
    "JOINT_FORCE": _load("joint", "N", "force", "xyz"),
    "JOINT_TORQUE": _load("joint", "N m", "torque", "xyz"),
    "COUPLING_FORCE": _load("coupling", "N", "force", angular_unit="N m"),
    "BROKEN": Reading(("joint", "wire"), "", _read("is_broken"), is_count=True),
    "TENSION": _line_load(("wire", "cable", "track"), "N", "tensions"),
    "LENGTH": Reading(("wire", "cable"), "m", _read("length")),
    "REST_LENGTH": Reading(("wire", "cable"), "m", _read("rest_length")),
    "BENDING_MOMENT": _line_load(("cable",), "N m", "bending_moments"),
    "TWISTING_MOMENT": _line_load(("cable",), "N m", "twisting_moments"),
    "WINCH_LENGTH": Reading(("wire",), "m", _read("stored_length", _winch), option="winch"),
    "WINCH_SPEED": Reading(("wire",), "m/s", _read("speed", _winch), option="winch"),
    "WINCH_FORCE": Reading(("wire",), "N", _read("motor_force", _winch), option="winch", needs_a_step=True),
    "WINCH_BRAKE_FORCE": Reading(("wire",), "N", _read("brake_force", _winch), option="winch", needs_a_step=True),
    "WHEEL_TRAVEL": _plain("wheel", "m", "travel"),
    "WHEEL_LOAD": _load("wheel", "N", "load"),
    "WHEEL_SPEED": _plain("wheel", "rad/s", "speed"),
    "WHEEL_TORQUE": _load("wheel", "N m", "torque"),
    "STEERING_ANGLE": _plain("wheel", "rad", "steering_angle"),
    "VEHICLE_SPEED": _plain("vehicle", "m/s", "speed"),
    "TURN_RATE": _plain("vehicle", "rad/s", "turn_rate"),
    "STEERING": _plain("vehicle", "", "steering"),
    "PATH_PROGRESS": _plain("vehicle", "m", "progress"),
    "PATH_OFFSET": _plain("vehicle", "m", "path_offset"),
    "SHOVEL_FORCE": _load("shovel", "N", "force", "xyz"),
    "PENETRATION_FORCE": _load("shovel", "N", "penetration_force", "xyz"),
    "SEPARATION_FORCE": _load("shovel", "N", "separation_force", "xyz"),
    "SHOVEL_LOAD": _plain("shovel", "kg", "load"),
    "SHOVEL_DEPTH": _plain("shovel", "m", "depth"),
    "GROUND_MASS": _plain("terrain", "kg", "ground_mass"),
    "PARTICLE_MASS": _plain("terrain", "kg", "particle_mass"),
    "LOST_MASS": _plain("terrain", "kg", "lost_mass"),
    "EMITTED_COUNT": _plain("emitter", "", "count", is_count=True),
    "SINK_COUNT": _plain("sink", "", "count", is_count=True),
    "SINK_MASS": _plain("sink", "kg", "mass"),
    "SINK_VOLUME": _plain("sink", "m^3", "volume"),
}
