"""Opening, baking and saving .blend files, for the commands that need Blender."""

from __future__ import annotations

import shutil
import sys
from collections.abc import Generator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

import bpy

from ...solver.atomic import replacing_by_name
from .. import scenes
from ..bake import job
from ..formats.compressed import is_cut_short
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
    """Blender reports success when a compressed file runs out of room, so the file is checked before it is renamed."""
    with replacing_by_name(path) as part:
        part.touch()  # the system's reason for refusing is clearer than Blender's
        part.unlink()
        try:
            bpy.ops.wm.save_as_mainfile(filepath=str(part), check_existing=False, copy=True)
        except RuntimeError as error:
            raise _unwritten(path, reason(error).removesuffix("Success").replace(part.name, path.name)) from None
        if is_cut_short(part):
            raise _unwritten(path, "Blender could write only a part of it")


def _unwritten(path: Path, cause: str) -> Exception:
    free = shutil.disk_usage(path.resolve().parent).free
    return fail(path, f"it cannot be written. Its disk has {free / 1e6:,.1f} MB free. {cause}".strip(" .:") + ".")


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
