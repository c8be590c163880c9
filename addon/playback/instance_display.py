"""Gives each emitter an object that draws its bodies, and writes the frames that are wanted into those not baked."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy

from ..parts import has_geometry
from ..properties import is_baked, is_instances, object_settings
from ..renderers.instance_modifier import ensure_instance_modifier, recolor_instances, remove_instance_modifier
from ..renderers.instance_nodes import Look
from ..renderers.instance_table import write_instances
from ..renderers.table import holds_own_geometry
from ..translate.emission import Emission, Kind
from ..translate.rig import Rig
from ..versions import mark_version
from .instance_cache import InstanceCache

# By the object's session_uid: whose rows it holds, and of which frames.
_written: dict[int, tuple[Emission, range]] = {}


def instances_by_emitter(scene: bpy.types.Scene) -> Iterator[tuple[bpy.types.Object | None, bpy.types.Object]]:
    """Each object that Drawbar can draw instances in, after its emitter."""
    for obj in filter(is_instances, scene.objects):
        if obj.is_editable and not holds_own_geometry(obj):
            yield object_settings(obj).instances.emitter, obj


def add_instances(scene: bpy.types.Scene, emitter: bpy.types.Object) -> None:
    name = f"{emitter.name} Bodies"
    obj: Any = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    homes = (home for home in scene.collection.children_recursive if home in emitter.users_collection)
    next((home for home in homes if home.is_editable and not home.override_library), scene.collection).objects.link(obj)
    obj.lock_location = obj.lock_rotation = obj.lock_scale = (True, True, True)
    instances = object_settings(obj).instances
    instances.enabled, instances.emitter = True, emitter
    mark_version(scene, [obj])


def remove_instances(scene: bpy.types.Scene, emitter: bpy.types.Object) -> None:
    for obj in [obj for owner, obj in instances_by_emitter(scene) if owner == emitter]:
        mesh = obj.data
        remove_instance_modifier(obj)
        bpy.data.objects.remove(obj)
        if not mesh.users:
            bpy.data.batch_remove([mesh])


def look_of(kind: Kind) -> Look:
    """A part that is hidden in renders is taken for a collider, unless the whole template is hidden."""
    parts = [(obj, matrix) for obj, matrix in kind.matrices.items() if has_geometry(obj)]
    return [part for part in parts if kind.root.hide_render or not part[0].hide_render] or parts


def restyle_instances(rig: Rig) -> None:
    """An emitter that was duplicated, or whose instances were deleted, gets new ones."""
    if not rig.emitters:
        return
    drawn = {emitter for emitter, _ in instances_by_emitter(rig.scene)}
    for emitter in rig.emitters:
        if emitter not in drawn:
            add_instances(rig.scene, emitter)
    for emitter, obj in instances_by_emitter(rig.scene):
        if emitter in rig.emitters and not is_baked(obj):
            ensure_instance_modifier(obj, list(map(look_of, rig.emitters[emitter].kinds)))
    recolor_instances(rig.scene)


def show_no_instances(scene: bpy.types.Scene) -> None:
    for _, obj in instances_by_emitter(scene):
        _written.pop(obj.session_uid, None)
        if not is_baked(obj) and obj.mode == "OBJECT" and obj.data.vertices:  # type: ignore[union-attr]
            obj.data.clear_geometry()  # type: ignore[union-attr]


def show_instance_frames(rig: Rig, cache: InstanceCache, frames: range) -> None:
    """Frames that are not cached yet show as the last that is."""
    last = cache.frame_count - 1
    frames = range(min(frames[0], last), min(frames[-1], last) + 1)
    for emitter, obj in instances_by_emitter(rig.scene) if last >= 0 else ():
        if emitter in rig.emitters and not is_baked(obj) and obj.mode == "OBJECT":
            owner, written = _written.get(obj.session_uid, (None, range(0)))
            if not (owner is rig.emitters[emitter] and frames[0] in written and frames[-1] in written):
                write_instances(obj, cache.rows(emitter, frames), frames[0], rig.scene)
                _written[obj.session_uid] = (rig.emitters[emitter], frames)


def forget_instances() -> None:
    _written.clear()
