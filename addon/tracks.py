"""Makes, edits and removes tracks."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any, Literal

import bpy
import numpy as np

from ..solver.limits import MAX_SHOES, MAX_SIZE, MAX_TRACK_WHEELS, MIN_SIZE
from ..solver.problems import Checker
from ..solver.track.model import MIN_SHOES, TrackWheelModel
from ..solver.track.routing import hull_of, perimeter
from .circles import disc_of
from .joining import link_beside
from .keyed_lists import remove_item
from .lines import remove_drawing
from .playback.player import player_of
from .properties import is_track, track_settings
from .properties.track import TRACK_WHEEL_MODELS
from .rigging import check_choice, checker_for, prepare_scene
from .units import metres_per_unit
from .wheels import checker_for_parts, ensure_wheel_body

ModelName = Literal["AUTO", "SPROCKET", "IDLER", "ROLLER"]
# Over the radius of the smallest wheel that the track wraps, and over the widest wheel.
_PITCH, _THICKNESS, _WIDTH = 0.5, 0.16, 1.3
_WRAPPED = math.radians(25)


def _fitting_sizes(wheels: list[bpy.types.Object]) -> dict[str, Any]:
    discs = [disc for wheel in wheels if (disc := disc_of(wheel, set(wheels)))]
    if not discs:
        return {}
    centres, radii = np.array([disc.centre for disc in discs]), np.array([disc.radius for disc in discs])
    axle = next((disc.axis for disc in discs if disc.axis.any()), np.array([0.0, 1.0, 0.0]))
    outline, _, wraps = hull_of(centres @ np.linalg.svd(axle[None])[2][1:].T, radii)
    radius = radii[wraps[:, 2] >= min(_WRAPPED, wraps[:, 2].max())].min()
    count = (perimeter(outline) + math.pi * _THICKNESS * radius) / (_PITCH * radius)
    return {
        "shoe_count": min(math.ceil(count), MAX_SHOES),
        "width": _WIDTH * max(disc.width for disc in discs),
        "thickness": _THICKNESS * radius,
    }


def _add_wheel(track: Any, wheel: bpy.types.Object) -> Any:
    """What its name says is stored, so that renaming it changes nothing."""
    item, named = track.wheels.add(), TrackWheelModel.from_name(wheel.name)
    item.object, item.model = wheel, "AUTO" if named == "ROLLER" else named.value
    return item


def make_track(name: str, wheels: list[bpy.types.Object], given: dict[str, Any]) -> bpy.types.Object:
    """What is not `given` is sized from the wheels, which are bodies."""
    sizes, obj = _fitting_sizes(wheels), bpy.data.objects.new(name, bpy.data.meshes.new(name))
    if wheels:
        link_beside(obj, wheels[0])
    else:
        bpy.context.collection.objects.link(obj)
    track, metres = track_settings(obj), metres_per_unit(bpy.context.scene)
    for setting, value in (
        {"width": track.width / metres, "thickness": track.thickness / metres} | sizes | given
    ).items():
        setattr(track, setting, value)
    for wheel in wheels:
        _add_wheel(track, wheel)
    track.enabled = True
    prepare_scene(obj)
    return obj


def checked_wheels(check: Checker, wheels: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    check.require(isinstance(wheels, Iterable), f"the wheels are {wheels!r}. Give a list of objects.")
    check.raise_if_failed()
    wheels = list(wheels)
    check.require(len(wheels) <= MAX_TRACK_WHEELS, f"it has {len(wheels):,} wheels; the limit is {MAX_TRACK_WHEELS:,}.")
    check.raise_if_failed()
    check.problems += checker_for_parts(*wheels).problems if wheels else ()
    return list(dict.fromkeys(wheels))


def add_track(
    wheels: Iterable[bpy.types.Object],
    *,
    shoe_count: int | None = None,
    width: float | None = None,
    thickness: float | None = None,
    name: str = "Track",
) -> bpy.types.Object:
    """Returns a new object, whose settings are in `drawbar.track`. What is not given is sized from the wheels.

    They become bodies if they are not, and need joints to hold them.
    """
    check, metres = Checker(name), metres_per_unit(bpy.context.scene)
    wheels = checked_wheels(check, wheels)
    given = {
        key: value
        for key, value in (("shoe_count", shoe_count), ("width", width), ("thickness", thickness))
        if value is not None
    }
    for setting, value in given.items():
        if setting == "shoe_count":
            check.whole_number("the number of shoes", value, MIN_SHOES, MAX_SHOES)
        else:
            check.number(f"the {setting}", value, MIN_SIZE / metres, MAX_SIZE / metres)
    check.raise_if_failed()
    for wheel in wheels:
        ensure_wheel_body(wheel, "AUTO")
    track = make_track(name, wheels, given)
    player_of(bpy.context.scene).sync()  # which draws it
    return track


def _track_checker(obj: bpy.types.Object) -> Checker:
    check = checker_for(obj)
    check.require(is_track(obj), "it is not a track.")
    check.raise_if_failed()
    return check


def add_track_wheel(track: bpy.types.Object, wheel: bpy.types.Object, model: ModelName = "AUTO") -> Any:
    """Makes it a body if it is not. Returns its entry in the track's `wheels`."""
    check, settings = _track_checker(track), track_settings(track)
    check.problems += checker_for_parts(wheel).problems
    check_choice(check, "the model", model, TRACK_WHEEL_MODELS)
    check.require(all(item.object != wheel for item in settings.wheels), f"{wheel.name} is one of its wheels already.")
    check.require(len(settings.wheels) < MAX_TRACK_WHEELS, f"it is at the limit of {MAX_TRACK_WHEELS:,} wheels.")
    check.raise_if_failed()
    ensure_wheel_body(wheel, "AUTO")
    item = _add_wheel(settings, wheel)
    item.model, settings.active_wheel_index = item.model if model == "AUTO" else model, len(settings.wheels) - 1
    track.update_tag()
    return item


def remove_track_wheel(track: bpy.types.Object, index: int) -> None:
    check, settings = _track_checker(track), track_settings(track)
    check.require(isinstance(index, int) and 0 <= index < len(settings.wheels), f"it has no wheel at index {index!r}.")
    check.raise_if_failed()
    remove_item(settings, "wheels", "active_wheel_index", index)
    track.update_tag()


def remove_track(track: bpy.types.Object) -> None:
    """Deletes its object, as `remove_line` does. The wheels stay."""
    _track_checker(track)
    track_settings(track).wheels.clear()
    track_settings(track).enabled = False
    remove_drawing(track)
