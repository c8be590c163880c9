"""What the excavator's parts look like, each in its own frame."""

from __future__ import annotations

from . import excavator_arm as arm
from .bodywork import Look, Solid, box, pin, plates, prism, rod

BUCKET_WIDTH, TOOTH_COUNT, TOOTH_LENGTH = 1.2, 5, 0.15
_LIP = (arm.BUCKET_LIP.real, arm.BUCKET_LIP.imag)
# The inside, from the lip along the floor and round the back to the top edge.
BUCKET_PROFILE = (_LIP, (0.05, -1.2), (0.38, -1.02), (0.5, -0.68), (0.32, -0.36), (-0.15, -0.17))
_PLATE, _SIDES = 0.05, (-1, 1)


def _boss(place: complex, radius: float, width: float) -> Solid:
    return pin(place.real, place.imag, radius, width)


def _lugs(eye: complex, start: complex, end: complex, gap: float) -> list[Solid]:
    """A pair, which stands on the line from `start` to `end` and holds a pin at `eye`."""
    outline = [(corner.real, corner.imag) for corner in (start, end, eye)]
    return [
        solid
        for y in (-gap / 2, gap / 2)
        for solid in (prism(outline, 0.05, y), pin(eye.real, eye.imag, 0.11, 0.06, y))
    ]


def _bar(length: float, gap: float) -> Look:
    return {
        "Black": [box((length, 0.05, 0.13), (length / 2, side * gap / 2, 0)) for side in _SIDES],
        "Steel": [pin(x, 0, 0.085, gap + 0.08) for x in (0, length)],
    }


CAR_BODY = (box((1.7, 2.2, 0.42), (0, 0, 0.62)), rod((0, 0, 0.8), (0, 0, 1.06), 0.7))
_CAB = ((-0.35, 1.3), (1.45, 1.3), (1.5, 1.9), (1.2, 2.95), (-0.35, 2.95))
HOUSE: Look = {
    "Yellow": (
        prism(((-2.2, 1.3), (-0.4, 1.3), (-0.4, 2.2), (-0.6, 2.3), (-2.2, 2.3)), 2.7),
        prism(((-0.38, 1.3), (1.25, 1.3), (1.25, 1.6), (0.6, 2.0), (-0.38, 2.0)), 0.75, -0.975),
        prism(((-2.22, 1.08), (-2.6, 1.08), (-2.83, 1.4), (-2.83, 2.05), (-2.65, 2.25), (-2.22, 2.25)), 2.6),
        *_lugs(arm.BOOM_FOOT, -0.4 + 1.25j, 1.0 + 1.25j, 0.54),
        box((1.65, 1.0, 0.08), (0.43, 0.87, 2.99)),
    ),
    "Black": (
        box((3.6, 2.74, 0.22), (-0.4, 0, 1.18)),
        prism(_CAB, 0.96, 0.87),
        box((1.2, 1.7, 0.16), (-1.5, 0, 2.36)),
        rod((-1.8, -0.55, 2.4), (-1.8, -0.55, 2.85), 0.06),
        *(box((0.9, 2.73, 0.05), (-1.5, 0, 1.65 + 0.11 * slat)) for slat in range(5)),
        *(rod((x, -1.28, 2), (x, -1.28, 2.5), 0.02) for x in (-0.3, 0.55)),
        rod((-0.32, -1.28, 2.5), (0.57, -1.28, 2.5), 0.02),
    ),
    "Glass": (
        prism(((0.4, 1.55), (1.38, 1.55), (1.4, 1.9), (1.13, 2.85), (0.4, 2.85)), 0.98, 0.87),
        box((0.56, 0.98, 0.8), (0.03, 0.87, 2.45)),
        prism(((1.4, 1.95), (1.5, 1.95), (1.235, 2.87), (1.1, 2.87)), 0.82, 0.87),
    ),
}
_BOOM_BELLY = ((0, -0.16), (1.9, 0.5), (2.4, 0.6), (2.9, 0.56), (arm.BOOM, -0.15))
_BOOM_BACK = ((arm.BOOM, 0.16), (2.9, 1.22), (2.35, 1.32), (1.8, 1.18), (-0.08, 0.15))
BOOM: Look = {
    "Yellow": (
        prism((*_BOOM_BELLY, *_BOOM_BACK), 0.44),
        *(_boss(end, 0.19, 0.47) for end in (0, arm.BOOM)),
        *_lugs(arm.STICK_RAM_FOOT, 2.2 + 1.2j, 3.2 + 1.05j, 0.27),
    ),
    "Steel": (_boss(arm.BOOM_RAM_EYE, 0.1, 0.95), _boss(arm.BOOM, 0.08, 0.54)),
}
STICK: Look = {
    "Yellow": (
        prism(((-0.65, 0.15), (0, -0.2), (arm.STICK, -0.11), (arm.STICK, 0.12), (0.2, 0.42), (-0.65, 0.36)), 0.32),
        _boss(arm.STICK, 0.13, 0.34),
        *_lugs(arm.STICK_RAM_EYE, -0.3 + 0.02j, -0.3 + 0.38j, 0.22),
        *_lugs(arm.BUCKET_RAM_FOOT, 0.35j, 0.8 + 0.3j, 0.24),
    )
}
ROCKER, LINK = _bar(arm.ROCKER, 0.4), _bar(arm.LINK, 0.22)
_TOOTH = ((_LIP[0] - TOOTH_LENGTH, _LIP[1] - 0.03), (_LIP[0] + 0.12, _LIP[1] - 0.07), (_LIP[0] + 0.08, _LIP[1] + 0.04))
BUCKET_FITTINGS: Look = {
    "Steel": (
        *_lugs(0j, -0.15 - 0.16j, 0.3 - 0.33j, 0.42),
        *_lugs(arm.BUCKET_EAR, -0.05 - 0.16j, 0.42 - 0.5j, 0.42),
        *(
            prism(_TOOTH, 0.11, (BUCKET_WIDTH - 0.12) * (index / (TOOTH_COUNT - 1) - 0.5))
            for index in range(TOOTH_COUNT)
        ),
    )
}
BUCKET_PLATES = (
    *plates(BUCKET_PROFILE, _PLATE, BUCKET_WIDTH),
    *(prism(BUCKET_PROFILE, _PLATE, side * (BUCKET_WIDTH - _PLATE) / 2) for side in _SIDES),
)
