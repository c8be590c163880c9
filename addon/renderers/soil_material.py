"""The default materials of terrains, one for each preset of soil."""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy

from .attributes import COMPACTION, DISTURBED, SOIL_POSITION
from .graph import Graph, Socket
from .shading import build_shader

_MARK = "drawbar_soil"
_UV_READERS = {"TEX_IMAGE", "TEX_COORD", "UVMAP", "GROUP"}
_Color = tuple[float, float, float]


class _Look(NamedTuple):
    surface: _Color
    # Of soil that has been turned over.
    fresh: _Color
    # How much the colour varies, and how high its lumps stand in metres.
    mottling: float
    relief: float
    # In metres: from one stone to the next. Then how much of that a stone may fill.
    stone_spacing: float
    stoniness: float
    roughness: float


_LOOKS = {
    "DIRT": _Look((0.2, 0.128, 0.072), (0.105, 0.06, 0.032), 0.55, 0.06, 0.11, 0.3, 0.95),
    "SAND": _Look((0.52, 0.38, 0.21), (0.41, 0.28, 0.14), 0.2, 0.015, 0.09, 0.09, 0.9),
    "GRAVEL": _Look((0.24, 0.22, 0.19), (0.21, 0.18, 0.145), 0.5, 0.03, 0.045, 0.95, 0.85),
    "WET_SAND": _Look((0.27, 0.19, 0.1), (0.18, 0.12, 0.06), 0.22, 0.02, 0.09, 0.09, 0.55),
    "SNOW": _Look((0.85, 0.87, 0.9), (0.74, 0.79, 0.86), 0.04, 0.025, 1.0, 0.0, 0.6),
}


def _attribute(graph: Graph, name: str, output: int) -> Socket:
    return graph.node("ShaderNodeAttribute", attribute_name=name).outputs[output]


def _between(graph: Graph, value: Socket, *ranges: float) -> Socket:
    """Maps from the first two to the last two, and clamps."""
    return graph("ShaderNodeMapRange", value, *ranges)


def _stones(graph: Graph, place: Socket, look: _Look) -> tuple[Socket, Socket]:
    """Their height over their spacing, which is zero between them, and a shade for each."""
    cells = graph.node("ShaderNodeTexVoronoi", place, named={"Scale": 1 / look.stone_spacing}).outputs
    size, shade, _ = graph.separate(cells["Color"])
    radius = _between(graph, size, 0, 1, max(0.0, look.stoniness - 0.4), look.stoniness)
    squares = (graph.math("POWER", each, 2) for each in (radius, cells["Distance"]))
    return graph.math("SQRT", graph.math("SUBTRACT", *squares)), shade


def _shade(graph: Graph, shader: Any, look: _Look) -> None:
    place = _attribute(graph, SOIL_POSITION, 1)
    disturbed, compaction = (_attribute(graph, name, 2) for name in (DISTURBED, COMPACTION))
    patches, lumps = (
        graph("ShaderNodeTexNoise", place, named={"Scale": 1 / size, "Detail": detail, "Roughness": 0.7})
        for size, detail in ((2.5, 3), (0.16, 3))
    )
    # Noise frays the border, which would otherwise show the grid.
    fresh = _between(graph, graph.math("MULTIPLY_ADD", lumps, 1.2, disturbed), 0.8, 1.25, 0, 1)
    packed = _between(graph, compaction, 1, 1.04, 0, 1)
    darkening = graph.math("MAXIMUM", fresh, graph.math("MULTIPLY", packed, 0.7))
    color = graph("ShaderNodeMix", darkening, (*look.surface, 1), (*look.fresh, 1), data_type="RGBA")
    for pattern in (patches, lumps):
        color = graph.vector(
            "SCALE", color, _between(graph, pattern, 0.3, 0.7, 1 - look.mottling / 2, 1 + look.mottling / 2)
        )
    height = graph.math("MULTIPLY", lumps, look.relief)
    if look.stoniness:
        stones, shade = _stones(graph, place, look)
        tint = graph.math(
            "MULTIPLY_ADD", _between(graph, stones, 0, 0.05, 0, 1), _between(graph, shade, 0, 1, -0.4, 0.8), 1
        )
        color, height = (
            graph.vector("SCALE", color, tint),
            graph.math("MULTIPLY_ADD", stones, 0.6 * look.stone_spacing, height),
        )
    graph.connect(color, shader.inputs["Base Color"])
    graph.connect(_between(graph, fresh, 0, 1, look.roughness, 0.5 + look.roughness / 2), shader.inputs["Roughness"])
    shader.inputs["Specular IOR Level"].default_value = 0.15
    depth = graph.math("MULTIPLY", _between(graph, fresh, 0, 1, 1, 2.2), _between(graph, packed, 0, 1, 1, 0.5))
    graph.connect(graph("ShaderNodeBump", named={"Distance": depth, "Height": height}), shader.inputs["Normal"])


def soil_material(preset: str) -> bpy.types.Material:
    material: Any = next((each for each in bpy.data.materials if each.get(_MARK) == preset and not each.library), None)
    if material is None:
        material, look = bpy.data.materials.new(f"Drawbar {preset.replace('_', ' ').title()}"), _LOOKS[preset]
        # Lighter in the solid viewport, where only shading shows the relief.
        material.diffuse_color = (*(part**0.7 for part in look.surface), 1)
        material[_MARK], material.roughness = preset, look.roughness
        build_shader(material, lambda graph, shader: _shade(graph, shader, look))
    return material


def may_use_uv_map(material: bpy.types.Material | None) -> bool:
    if material is None or material.node_tree is None:
        return False
    return not material.get(_MARK) or any(node.type in _UV_READERS for node in material.node_tree.nodes)


def show_as(obj: bpy.types.Object, preset: str) -> None:
    """A material of the user's own stays."""
    if not obj.material_slots:
        obj.data.materials.append(soil_material(preset))  # type: ignore[union-attr]
    elif (present := obj.material_slots[0].material) and present.get(_MARK) and obj.data.is_editable:
        obj.material_slots[0].material = soil_material(preset)
