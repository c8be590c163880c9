"""Puts a bake on an object, and takes it off again exactly.

The keys go into a copy of the object's action, which plays without Drawbar and exports as one
animation. A bake can be lifted and put back, so that a failed new bake loses nothing.
"""

from __future__ import annotations

import json
from typing import Any

import bpy

from ..animation import POSE_PATHS, channelbag, drivers, ensure_channelbag
from ..properties import bake_record, object_settings
from ..transforms import BAKE_CONSTRAINT, own_constraints
from .channels import Keys
from .curves import keep_user_edits, write_curves

_HELPER_MARK = "drawbar_bake_helper"


def _slot(action: bpy.types.Action | None, handle: int) -> bpy.types.ActionSlot | None:
    return next((slot for slot in action.slots if slot.handle == handle), None) if action else None


def _assign(obj: bpy.types.Object, action: bpy.types.Action | None, slot: bpy.types.ActionSlot | None) -> None:
    data: Any = obj.animation_data or obj.animation_data_create()
    data.action = action
    if action:
        data.action_slot = slot


def _set_muted(obj: bpy.types.Object, is_muted: bool) -> None:
    names = json.loads(bake_record(obj).muted or "[]")
    for constraint in obj.constraints:
        if constraint.name == BAKE_CONSTRAINT:
            constraint.enabled = is_muted
        elif ["constraint", constraint.name] in names:
            constraint.enabled = not is_muted
    for curve in obj.animation_data.drivers if obj.animation_data else ():
        if [curve.data_path, curve.array_index] in names:
            curve.mute = is_muted


def _baked_action(name: str, keys: Keys, original: bpy.types.Action | None = None, handle: int = 0) -> bpy.types.Action:
    action = original.copy() if original else bpy.data.actions.new("")
    action.name, action.use_fake_user, action.use_frame_range = f"{name} Baked", False, False
    for other in [slot for slot in action.slots if slot.handle != handle]:
        action.slots.remove(other)
    slot = action.slots[0] if action.slots else action.slots.new("OBJECT", name)
    write_curves(action, ensure_channelbag(action, slot), keys.frames, keys.channels)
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
    action = _baked_action(mover.name, keys)
    _assign(mover, action, action.slots[0])
    target.parent, target.matrix_parent_inverse = mover, keys.simulated.stretch
    constraint: Any = obj.constraints.new("COPY_TRANSFORMS")
    constraint.name, constraint.target = BAKE_CONSTRAINT, target


def apply_bake(scene: bpy.types.Scene, keys: Keys) -> bool:
    """Returns whether any of the object's own constraints or drivers had to be muted."""
    obj = keys.simulated.obj
    record, data = bake_record(obj), obj.animation_data
    record.had_animation_data = data is not None
    for path in POSE_PATHS:
        setattr(record, path, getattr(obj, path))
    muted: list[tuple[str, str | int]] = []
    if keys.needs_helper:
        record.is_baked = True
        _add_helper(scene, keys)
    else:
        record.original_action = data.action if data else None
        record.original_slot = data.action_slot_handle if data else 0
        record.action = _baked_action(obj.name, keys, record.original_action, record.original_slot)
        muted += [("constraint", constraint.name) for constraint in own_constraints(obj)]
        muted += [(curve.data_path, curve.array_index) for curve in drivers(obj) if curve.data_path in POSE_PATHS]
        record.muted = json.dumps(muted)
        put_back(obj)
    return bool(muted)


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
    slot = _slot(action, record.original_slot) or action.slots.new("OBJECT", obj.name)
    record.original_slot = slot.handle
    return ensure_channelbag(action, slot)


def lift(obj: bpy.types.Object) -> None:
    """Return the object to its authored state, but keep the bake for `put_back` or `discard`."""
    record, data = bake_record(obj), obj.animation_data
    record.is_baked = False
    _set_muted(obj, False)
    if data and data.action and data.action == record.action:
        if bag := channelbag(data.action, data.action_slot):
            keep_user_edits(data.action, bag, lambda: _ensure_original_bag(obj))
        _assign(obj, record.original_action, _slot(record.original_action, record.original_slot))
    elif data and data.action and record.action:  # the user has chosen another action since
        record.original_action, record.original_slot = data.action, data.action_slot_handle
    elif record.action:
        _assign(obj, record.original_action, _slot(record.original_action, record.original_slot))
    # Under a helper the object's own channels were never touched, and may have been edited since.
    for path in () if BAKE_CONSTRAINT in obj.constraints else POSE_PATHS:
        setattr(obj, path, getattr(record, path))


def discard(objects: list[bpy.types.Object]) -> None:
    """Delete the bakes of lifted objects, and what deleted objects have left behind."""
    actions = set()
    for obj in objects:
        record, data = bake_record(obj), obj.animation_data
        if data and not (record.had_animation_data or data.action or data.drivers or data.nla_tracks):
            obj.animation_data_clear()
        if BAKE_CONSTRAINT in obj.constraints:
            obj.constraints.remove(obj.constraints[BAKE_CONSTRAINT])
        actions.add(record.action)
        record.action = record.original_action = None
        object_settings(obj).property_unset("bake")
    targets = (
        getattr(obj.constraints.get(BAKE_CONSTRAINT), "target", None) for obj in bpy.data.objects if obj.users_scene
    )
    in_use = {link for target in targets if target for link in (target, target.parent)}
    helpers = [obj for obj in bpy.data.objects if obj.get(_HELPER_MARK) and obj.is_editable and obj not in in_use]
    actions.update(helper.animation_data.action for helper in helpers if helper.animation_data)
    bpy.data.batch_remove(helpers)
    bpy.data.batch_remove([action for action in actions if action and not action.users])
