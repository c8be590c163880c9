"""Lays out a plot as lines and labels, in pixels from the top left. Columns that share a unit share a panel."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...solver.measure.recording import Column
from ...solver.measure.tables import heading

FONT_SIZE = 13
# They stay apart for colour-blind readers.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999933")
_INK, _GRID, _FRAME = "#222222", "#e4e4e4", "#888888"
_WIDTH, _LEFT, _RIGHT, _PANEL_HEIGHT, _LINE_HEIGHT = 960, 110, 930, 190, 20
_LETTER_WIDTH, _MOST_LETTERS = 7.4, 100
_FEW_ROWS = 40


class Stroke(NamedTuple):
    """With one point, it is a dot."""

    points: np.ndarray
    colour: str
    width: float


class Label(NamedTuple):
    text: str
    x: float
    baseline: float
    # How much of the text lies left of x: 0, a half or 1.
    anchor: float
    colour: str = _INK


@dataclass
class Figure:
    width: int = _WIDTH
    height: int = 0
    strokes: list[Stroke] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)

    def rule(self, colour: str, width: float, *points: tuple[float, float]) -> None:
        self.strokes.append(Stroke(np.array(points, float), colour, width))


class _Axis(NamedTuple):
    low: float
    high: float
    ticks: dict[float, str]

    def share(self, values: np.ndarray | float) -> np.ndarray:
        return (np.asarray(values) - self.low) / (self.high - self.low)


def _drawable(values: np.ndarray) -> np.ndarray:
    return np.where(np.abs(values) < 1e300, values, np.nan)


def _axis(values: np.ndarray, margin: float) -> _Axis:
    """Ticks are 1, 2 or 5 times a power of ten apart."""
    finite = values[np.isfinite(values)]
    low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 0.0)
    size = max(abs(low), abs(high))
    room = (high - low) * margin if high - low > max(1e-7 * size, 1e-300) else max(0.05 * size, size < 1e-300)
    low, high = low - room, high + room
    power = math.floor(math.log10((high - low) / 6))
    gap = next(each * 10.0**power for each in (1, 2, 5, 10) if (high - low) / (each * 10.0**power) <= 7)
    decimals = -math.floor(math.log10(gap) + 1e-9)
    style = f"z,.{max(decimals, 0)}f" if decimals < 7 and size < 1e10 else "z.7g"
    ticks = (count * gap for count in range(math.ceil(low / gap - 1e-9), math.floor(high / gap + 1e-9) + 1))
    return _Axis(low, high, {tick: format(tick, style) for tick in ticks})


def _thinned(points: np.ndarray) -> np.ndarray:
    """Of each run of points within half a pixel's width, the ends and the extremes. So no peak is lost."""
    lanes = np.floor(2 * points[:, 0])
    starts = np.flatnonzero(np.diff(lanes, prepend=-1))
    ends = np.append(starts[1:], len(points)) - 1
    by_height = np.lexsort((points[:, 1], np.repeat(starts, ends + 1 - starts)))
    return points[np.unique([starts, ends, by_height[starts], by_height[ends]])]


def _add_curve(figure: Figure, points: np.ndarray, colour: str, *, is_joined: bool) -> None:
    is_there = np.isfinite(points).all(1)
    edges = np.flatnonzero(np.diff(is_there, prepend=False, append=False))
    for start, end in zip(edges[::2], edges[1::2], strict=True) if is_joined else ():
        figure.strokes.append(Stroke(_thinned(points[start:end]), colour, 1.6))
    if len(points) <= _FEW_ROWS or not is_joined:
        figure.strokes += [Stroke(point[None], colour, 5.0) for point in points[is_there]]


def _add_legend(figure: Figure, columns: list[Column], colours: list[str]) -> None:
    x = math.inf
    for column, colour in zip(columns, colours, strict=True):
        text = heading(column.name[:_MOST_LETTERS], column.unit[:16])
        if x + 26 + len(text) * _LETTER_WIDTH > _RIGHT:
            x, figure.height = _LEFT, figure.height + _LINE_HEIGHT
        figure.rule(colour, 3.0, (x + 2, figure.height - 4), (x + 18, figure.height - 4))
        figure.labels.append(Label(text, x + 26, figure.height, 0))
        x += 44 + len(text) * _LETTER_WIDTH


def _add_panel(figure: Figure, across: _Axis, xs: np.ndarray, columns: list[Column], *, is_joined: bool) -> None:
    colours = [_COLOURS[index % len(_COLOURS)] for index in range(len(columns))]
    _add_legend(figure, columns, colours)
    top, bottom = figure.height + 8.5, figure.height + 8.5 + _PANEL_HEIGHT
    upwards = _axis(_drawable(np.concatenate([column.values for column in columns])), 0.05)
    for tick, text in across.ticks.items():
        x = _LEFT + float(across.share(tick)) * (_RIGHT - _LEFT)
        figure.rule(_GRID, 1.0, (x, top), (x, bottom))
        figure.labels.append(Label(text, x, bottom + 17, 0.5))
    for tick, text in upwards.ticks.items():
        y = bottom - float(upwards.share(tick)) * _PANEL_HEIGHT
        figure.rule(_GRID, 1.0, (_LEFT, y), (_RIGHT, y))
        figure.labels.append(Label(text, _LEFT - 8, y + 4, 1))
    for corners in pairwise([(_LEFT, top), (_RIGHT, top), (_RIGHT, bottom), (_LEFT, bottom), (_LEFT, top)]):
        figure.rule(_FRAME, 1.0, *corners)
    for column, colour in zip(columns, colours, strict=True):
        ys = bottom - upwards.share(_drawable(column.values)) * _PANEL_HEIGHT
        _add_curve(figure, np.stack([_LEFT + across.share(xs) * (_RIGHT - _LEFT), ys], 1), colour, is_joined=is_joined)
    figure.height = int(bottom) + 26


def lay_out(x: Column, columns: list[Column], title: str, *, is_joined: bool = True) -> Figure:
    figure, xs = Figure(height=30), _drawable(x.values)
    figure.labels.append(Label(title[:_MOST_LETTERS], _WIDTH / 2, 24, 0.5))
    across = _axis(xs, 0.0 if len(xs) > _FEW_ROWS and is_joined else 0.03)
    for unit in dict.fromkeys(column.unit for column in columns):
        sharing = [column for column in columns if column.unit == unit]
        for first in range(0, len(sharing), len(_COLOURS)):
            _add_panel(figure, across, xs, sharing[first : first + len(_COLOURS)], is_joined=is_joined)
    figure.labels.append(Label(heading(x.name[:_MOST_LETTERS], x.unit), (_LEFT + _RIGHT) / 2, figure.height + 12, 0.5))
    figure.height += 26
    return figure
