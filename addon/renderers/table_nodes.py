"""The nodes that read a table.

They take the row that is nearest in time, and move its points on by their travel. So rows may differ
in length, and a tube is blurred by its `velocity` attribute, which needs no matching vertices.
"""

from __future__ import annotations

from typing import Any

import bpy

from .attributes import AHEAD, BEHIND, HEADER, NORMAL, PIECE, ROW_STARTS, STATION, TENSION
from .graph import Graph, Socket

_VECTOR = "FLOAT_VECTOR"


def start_group(name: str, inputs: dict[str, str]) -> tuple[Graph, Any, Socket]:
    """With the group's inputs, and the matrix from the world, which the table is in, to the object."""
    tree: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    for label, kind in inputs.items():
        tree.interface.new_socket(label, socket_type=f"NodeSocket{kind}").hide_in_modifier = True
    graph = Graph(tree)
    to_object = graph("FunctionNodeInvertMatrix", graph.node("ObjectInfo", graph("SelfObject")).outputs["Transform"])
    return graph, graph.node("NodeGroupInput").outputs, to_object


def finish_group(graph: Graph, drawn: Socket, to_object: Socket) -> bpy.types.NodeTree:
    drawn = graph("RemoveAttribute", drawn, named={"Name": "drawbar_*"}, pattern_mode="WILDCARD")
    graph.node("NodeGroupOutput", graph("Transform", drawn, named={"Transform": to_object}, mode="MATRIX"))
    return graph.tree


def look_up(graph: Graph, table: Socket, name: str, kind: str, index: Any) -> Socket:
    return graph("SampleIndex", table, graph.attribute(name, kind), index, data_type=kind)


def row_points(graph: Graph, table: Socket, to_object: Socket, *, is_curved: bool) -> Socket:
    """With `is_curved` they travel on the parabola through three rows, and otherwise straight."""
    first, spacing, count, rate = (look_up(graph, table, HEADER, "FLOAT", index) for index in range(4))
    time = graph.math("DIVIDE", graph.math("SUBTRACT", graph.node("InputSceneTime").outputs["Frame"], first), spacing)
    row = graph.math("MAXIMUM", graph.math("MINIMUM", graph.math("ROUND", time), graph.math("SUBTRACT", count, 1)), 0)
    late = graph.math("SUBTRACT", time, row)
    is_inside = graph.math("LESS_THAN", graph.math("ABSOLUTE", late), 0.501)
    start, end = (look_up(graph, table, ROW_STARTS, "INT", index) for index in (row, graph.math("ADD", row, 1)))
    index = graph.whole("ADD", start, graph("InputIndex"))

    def column(name: str, kind: str) -> Socket:
        return look_up(graph, table, name, kind, index)

    ahead, behind = column(AHEAD, _VECTOR), column(BEHIND, _VECTOR)
    onward = graph.choose("VECTOR", graph.math("GREATER_THAN", late, 0), ahead, behind)
    if is_curved:
        other = graph.choose("VECTOR", graph.math("GREATER_THAN", late, 0), behind, ahead)
        bulge = graph.math("MULTIPLY_ADD", graph.math("ABSOLUTE", late), 0.5, -0.5)
        onward = graph.vector("ADD", onward, graph.vector("SCALE", graph.vector("ADD", onward, other), bulge))
    moved = graph.vector("SCALE", onward, graph.math("MULTIPLY", graph.math("ABSOLUTE", late), is_inside))
    points = graph(
        "Points", graph.whole("SUBTRACT", end, start), graph.vector("ADD", column("position", _VECTOR), moved)
    )
    pace = graph.math("MULTIPLY", graph.math("MULTIPLY", rate, 0.5), is_inside)
    velocity = graph.vector("SCALE", graph.vector("SUBTRACT", ahead, behind), pace)
    points = graph.store(points, "velocity", graph("FunctionNodeTransformDirection", velocity, to_object), _VECTOR)
    for name, kind in ((NORMAL, _VECTOR), (STATION, "FLOAT"), (PIECE, "INT")):
        points = graph.store(points, name, column(name, kind), kind)
    return graph.store(points, "tension", column(TENSION, "FLOAT"))


def with_materials(graph: Graph, mesh: Socket, table: Socket) -> Socket:
    """A mesh that nodes make has none of the object's material slots, unless it is joined to the object's."""
    join = graph.node("JoinGeometry")
    graph.connect(mesh, join.inputs[0])
    graph.connect(graph("DeleteGeometry", table, graph("InputIndex")), join.inputs[0])
    is_carrier = graph.math("LESS_THAN", graph("InputMeshVertexNeighbors"), 0.5)
    return graph("SetMaterialIndex", graph("DeleteGeometry", join.outputs[0], is_carrier), True, 0)
