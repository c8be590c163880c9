"""Functions of six numbers at once, many times cheaper than the library's, where six digits will do."""

from __future__ import annotations

import math

from ..jit import helper
from .vectors import ONES, Vec6, add_scaled, lowest

UNITY = Vec6(ONES, ONES)
# Adding this leaves no bits for a fraction.
_ROUNDING = 1.5 * 2.0**52


@helper
def cosines_and_sines(angles: Vec6) -> tuple[Vec6, Vec6]:
    """By the series of a quarter of the angle, which is then doubled twice."""
    turns = angles * (1.0 / math.tau)
    quarter = (turns - ((turns + UNITY * _ROUNDING) - UNITY * _ROUNDING)) * (0.5 * math.pi)
    square = quarter * quarter
    fourth = square * square
    cosine = add_scaled(UNITY, -1 / 2, square) + fourth * (add_scaled(UNITY / 24, -1 / 720, square) + fourth / 40320)
    sine = quarter * (
        add_scaled(UNITY, -1 / 6, square) + fourth * (add_scaled(UNITY / 120, -1 / 5040, square) + fourth / 362880)
    )
    cosine, sine = cosine * cosine - sine * sine, sine * cosine * 2.0
    return cosine * cosine - sine * sine, sine * cosine * 2.0


@helper
def fadings(exponents: Vec6) -> Vec6:
    """e^(−exponent), for ones that are not negative."""
    part = lowest(exponents, UNITY * 30.0) * (-1 / 32)
    square = part * part
    root = UNITY + part + square * (add_scaled(UNITY / 2, 1 / 6, part) + square * add_scaled(UNITY / 24, 1 / 120, part))
    for _ in range(5):
        root *= root
    return root
