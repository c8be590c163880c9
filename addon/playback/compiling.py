"""Has the kernels compiled by another process, so that the window never waits for the compiler."""

from __future__ import annotations

import os
import tempfile
from functools import cache
from pathlib import Path

import bpy

from ...solver.features import ALL_KERNELS
from ...solver.jit import store
from ...solver.jit.background import BackgroundCompilation

_compilation: BackgroundCompilation | None = None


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


def is_ready() -> bool:
    """Starts compiling if need be. Without a window there is nothing to keep responsive, so callers just wait."""
    global _compilation
    if bpy.app.background:
        return True
    if _compilation is None:
        choose_cache_folder()
        _ensure_writable_cache()
        _compilation = BackgroundCompilation(ALL_KERNELS)
    return not _compilation.is_running


def progress() -> float | None:
    """None unless compiling."""
    return _compilation.progress if _compilation and _compilation.is_running else None


def stop() -> None:
    global _compilation
    if _compilation:
        _compilation.stop()
        _compilation = None
