"""Tells whether a compressed .blend is whole. It is seekable Zstandard: frames, and then a table of their sizes."""

from __future__ import annotations

import struct
from pathlib import Path

_FRAME_MAGIC = b"\x28\xb5\x2f\xfd"
_TABLE_MAGIC = 0x8F92EAB1
_TABLE_HEADER_BYTES = 8
# Compressed and plain bytes of a frame.
_ENTRY = struct.Struct("<II")
# The number of frames, flags, and the magic number.
_FOOTER = struct.Struct("<IBI")


def is_cut_short(path: Path) -> bool:
    """False for a file that is not compressed."""
    size = path.stat().st_size
    if size < _FOOTER.size:
        return True
    with path.open("rb") as file:
        if file.read(len(_FRAME_MAGIC)) != _FRAME_MAGIC:
            return False
        file.seek(size - _FOOTER.size)
        frame_count, _, magic = _FOOTER.unpack(file.read())
        table_start = size - _FOOTER.size - frame_count * _ENTRY.size
        if magic != _TABLE_MAGIC or table_start < 0:
            return True
        file.seek(table_start)
        entries = _ENTRY.iter_unpack(file.read(frame_count * _ENTRY.size))
    return bool(sum(compressed for compressed, _ in entries) + _TABLE_HEADER_BYTES != table_start)
