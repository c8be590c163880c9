"""Shapes made of triangles."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.solids import Solid
from ..geometry.surface import Surface, surface_of
from ..limits import MAX_COORDINATE, MAX_FIELD_RESOLUTION, MAX_MESH_TRIANGLES, MAX_SIZE, MIN_SIZE
from ..problems import Checker
from .base import Shape, check_points

if TYPE_CHECKING:
    from ..collision.geometry_builder import GeometryBuilder


@dataclass(eq=False, kw_only=True)
class TriangleMesh(Shape):
    """A surface that collides on both sides. `triangles` holds three vertex indices a row.

    A closed mesh weighs as the solid within it, whichever way its faces look. An open one weighs
    as a sheet whose thickness is a hundredth of its longest side.
    """

    vertices: ArrayLike
    triangles: ArrayLike

    def _surface(self) -> Surface:
        return surface_of(np.asarray(self.vertices), np.asarray(self.triangles))

    def _check_geometry(self, check: Checker) -> None:
        triangles = np.asarray(self.triangles)
        no_faces = "the mesh has no faces with an area. Give it some, or choose another shape."
        if (
            check_points(check, self.vertices)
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
            check.require(len(self._surface().triangles), no_faces)

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [builder.mesh(self._surface())]

    def _solid(self) -> Solid:
        return self._surface().solid


@dataclass(eq=False, kw_only=True)
class SignedDistanceField(TriangleMesh):
    """A closed mesh that is solid throughout: whatever gets inside it, however deep, is pushed out.

    The field has `resolution` cells along the mesh's longest side. At the surface, the triangles
    themselves place the contacts.
    """

    resolution: int = 48

    def _check_geometry(self, check: Checker) -> None:
        known = len(check.problems)
        super()._check_geometry(check)
        check.whole_number("field resolution", self.resolution, 4, MAX_FIELD_RESOLUTION)
        if len(check.problems) == known:
            check.require(
                self._surface().topology.is_closed,
                "the mesh is open or flat, so it has no inside for a distance field. "
                "Fill its holes, give it thickness, or make it a triangle mesh.",
            )

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [builder.field(self._surface(), self.resolution)]


@dataclass(eq=False, kw_only=True)
class HeightField(Shape):
    """Ground that is solid below. `heights[i, j]` lies on a regular grid, i along X and j along Y.

    `size` is its full length along the two, and it is centred on them.
    """

    heights: ArrayLike
    size: tuple[float, float]

    _can_be_dynamic = False

    def _surface(self) -> Surface:
        heights = np.asarray(self.heights, float)
        lines = (np.linspace(-size / 2, size / 2, count) for size, count in zip(self.size, heights.shape, strict=True))
        vertices = np.stack([*np.meshgrid(*lines, indexing="ij"), heights], -1).reshape(-1, 3)
        index = np.arange(heights.size).reshape(heights.shape)
        a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
        return surface_of(vertices, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3))

    def _check_geometry(self, check: Checker) -> None:
        heights = np.asarray(self.heights)
        check.vector("height field size", self.size, MIN_SIZE, MAX_SIZE, "m", count=2)
        if check.require(
            heights.ndim == 2 and min(heights.shape) >= 2, f"heights have shape {heights.shape}. Give at least 2 × 2."
        ) and check.require(
            heights.size <= MAX_MESH_TRIANGLES // 2,
            f"the height field has {heights.size:,} points; the limit is {MAX_MESH_TRIANGLES // 2:,}. Use fewer.",
        ):
            check.require(
                heights.dtype.kind in "fiu" and (np.abs(heights) <= MAX_COORDINATE).all(),
                f"a height is not a number within {MAX_COORDINATE:g} m. Correct it.",
            )

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [builder.ground(self._surface())]
