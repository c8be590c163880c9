"""What moves an object, and how its matrix divides into a rigid pose and a stretch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import bpy
from mathutils import Matrix, Quaternion, Vector

from .animation import TRANSFORM_PATHS, find_slot, is_animated, slot_curves
from .properties import bake_record, has_baked_keys
from .rest_pose import rest_basis

PLAYBACK_CONSTRAINT = "Drawbar Playback"
BAKE_CONSTRAINT = "Drawbar Bake"


def lineage(obj: bpy.types.Object | None) -> Iterator[bpy.types.Object]:
    """The object, its parent, and so on."""
    while obj is not None:
        yield obj
        obj = obj.parent


def own_constraints(obj: bpy.types.Object | bpy.types.PoseBone) -> list[bpy.types.Constraint]:
    """The user's constraints that are switched on."""
    ours = (PLAYBACK_CONSTRAINT, BAKE_CONSTRAINT)
    return [constraint for constraint in obj.constraints if constraint.enabled and not constraint.name.startswith(ours)]


def constraint_helpers(objects: Iterable[bpy.types.Object | bpy.types.PoseBone], name: str) -> set[bpy.types.Object]:
    """The targets of these objects' constraints of that name, and the targets' parents."""
    targets = (getattr(obj.constraints.get(name), "target", None) for obj in objects)
    return {link for target in targets for link in lineage(target)}


def has_plain_parent(obj: bpy.types.Object) -> bool:
    """False if it rides on a bone, on vertices or on a path."""
    return obj.parent is None or (
        obj.parent_type in {"OBJECT", "ARMATURE", "LATTICE"} and not getattr(obj.parent.data, "use_path", False)
    )


def moves_in_parent(obj: bpy.types.Object) -> bool:
    return is_animated(obj, TRANSFORM_PATHS) or bool(own_constraints(obj)) or not has_plain_parent(obj)


def _is_still_under_bake(obj: bpy.types.Object) -> bool:
    if not has_baked_keys(obj):
        return False
    record = bake_record(obj)
    original = slot_curves(record.original_action, find_slot(record.original_action, record.original_slot))
    is_keyed = any(curve.data_path in TRANSFORM_PATHS for curve in original)
    return not (is_keyed or record.muted or is_animated(obj, "scale"))


def still_matrix(obj: bpy.types.Object) -> Matrix | None:
    """The authored world matrix, or None if it takes an evaluation to know it."""
    matrix = Matrix.Identity(4)
    for link in lineage(obj):
        if _is_still_under_bake(link):
            matrix = rest_basis(link) @ matrix
        elif moves_in_parent(link):
            return None
        else:
            matrix = link.matrix_basis @ matrix
        if link.parent:
            matrix = link.matrix_parent_inverse @ matrix
    return matrix


def axes(matrix: Matrix) -> list[Vector]:
    """Where the matrix takes the X, Y and Z axes."""
    columns: Any = matrix.to_3x3().col
    return list(columns)


def rigid_part(matrix: Matrix) -> Matrix:
    """The frame with the matrix's origin and Z axis. Scale, shear and a mirrored X are left out."""
    _, y, z = axes(matrix)
    z = z.normalized()
    x = cast(Vector, y.cross(z)).normalized()
    if x.length_squared == 0.0:
        return Matrix.Translation(matrix.translation[:])
    return Matrix.LocRotScale(
        matrix.translation[:], Matrix((x[:], cast(Vector, z.cross(x))[:], z[:])).transposed(), None
    )


def stretch_part(matrix: Matrix) -> Matrix:
    """S such that  matrix = rigid_part(matrix) @ S."""
    return (rigid_part(matrix).to_3x3().transposed() @ matrix.to_3x3()).to_4x4()


def pose_in_si(
    rigid: Matrix, metres_per_unit: float
) -> tuple[tuple[float, float, float], tuple[float, float, float, float]]:
    origin, turn = rigid.translation, rigid.to_quaternion()
    position = (origin.x * metres_per_unit, origin.y * metres_per_unit, origin.z * metres_per_unit)
    return position, (turn.w, turn.x, turn.y, turn.z)


def pose_matrix(pose: Sequence[float]) -> Matrix:
    return Matrix.LocRotScale(pose[:3], Quaternion(pose[3:]), None)
