"""COLLADA (.dae) meshes, through pycollada, since Blender 5 has no importer for them."""

from __future__ import annotations

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import collada
import numpy as np

from ...solver.problems import ModelError
from .files import Place
from .limits import MAX_LENGTH, MAX_MESH_BYTES, MAX_NODES, MAX_TRIANGLES
from .markup import Element, read_xml
from .meshes import UP_AXIS_TURNS, Appearance, Patch, part_collapsed
from .polygons import triangulate
from .resources import Finder

# A fault in one of these would make pycollada drop the mesh or the node round it.
_UNUSED = {"extra", "lines", "linestrips", "instance_light", "instance_camera", "contributor"}
_UNUSED |= {"library_animations", "library_lights", "library_cameras", "bind_material"}
# What a patch costs beside its triangles, so that very many empty ones meet the limit too.
_TRIANGLES_PER_PATCH = 100


@dataclass(frozen=True)
class ColladaFile:
    """The patches are in metres, where the file's nodes put them, and along the file's own axes."""

    patches: list[Patch]
    up_axis: str
    # What could not be read, and is left out.
    faults: list[str]


def _simplify(root: Element) -> None:
    """Leaves what pycollada reads safely. Materials are bound afterwards, so a broken one loses no mesh."""
    for element in list(root.iter()):
        element.attrib = {key: value for key, value in element.items() if ":" not in key}
        if element.tag in ("instance_geometry", "instance_controller"):
            for bound in element.iter("instance_material"):
                element.set(f"material-{bound.get('symbol', '').encode().hex()}", bound.get("target", "").lstrip("#"))
        elif element.tag == "init_from" and element.find("ref") is not None:  # COLLADA 1.5
            element.text = element.findtext("ref")
        elif element.tag in ("float_array", "matrix", "translate", "rotate", "scale", "color") and element.text:
            element.text = element.text.replace(",", ".")  # an exporter's locale
        element[:] = [
            each
            for each in element
            if each.tag not in _UNUSED
            and ":" not in each.tag
            and not (each.get("count") == "0" and element.tag == "mesh")
        ]
    root.set("xmlns", "http://www.collada.org/2005/11/COLLADASchema")


def _appearance(material: Any, path: Path, finder: Finder) -> Appearance | None:
    if material is None:
        return None
    name, effect = material.name or material.id, material.effect
    diffuse = effect.emission if effect.shadingtype == "constant" else effect.diffuse
    if isinstance(diffuse, collada.material.Map):
        texture = (diffuse.sampler.surface.image.path or "").strip()
        found = finder.find(texture, path) or finder.find(texture.replace("\\", "/").rpartition("/")[2], path)
        return Appearance(name, None, texture, found)
    # Exporters disagree on whether a transparency of one is clear or opaque, so only the colour's alpha counts.
    is_color = isinstance(diffuse, tuple) and np.isfinite(diffuse).all()
    return Appearance(name, (*diffuse[:3], diffuse[3] or 1.0)) if is_color else None


def _triangle_corners(primitive: Any) -> np.ndarray:
    """For each triangle, three of the primitive's corners."""
    total = primitive.vertex_index.size
    if isinstance(primitive, collada.triangleset.TriangleSet):
        return np.arange(total).reshape(-1, 3)
    counts = np.asarray(primitive.vcounts, np.int64)
    if counts.sum() != total or counts.min() < 0:
        raise ValueError("its polygons' sizes do not add up to their corners")
    return triangulate(primitive.vertex[primitive.vertex_index].astype(float), counts)


def _patch(primitive: Any) -> Patch:
    if primitive.index.min() < 0:
        raise ValueError("it has a negative index")
    corners = _triangle_corners(primitive)
    used, triangles = np.unique(primitive.vertex_index.ravel()[corners], return_inverse=True)
    normals = uvs = None
    if primitive.normal is not None:
        normals = np.nan_to_num(
            primitive.normal[primitive.normal_index.ravel()[corners]].astype(float), posinf=0, neginf=0
        )
    if primitive.texcoordset:
        uvs = primitive.texcoordset[0][primitive.texcoord_indexset[0].ravel()[corners]]
    return Patch(*part_collapsed(primitive.vertex[used], triangles.reshape(-1, 3)), normals, uvs)


