"""The node group that writes a reading as text."""

from __future__ import annotations

from typing import Any

import bpy

from .graph import Graph


def make_readout_tree(label: str, unit: str, count: int, decimals: int) -> tuple[bpy.types.NodeTree, list[Any]]:
    """Returns it with the socket for each of the `count` numbers, to be driven."""
    tree: Any = bpy.data.node_groups.new(f"{label} Readout", "GeometryNodeTree")
    for name, kind, default in (
        ("Label", "String", f"{label}: "),
        ("Unit", "String", f" {unit}" if unit else ""),
        ("Factor", "Float", 1.0),
        ("Decimals", "Int", decimals),
        ("Material", "Material", None),
    ):
        tree.interface.new_socket(name, socket_type=f"NodeSocket{kind}").default_value = default
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    graph = Graph(tree)
    given = graph.node("NodeGroupInput").outputs

    def joined(delimiter: str, *parts: Any) -> Any:
        join = graph.node("StringJoin", delimiter)
        for part in reversed(parts):  # each link goes before the earlier ones
            graph.connect(part, join.inputs["Strings"])
        return join.outputs[0]

    values = [graph("ShaderNodeValue") for _ in range(count)]
    scaled = (graph.math("MULTIPLY", value, given["Factor"]) for value in values)
    numbers = [graph("FunctionNodeValueToString", each, given["Decimals"]) for each in scaled]
    letters = graph("StringToCurves", joined("", given["Label"], joined(", ", *numbers), given["Unit"]))
    mesh = graph("RealizeInstances", graph("FillCurve", letters))
    graph.node("NodeGroupOutput", graph("SetMaterial", mesh, named={"Material": given["Material"]}))
    return tree, values
