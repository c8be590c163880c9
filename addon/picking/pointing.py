"""The mouse in a viewport: what it points at, and the picture of that."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from bpy_extras import view3d_utils
from mathutils import Vector

from ..overlays.picture import Layer, Picture
from ..overlays.strokes import WORLD, Color, Label, chained, circle, dots, joined, pointer, strokes
from ..parts import GEOMETRY_TYPES, owner_of
from ..properties import is_body, is_joint
from ..transforms import lineage
from .frames import PickedFrame, Snap
from .picker import Pick, Picker

HOVERED, CHOSEN = (1.0, 0.85, 0.2), (0.3, 0.95, 0.95)
# In pixels.
_REACH, _AXIS_LENGTH = 9.0, 55.0
_MOST_BOXES = 200
_UP = np.array([0.0, 0.0, 1.0])
_BOX_EDGES = [0, 1, 1, 2, 2, 3, 3, 0, 4, 5, 5, 6, 6, 7, 7, 4, 0, 4, 1, 5, 2, 6, 3, 7]


class Pointer:
    """`snap`, `is_flipped` and `direction` are the user's choices. The last is X, Y, Z, NORMAL or empty."""

    def __init__(self, context: bpy.types.Context) -> None:
        self.snap: Snap = "AUTO"
        self.is_flipped, self.direction = False, ""
        self._pickers: dict[Any, Picker] = {}
        self._reach = _REACH * context.preferences.system.ui_scale
        self._region: Any = None
        self._mouse: Any = Vector((0, 0))

    def move(self, context: bpy.types.Context, event: bpy.types.Event) -> bool:
        """Returns whether it is over the scene in a viewport, and not over a panel that covers it."""
        self._region = None
        for area in (area for area in context.screen.areas if area.type == "VIEW_3D"):
            under = [
                region
                for region in area.regions
                if 0 <= event.mouse_x - region.x < region.width and 0 <= event.mouse_y - region.y < region.height
            ]
            if under and all(region.type in {"WINDOW", "TOOL_HEADER"} for region in under):
                self._space: Any = area.spaces.active
                self._region = next((region for region in under if region.type == "WINDOW"), None)
        if self._region:
            self._mouse = Vector((event.mouse_x - self._region.x, event.mouse_y - self._region.y))
        return self._region is not None

    def _ray(self, aside: float = 0.0) -> tuple[Vector, Vector]:
        view, mouse = self._region.data, self._mouse + Vector((aside, 0))
        clamp = None if view.is_perspective else self._space.clip_end
        origin = view3d_utils.region_2d_to_origin_3d(self._region, view, mouse, clamp=clamp)
        return origin, view3d_utils.region_2d_to_vector_3d(self._region, view, mouse)

    def _visible(self) -> list[bpy.types.Object]:
        return [obj for obj in bpy.context.view_layer.objects if obj.visible_get(viewport=self._space)]

    def _picker(self) -> Picker:
        if self._space not in self._pickers:
            self._pickers[self._space] = Picker(self._visible())
            self._empties = [obj for obj in self._visible() if obj.type == "EMPTY" and not is_joint(obj)]
        return self._pickers[self._space]

    def _empty(self) -> bpy.types.Object | None:
        """Rays cannot hit them."""
        self._picker()
        for obj in self._empties:
            place = view3d_utils.location_3d_to_region_2d(self._region, self._region.data, obj.matrix_world.translation)
            if place and (place - self._mouse).length < self._reach:
                return obj
        return None

    def object(self) -> bpy.types.Object | None:
        if self._region is None:
            return None
        hit = self._picker().hit(*(part[:] for part in self._ray()))
        return self._empty() or (hit and hit.obj)

    def _directed(self, pick: Pick) -> Pick:
        axes = {"NORMAL": pick.frame.normal, **dict(zip("XYZ", np.eye(3), strict=True))}
        axis = axes.get(self.direction, pick.frame.axis)
        return pick._replace(frame=pick.frame._replace(axis=-axis if self.is_flipped else axis))

    def frame(self, is_free: bool, depth_from: Sequence[float] | None = None) -> Pick | None:
        """Over nothing, it is as far away as `depth_from`, if that is given."""
        if self._region is None:
            return None
        if self.snap == "AUTO" and (empty := self._empty()):
            matrix = np.array(empty.matrix_world.normalized())
            return self._directed(Pick(empty, PickedFrame("SURFACE", matrix[:3, 3], matrix[:3, 2], matrix[:3, 2])))
        (origin, way), (beside, other_way) = self._ray(), self._ray(self._reach)
        reach = ((beside - origin).length, (other_way - way).length)
        pick = self._picker().pick(origin[:], way[:], self.snap, reach=reach, is_free=is_free)
        if pick is None and depth_from is not None and not self._picker().hit(origin[:], way[:]):
            place = view3d_utils.region_2d_to_location_3d(
                self._region, self._region.data, self._mouse, Vector(depth_from)
            )
            pick = Pick(None, PickedFrame("SURFACE", np.array(place), _UP, _UP))
        return pick and self._directed(pick)


def _frame_strokes(frame: PickedFrame, color: Color) -> list[np.ndarray]:
    parts = [dots(frame.location, color, 8), pointer(frame.location, frame.axis, _AXIS_LENGTH, color)]
    if frame.edge is not None:
        parts += [strokes([frame.edge], color, 3.0), dots([*frame.edge, frame.edge.mean(0)], color, 5)]
    if frame.kind == "ROUND":
        axis = frame.edge[1] - frame.edge[0] if np.ptp(frame.edge, axis=0).any() else frame.axis
        parts += [circle(centre, axis, frame.radius, color) for centre in frame.edge]
    return parts


def _box_strokes(obj: bpy.types.Object, color: Color) -> np.ndarray:
    """Round the object and its parts."""
    holder = next(filter(is_body, lineage(obj)), None)
    parts = [each for each in obj.children_recursive if each.type in GEOMETRY_TYPES and owner_of(each) == holder]
    boxed = parts[:_MOST_BOXES] + [obj] * (obj.type != "EMPTY" or not parts)
    corners = np.array([[each.matrix_world @ Vector(corner) for corner in each.bound_box] for each in boxed])
    return strokes(corners[:, _BOX_EDGES].reshape(-1, 2, 3), color, 8.0 if boxed[0].type == "EMPTY" else 2.0)


def sketch(items: Sequence[tuple[Any, str, Color]], is_chain: bool) -> Picture:
    """Each item is an object or a pick, with its label. With `is_chain`, a line runs through the picks."""
    parts, labels, places = [], [], []
    for item, text, color in items:
        if isinstance(item, Pick):
            parts += _frame_strokes(item.frame, color)
            places.append(item.frame.location)
            labels.append(Label(text, color, WORLD, item.frame.location))
        elif item is not None:
            parts.append(_box_strokes(item, color))
            labels.append(Label(text, color, WORLD, parts[-1]["ends"]["point"].mean((0, 1))))
    if is_chain and len(places) > 1:
        parts.append(strokes(chained(places), CHOSEN, 2.0))
    return Picture(np.eye(4, dtype=np.float32)[None], {"sketch": Layer(joined(parts))}, labels)
