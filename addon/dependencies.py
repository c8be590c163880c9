"""What an object's motion and driven values are computed from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from .animation import TRANSFORM_PATHS, drivers
from .transforms import own_constraints

_POSE_READINGS = (*TRANSFORM_PATHS, "matrix_", "dimensions")


def constraint_targets(constraint: Any) -> Iterator[bpy.types.Object]:
    holders = (constraint, *getattr(constraint, "targets", ()))
    found = (getattr(holder, name, None) for holder in holders for name in ("target", "pole_target", "space_object"))
    return (target for target in found if target is not None)


def _driver_targets(
    curves: Iterable[bpy.types.FCurve],
) -> Iterator[tuple[bpy.types.DriverVariable, bpy.types.DriverTarget]]:
    return (
        (variable, target) for curve in curves for variable in curve.driver.variables for target in variable.targets
    )


def poses_read_by_drivers(block: bpy.types.ID, paths: str | tuple[str, ...]) -> set[bpy.types.Object]:
    """The objects whose poses the drivers on these paths read, directly or through other drivers."""
    found: set[bpy.types.Object] = set()
    seen, waiting = set(), [(block, paths)]
    while waiting:
        block, paths = entry = waiting.pop()
        if entry in seen:
            continue
        seen.add(entry)
        for variable, target in _driver_targets(curve for curve in drivers(block) if curve.data_path.startswith(paths)):
            is_pose = variable.type != "SINGLE_PROP" or target.data_path.startswith(_POSE_READINGS)
            if is_pose and isinstance(target.id, bpy.types.Object):
                found.add(target.id)
            elif target.id is not None:
                waiting.append((target.id, target.data_path.rstrip("0123456789]").removesuffix("[")))
    return found


def pose_inputs(obj: bpy.types.Object) -> set[bpy.types.Object]:
    """The objects, other than its parent, whose poses move this one."""
    constraints = own_constraints(obj) + [
        each for bone in (obj.pose.bones if obj.pose else ()) for each in bone.constraints
    ]
    targets = {target for constraint in constraints for target in constraint_targets(constraint)}
    return (targets | poses_read_by_drivers(obj, (*TRANSFORM_PATHS, "constraints[", "pose."))) - {obj}


def all_pose_inputs(objects: Iterable[bpy.types.Object]) -> set[bpy.types.Object]:
    """These objects and all that their poses depend on."""
    found: set[bpy.types.Object] = set()
    waiting = list(objects)
    while waiting:
        obj = waiting.pop()
        if obj not in found:
            found.add(obj)
            waiting += pose_inputs(obj) | ({obj.parent} if obj.parent else set())
    return found


def reads_the_scene(blocks: Iterable[bpy.types.ID]) -> bool:
    """Whether a driver may read the scene itself, and so is right only when that scene's frame changes."""
    curves = [curve for block in blocks for curve in drivers(block)]
    return any(curve.driver.type == "SCRIPTED" and not curve.driver.is_simple_expression for curve in curves) or any(
        variable.type == "CONTEXT_PROP" or isinstance(target.id, bpy.types.Scene)
        for variable, target in _driver_targets(curves)
    )
