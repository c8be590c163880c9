"""The node group that turns a track's table into instances of a shoe."""

from __future__ import annotations

from typing import Any

import bpy

from .attributes import END_MARK, HEADER, NORMAL, PIECE, WHEEL_MARKS
from .graph import Graph, Socket
from .table_nodes import finish_group, look_up, row_points, start_group, with_materials

DEBUG_COLORS = {
    "Sprocket": (0.9, 0.03, 0.03),
    "Idler": (0.03, 0.1, 0.9),
    "Roller": (0.03, 0.7, 0.05),
    "Even Segment": (0.9, 0.8, 0.02),
    "Odd Segment": (0.9, 0.25, 0.01),
}
INPUTS = {
    "Width": "Float",
    "Thickness": "Float",
    "Use Shoe": "Bool",
    "Shoe": "Object",
    "Use Fit": "Bool",
    "Use Bounds": "Bool",
    "Use Colors": "Bool",
    **dict.fromkeys(("Rotation", "Bounds Min", "Bounds Max", "Scale", "Offset"), "Vector"),
    **dict.fromkeys(DEBUG_COLORS, "Material"),
}
# The plain shoe's boxes, each with its size and its centre in a unit cube: a plate, two pads and three pin lugs.
_BOXES = (
    ((0.9, 0.98, 0.55), (0, 0, -0.225)),
    *(((0.5, 0.44, 0.45), (0, side * 0.26, 0.275)) for side in (-1, 1)),
    *(((0.4, 0.14, 0.5), (0.5, side * 0.44, -0.1)) for side in (-1, 0, 1)),
)


def _plain_shoe(graph: Graph, table: Socket, size: Socket) -> Socket:
    boxes = [graph("Transform", graph("MeshCube", box), named={"Translation": centre}) for box, centre in _BOXES]
    return with_materials(graph, graph("Transform", graph.join(*boxes), named={"Scale": size}), table)


def _own_shoe(graph: Graph, inputs: Any, size: Socket) -> Socket:
    mesh = graph("RealizeInstances", graph.node("ObjectInfo", inputs["Shoe"]).outputs["Geometry"])
    mesh = graph("Transform", mesh, named={"Rotation": inputs["Rotation"]})
    box = graph.node("BoundBox", mesh).outputs
    lower, upper = (
        graph.choose("VECTOR", inputs["Use Bounds"], inputs[f"Bounds {end}"], box[end]) for end in ("Min", "Max")
    )
    fitting = graph.vector("DIVIDE", size, graph.vector("SUBTRACT", upper, lower))
    centring = graph.vector("MULTIPLY", graph.vector("SCALE", graph.vector("ADD", lower, upper), -0.5), fitting)
    placement = {
        "Scale": graph.choose("VECTOR", inputs["Use Fit"], fitting, inputs["Scale"]),
        "Translation": graph.choose("VECTOR", inputs["Use Fit"], centring, inputs["Offset"]),
    }
    return graph("Transform", mesh, named=placement)


def _has_mark(graph: Graph, mark: int) -> Socket:
    return graph.math("COMPARE", graph.attribute(PIECE, "INT"), mark, 0.1)


def _painted(graph: Graph, geometry: Socket, material: Socket) -> Socket:
    return graph("SetMaterial", geometry, True, material)


def build_track_nodes(name: str) -> bpy.types.NodeTree:
    graph, inputs, to_object = start_group(name, INPUTS)
    table = inputs["Geometry"]
    size = graph.combine(look_up(graph, table, HEADER, "FLOAT", 4), inputs["Width"], inputs["Thickness"])
    shoe = graph.choose("GEOMETRY", inputs["Use Shoe"], _own_shoe(graph, inputs, size), _plain_shoe(graph, table, size))

    points = graph("RemoveAttribute", row_points(graph, table, to_object, is_curved=True), named={"Name": "velocity"})
    following = look_up(graph, points, "position", "FLOAT_VECTOR", graph.whole("ADD", graph("InputIndex"), 1))
    points = graph.store(
        points, "drawbar_chord", graph.vector("SUBTRACT", following, graph("InputPosition")), "FLOAT_VECTOR"
    )
    points = graph("SetID", points, True, graph("InputIndex"))
    chord, axle = (graph.attribute(each, "FLOAT_VECTOR") for each in ("drawbar_chord", NORMAL))
    middles = graph("SetPosition", points, named={"Offset": graph.vector("SCALE", chord, 0.5)})
    frame = graph("FunctionNodeAxesToRotation", chord, axle, primary_axis="X", secondary_axis="Y")

    def shoes(geometry: Socket, selection: Socket) -> Socket:
        return graph(
            "InstanceOnPoints", middles, named={"Selection": selection, "Instance": geometry, "Rotation": frame}
        )

    ring = graph(
        "CurveToMesh",
        graph("CurvePrimitiveCircle"),
        graph("CurvePrimitiveCircle", named={"Resolution": 6, "Radius": 0.06}),
    )
    # A ring stands on each side of the track, where no wheel hides it.
    reach = graph.math("MULTIPLY", inputs["Width"], 0.55)
    radius = graph.length(chord)
    placed = {
        "Rotation": graph("FunctionNodeAxesToRotation", axle, (1, 2, 3)),
        "Scale": graph.math("MULTIPLY", radius, 0.85),
    }
    coloured = [shoes(shoe, _has_mark(graph, 0))]
    coloured += [
        shoes(_painted(graph, shoe, inputs[f"{turn} Segment"]), _has_mark(graph, mark))
        for mark, turn in ((1, "Even"), (2, "Odd"))
    ]
    for side in (-1, 1):
        beside = graph(
            "SetPosition", points, named={"Offset": graph.vector("SCALE", axle, graph.math("MULTIPLY", reach, side))}
        )
        for model, mark in WHEEL_MARKS.items():
            named = {"Selection": _has_mark(graph, mark), "Instance": _painted(graph, ring, inputs[model.title()])}
            coloured.append(graph("InstanceOnPoints", beside, named=named | placed))
    plain = shoes(shoe, graph.math("GREATER_THAN", graph.attribute(PIECE, "INT"), END_MARK))
    return finish_group(graph, graph.choose("GEOMETRY", inputs["Use Colors"], graph.join(*coloured), plain), to_object)
