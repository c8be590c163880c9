"""Gives each instance of a rigged collection copies of its objects, which are simulated like any others."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from mathutils import Matrix

from ...solver import ModelError, Problem
from ..dependencies import all_pose_inputs
from ..fingerprint import copy_digest
from ..instancing import instanced_objects, is_suspended, originals, rig_instancers, shown_objects
from ..properties import is_baked, is_drawn, object_settings
from ..renderers.table import holds_own_geometry, own_mesh
from ..rewiring import rewire
from ..sampling import start_matrices
from .copy_display import (
    INSTANCER,
    all_homes,
    delete_homes,
    homes_in,
    is_kept,
    resume,
    set_kept,
    show_copies,
    show_instances,
)
from .display import remove_constraints

MAX_COPIES = 50_000
_STAMP, _COUNT = "drawbar_stamp", "drawbar_count"


def _copy(source: bpy.types.Object, instancer: bpy.types.Object) -> bpy.types.Object:
    copy: Any = source.copy()
    if copy.override_library:
        copy = copy.make_local(clear_liboverride=True)
    if copy.asset_data:
        copy.asset_clear()
    copy.name, copy.use_fake_user = f"{instancer.name} {source.name}", False
    remove_constraints(copy)
    resume(copy)
    object_settings(copy).property_unset("bake")
    if is_drawn(copy) and not holds_own_geometry(copy):
        own_mesh(copy)
    return copy


def _make_home(scene: bpy.types.Scene, instancer: bpy.types.Object, stamp: str) -> None:
    collection = instancer.instance_collection
    copies = {source: _copy(source, instancer) for source in instanced_objects(instancer)}
    home = bpy.data.collections.new(f"{instancer.name} Simulated")
    home[INSTANCER], home[_STAMP], home[_COUNT] = instancer, stamp, len(copies)
    home.hide_select = home.hide_viewport = home.hide_render = True
    strangers = [source.parent for source in copies if source.parent and source.parent not in copies]
    outside = start_matrices(scene, list(all_pose_inputs(strangers)), strangers)
    shown = {flag: shown_objects(collection, flag) for flag in ("hide_viewport", "hide_render")}
    for source, copy in copies.items():
        rewire(copy, copies)
        object_settings(copy).instancing.source = source
        inverse, kind = source.matrix_parent_inverse.copy(), source.parent_type
        if source.parent in copies:
            copy.parent, copy.parent_type = copies[source.parent], kind
        else:
            above = outside[source.parent] @ inverse if source.parent else Matrix.Identity(4)
            copy.parent, copy.parent_type = instancer, "OBJECT"
            inverse = Matrix.Translation((-collection.instance_offset)[:]) @ above
        copy.matrix_parent_inverse = inverse
        for flag, objects in shown.items():
            setattr(copy, flag, getattr(source, flag) or source not in objects)
        home.objects.link(copy)
    set_kept(home, False)
    scene.collection.children.link(home)


def _stamps(instancers: list[bpy.types.Object]) -> dict[bpy.types.Object, str]:
    samples = {obj.instance_collection: obj for obj in instancers}
    digests = {collection: copy_digest(sample) for collection, sample in samples.items()}
    return {obj: f"{digests[obj.instance_collection]} {obj.name}" for obj in instancers}


def _is_current(home: bpy.types.Collection, stamps: dict[bpy.types.Object, str]) -> bool:
    return stamps.get(home[INSTANCER]) == home[_STAMP] and len(home.objects) >= home[_COUNT]


def _refresh_once(scene: bpy.types.Scene) -> bool:
    """Returns whether that changed anything."""
    instancers = [obj for obj in rig_instancers(scene) if obj.is_editable]
    homes = homes_in(scene)
    if any(map(is_baked, scene.objects)):  # they hold the bake, which is now out of date
        stale, missing = [home for home in homes if home[INSTANCER] not in set(instancers)], {}
    else:
        stamps = _stamps(instancers)
        stale = [home for home in homes if not _is_current(home, stamps)]
        served = {home[INSTANCER] for home in homes}
        missing = {obj: stamp for obj, stamp in stamps.items() if obj not in served}
    if stale:
        owners = [home[INSTANCER] for home in stale if home[INSTANCER]]
        for owner in owners:
            resume(owner)
        delete_homes(stale)
        return True
    if sum(len(home.objects) for home in homes) + sum(len(instanced_objects(obj)) for obj in missing) > MAX_COPIES:
        return False
    for instancer, stamp in missing.items():
        resume(instancer)
        _make_home(scene, instancer, stamp)
    return bool(missing)


def refresh_copies(scene: bpy.types.Scene) -> None:
    if not any(obj.instance_collection for obj in scene.objects) and not homes_in(scene):
        return
    while _refresh_once(scene):  # a copy may be an instance in its turn
        pass
    homes = homes_in(scene)
    served = {home[INSTANCER] for home in homes}
    show_instances(obj for obj in scene.objects if obj not in served)
    show_copies(scene, [home for home in homes if is_suspended(home[INSTANCER])])


def unserved_instancers(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    served = {home[INSTANCER] for home in homes_in(scene)}
    return [obj for obj in rig_instancers(scene) if obj not in served]


def keep_copies(scene: bpy.types.Scene) -> None:
    """Make them part of a bake."""
    for home in homes_in(scene):
        set_kept(home, True)
    show_copies(scene, homes_in(scene))


def release_copies(scene: bpy.types.Scene) -> None:
    for home in homes_in(scene):
        set_kept(home, False)
    show_instances(scene.objects)


@contextmanager
def outdated_copies_aside(scene: bpy.types.Scene) -> Iterator[None]:
    """While a new bake is worked out, with the old one lifted. If that fails, they come back."""
    homes = homes_in(scene)
    stamps = _stamps(rig_instancers(scene)) if homes else {}
    # All go if one does, since one's copies may be the instances of others.
    aside = homes if any(is_kept(home) and not _is_current(home, stamps) for home in homes) else []
    for home in aside:
        scene.collection.children.unlink(home)
    try:
        yield
    except BaseException:
        if aside:
            delete_homes(homes_in(scene))
            for home in aside:
                scene.collection.children.link(home)
            show_copies(scene, filter(is_kept, aside))
        raise


def delete_unused_copies() -> None:
    """Those that replace them can then have their names."""
    if unused := [home for home in all_homes() if not home.users]:
        delete_homes(unused)
        for home in filter(lambda home: home[INSTANCER] and not is_kept(home), all_homes()):
            home.name = f"{home[INSTANCER].name} Simulated"
            for copy in home.objects:
                if source := object_settings(copy).instancing.source:
                    copy.name = f"{home[INSTANCER].name} {source.name}"


def simulated_copy(instance: bpy.types.Object, original: bpy.types.Object) -> bpy.types.Object:
    """The object that is simulated for `original` in a collection instance. Editing the collection replaces it."""
    for obj in (instance, original):
        if not isinstance(obj, bpy.types.Object):
            raise ModelError([Problem(repr(obj), "it is not an object.")])
    scene = bpy.context.scene
    refresh_copies(scene)
    copies = (obj for home in homes_in(scene) if home[INSTANCER] == instance for obj in home.objects)
    copy = next((obj for obj in copies if original in originals(obj)), None)
    if copy is None:
        message = f"it does not simulate a copy of {original.name}. Give an instance of a rig, and one of its objects."
        raise ModelError([Problem(instance.name, message)])
    return copy
