"""Bakes wires, cables and tracks, whose tables then hold every frame."""

from __future__ import annotations

from collections.abc import Iterator

import bpy

from ...solver import ModelError, Problem
from ..playback.frame_cache import FrameCache
from ..properties import bake_record
from ..renderers.attributes import PIECE
from ..renderers.modifier import ensure_modifier
from ..renderers.table import Row, Table, write_table
from ..translate.rig import Rig

# A point takes 68 bytes.
MAX_POINTS = 30_000_000


def _check_point_count(rig: Rig, count: int) -> None:
    if count > MAX_POINTS:
        message = (
            f"its wires, cables and tracks need over {count:,} points; the limit is {MAX_POINTS:,}. Bake fewer frames."
        )
        raise ModelError([Problem(rig.scene.name, message)])


def check_lines(rig: Rig, frame_count: int) -> None:
    _check_point_count(rig, frame_count * sum(line.point_count for line in rig.lines.values()))


def plan_lines(cache: FrameCache, first: int, last: int, tables: dict[bpy.types.Object, Table]) -> Iterator[None]:
    """Fills `tables` for these of the scene's frames, and yields after each row."""
    rig, count = cache.rig, 0
    frames = range(max(first - rig.scene.frame_start, 0), last - rig.scene.frame_start + 1)
    for obj, line in rig.lines.items():
        rows: list[Row] = []
        tables[obj] = Table(rows, frames[0], line.radius / rig.metres_per_unit)
        for frame in frames:
            rows.append(cache.lines.row(obj, frame, frames[-1]))
            count += len(rows[-1][PIECE])
            _check_point_count(rig, count)
            yield


def apply_lines(scene: bpy.types.Scene, tables: dict[bpy.types.Object, Table]) -> None:
    for obj, table in tables.items():
        bake_record(obj).is_baked = True
        ensure_modifier(obj)
        write_table(obj, table, scene)
