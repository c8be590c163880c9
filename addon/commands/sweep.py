"""`drawbar sweep`"""

from __future__ import annotations

import json
import math
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ..batch.assignments import MAX_VARIANTS, parse_seeds, parse_variation
from . import console, run_options

if TYPE_CHECKING:
    from ..batch.results import Results
    from ..batch.variants import Plan
    from ..batch.workers import Outcomes

HELP = "simulate every combination of some settings and seeds, into one table"
NEEDS_BLENDER = True
_MAX_JOBS = 1024
# The table is written again once this many times as long has passed as it took to write.
_TABLE_SPACING = 20


def _jobs(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _MAX_JOBS):
        raise ArgumentTypeError(f"{text!r} is not a number of processes from 1 to {_MAX_JOBS}")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    run_options.add_scene_options(parser)
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="RESULTS.csv")
    parser.add_argument(
        "--vary",
        type=run_options.argument_type(parse_variation),
        action="append",
        default=[],
        metavar="PATH=VALUES",
        help="a property and its values, such as Load.mass=100,500 or Load.mass=100:900:200",
    )
    parser.add_argument("--seeds", type=run_options.argument_type(parse_seeds), metavar="A-B", help="such as 1-10")
    places = parser.add_mutually_exclusive_group()
    places.add_argument("--jobs", type=_jobs, metavar="N", help="how many run at once (default: one for each core)")
    places.add_argument("--scheduler", metavar="ADDRESS", help="run on the Dask cluster of this scheduler")
    parser.add_argument("--timeout", type=run_options.seconds, metavar="SECONDS", help="fail a variant after this long")
    parser.add_argument("--bake", action="store_true", help="also keep a baked .blend of each variant")
    console.add_json(parser)


def _check_grid(options: Namespace) -> None:
    count = math.prod(len(variation.values) for variation in options.vary) * len(options.seeds or [None])
    if not (options.vary or options.seeds):
        raise console.fail(options.file, "there is nothing to sweep. Give --vary PATH=VALUES or --seeds A-B.")
    if count > MAX_VARIANTS:
        raise console.fail(options.file, f"that gives {count:,} variants; the limit is {MAX_VARIANTS:,}.")


def _check_scene(options: Namespace) -> list[Path]:
    """What would fail every variant fails here, once. Returns the files that the scene links to."""
    import bpy

    from ..batch.overrides import apply_seed
    from ..batch.property_paths import find_target
    from ..playback.player import player_of
    from ..properties import scene_settings
    from . import blend_files, runs

    scene, seen = runs.open_scene(options), set()
    for path, _ in options.vary:
        target = find_target(scene, path)
        if (place := (target.block, target.path, target.component)) in seen:
            raise console.fail(path, "it is varied twice. List all its values in one --vary.")
        seen.add(place)
    if options.seeds:
        apply_seed(scene, 0)
    if not any(probe.enabled for probe in scene_settings(scene).recording.probes):
        options.record = ["energy"]
    player = player_of(scene)
    player.sync()
    if player.rig and not player.rig.errors and not options.scheduler:
        blend_files.compile_scene()
    linked = (Path(bpy.path.abspath(library.filepath)) for library in bpy.data.libraries)
    return [path for path in linked if path.is_file()]


def _plan(options: Namespace) -> Plan:
    from ..batch.variants import Plan, release_stamp

    words = [f"--set={assignment}" for assignment in options.set] + [f"--record={text}" for text in options.record]
    words += ["--frames={}-{}".format(*options.frames)] if options.frames else []
    words += ["--trust"] * options.trust + ["--every-step"] * options.every_step
    script = options.script and options.script.resolve()
    return Plan(
        options.file.resolve(),
        script,
        tuple(words),
        options.bake,
        options.checkpoint_every,
        options.timeout,
        release_stamp(),
    )


def _collect(results: Results, outcomes: Outcomes, count: int) -> None:
    from ..batch.results import label_of

    due = 0.0
    with closing(outcomes):
        for variant, outcome in outcomes:
            results.add(variant, outcome)
            ending = "ok" if outcome["status"] == "ok" else f"failed: {outcome['message']}"
            print(f"[{len(results.outcomes)}/{count}] {label_of(variant)}: {ending}", file=sys.stderr, flush=True)
            if (now := time.monotonic()) >= due:
                results.write_table()
                due = now + _TABLE_SPACING * (time.monotonic() - now)


def run(options: Namespace) -> int:
    from ..batch import workers
    from ..batch.results import Results, make_variants
    from ..batch.variants import digest_of

    _check_grid(options)
    console.check_table(options.output)
    linked = _check_scene(options)
    console.check_outputs([options.output], [options.file, options.script])
    plan = _plan(options)
    shared = [plan.release, plan.words, [digest_of(path) for path in (plan.file, plan.script, *linked) if path]]
    variants = make_variants(shared, options.vary, options.seeds or [None])
    results = Results(options.output, variants, (".csv", ".blend") if options.bake else (".csv",))
    results.folder.mkdir(exist_ok=True)
    skipped, left = len(results.outcomes), [variant for variant in variants if variant not in results.outcomes]
    if skipped:
        print(f"Skipping {skipped} of {len(variants)} variants, which are finished.", file=sys.stderr, flush=True)
    if options.scheduler and left:
        outcomes = workers.run_on_cluster(plan, left, results.folder, options.scheduler)
    else:
        outcomes = workers.run_locally(plan, left, results.folder, options.jobs or workers.core_count())
    _collect(results, outcomes, len(variants))
    results.write_table()
    failed = sum(outcome["status"] != "ok" for outcome in results.outcomes.values())
    counts = {"variants": len(variants), "skipped": skipped, "failed": failed}
    console.flush_blenders_output()
    if options.json:
        print(json.dumps({"output": str(options.output), **counts}))
    else:
        print(f"Wrote {options.output}: {', '.join(f'{count} {name}' for name, count in counts.items())}")
    return int(failed > 0)
