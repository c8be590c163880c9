"""Joints and couplings, as a model describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from ..bodies import Body
from ..limits import MAX_COORDINATE, MAX_PATH_POINTS, MIN_SIZE
from ..materials import SolveType
from ..problems import Checker
from ..shapes.base import Quaternion, Vector, check_points
from . import records
from .controllers import AXIS_CONTROLLERS, Axis, Controller, Direction, Range, Screw

Directions = tuple[Direction | None, Direction | None, Direction | None]


@dataclass(eq=False, kw_only=True)
class Joint:
    """The base of all joints. It joins `body` to `base`, or to the world if that is None.

    The pose is the body's frame of the joint, in the world at the start, and its axis is Z. The base's
    frame is the same unless `base_position` or `base_orientation` is given; the joint then closes gently.
    Positions and speeds are those of the body's frame in the base's.

    `translation` and `rotation` say how the directions that the joint holds give, along and about the
    X, Y and Z of the base's frame. Past `break_force` or `break_torque` the joint lets go for good.
    The two bodies collide if `collide` is set, and while the joint is broken or not enabled.
    """

    name: str = "Joint"
    body: Body
    base: Body | None = None
    position: Vector = (0.0, 0.0, 0.0)
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    base_position: Vector | None = None
    base_orientation: Quaternion | None = None
    collide: bool = False
    enabled: bool = True
    translation: Directions = (None, None, None)
    rotation: Directions = (None, None, None)
    break_force: float = math.inf
    break_torque: float = math.inf
    solve_type: SolveType = SolveType.AUTO

    # Which of X, Y and Z are held in translation and in rotation.
    _held: ClassVar[tuple[str, str]]

    def _held_directions(self) -> list[int]:
        return ["XYZ".index(name) + 3 * kind for kind, names in enumerate(self._held) for name in names]

    def _axes(self) -> dict[str, tuple[int, Axis]]:
        """By the name that couplings and handles know them by: each one's kind and controllers."""
        return {}

    def _base_frame(self) -> tuple[Vector, Quaternion]:
        return (
            self.position if self.base_position is None else self.base_position,
            self.orientation if self.base_orientation is None else self.base_orientation,
        )

    def _check(self, check: Checker) -> None:
        check.require(hasattr(self, "_held"), "Joint is only a base class. Use Hinge, Prismatic or another type.")
        if check.pose(self.position, self.orientation):
            check.pose(*self._base_frame())
        if self.body is self.base and self.base is not None:
            check.require(False, f"it joins {self.base.name} to itself. Choose another body, or none for the world.")
        check.number("break force", self.break_force, 0.0, math.inf, "N")
        check.number("break torque", self.break_torque, 0.0, math.inf, "N·m")
        check.choice("solve type", self.solve_type, (kind for kind in SolveType if kind != SolveType.SPLIT))
        for name in ("translation", "rotation"):
            directions = getattr(self, name)
            if check.require(np.shape(directions) == (3,), f"{name} needs three entries, each a Direction or None."):
                for direction in directions:
                    _check_part(check, name, direction, Direction)
        for name, (_, axis) in self._axes().items():
            if check.require(isinstance(axis, Axis), f"{name} must be an Axis."):
                for label, controller in axis._controllers().items():
                    _check_part(check, label, controller, AXIS_CONTROLLERS[label])


def _check_part(check: Checker, name: str, part: Direction | None, kind: type[Direction]) -> None:
    if part is not None and check.require(isinstance(part, kind), f"{name} must be a {kind.__name__}."):
        part._check(check)


@dataclass(eq=False, kw_only=True)
class _OneAxisJoint(Joint, Axis):
    _axis: ClassVar[tuple[str, int]]

    def _axes(self) -> dict[str, tuple[int, Axis]]:
        return {self._axis[0]: (self._axis[1], self)}


class Hinge(_OneAxisJoint):
    """Turns about Z."""

    _held, _axis = ("XYZ", "XY"), ("turn", records.TURN)


class Prismatic(_OneAxisJoint):
    """Slides along Z."""

    _held, _axis = ("XY", "XYZ"), ("slide", records.SLIDE)


class Distance(_OneAxisJoint):
    """Joins `position` on the body to `base_position` on the base. Its position is the change in their distance.

    While none of its controllers is enabled it is a rod, which gives as `translation[2]` says.
    """

    _held, _axis = ("", ""), ("slide", records.STRETCH)

    def _check(self, check: Checker) -> None:
        known = len(check.problems)
        super()._check(check)
        if len(check.problems) == known:
            check.require(
                math.dist(self.position, self._base_frame()[0]) >= MIN_SIZE,
                "its two ends are at the same place. Move one, or use a ball joint.",
            )


