"""Translates waters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import bpy
import numpy as np

from ...solver import Simulation, TriangleMesh, Water, Wave
from ...solver.math import poses
from ..animation import is_animated
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..parts import GEOMETRY_TYPES, water_parts
from ..properties import body_settings, is_body, is_drawn, is_water, water_settings
from ..sampling import POSE, Source
from ..transforms import lineage, moves_in_parent
from .bodies import carrier_of
from .lines import group_names
from .rig import Rig
from .start import NO_MESH, Start
from .water_surfaces import translate_surface

_PREFIX = "drawbar.water."


@dataclass
class _WaterReader:
    obj: bpy.types.Object
    water: Water
    metres_per_unit: float
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        evaluated = self.obj.evaluated_get(depsgraph)
        own, level = water_settings(evaluated), evaluated.matrix_world.translation.z * self.metres_per_unit
        return (own.density, own.wave_scale, level, *(own.current * self.metres_per_unit))

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        density, wave_scale, level, *current = before.tolist()
        levels = {} if self.water.level is None else {"level": level}
        simulation.water(self.water).set(density=density, wave_scale=wave_scale, current=current, **levels)


def waves_of(obj: bpy.types.Object, metres_per_unit: float) -> list[Wave]:
    return [
        Wave(
            height=wave.height * metres_per_unit,
            length=wave.length * metres_per_unit,
            direction=wave.direction,
            phase=wave.phase,
        )
        for wave in water_settings(obj).waves
    ]


def _fill_sensors(rig: Rig, start: Start, obj: bpy.types.Object, water: Water) -> None:
    water.body = rig.bodies[obj]
    water.shapes = [shape for shape in water.body.shapes if shape.is_sensor]
    if not water.shapes:
        rig.fail(obj, "its water fills its sensor shapes, and it has none. Tick Sensor on a shape, or remove the body.")
    for index, shape in enumerate(body_settings(obj).shapes):
        if shape.is_sensor and start.sources(obj, f"drawbar.body.shapes[{index}].enabled"):
            rig.warn(obj, f"{shape.name} is switched by keys, but holds water as on the first frame. Move it instead.")


def _fill_meshes(rig: Rig, start: Start, obj: bpy.types.Object, water: Water) -> None:
    body = water.body = carrier_of(rig, start, obj)
    to_body = poses.invert(poses.pose(body.position, body.orientation)) if body else poses.IDENTITY_POSE
    for part in water_parts(obj, rig.scene.objects):
        mesh, matrix = start.meshes.get(part, NO_MESH), np.array(start.matrices[part])[:3] * rig.metres_per_unit
        if not len(mesh.triangles):
            continue
        points = mesh.vertices @ matrix[:, :3].T + matrix[:, 3]
        water.shapes.append(shape := TriangleMesh(vertices=poses.transform(to_body, points), triangles=mesh.triangles))
        if np.isfinite(points).all() and not shape._surface().topology.is_closed:
            rig.warn(obj, f"the mesh of {part.name} is open, so it may hold no water. Close it, or choose Surface.")
        links = list(lineage(part))
        if any(map(moves_in_parent, links[: links.index(obj)])):
            rig.warn(obj, f"its part {part.name} is animated, but stays where it starts. Make it a water of its own.")
    if any(is_animated(link, "scale") for link in lineage(obj)):
        rig.warn(obj, "its scale, or a parent's, is animated, but it keeps its first size. Choose Surface for that.")
    if not water.shapes:
        rig.fail(obj, "it has no mesh to hold its water. Give it one, or a child with one, or choose Level.")


def _place(rig: Rig, start: Start, obj: bpy.types.Object, water: Water) -> None:
    settings = water_settings(obj)
    if settings.type == "SHAPES":
        (_fill_sensors if is_body(obj) else _fill_meshes)(rig, start, obj, water)
    elif is_body(obj):
        rig.fail(obj, "only water of the type Shapes can be a body too. Choose that, or remove the body.")
    elif settings.type == "SURFACE" and obj.type not in GEOMETRY_TYPES:
        rig.fail(obj, "it has no mesh to be the surface. Choose Level, or make a mesh the water.")
    elif settings.type == "SURFACE":
        translate_surface(rig, obj, water)
    if settings.type == "LEVEL" or (settings.type == "SURFACE" and settings.use_level_beside):
        water.level = start.matrices[obj].translation.z * rig.metres_per_unit
        rig.fail_if_simulated(obj, all_pose_inputs({obj}))
    if settings.type == "LEVEL":
        water.waves = waves_of(obj, rig.metres_per_unit)
        if water.waves and obj.type != "MESH":
            rig.warn(obj, "it is no mesh, so its waves are not drawn. Add a sea from the Add menu instead.")


def translate_waters(rig: Rig, start: Start) -> None:
    for obj in filter(is_water, rig.objects):
        if is_drawn(obj):
            rig.fail(obj, "a wire, a cable, a track or a terrain cannot also be water. Use an object for each.")
            continue
        water = Water(
            name=obj.name,
            density=start.value(obj, _PREFIX + "density"),
            wave_scale=start.value(obj, _PREFIX + "wave_scale"),
            current=(start.value(obj, _PREFIX + "current") * rig.metres_per_unit).to_tuple(),
            groups=group_names(rig, obj),
        )
        _place(rig, start, obj, water)
        rig.model.waters.append(water)
        sources = start.sources(obj, _PREFIX)
        if sources or (water.level is not None and any(map(moves_in_parent, lineage(obj)))):
            rig.controls.append(_WaterReader(obj, water, rig.metres_per_unit, [(obj, POSE), *sources]))
            rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, _PREFIX)))
