"""Makes bodies shovels, and sets their edges. Edges and directions are in the object's local space."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import bmesh
import bpy
import numpy as np

from ..solver import ShovelSettings
from ..solver.geometry.solids import area_vectors
from ..solver.limits import MAX_COORDINATE
from ..solver.problems import Checker
from .animation import action_curves
from .fingerprint import fingerprint
from .joining import matrices_at_start
from .parts import GEOMETRY_TYPES
from .playback.player import player_of
from .properties import body_settings, is_body, is_joint, is_shovel, joint_settings, object_settings
from .rigging import add_body, checker_for, prepare_scene, remove_body
from .shovel_edges import Clues, Edges, guess_edges, is_plain_blade
from .transforms import lineage, rigid_part
from .translate import empty_rig
from .translate.mirrored import write_mirrored
from .translate.rig import Rig
from .translate.shovels import local_to_body, map_edge, mistakes_of, solid_triangles
from .translate.start import Start, read_start
from .units import metres_per_unit
from .wheels import checker_for_parts

Edge = Sequence[Sequence[float]] | np.ndarray
EdgeName = Literal["CUTTING", "TOP", "DIRECTION"]
_NO_GEOMETRY = "it has no faces to guess a shovel's edges from. Give it a solid shape."
_PARALLEL_COSINE = 0.95


def _first_travel(obj: bpy.types.Object) -> np.ndarray:
    travel = np.array(body_settings(obj).velocity)
    for curve in action_curves(obj):
        if curve.data_path == "location" and curve.keyframe_points:
            values = np.array([point.co.y for point in curve.keyframe_points])
            travel[curve.array_index] += (values - values[0])[np.abs(values - values[0]).argmax()]
    return travel


def _clues(rig: Rig, start: Start, obj: bpy.types.Object) -> Clues:
    """A tool works the way that it moves, or else away from what holds it, or else along X."""
    frame = np.array(rigid_part(start.matrices[obj]))
    turn, origin = frame[:3, :3], frame[:3, 3]
    joined = {each: (joint_settings(each).body, joint_settings(each).base) for each in filter(is_joint, rig.objects)}
    joints = {each: sides for each, sides in joined.items() if obj in sides}
    holders = {*lineage(obj.parent), *(side for sides in joints.values() for side in sides)} - {obj}
    away = [origin - start.matrices[each].translation[:] for each in rig.objects if each in holders]
    ahead = np.array([0.05, 0.02, 0.0])
    for way, weight in ((_first_travel(obj), 1.0), (np.sum(away or [np.zeros(3)], 0), 0.4)):
        ahead[:2] += weight * way[:2] / max(float(np.linalg.norm(way)), 1e-9)
    pivots = [(start.matrices[each].translation[:] - origin) @ turn * rig.metres_per_unit for each in joints]
    return Clues(turn[2], ahead @ turn, np.mean(pivots, 0) if pivots else None)


def _solid(obj: bpy.types.Object) -> tuple[np.ndarray, Clues, np.ndarray] | None:
    """Its triangles and its clues in the body's frame, and the matrix that leads there."""
    scene = bpy.context.scene
    rig = empty_rig(scene, fingerprint(scene).blocks)
    start = read_start(rig)
    to_body = local_to_body(rig, start, obj) if obj in start.matrices else np.zeros((3, 3))
    if not (np.isfinite(to_body).all() and np.linalg.det(to_body)):
        return None
    triangles = solid_triangles(rig, start, obj)
    has_faces = np.isfinite(triangles).all() and area_vectors(triangles).any()
    return (triangles, _clues(rig, start, obj), to_body) if has_faces else None


def _is_plain_blade(obj: bpy.types.Object) -> bool:
    if (solid := _solid(obj)) is None:
        return False
    triangles, _, to_body = solid
    return is_plain_blade(triangles, np.array(map_edge(to_body, _stored(obj).cutting)))


