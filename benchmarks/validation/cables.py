"""Rods under large deflection."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

import numpy as np
from drawbar.solver import Attachment, Body, Cable, CableNode, Material, Model, RestShape, Simulation

from .case import Case, sample

_RADIUS = 0.02
_BEND_STIFFNESS = 1e9 * math.pi * _RADIUS**4 / 4
# PL²/EI, and the tip's shortening and deflection over the length.
_ELASTICA = {1: (0.05643, 0.30172), 3: (0.25442, 0.60325), 10: (0.555, 0.81061)}


def _tip_travel(corners: Any, force: tuple[float, float, float], step: float, **fields: Any) -> np.ndarray:
    """Of a weightless rod that is clamped at its first corner, once it rests under a force on its last."""
    tip = Body(mass=0.01, position=corners[-1], force=force)
    route = [CableNode(position=corner, attachment=Attachment.FREE) for corner in corners]
    route[0].attachment, route[-1].attachment, route[-1].body = Attachment.CLAMPED, Attachment.PINNED, tip
    cable = Cable(route=route, radius=_RADIUS, linear_damping=10, **fields)
    simulation = Simulation(Model(bodies=[tip], cables=[cable], gravity=(0, 0, 0), step=step))
    return sample(simulation, step, 4, lambda: simulation.poses()[0, :3])[0] - corners[-1]


def _cantilever(load: float, step: float) -> np.ndarray:
    return -_tip_travel([(0, 0, 0), (2, 0, 0)], (0, 0, -load * _BEND_STIFFNESS / 4), step)[::2] / 2


def _curved_beam(step: float) -> np.ndarray:
    """At a radius of 2.5 m for the source's 100, with the same PR²/EI."""
    corners = [(2.5 * math.sin(angle), 2.5 * (1 - math.cos(angle)), 0) for angle in (0, math.pi / 8, math.pi / 4)]
    force = 600 * 100**2 / 8.333e5 * _BEND_STIFFNESS / 2.5**2
    return 40 * _tip_travel(corners, (0, 0, force), step, rest_shape=RestShape.AS_ROUTED, poissons_ratio=0)


def ring_warp(twist: float, step: float) -> float:
    """By what factor a twisted ring's slight warp grows in a second, once it has had one to settle."""
    angles = np.linspace(0, math.tau, 12, endpoint=False)
    corners = np.stack([np.cos(angles), np.sin(angles), 1e-4 * np.cos(2 * angles)], -1)
    route = [CableNode(position=tuple(corner), attachment=Attachment.FREE) for corner in corners]
    fields: dict[str, Any] = {"material": Material(density=4000), "linear_damping": 20}
    cable = Cable(route=route, radius=_RADIUS, is_closed=True, initial_twist=twist, **fields)
    simulation = Simulation(Model(cables=[cable], gravity=(0, 0, 0), step=step))
    warps = sample(simulation, step, (1, 2), lambda: np.ptp(simulation.cable(cable).points[:, 2]))
    return warps[1] / warps[0]


def _critical_twist(step: float) -> float:
    """In EI/GJ, which is 4/3."""
    flat, warped = 9.0, 13.0
    for _ in range(7):
        middle = (flat + warped) / 2
        flat, warped = (flat, middle) if ring_warp(middle * 4 / 3, step) > 1 else (middle, warped)
    return (flat + warped) / 2


CASES = (
    *(
        Case(
            f"Cantilever at PL²/EI = {load}: the tip's shortening and deflection (L)",
            "Bisshopp and Drucker",
            partial(_cantilever, load),
            travel,
            0.01,
            scale=1,
        )
        for load, travel in _ELASTICA.items()
    ),
    Case(
        "45° bend under 600: the tip's travel",
        "Bathe and Bolourchi",
        _curved_beam,
        (-23.5, -13.4, 53.4),
        0.01,
        scale=25 * math.pi,
    ),
    Case(
        "Twisted ring: the twist at which it buckles (EI/GJ)", "Michell", _critical_twist, math.tau * math.sqrt(3), 0.1
    ),
)
