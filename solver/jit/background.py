"""Compiles in other processes, to use a second core or to keep the caller responsive.

Neighbours in a list of kernels share helpers, which each process has to compile for itself. So two
processes start from opposite ends, and stop where they meet.
"""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from . import store, targets
from .functions import Kernel

_Kernels = Sequence[Kernel[..., Any]]


def missing_of(kernels: _Kernels) -> list[Kernel[..., Any]]:
    missing = [kernel for kernel in dict.fromkeys(kernels) if not kernel.is_compiled]
    store.report_damage([kernel.entry_name(targets.current()) for kernel in missing])
    return missing


class BackgroundCompilation:
    """Starts at once. If it fails, what is missing is compiled on first use, where the error can be seen."""

    def __init__(self, kernels: _Kernels, wanted: Sequence[str] = ()) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        if not kernels or not sys.executable or (output := store.writable_folder()) is None:
            return
        order = {
            "path": [str(entry) for entry in sys.path],
            "package": __name__.removesuffix(".solver.jit.background"),
            "output": str(output),
            "targets": wanted or [targets.current()],
            "kernels": [(kernel.module, kernel.name) for kernel in kernels],
        }
        with contextlib.suppress(OSError), tempfile.TemporaryFile() as file:
            file.write(json.dumps(order).encode())
            file.seek(0)
            self._process = subprocess.Popen(
                [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))],
                stdin=file,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "DRAWBAR_CACHE_DIR": str(store.folder())},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()


def _has_second_core() -> bool:
    return (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1) > 1


def compile_together(
    kernels: _Kernels, wanted: Sequence[str] = (), progress: Callable[[float], object] = lambda _: None
) -> None:
    """Returns once all have code for these processors, by default this one. It reports progress only if it has work."""
    if not wanted:
        kernels, wanted = missing_of(kernels), [targets.current()]

    def left_of(some: _Kernels) -> _Kernels:
        return [kernel for kernel in some if not all(store.has(kernel.entry_name(target)) for target in wanted)]

    left = kernels = left_of(kernels)
    if not left:
        return
    other = BackgroundCompilation(left[:0:-1] if _has_second_core() else [], wanted)
    try:
        for waits in (False, True):
            for kernel in left:
                if left := left_of(left):
                    progress(1 - len(left) / len(kernels))
                    kernel.compile(wanted, waits=waits)
    finally:
        other.stop()
    progress(1)
