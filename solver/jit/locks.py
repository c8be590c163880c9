"""Locks between processes, which the system releases if their holder dies. They save work, and guard nothing."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Iterator
from pathlib import Path

_PAUSE_SECONDS = 0.05

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _acquire(descriptor: int, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while True:
        try:
            _lock(descriptor)
        except (BlockingIOError, PermissionError):
            if time.monotonic() >= deadline:
                return False
            time.sleep(_PAUSE_SECONDS)
        else:
            return True


@contextlib.contextmanager
def locked(path: Path, seconds: float) -> Iterator[bool]:
    """False if another process held the lock all this time. True also where the file system has no locks."""
    is_ours = True
    try:
        with contextlib.ExitStack() as stack:
            with contextlib.suppress(OSError):
                is_ours = _acquire(stack.enter_context(path.open("ab")).fileno(), seconds)
            yield is_ours
    finally:
        if is_ours:
            with contextlib.suppress(OSError):
                path.unlink()
