"""The nodes that put copies of templates where a table of instances has them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from .attributes import AHEAD, BEHIND, GROUP, ID, KIND, ROTATION, TURN_AHEAD, TURN_BEHIND
from .graph import Graph, Socket
from .group_colors import GROUP_COLORS

# The objects that one kind of body is drawn with, and their matrices in its frame.
Look = Sequence[tuple[bpy.types.Object, Matrix]]
# Blender goes over a whole tree on each edit, so one large tree would take minutes to build.
_LOOKS_PER_TREE = 6


class _TableReader:
    """The row that is nearest in time, moved on to now. Its bodies are thus the same while a shutter is open."""

    def __init__(self, graph: Graph, table: Socket) -> None:
        self.graph, self._table = graph, table
        first, spacing, count = graph.separate(self._sample(AHEAD, "FLOAT_VECTOR", 0))
        now = graph.node("InputSceneTime").outputs["Frame"]
        time = graph.math("DIVIDE", graph.math("SUBTRACT", now, first), spacing)
        time = graph.math("MAXIMUM", graph.math("MINIMUM", time, graph.math("SUBTRACT", count, 1)), 0)
        row = graph.math("ROUND", time)
        self._late = graph.math("SUBTRACT", time, row)
        start, end = (self._sample(ID, "INT", index) for index in (row, graph.math("ADD", row, 1)))
        self._count, self._index = graph.whole("SUBTRACT", end, start), graph.whole("ADD", graph("InputIndex"), start)

    def _sample(self, name: str, kind: str, index: Any) -> Socket:
        return self.graph("SampleIndex", self._table, self.graph.attribute(name, kind), index, data_type=kind)

    def column(self, name: str, kind: str = "FLOAT_VECTOR") -> Socket:
        return self._sample(name, kind, self._index)

    def _change(self, ahead: str, behind: str) -> Socket:
        graph = self.graph
        whole = graph.choose("VECTOR", graph.math("LESS_THAN", self._late, 0), self.column(behind), self.column(ahead))
        return graph.vector("SCALE", whole, graph.math("ABSOLUTE", self._late))

    def points(self) -> Socket:
        position = self.graph.vector("ADD", self.column("position"), self._change(AHEAD, BEHIND))
        return self.graph("SetID", self.graph("Points", self._count, position), True, self.column(ID, "INT"))

    def rotation(self) -> Socket:
        turn = self._change(TURN_AHEAD, TURN_BEHIND)
        change = self.graph("FunctionNodeAxisAngleToRotation", turn, self.graph.length(turn))
        return self.graph("FunctionNodeRotateRotation", self.column(ROTATION, "QUATERNION"), change)


def _part(graph: Graph, obj: bpy.types.Object, matrix: Matrix) -> Socket:
    instance = graph.node("ObjectInfo", obj, True).outputs["Geometry"]
    columns = graph("FunctionNodeCombineMatrix", *np.array(matrix).T.ravel().tolist())
    return graph("SetInstanceTransform", instance, True, columns)


def _new_tree(name: str) -> Any:
    tree: Any = bpy.data.node_groups.new(name, "GeometryNodeTree")
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    return tree


def _in_order(graph: Graph, parts: list[Socket]) -> Socket:
    """Of a node's several links, the last one made comes first."""
    return graph.join(*reversed(parts))


def _template_tree(looks: Sequence[Look]) -> bpy.types.NodeTree:
    graph = Graph(_new_tree(".Drawbar Templates"))
    kinds = [graph("GeometryToInstance", graph.join(*(_part(graph, *part) for part in look))) for look in looks]
    graph.node("NodeGroupOutput", _in_order(graph, kinds))
    return graph.tree


def _templates(graph: Graph, looks: Sequence[Look]) -> Socket:
    """An instance for each."""
    trees = (_template_tree(looks[first : first + _LOOKS_PER_TREE]) for first in range(0, len(looks), _LOOKS_PER_TREE))
    return _in_order(graph, [graph("Group", node_tree=tree) for tree in trees])


def template_trees(tree: Any) -> list[Any]:
    return [node.node_tree for node in tree.nodes if node.bl_idname == "GeometryNodeGroup" and node.node_tree]


def build_instance_nodes(name: str, looks: Sequence[Look]) -> bpy.types.NodeTree:
    tree = _new_tree(name)
    for label, kind in (
        ("Geometry", "Geometry"),
        ("Use Colors", "Bool"),
        *((each, "Material") for each in GROUP_COLORS),
    ):
        tree.interface.new_socket(label, socket_type=f"NodeSocket{kind}")
    graph = Graph(tree)
    inputs = graph.node("NodeGroupInput").outputs
    table = _TableReader(graph, inputs["Geometry"])
    points, group = table.points(), table.column(GROUP, "INT")
    named = {
        "Instance": _templates(graph, looks),
        "Pick Instance": True,
        "Instance Index": table.column(KIND, "INT"),
        "Rotation": table.rotation(),
    }

    # As `group_color` has it.
    carried = graph.whole("ADD", graph.whole("MODULO", group, len(GROUP_COLORS) - 1), 2)
    color = graph.choose("INT", graph.math("LESS_THAN", group, 1.5), group, carried)
    loose, *merged = (
        graph("InstanceOnPoints", points, graph.math("COMPARE", color, number, 0.5), named=named)
        for number in range(len(GROUP_COLORS) + 1)
    )
    painted = (
        graph("SetMaterial", each, True, inputs[label]) for each, label in zip(merged, GROUP_COLORS, strict=True)
    )
    plain = graph("InstanceOnPoints", points, named=named)
    instances = graph.choose("GEOMETRY", inputs["Use Colors"], graph.join(loose, *painted), plain)
    own = graph.node("ObjectInfo", graph("SelfObject")).outputs["Transform"]
    to_object = graph("FunctionNodeInvertMatrix", own)
    graph.node("NodeGroupOutput", graph("Transform", instances, named={"Transform": to_object}, mode="MATRIX"))
    return tree
