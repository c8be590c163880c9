"""What Drawbar's default materials have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .graph import Graph


def build_shader(material: Any, shade: Callable[[Graph, Any], None]) -> None:
    """`shade` adds the nodes that feed a new material's Principled BSDF, which then goes to the right of them."""
    if material.node_tree is None:  # newer Blenders always have one
        material.use_nodes = True
    nodes = material.node_tree.nodes
    shader, output = (
        next(node for node in nodes if node.type == kind) for kind in ("BSDF_PRINCIPLED", "OUTPUT_MATERIAL")
    )
    shade(Graph(material.node_tree), shader)
    shader.location.x = max(node.location.x for node in nodes) + 250
    output.location.x = shader.location.x + 300
