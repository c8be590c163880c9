"""Loads the mesh files that a robot names. OBJ and glTF go through Blender's own importers."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..formats.files import Place, read_bytes
from ..formats.limits import MAX_LENGTH, MAX_MESH_BYTES
from ..formats.meshes import UP_AXIS_TURNS, Patch
from ..formats.stl import read_stl
from .blender_meshes import patches_of
from .new_blocks import NewBlocks


@dataclass(frozen=True)
class MeshFile:
    """The patches are in metres, and along the file's own axes."""

    patches: list[Patch]
    up_axis: str = "Z_UP"
    # What could not be read, and is left out.
    faults: list[str] = field(default_factory=list)


def _load_stl(path: Path) -> MeshFile:
    solids = read_stl(path)
    return MeshFile(
        [Patch(each.vertices.astype(float) * (each.metres_per_unit or 1), each.triangles) for each in solids]
    )


def _load_collada(path: Path) -> MeshFile:
    from ..formats.dae import read_collada  # pycollada is slow to import, and every script imports this module

    file = read_collada(path)
    return MeshFile(file.patches, file.up_axis, file.faults)


def _through_blender(path: Path, importer: Any, **options: Any) -> list[Patch]:
    """In a scene of its own, so that neither the user's units nor the selection come into it."""
    read_bytes(path, MAX_MESH_BYTES)
    blocks, scene = NewBlocks(), bpy.data.scenes.new(".Drawbar Import")
    layer, patches = scene.view_layers[0], list[Patch]()
    context: Any = bpy.context
    try:
        with context.temp_override(
            scene=scene, view_layer=layer, collection=scene.collection, layer_collection=layer.layer_collection
        ):
            importer(filepath=str(path), **options)
            depsgraph = bpy.context.evaluated_depsgraph_get()
            for shown in (each for each in depsgraph.object_instances if each.object.type == "MESH"):
                patches += (patch.transformed(np.array(shown.matrix_world)) for patch in patches_of(shown.object.data))
    except AttributeError:
        raise Place(path).error("Blender's importer for it is switched off. Enable that add-on.") from None
    except RuntimeError as error:
        cause = str(error).strip().splitlines()[-1].removeprefix("Error: ").rstrip(".")[:200]
        raise Place(path).error(f"Blender cannot read it: {cause}.") from None
    finally:
        blocks.remove(but=("materials", "node_groups", "images"))
    if not patches:
        raise Place(path).error("it has no triangles.")
    if not all(np.abs(patch.vertices).max() <= MAX_LENGTH for patch in patches):
        raise Place(path).error(f"a vertex is not a number, or is beyond {MAX_LENGTH:g} m.")
    return patches


def _load_obj(path: Path) -> MeshFile:
    return MeshFile(_through_blender(path, bpy.ops.wm.obj_import, forward_axis="Y", up_axis="Z"))


def _load_gltf(path: Path) -> MeshFile:
    patches = _through_blender(path, bpy.ops.import_scene.gltf, merge_vertices=True, disable_bone_shape=True)
    return MeshFile([patch.transformed(UP_AXIS_TURNS["Y_UP"].T) for patch in patches], "Y_UP")


_LOADERS = {".stl": _load_stl, ".dae": _load_collada, ".obj": _load_obj, ".gltf": _load_gltf, ".glb": _load_gltf}
_LOADERS |= {".stla": _load_stl, ".stlb": _load_stl}


def load_mesh_file(path: Path) -> MeshFile:
    if path.suffix.lower() not in _LOADERS:
        raise Place(path).error("it is not STL, DAE, OBJ or glTF. Convert it to one of those.")
    return _LOADERS[path.suffix.lower()](path)
