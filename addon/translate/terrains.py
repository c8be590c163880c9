"""Translates terrains."""

from __future__ import annotations

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import Material, Soil, Terrain, TerrainProperties
from ...solver.limits import MAX_ALL_TERRAIN_POINTS
from ...solver.problems import Checker
from ...solver.terrain.model import check_grid_size
from ..properties import is_body, is_drawn, is_terrain, soil_settings, terrain_properties, terrain_settings
from ..transforms import lineage, moves_in_parent
from .lines import check_drawn_object, group_names
from .materials import shared_material, static_friction
from .mirrored import read_mirrored
from .rig import Rig
from .start import NO_MESH, Start
from .terrain_grids import Grid, landscape_grid, plane_grid


def matrix_in_si(matrix: Matrix, metres_per_unit: float) -> np.ndarray:
    return np.array(matrix)[:3] * metres_per_unit


def _grid(rig: Rig, start: Start, obj: bpy.types.Object) -> Grid | None:
    settings, check = terrain_settings(obj), Checker(obj.name, rig.problems)
    source, resolution = settings.source, settings.resolution[:]
    points = resolution[0] * resolution[1] + sum(np.size(terrain.heights) for terrain in rig.terrains.values())
    if not check_grid_size(check, *resolution) or not check.require(
        points <= MAX_ALL_TERRAIN_POINTS,
        f"with it the terrains have {points:,} points; the limit is {MAX_ALL_TERRAIN_POINTS:,}. Use larger cells.",
    ):
        return None
    if source is None:
        return plane_grid(check, matrix_in_si(start.matrices[obj], rig.metres_per_unit), settings.size[:], resolution)
    if is_drawn(source) or not source.users_scene:
        rig.fail(obj, f"its source {source.name} was deleted, or is drawn by Drawbar. Choose another, or none.")
        return None
    if is_body(source):
        rig.warn(obj, f"its source {source.name} is a body, so nothing can sink or dig into it. Remove that body.")
    if any(link in rig.simulated or moves_in_parent(link) for link in lineage(source)):
        rig.warn(obj, f"its source {source.name} moves, but a terrain stays where it starts.")
    matrix = matrix_in_si(start.matrices[source], rig.metres_per_unit)
    return landscape_grid(check, source.name, matrix, start.meshes.get(source, NO_MESH), resolution)


def translate_terrains(rig: Rig, start: Start) -> None:
    for obj in filter(is_terrain, rig.objects):
        settings, metres = terrain_settings(obj), rig.metres_per_unit
        check_drawn_object(rig, obj)
        for other in (settings.soil_from, settings.shared_from):
            if other and not is_terrain(other):
                rig.warn(obj, f"{other.name} is no terrain, so it has nothing to share. Choose a terrain.")
        if (grid := _grid(rig, start, obj)) is None:
            continue
        own = Material(friction=settings.friction, static_friction=static_friction(settings))
        rig.terrains[obj] = Terrain(
            name=obj.name,
            max_depth=settings.max_depth * metres,
            soil=read_mirrored(soil_settings(obj), Soil, metres),
            properties=read_mirrored(terrain_properties(obj), TerrainProperties, metres),
            material=shared_material(settings.material) if settings.material else own,
            groups=group_names(rig, obj),
            **grid._asdict(),
        )
        rig.model.terrains.append(rig.terrains[obj])
