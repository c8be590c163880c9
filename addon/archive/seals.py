"""Tells the states that this user's Drawbar wrote from all others.

Kernels follow the indices in a state unchecked. A checksum finds damage, but whoever edits a state can renew that.
"""

from __future__ import annotations

import contextlib
import hmac
import os
import secrets
import tempfile
from pathlib import Path

_KEY_BYTES = 32


def _key_in(folder: Path) -> bytes:
    path = folder / "state.key"
    if not (path.is_file() and path.stat().st_size == _KEY_BYTES):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            fresh = Path(scratch, path.name)
            fresh.touch(0o600)
            fresh.write_bytes(secrets.token_bytes(_KEY_BYTES))
            try:
                os.link(fresh, path)  # of processes that start together, only the first gets its way
            except OSError:
                if not (path.is_file() and path.stat().st_size == _KEY_BYTES):
                    fresh.replace(path)
    return path.read_bytes()


def seal_of(checksum: str) -> str:
    """Empty if there is nowhere to keep a key. The extension and the command line share theirs."""
    home = os.environ.get("LOCALAPPDATA") or os.environ.get("XDG_STATE_HOME") or "~/.local/state"
    for folder in filter(None, (f"{home}/drawbar", os.environ.get("DRAWBAR_CACHE_DIR"))):
        with contextlib.suppress(OSError, RuntimeError):
            return hmac.new(_key_in(Path(folder).expanduser()), checksum.encode(), "sha256").hexdigest()
    return ""


def is_sealed(checksum: str, seal: str) -> bool:
    return bool(seal) and seal == seal_of(checksum)
