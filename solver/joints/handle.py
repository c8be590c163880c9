"""Reads and steers a joint in a running simulation."""

from __future__ import annotations

from dataclasses import fields, replace
from typing import Any

import numpy as np

from ..math import poses
from ..problems import Checker
from .feature import Joints
from .model import Joint
from .records import TURNS


class JointHandle:
    """Made by `Simulation.joint`. Speeds and forces are means over the last substep."""

    def __init__(self, joints: Joints, joint: Joint) -> None:
        self._joint = joint
        self._world = joints.world
        self._record = joints.records[joints.index_of[joint]]
        self._controllers = {name: controller for name, controller in joint._controllers().items() if controller}

    @property
    def position(self) -> float:
        """Along the free axis; zero for a joint without one."""
        return float(self._record["position"])

    @property
    def speed(self) -> float:
        if not self._record["free_axis"]:
            return 0.0
        base, body = (self._world.bodies[self._world.index_of(side)] for side in (self._joint.base, self._joint.body))
        axis = poses.rotate(poses.multiply(base["orientation"], self._record["frame_a"]), np.array([0.0, 0.0, 1.0]))
        if self._record["free_axis"] == TURNS:
            return float((body["last_spin"] - base["last_spin"]) @ axis)
        arm = poses.rotate(body["orientation"], self._record["anchor_b"])
        own = body["last_velocity"] + np.cross(body["last_spin"], arm)
        carried = base["last_velocity"] + np.cross(base["last_spin"], body["position"] + arm - base["position"])
        return float((own - carried) @ axis)

    @property
    def force(self) -> np.ndarray:
        """What the joint and its controllers exert on `body`, in the world."""
        return self._world.rows.wrench(self._record["block"], slot=1)[:3]

    @property
    def torque(self) -> np.ndarray:
        """As `force`, about the joint's origin on `body`."""
        return self._world.rows.wrench(self._record["block"], slot=1)[3:]

    def set_range(self, **settings: Any) -> None:
        """Change any of the fields of the joint's `Range`, from the next step on."""
        self._set("range", settings)

    def set_target_speed(self, **settings: Any) -> None:
        """Change any of the fields of the joint's `TargetSpeed`, from the next step on."""
        self._set("target_speed", settings)

    def set_spring(self, **settings: Any) -> None:
        """Change any of the fields of the joint's `Spring`, from the next step on."""
        self._set("spring", settings)

    def _set(self, name: str, settings: dict[str, Any]) -> None:
        check = Checker(self._joint.name)
        check.require(name in self._controllers, f"it has no {name}. Give it one in the model, disabled if need be.")
        check.raise_if_failed()
        declared = self._controllers[name]
        present = {setting.name: self._record[f"{name}_{setting.name}"] for setting in fields(declared)}
        changed = replace(declared, **(present | settings))
        changed._check(check)
        check.raise_if_failed()
        for setting, value in settings.items():
            self._record[f"{name}_{setting}"] = value