def _guess(obj: bpy.types.Object, cutting: Edge | None = None, top: Edge | None = None) -> Edges | None:
    if (solid := _solid(obj)) is None:
        return None
    triangles, clues, to_body = solid
    given = [None if edge is None else np.array(map_edge(to_body, edge)) for edge in (cutting, top)]
    edges = guess_edges(triangles, clues, *given)
    if edges is None:
        return None
    to_local = np.linalg.inv(to_body)
    direction = to_local @ edges.direction
    cutting, top = (np.array(map_edge(to_local, edge)) for edge in (edges.cutting, edges.top))
    return Edges(cutting, top, direction / np.linalg.norm(direction))


def _stored(obj: bpy.types.Object) -> Edges:
    shovel = object_settings(obj).shovel
    cutting, top = (np.array([edge.left, edge.right]) for edge in (shovel.cutting_edge, shovel.top_edge))
    return Edges(cutting, top, np.array(shovel.cutting_direction))


def _store(obj: bpy.types.Object, edges: Edges | None) -> None:
    check, shovel = Checker(obj.name), object_settings(obj).shovel
    check.require(edges, _NO_GEOMETRY)
    check.raise_if_failed()
    shovel.cutting_edge.left, shovel.cutting_edge.right = edges.cutting
    shovel.top_edge.left, shovel.top_edge.right = edges.top
    shovel.cutting_direction = edges.direction.round(9) + 0.0  # or a field would show -0
    obj.update_tag()


def _running_as(edges: Edges, leader: np.ndarray) -> Edges:
    way = leader[1] - leader[0]
    cutting, top = (edge if (edge[1] - edge[0]) @ way >= 0 else edge[::-1] for edge in (edges.cutting, edges.top))
    return Edges(cutting, top, edges.direction)


def _check_edge(check: Checker, label: str, edge: Any) -> None:
    is_pair = hasattr(edge, "__len__") and len(edge) == 2
    if check.require(is_pair, f"the {label} is {edge!r}. Give its two ends.") and all(
        check.vector(f"an end of the {label}", end, -MAX_COORDINATE, MAX_COORDINATE) for end in edge
    ):
        check.require(tuple(edge[0]) != tuple(edge[1]), f"the {label} has no length. Give two different ends.")


def add_shovel(
    obj: bpy.types.Object,
    *,
    cutting_edge: Edge | None = None,
    top_edge: Edge | None = None,
    cutting_direction: Sequence[float] | None = None,
) -> Any:
    """Make an object a shovel, and a body if it is not. Returns `obj.drawbar.shovel`.

    Edges run from left to right, as seen from behind. What is not given is guessed from the body's shapes.
    """
    check = checker_for_parts(obj)
    for label, edge in (("cutting edge", cutting_edge), ("top edge", top_edge)):
        if edge is not None:
            _check_edge(check, label, edge)
    if cutting_direction is not None and check.vector("the cutting direction", cutting_direction, -1e30, 1e30):
        check.require(any(cutting_direction), "the cutting direction is zero. Give a direction.")
    check.require(
        is_body(obj) or any(each.type in GEOMETRY_TYPES for each in (obj, *obj.children_recursive)), _NO_GEOMETRY
    )
    check.raise_if_failed()

    was_body = is_body(obj)
    add_body(obj)
    given = {"cutting": cutting_edge, "top": top_edge, "direction": cutting_direction}
    known = {name: np.array(value, float) for name, value in given.items() if value is not None}
    edges = Edges(**known) if len(known) == len(given) else _guess(obj, cutting_edge, top_edge)
    if edges is None and not was_body:
        remove_body(obj)
    # A plate has two faces, and the way that a given edge runs says which is its front.
    if edges and (leader := known.get("cutting", known.get("top"))) is not None:
        edges = _running_as(edges, leader)
    _store(obj, edges and edges._replace(**known))
    shovel = object_settings(obj).shovel
    if not shovel.enabled:
        settings = ShovelSettings(tooth_count=0) if _is_plain_blade(obj) else ShovelSettings()
        write_mirrored(shovel.settings, settings, metres_per_unit(bpy.context.scene))
    shovel.enabled = True
    prepare_scene(obj)
    return shovel


def _shovel_checker(obj: bpy.types.Object) -> Checker:
    check = checker_for(obj)
    check.require(is_shovel(obj), "it is not a shovel.")
    check.raise_if_failed()
    return check


