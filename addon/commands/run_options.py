"""The options that `bake`, `record` and `sweep` share."""

from __future__ import annotations

import math
import re
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from ..batch.assignments import parse_assignment, parse_seeds
from . import console

_Value = TypeVar("_Value")


def argument_type(parse: Callable[[str], _Value]) -> Callable[[str], _Value]:
    """argparse shows the words of its own error only."""

    def parsed(text: str) -> _Value:
        try:
            return parse(text)
        except ValueError as error:
            raise ArgumentTypeError(str(error)) from None

    return parsed


def _frame_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(-?\d+)\s*-\s*(-?\d+)\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise ArgumentTypeError(f"{text!r} is not a range of frames such as 1-250")
    return int(match[1]), int(match[2])


def seconds(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ArgumentTypeError(f"{text!r} is not a time in seconds, from 0 up")
    return float(text)


def _seed(text: str) -> int:
    first, *more = parse_seeds(text)
    if more:
        raise ValueError("give one seed here, and several to `drawbar sweep --seeds`")
    return first


def add_scene_options(parser: ArgumentParser) -> None:
    console.add_blend_input(parser)
    parser.add_argument("--frames", type=_frame_range, metavar="A-B", help="the frames to keep (default: the scene's)")
    parser.add_argument(
        "--set",
        type=argument_type(parse_assignment),
        action="append",
        default=[],
        metavar="PATH=VALUE",
        help="override a property, such as Load.mass=500",
    )
    parser.add_argument(
        "--record",
        action="append",
        default=[],
        metavar="OBJECT:READING",
        help="add a probe, such as Rope:tension, Load:position.z or energy",
    )
    parser.add_argument("--script", type=Path, metavar="FILE.py", help="run this first, to add callbacks")
    parser.add_argument("--every-step", action="store_true", help="sample readings at every step, not every frame")
    parser.add_argument(
        "--checkpoint-every",
        type=seconds,
        default=60.0,
        metavar="SECONDS",
        help="how often to store the run, so that it can go on after a kill (default: 60; 0 for never)",
    )


def add_single_run_options(parser: ArgumentParser) -> None:
    add_scene_options(parser)
    parser.add_argument("--seed", type=argument_type(_seed), help="added to the seeds of emitters and of the wind")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the readings in an .svg or a .png")
    # A sweep's variant: it takes one thread, and ends when its standard input closes, as it does if the sweep dies.
    parser.add_argument("--as-variant", action="store_true", help=SUPPRESS)
