"""Makes objects bodies and joints."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import bpy
import numpy as np
from mathutils import Vector

from ..solver.limits import MAX_MASS, MIN_MASS
from ..solver.problems import Checker
from .bake.objects import discard, lift
from .dependencies import all_pose_inputs
from .parts import GEOMETRY_TYPES, parts_by_body
from .playback.display import detach
from .properties import body_settings, is_baked, is_body, is_joint, joint_settings, object_settings
from .properties.body import MOTIONS
from .properties.joint import JOINT_TYPES
from .properties.shape import SHAPE_TYPES, DrawbarShape
from .sampling import start_matrices
from .transforms import axes, lineage, moves_in_parent
from .units import metres_per_unit
from .versions import mark_version

MotionName = Literal["AUTO", "DYNAMIC", "KINEMATIC", "STATIC"]
ShapeType = Literal[
    "AUTO",
    "BOX",
    "SPHERE",
    "CAPSULE",
    "CYLINDER",
    "CONE",
    "HOLLOW_CYLINDER",
    "HOLLOW_CONE",
    "PLANE",
    "HEIGHT_FIELD",
    "CONVEX_HULL",
    "MESH",
    "DECOMPOSITION",
    "DISTANCE_FIELD",
]
JointType = Literal["HINGE", "PRISMATIC", "BALL", "LOCK"]


def _check_choice(check: Checker, label: str, value: str, items: Sequence[tuple[Any, ...]], *more: str) -> None:
    names = [*more, *(item[0] for item in items)]
    check.require(value in names, f"{label} is {value!r}. Choose from {', '.join(names)}.")


def _checker_for(obj: bpy.types.Object) -> Checker:
    check = Checker(obj.name)
    check.require(obj.is_editable, "it is linked from another file. Make a library override first.")
    return check


def _prepare_scene(obj: bpy.types.Object) -> None:
    scene = bpy.context.scene
    mark_version(scene, [obj])
    # Without it, a render from the window could not read animation for the simulation.
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True
    obj.update_tag()


def _guess_motion(obj: bpy.types.Object) -> str:
    if any(map(moves_in_parent, lineage(obj))) and not is_baked(obj):
        return "KINEMATIC"
    is_generated = obj.modifiers or obj.type in GEOMETRY_TYPES - {"MESH"}
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()) if is_generated else obj
    size = np.ptp(np.array(shown.bound_box), axis=0)
    return "STATIC" if size.max() > 0 and size.min() <= 1e-6 * size.max() else "DYNAMIC"


def add_shape(
    obj: bpy.types.Object, type: ShapeType = "AUTO", *, source: bpy.types.Object | None = None
) -> DrawbarShape:
    """Add a shape that fits `source`, else the body's geometry, else a unit box. Returns its settings."""
    check = _checker_for(obj)
    check.require(is_body(obj), "it is not a body. Make it one first.")
    _check_choice(check, "the shape type", type, SHAPE_TYPES)
    check.raise_if_failed()
    body = body_settings(obj)
    shape = body.shapes.add()
    shape.name, shape.type, shape.source = (source or obj).name, type, source
    shape.fit = "OBJECT" if source else "SELF" if obj.type in GEOMETRY_TYPES else "MANUAL"
    body.active_shape_index = len(body.shapes) - 1
    obj.update_tag()
    return shape


def remove_shape(obj: bpy.types.Object, index: int) -> None:
    body, check = body_settings(obj), _checker_for(obj)
    check.require(0 <= index < len(body.shapes), f"it has no shape number {index}.")
    check.raise_if_failed()
    body.shapes.remove(index)
    body.active_shape_index = max(0, min(body.active_shape_index, len(body.shapes) - 1))
    obj.update_tag()


