"""Draws ratios of cost as bars on a logarithmic scale, in SVG."""

from __future__ import annotations

import math
from typing import NamedTuple

_LEFT, _WIDTH, _TOP, _ROW = 230, 480, 56, 24
_LOWEST, _HIGHEST = 1 / 32, 8
_TICKS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4)


class Bar(NamedTuple):
    scene: str
    peer: str
    ratio: float
    target: float | None

    @property
    def is_miss(self) -> bool:
        return self.target is not None and self.ratio > self.target


def _x(ratio: float) -> float:
    shown = min(max(ratio, _LOWEST), _HIGHEST)
    return round(_LEFT + _WIDTH * math.log(shown / _LOWEST) / math.log(_HIGHEST / _LOWEST), 1)


def _text(x: float, y: float, anchor: str, words: str) -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{words}</text>'


def _line(x: float, top: float, bottom: float, colour: str) -> str:
    return f'<path d="M{x:g} {top:g}V{bottom:g}" stroke="{colour}" stroke-width="1.5"/>'


def draw_chart(bars: list[Bar]) -> str:
    width, bottom = _LEFT + _WIDTH + 50, _TOP + _ROW * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 30}" '
        'font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(width / 2, 22, "middle", "The cost of Drawbar over that of the cheapest accurate peer"),
        _text(width / 2, 42, "middle", "Left of 1, Drawbar is faster. A black mark is the target."),
    ]
    for tick in _TICKS:
        parts += [_line(_x(tick), _TOP, bottom, "#888" if tick == 1 else "#e4e4e4")]
        parts += [_text(_x(tick), bottom + 18, "middle", f"{tick:g}")]
    for row, bar in enumerate(bars):
        y, (left, right) = _TOP + _ROW * row, sorted((_x(bar.ratio), _x(1)))
        parts += [
            _text(_LEFT - 8, y + 16, "end", f"{bar.scene} ({bar.peer})"),
            f'<rect x="{left:g}" y="{y + 5}" width="{right - left:.1f}" height="14" '
            f'fill="{"#2b7bba" if bar.ratio <= 1 else "#e08a2e"}"/>',
            _text(width - 10, y + 16, "end", f"{bar.ratio:.2f}"),
        ]
        parts += [_line(_x(bar.target), y + 2, y + 22, "black")] if bar.target else []
    return "\n".join([*parts, "</svg>", ""])
