"""The `drawbar` command."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn


def _frame_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(-?\d+)\s*-\s*(-?\d+)\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not a range of frames such as 1-250")
    return int(match[1]), int(match[2])


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="drawbar", description="Simulate machines in .blend files.")
    commands = parser.add_subparsers(dest="command", required=True)
    bake = commands.add_parser("bake", help="simulate a file's scene and bake it to keyframes")
    example = commands.add_parser("example", help="build an example scene and bake it")
    check = commands.add_parser("check", help="list a scene's problems; the exit status is 1 if any is an error")
    example.add_argument("name", help="the example, such as wrecking_ball")
    for command in (bake, check):
        command.add_argument("file", type=Path, metavar="IN.blend")
        command.add_argument("--trust", action="store_true", help="let the file run its scripts and Python drivers")
    for command in (bake, example):
        command.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.blend")
        command.add_argument("--json", action="store_true", help="print the result as JSON on the last line")
    bake.add_argument(
        "--frames", type=_frame_range, metavar="A-B", help="the frames to key (default: the scene's range)"
    )
    example.add_argument("--render", type=Path, metavar="FILE", help="also render a picture (.png or .jpg)")
    example.add_argument("--no-bake", action="store_true", help="save only the rig")
    return parser


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if "--frames" in words[:-1]:  # argparse would take a negative first frame for an option
        place = words.index("--frames")
        words[place : place + 2] = ["=".join(words[place : place + 2])]
    options = _parser().parse_args(words)
    if find_spec("bpy") is None:
        sys.exit(
            "drawbar: this command needs Blender's bpy module, which exists for Python 3.11 and 3.13. "
            "Install with one of those."
        )
    from .commands import run

    status = run(options)
    sys.stdout.flush()
    sys.stderr.flush()
    # Blender prints as it shuts down, and the last line of the output is promised to be ours.
    os._exit(status)


if __name__ == "__main__":
    main()
