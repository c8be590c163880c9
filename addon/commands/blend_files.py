"""Opening, baking and saving .blend files, for the commands that need Blender."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Generator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import bpy

from .. import scenes
from ..bake import job
from ..playback import compiling
from ..slices import run_slices
from .console import ProgressBar, compile_kernels, fail, print_problems

_Result = TypeVar("_Result")


def reason(error: Exception) -> str:
    return str(error).strip().splitlines()[0].removeprefix("Error: ").rstrip(".")


def start_empty() -> None:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)


def open_blend(path: Path, *, trust: bool) -> None:
    if not path.is_file():
        raise fail(path, "there is no such file.")
    try:
        bpy.ops.wm.open_mainfile(filepath=str(path.resolve()), use_scripts=trust)
    except RuntimeError as error:
        raise fail(path, f"Blender {bpy.app.version_string} cannot open it. {reason(error)}.") from None


def save_blend(path: Path) -> None:
    """Blender itself writes to a temporary name, and then renames."""
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.resolve()), check_existing=False)
    except RuntimeError as error:
        # When it compresses, Blender has lost the system's reason by the time that it reports one.
        free = shutil.disk_usage(path.resolve().parent).free
        said = reason(error).removesuffix(": Success").removesuffix("Success")
        raise fail(
            path, f"it cannot be written. Its disk has {free / 1e6:,.1f} MB free. {said}".strip(" .") + "."
        ) from None


def compile_scene() -> None:
    compiling.choose_cache_folder()
    compile_kernels(scenes.to_model())


def run_with_progress(label: str, slices: Generator[float, None, _Result]) -> _Result:
    compile_scene()
    bar = ProgressBar(label)
    result = run_slices(slices, bar)
    bar(1)
    return result


def bake_scene(frames: tuple[int, int] | None = None, simulate: job.Simulate = job.simulate) -> dict[str, Any]:
    result = run_with_progress("Baking", job.bake_in_slices(bpy.context.scene, frames, simulate))
    print_problems(result.problems, sys.stderr)
    return asdict(result)
