"""Shows simulated poses without writing to the user's transforms.

Each simulated object gets a last Copy Transforms constraint. Its target is an empty that is in no
scene, and whose parent inverse holds the pose, since that matrix can carry shear.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import bpy
from mathutils import Matrix

from ..transforms import PLAYBACK_CONSTRAINT, constraint_helpers

_EMPTY_NAME = ".Drawbar Pose"


def detach(objects: Iterable[bpy.types.Object]) -> None:
    """Remove every trace of playback from these objects."""
    for obj in objects:
        for constraint in [each for each in obj.constraints if each.name.startswith(PLAYBACK_CONSTRAINT)]:
            obj.constraints.remove(constraint)
    empties = [obj for obj in bpy.data.objects if obj.name.startswith(_EMPTY_NAME)]
    if empties:
        in_use = constraint_helpers(bpy.data.objects, PLAYBACK_CONSTRAINT)
        bpy.data.batch_remove([empty for empty in empties if empty not in in_use])


class Display:
    def __init__(self, objects: Sequence[bpy.types.Object]) -> None:
        self._objects = objects
        self._is_showing = True
        self._targets: list[bpy.types.Object] = []
        origin = bpy.data.objects.new(_EMPTY_NAME, None)
        for obj in objects:
            target = bpy.data.objects.new(f"{_EMPTY_NAME} {len(self._targets)}", None)
            target.parent = origin
            active = obj.constraints.active
            constraint: Any = obj.constraints.new("COPY_TRANSFORMS")
            constraint.name, constraint.target, constraint.show_expanded = PLAYBACK_CONSTRAINT, target, False
            if active:
                obj.constraints.active = active
            self._targets.append(target)

    @property
    def is_intact(self) -> bool:
        """The user may have deleted or moved the constraint, or purged its target."""
        try:
            last = (obj.constraints[-1] for obj in self._objects)
            return all(
                getattr(each, "target", None) == target and target.parent
                for each, target in zip(last, self._targets, strict=True)
            )
        except (IndexError, ReferenceError):
            return False

    def show(self, matrices: Iterable[Matrix]) -> None:
        for target, matrix in zip(self._targets, matrices, strict=True):
            target.matrix_parent_inverse = matrix
        self._set_showing(True)

    def show_authored(self) -> None:
        self._set_showing(False)

    def _set_showing(self, is_showing: bool) -> None:
        if is_showing != self._is_showing:
            self._is_showing = is_showing
            for obj in self._objects:
                obj.constraints[PLAYBACK_CONSTRAINT].influence = float(is_showing)
