"""Finds the bones that follow simulated bodies."""

from __future__ import annotations

import bpy

from ..bones import bone_sources, following_armatures, following_bones
from ..instancing import excluded_sources
from ..properties import bone_settings
from ..sampling import sampler
from ..transforms import rigid_part
from .rig import FollowingBone, Rig
from .start import Start


def _can_follow(rig: Rig, armature: bpy.types.Object, bone: bpy.types.PoseBone) -> bool:
    body = bone_settings(bone).body
    if body not in rig.simulated:
        message = f"its bone {bone.name} follows {body.name}, which is not a dynamic body of the scene. Choose one."
        rig.warn(armature, message)
    return body in rig.simulated


def translate_bones(rig: Rig, start: Start) -> None:
    for armature in following_armatures(rig.scene):
        if armature in excluded_sources(rig.scene):
            continue
        bones = {index: bone for index, bone in following_bones(armature).items() if _can_follow(rig, armature, bone)}
        if bones and not armature.is_editable:
            rig.fail(armature, "it is linked from another file, so its bones cannot be moved. Make a library override.")
        elif bones:
            with sampler(rig.scene, rig.blocks, bone_sources(armature)) as evaluate:
                posed = armature.evaluated_get(evaluate(rig.timeline.start))
                for index, bone in bones.items():
                    body, world = bone_settings(bone).body, posed.matrix_world @ posed.pose.bones[index].matrix
                    offset = rigid_part(start.matrices[body]).inverted_safe() @ world
                    rig.bones.setdefault(armature, {})[index] = FollowingBone(body, offset)
