"""Gives an armature's bones bodies: ones that the bones drive, or ones that drive the bones."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

import bpy
from mathutils import Matrix

from .bones import bone_sources
from .dependencies import all_pose_inputs
from .joining import add_joint, link_beside
from .properties import body_settings, bone_settings, is_body
from .rigging import add_body, add_shape, check_choice, checker_for
from .sampling import sampler
from .timeline import start_frame
from .transforms import rigid_part

_RADIUS_PER_LENGTH = 0.15
# A bone lies along its Y, and a capsule along its Z.
_ALONG_BONE = Matrix(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)))


def _start_matrices(armature: bpy.types.Object) -> dict[str, Matrix]:
    scene = bpy.context.scene
    with sampler(scene, list(all_pose_inputs([armature])), bone_sources(armature)) as evaluate:
        posed = armature.evaluated_get(evaluate(start_frame(scene)))
        return {bone.name: posed.matrix_world @ bone.matrix for bone in posed.pose.bones}


def _add_carried_body(armature: bpy.types.Object, bone: bpy.types.PoseBone, matrix: Matrix) -> bpy.types.Object:
    """A kinematic one, at the head of the bone and parented to it."""
    obj = bpy.data.objects.new(bone.name, None)
    link_beside(obj, armature)
    obj.parent, obj.parent_type, obj.parent_bone = armature, "BONE", bone.name
    # A bone's children hang from its tail.
    tail = matrix @ Matrix.Translation((0, bone.bone.length, 0))
    obj.matrix_parent_inverse = tail.inverted_safe() @ rigid_part(matrix) @ _ALONG_BONE
    length = (tail.translation - matrix.translation).length
    obj.empty_display_type, obj.empty_display_size = "SPHERE", _RADIUS_PER_LENGTH * length
    add_body(obj, "KINEMATIC", shape=None).use_mass = False
    shape, width = add_shape(obj, "CAPSULE"), 2 * _RADIUS_PER_LENGTH * length
    shape.size, shape.location = (width, width, length), (0, 0, length / 2)
    return obj


def _body_of(armature: bpy.types.Object, bone: bpy.types.PoseBone) -> bpy.types.Object | None:
    carried = (obj for obj in armature.children if obj.parent_type == "BONE" and obj.parent_bone == bone.name)
    return bone_settings(bone).body or next(filter(is_body, carried), None)


def add_bone_bodies(
    armature: bpy.types.Object,
    bones: Iterable[str] | None = None,
    motion: Literal["DYNAMIC", "KINEMATIC"] = "DYNAMIC",
) -> dict[str, bpy.types.Object]:
    """Give each of the named bones, by default all, a capsule body unless it has a body. Returns those by bone.

    Kinematic bodies follow their bones. Dynamic ones carry their bones, and hang by ball joints from their
    parents' bodies. A parent that has none gets a kinematic one.
    """
    check = checker_for(armature)
    check.require(armature.type == "ARMATURE", "it is not an armature. Give one.")
    check.require(armature.mode != "EDIT", "its bones are being edited. Go to Pose Mode.")
    check_choice(check, "motion", motion, (), "DYNAMIC", "KINEMATIC")
    check.raise_if_failed()
    bpy.context.view_layer.update()  # which gives a new armature its pose
    pose = armature.pose.bones
    names = list(pose.keys()) if bones is None else [bones] if isinstance(bones, str) else list(bones)
    check.require(names, "no bones are chosen. Select some.")
    for name in names:
        check.require(isinstance(name, str) and name in pose, f"it has no bone named {name!r}.")
    check.raise_if_failed()
    matrices = _start_matrices(armature)

    def ensure_body(bone: bpy.types.PoseBone) -> bpy.types.Object:
        return _body_of(armature, bone) or _add_carried_body(armature, bone, matrices[bone.name])

    bodies = {name: ensure_body(pose[name]) for name in names}
    for name, body in bodies.items() if motion == "DYNAMIC" else ():
        bone = pose[name]
        if bone_settings(bone).body is None:
            body_settings(body).motion, bone_settings(bone).body = "DYNAMIC", body
            if bone.parent:
                head, along = matrices[name].translation[:], matrices[name].col[1][:3]  # type: ignore[index]
                add_joint("BALL", body, ensure_body(bone.parent), location=head, axis=along)
    return bodies
