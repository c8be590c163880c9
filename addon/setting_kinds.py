"""The groups of settings that can be copied between objects, and those that presets hold."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import bpy

from . import properties as has
from .parts import shovel_of
from .properties import body_settings, material_settings, object_settings, scene_settings
from .properties.material import CONTACT_PRESETS, MATERIAL_PRESETS

_Test = Callable[[bpy.types.Object], Any]


class Copied(NamedTuple):
    label: str
    is_on: _Test
    # The target keeps its own of these.
    kept: tuple[str, ...] = ()
    # Which objects can take them, if that is not those that have them.
    takes: _Test | None = None


def _has_shapes(obj: bpy.types.Object) -> bool:
    return has.is_body(obj) and bool(body_settings(obj).shapes)


def _is_body_or_line(obj: bpy.types.Object) -> bool:
    return has.is_body(obj) or has.is_line(obj)


def _fluid(name: str) -> Copied:
    return Copied(name.title(), lambda obj: has.has_own_parameters(obj, name), takes=_is_body_or_line)


# Each but Shapes and Material is the member of that name in an object's settings. New ones go last.
COPIED_KINDS = {
    "BODY": Copied("Body", has.is_body, ("shapes",)),
    "SHAPES": Copied("Shapes", _has_shapes, takes=has.is_body),
    "MATERIAL": Copied("Material", _has_shapes),
    "JOINT": Copied("Joint", has.is_joint, ("body", "base", "to_world", "base_frame", "path", "coupling")),
    "WIRE": Copied("Wire", has.is_wire, ("route", "length")),
    "CABLE": Copied("Cable", has.is_cable, ("route", "is_closed")),
    "TRACK": Copied("Track", has.is_track, ("wheels",)),
    "WHEEL": Copied("Wheel Joint", has.is_wheel, ("chassis", "use_up", "up")),
    "TIRE": Copied("Tire", has.is_tire, ("rim",)),
    "VEHICLE": Copied("Vehicle", has.is_vehicle, ("forward", "up", "driver")),
    "TERRAIN": Copied("Terrain", has.is_terrain, ("source", "size", "hidden_in_viewport", "hidden_in_renders")),
    "SHOVEL": Copied("Shovel", has.is_shovel, ("cutting_edge", "top_edge", "cutting_direction")),
    "WATER": Copied("Water", has.is_water, ("type",)),
    "HYDRODYNAMICS": _fluid("hydrodynamics"),
    "AERODYNAMICS": _fluid("aerodynamics"),
    "EMITTER": Copied("Emitter", has.is_emitter, ("seed",)),
    "SINK": Copied("Sink", has.is_sink),
    "MERGING": Copied("Merging", _is_body_or_line),
}


class Preset(NamedTuple):
    """`find` gives the settings that the panels show for an object and a scene, if there are any."""

    label: str
    find: Callable[[Any, bpy.types.Scene], Any]
    skipped: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    built_in: Any = None


def _active(items: Any, index: int) -> Any:
    return items[index] if index < len(items) else None


def _material(obj: bpy.types.Object | None, _: bpy.types.Scene) -> Any:
    shape = obj and has.is_body(obj) and _active(body_settings(obj).shapes, body_settings(obj).active_shape_index)
    return shape and (material_settings(shape.material) if shape.material else shape)


def _contact_material(_: Any, scene: bpy.types.Scene) -> Any:
    return _active(scene_settings(scene).contact_materials, scene_settings(scene).active_contact_material_index)


def _of(test: _Test, find: Callable[[bpy.types.Object], Any]) -> Callable[[Any, bpy.types.Scene], Any]:
    return lambda obj, _: obj and test(obj) and find(obj)


def _member(test: _Test, path: str) -> Callable[[Any, bpy.types.Scene], Any]:
    return _of(test, lambda obj: object_settings(obj).path_resolve(path))


def _fluid_preset(name: str) -> Preset:
    return Preset(name.title(), _member(COPIED_KINDS[name.upper()].is_on, name), ("enabled", "propagate"))


_SUBSTANCE = ("density", "friction", "static_friction", "restitution", "use_static_friction")
_MATERIALS = {
    name.title(): dict(zip(_SUBSTANCE, (*values, True), strict=True)) for name, values in MATERIAL_PRESETS.items()
}
_PAIRS = {
    name.title().replace("_", " on "): {
        **dict.fromkeys(("friction", "static_friction", "secondary_friction"), friction),
        **dict.fromkeys(("use_friction", "use_restitution", "use_softness"), True),
        "restitution": restitution,
        "youngs_modulus": modulus,
    }
    for name, (friction, restitution, modulus) in CONTACT_PRESETS.items()
}
# The names are those of the folders that hold the user's presets. New ones go last.
PRESET_KINDS = {
    "MATERIAL": Preset("Material", _material, only=_SUBSTANCE, built_in=_MATERIALS),
    "CONTACT_MATERIAL": Preset("Contact Material", _contact_material, built_in=_PAIRS),
    "WIRE": Preset("Wire", _member(has.is_wire, "wire"), ("enabled", "length", "use_cut", "cut_position", "renderer")),
    "CABLE": Preset("Cable", _member(has.is_cable, "cable"), ("enabled", "is_closed", "initial_twist", "renderer")),
    "TRACK": Preset("Track", _of(has.is_track, has.track_properties)),
    "SUSPENSION": Preset("Suspension", _member(has.is_wheel, "wheel.suspension")),
    "TIRE": Preset("Tire", _member(has.is_tire, "tire"), ("enabled",)),
    "TERRAIN": Preset("Terrain", _of(has.is_terrain, has.terrain_properties)),
    "SHOVEL": Preset("Shovel", _of(shovel_of, lambda obj: has.shovel_settings(shovel_of(obj)))),
    "HYDRODYNAMICS": _fluid_preset("hydrodynamics"),
    "AERODYNAMICS": _fluid_preset("aerodynamics"),
    "MERGING": Preset("Merging", lambda _, scene: scene_settings(scene).merging, ("enabled", "use_debug_colors")),
    "SOLVER": Preset("Solver", lambda _, scene: scene_settings(scene).solver),
    "SOIL": Preset("Soil", _of(has.is_terrain, has.soil_settings)),
}
