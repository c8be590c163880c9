"""Edits the routes of wires and cables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import bpy
from mathutils import Matrix, Vector

from ..solver.limits import MAX_ROUTE_NODES
from ..solver.problems import Checker
from .joining import matrices_at_start
from .keyed_lists import rearrange, remove_item
from .parts import GEOMETRY_TYPES
from .properties import is_body, is_line, is_wire, line_settings
from .properties.cable import CABLE_NODE_TYPES
from .properties.wire import WIRE_NODE_TYPES
from .rigging import add_body, check_choice, checker_for, require_kind
from .transforms import lineage, rigid_part
from .translate.routes import node_offset
from .units import metres_per_unit

NodeType = Literal["AUTO", "FIXED", "CONNECTING", "WINCH", "EYE", "AROUND", "FREE", "CLAMPED", "PINNED"]


def line_checker(obj: bpy.types.Object, *indices: int) -> Checker:
    """Refuses at once what is no wire or cable, and nodes that it does not have."""
    check = checker_for(obj)
    check.require(is_line(obj), "it is neither a wire nor a cable.")
    check.raise_if_failed()
    for index in indices:
        is_there = isinstance(index, int) and 0 <= index < len(line_settings(obj).route)
        check.require(is_there, f"it has no node at index {index!r}.")
    check.raise_if_failed()
    return check


def check_place(check: Checker, parent: bpy.types.Object | None, location: Sequence[float] | None) -> None:
    if parent is not None:
        require_kind(parent, bpy.types.Object)
        check.require(not is_line(parent), f"a node cannot ride on {parent.name}. Tie both to a small body.")
    if location is not None:
        check.vector("the location", location, -1e30, 1e30)


def _space_of(obj: bpy.types.Object, node: Any) -> Matrix:
    owner = node.parent or obj
    return matrices_at_start([owner])[owner]


def node_frame(obj: bpy.types.Object, node: Any) -> Matrix:
    return rigid_part(_space_of(obj, node) @ node_offset(node))


def _automatic_type(obj: bpy.types.Object, parent: bpy.types.Object | None, is_end: bool) -> str:
    if not is_wire(obj):
        return "CLAMPED" if parent or is_end else "FREE"
    if is_end:
        return "FIXED"
    return "FREE" if parent is None else "AROUND" if parent.type in GEOMETRY_TYPES else "EYE"


def _location_for(obj: bpy.types.Object, index: int) -> Vector:
    """Half way between the neighbours, or on from an end."""
    route = line_settings(obj).route
    near = [node_frame(obj, node).translation for node in route[max(index - 2, 0) : index + 2]]
    if 0 < index < len(route):
        return (node_frame(obj, route[index - 1]).translation + node_frame(obj, route[index]).translation) / 2
    if len(near) >= 2:
        end, inner = near[:2] if index == 0 else near[:-3:-1]
        return end + (end - inner) / 2
    if near:
        return near[0] - Vector((0, 0, 1 / metres_per_unit(bpy.context.scene)))
    return matrices_at_start([obj])[obj].translation


def append_node(
    obj: bpy.types.Object, type: str, parent: bpy.types.Object | None, location: Sequence[float] | None, is_end: bool
) -> Any:
    node = line_settings(obj).route.add()
    node.type = _automatic_type(obj, parent, is_end) if type == "AUTO" else type
    if is_wire(obj):
        node.stored_length /= metres_per_unit(bpy.context.scene)
    if parent:
        node.parent = parent
    if location is not None:
        node.location = _space_of(obj, node).inverted_safe() @ Vector(location)
        if node.type == "AROUND":
            node.use_fit = False
    return node


def give_shapes_to_sheaves(nodes: Sequence[Any]) -> None:
    """The wire would pass through what is no body."""
    for parent in (node.parent for node in nodes if node.type == "AROUND" and node.parent):
        if parent.type in GEOMETRY_TYPES and parent.is_editable and not any(map(is_body, lineage(parent))):
            add_body(parent, "STATIC")


def add_route_node(
    obj: bpy.types.Object,
    type: NodeType = "AUTO",
    parent: bpy.types.Object | None = None,
    *,
    location: Sequence[float] | None = None,
    index: int | None = None,
) -> Any:
    """Add a node at the end of the route, or before the one at `index`. Returns its settings.

    `location` is in the world at the start, and defaults to the parent's origin. With the type AUTO, a
    wire's fixed end that is no longer an end becomes a node that the wire can run through.
    """
    check, route = line_checker(obj), line_settings(obj).route
    count, index = len(route), len(route) if index is None else index
    check_choice(check, "the node type", type, WIRE_NODE_TYPES if is_wire(obj) else CABLE_NODE_TYPES, "AUTO")
    check.whole_number("the index", index, 0, count)
    check.require(count < MAX_ROUTE_NODES, f"its route is at the limit of {MAX_ROUTE_NODES:,} nodes.")
    check_place(check, parent, location)
    check.raise_if_failed()
    if parent is None and location is None:
        location = _location_for(obj, index)[:]
    append_node(obj, type, parent, location, index in (0, count))
    if index < count:
        rearrange(route, [*range(index), count, *range(index, count)])
    changed = [route[index]]
    if type == "AUTO" and count >= 2 and index in (0, count):
        former_end = route[index - 1 if index else 1]
        if former_end.type == "FIXED":
            former_end.type = _automatic_type(obj, former_end.parent, False)
            changed.append(former_end)
    give_shapes_to_sheaves(changed)
    line_settings(obj).active_node_index = index
    obj.update_tag()
    return route[index]


def remove_route_node(obj: bpy.types.Object, index: int) -> None:
    """Its keys go with it. If that leaves a wire ending in an eye or round a shape, it is tied there."""
    line_checker(obj, index)
    settings = line_settings(obj)
    remove_item(settings, "route", "active_node_index", index)
    if settings.route and index in (0, len(settings.route)):
        end = settings.route[index - 1 if index else 0]
        if end.type in {"EYE", "AROUND"}:
            end.type = "FIXED"
    obj.update_tag()


def move_route_node(obj: bpy.types.Object, index: int, new_index: int) -> None:
    """To another place in the list. Its keys go with it."""
    line_checker(obj, index, new_index)
    settings = line_settings(obj)
    order = list(range(len(settings.route)))
    order.insert(new_index, order.pop(index))
    rearrange(settings.route, order)
    settings.active_node_index = new_index
    obj.update_tag()


def place_route_node(obj: bpy.types.Object, index: int, location: Sequence[float]) -> None:
    """`location` is in the world at the start."""
    check = line_checker(obj, index)
    check.vector("the location", location, -1e30, 1e30)
    check.raise_if_failed()
    node = line_settings(obj).route[index]
    node.location = _space_of(obj, node).inverted_safe() @ Vector(location)
    if node.type == "AROUND":
        node.use_fit = False
    obj.update_tag()


def set_route_node_parent(obj: bpy.types.Object, index: int, parent: bpy.types.Object | None) -> None:
    """The node stays where it is in the world. One that fits its parent goes to the new one's centre."""
    check = line_checker(obj, index)
    check_place(check, parent, None)
    check.raise_if_failed()
    node = line_settings(obj).route[index]
    frame, node.parent = node_frame(obj, node), parent
    space = _space_of(obj, node)
    fits = node.type == "AROUND" and node.use_fit and parent and parent.type in GEOMETRY_TYPES
    node.location = (0, 0, 0) if fits else space.inverted_safe() @ frame.translation
    node.rotation = rigid_part(space.inverted_safe() @ frame).to_euler()
    give_shapes_to_sheaves([node])
    obj.update_tag()
