"""Opening, baking and saving .blend files, for the commands that need Blender."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import bpy

from .. import scenes
from .console import ProgressBar, compile_kernels, fail, print_problems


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
        raise fail(path, f"it could not be saved. {reason(error)}.") from None


def bake_scene(frames: tuple[int, int] | None = None) -> dict[str, Any]:
    compile_kernels(scenes.to_model())
    bar = ProgressBar("Baking")
    result = scenes.bake(frames=frames, progress=bar)
    bar(1)
    print_problems(result.problems, sys.stderr)
    return asdict(result)
