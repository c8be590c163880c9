"""The limits of a robot's servos, repaired where the file's would not let it stand or move."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ...solver import Problem
from ...solver.limits import MAX_FORCE, MAX_SPEED
from ..formats.robot import ONE_AXIS_TYPES, Joint, Robot
from .link_shapes import LinkShapes
from .loads import Load, servo_loads
from .masses import Masses

_FURTHEST = 1e6
# The sampled poses may just miss the worst one, and a servo at its very limit could not move.
_MARGIN = 1.05
# An estimated effort is twice the load, and enough for this much more in m/s² or rad/s².
_RESERVE, _ACCELERATION = 2.0, 10.0
# How briskly a servo must move what its limit was not chosen for: estimated masses, or a start outside a range.
_LEAST_ACCELERATION = 2.0


class Drive(NamedTuple):
    """None is no limit."""

    range: tuple[float, float] | None
    effort: float | None
    speed: float | None


def _range(joint: Joint, notes: list[Problem]) -> tuple[float, float] | None:
    if joint.type == "continuous":
        return None
    lower, upper = (min(max(end or 0.0, -_FURTHEST), _FURTHEST) for end in (joint.lower, joint.upper))
    if lower < upper or lower == upper != 0:
        return lower, upper
    if not joint.mimic:
        fault = "no range" if joint.lower is joint.upper is None else f"a range from {lower:g} to {upper:g}"
        notes.append(joint.place.note(f"joint {joint.name} has {fault}, so it moves without stops."))
    return None


def _speed(joint: Joint, notes: list[Problem]) -> float | None:
    if joint.velocity is not None and joint.velocity <= 0 and not joint.mimic:
        notes.append(
            joint.place.note(f"joint {joint.name} has a velocity limit of {joint.velocity:g}, so it gets none.")
        )
    return joint.velocity if 0 < (joint.velocity or 0) <= MAX_SPEED else None


def _links_that_move_at_once(
    robot: Robot, ranges: Mapping[str, tuple[float, float] | None], notes: list[Problem]
) -> set[str]:
    moved = set()
    for name, joint in robot.joints.items():
        lower, upper = (not joint.mimic and ranges.get(name)) or (0, 0)
        if start := min(max(0, lower), upper):
            notes.append(joint.place.note(f"joint {name} starts at zero, outside its range, and moves to {start:.4g}."))
        if start or joint.parent in moved:
            moved.add(joint.child)
    return moved


def _weakness(effort: float, load: Load, moves_at_once: bool) -> str | None:
    if effort <= 0:
        return ""
    if effort <= _MARGIN * load.needed:
        return f" and needs {float(f'{load.needed:.3g}'):g} to hold the robot up"
    if effort <= _LEAST_ACCELERATION * load.estimated_inertia:
        return ", too little for the estimated masses"
    if moves_at_once and effort <= load.needed + _LEAST_ACCELERATION * load.inertia:
        return ", too little to hold the robot as it moves into its ranges"
    return None


def _effort(
    joint: Joint, load: Load | None, moves_at_once: bool, may_raise: bool, notes: list[Problem]
) -> float | None:
    if joint.effort is None or joint.effort > MAX_FORCE / 2:
        return None
    if load is None or (weakness := _weakness(joint.effort, load, moves_at_once)) is None:
        return joint.effort if joint.effort > 0 else None
    unit = "N" if joint.type == "prismatic" else "N·m"
    fault = f"joint {joint.name} has an effort limit of {joint.effort:g} {unit}{weakness}"
    if not may_raise:
        notes.append(joint.place.note(f"{fault}, so it may give way."))
        return max(joint.effort, 0.0)
    drag = abs(joint.damping) * min(max(joint.velocity or 0, 0) or 1, _ACCELERATION)
    effort = float(f"{min(_RESERVE * load.most + _ACCELERATION * load.inertia + drag, MAX_FORCE / 2):.2g}")
    notes.append(joint.place.note(f"{fault}, so it gets {effort:g} {unit}."))
    return effort


def plan_drives(
    robot: Robot, shapes: Mapping[str, LinkShapes], masses: Masses, raise_efforts: bool, notes: list[Problem]
) -> dict[str, Drive]:
    """For each joint with one axis."""
    joints = {name: joint for name, joint in robot.joints.items() if joint.type in ONE_AXIS_TYPES}
    ranges = {name: _range(joint, notes) for name, joint in joints.items()}
    moved, loads = _links_that_move_at_once(robot, ranges, notes), servo_loads(robot, ranges, shapes, masses)
    for joint in robot.joints.values():
        if joint.type in ("floating", "planar", "spherical"):
            notes.append(joint.place.note(f"joint {joint.name} is {joint.type}, so it moves freely, without a servo."))
    return {
        name: Drive(
            ranges[name],
            _effort(joint, loads.get(name), joint.child in moved, raise_efforts, notes),
            _speed(joint, notes),
        )
        for name, joint in joints.items()
    }
