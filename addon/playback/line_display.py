"""Writes the frames that are wanted into the tables of the lines that are not baked."""

from __future__ import annotations

from collections.abc import Iterator

import bpy

from ..properties import is_baked, is_track, track_settings
from ..renderers.modifier import ensure_modifier
from ..renderers.table import Table, holds_own_geometry, still_table, write_table
from ..translate.rig import Line, Rig
from .line_cache import LineCache

# By the object's session_uid: whose rows it holds, and which frames up to which last one.
_written: dict[int, tuple[Line, range | None, int]] = {}


def _writable(rig: Rig) -> Iterator[tuple[bpy.types.Object, Line]]:
    for obj, line in rig.lines.items():
        if is_baked(obj):
            _written.pop(obj.session_uid, None)
        elif obj.is_editable and not holds_own_geometry(obj) and obj.mode == "OBJECT":
            yield obj, line


def is_frozen(obj: bpy.types.Object) -> bool:
    """Whether it is a track without a live preview that already shows a start, which edits then leave as it is."""
    shows_start = obj.session_uid in _written and _written[obj.session_uid][1] in (None, range(1))
    return shows_start and is_track(obj) and not track_settings(obj).renderer.use_preview


def show_routes(rig: Rig) -> None:
    """As they are routed, without a simulation."""
    for obj, line in _writable(rig):
        ensure_modifier(obj)
        if not is_frozen(obj) and _written.get(obj.session_uid) != (line, None, 0):
            write_table(obj, still_table(line.routed, line.radius, rig.metres_per_unit), rig.scene)
            _written[obj.session_uid] = (line, None, 0)


def show_frames(rig: Rig, cache: LineCache, frames: range, last_frame: int, *, is_editing: bool = False) -> None:
    """Frames that are not cached yet show as the last that is."""
    last = min(last_frame, cache.frame_count - 1)
    frames = range(min(frames[0], last), min(frames[-1], last) + 1)
    for obj, line in _writable(rig) if last >= 0 else ():
        if is_editing and is_frozen(obj):
            continue
        owner, written, written_last = _written.get(obj.session_uid, (None, None, 0))
        is_there = owner is line and written and frames[0] in written and frames[-1] in written
        if not (is_there and min(frames.stop, last) == min(frames.stop, written_last)):
            rows = [cache.row(obj, frame, last) for frame in frames]
            write_table(obj, Table(rows, frames[0], line.radius / rig.metres_per_unit), rig.scene)
            _written[obj.session_uid] = (line, frames, last)


def forget_lines() -> None:
    _written.clear()
