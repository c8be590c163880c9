"""Shows simulated poses without writing to the user's transforms.

Each simulated object gets a last Copy Transforms constraint. Its target is an empty that is in no
scene, and whose parent inverse holds the pose, since that matrix can carry shear. A bone's
target is a child of its body's.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import bpy
from mathutils import Matrix

from ..bones import pose_bones
from ..instancing import is_suspended
from ..muting import Owner
from ..transforms import PLAYBACK_CONSTRAINT, constraint_helpers
from .copy_display import INSTANCER, homes_in, show_copies, show_instances

if TYPE_CHECKING:
    from ..translate.rig import Rig

_EMPTY_NAME = ".Drawbar Pose"


def _with_bones(objects: Iterable[bpy.types.Object]) -> Iterator[Owner]:
    for obj in objects:
        yield obj
        yield from pose_bones(obj)


def _constraints(obj: bpy.types.Object, bone: int | None) -> Any:
    return (obj if bone is None else obj.pose.bones[bone]).constraints


def remove_constraints(obj: bpy.types.Object) -> None:
    for owner in _with_bones([obj]):
        for constraint in [each for each in owner.constraints if each.name.startswith(PLAYBACK_CONSTRAINT)]:
            owner.constraints.remove(constraint)


def detach(objects: Iterable[bpy.types.Object]) -> None:
    """Remove every trace of playback from these objects."""
    objects = list(objects)
    for obj in objects:
        remove_constraints(obj)
    show_instances(objects)
    empties = [obj for obj in bpy.data.objects if obj.name.startswith(_EMPTY_NAME)]
    if empties:
        in_use = constraint_helpers(_with_bones(bpy.data.objects), PLAYBACK_CONSTRAINT)
        bpy.data.batch_remove([empty for empty in empties if empty not in in_use])


class Display:
    def __init__(self, rig: Rig) -> None:
        self._is_showing = True
        # An object, the place of a bone in its pose or None, and the target.
        self._links: list[tuple[bpy.types.Object, int | None, bpy.types.Object]] = []
        origin = bpy.data.objects.new(_EMPTY_NAME, None) if rig.simulated else None
        targets = {obj: self._attach(obj, None, origin) for obj in rig.simulated}
        self._targets = list(targets.values())
        for armature, bones in rig.bones.items():
            for index, bone in bones.items():
                target = self._attach(armature, index, targets[bone.body])
                target.matrix_parent_inverse = rig.simulated[bone.body].stretch.inverted_safe() @ bone.offset
        self._homes = homes_in(rig.scene)
        show_copies(rig.scene, self._homes)

    def _attach(self, obj: bpy.types.Object, bone: int | None, parent: bpy.types.Object | None) -> bpy.types.Object:
        target = bpy.data.objects.new(f"{_EMPTY_NAME} {len(self._links)}", None)
        target.parent = parent
        stack = _constraints(obj, bone)
        active, constraint = stack.active, stack.new("COPY_TRANSFORMS")
        constraint.name, constraint.target, constraint.show_expanded = PLAYBACK_CONSTRAINT, target, False
        if active:
            stack.active = active
        self._links.append((obj, bone, target))
        return target

    @property
    def is_intact(self) -> bool:
        """The user may have deleted or moved the constraint, or purged its target."""
        try:
            return all(
                getattr(_constraints(obj, bone)[-1], "target", None) == target and target.parent
                for obj, bone, target in self._links
            ) and all(is_suspended(home[INSTANCER]) for home in self._homes)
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
            for obj, bone, _ in self._links:
                _constraints(obj, bone)[PLAYBACK_CONSTRAINT].influence = float(is_showing)
