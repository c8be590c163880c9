"""A model's joints in a world."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..jit import zeros
from ..model import Model
from .builder import JointBuilder
from .kernels import begin_joint_step, seat_on_paths, write_joint_rows
from .readings import break_joints, read_joints
from .records import TARGET_POSITION, JointReading

_JOINTS_PER_THREAD = 200


class Joints(Feature):
    kernels = (write_joint_rows, begin_joint_step, seat_on_paths, break_joints, read_joints)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.joints)

    def __init__(self, model: Model, world: World) -> None:
        builder = JointBuilder(model, world)
        self.world, self.arrays, self.declared = world, builder.arrays(), builder.declared
        self.index_of = {joint: index for index, joint in enumerate(model.joints)}
        self.axis_names = [list(joint._axes()) for joint in model.joints]
        self._threads = len(model.joints) // _JOINTS_PER_THREAD
        self.has_targets = bool((self.arrays.controllers["kind"] == TARGET_POSITION).any())
        self._can_break = any(min(joint.break_force, joint.break_torque) < math.inf for joint in model.joints)
        self._kept_apart = [
            None if joint.collide else (world.index_of(joint.base), world.index_of(joint.body))
            for joint in model.joints
        ]
        self.arrays.joints["is_acting"] = self.arrays.joints["enabled"]
        for pair, joint in zip(self._kept_apart, model.joints, strict=True):
            if pair:
                world.exclude_pair(*pair, is_active=joint.enabled)
        seat_on_paths(world.bodies, self.arrays, world.rows.system)

    def state(self) -> Iterator[Any]:
        yield from self.arrays

    def update_activity(self, index: int) -> None:
        record: Any = self.arrays.joints[index]
        is_acting = bool(record["enabled"] and not record["is_broken"])
        if is_acting != record["is_acting"] and (pair := self._kept_apart[index]):
            self.world.switch_exclusion(*pair, is_active=is_acting)
        record["is_acting"] = is_acting

    def read(self, first: int, count: int) -> Any:
        readings = zeros(JointReading, count)
        read_joints(self.world.bodies, self.arrays, self.world.rows.system, first, readings)
        return readings

    def begin_step(self) -> None:
        if self.has_targets:
            begin_joint_step(self.arrays, self.world.rows.system, self.world.step_length)

    def write_rows(self) -> None:
        rows = self.world.rows
        self.world.team.run(
            self._threads, write_joint_rows, rows.bodies, self.arrays, rows.system, self.world.clock, False
        )

    def look_ahead(self) -> None:
        rows = self.world.rows
        self.world.team.run(
            self._threads, write_joint_rows, rows.bodies, self.arrays, rows.system, self.world.clock, True
        )

    def rejects_substep(self) -> bool:
        broken = break_joints(self.arrays, self.world.rows.system, self.world.clock) if self._can_break else -1
        if broken >= 0:
            self.update_activity(broken)
        return broken >= 0

    def restore(self, growing_state: list[Any]) -> None:
        self.has_targets |= bool(self.arrays.joints["is_frame_moving"].any())
