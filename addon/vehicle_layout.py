"""Works out from a chassis and its wheels which way a vehicle stands."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Vector

from ..solver.geometry.discs import Disc
from ..solver.problems import Checker
from ..solver.wheel.outline import unit
from .circles import disc_of, points_of
from .joining import matrices_at_start
from .properties import is_drawn
from .transforms import lineage

_ENDS = {
    1: re.compile(r"front|(?<![a-z])(f[ ._-]?[lr]|[lr][ ._-]?f|ft)(?![a-z])", re.IGNORECASE),
    -1: re.compile(r"rear|back|(?<![a-z])([rb][ ._-]?[lr]|l[ ._-]?[rb]|bk)(?![a-z])", re.IGNORECASE),
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Blender's own models face −Y, and those from engineering +X.
_USUAL_FRONT = (1.0, -1.0, 0.0)


class Layout(NamedTuple):
    """In the world and in the scene's units."""

    discs: dict[bpy.types.Object, Disc]
    forward: np.ndarray
    left: np.ndarray
    up: np.ndarray

    def bottom(self, wheel: bpy.types.Object) -> float:
        return float(self.discs[wheel].centre @ self.up) - self.discs[wheel].radius

    @property
    def casters(self) -> list[bpy.types.Object]:
        """Balls among wheels that are not."""
        balls = [wheel for wheel, disc in self.discs.items() if not disc.axis.any()]
        return balls if len(balls) < len(self.discs) else []

    @property
    def length(self) -> float:
        centres = np.array([disc.centre @ self.forward for disc in self.discs.values()])
        return float(np.ptp(centres)) + 2 * max(disc.radius for disc in self.discs.values())


def split_selection(
    context: bpy.types.Context,
) -> tuple[bpy.types.Object | None, list[bpy.types.Object], bpy.types.Object | None]:
    """The chassis, the wheels, and a curve to follow. The chassis is the active object, unless that is a wheel."""
    selected = [obj for obj in context.selected_objects if not is_drawn(obj) and obj.type not in {"CAMERA", "LIGHT"}]
    path = next((obj for obj in selected if obj.type == "CURVE" and not len(obj.to_mesh().polygons)), None)
    for obj in selected:
        obj.to_mesh_clear()
    parts = [obj for obj in selected if obj != path]
    round_ones = [
        obj
        for obj in parts
        if disc_of(obj, set()) and not any(disc_of(child, set()) is None for child in obj.children if child in parts)
    ]
    others = [obj for obj in parts if obj not in round_ones and not any(link in round_ones for link in lineage(obj))]
    if context.active_object in others:
        chassis = context.active_object
    else:
        chassis = max(
            others or parts,
            key=lambda obj: np.ptp(points_of(obj, set()), axis=0).sum() if len(points_of(obj, set())) else 0,
            default=None,
        )
    wheels = [obj for obj in round_ones if obj != chassis]
    wheels = [obj for obj in wheels if not any(link in wheels for link in lineage(obj.parent))]
    strays = [obj for obj in others if chassis not in lineage(obj) and obj not in lineage(chassis)]
    return chassis, wheels + strays, path


def _heading(line: np.ndarray, chassis: bpy.types.Object, discs: dict[bpy.types.Object, Disc]) -> np.ndarray:
    """One way along the line or the other: by the wheels' names, or else by the chassis's axes."""
    middle = np.mean([disc.centre for disc in discs.values()], 0)
    votes = sum(
        end * (disc.centre - middle) @ line
        for wheel, disc in discs.items()
        for end, words in _ENDS.items()
        if words.search(_CAMEL_HUMP.sub(" ", wheel.name))
    )
    usual = np.array(matrices_at_start([chassis])[chassis].to_3x3().normalized() @ Vector(_USUAL_FRONT))
    # A chassis's own X and Y may both stand across the line, as a tank's on its side do.
    return line if (votes or round(usual @ line, 3) or _USUAL_FRONT @ line) >= 0 else -line


def _common_axle(discs: list[Disc], forward: Sequence[float] | None) -> np.ndarray:
    axles = np.array([disc.axis for disc in discs])
    if axles.any():
        return np.linalg.eigh(axles.T @ axles)[1][:, 2]
    # Balls tell it only by how they stand: a pair side by side, or more in a pattern that is longer than wide.
    places = np.array([disc.centre[:2] for disc in discs])
    along = np.linalg.svd(places - places.mean(0))[2][int(len(discs) == 2)]
    x, y = along if forward is None or not any(forward[:2]) else forward[:2]
    return unit((-y, x, 0.0))


def find_layout(
    check: Checker, chassis: bpy.types.Object, wheels: list[bpy.types.Object], forward: Sequence[float] | None
) -> Layout:
    found = {wheel: disc_of(wheel, {chassis, *wheels}) for wheel in wheels}
    check.require(found, "it has no wheels. Select them as well.")
    for wheel, disc in found.items():
        check.require(disc, f"{wheel.name} is not round. Leave it out, or parent it to the chassis.")
    check.raise_if_failed()
    discs = {wheel: disc for wheel, disc in found.items() if disc}
    axle = _common_axle(list(discs.values()), forward)
    for wheel, disc in discs.items():
        check.require(
            abs(disc.axis @ axle) > 0.9 or not disc.axis.any(),
            f"the axle of {wheel.name} is not parallel to the others. Turn it, or leave it out.",
        )
    check.require(abs(axle[2]) < 0.8, "its wheels lie flat. Stand them on their rims.")
    check.raise_if_failed()
    own = np.array(matrices_at_start([chassis])[chassis].to_3x3().normalized()).T
    nearest = own[np.abs(own[:, 2]).argmax()]
    line = unit(np.cross(axle, nearest * np.sign(nearest[2])))
    heading = _heading(line, chassis, discs) if forward is None else line * np.sign(line @ np.array(forward))
    check.require(heading.any(), "its forward direction runs along the axles. Give the way that it rolls.")
    check.raise_if_failed()
    up = np.cross(line, axle)
    return Layout(discs, heading, np.cross(up, heading), up)


def guessed_forward(chassis: bpy.types.Object, wheels: list[bpy.types.Object]) -> np.ndarray:
    return find_layout(Checker(chassis.name), chassis, wheels, None).forward
