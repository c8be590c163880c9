"""Reads and steers a body in a running simulation."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from .bodies import Body, Motion
from .dynamics.world import World
from .limits import MAX_SPEED
from .math import poses
from .problems import Checker


class BodyHandle:
    """Made by `Simulation.body`. Velocities are in the world, and are means over the last substep."""

    def __init__(self, world: World, body: Body) -> None:
        self._name = body.name
        self._is_static = body.motion == Motion.STATIC
        self._record = world.bodies[world.index_of(body)]

    def _pose(self) -> np.ndarray:
        record = self._record
        origin = poses.pose(record["origin_position"], record["origin_orientation"])
        return poses.compose(poses.pose(record["position"], record["orientation"]), origin)

    @property
    def position(self) -> np.ndarray:
        return self._pose()[:3]

    @property
    def orientation(self) -> np.ndarray:
        return self._pose()[3:]

    @property
    def center_of_mass(self) -> np.ndarray:
        """In the world."""
        return np.array(self._record["position"])

    @property
    def velocity(self) -> np.ndarray:
        """Of the centre of mass."""
        return np.array(self._record["last_velocity"])

    @velocity.setter
    def velocity(self, velocity: ArrayLike) -> None:
        self._set_speed("last_velocity", "velocity", velocity)

    @property
    def angular_velocity(self) -> np.ndarray:
        return np.array(self._record["last_spin"])

    @angular_velocity.setter
    def angular_velocity(self, angular_velocity: ArrayLike) -> None:
        self._set_speed("last_spin", "angular velocity", angular_velocity)

    @property
    def motion(self) -> Motion:
        """A body may change between dynamic and kinematic at any step. It keeps its velocity."""
        return Motion.DYNAMIC if self._record["is_dynamic"] else Motion.STATIC if self._is_static else Motion.KINEMATIC

    @motion.setter
    def motion(self, motion: Motion) -> None:
        motion = Motion(motion)
        if motion == self.motion:
            return
        check = Checker(self._name)
        check.require(not self._is_static and motion != Motion.STATIC, "only the model can make a body static or not.")
        check.require(
            motion != Motion.DYNAMIC or self._is_static or self._record["may_be_dynamic"],
            "it cannot become dynamic. Give it a mass, and no plane or triangle mesh.",
        )
        check.raise_if_failed()
        self._record["is_dynamic"], self._record["has_target"] = motion == Motion.DYNAMIC, False

    def _set_speed(self, field: str, label: str, value: ArrayLike) -> None:
        check = Checker(self._name)
        check.require(not self._is_static, "a static body cannot move. Make it kinematic in the model.")
        check.vector(label, value, -MAX_SPEED, MAX_SPEED)
        check.raise_if_failed()
        self._record[field], self._record["has_target"] = value, False
