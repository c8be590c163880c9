"""Writes a file whole or not at all."""

from __future__ import annotations

import contextlib
import glob
import os
import secrets
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from .problems import DrawbarError, Problem

_ABANDONED_AFTER_SECONDS = 600


def _remove_abandoned(path: Path) -> None:
    """What a killed process has left of this same file."""
    for part in path.parent.glob(f".{glob.escape(path.name)}.????????.part*"):
        with contextlib.suppress(OSError):
            if time.time() - part.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                part.unlink()


@contextlib.contextmanager
def replacing_by_name(path: Path) -> Iterator[Path]:
    """Yields a name to write to. That file takes the place of `path` once it is complete and on the disk."""
    target = path.resolve()
    part = target.parent / f".{target.name}.{secrets.token_hex(4)}.part"
    try:
        _remove_abandoned(target)
        yield part
        with part.open("r+b") as file:
            os.fsync(file.fileno())
        part.replace(target)
    except OSError as error:
        raise DrawbarError([Problem(str(path), f"it cannot be written: {error.strerror or error}.")]) from None
    finally:
        with contextlib.suppress(OSError):
            part.unlink()


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """The same, as an open file."""
    with replacing_by_name(path) as part, part.open("xb") as file:
        yield file
