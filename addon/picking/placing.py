"""Gives picked frames and objects to joints, route nodes, wheels and shovels. Frames are in the world at the start."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...solver.problems import Checker
from ..circles import points_of
from ..joining import add_joint, matrices_at_start, separate_frames
from ..lines import add_cable, add_wire
from ..parts import GEOMETRY_TYPES, owner_of
from ..properties import (
    body_settings,
    is_body,
    is_drawn,
    is_joint,
    is_wire,
    joint_settings,
    line_settings,
    object_settings,
)
from ..rigging import add_body, checker_for
from ..routing import add_route_node, give_shapes_to_sheaves, line_checker
from ..shovels import set_shovel_edge
from ..transforms import axes, lineage, rigid_part
from ..wheels import checker_for_parts
from .frames import PickedFrame


class Stop(NamedTuple):
    """One click of a route."""

    parent: bpy.types.Object | None
    frame: PickedFrame


def body_for(obj: bpy.types.Object | None) -> bpy.types.Object | None:
    """A part stands for its body, and a terrain for the world."""
    if obj is None or is_drawn(obj):
        return None
    return owner_of(obj) or obj if obj.type in GEOMETRY_TYPES else next(filter(is_body, lineage(obj)), obj)


def _branch(obj: bpy.types.Object, other: bpy.types.Object) -> bpy.types.Object:
    """The largest assembly that has the one object and not the other, or the object itself if it holds the other."""
    shared = set(lineage(other))
    return [obj, *(link for link in lineage(obj) if link not in shared)][-1]


def sides_for(
    first: bpy.types.Object, second: bpy.types.Object | None
) -> tuple[bpy.types.Object | None, bpy.types.Object | None]:
    """The body and the base that clicks on these mean. Parts of one assembly divide it where their branches part."""
    if second is None or is_drawn(second):
        return body_for(first), None
    body, base = (next(filter(is_body, lineage(obj)), None) for obj in (first, second))
    moving, holding = _branch(first, second), _branch(second, first)
    if body is None or (body == base and moving != body):
        body = moving
    if base is None:
        # A mesh beside a sub-assembly is one of their parent's own parts.
        is_part = holding.type in GEOMETRY_TYPES and moving.type == "EMPTY" and holding.parent == moving.parent
        base = (is_part and holding.parent) or holding
    return body, holding if base == body else base


def _start(obj: bpy.types.Object) -> Matrix:
    return matrices_at_start([obj])[obj]


def _set_start(obj: bpy.types.Object, matrix: Matrix) -> None:
    obj.matrix_basis = obj.matrix_basis @ _start(obj).inverted_safe() @ matrix
    obj.update_tag()


def _joint_checker(joint: bpy.types.Object) -> Checker:
    check = checker_for(joint)
    check.require(is_joint(joint), "it is not a joint.")
    check.raise_if_failed()
    return check


def _movable_frame(joint: bpy.types.Object, frame: bpy.types.Object) -> None:
    check = _joint_checker(joint)
    check.require(frame.is_editable, f"{frame.name} is linked from another file. Make a library override first.")
    check.require(
        frame.type == "EMPTY" and not is_body(frame) and not frame.children,
        f"moving {frame.name} would move more than the joint. Give the joint an empty of its own.",
    )
    check.raise_if_failed()


def place_joint(
    joint: bpy.types.Object, location: Sequence[float], axis: Sequence[float], *, on_base: bool = False
) -> None:
    """Put a joint's pivot and axis, or `on_base` only its frame on the base, which it then has apart."""
    check = _joint_checker(joint)
    if check.vector("location", location, -1e30, 1e30) and check.vector("axis", axis, -1e30, 1e30):
        check.require(any(axis), "its axis is zero. Give a direction.")
    check.raise_if_failed()
    frame = separate_frames(joint) if on_base else joint
    _movable_frame(joint, frame)
    start = _start(frame)
    turn = axes(start)[2].rotation_difference(axis).to_matrix().to_4x4()
    _set_start(frame, Matrix.Translation(location) @ turn @ start.to_3x3().to_4x4())


