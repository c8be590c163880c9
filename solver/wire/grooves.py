"""Finds the grooves of sheaves and drums, and the outline on which a wire's centre runs in each.

Wedged between two flanks, contacts on the edges of a mesh would zigzag and lock. So the turned shapes of
a body that share an axis and form a valley count as one rod, whose radius changes along it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..collision.records import FRUSTUM, GROUND, HULL, MESH
from ..geometry.polylines import simplified
from ..geometry.turned import Turned, envelope, find_turned
from ..jit import zeros
from ..math import poses
from .model import AroundNode, Wire
from .records import Groove, OutlinePoint

_MAX_TRIANGLES = 500_000
_LEVELS_PER_RADIUS, _MAX_LEVELS = 32, 8000
# A flange's wall is given this slope, by which the wire may sink into its top.
_STEEPEST = 12.0
# In radii of the wire: the least depth of a valley, and how far the outline may stray.
_SHALLOWEST, _TOLERANCE = 0.1, 0.01
# As shares of a radian and of the radius: how far two shapes' axes may differ.
_COAXIAL = 0.01
# For flanges that are not modelled: their height in radii of the wire, and by what share the tread's radius may vary.
_FLANGE, _LEVEL = 2.0, 0.025


class Wheel(NamedTuple):
    """Colliders of one body, and their outside in its frame."""

    colliders: list[int]
    turned: Turned


def _triangles(collider: Any, geometry: Any) -> np.ndarray:
    vertices = geometry.vertices["lanes"]
    if collider["kind"] == MESH:
        return vertices[collider["first_vertex"] :][: collider["vertex_count"]].reshape(-1, 3, 3)
    faces = geometry.faces[collider["first_face"] :][: collider["face_count"]][
        ["first_corner", "corner_count"]
    ].tolist()
    return vertices[[(first, first + step, first + step + 1) for first, count in faces for step in range(1, count - 1)]]


def _turned(collider: Any, geometry: Any, known: dict[tuple[int, int], Turned | None]) -> Turned | None:
    """In the body's frame."""
    if collider["kind"] == FRUSTUM:
        half = collider["half_size"][2]
        side = np.array([[(-half, collider["bottom_radius"]), (half, collider["top_radius"])]])
        own: Turned | None = Turned(np.zeros(3), np.array([0.0, 0.0, 1.0]), side, side[:0])
    else:
        key = (int(collider["kind"]), int(collider["first_vertex"]))
        own = known[key] = known[key] if key in known else find_turned(_triangles(collider, geometry))
    frame = poses.pose(collider["local_position"], collider["local_orientation"])
    return own and own._replace(origin=poses.transform(frame, own.origin), axis=poses.rotate(frame[3:], own.axis))


def _joined(one: Turned, other: Turned) -> Turned | None:
    offset, size = other.origin - one.origin, one.edges[..., 1].max()
    if (
        max(np.linalg.norm(np.cross(one.axis, other.axis)), np.linalg.norm(np.cross(one.axis, offset)) / size)
        > _COAXIAL
    ):
        return None
    scale, shift = (np.sign(one.axis @ other.axis), 1), (offset @ one.axis, 0)
    edges, rough = (
        np.concatenate([mine, theirs * scale + shift]) for mine, theirs in zip(one[2:], other[2:], strict=True)
    )
    return one._replace(edges=edges, rough=rough)


def _flanged_nodes(wire: Wire) -> list[AroundNode]:
    return [node for node in wire.route if isinstance(node, AroundNode) and node.has_flanges]


def find_wheels(colliders: Any, geometry: Any, wires: Sequence[Wire]) -> list[Wheel]:
    kinds, bodies = colliders["kind"], colliders["body"]
    is_mesh = (kinds == MESH) & (colliders["interior"] != GROUND) & (colliders["vertex_count"] <= 3 * _MAX_TRIANGLES)
    # A convex shape has no valley by itself.
    may_have_valley = np.bincount(bodies)[bodies] > 1
    for node in (node for wire in wires for node in _flanged_nodes(wire)):
        may_have_valley |= np.linalg.norm(colliders["position"] - node.position, axis=1) <= colliders["reach"]
    is_convex_part = np.isin(kinds, (FRUSTUM, HULL)) & may_have_valley
    wheels: dict[int, list[Wheel]] = {}
    known: dict[tuple[int, int], Turned | None] = {}
    for index in np.flatnonzero(
        (is_mesh | is_convex_part) & colliders["is_enabled"] & ~colliders["is_sensor"]
    ).tolist():
        if turned := _turned(colliders[index], geometry, known):
            own = wheels.setdefault(int(bodies[index]), [])
            for place, wheel in enumerate(own):
                if joined := _joined(wheel.turned, turned):
                    own[place] = Wheel([*wheel.colliders, index], joined)
                    break
            else:
                own.append(Wheel([index], turned))
    return [wheel for own in wheels.values() for wheel in own]


