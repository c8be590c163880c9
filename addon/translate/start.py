"""The authored state of a rig on its first frame: matrices, meshes and animated settings."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ..animation import live_curves
from ..instancing import instanced_objects, nested_objects
from ..parts import GEOMETRY_TYPES, instanced_geometry, is_filled, used_parts, water_parts
from ..properties import (
    body_settings,
    has_settings,
    is_body,
    is_drawn,
    is_joint,
    is_line,
    is_terrain,
    is_vehicle,
    joint_settings,
    line_settings,
    object_settings,
    terrain_settings,
)
from ..sampling import GEOMETRY, Source, sampler, start_matrices
from ..timeline import time_stretch
from .rig import Rig

# Shares of the frame range, uneven so that a cycle does not hide between them.
_LATER_LOOKS = (0.13, 0.47, 1.0)


class MeshData(NamedTuple):
    """In the object's local space."""

    vertices: np.ndarray
    triangles: np.ndarray


NO_MESH = MeshData(np.zeros((0, 3)), np.zeros((0, 3), np.int32))


@dataclass
class Start:
    matrices: dict[bpy.types.Object, Matrix]
    meshes: dict[bpy.types.Object, MeshData]
    animated_values: dict[tuple[bpy.types.Object, str], Any]
    animated_sources: dict[bpy.types.Object, list[Source]]

    @cached_property
    def dynamic_origins(self) -> np.ndarray:
        """In the world, as rows of (x, y, z, 1)."""
        dynamic = [obj for obj in self.matrices if is_body(obj) and body_settings(obj).motion == "DYNAMIC"]
        return np.array([(*self.matrices[obj].translation[:], 1) for obj in dynamic]).reshape(-1, 4)

    def sources(self, obj: bpy.types.Object, paths: str | tuple[str, ...]) -> list[Source]:
        """The object's animated settings whose paths start with one of these."""
        return [source for source in self.animated_sources.get(obj, ()) if source[1].startswith(paths)]

    def value(self, obj: bpy.types.Object, path: str) -> Any:
        return self.animated_values[obj, path] if (obj, path) in self.animated_values else obj.path_resolve(path)


def read_mesh(mesh: bpy.types.Mesh | None) -> MeshData:
    if mesh is None or not mesh.vertices:
        return NO_MESH
    vertices: Any = np.empty(3 * len(mesh.vertices), np.float32)
    positions: Any = mesh.attributes["position"]
    positions.data.foreach_get("vector", vertices)
    triangles: Any = np.empty(3 * len(mesh.loop_triangles), np.int32)
    mesh.loop_triangles.foreach_get("vertices", triangles)
    return MeshData(vertices.reshape(-1, 3).astype(float), triangles.reshape(-1, 3))


def read_evaluated_mesh(evaluated: bpy.types.Object) -> MeshData:
    try:
        return read_mesh(evaluated.to_mesh())
    finally:
        evaluated.to_mesh_clear()


def _plain_mesh(obj: bpy.types.Object) -> bpy.types.Mesh | None:
    """The object's mesh, if evaluating would not change it."""
    mesh = obj.data
    return (
        mesh
        if isinstance(mesh, bpy.types.Mesh) and not (obj.modifiers or mesh.shape_keys or mesh.is_editmode)
        else None
    )


def _instanced_mesh(start: Start, obj: bpy.types.Object) -> MeshData:
    vertices, triangles = [NO_MESH.vertices], [NO_MESH.triangles]
    for member in instanced_objects(obj):
        mesh = _instanced_mesh(start, member) if member.type == "EMPTY" else start.meshes.get(member, NO_MESH)
        matrix = np.array(start.matrices[member])
        wound = mesh.triangles[:, ::-1] if start.matrices[member].is_negative else mesh.triangles
        triangles.append(wound + sum(map(len, vertices)))
        vertices.append(mesh.vertices @ matrix[:3, :3].T + matrix[:3, 3] - obj.instance_collection.instance_offset)
    return MeshData(np.concatenate(vertices), np.concatenate(triangles))


def _route_nodes(rig: Rig) -> list[Any]:
    return [node for obj in filter(is_line, rig.objects) for node in line_settings(obj).route if node.parent]


def _shape_sources(rig: Rig) -> list[bpy.types.Object]:
    shapes = [(obj, shape) for obj in rig.objects if is_body(obj) for shape in body_settings(obj).shapes]
    sources = [shape.source if shape.fit == "OBJECT" else obj for obj, shape in shapes if shape.fit != "MANUAL"]
    sources += [part for obj in rig.parts for part in used_parts(obj, rig.parts[obj])]
    sources += [node.parent for node in _route_nodes(rig) if node.type == "AROUND" and node.use_fit]
    sources += [terrain_settings(obj).source for obj in filter(is_terrain, rig.objects)]
    sources += [part for obj in filter(is_filled, rig.objects) for part in water_parts(obj, rig.scene.objects)]
    return [source for source in dict.fromkeys(sources) if source is not None and not is_drawn(source)]


