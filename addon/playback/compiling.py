"""Has the kernels compiled by other processes, so that the window never waits for the compiler."""

from __future__ import annotations

import os
import tempfile
from functools import cache
from pathlib import Path

import bpy

from ...solver import Model
from ...solver.features import KERNEL_GROUPS, kernels_of
from ...solver.jit import store
from ...solver.jit.background import BackgroundCompilation

_compilations: list[BackgroundCompilation] = []


@cache
def choose_cache_folder() -> None:
    """An extension keeps its files in the folder that Blender gives it."""
    package = __name__.removesuffix(".addon.playback.compiling")
    if package.startswith("bl_ext."):
        store.set_default_folder(Path(bpy.utils.extension_path_user(package, path="kernels")))


def _ensure_writable_cache() -> None:
    """Without a shared folder, the other process's work would be lost."""
    try:
        store.folder().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=store.folder()).close()
    except OSError:
        os.environ.pop("DRAWBAR_CACHE_DIR", None)
        store.set_default_folder(Path(bpy.app.tempdir) / "drawbar")


def is_ready(model: Model | None = None) -> bool:
    """Starts compiling if need be. Without a window there is nothing to keep responsive, so callers just wait."""
    if bpy.app.background:
        return True
    if not _compilations:
        choose_cache_folder()
        _ensure_writable_cache()
        needed = set(kernels_of(model)) if model else set()
        ordered = (sorted(group, key=lambda kernel: kernel not in needed) for group in KERNEL_GROUPS)
        _compilations.extend(map(BackgroundCompilation, ordered))
    if not any(compilation.is_running for compilation in _compilations):
        return True
    return model is not None and all(kernel.is_compiled for kernel in kernels_of(model))


def progress() -> float | None:
    """None unless compiling."""
    if any(compilation.is_running for compilation in _compilations):
        return sum(compilation.progress for compilation in _compilations) / len(_compilations)
    return None


def stop() -> None:
    while _compilations:
        _compilations.pop().stop()
