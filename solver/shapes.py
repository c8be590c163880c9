"""The shapes of bodies, and their materials."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .collision import records
from .collision.hull import Hull, convex_hull
from .limits import MAX_COORDINATE, MAX_MESH_TRIANGLES, MAX_MESH_VERTICES, MAX_SIZE, MIN_SIZE
from .problems import Checker

if TYPE_CHECKING:
    from .collision.colliders import ColliderBuilder

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


@dataclass(frozen=True, kw_only=True)
class Material:
    """Two materials in contact use the geometric mean of their frictions and the larger restitution."""

    density: float = 1000.0
    friction: float = 0.5
    restitution: float = 0.0


class Solid(NamedTuple):
    """A shape of unit density: its centroid, and the integral of x xᵀ about it."""

    volume: float
    centroid: np.ndarray
    spread: np.ndarray


def _centred_solid(volume: float, mean_squares: ArrayLike) -> Solid:
    return Solid(volume, np.zeros(3), np.diag(mean_squares) * volume)


@dataclass(eq=False, kw_only=True)
class Shape(ABC):
    """The base of all shapes. Its pose is in the body's frame; `groups` are names for `Model.disabled_pairs`."""

    position: Vector = (0.0, 0.0, 0.0)
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    material: Material = field(default_factory=Material)
    groups: tuple[str, ...] = ()

    _can_be_dynamic: ClassVar[bool] = True

    def _check(self, check: Checker) -> None:
        check.pose(self.position, self.orientation)
        check.number("density", self.material.density, 1e-6, 1e9, "kg/m³")
        check.number("friction", self.material.friction, 0.0, 1e3)
        check.number("restitution", self.material.restitution, 0.0, 1.0)
        check.require(not isinstance(self.groups, str), f"groups is {self.groups!r}. Give a tuple of names.")
        self._check_geometry(check)

    @abstractmethod
    def _check_geometry(self, check: Checker) -> None: ...

    @abstractmethod
    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        """Fields of the Collider record. `centre` is that of the bounding box."""

    def _solid(self) -> Solid:
        return _centred_solid(0.0, (0.0, 0.0, 0.0))


@dataclass(eq=False, kw_only=True)
class Box(Shape):
    """`size` is the full length of each side."""

    size: Vector

    def _check_geometry(self, check: Checker) -> None:
        check.vector("box size", self.size, MIN_SIZE, MAX_SIZE, "m")

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        return {"kind": records.BOX, "half_size": np.divide(self.size, 2), "thickness": min(self.size) / 2}

    def _solid(self) -> Solid:
        return _centred_solid(math.prod(self.size), np.square(self.size) / 12)


@dataclass(eq=False, kw_only=True)
class Sphere(Shape):
    radius: float

    def _check_geometry(self, check: Checker) -> None:
        check.number("sphere radius", self.radius, MIN_SIZE, MAX_SIZE, "m")

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        return {"kind": records.SPHERE, "rounding": self.radius, "thickness": self.radius}

    def _solid(self) -> Solid:
        return _centred_solid(4 / 3 * math.pi * self.radius**3, [self.radius**2 / 5] * 3)


@dataclass(eq=False, kw_only=True)
class Capsule(Shape):
    """Along Z. `height` is from tip to tip."""

    radius: float
    height: float

    def _check_geometry(self, check: Checker) -> None:
        if check.number("capsule radius", self.radius, MIN_SIZE, MAX_SIZE, "m"):
            check.number("capsule height", self.height, 2 * self.radius, MAX_SIZE, "m")

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        half_core = (0.0, 0.0, self.height / 2 - self.radius)
        return {"kind": records.CAPSULE, "half_size": half_core, "rounding": self.radius, "thickness": self.radius}

    def _solid(self) -> Solid:
        radius, half_core = self.radius, self.height / 2 - self.radius
        tube, caps = 2 * math.pi * radius**2 * half_core, 4 / 3 * math.pi * radius**3
        across = tube * radius**2 / 4 + caps * radius**2 / 5
        along = tube * half_core**2 / 3 + caps * (radius**2 / 5 + half_core**2 + 0.75 * half_core * radius)
        return _centred_solid(tube + caps, np.array([across, across, along]) / (tube + caps))


