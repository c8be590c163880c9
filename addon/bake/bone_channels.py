"""Works out the keys of the bones that follow bodies. Nothing here changes the scene."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ..bones import bone_sources
from ..playback.frame_cache import FrameCache
from ..sampling import POSE, sampler
from ..transforms import lineage, pose_matrix
from .channels import parts_for, subdivide
from .rotation_curves import rotation_channel

# Of a bone's length.
_GAP_TOLERANCE = 0.02


@dataclass
class BoneKeys:
    """`channels` has those of each bone, by its place in the pose."""

    armature: bpy.types.Object
    frames: np.ndarray
    channels: dict[int, dict[str, np.ndarray]]
    # Connected bones whose bodies leave their parents' tails.
    held_back: list[str]


def _convert(bone: Any, matrix: Matrix, posed: dict[str, Matrix], *, invert: bool) -> Matrix:
    """Between a bone's own channels and the armature's space, under its parent as `posed` has it."""
    parent = bone.parent
    above = {"parent_matrix": posed[parent.name], "parent_matrix_local": parent.bone.matrix_local} if parent else {}
    return bone.bone.convert_local_to_pose(matrix, bone.bone.matrix_local, invert=invert, **above)


def _bases(bones: list[Any], authored: dict[str, Matrix], wanted: dict[str, Matrix]) -> dict[str, Matrix]:
    """The channels that give the wanted matrices. The other bones ride on their parents as they were authored to."""
    posed: dict[str, Matrix] = {}
    for bone in bones:
        own = wanted.get(bone.name) or _convert(
            bone, _convert(bone, authored[bone.name], authored, invert=True), posed, invert=False
        )
        posed[bone.name] = own
    return {bone.name: _convert(bone, posed[bone.name], posed, invert=True) for bone in bones if bone.name in wanted}


def _sample_bases(cache: FrameCache, armature: bpy.types.Object, frames: np.ndarray) -> list[dict[str, Matrix]]:
    rig, pose = cache.rig, armature.pose.bones
    members = {obj: member for member, obj in enumerate(rig.simulated)}
    carrier = next((link for link in lineage(armature) if link in members), None)
    followers = {pose[index].name: each for index, each in rig.bones[armature].items()}
    needed = {link.name for name in followers for link in (pose[name], *pose[name].parent_recursive)}
    bones = sorted((pose[name] for name in needed), key=lambda bone: len(bone.parent_recursive))
    rows = []
    with sampler(rig.scene, rig.blocks, [*bone_sources(armature), (carrier or armature, POSE)]) as evaluate:
        for frame in frames.tolist():
            depsgraph, poses = evaluate(frame), cache.poses_at(frame)
            evaluated = armature.evaluated_get(depsgraph)
            world = evaluated.matrix_world
            if carrier:
                world = carrier.evaluated_get(depsgraph).matrix_world.inverted_safe() @ world
                world = pose_matrix(poses[members[carrier]].tolist()) @ rig.simulated[carrier].stretch @ world
            inverse = world.inverted_safe()
            wanted = {
                name: inverse @ pose_matrix(poses[members[each.body]].tolist()) @ each.offset
                for name, each in followers.items()
            }
            rows.append(_bases(bones, {name: evaluated.pose.bones[name].matrix.copy() for name in needed}, wanted))
    return rows


def plan_bones(cache: FrameCache, armature: bpy.types.Object, frames: np.ndarray) -> BoneKeys:
    rig = cache.rig
    turns = dict(zip(rig.simulated, cache.turns_between(frames), strict=True))
    # A bone's keys also undo its parent's turn.
    fastest = np.max([turns[each.body] for each in rig.bones[armature].values()], 0)
    keys = BoneKeys(armature, subdivide(frames, parts_for(2 * fastest)), {}, [])
    rows = _sample_bases(cache, armature, keys.frames)
    for index in rig.bones[armature]:
        bone = armature.pose.bones[index]
        locations = np.array([row[bone.name].translation[:] for row in rows])
        path, rotations = rotation_channel(bone, np.array([row[bone.name].decompose()[1][:] for row in rows]))
        keys.channels[index] = {"location": locations, path: rotations}
        if bone.bone.use_connect and np.abs(locations).max() > _GAP_TOLERANCE * bone.bone.length:
            keys.held_back.append(bone.name)
    return keys
