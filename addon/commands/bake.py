"""`drawbar bake`"""

from __future__ import annotations

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace

from . import console

HELP = "simulate a file's scene and bake it to keyframes"
NEEDS_BLENDER = True


def _frame_range(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(-?\d+)\s*-\s*(-?\d+)\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise ArgumentTypeError(f"{text!r} is not a range of frames such as 1-250")
    return int(match[1]), int(match[2])


def add_arguments(parser: ArgumentParser) -> None:
    console.add_blend_input(parser)
    console.add_blend_output(parser)
    parser.add_argument(
        "--frames", type=_frame_range, metavar="A-B", help="the frames to key (default: the scene's range)"
    )


def run(options: Namespace) -> int:
    from . import blend_files

    blend_files.open_blend(options.file, trust=options.trust)
    console.check_output(options.output)
    result = blend_files.bake_scene(options.frames)
    blend_files.save_blend(options.output)
    return console.report(options, result)
