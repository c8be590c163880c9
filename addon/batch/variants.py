"""Runs one variant of a sweep in a process of its own, so that not even a crash reaches the others."""

from __future__ import annotations

import contextlib
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .assignments import Assignment

Outcome = dict[str, Any]
_PACKAGE = __name__.removesuffix(".addon.batch.variants")
_POLL_SECONDS = 0.2
_GRACE_SECONDS = 60


@dataclass(frozen=True)
class Plan:
    """What all variants share. `words` are further options of their command."""

    file: Path
    script: Path | None
    words: tuple[str, ...]
    keeps_blends: bool
    checkpoint_interval: float
    timeout: float | None
    release: str


@dataclass(frozen=True)
class Variant:
    """Its files are named by `key`, a hash of all that decides its result."""

    key: str
    assignments: tuple[Assignment, ...]
    seed: int | None


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def release_stamp() -> str:
    """A hash of Drawbar's sources."""
    digest, root = hashlib.sha256(), Path(__file__).parents[2]
    for path in sorted(
        (path for name in ("addon", "solver") for path in (root / name).rglob("*.py")), key=Path.as_posix
    ):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def failure(message: str) -> Outcome:
    return {"status": "failed", "message": message}


def _launcher() -> list[str]:
    if _PACKAGE.startswith("bl_ext."):
        return [sys.modules["bpy"].app.binary_path, "--command", "drawbar"]
    return [sys.executable, "-m", f"{_PACKAGE}.addon.cli"]


def _command(plan: Plan, variant: Variant, folder: Path) -> list[str]:
    table, blend = (folder / f"{variant.key}{suffix}" for suffix in (".csv", ".blend"))
    return [
        *_launcher(),
        *(("bake", f"--output={blend}", f"--csv={table}") if plan.keeps_blends else ("record", f"--output={table}")),
        str(plan.file),
        "--json",
        "--as-variant",
        f"--checkpoint-every={plan.checkpoint_interval}",
        *plan.words,
        *([f"--script={plan.script}"] if plan.script else []),
        *(f"--set={assignment}" for assignment in variant.assignments),
        *([] if variant.seed is None else [f"--seed={variant.seed}"]),
    ]


def _outcome(status: int, output: str, errors: str) -> Outcome:
    lines = errors.splitlines()
    if status == 0:
        with contextlib.suppress(ValueError, IndexError, KeyError):
            result = json.loads(output.splitlines()[-1])
            warnings = " ".join(line.removeprefix("warning: ") for line in lines if line.startswith("warning: "))
            return {"status": "ok", "message": warnings} | {
                name: result[name] for name in ("simulated_s", "solve_s", "readings")
            }
    told = " ".join(line.removeprefix("error: ") for line in lines if line.startswith("error: "))
    ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
    return failure(told or f"its process {ending}. {lines[-1] if lines and status > 0 else ''}".strip())


def run_variant(plan: Plan, variant: Variant, folder: Path, stop: threading.Event) -> Outcome:
    """The process stores a checkpoint and ends when its input closes, so it cannot outlive this one."""
    deadline = time.monotonic() + (plan.timeout or float("inf"))
    theirs, ours = os.pipe()
    try:
        process = subprocess.Popen(
            _command(plan, variant, folder),
            stdin=theirs,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONIOENCODING": "utf-8", "OPENBLAS_NUM_THREADS": "1"},
        )
        while not stop.is_set() and time.monotonic() < deadline:
            with contextlib.suppress(subprocess.TimeoutExpired):
                output, errors = process.communicate(timeout=_POLL_SECONDS)
                return _outcome(process.returncode, output, errors)
    except OSError as error:
        return failure(f"its process could not be started: {error.strerror}.")
    finally:
        os.close(theirs)
        os.close(ours)
    try:
        process.communicate(timeout=_GRACE_SECONDS if stop.is_set() else min(_GRACE_SECONDS, plan.timeout))
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
    return failure("it was stopped." if stop.is_set() else f"it took over {plan.timeout:g} s.")


def _local_copy(path: Path, content: bytes, folder: Path) -> Path:
    """Where the machines share a disk, the file itself is used, and so finds what it links to."""
    with contextlib.suppress(OSError):
        if digest_of(path) == hashlib.sha256(content).hexdigest():
            return path
    (folder / path.name).write_bytes(content)
    return folder / path.name


def run_variant_elsewhere(plan: Plan, variant: Variant, inputs: Sequence[bytes]) -> tuple[Outcome, dict[str, bytes]]:
    """On a machine that need not share a disk. `inputs` are the file and the script. Returns the files by suffix."""
    if plan.release != release_stamp():
        return failure("its worker has another release of Drawbar. Install the same on every machine."), {}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        script = plan.script and _local_copy(plan.script, inputs[1], folder)
        plan = replace(plan, file=_local_copy(plan.file, inputs[0], folder), script=script)
        outcome = run_variant(plan, variant, folder, threading.Event())
        written = (folder / f"{variant.key}{suffix}" for suffix in (".csv", ".blend"))
        return outcome, {path.suffix: path.read_bytes() for path in written if path.exists()}
