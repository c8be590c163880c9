"""Fills the kernel cache from another process, so that the caller stays responsive."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import store
from .functions import Kernel


class BackgroundCompilation:
    """Starts at once. If it fails, what is missing is compiled on first use, where the error can be seen."""

    def __init__(self, kernels: Sequence[Kernel[..., Any]]) -> None:
        self._total = len(kernels)
        self._missing = [kernel for kernel in kernels if not kernel.is_compiled]
        self._process: subprocess.Popen[bytes] | None = None
        if not self._missing:
            return
        order = {
            "path": [str(entry) for entry in sys.path],
            "package": __name__.removesuffix(".solver.jit.background"),
            "kernels": [(kernel.module, kernel.name) for kernel in self._missing],
        }
        with tempfile.TemporaryFile() as file:
            file.write(json.dumps(order).encode())
            file.seek(0)
            self._process = subprocess.Popen(
                [sys.executable, str(Path(__file__).with_name("worker.py"))],
                stdin=file,
                env={**os.environ, "DRAWBAR_CACHE_DIR": str(store.folder())},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def progress(self) -> float:
        while self._missing and self._missing[0].is_compiled:
            del self._missing[0]
        return 1 - len(self._missing) / self._total

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
