"""The solids of the tipper truck and of its conveyor. The truck faces +X, and stands on the origin."""

from __future__ import annotations

import math

from .bodywork import Look, Solid, box, pin, prism, rod

WHEEL_RADIUS, AXLES = 0.54, (3.05, -0.45, -1.75)
# In X and Z.
BED_HINGE, GATE_HINGE, RAM_FOOT, RAM_EYE = (-2.4, 1.15), (-2.75, 2.42), (1.2, 0.7), (-0.7, 1.22)
BELT_LENGTH, BELT_WIDTH = 7.0, 1.3
_SIDES = (1, -1)

_CAB = ((2.15, 1.25), (3.72, 1.25), (3.85, 0.85), (4.3, 0.85), (4.32, 1.95), (4.12, 2.9), (3.9, 3.0), (2.15, 3.0))
_SIDE_WINDOW = ((3.0, 2.05), (4.14, 1.98), (3.99, 2.75), (3.0, 2.75))
_WINDSCREEN = ((4.25, 2.02), (4.325, 2.02), (4.16, 2.8), (4.09, 2.8))
_FRONT_WING = ((2.3, 0.75), (2.55, 1.27), (3.55, 1.27), (3.8, 0.75), (3.73, 0.75), (3.5, 1.2), (2.6, 1.2), (2.37, 0.75))
_REAR_WING = ((-2.45, 0.8), (-2.2, 1.2), (0, 1.2), (0.25, 0.8), (0.2, 0.8), (-0.03, 1.16), (-2.17, 1.16), (-2.4, 0.8))

CHASSIS: Look = {
    "Blue": (prism(_CAB, 2.36), box((0.3, 2.2, 0.06), (4.15, 0, 2.9))),
    "Black": (
        *(box((6.7, 0.12, 0.3), (0.8, 0.42 * side, 0.92)) for side in _SIDES),
        *(box((0.16, 0.8, 0.2), (x, 0, 0.85)) for x in (-2.4, 1.35)),
        *(pin(x, WHEEL_RADIUS, 0.11, 1.7) for x in AXLES),
        *(box((0.9, 0.1, 0.2), (x, 0.42 * side, 0.68)) for x in AXLES for side in _SIDES),
        *(prism(wing, 0.5, 0.98 * side) for wing in (_FRONT_WING, _REAR_WING) for side in _SIDES),
        box((1.9, 1.3, 0.5), (3.1, 0, 1.05)),
        box((0.35, 2.44, 0.36), (4.25, 0, 0.72)),
        *(box((0.06, 1.5, 0.1), (4.31, 0, z)) for z in (1.2, 1.38, 1.56, 1.74)),
        *(box((0.08, 0.2, 0.45), (4.05, 1.42 * side, 2.35)) for side in _SIDES),
        pin(4.05, 2.55, 0.02, 2.8),
        pin(*BED_HINGE, 0.08, 1.2),
    ),
    "Glass": (prism(_SIDE_WINDOW, 2.38), prism(_WINDSCREEN, 2.1)),
    "Chrome": (
        *(rod((0.5, 0.88 * side, 0.75), (1.9, 0.88 * side, 0.75), 0.3) for side in _SIDES),
        rod((2.02, -0.95, 1.0), (2.02, -0.95, 2.85), 0.08),
        *(box((0.06, 0.3, 0.2), (4.3, 0.97 * side, 1.08)) for side in _SIDES),
    ),
    "Yellow": tuple(rod((3.6, 0.8 * side, 3.0), (3.6, 0.8 * side, 3.14), 0.08) for side in _SIDES),
}
# The bed's floor, front and sides, by their sizes and centres.
BED_WALLS = (
    ((4.5, 2.36, 0.1), (-0.45, 0, 1.4)),
    ((0.1, 2.36, 1.7), (1.75, 0, 2.3)),
    *(((4.4, 0.08, 0.95), (-0.5, 1.14 * side, 1.925)) for side in _SIDES),
)
BED: Look = {
    "Yellow": (
        *(box(*wall) for wall in BED_WALLS),
        box((1.0, 2.36, 0.07), (2.25, 0, 3.15)),
        *(box((4.52, 0.16, 0.12), (-0.45, 1.18 * side, z)) for z in (1.39, 2.38) for side in _SIDES),
        *(box((0.13, 0.1, 0.9), (-2.62 + 0.86 * rib, 1.2 * side, 1.89)) for rib in range(6) for side in _SIDES),
        *(prism(((1.0, 2.42), (1.72, 2.42), (1.72, 3.12)), 0.08, 1.14 * side) for side in _SIDES),
    ),
    "Black": (
        *(box((4.3, 0.12, 0.24), (-0.45, 0.42 * side, 1.23)) for side in _SIDES),
        *(box((0.1, 2.2, 0.1), (-2.3 + 0.75 * rib, 0, 1.3)) for rib in range(6)),
        pin(*RAM_EYE, 0.07, 0.8),
    ),
}
GATE_WALL = ((0.08, 2.36, 1.0), (-2.75, 0, 1.92))
GATE: Look = {
    "Yellow": (box(*GATE_WALL), *(box((0.08, 2.36, 0.12), (-2.81, 0, z)) for z in (1.48, 1.92, 2.34))),
    "Black": (pin(*GATE_HINGE, 0.06, 2.56),),
}


