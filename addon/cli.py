"""The `drawbar` command."""

from __future__ import annotations

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from .. import register
from .commands import COMMANDS
from .commands.console import STOP_SIGNALS, print_problems


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="drawbar", description="Simulate machines in .blend files.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        command.add_arguments(commands.add_parser(name, help=command.HELP, description=command.HELP))
    return parser


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    words = list(arguments)
    if "--frames" in words[:-1]:  # argparse would take a negative first frame for an option
        place = words.index("--frames")
        words[place : place + 2] = ["=".join(words[place : place + 2])]
    return make_parser().parse_args(words)


def execute(arguments: Sequence[str]) -> int:
    """Returns the exit status."""
    options = _parse(arguments)
    command = COMMANDS[options.command]
    if command.NEEDS_BLENDER:
        if "bpy" not in sys.modules and find_spec("bpy") is None:
            sys.exit(
                "drawbar: this command needs Blender's bpy module, which exists for Python 3.11 and 3.13. "
                "Install with one of those."
            )
        register()
    from ..solver import DrawbarError, Problem

    try:
        return command.run(options)
    except DrawbarError as error:
        print_problems(error.problems, sys.stderr)
        return 1
    except OSError as error:
        print_problems([Problem(str(error.filename or "drawbar"), f"{error.strerror or error}.")], sys.stderr)
        return 1
    except KeyboardInterrupt as stop:
        print("Cancelled.", file=sys.stderr)
        return 128 + (stop.args[0] if stop.args else signal.SIGINT)


def _interrupt(number: int, _: object) -> NoReturn:
    raise KeyboardInterrupt(number)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Blender calls this too, for `blender -c drawbar`."""
    for number in STOP_SIGNALS:
        signal.signal(number, _interrupt)
    try:
        status = execute(sys.argv[1:] if arguments is None else arguments)
    except SystemExit as end:  # argparse's, which Blender would take for a failure of the add-on
        if not isinstance(end.code, int):
            raise
        status = end.code
    if (bpy := sys.modules.get("bpy")) is None:
        sys.exit(status)
    # Blender prints as it shuts down, and the last line of the output is promised to be ours. So the process ends
    # without that shutdown, which would also have removed this folder.
    with contextlib.suppress(OSError):
        Path(bpy.app.tempdir).rmdir()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


if __name__ == "__main__":
    main()
