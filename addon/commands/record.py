"""`drawbar record`"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from . import console, run_options

HELP = "simulate a file's scene and write its readings as a table, without baking"
NEEDS_BLENDER = True


def add_arguments(parser: ArgumentParser) -> None:
    run_options.add_single_run_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.csv")
    console.add_json(parser)


def run(options: Namespace) -> int:
    from ..recordings import record_in_slices
    from . import blend_files, runs
    from .resuming import ResumableRun

    console.check_table(options.output)
    scene = runs.open_single_run(options, needs_readings=True)
    console.check_outputs([options.output, options.plot], [options.file, options.script])
    run = ResumableRun(options.output, options.checkpoint_every)
    blend_files.run_with_progress("Recording", record_in_slices(scene, options.frames, simulate=run.simulate))
    cache, rig = run.cache, run.cache.rig
    console.print_problems(rig.problems, sys.stderr)
    result = {
        "body_count": len(rig.simulated),
        "simulated_s": cache.steps * rig.model.step,
        "solve_s": cache.solve_seconds,
        "problems": list(map(asdict, rig.problems)),
        "resumed_frame": run.resumed_frame,
        "readings": runs.write_readings(options, cache, options.output),
    }
    run.finish()
    return console.report(options, result)