def flip_joint(joint: bpy.types.Object) -> None:
    """Reverse a joint's axis, and so the sense of its motors and limits."""
    _joint_checker(joint)
    frames = [joint, *filter(None, [joint_settings(joint).base_frame])]
    for frame in frames:
        _movable_frame(joint, frame)
    for frame in frames:
        _set_start(frame, _start(frame) @ Matrix.Rotation(math.pi, 4, "X"))


def _let_move(obj: bpy.types.Object) -> None:
    """Whoever joints a body means it to move, although a flat one would be taken for ground."""
    if body_settings(obj).motion == "STATIC" and obj.is_editable:
        add_body(obj, "DYNAMIC")


def join_picked(type: Any, body: bpy.types.Object, base: bpy.types.Object | None, **frame: Any) -> bpy.types.Object:
    joint = add_joint(type, body, base, **frame)
    _let_move(body)
    return joint


def set_joint_side(joint: bpy.types.Object, side: str, obj: bpy.types.Object | None) -> None:
    """`side` is body or base. The joint stays where it is, and rides on a new base as it did on the old one."""
    check, settings = _joint_checker(joint), joint_settings(joint)
    other = settings.body if side == "base" else None if settings.to_world else settings.base
    check.require(obj or side == "base", "its body cannot be the world. Click an object.")
    check.require(not obj or obj != other, f"it would join {obj and obj.name} to itself. Click another object.")
    check.problems += checker_for_parts(obj).problems if obj and not is_body(obj) else ()
    check.raise_if_failed()
    if obj and not is_body(obj):
        add_body(obj)
    if side == "base":
        former = None if settings.to_world else settings.base
        for frame in filter(None, (joint, settings.base_frame)):
            is_carried = frame.type == "EMPTY" and frame.parent == former and not is_body(frame)
            if is_carried and frame.is_editable and frame not in lineage(obj):
                space = _start(frame) @ frame.matrix_basis.inverted_safe()
                frame.parent = obj
                frame.matrix_parent_inverse = _start(obj).inverted_safe() @ space if obj else Matrix()
                frame.matrix_basis = frame.matrix_basis if obj else space @ frame.matrix_basis
        settings.to_world = obj is None
    setattr(settings, side, obj)
    joint.update_tag()


def _put_node(obj: bpy.types.Object, node: Any, frame: PickedFrame) -> None:
    to_local = _start(node.parent or obj).inverted_safe()
    turn: Quaternion = Vector((0, 0, 1)).rotation_difference(frame.axis.tolist())
    local = to_local @ Matrix.LocRotScale(frame.location.tolist(), turn, None)
    node.location, node.rotation = local.translation, rigid_part(local).to_euler()
    if node.type == "AROUND":
        node.use_fit, node.radius = False, frame.radius


def _is_whole(stop: Stop) -> bool:
    """Whether a round is its object's main one, as a sheave's groove is and a boom's pin is not."""
    points = points_of(stop.parent, set(stop.parent.children)) - stop.frame.location
    return bool(np.linalg.norm(np.cross(points, stop.frame.axis), axis=1).max(initial=0) < 1.5 * stop.frame.radius)


def _settle_node(obj: bpy.types.Object, node: Any, stop: Stop, is_end: bool) -> None:
    """Between its ends, a wire goes round what is round, and through an eye anywhere else on an object."""
    if is_wire(obj) and not is_end and stop.parent:
        node.type = "AROUND" if stop.frame.kind == "ROUND" else "EYE"
    _put_node(obj, node, stop.frame)
    if node.type == "AROUND" and stop.frame.kind == "ROUND" and stop.parent and _is_whole(stop):
        node.use_fit, node.location = True, (0, 0, 0)
    give_shapes_to_sheaves([node])


