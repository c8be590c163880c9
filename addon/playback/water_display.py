"""Keeps the modifier that draws level water true to its waves and to the scene's time. It needs no bake."""

from __future__ import annotations

import hashlib
from typing import Any

import bpy
import numpy as np

from ...solver.limits import MAX_WAVES
from ..animation import LINEAR, ensure_channelbag, is_animated
from ..fingerprint import fingerprint_of
from ..properties import is_level_water, is_water, scene_settings, water_settings
from ..renderers.modifier import marked_modifier
from ..renderers.water_nodes import SCALE_NODE, Sea, fill_water_group, new_water_group
from ..sampling import sampler
from ..timeline import Timeline
from ..translate.waters import waves_of
from ..units import gravity_in_si, metres_per_unit

_MARK = "drawbar_water_drawing"
_SCALE = "drawbar.water.wave_scale"


def _needs_drawing(obj: bpy.types.Object) -> bool:
    """Calm water is as flat as its own mesh."""
    return is_level_water(obj) and bool(water_settings(obj).waves or water_settings(obj).renderer.horizon)


def _sea_of(obj: bpy.types.Object, scene: bpy.types.Scene) -> Sea:
    settings, timeline, metres = water_settings(obj), Timeline.of(scene), metres_per_unit(scene)
    step = 1 / scene_settings(scene).steps_per_second
    return Sea(
        waves=waves_of(obj, metres)[:MAX_WAVES],
        wave_scale=1.0 if is_animated(obj, _SCALE) else settings.wave_scale,
        gravity=max(-gravity_in_si(scene)[2], 0.0),
        metres_per_unit=metres,
        start_frame=timeline.start,
        start_seconds=timeline.warm_up_steps * step,
        seconds_per_frame=timeline.steps_per_frame * step,
        detail=settings.renderer.detail,
        horizon=settings.renderer.horizon,
        material=obj.material_slots[0].material if obj.material_slots else None,
    )


def _key_scale(tree: Any, obj: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """The nodes get keys of their own, since those on Drawbar's settings play only where it is installed."""
    frames = Timeline.of(scene).stretch * np.arange(scene.frame_start, scene.frame_end + 1)
    with sampler(scene, fingerprint_of(obj).blocks, [(obj, _SCALE)]) as evaluate:
        scales = [obj.evaluated_get(evaluate(frame)).path_resolve(_SCALE) for frame in frames.tolist()]
    action, data = bpy.data.actions.new(tree.name), tree.animation_data_create()
    slot, action[_MARK] = action.slots.new("NODETREE", tree.name), True
    curve = ensure_channelbag(action, slot).fcurves.new(tree.nodes[SCALE_NODE].outputs[0].path_from_id("default_value"))
    curve.keyframe_points.add(len(frames))
    curve.keyframe_points.foreach_set("co", np.array([frames, scales], np.float32).T.ravel())
    curve.keyframe_points.foreach_set("interpolation", [LINEAR] * len(frames))
    curve.update()
    data.action, data.action_slot = action, slot


def _drop_keys(tree: Any) -> None:
    action = tree.animation_data and tree.animation_data.action
    tree.animation_data_clear()
    if action and not action.users:
        bpy.data.actions.remove(action)


def drop_wave_keys(obj: bpy.types.Object) -> None:
    """`show_waters` writes them again."""
    modifier = marked_modifier(obj, _MARK)
    if modifier and modifier.node_group.is_editable and modifier.node_group.animation_data:
        _drop_keys(modifier.node_group)
        modifier.node_group[_MARK] = "without its keys"


def remove_unused_wave_keys() -> None:
    if unused := [action for action in bpy.data.actions if action.get(_MARK) and not action.users]:
        bpy.data.batch_remove(unused)


def _erase(obj: bpy.types.Object) -> None:
    if modifier := marked_modifier(obj, _MARK):
        tree = modifier.node_group
        obj.modifiers.remove(modifier)
        if not tree.users and tree.is_editable:
            _drop_keys(tree)
            bpy.data.node_groups.remove(tree)


def _draw(obj: bpy.types.Object, scene: bpy.types.Scene) -> None:
    sea, modifier, is_keyed = _sea_of(obj, scene), marked_modifier(obj, _MARK), is_animated(obj, _SCALE)
    inputs = (
        sea[:-1],
        sea.material and sea.material.name_full,
        is_keyed and (fingerprint_of(obj).digest, scene.frame_end),
    )
    stamp = hashlib.sha256(repr(inputs).encode()).hexdigest()
    if modifier and modifier.node_group[_MARK] == stamp:
        return
    if modifier is None:
        modifier = obj.modifiers.new("Drawbar Water", "NODES")
    tree = modifier.node_group
    if tree is None or tree.users > 1 or not tree.is_editable:  # a duplicate shares it at first
        tree = modifier.node_group = new_water_group()
    tree[_MARK] = stamp
    _drop_keys(tree)
    fill_water_group(tree, sea)
    if is_keyed:
        _key_scale(tree, obj, scene)


def _can_be_drawn(obj: bpy.types.Object) -> bool:
    return obj.type == "MESH" and obj.is_editable


def restyle_water(obj: bpy.types.Object, scene: bpy.types.Scene) -> None:
    """For a setting's callback, which may not evaluate animation, and leaves that to `show_waters`."""
    if _can_be_drawn(obj) and not _needs_drawing(obj):
        _erase(obj)
    elif _can_be_drawn(obj) and not is_animated(obj, _SCALE):
        _draw(obj, scene)


def show_waters(scene: bpy.types.Scene) -> None:
    for obj in filter(_can_be_drawn, filter(is_water, scene.objects)):
        if _needs_drawing(obj):
            _draw(obj, scene)
        else:
            _erase(obj)
