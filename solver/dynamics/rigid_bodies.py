"""Turns a model's bodies into the records that the kernels move."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..bodies import Body, MassProperties, Motion
from ..jit import zeros
from ..limits import MIN_MASS
from ..math import poses
from .state import Rigid

_WEIGHTLESS = MassProperties(0.0, np.zeros(3), np.zeros((3, 3)))


def _mass_properties(body: Body, known: dict[tuple[int, ...], MassProperties]) -> MassProperties:
    """Copies of one body share these objects, and then the work."""
    key = tuple(map(id, (body.shapes, body.mass, body.center_of_mass, body.inertia)))
    if key not in known:
        known[key] = body.mass_properties()
    return known[key]


def build_rigid_bodies(bodies: list[Body]) -> Any:
    """One record per body, and a last one for the world."""
    bodies = [*bodies, Body(motion=Motion.STATIC)]
    index_of = {body: index for index, body in enumerate(bodies)}
    records = zeros(Rigid, len(bodies))
    known: dict[tuple[int, ...], MassProperties] = {}
    properties = (_WEIGHTLESS if body.motion == Motion.STATIC else _mass_properties(body, known) for body in bodies)
    masses, centres, tensors = map(np.array, zip(*properties, strict=True))
    inertias, axes = np.linalg.eigh(tensors)
    axes[:, :, 2] *= np.sign(np.linalg.det(axes))[:, None]
    principal = poses.pose(centres, poses.from_matrix(axes))
    start = poses.compose(
        poses.pose([body.position for body in bodies], [body.orientation for body in bodies]), principal
    )
    origin = poses.invert(principal)
    records["position"], records["orientation"] = start[:, :3], start[:, 3:]
    records["origin_position"], records["origin_orientation"] = origin[:, :3], origin[:, 3:]
    records["mass"], records["inertia"] = masses, np.maximum(inertias, 1e-14 * inertias[:, 2:])
    # The radius of a thin rod with this inertia, which for any body is about its half length.
    records["radius"] = np.sqrt(3 * inertias[:, 2] / np.maximum(masses, MIN_MASS))
    records["is_dynamic"] = [body.motion == Motion.DYNAMIC for body in bodies]
    moves = np.array([body.motion != Motion.STATIC for body in bodies])
    records["is_static"] = ~moves
    is_solid = [all(shape._can_be_dynamic for shape in body.shapes) for body in bodies]
    records["may_be_dynamic"] = moves & (masses >= MIN_MASS) & is_solid
    records["freedom"] = [body._freedom() for body in bodies]
    records["is_locked"] = ~records["freedom"].all(1)
    speeds = np.array([(*body.velocity, *body.angular_velocity) for body in bodies], float) * moves[:, None]
    speeds[records["is_dynamic"]] *= records["freedom"][records["is_dynamic"]]
    records["last_velocity"], records["last_spin"] = speeds[:, :3], speeds[:, 3:]
    records["damping"] = [(*body.linear_damping, *body.angular_damping) for body in bodies]
    records["loads"] = [(*body.force, *body.torque) for body in bodies]
    records["has_local_loads"] = [body.local_loads for body in bodies]
    records["is_loaded"] = records["damping"].any(1) | records["loads"].any(1)
    records["carrier"] = [index_of[body.carrier or bodies[-1]] for body in bodies]
    records["leader"] = records["next_member"] = -1
    return records