def place_node(obj: bpy.types.Object, index: int, stop: Stop) -> None:
    """It keeps its type, unless that is Around or Eye and the frame asks for the other."""
    line_checker(obj, index)
    node = line_settings(obj).route[index]
    node.parent = stop.parent
    _settle_node(obj, node, stop, is_end=node.type not in {"AROUND", "EYE"})
    obj.update_tag()


def _tie_on(stop: Stop) -> None:
    """What a line ends on is its load."""
    load = body_for(stop.parent)
    if load and load.type in GEOMETRY_TYPES and load.is_editable and not any(map(is_body, lineage(load))):
        add_body(load)


def route_through(kind: str, stops: Sequence[Stop]) -> bpy.types.Object:
    """`kind` is WIRE, WINCH or CABLE."""
    obj = (add_cable if kind == "CABLE" else add_wire)([stop.frame.location.tolist() for stop in stops])
    route = line_settings(obj).route
    for index, (node, stop) in enumerate(zip(route, stops, strict=True)):
        node.parent = stop.parent
        if kind == "CABLE" and stop.parent:
            node.type = "CLAMPED"
        _settle_node(obj, node, stop, index in (0, len(stops) - 1))
    if kind == "WINCH":
        route[0].type, line_settings(obj).active_node_index = "WINCH", 0
    _tie_on(stops[-1])
    obj.update_tag()
    return obj


def extend_route(obj: bpy.types.Object, stops: Sequence[Stop]) -> None:
    """After the active node."""
    settings = line_settings(obj)
    first = min(settings.active_node_index + 1, len(settings.route))
    for index, stop in enumerate(stops, first):
        add_route_node(obj, location=stop.frame.location.tolist(), index=index)
        node, is_last = settings.route[index], index == len(settings.route) - 1
        node.parent = stop.parent
        if not is_wire(obj) and stop.parent:
            node.type = "CLAMPED"
        is_end = index == 0 or (is_last and index == first + len(stops) - 1)
        if is_wire(obj) and not is_end:
            node.type = "FREE"
        _settle_node(obj, node, stop, is_end)
        if is_last and is_end:
            _tie_on(stop)
    obj.update_tag()


def place_wheel(obj: bpy.types.Object, frame: PickedFrame) -> None:
    """Its centre is half way through the object. The radius is taken only from a round on its outside."""
    check = checker_for(obj)
    check.require(frame.kind == "ROUND", "a wheel needs a circle. Click its tread, its rim or its hub.")
    check.raise_if_failed()
    circle, start, points = object_settings(obj).circle, _start(obj), points_of(obj, set()) - frame.location
    heights = points @ frame.axis if len(points) else np.zeros(1)
    centre = frame.location + (heights.min() + heights.max()) / 2 * frame.axis
    circle.use_center, circle.center = True, start.inverted_safe() @ Vector(centre.tolist())
    circle.axle, circle.direction = "CUSTOM", start.to_3x3().normalized().inverted_safe() @ Vector(frame.axis.tolist())
    if np.linalg.norm(np.cross(points, frame.axis), axis=1).max(initial=0) < 1.5 * frame.radius:
        circle.use_radius, circle.radius = True, frame.radius
    obj.update_tag()


def place_shovel_edge(obj: bpy.types.Object, name: Any, frame: PickedFrame) -> None:
    check = checker_for(obj)
    check.require(frame.kind == "EDGE", "that is no edge. Click an edge of its mesh.")
    check.raise_if_failed()
    to_local = np.array(_start(obj).inverted_safe())
    set_shovel_edge(obj, name, frame.edge @ to_local[:3, :3].T + to_local[:3, 3])


def place_center_of_mass(obj: bpy.types.Object, frame: PickedFrame) -> None:
    checker_for(obj).raise_if_failed()
    body = body_settings(obj)
    body.use_center_of_mass, body.center_of_mass = True, _start(obj).inverted_safe() @ Vector(frame.location.tolist())
    obj.update_tag()
