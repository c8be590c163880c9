"""Copies one object's settings to others."""

from __future__ import annotations

from collections.abc import Iterable

import bpy

from .keyed_lists import rearrange
from .parts import GEOMETRY_TYPES
from .properties import body_settings, is_body, is_drawn, is_water, object_settings
from .properties.material import Substance
from .rigging import add_body, checker_for, prepare_scene, require_kind
from .setting_kinds import COPIED_KINDS
from .setting_values import copy_values


def _copy_shapes(source: bpy.types.Object, target: bpy.types.Object) -> None:
    """A shape that fits another object belongs to that object's body, so it is neither given nor replaced."""
    shapes = body_settings(target).shapes
    rearrange(shapes, [index for index, shape in enumerate(shapes) if shape.fit == "OBJECT"])
    for shape in body_settings(source).shapes:
        if shape.fit != "OBJECT" and (shape.fit != "SELF" or target.type in GEOMETRY_TYPES):
            copy_values(shape, shapes.add(), ("generated",))
            shapes[-1].name = target.name if shape.name == source.name else shape.name
    body_settings(target).active_shape_index = 0


def _copy_material(source: bpy.types.Object, target: bpy.types.Object) -> None:
    body = body_settings(source)
    giver = body.shapes[min(body.active_shape_index, len(body.shapes) - 1)]
    for shape in body_settings(target).shapes:
        for name in ("material", *(name for base in Substance.__mro__[:-1] for name in base.__annotations__)):
            setattr(shape, name, getattr(giver, name))


def _can_be_body(obj: bpy.types.Object) -> bool:
    return is_body(obj) or (obj.type in GEOMETRY_TYPES and not (is_drawn(obj) or is_water(obj)))


def copy_settings(
    source: bpy.types.Object, targets: Iterable[bpy.types.Object], kind: str = "ALL"
) -> list[bpy.types.Object]:
    """Copy one kind of settings, or all that the source has, to the targets that have that kind. Returns those.

    A body's settings also go to geometry that is no body yet. What ties an object to others is not copied.
    """
    require_kind(source, bpy.types.Object)
    targets = [target for target in targets if target != source]
    check = checker_for(source)
    check.problems = [problem for target in targets for problem in checker_for(target).problems]
    if check.choice("the kind of settings", kind, ("ALL", *COPIED_KINDS)):
        kinds = [name for name, each in COPIED_KINDS.items() if kind in ("ALL", name) and each.is_on(source)]
        check.require(kinds, "it has no such settings to copy. Make the object that has them the active one.")
    check.raise_if_failed()
    changed = []
    for name, target in ((name, target) for name in kinds for target in targets):
        copied = COPIED_KINDS[name]
        if name == "BODY" and _can_be_body(target):
            add_body(target)
        if not (copied.takes or copied.is_on)(target) or (name == "MATERIAL" and kind == "ALL" and "SHAPES" in kinds):
            continue
        if name in {"SHAPES", "MATERIAL"}:
            (_copy_shapes if name == "SHAPES" else _copy_material)(source, target)
        else:
            giver, taker = (getattr(object_settings(obj), name.lower()) for obj in (source, target))
            copy_values(giver, taker, copied.kept)
        prepare_scene(target)
        changed.append(target)
    return list(dict.fromkeys(changed))
