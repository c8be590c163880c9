"""Turns a model's joints and couplings into records, and reserves their rows."""

from __future__ import annotations

import math
from dataclasses import fields
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..dynamics.state import DIRECT
from ..dynamics.world import World
from ..jit import zeros
from ..jit.records import field_types
from ..materials import SolveType
from ..math import poses
from ..model import Model
from . import records
from .controllers import AXIS_CONTROLLERS, Controller, Direction, Range
from .laws import elasticity
from .model import Coupling, Cylindrical, Distance, Joint, Path
from .paths import build_path
from .records import AxisRecord, ControllerRecord, JointArrays, JointRecord, PathNode

# A distance joint of no length would have no direction, so it stops at this share of its first one.
_SHORTEST = 0.02


def setting_names(kind: Any) -> list[str]:
    """The fields that a controller's dataclass shares with its record."""
    return [each.name for each in fields(kind) if each.name in field_types(ControllerRecord) and each.name != "leader"]


def _as_array(item: type, rows: list[dict[str, Any]]) -> Any:
    array = zeros(item, len(rows))
    for record, values in zip(array, rows, strict=True):
        for name, value in values.items():
            record[name] = math.nan if value is None else value
    return array


class JointBuilder:
    def __init__(self, model: Model, world: World) -> None:
        self._settings, self._world = model.settings, world
        self._joints: list[dict[str, Any]] = []
        self._axes: list[dict[str, Any]] = []
        self._controllers: list[dict[str, Any]] = []
        self._paths = [zeros(PathNode, 0)]
        self.axis_index: dict[tuple[Joint, str], int] = {}
        # By its owner, its axis and its name: where each controller is, and what it was declared as.
        self.declared: dict[tuple[Joint | Coupling, str, str], tuple[int, Controller]] = {}
        sides = np.array([(world.index_of(joint.base), world.index_of(joint.body)) for joint in model.joints])
        starts = poses.pose(world.bodies["position"][sides], world.bodies["orientation"][sides])
        declared = [(joint._base_frame(), (joint.position, joint.orientation)) for joint in model.joints]
        frames = poses.pose(*([[frame[part] for frame in pair] for pair in declared] for part in (0, 1)))
        local = poses.compose(poses.invert(starts), frames)
        for joint, *rest in zip(model.joints, sides.tolist(), starts, local, strict=True):
            self._add_joint(joint, *rest)
        for coupling in model.couplings:
            self._add_coupling(coupling)

    def arrays(self) -> JointArrays:
        tables = ((JointRecord, self._joints), (AxisRecord, self._axes), (ControllerRecord, self._controllers))
        joints, axes, controllers = (_as_array(*table) for table in tables)
        return JointArrays(joints, axes, controllers, np.concatenate(self._paths))

    def _defaults(self, is_angular: bool) -> dict[str, float]:
        kind = "angular" if is_angular else "linear"
        return {
            f"default_{name}": getattr(self._settings, f"{kind}_{name}")
            for name in ("compliance", "damping_time", "velocity_loss")
        }

    def _add_controller(self, kind: int, settings: Direction, axis: int, angular: list[bool], **more: Any) -> int:
        """Its rows go on the end of `angular`, and its `row` counts from there until the block is made."""
        is_angular = self._axes[axis]["kind"] <= records.SWING
        values = {"kind": kind, "axis": axis, "row": len(angular), "enabled": True, "max_speed": math.inf}
        values |= {name: getattr(settings, name) for name in setting_names(type(settings))} | self._defaults(is_angular)
        values |= {"response": math.inf, "slack": math.inf, "last_position": values.get("position", 0.0)}
        self._controllers.append(values | more)
        self._axes[axis]["has_rows"] = self._axes[more.get("leader", axis)]["has_rows"] = True
        angular += [is_angular] * (2 if kind == records.RANGE else 1)
        return len(self._controllers) - 1

    def _add_block(
        self, bodies: list[int], angular: list[bool], first_controller: int, solve_type: int
    ) -> tuple[int, int]:
        block = self._world.add_block(bodies, angular, solve_type)
        first_row = int(self._world.rows.system.blocks["first_row"][block])
        for controller in self._controllers[first_controller:]:
            controller["block"], controller["row"] = block, first_row + controller["row"]
        return block, first_row

    def _add_path(self, joint: Path, starts: np.ndarray, values: dict[str, Any], angular: list[bool]) -> None:
        to_base = poses.invert(starts[0])
        normals = None if joint.normals is None else poses.rotate(to_base[3:], np.asarray(joint.normals, float))
        nodes = build_path(poses.transform(to_base, np.asarray(joint.points, float)), normals, joint.is_closed)
        values |= {"first_node": sum(map(len, self._paths)), "node_count": len(nodes), "is_closed": joint.is_closed}
        self._paths.append(nodes)
        self._axes[-1]["origin"] = nodes["distance"][
            np.linalg.norm(nodes["point"] - poses.transform(to_base, np.array(joint.position, float)), axis=1).argmin()
        ]
        if not joint.is_closed:
            self._add_controller(
                records.RANGE, Range(), len(self._axes) - 1, angular, upper=nodes["distance"][-1], lower=0.0
            )

    def _add_joint(self, joint: Joint, sides: list[int], starts: np.ndarray, local: np.ndarray) -> None:
        held, first_axis, first_controller = joint._held_directions(), len(self._axes), len(self._controllers)
        angular, values = [direction >= 3 for direction in held], dict[str, Any]()
        for name, (kind, axis) in joint._axes().items():
            index = self.axis_index[joint, name] = len(self._axes)
            self._axes.append({"kind": kind, "joint": len(self._joints)})
            if isinstance(joint, Path):
                self._add_path(joint, starts, values, angular)
            elif isinstance(joint, Distance):
                length = self._axes[-1]["origin"] = math.dist(joint.position, joint._base_frame()[0])
                if axis._controllers():
                    self._add_controller(
                        records.RANGE, Range(lower=(_SHORTEST - 1) * length), index, angular, is_built_in=True
                    )
            for label, controller in axis._controllers().items():
                number = self._add_controller(list(AXIS_CONTROLLERS).index(label), controller, index, angular)
                self.declared[joint, name, label] = number, controller
        if isinstance(joint, Distance):
            self._add_controller(records.ROD, joint.translation[2] or Direction(), first_axis, angular)
        if isinstance(joint, Cylindrical) and joint.screw:
            number = self._add_controller(records.SCREW, joint.screw, first_axis + 1, angular, leader=first_axis)
            self.declared[joint, "", "screw"] = number, joint.screw
        block, first_row = self._add_block(
            sides, angular, first_controller, list(SolveType).index(joint.solve_type) or DIRECT
        )
        for row, direction in enumerate(held, first_row):
            self._fill_held_row(row, (*joint.translation, *joint.rotation)[direction] or Direction(), direction >= 3)
        values |= {"block": block, "held": sum(1 << direction for direction in held)}
        values |= {"first_axis": first_axis, "axis_count": len(self._axes) - first_axis}
        values |= {"first_controller": first_controller, "controller_count": len(self._controllers) - first_controller}
        values |= {"anchor_a": local[0, :3], "frame_a": local[0, 3:], "anchor_b": local[1, :3], "frame_b": local[1, 3:]}
        self._joints.append(
            values | {name: getattr(joint, name) for name in ("enabled", "break_force", "break_torque")}
        )

    def _fill_held_row(self, index: int, direction: Direction, is_angular: bool) -> None:
        row: Any = self._world.rows.system.rows[index]
        given = {name: getattr(direction, name) for name in setting_names(Direction)} | self._defaults(is_angular)
        settings: Any = SimpleNamespace(**{name: math.nan if value is None else value for name, value in given.items()})
        row["stiffness"], row["damping"] = elasticity(settings)
        row["min_force"] = -direction.max_force if direction.min_force is None else direction.min_force
        row["max_force"] = direction.max_force

    def _add_coupling(self, coupling: Coupling) -> None:
        leader, follower = (
            self.axis_index[joint, axis or next(iter(joint._axes()))] for joint, axis in coupling._sides()
        )
        angular: list[bool] = []
        number = self._add_controller(records.COUPLING, coupling, follower, angular, leader=leader)
        self.declared[coupling, "", "coupling"] = number, coupling
        bodies = (self._world.index_of(side) for joint, _ in coupling._sides() for side in (joint.base, joint.body))
        self._add_block(list(dict.fromkeys(bodies)), angular, number, DIRECT)
