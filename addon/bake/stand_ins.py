"""Plain objects that take the place of wires, tracks, terrains and emitted bodies while a scene is exported."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, cast

import bpy
import numpy as np
from mathutils import Matrix

from ...solver import ModelError, Problem
from ..animation import ensure_channelbag
from ..keying import write_keys
from ..properties import is_instances, is_line, is_terrain, line_settings
from ..renderers.graph import Graph
from ..timeline import time_stretch
from ..transforms import rigid_part, stretch_part
from .rotation_curves import quaternions
from .skinned_tubes import ABSENT, add_skinned_tube

MAX_PIECES = 20_000
# Pieces times frames.
MAX_POSES = 5_000_000


@dataclass
class _Piece:
    """A shoe, a link or a part of an emitted body."""

    mesh: bpy.types.Mesh
    # The number of each frame that it is there on, followed by its pose.
    rows: list[tuple[float, ...]] = field(default_factory=list)


def _mesh_for(obj: Any, stretch: Matrix, meshes: dict[Any, bpy.types.Mesh]) -> bpy.types.Mesh:
    """Equal pieces share one. It holds their scale and shear."""
    points = np.empty(3 * len(obj.data.vertices), np.float32)
    obj.data.vertices.foreach_get("co", points)
    materials = tuple(slot.material and slot.material.original for slot in obj.material_slots)
    key = (points.tobytes(), materials, (np.array(stretch).round(4) + 0.0).tobytes())
    if key not in meshes:
        mesh = meshes[key] = bpy.data.meshes.new_from_object(obj)
        mesh.transform(stretch)
        if stretch.is_negative:
            mesh.flip_normals()
        for index, material in enumerate(materials[: len(mesh.materials)]):
            mesh.materials[index] = material
    return meshes[key]


def _follow_pieces(scene: bpy.types.Scene, owners: set[bpy.types.Object]) -> dict[tuple[Any, ...], _Piece]:
    """By their owners and ids."""
    pieces: dict[tuple[Any, ...], _Piece] = {}
    meshes: dict[Any, bpy.types.Mesh] = {}
    frames = range(scene.frame_start, scene.frame_end + 1)
    for number, frame in enumerate(frames if owners else ()):
        scene.frame_set(frame)
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            if each.is_instance and each.object.type == "MESH" and each.parent.original in owners:
                key, matrix = (each.parent.original, *cast(Any, each.persistent_id)), each.matrix_world
                if key not in pieces:
                    pieces[key] = _Piece(_mesh_for(each.object, stretch_part(matrix), meshes))
                pieces[key].rows.append((number, *matrix.translation[:], *rigid_part(matrix).to_quaternion()[:]))
        if len(pieces) > MAX_PIECES or len(pieces) * len(frames) > MAX_POSES:
            message = (
                f"its shoes, links and emitted bodies come to over {MAX_PIECES:,} objects or {MAX_POSES:,} poses. "
                "Export fewer frames, or use Alembic or USD."
            )
            raise ModelError([Problem(scene.name, message)])
    return pieces


def _key(obj: bpy.types.Object, frames: np.ndarray, channels: dict[str, np.ndarray]) -> None:
    action = bpy.data.actions.new(obj.name)
    slot, data = action.slots.new("OBJECT", obj.name), obj.animation_data_create()
    write_keys(ensure_channelbag(action, slot), "Export", frames, channels)
    data.action, data.action_slot = action, slot


def _add_piece(name: str, piece: _Piece, frames: np.ndarray) -> bpy.types.Object:
    """Neither format can hide an object, so it shrinks to a speck."""
    obj, rows, numbers = bpy.data.objects.new(name, piece.mesh), np.array(piece.rows), np.arange(len(frames))
    nearest = rows[np.minimum(np.searchsorted(rows[:, 0], numbers), len(rows) - 1)]
    obj.rotation_mode = "QUATERNION"
    channels = {"location": nearest[:, 1:4], "rotation_quaternion": quaternions(nearest[:, 4:], (1, 0, 0, 0))}
    if len(rows) < len(frames):
        channels["scale"] = np.where(nearest[:, :1] == numbers[:, None], np.ones(3), ABSENT)
    _key(obj, frames, channels)
    return obj


def _is_tube(obj: bpy.types.Object) -> bool:
    renderer = line_settings(obj).renderer if is_line(obj) else None
    return renderer is not None and (renderer.style == "TUBE" or renderer.link in (None, obj))


def _add_still_copy(obj: bpy.types.Object) -> bpy.types.Object:
    evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    copy = bpy.data.objects.new(obj.name, bpy.data.meshes.new_from_object(evaluated))
    copy.matrix_world = evaluated.matrix_world
    return copy


def add_stand_ins(
    undo: ExitStack, scene: bpy.types.Scene, drawn: list[bpy.types.Object], home: bpy.types.Collection
) -> None:
    """In `home`, in place of the drawn objects: keyed objects for pieces, and skinned meshes for tubes."""
    frames = np.arange(scene.frame_start, scene.frame_end + 1) * time_stretch(scene)
    pieces = _follow_pieces(scene, {obj for obj in drawn if not (_is_tube(obj) or is_terrain(obj))})
    scene.frame_set(scene.frame_start)
    made = {obj: _add_still_copy(obj) for obj in filter(is_terrain, drawn)}
    for obj in filter(_is_tube, drawn):
        if skinned := add_skinned_tube(obj, frames, home):
            made[obj], armature, channels = skinned
            _key(armature, frames, channels)
    for number, ((owner, *_), piece) in enumerate(pieces.items()):
        if owner not in made:
            made[owner] = bpy.data.objects.new(owner.name, None)
        obj = _add_piece(f"{owner.name} {number}", piece, frames)
        obj.parent = made[owner]
        home.objects.link(obj)
    for obj in drawn:
        home.objects.unlink(obj)
    for obj, stand_in in made.items():
        home.objects.link(stand_in)
        if obj.is_editable and not obj.override_library:  # the file is to have the name that the user knows
            undo.callback(_swap_names, obj, stand_in)
            _swap_names(obj, stand_in)


def _swap_names(first: bpy.types.Object, second: bpy.types.Object) -> None:
    names = first.name, second.name
    first.name = ".Drawbar Export"
    second.name, first.name = names


def _realizing_nodes(may_be_empty: bool) -> Any:
    tree: Any = bpy.data.node_groups.new("Drawbar Export", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    graph = Graph(tree)
    real = graph("RealizeInstances", graph.node("NodeGroupInput").outputs[0])
    if may_be_empty:
        # An empty frame would come back as the nearest other one, and Blender 5 starts a new mesh in the file when
        # the first of the joined ones is another. So a speck always comes first, and stays if it is alone.
        joined = graph.join(real, graph("MeshCube", (0, 0, 0), 2, 2, 2))
        is_speck = graph.math("LESS_THAN", graph("InputIndex"), 7.5)
        is_spare = graph.math("MINIMUM", is_speck, graph("AttributeDomainSize", real, component="MESH"))
        real = graph("DeleteGeometry", joined, is_spare)
    graph.node("NodeGroupOutput", real)
    return tree


def realize_instances(undo: ExitStack, drawn: list[bpy.types.Object]) -> None:
    """The exporters of mesh caches lose instances that come and go."""
    trees = [_realizing_nodes(may_be_empty) for may_be_empty in (False, True)]
    for obj in filter(lambda obj: obj.is_editable, drawn):
        undo.callback(setattr, obj.modifiers, "active", obj.modifiers.active)
        modifier: Any = obj.modifiers.new("Drawbar Export", "NODES")
        undo.callback(obj.modifiers.remove, modifier)
        modifier.node_group = trees[is_instances(obj)]