def _round_the_axle(radius: float, count: int) -> list[tuple[float, float]]:
    return [(radius * math.cos(math.tau * n / count), radius * math.sin(math.tau * n / count)) for n in range(count)]


TYRE_WIDTH = 0.42
WHEEL: Look = {
    "Black": (prism(_round_the_axle(WHEEL_RADIUS, 40), TYRE_WIDTH),),
    "Yellow": (pin(0, 0, 0.3, TYRE_WIDTH + 0.02),),
    "Steel": (
        pin(0, 0, 0.12, TYRE_WIDTH + 0.12),
        *(pin(x, z, 0.025, TYRE_WIDTH + 0.07) for x, z in _round_the_axle(0.2, 8)),
    ),
}

# The conveyor runs along X to its origin, which is on the belt.
BELT = ((BELT_LENGTH, BELT_WIDTH, 0.3), (-BELT_LENGTH / 2, 0, -0.15))
SKIRTS = (
    *(((BELT_LENGTH, 0.06, 0.6), (-BELT_LENGTH / 2, (BELT_WIDTH / 2 + 0.03) * side, 0.0)) for side in _SIDES),
    *(((2.2, 0.06, 1.3), (1.1 - BELT_LENGTH, (BELT_WIDTH / 2 + 0.03) * side, 0.95)) for side in _SIDES),
    ((0.06, BELT_WIDTH + 0.12, 1.9), (-BELT_LENGTH - 0.03, 0, 0.65)),
)
CONVEYOR: Look = {
    "Blue": (*(box(*skirt) for skirt in SKIRTS), box((0.06, BELT_WIDTH + 0.12, 0.8), (2.2 - BELT_LENGTH, 0, 1.2))),
    "Black": (box(*BELT), pin(0, -0.15, 0.15, BELT_WIDTH)),
    "Steel": tuple(pin(-0.3 - 0.8 * roller, -0.15, 0.07, BELT_WIDTH + 0.2) for roller in range(9)),
}


def trestle(y: float, height: float) -> list[Solid]:
    """Under a conveyor that runs along Y."""
    legs = [rod((1.2 * side, y, 0), (0.6 * side, y, height), 0.07) for side in _SIDES]
    braces = [rod((1.15 * side, y, 0.2), (-0.65 * side, y, height - 0.2), 0.035) for side in _SIDES]
    return [*legs, *braces, *(box((0.4, 0.4, 0.08), (1.2 * side, y, 0.04)) for side in _SIDES)]
