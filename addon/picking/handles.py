"""The handles that resize a primitive shape and move a joint's limits: where they are, and what a drag does."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ... import solver
from ..joining import matrices_at_start
from ..overlays.joints import DIAL_RADIUS, base_frame, limits_of, path_places, travel_sign
from ..overlays.picture import Layer, Picture, drawing_of
from ..overlays.shapes import BOX_EDGES
from ..overlays.strokes import strokes
from ..playback.player import player_of
from ..properties import body_settings, is_body, is_joint, joint_settings
from ..transforms import rigid_part, stretch_part
from .creases import unit
from .pointing import HOVERED

_PRIMITIVES: dict[type, str] = {
    solver.Box: "BOX",
    solver.Sphere: "SPHERE",
    solver.Capsule: "CAPSULE",
    solver.Cylinder: "CYLINDER",
    solver.Cone: "CONE",
    solver.HollowCylinder: "HOLLOW_CYLINDER",
    solver.HollowCone: "HOLLOW_CONE",
}
# Of the size that a shape had when the drag began.
_SMALLEST_SHARE = 0.01
# Below this sine or cosine, the view runs too nearly along a handle's line or plane to tell where the mouse is on it.
_GRAZING = 0.02


class Handle(NamedTuple):
    """In the world. It slides along `way` from `origin`, or with a `spoke` it turns about `way`, on a dial."""

    origin: np.ndarray
    way: np.ndarray
    spoke: np.ndarray | None = None

    def place(self, pixel: float) -> np.ndarray:
        """Where it is drawn, if a pixel is this long at its origin."""
        return self.origin if self.spoke is None else self.origin + DIAL_RADIUS * pixel * self.spoke

    def reading(self, start: Any, direction: Any, last: float = 0.0) -> float:
        """The length or the angle that a ray points at. An angle counts on from the last, through whole turns."""
        offset, direction = np.array(start[:]) - self.origin, unit(np.array(direction[:], float))
        cosine = float(direction @ self.way)
        if self.spoke is None:
            squared_sine = 1 - cosine**2
            is_clear = squared_sine > _GRAZING**2
            return float(offset @ self.way - cosine * offset @ direction) / squared_sine if is_clear else last
        if abs(cosine) < _GRAZING:
            return last
        point = offset - direction * (offset @ self.way) / cosine
        angle = math.atan2(point @ np.cross(self.way, self.spoke), point @ self.spoke)
        return last + math.remainder(angle - last, math.tau)


class Bounds(NamedTuple):
    """The box round a primitive, in its body's rigid frame and in Blender's units."""

    type: str
    frame: Matrix
    size: np.ndarray
    shape: Any


def _size_of(shape: Any) -> tuple[float, float, float]:
    if isinstance(shape, solver.Box):
        return shape.size
    width = 2 * (shape.radius if hasattr(shape, "radius") else max(shape.bottom_radius, shape.top_radius))
    return width, width, getattr(shape, "height", width)


def bounds_of(scene: bpy.types.Scene, obj: bpy.types.Object) -> Bounds | None:
    """Of the active shape, as it was last translated, if it is a primitive."""
    rig = player_of(scene).rig
    if not (rig and is_body(obj) and obj in rig.bodies) or any(each.subject == obj.name for each in rig.errors):
        return None
    shapes, settings = rig.bodies[obj].shapes, body_settings(obj)
    if settings.active_shape_index >= min(len(shapes), len(settings.shapes)):
        return None
    shape, metres = shapes[settings.active_shape_index], rig.metres_per_unit
    if type(shape) not in _PRIMITIVES:
        return None
    frame = Matrix.LocRotScale([part / metres for part in shape.position], Quaternion(shape.orientation), None)
    if getattr(shape, "top_radius", 0) > getattr(shape, "bottom_radius", 0):  # a manual cone is widest below
        frame @= Matrix.Rotation(math.pi, 4, "X")
    return Bounds(_PRIMITIVES[type(shape)], frame, np.divide(_size_of(shape), metres), shape)


def side_handles(obj: bpy.types.Object, bounds: Bounds) -> list[Handle]:
    """On the sides −X, +X, −Y and so on."""
    frame = np.array(rigid_part(obj.matrix_world) @ bounds.frame)
    ways = [(sign * frame[:3, axis], bounds.size[axis] / 2) for axis in range(3) for sign in (-1, 1)]
    return [Handle(frame[:3, 3] + half * way, way) for way, half in ways]


def resized(bounds: Bounds, side: int, travel: float, is_symmetric: bool) -> Bounds:
    """With one side moved outwards, and the opposite one still, or moved as far. What is round stays round."""
    axis, size = side // 2, bounds.size.copy()
    is_round = bounds.type == "SPHERE" or (bounds.type != "BOX" and axis < 2)
    length = max(size[axis] + travel * (1 + is_symmetric), _SMALLEST_SHARE * size[axis])
    if bounds.type == "CAPSULE":
        length = max(length, size[0]) if axis == 2 else min(length, size[2])
    shift = np.eye(3)[axis] * (length - size[axis]) * (side % 2 - 0.5) * (not is_symmetric)
    size[slice(3 if bounds.type == "SPHERE" else 2) if is_round else axis] = length
    return bounds._replace(frame=bounds.frame @ Matrix.Translation(shift.tolist()), size=size)


def set_bounds(obj: bpy.types.Object, bounds: Bounds) -> None:
    """Makes the active shape a manual one. The object's scale applies to that, so it is taken out."""
    body, stretch = body_settings(obj), stretch_part(matrices_at_start([obj])[obj])
    settings, local = body.shapes[body.active_shape_index], rigid_part(stretch.inverted_safe() @ bounds.frame)
    # Translation puts a box round the stretched one, which is larger where that is sheared.
    spread = np.abs(np.array(stretch_part(stretch @ local).to_3x3()))
    settings.size = np.maximum(np.linalg.solve(spread, bounds.size), 1e-6 * bounds.size / spread.diagonal())
    settings.type, settings.fit = bounds.type, "MANUAL"
    settings.location, settings.rotation = local.translation, local.to_euler()
    if bounds.type.endswith(("CONE", "HOLLOW_CYLINDER")):
        narrow, wide = sorted(bounds.shape._radii())
        settings.taper = narrow / wide if bounds.type.endswith("CONE") else settings.taper
        settings.wall = bounds.shape.thickness / wide if bounds.type.startswith("HOLLOW") else settings.wall
    obj.update_tag()