def add_body(
    obj: bpy.types.Object, motion: MotionName = "AUTO", *, shape: ShapeType | None = "AUTO", mass: float | None = None
) -> Any:
    """Make an object a body, or change the motion of one that is. Returns `obj.drawbar.body`.

    AUTO makes an animated object kinematic, a flat one static and any other dynamic. An object
    without geometry gets a shape for each part parented to it. `shape=None` adds none. `mass` is in kg.
    """
    check = _checker_for(obj)
    _check_choice(check, "motion", motion, MOTIONS, "AUTO")
    _check_choice(check, "the shape type", shape or "AUTO", SHAPE_TYPES)
    if mass is not None:
        check.number("mass", mass, MIN_MASS, MAX_MASS, "kg")
    check.raise_if_failed()
    body = body_settings(obj)
    if motion != "AUTO" or not body.enabled:
        body.motion = _guess_motion(obj) if motion == "AUTO" else motion
    if not body.enabled:
        body.enabled = True
        if shape and not body.shapes:
            for source in [None] if obj.type in GEOMETRY_TYPES else parts_by_body(obj.children_recursive).get(obj, []):
                add_shape(obj, shape, source=source)
        body.use_mass = not body.shapes
    if mass is not None:
        body.use_mass, body.mass = True, mass
    _prepare_scene(obj)
    return body


def remove_body(obj: bpy.types.Object) -> None:
    """Also clears the object's bake. Joints that refer to it stay, and are reported."""
    _checker_for(obj).raise_if_failed()
    if is_baked(obj):
        lift(obj)
        discard([obj])
    detach([obj])
    body_settings(obj).shapes.clear()
    body_settings(obj).enabled = False
    object_settings(obj).property_unset("body")
    obj.update_tag()


def add_joint(
    type: JointType,
    body: bpy.types.Object,
    base: bpy.types.Object | None = None,
    *,
    location: Sequence[float] | None = None,
    axis: Literal["X", "Y", "Z"] | Sequence[float] = "Z",
    name: str | None = None,
) -> bpy.types.Object:
    """Join `body` to `base`, or to the world, making them bodies if they are not. Returns the joint's empty.

    `location` is in the world at the start, and defaults to the body's origin. `axis` is one of the
    body's own, or a direction in the world.
    """
    name, sides = name or f"{body.name} {type.title()}", [body] if base is None else [body, base]
    check = Checker(name)
    _check_choice(check, "the joint type", type, JOINT_TYPES)
    check.require(body != base, f"it would join {body.name} to itself. Choose another base, or none for the world.")
    if location is not None:
        check.vector("location", location, -1e30, 1e30)
    if isinstance(axis, str):
        _check_choice(check, "axis", axis, (), "X", "Y", "Z")
    elif check.vector("axis", axis, -1e30, 1e30):
        check.require(any(axis), "its axis is zero. Give a direction.")
    check.problems += [problem for side in sides if not is_body(side) for problem in _checker_for(side).problems]
    check.raise_if_failed()
    for side in sides:
        if not is_body(side):
            add_body(side)

    scene = bpy.context.scene
    matrices = start_matrices(scene, list(all_pose_inputs(sides)), sides)
    joint = bpy.data.objects.new(name, None)
    homes = (home for home in body.users_collection if home.is_editable and not home.override_library)
    next(homes, scene.collection).objects.link(joint)
    joint.empty_display_type, joint.show_in_front = "SINGLE_ARROW", True
    joint.empty_display_size = 0.5 * max(body.dimensions[:]) or 0.5 / metres_per_unit(scene)
    joint.location = matrices[body].translation if location is None else Vector(location)
    direction = axes(matrices[body])["XYZ".index(axis)] if isinstance(axis, str) else Vector(axis)
    joint.rotation_euler = Vector((0, 0, 1)).rotation_difference(direction).to_euler()
    if base:  # so that it rides along, on screen and when the rig is moved
        joint.parent, joint.matrix_parent_inverse = base, matrices[base].inverted_safe()
    settings = joint_settings(joint)
    settings.enabled, settings.type, settings.body, settings.base, settings.to_world = (
        True,
        type,
        body,
        base,
        base is None,
    )
    _prepare_scene(joint)
    return joint


def remove_joint(joint: bpy.types.Object) -> None:
    """Deletes the joint's empty, unless it is also a body or has geometry or children."""
    _checker_for(joint).raise_if_failed()
    if joint.type == "EMPTY" and not joint.children and not is_body(joint) and is_joint(joint):
        bpy.data.objects.remove(joint)
    else:
        settings = joint_settings(joint)
        settings.enabled, settings.body, settings.base = False, None, None
        joint.update_tag()
