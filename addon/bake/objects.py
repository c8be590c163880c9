"""Puts a bake on an object, and takes it off again exactly.

The keys go into a copy of the object's action, which plays without Drawbar and exports as one
animation. A bake can be lifted and put back, so that a failed new bake loses nothing.
"""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ..animation import POSE_PATHS, channelbag, ensure_channelbag, find_slot
from ..bones import baked_bones, path_prefix, with_owner
from ..muting import Owner, muted_constraints, muted_drivers, note_what_to_mute
from ..properties import bake_record, bone_settings, object_settings
from ..rest_pose import has_rest_pose, restore_rest_pose, store_rest_pose
from ..transforms import BAKE_CONSTRAINT, constraint_helpers
from .bone_channels import BoneKeys
from .channels import Keys
from .curves import keep_user_edits, start_curves, write_curves

_HELPER_MARK = "drawbar_bake_helper"
# Frames, and the channels' values on them.
_Poses = tuple[np.ndarray, dict[str, np.ndarray]]


def _assign(obj: bpy.types.Object, action: bpy.types.Action | None, slot: bpy.types.ActionSlot | None) -> None:
    data: Any = obj.animation_data or obj.animation_data_create()
    data.action = action
    if action:
        data.action_slot = slot


def _set_muted(obj: bpy.types.Object, is_muted: bool) -> None:
    if BAKE_CONSTRAINT in obj.constraints:
        obj.constraints[BAKE_CONSTRAINT].enabled = is_muted
    for owner in with_owner(obj, baked_bones(obj)):
        for constraint in muted_constraints(owner):
            constraint.enabled = not is_muted
        for curve in muted_drivers(owner):
            curve.mute = is_muted


def _baked_action(
    name: str, poses: dict[Owner, _Poses], original: bpy.types.Action | None = None, handle: int = 0
) -> bpy.types.Action:
    action = original.copy() if original else bpy.data.actions.new("")
    action.name, action.use_fake_user, action.use_frame_range = f"{name} Baked", False, False
    for other in [slot for slot in action.slots if slot.handle != handle]:
        action.slots.remove(other)
    bag = ensure_channelbag(action, action.slots[0] if action.slots else action.slots.new("OBJECT", name))
    start_curves(action, bag, poses)
    for owner, (frames, channels) in poses.items():
        write_curves(action, bag, owner, frames, channels)
    return action


def _add_helper(scene: bpy.types.Scene, keys: Keys) -> None:
    """A keyed empty with a child that holds the object's scale and shear, which a constraint copies."""
    obj = keys.simulated.obj
    mover, target = (bpy.data.objects.new(f"{obj.name} Bake {role}", None) for role in ("Pose", "Shape"))
    for empty in (mover, target):
        empty[_HELPER_MARK] = True
        empty.hide_select, empty.empty_display_size = True, 0.0
        scene.collection.objects.link(empty)
    mover.rotation_mode = "QUATERNION"
    action = _baked_action(mover.name, {mover: (keys.frames, keys.channels)})
    _assign(mover, action, action.slots[0])
    target.parent, target.matrix_parent_inverse = mover, keys.simulated.stretch
    if keys.growth is not None:
        action = _baked_action(target.name, {target: (keys.frames, {"scale": keys.growth})})
        _assign(target, action, action.slots[0])
    constraint: Any = obj.constraints.new("COPY_TRANSFORMS")
    constraint.name, constraint.target = BAKE_CONSTRAINT, target


def apply_bake(scene: bpy.types.Scene, obj: bpy.types.Object, keys: Keys | None, bones: BoneKeys | None) -> bool:
    """Returns whether any of the object's or its bones' own constraints or drivers had to be muted."""
    record, data = bake_record(obj), obj.animation_data
    record.had_animation_data = data is not None
    poses: dict[Owner, _Poses] = {}
    if keys:
        store_rest_pose(obj)
        if keys.needs_helper:
            record.is_baked = True
            _add_helper(scene, keys)
        else:
            poses[obj] = (keys.frames, keys.channels)
    for index, channels in bones.channels.items() if bones else ():
        bone = obj.pose.bones[index]
        store_rest_pose(bone)
        bake_record(bone).bone_name, poses[bone] = bone.name, (bones.frames, channels)
    if not poses:
        return False
    record.moves_object = obj in poses
    record.original_action = data.action if data else None
    record.original_slot = data.action_slot_handle if data else 0
    record.action = _baked_action(obj.name, poses, record.original_action, record.original_slot)
    muted = list(map(note_what_to_mute, poses))
    put_back(obj)
    return any(muted)


