"""The node group that draws level water over its object's mesh, by the formula of the solver's `Wave`."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import bpy

from ...solver.fluid.model import Wave
from .graph import Graph, Socket
from .water_material import WATER_TIME

SCALE_NODE = "Wave Scale"
_MAX_CELLS = 700
# The rim's cells grow with this power of their number.
_RIM_CELLS, _RIM_GROWTH = 24, 5
_CALMING = "drawbar_calming"


class Sea(NamedTuple):
    """All that the nodes depend on. The waves are in SI, and the horizon is in the object's space."""

    waves: list[Wave]
    wave_scale: float
    gravity: float
    metres_per_unit: float
    start_frame: float
    start_seconds: float
    seconds_per_frame: float
    detail: int
    horizon: float
    material: bpy.types.Material | None


def _sheet(graph: Graph, sea: Sea, geometry: Socket, scale: Socket) -> Socket:
    """In the object's space. `_CALMING` rises from 0 on the mesh's bounds to 1 at the horizon."""
    bounds = graph.node("BoundBox", geometry).outputs
    size = graph.vector("SUBTRACT", bounds["Max"], bounds["Min"])
    cells_per_unit = sea.detail * sea.metres_per_unit / min((wave.length for wave in sea.waves), default=math.inf)
    wanted = graph.vector("SCALE", graph.vector("ABSOLUTE", graph.vector("MULTIPLY", size, scale)), cells_per_unit)
    cells = graph.vector("MINIMUM", graph.vector("MAXIMUM", graph.vector("CEIL", wanted), (1, 1, 1)), (_MAX_CELLS,) * 3)
    rim = _RIM_CELLS if sea.horizon else 0
    across, along, _ = graph.separate(graph.vector("ADD", cells, (2 * rim,) * 3))
    grid = graph("MeshGrid", across, along, graph.math("ADD", across, 1), graph.math("ADD", along, 1))
    place = graph("InputPosition")
    beyond = graph.vector("SUBTRACT", graph.vector("ABSOLUTE", place), graph.vector("SCALE", cells, 0.5))
    beyond, cell = graph.vector("MAXIMUM", beyond, (0, 0, 0)), graph.vector("DIVIDE", size, cells)
    shares = graph.separate(graph.vector("SCALE", beyond, 1 / _RIM_CELLS))[:2]
    grid = graph.store(grid, _CALMING, graph.math("MAXIMUM", *shares))
    growth = [graph.math("MULTIPLY", graph.math("POWER", share, _RIM_GROWTH), sea.horizon) for share in shares]
    reach = graph.vector("MULTIPLY_ADD", beyond, cell, graph.combine(*growth, 0))
    reach = graph.vector("MINIMUM", reach, graph.vector("SCALE", beyond, sea.horizon / _RIM_CELLS))
    middle = graph.vector("MULTIPLY_ADD", size, (0.5, 0.5, 0.5), bounds["Min"])
    even = graph.vector("MULTIPLY_ADD", place, cell, middle)
    within = graph.vector("MINIMUM", graph.vector("MAXIMUM", even, bounds["Min"]), bounds["Max"])
    spread = graph.vector("MULTIPLY_ADD", graph.vector("SIGN", place), reach, within)
    return graph("SetPosition", grid, named={"Position": spread})


def _rise(graph: Graph, sea: Sea, seconds: Socket) -> Socket:
    """Of points in the world, in the scene's units."""
    x, y, _ = graph.separate(graph("InputPosition"))
    event = graph.combine(x, y, seconds)
    total: Any = 0.0
    for wave in sea.waves:
        wavenumber = math.tau / wave.length
        per_unit, frequency = wavenumber * sea.metres_per_unit, math.sqrt(sea.gravity * wavenumber)
        rates = (per_unit * math.cos(wave.direction), per_unit * math.sin(wave.direction), -frequency)
        angle = graph.math("ADD", graph.vector("DOT_PRODUCT", event, rates), wave.phase)
        total = graph.math("MULTIPLY_ADD", graph.math("COSINE", angle), wave.height / 2 / sea.metres_per_unit, total)
    scale = graph.node("ShaderNodeValue", name=SCALE_NODE).outputs[0]
    scale.default_value = sea.wave_scale
    # The rim's cells soon get too large to carry waves.
    share = graph("ShaderNodeMapRange", graph.attribute(_CALMING), 0.0, 0.3, 1.0, 0.0)
    return graph.math("MULTIPLY", total, graph.math("MULTIPLY", scale, share))


def new_water_group() -> bpy.types.NodeTree:
    tree: Any = bpy.data.node_groups.new("Drawbar Water", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    return tree


def fill_water_group(tree: bpy.types.NodeTree, sea: Sea) -> None:
    tree.nodes.clear()
    graph = Graph(tree)
    own = graph.node("ObjectInfo", graph("SelfObject")).outputs
    frames = graph.math("SUBTRACT", graph.node("InputSceneTime").outputs["Frame"], sea.start_frame)
    seconds = graph.math("MULTIPLY_ADD", graph.math("MAXIMUM", frames, 0), sea.seconds_per_frame, sea.start_seconds)
    sheet = _sheet(graph, sea, graph("NodeGroupInput"), own["Scale"])
    sheet = graph("Transform", sheet, named={"Transform": own["Transform"]}, mode="MATRIX")
    x, y, _ = graph.separate(graph("InputPosition"))
    height = graph.math("ADD", graph.separate(own["Location"])[2], _rise(graph, sea, seconds))
    sheet = graph("SetPosition", sheet, named={"Position": graph.combine(x, y, height)})
    sheet = graph.store(graph("RemoveAttribute", sheet, named={"Name": _CALMING}), WATER_TIME, seconds)
    sheet = graph("SetMaterial", graph("SetShadeSmooth", sheet), True, sea.material)
    to_object = graph("FunctionNodeInvertMatrix", own["Transform"])
    graph.node("NodeGroupOutput", graph("Transform", sheet, named={"Transform": to_object}, mode="MATRIX"))
