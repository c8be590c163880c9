"""Writes the frames that are wanted onto the tapes of the terrains that are not baked."""

from __future__ import annotations

from collections.abc import Iterator

import bpy

from ...solver import Terrain
from ..properties import is_baked
from ..renderers.modifier import ensure_modifier
from ..renderers.table import holds_own_geometry
from ..renderers.tape import make_tape, untouched_recording, write_tape
from ..translate.rig import Rig
from .terrain_cache import TerrainCache

# By the object's session_uid: whose tape it holds, and of which frames. None is the untouched ground.
_written: dict[int, tuple[Terrain, range | None]] = {}


def _writable(rig: Rig) -> Iterator[tuple[bpy.types.Object, Terrain]]:
    for obj, terrain in rig.terrains.items():
        if is_baked(obj):
            _written.pop(obj.session_uid, None)
        elif obj.is_editable and not holds_own_geometry(obj) and obj.mode == "OBJECT":
            yield obj, terrain


def restyle_terrains(rig: Rig) -> None:
    """Changing a material slot calls nothing of ours."""
    for obj in rig.terrains:
        ensure_modifier(obj)


def show_untouched_terrains(rig: Rig) -> None:
    for obj, terrain in _writable(rig):
        if _written.get(obj.session_uid) != (terrain, None):
            write_tape(obj, make_tape(untouched_recording(terrain), rig.scene))
            _written[obj.session_uid] = (terrain, None)


def show_terrain_frames(rig: Rig, cache: TerrainCache, frames: range) -> None:
    """Frames that are not cached yet show as the last that is."""
    last = cache.frame_count - 1
    frames = range(min(frames[0], last), min(frames[-1], last) + 1)
    for obj, terrain in _writable(rig) if last >= 0 else ():
        owner, written = _written.get(obj.session_uid, (None, None))
        if not (owner is terrain and written and frames[0] in written and frames[-1] in written):
            write_tape(obj, make_tape(cache.histories[obj].recording(frames), rig.scene))
            _written[obj.session_uid] = (terrain, frames)


def forget_terrains() -> None:
    _written.clear()