def _outline(turned: Turned, radius: float) -> np.ndarray | None:
    """Rows of (height, radius) for the wire's centre, over the round stretch that has the deepest valley."""
    lowest, highest = turned.edges[..., 0].min(), turned.edges[..., 0].max()
    count = int(np.clip((highest - lowest) / radius * _LEVELS_PER_RADIUS, 8, _MAX_LEVELS))
    spacing = (highest - lowest) / count
    grid = lowest + spacing * (np.arange(count) + 0.5)
    surface = envelope(turned.edges, grid)
    reach = min(int(radius / spacing), count)
    padded, radii = np.pad(surface, reach, constant_values=-np.inf), np.full(count, -np.inf)
    for shift in range(-reach, reach + 1):
        radii = np.maximum(radii, padded[reach + shift :][:count] + np.sqrt(max(radius**2 - (shift * spacing) ** 2, 0)))
    is_round = np.isfinite(radii) & ~(envelope(turned.rough, grid) > 0.97 * surface)
    best, deepest = None, _SHALLOWEST * radius
    for start, end in np.flatnonzero(np.diff(is_round, prepend=False, append=False)).reshape(-1, 2):
        own, ramp = radii[start:end], _STEEPEST * grid[start:end]
        own = np.minimum(
            np.minimum.accumulate(own - ramp) + ramp, np.minimum.accumulate((own + ramp)[::-1])[::-1] - ramp
        )
        depth = (np.minimum(np.maximum.accumulate(own), np.maximum.accumulate(own[::-1])[::-1]) - own).max()
        if depth > deepest:
            best, deepest = np.column_stack([grid[start:end], own]), depth
    return None if best is None else simplified(best, _TOLERANCE * radius)


def _flanged_outline(turned: Turned, collider: Any, nodes: list[AroundNode], radius: float) -> np.ndarray | None:
    """As `_outline`, for the level tread that one of these nodes leads the wire round, with a flange at each end."""
    to_collider = poses.invert(poses.pose(collider["position"], collider["orientation"]))
    to_body = poses.compose(poses.pose(collider["local_position"], collider["local_orientation"]), to_collider)
    for node in nodes:
        offset = poses.transform(to_body, np.array(node.position, float)) - turned.origin
        if np.linalg.norm(np.cross(offset, turned.axis)) > 0.1 * node.radius:
            continue
        grid = np.linspace(turned.edges[..., 0].min(), turned.edges[..., 0].max(), 256)
        surface, own = envelope(turned.edges, grid), int(np.abs(grid - offset @ turned.axis).argmin())
        tread = surface[own]
        if not 0.9 * node.radius < tread < 1.1 * node.radius or envelope(turned.rough, grid)[own] > 0.97 * tread:
            continue
        stretches = np.cumsum(np.abs(surface - tread) > _LEVEL * tread)
        low, high = grid[(stretches == stretches[own]) & (np.abs(surface - tread) <= _LEVEL * tread)][[0, -1]]
        if high > low:
            wall = min(_FLANGE * radius / _STEEPEST, (high - low) / 4)
            rises = np.array([1, 0, 0, 1]) * _STEEPEST * wall
            return np.column_stack([(low, low + wall, high - wall, high), tread + radius + rises])
    return None


def make_grooves(wheels: list[Wheel], colliders: Any, frictions: np.ndarray, wire: Wire) -> tuple[Any, Any]:
    """A groove for each collider, most of them empty, and their outlines for this wire."""
    radius, nodes = wire.radius, _flanged_nodes(wire)
    grooves, outlines, count = zeros(Groove, len(colliders)), [np.zeros((0, 2))], 0
    for members, turned in wheels:
        own_radius = max(radius + colliders["rest_offset"][members[0]], 0.1 * radius)
        if frictions[members].min() < 0:
            continue
        outline = _outline(turned, own_radius)
        if outline is None and (outline := _flanged_outline(turned, colliders[members[0]], nodes, own_radius)) is None:
            continue
        to_members = poses.invert(
            poses.pose(colliders["local_position"][members], colliders["local_orientation"][members])
        )
        grooves["origin"][members] = poses.transform(to_members, turned.origin)
        grooves["axis"][members] = poses.rotate(to_members[:, 3:], turned.axis)
        grooves["first"][members], grooves["end"][members] = count, count + len(outline)
        surface = envelope(turned.edges, np.linspace(outline[0, 0], outline[-1, 0], 256))
        grooves["core_radius"][members] = 0.9 * surface[np.isfinite(surface)].min()
        outlines.append(outline)
        count += len(outline)
    points = zeros(OutlinePoint, count)
    points["height"], points["radius"] = np.concatenate(outlines).T
    return grooves, points