def _instances(path: Path, document: Any, matrix: np.ndarray) -> Iterator[tuple[Any, Any, np.ndarray]]:
    """Each geometry in the scene, with the element that places it and its matrix. Skins are in their bind pose."""
    scene = document.scene or next(iter(document.scenes), None)
    if scene is None:
        yield from ((geometry, {}, matrix) for geometry in document.geometries)
        return
    waiting, count = [(node, matrix) for node in reversed(scene.nodes)], 0
    while waiting:
        node, outer = waiting.pop()
        if (count := count + 1) + len(waiting) > MAX_NODES:
            raise Place(path).error(f"its scene has more than {MAX_NODES:,} nodes, which is the limit.")
        if isinstance(node, collada.scene.GeometryNode):
            yield node.geometry, node.xmlnode, outer
        elif isinstance(node, collada.scene.ControllerNode):
            skin = node.controller
            is_skin = isinstance(skin, collada.controller.Skin)
            geometry = skin.geometry if is_skin else skin.source_geometry
            yield geometry, node.xmlnode, outer @ skin.bind_shape_matrix if is_skin else outer
        elif isinstance(node, collada.scene.Node):
            waiting += ((each, outer @ node.matrix) for each in reversed(node.children))


def _read_patches(path: Path, document: Any, metres: float, finder: Finder) -> list[Patch]:
    placed, total = [], 0
    for geometry, element, matrix in _instances(path, document, np.diag([metres, metres, metres, 1])):
        for primitive in geometry.primitives:
            total += _TRIANGLES_PER_PATCH + (0 if primitive.vertex is None else primitive.vertex_index.size // 3)
            if total > MAX_TRIANGLES:
                raise Place(path).error(f"its scene has more than {MAX_TRIANGLES:,} triangles, which is the limit.")
            if primitive.vertex is not None:
                symbol = primitive.material or ""
                placed.append((primitive, element.get(f"material-{symbol.encode().hex()}", symbol), matrix))
    shared = {key: _patch(primitive) for key, primitive in {id(each[0]): each[0] for each in placed}.items()}
    looks = {name: _appearance(document.materials.get(name), path, finder) for name in {each[1] for each in placed}}
    patches = [replace(shared[id(each)].transformed(matrix), material=looks[name]) for each, name, matrix in placed]
    return [patch for patch in patches if len(patch.triangles)]


def read_collada(path: Path) -> ColladaFile:
    root = read_xml(path, MAX_MESH_BYTES)
    if root.tag != "COLLADA":
        raise root.place.error(f"it starts with <{root.tag}>, not <COLLADA>.")
    _simplify(root)
    unit = root.find("asset/unit")
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            # numpy 1 only warns of text that it cannot read as numbers, and returns those before it.
            warnings.filterwarnings("error", "string or file could not be read")
            metres = 1.0 if unit is None else float(unit.get("meter", "1").replace(",", "."))
            document = collada.Collada(io.BytesIO(ElementTree.tostring(root)), ignore=[collada.DaeError])
            patches = _read_patches(path, document, metres, Finder(path))
    except (ModelError, MemoryError):
        raise
    except Exception as error:  # pycollada reports a faulty file with errors of any type
        raise Place(path).error(f"it is not valid COLLADA: {str(error)[:200].rstrip('.')}.") from None
    faults = list(dict.fromkeys(str(error.msg)[:200] for error in document.errors))
    if not patches:
        raise Place(path).error(f"it has no triangles{f': {faults[0]}' if faults else ''}.")
    if not (metres > 0 and all(np.abs(patch.vertices).max() <= MAX_LENGTH for patch in patches)):
        raise Place(path).error(f"its unit or a vertex is not a number, or is beyond {MAX_LENGTH:g} m.")
    up_axis = (root.findtext("asset/up_axis") or "").strip().upper()
    return ColladaFile(patches, up_axis if up_axis in UP_AXIS_TURNS else "Z_UP", faults)