def bounds_sketch(world: Matrix, bounds: Bounds) -> Picture:
    frames = np.array([rigid_part(world) @ bounds.frame], np.float32)
    return Picture(frames, {"bounds": Layer(strokes(BOX_EDGES * bounds.size, HOVERED, 2.0))})


def limit_handles(context: bpy.types.Context, obj: bpy.types.Object) -> dict[str, Handle]:
    """By the path of the value that each moves, from the joint's settings."""
    drawing = drawing_of(player_of(context.scene)) if is_joint(obj) else None
    joint: Any = drawing and drawing.survey.joints.get(obj.session_uid)
    limits = limits_of(joint_settings(obj)) if joint else ()
    if not limits or (isinstance(joint, solver.Path) and joint.name in drawing.survey.faulty):
        return {}
    survey, handles = drawing.survey, {}
    base = survey.frames(context.view_layer)[survey.slot_of(joint.base)].astype(float)
    x, y, z, origin = (base @ base_frame(survey, joint))[:3].T
    for limit, end in ((limit, end) for limit in limits for end in ("lower", "upper")):
        value, path = getattr(limit, end), f"{limit.path}.{end}"
        if isinstance(joint, solver.Path):
            step = 1e-3 * (abs(limit.upper - limit.lower) or 1.0)
            before, at, after = path_places(survey, joint, [value - step, value, value + step])[1] @ base[:3, :3].T
            handles[path] = Handle(at + base[:3, 3], unit(after - before) if (after != before).any() else z)
        elif limit.path == "slide.range":
            handles[path] = Handle(origin + value * travel_sign(joint) * z, travel_sign(joint) * z)
        elif limit.path != "cone":
            handles[path] = Handle(origin, z, math.cos(value) * x + math.sin(value) * y)
        elif end == "upper":
            handles[path] = Handle(origin, y, math.cos(value) * z + math.sin(value) * x)
    return handles


def set_limit(obj: bpy.types.Object, path: str, value: float) -> float:
    """It stops at the other end. Returns what was set."""
    way, _, end = path.rpartition(".")
    limit: Any = joint_settings(obj).path_resolve(way)
    setattr(limit, end, min(value, limit.upper) if end == "lower" else max(value, getattr(limit, "lower", 0.0)))
    obj.update_tag()
    return getattr(limit, end)
