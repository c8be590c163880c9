"""`drawbar export`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from . import console

HELP = "write a file's scene as an archive, which runs without Blender"
NEEDS_BLENDER = True


def add_arguments(parser: ArgumentParser) -> None:
    console.add_blend_input(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.drawbar")
    states = parser.add_mutually_exclusive_group()
    states.add_argument("--frame", type=int, metavar="N", help="also store the state on this frame")
    states.add_argument("--every", type=int, metavar="N", help="write a numbered archive for every nth frame")
    parser.add_argument("--no-visuals", action="store_true", help="leave out how the bodies look")
    console.add_json(parser)


def run(options: Namespace) -> int:
    from ..archive_export import export_archive
    from .blend_files import open_blend

    open_blend(options.file, trust=options.trust)
    console.check_output(options.output)
    bar = console.ProgressBar("Exporting")
    result = export_archive(
        options.output, frame=options.frame, every=options.every, visuals=not options.no_visuals, progress=bar
    )
    bar(1)
    console.print_problems(result.problems, sys.stderr)
    console.flush_blenders_output()
    paths, problems = list(map(str, result.paths)), list(map(asdict, result.problems))
    summary = f"Wrote {paths[0]}" + f" to {paths[-1]}" * (len(paths) > 1)
    print(json.dumps({"outputs": paths, "problems": problems}) if options.json else summary)
    return 0
