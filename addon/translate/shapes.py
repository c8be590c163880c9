"""Translates a body's shapes."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ...solver import Body, ConvexDecomposition, ConvexHull, Shape, SignedDistanceField, TriangleMesh
from ...solver.geometry.hull import convex_hull
from ...solver.geometry.surface import SHEET_THICKNESS, surface_of
from ...solver.limits import MAX_MESH_TRIANGLES
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..parts import loose_parts
from ..properties import body_settings, has_settings
from ..properties.shape import MESH_TYPES, DrawbarShape
from ..transforms import pose_in_si, rigid_part, stretch_part
from .conveyors import translate_conveyor
from .fitting import fit_primitive, recognise
from .height_fields import fit_height_field
from .loads import ShapeSwitch
from .materials import own_material, shared_material
from .rig import Rig
from .sources import ShapeSource, generation_options, part_source, shape_source, source_digest
from .start import MeshData, Start, read_mesh

PART_ATTRIBUTE = "drawbar_part"
# A mesh is as good as its hull with this share of its volume, and no dent over this share of its length.
_CONVEX_VOLUME, _CONVEX_DEPTH = 0.98, 0.01
_SAMPLED_TRIANGLES = 4000
_SLOW_TRIANGLES = 30_000


def _is_convex(points: np.ndarray, triangles: np.ndarray) -> bool:
    """Also if it is unfit to be a mesh at all, which the hull's own check will explain."""
    hull = convex_hull(points) if 0 < len(triangles) <= MAX_MESH_TRIANGLES else None
    if hull is None:
        return True
    middles = points[triangles[:: 1 + len(triangles) // _SAMPLED_TRIANGLES]].mean(1)
    depths = ((hull.vertices @ hull.normals.T).max(0) - middles @ hull.normals.T).min(1)
    if depths.max() > _CONVEX_DEPTH * np.ptp(points, axis=0).max():
        return False
    surface = surface_of(points, triangles)
    # Euler's count is 2 for a ball, and less by 2 for each hole through it.
    has_hole = len(np.unique(surface.topology.triangles)) - len(surface.topology.triangles) / 2 < 2
    return (
        not has_hole
        and surface.topology.is_closed
        and surface.solid.volume > _CONVEX_VOLUME * ConvexHull(points=points)._solid().volume
    )


def _holds_a_body(start: Start, mesh: MeshData, to_world: Matrix, kind: str) -> bool:
    """Then the primitive is a room or a drum, not a solid."""
    lower, upper = mesh.vertices.min(0), mesh.vertices.max(0)
    local = (start.dynamic_origins @ np.array(to_world.inverted_safe()).T)[:, :3]
    offsets = np.abs(2 * local - lower - upper) / (upper - lower)
    return bool((np.linalg.norm(offsets, np.inf if kind == "BOX" else 2, axis=1) < 0.99).any())


def _automatic_kind(
    start: Start, obj: bpy.types.Object, source: ShapeSource, points: np.ndarray, is_sensor: bool
) -> str:
    triangles, kind = source.mesh.triangles, recognise(points, source.mesh.triangles)
    if body_settings(obj).motion != "DYNAMIC" and not is_sensor:
        to_world = rigid_part(start.matrices[obj]) @ source.to_body
        is_solid = kind and (kind.startswith("HOLLOW") or not _holds_a_body(start, source.mesh, to_world, kind))
        return kind if kind and is_solid else "MESH"
    if kind:
        return kind
    if (source.objects != [obj] or is_sensor) and len(triangles) and not convex_hull(points):
        return "MESH"
    if _is_convex(points, triangles):
        return "CONVEX_HULL"
    return "DISTANCE_FIELD" if is_sensor and surface_of(points, triangles).topology.is_closed else "MESH"


def _use_generated(rig: Rig, start: Start, obj: bpy.types.Object, settings: DrawbarShape, source: ShapeSource) -> bool:
    stored, options = settings.generated, generation_options(settings)
    if settings.type not in MESH_TYPES or not options:
        return False
    if stored.mesh is None or bool(stored.part_count) != (settings.type == "DECOMPOSITION"):
        rig.warn(
            obj, f"the collision mesh of {settings.name} is not generated, so the whole mesh collides. Press Generate."
        )
        return False
    if stored.source_digest != source_digest(start, source):
        rig.warn(obj, f"the source of the collision mesh of {settings.name} has changed. Press Generate again.")
    elif stored.options != options:
        rig.warn(obj, f"the options of the collision mesh of {settings.name} have changed. Press Generate again.")
    return True


def _split_parts(points: np.ndarray, mesh: Any) -> list[np.ndarray]:
    numbers: Any = np.zeros(len(points), np.int32)
    if PART_ATTRIBUTE in mesh.attributes:
        mesh.attributes[PART_ATTRIBUTE].data.foreach_get("value", numbers)
    return [points[numbers == number] for number in np.unique(numbers)]


def _fit(kind: str, points: np.ndarray, triangles: np.ndarray, settings: DrawbarShape | None) -> Shape:
    if kind == "MESH":
        return TriangleMesh(vertices=points, triangles=triangles)
    if kind == "CONVEX_HULL":
        return ConvexHull(points=points)
    if settings is None:
        return fit_primitive(kind, points, triangles, 0.0, None)
    if kind == "DISTANCE_FIELD":
        return SignedDistanceField(vertices=points, triangles=triangles, resolution=settings.field_resolution)
    if kind == "DECOMPOSITION":
        return ConvexDecomposition(parts=_split_parts(points, settings.generated.mesh))
    if kind == "HEIGHT_FIELD":
        return fit_height_field(points, triangles, settings.height_resolution)
    return fit_primitive(kind, points, triangles, settings.wall, settings.taper if settings.fit == "MANUAL" else None)


def _warn_of_moving_mesh(rig: Rig, obj: bpy.types.Object, points: np.ndarray, triangles: np.ndarray) -> None:
    if len(triangles) > _SLOW_TRIANGLES:
        rig.warn(
            obj,
            f"it moves a mesh of {len(triangles):,} triangles, which is slow. Reduce its vertices, or decompose it.",
        )
    elif len(triangles) and not body_settings(obj).use_mass:
        surface = surface_of(points, triangles)
        if len(surface.triangles) and not surface.topology.is_closed:
            thickness = 1000 * SHEET_THICKNESS * np.ptp(points, axis=0).max()
            rig.warn(
                obj, f"its mesh is open, so it weighs as a sheet {thickness:.3g} mm thick. Set its mass, or close it."
            )


def source_points(rig: Rig, source: ShapeSource) -> np.ndarray:
    """In SI, and in the source's rigid frame."""
    return source.mesh.vertices @ np.array(stretch_part(source.to_body).to_3x3()).T * rig.metres_per_unit


def place_shape(rig: Rig, shape: Shape, source: ShapeSource) -> Shape:
    """From the source's rigid frame into the body's."""
    offset = [part / rig.metres_per_unit for part in shape.position]
    frame = rigid_part(source.to_body) @ Matrix.LocRotScale(offset, Quaternion(shape.orientation), None)
    shape.position, shape.orientation = pose_in_si(frame, rig.metres_per_unit)
    return shape


def _make_shape(
    rig: Rig, start: Start, obj: bpy.types.Object, source: ShapeSource, settings: DrawbarShape | None
) -> Shape:
    """Only its geometry and pose. `settings` is None for an attached part."""
    kind, is_sensor = (settings.type, settings.is_sensor) if settings else ("AUTO", False)
    if settings and _use_generated(rig, start, obj, settings, source):
        source = source._replace(mesh=read_mesh(settings.generated.mesh))
    elif kind == "DECOMPOSITION":
        kind = "MESH"
    points = source_points(rig, source)
    if not (len(points) and np.isfinite(points).all()):
        return ConvexHull(points=points)
    if kind == "AUTO":
        kind = _automatic_kind(start, obj, source, points, is_sensor)
    if kind == "MESH" and body_settings(obj).motion == "DYNAMIC" and not is_sensor:
        _warn_of_moving_mesh(rig, obj, points, source.mesh.triangles)
    return place_shape(rig, _fit(kind, points, source.mesh.triangles, settings), source)


def _surface_settings(rig: Rig, settings: DrawbarShape) -> dict[str, Any]:
    return {
        "material": shared_material(settings.material) if settings.material else own_material(settings),
        "rest_offset": settings.rest_offset * rig.metres_per_unit,
        "contact_offset": settings.contact_offset * rig.metres_per_unit if settings.use_contact_offset else None,
    }


def translate_shapes(rig: Rig, start: Start, obj: bpy.types.Object, body: Body) -> None:
    """Its own shapes in their order, and then one for each attached part, with the first solid one's surface."""

    def add(source: ShapeSource, settings: DrawbarShape | None, **fields: Any) -> None:
        members = [obj, *source.objects] if len(source.objects) == 1 else [obj]
        groups = tuple(rig.memberships.groups[number].name_full for number in rig.memberships.of(*members))
        body.shapes.append(replace(_make_shape(rig, start, obj, source, settings), groups=groups, **fields))
        if members[-1] != obj:
            rig.shape_parts[body.shapes[-1]] = members[-1]

    own = body_settings(obj).shapes
    for index, settings in enumerate(own):
        if source := shape_source(rig, start, obj, settings):
            path = f"drawbar.body.shapes[{index}].enabled"
            add(
                source,
                settings,
                enabled=start.value(obj, path),
                is_sensor=settings.is_sensor,
                **_surface_settings(rig, settings),
            )
            along = settings.source if settings.fit == "OBJECT" else obj
            translate_conveyor(rig, start, obj, body, (obj, f"drawbar.body.shapes[{index}].surface_velocity"), along)
            if start.sources(obj, path):
                rig.controls.append(ShapeSwitch(obj, body, body.shapes[-1], path))
                rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, path)))
    for part in loose_parts(obj, rig.parts.get(obj, [])):
        if len(start.meshes[part].triangles):
            lead = next((settings for settings in own if not settings.is_sensor), None)
            add(part_source(rig, start, obj, part), None, **(_surface_settings(rig, lead) if lead else {}))
            if has_settings(part):
                translate_conveyor(rig, start, obj, body, (part, "drawbar.part.surface_velocity"), part)
