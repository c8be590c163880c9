"""The circle of a body that serves as a wheel."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..bodies import Body
from ..geometry.discs import Disc, fit_disc
from ..limits import MAX_COORDINATE, MAX_SIZE, MIN_SIZE
from ..math import poses
from ..problems import Checker
from ..shapes.base import Shape, Vector
from ..shapes.hulls import ConvexDecomposition, ConvexHull
from ..shapes.meshes import TriangleMesh
from ..shapes.primitives import Capsule, Cone, Cylinder, Sphere

_LEFT = np.array([0.0, 1.0, 0.0])


def unit(vector: Vector | np.ndarray) -> np.ndarray:
    return np.divide(vector, np.linalg.norm(vector))


def check_direction(check: Checker, label: str, direction: Vector) -> bool:
    return check.vector(label, direction, -1e30, 1e30) and check.require(any(direction), f"{label} is zero.")


def _disc_of(shape: Shape) -> Disc | None:
    """In the shape's frame. A ball has no axis."""
    if isinstance(shape, Cylinder | Cone | Capsule):
        radius = max(shape.bottom_radius, shape.top_radius) if isinstance(shape, Cone) else shape.radius
        return Disc(np.zeros(3), np.array([0.0, 0.0, 1.0]), radius, shape.height, 1.0)
    if isinstance(shape, Sphere):
        return Disc(np.zeros(3), np.zeros(3), shape.radius, 2 * shape.radius, 1.0)
    if isinstance(shape, ConvexHull | ConvexDecomposition):
        return fit_disc(np.concatenate([np.asarray(cloud, float) for cloud in shape._clouds()]))
    return fit_disc(np.asarray(shape.vertices, float)) if isinstance(shape, TriangleMesh) else None


@dataclass(eq=False, kw_only=True)
class RoundPart:
    """What is not given comes from the body's largest round shape. `position` and `axle` are in the world."""

    body: Body
    radius: float | None = None
    position: Vector | None = None
    axle: Vector | None = None

    def _largest_disc(self) -> Disc:
        start = poses.pose(self.body.position, self.body.orientation)
        best = Disc(start[:3], np.zeros(3), 0.0, 0.0, 1.0)
        for shape in self.body._massive_shapes():
            if (disc := _disc_of(shape)) and disc.radius > best.radius:
                frame = poses.compose(start, poses.pose(shape.position, shape.orientation))
                best = disc._replace(
                    centre=poses.transform(frame, disc.centre), axis=poses.rotate(frame[3:], disc.axis)
                )
        return best

    def _circle(self) -> tuple[np.ndarray, np.ndarray, float]:
        """Centre, axle and radius. An estimated axle points towards +Y, or else −X."""
        if self.position is not None and self.axle is not None and self.radius is not None:
            return np.array(self.position, float), unit(self.axle), self.radius
        disc = self._largest_disc()
        axle = disc.axis if disc.axis.any() else _LEFT
        axle = axle if axle @ (-1e-3, 1.0, 1e-6) > 0 else -axle
        return (
            disc.centre if self.position is None else np.array(self.position, float),
            axle if self.axle is None else unit(self.axle),
            disc.radius if self.radius is None else self.radius,
        )

    def _check_circle(self, check: Checker, members: set[Body]) -> bool:
        known, name = len(check.problems), getattr(self.body, "name", self.body)
        if not check.require(isinstance(self.body, Body) and self.body in members, f"{name} is no body of the model."):
            return False
        if self.position is not None:
            check.vector(f"the centre of {name}", self.position, -MAX_COORDINATE, MAX_COORDINATE, "m")
        if self.axle is not None:
            check_direction(check, f"the axle of {name}", self.axle)
        if self.radius is not None:
            check.number(f"the radius of {name}", self.radius, MIN_SIZE, MAX_SIZE, "m")
        else:
            check.require(self._largest_disc().radius > 0, f"{name} has no round shape. Give it one, or a radius.")
        return len(check.problems) == known
