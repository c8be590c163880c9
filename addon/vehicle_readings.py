"""What is measured on tracks, wheels and vehicles."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from ..solver import Suspension, TrackHandle, VehicleHandle, WheelHandle


@dataclass(frozen=True, eq=False)
class TrackReading:
    """In SI units and in the world, as a `TrackHandle` gives them."""

    shoe_poses: np.ndarray
    shoe_size: np.ndarray
    tensions: np.ndarray
    segments: np.ndarray


@dataclass(frozen=True)
class WheelReading:
    """In SI units, as a `WheelHandle` gives them."""

    travel: float
    load: float
    speed: float
    steering_angle: float
    torque: float
    suspension: Suspension | None


@dataclass(frozen=True)
class VehicleReading:
    """In SI units, as a `VehicleHandle` gives them."""

    speed: float
    turn_rate: float
    steering: float
    progress: float
    path_offset: float


def _copy(kind: Any, handle: object) -> Any:
    return kind(*(getattr(handle, each.name) for each in fields(kind)))


def read_track(handle: TrackHandle) -> TrackReading:
    return _copy(TrackReading, handle)


def read_wheel(handle: WheelHandle) -> WheelReading:
    return _copy(WheelReading, handle)


def read_vehicle(handle: VehicleHandle) -> VehicleReading:
    return _copy(VehicleReading, handle)
