"""Turns a model's collision groups and contact materials into tables, so that a pair takes one look-up in each."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..bodies import Body
from ..jit import zeros
from ..materials import ContactMaterial, FrictionFrame, FrictionModel, ReductionLevel, ReductionMode, SolveType
from ..model import Model
from ..shapes.base import Shape
from .pairing import Exclusion, Pairing
from .records import FIRST_BODY, MAX_POINTS_PER_PATCH, POINTS_PER_PATCH, SECOND_BODY, ContactRule

_POINTS_KEPT = {ReductionLevel.MINIMAL: 8, ReductionLevel.MODERATE: POINTS_PER_PATCH, ReductionLevel.AGGRESSIVE: 3}
_FRAME_BODIES: dict[Any, int] = {FrictionFrame.FIRST: FIRST_BODY, FrictionFrame.SECOND: SECOND_BODY}
_COPIED = (
    "normal_force",
    "max_friction_force",
    "viscosity",
    "rolling_resistance",
    "twisting_resistance",
    "damping_time",
    "use_contact_area",
    "adhesive_force",
    "adhesive_overlap",
)


def _given(value: float | None, otherwise: float) -> float:
    return otherwise if value is None else value


def _fill_rule(rule: Any, material: ContactMaterial, index_of: Callable[[Body | None], int]) -> None:
    sides, frame = (material.first, material.second), material.direction_frame
    for name in _COPIED:
        rule[name] = getattr(material, name)
    rule["friction"] = _given(material.friction, math.sqrt(math.prod(side.friction for side in sides)))
    combined = math.sqrt(math.prod(_given(side.static_friction, side.friction) for side in sides))
    rule["static_friction"] = _given(material.static_friction, _given(material.friction, combined))
    rule["restitution"] = _given(material.restitution, max(side.restitution for side in sides))
    rule["secondary_friction"] = _given(material.secondary_friction, rule["friction"])
    rule["secondary_viscosity"] = _given(material.secondary_viscosity, material.viscosity)
    rule["youngs_modulus"] = material.youngs_modulus or 0.0
    if material.direction is not None:
        rule["direction"] = np.divide(material.direction, math.hypot(*material.direction))
    rule["direction_body"] = _FRAME_BODIES.get(frame) or index_of(frame if isinstance(frame, Body) else None)
    rule["friction_model"] = list(FrictionModel).index(material.friction_model)
    rule["solve_type"] = list(SolveType).index(material.solve_type)
    is_reduced = material.reduction_mode != ReductionMode.NONE
    rule["points_per_patch"] = _POINTS_KEPT[material.reduction_level] if is_reduced else MAX_POINTS_PER_PATCH
    rule["is_reduced_by_body"] = material.reduction_mode == ReductionMode.BODY
    extras = ("friction_model", "viscosity", "secondary_viscosity", "rolling_resistance", "twisting_resistance")
    rule["needs_rows"] = (
        any(rule[name] for name in (*extras, "youngs_modulus", "adhesive_force", "adhesive_overlap"))
        or rule["secondary_friction"] != rule["friction"]
        or material.max_friction_force < math.inf
    )


def _classes_collide(model: Model, colliders: Any, shapes: Sequence[Shape]) -> np.ndarray:
    """Shapes with the same groups share a class."""
    classes: dict[frozenset[str], int] = {}
    colliders["filter_class"] = [classes.setdefault(frozenset(shape.groups), len(classes)) for shape in shapes]
    members: dict[str, list[int]] = {}
    for groups, index in classes.items():
        for name in groups:
            members.setdefault(name, []).append(index)
    collide = np.ones((len(classes), len(classes)), bool)
    for first, second in model.disabled_pairs:
        if first in members and second in members:
            collide[np.ix_(members[first], members[second])] = False
    return collide & collide.T


def build_pairing(
    model: Model,
    colliders: Any,
    shapes: Sequence[Shape],
    reasons_by_key: dict[int, int],
    index_of: Callable[[Body | None], int],
) -> Pairing:
    named = dict.fromkeys(side for material in model.contact_materials for side in (material.first, material.second))
    classes = {material: index + 1 for index, material in enumerate(named)}
    colliders["material_class"] = [classes.get(shape.material, 0) for shape in shapes]
    numbers: Any = np.zeros((len(classes) + 1, len(classes) + 1), np.int64)
    rules = zeros(ContactRule, len(model.contact_materials) + 1)
    rules["points_per_patch"], rules["max_friction_force"] = POINTS_PER_PATCH, math.inf
    for number, material in enumerate(model.contact_materials, 1):
        first, second = classes[material.first], classes[material.second]
        numbers[first, second] = numbers[second, first] = number
        _fill_rule(rules[number], material, index_of)
        rules[number]["first_class"] = first
    collide: Any = _classes_collide(model, colliders, shapes)
    excluded = zeros(Exclusion, len(reasons_by_key))
    excluded[:] = sorted(reasons_by_key.items())
    return Pairing(collide.ravel(), len(collide), excluded, numbers.ravel(), len(numbers), rules)
