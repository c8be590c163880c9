"""What a robot's servos must exert to hold it up, by virtual work.

A joint with axis a through the point o bears  a · Σ (p − o) × F  of the forces F at p beyond it, or  a · Σ F  if it
slides. A servo bears that of its own joint, and of each joint that mimics it times the multiplier.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ..formats.robot import ONE_AXIS_TYPES, Joint, Robot
from .link_shapes import LinkShapes
from .masses import Masses

_GRAVITY = 9.81
_POSE_COUNT = 200
# A link is a foot if it reaches within this share of the robot's height of the lowest point.
_FOOT_SHARE = 0.02


class Load(NamedTuple):
    """In N·m and kg·m², or in N and kg."""

    # The most in any pose with the base held, or to stand at the start if it is free. Friction is included.
    needed: float
    # The same, but standing in any pose.
    most: float
    inertia: float
    # The part of that which comes from estimated masses.
    estimated_inertia: float


def _poses(robot: Robot, ranges: Mapping[str, tuple[float, float] | None]) -> dict[str, np.ndarray]:
    """The first is the start. Arms reach furthest where joints are straight or square, so those are tried often."""
    random, positions = np.random.default_rng(0), {}
    for name, limits in ranges.items():
        turns = robot.joints[name].type != "prismatic"
        lower, upper = limits or ((-math.pi, math.pi) if turns else (0, 0))
        square = random.choice([0, 0, -math.pi / 2, math.pi / 2] if turns else [lower, upper], _POSE_COUNT)
        values = np.where(np.arange(_POSE_COUNT) % 2, random.uniform(lower, upper, _POSE_COUNT), square)
        positions[name] = np.clip([0, *values[1:]], lower, upper)
    return {name: np.broadcast_to(pose, (_POSE_COUNT, 4, 4)) for name, pose in robot.link_poses(positions).items()}


def _summed_outward(robot: Robot, values: Mapping[str, Any], zero: np.ndarray) -> dict[str, Any]:
    sums = {name: values.get(name, zero) for name in robot.links}
    for joint in reversed(robot.joints.values()):
        sums[joint.parent] = sums[joint.parent] + sums[joint.child]
    return sums


def _one_axis_joints(robot: Robot) -> list[Joint]:
    return [joint for joint in robot.joints.values() if joint.type in ONE_AXIS_TYPES]


def _efforts(robot: Robot, poses: Mapping[str, np.ndarray], weights: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """In each pose. A link's weight is a downward force F at p, in the link's frame, as F · (p, 1)."""
    in_world = {name: poses[name] @ weight for name, weight in weights.items()}
    sums, efforts = _summed_outward(robot, in_world, np.zeros((_POSE_COUNT, 4))), defaultdict[str, Any](float)
    for joint in _one_axis_joints(robot):
        pose, total, leader = poses[joint.child], sums[joint.child], robot.leader_of(joint.name)
        axis, lever = pose[:, :3, :3] @ joint.axis, total[:, :3] - total[:, 3:] * pose[:, :3, 3]
        own = axis[:, 2] * total[:, 3] if joint.type == "prismatic" else np.cross(axis, lever)[:, 2]
        efforts[leader.joint] += leader.multiplier * own
    return efforts


def _inertias(robot: Robot, poses: Mapping[str, np.ndarray], bodies: Mapping[str, Any]) -> dict[str, float]:
    """At the start, from each link's  ∫ (x, 1)(x, 1)ᵀ dm."""
    moments, inertias = {}, defaultdict[str, float](float)
    for name, body in bodies.items():
        if body:
            own = body.mass * np.outer([*body.center_of_mass, 1], [*body.center_of_mass, 1])
            own[:3, :3] += np.trace(body.inertia) / 2 * np.eye(3) - body.inertia
            moments[name] = poses[name][0] @ own @ poses[name][0].T
    sums = _summed_outward(robot, moments, np.zeros((4, 4)))
    for joint in _one_axis_joints(robot):
        back, leader = np.linalg.inv(poses[joint.child][0]), robot.leader_of(joint.name)
        spread = (back @ sums[joint.child] @ back.T)[:3, :3]
        own = (
            sums[joint.child][3, 3] if joint.type == "prismatic" else spread.trace() - spread @ joint.axis @ joint.axis
        )
        inertias[leader.joint] += leader.multiplier**2 * own
    return inertias


def _feet(poses: Mapping[str, np.ndarray], shapes: Mapping[str, LinkShapes]) -> dict[str, np.ndarray]:
    """The middle of each one's sole, as (x, y, z, 1) in its own frame."""
    points = {
        name: np.concatenate([patch.vertices for piece in own.collisions for patch in piece.in_link()])
        for name, own in shapes.items()
        if own.collisions
    }
    if not points:
        return {}
    heights = {name: own @ poses[name][0, 2, :3] + poses[name][0, 2, 3] for name, own in points.items()}
    every = np.concatenate([*heights.values()])
    soles = {name: points[name][own <= every.min() + _FOOT_SHARE * np.ptp(every)] for name, own in heights.items()}
    return {name: np.append(sole.mean(0), 1) for name, sole in soles.items() if len(sole)}


def servo_loads(
    robot: Robot, ranges: Mapping[str, tuple[float, float] | None], shapes: Mapping[str, LinkShapes], masses: Masses
) -> dict[str, Load]:
    """`ranges` are those of the joints with one axis. A free robot's feet share its weight equally."""
    poses = _poses(robot, ranges)
    weights = {
        name: _GRAVITY * own.mass * np.append(own.center_of_mass, 1) for name, own in masses.bodies.items() if own
    }
    hanging, inertias = _efforts(robot, poses, weights), _inertias(robot, poses, masses.bodies)
    estimated = _inertias(
        robot, poses, {name: body for name, body in masses.bodies.items() if name in masses.estimated}
    )
    feet, total = {} if masses.static else _feet(poses, shapes), sum(weight[3] for weight in weights.values())
    ground = _efforts(robot, poses, {name: -total / len(feet) * sole for name, sole in feet.items()})
    loads, frictions = {}, defaultdict[str, float](float)
    for joint in _one_axis_joints(robot):
        leader = robot.leader_of(joint.name)
        frictions[leader.joint] += abs(leader.multiplier * joint.friction)
    for name, efforts in hanging.items():
        held, standing = np.abs(efforts).max() + frictions[name], np.abs(efforts + ground[name]) + frictions[name]
        loads[name] = Load(max(held, standing[0]), max(held, standing.max()), inertias[name], estimated[name])
    return loads
