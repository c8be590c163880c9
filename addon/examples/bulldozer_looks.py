"""What the bulldozer's parts look like, each in its own frame."""

from __future__ import annotations

from .bodywork import Look, box, pin, plates, prism, rod

# X and Z on the tractor, whose origin is on the ground.
EDGE, TRUNNION, RAM_FOOT = (2.95, 0.25), (-0.35, 0.48), (1.72, 2.25)
ARM_OFFSET, RAM_OFFSET, BLADE_WIDTH = 1.4, 0.66, 3.3
# The blade's origin is the middle of its cutting edge, and its face runs from the top down to there.
BLADE_PROFILE = ((-0.08, 1.35), (-0.27, 1.02), (-0.32, 0.66), (-0.22, 0.3), (0.0, 0.0))
RAM_EYE = (-0.52, 0.6)
_ARM_LENGTH, _SIDES = EDGE[0] - TRUNNION[0] - 0.35, (-1, 1)
# Its size and its centre.
ARM_BEAM = ((_ARM_LENGTH, 0.17, 0.24), (_ARM_LENGTH / 2, 0, 0.06))

TRACTOR: Look = {
    "Yellow": (
        prism(((-1.9, 0.45), (1.6, 0.45), (1.85, 0.8), (1.85, 1.95), (0, 2.15), (-1.9, 1.5)), 1.1),
        box((2.0, 2.3, 0.45), (-0.95, 0, 1.32)),
        box((0.5, 1.9, 0.65), (-1.75, 0, 1.85)),
        box((1.6, 1.66, 0.1), (-0.72, 0, 3.08)),
        box((0.35, 1.2, 0.6), (-2.08, 0, 0.85)),
        prism(((1.45, 1.9), (1.85, 1.9), (1.82, 2.33), (1.62, 2.33)), 1.08),
    ),
    "Black": (
        prism(((-1.48, 1.5), (0.1, 1.5), (0.1, 2.15), (-0.05, 3.05), (-1.42, 3.05)), 1.5),
        rod((0.95, -0.3, 2), (0.95, -0.3, 3.0), 0.07),
        rod((0.5, 0.25, 2), (0.5, 0.25, 2.4), 0.05),
        rod((0.5, 0.25, 2.35), (0.5, 0.25, 2.52), 0.14),
        *(box((0.06, 0.85, 0.07), (1.85, 0, 1.05 + 0.13 * slat)) for slat in range(7)),
        *(box((1.05, 1.13, 0.05), (0.85, 0, 1.35 + 0.11 * slat)) for slat in range(5)),
        pin(*RAM_FOOT, 0.11, 2 * RAM_OFFSET + 0.2),
        pin(*TRUNNION, 0.08, 2 * ARM_OFFSET + 0.26),
    ),
    "Glass": (
        prism(((-0.7, 1.75), (0.02, 1.75), (0.02, 2.15), (-0.12, 2.95), (-0.7, 2.95)), 1.52),
        box((0.55, 1.52, 0.75), (-1.07, 0, 2.575)),
        prism(((-1.47, 2.25), (0.1, 2.25), (-0.02, 2.95), (-1.44, 2.95)), 1.3),
    ),
}
PUSH_ARM: Look = {
    "Yellow": (box(*ARM_BEAM), pin(0, 0, 0.2, 0.2), rod((1.9, 0, 0.15), (_ARM_LENGTH, 0, 0.8), 0.06)),
}
BLADE_FITTINGS: Look = {
    "Yellow": (
        *plates([(x - 0.05, z) for x, z in BLADE_PROFILE[:-1]], 0.05, BLADE_WIDTH),
        *(box((0.16, BLADE_WIDTH - 0.1, 0.2), (-0.42, 0, z)) for z in (0.4, 0.98)),
        *(box((0.25, 0.2, 0.7), (-0.48, side * RAM_OFFSET, 0.68)) for side in _SIDES),
    )
}
_CHEEK = ((0.04, 1.35), *BLADE_PROFILE, (0.12, 0.45))
BLADE_PLATES = (
    *plates(BLADE_PROFILE, 0.06, BLADE_WIDTH),
    *(prism(_CHEEK, 0.05, side * (BLADE_WIDTH - 0.05) / 2) for side in _SIDES),
)
