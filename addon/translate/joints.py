"""Translates joints, their frames and their couplings."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ... import solver
from ...solver import Body, Coupling, Joint, Simulation
from ..dependencies import all_pose_inputs, pose_inputs, poses_read_by_drivers
from ..properties import is_body, is_joint, joint_settings
from ..properties.controllers import AXIS_CONTROLLERS
from ..properties.joint import JOINT_LAYOUTS, held_directions
from ..sampling import POSE, Source
from ..transforms import lineage, moves_in_parent, pose_in_si, rigid_part
from .controllers import translate_controller, translate_direction
from .paths import read_curve
from .rig import Rig
from .start import Start

JOINT_CLASSES: dict[str, type[Joint]] = {
    "HINGE": solver.Hinge,
    "PRISMATIC": solver.Prismatic,
    "CYLINDRICAL": solver.Cylindrical,
    "BALL": solver.Ball,
    "UNIVERSAL": solver.Universal,
    "PLANE": solver.Planar,
    "DISTANCE": solver.Distance,
    "PATH": solver.Path,
    "ANGULAR_LOCK": solver.AngularLock,
    "LOCK": solver.Lock,
}
_TURNING = {"HINGE", "BALL", "CYLINDRICAL"}
_ENGAGED = "drawbar.joint.engaged"


@dataclass
class _Engagement:
    obj: bpy.types.Object
    joint: Joint
    sources: Sequence[Source]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        return [joint_settings(self.obj.evaluated_get(depsgraph)).engaged]

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.joint(self.joint).enabled = bool(before[0])


@dataclass
class _MovingFrame:
    """The frame in the base is  outer @ carrier⁻¹ @ frame @ inner."""

    frame: bpy.types.Object
    carrier: bpy.types.Object | None
    outer: Matrix
    inner: Matrix
    joint: Joint
    metres_per_unit: float

    @property
    def sources(self) -> Sequence[Source]:
        return [(obj, POSE) for obj in (self.frame, self.carrier) if obj]

    def read(self, depsgraph: bpy.types.Depsgraph) -> Sequence[float]:
        matrix = rigid_part(self.frame.evaluated_get(depsgraph).matrix_world)
        if self.carrier:
            matrix = rigid_part(self.carrier.evaluated_get(depsgraph).matrix_world).inverted_safe() @ matrix
        position, orientation = pose_in_si(self.outer @ matrix @ self.inner, self.metres_per_unit)
        return (*position, *orientation)

    def apply(self, simulation: Simulation, before: np.ndarray, after: np.ndarray) -> None:
        simulation.joint(self.joint).set_base_frame(after[:3], after[3:])


def _links_below_a_body(obj: bpy.types.Object) -> tuple[list[bpy.types.Object], bpy.types.Object | None]:
    return list(takewhile(lambda link: not is_body(link), lineage(obj))), next(filter(is_body, lineage(obj)), None)


def _joined_body(rig: Rig, obj: bpy.types.Object, role: str, target: bpy.types.Object | None) -> Body | None:
    if target is None or target.name not in rig.scene.objects:
        remedy = "Choose one, or turn on Join to World." if role == "base" else "Choose one, or delete the joint."
        rig.fail(obj, f"its {role} is not set, or was deleted from the scene. {remedy}")
    elif is_body(target) and target not in rig.bodies:
        rig.fail(obj, f"{target.name} is a template of an emitter, so it is not simulated. Join another body.")
    elif target not in rig.bodies:
        rig.fail(obj, f"its {role}, {target.name}, is not a body. Make it one.")
    return rig.bodies.get(target)


def _path_fields(rig: Rig, start: Start, obj: bpy.types.Object) -> dict[str, Any] | None:
    curve = joint_settings(obj).path
    if curve is None or curve.type != "CURVE" or not curve.users_scene or not curve.data.splines:
        rig.fail(obj, "its curve is not set, is empty, or was deleted. Choose one.")
        return None
    if any(map(moves_in_parent, _links_below_a_body(curve)[0])):
        rig.fail(obj, f"its curve, {curve.name}, is animated. Make that a kinematic body, or parent it to one.")
    if len(curve.data.splines) > 1 or curve.modifiers or curve.data.shape_keys:
        rig.warn(obj, f"it follows only the first spline of {curve.name}, without modifiers or shape keys.")
    data, matrix = read_curve(curve.data), np.array(start.matrices[curve])
    return {
        "points": (data.points @ matrix[:3, :3].T + matrix[:3, 3]) * rig.metres_per_unit,
        "normals": data.normals @ matrix[:3, :3].T,
        "is_closed": data.is_closed,
        "follow_rotation": joint_settings(obj).follow_rotation,
    }


def _place(rig: Rig, start: Start, obj: bpy.types.Object, joint: Joint, base: bpy.types.Object | None) -> None:
    settings, metres = joint_settings(obj), rig.metres_per_unit
    # A mirror reverses the sense of a turn.
    flip = Matrix.Diagonal(
        (1, -1, -1, 1) if settings.type in _TURNING and start.matrices[obj].is_negative else (1, 1, 1, 1)
    )
    joint.position, joint.orientation = pose_in_si(rigid_part(start.matrices[obj]) @ flip, metres)
    if settings.type == "PATH":
        return
    frame = settings.base_frame or (base if settings.type == "DISTANCE" and base else obj)
    if not frame.users_scene:
        rig.fail(obj, "its base frame was deleted. Choose another, or clear the field.")
    joint.base_position, joint.base_orientation = pose_in_si(rigid_part(start.matrices[frame]) @ flip, metres)
    links, carrier = _links_below_a_body(frame)
    if any(map(moves_in_parent, links)):
        base_start, carrier_start = (rigid_part(start.matrices.get(side, Matrix())) for side in (base, carrier))
        rig.controls.append(
            _MovingFrame(frame, carrier, base_start.inverted_safe() @ carrier_start, flip, joint, metres)
        )
        rig.fail_if_simulated(obj, all_pose_inputs(source for link in links for source in pose_inputs(link)))


def _add_controllers(rig: Rig, start: Start, obj: bpy.types.Object, joint: Any) -> None:
    def translate(path: str, axis: str, name: str) -> Any:
        def setter(simulation: Simulation) -> Any:
            return (
                getattr(simulation.joint(joint).axis(axis), f"set_{name}")
                if axis
                else simulation.joint(joint).set_screw
            )

        return translate_controller(rig, start, obj, path, setter)

    kind = joint_settings(obj).type
    for axis in JOINT_LAYOUTS[kind][0]:
        for name in AXIS_CONTROLLERS:
            setattr(getattr(joint, axis, joint), name, translate(f"{axis}.{name}", axis, name))
    if kind == "BALL":
        joint.cone, joint.twist = (translate(name, name, "range") for name in ("cone", "twist"))
    elif kind == "CYLINDRICAL":
        joint.screw = translate("screw", "", "screw")


def _make_joint(rig: Rig, start: Start, obj: bpy.types.Object) -> Joint | None:
    settings = joint_settings(obj)
    body, own = (
        _joined_body(rig, obj, "body", settings.body),
        _path_fields(rig, start, obj) if settings.type == "PATH" else {},
    )
    if own is None:
        return None
    base = _links_below_a_body(settings.path)[1] if own else None if settings.to_world else settings.base
    to_world = base is None if own else settings.to_world
    if (not to_world and _joined_body(rig, obj, "base", base) is None) or body is None:
        return None
    given = {name: translate_direction(getattr(settings, name)) for name in held_directions(settings)}
    for kind in ("translation", "rotation"):
        own[kind] = tuple(given.get(f"{kind}_{axis}") for axis in "xyz")
    joint = JOINT_CLASSES[settings.type](
        name=obj.name,
        body=body,
        base=rig.bodies.get(base),
        collide=settings.collide,
        enabled=start.value(obj, _ENGAGED),
        solve_type=settings.solve_type,
        break_force=settings.break_force if settings.use_break_force else math.inf,
        break_torque=settings.break_torque if settings.use_break_torque else math.inf,
        **own,
    )
    if isinstance(joint, solver.Cylindrical):
        joint.reverse_slide = start.matrices[obj].is_negative
    _place(rig, start, obj, joint, base)
    _add_controllers(rig, start, obj, joint)
    if sources := start.sources(obj, _ENGAGED):
        rig.controls.append(_Engagement(obj, joint, sources))
        rig.fail_if_simulated(obj, all_pose_inputs(poses_read_by_drivers(obj, _ENGAGED)))
    return joint


def _add_coupling(rig: Rig, start: Start, obj: bpy.types.Object) -> None:
    settings, place = joint_settings(obj).coupling, len(rig.model.couplings)
    fields = translate_controller(
        rig, start, obj, "coupling", lambda simulation: simulation.coupling(rig.model.couplings[place]).set
    )
    if fields is None:
        return
    if settings.leader not in rig.joints:
        if not (settings.leader and settings.leader in rig.objects and is_joint(settings.leader)):
            rig.fail(obj, "its coupling's leader is not set, is no joint, or was deleted. Choose a joint.")
        return
    for role, side in (("leader", settings.leader), ("follower", obj)):
        is_cylindrical = joint_settings(side).type == "CYLINDRICAL"
        fields |= {
            role: rig.joints[side],
            f"{role}_axis": getattr(settings, f"{role}_axis").lower() if is_cylindrical else None,
        }
    rig.model.couplings.append(Coupling(name=obj.name, **fields))


def translate_joints(rig: Rig, start: Start) -> None:
    for obj in filter(is_joint, rig.objects):
        if joint := _make_joint(rig, start, obj):
            rig.joints[obj] = joint
            rig.model.joints.append(joint)
    for obj in rig.joints:
        if JOINT_LAYOUTS[joint_settings(obj).type][0]:
            _add_coupling(rig, start, obj)
    rig.gauges["joints"] = Simulation._joint_readings
