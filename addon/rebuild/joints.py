"""Drafts joints, their frames, their controllers and their couplings."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ... import solver
from ...solver import Coupling, Joint
from ...solver.math import poses
from ..archive.contents import Control
from ..archive.moves import pose_of
from ..properties.controllers import AXIS_CONTROLLERS
from ..properties.joint import JOINT_LAYOUTS
from ..translate.joints import JOINT_CLASSES
from .drafts import CurveDraft, Draft, Plan, Values, fields_of, local_direction, local_pose
from .shapes import UPSIDE_DOWN
from .signals import END, MIDDLE, force_limits, mapped, moving_pose, steered

_GIVE = ("stiffness", "damping", "compliance", "damping_time")
_PHASES = dict.fromkeys(("speed", "lower", "upper", "voltage"), MIDDLE) | {"position": END}
_FAR = 1e30
# With more points than this, straight pieces between them are as good as a smooth curve.
_MAX_SMOOTH_POINTS = 300
_ARROW_METRES = 0.3


def _give(values: Values, damping_time: float) -> Values:
    """The solver takes any mixture of the two ways to say it, and Blender one of them."""
    stiffness, damping, compliance, time = (values.get(name) for name in _GIVE)
    if stiffness is not None or (damping is not None and compliance is None):
        if damping is None:
            damping = mapped(stiffness, lambda own: own * (time or 0.0))
        return {"give": "STIFFNESS", "damping": damping} | ({} if stiffness is None else {"stiffness": stiffness})
    if compliance is None:
        return {"give": "DEFAULT"}
    if damping is not None:
        time = mapped(damping, lambda own: own * compliance)
    return {"give": "COMPLIANCE", "compliance": compliance, "damping_time": damping_time if time is None else time}


def _direction(plan: Plan, direction: Any, controls: list[Control], *, turns: bool) -> Values:
    """Also of a controller, with its own fields."""
    values = steered(controls, dict(vars(direction)), _PHASES)
    settings = plan.model.settings
    result = {name: value for name, value in values.items() if name not in (*_GIVE, "min_force", "max_force")}
    for name in result.keys() & {"lower", "upper"}:
        result[name] = mapped(result[name], lambda end: np.clip(end, -_FAR, _FAR))
    give = _give(values, settings.angular_damping_time if turns else settings.linear_damping_time)
    give = {name: value for name, value in give.items() if name not in direction._unused}
    return result | give | force_limits(values)


def _controllers(plan: Plan, joint: Any, kind: str) -> Values:
    values: Values = {}
    for axis, (_, holder) in joint._axes().items():
        for name in AXIS_CONTROLLERS if axis in JOINT_LAYOUTS[kind][0] else ():
            if controller := getattr(holder, name):
                own = _direction(plan, controller, plan.take(joint, f"set_{name}", axis), turns=axis == "turn")
                values.setdefault(axis, {})[name] = own
    for name in ("cone", "twist") if kind == "BALL" else ():
        if controller := getattr(joint, name):
            values[name] = _direction(plan, controller, plan.take(joint, "set_range", name), turns=True)
    values.get("cone", {}).pop("lower", None)
    if kind == "CYLINDRICAL" and joint.screw:
        values["screw"] = _direction(plan, joint.screw, plan.take(joint, "set_screw"), turns=False)
    for label in ("translation", "rotation"):
        for axis, direction in zip("xyz", getattr(joint, label), strict=True):
            if direction and direction.__dict__ != solver.Direction().__dict__:
                values[f"{label}_{axis}"] = _direction(plan, direction, [], turns=label == "rotation")
    return values


def _path(plan: Plan, joint: Any, draft: Draft) -> Values:
    points = poses.transform(poses.invert(pose_of(joint.base)), np.asarray(joint.points, float))
    curve = plan.add(f"path of {draft.key}", f"{joint.name} Path", parent=draft.parent)
    curve.data = CurveDraft(points=points, is_closed=joint.is_closed, is_smooth=len(points) <= _MAX_SMOOTH_POINTS)
    if joint.normals is not None:
        curve.data.normals = local_direction(joint.base, joint.normals)
    curve.place(poses.IDENTITY_POSE)
    return {"path": curve, "follow_rotation": joint.follow_rotation}


def _base_frame(plan: Plan, joint: Joint, draft: Draft, own: np.ndarray, flip: np.ndarray) -> Values:
    pose, controls = local_pose(joint.base, *joint._base_frame()), plan.take(joint, "set_base_frame")
    is_same = np.allclose(pose[:3], own[:3], 0, 1e-9) and math.isclose(abs(pose[3:] @ own[3:]), 1, abs_tol=1e-14)
    if is_same and not controls and not isinstance(joint, solver.Distance):
        return {}
    frame = plan.add(f"frame of {draft.key}", f"{joint.name} Base", parent=draft.parent)
    frame.first, frame.values = {"empty_display_size": _ARROW_METRES / 2}, moving_pose(controls, pose, END)
    turns = frame.values["rotation_quaternion"]
    frame.values["rotation_quaternion"] = mapped(turns, lambda turn: poses.multiply(turn, flip[3:]))
    return {"base_frame": frame}


def _draft_joint(plan: Plan, joint: Joint) -> None:
    kind = next(name for name, base in JOINT_CLASSES.items() if isinstance(joint, base))
    draft = plan.objects[joint] = plan.add("joint", joint.name, parent=plan.objects.get(joint.base))
    draft.first = {"empty_display_type": "SINGLE_ARROW", "empty_display_size": _ARROW_METRES, "show_in_front": True}
    # Only a mirrored object makes a joint whose slide and turn have opposite senses.
    is_mirrored = getattr(joint, "reverse_slide", False)
    pose = local_pose(joint.base, joint.position, joint.orientation)
    flip = UPSIDE_DOWN if is_mirrored else poses.IDENTITY_POSE
    draft.place(poses.compose(pose, flip))
    draft.values["scale"] = (-1 if is_mirrored else 1, 1, 1)
    draft.settings["joint"] = {
        "enabled": True,
        "type": kind,
        "body": plan.objects[joint.body],
        "base": plan.objects.get(joint.base),
        "to_world": joint.base is None,
        "engaged": steered(plan.take(joint), {"enabled": joint.enabled})["enabled"],
        **fields_of(joint, "collide", "solve_type", "break_force", "break_torque"),
        **(_path(plan, joint, draft) if kind == "PATH" else _base_frame(plan, joint, draft, pose, flip)),
        **_controllers(plan, joint, kind),
    }


def _draft_coupling(plan: Plan, coupling: Coupling) -> None:
    settings = plan.objects[coupling.follower].settings["joint"]
    if "coupling" in settings:
        plan.warn(coupling, f"{coupling.follower.name} follows another coupling, and a rig has room for one.")
        return
    values = _direction(plan, coupling, plan.take(coupling), turns=False)
    axes = {name: (values[name] or "turn").upper() for name in ("leader_axis", "follower_axis")}
    del values["name"], values["follower"]
    settings["coupling"] = values | axes | {"leader": plan.objects[coupling.leader]}


def draft_joints(plan: Plan) -> None:
    for joint in plan.model.joints:
        _draft_joint(plan, joint)
    for coupling in plan.model.couplings:
        _draft_coupling(plan, coupling)
