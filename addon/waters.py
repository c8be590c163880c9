"""Makes and removes waters and their waves."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Literal

import bpy
import numpy as np

from ..solver import Wave
from ..solver.geometry.surface import surface_of
from ..solver.limits import MAX_COORDINATE, MAX_SIZE, MAX_WAVES, MIN_SIZE
from ..solver.problems import Checker
from .joining import matrices_at_start
from .keyed_lists import remove_item
from .parts import GEOMETRY_TYPES
from .playback.water_display import show_waters
from .properties import body_settings, is_body, is_drawn, is_water, object_settings, water_settings
from .properties.fluid import WATER_TYPES
from .renderers.water_material import water_material
from .rigging import check_choice, checker_for, prepare_scene
from .translate.start import read_evaluated_mesh
from .units import metres_per_unit

WaterType = Literal["AUTO", "LEVEL", "SHAPES", "SURFACE"]
_SEA_METRES, _SEA_WAVE_METRES, _SEA_DENSITY, _HORIZON_IN_SIZES = 100.0, 0.5, 1025.0, 20
# A swell and the chop across it: each one's share of the height, length in heights, direction and phase.
_SEA_WAVES = ((0.6, 40, 0.0, 0.0), (0.27, 17, 0.6, 2.0), (0.13, 9, -0.7, 4.0))


def _guess_type(obj: bpy.types.Object) -> str:
    if is_body(obj):
        return "SHAPES"
    if obj.type not in GEOMETRY_TYPES:
        return (
            "SHAPES" if any(child.type in GEOMETRY_TYPES and not is_body(child) for child in obj.children) else "LEVEL"
        )
    mesh = read_evaluated_mesh(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    if not len(mesh.triangles) or not np.isfinite(mesh.vertices).all():
        return "LEVEL"
    if surface_of(mesh.vertices, mesh.triangles).topology.is_closed:
        return "SHAPES"
    offsets = mesh.vertices @ np.array(matrices_at_start([obj])[obj].to_3x3()).T
    is_level = np.abs(offsets[:, 2]).max() <= 1e-5 * np.abs(offsets).max()
    return "LEVEL" if is_level and not (obj.modifiers or getattr(obj.data, "shape_keys", None)) else "SURFACE"


def add_water(obj: bpy.types.Object, type: WaterType = "AUTO") -> Any:
    """Make an object water, or change the type of one that is. Returns `obj.drawbar.water`.

    AUTO fills a closed mesh or a body's sensor shapes, makes a plain level plane the top of endless water, and any
    other mesh a surface. A mesh without materials gets one of water.
    """
    check = checker_for(obj)
    check.require(not is_drawn(obj), "a wire, a cable, a track or a terrain cannot also be water.")
    check_choice(check, "the water's type", type, WATER_TYPES, "AUTO")
    if is_body(obj):
        check.require(
            type in {"AUTO", "SHAPES"} and any(shape.is_sensor for shape in body_settings(obj).shapes),
            "a body holds water only in its sensor shapes. Tick Sensor on a shape, or remove the body.",
        )
    check.raise_if_failed()
    water = water_settings(obj)
    if type != "AUTO" or not water.enabled:
        water.type = _guess_type(obj) if type == "AUTO" else type
    data: Any = obj.data
    is_all_water = not is_body(obj) or all(shape.is_sensor for shape in body_settings(obj).shapes)
    if obj.type == "MESH" and is_all_water and not obj.material_slots and data.is_editable and data.users == 1:
        data.materials.append(water_material(metres_per_unit(bpy.context.scene)))
    water.enabled = True
    prepare_scene(obj)
    return water


def add_sea(
    name: str = "Sea",
    *,
    size: float | None = None,
    wave_height: float | None = None,
    location: Sequence[float] = (0.0, 0.0, 0.0),
) -> bpy.types.Object:
    """Returns a new plane of endless salt water, 100 m square, with three waves whose heights add up to 0.5 m."""
    check, metres = Checker(str(name)), metres_per_unit(bpy.context.scene)
    check.require(isinstance(name, str), "a sea's name must be text. To make an object water, use `add_water`.")
    size = _SEA_METRES / metres if size is None else size
    wave_height = _SEA_WAVE_METRES / metres if wave_height is None else wave_height
    check.number("the size", size, MIN_SIZE / metres, MAX_SIZE / metres)
    if wave_height != 0:
        check.number("the wave height", wave_height, 1e3 * MIN_SIZE / metres, 1e-3 * MAX_SIZE / metres)
    check.vector("the location", location, -MAX_COORDINATE / metres, MAX_COORDINATE / metres)
    check.raise_if_failed()

    mesh = bpy.data.meshes.new(name)
    corners = [(x * size / 2, y * size / 2, 0) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    mesh.from_pydata(corners, [], [(0, 1, 2, 3)])
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.collection.objects.link(obj)
    obj.location = location
    water = add_water(obj, "LEVEL")
    water.density, water.renderer.horizon = _SEA_DENSITY, _HORIZON_IN_SIZES * size
    for share, length, direction, phase in _SEA_WAVES if wave_height else ():
        add_wave(obj, height=share * wave_height, length=length * wave_height, direction=direction, phase=phase)
    return obj


def _water_checker(obj: bpy.types.Object) -> Checker:
    check = checker_for(obj)
    check.require(is_water(obj), "it is not water. Make it water first.")
    check.raise_if_failed()
    return check


def remove_water(obj: bpy.types.Object) -> None:
    """The object and its mesh stay."""
    _water_checker(obj)
    water_settings(obj).enabled = False
    water_settings(obj).waves.clear()
    object_settings(obj).property_unset("water")
    obj.update_tag()


def add_wave(
    obj: bpy.types.Object,
    *,
    height: float | None = None,
    length: float | None = None,
    direction: float = 0.0,
    phase: float = 0.0,
) -> Any:
    """Add a regular wave to level water, 0.5 m high and 20 m long by default. Returns its settings."""
    check, metres, water = _water_checker(obj), metres_per_unit(bpy.context.scene), water_settings(obj)
    height = Wave.height / metres if height is None else height
    length = Wave.length / metres if length is None else length
    check.require(water.type == "LEVEL", "only level water has regular waves. Choose Level, or deform its surface.")
    check.require(len(water.waves) < MAX_WAVES, f"it has {MAX_WAVES} waves, which is the limit.")
    check.number("the wave's height", height, 0.0, MAX_SIZE / metres)
    check.number("the wave's length", length, 1e3 * MIN_SIZE / metres, MAX_SIZE / metres)
    for label, angle in (("direction", direction), ("phase", phase)):
        check.number(f"the wave's {label}", angle, -100 * math.tau, 100 * math.tau, "rad")
    check.raise_if_failed()
    wave = water.waves.add()
    wave.height, wave.length, wave.direction, wave.phase = height, length, direction, phase
    water.active_wave_index = len(water.waves) - 1
    show_waters(bpy.context.scene)
    obj.update_tag()
    return wave


def remove_wave(obj: bpy.types.Object, index: int) -> None:
    check, water = _water_checker(obj), water_settings(obj)
    check.require(isinstance(index, int) and 0 <= index < len(water.waves), f"it has no wave number {index}.")
    check.raise_if_failed()
    remove_item(water, "waves", "active_wave_index", index)
    show_waters(bpy.context.scene)
    obj.update_tag()
