"""Where machine code is kept: the cache on disk, and what came with the extension.

An entry's name holds everything that its code depends on, so none is ever stale.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
import time
import warnings
import weakref
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from .locks import locked

SHIPPED = Path(__file__).with_name("compiled")
# Others' files in the folder are left alone.
_OUR_FILES = f"*-{'[0-9a-f]' * 16}-{'[0-9a-f]' * 12}.kernel*"
_UNUSED_SECONDS_BEFORE_REMOVAL = 30 * 24 * 3600
# No kernel takes this long, so a process that has one for longer has been suspended.
_PATIENCE_SECONDS = 120
_CHECKSUM_BYTES = 32
_default_folder: Path | None = None
_spare_folder: Path | None = None
_compiled_here: dict[str, bytes] = {}


def set_default_folder(folder: Path) -> None:
    global _default_folder
    _default_folder = folder


def set_spare_folder(folder: Path) -> None:
    """Entries are written there instead."""
    global _spare_folder
    _spare_folder = folder


def folder() -> Path:
    if chosen := os.environ.get("DRAWBAR_CACHE_DIR"):
        return Path(chosen)
    if _default_folder:
        return _default_folder
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for an account without one)
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home) / "drawbar" / "kernels"
    if sys.platform == "darwin":
        return home / "Library" / "Caches" / "drawbar" / "kernels"
    return Path(os.environ.get("XDG_CACHE_HOME") or home / ".cache") / "drawbar" / "kernels"


@cache
def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=1)


def _warn_unwritable(error: OSError) -> None:
    _warn(
        f"Cannot store compiled kernels in {folder()} ({error.strerror}), so each run compiles them again. "
        "Set DRAWBAR_CACHE_DIR to a folder you can write to."
    )


def writable_folder() -> Path | None:
    """The cache, or failing that a folder that lasts as long as this process."""
    if _spare_folder:
        return _spare_folder
    try:
        folder().mkdir(parents=True, exist_ok=True)
        probe = folder() / f"probe-{os.getpid()}"
        probe.touch()
        probe.unlink(missing_ok=True)
    except OSError as error:
        with contextlib.suppress(OSError):
            set_spare_folder(Path(tempfile.mkdtemp(prefix="drawbar-")))
            weakref.finalize(sys.modules[__name__], shutil.rmtree, str(_spare_folder), ignore_errors=True)
        _warn_unwritable(error)
        return _spare_folder
    return folder()


def entry_name(kernel: str, source_stamp: str, toolchain_stamp: str) -> str:
    return f"{kernel}-{source_stamp}-{toolchain_stamp}.kernel"


def _checksum(name: str, content: bytes) -> bytes:
    return hashlib.sha256(name.encode() + content).digest()


def packed(name: str, content: bytes) -> bytes:
    """An entry as its file has it."""
    return _checksum(name, content) + content


def _read_file(path: Path) -> bytes | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if _checksum(path.name, content) == stored[:_CHECKSUM_BYTES] else None


def read(name: str) -> bytes | None:
    """An entry's content, or None if it is missing or damaged."""
    for place in filter(None, (SHIPPED, folder(), _spare_folder)):
        if content := _read_file(place / name):
            if place != SHIPPED:
                with contextlib.suppress(OSError):  # a read-only cache still serves
                    os.utime(place / name)
            return content
    return _compiled_here.get(name)


def has(name: str) -> bool:
    return read(name) is not None


def report_damage(names: list[str]) -> None:
    """Says so if any of these entries, which could not be read, has a file."""
    for place in (SHIPPED, folder()):
        if any(os.path.lexists(place / name) and not has(name) for name in names):
            _warn(f"Some compiled kernels in {place} are damaged or unreadable, so they are compiled again.")


@contextlib.contextmanager
def claim(name: str, *, waits: bool) -> Iterator[bool]:
    """Whether to go ahead and compile this entry. Processes that share a cache thereby share the work."""
    if (place := writable_folder()) is None:
        yield True
        return
    with locked(place / f"{name}.lock", _PATIENCE_SECONDS if waits else 0) as is_ours:
        yield is_ours or waits


def write(name: str, content: bytes) -> None:
    _compiled_here[name] = content
    if (place := writable_folder()) is None:
        return
    partial = place / f"{name}.{os.getpid()}"
    try:
        partial.write_bytes(packed(name, content))
        partial.replace(place / name)
    except OSError as error:
        with contextlib.suppress(OSError):
            partial.unlink()
        _warn_unwritable(error)
    _tidy(place)


@cache
def _tidy(place: Path) -> None:
    for entry in place.glob(_OUR_FILES):
        with contextlib.suppress(OSError):  # another process may be tidying too
            if entry.stat().st_mtime < time.time() - _UNUSED_SECONDS_BEFORE_REMOVAL:
                entry.unlink()
