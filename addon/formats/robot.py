"""A robot as its file describes it: plain data in SI, with nothing repaired."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from ...solver.problems import Problem
from .files import Place
from .meshes import Appearance

Triple = tuple[float, ...]
JointType = Literal["revolute", "continuous", "prismatic", "fixed", "floating", "planar", "spherical"]
ONE_AXIS_TYPES = ("revolute", "continuous", "prismatic")


def _turn(axis: Any, angle: Any) -> np.ndarray:
    """Rodrigues' formula, as a 4 × 4 matrix for each angle."""
    cross = np.zeros((4, 4))
    cross[:3, :3] = np.cross(np.eye(3), axis)
    angle = np.asarray(angle)[..., None, None]
    return np.eye(4) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


@dataclass(frozen=True)
class Origin:
    """Roll, pitch and yaw are about the fixed X, Y and Z axes, in that order."""

    xyz: Triple = (0.0, 0.0, 0.0)
    rpy: Triple = (0.0, 0.0, 0.0)

    def matrix(self) -> np.ndarray:
        roll, pitch, yaw = map(_turn, np.eye(3), self.rpy)
        matrix = yaw @ pitch @ roll
        matrix[:3, 3] = self.xyz
        return matrix


@dataclass(frozen=True, kw_only=True)
class Geometry:
    """A cylinder or a capsule lies along Z, and a capsule's `length` leaves out its ends.

    A mesh has its `filename` as written, and its `path` if it was found.
    """

    type: Literal["box", "cylinder", "sphere", "capsule", "mesh"]
    size: Triple = (0.0, 0.0, 0.0)
    radius: float = 0.0
    length: float = 0.0
    filename: str = ""
    path: Path | None = None
    scale: Triple = (1.0, 1.0, 1.0)


@dataclass(frozen=True, kw_only=True)
class Part:
    """A visual or a collision."""

    name: str
    origin: Origin
    geometry: Geometry
    material: Appearance | None
    place: Place = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class Inertial:
    """`inertia` is the 3 × 3 tensor about `origin`, along its axes."""

    origin: Origin
    mass: float
    inertia: tuple[Triple, ...]


@dataclass(frozen=True, kw_only=True)
class Link:
    """`xml` is the link's element, and then the robot's other elements that refer to it."""

    name: str
    inertial: Inertial | None = None
    visuals: tuple[Part, ...] = ()
    collisions: tuple[Part, ...] = ()
    xml: str = field(default="", compare=False)
    place: Place = field(compare=False)


@dataclass(frozen=True)
class Mimic:
    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Joint:
    """`axis` has unit length. A limit that the file does not give is None."""

    name: str
    type: JointType
    parent: str
    child: str
    origin: Origin = Origin()
    axis: Triple = (1.0, 0.0, 0.0)
    lower: float | None = None
    upper: float | None = None
    effort: float | None = None
    velocity: float | None = None
    damping: float = 0.0
    friction: float = 0.0
    mimic: Mimic | None = None
    xml: str = field(default="", compare=False)
    place: Place = field(compare=False)

    def matrix(self, position: Any = 0.0) -> np.ndarray:
        """The child's frame in the parent's."""
        motion = _turn(self.axis, position * (self.type in ("revolute", "continuous")))
        if self.type == "prismatic":
            motion[..., :3, 3] = np.multiply.outer(position, self.axis)
        return self.origin.matrix() @ motion


@dataclass(frozen=True, kw_only=True)
class Robot:
    """A tree of links. In `links` and `joints`, parents come before their children."""

    name: str
    root: str
    links: dict[str, Link]
    joints: dict[str, Joint]
    other_xml: str = field(default="", compare=False)
    notes: tuple[Problem, ...] = field(default=(), compare=False)

    def leader_of(self, name: str) -> Mimic:
        """The independent joint that a joint follows in the end, which is itself unless it mimics one."""
        result = Mimic(name)
        while mimic := self.joints[result.joint].mimic:
            offset = result.offset + result.multiplier * mimic.offset
            result = Mimic(mimic.joint, result.multiplier * mimic.multiplier, offset)
        return result

    def position_of(self, name: str, positions: Mapping[str, Any]) -> Any:
        leader = self.leader_of(name)
        return leader.multiplier * positions.get(leader.joint, 0.0) + leader.offset

    def link_poses(self, positions: Mapping[str, Any] | None = None) -> dict[str, np.ndarray]:
        """Each link's 4 × 4 matrix in the root's frame. Independent joints that `positions` leaves out are at zero."""
        poses = {self.root: np.eye(4)}
        for name, joint in self.joints.items():
            poses[joint.child] = poses[joint.parent] @ joint.matrix(self.position_of(name, positions or {}))
        return poses
