"""Reads and steers a body in a running simulation."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .bodies import Body, Motion
from .dynamics.world import World
from .limits import MAX_COORDINATE, MAX_FORCE, MAX_SPEED
from .math import poses
from .problems import Checker
from .shapes.base import Shape


class BodyHandle:
    """Made by `Simulation.body`. Velocities are in the world, and are means over the last substep."""

    def __init__(self, world: World, body: Body) -> None:
        self._name = body.name
        self._is_static = body.motion == Motion.STATIC
        self._world, self._index = world, world.index_of(body)

    @property
    def _record(self) -> Any:
        if self._world.bodies["idle_run"][self._index]:
            self._world.refresh()
        return self._world.bodies[self._index]

    def _disturbed(self) -> Any:
        self._world.disturb(self._index)
        return self._record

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
        is_dynamic = self._record["is_dynamic"] or self._record["is_resting"]
        return Motion.DYNAMIC if is_dynamic else Motion.STATIC if self._is_static else Motion.KINEMATIC

    @motion.setter
    def motion(self, motion: Motion) -> None:
        motion = Motion(motion)
        if motion == self.motion:
            return
        check = Checker(self._name)
        check.require(not self._is_static and motion != Motion.STATIC, "only the model can make a body static or not.")
        check.require(
            motion != Motion.DYNAMIC or self._is_static or self._record["may_be_dynamic"],
            "it cannot become dynamic. Give it a mass, and no plane or height field.",
        )
        check.raise_if_failed()
        record = self._disturbed()
        record["is_dynamic"], record["has_target"] = motion == Motion.DYNAMIC, False

    @property
    def force(self) -> np.ndarray:
        """As `Body.force`. It acts until it is changed."""
        return np.array(self._record["loads"][:3])

    @force.setter
    def force(self, force: ArrayLike) -> None:
        self._set_loads(slice(0, 3), self._checked("force", force, MAX_FORCE))

    @property
    def torque(self) -> np.ndarray:
        return np.array(self._record["loads"][3:])

    @torque.setter
    def torque(self, torque: ArrayLike) -> None:
        self._set_loads(slice(3, 6), self._checked("torque", torque, MAX_FORCE))

    def apply_impulse(
        self,
        impulse: ArrayLike = (0, 0, 0),
        *,
        point: ArrayLike | None = None,
        angular: ArrayLike = (0, 0, 0),
        is_local: bool = False,
    ) -> None:
        """In N·s and N·m·s, at the centre of mass unless a `point` of the world is given. Only a dynamic body gives.

        Both are in the world, or with `is_local` along the body's axes.
        """
        linear, turning = (
            self._checked("impulse", impulse, MAX_FORCE),
            self._checked("angular impulse", angular, MAX_FORCE),
        )
        if is_local:
            linear, turning = poses.rotate(self.orientation, np.array([linear, turning]))
        if point is not None:
            turning = turning + np.cross(self._checked("point", point, MAX_COORDINATE) - self.center_of_mass, linear)
        record = self._disturbed() if linear.any() or turning.any() else self._record
        if record["is_dynamic"]:
            axes, free = poses.to_matrix(record["orientation"]), record["freedom"][3:] > 0
            inertia = (axes * record["inertia"]) @ axes.T
            record["last_velocity"] += linear * record["freedom"][:3] / record["mass"]
            record["last_spin"][free] += np.linalg.solve(inertia[np.ix_(free, free)], turning[free])

    def set_shape_enabled(self, shape: Shape, enabled: bool) -> None:
        self._set_on_shape(shape, "is_enabled", bool(enabled))

    def set_surface_velocity(self, shape: Shape, velocity: ArrayLike) -> None:
        """As `Shape.surface_velocity`."""
        self._set_on_shape(shape, "surface_velocity", self._checked("surface velocity", velocity, MAX_SPEED))

    def _set_loads(self, lanes: slice, values: np.ndarray) -> None:
        if (self._record["loads"][lanes] != values).any():
            record = self._disturbed()
            record["loads"][lanes], record["is_loaded"] = values, True

    def _set_on_shape(self, shape: Shape, field: str, value: Any) -> None:
        colliders = self._world.detector.colliders
        first, end = np.searchsorted(colliders["body"], (self._index, self._index + 1))
        own = [index for index in range(first, end) if self._world.collider_shapes[index] is shape]
        check = Checker(self._name)
        check.require(own, "that shape is not one of its own.")
        check.raise_if_failed()
        if (colliders[field][own] != value).any():
            self._disturbed()
            colliders[field][own] = value

    def _checked(self, label: str, value: ArrayLike, limit: float) -> np.ndarray:
        check = Checker(self._name)
        check.vector(label, value, -limit, limit)
        check.raise_if_failed()
        return np.array(value, float)

    def _set_speed(self, field: str, label: str, value: ArrayLike) -> None:
        check = Checker(self._name)
        check.require(not self._is_static, "a static body cannot move. Make it kinematic in the model.")
        check.vector(label, value, -MAX_SPEED, MAX_SPEED)
        check.raise_if_failed()
        record = self._disturbed() if (self._record[field] != value).any() else self._record
        record[field], record["has_target"] = value, False
