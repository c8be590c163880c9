"""`drawbar run`"""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import console

if TYPE_CHECKING:
    from ...solver import Recorder
    from ..archive.runs import Run

HELP = "simulate an archive, without Blender"
NEEDS_BLENDER = False
_POSE_HEADINGS = (*(f"position.{axis} [m]" for axis in "xyz"), *(f"orientation.{axis}" for axis in "wxyz"))


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="ARCHIVE")
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.drawbar", help="save it with its state at the end")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--seconds", type=float, metavar="S", help="how long to simulate (default: to its last frame)")
    length.add_argument("--steps", type=int, metavar="N", help="the same, in steps")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write its probes' readings on every frame")
    series = parser.add_mutually_exclusive_group()
    series.add_argument("--every", type=int, metavar="N", help="with -o, a numbered archive for every nth frame")
    series.add_argument("--poses", type=Path, metavar="FILE", help="write the bodies' poses on every frame, as CSV")
    parser.add_argument(
        "--state",
        type=str.lower,
        choices=("auto", "exact", "portable", "none"),
        default="auto",
        help="which part of a stored state to go on from (default: the exact one where that is possible)",
    )
    parser.add_argument("--trust", action="store_true", help="take an exact state that was written elsewhere")
    console.add_json(parser)


def _last_step(options: Namespace, run: Run) -> int:
    from ...solver.problems import Checker
    from ..archive.contents import MAX_STEPS

    check, most, count = Checker(str(options.file)), MAX_STEPS - run.steps, run.steps_left
    if options.steps is not None and check.whole_number("--steps", options.steps, 0, most):
        count = options.steps
    if options.seconds is not None and check.number("--seconds", options.seconds, 0, most * run.model.step, "s"):
        count = round(options.seconds / run.model.step)
    if options.every is not None and check.whole_number("--every", options.every, 1, MAX_STEPS):
        check.require(options.output, "--every needs a name for its archives. Give -o.")
    check.require(
        run.archive.step_count or options.steps is not None or options.seconds is not None,
        "it does not say how long to run. Give --seconds.",
    )
    check.require(
        run.archive.probes or not options.csv, "it has no probes for --csv. Export it with some, or use --poses."
    )
    check.raise_if_failed()
    return run.steps + count


def _write_poses(run: Run, frames: range, path: Path, bar: console.ProgressBar) -> None:
    from ...solver.measure.tables import write_table

    def rows() -> Iterator[list[Any]]:
        for index, frame in enumerate(frames):
            run.step(run.archive.timing.steps_at(frame, run.model.step) - run.steps)
            bar(index / len(frames))
            yield [run.time, frame, *run.simulation.poses().ravel().tolist()]

    headings = [f"{body.name} {heading}" for body in run.model.bodies for heading in _POSE_HEADINGS]
    write_table(path, ["time [s]", "frame", *headings], rows())


def _write_readings(run: Run, recorder: Recorder, frames: range, path: Path) -> None:
    import numpy as np

    timing, step = run.archive.timing, run.model.step
    times = (timing.warm_up_steps + (np.array(frames) - timing.first_frame) * timing.steps_per_frame(step)) * step
    recording = recorder.recording().at(times)
    recording.times, recording.frames = times + timing.start_time, np.array(frames, float)
    recording.write_csv(path)


def _result(run: Run, steps: int, outputs: list[Path]) -> dict[str, Any]:
    poses = zip(run.model.bodies, run.simulation.poses().tolist(), strict=True)
    return {
        "outputs": list(map(str, outputs)),
        "simulated_s": steps * run.model.step,
        "solve_s": run.solve_seconds,
        "steps": steps,
        "time_s": run.time,
        "state": run.state_used,
        "problems": list(map(asdict, run.problems)),
        "bodies": [{"name": body.name, "position": pose[:3], "orientation": pose[3:]} for body, pose in poses],
    }


def _simulate(options: Namespace, run: Run) -> list[Path]:
    """Returns what it wrote."""
    from ...solver import Recorder
    from ..archive.files import write_archive
    from ..archive.series import advance, frames_due, write_series

    last, bar, outputs = _last_step(options, run), console.ProgressBar("Simulating"), list[Path]()
    frames, recorder = frames_due(run, last, 1), options.csv and Recorder(run.simulation, run.archive.probes)
    if options.poses:
        _write_poses(run, frames, options.poses, bar)
    for done in write_series(run, last, options.every, options.output, outputs) if options.every else ():
        bar(done)
    for done in advance(run, last):
        bar(1 if options.poses or options.every else done)
    bar(1)
    if options.output and not options.every:
        write_archive(run.to_archive(), options.output)
        outputs.append(options.output)
    if recorder:
        _write_readings(run, recorder, frames, options.csv)
    return [*outputs, *filter(None, (options.csv, options.poses))]


def run(options: Namespace) -> int:
    from ...solver import ModelError
    from ..archive.files import read_archive
    from ..archive.runs import Run

    archive = read_archive(options.file)
    for path in filter(None, (options.output, options.csv, options.poses)):
        console.check_output(path)
    if errors := [problem for problem in archive.model.check() if problem.is_error]:
        raise ModelError(errors)
    console.compile_kernels(archive.model)
    run = Run(archive, state=options.state.upper(), trust=options.trust)
    console.print_problems(run.problems, sys.stderr)
    first, outputs = run.steps, _simulate(options, run)
    result = _result(run, run.steps - first, outputs)
    summary = f"{len(run.model.bodies)} bodies, {result['simulated_s']:.1f} s solved in {run.solve_seconds:.2f} s"
    if outputs:
        summary += f". Wrote {outputs[0]}" + f" … {outputs[-1]}" * (len(outputs) > 1)
    print(json.dumps(result) if options.json else summary)
    return 0
