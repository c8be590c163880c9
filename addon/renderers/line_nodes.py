"""The node group that turns a line's table into a tube or a row of links."""

from __future__ import annotations

import math
from typing import Any

import bpy

from .attributes import HEADER, NORMAL, PIECE, STATION, UV_MAP
from .graph import Graph, Socket
from .table_nodes import finish_group, look_up, row_points, start_group, with_materials

INPUTS = {"Use Links": "Bool", "Sides": "Int", "Link": "Object", "Pitch": "Float", "Twist": "Float"}
_MAX_LINKS = 500_000
_VECTOR = "FLOAT_VECTOR"
_AROUND, _PLACE = "drawbar_around", "drawbar_place"


def _tube(graph: Graph, line: Socket, table: Socket, sides: Socket) -> Socket:
    radius = look_up(graph, table, HEADER, "FLOAT", 4)
    profile = graph("CurvePrimitiveCircle", named={"Resolution": sides, "Radius": radius})
    profile = graph.store(profile, _AROUND, graph.math("DIVIDE", graph("InputIndex"), sides))
    line = graph("SetCurveNormal", line, named={"Normal": graph.attribute(NORMAL, _VECTOR)}, mode="FREE")
    mesh = graph("CurveToMesh", line, profile, named={"Fill Caps": True})
    around = graph.attribute(_AROUND)
    is_last_face = graph.math("GREATER_THAN", graph("FieldOnDomain", around, domain="FACE"), 0.25)
    u = graph.math("MULTIPLY_ADD", is_last_face, graph.math("LESS_THAN", around, 1e-6), around)
    v = graph.math("DIVIDE", graph.attribute(STATION), graph.math("MULTIPLY", radius, math.tau))
    return with_materials(graph, graph.store(mesh, UV_MAP, graph.combine(u, v), "FLOAT2", "CORNER"), table)


def _upright_link(graph: Graph, link: Socket) -> tuple[Socket, Socket]:
    """The link, centred and with its longest side along Z, and the pitch at which such rings bear on each other."""
    info = graph.node("ObjectInfo", link)
    scaled = graph("Transform", info.outputs["Geometry"], named={"Scale": info.outputs["Scale"]})
    box = graph.node("BoundBox", graph("RealizeInstances", scaled)).outputs
    x, y, z = graph.node("ShaderNodeSeparateXYZ", graph.vector("SUBTRACT", box["Max"], box["Min"])).outputs
    longest, thinnest = (graph.math(extreme, graph.math(extreme, x, y), z) for extreme in ("MAXIMUM", "MINIMUM"))
    sideways = graph.choose("VECTOR", graph.math("LESS_THAN", x, y), (math.pi / 2, 0, 0), (0, -math.pi / 2, 0))
    turn = graph.choose("VECTOR", graph.math("LESS_THAN", z, longest), sideways, (0, 0, 0))
    back = graph.vector("SCALE", graph.vector("ADD", box["Min"], box["Max"]), -0.5)
    upright = graph("Transform", graph("Transform", scaled, named={"Translation": back}), named={"Rotation": turn})
    inside = graph.math("MULTIPLY_ADD", thinnest, -2, longest)
    is_ring = graph.math("GREATER_THAN", inside, graph.math("MULTIPLY", longest, 0.4))
    return upright, graph.choose("FLOAT", is_ring, inside, longest)


def _links(graph: Graph, line: Socket, inputs: Any) -> Socket:
    """Link number k spans the stations from k to k + 1 pitches, and has k as its id, which motion blur follows."""
    link, fitting = _upright_link(graph, inputs["Link"])
    pitch = graph.choose("FLOAT", graph.math("GREATER_THAN", inputs["Pitch"], 0), inputs["Pitch"], fitting)
    stations = graph.node("AttributeStatistic", line, True, graph.attribute(STATION)).outputs
    first, end = (graph.math("ROUND", graph.math("DIVIDE", stations[name], pitch)) for name in ("Min", "Max"))
    number = graph.math("ADD", first, graph("InputIndex"))
    # Laid out straight by station, the curve's length is the material's.
    along = graph.combine(graph.math("SUBTRACT", graph.attribute(STATION), stations["Min"]))
    ruler = graph("SetPosition", graph.store(line, _PLACE, graph("InputPosition"), _VECTOR), True, along)

    def sample(name: str, kind: str, share: float) -> Socket:
        length = graph.math(
            "SUBTRACT", graph.math("MULTIPLY", graph.math("ADD", number, share), pitch), stations["Min"]
        )
        value, options = graph.attribute(name, kind), {"mode": "LENGTH", "use_all_curves": True, "data_type": kind}
        return graph("SampleCurve", ruler, value, named={"Length": length}, **options)

    tail, head = sample(_PLACE, _VECTOR, 0), sample(_PLACE, _VECTOR, 1)
    count = graph.math("MINIMUM", graph.math("SUBTRACT", end, first), _MAX_LINKS)
    points = graph("Points", count, graph.vector("SCALE", graph.vector("ADD", tail, head), 0.5))
    points = graph.store(graph("SetID", points, True, number), "tension", sample("tension", "FLOAT", 0.5))
    frame = graph("FunctionNodeAxesToRotation", graph.vector("SUBTRACT", head, tail), sample(NORMAL, _VECTOR, 0.5))
    roll = graph.combine(0, 0, graph.math("MULTIPLY", number, inputs["Twist"]))
    named = {
        "Instance": link,
        "Selection": graph.math("COMPARE", sample(PIECE, "INT", 0), sample(PIECE, "INT", 1), 0.1),
        "Rotation": graph("FunctionNodeRotateRotation", frame, roll, rotation_space="LOCAL"),
    }
    return graph("InstanceOnPoints", points, named=named)


def build_line_nodes(name: str) -> bpy.types.NodeTree:
    graph, inputs, to_object = start_group(name, INPUTS)
    table = inputs["Geometry"]
    points = row_points(graph, table, to_object, is_curved=False)
    line = graph("PointsToCurves", points, graph.attribute(PIECE, "INT"), graph("InputIndex"))
    tube, links = _tube(graph, line, table, inputs["Sides"]), _links(graph, line, inputs)
    tube = graph("FlipFaces", tube, graph.math("LESS_THAN", graph("FunctionNodeMatrixDeterminant", to_object), 0))
    drawn = graph.choose("GEOMETRY", inputs["Use Links"], links, tube)
    return finish_group(graph, drawn, to_object)