@dataclass(eq=False, kw_only=True)
class Path(_OneAxisJoint):
    """Keeps `position` on a smooth curve through `points`, which rides on the base. Its position is the way along.

    The points, n × 3, are in the world at the start. An open path stops the body at its ends. With
    `follow_rotation` the body turns with the curve, rolling as `normals` do, or else as little as it can.
    """

    points: ArrayLike
    normals: ArrayLike | None = None
    is_closed: bool = False
    follow_rotation: bool = True

    _held, _axis = ("XY", "XYZ"), ("slide", records.ALONG)

    def _held_directions(self) -> list[int]:
        return super()._held_directions()[: 5 if self.follow_rotation else 2]

    def _check(self, check: Checker) -> None:
        super()._check(check)
        if not (
            check.number("the number of points", len(np.asarray(self.points)), 2, MAX_PATH_POINTS)
            and check_points(check, self.points)
        ):
            return
        points = np.asarray(self.points, float)
        spreads = np.linalg.svd(points - points[0], compute_uv=False)
        check.require(spreads[0] >= MIN_SIZE, "its path has no length. Move its points apart.")
        check.require(not self.is_closed or spreads[1] > 1e-6 * spreads[0], "its path is closed but straight. Open it.")
        check.require(
            self.normals is None
            or (np.shape(self.normals) == points.shape and np.isfinite(np.asarray(self.normals)).all()),
            "normals must be three numbers for each point.",
        )


@dataclass(eq=False, kw_only=True)
class Cylindrical(Joint):
    """Turns about Z and slides along it. With `reverse_slide`, travel counts along −Z, as in a mirror image."""

    turn: Axis = field(default_factory=Axis)
    slide: Axis = field(default_factory=Axis)
    screw: Screw | None = None
    reverse_slide: bool = False

    _held = ("XY", "XY")

    def _axes(self) -> dict[str, tuple[int, Axis]]:
        return {
            "turn": (records.TURN, self.turn),
            "slide": (records.SLIDE_BACK if self.reverse_slide else records.SLIDE, self.slide),
        }

    def _check(self, check: Checker) -> None:
        super()._check(check)
        _check_part(check, "screw", self.screw, Screw)


@dataclass(eq=False, kw_only=True)
class Ball(Joint):
    """Turns about a point. `cone` limits the angle between the two frames' Z, and `twist` the turn about it."""

    cone: Range | None = None
    twist: Range | None = None

    _held = ("XYZ", "")

    def _axes(self) -> dict[str, tuple[int, Axis]]:
        limits = {"cone": (records.SWING, self.cone), "twist": (records.TURN, self.twist)}
        return {name: (kind, Axis(range=limit)) for name, (kind, limit) in limits.items() if limit is not None}


class Lock(Joint):
    """Allows no motion."""

    _held = ("XYZ", "XYZ")


class AngularLock(Joint):
    """Allows no turning, and any translation."""

    _held = ("", "XYZ")


class Planar(Joint):
    """Slides in the XY plane, and turns about Z."""

    _held = ("Z", "XY")


class Universal(Joint):
    """A cross whose arms are the base's X and the body's Y. It passes on the turn of shafts along Z."""

    _held = ("XYZ", "Z")


@dataclass(eq=False, kw_only=True)
class Coupling(Controller):
    """Holds  follower = ratio · leader + offset  between two joints' positions. Forces are those on the follower.

    An axis needs naming only on a cylindrical joint. Enabled again, it engages where the two then are.
    """

    name: str = "Coupling"
    leader: Joint
    follower: Joint
    ratio: float = 1.0
    offset: float = 0.0
    leader_axis: Literal["turn", "slide"] | None = None
    follower_axis: Literal["turn", "slide"] | None = None

    __eq__, __hash__ = object.__eq__, object.__hash__
    _label = "coupling"
    _limits: ClassVar = {"ratio": (-1e9, 1e9), "offset": (-MAX_COORDINATE, MAX_COORDINATE)}

    def _sides(self) -> tuple[tuple[Joint, str | None], ...]:
        return (self.leader, self.leader_axis), (self.follower, self.follower_axis)

    def _check_joints(self, check: Checker, joints: set[Joint]) -> None:
        for joint, axis in self._sides():
            if check.require(joint in joints, "it couples a joint that is not in the model. Add that joint."):
                free = [name for name in joint._axes() if name in ("turn", "slide")]
                if check.require(free, f"{joint.name} has no axis to couple. Choose a joint that turns or slides."):
                    check.choice(f"the axis of {joint.name}", axis or (free[0] if len(free) == 1 else None), free)
        check.require(
            self.leader is not self.follower
            or (self.leader_axis and self.follower_axis and self.leader_axis != self.follower_axis),
            "it couples a joint to itself. Choose another leader.",
        )
