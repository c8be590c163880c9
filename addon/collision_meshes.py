"""Generates the reduced meshes and the decompositions that shapes store in the file."""

from __future__ import annotations

from collections.abc import Callable, Generator
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ..solver import ModelError
from ..solver.geometry.hull import convex_hull
from ..solver.problems import Checker
from ..solver.shapes.hulls import start_decomposing
from .fingerprint import fingerprint
from .properties import body_settings, is_body
from .properties.shape import MESH_TYPES, DrawbarShape
from .sampling import GEOMETRY, sampler
from .slices import run_slices
from .translate import empty_rig
from .translate.shapes import PART_ATTRIBUTE
from .translate.sources import generation_options, shape_source, source_digest
from .translate.start import MeshData, read_mesh, read_start

_OPTIONS = ("use_reduction", "reduction_ratio", "decomposition_resolution")


def _shape_of(obj: bpy.types.Object, index: int) -> DrawbarShape:
    check = Checker(obj.name)
    check.require(obj.is_editable, "it is linked from another file. Make a library override first.")
    check.require(is_body(obj) and 0 <= index < len(body_settings(obj).shapes), f"it has no shape number {index}.")
    check.raise_if_failed()
    return body_settings(obj).shapes[index]


def _new_mesh(name: str, data: MeshData) -> bpy.types.Mesh:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(data.vertices.tolist(), [], data.triangles.tolist())
    return mesh


def _reduced(data: MeshData, ratio: float) -> MeshData:
    with ExitStack() as undo:
        mesh = _new_mesh(".Drawbar Reduction", data)
        undo.callback(bpy.data.meshes.remove, mesh)
        obj: Any = bpy.data.objects.new(mesh.name, mesh)
        undo.callback(bpy.data.objects.remove, obj)
        # Imported triangles are often separate, and would then shrink one by one.
        obj.modifiers.new("Weld", "WELD").merge_threshold = 1e-6 * np.ptp(data.vertices, axis=0).max()
        obj.modifiers.new("Decimate", "DECIMATE").ratio = ratio
        with sampler(bpy.context.scene, [], [(obj, GEOMETRY)]) as evaluate:
            return read_mesh(obj.evaluated_get(evaluate(0)).data)


def _joined_hulls(parts: list[np.ndarray]) -> tuple[MeshData, list[int]]:
    hulls = list(filter(None, map(convex_hull, parts)))
    counts = [len(hull.vertices) for hull in hulls]
    triangles = [hull.triangles + first for hull, first in zip(hulls, np.cumsum([0, *counts]), strict=False)]
    return MeshData(np.concatenate([hull.vertices for hull in hulls]), np.concatenate(triangles)), counts


def _discard(shape: DrawbarShape) -> None:
    mesh, shape.generated.mesh = shape.generated.mesh, None
    if mesh and not mesh.users and mesh.is_editable:
        bpy.data.meshes.remove(mesh)


def generate_in_slices(obj: bpy.types.Object, index: int) -> Generator[float, None, None]:
    """Yields the share done. Nothing changes until the end."""
    shape, check, scene = _shape_of(obj, index), Checker(obj.name), bpy.context.scene
    options = generation_options(shape)
    check.require(
        options and shape.type in MESH_TYPES,
        "there is nothing to generate. Choose Convex Decomposition, or a mesh shape with Reduce Vertices.",
    )
    check.require(obj.name in scene.objects, f"it is not in {scene.name}.")
    check.raise_if_failed()
    rig = empty_rig(scene, fingerprint(scene).blocks)
    start = read_start(rig)
    source = shape_source(rig, start, obj, shape)
    if source is None:
        raise ModelError(rig.errors)
    data, counts = source.mesh, list[int]()
    check.require(
        len(data.triangles) and np.isfinite(data.vertices).all(),
        "the mesh has no faces, or a vertex that is not a number.",
    )
    check.require(source.to_body.determinant(), "its scale is zero. Correct it, or its parent's.")
    check.raise_if_failed()
    yield 0.0
    if shape.use_reduction:
        data = _reduced(data, shape.reduction_ratio)
    if shape.type == "DECOMPOSITION":
        stretch = np.array(source.to_body.to_3x3()).T
        with start_decomposing(
            obj.name, data.vertices @ stretch, data.triangles, shape.decomposition_resolution
        ) as work:
            while work.wait(0.05):
                yield work.progress
            data, counts = _joined_hulls([part @ np.linalg.inv(stretch) for part in work.parts()])
    _discard(shape)
    stored = shape.generated
    stored.mesh = _new_mesh(f"{obj.name} Collision", data)
    if counts:
        numbers = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        stored.mesh.attributes.new(PART_ATTRIBUTE, "INT", "POINT").data.foreach_set("value", numbers)
    stored.source_digest, stored.options = source_digest(start, source), options
    stored.source_triangles, stored.part_count = len(source.mesh.triangles), len(counts)
    obj.update_tag()


def generate_shape(obj: bpy.types.Object, index: int = 0, *, progress: Callable[[float], object] | None = None) -> None:
    """Reduce or decompose a shape's mesh as its options say, and store it. An exception from `progress` cancels."""
    run_slices(generate_in_slices(obj, index), progress)


def reset_shape(obj: bpy.types.Object, index: int = 0) -> None:
    """Delete a shape's generated mesh, and put its mesh options back to their defaults."""
    shape = _shape_of(obj, index)
    _discard(shape)
    for name in (*_OPTIONS, "generated"):
        shape.property_unset(name)
    obj.update_tag()
