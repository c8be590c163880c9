"""`drawbar bake`"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from . import console, run_options

HELP = "simulate a file's scene and bake it to keyframes"
NEEDS_BLENDER = True


def add_arguments(parser: ArgumentParser) -> None:
    console.add_blend_output(parser)
    run_options.add_single_run_options(parser)
    parser.add_argument("--csv", type=Path, metavar="FILE.csv", help="also write the readings as a table")


def run(options: Namespace) -> int:
    from . import blend_files, runs
    from .resuming import ResumableRun

    console.check_table(options.csv)
    runs.open_single_run(options, needs_readings=bool(options.csv))
    console.check_outputs([options.output], [options.script])
    console.check_outputs([options.csv, options.plot], [options.file, options.script, options.output])
    run = ResumableRun(options.output, options.checkpoint_every)
    result = blend_files.bake_scene(options.frames, run.simulate)
    blend_files.save_blend(options.output)
    result |= {"resumed_frame": run.resumed_frame, "readings": runs.write_readings(options, run.cache, options.csv)}
    run.finish()
    return console.report(options, result)
