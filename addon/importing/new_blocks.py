"""Keeps track of the data-blocks that an import makes, so that none is left over."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

# All that Drawbar, or one of the importers that it calls, may make. Those that use others come first.
_KINDS = (
    *("scenes", "collections", "objects", "meshes", "curves", "pointclouds", "armatures", "cameras", "lights"),
    *("actions", "worlds", "materials", "node_groups", "images"),
)


class NewBlocks:
    def __init__(self) -> None:
        self._known = {block.session_uid for kind in _KINDS for block in getattr(bpy.data, kind)}

    def of_kind(self, kind: str) -> list[bpy.types.ID]:
        return [block for block in getattr(bpy.data, kind) if block.session_uid not in self._known]

    def remove(self, *, but: tuple[str, ...] = ()) -> None:
        bpy.data.batch_remove([block for kind in _KINDS if kind not in but for block in self.of_kind(kind)])

    def remove_unused(self) -> None:
        for kind in _KINDS:
            if unused := [block for block in self.of_kind(kind) if not block.users]:
                bpy.data.batch_remove(unused)


@contextmanager
def all_or_nothing() -> Iterator[None]:
    blocks = NewBlocks()
    try:
        yield
    except BaseException:
        blocks.remove()
        raise
    blocks.remove_unused()
