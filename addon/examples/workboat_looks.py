"""What the deck crane's workboat looks like. X is forward, and Z = 0 is the waterline."""

from __future__ import annotations

import math
from functools import partial
from itertools import pairwise
from typing import Any

import bmesh

from .bodywork import Look, Paint, Solid, box, pin, prism, rod
from .workshop import Point

PAINTS: dict[str, Paint] = {
    "Navy": ((0.012, 0.035, 0.11), 0.0, 0.35),
    "Antifouling": ((0.3, 0.025, 0.018), 0.0, 0.6),
    "Deck": ((0.06, 0.16, 0.11), 0.0, 0.75),
    "White": ((0.8, 0.8, 0.77), 0.0, 0.4),
    "Orange": ((0.85, 0.17, 0.01), 0.0, 0.4),
    "Yellow": ((0.85, 0.48, 0.01), 0.0, 0.4),
    "Black": ((0.02, 0.02, 0.022), 0.0, 0.6),
    "Glass": ((0.02, 0.04, 0.06), 0.6, 0.1),
    "Concrete": ((0.36, 0.35, 0.32), 0.0, 0.9),
    "Rope": ((0.7, 0.6, 0.35), 0.0, 0.9),
    "Seabed": ((0.03, 0.11, 0.11), 0.0, 1.0),
}
DECK, BEAM = 1.4, 7.4
# In the crane's own frame, in which the jib lies along X.
DRUM, TIP = (-0.7, 0.0, 2.5), (7.6, 0.0, 6.2)
SINKER = (1.6, 1.6, 1.14)
BOLLARDS = [(x, side * y, DECK + 0.75) for x, y in ((-10.2, 3.0), (9.3, 1.5)) for side in (-1, 1)]
_SHOULDER, _BOW_POINTS = 3.5, 12
# Each level's height, stern, stem and half beam. Amidships the sides are upright from the bilge up.
_KEEL, _BILGE = (-1.15, -9.6, 9.0, 3.2), (-0.75, -10.7, 9.8, BEAM / 2)
_BOOT_TOP, _SHEER = (0.3, -11.0, 10.9, BEAM / 2), (DECK, -11.0, 11.6, BEAM / 2)


def _outline(height: float, stern: float, stem: float, half: float) -> list[Point]:
    shares = [index / _BOW_POINTS for index in range(_BOW_POINTS)]
    side = [(stern, half - 0.5), (stern + 0.5, half)]
    side += [(_SHOULDER + share * (stem - _SHOULDER), half * (1 - share**2.6)) for share in shares]
    return [*((x, -y, height) for x, y in side), (stem, 0.0, height), *((x, y, height) for x, y in reversed(side))]


def _loft(geometry: Any, outlines: list[list[Point]], *, has_bottom: bool = False, has_top: bool = False) -> None:
    rings = [[geometry.verts.new(point) for point in outline] for outline in outlines]
    for lower, upper in pairwise(rings):
        for index in range(len(lower)):
            geometry.faces.new((lower[index - 1], lower[index], upper[index], upper[index - 1]))
    for ring in [rings[0][::-1]] * has_bottom + [rings[-1]] * has_top:
        geometry.faces.new(ring)


def _weld(geometry: Any) -> None:
    bmesh.ops.remove_doubles(geometry, verts=geometry.verts, dist=1e-4)


def _bulwark(geometry: Any) -> None:
    """Low along the working deck, and rising to the bow."""
    outer, inner = _outline(*_SHEER), _outline(DECK, -10.85, 11.4, BEAM / 2 - 0.15)
    tops: list[list[Point]] = [
        [(x, y, z + 0.35 + 0.11 * max(x - _SHOULDER, 0)) for x, y, z in ring] for ring in (outer, inner)
    ]
    _loft(geometry, [outer, *tops, inner])


def _tyre(x: float, side: int) -> list[Solid]:
    turns = [math.tau * index / 10 for index in range(11)]
    ring = [(x + 0.33 * math.cos(turn), side * (BEAM / 2 + 0.13), 0.95 + 0.33 * math.sin(turn)) for turn in turns]
    return [rod(start, end, 0.14) for start, end in pairwise(ring)]


