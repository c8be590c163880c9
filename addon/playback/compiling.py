"""Has the kernels compiled by other processes, so that the window never waits for the compiler."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import Any

import bpy

from ...solver import Model
from ...solver.features import ALL_KERNELS, kernels_of
from ...solver.jit import store
from ...solver.jit.background import BackgroundCompilation, missing_of
from ...solver.jit.functions import Kernel

_compilations: list[BackgroundCompilation] = []
_missing: list[Kernel[..., Any]] = []


@cache
def choose_cache_folder() -> None:
    """An extension keeps its files in the folder that Blender gives it."""
    package = __name__.removesuffix(".addon.playback.compiling")
    if package.startswith("bl_ext."):
        store.set_default_folder(Path(bpy.utils.extension_path_user(package, path="kernels")))


def is_ready(model: Model | None = None) -> bool:
    """Starts compiling if need be. Without a window there is nothing to keep responsive, so callers just wait."""
    if bpy.app.background:
        return True
    if not _compilations:
        choose_cache_folder()
        _missing[:] = missing_of(ALL_KERNELS)
        needed = set(kernels_of(model)) if model else set()
        for kernels in (_missing, _missing[::-1]):
            _compilations.append(BackgroundCompilation(sorted(kernels, key=lambda kernel: kernel not in needed)))
    if not any(compilation.is_running for compilation in _compilations):
        return True
    return model is not None and all(kernel.is_compiled for kernel in kernels_of(model))


def progress() -> float | None:
    """None unless compiling."""
    if any(compilation.is_running for compilation in _compilations):
        _missing[:] = [kernel for kernel in _missing if not kernel.is_compiled]
        return 1 - len(_missing) / len(ALL_KERNELS)
    return None


def stop() -> None:
    while _compilations:
        _compilations.pop().stop()
