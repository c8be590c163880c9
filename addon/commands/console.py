"""What the commands share in their arguments and their output."""

from __future__ import annotations

import ctypes
import json
import os
import signal
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ...solver import DrawbarError, Model, Problem

_BAR_WIDTH = 30
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def add_blend_input(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="IN.blend")
    parser.add_argument("--trust", action="store_true", help="let the file run its scripts and Python drivers")


def add_blend_output(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.blend")
    add_json(parser)


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON on the last line")


class ProgressBar:
    """On standard error. It redraws itself in a terminal, and writes a line per quarter to a log."""

    def __init__(self, label: str) -> None:
        self._label, self._shown = label, -1

    def __call__(self, share: float) -> None:
        is_terminal = sys.stderr.isatty()
        stage = int(share * (100 if is_terminal else 4))
        if stage != self._shown:
            self._shown = stage
            line = f"{self._label} [{'#' * round(share * _BAR_WIDTH):.<{_BAR_WIDTH}}] {share:4.0%}"
            print(line, end="\r" if is_terminal and share < 1 else "\n", file=sys.stderr, flush=True)


def compile_kernels(model: Model) -> None:
    from ...solver.features import kernels_of
    from ...solver.jit.background import compile_together

    compile_together(kernels_of(model), progress=ProgressBar("Compiling, once"))


def fail(path: Path | str, message: str) -> DrawbarError:
    from ...solver import DrawbarError, Problem

    return DrawbarError([Problem(str(path), message)])


def print_problems(problems: Iterable[Problem], file: Any) -> None:
    for problem in problems:
        print(f"{'error' if problem.is_error else 'warning'}: {problem}", file=file)


def check_output(path: Path) -> None:
    """Before the work, not after it."""
    if path.is_dir():
        raise fail(path, "it is a folder. Give a file name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise fail(path, f"its folder cannot be made ({error.strerror}).") from None
    if not os.access(path.parent, os.W_OK):
        raise fail(path, "its folder cannot be written to.")


def check_outputs(outputs: Iterable[Path | None], inputs: Iterable[Path | None]) -> None:
    """None of them may be an input, or another output."""
    taken = [path for path in inputs if path]
    for path in filter(None, outputs):
        if any(
            path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other))
            for other in taken
        ):
            raise fail(path, "the command reads or writes that file already. Give another name.")
        check_output(path)
        taken.append(path)


def check_table(path: Path | None) -> None:
    """A slip on the command line must not put a table in the place of a scene."""
    if path and path.suffix.lower() != ".csv":
        raise fail(path, "give a table a name that ends in .csv.")


def flush_blenders_output() -> None:
    if sys.platform != "win32":
        ctypes.CDLL(None).fflush(None)


def report(options: Namespace, result: dict[str, Any]) -> int:
    """The last line of a command that wrote `options.output`."""
    flush_blenders_output()
    if options.json:
        print(json.dumps({"output": str(options.output), **result}))
    elif result.get("simulated_s"):
        print(
            f"Wrote {options.output}: {result['body_count']} bodies, {result['simulated_s']:.1f} s "
            f"solved in {result['solve_s']:.2f} s"
        )
    else:
        print(f"Wrote {options.output}")
    return 0