def put_back(obj: bpy.types.Object) -> None:
    record = bake_record(obj)
    record.is_baked = True
    if record.action and record.action.slots:
        _assign(obj, record.action, record.action.slots[0])
    _set_muted(obj, True)


def _ensure_original_bag(obj: bpy.types.Object) -> Any:
    record = bake_record(obj)
    if record.original_action is None:
        record.original_action = bpy.data.actions.new(f"{obj.name}Action")
    elif not record.original_action.is_editable:
        record.original_action = record.original_action.copy()
    action = record.original_action
    slot = find_slot(action, record.original_slot) or action.slots.new("OBJECT", obj.name)
    record.original_slot = slot.handle
    return ensure_channelbag(action, slot)


def _follow_renamed_bones(obj: bpy.types.Object) -> None:
    """Blender renames them only in the action that is assigned, and the baked one lacks their original curves."""
    record = bake_record(obj)
    renamed = {
        f'pose.bones["{bpy.utils.escape_identifier(bake_record(bone).bone_name)}"].{path}': path_prefix(bone) + path
        for bone in baked_bones(obj)
        if bake_record(bone).bone_name != bone.name
        for path in POSE_PATHS
    }
    for curve in _ensure_original_bag(obj).fcurves if renamed and record.original_action else ():
        curve.data_path = renamed.get(curve.data_path, curve.data_path)


def lift(obj: bpy.types.Object) -> None:
    """Return the object to its authored state, but keep the bake for `put_back` or `discard`."""
    record, data = bake_record(obj), obj.animation_data
    record.is_baked = False
    _set_muted(obj, False)
    if data and data.action and data.action == record.action:
        if bag := channelbag(data.action, data.action_slot):
            owners: list[Owner] = [*[obj] * record.moves_object, *baked_bones(obj)]
            _follow_renamed_bones(obj)
            keep_user_edits(data.action, bag, owners, lambda: _ensure_original_bag(obj))
        _assign(obj, record.original_action, find_slot(record.original_action, record.original_slot))
    elif data and data.action and record.action:  # the user has chosen another action since
        record.original_action, record.original_slot = data.action, data.action_slot_handle
    elif record.action:
        _assign(obj, record.original_action, find_slot(record.original_action, record.original_slot))
    # Under a helper the object's own channels were never touched, and may have been edited since.
    if BAKE_CONSTRAINT not in obj.constraints and has_rest_pose(obj):
        restore_rest_pose(obj)
    for bone in baked_bones(obj):
        restore_rest_pose(bone)


def _unused_helpers() -> list[bpy.types.Object]:
    in_scenes = (obj for scene in bpy.data.scenes for obj in scene.objects)
    in_use = constraint_helpers(in_scenes, BAKE_CONSTRAINT)
    return [obj for obj in bpy.data.objects if obj.get(_HELPER_MARK) and obj.is_editable and obj not in in_use]


def discard(objects: list[bpy.types.Object]) -> None:
    """Delete the bakes of lifted objects, and what deleted objects have left behind."""
    actions = set()
    for obj in objects:
        record, data = bake_record(obj), obj.animation_data
        if (
            data
            and (has_rest_pose(obj) or baked_bones(obj))
            and not (record.had_animation_data or data.action or data.drivers or data.nla_tracks)
        ):
            obj.animation_data_clear()
        if BAKE_CONSTRAINT in obj.constraints:
            obj.constraints.remove(obj.constraints[BAKE_CONSTRAINT])
        actions.add(record.action)
        record.action = record.original_action = None
        object_settings(obj).property_unset("bake")
        for bone in baked_bones(obj):
            bone_settings(bone).property_unset("bake")
    helpers = _unused_helpers()
    actions.update(helper.animation_data.action for helper in helpers if helper.animation_data)
    bpy.data.batch_remove(helpers)
    bpy.data.batch_remove([action for action in actions if action and not action.users])
