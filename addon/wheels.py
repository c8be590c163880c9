"""Makes and removes wheel joints and tyres."""

from __future__ import annotations

from typing import Any, Literal

import bpy

from ..solver.problems import Checker
from .circles import disc_of
from .parts import GEOMETRY_TYPES, parts_by_body
from .properties import body_settings, is_body, is_drawn, is_tire, is_wheel, object_settings
from .properties.wheel import TIRE_MODELS, WHEEL_CONTACTS
from .rigging import add_body, add_shape, check_choice, checker_for, prepare_scene
from .transforms import lineage

ContactName = Literal["SHAPES", "RAY"]
TireModel = Literal["ONE_BODY", "TWO_BODY"]
GRIP = 0.8


def checker_for_parts(obj: bpy.types.Object, *others: bpy.types.Object) -> Checker:
    """All must be able to become bodies."""
    check = checker_for(obj)
    for other in others:
        check.problems += checker_for(other).problems
    for part in (obj, *others):
        check.require(not is_drawn(part), f"{part.name} is a wire, cable, track or terrain, so it cannot be a body.")
    return check


def without_parts(objects: list[bpy.types.Object]) -> list[bpy.types.Object]:
    """Leaves out what is parented to one of the others and is no body, as a wheel's hub cap is."""
    among = {obj for obj in objects if obj.type in GEOMETRY_TYPES}
    return [obj for obj in objects if is_body(obj) or among.isdisjoint(lineage(obj.parent))]


def ensure_body(obj: bpy.types.Object, shape: Any, motion: Any = "DYNAMIC") -> bool:
    """With one shape round it and all its parts. Returns whether it is a new one."""
    if is_body(obj):
        return False
    add_body(obj, motion, shape=None)
    if obj.type in GEOMETRY_TYPES or parts_by_body(obj.children_recursive).get(obj):
        add_shape(obj, shape).fit, body_settings(obj).use_mass = "DESCENDANTS", False
    return True


def ensure_wheel_body(obj: bpy.types.Object, motion: Any = "DYNAMIC") -> bool:
    """A true cylinder rolls smoothly, where the mesh's own facets would not."""
    disc = None if is_body(obj) else disc_of(obj, set())
    if is_new := ensure_body(obj, "SPHERE" if disc and not disc.axis.any() else "CYLINDER", motion):
        for shape in body_settings(obj).shapes:
            shape.friction = GRIP
    return is_new


def add_wheel(
    obj: bpy.types.Object, chassis: bpy.types.Object, *, suspension: bool = True, contact: ContactName = "SHAPES"
) -> Any:
    """Mount an object on a chassis by a wheel joint, making both bodies if need be. Returns `obj.drawbar.wheel`."""
    check = checker_for_parts(obj, chassis)
    check.require(obj != chassis, "it cannot be its own chassis. Choose another.")
    check_choice(check, "the contact", contact, WHEEL_CONTACTS)
    check.raise_if_failed()
    ensure_wheel_body(obj)
    if chassis.type not in GEOMETRY_TYPES:  # a shape for each part would stay on those that become wheels later
        ensure_body(chassis, "CONVEX_HULL", "AUTO")
    add_body(chassis)
    wheel = object_settings(obj).wheel
    wheel.enabled, wheel.chassis, wheel.contact, wheel.suspension.enabled = True, chassis, contact, suspension
    prepare_scene(obj)
    return wheel


def remove_wheel(obj: bpy.types.Object) -> None:
    """It stays a body."""
    check = checker_for(obj)
    check.require(is_wheel(obj), "it has no wheel joint.")
    check.raise_if_failed()
    object_settings(obj).wheel.enabled, object_settings(obj).wheel.chassis = False, None
    obj.update_tag()


def add_tire(obj: bpy.types.Object, model: TireModel = "ONE_BODY", *, rim: bpy.types.Object | None = None) -> Any:
    """Make an object a tyre, and a body if it is not. With a `rim` it has two bodies. Returns `obj.drawbar.tire`."""
    check = checker_for_parts(obj, *[rim] * (rim is not None))
    check.require(obj != rim, "it cannot be its own rim. Choose another.")
    check_choice(check, "the model", model, TIRE_MODELS)
    check.raise_if_failed()
    ensure_wheel_body(obj)
    ensure_wheel_body(rim or obj)
    tire = object_settings(obj).tire
    tire.enabled, tire.model, tire.rim = True, "TWO_BODY" if rim else model, rim
    prepare_scene(obj)
    return tire


def remove_tire(obj: bpy.types.Object) -> None:
    """It stays a body."""
    check = checker_for(obj)
    check.require(is_tire(obj), "it is not a tyre.")
    check.raise_if_failed()
    object_settings(obj).tire.enabled, object_settings(obj).tire.rim = False, None
    obj.update_tag()
