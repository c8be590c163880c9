"""The axes and the limits of joints."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from ... import solver
from ..properties.joint import JOINT_LAYOUTS
from .strokes import X, Y, Z, arc, chained, dots, joined, pointer, strokes
from .survey import Survey

AXIS_COLOR, LIMIT_COLOR, _NEEDLE_COLOR = (1.0, 0.75, 0.15), (1.0, 0.35, 0.3), (1.0, 1.0, 1.0)
# In pixels.
DIAL_RADIUS, _AXIS_LENGTH, _RING_RADIUS, _STOP_RADIUS = 60.0, 42.0, 13.0, 8.0
_SQUARE = chained([X + Y, Y - X, -X - Y, X - Y, X + Y])
_RING, _SPHERE = arc(), np.concatenate([arc(X, Y), arc(Y, Z), arc(Z, X)])
_GLYPHS = {
    solver.Hinge: _RING,
    solver.Prismatic: 0.6 * _SQUARE,
    solver.Cylindrical: np.concatenate([_RING - 0.6 * Z, _RING + 0.6 * Z]),
    solver.Ball: _SPHERE,
    solver.Universal: 1.5 * np.array([(-X, X), (-Y, Y)]),
    solver.Planar: 1.6 * _SQUARE,
    solver.AngularLock: np.array([(0 * X, 1.5 * X), (0 * Y, 1.5 * Y)]),
    solver.Lock: 0.5 * np.concatenate([_SQUARE - Z, _SQUARE + Z]),
}


class Limit(NamedTuple):
    """`path` leads from the joint's settings to its controller. A cone's lower end is zero."""

    path: str
    lower: float
    upper: float


def limits_of(settings: Any) -> tuple[Limit, ...]:
    """Those that are on, as they are on this frame."""
    paths = (
        ("cone", "twist") if settings.type == "BALL" else [f"{axis}.range" for axis in JOINT_LAYOUTS[settings.type][0]]
    )
    controllers = {path: settings.path_resolve(path) for path in paths}
    return tuple(
        Limit(path, getattr(each, "lower", 0.0), each.upper) for path, each in controllers.items() if each.enabled
    )


def base_frame(survey: Survey, joint: solver.Joint) -> np.ndarray:
    """In the base's frame. Limits are laid out in it: turns from its X, and travel along its Z."""
    if not isinstance(joint, solver.Distance):
        return survey.local_frame(joint.base, *joint._base_frame())
    frame = survey.local_frame(joint.base, joint.position)
    away = frame[:3, 3] - survey.local_frame(joint.base, joint._base_frame()[0])[:3, 3]
    frame[:3, 2] = away / max(float(np.linalg.norm(away)), 1e-30)
    return frame


def travel_sign(joint: solver.Joint) -> int:
    return -1 if getattr(joint, "reverse_slide", False) else 1


def _at(frame: np.ndarray, slot: int, offsets: Any, color: Any, width: float = 2.0) -> np.ndarray:
    return strokes(frame[:3, 3], color, width, slot=slot, offsets=np.asarray(offsets) @ frame[:3, :3].T)


def _dial(limit: Limit) -> np.ndarray:
    if limit.path == "cone":
        rim = math.sin(limit.upper) * _RING + math.cos(limit.upper) * Z
        return np.concatenate([rim, rim[::8] * [[1], [0]]])
    ends = np.array([(math.cos(angle), math.sin(angle), 0.0) for angle in limit[1:]])
    sweep = arc(X, Y, limit.lower, min(limit.upper, limit.lower + math.tau))
    return np.concatenate([sweep, ends[:, None] * [[0], [1]]])


