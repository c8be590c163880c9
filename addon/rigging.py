"""Makes objects bodies, and gives them shapes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import bpy
import numpy as np

from ..solver.limits import MAX_MASS, MIN_MASS
from ..solver.problems import Checker
from .bake.objects import discard, lift
from .keyed_lists import rearrange, remove_item
from .parts import GEOMETRY_TYPES, has_geometry, parts_by_body
from .playback.display import detach
from .playback.instance_display import remove_instances
from .properties import BODY_ROLES, body_settings, is_baked, is_body, is_drawn, is_instances, object_settings
from .properties.body import MOTIONS
from .properties.shape import SHAPE_TYPES, DrawbarShape
from .transforms import lineage, moves_in_parent
from .translate.start import read_evaluated_mesh
from .veils import lift_veil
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


def check_choice(check: Checker, label: str, value: str, items: Sequence[tuple[Any, ...]], *more: str) -> None:
    names = [*more, *(item[0] for item in items)]
    check.require(value in names, f"{label} is {value!r}. Choose from {', '.join(names)}.")


def require_kind(value: Any, kind: type) -> None:
    check = Checker(kind.__name__)
    check.require(isinstance(value, kind), f"{value!r} is not one. Give the data-block itself.")
    check.raise_if_failed()


def checker_for(obj: bpy.types.Object) -> Checker:
    require_kind(obj, bpy.types.Object)
    check = Checker(obj.name)
    check.require(obj.is_editable, "it is linked from another file. Make a library override first.")
    return check


def prepare_scene(obj: bpy.types.Object) -> None:
    scene = bpy.context.scene
    mark_version(scene, [obj])
    # Without it, a render from the window could not read animation for the simulation.
    if not scene.render.use_lock_interface:
        scene.render.use_lock_interface = True
    obj.update_tag()


def _is_bare_curve(obj: bpy.types.Object) -> bool:
    curve: Any = obj.data
    if obj.type != "CURVE" or obj.modifiers:
        return False
    return not (
        curve.bevel_depth
        or curve.extrude
        or curve.bevel_object
        or (curve.dimensions == "2D" and curve.fill_mode != "NONE")
    )


def _guess_motion(obj: bpy.types.Object) -> str:
    if any(map(moves_in_parent, lineage(obj))) and not is_baked(obj):
        return "KINEMATIC"
    corners = np.array(obj.bound_box)
    if obj.type in GEOMETRY_TYPES and (obj.modifiers or obj.type != "MESH"):
        corners = read_evaluated_mesh(obj.evaluated_get(bpy.context.evaluated_depsgraph_get())).vertices
    size = np.ptp(corners, axis=0) if len(corners) else np.array([1.0, 0.0, 0.0])
    return "STATIC" if size.max() > 0 and size.min() <= 1e-6 * size.max() else "DYNAMIC"


def add_shape(
    obj: bpy.types.Object, type: ShapeType = "AUTO", *, source: bpy.types.Object | None = None
) -> DrawbarShape:
    """Add a shape that fits `source`, else the body's geometry, else a unit box. Returns its settings."""
    check = checker_for(obj)
    check.require(is_body(obj), "it is not a body. Make it one first.")
    check_choice(check, "the shape type", type, SHAPE_TYPES)
    check.raise_if_failed()
    body = body_settings(obj)
    shape = body.shapes.add()
    shape.name, shape.type, shape.source = (source or obj).name, type, source
    shape.fit = "OBJECT" if source else "SELF" if has_geometry(obj) else "MANUAL"
    body.active_shape_index = len(body.shapes) - 1
    obj.update_tag()
    return shape


def remove_shape(obj: bpy.types.Object, index: int) -> None:
    body, check = body_settings(obj), checker_for(obj)
    check.require(0 <= index < len(body.shapes), f"it has no shape number {index}.")
    check.raise_if_failed()
    remove_item(body, "shapes", "active_shape_index", index)
    obj.update_tag()


def _leave_outer_body(obj: bpy.types.Object) -> None:
    """In a nested assembly, the body above has shapes for what has just become a body of its own."""
    outer = next(filter(is_body, lineage(obj.parent)), None)
    if outer is None or not outer.is_editable or outer.override_library:
        return
    body = body_settings(outer)
    kept = [
        index for index, shape in enumerate(body.shapes) if shape.fit != "OBJECT" or obj not in lineage(shape.source)
    ]
    if len(kept) < len(body.shapes):
        rearrange(body.shapes, kept)
        body.active_shape_index, body.use_mass = 0, body.use_mass or not kept
        outer.update_tag()


def add_body(
    obj: bpy.types.Object, motion: MotionName = "AUTO", *, shape: ShapeType | None = "AUTO", mass: float | None = None
) -> Any:
    """Make an object a body, or change the motion of one that is. Returns `obj.drawbar.body`.

    AUTO makes an animated object kinematic, a flat one static and any other dynamic. An object
    without geometry gets a shape for each part parented to it. `shape=None` adds none. `mass` is in kg.
    """
    check = checker_for(obj)
    check.require(not is_instances(obj), "it draws an emitter's bodies, so it cannot also be a body.")
    check.require(
        is_instances(obj) or not is_drawn(obj), "a wire, a cable, a track or a terrain cannot also be a body."
    )
    check_choice(check, "motion", motion, MOTIONS, "AUTO")
    check_choice(check, "the shape type", shape or "AUTO", SHAPE_TYPES)
    if mass is not None:
        check.number("mass", mass, MIN_MASS, MAX_MASS, "kg")
    check.raise_if_failed()
    body = body_settings(obj)
    if motion != "AUTO" or not body.enabled:
        body.motion = _guess_motion(obj) if motion == "AUTO" else motion
    if not body.enabled:
        body.enabled = True
        if shape and not body.shapes:
            for source in (
                [None]
                if has_geometry(obj) and not _is_bare_curve(obj)
                else parts_by_body(obj.children_recursive).get(obj, [])
            ):
                add_shape(obj, shape, source=source)
        body.use_mass = not body.shapes
        _leave_outer_body(obj)
    if mass is not None:
        body.use_mass, body.mass = True, mass
    prepare_scene(obj)
    return body


def remove_body(obj: bpy.types.Object) -> None:
    """Also clears the object's bake. Joints that refer to it stay, and are reported."""
    checker_for(obj).raise_if_failed()
    if is_baked(obj):
        lift(obj)
        discard([obj])
    detach([obj])
    remove_instances(bpy.context.scene, obj)
    lift_veil(obj)
    body_settings(obj).shapes.clear()
    for name in ("body", *BODY_ROLES):
        if object_settings(obj).is_property_set(name, ghost=False) and name != "circle":
            getattr(object_settings(obj), name).enabled = False
        object_settings(obj).property_unset(name)
    obj.update_tag()
