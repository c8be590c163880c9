"""The settings that live in the .blend file, as `Object.drawbar` and `Scene.drawbar`."""

from collections.abc import Callable
from typing import Any

import bpy

from .bake import DrawbarObjectBake
from .body import DrawbarBody
from .bone import DrawbarBone
from .joint import DrawbarJoint
from .material import DrawbarMaterial
from .roots import DrawbarObject, DrawbarScene

FORMAT_VERSION = 1
# What a body may be besides.
BODY_ROLES = ("circle", "wheel", "tire", "vehicle", "shovel", "emitter", "sink")
FLUID_PARAMETERS = ("hydrodynamics", "aerodynamics")
DRAWN_KINDS = frozenset(("wire", "cable", "track", "terrain", "instances"))
AIR_PATH = "drawbar.air."


def object_settings(obj: bpy.types.Object) -> DrawbarObject:
    return obj.drawbar  # type: ignore[attr-defined]


def scene_settings(scene: bpy.types.Scene) -> DrawbarScene:
    return scene.drawbar  # type: ignore[attr-defined]


def material_settings(material: bpy.types.Material) -> DrawbarMaterial:
    return material.drawbar  # type: ignore[attr-defined]


def bone_settings(bone: bpy.types.PoseBone) -> DrawbarBone:
    return bone.drawbar  # type: ignore[attr-defined]


def body_settings(obj: bpy.types.Object) -> DrawbarBody:
    return object_settings(obj).body


def joint_settings(obj: bpy.types.Object) -> DrawbarJoint:
    return object_settings(obj).joint


def line_settings(obj: bpy.types.Object) -> Any:
    """Of its wire, or else of its cable."""
    return object_settings(obj).wire if is_wire(obj) else object_settings(obj).cable


def track_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).track


def terrain_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).terrain


def water_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).water


def emitter_settings(obj: bpy.types.Object) -> Any:
    return object_settings(obj).emitter


def _sharer(obj: bpy.types.Object, kind: str, link: str, is_kind: Callable[[bpy.types.Object], bool]) -> Any:
    """The settings of this kind at the end of a chain of objects, each of which names the next in `link`."""
    seen = [obj]
    while True:
        settings = getattr(object_settings(seen[-1]), kind)
        source = getattr(settings, link)
        if not (source and is_kind(source)) or source in seen:
            return settings
        seen.append(source)


def track_properties(obj: bpy.types.Object) -> Any:
    """Its own, or those that it shares. So are the next three."""
    return _sharer(obj, "track", "shared_from", is_track).properties


def terrain_properties(obj: bpy.types.Object) -> Any:
    return _sharer(obj, "terrain", "shared_from", is_terrain).properties


def soil_settings(obj: bpy.types.Object) -> Any:
    return _sharer(obj, "terrain", "soil_from", is_terrain).soil


def shovel_settings(obj: bpy.types.Object) -> Any:
    return _sharer(obj, "shovel", "shared_from", is_shovel).settings


def merge_thresholds(scene: bpy.types.Scene, obj: bpy.types.Object) -> Any:
    """The settings that hold them: its own, those that it shares, or the scene's."""
    settings = _sharer(obj, "merging", "shared_from", lambda _: True)
    return settings if settings.use_thresholds else scene_settings(scene).merging


def bake_record(owner: bpy.types.Object | bpy.types.PoseBone) -> DrawbarObjectBake:
    return owner.drawbar.bake  # type: ignore[union-attr]


def has_settings(obj: bpy.types.ID | bpy.types.PoseBone) -> bool:
    """Merely reading `obj.drawbar` would store it on the object."""
    return obj.is_property_set("drawbar", ghost=False)


def is_body(obj: bpy.types.Object) -> bool:
    return has_settings(obj) and body_settings(obj).enabled


def is_joint(obj: bpy.types.Object) -> bool:
    return has_settings(obj) and joint_settings(obj).enabled


def _is_enabled(obj: bpy.types.Object, kind: str) -> bool:
    if not (has_settings(obj) and object_settings(obj).is_property_set(kind, ghost=False)):
        return False
    return getattr(object_settings(obj), kind).enabled


def enabled_kinds(obj: bpy.types.Object) -> set[str]:
    """The names of its groups of settings that are switched on. Faster than asking for each."""
    settings = object_settings(obj) if has_settings(obj) else None
    stored = () if settings is None else settings.keys()
    return {kind for kind in stored if getattr(getattr(settings, kind, None), "enabled", False)}


def is_wire(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "wire")


def is_cable(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "cable")


def is_line(obj: bpy.types.Object) -> bool:
    return is_wire(obj) or is_cable(obj)


def is_track(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "track")


def is_terrain(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "terrain")


def is_instances(obj: bpy.types.Object) -> bool:
    """Whether it draws an emitter's bodies."""
    return _is_enabled(obj, "instances")


def is_drawn(obj: bpy.types.Object) -> bool:
    """Whether Drawbar writes its mesh."""
    return not DRAWN_KINDS.isdisjoint(enabled_kinds(obj))


def is_water(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "water")


def is_level_water(obj: bpy.types.Object) -> bool:
    return is_water(obj) and water_settings(obj).type == "LEVEL"


def has_own_parameters(obj: bpy.types.Object, kind: str) -> bool:
    """`kind` is one of `FLUID_PARAMETERS`."""
    return _is_enabled(obj, kind)


def is_wheel(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "wheel") and is_body(obj)


def is_tire(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "tire") and is_body(obj)


def is_vehicle(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "vehicle") and is_body(obj)


def is_shovel(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "shovel") and is_body(obj)


def is_emitter(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "emitter") and is_body(obj)


def is_sink(obj: bpy.types.Object) -> bool:
    return _is_enabled(obj, "sink") and is_body(obj)


def is_baked(obj: bpy.types.Object) -> bool:
    return has_settings(obj) and bake_record(obj).is_baked


def has_baked_keys(obj: bpy.types.Object) -> bool:
    """False also for a bake that moves the object through a helper, or moves only its bones."""
    return is_baked(obj) and bake_record(obj).action is not None and bake_record(obj).moves_object


def field_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return [obj for obj in scene.objects if obj.field and obj.field.type != "NONE"]


def is_rigged(obj: bpy.types.Object) -> bool:
    return is_body(obj) or is_joint(obj) or (is_drawn(obj) and not is_instances(obj)) or is_water(obj)


def rig_objects(scene: bpy.types.Scene) -> list[bpy.types.Object]:
    return list(filter(is_rigged, scene.objects))
