"""Reads and steers joints and couplings in a running simulation."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..math import poses
from ..problems import Checker, ModelError, Problem
from .builder import setting_names
from .feature import Joints
from .model import Coupling, Joint, Path

_SAME_AS = {"compliance": "stiffness", "stiffness": "compliance", "damping_time": "damping", "damping": "damping_time"}


# What is steered at every step. No other setting bears on whether these are valid.
_TARGETS = {"speed", "position", "voltage"}


def _are_valid_targets(declared: Any, settings: dict[str, Any]) -> bool:
    limits = getattr(declared, "_limits", {})
    return all(
        name in _TARGETS and name in limits and isinstance(value, float) and limits[name][0] <= value <= limits[name][1]
        for name, value in settings.items()
    )


def _checked(check: Checker, name: str, declared: Any, record: Any, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, with None for those that they replace."""
    names = setting_names(type(declared))
    for setting in settings:
        check.choice(f"a setting of its {name}", setting, names)
    check.raise_if_failed()
    settings = {_SAME_AS[setting]: None for setting in settings if setting in _SAME_AS} | settings
    present: dict[str, Any] = {setting: None if math.isnan(record[setting]) else record[setting] for setting in names}
    replace(declared, **(present | settings))._check(check)
    check.raise_if_failed()
    return settings


def _change(joints: Joints, owner: Joint | Coupling, axis: str, name: str, settings: dict[str, Any]) -> None:
    check = Checker(owner.name)
    check.require(
        (owner, axis, name) in joints.declared, f"it has no {name}. Give it one in the model, disabled if need be."
    )
    check.raise_if_failed()
    index, declared = joints.declared[owner, axis, name]
    record: Any = joints.arrays.controllers[index]
    if not _are_valid_targets(declared, settings):
        settings = _checked(check, name, declared, record, settings)
    for setting, value in settings.items():
        record[setting] = math.nan if value is None else value


class AxisHandle:
    """One free axis of a joint. Speeds and forces are means over the last substep.

    Each `set_` method changes any of the fields of that controller, from the next step on.
    """

    def __init__(self, joints: Joints, joint: Joint, lane: int) -> None:
        self._joints, self._joint, self._lane = joints, joint, lane
        self._index = joints.index_of[joint]

    def _read(self, name: str) -> Any:
        return self._joints.read(self._index, 1)[name][0]

    def _set(self, name: str, settings: dict[str, Any]) -> None:
        axes = self._joints.axis_names[self._index]
        _change(self._joints, self._joint, axes[self._lane] if axes else "", name, settings)

    @property
    def position(self) -> float:
        return float(self._read("positions")[self._lane])

    @property
    def speed(self) -> float:
        return float(self._read("speeds")[self._lane])

    @property
    def controller_force(self) -> float:
        """What all its controllers together exert along it."""
        return float(self._read("controller_forces")[self._lane])

    def set_range(self, **settings: Any) -> None:
        self._set("range", settings)

    def set_target_speed(self, **settings: Any) -> None:
        self._set("target_speed", settings)

    def set_target_position(self, **settings: Any) -> None:
        """The position is the one to reach by the end of the next step."""
        self._set("target_position", settings)

    def set_electric_motor(self, **settings: Any) -> None:
        self._set("electric_motor", settings)

    def set_friction(self, **settings: Any) -> None:
        self._set("friction", settings)


class JointHandle(AxisHandle):
    """Made by `Simulation.joint`. It stands for the joint's first axis too, and reads zero there if it has none."""

    def __init__(self, joints: Joints, joint: Joint) -> None:
        super().__init__(joints, joint, 0)
        self._record: Any = joints.arrays.joints[self._index]

    def axis(self, name: str) -> AxisHandle:
        """The names are turn and slide, and a ball joint's cone and twist if it has those limits."""
        names = self._joints.axis_names[self._index]
        if name not in names:
            raise ModelError(
                [Problem(self._joint.name, f"it has no axis {name!r}. It has {', '.join(names) or 'none'}.")]
            )
        return AxisHandle(self._joints, self._joint, names.index(name))

    @property
    def force(self) -> np.ndarray:
        """What the joint and its controllers exert on `body`, in the world."""
        return self._read("force")

    @property
    def torque(self) -> np.ndarray:
        """As `force`, about the joint's origin on `body`."""
        return self._read("torque")

    @property
    def is_broken(self) -> bool:
        return bool(self._record["is_broken"])

    @property
    def enabled(self) -> bool:
        """Enabled again, a joint closes gently. A broken one stays broken."""
        return bool(self._record["enabled"])

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._record["enabled"] = enabled
        self._joints.update_activity(self._index)

    def set_screw(self, **settings: Any) -> None:
        _change(self._joints, self._joint, "", "screw", settings)

    def set_base_frame(self, position: ArrayLike, orientation: ArrayLike) -> None:
        """Move the base's frame of the joint here, in the base's own frame, by the end of the next step."""
        check, world = Checker(self._joint.name), self._joints.world
        check.require(not isinstance(self._joint, Path), "a path has no base frame. Move its base instead.")
        check.pose(position, orientation)
        check.raise_if_failed()
        base = world.bodies[world.index_of(self._joint.base)]
        frame = poses.compose(
            poses.pose(base["origin_position"], base["origin_orientation"]), poses.pose(position, orientation)
        )
        self._record["next_anchor"], self._record["next_frame"] = frame[:3], frame[3:]
        self._record["is_frame_moving"] = self._joints.has_targets = True


class CouplingHandle:
    """Made by `Simulation.coupling`."""

    def __init__(self, joints: Joints, coupling: Coupling) -> None:
        self._joints, self._coupling = joints, coupling

    @property
    def force(self) -> float:
        """Along the follower's axis. The leader feels −ratio times as much."""
        row = self._joints.arrays.controllers["row"][self._joints.declared[self._coupling, "", "coupling"][0]]
        return float(self._joints.world.rows.system.rows["force"][row])

    def set(self, **settings: Any) -> None:
        """Change any of the coupling's numbers, or `enabled`, from the next step on."""
        _change(self._joints, self._coupling, "", "coupling", settings)
