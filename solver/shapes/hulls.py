"""Shapes made of convex hulls."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.decomposition import Decomposing
from ..geometry.hull import Hull, convex_hull
from ..geometry.solids import Solid, enclosed_solid, joined_solid
from ..limits import MAX_DECOMPOSITION_PARTS
from ..problems import Checker
from .base import Shape, check_points
from .meshes import TriangleMesh

if TYPE_CHECKING:
    from ..collision.geometry_builder import GeometryBuilder

_FLAT = "the mesh is flat, so it has no volume. Give it thickness, or make it a triangle mesh or a static plane."


@dataclass(eq=False, kw_only=True)
class _Hulls(Shape):
    def _clouds(self) -> Sequence[ArrayLike]:
        raise NotImplementedError

    def _hulls(self) -> list[Hull]:
        return [hull for cloud in self._clouds() if (hull := convex_hull(np.asarray(cloud)))]

    def _check_geometry(self, check: Checker) -> None:
        if all(check_points(check, cloud) for cloud in self._clouds()):
            check.require(self._hulls(), _FLAT)

    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        return [builder.hull(hull) for hull in self._hulls()]

    def _solid(self) -> Solid:
        return joined_solid([enclosed_solid(hull.vertices[hull.triangles]) for hull in self._hulls()])


@dataclass(eq=False, kw_only=True)
class ConvexHull(_Hulls):
    """The smallest convex solid round `points`, an n × 3 array."""

    points: ArrayLike

    def _clouds(self) -> Sequence[ArrayLike]:
        return [self.points]


@dataclass(eq=False, kw_only=True)
class ConvexDecomposition(_Hulls):
    """A concave solid as the hulls of several `parts`, each an n × 3 array. `decompose` finds them."""

    parts: Sequence[ArrayLike]

    def _clouds(self) -> Sequence[ArrayLike]:
        return self.parts

    def _check_geometry(self, check: Checker) -> None:
        if check.number("the number of convex parts", len(self.parts), 1, MAX_DECOMPOSITION_PARTS):
            super()._check_geometry(check)


def start_decomposing(name: str, vertices: ArrayLike, triangles: ArrayLike, resolution: int) -> Decomposing:
    check, mesh = Checker(name), TriangleMesh(vertices=vertices, triangles=triangles)
    mesh._check_geometry(check)
    check.raise_if_failed()
    check.require(convex_hull(np.asarray(vertices)), _FLAT)
    return Decomposing(check, mesh._surface(), resolution)


def decompose(
    vertices: ArrayLike,
    triangles: ArrayLike,
    *,
    resolution: int = 50,
    progress: Callable[[float], object] | None = None,
) -> list[np.ndarray]:
    """The parts of a `ConvexDecomposition`, found by CoACD. This takes seconds to minutes.

    Hollows shallower than about the mesh's length over `resolution` are filled. `progress` is
    called with an estimate of the share done; an exception from it cancels.
    """
    with start_decomposing("Mesh", vertices, triangles, resolution) as work:
        while work.wait(0.1):
            if progress:
                progress(work.progress)
        return work.parts()