def path_places(survey: Survey, joint: solver.Path, travels: Any) -> tuple[np.ndarray, np.ndarray]:
    """In the base's frame: the path as pairs of points, and where the body is after each travel."""
    world = survey.local_frame(joint.base, (0, 0, 0))
    points = np.asarray(joint.points) / survey.metres_per_unit @ world[:3, :3].T + world[:3, 3]
    pairs = chained(np.concatenate([points, points[: int(joint.is_closed)]]))
    ways = pairs[:, 1] - pairs[:, 0]
    lengths, start = np.linalg.norm(ways, axis=1), survey.local_frame(joint.base, joint.position)[:3, 3]
    shares = (((start - pairs[:, 0]) * ways).sum(1) / np.maximum(lengths**2, 1e-30)).clip(0, 1)
    nearest = np.linalg.norm(pairs[:, 0] + shares[:, None] * ways - start, axis=1).argmin()
    stations = np.append(0, lengths.cumsum())
    stops = stations[nearest] + shares[nearest] * lengths[nearest] + np.ravel(travels)
    stops = stops % stations[-1] if joint.is_closed else stops
    places = [np.interp(stops, stations, part) for part in np.concatenate([pairs[:1, 0], pairs[:, 1]]).T]
    return pairs, np.transpose(places)


def _path_strokes(survey: Survey, joint: solver.Path, limits: tuple[Limit, ...]) -> list[np.ndarray]:
    (pairs, stops), slot = path_places(survey, joint, [limit[1:] for limit in limits]), survey.slot_of(joint.base)
    return [strokes(pairs, AXIS_COLOR, slot=slot), dots(stops, LIMIT_COLOR, 9, slot)]


def _distance_strokes(
    survey: Survey, joint: solver.Distance, near: np.ndarray, limits: tuple[Limit, ...]
) -> list[np.ndarray]:
    """Its limits are spheres about the far end."""
    far, slot = survey.local_frame(joint.base, joint._base_frame()[0])[:3, 3], survey.slot_of(joint.base)
    length = math.dist(joint.position, joint._base_frame()[0]) / survey.metres_per_unit
    radii = [length + change for limit in limits for change in limit[1:] if length + change > 0]
    return [
        strokes([[near, far]], AXIS_COLOR, 2.0, slot=(survey.slot_of(joint.body), slot)),
        dots(far, AXIS_COLOR, 7, slot),
        *(strokes(far + radius * _SPHERE, LIMIT_COLOR, 1.0, slot=slot) for radius in radii),
    ]


def joint_strokes(survey: Survey, joint: solver.Joint, limits: tuple[Limit, ...]) -> np.ndarray:
    """What is fixed on the base shows the limits, and a needle on the body where the joint is between them."""
    own, own_slot = survey.local_frame(joint.body, joint.position, joint.orientation), survey.slot_of(joint.body)
    parts = [dots(own[:3, 3], _NEEDLE_COLOR, 6, own_slot)]
    if isinstance(joint, solver.Path):
        return joined(parts if joint.name in survey.faulty else _path_strokes(survey, joint, limits) + parts)
    if isinstance(joint, solver.Distance):
        return joined(_distance_strokes(survey, joint, own[:3, 3], limits) + parts)
    frame, slot = base_frame(survey, joint), survey.slot_of(joint.base)
    fixed = [
        pointer(frame[:3, 3], frame[:3, 2], _AXIS_LENGTH, AXIS_COLOR, slot),
        _at(frame, slot, _RING_RADIUS * _GLYPHS[type(joint)], AXIS_COLOR),
    ]
    for limit in limits:
        if limit.path == "slide.range":
            stops = frame[:3, 3] + travel_sign(joint) * np.outer(limit[1:], frame[:3, 2])
            square = _STOP_RADIUS * _SQUARE @ frame[:3, :3].T
            fixed += [strokes(stop, LIMIT_COLOR, 2.0, slot=slot, offsets=square) for stop in stops]
            fixed.append(strokes([stops], LIMIT_COLOR, 2.0, slot=slot))
        else:
            fixed.append(_at(frame, slot, DIAL_RADIUS * _dial(limit), LIMIT_COLOR))
            needle = DIAL_RADIUS * (Z if limit.path == "cone" else X)
            parts.append(_at(own, own_slot, [(0 * needle, needle)], _NEEDLE_COLOR))
    return joined(fixed + parts)
