"""Shovels, as a model describes them."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..bodies import Body
from ..limits import MAX_COORDINATE, MAX_SIZE, MIN_SIZE
from ..problems import Checker
from ..shapes.base import Vector

Edge = tuple[Vector, Vector]
FACE_NAMES = ("front", "back", "left", "right")
SETTING_LIMITS = {
    "tooth_length": (0.0, MAX_SIZE, "m"),
    "tooth_tip_radius": (0.0, MAX_SIZE, "m"),
    "tooth_base_radius": (0.0, MAX_SIZE, "m"),
    "penetration_depth": (0.0, MAX_SIZE, "m"),
    "penetration_scale": (0.0, 1e6, ""),
    "max_penetration_force": (0.0, math.inf, "N"),
    "no_merge_distance": (0.0, MAX_SIZE, "m"),
    "merge_clearance": (0.0, math.inf, "m"),
    "min_submerged_share": (0.0, 1.0, ""),
    "deadload_limit": (0.0, 1.0, ""),
}
_PARALLEL_COSINE = 0.9
# In heights of the shovel: how far its top edge or its middle may be on the wrong side.
_WRONG_SIDE = 0.2


@dataclass(eq=False, kw_only=True)
class Excavation:
    """What one face of a shovel does: cut at all, keep what it cuts, and feel the resistance."""

    enabled: bool = True
    keeps_soil: bool = True
    feels_force: bool = True


@dataclass(eq=False, kw_only=True)
class ShovelSettings:
    """docs/soil.md explains each."""

    tooth_count: int = 6
    tooth_length: float = 0.15
    tooth_tip_radius: float = 0.015
    tooth_base_radius: float = 0.075
    digs_from_tips: bool = False
    penetration_depth: float = 0.2
    penetration_scale: float = 1.0
    max_penetration_force: float = math.inf
    no_merge_distance: float = 0.5
    merge_clearance: float = 0.0
    min_submerged_share: float = 0.5
    deadload_limit: float = 0.8
    bears_on_ground: bool = True
    outside_makes_particles: bool = True
    front: Excavation = field(default_factory=Excavation)
    back: Excavation = field(default_factory=Excavation)
    left: Excavation = field(default_factory=Excavation)
    right: Excavation = field(default_factory=Excavation)

    def _check(self, check: Checker) -> None:
        check.whole_number("tooth count", self.tooth_count, 0, 1000)
        passed = [
            check.number(name.replace("_", " "), getattr(self, name), *SETTING_LIMITS[name]) for name in SETTING_LIMITS
        ]
        if all(passed):
            check.number("tooth base radius", self.tooth_base_radius, self.tooth_tip_radius, MAX_SIZE, "m")
        for name in FACE_NAMES:
            check.require(isinstance(getattr(self, name), Excavation), f"its {name} must be an Excavation.")


class Frame(NamedTuple):
    """In the body's frame. `inward` is the normal of the plate that ends in the cutting edge."""

    start: np.ndarray
    across: np.ndarray
    direction: np.ndarray
    inward: np.ndarray
    width: float
    # Of the top edge: how far it is behind the cutting edge, and how far inward.
    top: np.ndarray

    @property
    def height(self) -> float:
        return math.hypot(*self.top)

    def flatten(self, points: np.ndarray) -> np.ndarray:
        return (points - self.start) @ np.stack([-self.direction, self.inward], 1)


class Mistake(NamedTuple):
    """Reversing the fields named in `reversed` corrects it."""

    message: str
    reversed: tuple[str, ...]


