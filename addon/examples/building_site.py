"""The ground that the earthmoving machines work on."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import Any

import bmesh
import bpy
from mathutils import Matrix

from ..renderers.attributes import SOIL_POSITION
from ..terrains import add_terrain
from .workshop import Point, Workshop, add_box

_CELL, _HORIZON = 0.16, 400.0
# The height at X and Y.
Relief = Callable[[float, float], float]


def _add_landscape(shop: Workshop, size: Point, centre: Point, cells: list[int], relief: Relief) -> bpy.types.Object:
    def fill(geometry: Any) -> None:
        place = Matrix.LocRotScale(centre, None, (*size, 1))
        bmesh.ops.create_grid(geometry, x_segments=cells[0], y_segments=cells[1], size=0.5, matrix=place)
        for vertex in geometry.verts:
            vertex.co.z = relief(vertex.co.x, vertex.co.y)

    return shop.place("Landscape", shop.mesh("Landscape", shop.material("Earth", (0.2, 0.13, 0.07)), fill))


def _add_surroundings(shop: Workshop, size: Point, centre: Point, material: bpy.types.Material) -> None:
    """Scenery from the terrain's border to the horizon, which is not simulated."""

    def fill(geometry: Any) -> None:
        for x, y in filter(any, product((-1, 0, 1), repeat=2)):
            sides = (_HORIZON if x else size[0], _HORIZON if y else size[1], 1)
            add_box(geometry, sides, (x * (size[0] + _HORIZON) / 2, y * (size[1] + _HORIZON) / 2, -0.5))

    mesh = shop.mesh("Surroundings", material, fill)
    places: Any = mesh.attributes.new(SOIL_POSITION, "FLOAT_VECTOR", "POINT")
    for place, vertex in zip(places.data, mesh.vertices, strict=True):
        place.vector = vertex.co / shop.units_per_metre
    shop.place("Surroundings", mesh, centre)


def add_site(shop: Workshop, size: Point, centre: Point, relief: Relief | None = None) -> None:
    """A terrain of dirt, which is level unless it has a relief."""
    cells = [round(side / _CELL) for side in size]
    terrain = add_terrain(
        size=shop.point(size),
        resolution=[count + 1 for count in cells],
        location=shop.point(centre),
        source=_add_landscape(shop, size, centre, cells, relief) if relief else None,
    )
    for collection in terrain.users_collection:
        collection.objects.unlink(terrain)
    shop.collection.objects.link(terrain)
    _add_surroundings(shop, size, centre, terrain.material_slots[0].material)
