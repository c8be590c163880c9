"""Translates the scene's air, and how objects meet water and air."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...solver import Aerodynamics, Air, Hydrodynamics, Motion, Simulation, Tessellation
from ..animation import live_curves
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..fluid_parameters import parameters_of
from ..properties import AIR_PATH, is_line, scene_settings
from ..sampling import Source, sampler
from .rig import Rig
from .start import Start

_AIR_NUMBERS = ("density", "gustiness", "gust_time")
_AIR_PATHS = tuple(AIR_PATH + name for name in (*_AIR_NUMBERS, "wind[0]", "wind[1]", "wind[2]"))
_COPIED = ("pressure_drag", "viscous_drag", "lift", "added_mass", "is_sealed")


def _air_fields(values: Sequence[float], metres_per_unit: float) -> dict[str, Any]:
    return dict(zip(_AIR_NUMBERS, values, strict=False), wind=tuple(part * metres_per_unit for part in values[3:]))


@dataclass
class _AirReader:
    metres_per_unit: float
    # By path, the values that are not animated.
    steady: dict[str, float]
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        scene: Any = depsgraph.scene_eval
        return [self.steady[path] if path in self.steady else scene.path_resolve(path) for path in _AIR_PATHS]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.air().set(**_air_fields(before.tolist(), self.metres_per_unit))


def _translate_air(rig: Rig) -> None:
    scene: Any = rig.scene
    keyed = {
        path for curve in live_curves(scene) for path in (curve.data_path, f"{curve.data_path}[{curve.array_index}]")
    }
    steady = {path: scene.path_resolve(path) for path in _AIR_PATHS if path not in keyed}
    reader = _AirReader(rig.metres_per_unit, steady, [(scene, path) for path in _AIR_PATHS if path in keyed])
    values: Sequence[float] = list(steady.values())
    if reader.sources:
        rig.controls.append(reader)
        rig.fail_if_simulated(scene, all_pose_inputs(poses_read_by_drivers(scene, AIR_PATH)))
        with sampler(scene, rig.blocks, reader.sources) as evaluate:
            values = reader.read(evaluate(rig.timeline.start))
    rig.model.air = Air(seed=scene_settings(scene).air.seed, **_air_fields(values, rig.metres_per_unit))


def _members(rig: Rig, kind: str) -> Iterator[tuple[Any, Any]]:
    """The bodies, shapes, wires and cables, each with the settings that it goes by, or None."""
    for obj, body in rig.bodies.items():
        if body.motion != Motion.STATIC:
            yield body, parameters_of(obj, kind)
            for shape in body.shapes:
                if not shape.is_sensor and shape in rig.shape_parts:
                    yield shape, parameters_of(rig.shape_parts[shape], kind, below=obj)
    for obj, line in rig.lines.items():
        if is_line(obj):
            yield line.subject, parameters_of(obj, kind)


def _entries(rig: Rig, kind: str) -> Iterator[tuple[Any, dict[str, Any]]]:
    members: dict[Any, list[Any]] = {}
    for member, settings in _members(rig, kind):
        if settings:
            members.setdefault(settings, []).append(member)
    for settings, objects in members.items():
        yield (
            settings,
            {
                "objects": objects,
                "tessellation": Tessellation(settings.tessellation),
                "max_force": settings.max_force if settings.use_max_force else math.inf,
                "max_torque": settings.max_torque if settings.use_max_torque else math.inf,
                **{name: getattr(settings, name) for name in _COPIED},
            },
        )


def translate_fluids(rig: Rig, _: Start) -> None:
    model = rig.model
    model.hydrodynamics = [
        Hydrodynamics(wave_damping=settings.wave_damping, **fields)
        for settings, fields in _entries(rig, "hydrodynamics")
    ]
    model.aerodynamics = [Aerodynamics(**fields) for _, fields in _entries(rig, "aerodynamics")]
    if model.aerodynamics:
        _translate_air(rig)
    if model.waters or model.aerodynamics:
        rig.gauges["immersions"] = Simulation.immersions
