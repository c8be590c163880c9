"""Makes a robot's joints, with their servos, stops, friction and couplings."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import bpy
import numpy as np

from ...solver.limits import MAX_FORCE
from ..formats.robot import Joint, Robot
from ..properties import joint_settings
from .drives import Drive
from .masses import Masses
from .placing import Placer

_TYPES = {"revolute": "HINGE", "continuous": "HINGE", "prismatic": "PRISMATIC", "planar": "PLANE"}
_TYPES |= {"spherical": "BALL", "fixed": "LOCK"}
# An electric motor with so small a constant is nothing but the drag of its bearings.
_NO_TORQUE = 1e-6


def _with_z_along(axis: Any) -> np.ndarray:
    frame, side = np.eye(4), np.cross(np.eye(3)[1 if abs(axis[1]) < 0.9 else 2], axis)
    side /= np.linalg.norm(side)
    frame[:3, :3] = np.transpose([side, np.cross(axis, side), axis])
    return frame


def _set_controllers(axis: Any, joint: Joint, drive: Drive, start: float, scale: float) -> None:
    """Positions count from `start`, which is zero unless the joint mimics another. `scale` is units to a metre."""
    servo, stops = axis.target_position, axis.range
    servo.enabled = not joint.mimic
    if drive.range:
        # A follower goes where its leader takes it, as in ROS.
        stops.enabled, (stops.lower, stops.upper) = not joint.mimic, ((end - start) * scale for end in drive.range)
        servo.position = min(max(0, stops.lower), stops.upper)
    if drive.speed:
        servo.use_max_speed, servo.max_speed = True, drive.speed * scale
    for controller in (servo, axis.target_speed) if drive.effort is not None else ():
        controller.use_limit, controller.max_force = True, drive.effort
    if joint.friction:
        friction = axis.friction
        friction.enabled, friction.coefficient, friction.constant_force = (
            True,
            0,
            min(abs(joint.friction), MAX_FORCE / 2),
        )
    if joint.damping:
        drag = axis.electric_motor
        drag.enabled, drag.voltage, drag.torque_constant = True, 0, _NO_TORQUE
        drag.give, drag.damping = "STIFFNESS", min(abs(joint.damping), MAX_FORCE / 2)


def _sides(robot: Robot, joint: Joint, masses: Masses) -> tuple[str, str] | None:
    """The links that are its body and its base, unless it holds no two bodies together."""
    body, base = masses.hosts[joint.child], masses.hosts[joint.parent]
    if joint.type == "fixed" and body == joint.child == base:  # the links above it have no mass
        above = {each.child: each.parent for each in robot.joints.values()}
        base = joint.parent
        while base not in masses.bodies:
            base = above[base]
    return (body, base) if body != base and joint.type in _TYPES and body not in masses.static else None


def add_joints(
    placer: Placer,
    robot: Robot,
    links: Mapping[str, bpy.types.Object],
    masses: Masses,
    drives: Mapping[str, Drive],
    marker_size: float,
) -> dict[str, bpy.types.Object]:
    objects = {}
    for name, joint in robot.joints.items():
        if not (sides := _sides(robot, joint, masses)):
            continue
        start, is_lock = robot.position_of(name, {}), joint.type == "fixed"
        pose = joint.matrix(start) @ (np.eye(4) if joint.type in ("fixed", "spherical") else _with_z_along(joint.axis))
        obj = objects[name] = placer.add(f"{name} Joint" if name in links else name, None, links[joint.parent], pose)
        obj.empty_display_type, obj.show_in_front = "SINGLE_ARROW", not is_lock
        obj.empty_display_size = marker_size / (4 if is_lock else 1)
        settings = joint_settings(obj)
        settings.enabled, settings.type = True, _TYPES[joint.type]
        settings.body, settings.base = (links[side] for side in sides)
        if name in drives:
            axis, scale = (settings.slide, placer.units_per_metre) if joint.type == "prismatic" else (settings.turn, 1)
            _set_controllers(axis, joint, drives[name], start, scale)
    for name, obj in objects.items():
        if mimic := robot.joints[name].mimic:
            coupling = joint_settings(obj).coupling
            coupling.enabled, coupling.leader, coupling.ratio = True, objects[mimic.joint], mimic.multiplier
    return objects
