"""Stores a line's frames as the vertices of its object's mesh, where the modifier looks them up.

The rows of all frames follow each other. The first values of HEADER are the first row's frame, the frames
from one row to the next, the number of rows, the rows a second, and the radius. Those of ROW_STARTS are
the vertex at which each row starts. Files hold this layout, so a change needs a new node group.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ..timeline import Timeline
from .attributes import AHEAD, BEHIND, HEADER, NORMAL, PIECE, ROW_STARTS, STATION, TAPE_MARK, TENSION, UV_MAP
from .traces import Trace, smoothed, travel

_KINDS = {
    "position": "FLOAT_VECTOR",
    AHEAD: "FLOAT_VECTOR",
    BEHIND: "FLOAT_VECTOR",
    NORMAL: "FLOAT_VECTOR",
    STATION: "FLOAT",
    TENSION: "FLOAT",
    PIECE: "INT",
    HEADER: "FLOAT",
    ROW_STARTS: "INT",
}
Row = dict[str, np.ndarray]


class Table(NamedTuple):
    """`first` counts the scene's frames from the simulation's start."""

    rows: Sequence[Row]
    first: int
    radius: float


def make_row(trace_at: Callable[[int], Trace], index: int, metres_per_unit: float) -> Row:
    trace = trace_at(index)
    lengths = {"position": trace.points, STATION: trace.stations}
    for name, other in ((AHEAD, index + 1), (BEHIND, index - 1)):
        lengths[name] = travel(trace, trace_at(other)) if len(trace.points) else trace.points
    values = {name: length / metres_per_unit for name, length in lengths.items()}
    values |= {NORMAL: trace.normals, TENSION: trace.tensions}
    return {name: value.astype(np.float32) for name, value in values.items()} | {PIECE: trace.pieces.astype(np.int32)}


def still_table(trace: Trace, radius: float, metres_per_unit: float) -> Table:
    drawn = smoothed(trace)
    return Table([make_row(lambda _: drawn, 0, metres_per_unit)], 0, radius / metres_per_unit)


def holds_own_geometry(obj: bpy.types.Object) -> bool:
    """Whether writing a table or a tape would destroy something of the user's."""
    mesh = obj.data
    return (
        not isinstance(mesh, bpy.types.Mesh)
        or bool(mesh.edges)
        or bool(mesh.vertices and HEADER not in mesh.attributes and not mesh.get(TAPE_MARK))
    )


def own_mesh(obj: bpy.types.Object) -> Any:
    mesh: Any = obj.data
    if mesh.users - mesh.use_fake_user > 1 or not mesh.is_editable or mesh.override_library:
        obj.data = bpy.data.meshes.new(obj.name)
        for material in mesh.materials:
            obj.data.materials.append(material)
    return obj.data


def write_table(obj: bpy.types.Object, table: Table, scene: bpy.types.Scene) -> None:
    timeline, rows = Timeline.of(scene), table.rows
    columns = {name: np.concatenate([row[name] for row in rows]) for name in rows[0]}
    rate = scene.render.fps / scene.render.fps_base
    header = [timeline.frame_of_scene_frame(table.first), timeline.stretch, len(rows), rate, table.radius]
    columns[HEADER] = np.array(header, np.float32)
    columns[ROW_STARTS] = np.cumsum([0, *(len(row[PIECE]) for row in rows)], dtype=np.int32)
    mesh, count = own_mesh(obj), max(map(len, columns.values()))
    mesh.clear_geometry()
    mesh.vertices.add(count)
    mesh.uv_layers.new(name=UV_MAP)
    for name, kind in _KINDS.items():
        padded: Any = np.zeros((count, *columns[name].shape[1:]), columns[name].dtype)
        padded[: len(columns[name])] = columns[name]
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
        attribute.data.foreach_set("vector" if kind == "FLOAT_VECTOR" else "value", padded.ravel())
    mesh.update()


def read_rows(obj: bpy.types.Object, frames: np.ndarray) -> tuple[list[Row], float]:
    """The rows that are nearest to these animation frames, and the radius. No rows, if it holds no table."""
    mesh: Any = obj.data
    if holds_own_geometry(obj) or not (mesh.vertices and all(name in mesh.attributes for name in _KINDS)):
        return [], 0.0
    columns = {}
    for name, kind in _KINDS.items():
        is_vector = kind == "FLOAT_VECTOR"
        values = np.empty((len(mesh.vertices), *[3] * is_vector), np.int32 if kind == "INT" else np.float32)
        mesh.attributes[name].data.foreach_get("vector" if is_vector else "value", values.ravel())
        columns[name] = values
    (first, spacing, count, _, radius), starts = columns.pop(HEADER)[:5].tolist(), columns.pop(ROW_STARTS)
    indices = np.clip(np.round((frames - first) / spacing), 0, count - 1).astype(int)
    return [{name: each[starts[row] : starts[row + 1]] for name, each in columns.items()} for row in indices], radius