HULL: Look = {
    "Antifouling": [
        partial(_loft, outlines=[_outline(*level) for level in (_KEEL, _BILGE, _BOOT_TOP)], has_bottom=True)
    ],
    "Navy": [partial(_loft, outlines=[_outline(*_BOOT_TOP), _outline(*_SHEER)])],
    "Deck": [partial(_loft, outlines=[_outline(*_SHEER)], has_top=True), _weld],
}
UPPERWORKS: Look = {
    "Navy": [_bulwark, *(box((0.9, 0.7, 2.9), (2.2, side * 1.7, DECK + 2.6)) for side in (-1, 1))],
    "White": [
        prism([(1.6, DECK), (7.4, DECK), (7.0, 3.6), (1.6, 3.6)], 4.4),
        prism([(3.2, 3.6), (6.3, 3.6), (6.3, 4.55), (3.2, 4.55)], 3.4),
        box((3.8, 3.8, 0.16), (4.9, 0, 5.53)),
        *(box((0.14, 3.36, 0.9), (x, 0, 5.0)) for x in (3.27, 4.25, 5.25, 6.2)),
        rod((4.2, 0, 5.6), (4.0, 0, 8.4), 0.07),
        rod((4.08, -0.9, 7.4), (4.08, 0.9, 7.4), 0.04),
        rod((5.3, 0, 5.6), (5.3, 0, 6.1), 0.1),
        box((0.16, 1.5, 0.12), (5.3, 0, 6.15)),
    ],
    "Glass": [
        prism([(3.24, 4.55), (6.28, 4.55), (6.55, 5.45), (3.24, 5.45)], 3.3),
        *(pin(x, 2.8, 0.2, 4.44) for x in (3.2, 4.4, 5.6)),
    ],
    "Orange": [box((2.4, 2.0, 1.3), (-8.2, 1.2, DECK + 0.65)), *(pin(0.7, 1.85, 0.35, 1.1, y) for y in (-1.4, 1.4))],
    "Yellow": [rod((-3, 0, DECK), (-3, 0, DECK + 1.1), 0.62)],
    "Black": [
        *(rod((x, y, DECK), (x, y, z + 0.15), 0.16) for x, y, z in BOLLARDS),
        *(rod((2.2, side * 1.7, 5.4), (2.1, side * 1.7, 6.0), 0.16) for side in (-1, 1)),
        *(solid for x in (-9, -6, 0, 3) for side in (-1, 1) for solid in _tyre(x, side)),
    ],
}
CRANE: Look = {
    "Yellow": [
        prism([(-1.1, 0.2), (0.7, 0.2), (0.55, 1.9), (-1.1, 1.9)], 1.15),
        prism([(-0.1, 1.3), (0.4, 1.0), (3.3, 2.85), (7.45, 5.85), (7.3, 6.05), (2.9, 3.55), (-0.1, 1.9)], 0.45),
    ],
    "Black": [
        rod((0, 0, 0), (0, 0, 0.2), 0.75),
        box((0.7, 1.3, 1.1), (-1.45, 0, 0.85)),
        pin(DRUM[0], DRUM[2] - 0.3, 0.32, 0.8),
        pin(TIP[0] - 0.17, TIP[2] - 0.17, 0.26, 0.55),
        rod((0.7, 0, 0.5), (1.9, 0, 1.55), 0.14),
    ],
    "White": [rod((1.9, 0, 1.55), (3.4, 0, 2.95), 0.08)],
}
LOAD: Look = {
    "Concrete": [box(SINKER, (0, 0, 0))],
    "Orange": [rod((0, 0, SINKER[2] / 2 + 0.3), (0, 0, SINKER[2] / 2 + 0.75), 0.17)],
    "Black": [
        rod((x, y, SINKER[2] / 2), (0, 0, SINKER[2] / 2 + 0.35), 0.035) for x in (-0.6, 0.6) for y in (-0.6, 0.6)
    ],
}


def dolphin(depth: float) -> Look:
    """A mooring pile, whose line is tied on at Z = 2."""
    return {"Black": [rod((0, 0, -depth), (0, 0, 2.3), 0.4)], "Yellow": [rod((0, 0, 2.3), (0, 0, 2.9), 0.45)]}
