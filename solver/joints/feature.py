"""Builds a model's joints into a world."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import fields
from typing import Any

import numpy as np

from ..dynamics.feature import Feature
from ..dynamics.world import World
from ..jit import zeros
from ..math import poses
from ..model import Model
from .kernels import write_joint_rows
from .records import CONTROLLER_ROWS, TURNS, JointRecord


class Joints(Feature):
    kernels = (write_joint_rows,)

    @staticmethod
    def is_used_by(model: Model) -> bool:
        return bool(model.joints)

    def __init__(self, model: Model, world: World) -> None:
        self.world = world
        self.index_of = {joint: index for index, joint in enumerate(model.joints)}
        self.records = zeros(JointRecord, len(model.joints))
        sides = np.array([(world.index_of(joint.base), world.index_of(joint.body)) for joint in model.joints])
        for record, joint, (base, body) in zip(self.records, model.joints, sides, strict=True):
            record["held_translations"], record["held_rotations"] = joint._held
            record["free_axis"] = joint._free_axis
            record["range_lower"], record["range_upper"] = -np.inf, np.inf
            controllers = {name: controller for name, controller in joint._controllers().items() if controller}
            for name, controller in controllers.items():
                for setting in fields(controller):
                    record[f"{name}_{setting.name}"] = getattr(controller, setting.name)
            angular = [False] * joint._held[0] + [True] * joint._held[1]
            angular += [joint._free_axis == TURNS] * (CONTROLLER_ROWS if controllers else 0)
            record["block"] = world.add_block((base, body), angular)
            if not joint.collide:
                world.exclude_pair(base, body)
        frames = poses.pose([joint.position for joint in model.joints], [joint.orientation for joint in model.joints])
        for side, bodies in zip("ab", world.bodies[sides.T], strict=True):
            local = poses.compose(poses.invert(poses.pose(bodies["position"], bodies["orientation"])), frames)
            self.records[f"anchor_{side}"], self.records[f"frame_{side}"] = local[:, :3], local[:, 3:]

    def state(self) -> Iterator[Any]:
        yield self.records

    def write_rows(self) -> None:
        write_joint_rows(self.world.bodies, self.records, self.world.rows.system, self.world.clock, False)

    def look_ahead(self) -> None:
        write_joint_rows(self.world.bodies, self.records, self.world.rows.system, self.world.clock, True)
