"""Drafts a body's shapes. A primitive is placed by hand, and anything else is fitted to a hidden child."""

from __future__ import annotations

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion

from ... import solver
from ...solver import Body, Shape
from ...solver.math import poses
from ..properties.shape import SHAPE_TYPES
from ..translate.sources import ShapeSource, source_digest
from ..translate.start import Start, read_mesh
from .drafts import Draft, Items, Plan, Values, fields_of
from .meshes import PLANE_SIZE, end_radii, shape_mesh
from .signals import mapped, steered

# Derived classes come before their bases.
_TYPES = {
    solver.Box: "BOX",
    solver.Sphere: "SPHERE",
    solver.Capsule: "CAPSULE",
    solver.HollowCylinder: "HOLLOW_CYLINDER",
    solver.HollowCone: "HOLLOW_CONE",
    solver.Cylinder: "CYLINDER",
    solver.Cone: "CONE",
    solver.Plane: "PLANE",
    solver.HeightField: "HEIGHT_FIELD",
    solver.ConvexHull: "CONVEX_HULL",
    solver.ConvexDecomposition: "DECOMPOSITION",
    solver.SignedDistanceField: "DISTANCE_FIELD",
    solver.TriangleMesh: "MESH",
}
_LABELS = {item[0]: item[1] for item in SHAPE_TYPES}
_MESHES = (solver.HeightField, solver.ConvexHull, solver.ConvexDecomposition, solver.TriangleMesh)
UPSIDE_DOWN = np.array([0.0, 0, 0, 0, 1, 0, 0])
_DECOMPOSITION_RESOLUTION = 50


def euler_of(orientation: Any) -> tuple[float, ...]:
    return Quaternion(orientation).to_euler()[:]


def _manual_fit(shape: Any) -> Values:
    pose, values = poses.pose(shape.position, shape.orientation), Values()
    if isinstance(shape, solver.Box):
        size = shape.size
    elif isinstance(shape, solver.Plane):
        size, pose = PLANE_SIZE, poses.compose(pose, poses.pose((0, 0, -PLANE_SIZE[2] / 2), (1, 0, 0, 0)))
    else:
        narrow, wide = sorted(end_radii(shape))
        size = (2 * wide, 2 * wide, getattr(shape, "height", 2 * wide))
        if isinstance(shape, solver.Cone):
            values["taper"] = narrow / wide
            pose = poses.compose(pose, UPSIDE_DOWN) if shape.top_radius > shape.bottom_radius else pose
        if hasattr(shape, "thickness"):
            values["wall"] = shape.thickness / wide
    return values | {"fit": "MANUAL", "size": size, "location": pose[:3], "rotation": euler_of(pose[3:])}


def _digest(child: Draft, writer: Any) -> str:
    obj = writer.blocks[child]
    mesh = read_mesh(obj.data)
    return source_digest(Start({}, {obj: mesh}, {}, {}), ShapeSource(mesh, Matrix(), [obj]))


def _child_fit(plan: Plan, draft: Draft, shape: Shape, label: str) -> Values:
    child = plan.objects[shape] = plan.add(f"shape of {draft.key}", f"{draft.name} {label}", parent=draft)
    child.data, child.is_hidden, child.first = shape_mesh(shape), True, {"hide_render": True, "display_type": "WIRE"}
    child.place(poses.pose(shape.position, shape.orientation))
    values: Values = {"fit": "OBJECT", "source": child}
    if isinstance(shape, solver.SignedDistanceField):
        values["field_resolution"] = shape.resolution
    if isinstance(shape, solver.ConvexDecomposition):
        values["decomposition_resolution"] = _DECOMPOSITION_RESOLUTION
        values["generated"] = {
            "mesh": lambda writer: writer.blocks[child].data,
            "source_digest": partial(_digest, child),
            "options": f"resolution={_DECOMPOSITION_RESOLUTION}",
            "source_triangles": len(child.data.triangles),
            "part_count": len(shape.parts),
        }
    return values


def draft_shapes(plan: Plan, body: Body, draft: Draft, singled_out: set[Any]) -> Items:
    """A shape that is `singled_out`, or has groups of its own, needs an object to carry its settings."""
    items, counts = Items(), Counter[str]()
    common = set.intersection(*(set(shape.groups) for shape in body.shapes)) if body.shapes else set()
    plan.join_groups(draft, common)
    for shape in body.shapes:
        kind = next(name for base, name in _TYPES.items() if isinstance(shape, base))
        counts[kind] += 1
        label = _LABELS[kind] + f" {counts[kind]}" * (counts[kind] > 1)
        values = {"name": label, "type": kind} | plan.substance(shape.material, "density", "restitution")
        values |= fields_of(shape, "is_sensor", "contact_offset", "rest_offset")
        values |= steered(plan.take(body, "set_shape_enabled", shape), {"enabled": shape.enabled})
        belt = steered(plan.take(body, "set_surface_velocity", shape), {"velocity": shape.surface_velocity})["velocity"]
        if isinstance(shape, _MESHES) or shape in singled_out or set(shape.groups) - common:
            values |= _child_fit(plan, draft, shape, label)
            plan.join_groups(plan.objects[shape], set(shape.groups) - common)
        else:
            values |= _manual_fit(shape)
            belt = mapped(belt, partial(poses.rotate, poses.pose(shape.position, shape.orientation)[3:]))
        items[label] = values | {"surface_velocity": belt}
    return items
