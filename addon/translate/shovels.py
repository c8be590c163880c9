"""Translates shovels."""

from __future__ import annotations

from typing import Any

import bpy
import numpy as np

from ...solver import Shovel, ShovelSettings
from ...solver.problems import Checker
from ...solver.terrain.shovel import Mistake
from ..parts import loose_parts
from ..properties import body_settings, is_shovel, object_settings, shovel_settings
from ..terrain_readings import read_shovel
from ..transforms import stretch_part
from .mirrored import read_mirrored
from .rig import Rig
from .sources import part_source, shape_source
from .start import Start

# How far an edge may lie outside the box round the shapes, over that box's diagonal.
_STRAY_SHARE = 0.25


def solid_triangles(rig: Rig, start: Start, obj: bpy.types.Object) -> np.ndarray:
    """Of all that the body's shapes are fitted to, in its rigid frame and in metres. Three corners each."""
    sources = [shape_source(rig, start, obj, shape) for shape in body_settings(obj).shapes if not shape.is_sensor]
    sources += [part_source(rig, start, obj, part) for part in loose_parts(obj, rig.parts.get(obj, []))]
    corners = [np.zeros((0, 3, 3))]
    for mesh, to_body, _ in filter(None, sources):
        matrix = np.array(to_body)[:3] * rig.metres_per_unit
        corners.append((mesh.vertices @ matrix[:, :3].T + matrix[:, 3])[mesh.triangles])
    return np.concatenate(corners)


def local_to_body(rig: Rig, start: Start, obj: bpy.types.Object) -> np.ndarray:
    return np.array(stretch_part(start.matrices[obj]).to_3x3()) * rig.metres_per_unit


def map_edge(matrix: np.ndarray, edge: Any) -> Any:
    """A mirror exchanges left and right."""
    ends = [tuple(end) for end in (np.array(edge, float) @ matrix.T).tolist()]
    return tuple(ends[:: -1 if np.linalg.det(matrix) < 0 else 1])


def mistakes_of(shovel: Shovel) -> list[Mistake]:
    """The directions that are the wrong way round, if nothing else is wrong."""
    check = Checker(shovel.name)
    shovel.body._check(check)
    return shovel._mistakes() if not check.problems and shovel._check_edges(check) else []


def _warn_of_stray_edge(rig: Rig, start: Start, obj: bpy.types.Object) -> None:
    """Applying a transform or setting the origin moves the mesh, and leaves the edges behind."""
    points, ends = solid_triangles(rig, start, obj).reshape(-1, 3), np.array(rig.shovels[obj].cutting_edge)
    if len(points) and np.ptp(ends, axis=0).any():
        gap = np.linalg.norm(ends - ends.clip(points.min(0), points.max(0)), axis=1).max()
        if gap > _STRAY_SHARE * np.linalg.norm(np.ptp(points, axis=0)):
            rig.warn(obj, f"its cutting edge lies {gap:.3g} m off its shapes. Have it guessed, or set it again.")


def translate_shovels(rig: Rig, start: Start) -> None:
    for obj in filter(is_shovel, rig.objects):
        own, matrix = object_settings(obj).shovel, local_to_body(rig, start, obj)
        rig.shovels[obj] = Shovel(
            body=rig.bodies[obj],
            cutting_edge=map_edge(matrix, (own.cutting_edge.left, own.cutting_edge.right)),
            top_edge=map_edge(matrix, (own.top_edge.left, own.top_edge.right)),
            cutting_direction=tuple((matrix @ own.cutting_direction[:]).tolist()),
            settings=read_mirrored(shovel_settings(obj), ShovelSettings, rig.metres_per_unit),
        )
        rig.model.shovels.append(rig.shovels[obj])
        _warn_of_stray_edge(rig, start, obj)
        if own.shared_from and not is_shovel(own.shared_from):
            rig.warn(obj, f"{own.shared_from.name} is no shovel, so it has no settings to share. Choose a shovel.")
    if rig.shovels and rig.terrains:
        rig.gauges["shovels"] = lambda simulation: {
            obj: read_shovel(simulation.shovel(shovel)) for obj, shovel in rig.shovels.items()
        }
