"""For features that touch colliders without having one of their own."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

import numpy as np

from ..materials import Material
from ..model import Model
from .world import World


def frictions_against(own: Material, groups: Collection[str], model: Model, world: World) -> tuple[Any, Any]:
    """Sliding and static, for each collider. The first is −1 where the two do not meet."""
    colliders = world.detector.colliders
    sliding, static = (
        np.sqrt(own.friction * colliders["friction"]),
        np.sqrt((own.static_friction or own.friction) * colliders["static_friction"]),
    )
    for number, material in enumerate(model.contact_materials, 1):
        if own in (material.first, material.second):
            other = material.second if material.first == own else material.first
            matches = np.array([shape.material == other for shape in world.collider_shapes], bool)
            rules = world.detector.rules
            sliding[matches], static[matches] = rules["friction"][number], rules["static_friction"][number]
    avoided = {second for pair in model.disabled_pairs for first, second in (pair, pair[::-1]) if first in groups}
    if avoided:
        sliding[np.array([not avoided.isdisjoint(shape.groups) for shape in world.collider_shapes], bool)] = -1.0
    sliding[colliders["is_sensor"]] = -1.0
    return sliding, static
