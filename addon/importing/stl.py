"""Imports STL files as mesh objects."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import bpy

from ...solver.problems import Checker
from ..formats.stl import METRES_PER_UNIT, read_stl
from ..properties.body import MOTIONS
from ..rigging import add_body, check_choice
from ..units import metres_per_unit
from .blender_meshes import SMOOTHING_ANGLE, triangle_mesh
from .new_blocks import all_or_nothing
from .placing import home_collection


def import_stl(
    path: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
    *,
    unit: Literal["M", "DM", "CM", "MM", "UM", "IN", "FT"] = "M",
    smoothing_angle: float = SMOOTHING_ANGLE,
    motion: Literal["DYNAMIC", "KINEMATIC", "STATIC"] | None = None,
) -> list[bpy.types.Object]:
    """Add a mesh object for each solid that has triangles, of one file or of several.

    `unit` is for solids that name none. Edges are sharp where faces meet at more than `smoothing_angle`, in
    radians. With a `motion`, each is a body that collides as its own triangles.
    """
    paths = [Path(each) for each in ([path] if isinstance(path, str | os.PathLike) else path)]
    check, objects = Checker(", ".join(map(str, paths))), []
    check.choice("the unit", unit, METRES_PER_UNIT)
    check.number("the smoothing angle", smoothing_angle, 0, math.pi + 1e-6, "rad")
    check_choice(check, "motion", motion or "STATIC", MOTIONS)
    check.raise_if_failed()
    solids = [(path, solid) for path in paths for solid in read_stl(path)]
    with all_or_nothing():
        for path, solid in solids:
            scale = (solid.metres_per_unit or METRES_PER_UNIT[unit]) / metres_per_unit(bpy.context.scene)
            name = solid.name or path.stem
            mesh = triangle_mesh(name, solid.vertices * scale, solid.triangles, smoothing_angle)
            objects.append(bpy.data.objects.new(name, mesh))
            home_collection().objects.link(objects[-1])
        for obj in objects if motion else ():
            add_body(obj, motion, shape="MESH")
    return objects
