"""The kernel cache on disk. An entry's name holds everything its machine code depends on."""

from __future__ import annotations

import contextlib
import hashlib
import os
import platform
import sys
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path

_UNUSED_SECONDS_BEFORE_REMOVAL = 30 * 24 * 3600
_CHECKSUM_BYTES = 32
_default_folder: Path | None = None


def set_default_folder(folder: Path) -> None:
    global _default_folder
    _default_folder = folder


def folder() -> Path:
    if chosen := os.environ.get("DRAWBAR_CACHE_DIR"):
        return Path(chosen)
    if _default_folder:
        return _default_folder
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "drawbar" / "kernels"
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Caches" / "drawbar" / "kernels"
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "drawbar" / "kernels"


@cache
def _toolchain_stamp() -> str:
    from importlib.metadata import version

    from llvmlite import binding

    try:
        processor = binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor
        processor = binding.get_host_cpu_name(), ""
    options = [os.environ.get(f"NUMBA_{name}") for name in ("BOUNDSCHECK", "CPU_NAME", "CPU_FEATURES", "OPT")]
    # Entries refer to their modules by name, which differs between the extension and the pip package.
    parts = (__package__, version("numba"), sys.version_info[:2], sys.platform, platform.machine(), processor, options)
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def entry_path(name: str, stamp: str) -> Path:
    return folder() / f"{name}-{stamp}-{_toolchain_stamp()}.kernel"


def read(path: Path) -> bytes | None:
    """An entry's content, or None if it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    if hashlib.sha256(content).digest() != checksum:
        return None
    with contextlib.suppress(OSError):  # a read-only cache still serves
        path.touch()
    return content


def write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, suffix=".kernel", delete=False) as file:
            file.write(hashlib.sha256(content).digest() + content)
        Path(file.name).replace(path)
    except OSError as error:
        warnings.warn(
            f"Cannot store compiled kernels in {path.parent} ({error.strerror}), so each run compiles them again. "
            "Set DRAWBAR_CACHE_DIR to a folder you can write to.",
            stacklevel=1,
        )
        return
    for entry in path.parent.glob("*.kernel"):
        with contextlib.suppress(OSError):  # another process may be tidying too
            if entry.stat().st_mtime < time.time() - _UNUSED_SECONDS_BEFORE_REMOVAL:
                entry.unlink()