@dataclass(eq=False, kw_only=True)
class Cylinder(Shape):
    """Along Z."""

    radius: float
    height: float

    def _check_geometry(self, check: Checker) -> None:
        check.number("cylinder radius", self.radius, MIN_SIZE, MAX_SIZE, "m")
        check.number("cylinder height", self.height, MIN_SIZE, MAX_SIZE, "m")

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        half = (self.radius, self.radius, self.height / 2)
        return {"kind": records.CYLINDER, "half_size": half, "thickness": min(half)}

    def _solid(self) -> Solid:
        across = self.radius**2 / 4
        return _centred_solid(math.pi * self.radius**2 * self.height, (across, across, self.height**2 / 12))


@dataclass(eq=False, kw_only=True)
class Plane(Shape):
    """Endless, and solid below its local Z = 0."""

    _can_be_dynamic = False

    def _check_geometry(self, check: Checker) -> None:
        """A plane has no dimensions."""

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        return {"kind": records.PLANE, "thickness": math.inf}


def _check_points(check: Checker, points: ArrayLike) -> bool:
    array = np.asarray(points)
    return (
        check.require(array.size, "the mesh is empty. Give it geometry, or choose another shape.")
        and check.require(array.ndim == 2 and array.shape[1] == 3, f"points have shape {array.shape}. Give n × 3.")
        and check.require(
            len(array) <= MAX_MESH_VERTICES,
            f"the mesh has {len(array):,} vertices; the limit is {MAX_MESH_VERTICES:,}. Simplify it.",
        )
        and check.require(
            array.dtype.kind in "fiu" and (np.abs(array) <= MAX_COORDINATE).all(),
            f"the mesh has a vertex that is not a number within {MAX_COORDINATE:g} m. Delete or move it.",
        )
    )


@dataclass(eq=False, kw_only=True)
class ConvexHull(Shape):
    """The smallest convex solid round `points`, an n × 3 array."""

    points: ArrayLike

    def _hull(self) -> Hull:
        hull = convex_hull(np.asarray(self.points))
        assert hull, "the model was not checked"
        return hull

    def _check_geometry(self, check: Checker) -> None:
        if _check_points(check, self.points):
            check.require(
                convex_hull(np.asarray(self.points)),
                "the mesh is flat, so it has no volume. Give it thickness, or make it a static triangle mesh or plane.",
            )

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        return builder.hull(self._hull())

    # A tetrahedron with one corner at the origin has  ∫ x xᵀ = V/20 · (Σ vᵢvᵢᵀ + s sᵀ),  s = Σ vᵢ.
    def _solid(self) -> Solid:
        hull = self._hull()
        inside = hull.vertices.mean(0)
        corners = hull.vertices[hull.triangles] - inside
        volumes, sums = np.linalg.det(corners) / 6, corners.sum(1)
        volume = volumes.sum()
        centroid = volumes @ sums / (4 * volume)
        spread = (np.einsum("t,tci,tcj->ij", volumes, corners, corners) + (sums.T * volumes) @ sums) / 20
        return Solid(volume, inside + centroid, spread - volume * np.outer(centroid, centroid))


@dataclass(eq=False, kw_only=True)
class TriangleMesh(Shape):
    """A two-sided surface for static and kinematic bodies. `triangles` holds three vertex indices a row."""

    vertices: ArrayLike
    triangles: ArrayLike

    _can_be_dynamic = False

    def _corners(self) -> np.ndarray:
        """The triangles that have an area, as n × 3 × 3."""
        corners = np.asarray(self.vertices, float)[np.asarray(self.triangles)]
        edge, other = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
        areas = np.square(np.cross(edge, other)).sum(1)
        return corners[areas > 1e-20 * np.square(edge).sum(1) * np.square(other).sum(1)]

    def _check_geometry(self, check: Checker) -> None:
        triangles = np.asarray(self.triangles)
        no_faces = "the mesh has no faces with an area. Give it some, or choose another shape."
        if (
            _check_points(check, self.vertices)
            and check.require(triangles.size, no_faces)
            and check.require(
                len(triangles) <= MAX_MESH_TRIANGLES,
                f"the mesh has {len(triangles):,} triangles; the limit is {MAX_MESH_TRIANGLES:,}. Simplify it.",
            )
            and check.require(
                triangles.shape[1:] == (3,)
                and triangles.dtype.kind in "iu"
                and 0 <= triangles.min() <= triangles.max() < np.shape(self.vertices)[0],
                "triangles must be rows of three indices into the vertices.",
            )
        ):
            check.require(len(self._corners()), no_faces)

    def _collider(self, builder: ColliderBuilder) -> dict[str, Any]:
        return builder.mesh(self._corners())
