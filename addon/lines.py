"""Makes and removes wires and cables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

import bpy
import numpy as np

from ..solver.limits import MAX_ROUTE_NODES, MAX_SIZE, MIN_SIZE
from ..solver.problems import Checker
from ..solver.wire.model import PRESETS, WirePreset
from .found_routes import body_at, curve_corners
from .joining import link_beside
from .properties import is_body, is_wire, line_settings, object_settings
from .properties.wire import WIRE_PRESETS
from .renderers.modifier import ensure_modifier, remove_modifier
from .renderers.table import holds_own_geometry, still_table, write_table
from .renderers.traces import plain_trace
from .rigging import check_choice, prepare_scene
from .routing import append_node, check_place, give_shapes_to_sheaves, line_checker, node_frame
from .units import metres_per_unit

PresetName = Literal["STEEL_ROPE", "FIBRE_ROPE", "CHAIN"]
Place = bpy.types.Object | Sequence[float] | tuple[bpy.types.Object, Sequence[float]]
Route = bpy.types.Object | Sequence[Place]
_Stop = tuple[bpy.types.Object | None, Sequence[float] | None]


def _stop(place: Place) -> _Stop:
    if isinstance(place, bpy.types.Object):
        return place, None
    if isinstance(place, tuple | list) and len(place) == 2 and isinstance(place[0], bpy.types.Object):
        return place[0], place[1]
    return None, place if place is not None else ()


def _stops_along(check: Checker, curve: bpy.types.Object) -> tuple[list[_Stop], bool]:
    check.require(curve.type == "CURVE", f"{curve.name} is no curve. Give a curve, or a list of objects and points.")
    check.raise_if_failed()
    corners, is_closed = curve_corners(curve)
    check.require(bool(np.diff(corners, axis=0).any()), f"the curve {curve.name} has no length.")
    check.raise_if_failed()
    ends = () if is_closed else (0, len(corners) - 1)
    return [
        (body_at(corner, corners, curve) if index in ends else None, corner.tolist())
        for index, corner in enumerate(corners)
    ], is_closed


def _sketch(obj: bpy.types.Object) -> None:
    """Straight from node to node, so that it shows before the scene is next translated."""
    settings = line_settings(obj)
    corners = np.reshape([node_frame(obj, node).translation for node in settings.route], (-1, 3))
    ensure_modifier(obj)
    write_table(obj, still_table(plain_trace(corners, 2 * settings.radius), settings.radius, 1.0), bpy.context.scene)


def _add_line(check: Checker, kind: str, route: Route, diameter: float | None) -> bpy.types.Object:
    metres = metres_per_unit(bpy.context.scene)
    if diameter is not None:
        check.number("the diameter", diameter, 2 * MIN_SIZE / metres, 2 * MAX_SIZE / metres)
    if not isinstance(route, bpy.types.Object | Iterable):
        check.require(False, f"the route is {route!r}. Give a curve, or a list of objects and points.")
        check.raise_if_failed()
    stops, is_closed = (
        _stops_along(check, route) if isinstance(route, bpy.types.Object) else ([*map(_stop, route)], False)
    )
    if check.require(
        len(stops) <= MAX_ROUTE_NODES, f"its route has {len(stops):,} nodes; the limit is {MAX_ROUTE_NODES:,}."
    ):
        for stop in stops:
            check_place(check, *stop)
    check.raise_if_failed()

    obj = bpy.data.objects.new(check.subject, bpy.data.meshes.new(check.subject))
    neighbours = [route] if isinstance(route, bpy.types.Object) else [parent for parent, _ in stops if parent]
    if neighbours:
        link_beside(obj, neighbours[0])
    else:
        bpy.context.collection.objects.link(obj)
    settings = getattr(object_settings(obj), kind)
    settings.enabled = True
    settings.radius = settings.radius / metres if diameter is None else diameter / 2
    if is_closed and kind == "cable":
        settings.is_closed, stops = True, stops[:-1]
    for index, (parent, location) in enumerate(stops):
        append_node(obj, "AUTO", parent, location, not is_closed and index in (0, len(stops) - 1))
    give_shapes_to_sheaves(settings.route)
    prepare_scene(obj)
    _sketch(obj)
    return obj


def set_wire_preset(obj: bpy.types.Object, preset: PresetName) -> None:
    """Sets the wire's own density and friction, and its moduli."""
    check = line_checker(obj)
    check.require(is_wire(obj), "it is not a wire.")
    check_choice(check, "the preset", preset, WIRE_PRESETS)
    check.raise_if_failed()
    wire = line_settings(obj)
    wire.density, wire.stretch_modulus, wire.bend_modulus, wire.friction = PRESETS[WirePreset(preset)]
    obj.update_tag()


def add_wire(
    route: Route, *, diameter: float | None = None, preset: PresetName = "STEEL_ROPE", name: str = "Wire"
) -> bpy.types.Object:
    """Returns a new object, whose settings are in `drawbar.wire`. The diameter is 30 mm by default.

    `route` is a curve, or a list of objects, points in the world, and pairs of a parent and such a point.
    The ends are fixed. In between, the wire goes round a mesh, through an empty, and loosely through a point.
    """
    check = Checker(name)
    check_choice(check, "the preset", preset, WIRE_PRESETS)
    obj = _add_line(check, "wire", route, diameter)
    set_wire_preset(obj, preset)
    return obj


def add_cable(route: Route, *, diameter: float | None = None, name: str = "Cable") -> bpy.types.Object:
    """As `add_wire`, with settings in `drawbar.cable`. It is 100 mm thick, and clamped at its ends and to objects."""
    return _add_line(Checker(name), "cable", route, diameter)


def remove_line(obj: bpy.types.Object) -> None:
    """Deletes a wire's or a cable's object. One that has geometry of its own, or children, only loses its settings."""
    line_checker(obj)
    for kind in ("wire", "cable"):
        getattr(object_settings(obj), kind).route.clear()
        getattr(object_settings(obj), kind).enabled = False
    remove_drawing(obj)


def remove_drawing(obj: bpy.types.Object) -> None:
    """Of an object that is no longer drawn by Drawbar, and the object with it if that is all that it was for."""
    if holds_own_geometry(obj) or obj.children:
        remove_modifier(obj)
        if not is_body(obj):
            object_settings(obj).property_unset("bake")
        if not holds_own_geometry(obj):
            obj.data.clear_geometry()  # type: ignore[union-attr]
        obj.update_tag()
    else:
        mesh = obj.data
        bpy.data.objects.remove(obj)
        if not mesh.users:
            bpy.data.batch_remove([mesh])
