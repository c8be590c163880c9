"""The node group that turns a terrain's tape into the ground and its particles."""

from __future__ import annotations

from typing import Any

import bpy

from .attributes import COMPACTION, DISTURBED, HEIGHT_CHANGE, SOIL_POSITION, UV_MAP
from .clod_nodes import CLOD_COUNT, clods
from .graph import Graph, Socket
from .table_nodes import start_group
from .tape_nodes import TapeReader

INPUTS = {
    "Material": "Material",
    "Clod Material": "Material",
    "UV Map": "Bool",
    "Use Particles": "Bool",
    "Use Object": "Bool",
    "Object": "Object",
    "Scale": "Float",
}
_VECTOR, _CHANGE = "FLOAT_VECTOR", "drawbar_change"


def _ground(graph: Graph, tape: TapeReader, to_object: Socket, inputs: Any) -> Socket:
    """The grid's vertices are in the order of the nodes, and its quads divide as the solver's cells do."""
    mesh, uv = graph.node("MeshGrid", tape.size_x, tape.size_y, tape.count_x, tape.count_y).outputs
    mesh = graph.choose("GEOMETRY", inputs["UV Map"], graph.store(mesh, UV_MAP, uv, "FLOAT2", "CORNER"), mesh)
    first_height, run = tape.node()
    difference = graph.vector("SUBTRACT", tape.state(run), graph.combine(first_height, 1, 0))
    mesh = graph("StoreNamedAttribute", mesh, run, _CHANGE, difference, data_type=_VECTOR)
    rise, packing, disturbed = graph.separate(graph.attribute(_CHANGE, _VECTOR))
    for name, value in ((HEIGHT_CHANGE, rise), (COMPACTION, graph.math("ADD", packing, 1)), (DISTURBED, disturbed)):
        mesh = graph.store(mesh, name, value)
    mesh = graph("SetPosition", mesh, named={"Offset": graph.combine(0, 0, graph.math("ADD", first_height, rise))})
    mesh = graph.store(
        mesh, SOIL_POSITION, graph.vector("SCALE", graph("InputPosition"), tape.metres_per_unit), _VECTOR
    )
    mesh = graph("SetShadeSmooth", graph("RemoveAttribute", mesh, named={"Name": _CHANGE}))
    mesh = graph("SetMaterial", mesh, True, inputs["Material"])
    to_world = graph("FunctionNodeCombineTransform", tape.position, graph.combine(0, 0, tape.turn))
    placing = graph("FunctionNodeMatrixMultiply", to_object, to_world)
    mesh = graph("Transform", mesh, named={"Transform": placing}, mode="MATRIX")
    is_mirrored = graph.math("LESS_THAN", graph("FunctionNodeMatrixDeterminant", to_object), 0)
    return graph.choose("GEOMETRY", is_mirrored, graph("FlipFaces", mesh), mesh)


def _own_particle(graph: Graph, obj: Socket) -> Socket:
    """Centred, and two long."""
    info = graph.node("ObjectInfo", obj).outputs
    mesh = graph("RealizeInstances", graph("Transform", info["Geometry"], named={"Scale": info["Scale"]}))
    box = graph.node("BoundBox", mesh).outputs
    x, y, z = graph.separate(graph.vector("SUBTRACT", box["Max"], box["Min"]))
    scale = graph.math("DIVIDE", 2, graph.math("MAXIMUM", graph.math("MAXIMUM", x, y), z))
    back = graph.vector("SCALE", graph.vector("ADD", box["Min"], box["Max"]), graph.math("MULTIPLY", scale, -0.5))
    return graph("GeometryToInstance", graph("Transform", mesh, named={"Translation": back, "Scale": scale}))


def _particles(graph: Graph, tape: TapeReader, to_object: Socket, inputs: Any) -> Socket:
    points, rotation, radius = tape.particles()
    own, plain = _own_particle(graph, inputs["Object"]), clods(graph, inputs["Clod Material"])
    named = {
        "Instance": graph.choose("GEOMETRY", inputs["Use Object"], own, plain),
        "Pick Instance": True,
        "Instance Index": graph.whole("MODULO", graph("InputID"), CLOD_COUNT),
        "Rotation": rotation,
        "Scale": graph.math("MULTIPLY", radius, inputs["Scale"]),
    }
    instances = graph("InstanceOnPoints", points, named=named)
    return graph("Transform", instances, named={"Transform": to_object}, mode="MATRIX")


def build_terrain_nodes(name: str) -> bpy.types.NodeTree:
    graph, inputs, to_object = start_group(name, INPUTS)
    # Without Drawbar, nothing passes the material slots on.
    for label in ("Material", "Clod Material", "UV Map"):
        graph.tree.interface.items_tree[label].hide_in_modifier = False
    tape = TapeReader(graph, inputs["Geometry"])
    particles = graph.choose("GEOMETRY", inputs["Use Particles"], _particles(graph, tape, to_object, inputs), None)
    drawn = graph.join(_ground(graph, tape, to_object, inputs), particles)
    graph.node("NodeGroupOutput", graph.choose("GEOMETRY", tape.is_sealed(), drawn, None))
    return graph.tree
