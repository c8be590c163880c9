"""Reads how bodies look, for an archive: their meshes as they render, and their materials' plain colours."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import Body
from ...solver.limits import MAX_COORDINATE, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES
from ..archive.contents import Paint, Visual
from ..instancing import instanced_objects, nested_objects
from ..parts import GEOMETRY_TYPES, has_geometry, instanced_geometry, owner_of
from ..playback.instance_display import look_of
from ..sampling import GEOMETRY, sampler, start_matrices
from ..transforms import rigid_part
from .rig import Rig
from .start import read_mesh

_SHADER_INPUTS = ("Base Color", "Metallic", "Roughness")
_Piece = tuple[bpy.types.Object, Matrix]


def principled_shader(material: Any) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def paint_of(material: Any) -> Paint:
    """What nodes work out is taken from the viewport's display instead."""
    values = [material.diffuse_color[:], material.metallic, material.roughness]
    for index, name in enumerate(_SHADER_INPUTS if (shader := principled_shader(material)) else ()):
        if not shader.inputs[name].is_linked:
            value = shader.inputs[name].default_value
            values[index] = value if index else (*value[:3], shader.inputs["Alpha"].default_value)
    return Paint(name=material.name, color=values[0], metallic=values[1], roughness=values[2])


def _pieces(rig: Rig) -> dict[Body, list[_Piece]]:
    """For each body, the objects that show it, with their matrices in its frame."""
    shown = [obj for obj in rig.scene.objects if has_geometry(obj) and not obj.hide_render]
    owners = {obj: owner for obj in shown if (owner := obj if obj in rig.bodies else owner_of(obj)) in rig.bodies}
    matrices = start_matrices(rig.scene, rig.blocks, {*owners, *owners.values()})
    pieces = {kind.body: list(look_of(kind)) for emission in rig.emitters.values() for kind in emission.kinds}
    for obj, owner in owners.items():
        frame = rigid_part(matrices[owner]).inverted_safe()
        pieces.setdefault(rig.bodies[owner], []).append((obj, frame @ matrices[obj]))
    instancers = [obj for own in pieces.values() for obj, _ in own if instanced_geometry(obj)]
    inner = start_matrices(rig.scene, rig.blocks, {member for obj in instancers for member in nested_objects(obj)})
    return {body: [each for piece in own for each in _unpacked(*piece, inner)] for body, own in pieces.items()}


def _unpacked(obj: bpy.types.Object, matrix: Matrix, inner: dict[bpy.types.Object, Matrix]) -> Iterator[_Piece]:
    """A collection instance shows as its members."""
    if obj.type in GEOMETRY_TYPES:
        yield obj, matrix
    for member in instanced_objects(obj) if instanced_geometry(obj) else ():
        offset = Matrix.Translation(obj.instance_collection.instance_offset[:]).inverted()
        if not member.hide_render:
            yield from _unpacked(member, matrix @ offset @ inner[member], inner)


def _read_piece(evaluated: Any, matrix: np.ndarray, paints: dict[Paint | None, int]) -> tuple[np.ndarray, ...]:
    """Vertices, triangles, and each triangle's paint and smoothness."""
    try:
        mesh = evaluated.to_mesh()
        vertices, triangles = read_mesh(mesh)
        slots, is_smooth = np.zeros(len(triangles), np.int32), np.zeros(len(triangles), bool)
        if len(triangles):
            mesh.loop_triangles.foreach_get("material_index", slots)
            mesh.loop_triangles.foreach_get("use_smooth", is_smooth)
    finally:
        evaluated.to_mesh_clear()
    own = [slot.material and paint_of(slot.material.original) for slot in evaluated.material_slots] or [None]
    numbers = np.array([paints.setdefault(paint, len(paints)) for paint in own], np.int32)
    wound = triangles[:, ::-1] if np.linalg.det(matrix[:, :3]) < 0 else triangles
    return vertices @ matrix[:, :3].T + matrix[:, 3], wound, numbers.take(slots, mode="clip"), is_smooth


def _visual(rig: Rig, body: Body, pieces: list[_Piece], depsgraph: bpy.types.Depsgraph) -> Iterator[Visual]:
    paints: dict[Paint | None, int] = {}
    read = (
        _read_piece(obj.evaluated_get(depsgraph), np.array(matrix)[:3] * rig.metres_per_unit, paints)
        for obj, matrix in pieces
    )
    vertices, triangles, numbers, is_smooth = zip(*read, strict=True)
    firsts, count = np.cumsum([0, *map(len, vertices)]).tolist(), sum(map(len, triangles))
    points = np.concatenate(vertices)
    if count > MAX_MESH_TRIANGLES or len(points) > MAX_MESH_VERTICES or not (np.abs(points) <= MAX_COORDINATE).all():
        rig.warn(
            pieces[0][0],
            f"its body's looks are left out, since they have over {MAX_MESH_TRIANGLES:,} triangles or a stray vertex.",
        )
    elif count:
        yield Visual(
            body=body,
            vertices=points.astype(np.float32),
            triangles=np.concatenate([own + first for own, first in zip(triangles, firsts, strict=False)]),
            paints=list(paints),
            paint_indices=np.concatenate(numbers),
            is_smooth=np.concatenate(is_smooth),
        )


def read_visuals(rig: Rig) -> list[Visual]:
    pieces = {body: own for body, own in _pieces(rig).items() if own}
    with sampler(rig.scene, rig.blocks, [(obj, GEOMETRY) for own in pieces.values() for obj, _ in own]) as evaluate:
        depsgraph = evaluate(rig.timeline.start)
        return [visual for body, own in pieces.items() for visual in _visual(rig, body, own, depsgraph)]
