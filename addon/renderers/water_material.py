"""The default material of water."""

from __future__ import annotations

from typing import Any

import bpy

from .graph import Graph
from .shading import build_shader

# Simulated seconds, on the points of a drawn surface. Elsewhere it reads as zero, and the ripples stand still.
WATER_TIME = "water_time"
_MARK = "drawbar_water"
_DEEP, _VIEWPORT = (0.004, 0.05, 0.075, 1), (0.05, 0.25, 0.4, 0.75)
# Each one's size and height, in metres.
_RIPPLES = ((0.55, 0.075), (3.0, 0.3))


def _shade(graph: Graph, shader: Any, metres_per_unit: float) -> None:
    """It is see-through by its alpha, because refraction would leave what is under it unlit."""
    place = graph.vector("SCALE", graph("ShaderNodeNewGeometry"), metres_per_unit)
    seconds = graph.node("ShaderNodeAttribute", attribute_name=WATER_TIME).outputs[2]
    height: Any = 0.0
    for size, rise in _RIPPLES:
        named = {"W": graph.math("MULTIPLY", seconds, 0.5), "Scale": 1 / size, "Detail": 1.5}
        noise = graph("ShaderNodeTexNoise", place, named=named, noise_dimensions="4D")
        height = graph.math("MULTIPLY_ADD", noise, rise / metres_per_unit, height)
    graph.connect(graph("ShaderNodeBump", named={"Distance": 1.0, "Height": height}), shader.inputs["Normal"])
    slant = graph.node("ShaderNodeLayerWeight").outputs["Facing"]
    graph.connect(graph("ShaderNodeMapRange", slant, 0.3, 0.9, 0.7, 1.0), shader.inputs["Alpha"])
    for name, value in (("Base Color", _DEEP), ("Roughness", 0.07), ("IOR", 1.333)):
        shader.inputs[name].default_value = value


def water_material(metres_per_unit: float) -> bpy.types.Material:
    found = (each for each in bpy.data.materials if each.get(_MARK) == metres_per_unit and not each.library)
    material: Any = next(found, None)
    if material is None:
        material = bpy.data.materials.new("Drawbar Water")
        material[_MARK], material.diffuse_color, material.roughness = metres_per_unit, _VIEWPORT, 0.2
        build_shader(material, lambda graph, shader: _shade(graph, shader, metres_per_unit))
    return material
