"""The nodes that make the default particles: rough lumps, each with crumbs round it."""

from __future__ import annotations

from .attributes import COMPACTION, DISTURBED, SOIL_POSITION
from .graph import Graph, Socket

CLOD_COUNT = 3
# The radius in metres for which a clod's texture is as fine as the ground's.
_TYPICAL_RADIUS = 0.12
_LOOSENESS = 0.9


def _noise(graph: Graph, place: Socket, scale: float, detail: float) -> Socket:
    """A vector round zero."""
    color = graph.node("ShaderNodeTexNoise", place, named={"Scale": scale, "Detail": detail}).outputs["Color"]
    return graph.vector("SUBTRACT", color, (0.5, 0.5, 0.5))


def _clod(graph: Graph, number: int, core: Socket, crumb: Socket, material: Socket) -> Socket:
    """Spheres fill only part of a heap, so it reaches a little beyond its own, whose radius is one."""
    place = graph.vector("ADD", graph("InputPosition"), (7.3 * number, 0, 0))
    scatter = graph.node("ShaderNodeTexWhiteNoise", place).outputs
    jitter = graph.vector("MULTIPLY_ADD", scatter["Color"], (0.5,) * 3, (-0.25,) * 3)
    sites = graph("SetPosition", core, named={"Offset": jitter})
    size = graph.math("MULTIPLY_ADD", graph.math("POWER", scatter["Value"], 3), 0.3, 0.1)
    named = {
        "Instance": crumb,
        "Rotation": graph.vector("SCALE", scatter["Color"], 6),
        "Scale": size,
    }
    crumbs = graph("RealizeInstances", graph("InstanceOnPoints", sites, named=named))
    mesh = graph.join(core, crumbs)
    mesh = graph("SetPosition", mesh, named={"Offset": graph.vector("SCALE", _noise(graph, place, 0.8, 1), 1.1)})
    mesh = graph.store(mesh, SOIL_POSITION, graph.vector("SCALE", place, _TYPICAL_RADIUS), "FLOAT_VECTOR")
    mesh = graph.store(graph.store(mesh, DISTURBED, 1.0), COMPACTION, _LOOSENESS)
    return graph("SetMaterial", graph("SetShadeSmooth", mesh), True, material)


def clods(graph: Graph, material: Socket) -> Socket:
    """An instance of each."""
    core, crumb = graph("MeshIcoSphere", 0.85, 2), graph("MeshIcoSphere", 1, 1)
    lumps = (_clod(graph, number, core, crumb, material) for number in range(CLOD_COUNT))
    return graph.join(*(graph("GeometryToInstance", lump) for lump in lumps))