def remove_shovel(obj: bpy.types.Object) -> None:
    """It stays a body."""
    _shovel_checker(obj)
    object_settings(obj).shovel.enabled, object_settings(obj).shovel.shared_from = False, None
    obj.update_tag()


def guess_shovel_edges(obj: bpy.types.Object) -> None:
    _shovel_checker(obj)
    _store(obj, _guess(obj))


def swap_shovel_edges(obj: bpy.types.Object) -> None:
    """Cut with what was the top edge."""
    check, edges = _shovel_checker(obj), _stored(obj)
    _check_edge(check, "cutting edge", edges.cutting)
    _check_edge(check, "top edge", edges.top)
    check.raise_if_failed()
    swapped = _guess(obj, edges.top, edges.cutting)
    _store(obj, swapped and swapped._replace(cutting=edges.top[::-1], top=edges.cutting[::-1]))


def turn_shovel_round(obj: bpy.types.Object) -> None:
    """Make the other face of a plate its front."""
    _shovel_checker(obj)
    edges = _stored(obj)
    _store(obj, edges._replace(cutting=edges.cutting[::-1], top=edges.top[::-1]))


def fix_shovel_directions(obj: bpy.types.Object) -> None:
    """Reverses the edges and the cutting direction where `check` says that they are the wrong way round."""
    _shovel_checker(obj)
    player = player_of(bpy.context.scene)
    player.sync()
    (cutting, top, direction), shovel = _stored(obj), player.rig.shovels.get(obj)
    wrong = {name for mistake in (mistakes_of(shovel) if shovel else ()) for name in mistake.reversed}
    cutting_sign, top_sign, sign = (
        -1 if name in wrong else 1 for name in ("cutting_edge", "top_edge", "cutting_direction")
    )
    _store(obj, Edges(cutting[::cutting_sign], top[::top_sign], sign * direction))


def selected_edge(obj: bpy.types.Object, edited: bpy.types.Object) -> np.ndarray:
    """The two ends of what is selected in a mesh in Edit Mode, which is the shovel's or a part's."""
    mesh: Any = bmesh.from_edit_mesh(edited.data)  # type: ignore[arg-type]
    points, check = np.array([vertex.co[:] for vertex in mesh.verts if vertex.select]), Checker(edited.name)
    check.require(len(points) > 1 and np.ptp(points, axis=0).any(), "no edge is selected. Select one, or a row.")
    check.raise_if_failed()
    matrices = matrices_at_start([obj, edited])
    to_shovel = np.array(matrices[obj].inverted_safe() @ matrices[edited])
    points = points @ to_shovel[:3, :3].T + to_shovel[:3, 3]
    middle = points.mean(0)
    along = np.linalg.eigh((points - middle).T @ (points - middle))[1][:, -1]
    stations = (points - middle) @ along
    return middle + np.outer((stations.min(), stations.max()), along)


def _goes_with(kept: np.ndarray, replaced: np.ndarray, edge: np.ndarray) -> bool:
    """Whether the other edge is parallel to a new one, and not where that now is."""
    spans = [each[1] - each[0] for each in (kept, edge)]
    gaps = [np.linalg.norm((each - edge).mean(0)) for each in (kept, replaced)]
    return bool(
        abs(spans[0] @ spans[1]) > _PARALLEL_COSINE * np.linalg.norm(spans, axis=1).prod() and gaps[0] > gaps[1]
    )


def set_shovel_edge(obj: bpy.types.Object, name: EdgeName, edge: np.ndarray) -> None:
    """Either way round. What no longer suits it is guessed again."""
    _shovel_checker(obj)
    cutting, top, direction = _stored(obj)
    if name == "DIRECTION":
        inner, outer = edge[np.argsort(-np.linalg.norm(edge - cutting.mean(0), axis=1))]
        _store(obj, Edges(cutting, top, (outer - inner) / np.linalg.norm(outer - inner)))
    elif name == "CUTTING":
        _store(obj, _guess(obj, edge, top if _goes_with(top, cutting, edge) else None))
    elif _goes_with(cutting, top, edge):
        _store(obj, _running_as(Edges(cutting, edge, direction), cutting))
    else:
        _store(obj, _guess(obj, None, edge))
