"""What all shapes share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.solids import Solid, centred_solid
from ..limits import MAX_COORDINATE, MAX_MESH_VERTICES, MAX_SIZE, MAX_SPEED
from ..materials import Material
from ..problems import Checker

if TYPE_CHECKING:
    from ..collision.geometry_builder import GeometryBuilder

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


@dataclass(eq=False, kw_only=True)
class Shape(ABC):
    """The base of all shapes. Its pose is in the body's frame; `groups` are names for `Model.disabled_pairs`.

    A shape that is not `enabled` collides with nothing, and still has its mass. A sensor has no mass
    and exerts no force; it is listed by `Simulation.overlaps`. Two shapes rest at the sum of their
    `rest_offset`s. They get contact points from the sum of their `contact_offset`s further out, which
    is a hundredth of the thinner one's thickness unless given, plus what they travel in a substep.
    With a `surface_velocity`, in its own frame, it is a conveyor: it rubs as if its surface moved so.
    """

    position: Vector = (0.0, 0.0, 0.0)
    orientation: Quaternion = (1.0, 0.0, 0.0, 0.0)
    material: Material = field(default_factory=Material)
    groups: tuple[str, ...] = ()
    enabled: bool = True
    is_sensor: bool = False
    contact_offset: float | None = None
    rest_offset: float = 0.0
    surface_velocity: Vector = (0.0, 0.0, 0.0)

    _can_be_dynamic: ClassVar[bool] = True

    def _check(self, check: Checker) -> None:
        check.pose(self.position, self.orientation)
        if check.require(isinstance(self.material, Material), f"a shape's material is {self.material!r}."):
            self.material._check(check)
        check.require(not isinstance(self.groups, str), f"groups is {self.groups!r}. Give a tuple of names.")
        check.number("rest offset", self.rest_offset, -MAX_SIZE, MAX_SIZE, "m")
        if self.surface_velocity is not Shape.surface_velocity:
            check.vector("surface velocity", self.surface_velocity, -MAX_SPEED, MAX_SPEED, "m/s")
        if self.contact_offset is not None:
            check.number("contact offset", self.contact_offset, 0.0, MAX_SIZE, "m")
        self._check_geometry(check)

    @abstractmethod
    def _check_geometry(self, check: Checker) -> None: ...

    @abstractmethod
    def _colliders(self, builder: GeometryBuilder) -> list[dict[str, Any]]:
        """Fields of the Collider records. `centre` is that of the bounding box."""

    def _solid(self) -> Solid:
        return centred_solid(0.0, (0.0, 0.0, 0.0))


def check_points(check: Checker, points: ArrayLike) -> bool:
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
