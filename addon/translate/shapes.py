"""Translates a body's shapes."""

from __future__ import annotations

import itertools
from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...solver import Material, Shape
from ...solver.geometry.hull import convex_hull
from ..properties import body_settings
from ..properties.shape import DrawbarShape
from ..transforms import lineage, moves_in_parent, pose_in_si, rigid_part, stretch_part
from .fitting import enclosed_volume, fit, recognise
from .rig import Rig
from .start import NO_MESH, MeshData, Start

_UNIT_BOX = MeshData(
    np.array(list(itertools.product((-0.5, 0.5), repeat=3))),
    np.array(
        [
            (0, 1, 3),
            (0, 3, 2),
            (4, 6, 7),
            (4, 7, 5),
            (0, 4, 5),
            (0, 5, 1),
            (2, 3, 7),
            (2, 7, 6),
            (0, 2, 6),
            (0, 6, 4),
            (1, 5, 7),
            (1, 7, 3),
        ]
    ),
)
_HOLLOW_SHARE = 0.6


def _geometry(rig: Rig, start: Start, obj: bpy.types.Object, settings: DrawbarShape) -> tuple[MeshData, Matrix] | None:
    """The mesh to fit, and the matrix from its space to the body's rigid frame."""
    stretch = stretch_part(start.matrices[obj])
    if settings.fit == "MANUAL":
        return _UNIT_BOX, stretch @ Matrix.LocRotScale(settings.location, settings.rotation, settings.size)
    if settings.fit == "SELF":
        return start.meshes.get(obj, NO_MESH), stretch
    if settings.source is None or not settings.source.users_scene:
        rig.fail(
            obj, "the object that one of its shapes fits is not set, or was deleted. Choose one, or remove the shape."
        )
        return None
    links = list(lineage(settings.source))
    if obj in links and any(map(moves_in_parent, links[: links.index(obj)])):
        rig.warn(
            obj,
            f"its part {settings.source.name} is animated, but its shape stays where it starts. "
            "Make the part a body of its own.",
        )
    to_body = rigid_part(start.matrices[obj]).inverted_safe() @ start.matrices[settings.source]
    return start.meshes.get(settings.source, NO_MESH), to_body


def _is_hollow(points: np.ndarray, triangles: np.ndarray) -> bool:
    hull = convex_hull(points) if len(triangles) and np.isfinite(points).all() else None
    return hull is not None and enclosed_volume(points, triangles) < _HOLLOW_SHARE * enclosed_volume(
        hull.vertices, hull.triangles
    )


def _holds_a_body(start: Start, mesh: MeshData, to_world: Matrix, kind: str) -> bool:
    """Then the primitive is a room or a drum, not a solid."""
    lower, upper = mesh.vertices.min(0), mesh.vertices.max(0)
    local = (start.dynamic_origins @ np.array(to_world.inverted_safe()).T)[:, :3]
    offsets = np.abs(2 * local - lower - upper) / (upper - lower)
    return bool((np.linalg.norm(offsets, np.inf if kind == "BOX" else 2, axis=1) < 0.99).any())


def translate_shapes(rig: Rig, start: Start, obj: bpy.types.Object) -> list[Shape]:
    body, shapes = body_settings(obj), []
    for settings in body.shapes:
        geometry = _geometry(rig, start, obj, settings)
        if geometry is None:
            continue
        mesh, to_body = geometry
        points = mesh.vertices @ np.array(stretch_part(to_body).to_3x3()).T * rig.metres_per_unit
        kind = settings.type
        if kind == "AUTO":
            kind = recognise(points, mesh.triangles) if len(points) else None
            if (
                kind
                and body.motion != "DYNAMIC"
                and _holds_a_body(start, mesh, rigid_part(start.matrices[obj]) @ to_body, kind)
            ):
                kind = None
            kind = kind or ("CONVEX_HULL" if body.motion == "DYNAMIC" else "MESH")
            if kind == "CONVEX_HULL" and _is_hollow(points, mesh.triangles):
                rig.warn(
                    obj,
                    "its mesh is hollow or open, but collides and weighs as a filled convex hull. "
                    "Add a shape per part, or choose Convex Hull to accept that.",
                )
        shape = fit(kind, points, mesh.triangles)
        offset = [part / rig.metres_per_unit for part in shape.position]
        frame = rigid_part(to_body) @ Matrix.LocRotScale(offset, Quaternion(shape.orientation), None)
        position, orientation = pose_in_si(frame, rig.metres_per_unit)
        material = Material(density=settings.density, friction=settings.friction, restitution=settings.restitution)
        shapes.append(replace(shape, position=position, orientation=orientation, material=material))
    return shapes
