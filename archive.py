"""Reads, writes and runs archives. Like `drawbar.solver`, it needs no Blender."""

from .addon.archive.contents import Archive, ArchiveError, Control, Paint, State, Timing, Visual
from .addon.archive.files import read_archive, write_archive
from .addon.archive.runs import Run

__all__ = [
    "Archive",
    "ArchiveError",
    "Control",
    "Paint",
    "Run",
    "State",
    "Timing",
    "Visual",
    "read_archive",
    "write_archive",
]
