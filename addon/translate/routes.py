"""Places the nodes of a route, and finds what each rides on."""

from __future__ import annotations

from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Vector

from ...solver import RouteProblem
from ...solver.geometry.turned import find_turned
from ..properties import is_line, line_settings
from ..transforms import pose_in_si, rigid_part, stretch_part
from .bodies import carrier_of
from .rig import Rig
from .start import NO_MESH, Start


class Circle(NamedTuple):
    """About its frame's Z, in Blender's units."""

    frame: Matrix
    radius: float


def node_offset(node: Any) -> Matrix:
    return Matrix.LocRotScale(node.location, node.rotation, None)


def node_frames(start: Start, obj: bpy.types.Object) -> list[Matrix]:
    return [rigid_part(start.matrices[node.parent or obj] @ node_offset(node)) for node in line_settings(obj).route]


def note_node(rig: Rig, obj: bpy.types.Object, index: int, message: str, *, is_error: bool = True) -> None:
    rig.problems.append(RouteProblem(obj.name, f"node {index + 1}: {message}", index, is_error=is_error))


def node_fields(
    rig: Rig, start: Start, obj: bpy.types.Object, index: int, frame: Matrix, is_held: bool
) -> dict[str, Any]:
    node = line_settings(obj).route[index]
    parent = node.parent
    if (parent is None and node.has_parent) or (parent is not None and parent.name not in rig.scene.objects):
        note_node(rig, obj, index, "its parent was deleted from the scene. Choose another, or remove the node.")
    elif parent is not None and parent != obj and is_line(parent):
        note_node(rig, obj, index, f"it cannot ride on {parent.name}. Tie both to a small body, such as a shackle.")
    position, orientation = pose_in_si(frame, rig.metres_per_unit)
    body = carrier_of(rig, start, parent or obj) if is_held else None
    return {"position": position, "orientation": orientation, "body": body}


def _circles(points: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Their middle, and about each axis their radius and its ratio to their half width, which is 1 if round."""
    middle, halves = (points.max(0) + points.min(0)) / 2, np.ptp(points, axis=0) / 2
    squares = (points - middle) ** 2
    radii = np.sqrt((squares.sum(1, keepdims=True) - squares).max(0))
    return middle, radii, radii / np.maximum([np.delete(halves, axis).min() for axis in range(3)], 1e-30)


def _upright(points: np.ndarray, triangles: np.ndarray) -> Matrix:
    """A frame along the mesh's own axis, for a wheel whose rotation was applied or that was imported in place."""
    is_upright = not len(triangles) or _circles(points)[2].min() < 1 + 1e-5
    turned = None if is_upright else find_turned(points[triangles])
    return Vector((0, 0, 1)).rotation_difference(turned.axis.tolist() if turned else (0, 0, 1)).to_matrix().to_4x4()


def fitted_circle(start: Start, node: Any, neighbours: list[Matrix]) -> Circle | None:
    """Round the parent's mesh, about the one of its axes along which it looks roundest."""
    vertices, triangles = start.meshes.get(node.parent, NO_MESH)
    if not len(vertices):
        return None
    matrix = start.matrices[node.parent]
    points = vertices @ np.array(stretch_part(matrix).to_3x3()).T
    upright = _upright(points, triangles)
    rigid, (middle, radii, oversizes) = rigid_part(matrix) @ upright, _circles(points @ np.array(upright.to_3x3()))
    # A ball or a cube is as round every way, and then the route decides.
    ways = [np.array(rigid.inverted_safe() @ other.translation) - middle for other in neighbours]
    leans = sum(np.abs(way) / max(np.linalg.norm(way), 1e-30) for way in ways)
    axis = int(np.argmin(oversizes + 0.02 * leans))
    centre = rigid @ Vector(middle.tolist()) + matrix.to_3x3() @ node.location
    turn = rigid.to_quaternion() @ Vector((0, 0, 1)).rotation_difference(np.eye(3)[axis])
    return Circle(Matrix.LocRotScale(centre[:], turn, None), float(radii[axis]))
