"""What overlays need to know of a rig. It holds none of Blender's data, so it outlives deleted objects."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...solver import Body
from ...solver.math import poses
from ..properties import is_line, line_settings
from ..transforms import lineage
from ..translate.rig import Rig
from .strokes import WORLD


def _by_uid(by_object: dict[bpy.types.Object, Any]) -> dict[int, Any]:
    return {obj.session_uid: value for obj, value in by_object.items()}


def _carrier(rig: Rig, obj: bpy.types.Object) -> Body | None:
    return rig.stand_ins.get(obj) or next(filter(None, map(rig.bodies.get, lineage(obj))), None)


def pose_as_matrix(position: Any, orientation: Any) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = poses.to_matrix(poses.pose(position, orientation)[3:]), position
    return matrix


class Survey:
    """Objects are known by their `session_uid`. Each body has a slot, which is the index of its frame."""

    def __init__(self, rig: Rig) -> None:
        self.metres_per_unit = rig.metres_per_unit
        self.bodies: dict[int, Body] = _by_uid(rig.bodies)
        self.joints, self.wheels, self.shovels = _by_uid(rig.joints), _by_uid(rig.wheels), _by_uid(rig.shovels)
        self.lines = {uid: line.subject for uid, line in _by_uid(rig.lines).items()}
        # The body that each node of a route moves with, even if the line does not pull on it.
        self.node_carriers = {
            rig.lines[obj].subject: [_carrier(rig, node.parent or obj) for node in line_settings(obj).route]
            for obj in filter(is_line, rig.lines)
        }
        self.faulty = {problem.subject for problem in rig.errors}
        self.faulty_nodes = {(problem.subject, getattr(problem, "node", None)) for problem in rig.errors}
        carriers = self.bodies | _by_uid(rig.stand_ins)
        self._slots = {body: slot for slot, body in enumerate(carriers.values(), 1)}
        self._uids = np.array(list(carriers), np.int32)
        self.uid_of = {body: uid for uid, body in carriers.items()}

    def slot_of(self, body: Body | None) -> int:
        return self._slots.get(body, WORLD)

    def local_frame(self, body: Body | None, position: Any, orientation: Any = (1, 0, 0, 0)) -> np.ndarray:
        """From a pose in the world at the start, in SI, to one in the body's frame, in Blender's units."""
        frame = pose_as_matrix(position, orientation)
        if body in self._slots:
            frame = np.linalg.solve(pose_as_matrix(body.position, body.orientation), frame)
        frame[:3, 3] /= self.metres_per_unit
        return frame

    def frames(self, view_layer: bpy.types.ViewLayer) -> np.ndarray:
        """For each slot, the `rigid_part` of the matrix that its object shows. That of an absent one is zero."""
        objects: Any = view_layer.objects
        frames, count = np.zeros((1 + len(self._uids), 4, 4), np.float32), len(objects)
        frames[WORLD] = np.eye(4)
        if not count:
            return frames
        uids, matrices = np.empty(count, np.int32), np.empty((count, 4, 4), np.float32)
        objects.foreach_get("session_uid", uids)
        objects.foreach_get("matrix_world", matrices.reshape(-1))
        order = uids.argsort()
        found = order[uids.searchsorted(self._uids, sorter=order) % count]
        columns = matrices[found] * (uids[found] == self._uids)[:, None, None]
        z = _units(columns[:, 2, :3])
        x = _units(np.cross(columns[:, 1, :3], z))
        for index, column in enumerate((x, np.cross(z, x), z)):
            frames[1:, :3, index] = column
        frames[1:, :, 3] = columns[:, 3]
        return frames


def _units(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.sqrt(np.einsum("ni,ni->n", vectors, vectors)), 1e-30)[:, None]
