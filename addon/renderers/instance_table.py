"""Stores the frames of an emitter's bodies as the vertices of a mesh, with a row of them for each frame.

A directory comes first. The ID of its vertices is where each row starts, and where the last one ends. The AHEAD of
the first is the first row's frame, the frames from one row to the next, and their number. Positions are in the
world, and in Blender's units. Files hold this layout, so a change needs a new node group.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ..timeline import Timeline
from .attributes import AHEAD, BEHIND, GROUP, ID, KIND, ROTATION, TAPE_MARK, TURN_AHEAD, TURN_BEHIND
from .table import Row, own_mesh

COLUMNS = {
    "position": "FLOAT_VECTOR",
    ROTATION: "QUATERNION",
    **dict.fromkeys((AHEAD, BEHIND, TURN_AHEAD, TURN_BEHIND), "FLOAT_VECTOR"),
    **dict.fromkeys((ID, KIND, GROUP), "INT"),
}
BYTES_PER_INSTANCE = 88
# Each type's field, and the shape and type of one value.
_LAYOUTS: dict[str, tuple[str, tuple[int, ...], type]] = {
    "FLOAT_VECTOR": ("vector", (3,), np.float32),
    "QUATERNION": ("value", (4,), np.float32),
    "INT": ("value", (), np.int32),
}


def blank_row(count: int) -> Row:
    return {name: np.zeros((count, *_LAYOUTS[kind][1]), _LAYOUTS[kind][2]) for name, kind in COLUMNS.items()}


def write_instances(obj: bpy.types.Object, rows: Sequence[Row], first: int, scene: bpy.types.Scene) -> None:
    """`first` counts the scene's frames from the simulation's start."""
    timeline, directory, mesh = Timeline.of(scene), blank_row(len(rows) + 1), own_mesh(obj)
    if not any(len(row[ID]) for row in rows):
        mesh.clear_geometry()
        return
    directory[ID][:] = np.cumsum([len(row[ID]) for row in (directory, *rows)])
    directory[AHEAD][0] = timeline.frame_of_scene_frame(first), timeline.stretch, len(rows)
    mesh[TAPE_MARK] = True
    if len(mesh.vertices) != directory[ID][-1]:
        mesh.clear_geometry()
        mesh.vertices.add(int(directory[ID][-1]))
    for name, kind in COLUMNS.items():
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "POINT")
        attribute.data.foreach_set(_LAYOUTS[kind][0], np.concatenate([row[name] for row in (directory, *rows)]).ravel())
    mesh.update()


def read_instances(obj: bpy.types.Object, frame: float) -> Row:
    """The row that is nearest to an animation frame."""
    mesh: Any = obj.data
    if not (mesh.vertices and all(name in mesh.attributes for name in COLUMNS)):
        return blank_row(0)
    first, spacing, count = mesh.attributes[AHEAD].data[0].vector
    index = int(min(max(round((frame - first) / spacing), 0), count - 1))
    start, end = (mesh.attributes[ID].data[each].value for each in (index, index + 1))
    row = blank_row(end - start)
    for name, kind in COLUMNS.items() if end > start else ():
        row[name][:] = [getattr(item, _LAYOUTS[kind][0]) for item in mesh.attributes[name].data[start:end]]
    return row