@dataclass(eq=False, kw_only=True)
class Shovel:
    """Lets a body dig in every terrain that its shapes would collide with. All is in the body's frame.

    Both edges run from left to right, as seen from behind a shovel that cuts along level ground. The
    cutting direction points out of the shovel, along the plate that ends in the cutting edge.
    """

    body: Body
    cutting_edge: Edge | None = None
    top_edge: Edge | None = None
    cutting_direction: Vector | None = None
    settings: ShovelSettings = field(default_factory=ShovelSettings)

    @property
    def name(self) -> str:
        return getattr(self.body, "name", "Shovel")

    def _frame(self) -> Frame:
        start, end = np.array(self.cutting_edge, float)
        width = float(np.linalg.norm(end - start))
        across = (end - start) / width
        inward = np.cross(across, np.array(self.cutting_direction, float))
        inward /= np.linalg.norm(inward)
        frame = Frame(start, across, np.cross(inward, across), inward, width, np.zeros(2))
        return frame._replace(top=frame.flatten(np.array(self.top_edge, float).mean(0)))

    def _check_edges(self, check: Checker) -> bool:
        """Returns whether they span a frame."""
        directions = []
        edge: Any
        for label, edge in (("cutting edge", self.cutting_edge), ("top edge", self.top_edge)):
            is_given = edge is not None and hasattr(edge, "__len__") and len(edge) == 2
            if is_given and not all(check.vector(label, end, -MAX_COORDINATE, MAX_COORDINATE, "m") for end in edge):
                continue
            length = math.dist(*edge) if is_given else 0.0
            if check.require(length >= MIN_SIZE, f"its shovel has no {label}. Give it one, or have it guessed."):
                directions.append(np.subtract(edge[1], edge[0]) / length)
        way = (0.0, 0.0, 0.0) if self.cutting_direction is None else self.cutting_direction
        return (
            len(directions) == 2
            and check.vector("cutting direction", way, -1e30, 1e30)
            and check.require(math.hypot(*way) > 1e-30, "its shovel has no cutting direction. Give it one.")
            and check.require(
                abs(directions[0] @ directions[1]) > _PARALLEL_COSINE,
                "its top edge and its cutting edge are not parallel. Lay both across the shovel.",
            )
            and check.require(
                abs(directions[0] @ way) < _PARALLEL_COSINE * math.hypot(*way),
                "its cutting direction runs along the cutting edge. Point it out of the shovel, across the edge.",
            )
            and check.require(
                self._frame().height > max(MIN_SIZE, 1e-3 * self._frame().width),
                "its top edge lies on its cutting edge. Put it where soil spills over the shovel.",
            )
        )

    def _mistakes(self) -> list[Mistake]:
        """For edges that span a frame."""
        frame, found = self._frame(), []
        shapes = Body(shapes=self.body._massive_shapes()).mass_properties() if self.body._massive_shapes() else None
        middle = frame.flatten(shapes.center_of_mass) if shapes and shapes.mass > 0 else frame.top
        is_backwards = (middle + frame.top)[0] < -_WRONG_SIDE * frame.height and middle[0] < 0
        if is_backwards:
            message = "its cutting direction points into the shovel. Reverse it, so that it leads away from the plate."
            found.append(Mistake(message, ("cutting_direction",)))
        is_mirrored = frame.top[1] * (-1 if is_backwards else 1) < -_WRONG_SIDE * frame.height
        is_opposed = np.diff(np.array(self.top_edge, float), axis=0)[0] @ frame.across < 0
        if is_mirrored:
            message = (
                "its cutting edge runs from right to left, so it would cut with its underside. "
                "Reverse it, to run from left to right as seen from behind."
            )
            found.append(Mistake(message, ("cutting_edge",) if is_opposed else ("cutting_edge", "top_edge")))
        elif is_opposed:
            found.append(Mistake("its top edge runs against its cutting edge. Reverse it.", ("top_edge",)))
        return found

    def _check(self, check: Checker, bodies: Collection[Body]) -> None:
        if check.require(isinstance(self.settings, ShovelSettings), "a shovel's settings must be ShovelSettings."):
            self.settings._check(check)
        is_sound = (
            check.require(self.body in bodies, "it is a shovel, but not in the model. Add that body.")
            and check.require(self.body._massive_shapes(), "its shovel has no solid shape to push with. Give it one.")
            and self._check_edges(check)
        )
        for mistake in self._mistakes() if is_sound else ():
            check.require(False, mistake.message)
