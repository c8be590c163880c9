"""Which bodies touch and which sensors are overlapped, as pairs of the world's body indices."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..bodies import Body
from ..contact_reports import _with_points
from ..dynamics.world import World

# Points are made ahead of a touch. One that bears no force counts once it is this near, in metres.
_TOUCHING_GAP = 1e-4


class Touches(NamedTuple):
    """A row for each point, with the lower index first. Forces act on the second body."""

    pairs: np.ndarray
    positions: np.ndarray
    forces: np.ndarray


def find_touches(world: World) -> Touches:
    contacts, points, owners = _with_points(world, is_sensor=False)
    is_touching = (points["normal_force"] > 0) | (points["gap"] < _TOUCHING_GAP)
    points, owners = points[is_touching], owners[is_touching]
    a, b = contacts["body_a"][owners], contacts["body_b"][owners]
    forces = points["normal"] * points["normal_force"][:, None] + points["friction_force"]
    return Touches(
        np.sort(np.stack([a, b], 1), 1),
        world.bodies["position"][b] + points["arm_b"],
        np.where((a < b)[:, None], forces, -forces),
    )


def find_overlaps(world: World) -> np.ndarray:
    """A row (the sensor's body, the other body) for each overlap."""
    contacts, points, owners = _with_points(world, is_sensor=True)
    contacts = contacts[np.unique(owners[points["gap"] < 0])]
    pairs = np.stack([contacts["body_a"], contacts["body_b"]], 1)
    return np.where(world.detector.colliders["is_sensor"][contacts["collider_a"]][:, None], pairs, pairs[:, ::-1])


def members_of(world: World, part: Any) -> np.ndarray:
    """For each of the world's bodies, whether it is this body or belongs to this track, cable or terrain."""
    is_member = np.full(len(world.bodies), part is None)
    if isinstance(part, Body):
        is_member[world.index_of(part)] = True
    elif part is not None:
        own = (body for bodies in world.bodies_of.values() for body in bodies if body.name == part.name)
        is_member[[world.index_of(body) for body in own]] = True
    return is_member
