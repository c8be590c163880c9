"""Painted solids, from which the machines are modelled. Outlines are in X and Z, in metres."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import Any

import bpy

from ..properties import body_settings
from ..rigging import add_body, add_shape
from .workshop import Point, Workshop, add_box, add_prism, add_rod

Solid = Callable[[Any], object]
Outline = Sequence[tuple[float, float]]
# Solids by the name of their paint.
Look = Mapping[str, Sequence[Solid]]
# A colour, a metallic share and a roughness.
Paint = tuple[Point, float, float]

_PAINTS: dict[str, Paint] = {
    "Yellow": ((0.85, 0.42, 0.01), 0.0, 0.4),
    "Black": ((0.025, 0.025, 0.028), 0.0, 0.55),
    "Glass": ((0.06, 0.11, 0.14), 0.8, 0.1),
    "Steel": ((0.13, 0.115, 0.1), 0.6, 0.55),
    "Chrome": ((0.85, 0.85, 0.85), 1.0, 0.2),
}
_BEVEL = 0.02


def box(size: Point, centre: Point) -> Solid:
    return partial(add_box, size=size, centre=centre)


def prism(outline: Outline, width: float, middle: float = 0.0) -> Solid:
    return partial(add_prism, outline=outline, width=width, middle=middle)


def rod(start: Point, end: Point, radius: float) -> Solid:
    return partial(add_rod, start=start, end=end, radius=radius, segments=24)


def pin(x: float, z: float, radius: float, width: float, middle: float = 0.0) -> Solid:
    return rod((x, middle - width / 2, z), (x, middle + width / 2, z), radius)


def plates(profile: Outline, thickness: float, width: float) -> list[Solid]:
    """One for each stretch of the profile, mitred, and on its right as seen along it with X right and Z up."""
    face = [complex(*point) for point in profile]
    normals = [(start - end) * 1j / abs(end - start) for start, end in pairwise(face)]
    sums = [before + after for before, after in pairwise([normals[0], *normals, normals[-1]])]
    back = [point + 2 * thickness / total.conjugate() for point, total in zip(face, sums, strict=True)]
    return [
        prism([(corner.real, corner.imag) for corner in (*inner, *reversed(outer))], width)
        for inner, outer in zip(pairwise(face), pairwise(back), strict=True)
    ]


class Bodyshop:
    def __init__(self, shop: Workshop, paints: Mapping[str, Paint] = _PAINTS) -> None:
        self.shop = shop
        self.paints = {
            name: shop.material(f"Machine {name}", color, metallic=metallic, roughness=roughness)
            for name, (color, metallic, roughness) in paints.items()
        }

    def mesh(self, name: str, look: Look) -> bpy.types.Mesh:
        def fill(geometry: Any) -> None:
            for slot, solids in enumerate(look.values()):
                painted = set(geometry.faces)
                for solid in solids:
                    solid(geometry)
                for face in set(geometry.faces) - painted:
                    face.material_index = slot

        first, *others = (self.paints[paint] for paint in look)
        mesh = self.shop.mesh(name, first, fill, smooth=True)
        mesh.set_sharp_from_angle(angle=math.radians(25))
        for paint in others:
            mesh.materials.append(paint)
        return mesh

    def add_part(
        self, name: str, look: Look, mass: float, location: Point = (0, 0, 0), rotation: Point = (0, 0, 0)
    ) -> bpy.types.Object:
        """A body with rounded edges and no shapes yet."""
        part = self.shop.place(name, self.mesh(name, look), location, rotation)
        bevel: Any = part.modifiers.new("Bevel", "BEVEL")
        bevel.width, bevel.segments, bevel.harden_normals = _BEVEL * self.shop.units_per_metre, 2, True
        add_body(part, "DYNAMIC", shape=None, mass=mass)
        return part

    def add_box_shape(self, part: bpy.types.Object, size: Point, centre: Point) -> None:
        shape = add_shape(part, "BOX")
        shape.fit, shape.size, shape.location = "MANUAL", self.shop.point(size), self.shop.point(centre)

    def add_plates(self, part: bpy.types.Object, paint: str, solids: Sequence[Solid]) -> None:
        """Each is seen, and collides as a convex shape of its own, so that together they can be hollow."""
        for solid in solids:
            name = f"{part.name} Plate {len(body_settings(part).shapes) + 1}"
            plate = self.shop.place(name, self.mesh(name, {paint: [solid]}))
            plate.parent = part
            add_shape(part, "CONVEX_HULL", source=plate)
