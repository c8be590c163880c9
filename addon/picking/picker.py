"""Casts rays into the scene as it is shown."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...solver.problems import Checker
from ..joining import matrices_at_start
from ..parts import GEOMETRY_TYPES
from ..properties import is_drawn, is_terrain, is_water
from ..transforms import rigid_part
from ..translate.start import read_evaluated_mesh
from .creases import Creases, unit
from .frames import PickedFrame, Snap, frame_at

# Rays pass through wires, tracks and water, and through what the view hides.
_MOST_PASSED = 64


class Hit(NamedTuple):
    obj: bpy.types.Object
    point: np.ndarray
    # It faces the ray.
    normal: np.ndarray


class Pick(NamedTuple):
    """`obj` is None for the world."""

    obj: bpy.types.Object | None
    frame: PickedFrame


class Picker:
    """It keeps the meshes that it has looked at, so the scene must stand still while it is in use."""

    def __init__(self, objects: Collection[bpy.types.Object]) -> None:
        self._objects = {obj for obj in objects if is_terrain(obj) or not (is_drawn(obj) or is_water(obj))}
        self._meshes: dict[bpy.types.Object, Creases | None] = {}
        self._last: Pick | None = None

    def hit(self, origin: Sequence[float], direction: Sequence[float]) -> Hit | None:
        depsgraph, start, way = bpy.context.evaluated_depsgraph_get(), Vector(origin), Vector(direction).normalized()
        for _ in range(_MOST_PASSED):
            is_hit, point, normal, _, obj, _ = bpy.context.scene.ray_cast(depsgraph, start, way)
            if not is_hit:
                break
            if obj.original in self._objects:
                return Hit(obj.original, np.array(point), np.array(normal if normal.dot(way) < 0 else -normal))
            start = point + way * 1e-5 * max(point.length, (point - Vector(origin)).length)
        return None

    def _mesh_of(self, obj: bpy.types.Object) -> Creases | None:
        if obj not in self._meshes:
            self._meshes[obj] = None
            if obj.type in GEOMETRY_TYPES and not is_terrain(obj):
                evaluated = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
                (vertices, triangles), matrix = read_evaluated_mesh(evaluated), np.array(evaluated.matrix_world)
                if len(triangles) and np.isfinite(vertices).all():
                    self._meshes[obj] = Creases(vertices @ matrix[:3, :3].T + matrix[:3, 3], triangles)
        return self._meshes[obj]

    def _looks_through_last(self, origin: np.ndarray, way: np.ndarray, hit: Hit | None) -> bool:
        """The middle of a hole is empty, and yet it is where people point."""
        frame = self._last and self._last.frame
        if not frame or frame.kind != "ROUND" or abs(way @ frame.axis) < 1e-6:
            return False
        travel = (frame.location - origin) @ frame.axis / (way @ frame.axis)
        is_within = np.linalg.norm(origin + travel * way - frame.location) < frame.radius
        return bool(is_within and (hit is None or (hit.obj != self._last.obj and (hit.point - origin) @ way > travel)))

    def pick(
        self,
        origin: Sequence[float],
        direction: Sequence[float],
        snap: Snap = "AUTO",
        *,
        reach: tuple[float, float] = (0.0, 0.0),
        is_free: bool = False,
    ) -> Pick | None:
        """`reach` is how far edges attract at the ray's origin, and how much that grows with each unit along it."""
        hit, start = self.hit(origin, direction), np.array(origin[:], float)
        if snap in ("AUTO", "ROUND") and self._looks_through_last(start, unit(np.array(direction[:], float)), hit):
            return self._last
        frame = None
        if hit and snap != "SURFACE" and (mesh := self._mesh_of(hit.obj)):
            near = reach[0] + reach[1] * float(np.linalg.norm(hit.point - start))
            frame = frame_at(mesh, hit.point, hit.normal, snap, near, is_free=is_free)
        elif hit and snap in ("AUTO", "SURFACE"):
            frame = PickedFrame("SURFACE", hit.point, hit.normal, hit.normal)
        self._last = Pick(hit.obj, frame) if hit and frame else None
        return self._last


def at_start(pick: Pick) -> PickedFrame:
    """Rigs are described on their first frame, and the object may have moved since."""
    if pick.obj is None:
        return pick.frame
    shown: Matrix = pick.obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).matrix_world
    back = np.array(rigid_part(matrices_at_start([pick.obj])[pick.obj]) @ rigid_part(shown).inverted_safe())
    turn, shift, frame = back[:3, :3], back[:3, 3], pick.frame
    return frame._replace(
        location=turn @ frame.location + shift,
        axis=turn @ frame.axis,
        normal=turn @ frame.normal,
        edge=None if frame.edge is None else frame.edge @ turn.T + shift,
    )


def pick_frame(
    origin: Sequence[float], direction: Sequence[float], snap: Snap = "AUTO"
) -> tuple[bpy.types.Object, PickedFrame] | None:
    """The first object along a ray, as the scene is shown, and a frame on it, as the scene is on its first frame."""
    check = Checker("Ray")
    check.choice("the snap", snap, ("AUTO", "SURFACE", "EDGE", "ROUND"))
    if check.vector("the origin", origin, -1e30, 1e30) and check.vector("the direction", direction, -1e30, 1e30):
        check.require(any(direction), "the direction is zero. Give a direction.")
    check.raise_if_failed()
    pick = Picker(list(bpy.context.scene.objects)).pick(origin, direction, snap)
    return pick and (pick.obj, at_start(pick))
