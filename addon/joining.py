"""Makes and removes joints."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

import bpy
from mathutils import Matrix, Vector

from ..solver.problems import Checker
from .dependencies import all_pose_inputs
from .properties import is_body, is_drawn, is_joint, joint_settings
from .properties.joint import JOINT_TYPES
from .rigging import add_body, check_choice, checker_for, prepare_scene, require_kind
from .sampling import start_matrices
from .transforms import axes, lineage, rigid_part
from .units import metres_per_unit

JointType = Literal[
    "HINGE", "PRISMATIC", "CYLINDRICAL", "BALL", "UNIVERSAL", "PLANE", "DISTANCE", "PATH", "ANGULAR_LOCK", "LOCK"
]


def matrices_at_start(objects: Iterable[bpy.types.Object | None]) -> dict[bpy.types.Object, Matrix]:
    wanted = [obj for obj in objects if obj]
    return start_matrices(bpy.context.scene, list(all_pose_inputs(wanted)), wanted)


def link_beside(obj: bpy.types.Object, neighbour: bpy.types.Object) -> None:
    """Not in a collection that is outside the scene, as that of Blender's own rigid bodies is."""
    root = bpy.context.scene.collection
    homes = (home for home in neighbour.users_collection if home == root or home in root.children_recursive)
    next((home for home in homes if home.is_editable and not home.override_library), root).objects.link(obj)


def _add_empty(name: str, matrix: Matrix, body: bpy.types.Object, base: bpy.types.Object | None) -> bpy.types.Object:
    empty = bpy.data.objects.new(name, None)
    link_beside(empty, body)
    empty.empty_display_type, empty.show_in_front = "SINGLE_ARROW", True
    empty.empty_display_size = 0.5 * max(body.dimensions[:]) or 0.5 / metres_per_unit(bpy.context.scene)
    empty.location, empty.rotation_euler = matrix.translation, matrix.to_euler()
    if base:  # so that it rides along, on screen and when the rig is moved
        empty.parent, empty.matrix_parent_inverse = base, matrices_at_start([base])[base].inverted_safe()
    return empty


def add_joint(
    type: JointType,
    body: bpy.types.Object,
    base: bpy.types.Object | None = None,
    *,
    location: Sequence[float] | None = None,
    axis: Literal["X", "Y", "Z"] | Sequence[float] = "Z",
    base_location: Sequence[float] | None = None,
    name: str | None = None,
) -> bpy.types.Object:
    """Join `body` to `base`, or to the world, making them bodies if they are not. Returns the joint's empty.

    `location` is in the world at the start, and defaults to the body's origin. `axis` is one of the
    body's own, or a direction in the world. With `base_location` the base gets a frame of its own
    there, which is the far end of a distance joint. The base of a path is its curve.
    """
    for side in (body, base or body):
        require_kind(side, bpy.types.Object)
    name, curve = name or f"{body.name} {str(type).replace('_', ' ').title()}", base if type == "PATH" else None
    check = Checker(name)
    check_choice(check, "the joint type", type, JOINT_TYPES)
    if type == "PATH" and check.require(curve and curve.type == "CURVE", "a path needs a curve. Give one as the base."):
        base = next(filter(is_body, lineage(curve)), None)
    check.require(
        type != "DISTANCE" or base or base_location is not None,
        "its far end is missing. Give a base or a base location.",
    )
    check.require(body != base, f"it would join {body.name} to itself. Choose another base, or none for the world.")
    for label, point in (("location", location), ("base location", base_location)):
        if point is not None:
            check.vector(label, point, -1e30, 1e30)
    if isinstance(axis, str):
        check_choice(check, "axis", axis, (), "X", "Y", "Z")
    elif check.vector("axis", axis, -1e30, 1e30):
        check.require(any(axis), "its axis is zero. Give a direction.")
    newcomers = [side for side in (body, base) if side and not is_body(side)]
    check.require(
        not any(map(is_drawn, newcomers)),
        "it cannot hold a wire, a cable or a track, or a terrain. Use their nodes or wheels, or the world, instead.",
    )
    check.problems += [problem for side in newcomers for problem in checker_for(side).problems]
    check.raise_if_failed()
    for side in newcomers:
        add_body(side)

    start = matrices_at_start([body])[body]
    direction = axes(start)["XYZ".index(axis)] if isinstance(axis, str) else Vector(axis)
    rotation = Vector((0, 0, 1)).rotation_difference(direction)
    frame = Matrix.LocRotScale(start.translation[:] if location is None else location, rotation, None)
    joint = _add_empty(name, frame, body, base)
    settings = joint_settings(joint)
    settings.enabled, settings.type, settings.body, settings.path = True, type, body, curve
    settings.base, settings.to_world = base, base is None
    if base_location is not None:
        settings.base_frame = _add_empty(f"{name} Base", Matrix.LocRotScale(base_location, rotation, None), body, base)
    prepare_scene(joint)
    return joint


def separate_frames(joint: bpy.types.Object) -> bpy.types.Object:
    """Give the base a frame of its own, to be moved or animated, and return that empty."""
    check = checker_for(joint)
    check.require(is_joint(joint) and joint_settings(joint).body, "it is not a joint with a body. Make it one first.")
    check.raise_if_failed()
    settings = joint_settings(joint)
    if settings.base_frame is None:
        base = None if settings.to_world else settings.base
        now = base if base and settings.type == "DISTANCE" else joint
        settings.base_frame = _add_empty(
            f"{joint.name} Base", rigid_part(matrices_at_start([now])[now]), settings.body, base
        )
        joint.update_tag()
    return settings.base_frame


def remove_joint(joint: bpy.types.Object) -> None:
    """Deletes the joint's empty, unless it is also a body or has geometry or children."""
    checker_for(joint).raise_if_failed()
    if joint.type == "EMPTY" and not joint.children and not is_body(joint) and is_joint(joint):
        bpy.data.objects.remove(joint)
    else:
        settings = joint_settings(joint)
        settings.enabled = False
        settings.body = settings.base = settings.base_frame = settings.path = settings.coupling.leader = None
        joint.update_tag()
