"""What the command line's commands do."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy

from .. import register
from ..solver import DrawbarError, Problem
from ..solver.features import kernels_of
from . import scenes
from .examples import add_example, find_example
from .examples.workshop import frame_after

_BAR_WIDTH = 30
_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG"}


class _ProgressBar:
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


def _fail(path: Path, message: str) -> DrawbarError:
    return DrawbarError([Problem(str(path), message)])


def _reason(error: Exception) -> str:
    return str(error).strip().splitlines()[0].removeprefix("Error: ").rstrip(".")


def _print_problems(problems: Iterable[Problem], file: Any) -> None:
    for problem in problems:
        print(f"{'error' if problem.is_error else 'warning'}: {problem}", file=file)


def _open(options: Namespace) -> None:
    if not options.file.is_file():
        raise _fail(options.file, "there is no such file.")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(options.file.resolve()), use_scripts=options.trust)
    except RuntimeError as error:
        raise _fail(options.file, f"Blender {bpy.app.version_string} cannot open it. {_reason(error)}.") from None


def _check_output(path: Path) -> None:
    """Before the work, not after it."""
    if path.is_dir():
        raise _fail(path, "it is a folder. Give a file name.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _fail(path, f"its folder cannot be made ({error.strerror}).") from None
    if not os.access(path.parent, os.W_OK):
        raise _fail(path, "its folder cannot be written to.")


def _save(path: Path) -> None:
    """Blender itself writes to a temporary name, and then renames."""
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.resolve()), check_existing=False)
    except RuntimeError as error:
        raise _fail(path, f"it could not be saved. {_reason(error)}.") from None


def _bake(frames: tuple[int, int] | None) -> dict[str, Any]:
    if missing := [kernel for kernel in kernels_of(scenes.to_model()) if not kernel.is_compiled]:
        bar = _ProgressBar("Compiling, once")
        for done, kernel in enumerate(missing):
            bar(done / len(missing))
            kernel.load()
        bar(1)
    bar = _ProgressBar("Baking")
    result = scenes.bake(frames=frames, progress=bar)
    bar(1)
    _print_problems(result.problems, sys.stderr)
    return asdict(result)


def _render(path: Path, seconds: float) -> None:
    scene: Any = bpy.context.scene
    # Cycles on the CPU is the one renderer that needs no graphics driver.
    scene.render.engine, scene.cycles.samples = "CYCLES", 24
    scene.render.resolution_x, scene.render.resolution_y = 960, 540
    scene.render.image_settings.file_format = _PICTURE_FORMATS[path.suffix.lower()]
    scene.frame_set(round(frame_after(scene, seconds)))
    unfinished = path.resolve().with_name(f".{os.getpid()}-{path.name}")
    try:
        bpy.ops.render.render()
        bpy.data.images["Render Result"].save_render(str(unfinished))
        unfinished.replace(path)
    except (RuntimeError, OSError) as error:
        raise _fail(path, f"it could not be rendered. {_reason(error)}.") from None


def _flush_blenders_output() -> None:
    if sys.platform != "win32":
        ctypes.CDLL(None).fflush(None)


def _report(options: Namespace, result: dict[str, Any]) -> int:
    _flush_blenders_output()
    if options.json:
        print(json.dumps({"output": str(options.output), **result}))
    elif result["simulated_s"]:
        print(
            f"Wrote {options.output}: {result['body_count']} bodies, {result['simulated_s']:.1f} s "
            f"solved in {result['solve_s']:.2f} s"
        )
    else:
        print(f"Wrote {options.output}")
    return 0


def _bake_command(options: Namespace) -> int:
    _open(options)
    _check_output(options.output)
    result = _bake(options.frames)
    _save(options.output)
    return _report(options, result)


def _example_command(options: Namespace) -> int:
    if options.render and options.render.suffix.lower() not in _PICTURE_FORMATS:
        raise _fail(options.render, f"give a picture name that ends in {' or '.join(_PICTURE_FORMATS)}.")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    add_example(options.name)
    for path in filter(None, (options.output, options.render)):
        _check_output(path)
    result = {"simulated_s": 0.0, "solve_s": 0.0} if options.no_bake else _bake(None)
    _save(options.output)
    if options.render:
        _render(options.render, find_example(options.name).picture_seconds)
    return _report(options, result)


def _check_command(options: Namespace) -> int:
    _open(options)
    problems = scenes.check()
    _flush_blenders_output()
    _print_problems(problems, sys.stdout)
    if not problems:
        print(f"{options.file}: no problems")
    return int(any(problem.is_error for problem in problems))


def run(options: Namespace) -> int:
    """Returns the exit status."""
    register()
    try:
        return {"bake": _bake_command, "example": _example_command, "check": _check_command}[options.command](options)
    except DrawbarError as error:
        _print_problems(error.problems, sys.stderr)
        return 1
    except OSError as error:
        _print_problems([Problem(str(error.filename), f"{error.strerror}.")], sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("Cancelled.", file=sys.stderr)
        return 130
    finally:
        # The process ends without Blender's own shutdown, which would remove this.
        with contextlib.suppress(OSError):
            Path(bpy.app.tempdir).rmdir()