def _joint_frames(rig: Rig) -> list[bpy.types.Object]:
    joints = map(joint_settings, filter(is_joint, rig.objects))
    return [frame for joint in joints for frame in (joint.base_frame, joint.path) if frame]


def _driver_paths(rig: Rig) -> list[bpy.types.Object]:
    return [path for obj in filter(is_vehicle, rig.objects) if (path := object_settings(obj).vehicle.driver.path)]


def _warn_of_missed_geometry(
    rig: Rig, start: Start, modified: list[bpy.types.Object], evaluate: Callable[[float], bpy.types.Depsgraph]
) -> None:
    """Too much can deform a mesh to list it all, so this looks at a few later frames."""
    first, last = rig.timeline.start, rig.scene.frame_end * time_stretch(rig.scene)
    for share in _LATER_LOOKS if modified else ():
        depsgraph = evaluate(first + share * (last - first))
        for obj in modified:
            evaluated = obj.evaluated_get(depsgraph)
            before, later = start.meshes[obj].vertices, read_evaluated_mesh(evaluated).vertices
            if before.shape != later.shape or not np.allclose(
                before, later, atol=1e-4 * np.abs(before).max(initial=0), equal_nan=True
            ):
                rig.warn(
                    obj,
                    "its mesh deforms, but collides as it is on the first frame. "
                    "Parent rigid parts to bones or empties instead.",
                )
            if any(modifier.type == "NODES" for modifier in obj.modifiers) and _has_instances(evaluated):
                rig.warn(obj, "its Geometry Nodes instances do not collide. Add a Realize Instances node.")


def _has_instances(evaluated: Any) -> bool:
    geometry = evaluated.evaluated_geometry()
    return bool(geometry.instance_references())


def _animated_settings(obj: bpy.types.Object) -> Iterator[tuple[bpy.types.Object, str, str]]:
    """With each curve's path, and that of the one number which it animates."""
    for curve in live_curves(obj):
        path = curve.data_path
        if path == "scale" or path.startswith(("drawbar.", "field.")):
            try:
                value = obj.path_resolve(path)
            except ValueError:  # a curve left over from something deleted
                continue
            yield obj, path, path if isinstance(value, int | float | str) else f"{path}[{curve.array_index}]"


def read_start(rig: Rig, others: Sequence[bpy.types.Object] = ()) -> Start:
    """The matrices and meshes of `others` are read too."""
    sources = [*_shape_sources(rig), *others]
    instancers = list(filter(instanced_geometry, sources))
    sources += [member for obj in instancers for member in nested_objects(obj)]
    placed = [*rig.objects, *rig.fields, *sources, *_joint_frames(rig), *(node.parent for node in _route_nodes(rig))]
    placed += _driver_paths(rig)
    start = Start(start_matrices(rig.scene, rig.blocks, placed), {}, {}, {})
    plain = {obj: _plain_mesh(obj) for obj in sources if obj.type in GEOMETRY_TYPES}
    shared = {mesh: read_mesh(mesh) for mesh in set(plain.values())}
    start.meshes = {obj: shared[mesh] for obj, mesh in plain.items() if mesh}
    modified = [obj for obj, mesh in plain.items() if mesh is None]
    owners = dict.fromkeys((*rig.objects, *rig.fields, *filter(has_settings, sources)))
    animated = [entry for obj in owners for entry in _animated_settings(obj)]
    if modified or animated:
        values = [(obj, element) for obj, _, element in animated]
        with sampler(rig.scene, rig.blocks, [*((obj, GEOMETRY) for obj in modified), *values]) as evaluate:
            depsgraph = evaluate(rig.timeline.start)
            start.meshes.update((obj, read_evaluated_mesh(obj.evaluated_get(depsgraph))) for obj in modified)
            for obj, path, element in animated:
                value: Any = obj.evaluated_get(depsgraph).path_resolve(path)
                start.animated_values[obj, path] = value if element == path else Vector(value[:])
                start.animated_sources.setdefault(obj, []).append((obj, element))
            _warn_of_missed_geometry(rig, start, modified, evaluate)
    start.meshes.update({obj: _instanced_mesh(start, obj) for obj in instancers if obj.type == "EMPTY"})
    return start
