"""Turns a model's shapes into colliders."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ..bodies import Body, Motion
from ..jit import zeros
from ..math import poses
from ..model import Model
from ..shapes.base import Shape
from ..shapes.meshes import HeightField, TriangleMesh
from ..shapes.primitives import Plane
from .distance_field import fill_field
from .geometry_builder import GeometryBuilder
from .records import FIELD, PLANE, Collider, Geometry


def _settings(shape: Shape) -> dict[str, Any]:
    material = shape.material
    return {
        "friction": material.friction,
        "static_friction": material.static_friction or material.friction,
        "restitution": material.restitution,
        "is_enabled": shape.enabled,
        "is_sensor": shape.is_sensor,
        "surface_velocity": shape.surface_velocity,
        "rest_offset": shape.rest_offset,
        "contact_offset": -1.0 if shape.contact_offset is None else shape.contact_offset,
    }


def has_moving_surfaces(bodies: list[Body]) -> bool:
    """Whether a mesh may meet a mesh or a plane."""
    moving = (shape for body in bodies if body.motion != Motion.STATIC for shape in body.shapes)
    return any(isinstance(shape, TriangleMesh | HeightField | Plane) for shape in moving)


def build_colliders(model: Model, bodies: Any) -> tuple[Any, Geometry, list[Shape]]:
    """The colliders in the order of their bodies, what they share, and the shape of each."""
    builder, shapes, parts = GeometryBuilder(), [], []
    for body_index, body in enumerate(model.bodies):
        builder.is_dynamic = body.motion == Motion.DYNAMIC
        for shape_index, shape in enumerate(body.shapes):
            for values in shape._colliders(builder):
                shapes.append(shape)
                parts.append(values | _settings(shape) | {"body": body_index, "shape": shape_index})
    colliders, centres = zeros(Collider, len(parts)), np.zeros((len(parts), 3))
    for collider, centre, values in zip(colliders, centres, parts, strict=True):
        centre[:] = values.pop("centre", 0.0)
        for name, value in values.items():
            collider[name] = value
    if shapes:
        frames = poses.pose([shape.position for shape in shapes], [shape.orientation for shape in shapes])
        frames[:, :3] = poses.transform(frames, centres)
        owners = bodies[colliders["body"]]
        local = poses.compose(poses.pose(owners["origin_position"], owners["origin_orientation"]), frames)
        colliders["local_position"], colliders["local_orientation"] = local[:, :3], local[:, 3:]
    colliders["reach"] = np.linalg.norm(colliders["half_size"], axis=1)
    by_rank = np.lexsort((colliders["reach"] + colliders["rounding"], colliders["kind"] == PLANE))
    colliders["rank"][by_rank] = np.arange(len(shapes))
    colliders["padded_lower"], colliders["first_contact"] = math.inf, -1
    geometry, with_field = builder.geometry(), np.flatnonzero(colliders["interior"] == FIELD)
    for index in with_field[np.unique(colliders["field"][with_field], return_index=True)[1]]:
        fill_field(colliders[index : index + 1], geometry)
    return colliders, geometry, shapes
