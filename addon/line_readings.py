"""What is measured on wires and cables."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..solver import CableHandle, WinchNode, Wire, WireHandle


@dataclass(frozen=True)
class WinchReading:
    """In SI units. Speeds and forces are positive when they pay out."""

    stored_length: float
    speed: float
    motor_force: float
    brake_force: float


@dataclass(frozen=True, eq=False)
class _LineReading:
    points: np.ndarray
    stations: np.ndarray
    tensions: np.ndarray
    length: float
    rest_length: float


@dataclass(frozen=True, eq=False)
class WireReading(_LineReading):
    """In SI units and in the world, as a `WireHandle` gives them. `winches` are by their node's index."""

    cuts: tuple[int, ...]
    is_broken: bool
    winches: dict[int, WinchReading]


@dataclass(frozen=True, eq=False)
class CableReading(_LineReading):
    """In SI units and in the world, as a `CableHandle` gives them."""

    bending_moments: np.ndarray
    twisting_moments: np.ndarray


def read_wire(handle: WireHandle, wire: Wire) -> WireReading:
    winches = {index: handle.winch(node) for index, node in enumerate(wire.route) if isinstance(node, WinchNode)}
    return WireReading(
        handle.points,
        handle.stations,
        handle.tensions,
        handle.length,
        handle.rest_length,
        tuple(handle.cuts),
        handle.is_broken,
        {
            index: WinchReading(winch.stored_length, winch.speed, winch.motor_force, winch.brake_force)
            for index, winch in winches.items()
        },
    )


def read_cable(handle: CableHandle) -> CableReading:
    return CableReading(
        handle.points,
        handle.stations,
        handle.tensions,
        handle.length,
        handle.rest_length,
        handle.bending_moments,
        handle.twisting_moments,
    )
