"""Translates wires, and the keys on their winches and cuts."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ... import solver
from ...solver import AroundNode, Simulation, WinchNode, Wire, WireNode
from ...solver.wire.route import route_line
from ..dependencies import all_pose_inputs, poses_read_by_drivers
from ..line_readings import read_wire
from ..properties import is_body, is_wire, line_settings
from ..renderers.traces import plain_trace, wire_trace
from ..sampling import Source
from ..transforms import lineage
from .lines import add_line, is_sound, section_fields
from .rig import Line, Rig
from .routes import fitted_circle, node_fields, node_frames, note_node
from .start import Start

NODE_CLASSES: dict[str, Any] = {
    "FIXED": solver.FixedNode,
    "CONNECTING": solver.ConnectingNode,
    "WINCH": WinchNode,
    "EYE": solver.EyeNode,
    "AROUND": AroundNode,
    "FREE": solver.FreeNode,
}
_COPIED = (
    "stretch_modulus",
    "bend_modulus",
    "stretch_damping_time",
    "bend_damping_time",
    "max_masses",
    "scale_constant",
)
_CUT = ("drawbar.wire.use_cut", "drawbar.wire.cut_position")
# A route round shapes is only known roughly before the wire is laid.
_SURELY_SHORT = 0.95


def _winch_settings(value_at: Callable[[str], Any], prefix: str, metres_per_unit: float) -> dict[str, Any]:
    def value_of(name: str) -> Any:
        return value_at(prefix + name)

    most = value_of("max_force") if value_of("use_limit") else math.inf
    return {
        "speed": value_of("speed") * metres_per_unit,
        "enabled": value_of("use_motor"),
        "max_force": most,
        "min_force": value_of("min_force") if value_of("use_limit") and value_of("use_min_force") else -most,
        "brake_force": value_of("brake_force") * value_of("use_brake"),
    }


@dataclass
class _Winch:
    obj: bpy.types.Object
    wire: Wire
    node: WinchNode
    prefix: str
    metres_per_unit: float
    sources: Sequence[Source]

    @cached_property
    def has_other_keys(self) -> bool:
        return any(path != f"{self.prefix}speed" for _, path in self.sources)

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        value_at = self.obj.evaluated_get(depsgraph).path_resolve
        return list(_winch_settings(value_at, self.prefix, self.metres_per_unit).values())

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        speed, enabled, most, least, brake = before.tolist()
        winch = simulation.wire(self.wire).winch(self.node)
        winch.set(speed=(speed + after[0]) / 2)
        if self.has_other_keys:
            winch.set(enabled=bool(enabled), max_force=most, min_force=least, brake_force=brake)


@dataclass
class _Cutter:
    obj: bpy.types.Object
    wire: Wire
    sources: Sequence[Source]
    was_on: bool = False

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        return [float(self.obj.evaluated_get(depsgraph).path_resolve(path)) for path in _CUT]  # type: ignore[arg-type]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        if before[0] and (simulation.time == 0 or not self.was_on):
            simulation.wire(self.wire).cut_at_share(float(before[1]))
        self.was_on = bool(before[0])


def _make_node(rig: Rig, start: Start, obj: bpy.types.Object, index: int, frames: list[Matrix]) -> WireNode:
    node, frame, metres = line_settings(obj).route[index], frames[index], rig.metres_per_unit
    own: dict[str, Any] = {}
    if node.type == "EYE":
        own = {"friction": node.friction}
    elif node.type == "WINCH":
        own = _winch_settings(partial(start.value, obj), f"drawbar.wire.route[{index}].", metres)
        own["stored_length"] = node.stored_length * metres
    elif node.type == "AROUND":
        neighbours = frames[max(index - 1, 0) : index] + frames[index + 1 : index + 2]
        frame, radius = (node.use_fit and fitted_circle(start, node, neighbours)) or (frame, node.radius)
        own = {"radius": radius * metres, "flip": node.flip, "turns": node.turns, "has_flanges": node.has_flanges}
        if node.parent and node.parent.type != "EMPTY" and not any(map(is_body, lineage(node.parent))):
            message = f"{node.parent.name} is no body, so the wire will pass through it. Make it one."
            note_node(rig, obj, index, message, is_error=False)
    return NODE_CLASSES[node.type](
        **node_fields(rig, start, obj, index, frame, node.type not in {"FREE", "AROUND"}), **own
    )


def _add_controls(rig: Rig, start: Start, obj: bpy.types.Object, wire: Wire) -> None:
    for index, node in enumerate(wire.route):
        prefix = f"drawbar.wire.route[{index}]."
        if isinstance(node, WinchNode) and (sources := start.sources(obj, prefix)):
            rig.controls.append(_Winch(obj, wire, node, prefix, rig.metres_per_unit, sources))
    if (sources := start.sources(obj, _CUT)) or line_settings(obj).use_cut:
        rig.controls.append(_Cutter(obj, wire, sources))
    rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, "drawbar.wire.")))


def _warn_of_lengths(rig: Rig, obj: bpy.types.Object, wire: Wire, route_length: float) -> None:
    if wire.length and wire.length < _SURELY_SHORT * route_length:
        message = f"it is {wire.length:.4g} m long and its route {route_length:.4g} m, so it starts stretched."
        rig.warn(obj, f"{message} Set its length to zero to take the route's.")
    for index, node in enumerate(wire.route):
        if isinstance(node, WinchNode) and node.stored_length == 0 and node.speed > 0:
            note_node(
                rig, obj, index, "the winch is empty, so it cannot pay out. Store some wire on it.", is_error=False
            )


def _make_line(rig: Rig, obj: bpy.types.Object, wire: Wire) -> Line:
    sound = is_sound(wire)
    corners = route_line(wire)[0] if sound else np.reshape([node.position for node in wire.route], (-1, 3))
    routed = plain_trace(corners, 2 * wire.radius)
    stored = [node.stored_length if isinstance(node, WinchNode) else 0.0 for node in wire.route]
    masses = 0.0
    if sound:
        _warn_of_lengths(rig, obj, wire, routed.stations[-1])
        routed = routed._replace(stations=routed.stations + stored[0])
        masses = min(wire.max_masses, wire.resolution * (wire.length or routed.stations[-1]))
    return Line(
        subject=wire,
        radius=wire.radius,
        routed=routed,
        point_count=len(corners) + int(masses),
        trace=lambda simulation, before: wire_trace(simulation.wire(wire), before),
        read=lambda simulation: read_wire(simulation.wire(wire), wire),
    )


def translate_wires(rig: Rig, start: Start) -> None:
    for obj in filter(is_wire, rig.objects):
        settings, frames = line_settings(obj), node_frames(start, obj)
        wire = Wire(
            route=[_make_node(rig, start, obj, index, frames) for index in range(len(frames))],
            length=settings.length * rig.metres_per_unit or None,
            break_tension=settings.break_tension if settings.use_break else math.inf,
            **section_fields(rig, obj),
            **{name: getattr(settings, name) for name in _COPIED},
        )
        rig.model.wires.append(wire)
        add_line(rig, obj, _make_line(rig, obj, wire))
        _add_controls(rig, start, obj, wire)
