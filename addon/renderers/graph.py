"""Builds a Geometry Nodes group from expressions, alike on every Blender."""

from __future__ import annotations

from typing import Any

import bpy

Socket = Any


def _available(sockets: Any) -> list[Socket]:
    return [socket for socket in sockets if socket.enabled and socket.identifier != "__extend__"]


class Graph:
    def __init__(self, tree: bpy.types.NodeTree) -> None:
        self.tree: Any = tree

    def connect(self, value: Any, socket: Socket) -> None:
        if isinstance(value, bpy.types.NodeSocket):
            self.tree.links.new(value, socket)
        elif value is not None:
            socket.default_value = value

    def node(self, kind: str, *inputs: Any, named: dict[str, Any] | None = None, **options: Any) -> Any:
        """Newer Blenders take some options as inputs."""
        prefix = "" if "Node" in kind else "GeometryNode"
        node, named = self.tree.nodes.new(prefix + kind), dict(named or {})
        node.location = (200 * (len(self.tree.nodes) // 8), -220 * (len(self.tree.nodes) % 8))
        for name, value in options.items():
            if name in node.bl_rna.properties:
                setattr(node, name, value)
            else:
                named[name.replace("_", " ").title()] = value.title()
        sockets = _available(node.inputs)
        for value, socket in zip(inputs, sockets, strict=False):
            self.connect(value, socket)
        for name, value in named.items():
            self.connect(value, node.inputs[name])
        return node

    def __call__(self, kind: str, *inputs: Any, named: dict[str, Any] | None = None, **options: Any) -> Socket:
        """A new node's first output."""
        return _available(self.node(kind, *inputs, named=named, **options).outputs)[0]

    def math(self, operation: str, *inputs: Any) -> Socket:
        return self("ShaderNodeMath", *inputs, operation=operation)

    def whole(self, operation: str, *inputs: Any) -> Socket:
        return self("FunctionNodeIntegerMath", *inputs, operation=operation)

    def vector(self, operation: str, *inputs: Any) -> Socket:
        return self("ShaderNodeVectorMath", *inputs, operation=operation)

    def combine(self, *parts: Any) -> Socket:
        return self("ShaderNodeCombineXYZ", *parts)

    def separate(self, vector: Socket) -> list[Socket]:
        return list(self.node("ShaderNodeSeparateXYZ", vector).outputs)

    def length(self, vector: Socket) -> Socket:
        return self.node("ShaderNodeVectorMath", vector, operation="LENGTH").outputs["Value"]

    def join(self, *parts: Socket) -> Socket:
        join = self.node("JoinGeometry")
        for part in parts:
            self.connect(part, join.inputs[0])
        return join.outputs[0]

    def choose(self, kind: str, condition: Socket, when_true: Any, when_false: Any) -> Socket:
        return self("Switch", condition, when_false, when_true, input_type=kind)

    def attribute(self, name: str, kind: str = "FLOAT") -> Socket:
        return self("InputNamedAttribute", name, data_type=kind)

    def store(self, geometry: Socket, name: str, value: Any, kind: str = "FLOAT", domain: str = "POINT") -> Socket:
        return self("StoreNamedAttribute", geometry, True, name, value, data_type=kind, domain=domain)
