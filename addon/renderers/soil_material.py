"""The default materials of terrains, one for each preset of soil."""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy

from .attributes import COMPACTION, DISTURBED, SOIL_POSITION
from .graph import Graph, Socket

_MARK = "drawbar_soil"
_Color = tuple[float, float, float]


class _Look(NamedTuple):
    surface: _Color
    # Of soil that has been turned over.
    fresh: _Color
    # How much the colour varies, in patches and from grain to grain.
    mottling: float
    # In metres: the size of its stones or crumbs, and how high they stand.
    grain: float
    relief: float
    roughness: float


_LOOKS = {
    "DIRT": _Look((0.2, 0.128, 0.072), (0.095, 0.054, 0.028), 0.55, 0.05, 0.03, 0.95),
    "SAND": _Look((0.52, 0.38, 0.21), (0.41, 0.28, 0.14), 0.2, 0.012, 0.006, 0.9),
    "GRAVEL": _Look((0.25, 0.235, 0.21), (0.16, 0.145, 0.125), 0.8, 0.04, 0.05, 0.85),
    "WET_SAND": _Look((0.27, 0.19, 0.1), (0.18, 0.12, 0.06), 0.22, 0.015, 0.008, 0.55),
    "SNOW": _Look((0.85, 0.87, 0.9), (0.74, 0.79, 0.86), 0.04, 0.03, 0.012, 0.6),
}


def _attribute(graph: Graph, name: str, output: int) -> Socket:
    return graph.node("ShaderNodeAttribute", attribute_name=name).outputs[output]


def _between(graph: Graph, value: Socket, *ranges: float) -> Socket:
    """Maps from the first two to the last two, and clamps."""
    return graph("ShaderNodeMapRange", value, *ranges)


def _shade(graph: Graph, shader: Any, look: _Look) -> None:
    place = _attribute(graph, SOIL_POSITION, 1)
    disturbed, compaction = (_attribute(graph, name, 2) for name in (DISTURBED, COMPACTION))

    def noise(size: float, detail: float) -> Socket:
        return graph("ShaderNodeTexNoise", place, named={"Scale": 1 / size, "Detail": detail, "Roughness": 0.65})

    patches, lumps = noise(2.5, 5), noise(4 * look.grain + 0.1, 4)
    stones = graph.node("ShaderNodeTexVoronoi", place, named={"Scale": 1 / look.grain}).outputs
    # Noise frays the border, which would otherwise show the grid.
    fresh = _between(graph, graph.math("MULTIPLY_ADD", lumps, 1.2, disturbed), 0.9, 1.35, 0, 1)
    packed = _between(graph, compaction, 1, 1.04, 0, 1)
    darkening = graph.math("MAXIMUM", fresh, graph.math("MULTIPLY", packed, 0.7))
    color = graph("ShaderNodeMix", darkening, (*look.surface, 1), (*look.fresh, 1), data_type="RGBA")
    for pattern, low, high, share in ((patches, 0.3, 0.7, 0.55), (lumps, 0.3, 0.7, 0.5), (stones["Color"], 0, 1, 0.5)):
        spread = share * look.mottling
        color = graph.vector("SCALE", color, _between(graph, pattern, low, high, 1 - spread, 1 + spread))
    graph.connect(color, shader.inputs["Base Color"])
    graph.connect(_between(graph, fresh, 0, 1, look.roughness, 0.5 + look.roughness / 2), shader.inputs["Roughness"])
    shader.inputs["Specular IOR Level"].default_value = 0.15

    height = graph.math("MULTIPLY_ADD", stones["Distance"], -0.3, graph.math("MULTIPLY", lumps, 2))
    strength = graph.math("MULTIPLY", _between(graph, fresh, 0, 1, 0.55, 1), _between(graph, packed, 0, 1, 1, 0.5))
    bump = graph.node("ShaderNodeBump", named={"Strength": strength, "Distance": look.relief, "Height": height})
    graph.connect(bump.outputs[0], shader.inputs["Normal"])


def soil_material(preset: str) -> bpy.types.Material:
    material: Any = next((each for each in bpy.data.materials if each.get(_MARK) == preset and not each.library), None)
    if material is None:
        material, look = bpy.data.materials.new(f"Drawbar {preset.replace('_', ' ').title()}"), _LOOKS[preset]
        material[_MARK], material.diffuse_color, material.roughness = preset, (*look.surface, 1), look.roughness
        if material.node_tree is None:  # newer Blenders always have one
            material.use_nodes = True
        shader, output = (
            next(node for node in material.node_tree.nodes if node.type == kind)
            for kind in ("BSDF_PRINCIPLED", "OUTPUT_MATERIAL")
        )
        _shade(Graph(material.node_tree), shader, look)
        shader.location.x = max(node.location.x for node in material.node_tree.nodes) + 250
        output.location.x = shader.location.x + 300
    return material


def show_as(obj: bpy.types.Object, preset: str) -> None:
    """A material of the user's own stays."""
    if not obj.material_slots:
        obj.data.materials.append(soil_material(preset))  # type: ignore[union-attr]
    elif (present := obj.material_slots[0].material) and _MARK in present and obj.data.is_editable:
        obj.material_slots[0].material = soil_material(preset)
