"""What the translations of wires, cables and tracks share."""

from __future__ import annotations

from typing import Any

import bpy

from ...solver import Cable, Material, Wire
from ...solver.problems import Checker
from ..properties import is_body, is_cable, is_terrain, is_track, is_wire, line_settings
from ..renderers.table import holds_own_geometry
from ..transforms import lineage, moves_in_parent
from .materials import shared_material, static_friction
from .rig import Line, Rig


def check_drawn_object(rig: Rig, obj: bpy.types.Object) -> None:
    if is_body(obj) + is_wire(obj) + is_cable(obj) + is_track(obj) + is_terrain(obj) > 1:
        rig.fail(obj, "it can be only one of a body, a wire, a cable, a track and a terrain. Use an object for each.")
    elif holds_own_geometry(obj):
        rig.fail(obj, "drawing it would replace its own geometry. Remove it here, and add one from the Add menu.")
    if not obj.is_editable:
        rig.fail(obj, "it is linked from another file, so it cannot be drawn. Make a library override.")
    if any(link in rig.simulated or moves_in_parent(link) for link in lineage(obj)):
        rig.warn(obj, "the object itself moves, which adds to its motion blur. Clear its parent and its keys.")


def group_names(rig: Rig, obj: bpy.types.Object) -> tuple[str, ...]:
    return tuple(rig.memberships.groups[number].name_full for number in rig.memberships.of(obj))


def substance_fields(rig: Rig, obj: bpy.types.Object, settings: Any) -> dict[str, Any]:
    check_drawn_object(rig, obj)
    own = Material(density=settings.density, friction=settings.friction, static_friction=static_friction(settings))
    return {
        "name": obj.name,
        "material": shared_material(settings.material) if settings.material else own,
        "groups": group_names(rig, obj),
    }


def section_fields(rig: Rig, obj: bpy.types.Object) -> dict[str, Any]:
    settings = line_settings(obj)
    return substance_fields(rig, obj, settings) | {
        "radius": settings.radius * rig.metres_per_unit,
        "resolution": settings.resolution,
        "linear_damping": settings.linear_damping,
    }


def add_line(rig: Rig, obj: bpy.types.Object, line: Line) -> None:
    rig.lines[obj] = line
    rig.gauges["lines"] = lambda simulation: {each: own.read(simulation) for each, own in rig.lines.items()}


def is_sound(line: Wire | Cable) -> bool:
    """Whether its route can be laid out."""
    check = Checker(line.name)
    line._check(check, {node.body for node in line.route})
    return not check.problems
