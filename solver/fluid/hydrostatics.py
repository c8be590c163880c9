"""How a body lies in still water at the start, worked out without a simulation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..bodies import Body
from ..geometry.solids import area_vectors
from ..geometry.union import heights_over
from ..math import poses
from ..model import Model
from ..problems import Checker, ModelError, Problem
from .building import outline_of
from .hulls import hull_of
from .members import Membership
from .model import Water


@dataclass(frozen=True, kw_only=True)
class Hydrostatics:
    """`water` is the one that it is in or over, or else the first that could wet it. Waves are left out.

    `displaced_mass` is the mass at which it would float as it lies, and `max_mass` that at which it would sink.
    """

    water: Water | None = None
    volume: float = 0.0
    displaced_volume: float = 0.0
    displaced_mass: float = 0.0
    max_mass: float = 0.0
    draught: float = 0.0
    floats: bool = False


def _span_over(corners: np.ndarray, point: np.ndarray) -> tuple[float, float] | None:
    heights = heights_over(corners, point[None])[1] + point[2]
    return (heights.min(), heights.max()) if len(heights) else None


def _top_over(water: Water, point: np.ndarray, highest: float) -> float | None:
    top, level = np.inf, water._level()
    if water.shapes:
        origin = np.array(water.body.position if water.body else (0.0, 0.0, 0.0))
        spans = [span for corners in outline_of(water) if (span := _span_over(origin + corners, point))]
        if not (tops := [upper for lower, upper in spans if lower < highest]):
            return None
        top = max(tops)
    if water.surface:
        corners = np.asarray(water.surface.vertices, float)[np.asarray(water.surface.triangles)]
        if span := _span_over(corners, point):
            areas = area_vectors(corners)[:, 2]
            is_one_sided = abs(areas.sum()) > 0.5 * np.abs(areas).sum()
            return float(areas @ corners[:, :, 2].mean(1) / areas.sum()) if is_one_sided else span[1]
        if level is None:
            return None
    return float(top if level is None else min(top, level))


# Where a linear depth has one corner's sign alone, that tip holds  A d₀³ / (3 (d₀ − d₁)(d₀ − d₂))  of its integral.
def _volume_below(corners: np.ndarray, top: float) -> float:
    low, middle, high = np.sort(top - corners[:, :, 2], 1).T
    with np.errstate(all="ignore"):
        wet_tip, dry_tip = high**3 / ((high - low) * (high - middle)), low**3 / ((low - middle) * (low - high))
        sums = np.select(
            [high <= 0, middle <= 0, low < 0], [0.0, wet_tip, low + middle + high - dry_tip], low + middle + high
        )
    return float(-area_vectors(corners)[:, 2] @ sums / 3)


def hydrostatics(model: Model, body: Body) -> Hydrostatics:
    """Raises `ModelError` if the body or a water has an error."""
    problems: list[Problem] = []
    body._check(Checker(body.name, problems))
    for each in model.waters:
        each._check(Checker(each.name, problems), set(model.bodies))
    if errors := [problem for problem in problems if problem.is_error]:
        raise ModelError(errors)
    membership = Membership(model)
    member = membership.afloat(body)
    if (placed := hull_of(member)) is None:
        return Hydrostatics()
    hull, frame = placed[0], poses.compose(poses.pose(body.position, body.orientation), placed[1])
    corners, centre = poses.transform(frame, hull.corners), frame[:3]
    waters = [water for water, wets in zip(model.waters, membership.waters_of(member.shapes), strict=True) if wets]
    waters = sorted((water for water in waters if water.body is not body), key=lambda water: not water.shapes)
    if not waters:
        return Hydrostatics(volume=hull.volume)
    lowest, highest = corners[:, :, 2].min(), corners[:, :, 2].max()
    tops = [(water, top) for water in waters if (top := _top_over(water, centre, highest)) is not None]
    water, top = next((each for each in tops if each[1] > lowest), tops[0] if tops else (waters[0], lowest))
    displaced = _volume_below(corners, min(top, highest))
    return Hydrostatics(
        water=water,
        volume=hull.volume,
        displaced_volume=displaced,
        displaced_mass=displaced * water.density,
        max_mass=hull.volume * water.density,
        draught=float(max(top - lowest, 0.0)),
        floats=body.mass_properties().mass < hull.volume * water.density,
    )
