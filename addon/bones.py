"""Which bones follow bodies."""

from __future__ import annotations

import bpy

from .properties import bake_record, bone_settings, has_settings


def pose_bones(obj: bpy.types.Object) -> list[bpy.types.PoseBone]:
    return list(obj.pose.bones) if obj.pose else []


def with_owner(obj: bpy.types.Object, bones: list[bpy.types.PoseBone]) -> list[bpy.types.Object | bpy.types.PoseBone]:
    return [obj, *bones]


def following_bones(obj: bpy.types.Object) -> dict[int, bpy.types.PoseBone]:
    """By their place in the pose, which renaming does not change."""
    return {
        index: bone for index, bone in enumerate(pose_bones(obj)) if has_settings(bone) and bone_settings(bone).body
    }


def following_armatures(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.type == "ARMATURE" and following_bones(obj)]


def baked_bones(obj: bpy.types.Object) -> list[bpy.types.PoseBone]:
    """Also while their bake is lifted."""
    return [bone for bone in pose_bones(obj) if has_settings(bone) and bake_record(bone).rotation_mode]


def path_prefix(owner: bpy.types.Object | bpy.types.PoseBone) -> str:
    """What comes before `location` in the path of its curve."""
    return f"{owner.path_from_id()}." if isinstance(owner, bpy.types.PoseBone) else ""


def bone_sources(armature: bpy.types.Object) -> list[tuple[bpy.types.Object, str]]:
    """For a sampler that is to evaluate the armature and its whole pose."""
    return [(armature, ""), *((armature, f"{path_prefix(bone)}head[0]") for bone in pose_bones(armature))]
