"""Makes and removes terrains, and sets their soil."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Literal

import bpy

from ..solver import Soil, SoilPreset, TerrainProperties, read_soil, write_soil
from ..solver.limits import MAX_COORDINATE, MAX_SIZE, MIN_CELL_SIZE
from ..solver.problems import Checker
from ..solver.terrain.model import MIN_POINTS, check_grid_size
from .joining import link_beside, matrices_at_start
from .lines import remove_drawing
from .parts import GEOMETRY_TYPES
from .playback.player import player_of
from .properties import is_drawn, is_terrain, soil_settings, terrain_settings
from .renderers.modifier import ensure_modifier
from .renderers.soil_material import show_as
from .rigging import checker_for, prepare_scene, require_kind
from .translate.mirrored import read_mirrored, write_mirrored
from .translate.start import read_evaluated_mesh
from .translate.terrain_grids import landscape_grid
from .translate.terrains import matrix_in_si
from .units import metres_per_unit

SoilName = Literal["DIRT", "SAND", "GRAVEL", "WET_SAND", "SNOW"]
_DEFAULT_METRES = 60.0


def _checked_soil(check: Checker, soil: Soil | str) -> Soil:
    if isinstance(soil, Soil):
        soil._check(check)
    else:
        check.choice("the soil", soil, SoilPreset)
    check.raise_if_failed()
    return soil if isinstance(soil, Soil) else Soil.preset(soil)


def _check_resolution(check: Checker, resolution: Sequence[int]) -> None:
    is_pair = hasattr(resolution, "__len__") and len(resolution) == 2
    if check.require(is_pair, f"the resolution is {resolution!r}. Give 2 whole numbers.") and all(
        check.whole_number("the resolution", count, MIN_POINTS, 1_000_000) for count in resolution
    ):
        check_grid_size(check, *map(int, resolution))


def _check_source(check: Checker, source: bpy.types.Object) -> None:
    require_kind(source, bpy.types.Object)
    if check.require(
        source.type in GEOMETRY_TYPES and not is_drawn(source), f"{source.name} is no landscape. Give a mesh of yours."
    ):
        mesh = read_evaluated_mesh(source.evaluated_get(bpy.context.evaluated_depsgraph_get()))
        matrix = matrix_in_si(matrices_at_start([source])[source], metres_per_unit(bpy.context.scene))
        landscape_grid(check, source.name, matrix, mesh, (MIN_POINTS, MIN_POINTS))


def add_terrain(
    name: str = "Terrain",
    *,
    size: Sequence[float] | None = None,
    resolution: Sequence[int] = (257, 257),
    location: Sequence[float] = (0.0, 0.0, 0.0),
    source: bpy.types.Object | None = None,
    soil: SoilName | Soil = "DIRT",
) -> bpy.types.Object:
    """Returns a new object, whose settings are in `drawbar.terrain`. It is 60 m square by default.

    A `source` gives it its place, size and heights instead, and is hidden. `resolution` counts points.
    """
    check, metres = Checker(str(name)), metres_per_unit(bpy.context.scene)
    check.require(isinstance(name, str), "a terrain's name must be text. Give a landscape as `source`.")
    size = (_DEFAULT_METRES / metres,) * 2 if size is None else size
    check.vector("the size", size, MIN_CELL_SIZE / metres, MAX_SIZE / metres, count=2)
    check.vector("the location", location, -MAX_COORDINATE / metres, MAX_COORDINATE / metres)
    _check_resolution(check, resolution)
    if source is not None:
        _check_source(check, source)
    values = _checked_soil(check, soil)

    obj = bpy.data.objects.new(name, bpy.data.meshes.new(name))
    if source:
        link_beside(obj, source)
    else:
        bpy.context.collection.objects.link(obj)
    obj.location = matrices_at_start([source])[source].translation if source else location
    terrain = terrain_settings(obj)
    terrain.enabled, terrain.size, terrain.resolution, terrain.source = True, size, resolution, source
    terrain.max_depth /= metres
    write_mirrored(terrain.properties, TerrainProperties(), metres)
    write_mirrored(terrain.soil, values, metres)
    show_as(obj, preset_of(obj) or SoilPreset.DIRT)
    prepare_scene(obj)
    player_of(bpy.context.scene).sync()  # which draws it
    return obj


def _terrain_checker(obj: bpy.types.Object) -> Checker:
    check = checker_for(obj)
    check.require(is_terrain(obj), "it is not a terrain.")
    check.raise_if_failed()
    return check


def remove_terrain(terrain: bpy.types.Object) -> None:
    """Deletes its object, as `remove_line` does, and shows its source again."""
    _terrain_checker(terrain)
    terrain_settings(terrain).source, terrain_settings(terrain).enabled = None, False
    remove_drawing(terrain)


def _soil_of(obj: bpy.types.Object) -> Soil:
    return read_mirrored(soil_settings(obj), Soil, metres_per_unit(bpy.context.scene))


def preset_of(obj: bpy.types.Object) -> SoilPreset | None:
    """The one that the terrain's soil is, if any."""
    values = vars(_soil_of(obj))
    for preset in SoilPreset:
        if all(
            own == values[name] or abs(own - values[name]) < 1e-5 * own
            for name, own in vars(Soil.preset(preset)).items()
        ):
            return preset
    return None


def set_soil(terrain: bpy.types.Object, soil: SoilName | Soil) -> None:
    """Terrains that share it change too. A preset also changes their material, unless that is the user's own."""
    values, settings = _checked_soil(_terrain_checker(terrain), soil), soil_settings(terrain)
    checker_for(settings.id_data).raise_if_failed()
    write_mirrored(settings, values, metres_per_unit(bpy.context.scene))
    for obj in filter(is_terrain, bpy.data.objects) if (preset := preset_of(terrain)) else ():
        if obj.is_editable and soil_settings(obj) == settings:
            show_as(obj, preset)
            ensure_modifier(obj)
    settings.id_data.update_tag()


def load_soil(terrain: bpy.types.Object, path: str | os.PathLike[str]) -> None:
    _terrain_checker(terrain)
    set_soil(terrain, read_soil(bpy.path.abspath(os.fspath(path))))


def save_soil(terrain: bpy.types.Object, path: str | os.PathLike[str]) -> None:
    _terrain_checker(terrain)
    write_soil(_soil_of(terrain), bpy.path.abspath(os.fspath(path)))
